/* Properties of random small spaces, against brute force. */
#include "testing.h"

#include "small_spaces.h"
#include "space/builder.h"
#include "space/canonical.h"
#include "space/enumerator.h"

typedef struct trial {
    small_space plan;
    hmmeda_space *declared;
    hmmeda_space *space;
    bool feasible[SMALL_CODES];
    int32_t classes;
    arena memory;
    space_builder *builder;
    rng random;
    int32_t symbols[SMALL_LENGTH];
    solution room;
} trial;

/* Compiling must fail just for the spaces without a solution. The others get the check. */
static void for_random_spaces(int count, void (*check)(trial *)) {
    static trial at;
    int refused = 0;
    for (int seed = 0; seed < count; seed++) {
        at.random = rng_seeded((uint64_t)seed, (uint64_t)count);
        at.plan = small_space_draw(&at.random);
        at.declared = small_space_declare(&at.plan);
        at.classes = small_space_list(&at.plan, at.feasible);
        at.room = (solution){at.symbols, 0};
        if (at.classes == 0 || small_space_is_lopsided(&at.plan)) {
            assert_fails(hmmeda_space_validate(at.declared, &test_error), HMMEDA_ERROR_INFEASIBLE,
                         " ");
            refused++;
        } else {
            assert_ok(space_compile(at.declared, &at.space, &test_error));
            at.builder = builder_create(at.space, &at.memory);
            check(&at);
            arena_release(&at.memory);
            hmmeda_space_free(at.space);
        }
        hmmeda_space_free(at.declared);
    }
    assert_in_range(refused, count / 10, count / 2);
}

static void check_membership(trial *at) {
    solution *list = &at->room;
    do {
        bool shaped = small_space_has_shape(&at->plan, list);
        if (shaped || rng_chance(&at->random, 0.02)) {
            bool holds = small_space_holds(&at->plan, list);
            const hmmeda_space *space = rng_chance(&at->random, 0.9) ? at->space : at->declared;
            assert_int_equal(hmmeda_space_check(space, list->symbols, (size_t)list->length, NULL),
                             holds ? HMMEDA_OK : HMMEDA_ERROR_ARGUMENT);
            assert_true(!shaped || builder_accepts(at->builder, list) == holds);
        }
    } while (small_space_next(&at->plan, list));
}

TEST(checks_agree_with_the_rules) {
    for_random_spaces(600, check_membership);
}

static void check_enumeration(trial *at) {
    space_enumerator *enumerator = enumerator_create(at->space, &at->memory);
    bool symmetric = at->plan.kind == HMMEDA_PERMUTATION && at->plan.flags != 0;
    while (enumerator_next(enumerator, &at->room) == ENUMERATOR_FOUND) {
        assert_true(small_space_holds(&at->plan, &at->room));
        bool *unseen = &at->feasible[small_space_class(&at->plan, &at->room)];
        assert_true(*unseen || symmetric);
        at->classes -= *unseen;
        *unseen = false;
    }
    assert_int_equal(at->classes, 0);
    assert_int_equal(enumerator_next(enumerator, &at->room), ENUMERATOR_FINISHED);
}

TEST(the_enumerator_lists_every_solution) {
    for_random_spaces(3000, check_enumeration);
}

static int32_t follow_the_list(void *context, const int32_t *prefix, int32_t position,
                               const allowed_symbols *allowed) {
    (void)prefix;
    const trial *at = context;
    int32_t marked = 0;
    for (int32_t symbol = 0; symbol < at->space->symbols; symbol++) {
        marked += allowed->mask[symbol];
    }
    assert_int_equal(marked, allowed->count);
    for (int32_t index = 0; index < allowed->count; index++) {
        assert_true(allowed->mask[allowed->list[index]]);
    }
    assert_true(allowed->mask[at->symbols[position]]);
    return at->symbols[position];
}

static void check_building(trial *at) {
    int32_t symbols[SMALL_LENGTH];
    solution built = {symbols, 0};
    do {
        if (small_space_holds(&at->plan, &at->room)) {
            assert_true(builder_build(at->builder, at->room.length, follow_the_list, at, &built));
            assert_memory_equal(symbols, at->symbols, built.length * sizeof *symbols);
            assert_true(builder_random(at->builder, &at->random, &built));
            assert_true(small_space_holds(&at->plan, &built));
        }
    } while (small_space_next(&at->plan, &at->room));
}

TEST(every_solution_can_be_built_and_nothing_else) {
    for_random_spaces(1500, check_building);
}

static void check_repair(trial *at) {
    int32_t symbols[SMALL_LENGTH];
    solution repaired = {symbols, 0};
    do {
        if (at->room.length < at->space->min_length ||
            !small_space_has_shape(&at->plan, &at->room)) {
            continue;
        }
        solution_copy(&repaired, &at->room);
        if (builder_repair(at->builder, &at->random, &repaired)) {
            assert_int_equal(repaired.length, at->room.length);
            assert_true(small_space_holds(&at->plan, &repaired));
        } else {
            assert_true(at->room.length > at->space->min_length || !at->space->tables.foresees);
        }
        if (small_space_holds(&at->plan, &at->room)) {
            assert_memory_equal(symbols, at->symbols, repaired.length * sizeof *symbols);
        }
    } while (small_space_next(&at->plan, &at->room));
}

TEST(repairs_are_feasible) {
    for_random_spaces(1000, check_repair);
}

static void check_keys(trial *at) {
    static solution_key keys[SMALL_CODES];
    static int32_t classes[SMALL_CODES];
    key_maker *maker = key_maker_create(at->space, &at->memory);
    int32_t count = 0;
    do {
        if (count < 200 && small_space_has_shape(&at->plan, &at->room)) {
            keys[count] = key_canonical(maker, &at->room);
            classes[count] = small_space_class(&at->plan, &at->room);
            int32_t mistakes = 0;
            for (int32_t earlier = 0; earlier < count; earlier++) {
                mistakes +=
                    key_equal(keys[earlier], keys[count]) != (classes[earlier] == classes[count]);
            }
            assert_int_equal(mistakes, 0);
            count++;
        }
    } while (small_space_next(&at->plan, &at->room));
}

TEST(keys_are_equal_for_the_same_solution_alone) {
    for_random_spaces(1200, check_keys);
}

static double checked_cost(const int32_t *symbols, size_t length, void *user) {
    trial *at = user;
    solution candidate = {(int32_t *)symbols, (int32_t)length};
    assert_true(small_space_holds(&at->plan, &candidate));
    return (double)(mix_bits((uint64_t)small_space_class(&at->plan, &candidate)) % 8);
}

static void check_searches(trial *at) {
    const hmmeda_algorithm_info *info = NULL;
    for (size_t index = 0; (info = hmmeda_algorithm_at(index)) != NULL; index++) {
        bool cached = rng_chance(&at->random, 0.15);
        hmmeda_options *options =
            small_options(info, cached ? "evaluations=120" : "evaluations=120 noisy=true");
        hmmeda_result *result = NULL;
        hmmeda_status status =
            hmmeda_minimize(at->declared, options, checked_cost, at, &result, &test_error);
        if (status != HMMEDA_ERROR_UNSUPPORTED || info->constraints) {
            assert_ok(status);
            assert_int_equal(result->evaluations, cached && at->classes < 120 ? at->classes : 120);
        }
        hmmeda_result_free(result);
        hmmeda_options_free(options);
    }
}

TEST(no_algorithm_breaks_a_rule_and_each_can_exhaust_the_space) {
    for_random_spaces(500, check_searches);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checks_agree_with_the_rules),
        cmocka_unit_test(the_enumerator_lists_every_solution),
        cmocka_unit_test(every_solution_can_be_built_and_nothing_else),
        cmocka_unit_test(repairs_are_feasible),
        cmocka_unit_test(keys_are_equal_for_the_same_solution_alone),
        cmocka_unit_test(no_algorithm_breaks_a_rule_and_each_can_exhaust_the_space),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
