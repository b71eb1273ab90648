#include "search/key_table.h"

#include <stdlib.h>

bool key_table_create(key_table *table, size_t capacity) {
    *table = (key_table){calloc(capacity + 1, sizeof(keyed_number)), 0};
    return table->entries != NULL;
}

void key_table_free(key_table *table) {
    free(table->entries);
}

static int order(uint64_t left, uint64_t right) {
    return (left > right) - (left < right);
}

static int order_keys(solution_key left, solution_key right) {
    return left.low != right.low ? order(left.low, right.low) : order(left.high, right.high);
}

static int compare_entries(const void *first, const void *second) {
    const keyed_number *left = first;
    const keyed_number *right = second;
    int by_key = order_keys(left->key, right->key);
    return by_key != 0 ? by_key : order(left->number, right->number);
}

void key_table_sort(key_table *table) {
    qsort(table->entries, table->count, sizeof(keyed_number), compare_entries);
}

uint64_t key_table_take(key_table *table, solution_key key) {
    size_t first = 0;
    for (size_t end = table->count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (order_keys(table->entries[middle].key, key) < 0) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    size_t next = first + table->entries[first].taken;
    if (next >= table->count || !key_equal(table->entries[next].key, key)) {
        return KEY_ABSENT;
    }
    table->entries[first].taken++;
    return table->entries[next].number;
}
