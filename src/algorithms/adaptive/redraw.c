/* Sources that change many positions at once, and the solutions that chains start from. */
#include "algorithms/adaptive/state.h"

enum { LONGEST_WINDOW = 8, WIDEST_CARRY = 16, CARRY_TRIES = 24, WORK_FOR_EACH_POSITION = 20 };

static move draw_window(int32_t length, int32_t longest, rng *random) {
    int32_t width = 2 + rng_below(random, (longest < length ? longest : length) - 1);
    int32_t first = rng_below(random, length - width + 1);
    return (move){.first = first, .last = first + width - 1};
}

static void overturn(const hmmeda_space *space, move window, rng *random, solution *changed) {
    for (int32_t position = window.first; position <= window.last; position++) {
        int32_t values = space_symbols_at(space, position);
        changed->symbols[position] += 1 + rng_below(random, values - 1);
        changed->symbols[position] %= values;
    }
}

static bool draft_carry(adaptive *self, attempt *made) {
    rng *random = self->context.random;
    const stake *stakes = made->from->stakes;
    int32_t length = made->parent.length;
    for (int tries = 0; tries < CARRY_TRIES; tries++) {
        move window = draw_window(length, WIDEST_CARRY, random);
        if (stakes_draw_carry(stakes, length, window, random, &made->load)) {
            stakes_draft_carry(stakes, &made->load, &made->parent, &self->draft.kept,
                               self->draft.freed);
            return true;
        }
    }
    return false;
}

bool propose_redrawn(adaptive *self, attempt *made, solution *candidate) {
    rng *random = self->context.random;
    draft *work = &self->draft;
    int32_t length = made->parent.length;
    if (length < 2) {
        return false;
    }
    solution_copy(&work->kept, &made->parent);
    memset(work->freed, 0, (size_t)length);
    move window = draw_window(length, LONGEST_WINDOW, random);
    if (made->source == SOURCE_LOOSE) {
        stakes_free_loose(made->from->stakes, length, &work->reach, random, work->freed);
    } else if (made->source == SOURCE_WINDOW) {
        memset(work->freed + window.first, 1, (size_t)(window.last - window.first) + 1);
    } else if (made->source == SOURCE_OVERTURN) {
        overturn(self->context.space, window, random, &work->kept);
    } else if (!draft_carry(self, made)) {
        return false;
    }
    made->draws = 1;
    made->allowance = thermostat_allowance(&self->heat, random);
    self->credit -= WORK_FOR_EACH_POSITION * length;
    return refill_draft(self, candidate) && !solution_equal(candidate, &made->parent);
}

bool propose_start(adaptive *self, solution *candidate) {
    rng *random = self->context.random;
    if (self->hmm.trained) {
        self->draft.kept.length = elite_pick(&self->leaders, random)->member.length;
        memset(self->draft.freed, 1, (size_t)self->draft.kept.length);
        if (refill_draft(self, candidate)) {
            return true;
        }
    }
    return builder_random(self->context.builder, random, candidate);
}
