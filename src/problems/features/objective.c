/* The objective, which any number of threads may call. */
#include <stdlib.h>
#include <string.h>

#include "problems/features/features.h"

evaluator *evaluator_create(const workspace_shape *shape) {
    evaluator *self = calloc(1, sizeof *self);
    if (!self) {
        return NULL;
    }
    workspace_allocate(&self->work, shape, &self->memory);
    self->counted.correct = ARENA_ARRAY(&self->memory, shape->classes, int32_t);
    self->columns = ARENA_ARRAY(&self->memory, shape->dimensions, int32_t);
    if (self->memory.failed) {
        evaluator_free(self);
        return NULL;
    }
    return self;
}

void evaluator_free(evaluator *first) {
    while (first) {
        evaluator *next = first->next;
        arena_release(&first->memory);
        free(first);
        first = next;
    }
}

neighbor_task evaluator_task(evaluator *self, const features *problem, const int32_t *columns,
                             size_t count) {
    memcpy(self->columns, columns, count * sizeof *columns);
    qsort(self->columns, count, sizeof *columns, compare_int32);
    return (neighbor_task){.classes = problem->shape.classes,
                           .neighbors = problem->shape.neighbors,
                           .strict_ties = problem->strict_ties,
                           .columns = self->columns,
                           .dimensions = count};
}

/* An objective cannot fail, so without memory for another evaluator it waits for one. */
static evaluator *borrow(features *problem) {
    pthread_mutex_lock(&problem->lock);
    if (!problem->idle) {
        problem->idle = evaluator_create(&problem->shape);
    }
    while (!problem->idle) {
        pthread_cond_wait(&problem->returned, &problem->lock);
    }
    evaluator *borrowed = problem->idle;
    problem->idle = borrowed->next;
    pthread_mutex_unlock(&problem->lock);
    return borrowed;
}

static void give_back(features *problem, evaluator *borrowed) {
    pthread_mutex_lock(&problem->lock);
    borrowed->next = problem->idle;
    problem->idle = borrowed;
    pthread_cond_signal(&problem->returned);
    pthread_mutex_unlock(&problem->lock);
}

double features_objective(const int32_t *columns, size_t count, void *data) {
    features *problem = data;
    evaluator *self = borrow(problem);
    neighbor_task task = evaluator_task(self, problem, columns, count);
    double sum = 0;
    for (size_t i = 0; i < problem->fold_count; i++) {
        task.train = &problem->folds[i].train;
        task.test = problem->holdout ? task.train : &problem->folds[i].test;
        tally_neighbors(problem->kernel, &task, &self->work, &self->counted);
        sum += yardstick_score(&problem->yardsticks[i], &self->counted);
    }
    give_back(problem, self);
    return sum / (double)problem->fold_count;
}
