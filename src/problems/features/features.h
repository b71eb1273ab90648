/* The data of a feature-selection problem. */
#ifndef HMMEDA_PROBLEMS_FEATURES_FEATURES_H
#define HMMEDA_PROBLEMS_FEATURES_FEATURES_H

#include <pthread.h>

#include "problems/features/fold.h"
#include "problems/features/score.h"

/* What one call of the objective works with. */
typedef struct evaluator {
    struct evaluator *next;
    arena memory;
    workspace work;
    tally counted;
    int32_t *columns;
} evaluator;

typedef struct features {
    const neighbor_kernel *kernel;
    size_t columns;
    bool strict_ties;
    bool holdout; /* the search leaves one out of the one fold's training rows */
    fold *folds;
    yardstick *yardsticks; /* of the rows that the search predicts in each fold */
    size_t fold_count;
    workspace_shape shape;

    /* There is always one evaluator. More are made when threads call at once. */
    pthread_mutex_t lock;
    pthread_cond_t returned;
    evaluator *idle;
} features;

/* NULL if memory runs out. */
evaluator *evaluator_create(const workspace_shape *shape);
/* Frees those that follow it too. */
void evaluator_free(evaluator *first);
/* Keeps the columns in ascending order, and describes their use on a pair of samples. */
neighbor_task evaluator_task(evaluator *self, const features *problem, const int32_t *columns,
                             size_t count);

double features_objective(const int32_t *columns, size_t count, void *data);

/* Fails, naming the cause, unless the table and the settings can be used together. */
hmmeda_status features_check(const hmmeda_table *table, const hmmeda_selection *selection,
                             size_t *missing_cells, hmmeda_error *error);

#endif
