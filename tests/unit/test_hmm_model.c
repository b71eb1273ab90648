/* Parameters, scoring, decoding, and what the HMM's calls refuse. */
#include "hmm_oracle.h"
#include "testing.h"

static double score(const hmmeda_hmm *model, const int32_t *symbols, int32_t length) {
    double value = NAN;
    hmmeda_sequences one = {symbols, &length, NULL, 1};
    assert_ok(hmmeda_hmm_log_likelihood(model, &one, &value, NULL, &test_error));
    return value;
}

TEST(a_seed_fixes_the_parameters_and_they_round_trip) {
    hmmeda_hmm *model = random_hmm(2, 3, 7);
    hmmeda_hmm *same = random_hmm(2, 3, 7);
    hmmeda_hmm *other = random_hmm(2, 3, 8);
    assert_near(hmm_distance(model, same), 0, 0);
    assert_true(hmm_distance(model, other) > 0.01);
    double initial[2];
    double transitions[4];
    double emissions[6];
    hmmeda_hmm_get(model, initial, NULL, NULL);
    hmmeda_hmm_get(model, NULL, transitions, emissions);
    assert_ok(hmmeda_hmm_set(other, initial, transitions, emissions, &test_error));
    assert_near(hmm_distance(model, other), 0, 0);
    hmmeda_hmm_free(model);
    hmmeda_hmm_free(same);
    hmmeda_hmm_free(other);
}

TEST(the_probabilities_of_all_sequences_sum_to_one) {
    for (size_t states = 1; states < 40; states += 8) {
        hmmeda_hmm *model = random_hmm(states, 3, 1);
        int32_t symbols[5] = {0};
        double total = 0;
        do {
            total += exp(score(model, symbols, 5));
        } while (next_string(symbols, 5, 3));
        assert_near(total, 1, 1e-13);
        assert_near(score(model, NULL, 0), 0, 0);
        hmmeda_hmm_free(model);
    }
}

TEST(impossible_sequences_score_minus_infinity_and_have_no_path) {
    hmmeda_hmm *model = given_hmm(2, 3, (double[]){0.25, 0.75}, (double[]){1, 0, 0, 1},
                                  (double[]){1, 0, 0, 0, 1, 0});
    const int32_t symbols[] = {0, 0, 0, 1, 2};
    hmmeda_sequences data = {symbols, (int32_t[]){2, 2, 1}, (double[]){2, 0, 0}, 3};
    double each[3];
    double total = 0;
    assert_ok(hmmeda_hmm_log_likelihood(model, &data, each, &total, &test_error));
    assert_near(total, 2 * log(0.25), 1e-15);
    assert_true(each[1] == -INFINITY && each[2] == -INFINITY);
    data.weights = NULL;
    assert_ok(hmmeda_hmm_log_likelihood(model, &data, NULL, &total, &test_error));
    assert_true(total == -INFINITY);
    int32_t path[4];
    assert_fails(hmmeda_hmm_decode(model, symbols, 4, path, NULL, &test_error),
                 HMMEDA_ERROR_ARGUMENT, "impossible");
    hmmeda_hmm_free(model);
}

TEST(viterbi_finds_the_best_of_all_paths) {
    arena memory = {0};
    rng random = rng_seeded(1, 0);
    for (int32_t states = 1; states <= 42; states++) {
        int32_t length = states <= 3 ? 7 : states <= 7 ? 4 : states <= 17 ? 3 : 2;
        const int32_t *symbols = random_sequences(&memory, 1, 5, length, length, &random).symbols;
        hmmeda_hmm *model = random_hmm((size_t)states, 5, (uint64_t)states);
        int32_t path[7] = {0};
        double best = -INFINITY;
        do {
            best = fmax(best, path_log_probability(model, symbols, path, (size_t)length));
        } while (next_string(path, (size_t)length, states));
        double value = 0;
        assert_ok(hmmeda_hmm_decode(model, symbols, (size_t)length, path, &value, &test_error));
        assert_near(value, best, 1e-12);
        assert_near(path_log_probability(model, symbols, path, (size_t)length), best, 1e-12);
        assert_ok(hmmeda_hmm_decode(model, NULL, 0, NULL, &value, &test_error));
        assert_near(value, 0, 0);
        hmmeda_hmm_free(model);
    }
    arena_release(&memory);
}

TEST(a_path_that_trails_for_40000_symbols_still_wins) {
    enum { LENGTH = 100000, ZEROS = 40000 };
    static int32_t symbols[LENGTH];
    static int32_t path[LENGTH];
    for (int position = ZEROS; position < LENGTH; position++) {
        symbols[position] = 1;
    }
    hmmeda_hmm *model = given_hmm(2, 2, (double[]){0.5, 0.5}, (double[]){1, 0, 0, 1},
                                  (double[]){0.9, 0.1, 0.1, 0.9});
    double expected = log(0.5) + ZEROS * log(0.1) + (LENGTH - ZEROS) * log(0.9);
    double value = 0;
    assert_ok(hmmeda_hmm_decode(model, symbols, LENGTH, path, &value, &test_error));
    assert_near(value, expected, 1e-6);
    assert_true(path[0] == 1 && path[LENGTH - 1] == 1);
    assert_near(score(model, symbols, LENGTH), expected, 1e-9);
    hmmeda_hmm_free(model);
}

#define assert_refused(call, text) assert_fails(call, HMMEDA_ERROR_ARGUMENT, text)

TEST(bad_parameters_are_refused_whole) {
    hmmeda_hmm *model = NULL;
    assert_refused(hmmeda_hmm_create(0, 2, 1, &model, &test_error), "at least one state");
    assert_fails(hmmeda_hmm_create(4097, 2, 1, &model, &test_error), HMMEDA_ERROR_LIMIT, "4097");
    assert_fails(hmmeda_hmm_create(2, SIZE_MAX, 1, &model, &test_error), HMMEDA_ERROR_LIMIT,
                 "limit");
    assert_fails(hmmeda_hmm_create(4000, 40000, 1, &model, &test_error), HMMEDA_ERROR_LIMIT,
                 "product");
    model = random_hmm(2, 2, 1);
    hmmeda_hmm *before = copy_hmm(model);
    assert_refused(
        hmmeda_hmm_set(model, (double[]){1, 0}, (double[]){1, 0, 0.5, 0.25}, NULL, &test_error),
        "transitions: row 1 sums to 0.75");
    assert_refused(hmmeda_hmm_set(model, (double[]){-0.5, 1.5}, NULL, NULL, &test_error), "-0.5");
    assert_refused(hmmeda_hmm_set(model, NULL, NULL, (double[]){1, NAN, 1, 0}, &test_error),
                   "emissions: row 0, column 1");
    assert_near(hmm_distance(model, before), 0, 0);
    hmmeda_hmm_free(before);
    hmmeda_hmm_free(model);
}

TEST(bad_sequences_and_settings_are_refused) {
    hmmeda_hmm *model = random_hmm(2, 2, 1);
    const int32_t symbols[] = {0, 1, 2, -1};
    const struct {
        hmmeda_sequences data;
        const char *text;
    } cases[] = {
        {{symbols, (int32_t[]){1, 2}, NULL, 2}, "sequence 1 has the symbol 2 at position 1"},
        {{symbols + 3, (int32_t[]){1}, NULL, 1}, "the symbol -1"},
        {{symbols, (int32_t[]){1, -2}, NULL, 2}, "the length -2"},
        {{symbols, (int32_t[]){1}, (double[]){-3}, 1}, "the weight -3"},
        {{symbols, (int32_t[]){1}, (double[]){NAN}, 1}, "must be finite"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        assert_refused(hmmeda_hmm_fit(model, &cases[index].data, NULL, NULL, &test_error),
                       cases[index].text);
        assert_refused(
            hmmeda_hmm_log_likelihood(model, &cases[index].data, NULL, NULL, &test_error),
            cases[index].text);
    }
    hmmeda_sequences good = {symbols, (int32_t[]){2}, NULL, 1};
    assert_refused(hmmeda_hmm_fit(model, &(hmmeda_sequences){0}, NULL, NULL, &test_error),
                   "no sequences");
    hmmeda_fit_settings settings = {.tolerance = -1};
    assert_refused(hmmeda_hmm_fit(model, &good, &settings, NULL, &test_error), "iterations is 0");
    settings.iterations = 1;
    assert_refused(hmmeda_hmm_fit(model, &good, &settings, NULL, &test_error), "tolerance is -1");
    int32_t out[3];
    assert_refused(hmmeda_hmm_decode(model, symbols, 3, out, NULL, &test_error), "the symbol 2");
    assert_fails(hmmeda_hmm_decode(model, symbols, SIZE_MAX, out, NULL, &test_error),
                 HMMEDA_ERROR_LIMIT, "for 2 states");
    assert_refused(
        hmmeda_hmm_sample(model, &(hmmeda_sample_settings){1, 3, 0, true}, out, &test_error),
        "3 distinct symbols");
    assert_refused(
        hmmeda_hmm_sample(model, &(hmmeda_sample_settings){1, 1, 2, false}, out, &test_error),
        "mutation is 2");
    hmmeda_hmm_free(model);
}

TEST(a_cancelled_fit_ends_after_one_iteration) {
    hmmeda_hmm *model = random_hmm(2, 2, 1);
    hmmeda_sequences data = {(int32_t[]){0, 1, 1}, (int32_t[]){3}, NULL, 1};
    hmmeda_fit_settings settings = {.iterations = 100, .cancel = &(bool){true}};
    hmmeda_fit_report report;
    assert_ok(hmmeda_hmm_fit(model, &data, &settings, &report, &test_error));
    assert_true(report.iterations == 1 && !report.converged);
    hmmeda_hmm_free(model);
}
int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_seed_fixes_the_parameters_and_they_round_trip),
        cmocka_unit_test(the_probabilities_of_all_sequences_sum_to_one),
        cmocka_unit_test(impossible_sequences_score_minus_infinity_and_have_no_path),
        cmocka_unit_test(viterbi_finds_the_best_of_all_paths),
        cmocka_unit_test(a_path_that_trails_for_40000_symbols_still_wins),
        cmocka_unit_test(bad_parameters_are_refused_whole),
        cmocka_unit_test(bad_sequences_and_settings_are_refused),
        cmocka_unit_test(a_cancelled_fit_ends_after_one_iteration),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
