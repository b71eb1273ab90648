#include "algorithms/adaptive/stakes.h"

#include "support/bounds.h"

static const float first_stake = 0.25F;
static const float least_stake = 0.004F;
static const float most_stake = 0.995F;
static const float low_stake = 0.05F;
static const float high_stake = 0.8F;
static const float expected_harms = 0.6F;
/* A gain may have taken over from what mattered before. */
static const float kept_after_gain = 0.9F;

static bool matters(stake chance) {
    return chance > 0.5F;
}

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

static int32_t next_carried(const carry *load, uint64_t left) {
    return load->first + __builtin_ctzll(left);
}

void stakes_carry(stake *stakes, const carry *load) {
    for (uint64_t left = load->positions; left != 0; left &= left - 1) {
        stakes[next_carried(load, left)] = low_stake;
    }
    for (uint64_t left = load->positions; left != 0; left &= left - 1) {
        stakes[next_carried(load, left) + load->distance] = high_stake;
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

static bool has_room(const stake *stakes, int32_t length, const carry *load) {
    for (uint64_t left = load->positions; left != 0; left &= left - 1) {
        int32_t target = next_carried(load, left) + load->distance;
        int32_t offset = target - load->first;
        bool vacated = offset >= 0 && offset < 64 && (load->positions >> offset & 1) != 0;
        if (target < 0 || target >= length || (!vacated && matters(stakes[target]))) {
            return false;
        }
    }
    return true;
}

bool stakes_draw_carry(const stake *stakes, int32_t length, move window, rng *random, carry *load) {
    *load = (carry){.first = window.first};
    for (int32_t position = window.first; position <= window.last; position++) {
        load->positions |= (uint64_t)matters(stakes[position]) << (position - window.first);
    }
    /* Patterns may be interleaved, so half of the carries leave about a quarter behind. */
    uint64_t bits = rng_next(random);
    load->positions &= (bits & 1) != 0 ? UINT64_MAX : bits >> 8 | bits >> 32;
    bool nudge = (bits & 6) != 0;
    load->distance = nudge ? rng_below(random, 5) - 2 : rng_below(random, length) - window.first;
    return (load->positions & (load->positions - 1)) != 0 && load->distance != 0 &&
           has_room(stakes, length, load);
}

void stakes_draft_carry(const stake *stakes, const carry *load, const solution *from,
                        solution *kept, uint8_t *freed) {
    for (int32_t position = 0; position < from->length; position++) {
        freed[position] = stakes[position] < low_stake;
    }
    for (uint64_t left = load->positions; left != 0; left &= left - 1) {
        freed[next_carried(load, left)] = 1;
    }
    for (uint64_t left = load->positions; left != 0; left &= left - 1) {
        int32_t position = next_carried(load, left);
        kept->symbols[position + load->distance] = from->symbols[position];
        freed[position + load->distance] = 0;
    }
}
