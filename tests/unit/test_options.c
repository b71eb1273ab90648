#include <string.h>

#include "searching.h"

TEST(bad_values_are_refused_and_quoted) {
    static const char *const cases[][3] = {
        {"evaluation", "5", "unknown option \"evaluation\""},
        {"evaluations", "0", "whole number from 1"},
        {"evaluations", "2.5", "not \"2.5\""},
        {"evaluations", "10x", "not \"10x\""},
        {"seed", "9007199254740992", "from 0 to 9007199254740991"},
        {"seed", "-1", "not \"-1\""},
        {"target", "nan", "finite number"},
        {"seconds", "", "seconds must be a number"},
        {"noisy", "maybe", "true or false"},
        {"journal", "", "must not be empty"},
        {"algorithm", "magic", "choose from"},
    };
    hmmeda_options *options = options_from("seed=7");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_fails(hmmeda_options_set(options, cases[i][0], cases[i][1], &test_error),
                     HMMEDA_ERROR_OPTION, cases[i][2]);
    }
    assert_string_equal(hmmeda_options_get(options, "seed"), "7");
    hmmeda_options_free(options);
}

TEST(a_copy_is_independent_and_names_take_underscores) {
    hmmeda_options *options = options_from("count_repeats evaluations=1e3");
    hmmeda_options *copy = NULL;
    assert_ok(hmmeda_options_copy(options, &copy, &test_error));
    assert_ok(hmmeda_options_set_number(options, "evaluations", 5, &test_error));
    assert_string_equal(hmmeda_options_get(options, "evaluations"), "5");
    hmmeda_options_free(options);
    assert_string_equal(hmmeda_options_get(copy, "count-repeats"), "true");
    assert_string_equal(hmmeda_options_get(copy, "evaluations"), "1e3");
    assert_null(hmmeda_options_get(copy, "seed"));
    assert_null(hmmeda_options_get(copy, "no-such-option"));
    hmmeda_options_free(copy);
}

TEST(every_stated_default_is_a_valid_value) {
    hmmeda_options *options = options_from("seed=1");
    const hmmeda_option_info *info = NULL;
    for (size_t i = 0; (info = hmmeda_option_at(i)) != NULL; i++) {
        if (info->fallback != NULL) {
            assert_ok(hmmeda_options_set(options, info->name, info->fallback, &test_error));
        }
    }
    assert_string_equal(hmmeda_options_get(options, "algorithm"), hmmeda_algorithm_at(0)->name);
    hmmeda_options_free(options);
}

TEST(an_option_of_another_algorithm_is_refused_at_the_start) {
    hmmeda_space *space = plain_permutations(5);
    hmmeda_options *options = options_from("mu=10 algorithm=random");
    hmmeda_optimizer *search = NULL;
    assert_fails(hmmeda_optimizer_create(space, options, &search, &test_error), HMMEDA_ERROR_OPTION,
                 "random has no option \"mu\"");
    assert_null(search);
    hmmeda_options_free(options);
    hmmeda_space_free(space);
}

TEST(a_settled_seed_is_the_one_that_the_search_uses) {
    hmmeda_space *space = plain_permutations(5);
    hmmeda_options *options = options_from("evaluations=3");
    uint64_t seed = 0;
    assert_ok(hmmeda_options_settle_seed(options, &seed, &test_error));
    hmmeda_optimizer *search = optimizer_from(space, options);
    assert_int_equal(run_to_end(search, weighted_sum, NULL).seed, seed);
    hmmeda_optimizer_free(search);
    hmmeda_space_free(space);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_values_are_refused_and_quoted),
        cmocka_unit_test(a_copy_is_independent_and_names_take_underscores),
        cmocka_unit_test(every_stated_default_is_a_valid_value),
        cmocka_unit_test(an_option_of_another_algorithm_is_refused_at_the_start),
        cmocka_unit_test(a_settled_seed_is_the_one_that_the_search_uses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
