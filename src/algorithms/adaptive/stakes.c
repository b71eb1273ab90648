#include "algorithms/adaptive/stakes.h"

#include "support/bounds.h"

static const float first_stake = 0.25F;
static const float least_stake = 0.004F;
static const float most_stake = 0.995F;
static const float low_stake = 0.05F;
static const float high_stake = 0.8F;
static const float expected_harms = 0.45F;
/* A gain may have taken over from what mattered before. */
static const float kept_after_gain = 0.9F;

void stakes_reset(stake *stakes, int32_t length) {
    for (int32_t position = 0; position < length; position++) {
        stakes[position] = first_stake;
    }
}

void stakes_learn(stake *stakes, const solution *parent, const solution *candidate, double change) {
    double harmless = 1;
    double changed = 0;
    for (int32_t position = 0; change != 0 && position < parent->length; position++) {
        if (parent->symbols[position] != candidate->symbols[position]) {
            harmless = greater(harmless * (1 - stakes[position]), 1e-9);
            changed++;
        }
    }
    double factor = change > 0 ? 1 / (1 - lesser(harmless, 1 - least_stake)) : low_stake;
    for (int32_t position = 0; position < parent->length; position++) {
        bool differs = parent->symbols[position] != candidate->symbols[position];
        double chance = stakes[position] * (differs ? factor : 1);
        if (change < 0) {
            chance = differs ? 1.2 / changed : stakes[position] * kept_after_gain;
        }
        stakes[position] = (stake)clamped(chance, least_stake, most_stake);
    }
}

void stakes_move(stake *stakes, int32_t length, const move *change, bool gained) {
    move_apply(change, &(solution){(int32_t *)stakes, length});
    if (change->kind == MOVE_ADD) {
        stakes[change->first] = gained ? high_stake : low_stake;
    }
}

/* A position is freed with the chance reach / stake^2, so each round brings the expected number of
 * harms nearer its goal. */
void stakes_free_loose(const stake *stakes, int32_t length, float *reach, rng *random,
                       uint8_t *freed) {
    for (int round = 0; round < 2; round++) {
        double harms = 1e-9;
        for (int32_t position = 0; position < length; position++) {
            harms += lesser(*reach / stakes[position], stakes[position]);
        }
        *reach = (float)lesser(*reach * expected_harms / harms, 1);
    }
    for (int32_t position = 0; position < length; position++) {
        freed[position] = rng_unit(random) * stakes[position] * stakes[position] < *reach;
    }
}
