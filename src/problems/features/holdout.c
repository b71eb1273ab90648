/* Scores columns on the rows that the search never saw. */
#include "problems/features/features.h"
#include "problems/problem.h"
#include "support/error.h"
#include "support/threads.h"

/* Threads share the rows in parts of a fixed size, so that their number changes no sum. */
enum { PART_ROWS = 256 * ROW_PADDING };

typedef struct examination {
    const features *problem;
    workspace_shape shape;
    yardstick measure;
    thread_pool *pool;
    evaluator **evaluators; /* one for each thread */
    tally *tallies;         /* one for each part */
    size_t parts;
    const int32_t *columns;
    size_t count;
    arena memory;
} examination;

static void examine_part(void *context, size_t index, size_t worker) {
    const examination *exam = context;
    const fold *held = exam->problem->folds;
    size_t first = index * PART_ROWS;
    sample part = held->test;
    part.rows = part.rows - first < PART_ROWS ? part.rows - first : PART_ROWS;
    part.cells += first;
    part.labels += first;
    part.values = part.values ? part.values + first : NULL;
    evaluator *self = exam->evaluators[worker];
    neighbor_task task = evaluator_task(self, exam->problem, exam->columns, exam->count);
    task.train = &held->train;
    task.test = &part;
    tally_neighbors(exam->problem->kernel, &task, &self->work, &exam->tallies[index]);
}

static double examine(examination *exam, const int32_t *columns, size_t count) {
    exam->columns = columns;
    exam->count = count;
    thread_pool_run(exam->pool, exam->parts, examine_part, exam);
    tally *whole = &exam->tallies[0];
    for (size_t part = 1; part < exam->parts; part++) {
        whole->squared_error += exam->tallies[part].squared_error;
        for (size_t label = 0; label < exam->shape.classes; label++) {
            whole->correct[label] += exam->tallies[part].correct[label];
        }
    }
    return yardstick_score(&exam->measure, whole);
}

static bool prepare(examination *exam, size_t threads) {
    const features *problem = exam->problem;
    const sample *test = &problem->folds->test;
    exam->parts = (test->rows + PART_ROWS - 1) / PART_ROWS;
    exam->shape = problem->shape;
    exam->shape.dimensions = problem->columns;
    exam->shape.test_rows = test->rows < PART_ROWS ? test->rows : PART_ROWS;
    threads = threads ? threads : hmmeda_cpu_count();
    threads = threads < exam->parts ? threads : exam->parts;
    exam->pool = thread_pool_create(threads);
    exam->evaluators = ARENA_ARRAY(&exam->memory, threads, evaluator *);
    exam->tallies = ARENA_ARRAY(&exam->memory, exam->parts, tally);
    if (!exam->pool || exam->memory.failed) {
        return false;
    }
    for (size_t i = 0; i < threads; i++) {
        exam->evaluators[i] = evaluator_create(&exam->shape);
        if (!exam->evaluators[i]) {
            return false;
        }
        if (i > 0) {
            exam->evaluators[i - 1]->next = exam->evaluators[i];
        }
    }
    for (size_t part = 0; part < exam->parts; part++) {
        exam->tallies[part].correct = ARENA_ARRAY(&exam->memory, exam->shape.classes, int32_t);
    }
    return yardstick_make(test, problem->yardsticks->metric, exam->shape.classes, &exam->measure,
                          &exam->memory);
}

hmmeda_status hmmeda_problem_holdout(const hmmeda_problem *problem, const int32_t *columns,
                                     size_t count, size_t threads, hmmeda_holdout *holdout,
                                     hmmeda_error *error) {
    const features *self = problem->data;
    if (problem->objective != features_objective || !self->holdout) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT,
                    "only feature selection with the holdout protocol sets rows aside");
    }
    hmmeda_status status = hmmeda_space_check(problem->space, columns, count, error);
    if (status != HMMEDA_OK) {
        return status;
    }
    examination exam = {.problem = self};
    int32_t *every_column = ARENA_ARRAY(&exam.memory, self->columns, int32_t);
    if (every_column && prepare(&exam, threads)) {
        for (size_t i = 0; i < self->columns; i++) {
            every_column[i] = (int32_t)i;
        }
        holdout->score = examine(&exam, columns, count);
        holdout->all_features_score = examine(&exam, every_column, self->columns);
        tally_constant_guess(&self->folds->train, &self->folds->test, exam.shape.classes,
                             exam.tallies);
        holdout->baseline_score = yardstick_score(&exam.measure, exam.tallies);
    } else {
        status = fail_memory(error);
    }
    evaluator_free(exam.evaluators ? exam.evaluators[0] : NULL);
    thread_pool_free(exam.pool);
    arena_release(&exam.memory);
    return status;
}
