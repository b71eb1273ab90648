#include "problems/features/score.h"

#include <string.h>

static double mean_value(const sample *rows) {
    double sum = 0;
    for (size_t row = 0; row < rows->rows; row++) {
        sum += rows->values[row] - rows->values[0];
    }
    return rows->values[0] + sum / (double)rows->rows;
}

static double squared_error_of(const sample *rows, double guess) {
    double sum = 0;
    for (size_t row = 0; row < rows->rows; row++) {
        sum += (rows->values[row] - guess) * (rows->values[row] - guess);
    }
    return sum;
}

bool yardstick_make(const sample *test, hmmeda_metric metric, size_t classes, yardstick *measure,
                    arena *memory) {
    *measure = (yardstick){metric, classes, test->rows, ARENA_ARRAY(memory, classes, int32_t), 0};
    if (memory->failed) {
        return false;
    }
    for (size_t row = 0; classes && row < test->rows; row++) {
        measure->class_rows[test->labels[row]]++;
    }
    if (!classes) {
        measure->squared_deviation = squared_error_of(test, mean_value(test));
    }
    return true;
}

/* As in scikit-learn, balanced accuracy skips classes without test rows, and r2 of a constant
 * target is 1 for a perfect prediction and else 0. */
double yardstick_score(const yardstick *measure, const tally *counted) {
    if (measure->metric == HMMEDA_METRIC_R2) {
        return measure->squared_deviation > 0
                   ? 1 - counted->squared_error / measure->squared_deviation
                   : counted->squared_error == 0;
    }
    double correct = 0;
    double recalls = 0;
    double present = 0;
    for (size_t label = 0; label < measure->classes; label++) {
        if (measure->class_rows[label]) {
            correct += counted->correct[label];
            recalls += (double)counted->correct[label] / measure->class_rows[label];
            present++;
        }
    }
    return measure->metric == HMMEDA_METRIC_BALANCED ? recalls / present
                                                     : correct / (double)measure->rows;
}

static double squared_error_of_neighbors(const neighbor_task *task, const workspace *work) {
    const sample *test = task->test;
    const int32_t *point_of_row = test_points(task, work)->point_of_row;
    double sum = 0;
    int32_t own_rows = 0;
    int64_t own_total = 0;
    for (size_t row = 0; row < test->rows; row++) {
        if (test == task->train && (size_t)test->group_firsts[row] == row) {
            own_rows = test->group_sizes[row];
            own_total = 0;
            for (int32_t i = 0; i < own_rows; i++) {
                own_total += (int64_t)test->values[row + i];
            }
        }
        int32_t point = point_of_row[row];
        double error = test->values[row] - (double)(work->totals[point] - own_total) /
                                               (work->winners[point] - own_rows);
        sum += error * error;
    }
    return sum;
}

void tally_neighbors(const neighbor_kernel *kernel, const neighbor_task *task, workspace *work,
                     tally *counted) {
    kernel->predict(task, work);
    if (!task->classes) {
        counted->squared_error = squared_error_of_neighbors(task, work);
        return;
    }
    const int32_t *point_of_row = test_points(task, work)->point_of_row;
    const int32_t *labels = task->test->labels;
    memset(counted->correct, 0, task->classes * sizeof *counted->correct);
    for (size_t row = 0; row < task->test->rows; row++) {
        counted->correct[labels[row]] += work->winners[point_of_row[row]] == labels[row];
    }
}

void tally_constant_guess(const sample *train, const sample *test, size_t classes, tally *counted) {
    if (!classes) {
        counted->squared_error = squared_error_of(test, mean_value(train));
        return;
    }
    memset(counted->correct, 0, classes * sizeof *counted->correct);
    for (size_t row = 0; row < test->rows; row++) {
        counted->correct[0] += test->labels[row] == 0;
    }
}
