/* The rules of a search, through the driver. */
#include <string.h>
#include <time.h>

#include "search/cache.h"
#include "searching.h"
#include "support/random.h"

TEST(the_budget_is_met_exactly) {
    hmmeda_space *space = plain_permutations(12);
    for (size_t budget = 1; budget < 40; budget += 6) {
        hmmeda_optimizer *search = optimizer_from(space, options_from("evaluations=%zu", budget));
        size_t calls = 0;
        hmmeda_result result = run_to_end(search, weighted_sum, &calls);
        assert_int_equal(calls, budget);
        assert_int_equal(result.evaluations, budget);
        assert_int_equal(result.stop, HMMEDA_STOP_EVALUATIONS);
        assert_near(result.value, weighted_sum(result.solution, result.length, NULL), 0);
        assert_int_equal(result.history[result.history_length - 1].evaluation, result.best_at);
        hmmeda_optimizer_free(search);
    }
    hmmeda_space_free(space);
}

TEST(a_small_space_is_used_up_without_paying_for_a_repeat) {
    static const unsigned flags[] = {0, HMMEDA_CYCLIC, HMMEDA_CYCLIC | HMMEDA_REVERSIBLE};
    static const size_t solutions[] = {720, 120, 60};
    for (size_t i = 0; i < 3; i++) {
        hmmeda_space *space = NULL;
        assert_ok(hmmeda_space_permutation(6, NULL, flags[i], &space, &test_error));
        hmmeda_optimizer *search = optimizer_from(space, options_from("seed=1 target=-1"));
        size_t calls = 0;
        assert_int_equal(run_to_end(search, weighted_sum, &calls).stop, HMMEDA_STOP_EXHAUSTED);
        assert_int_equal(calls, solutions[i]);
        hmmeda_optimizer_free(search);
        hmmeda_space_free(space);
    }
}

TEST(counted_repeats_use_up_the_budget) {
    hmmeda_space *space = plain_permutations(3);
    hmmeda_optimizer *search =
        optimizer_from(space, options_from("algorithm=random evaluations=9000 count-repeats"));
    size_t calls = 0;
    hmmeda_result result = run_to_end(search, weighted_sum, &calls);
    assert_int_equal(result.stop, HMMEDA_STOP_EVALUATIONS);
    assert_int_equal(result.evaluations, 9000);
    assert_int_equal(calls, 6);
    assert_int_equal(result.repeats, 9000 - 6);
    hmmeda_optimizer_free(search);
    hmmeda_space_free(space);
}

static double constant_if_sorted(const int32_t *symbols, size_t length, void *user) {
    (void)user;
    for (size_t i = 1; i < length; i++) {
        assert_true(symbols[i - 1] < symbols[i]);
    }
    return 1;
}

TEST(subsets_come_sorted_and_the_shorter_of_equals_wins) {
    hmmeda_space *space = NULL;
    assert_ok(hmmeda_space_subset(200, 20, 30, &space, &test_error));
    hmmeda_optimizer *search =
        optimizer_from(space, options_from("algorithm=random seed=1 evaluations=300"));
    hmmeda_result result = run_to_end(search, constant_if_sorted, NULL);
    assert_int_equal(result.length, 20);
    constant_if_sorted(result.solution, result.length, NULL);
    hmmeda_optimizer_free(search);
    hmmeda_space_free(space);
}

static double fails_or_is_infeasible(const int32_t *symbols, size_t length, void *user) {
    return symbols[0] == 0   ? (symbols[1] == 1 ? INFINITY : NAN)
           : symbols[0] == 1 ? -INFINITY
                             : weighted_sum(symbols, length, user);
}

TEST(failed_and_infeasible_values_are_counted_and_never_best) {
    hmmeda_space *space = plain_permutations(4);
    hmmeda_options *options = options_from("seed=1 evaluations=100");
    hmmeda_result *result = NULL;
    assert_ok(hmmeda_maximize(space, options, fails_or_is_infeasible, NULL, &result, &test_error));
    assert_int_equal(result->failures, 6);
    assert_int_equal(result->infeasible, 6);
    assert_memory_equal(result->solution, ((int32_t[]){2, 0, 1, 3}), 4 * sizeof(int32_t));
    hmmeda_result_free(result);
    hmmeda_options_free(options);
    hmmeda_space_free(space);
}

static double always_fails(const int32_t *symbols, size_t length, void *calls) {
    return weighted_sum(symbols, length, calls) * NAN;
}

TEST(an_objective_that_only_fails_is_given_up_at_once) {
    hmmeda_space *space = plain_permutations(12);
    hmmeda_options *options = options_from("algorithm=random batch=500 evaluations=1000");
    hmmeda_result *result = NULL;
    size_t calls = 0;
    assert_fails(hmmeda_minimize(space, options, always_fails, &calls, &result, &test_error),
                 HMMEDA_ERROR_NO_VALUE, "every evaluation failed");
    assert_null(result);
    assert_int_equal(calls, 16);
    assert_fails(hmmeda_minimize(space, NULL, weighted_sum, NULL, &result, &test_error),
                 HMMEDA_ERROR_OPTION, "needs a stopping rule");
    hmmeda_options_free(options);
    hmmeda_space_free(space);
}

static bool begins_with(const int32_t *symbols, size_t length, void *first) {
    return length > 0 && symbols[0] == *(int32_t *)first;
}

static double needs_three_first(const int32_t *symbols, size_t length, void *calls) {
    assert_int_equal(symbols[0], 3);
    return weighted_sum(symbols, length, calls);
}

TEST(the_predicate_is_free_and_its_retries_are_bounded) {
    hmmeda_space *space = plain_permutations(5);
    hmmeda_options *options = options_from("seed=1 evaluations=1000");
    int32_t first = 3;
    hmmeda_options_set_feasible(options, begins_with, &first);
    hmmeda_result *result = NULL;
    assert_ok(hmmeda_minimize(space, options, needs_three_first, NULL, &result, &test_error));
    assert_int_equal(result->evaluations, 24);
    assert_int_equal(result->stop, HMMEDA_STOP_EXHAUSTED);
    hmmeda_result_free(result);

    hmmeda_space *large = plain_permutations(14);
    first = -1;
    assert_fails(hmmeda_minimize(large, options, needs_three_first, NULL, &result, &test_error),
                 HMMEDA_ERROR_NO_VALUE, "no feasible solution found; give a start");
    assert_ok(hmmeda_options_add_start(options, (int32_t[]){0, 1, 2, 3, 4}, 5, &test_error));
    assert_fails(hmmeda_minimize(space, options, needs_three_first, NULL, &result, &test_error),
                 HMMEDA_ERROR_ARGUMENT, "start solution 1: the feasible predicate");
    hmmeda_options_free(options);
    hmmeda_space_free(large);
    hmmeda_space_free(space);
}

TEST(starts_come_first_and_known_values_are_free) {
    static const int32_t start[] = {4, 3, 2, 1, 0};
    static const int32_t known[] = {0, 1, 2, 3, 4};
    hmmeda_space *space = plain_permutations(5);
    hmmeda_options *options = options_from("seed=1 evaluations=1000");
    for (int i = 0; i < 2; i++) {
        assert_ok(hmmeda_options_add_start(options, start, 5, &test_error));
        assert_ok(hmmeda_options_add_known(options, known, 5, -10 - 2 * i, &test_error));
    }
    hmmeda_optimizer *search = optimizer_from(space, options);
    hmmeda_batch batch;
    assert_ok(hmmeda_optimizer_next(search, &batch, &test_error));
    assert_int_equal(batch.count, 1);
    assert_memory_equal(batch.symbols, start, sizeof start);
    hmmeda_result result = run_to_end(search, weighted_sum, NULL);
    assert_int_equal(result.evaluations, 119);
    assert_near(result.value, -11, 0);
    assert_int_equal(result.best_at, 0);
    hmmeda_optimizer_free(search);
    hmmeda_space_free(space);
}

static double sleeps(const int32_t *symbols, size_t length, void *user) {
    nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
    return weighted_sum(symbols, length, user);
}

static double spins(const int32_t *symbols, size_t length, void *user) {
    volatile double value = 0;
    for (int i = 0; i < 200; i++) {
        value = weighted_sum(symbols, length, user);
    }
    return value;
}

TEST(threads_change_nothing) {
    hmmeda_space *space = plain_permutations(15);
    hmmeda_optimizer *alone =
        optimizer_from(space, options_from("seed=3 evaluations=400 batch=32"));
    hmmeda_result expected = run_to_end(alone, weighted_sum, NULL);
    for (int slow = 0; slow < 2; slow++) {
        hmmeda_optimizer *search =
            optimizer_from(space, options_from("seed=3 evaluations=400 batch=32 threads=4"));
        hmmeda_driver driver = {.objective = slow ? sleeps : spins, .thread_safe = true};
        assert_ok(hmmeda_optimizer_run(search, &driver, &test_error));
        hmmeda_result result;
        assert_ok(hmmeda_optimizer_result(search, &result, &test_error));
        assert_same_result(&result, &expected);
        hmmeda_optimizer_free(search);
    }
    hmmeda_optimizer_free(alone);
    hmmeda_space_free(space);
}

TEST(time_ends_a_search_within_a_batch) {
    hmmeda_space *space = plain_permutations(15);
    hmmeda_optimizer *search =
        optimizer_from(space, options_from("algorithm=random seconds=0.01 batch=5000"));
    hmmeda_result result = run_to_end(search, sleeps, NULL);
    assert_int_equal(result.stop, HMMEDA_STOP_SECONDS);
    assert_in_range(result.evaluations, 1, 201);
    hmmeda_optimizer_free(search);
    hmmeda_space_free(space);
}

static bool refuses_and_counts(const int32_t *symbols, size_t length, void *calls) {
    (void)symbols;
    (void)length;
    ++*(size_t *)calls;
    return false;
}

TEST(time_ends_the_hunt_for_a_feasible_solution) {
    hmmeda_space *space = plain_permutations(30);
    hmmeda_options *options = options_from("seed=1 seconds=1e-6");
    size_t calls = 0;
    hmmeda_options_set_feasible(options, refuses_and_counts, &calls);
    hmmeda_result *result = NULL;
    assert_fails(hmmeda_minimize(space, options, weighted_sum, NULL, &result, &test_error),
                 HMMEDA_ERROR_NO_VALUE, "no feasible solution found");
    assert_in_range(calls, 1, 5000);
    assert_fails(hmmeda_minimize(NULL, options, weighted_sum, NULL, &result, &test_error),
                 HMMEDA_ERROR_ARGUMENT, "the space is NULL");
    hmmeda_options_free(options);
    hmmeda_space_free(space);
}

static solution_key key_of(uint64_t number) {
    return (solution_key){mix_bits(number), mix_bits(~number)};
}

TEST(a_full_cache_keeps_the_newer_half_and_all_that_is_pending) {
    cache seen = {0};
    for (uint64_t i = 0; i <= CACHE_LIMIT; i++) {
        assert_true(cache_reserve(&seen));
        cache_entry *entry = cache_add(&seen, key_of(i));
        entry->cost = i % 2 ? NAN : -INFINITY;
        if (i == 5) {
            cache_set_pending(entry, 77);
        }
    }
    assert_int_equal(seen.capacity, CACHE_LIMIT);
    assert_int_equal(cache_pending_slot(cache_find(&seen, key_of(5))), 77);
    assert_null(cache_find(&seen, key_of(CACHE_LIMIT / 2 - 1)));
    assert_false(cache_is_pending(cache_find(&seen, key_of(CACHE_LIMIT / 2))));
    assert_false(cache_is_pending(cache_find(&seen, key_of(CACHE_LIMIT - 1))));
    cache_free(&seen);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_budget_is_met_exactly),
        cmocka_unit_test(a_small_space_is_used_up_without_paying_for_a_repeat),
        cmocka_unit_test(counted_repeats_use_up_the_budget),
        cmocka_unit_test(subsets_come_sorted_and_the_shorter_of_equals_wins),
        cmocka_unit_test(failed_and_infeasible_values_are_counted_and_never_best),
        cmocka_unit_test(an_objective_that_only_fails_is_given_up_at_once),
        cmocka_unit_test(the_predicate_is_free_and_its_retries_are_bounded),
        cmocka_unit_test(starts_come_first_and_known_values_are_free),
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(time_ends_a_search_within_a_batch),
        cmocka_unit_test(time_ends_the_hunt_for_a_feasible_solution),
        cmocka_unit_test(a_full_cache_keeps_the_newer_half_and_all_that_is_pending),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
