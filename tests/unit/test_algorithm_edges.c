/* Every algorithm in the table, on every space that it serves, at the edges of what it may meet. */
#include <float.h>

#include "searching.h"
#include "small_spaces.h"

enum { BUDGET = 300, MOST_PENDING = 64 };

typedef struct subject {
    const hmmeda_algorithm_info *info;
    const small_space *plan;
    const hmmeda_space *space;
    double (*value)(uint64_t noise); /* from a hash of the solution */
    uint64_t calls;
    double least; /* finite value so far */
} subject;

static const small_space tiny_spaces[] = {
    {HMMEDA_PERMUTATION, 0, 1, 1, 1, .counts = {1}},
    {HMMEDA_PERMUTATION, HMMEDA_CYCLIC | HMMEDA_REVERSIBLE, 1, 1, 1, .counts = {1}},
    {HMMEDA_PERMUTATION, 0, 2, 2, 2, .counts = {1, 1}},
    {HMMEDA_PERMUTATION, HMMEDA_CYCLIC, 2, 2, 2, .counts = {1, 1}},
    {HMMEDA_PERMUTATION, 0, 1, 3, 3, .counts = {3}},
    {HMMEDA_PERMUTATION, HMMEDA_REVERSIBLE, 4, 4, 4, .counts = {1, 1, 1, 1}},
    {HMMEDA_SUBSET, .symbols = 1, 1, 1},
    {HMMEDA_SUBSET, .symbols = 2, 0, 2},
    {HMMEDA_SUBSET, .symbols = 5, 5, 5},
    {HMMEDA_SEQUENCE, .symbols = 1, 0, 4},
    {HMMEDA_SEQUENCE, .symbols = 2, 1, 1},
    {HMMEDA_SEQUENCE, HMMEDA_DISTINCT, .symbols = 3, 1, 3},
    {HMMEDA_CHOICES, 0, 1, 2, 2, .counts = {1, 1}},
    {HMMEDA_CHOICES, 0, 2, 1, 1, .counts = {2}},
};

/* Each has far more solutions than BUDGET. */
static const small_space roomy_spaces[] = {
    {HMMEDA_PERMUTATION, HMMEDA_CYCLIC, .symbols = 9, 9, 9},
    {HMMEDA_SUBSET, .symbols = 20, 3, 6},
    {HMMEDA_SEQUENCE, .symbols = 4, 2, 9},
    {HMMEDA_CHOICES, .symbols = 2, 14, 14},
};

static hmmeda_space *declare_roomy(const small_space *plan) {
    hmmeda_space *space = NULL;
    if (plan->kind == HMMEDA_PERMUTATION) {
        assert_ok(hmmeda_space_permutation(plan->symbols, NULL, plan->flags, &space, &test_error));
    } else if (plan->kind == HMMEDA_CHOICES) {
        assert_ok(hmmeda_space_bits((size_t)plan->max_length, &space, &test_error));
    } else {
        space = small_space_declare(plan);
    }
    return space;
}

static double varied(uint64_t noise) {
    return (double)(noise % 1000);
}

static double constant(uint64_t noise) {
    (void)noise;
    return 7;
}

static double enormous(uint64_t noise) {
    return DBL_MAX * ((double)(noise % 2001) / 1000 - 1);
}

static double minute(uint64_t noise) {
    return DBL_TRUE_MIN * (double)(noise % 5);
}

static double unreliable(uint64_t noise) {
    return noise % 4 == 0 ? NAN : noise % 4 == 1 ? INFINITY : varied(noise >> 2);
}

static double mostly_infeasible(uint64_t noise) {
    return noise % 16 != 0 ? INFINITY : varied(noise >> 4);
}

static double objective(const int32_t *symbols, size_t length, void *user) {
    subject *at = user;
    assert_ok(hmmeda_space_check(at->space, symbols, length, &test_error));
    uint64_t noise = 1;
    for (size_t position = 0; position < length; position++) {
        noise = mix_bits(noise + (uint64_t)symbols[position]);
    }
    double value = at->value(noise);
    at->calls++;
    at->least = fmin(at->least, value);
    return value;
}

static bool serves(const hmmeda_algorithm_info *info, const hmmeda_space *space) {
    hmmeda_options *options = small_options(info, "evaluations=1");
    hmmeda_optimizer *search = NULL;
    hmmeda_status status = hmmeda_optimizer_create(space, options, &search, &test_error);
    bool served = status == HMMEDA_OK;
    assert_fails(status, served ? HMMEDA_OK : HMMEDA_ERROR_UNSUPPORTED, served ? "" : info->name);
    hmmeda_optimizer_free(search);
    hmmeda_options_free(options);
    return served;
}

static void for_each_subject(const small_space *plans, size_t count, void (*check)(subject *)) {
    for (const small_space *plan = plans; plan < plans + count; plan++) {
        hmmeda_space *space =
            plans == tiny_spaces ? small_space_declare(plan) : declare_roomy(plan);
        const hmmeda_algorithm_info *info = NULL;
        for (size_t index = 0; (info = hmmeda_algorithm_at(index)) != NULL; index++) {
            if (serves(info, space)) {
                check(&(subject){info, plan, space, varied, 0, INFINITY});
            } else {
                assert_true(plans == tiny_spaces || (info->spaces >> plan->kind & 1) == 0);
            }
        }
        hmmeda_space_free(space);
    }
}

/* Frees the options. */
static hmmeda_result assert_finds_the_least(subject *at, hmmeda_options *options) {
    at->calls = 0;
    at->least = INFINITY;
    hmmeda_optimizer *search = optimizer_from(at->space, options);
    hmmeda_result result = run_to_end(search, objective, at);
    assert_true(result.value == at->least);
    hmmeda_optimizer_free(search);
    return result;
}

static void check_exhaustion(subject *at) {
    static bool feasible[SMALL_CODES];
    hmmeda_options *usual = options_from("algorithm=%s seed=1 evaluations=9999", at->info->name);
    assert_int_equal(assert_finds_the_least(at, usual).stop, HMMEDA_STOP_EXHAUSTED);
    assert_int_equal(at->calls, small_space_list(at->plan, feasible));
    hmmeda_options *charged = small_options(at->info, "evaluations=100 count-repeats=true");
    assert_int_equal(assert_finds_the_least(at, charged).evaluations, 100);
}

TEST(spaces_smaller_than_a_population_are_exhausted) {
    for_each_subject(tiny_spaces, COUNT_OF(tiny_spaces), check_exhaustion);
}

static void check_values(subject *at) {
    double (*const values[])(uint64_t) = {constant, enormous, minute, unreliable,
                                          mostly_infeasible};
    for (size_t index = 0; index < COUNT_OF(values); index++) {
        at->value = values[index];
        assert_finds_the_least(at, small_options(at->info, "evaluations=300"));
        assert_int_equal(at->calls, BUDGET);
    }
    at->value = varied;
    assert_finds_the_least(at, options_from("algorithm=%s evaluations=1", at->info->name));
    assert_int_equal(at->calls, 1);
}

TEST(odd_values_and_a_budget_of_one_are_served) {
    for_each_subject(roomy_spaces, COUNT_OF(roomy_spaces), check_values);
}

/* More known solutions than any of the small populations holds, and a start that must come first.
 */
static void check_outsiders(subject *at) {
    hmmeda_optimizer *source =
        optimizer_from(at->space, options_from("algorithm=random seed=2 evaluations=40"));
    hmmeda_batch given;
    assert_ok(hmmeda_optimizer_ask(source, 40, &given, &test_error));
    hmmeda_options *options = small_options(at->info, "evaluations=300");
    for (size_t index = 0; index < given.count; index++) {
        const int32_t *symbols = given.symbols + index * given.stride;
        size_t length = (size_t)given.lengths[index];
        double value = index == 20 ? -1 : 500 + (double)index;
        assert_ok(index < 3
                      ? hmmeda_options_add_start(options, symbols, length, &test_error)
                      : hmmeda_options_add_known(options, symbols, length, value, &test_error));
    }
    hmmeda_optimizer *search = optimizer_from(at->space, options);
    hmmeda_batch first;
    assert_ok(hmmeda_optimizer_next(search, &first, &test_error));
    assert_memory_equal(first.symbols, given.symbols, given.lengths[0] * sizeof(int32_t));
    assert_true(run_to_end(search, objective, at).value == -1);
    assert_int_equal(at->calls, BUDGET);
    hmmeda_optimizer_free(search);
    hmmeda_optimizer_free(source);
}

TEST(starts_and_known_values_are_taken) {
    for_each_subject(roomy_spaces, COUNT_OF(roomy_spaces), check_outsiders);
}

/* Asks for random numbers of candidates, and tells random ones. The first is told last. */
static void check_disorder(subject *at) {
    hmmeda_optimizer *search =
        optimizer_from(at->space, small_options(at->info, "evaluations=300"));
    rng random = rng_seeded(3, 0);
    uint64_t ids[BUDGET] = {0};
    double values[BUDGET] = {0};
    int32_t pending = 0;
    while (at->calls < BUDGET) {
        hmmeda_batch batch;
        size_t count = (size_t)rng_below(&random, MOST_PENDING / 4);
        assert_ok(hmmeda_optimizer_ask(search, count, &batch, &test_error));
        assert_true(batch.count > 0);
        for (size_t index = 0; index < batch.count; index++, pending++) {
            ids[pending] = batch.ids[index];
            values[pending] =
                objective(batch.symbols + index * batch.stride, (size_t)batch.lengths[index], at);
        }
        for (int32_t left = 1 + rng_below(&random, MOST_PENDING); pending > left; pending--) {
            int32_t told = 1 + rng_below(&random, pending - 1);
            assert_ok(hmmeda_optimizer_tell(search, &ids[told], &values[told], 1, &test_error));
            ids[told] = ids[pending - 1];
            values[told] = values[pending - 1];
        }
    }
    assert_ok(hmmeda_optimizer_tell(search, ids, values, (size_t)pending, &test_error));
    assert_true(run_to_end(search, objective, at).value == at->least);
    assert_int_equal(at->calls, BUDGET);
    hmmeda_optimizer_free(search);
}

TEST(asks_are_served_while_others_are_pending) {
    for_each_subject(roomy_spaces, COUNT_OF(roomy_spaces), check_disorder);
}

static void check_repeatability(subject *at) {
    hmmeda_optimizer *one = optimizer_from(at->space, small_options(at->info, "evaluations=300"));
    hmmeda_optimizer *other = optimizer_from(at->space, small_options(at->info, "evaluations=300"));
    hmmeda_result first = run_to_end(one, objective, at);
    hmmeda_result second = run_to_end(other, objective, at);
    assert_same_result(&first, &second);
    hmmeda_optimizer_free(one);
    hmmeda_optimizer_free(other);
}

TEST(a_seed_gives_one_result) {
    for_each_subject(roomy_spaces, COUNT_OF(roomy_spaces), check_repeatability);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spaces_smaller_than_a_population_are_exhausted),
        cmocka_unit_test(odd_values_and_a_budget_of_one_are_served),
        cmocka_unit_test(starts_and_known_values_are_taken),
        cmocka_unit_test(asks_are_served_while_others_are_pending),
        cmocka_unit_test(a_seed_gives_one_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
