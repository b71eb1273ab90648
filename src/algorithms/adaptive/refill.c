/* Fills the freed positions of a draft, from the HMM where there is one, within the constraints. */
#include "algorithms/adaptive/state.h"

enum { UNIFORM_TRIES = 16 };

/* `allowed` is NULL where every symbol is. */
static int32_t draw_uniformly(adaptive *self, int32_t position, const allowed_symbols *allowed) {
    const hmmeda_space *space = self->context.space;
    rng *random = self->context.random;
    int32_t symbol = 0;
    for (int tries = 0; tries < UNIFORM_TRIES; tries++) {
        symbol = allowed != NULL ? allowed->list[rng_below(random, allowed->count)]
                                 : rng_below(random, space_symbols_at(space, position));
        bool risky = space->kind == HMMEDA_CHOICES && self->risks.failures > 0 &&
                     !rng_chance(random, hazard_safety(&self->risks, position, symbol));
        if (!risky && !self->draft.reserved[symbol]) {
            break;
        }
    }
    return symbol;
}

static int32_t draw_guided(adaptive *self, int32_t position, const allowed_symbols *allowed) {
    const hmmeda_space *space = self->context.space;
    draft *work = &self->draft;
    bool masked = allowed != NULL && (allowed->count < space->symbols || space_is_distinct(space));
    for (int32_t symbol = 0; masked && symbol < space->symbols; symbol++) {
        work->open[symbol] = allowed->mask[symbol] > work->reserved[symbol];
    }
    return guide_draw(&self->hmm, position, masked ? work->open : NULL, self->context.random);
}

static int32_t choose(void *context, const int32_t *prefix, int32_t position,
                      const allowed_symbols *allowed) {
    (void)prefix;
    adaptive *self = context;
    bool guided = self->hmm.model != NULL;
    int32_t symbol = self->draft.kept.symbols[position];
    if (self->draft.freed[position]) {
        symbol = guided ? draw_guided(self, position, allowed) : -1;
        if (symbol >= 0) {
            return symbol;
        }
    }
    if (symbol < 0 || (allowed != NULL && !allowed->mask[symbol])) {
        symbol = draw_uniformly(self, position, allowed);
    }
    if (guided) {
        guide_keep(&self->hmm, position, symbol, self->context.random);
    }
    return symbol;
}

/* Where symbols are distinct, a freed position must not take one that is kept further on. */
static void mark_kept_symbols(draft *work, uint8_t reserved) {
    for (int32_t position = 0; position < work->kept.length; position++) {
        if (!work->freed[position]) {
            work->reserved[work->kept.symbols[position]] = reserved;
        }
    }
}

/* Without rules the builder has nothing to say, and only the HMM needs to see what is kept. */
static void refill_freely(adaptive *self, solution *candidate) {
    const draft *work = &self->draft;
    solution_copy(candidate, &work->kept);
    for (int32_t position = 0; position < candidate->length; position++) {
        if (work->freed[position] || self->hmm.model != NULL) {
            candidate->symbols[position] = choose(self, NULL, position, NULL);
        }
    }
}

bool refill_draft(adaptive *self, solution *candidate) {
    draft *work = &self->draft;
    const hmmeda_space *space = self->context.space;
    bool distinct = space_is_distinct(space);
    if (self->hmm.model != NULL) {
        guide_look_ahead(&self->hmm, &work->kept, work->freed);
    }
    if (!distinct && !space->constrained && space->kind != HMMEDA_PERMUTATION) {
        refill_freely(self, candidate);
        return true;
    }
    if (distinct) {
        mark_kept_symbols(work, 1);
    }
    bool built = builder_build(self->context.builder, work->kept.length, choose, self, candidate);
    if (distinct) {
        mark_kept_symbols(work, 0);
    }
    return built;
}
