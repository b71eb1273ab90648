#include "searching.h"
#include "support/random.h"

enum { BITS = 20, RUNS = 60 };
static const double NOISE = 2;

static double ones(const int32_t *symbols, size_t length) {
    double sum = 0;
    for (size_t i = 0; i < length; i++) {
        sum += symbols[i];
    }
    return sum;
}

static double noisy_ones(const int32_t *symbols, size_t length, void *random) {
    return ones(symbols, length) + NOISE * rng_normal(random);
}

typedef struct averages {
    double truth; /* of the chosen solutions */
    double bias;
    double covered; /* the share of runs whose truth is within two standard errors */
} averages;

/* With `batches`, each run is interrupted after that many. */
static averages measure(const char *words, size_t batches) {
    hmmeda_space *space = NULL;
    assert_ok(hmmeda_space_bits(BITS, &space, &test_error));
    averages mean = {0};
    for (uint64_t seed = 0; seed < RUNS; seed++) {
        hmmeda_optimizer *search =
            optimizer_from(space, options_from("seed=%d evaluations=1000 %s", (int)seed, words));
        rng random = rng_seeded(seed, 99);
        hmmeda_driver one_batch = {.objective = noisy_ones, .user = &random, .pause_after = 1e-12};
        for (size_t i = 0; i < batches; i++) {
            assert_ok(hmmeda_optimizer_run(search, &one_batch, &test_error));
        }
        if (batches > 0) {
            hmmeda_optimizer_interrupt(search);
        }
        hmmeda_result result = run_to_end(search, noisy_ones, &random);
        double truth = ones(result.solution, result.length);
        mean.truth += truth / RUNS;
        mean.bias += (result.value - truth) / RUNS;
        mean.covered += (double)(fabs(result.value - truth) < 2 * result.standard_error) / RUNS;
        hmmeda_optimizer_free(search);
    }
    hmmeda_space_free(space);
    print_message("%s: truth %.2f, bias %+.2f, covered %.2f\n", *words != '\0' ? words : "plain",
                  mean.truth, mean.bias, mean.covered);
    return mean;
}

TEST(the_mean_is_unbiased_and_the_choice_truly_better) {
    averages plain = measure("", 0);
    averages noisy = measure("noisy", 0);
    assert_true(plain.bias < -NOISE);
    /* Some 50 values a run give the mean bias a standard error of 0.04. */
    assert_near(noisy.bias, 0, 0.12);
    assert_true(noisy.covered > 0.85);
    assert_true(noisy.truth < plain.truth - 0.5);
}

TEST(re_evaluation_alone_picks_better_from_the_same_candidates) {
    assert_true(measure("algorithm=random noisy", 0).truth <
                measure("algorithm=random", 0).truth - 0.5);
}

TEST(a_search_that_is_stopped_early_does_not_report_its_luckiest_draw) {
    assert_near(measure("algorithm=random batch=8 noisy", 80).bias, 0, 0.6);
}

TEST(a_generation_larger_than_the_budget_leaves_room_to_measure) {
    assert_near(measure("algorithm=ga population=2000 noisy", 0).bias, 0, 0.12);
}

TEST(luck_does_not_reach_a_target) {
    assert_true(measure("algorithm=random target=2", 0).truth > 3);
    hmmeda_space *space = NULL;
    assert_ok(hmmeda_space_bits(8, &space, &test_error));
    for (int seed = 0; seed < 20; seed++) {
        hmmeda_optimizer *search =
            optimizer_from(space, options_from("seed=%d target=1.5 noisy", seed));
        rng random = rng_seeded((uint64_t)seed, 99);
        hmmeda_result result = run_to_end(search, noisy_ones, &random);
        assert_int_equal(result.stop, HMMEDA_STOP_TARGET);
        assert_true(result.value <= 1.5 && ones(result.solution, result.length) <= 2);
        hmmeda_optimizer_free(search);
    }
    hmmeda_space_free(space);
}

typedef struct scaled_source {
    rng random;
    double scale;
} scaled_source;

static double scaled_noise(const int32_t *symbols, size_t length, void *user) {
    scaled_source *source = user;
    return source->scale * noisy_ones(symbols, length, &source->random);
}

TEST(the_standard_error_holds_at_any_scale) {
    hmmeda_space *space = NULL;
    assert_ok(hmmeda_space_bits(BITS, &space, &test_error));
    double scales[] = {1e-300, 1, 1e305};
    for (size_t i = 0; i < 3; i++) {
        hmmeda_optimizer *search =
            optimizer_from(space, options_from("seed=1 evaluations=2000 noisy"));
        scaled_source source = {rng_seeded(1, 99), scales[i]};
        hmmeda_result result = run_to_end(search, scaled_noise, &source);
        assert_near(result.standard_error / scales[i] * sqrt((double)result.samples), NOISE, 0.5);
        hmmeda_optimizer_free(search);
    }
    hmmeda_space_free(space);
}

TEST(the_smallest_budgets_and_spaces_work) {
    hmmeda_space *space = plain_permutations(1);
    for (size_t budget = 1; budget < 30; budget++) {
        hmmeda_optimizer *search =
            optimizer_from(space, options_from("noisy evaluations=%zu", budget));
        size_t calls = 0;
        assert_near(run_to_end(search, weighted_sum, &calls).value, 0, 0);
        assert_int_equal(calls, budget);
        hmmeda_optimizer_free(search);
    }
    hmmeda_space_free(space);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_mean_is_unbiased_and_the_choice_truly_better),
        cmocka_unit_test(re_evaluation_alone_picks_better_from_the_same_candidates),
        cmocka_unit_test(a_search_that_is_stopped_early_does_not_report_its_luckiest_draw),
        cmocka_unit_test(a_generation_larger_than_the_budget_leaves_room_to_measure),
        cmocka_unit_test(luck_does_not_reach_a_target),
        cmocka_unit_test(the_standard_error_holds_at_any_scale),
        cmocka_unit_test(the_smallest_budgets_and_spaces_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
