#include "hmm/sample.h"
#include "hmm_oracle.h"
#include "testing.h"

enum { LENGTH = 3, SAMPLES = 200000 };

/* The chance of a symbol from a state, after `used` symbols that it must differ from. */
static double emission_chance(const hmmeda_hmm *model, int32_t state, const int32_t *symbols,
                              size_t used, int32_t symbol, double mutation) {
    const double *row = model->emissions + state * model->symbols;
    double mass = 0;
    for (int32_t other = 0; other < model->symbols; other++) {
        bool masked = false;
        for (size_t earlier = 0; earlier < used; earlier++) {
            masked |= symbols[earlier] == other;
        }
        if (masked && other == symbol) {
            return 0;
        }
        mass += masked ? 0 : row[other];
    }
    double uniform = 1 / ((double)model->symbols - (double)used);
    return mutation * uniform + (1 - mutation) * (mass > 0 ? row[symbol] / mass : uniform);
}

static double exact_chance(const hmmeda_hmm *model, const hmmeda_sample_settings *settings,
                           const int32_t *symbols) {
    int32_t path[LENGTH] = {0};
    double total = 0;
    do {
        double chance = model->initial[path[0]];
        for (size_t at = 0; at < LENGTH; at++) {
            chance *= at == 0 ? 1 : model->transitions[path[at - 1] * model->states + path[at]];
            chance *= emission_chance(model, path[at], symbols, settings->distinct ? at : 0,
                                      symbols[at], settings->mutation);
        }
        total += chance;
    } while (next_string(path, LENGTH, model->states));
    return total;
}

/* Within five standard deviations; never, if the chance is 0. */
static void check_frequency(double seen, double chance) {
    assert_near(seen, SAMPLES * chance, chance > 0 ? 1 + 5 * sqrt(SAMPLES * chance) : 0);
}

static void check_frequencies(hmmeda_hmm *model, double mutation, bool distinct) {
    arena memory = {0};
    int32_t base = model->symbols;
    int32_t *samples = ARENA_ARRAY(&memory, SAMPLES * LENGTH, int32_t);
    double *seen = ARENA_ARRAY(&memory, base * base * base, double);
    hmmeda_sample_settings settings = {SAMPLES, LENGTH, mutation, distinct};
    assert_ok(hmmeda_hmm_sample(model, &settings, samples, &test_error));
    for (const int32_t *sample = samples; sample < samples + SAMPLES * LENGTH; sample += LENGTH) {
        seen[sample[0] + base * (sample[1] + base * sample[2])]++;
    }
    int32_t symbols[LENGTH] = {0};
    do {
        check_frequency(*seen++, exact_chance(model, &settings, symbols));
    } while (next_string(symbols, LENGTH, base));
    arena_release(&memory);
}

TEST(frequencies_match_the_exact_probabilities) {
    /* The first state runs out of symbols under the mask, and the last nearly does. */
    hmmeda_hmm *models[] = {
        random_hmm(2, 9, 1),
        given_hmm(3, 4, (double[]){0.6, 0, 0.4}, (double[]){0.5, 0.5, 0, 0, 0.1, 0.9, 0.3, 0, 0.7},
                  (double[]){1, 0, 0, 0, 0.1, 0.6, 0.3, 0, 1e-200, 3e-200, 1, 0})};
    for (size_t index = 0; index < COUNT_OF(models); index++) {
        for (int distinct = 0; distinct <= 1; distinct++) {
            check_frequencies(models[index], 0, distinct);
            check_frequencies(models[index], 0.2, distinct);
        }
        hmmeda_hmm_free(models[index]);
    }
}

TEST(a_refreshed_sampler_follows_the_new_parameters) {
    enum { STATES = 300 };
    arena memory = {0};
    rng random = rng_seeded(1, 0);
    hmmeda_hmm *model = random_hmm(STATES, 2, 1);
    hmm_sampler *sampler = hmm_sampler_create(model, &memory);
    for (int round = 0; round < 2; round++) {
        double seen[STATES] = {0};
        for (int draw = 0; draw < SAMPLES; draw++) {
            seen[hmm_sampler_next_state(sampler, 5, &random)]++;
        }
        for (int next = 0; next < STATES; next++) {
            check_frequency(seen[next], model->transitions[5 * STATES + next]);
        }
        hmm_randomize(model, &random);
        hmm_sampler_refresh(sampler);
    }
    hmmeda_hmm_free(model);
    arena_release(&memory);
}

TEST(full_masked_samples_are_permutations_that_the_seed_fixes) {
    enum { SYMBOLS = 50, COUNT = 20 };
    int32_t samples[3][COUNT * SYMBOLS];
    hmmeda_hmm *models[] = {random_hmm(5, SYMBOLS, 1), random_hmm(5, SYMBOLS, 1)};
    hmmeda_sample_settings settings = {COUNT, SYMBOLS, 0.02, true};
    for (int call = 0; call < 3; call++) {
        assert_ok(hmmeda_hmm_sample(models[call > 0], &settings, samples[call], &test_error));
    }
    assert_memory_equal(samples[0], samples[1], sizeof samples[0]);
    assert_memory_not_equal(samples[1], samples[2], sizeof samples[0]);
    for (int index = 0; index < COUNT; index++) {
        uint64_t present = 0;
        for (int position = 0; position < SYMBOLS; position++) {
            present |= UINT64_C(1) << samples[0][index * SYMBOLS + position];
        }
        assert_int_equal(present, (UINT64_C(1) << SYMBOLS) - 1);
    }
    hmmeda_hmm_free(models[0]);
    hmmeda_hmm_free(models[1]);
}
int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frequencies_match_the_exact_probabilities),
        cmocka_unit_test(a_refreshed_sampler_follows_the_new_parameters),
        cmocka_unit_test(full_masked_samples_are_permutations_that_the_seed_fixes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
