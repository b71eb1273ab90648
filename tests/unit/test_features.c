#include <stdlib.h>
#include <string.h>

#include "problems/features/features.h"
#include "problems/problem.h"
#include "support/random.h"
#include "support/threads.h"
#include "testing.h"

enum { MOST_ROWS = 30000, MOST_COLUMNS = 21, MOST_CLASSES = 40 };

static double cells[MOST_ROWS * MOST_COLUMNS];
static double targets[MOST_ROWS];
static int32_t all_columns[MOST_COLUMNS];
static int32_t all_rows[MOST_ROWS];

static int number_everything(void **state __attribute__((unused))) {
    for (int32_t i = 0; i < MOST_ROWS; i++) {
        all_columns[i % MOST_COLUMNS] = i % MOST_COLUMNS;
        all_rows[i] = i;
    }
    return 0;
}

static hmmeda_table noise(rng *random, size_t rows, size_t columns, size_t classes) {
    for (size_t i = 0; i < rows * columns; i++) {
        cells[i] = rng_normal(random);
    }
    for (size_t row = 0; row < rows; row++) {
        targets[row] = classes ? rng_below(random, (int32_t)classes) : rng_normal(random);
    }
    return (hmmeda_table){cells, targets, rows, columns, classes};
}

static void copy_row(const hmmeda_table *table, size_t to, size_t from) {
    memmove(cells + to * table->columns, cells + from * table->columns,
            table->columns * sizeof *cells);
    targets[to] = targets[from];
}

/* Columns that are whole, sparse or heavy-tailed, and repeated rows, some with another target. */
static hmmeda_table awkward_table(rng *random) {
    static const size_t class_counts[] = {0, 2, 2, 3, MOST_CLASSES};
    hmmeda_table table =
        noise(random, 60 + rng_below(random, 500), 1 + rng_below(random, MOST_COLUMNS),
              class_counts[rng_below(random, 5)]);
    int32_t styles = 1 + rng_below(random, 4);
    for (size_t column = 0; column < table.columns; column++) {
        int32_t style = rng_below(random, styles);
        for (size_t row = 0; row < table.rows; row++) {
            double *cell = &cells[row * table.columns + column];
            double styled[] = {round(*cell), fmax(0, round(*cell * 10) / 10 - 1),
                               exp(*cell * 3) - 1, *cell};
            *cell = row == 0 ? 0 : styled[style];
        }
    }
    for (int32_t copies = rng_below(random, 60); copies > 0; copies--) {
        size_t row = 1 + rng_below(random, (int32_t)table.rows - 1);
        double target = targets[row];
        copy_row(&table, row, rng_below(random, 10));
        targets[row] = rng_chance(random, 0.3) ? target : targets[row];
    }
    return table;
}

static hmmeda_selection settings_for(const hmmeda_table *table, hmmeda_protocol protocol) {
    return (hmmeda_selection){.min_size = 1,
                              .max_size = table->columns,
                              .neighbors = 1,
                              .metric = table->classes ? HMMEDA_METRIC_BALANCED : HMMEDA_METRIC_R2,
                              .protocol = protocol};
}

static hmmeda_problem *make(const hmmeda_table *table, const hmmeda_selection *selection) {
    hmmeda_problem *problem = NULL;
    assert_ok(hmmeda_problem_features(table, selection, &problem, NULL, &test_error));
    return problem;
}

static size_t draw_subset(rng *random, size_t columns, int32_t *subset) {
    memcpy(subset, all_columns, sizeof all_columns);
    rng_shuffle(random, subset, columns);
    size_t size = 1 + rng_below(random, (int32_t)columns);
    qsort(subset, size, sizeof *subset, compare_int32);
    return size;
}

/* ---- The plain implementation, on tables whose rows are already split and scaled ---- */

typedef struct plain_task {
    hmmeda_table train;
    hmmeda_table test;
    const int32_t *groups; /* leave-one-out; else NULL */
    const int32_t *subset;
    size_t size;
    const hmmeda_selection *selection;
} plain_task;

static float plain_distance(const plain_task *task, size_t asked, size_t row) {
    float sum = 0;
    for (size_t i = 0; i < task->size; i++) {
        float difference = (float)task->test.cells[asked * task->test.columns + task->subset[i]] -
                           (float)task->train.cells[row * task->train.columns + task->subset[i]];
        sum += difference * difference;
    }
    return task->groups && task->groups[asked] == task->groups[row] ? INFINITY : sum;
}

static float plain_radius(const float *distances, size_t count, size_t neighbors) {
    float radius = -1;
    for (size_t within = 0; within < neighbors;) {
        float next = INFINITY;
        for (size_t row = 0; row < count; row++) {
            next = distances[row] > radius && distances[row] < next ? distances[row] : next;
        }
        radius = next;
        for (size_t row = 0; row < count; row++) {
            within += distances[row] == radius;
        }
    }
    return radius;
}

static double plain_prediction(const plain_task *task, size_t asked) {
    static float distances[MOST_ROWS];
    const hmmeda_table *train = &task->train;
    for (size_t row = 0; row < train->rows; row++) {
        distances[row] = plain_distance(task, asked, row);
    }
    float radius = plain_radius(distances, train->rows, task->selection->neighbors);
    /* A vote outweighs any class's size. */
    size_t standing[MOST_CLASSES] = {0};
    double sum = 0;
    double voters = 0;
    for (size_t row = 0; row < train->rows; row++) {
        bool votes = distances[row] <= radius;
        standing[train->classes ? (size_t)train->targets[row] : 0] += 1 + votes * MOST_ROWS;
        sum += votes * train->targets[row];
        voters += votes;
    }
    size_t winner = 0;
    for (size_t label = 0; label < train->classes; label++) {
        winner = standing[label] > standing[winner] ? label : winner;
    }
    size_t neighbors = task->selection->neighbors;
    size_t others = (size_t)voters - standing[winner] / MOST_ROWS;
    if (train->classes && task->selection->strict_ties && voters > (double)neighbors &&
        2 * others >= neighbors) {
        return -1;
    }
    return train->classes ? (double)winner : sum / voters;
}

static double plain_score(const plain_task *task) {
    const hmmeda_table *test = &task->test;
    double rows[MOST_CLASSES] = {0};
    double present = 0;
    double mean = 0;
    for (size_t row = 0; row < test->rows; row++) {
        present += rows[test->classes ? (size_t)test->targets[row] : 0]++ == 0;
        mean += test->targets[row] / (double)test->rows;
    }
    bool balanced = task->selection->metric == HMMEDA_METRIC_BALANCED;
    double credit = 0;
    double errors = 0;
    double deviations = 0;
    for (size_t row = 0; row < test->rows; row++) {
        double target = test->targets[row];
        double predicted = plain_prediction(task, row);
        if (test->classes && predicted == target) {
            credit += 1 / (balanced ? present * rows[(size_t)target] : (double)test->rows);
        }
        errors += (predicted - target) * (predicted - target);
        deviations += (target - mean) * (target - mean);
    }
    return test->classes ? credit : 1 - errors / deviations;
}

static hmmeda_table table_of(const sample *rows, const hmmeda_table *whole, arena *memory) {
    double *copied = ARENA_ARRAY(memory, rows->rows * whole->columns, double);
    double *labels = ARENA_ARRAY(memory, rows->rows, double);
    assert_false(memory->failed);
    for (size_t row = 0; row < rows->rows; row++) {
        labels[row] = rows->values ? rows->values[row] : rows->labels[row];
        for (size_t column = 0; column < whole->columns; column++) {
            copied[row * whole->columns + column] = sample_column(rows, (int32_t)column)[row];
        }
    }
    return (hmmeda_table){copied, labels, rows->rows, whole->columns, whole->classes};
}

static void vary(rng *random, hmmeda_selection *selection) {
    selection->neighbors = rng_chance(random, 0.5) ? 1 : 2 + rng_below(random, 6);
    selection->strict_ties = rng_chance(random, 0.25);
    selection->seed = rng_next(random);
    if (selection->metric == HMMEDA_METRIC_BALANCED && rng_chance(random, 0.5)) {
        selection->metric = HMMEDA_METRIC_ACCURACY;
    }
}

/* ---- Tests ---- */

TEST(a_fold_scores_as_the_plain_implementation_does) {
    rng random = rng_seeded(1, 0);
    for (int trial = 0; trial < 200; trial++) {
        hmmeda_table table = awkward_table(&random);
        size_t training = 20 + rng_below(&random, (int32_t)table.rows - 30);
        hmmeda_fold given = {all_rows, training, all_rows + training, table.rows - training};
        hmmeda_selection selection = settings_for(&table, HMMEDA_PROTOCOL_FOLDS);
        selection.folds = &given;
        selection.fold_count = 1;
        vary(&random, &selection);
        int32_t subset[MOST_COLUMNS];
        plain_task plain = {
            table, table, NULL, subset, draw_subset(&random, table.columns, subset), &selection};
        plain.train.rows = training;
        plain.test.rows -= training;
        plain.test.cells += training * table.columns;
        plain.test.targets += training;
        double expected = plain_score(&plain);
        hmmeda_problem *problem = make(&table, &selection);
        rng_shuffle(&random, subset, plain.size);
        assert_near(hmmeda_problem_objective(subset, plain.size, problem), expected, 1e-9);
        hmmeda_problem_free(problem);
    }
}

static void check_holdout(const hmmeda_problem *problem, plain_task plain) {
    hmmeda_holdout held;
    assert_ok(hmmeda_problem_holdout(problem, plain.subset, plain.size, 2, &held, &test_error));
    assert_near(held.score, plain_score(&plain), 1e-9);
    plain.subset = all_columns;
    plain.size = plain.train.columns;
    assert_near(held.all_features_score, plain_score(&plain), 1e-9);
    hmmeda_selection lenient = {.neighbors = 1, .metric = plain.selection->metric};
    plain.selection = &lenient;
    plain.size = 0;
    assert_near(held.baseline_score, plain_score(&plain), 1e-9);
}

TEST(the_holdout_protocol_scores_as_the_plain_implementation_does) {
    rng random = rng_seeded(2, 0);
    for (int trial = 0; trial < 150; trial++) {
        hmmeda_table table = awkward_table(&random);
        for (size_t row = 0; row < 40; row++) {
            cells[row * table.columns] = (double)row;
        }
        hmmeda_selection selection = settings_for(&table, HMMEDA_PROTOCOL_HOLDOUT);
        vary(&random, &selection);
        hmmeda_problem *problem = make(&table, &selection);
        const fold *split = ((const features *)problem->data)->folds;
        arena memory = {0};
        hmmeda_table search = table_of(&split->train, &table, &memory);
        int32_t subset[MOST_COLUMNS];
        size_t size = draw_subset(&random, table.columns, subset);
        plain_task plain = {search, search, split->train.group_firsts, subset, size, &selection};
        assert_near(hmmeda_problem_objective(subset, size, problem), plain_score(&plain), 1e-9);
        plain.test = table_of(&split->test, &table, &memory);
        plain.groups = NULL;
        check_holdout(problem, plain);
        arena_release(&memory);
        hmmeda_problem_free(problem);
    }
}

TEST(row_order_never_matters) {
    rng random = rng_seeded(3, 0);
    for (int trial = 0; trial < 40; trial++) {
        hmmeda_table table = awkward_table(&random);
        for (size_t row = 0; row < 40; row++) {
            cells[row * table.columns] = row % 8 ? (double)row : NAN;
        }
        hmmeda_selection selection =
            settings_for(&table, trial % 2 ? HMMEDA_PROTOCOL_HOLDOUT : HMMEDA_PROTOCOL_PAPER);
        vary(&random, &selection);
        hmmeda_problem *before = make(&table, &selection);
        for (size_t row = 1; row < table.rows; row++) {
            size_t other = rng_below(&random, (int32_t)row + 1);
            copy_row(&table, table.rows, row);
            copy_row(&table, row, other);
            copy_row(&table, other, table.rows);
        }
        hmmeda_problem *after = make(&table, &selection);
        int32_t subset[MOST_COLUMNS];
        size_t size = draw_subset(&random, table.columns, subset);
        assert_string_equal(before->identity, after->identity);
        assert_true(hmmeda_problem_objective(subset, size, before) ==
                    hmmeda_problem_objective(subset, size, after));
        hmmeda_problem_free(before);
        hmmeda_problem_free(after);
    }
}

/* Adds the scores of the pair of columns that the search's objective likes best. */
static void choose_pair(hmmeda_problem *problem, int32_t columns, double *searched, double *held) {
    double best = -INFINITY;
    int32_t chosen[2] = {0};
    for (int32_t pair[2] = {0}; pair[0] < columns; pair[0]++) {
        for (pair[1] = pair[0] + 1; pair[1] < columns; pair[1]++) {
            double value = hmmeda_problem_objective(pair, 2, problem);
            if (value > best) {
                best = value;
                memcpy(chosen, pair, sizeof chosen);
            }
        }
    }
    hmmeda_holdout scores;
    assert_ok(hmmeda_problem_holdout(problem, chosen, 2, 1, &scores, &test_error));
    *searched += best;
    *held += scores.score;
}

TEST(noise_is_at_chance_on_held_out_rows_even_when_doubled) {
    enum { TRIALS = 40, ROWS = 200 };
    rng random = rng_seeded(4, 0);
    for (size_t copies = 1; copies <= 2; copies++) {
        double searched = 0;
        double held = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            hmmeda_table table = noise(&random, ROWS, 12, 2);
            for (; table.rows < copies * ROWS; table.rows++) {
                copy_row(&table, table.rows, table.rows - ROWS);
            }
            hmmeda_selection selection = settings_for(&table, HMMEDA_PROTOCOL_HOLDOUT);
            hmmeda_problem *problem = make(&table, &selection);
            choose_pair(problem, 12, &searched, &held);
            hmmeda_problem_free(problem);
        }
        assert_near(held / TRIALS, 0.5, 0.035);     /* three standard errors */
        assert_near(searched / TRIALS, 0.62, 0.05); /* flattered by the choice, but not by twins */
    }
}

TEST(held_out_rows_take_no_part_in_scaling_or_filling) {
    static const double values[] = {1, 3, NAN, 11, 1e6, NAN};
    hmmeda_table table = {values, (double[]){0, 1, 0, 1, 0, 1}, 6, 1, 2};
    arena memory = {0};
    row_order order;
    fold prepared;
    assert_true(order_rows(&table, &order, &memory));
    assert_true(fold_prepare(&order, (row_list){order.ranks, 4}, (row_list){order.ranks + 4, 2},
                             true, &prepared, &memory));
    double deviation = sqrt(14.75); /* of 1, 3, 3 and 11 */
    assert_near(prepared.train.cells[3] - prepared.train.cells[0], 10 / deviation, 1e-4);
    assert_true(prepared.train.cells[2] == prepared.train.cells[1]);
    assert_true(prepared.test.cells[1] == prepared.train.cells[1]);
    arena_release(&memory);
}

TEST(a_large_table_is_sampled_by_class) {
    rng random = rng_seeded(5, 0);
    hmmeda_table table = noise(&random, MOST_ROWS, 2, 3);
    for (size_t row = 0; row < table.rows; row++) {
        targets[row] = row < 12 ? 2 : cells[2 * row] > 1;
    }
    hmmeda_selection selection = settings_for(&table, HMMEDA_PROTOCOL_HOLDOUT);
    hmmeda_problem *problem = NULL;
    hmmeda_split split;
    assert_ok(hmmeda_problem_features(&table, &selection, &problem, &split, &test_error));
    assert_near((double)split.holdout_rows, MOST_ROWS / 4.0, 1);
    assert_near((double)split.search_rows, 15000, 5);
    assert_int_equal(split.search_rows + split.holdout_rows + split.unsampled_rows, MOST_ROWS);
    const features *data = problem->data;
    assert_int_equal(data->yardsticks->class_rows[2], 9);
    arena memory = {0};
    check_holdout(problem, (plain_task){table_of(&data->folds->train, &table, &memory),
                                        table_of(&data->folds->test, &table, &memory), NULL,
                                        all_columns, 1, &selection});
    arena_release(&memory);
    hmmeda_problem_free(problem);
}

TEST(the_size_of_the_numbers_does_not_matter) {
    static const hmmeda_protocol protocols[] = {HMMEDA_PROTOCOL_HOLDOUT, HMMEDA_PROTOCOL_PAPER};
    static const double changes[][2] = {{1, 0}, {4e307, 0}, {1e-300, 0}, {1, 1e12}};
    for (size_t i = 0; i < COUNT_OF(protocols) * COUNT_OF(changes); i++) {
        rng random = rng_seeded(6, 0);
        hmmeda_table table = noise(&random, 400, 1, 0);
        for (size_t row = 0; row < table.rows; row++) {
            targets[row] = cells[row] = sin(cells[row]) * 4 * changes[i / 2][0] + changes[i / 2][1];
        }
        hmmeda_selection selection = settings_for(&table, protocols[i % 2]);
        hmmeda_problem *problem = make(&table, &selection);
        assert_near(hmmeda_problem_objective(all_columns, 1, problem), 0.9995, 0.0005);
        hmmeda_problem_free(problem);
    }
}

typedef struct shared_problem {
    hmmeda_problem *problem;
    double values[200];
} shared_problem;

static void evaluate_on_thread(void *context, size_t index, size_t worker __attribute__((unused))) {
    shared_problem *shared = context;
    shared->values[index] = hmmeda_problem_objective(all_columns + index % 4, 3, shared->problem);
}

TEST(threads_may_share_the_objective) {
    rng random = rng_seeded(7, 0);
    hmmeda_table table = noise(&random, 1000, 7, 3);
    hmmeda_selection selection = settings_for(&table, HMMEDA_PROTOCOL_HOLDOUT);
    shared_problem shared = {.problem = make(&table, &selection)};
    thread_pool *pool = thread_pool_create(4);
    thread_pool_run(pool, COUNT_OF(shared.values), evaluate_on_thread, &shared);
    thread_pool_free(pool);
    for (size_t i = 0; i < COUNT_OF(shared.values); i++) {
        assert_true(shared.values[i] ==
                    hmmeda_problem_objective(all_columns + i % 4, 3, shared.problem));
    }
    hmmeda_problem_free(shared.problem);
}

TEST(bad_input_is_refused_by_name) {
    rng random = rng_seeded(8, 0);
    const hmmeda_table good_table = noise(&random, 20, 3, 2);
    const hmmeda_selection good = settings_for(&good_table, HMMEDA_PROTOCOL_HOLDOUT);
    hmmeda_problem *problem = NULL;
#define REFUSES(change, status, text)                                                              \
    do {                                                                                           \
        hmmeda_table table = good_table;                                                           \
        hmmeda_selection selection = good;                                                         \
        (change);                                                                                  \
        assert_fails(hmmeda_problem_features(&table, &selection, &problem, NULL, &test_error),     \
                     HMMEDA_ERROR_##status, text);                                                 \
    } while (0)
    REFUSES(table.rows = 1, ARGUMENT, "at least 2 rows");
    REFUSES(table.rows = 1U << 30, LIMIT, "the limits are");
    REFUSES(table.classes = 1, ARGUMENT, "the number of a class");
    REFUSES(table.classes = 0, ARGUMENT, "scored by r2");
    REFUSES(selection.metric = HMMEDA_METRIC_R2, ARGUMENT, "continuous");
    REFUSES(selection.max_size = 4, ARGUMENT, "the table has 3");
    REFUSES(selection.min_size = 0, ARGUMENT, "at least 1");
    REFUSES(selection.neighbors = 0, ARGUMENT, "neighbors");
    REFUSES(selection.neighbors = 15, ARGUMENT, "only 14");
    REFUSES(selection.protocol = HMMEDA_PROTOCOL_FOLDS, ARGUMENT, "no folds");
    hmmeda_fold past_the_end = {all_rows, 10, all_rows + 10, 11};
    REFUSES((selection.protocol = HMMEDA_PROTOCOL_FOLDS, selection.folds = &past_the_end,
             selection.fold_count = 1),
            ARGUMENT, "from 0 to 19");
    REFUSES(cells[4] = INFINITY, ARGUMENT, "row 1, column 1");
    REFUSES(memset(cells, 0, 60 * sizeof *cells), ARGUMENT, "too few different rows");
    assert_null(problem);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fold_scores_as_the_plain_implementation_does),
        cmocka_unit_test(the_holdout_protocol_scores_as_the_plain_implementation_does),
        cmocka_unit_test(row_order_never_matters),
        cmocka_unit_test(noise_is_at_chance_on_held_out_rows_even_when_doubled),
        cmocka_unit_test(held_out_rows_take_no_part_in_scaling_or_filling),
        cmocka_unit_test(a_large_table_is_sampled_by_class),
        cmocka_unit_test(the_size_of_the_numbers_does_not_matter),
        cmocka_unit_test(threads_may_share_the_objective),
        cmocka_unit_test(bad_input_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, number_everything, NULL);
}
