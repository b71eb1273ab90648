/* A multiset of keys, each with a number: filled, sorted, then taken from. */
#ifndef HMMEDA_SEARCH_KEY_TABLE_H
#define HMMEDA_SEARCH_KEY_TABLE_H

#include "space/canonical.h"

#define KEY_ABSENT UINT64_MAX

typedef struct keyed_number {
    solution_key key;
    uint64_t number;
    size_t taken; /* of the entries with this key; kept in the first of them */
} keyed_number;

typedef struct key_table {
    keyed_number *entries;
    size_t count;
} key_table;

/* False if memory runs out. */
bool key_table_create(key_table *table, size_t capacity);
void key_table_free(key_table *table);

static inline void key_table_add(key_table *table, solution_key key, uint64_t number) {
    table->entries[table->count++] = (keyed_number){key, number, 0};
}

void key_table_sort(key_table *table);
/* The lowest number under this key that has not been taken yet, or KEY_ABSENT. */
uint64_t key_table_take(key_table *table, solution_key key);

#endif
