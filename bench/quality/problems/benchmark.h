/* The problems that search quality is measured on. They use the public header alone, and are also
 * built as a shared library, so that peers in Python call the very same objectives. */
#ifndef HMMEDA_BENCH_BENCHMARK_H
#define HMMEDA_BENCH_BENCHMARK_H

#include "hmmeda.h"

/* bench/quality/native.py mirrors the fields up to `start_count`. */
typedef struct benchmark {
    hmmeda_objective objective;
    void *user;
    const hmmeda_space *space;
    bool maximize;
    double optimum;        /* NaN where the problem itself does not know it */
    const int32_t *starts; /* `start_count` solutions of the greatest length */
    size_t start_count;
    uint64_t default_evaluations;
    hmmeda_problem *problem; /* if set, it owns `space` and `user` */
} benchmark;

/* `name` is an instance file, as PATH or PATH:INSTANCE, or a test problem, as NAME or NAME:SIZE.
 * A test problem's instance, or a table's split, is drawn from `seed`. Exits on any fault. */
benchmark *benchmark_open(const char *name, uint64_t seed);
void benchmark_free(benchmark *self);

/* These print the cause and exit, which is all that a benchmark can do about it. */
_Noreturn void die(const char *subject, const char *cause);
void require(hmmeda_status status, const hmmeda_error *error);

#endif
