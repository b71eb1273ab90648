#include <string.h>

#include "hmm/train.h"
#include "hmm_oracle.h"
#include "testing.h"

static const double SINGLE_PRECISION = 3e-6;
static const double DOUBLE_PRECISION = 1e-11;

static hmmeda_fit_report fit(hmmeda_hmm *model, const hmmeda_sequences *sequences,
                             size_t iterations, size_t threads) {
    hmmeda_fit_report report;
    assert_ok(hmmeda_hmm_fit(model, sequences,
                             &(hmmeda_fit_settings){.iterations = iterations, .threads = threads},
                             &report, &test_error));
    return report;
}

/* One iteration, and the log-likelihood alone, against the oracle. Frees the model. */
static void check_iteration(hmmeda_hmm *model, const hmmeda_sequences *sequences, bool logarithms,
                            double tolerance) {
    hmmeda_hmm *expected = copy_hmm(model);
    double value = plain_iteration(expected, sequences, logarithms);
    double scored = 0;
    assert_ok(hmmeda_hmm_log_likelihood(model, sequences, NULL, &scored, &test_error));
    assert_near(scored, value, DOUBLE_PRECISION * (1 + fabs(value)));
    assert_near(fit(model, sequences, 1, 1).log_likelihood, value, tolerance * (100 + fabs(value)));
    assert_near(hmm_distance(model, expected), 0, tolerance);
    hmmeda_hmm_free(expected);
    hmmeda_hmm_free(model);
}

static void check_shape(size_t states, int32_t symbols, size_t count, int32_t shortest,
                        int32_t longest, double tolerance) {
    arena memory = {0};
    rng random = rng_seeded(states, (uint64_t)symbols);
    hmmeda_sequences data = random_sequences(&memory, count, symbols, shortest, longest, &random);
    check_iteration(random_hmm(states, (size_t)symbols, count), &data, false, tolerance);
    arena_release(&memory);
}

TEST(path_enumeration_confirms_the_oracles_and_the_library) {
    arena memory = {0};
    rng random = rng_seeded(1, 0);
    for (size_t states = 1; states <= 4; states++) {
        hmmeda_sequences data = random_sequences(&memory, 40, 3, 0, 5, &random);
        hmmeda_hmm *expected = random_hmm(states, 3, states);
        double value = enumerated_iteration(expected, &data);
        for (int method = 0; method < 3; method++) {
            hmmeda_hmm *model = random_hmm(states, 3, states);
            double tolerance = method < 2 ? DOUBLE_PRECISION : SINGLE_PRECISION;
            assert_near(method < 2 ? plain_iteration(model, &data, method == 1)
                                   : fit(model, &data, 1, 1).log_likelihood,
                        value, tolerance * fabs(value));
            assert_near(hmm_distance(model, expected), 0, tolerance);
            hmmeda_hmm_free(model);
        }
        hmmeda_hmm_free(expected);
    }
    arena_release(&memory);
}

TEST(every_tile_size_agrees_with_the_oracle) {
    for (size_t states = 1; states <= 50; states++) {
        check_shape(states, 1 + (int32_t)states % 4, 37, 0, 14, SINGLE_PRECISION);
        check_shape(states, 5 + (int32_t)states % 30, 37, 0, 14, SINGLE_PRECISION);
        check_shape(2 * states, 6, 5, 20, 40, SINGLE_PRECISION);
        check_shape(states, 7, 1, 30 + (int32_t)states, 30 + (int32_t)states, DOUBLE_PRECISION);
    }
}

TEST(large_and_lopsided_shapes_agree_with_the_oracle) {
    check_shape(256, 30, 17, 1, 12, SINGLE_PRECISION);
    check_shape(3, 5000, 100, 1, 200, SINGLE_PRECISION);
    check_shape(2, 6, 20000, 1, 1, SINGLE_PRECISION);
    check_shape(32, 3, 10, 1, 2000, SINGLE_PRECISION);
    check_shape(5, 3, 40, 1, 3000, SINGLE_PRECISION);
}

TEST(a_length_of_100000_stays_accurate) {
    check_shape(3, 4, 1, 100000, 100000, DOUBLE_PRECISION);
    check_shape(2, 6, 4, 100000, 100000, SINGLE_PRECISION);
}

/* Training makes most parameters tiny, which random ones never are. */
TEST(a_converging_model_follows_the_oracle) {
    enum { COUNT = 40, LENGTH = 12 };
    int32_t symbols[COUNT][LENGTH];
    int32_t lengths[COUNT];
    rng random = rng_seeded(2, 0);
    for (int index = 0; index < COUNT; index++) {
        for (int position = 0; position < LENGTH; position++) {
            symbols[index][position] = position;
        }
        rng_shuffle(&random, symbols[index] + index % 9, 3);
        lengths[index] = LENGTH;
    }
    hmmeda_sequences data = {symbols[0], lengths, NULL, COUNT};
    hmmeda_hmm *model = random_hmm(11, LENGTH, 3);
    hmmeda_hmm *expected = copy_hmm(model);
    double value = 0;
    for (int iteration = 0; iteration < 120; iteration++) {
        value = plain_iteration(expected, &data, false);
    }
    assert_near(fit(model, &data, 120, 1).log_likelihood, value, 1e-5 * fabs(value));
    assert_near(hmm_distance(model, expected), 0, 1e-3);
    hmmeda_hmm_free(expected);
    hmmeda_hmm_free(model);
}

/* The states never switch. Even ones mostly emit 0, and odd ones 1. */
static hmmeda_hmm *coins(size_t states) {
    hmmeda_hmm *model = random_hmm(states, 2, 1);
    memset(model->transitions, 0, states * states * sizeof(double));
    for (size_t state = 0; state < states; state++) {
        model->initial[state] = 1 / (double)states;
        model->transitions[state * (states + 1)] = 1;
        model->emissions[2 * state + state % 2] = 0.9;
        model->emissions[2 * state + 1 - state % 2] = 0.1;
    }
    return model;
}

/* Copies of a run of zeros, one of ones and one of zeros; every third is harmless instead. */
static hmmeda_sequences runs(arena *memory, size_t count, int32_t first, int32_t ones,
                             int32_t last) {
    int32_t length = first + ones + last;
    int32_t *symbols = ARENA_ARRAY(memory, count * length, int32_t);
    int32_t *lengths = ARENA_ARRAY(memory, count, int32_t);
    for (size_t index = 0; index < count; index++) {
        lengths[index] = length;
        for (int32_t at = 0; at < length; at++) {
            symbols[index * length + at] =
                index % 3 == 2 ? at % 2 : at >= first && at < first + ones;
        }
    }
    return (hmmeda_sequences){symbols, lengths, NULL, count};
}

TEST(a_path_that_underflows_and_then_wins_is_kept) {
    arena memory = {0};
    hmmeda_sequences one = runs(&memory, 1, 60, 200, 0);
    hmmeda_hmm *model = coins(2);
    assert_near(fit(model, &one, 1, 1).log_likelihood, log(0.5) + 60 * log(0.1) + 200 * log(0.9),
                1e-9);
    hmmeda_hmm_free(model);
    /* Across the range of both precisions; a third run hides the path from the backward pass too.
     */
    for (int32_t first = 5; first < 1000; first += 1 + first / 5) {
        for (int32_t last = 0; last <= first; last += first) {
            hmmeda_sequences data = runs(&memory, 5, first, first + last + 2, last);
            check_iteration(coins(2), &data, true, SINGLE_PRECISION);
            if (first < 60) { /* which takes the other batch kernel */
                check_iteration(coins(16), &data, true, SINGLE_PRECISION);
            }
        }
    }
    arena_release(&memory);
}

TEST(parameters_below_any_precision_count) {
    const double tiny[] = {1e-20, 1e-36, 1e-50, 1e-200, 1e-305, 1e-320};
    arena memory = {0};
    hmmeda_sequences data = runs(&memory, 20, 9, 9, 2);
    for (size_t index = 0; index < COUNT_OF(tiny); index++) {
        double rare = tiny[index];
        check_iteration(
            given_hmm(2, 2, (double[]){1, 0}, (double[]){1, rare, rare, 1}, (double[]){1, 0, 0, 1}),
            &data, true, SINGLE_PRECISION);
        check_iteration(given_hmm(2, 2, NULL, NULL, (double[]){1, rare, 1, 3 * rare}), &data, true,
                        SINGLE_PRECISION);
    }
    arena_release(&memory);
}

/* Spreads each row over hundreds of orders of magnitude. */
static void sharpen(double *values, int32_t rows, int32_t columns, double depth, rng *random) {
    for (double *row = values; row < values + rows * columns; row += columns) {
        double sum = 0;
        int32_t likeliest = rng_below(random, columns);
        for (int32_t column = 0; column < columns; column++) {
            row[column] = column == likeliest ? 1 : pow(10, -depth * rng_unit(random));
            sum += row[column];
        }
        for (int32_t column = 0; column < columns; column++) {
            row[column] /= sum;
        }
    }
}

/* Rows that are hardly used may keep their old values. */
static void check_used_rows(const double *values, const double *counts, int32_t rows,
                            int32_t columns) {
    for (int32_t first = 0; first < rows * columns; first += columns) {
        double uses = 0;
        double sum = 0;
        for (int32_t cell = first; cell < first + columns; cell++) {
            uses += counts[cell];
            sum += values[cell];
        }
        assert_near(sum, 1, 1e-12);
        for (int32_t cell = first; uses > 1e-6 && cell < first + columns; cell++) {
            assert_near(values[cell], counts[cell] / uses, SINGLE_PRECISION);
        }
    }
}

TEST(extreme_models_agree_with_the_oracle) {
    const double depths[] = {5, 10, 15, 20, 40, 100, 320};
    rng random = rng_seeded(6, 0);
    for (size_t trial = 0; trial < 140; trial++) {
        arena memory = {0};
        int32_t states = trial % 4 == 0 ? 16 : 2 + rng_below(&random, 9);
        int32_t symbols = 2 + rng_below(&random, 6);
        double depth = depths[trial % COUNT_OF(depths)];
        hmmeda_sequences data = random_sequences(&memory, 5, symbols, 10, 30, &random);
        hmmeda_hmm *model = random_hmm((size_t)states, (size_t)symbols, trial);
        sharpen(model->initial, 1, states, depth, &random);
        sharpen(model->transitions, states, states, depth, &random);
        sharpen(model->emissions, states, symbols, depth, &random);
        hmmeda_hmm *counts = copy_hmm(model);
        double value = expected_counts(model, &data, counts);
        assert_near(fit(model, &data, 1, 1).log_likelihood, value, 1e-7 * fabs(value));
        check_used_rows(model->initial, counts->initial, 1, states);
        check_used_rows(model->transitions, counts->transitions, states, states);
        check_used_rows(model->emissions, counts->emissions, states, symbols);
        hmmeda_hmm_free(counts);
        hmmeda_hmm_free(model);
        arena_release(&memory);
    }
}

TEST(unvisited_states_keep_their_rows_and_zeros_stay_zero) {
    const double moves[] = {0.5, 0.5, 0, 0.3, 0.7, 0, 0.2, 0.3, 0.5};
    const double emissions[] = {0.5, 0, 0.5, 0.3, 0.3, 0.4, 0.6, 0.3, 0.1};
    arena memory = {0};
    rng random = rng_seeded(3, 0);
    for (size_t count = 1; count < 100; count *= 50) {
        hmmeda_sequences data = random_sequences(&memory, count, 2, 20, 30, &random);
        hmmeda_hmm *model = given_hmm(3, 3, (double[]){0.5, 0.5, 0}, moves, emissions);
        check_iteration(copy_hmm(model), &data, false, SINGLE_PRECISION);
        fit(model, &data, 20, 1);
        assert_memory_equal(model->transitions + 6, moves + 6, 3 * sizeof(double));
        assert_memory_equal(model->emissions + 6, emissions + 6, 3 * sizeof(double));
        assert_true(model->initial[2] == 0 && model->transitions[2] == 0);
        assert_true(model->emissions[1] == 0 && model->emissions[2] == 0 &&
                    model->emissions[5] == 0);
        hmmeda_hmm_free(model);
    }
    arena_release(&memory);
}

TEST(weights_may_have_any_size) {
    const double factors[] = {1e-310, 1e307};
    arena memory = {0};
    rng random = rng_seeded(4, 0);
    hmmeda_sequences data = random_sequences(&memory, 60, 300, 0, 20, &random);
    double *weights = (double *)data.weights;
    hmmeda_hmm *expected = random_hmm(4, 300, 1);
    plain_iteration(expected, &data, false);
    for (size_t index = 0; index < COUNT_OF(factors); index++) {
        double scaled[60];
        for (size_t at = 0; at < data.count; at++) {
            scaled[at] = weights[at] * factors[index];
        }
        hmmeda_hmm *model = random_hmm(4, 300, 1);
        fit(model, &(hmmeda_sequences){data.symbols, data.lengths, scaled, data.count}, 1, 1);
        assert_near(hmm_distance(model, expected), 0, SINGLE_PRECISION);
        hmmeda_hmm_free(model);
    }
    for (size_t at = 0; at < data.count; at++) {
        weights[at] = at % 4 == 0 ? 0 : at % 4 == 1 ? 1 : pow(1e-6, (double)at);
    }
    check_iteration(random_hmm(4, 300, 1), &data, false, SINGLE_PRECISION);
    /* A light sequence's own symbols must not vanish, which would make it impossible. */
    assert_true(isfinite(fit(expected, &data, 30, 1).log_likelihood));
    hmmeda_hmm_free(expected);
    arena_release(&memory);
}

TEST(nothing_to_learn_from_leaves_the_model) {
    hmmeda_hmm *model = random_hmm(3, 2, 1);
    hmmeda_hmm *before = copy_hmm(model);
    hmmeda_sequences data = {(int32_t[]){1, 0}, (int32_t[]){0, 2}, (double[]){1, 0}, 2};
    hmmeda_fit_report report = fit(model, &data, 5, 1);
    assert_true(report.iterations == 0 && report.converged && report.log_likelihood == 0);
    assert_near(hmm_distance(model, before), 0, 0);
    hmmeda_hmm_free(before);
    hmmeda_hmm_free(model);
}

TEST(an_impossible_sequence_is_named_unless_it_weighs_nothing) {
    arena memory = {0};
    hmmeda_sequences data = runs(&memory, 30, 20, 0, 0);
    hmmeda_hmm *model = given_hmm(2, 2, NULL, (double[]){1, 0, 0, 1}, (double[]){1, 0, 0, 1});
    hmmeda_hmm *before = copy_hmm(model);
    assert_fails(hmmeda_hmm_fit(model, &data, NULL, NULL, &test_error), HMMEDA_ERROR_ARGUMENT,
                 "sequence 2 is impossible");
    assert_near(hmm_distance(model, before), 0, 0);
    double weights[30];
    for (size_t index = 0; index < data.count; index++) {
        weights[index] = index % 3 != 2;
    }
    data.weights = weights;
    check_iteration(model, &data, false, SINGLE_PRECISION);
    hmmeda_hmm_free(before);
    arena_release(&memory);
}

TEST(training_stops_at_the_first_small_gain) {
    arena memory = {0};
    hmmeda_sequences data = runs(&memory, 20, 5, 6, 4);
    hmmeda_hmm *model = random_hmm(3, 2, 1);
    hmmeda_hmm *stepped = copy_hmm(model);
    hmmeda_fit_report report;
    assert_ok(hmmeda_hmm_fit(model, &data, NULL, &report, &test_error));
    assert_true(report.converged && report.iterations > 3);
    double previous = -INFINITY;
    for (size_t iteration = 1; iteration <= report.iterations; iteration++) {
        double value = fit(stepped, &data, 1, 1).log_likelihood;
        assert_int_equal(value - previous <= -1e-4 * value, iteration == report.iterations);
        previous = value;
    }
    assert_near(report.log_likelihood, previous, 0);
    assert_near(hmm_distance(model, stepped), 0, 0);
    hmmeda_hmm_free(stepped);
    hmmeda_hmm_free(model);
    arena_release(&memory);
}

TEST(neither_threads_nor_earlier_fits_change_the_result) {
    const size_t counts[] = {400, 3, 90};
    const size_t states[] = {21, 17, 48};
    arena memory = {0};
    rng random = rng_seeded(5, 0);
    for (size_t threads = 2; threads <= 32; threads *= 4) {
        thread_pool *pool = thread_pool_create(threads);
        hmm_trainer *trainer = hmm_trainer_create(pool);
        for (size_t index = 0; index < COUNT_OF(counts); index++) {
            int32_t longest = (int32_t)(20000 / counts[index]);
            hmmeda_sequences data =
                random_sequences(&memory, counts[index], 9, 0, longest, &random);
            hmmeda_hmm *alone = random_hmm(states[index], 9, 1);
            hmmeda_hmm *model = copy_hmm(alone);
            hmmeda_fit_report report;
            assert_ok(hmm_trainer_fit(trainer, model, &data,
                                      &(hmmeda_fit_settings){.iterations = 3}, &report,
                                      &test_error));
            assert_near(report.log_likelihood, fit(alone, &data, 3, 1).log_likelihood, 0);
            assert_near(hmm_distance(model, alone), 0, 0);
            hmmeda_hmm_free(model);
            hmmeda_hmm_free(alone);
        }
        hmm_trainer_free(trainer);
        thread_pool_free(pool);
    }
    arena_release(&memory);
}

TEST(subnormal_numbers_still_work_after_training) {
    check_shape(4, 4, 20, 10, 10, SINGLE_PRECISION);
    volatile double tiny = 1e-310;
    assert_true(tiny / 2 > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(path_enumeration_confirms_the_oracles_and_the_library),
        cmocka_unit_test(every_tile_size_agrees_with_the_oracle),
        cmocka_unit_test(large_and_lopsided_shapes_agree_with_the_oracle),
        cmocka_unit_test(a_length_of_100000_stays_accurate),
        cmocka_unit_test(a_converging_model_follows_the_oracle),
        cmocka_unit_test(a_path_that_underflows_and_then_wins_is_kept),
        cmocka_unit_test(parameters_below_any_precision_count),
        cmocka_unit_test(extreme_models_agree_with_the_oracle),
        cmocka_unit_test(unvisited_states_keep_their_rows_and_zeros_stay_zero),
        cmocka_unit_test(weights_may_have_any_size),
        cmocka_unit_test(nothing_to_learn_from_leaves_the_model),
        cmocka_unit_test(an_impossible_sequence_is_named_unless_it_weighs_nothing),
        cmocka_unit_test(training_stops_at_the_first_small_gain),
        cmocka_unit_test(neither_threads_nor_earlier_fits_change_the_result),
        cmocka_unit_test(subnormal_numbers_still_work_after_training),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
