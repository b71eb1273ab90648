/* Rows of a table, in the form that the nearest-neighbour kernels read. */
#ifndef HMMEDA_PROBLEMS_FEATURES_SAMPLE_H
#define HMMEDA_PROBLEMS_FEATURES_SAMPLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Columns are padded to a multiple of the widest vector. */
enum { ROW_PADDING = 16 };

typedef struct sample {
    size_t rows;
    size_t stride;
    float *cells; /* column after column, `stride` apart; small enough that no distance overflows */
    int32_t *labels; /* classes, numbered in the order that wins a tied vote; else 0 */
    double *values;  /* a continuous target, else NULL; whole in training rows, so sums are exact */
    int32_t *kinds;  /* rows of one kind at one place can stand for each other */

    /* Leave-one-out: the run of identical rows that each row is left out with. Else NULL. */
    int32_t *group_firsts;
    int32_t *group_sizes;
} sample;

/* Predicts `test` from `train`. If they are the same sample, by leave-one-out. */
typedef struct neighbor_task {
    const sample *train;
    const sample *test;
    size_t classes;
    size_t neighbors;
    bool strict_ties;
    const int32_t *columns; /* ascending: the order in which squared differences are added */
    size_t dimensions;
} neighbor_task;

static inline size_t round_up(size_t count, size_t multiple) {
    return (count + multiple - 1) / multiple * multiple;
}

static inline const float *sample_column(const sample *rows, int32_t column) {
    return rows->cells + (size_t)column * rows->stride;
}

#endif
