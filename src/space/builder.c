#include "space/builder.h"

#include "space/builder_state.h"
#include "space/check.h"
#include "space/moves.h"

enum { BASE_PATIENCE = 64, RANDOM_TRIES = 24 };

space_builder *builder_create(const hmmeda_space *space, arena *memory) {
    space_builder *builder = ARENA_ARRAY(memory, 1, space_builder);
    if (builder == NULL || !prefix_create(&builder->partial, space, memory)) {
        return NULL;
    }
    builder->space = space;
    if (space->constrained) {
        builder->scratch = ARENA_ARRAY(memory, 2 * space->symbols, int32_t);
        builder->waiting = ARENA_ARRAY(memory, space->max_length, int32_t);
        builder->unsorted = ARENA_ARRAY(memory, space->symbols, int32_t);
        builder->held = ARENA_ARRAY(memory, space->symbols, uint8_t);
    } else if (builder->partial.supply != NULL) {
        int32_t size = space->kind == HMMEDA_PERMUTATION ? space->max_length : space->symbols;
        builder->deck = ARENA_ARRAY(memory, size, int32_t);
    }
    for (int32_t symbol = 0; builder->deck != NULL && symbol < space->symbols; symbol++) {
        for (int32_t copy = space_copies(space, symbol); copy > 0; copy--) {
            builder->deck[builder->deck_size++] = symbol;
        }
    }
    return memory->failed ? NULL : builder;
}

bool builder_build(space_builder *builder, int32_t length, symbol_chooser choose, void *context,
                   solution *built) {
    prefix *partial = &builder->partial;
    prefix_start(partial, length);
    if (prefix_complete(partial, choose, context, BASE_PATIENCE + 2 * length) != PREFIX_READY) {
        return false;
    }
    solution_copy(built, &(solution){partial->symbols, length});
    return true;
}

static int32_t choose_uniformly(void *random, const int32_t *symbols, int32_t position,
                                const allowed_symbols *allowed) {
    (void)symbols, (void)position;
    return allowed->list[rng_below(random, allowed->count)];
}

static void draw_unconstrained(space_builder *builder, rng *source, solution *built) {
    rng random = *source; /* a local copy stays in registers */
    int32_t *deck = builder->deck;
    for (int32_t position = 0, length = built->length; position < length; position++) {
        if (deck == NULL) {
            built->symbols[position] =
                rng_below(&random, space_symbols_at(builder->space, position));
        } else {
            int32_t drawn = position + rng_below(&random, builder->deck_size - position);
            int32_t symbol = deck[drawn];
            deck[drawn] = deck[position];
            built->symbols[position] = deck[position] = symbol;
        }
    }
    *source = random;
}

bool builder_random(space_builder *builder, rng *random, solution *built) {
    const hmmeda_space *space = builder->space;
    int32_t extra = rng_below(random, space->max_length - space->min_length + 1);
    if (!space->constrained) {
        built->length = space->min_length + extra;
        draw_unconstrained(builder, random, built);
        return true;
    }
    for (int tries = 0; tries < RANDOM_TRIES; tries++) {
        if (builder_build(builder, space->min_length + extra, choose_uniformly, random, built)) {
            return true;
        }
        extra = rng_below(random, extra); /* shorter solutions are easier to find */
    }
    return false;
}

bool builder_accepts(space_builder *builder, const solution *candidate) {
    return !builder->space->constrained ||
           space_violation(builder->space, candidate, builder->scratch).list == NULL;
}

void solution_rotate(solution *target, int32_t front) {
    if (front > 0 && front < target->length) {
        move_apply(&(move){MOVE_SHIFT, 0, front, target->length - 1, 0}, target);
    }
}

void solution_align(solution *cycle, int32_t position, int32_t symbol) {
    int32_t found = 0;
    while (cycle->symbols[found] != symbol) {
        found++;
    }
    solution_rotate(cycle, (found - position + cycle->length) % cycle->length);
}
