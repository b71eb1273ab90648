/* What every built-in problem provides. */
#ifndef HMMEDA_PROBLEMS_PROBLEM_H
#define HMMEDA_PROBLEMS_PROBLEM_H

#include "hmmeda.h"
#include "support/digest.h"
#include "support/memory.h"

/* Allocated zeroed, with calloc. hmmeda_problem_free calls `release`, frees `space`, releases
 * `memory` and frees the problem, however much of it has been filled in. */
struct hmmeda_problem {
    const char *kind;
    const char *name;
    hmmeda_space *space;
    bool maximize;
    uint64_t default_evaluations;
    char identity[HMMEDA_DIGEST_SIZE];
    arena memory;

    void *data;
    hmmeda_objective objective;  /* thread-safe; its `user` is `data` */
    void (*release)(void *data); /* for what is not in the arena; may be NULL */

    /* Instance files only. */
    const struct instance_format *format;
    size_t instances;
    size_t machines;
    const double *coordinates;
};

#endif
