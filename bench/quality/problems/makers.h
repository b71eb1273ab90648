/* What the test problems share. Each maker fills a benchmark whose `user` is one allocation. */
#ifndef HMMEDA_BENCH_MAKERS_H
#define HMMEDA_BENCH_MAKERS_H

#include <stdio.h>

#include "benchmark.h"

typedef struct recipe {
    const char *name;
    int size;
    uint64_t seed;
    unsigned short random[3]; /* for erand48, whose sequence POSIX fixes */
} recipe;

void make_ehrlich(benchmark *self, recipe *from);
void make_six6(benchmark *self, recipe *from);
void make_median(benchmark *self, recipe *from);
void make_route(benchmark *self, recipe *from);
void make_trap(benchmark *self, recipe *from);
void make_shuffled_trap(benchmark *self, recipe *from);
void make_adjacent_nk(benchmark *self, recipe *from);
void make_random_nk(benchmark *self, recipe *from);
void make_machines(benchmark *self, recipe *from);
void make_features(benchmark *self, recipe *from);

double draw_unit(recipe *from);
int draw_below(recipe *from, int bound);
/* Fills `values` with 0 to count - 1, in random order. */
void draw_order(recipe *from, int32_t *values, int count);

void *allocate(size_t size);
/* Opens a file of the public data, in the folder that HMMEDA_DATA names. */
FILE *open_data(const char *name);
void use_sequences(benchmark *self, int symbols, int min_length, int max_length);
void use_problem(benchmark *self, hmmeda_problem *problem);

#endif
