/* A repair first tries a patch that touches only what is broken. Where that is not enough, it
 * rebuilds the solution, staying as close to it as the allowed symbols let it. */
#include "space/builder_state.h"
#include "space/check.h"

enum { HARMLESS_TRIES = 16 };

typedef struct position_range {
    int32_t first;
    int32_t last;
} position_range;

/* An item on the stack of a depth-first search. */
typedef struct visit {
    int32_t item;
    int32_t predecessors_seen;
} visit;

/* The positions between which before rules are broken; `first` exceeds `last` if none is. */
static position_range broken_span(const space_builder *builder, const solution *order) {
    const hmmeda_space *space = builder->space;
    item_places places = space_locate(space, order, builder->scratch);
    position_range span = {order->length, -1};
    for (size_t index = 0; index < space->pairs.count; index++) {
        int32_t late = places.last[space->pairs.rules[index].first];
        int32_t early = places.first[space->pairs.rules[index].second];
        if (late > early) {
            span.first = early < span.first ? early : span.first;
            span.last = late > span.last ? late : span.last;
        }
    }
    return span;
}

/* Writes one copy of the item, after all the unsorted copies that must come before it. */
static int32_t *pull_forward(const space_builder *builder, int32_t item, int32_t *written) {
    int32_t *unsorted = builder->unsorted;
    visit *stack = (visit *)builder->scratch;
    stack[0] = (visit){item, 0};
    for (int32_t depth = 0; depth >= 0;) {
        visit *top = &stack[depth];
        symbol_list earlier = builder->space->tables.firsts[top->item];
        while (top->predecessors_seen < earlier.count &&
               unsorted[earlier.symbols[top->predecessors_seen]] == 0) {
            top->predecessors_seen++;
        }
        if (top->predecessors_seen < earlier.count) {
            stack[++depth] = (visit){earlier.symbols[top->predecessors_seen], 0};
        } else {
            *written++ = top->item;
            depth -= --unsorted[top->item] == 0 || depth == 0;
        }
    }
    return written;
}

static void patch_before_rules(const space_builder *builder, solution *order) {
    position_range span = broken_span(builder, order);
    for (int32_t position = span.first; position <= span.last; position++) {
        builder->waiting[position] = order->symbols[position];
        builder->unsorted[order->symbols[position]]++;
    }
    int32_t *written = order->symbols + span.first;
    for (int32_t position = span.first; position <= span.last; position++) {
        if (builder->unsorted[builder->waiting[position]] > 0) {
            written = pull_forward(builder, builder->waiting[position], written);
        }
    }
}

/* The free positions take the other items in their order. A pin that is not met takes its item's
 * first free copy. */
static void patch_pinned_items(const space_builder *builder, solution *order) {
    const hmmeda_space *space = builder->space;
    int32_t *symbols = order->symbols;
    for (size_t index = 0; index < space->pins.count; index++) {
        rule pin = space->pins.rules[index];
        builder->unsorted[pin.second] += symbols[pin.first] != pin.second;
    }
    int32_t *free_items = builder->waiting;
    for (int32_t position = 0, count = 0; position < order->length; position++) {
        int32_t item = symbols[position];
        if (space_pinned(space, position) == item) {
            continue;
        }
        if (builder->unsorted[item] > 0) {
            builder->unsorted[item]--;
        } else {
            free_items[count++] = item;
        }
    }
    for (int32_t position = 0; position < order->length; position++) {
        int32_t pinned = space_pinned(space, position);
        symbols[position] = pinned >= 0 ? pinned : *free_items++;
    }
}

static bool fits_between(const hmmeda_space *space, const solution *sequence, int32_t position,
                         int32_t symbol) {
    return (position == 0 || !space_forbids(space, sequence->symbols[position - 1], symbol)) &&
           (position + 1 == sequence->length ||
            !space_forbids(space, symbol, sequence->symbols[position + 1]));
}

/* For a sequence whose symbols may repeat: redraws one symbol of each forbidden pair. */
static void patch_sequence(const hmmeda_space *space, rng *random, solution *sequence) {
    int32_t *symbols = sequence->symbols;
    for (size_t index = 0; index < space->pins.count; index++) {
        symbols[space->pins.rules[index].first] = space->pins.rules[index].second;
    }
    for (int32_t position = 1; space->pairs.count > 0 && position < sequence->length; position++) {
        if (!space_forbids(space, symbols[position - 1], symbols[position])) {
            continue;
        }
        int32_t redrawn = position - (space_pinned(space, position) >= 0);
        for (int tries = 0; tries < HARMLESS_TRIES; tries++) {
            int32_t symbol = rng_below(random, space->symbols);
            if (fits_between(space, sequence, redrawn, symbol)) {
                symbols[redrawn] = symbol;
                break;
            }
        }
    }
}

/* A symbol_chooser's context while it rebuilds `original`. */
typedef struct repair {
    space_builder *builder;
    rng *random;
    const solution *original;
    int32_t read;    /* permutations: how much of the original has been placed or set waiting */
    int32_t waiting; /* how many of those wait */
} repair;

/* Takes the free items of an order whose pins are met; one that may not come yet waits. */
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
    for (;; work->read++) {
        int32_t item = work->original->symbols[work->read];
        if (space_pinned(builder->space, work->read) >= 0) {
            continue;
        }
        if (allowed->mask[item]) {
            return work->original->symbols[work->read++];
        }
        waiting[work->waiting++] = item;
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
    (void)symbols;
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
        symbol = allowed->list[rng_below(work->random, allowed->count)];
        if (is_harmless(work, position, symbol)) {
            break;
        }
    }
    return symbol;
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

/* True if the solution now meets the constraints. */
static bool patch(space_builder *builder, rng *random, solution *candidate) {
    const hmmeda_space *space = builder->space;
    if (space->kind == HMMEDA_SEQUENCE && !space_is_distinct(space)) {
        patch_sequence(space, random, candidate);
        return builder_accepts(builder, candidate);
    }
    if (space->kind != HMMEDA_PERMUTATION) {
        return false;
    }
    if ((space->flags & HMMEDA_CYCLIC) != 0) {
        solution_align(candidate, space->pins.rules[0].first, space->pins.rules[0].second);
        return true;
    }
    if (space->pairs.count > 0) {
        patch_before_rules(builder, candidate);
    }
    if (space->pins.count == 0) {
        return true;
    }
    patch_pinned_items(builder, candidate);
    return builder_accepts(builder, candidate);
}

bool builder_repair(space_builder *builder, rng *random, solution *candidate) {
    if (builder_accepts(builder, candidate) || patch(builder, random, candidate)) {
        return true;
    }
    repair work = {.builder = builder, .random = random, .original = candidate};
    return builder->space->kind == HMMEDA_PERMUTATION
               ? builder_build(builder, candidate->length, choose_in_order, &work, candidate)
               : repair_in_place(&work, candidate);
}
