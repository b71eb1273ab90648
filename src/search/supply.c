/* Unseen solutions, for when the algorithm proposes only repeats or infeasible ones. */
#include "search/optimizer.h"

enum {
    /* Random draws end after this many, of which a repeat or a dead end counts as several. */
    RANDOM_EFFORT = 1 << 15,
    REPEAT_EFFORT = RANDOM_EFFORT / 16,
    /* The same for enumeration, in symbols read. */
    ENUMERATION_EFFORT = 1 << 28,
    REJECTION_EFFORT = ENUMERATION_EFFORT >> 17,
    DEAD_END_EFFORT = ENUMERATION_EFFORT / 16
};

static bool is_seen(hmmeda_optimizer *search, const solution *candidate) {
    return cache_find(&search->state.seen, key_canonical(search->keys, candidate)) != NULL;
}

/* The predicate may be slow. Unlike other work, this ends on time even before the first value. */
static bool is_late(const hmmeda_optimizer *search) {
    return !search->replaying && search_is_past_deadline(search);
}

static bool may_go_on(const hmmeda_optimizer *search) {
    return !search_is_interrupted(search) && !is_late(search);
}

static bool draw_unseen(hmmeda_optimizer *search, solution *found) {
    search_state *state = &search->state;
    for (int32_t effort = 0; effort < RANDOM_EFFORT && may_go_on(search); effort++) {
        if (!builder_random(state->supply_builder, &state->supply_random, found) ||
            is_seen(search, found)) {
            effort += REPEAT_EFFORT;
        } else if (search_is_feasible(search, found)) {
            return true;
        }
    }
    return false;
}

hmmeda_stop search_supply(hmmeda_optimizer *search, solution *found) {
    if (draw_unseen(search, found)) {
        return HMMEDA_RUNNING;
    }
    for (int64_t effort = 0; effort < ENUMERATION_EFFORT && may_go_on(search);) {
        enumerator_step step = enumerator_next(search->state.enumerator, found);
        if (step == ENUMERATOR_FINISHED) {
            /* Without a cache nothing is used up. */
            return search->settings.noisy ? HMMEDA_STOP_STALLED : HMMEDA_STOP_EXHAUSTED;
        }
        if (step == ENUMERATOR_GAVE_UP) {
            effort += DEAD_END_EFFORT;
        } else if (is_seen(search, found)) {
            effort += found->length + 1;
        } else if (search_is_feasible(search, found)) {
            return HMMEDA_RUNNING;
        } else {
            effort += found->length + REJECTION_EFFORT;
        }
    }
    return is_late(search) ? HMMEDA_STOP_SECONDS : HMMEDA_STOP_STALLED;
}
