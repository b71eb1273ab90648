/* Makes a feature-selection problem from a table. */
#include "problems/features/features.h"

#include <stdlib.h>

#include "problems/problem.h"
#include "support/error.h"

enum { DEFAULT_EVALUATIONS = 2000 };

/* What is needed only while the problem is being made. */
typedef struct builder {
    const hmmeda_selection *selection;
    hmmeda_problem *problem;
    row_order order;
    digest identity;
    hmmeda_split split;
    arena scratch;
} builder;

static size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

static void release(void *data) {
    features *self = data;
    evaluator_free(self->idle);
    pthread_cond_destroy(&self->returned);
    pthread_mutex_destroy(&self->lock);
}

static bool draw_fold(builder *making, size_t index, row_list *train, row_list *test) {
    const hmmeda_selection *selection = making->selection;
    const row_order *order = &making->order;
    if (selection->protocol == HMMEDA_PROTOCOL_HOLDOUT) {
        return split_for_holdout(order, selection->seed, train, test, &making->scratch);
    }
    if (selection->protocol == HMMEDA_PROTOCOL_PAPER) {
        return split_as_paper(order, selection->seed, train, test, &making->scratch);
    }
    const hmmeda_fold *given = &selection->folds[index];
    return list_rows(order, given->train_rows, given->train_count, train, &making->scratch) &&
           list_rows(order, given->test_rows, given->test_count, test, &making->scratch);
}

/* The fewest training rows that any predicted row can draw on. */
static size_t available_neighbors(const sample *train) {
    size_t left_out = 0;
    for (size_t row = 0; train->group_sizes && row < train->rows; row++) {
        left_out = larger(left_out, (size_t)train->group_sizes[row]);
    }
    return train->rows - left_out;
}

static hmmeda_status add_fold(builder *making, size_t index, hmmeda_error *error) {
    const hmmeda_selection *selection = making->selection;
    features *self = making->problem->data;
    arena *memory = &making->problem->memory;
    row_list train;
    row_list test;
    if (!draw_fold(making, index, &train, &test)) {
        return fail_memory(error);
    }
    if (test.count == 0) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT,
                    "the table has too few different rows in each class to set any aside");
    }
    fold *added = &self->folds[index];
    bool standardize =
        self->holdout || (selection->protocol == HMMEDA_PROTOCOL_FOLDS && selection->standardize);
    if (!fold_prepare(&making->order, train, test, standardize, added, memory) ||
        (self->holdout && !fold_mark_groups(&making->order, train, added, memory)) ||
        !yardstick_make(self->holdout ? &added->train : &added->test, selection->metric,
                        self->shape.classes, &self->yardsticks[index], memory)) {
        return fail_memory(error);
    }
    if (available_neighbors(&added->train) < selection->neighbors) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT,
                    "too few rows: a prediction from %zu neighbors can draw on only %zu",
                    selection->neighbors, available_neighbors(&added->train));
    }
    self->shape.train_rows = larger(self->shape.train_rows, train.count);
    self->shape.test_rows = self->holdout ? 0 : larger(self->shape.test_rows, test.count);
    digest_add(&making->identity, train.ranks, train.count * sizeof *train.ranks);
    digest_add(&making->identity, test.ranks, test.count * sizeof *test.ranks);
    digest_add_number(&making->identity, standardize);
    if (self->holdout) {
        making->split.search_rows = train.count;
        making->split.holdout_rows = test.count;
        making->split.unsampled_rows = making->order.table->rows - train.count - test.count;
    }
    return HMMEDA_OK;
}

static bool start_problem(builder *making, const hmmeda_table *table) {
    const hmmeda_selection *selection = making->selection;
    hmmeda_problem *problem = making->problem;
    size_t folds = selection->protocol == HMMEDA_PROTOCOL_FOLDS ? selection->fold_count : 1;
    features *self = ARENA_ARRAY(&problem->memory, 1, features);
    if (!self) {
        return false;
    }
    *self = (features){.kernel = KERNEL_SELECT(neighbor_kernel),
                       .columns = table->columns,
                       .strict_ties = selection->strict_ties,
                       .holdout = selection->protocol == HMMEDA_PROTOCOL_HOLDOUT,
                       .folds = ARENA_ARRAY(&problem->memory, folds, fold),
                       .yardsticks = ARENA_ARRAY(&problem->memory, folds, yardstick),
                       .fold_count = folds,
                       .shape = {.dimensions = selection->max_size,
                                 .classes = table->classes,
                                 .neighbors = selection->neighbors},
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .returned = PTHREAD_COND_INITIALIZER};
    problem->kind = "features";
    problem->name = "table";
    problem->maximize = true;
    problem->default_evaluations = DEFAULT_EVALUATIONS;
    problem->data = self;
    problem->objective = features_objective;
    problem->release = release;
    return !problem->memory.failed;
}

static hmmeda_status build(builder *making, const hmmeda_table *table, hmmeda_error *error) {
    const hmmeda_selection *selection = making->selection;
    hmmeda_problem *problem = making->problem;
    if (!problem || !start_problem(making, table) ||
        !order_rows(table, &making->order, &making->scratch)) {
        return fail_memory(error);
    }
    making->identity = making->order.content;
    uint64_t settings[] = {selection->neighbors, selection->metric, selection->protocol,
                           selection->strict_ties};
    digest_add(&making->identity, settings, sizeof settings);
    features *self = problem->data;
    for (size_t i = 0; i < self->fold_count; i++) {
        hmmeda_status status = add_fold(making, i, error);
        if (status != HMMEDA_OK) {
            return status;
        }
    }
    digest_format(making->identity, problem->identity);
    self->idle = evaluator_create(&self->shape);
    if (!self->idle) {
        return fail_memory(error);
    }
    return hmmeda_space_subset(table->columns, selection->min_size, selection->max_size,
                               &problem->space, error);
}

hmmeda_status hmmeda_problem_features(const hmmeda_table *table, const hmmeda_selection *selection,
                                      hmmeda_problem **problem, hmmeda_split *split,
                                      hmmeda_error *error) {
    builder making = {.selection = selection, .split = {.search_rows = table->rows}};
    hmmeda_status status = features_check(table, selection, &making.split.filled_cells, error);
    if (status != HMMEDA_OK) {
        return status;
    }
    making.problem = calloc(1, sizeof *making.problem);
    status = build(&making, table, error);
    arena_release(&making.scratch);
    if (status != HMMEDA_OK) {
        hmmeda_problem_free(making.problem);
        return status;
    }
    *problem = making.problem;
    if (split) {
        *split = making.split;
    }
    return HMMEDA_OK;
}
