#include "space/builder.h"

#include "space/check.h"
#include "space/moves.h"
#include "space/prefix.h"

enum { BASE_PATIENCE = 64, RANDOM_TRIES = 24, HARMLESS_TRIES = 16 };

struct space_builder {
    const hmmeda_space *space;
    prefix partial;
    int32_t *deck; /* every copy of every symbol, in some order; NULL if symbols repeat at will */
    int32_t deck_size;
    int32_t *scratch; /* for space_violation */
    int32_t *waiting; /* for repairing permutations */
    uint8_t *held;    /* for repairing the rest: marks the symbols of the original */
};

space_builder *builder_create(const hmmeda_space *space, arena *memory) {
    space_builder *builder = ARENA_ARRAY(memory, 1, space_builder);
    if (builder == NULL || !prefix_create(&builder->partial, space, memory)) {
        return NULL;
    }
    builder->space = space;
    if (space->constrained) {
        builder->scratch = ARENA_ARRAY(memory, 2 * space->symbols, int32_t);
        builder->waiting = ARENA_ARRAY(memory, space->max_length, int32_t);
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

/* A symbol_chooser's context while it rebuilds `original`. */
typedef struct repair {
    space_builder *builder;
    rng *random;
    const solution *original;
    int32_t read;    /* permutations: how much of the original has been placed or set waiting */
    int32_t waiting; /* how many of those wait */
} repair;

/* Takes the items in their original order; one that may not come yet waits until it may. */
static int32_t choose_in_order(void *context, const int32_t *symbols, int32_t position,
                               const allowed_symbols *allowed) {
    (void)symbols;
    repair *work = context;
    const space_builder *builder = work->builder;
    if (space_pinned(builder->space, position) >= 0) {
        return allowed->list[0];
    }
    int32_t *waiting = builder->waiting;
    for (int32_t index = 0; index < work->waiting; index++) {
        int32_t item = waiting[index];
        if (allowed->mask[item]) {
            memmove(waiting + index, waiting + index + 1, (--work->waiting - index) * sizeof item);
            return item;
        }
    }
    for (;;) {
        int32_t item = work->original->symbols[work->read];
        bool on_its_pin = space_pinned(builder->space, work->read++) == item;
        if (!on_its_pin && allowed->mask[item]) {
            return item;
        }
        if (!on_its_pin && builder->partial.supply[item] > 0) {
            waiting[work->waiting++] = item;
        }
    }
}

/* Whether a stand-in at this position lets the rest of the original stay. */
static bool is_harmless(const repair *work, int32_t position, int32_t symbol) {
    const hmmeda_space *space = work->builder->space;
    const uint8_t *held = work->builder->held;
    if (space_is_distinct(space) && held[symbol]) {
        return false;
    }
    if (space->pairs.count == 0) {
        return true;
    }
    if (space->kind == HMMEDA_SEQUENCE) {
        return position + 1 == work->original->length ||
               !space_forbids(space, symbol, work->original->symbols[position + 1]);
    }
    symbol_list rivals = space->tables.seconds[symbol];
    int32_t clashes = 0;
    for (int32_t index = 0; index < rivals.count; index++) {
        clashes += held[rivals.symbols[index]];
    }
    return clashes == 0;
}

/* Keeps each symbol where it may stay. A gap goes first to a required item that is absent. */
static int32_t choose_in_place(void *context, const int32_t *symbols, int32_t position,
                               const allowed_symbols *allowed) {
    const repair *work = context;
    int32_t symbol = work->original->symbols[position];
    if (allowed->mask[symbol]) {
        return symbol;
    }
    const symbol_set *missing = &work->builder->partial.missing;
    for (int32_t index = 0; index < missing->count; index++) {
        if (!work->builder->held[missing->list[index]]) {
            return missing->list[index];
        }
    }
    for (int tries = 0; tries < HARMLESS_TRIES; tries++) {
        symbol = choose_uniformly(work->random, symbols, position, allowed);
        if (is_harmless(work, position, symbol)) {
            break;
        }
    }
    return symbol;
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

static bool repair_in_place(repair *work, solution *candidate) {
    space_builder *builder = work->builder;
    int32_t length = candidate->length;
    /* The earlier of two rivals stays, so a subset is read from a random place. */
    int32_t front = builder->space->kind == HMMEDA_SUBSET ? rng_below(work->random, length) : 0;
    solution_rotate(candidate, front);
    for (int32_t position = 0; position < length; position++) {
        builder->waiting[position] = candidate->symbols[position];
        builder->held[candidate->symbols[position]] = 1;
    }
    bool repaired = builder_build(builder, length, choose_in_place, work, candidate);
    for (int32_t position = 0; position < length; position++) {
        builder->held[builder->waiting[position]] = 0;
    }
    solution_rotate(candidate, length - front);
    return repaired;
}

bool builder_repair(space_builder *builder, rng *random, solution *candidate) {
    const hmmeda_space *space = builder->space;
    if (builder_accepts(builder, candidate)) {
        return true;
    }
    if ((space->flags & HMMEDA_CYCLIC) != 0) {
        solution_align(candidate, space->pins.rules[0].first, space->pins.rules[0].second);
        return true;
    }
    repair work = {.builder = builder, .random = random, .original = candidate};
    return space->kind == HMMEDA_PERMUTATION
               ? builder_build(builder, candidate->length, choose_in_order, &work, candidate)
               : repair_in_place(&work, candidate);
}
