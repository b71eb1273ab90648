#include "algorithms/adaptive/stakes.h"

#include "algorithms/adaptive/elite.h"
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

static float bounded(float chance) {
    chance = chance > least_stake ? chance : least_stake;
    return chance < most_stake ? chance : most_stake;
}

/* The loops are free of branches, since which positions differ is anyone's guess. */
void stakes_learn(stake *stakes, const solution *parent, const solution *candidate, double change) {
    int32_t length = parent->length;
    const int32_t *before = parent->symbols;
    const int32_t *after = candidate->symbols;
    double harmless = 1;
    for (int32_t position = 0; change > 0 && harmless > 1e-9 && position < length; position++) {
        harmless *= 1 - stakes[position] * (float)(before[position] != after[position]);
    }
    float factor = change > 0 ? (float)(1 / (1 - lesser(harmless, 1 - least_stake))) : low_stake;
    float others = change < 0 ? kept_after_gain : 1;
    /* After a gain, one of the changed positions matters, whatever was thought of it. */
    float fresh = change < 0 ? 1.2F / (float)(solution_differences(parent, candidate) + 1e-3) : 0;
    factor = change < 0 ? 0 : factor;
    for (int32_t position = 0; position < length; position++) {
        float differs = (float)(before[position] != after[position]);
        stakes[position] =
            bounded(stakes[position] * (others + differs * (factor - others)) + differs * fresh);
    }
}

void stakes_move(stake *stakes, int32_t length, const move *change, bool gained) {
    move_apply(change, &(solution){(int32_t *)stakes, length});
    if (change->kind == MOVE_ADD) {
        stakes[change->first] = gained ? high_stake : low_stake;
    }
}

/* A position is freed with the chance reach / stake^2. Each call brings the expected number of
 * harms nearer its goal, for the next. */
void stakes_free_loose(const stake *stakes, int32_t length, float *reach, rng *random,
                       uint8_t *freed) {
    rng stream = *random;
    float limit = *reach;
    float harms = 1e-9F;
    for (int32_t position = 0; position < length; position++) {
        float chance = stakes[position];
        float harm = limit / chance;
        harms += harm < chance ? harm : chance;
        freed[position] = (float)(rng_next(&stream) >> 40) * 0x1p-24F * chance < harm;
    }
    *random = stream;
    *reach = (float)lesser(limit * expected_harms / harms, 1);
}
