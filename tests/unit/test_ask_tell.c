#include <string.h>

#include "searching.h"

static hmmeda_batch ask(hmmeda_optimizer *search, size_t count) {
    hmmeda_batch batch;
    assert_ok(hmmeda_optimizer_ask(search, count, &batch, &test_error));
    return batch;
}

static hmmeda_result result_of(hmmeda_optimizer *search) {
    hmmeda_result result;
    assert_ok(hmmeda_optimizer_result(search, &result, &test_error));
    return result;
}

TEST(the_order_of_telling_and_looking_in_between_change_nothing) {
    hmmeda_space *space = plain_permutations(8);
    const hmmeda_algorithm_info *info = NULL;
    for (size_t i = 0; (info = hmmeda_algorithm_at(i)) != NULL; i++) {
        if ((info->spaces & 1U << HMMEDA_PERMUTATION) == 0) {
            continue;
        }
        hmmeda_optimizer *searches[2];
        for (size_t backwards = 0; backwards < 2; backwards++) {
            hmmeda_optimizer *search = searches[backwards] = optimizer_from(
                space, options_from("seed=5 evaluations=1200 algorithm=%s", info->name));
            while (!hmmeda_optimizer_done(search)) {
                hmmeda_batch batch = ask(search, 0);
                for (size_t told = 0; told < batch.count; told++) {
                    size_t at = backwards ? batch.count - 1 - told : told;
                    tell_range(search, &batch, at, at + 1);
                    if (backwards && told % 50 == 0) {
                        result_of(search);
                    }
                }
            }
        }
        hmmeda_result forwards = result_of(searches[0]);
        hmmeda_result backwards = result_of(searches[1]);
        assert_same_result(&forwards, &backwards);
        hmmeda_optimizer_free(searches[0]);
        hmmeda_optimizer_free(searches[1]);
    }
    hmmeda_space_free(space);
}

TEST(any_number_can_be_asked_for_while_some_never_come_back) {
    hmmeda_space *space = plain_permutations(9);
    const hmmeda_algorithm_info *info = NULL;
    for (size_t i = 0; (info = hmmeda_algorithm_at(i)) != NULL; i++) {
        if ((info->spaces & 1U << HMMEDA_PERMUTATION) == 0) {
            continue;
        }
        hmmeda_optimizer *search =
            optimizer_from(space, options_from("seed=2 algorithm=%s", info->name));
        static const size_t counts[] = {3, 1100, 1, 96, 96};
        for (size_t round = 0; round < 5; round++) {
            hmmeda_batch batch = ask(search, counts[round]);
            assert_int_equal(batch.count, counts[round]);
            tell_range(search, &batch, 1, batch.count);
        }
        hmmeda_batch lost;
        assert_ok(hmmeda_optimizer_pending(search, &lost, &test_error));
        assert_int_equal(lost.count, 5);
        assert_int_equal(result_of(search).evaluations, 1296 - 5);
        hmmeda_optimizer_free(search);
    }
    hmmeda_space_free(space);
}

TEST(a_pending_candidate_is_not_handed_out_twice) {
    hmmeda_space *space = plain_permutations(4);
    hmmeda_optimizer *search = optimizer_from(space, options_from("seed=1"));
    assert_int_equal(ask(search, 20).count, 20);
    assert_int_equal(ask(search, 20).count, 4);
    assert_false(hmmeda_optimizer_done(search));
    hmmeda_batch batch;
    assert_ok(hmmeda_optimizer_next(search, &batch, &test_error));
    tell_range(search, &batch, 0, 24);
    assert_int_equal(result_of(search).stop, HMMEDA_STOP_EXHAUSTED);
    hmmeda_optimizer_free(search);
    hmmeda_space_free(space);
}

TEST(a_loop_that_waits_for_lost_candidates_ends_with_advice) {
    hmmeda_space *space = plain_permutations(9);
    hmmeda_optimizer *search = optimizer_from(space, options_from("evaluations=10"));
    hmmeda_batch batch = ask(search, 50);
    assert_int_equal(batch.count, 10);
    uint64_t lost = batch.ids[0];
    tell_range(search, &batch, 1, 10);
    hmmeda_status status = HMMEDA_OK;
    while (!hmmeda_optimizer_done(search) && status == HMMEDA_OK) {
        status = hmmeda_optimizer_ask(search, 0, &batch, &test_error);
        assert_int_equal(batch.count, 0);
    }
    assert_fails(status, HMMEDA_ERROR_ARGUMENT, "tell NaN");
    assert_ok(hmmeda_optimizer_tell(search, &lost, (double[]){NAN}, 1, &test_error));
    assert_int_equal(result_of(search).stop, HMMEDA_STOP_EVALUATIONS);
    hmmeda_optimizer_free(search);
    hmmeda_space_free(space);
}

TEST(a_bad_tell_records_nothing) {
    hmmeda_space *space = plain_permutations(9);
    hmmeda_optimizer *search = optimizer_from(space, options_from("seed=1"));
    const double values[] = {1, 2, 3};
    assert_fails(hmmeda_optimizer_tell(search, (uint64_t[]){1}, values, 1, &test_error),
                 HMMEDA_ERROR_ARGUMENT, "candidate 1 is not pending");
    hmmeda_batch batch = ask(search, 2);
    assert_fails(hmmeda_optimizer_tell(search, (uint64_t[]){1, 2, 1}, values, 3, &test_error),
                 HMMEDA_ERROR_ARGUMENT, "candidate 1 is not pending");
    assert_fails(hmmeda_optimizer_tell(search, (uint64_t[]){2, 9}, values, 2, &test_error),
                 HMMEDA_ERROR_ARGUMENT, "candidate 9 is not pending");
    assert_ok(hmmeda_optimizer_tell(search, batch.ids, values, 2, &test_error));
    assert_int_equal(result_of(search).evaluations, 2);
    hmmeda_optimizer_free(search);
    hmmeda_space_free(space);
}

TEST(the_next_ask_applies_the_target) {
    hmmeda_space *space = plain_permutations(9);
    hmmeda_optimizer *search = optimizer_from(space, options_from("target=5 maximize"));
    hmmeda_batch batch = ask(search, 4);
    assert_ok(hmmeda_optimizer_tell(search, &batch.ids[2], (double[]){5}, 1, &test_error));
    assert_near(result_of(search).value, 5, 0);
    assert_false(hmmeda_optimizer_done(search));
    assert_int_equal(ask(search, 4).count, 0);
    assert_int_equal(result_of(search).stop, HMMEDA_STOP_TARGET);
    assert_ok(hmmeda_optimizer_tell(search, (uint64_t[]){1}, (double[]){6}, 1, &test_error));
    assert_near(result_of(search).value, 6, 0);
    hmmeda_optimizer_free(search);
    hmmeda_space_free(space);
}

TEST(pending_candidates_are_identified_in_any_equal_form) {
    hmmeda_space *space = NULL;
    assert_ok(hmmeda_space_subset(30, 2, 2, &space, &test_error));
    hmmeda_optimizer *search = optimizer_from(space, options_from("seed=1"));
    hmmeda_batch batch = ask(search, 5);
    const int32_t *third = batch.symbols + 2 * batch.stride;
    const int32_t symbols[] = {third[1], third[0], third[0], third[1]};
    hmmeda_batch given = {
        .count = 1, .stride = 2, .symbols = symbols, .lengths = (int32_t[]){2, 2}};
    uint64_t ids[2];
    assert_ok(hmmeda_optimizer_identify(search, &given, ids, &test_error));
    assert_int_equal(ids[0], batch.ids[2]);
    given.count = 2;
    assert_fails(hmmeda_optimizer_identify(search, &given, ids, &test_error), HMMEDA_ERROR_ARGUMENT,
                 "solution 2 of 2 is not pending");
    hmmeda_optimizer_free(search);
    hmmeda_space_free(space);
}

TEST(the_default_batch_grows_only_above_eight_workers) {
    hmmeda_space *space = plain_permutations(12);
    static const size_t workers[] = {1, 8, 40};
    size_t sizes[3];
    for (size_t i = 0; i < 3; i++) {
        hmmeda_optimizer *search =
            optimizer_from(space, options_from("algorithm=anneal workers=%zu", workers[i]));
        sizes[i] = ask(search, 0).count;
        hmmeda_optimizer_free(search);
    }
    assert_int_equal(sizes[0], sizes[1]);
    assert_int_equal(sizes[2], 40);
    hmmeda_space_free(space);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_order_of_telling_and_looking_in_between_change_nothing),
        cmocka_unit_test(any_number_can_be_asked_for_while_some_never_come_back),
        cmocka_unit_test(a_pending_candidate_is_not_handed_out_twice),
        cmocka_unit_test(a_loop_that_waits_for_lost_candidates_ends_with_advice),
        cmocka_unit_test(a_bad_tell_records_nothing),
        cmocka_unit_test(the_next_ask_applies_the_target),
        cmocka_unit_test(pending_candidates_are_identified_in_any_equal_form),
        cmocka_unit_test(the_default_batch_grows_only_above_eight_workers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
