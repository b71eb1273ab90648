/* Sources that change many positions at once, and the solutions that chains start from. */
#include <math.h>

#include "algorithms/adaptive/state.h"
#include "support/bounds.h"

enum { LONGEST_WINDOW = 8, PLAIN_STARTS = 8, WORK_FOR_EACH_POSITION = 20 };

static const double whole_slides = 0.75;
static const double low_extremes = 0.75;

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

/* Whole solutions slide often, since a pattern may simply stand in the wrong place. */
static void draft_slide(draft *work, rng *random, move *slide) {
    int32_t length = work->kept.length;
    move span = rng_chance(random, whole_slides) ? (move){.last = length - 1}
                                                 : draw_window(length, length, random);
    bool forward = rng_chance(random, 0.5);
    int32_t room = forward ? span.last : span.first;
    *slide = move_insertion(forward ? span.first : span.last, room);
    move_apply(slide, &work->kept);
    work->freed[room] = 1;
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
    } else {
        draft_slide(work, random, &made->change);
    }
    made->draws = 1;
    made->allowance = thermostat_allowance(&self->heat, random);
    self->credit -= WORK_FOR_EACH_POSITION * length;
    return refill_draft(self, candidate) && !solution_equal(candidate, &made->parent);
}

/* Below `count`, with each order of magnitude as likely as another. */
static int32_t draw_few(int32_t count, rng *random) {
    return (int32_t)lesser(pow(count + 1.0, rng_unit(random)), count) - 1;
}

/* What is infeasible is often too much of something, or else too little. So a start is drawn near
 * an end: of the lengths, or of the positions' lists of values. */
static void draft_extreme(const hmmeda_space *space, rng *random, draft *work) {
    bool low = rng_chance(random, low_extremes);
    if (space->kind != HMMEDA_CHOICES) {
        int32_t inward = draw_few(space->max_length - space->min_length + 1, random);
        work->kept.length = low ? space->min_length + inward : space->max_length - inward;
        return;
    }
    int32_t length = space->max_length;
    int32_t freed = draw_few(2 * length, random);
    for (int32_t position = 0; position < length; position++) {
        work->kept.symbols[position] = low ? 0 : space_symbols_at(space, position) - 1;
        work->freed[position] = rng_below(random, length) < freed;
    }
}

bool propose_start(adaptive *self, const chain *from, solution *candidate) {
    const hmmeda_space *space = self->context.space;
    draft *work = &self->draft;
    work->kept.length = self->plan.now.start_length;
    memset(work->freed, 1, (size_t)space->max_length);
    bool has_extremes = space->kind == HMMEDA_CHOICES || space->min_length < space->max_length;
    if (has_extremes && from->starts > PLAIN_STARTS && self->risks.failures > 0) {
        draft_extreme(space, self->context.random, work);
    }
    return refill_draft(self, candidate) ||
           builder_random(self->context.builder, self->context.random, candidate);
}
