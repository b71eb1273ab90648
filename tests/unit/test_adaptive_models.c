/* The models of `adaptive`, each against a cost that is computed from its definition. */
#include "testing.h"

#include "algorithms/adaptive/surrogate.h"
#include "space/builder.h"

enum { SYMBOLS = 13, ROOM = 16 };

typedef struct bench {
    arena memory;
    hmmeda_space *space;
    space_builder *builder;
    rng random;
    int32_t symbols[2][ROOM];
    solution from;
    solution to;
    double weights[ROOM + 1][ROOM + 1];
    double affinity[ROOM][ROOM];
} bench;

static void set_up(bench *test, hmmeda_space *declared) {
    *test = (bench){.random = rng_seeded(7, 0)};
    assert_ok(space_compile(declared, &test->space, &test_error));
    hmmeda_space_free(declared);
    test->builder = builder_create(test->space, &test->memory);
    test->from.symbols = test->symbols[0];
    test->to.symbols = test->symbols[1];
    for (int row = 0; row <= ROOM; row++) {
        for (int column = 0; column <= ROOM; column++) {
            test->weights[row][column] = rng_below(&test->random, 100);
            test->affinity[row % ROOM][column % ROOM] = rng_below(&test->random, 100);
        }
    }
}

static void tear_down(bench *test) {
    hmmeda_space_free(test->space);
    arena_release(&test->memory);
}

static hmmeda_space *declare(int which) {
    hmmeda_space *space = NULL;
    unsigned flags[] = {0, HMMEDA_CYCLIC, HMMEDA_CYCLIC | HMMEDA_REVERSIBLE};
    assert_ok(which < 3 ? hmmeda_space_permutation(SYMBOLS, NULL, flags[which], &space, &test_error)
              : which == 3 ? hmmeda_space_sequence(SYMBOLS, 1, ROOM, 0, &space, &test_error)
              : which == 4 ? hmmeda_space_subset(SYMBOLS, 2, 6, &space, &test_error)
                           : hmmeda_space_bits(SYMBOLS, &space, &test_error));
    return space;
}

static double cell_weight(const bench *test, int model, int32_t row, int32_t column) {
    double mirror = model == FAMILY_EDGES ? 1 : model == FAMILY_ORDER ? -1 : 0;
    return test->weights[row][column] + mirror * test->weights[column][row];
}

static double defined_cost(const bench *test, int model, const solution *of) {
    const int32_t *at = of->symbols;
    bool ring = (test->space->flags & HMMEDA_CYCLIC) != 0;
    int32_t outside = test->space->symbols;
    bool neighbours = model == FAMILY_EDGES || model == FAMILY_ARCS;
    double cost = neighbours && !ring ? cell_weight(test, model, outside, at[0]) : 0;
    for (int32_t here = 0; here < of->length; here++) {
        int32_t next = here + 1 < of->length ? at[here + 1] : ring ? at[0] : outside;
        cost += neighbours                  ? cell_weight(test, model, at[here], next)
                : model == FAMILY_POSITIONS ? test->weights[here][at[here]]
                : model == FAMILY_ITEMS     ? test->weights[0][at[here]]
                                            : 0;
        for (int32_t later = here + 1; later < of->length; later++) {
            cost += model == FAMILY_ORDER ? test->weights[at[here]][at[later]]
                    : model == MODEL_BILINEAR
                        ? test->affinity[here][later] *
                              cell_weight(test, FAMILY_EDGES, at[here], at[later])
                        : 0;
        }
    }
    return cost;
}

/* Draws a move from a random solution, and gives what it changes; NaN if there was none. */
static double try_move(bench *test, int model, int source, move *drawn) {
    assert_true(builder_random(test->builder, &test->random, &test->from));
    if (!source_draw(test->space, source, &test->from, &test->random, drawn)) {
        return NAN;
    }
    solution_copy(&test->to, &test->from);
    move_apply(drawn, &test->to);
    assert_ok(
        hmmeda_space_check(test->space, test->to.symbols, (size_t)test->to.length, &test_error));
    return defined_cost(test, model, &test->to) - defined_cost(test, model, &test->from);
}

static double listed_change(const bench *test, family kind, const feature_list *listed) {
    double change = 0;
    for (int32_t index = 0; index < listed->count; index++) {
        feature one = listed->features[index];
        change += one.sign * cell_weight(test, (int)kind, one.row, one.column);
    }
    return change;
}

static int check_features(bench *test, family kind, int source) {
    feature room[2 * ROOM + 8];
    feature_list listed = {room, 0};
    int checked = 0;
    for (int round = 0; round < 300; round++) {
        move drawn;
        double change = try_move(test, (int)kind, source, &drawn);
        if (!isnan(change)) {
            features_of_move(kind, test->space, &test->from, &drawn, &listed);
            assert_near(listed_change(test, kind, &listed), change, 0);
            if (features_between(kind, test->space, &test->from, &test->to, &listed)) {
                assert_near(listed_change(test, kind, &listed), change, 0);
            }
            checked++;
        }
    }
    return checked;
}

TEST(features_account_for_every_move_exactly) {
    for (int which = 0; which < 6; which++) {
        bench test;
        set_up(&test, declare(which));
        int checked = 0;
        for (family kind = 0; kind < FAMILY_COUNT; kind++) {
            for (int source = 0; source < MOVE_SOURCES; source++) {
                if (family_fits(kind, test.space) && (sources_for(test.space) >> source & 1) != 0 &&
                    family_follows(kind, source_move_kind(source))) {
                    checked += check_features(&test, kind, source);
                }
            }
        }
        assert_true(checked >= 300);
        tear_down(&test);
    }
}

TEST(the_model_that_made_the_costs_wins_and_becomes_exact) {
    const int models[] = {FAMILY_ARCS, FAMILY_ORDER, FAMILY_POSITIONS, MODEL_BILINEAR};
    const double scales[] = {1, 1e-200, 1e200, 3};
    for (size_t index = 0; index < COUNT_OF(models); index++) {
        bench test;
        set_up(&test, declare(0));
        surrogate rivals;
        surrogate_init(&rivals, test.space, UINT32_MAX, &test.random, &test.memory);
        move drawn;
        for (int round = 0; round < 4000; round++) {
            double change = scales[index] * try_move(&test, models[index], MOVE_SWAP, &drawn);
            surrogate_learn_move(&rivals, &(lesson){MOVE_SWAP, &test.from, &drawn, change, true},
                                 &test.random);
        }
        assert_int_equal(rivals.records[MOVE_SWAP].best, models[index]);
        assert_true(surrogate_unexplained(&rivals, MOVE_SWAP) < 0.02);
        double change = try_move(&test, models[index], MOVE_SWAP, &drawn);
        forecast guess = surrogate_forecast(&rivals, MOVE_SWAP, &test.from, &drawn);
        double unit = rivals.unit / scales[index];
        assert_near(guess.change * unit, change,
                    0.1 * rivals.records[MOVE_SWAP].sample_size * unit);
        tear_down(&test);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(features_account_for_every_move_exactly),
        cmocka_unit_test(the_model_that_made_the_costs_wins_and_becomes_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
