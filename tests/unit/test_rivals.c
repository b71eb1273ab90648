/* hmm-eda and its rivals learn what each is meant to, and keep to their descriptions. */
#include <stdlib.h>

#include "algorithms/rivals/blocks.h"
#include "algorithms/rivals/crossover.h"
#include "searching.h"

enum { ITEMS = 12 };

/* Each of these is 0 at its optimum, which a random search does not find in the tests' budgets. */
static double misplaced(const int32_t *symbols, size_t length, void *user) {
    (void)user;
    double cost = 0;
    for (size_t position = 0; position < length; position++) {
        cost += abs(symbols[position] - (int32_t)position);
    }
    return cost;
}

static double ring_detour(const int32_t *symbols, size_t length, void *user) {
    (void)user;
    double cost = 0;
    for (size_t position = 0; position < length; position++) {
        int32_t apart = abs(symbols[position] - symbols[(position + 1) % length]);
        cost += fmin(apart, (double)length - apart) - 1;
    }
    return cost;
}

/* The best solution is seven symbols long, and they sum to `*least`. */
static double seven_small(const int32_t *symbols, size_t length, void *least) {
    double cost = 100 * fabs((double)length - 7) - *(double *)least;
    for (size_t position = 0; position < length; position++) {
        cost += symbols[position];
    }
    return cost;
}

static void assert_solves(const hmmeda_space *space, const char *words, hmmeda_objective objective,
                          double least) {
    int solved = 0;
    for (int seed = 1; seed <= 3 && solved == 0; seed++) {
        hmmeda_optimizer *search = optimizer_from(
            space, options_from("seed=%d threads=1 target=0 evaluations=20000 count-repeats=true "
                                "algorithm=%s",
                                seed, words));
        solved += run_to_end(search, objective, &least).value == 0;
        hmmeda_optimizer_free(search);
    }
    if (solved != (strcmp(words, "random") != 0)) {
        fail_msg("%s %s the optimum", words, solved ? "found" : "missed");
    }
}

static hmmeda_space *ring(size_t items) {
    hmmeda_space *space = NULL;
    assert_ok(hmmeda_space_permutation(items, NULL, HMMEDA_CYCLIC | HMMEDA_REVERSIBLE, &space,
                                       &test_error));
    return space;
}

TEST(positions_are_learned) {
    static const char *const methods[] = {"random",
                                          "hmm-eda",
                                          "ga",
                                          "nhbsa",
                                          "nhbsa no-template=true",
                                          "dt-eda population=1000",
                                          "ice",
                                          "anneal",
                                          "anneal move=swap",
                                          "anneal move=insert"};
    hmmeda_space *space = plain_permutations(ITEMS);
    for (size_t index = 0; index < COUNT_OF(methods); index++) {
        assert_solves(space, methods[index], misplaced, 0);
    }
    hmmeda_space_free(space);
}

TEST(edges_are_learned) {
    static const char *const methods[] = {"random",
                                          "hmm-eda",
                                          "ehbsa",
                                          "ehbsa no-template=true",
                                          "anneal move=reverse",
                                          "ga crossover=order mutator=inversion"};
    hmmeda_space *space = ring(ITEMS + 2);
    for (size_t index = 0; index < COUNT_OF(methods); index++) {
        assert_solves(space, methods[index], ring_detour, 0);
    }
    hmmeda_space_free(space);
}

TEST(lengths_and_symbols_are_learned) {
    static const char *const methods[] = {"random", "hmm-eda", "ga", "anneal"};
    hmmeda_space *subsets = NULL;
    hmmeda_space *sequences = NULL;
    hmmeda_space *choices = NULL;
    assert_ok(hmmeda_space_subset(40, 2, 12, &subsets, &test_error));
    assert_ok(hmmeda_space_sequence(10, 1, 20, 0, &sequences, &test_error));
    assert_ok(hmmeda_space_choices(7, (int32_t[]){9, 20, 3, 30, 1, 15, 25}, &choices, &test_error));
    for (size_t index = 0; index < COUNT_OF(methods); index++) {
        assert_solves(subsets, methods[index], seven_small, 21);
        assert_solves(sequences, methods[index], seven_small, 0);
        assert_solves(choices, methods[index], seven_small, 0);
    }
    assert_solves(subsets, "pbil", seven_small, 21);
    hmmeda_space_free(subsets);
    hmmeda_space_free(sequences);
    hmmeda_space_free(choices);
}

TEST(pbil_learns_bits) {
    hmmeda_space *space = NULL;
    assert_ok(hmmeda_space_bits(40, &space, &test_error));
    assert_solves(space, "pbil", seven_small, 100 * (40 - 7));
    hmmeda_space_free(space);
}

TEST(hmm_eda_has_the_papers_generations_and_starting_city) {
    hmmeda_space *space = ring(60);
    hmmeda_optimizer *search = optimizer_from(
        space, options_from("algorithm=hmm-eda seed=1 threads=1 evaluations=9999 iterations=2"));
    for (int generation = 0; generation < 3; generation++) {
        hmmeda_batch batch;
        assert_ok(hmmeda_optimizer_ask(search, 0, &batch, &test_error));
        assert_int_equal(batch.count, generation == 0 ? 250 : 750);
        for (size_t index = 0; index < batch.count; index++) {
            assert_int_equal(batch.symbols[index * batch.stride], 0);
        }
        const hmmeda_hmm *model = hmmeda_optimizer_model(search);
        assert_true(generation == 0 ? model == NULL : hmmeda_hmm_states(model) == 25);
        tell_range(search, &batch, 0, batch.count);
    }
    hmmeda_optimizer_free(search);
    hmmeda_space_free(space);
}

/* A child is touched with the chance 1 - 0.7 x 0.8, which makes 220 of 500. */
TEST(ga_evaluates_only_the_children_that_were_touched) {
    hmmeda_space *space = plain_permutations(200);
    hmmeda_optimizer *search =
        optimizer_from(space, options_from("algorithm=ga seed=1 evaluations=9999"));
    for (int generation = 0; generation < 3; generation++) {
        hmmeda_batch batch;
        assert_ok(hmmeda_optimizer_ask(search, 0, &batch, &test_error));
        assert_near((double)batch.count, generation == 0 ? 500 : 220, generation == 0 ? 0 : 50);
        tell_range(search, &batch, 0, batch.count);
    }
    hmmeda_optimizer_free(search);
    hmmeda_space_free(space);
}

/* Whether, for some span, the child has the donor's genes there and reads on in the parent's order,
 * which here is 0, 1, 2, ... */
static bool is_ordered_child(const int32_t *child, const int32_t *donor) {
    for (int32_t low = 0; low < ITEMS; low++) {
        for (int32_t high = low; high < ITEMS && child[high] == donor[high]; high++) {
            bool ordered = high > low;
            for (int32_t step = 2; step < ITEMS - (high - low); step++) {
                ordered &= (child[(high + step - 1) % ITEMS] + ITEMS - high - 1) % ITEMS <
                           (child[(high + step) % ITEMS] + ITEMS - high - 1) % ITEMS;
            }
            if (ordered) {
                return true;
            }
        }
    }
    return false;
}

TEST(crossovers_keep_their_definitions) {
    rng random = rng_seeded(1, 0);
    hmmeda_space *space = plain_permutations(ITEMS);
    for (int round = 0; round < 400; round++) {
        int32_t one[ITEMS], other[ITEMS], donor[ITEMS], scratch[3 * ITEMS];
        for (int32_t item = 0; item < ITEMS; item++) {
            one[item] = donor[item] = item;
        }
        rng_shuffle(&random, donor, ITEMS);
        memcpy(other, donor, sizeof other);
        if (round % 2 == 0) {
            cross_ordered(one, other, ITEMS, scratch, &random);
            assert_true(is_ordered_child(one, donor));
        } else {
            /* Both children exchange the same two genes each time, so the relabelling is shared. */
            cross_partially_matched(one, other, ITEMS, scratch, &random);
            for (int32_t place = 0; place < ITEMS; place++) {
                assert_int_equal(other[place], one[donor[place]]);
            }
        }
        assert_ok(hmmeda_space_check(space, one, ITEMS, &test_error));
        assert_ok(hmmeda_space_check(space, other, ITEMS, &test_error));
    }
    hmmeda_space_free(space);
}

TEST(blocks_are_the_variables_that_move_together) {
    static const int32_t source[] = {0, 1, 0, 3, 1, 0};
    enum { VARIABLES = COUNT_OF(source), SAMPLES = 2000 };
    arena memory = {0};
    rng random = rng_seeded(1, 0);
    population sample = population_create(SAMPLES, VARIABLES, &memory);
    for (; sample.count < SAMPLES; sample.count++) {
        int32_t *values = sample.members[sample.count].symbols;
        for (int32_t variable = 0; variable < VARIABLES; variable++) {
            int32_t shared = source[variable] == variable ? 0 : values[source[variable]];
            values[variable] = shared + rng_below(&random, 1 << 29);
        }
    }
    block_partition blocks = blocks_create(VARIABLES, &memory);
    blocks_learn(&blocks, &sample);
    assert_memory_equal(blocks.sizes, ((int32_t[]){3, 2, 0, 1, 0, 0}), sizeof source);
    assert_int_equal(blocks.next[1], 4);
    arena_release(&memory);
}

static void assert_refused(const hmmeda_space *space, const char *words, hmmeda_status status,
                           const char *text) {
    hmmeda_options *options = options_from("evaluations=1 algorithm=%s", words);
    hmmeda_optimizer *search = NULL;
    assert_fails(hmmeda_optimizer_create(space, options, &search, &test_error), status, text);
    hmmeda_options_free(options);
}

TEST(limits_and_misfits_are_refused) {
    hmmeda_space *space = plain_permutations(100000);
    assert_refused(space, "hmm-eda", HMMEDA_ERROR_LIMIT, "limited to 20000");
    assert_refused(space, "hmm-eda states=101", HMMEDA_ERROR_LIMIT, "states x symbols");
    assert_refused(space, "ga", HMMEDA_ERROR_LIMIT, "smaller population");
    assert_refused(space, "ehbsa", HMMEDA_ERROR_LIMIT, "limited to 5000");
    assert_refused(space, "dt-eda", HMMEDA_ERROR_LIMIT, "limited to 500 ");
    assert_refused(space, "ice", HMMEDA_ERROR_LIMIT, "limited to 500 ");
    assert_refused(space, "anneal move=change", HMMEDA_ERROR_OPTION, "does not fit");
    hmmeda_space_free(space);
    assert_ok(hmmeda_space_choices(2, (int32_t[]){2, 3}, &space, &test_error));
    assert_refused(space, "pbil", HMMEDA_ERROR_UNSUPPORTED, "two values");
    assert_refused(space, "anneal move=swap", HMMEDA_ERROR_OPTION, "no order");
    assert_refused(space, "ga crossover=order", HMMEDA_ERROR_OPTION, "are for permutations");
    hmmeda_space_free(space);
}

static double mean_gap_on_gr24(const char *words, int runs) {
    hmmeda_problem *problem = NULL;
    hmmeda_problem_info info;
    assert_ok(hmmeda_problem_load(data_path("tsplib/gr24.tsp"), NULL, 0, &problem, &test_error));
    hmmeda_problem_describe(problem, &info);
    double total = 0;
    for (int seed = 1; seed <= runs; seed++) {
        hmmeda_optimizer *search = optimizer_from(
            info.space, options_from("seed=%d target=1272 count-repeats=true %s", seed, words));
        total += run_to_end(search, hmmeda_problem_objective, problem).value;
        hmmeda_optimizer_free(search);
    }
    hmmeda_problem_free(problem);
    return 100 * (total / runs / 1272 - 1);
}

TEST(ehbsa_solves_gr24) {
    assert_true(mean_gap_on_gr24("algorithm=ehbsa evaluations=576000", 10) < 0.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(positions_are_learned),
        cmocka_unit_test(edges_are_learned),
        cmocka_unit_test(lengths_and_symbols_are_learned),
        cmocka_unit_test(pbil_learns_bits),
        cmocka_unit_test(hmm_eda_has_the_papers_generations_and_starting_city),
        cmocka_unit_test(ga_evaluates_only_the_children_that_were_touched),
        cmocka_unit_test(crossovers_keep_their_definitions),
        cmocka_unit_test(blocks_are_the_variables_that_move_together),
        cmocka_unit_test(limits_and_misfits_are_refused),
        cmocka_unit_test(ehbsa_solves_gr24),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
