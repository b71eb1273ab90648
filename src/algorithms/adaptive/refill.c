/* Fills the freed positions of a draft, from the HMM where there is one, within the constraints. */
#include "algorithms/adaptive/state.h"

enum { UNIFORM_TRIES = 16 };

static int32_t draw_uniformly(adaptive *self, int32_t position, const allowed_symbols *allowed) {
    rng *random = self->context.random;
    int32_t symbol = 0;
    for (int tries = 0; tries < UNIFORM_TRIES; tries++) {
        symbol = allowed->list[rng_below(random, allowed->count)];
        bool risky = self->context.space->kind == HMMEDA_CHOICES && self->risks.failures > 0 &&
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
    bool masked = allowed->count < space->symbols || space_is_distinct(space);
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
    if (symbol < 0 || !allowed->mask[symbol]) {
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

bool refill_draft(adaptive *self, solution *candidate) {
    draft *work = &self->draft;
    bool distinct = space_is_distinct(self->context.space);
    if (self->hmm.model != NULL) {
        guide_look_ahead(&self->hmm, &work->kept, work->freed);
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
