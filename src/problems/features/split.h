/* Divides a table's rows by their content and the seed, never by their order. */
#ifndef HMMEDA_PROBLEMS_FEATURES_SPLIT_H
#define HMMEDA_PROBLEMS_FEATURES_SPLIT_H

#include "hmmeda.h"
#include "support/digest.h"
#include "support/memory.h"

/* A table's rows, sorted by content. Rows with identical features are adjacent, and are a group. */
typedef struct row_order {
    const hmmeda_table *table;
    int32_t *rows;   /* the row at each rank */
    int32_t *ranks;  /* the rank of each row */
    int32_t *groups; /* at each rank, the first rank of its group */
    digest content;
} row_order;

/* Ranks, ascending. */
typedef struct row_list {
    int32_t *ranks;
    size_t count;
} row_list;

/* Each of these returns false if memory runs out. */
bool order_rows(const hmmeda_table *table, row_order *order, arena *memory);
bool list_rows(const row_order *order, const int32_t *rows, size_t count, row_list *list,
               arena *memory);
bool split_as_paper(const row_order *order, uint64_t seed, row_list *train, row_list *test,
                    arena *memory);
/* Rows of a large table may be in neither list. */
bool split_for_holdout(const row_order *order, uint64_t seed, row_list *search, row_list *held,
                       arena *memory);

int compare_int32(const void *first, const void *second);

static inline double target_at(const row_order *order, int32_t rank) {
    return order->table->targets[order->rows[rank]];
}

#endif
