/* The parts of `adaptive` that steer it, each alone. */
#include "testing.h"

#include "algorithms/adaptive/guide.h"
#include "algorithms/adaptive/market.h"
#include "algorithms/adaptive/stakes.h"
#include "algorithms/adaptive/thermostat.h"

enum { LETTERS = 4, LENGTH = 12 };

static hmmeda_space *words(void) {
    hmmeda_space *space = NULL;
    assert_ok(hmmeda_space_sequence(LETTERS, LENGTH, LENGTH, 0, &space, &test_error));
    return space;
}

static void draw_word(rng *random, solution *word) {
    word->length = LENGTH;
    for (int position = 0; position < LENGTH; position++) {
        word->symbols[position] = rng_below(random, LETTERS);
    }
}

TEST(a_market_follows_whichever_stall_earns) {
    rng random = rng_seeded(1, 0);
    market trade;
    market_open(&trade, 0x1D);
    for (int earner = 2; earner <= 4; earner += 2) {
        for (int round = 0; round < 30000; round++) {
            int stall = market_pick(&trade, &random);
            assert_int_not_equal(stall, 1);
            market_record(&trade, stall, rng_chance(&random, stall == earner ? 0.2 : 0.04), 1);
        }
        assert_int_equal(trade.leader, earner);
        assert_true(trade.share[earner] > 0.75 && trade.share[0] > 0.01);
    }
}

/* With changes uniform up to 1, the mean climb is T^2 for a small T, and the rate of climbs T. */
static double settled_temperature(double scale, double wanted_climb, double highest_rate) {
    rng random = rng_seeded(2, 0);
    thermostat heat;
    thermostat_init(&heat);
    heat.wanted_climb = wanted_climb;
    heat.highest_rate = highest_rate;
    heat.gain = 0.005;
    double sum = 0;
    for (int draw = -50000; draw < 50000; draw++) {
        double change = scale * rng_unit(&random);
        bool climbed = change <= thermostat_allowance(&heat, &random);
        typical_size_add(&heat.scale, change);
        thermostat_record(&heat, 1, climbed, climbed ? change : 0);
        sum += draw >= 0 ? heat.temperature / scale / 50000 : 0;
    }
    return sum;
}

TEST(the_thermostat_meets_the_colder_demand_at_any_scale) {
    assert_near(settled_temperature(1, 0.02, 1), 0.1, 0.01);
    assert_near(settled_temperature(1e-200, 0.02, 1), 0.1, 0.01);
    assert_near(settled_temperature(1e200, 0.02, 0.04), 0.04, 0.005);
    assert_near(settled_temperature(1, 0, 1), 0, 0);
}

static bool avoids_the_pair(const solution *word) {
    for (int position = 1; position < word->length; position++) {
        if (word->symbols[position - 1] == 1 && word->symbols[position] == 2) {
            return false;
        }
    }
    return true;
}

TEST(hazards_single_out_the_pair_that_fails) {
    arena memory = {0};
    rng random = rng_seeded(3, 0);
    hmmeda_space *space = words();
    hazard risks;
    hazard_init(&risks, space, &memory);
    solution word = solution_create(space, &memory);
    for (int round = 0; round < 200; round++) {
        draw_word(&random, &word);
        hazard_learn(&risks, NULL, &word, avoids_the_pair(&word));
    }
    for (int32_t pair = 0; pair < LETTERS * LETTERS; pair++) {
        double expected = pair / LETTERS == 1 && pair % LETTERS == 2 ? 0 : 1;
        assert_near(hazard_safety(&risks, pair / LETTERS, pair % LETTERS), expected, 0.1);
    }
    arena_release(&memory);
    hmmeda_space_free(space);
}

TEST(stakes_find_the_positions_that_matter) {
    rng random = rng_seeded(4, 0);
    int32_t zeros[LENGTH] = {0};
    stake stakes[LENGTH];
    stakes_reset(stakes, LENGTH);
    float reach = 0.01F;
    for (int round = 0; round < 100; round++) {
        uint8_t freed[LENGTH];
        int32_t changed[LENGTH];
        stakes_free_loose(stakes, LENGTH, &reach, &random, freed);
        for (int position = 0; position < LENGTH; position++) {
            changed[position] = freed[position];
        }
        stakes_learn(stakes, &(solution){zeros, LENGTH}, &(solution){changed, LENGTH},
                     freed[3] || freed[8]);
    }
    for (int position = 0; position < LENGTH; position++) {
        assert_near(stakes[position], position == 3 || position == 8, 0.1);
    }
}

/* The chance of the word under the guide's own transitions, summed over all paths. */
static double chance_of(const guide *hmm, const solution *word) {
    double forward[2][LETTERS * LETTERS + 1] = {{0}};
    int32_t states = hmm->model->states;
    forward[0][states] = 1;
    double total = 0;
    for (int position = 0; position < word->length; position++) {
        double *next = forward[1 - position % 2];
        total = next[states] = 0;
        for (int32_t to = 0; to < states; to++) {
            next[to] = 0;
            for (int32_t from = 0; to / hmm->clones == word->symbols[position] && from <= states;
                 from++) {
                next[to] += forward[position % 2][from] * hmm->leaving[from * hmm->stride + to];
            }
            total += next[to];
        }
    }
    return total;
}

TEST(the_guide_redraws_from_its_posterior) {
    enum { DRAWS = 20000, FIRST = 5 };
    arena memory = {0};
    rng random = rng_seeded(5, 0);
    hmmeda_space *space = words();
    hazard risks;
    elite examples;
    guide hmm;
    hazard_init(&risks, space, &memory);
    elite_init(&examples, space, &memory);
    assert_ok(guide_init(&hmm, &risks, &memory, &test_error));
    int32_t symbols[LENGTH] = {0, 1, 2, 0, 1, 3, 0, 1, 2, 0, 1, 3};
    solution word = {symbols, LENGTH};
    elite_offer(&examples, &word, 0);
    assert_ok(guide_refresh(&hmm, &examples, &risks, 1, &random, &test_error));

    const uint8_t freed[LENGTH] = {[FIRST] = 1, [FIRST + 1] = 1};
    guide_look_ahead(&hmm, &word, freed);
    double seen[LETTERS * LETTERS] = {0};
    for (int draw = 0; draw < DRAWS; draw++) {
        for (int32_t position = 0; position < FIRST; position++) {
            guide_keep(&hmm, position, symbols[position], &random);
        }
        int32_t first = guide_draw(&hmm, FIRST, NULL, &random);
        int32_t second = first < 0 ? -1 : guide_draw(&hmm, FIRST + 1, NULL, &random);
        seen[second < 0 ? 0 : first * LETTERS + second] += 1.0 / DRAWS;
    }
    double exact[LETTERS * LETTERS];
    double total = 0;
    for (int32_t pair = 0; pair < LETTERS * LETTERS; pair++) {
        symbols[FIRST] = pair / LETTERS;
        symbols[FIRST + 1] = pair % LETTERS;
        total += exact[pair] = chance_of(&hmm, &word);
    }
    for (int32_t pair = 0; pair < LETTERS * LETTERS; pair++) {
        assert_near(seen[pair], exact[pair] / total, 0.015);
    }
    assert_true(seen[3 * LETTERS] > 0.2);
    guide_free(&hmm);
    arena_release(&memory);
    hmmeda_space_free(space);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_market_follows_whichever_stall_earns),
        cmocka_unit_test(the_thermostat_meets_the_colder_demand_at_any_scale),
        cmocka_unit_test(hazards_single_out_the_pair_that_fails),
        cmocka_unit_test(stakes_find_the_positions_that_matter),
        cmocka_unit_test(the_guide_redraws_from_its_posterior),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
