/* Whole searches with `adaptive`, on problems whose optimum is published or built in. */
#include "searching.h"

#include "support/memory.h"
#include "support/random.h"

enum { ITEMS = 30, BITS = 60, MOTIF_SPACE = 24 };

static double best_value(hmmeda_space *space, hmmeda_options *options, hmmeda_objective objective,
                         void *user) {
    hmmeda_optimizer *search = optimizer_from(space, options);
    double value = run_to_end(search, objective, user).value;
    hmmeda_optimizer_free(search);
    return value;
}

static void assert_reaches(const char *file, double optimum, int evaluations, int batch) {
    hmmeda_problem *problem = NULL;
    assert_ok(hmmeda_problem_load(data_path(file), NULL, 0, &problem, &test_error));
    hmmeda_problem_info info;
    hmmeda_problem_describe(problem, &info);
    for (int seed = 1; seed <= 3; seed++) {
        hmmeda_optimizer *search =
            optimizer_from(info.space, options_from("seed=%d evaluations=%d batch=%d target=%.0f",
                                                    seed, evaluations, batch, optimum));
        assert_near(run_to_end(search, hmmeda_problem_objective, problem).value, optimum, 0);
        hmmeda_optimizer_free(search);
    }
    hmmeda_problem_free(problem);
}

TEST(reaches_published_optima) {
    assert_reaches("tsplib/gr24.tsp", 1272, 6000, 8);
    assert_reaches("tsplib/berlin52.tsp", 7542, 52000, 64);
    assert_reaches("qaplib/nug20.dat", 2570, 100000, 8);
}

typedef struct disguise {
    double scale;
    double offset;
    double penalty; /* for each item that stands before the one numbered half as high */
} disguise;

static double displacement(const int32_t *symbols, size_t length, void *user) {
    const disguise *shown = user;
    bool placed[ITEMS] = {true};
    double cost = 0;
    for (size_t position = 0; position < length; position++) {
        int32_t item = symbols[position];
        cost += fabs((double)position - item) + (placed[item / 2] ? 0 : shown->penalty);
        placed[item] = true;
    }
    return cost * shown->scale + shown->offset;
}

TEST(works_at_any_scale_and_offset_and_under_penalties) {
    disguise disguises[] = {{1, 0, 0},    {1e-300, 0, 0}, {1e305, 0, 0},
                            {1, 1e13, 0}, {0.1, -1e6, 0}, {1, 0, 1e9}};
    hmmeda_space *space = plain_permutations(ITEMS);
    for (size_t index = 0; index < COUNT_OF(disguises); index++) {
        hmmeda_options *options =
            options_from("seed=1 evaluations=15000 target=%.0f", disguises[index].offset);
        assert_near(best_value(space, options, displacement, &disguises[index]),
                    disguises[index].offset, 0);
    }
    hmmeda_space_free(space);
}

static double traps(const int32_t *bits, size_t length, void *user) {
    (void)user;
    double cost = 0;
    for (size_t block = 0; block < length; block += 5) {
        int ones = 0;
        for (size_t bit = block; bit < block + 5; bit++) {
            ones += bits[bit];
        }
        cost += ones == 5 ? 0 : ones + 1;
    }
    return cost;
}

TEST(escapes_deceptive_blocks) {
    hmmeda_space *space = NULL;
    assert_ok(hmmeda_space_bits(BITS, &space, &test_error));
    for (int seed = 1; seed <= 5; seed++) {
        hmmeda_options *options = options_from("seed=%d evaluations=30000 target=0", seed);
        assert_near(best_value(space, options, traps, NULL), 0, 0);
    }
    hmmeda_space_free(space);
}

/* Six of the positions count, and a symbol may never be followed by one 5 to 9 above it. */
static double guarded_motif(const int32_t *symbols, size_t length, void *user) {
    (void)user;
    double missing = 0;
    for (size_t position = 0; position < length; position++) {
        int32_t rise = position > 0 ? (symbols[position] - symbols[position - 1] + 16) % 16 : 0;
        if (rise >= 5 && rise <= 9) {
            return INFINITY;
        }
        missing += position % 4 == 1 && symbols[position] != (int32_t)(position * 7 % 16);
    }
    return missing;
}

TEST(crosses_plateaus_and_learns_what_is_infeasible) {
    hmmeda_space *space = NULL;
    assert_ok(hmmeda_space_sequence(16, MOTIF_SPACE, MOTIF_SPACE, 0, &space, &test_error));
    uint64_t evaluations = 0;
    uint64_t infeasible = 0;
    for (int seed = 1; seed <= 5; seed++) {
        rng random = rng_seeded((uint64_t)seed, 1);
        hmmeda_options *options = options_from("seed=%d evaluations=3000 target=0", seed);
        for (int start = 0; start < 40; start++) {
            int32_t symbols[MOTIF_SPACE] = {rng_below(&random, 16)};
            for (int position = 1; position < MOTIF_SPACE; position++) {
                symbols[position] = (symbols[position - 1] + 10 + rng_below(&random, 11)) % 16;
            }
            assert_ok(hmmeda_options_add_start(options, symbols, MOTIF_SPACE, &test_error));
        }
        hmmeda_optimizer *search = optimizer_from(space, options);
        hmmeda_result result = run_to_end(search, guarded_motif, NULL);
        assert_near(result.value, 0, 0);
        assert_non_null(hmmeda_optimizer_model(search));
        evaluations += result.evaluations;
        infeasible += result.infeasible;
        hmmeda_optimizer_free(search);
    }
    /* Half of all single changes are infeasible. */
    assert_true(infeasible < evaluations / 5);
    hmmeda_space_free(space);
}

static double additive(const int32_t *symbols, size_t length, void *user) {
    (void)user;
    double cost = 0;
    for (size_t position = 0; position < length; position++) {
        cost += (double)(mix_bits(position * 4 + (uint64_t)symbols[position] + 1) % 100);
    }
    return cost;
}

TEST(the_first_batch_builds_on_known_values) {
    rng random = rng_seeded(3, 1);
    hmmeda_space *space = NULL;
    assert_ok(hmmeda_space_sequence(4, ITEMS, ITEMS, 0, &space, &test_error));
    hmmeda_options *options = options_from("seed=1 evaluations=1000");
    double best_known = INFINITY;
    for (int known = 0; known < 500; known++) {
        int32_t symbols[ITEMS];
        for (int position = 0; position < ITEMS; position++) {
            symbols[position] = rng_below(&random, 4);
        }
        double value = additive(symbols, ITEMS, NULL);
        best_known = fmin(best_known, value);
        assert_ok(hmmeda_options_add_known(options, symbols, ITEMS, value, &test_error));
    }
    hmmeda_optimizer *search = optimizer_from(space, options);
    hmmeda_batch batch;
    assert_ok(hmmeda_optimizer_ask(search, 96, &batch, &test_error));
    int better = 0;
    for (size_t index = 0; index < batch.count; index++) {
        better += additive(batch.symbols + index * batch.stride, ITEMS, NULL) < best_known;
    }
    /* About a fifth of blind changes to the best known solution would be. */
    assert_true(better >= 40);
    hmmeda_optimizer_free(search);
    hmmeda_space_free(space);
}

/* Alone, each of the first 20 items is a loss; any two of them are worth more than all the rest. */
static double hidden_team(const int32_t *items, size_t length, void *user) {
    (void)user;
    int members = 0;
    double cost = 0;
    for (size_t place = 0; place < length; place++) {
        members += items[place] < 20;
        cost += items[place] < 20 ? 1 : (double)(mix_bits((uint64_t)items[place]) % 100) / 100;
    }
    return members >= 2 ? cost - 10 * members : cost;
}

static int teams_found(const char *without) {
    hmmeda_space *space = NULL;
    assert_ok(hmmeda_space_subset(500, 8, 8, &space, &test_error));
    int found = 0;
    for (int seed = 1; seed <= 20; seed++) {
        hmmeda_options *options =
            options_from("seed=%d evaluations=1000 without=%s", seed, without);
        found += best_value(space, options, hidden_team, NULL) < 0;
    }
    hmmeda_space_free(space);
    return found;
}

TEST(a_survey_finds_items_that_work_only_together) {
    assert_true(teams_found("nothing") >= 19);
    assert_true(teams_found("surveys") < 19);
}

/* At most ten symbols may differ from the one that `user` points to. */
static double knapsack(const int32_t *symbols, size_t length, void *user) {
    int taken = 0;
    for (size_t position = 0; position < length; position++) {
        taken += symbols[position] != *(int32_t *)user;
    }
    return taken <= 10 ? -taken : (double)INFINITY;
}

TEST(finds_feasible_solutions_that_are_far_from_random_ones) {
    hmmeda_space *spaces[3] = {NULL};
    assert_ok(hmmeda_space_bits(100, &spaces[0], &test_error));
    assert_ok(hmmeda_space_bits(100, &spaces[1], &test_error));
    assert_ok(hmmeda_space_subset(500, 1, 500, &spaces[2], &test_error));
    int32_t free_symbols[] = {0, 1, -1};
    for (size_t index = 0; index < COUNT_OF(spaces); index++) {
        for (int seed = 1; seed <= 5; seed++) {
            hmmeda_options *options = options_from("seed=%d evaluations=500", seed);
            assert_near(best_value(spaces[index], options, knapsack, &free_symbols[index]), -10, 0);
        }
        hmmeda_space_free(spaces[index]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reaches_published_optima),
        cmocka_unit_test(works_at_any_scale_and_offset_and_under_penalties),
        cmocka_unit_test(escapes_deceptive_blocks),
        cmocka_unit_test(crosses_plateaus_and_learns_what_is_infeasible),
        cmocka_unit_test(the_first_batch_builds_on_known_values),
        cmocka_unit_test(a_survey_finds_items_that_work_only_together),
        cmocka_unit_test(finds_feasible_solutions_that_are_far_from_random_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
