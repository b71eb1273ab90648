#include "space/moves.h"

enum { SYMBOL_TRIES = 64, SHORT_PART = 16 };

bool move_fits(const hmmeda_space *space, move_kind kind) {
    switch (kind) {
    case MOVE_CHANGE:
        return space->kind != HMMEDA_PERMUTATION && space->symbols > 1;
    case MOVE_ADD:
    case MOVE_DROP:
        return space->min_length < space->max_length;
    default:
        return (space->kind == HMMEDA_PERMUTATION || space->kind == HMMEDA_SEQUENCE) &&
               space->max_length > 1;
    }
}

bool solution_holds(const solution *from, int32_t symbol) {
    int32_t matches = 0;
    for (int32_t position = 0; position < from->length; position++) {
        matches += from->symbols[position] == symbol;
    }
    return matches > 0;
}

static bool draw_absent_symbol(const hmmeda_space *space, const solution *from, rng *random,
                               int32_t *symbol) {
    for (int tries = 0; from->length < space->symbols && tries < SYMBOL_TRIES; tries++) {
        *symbol = rng_below(random, space->symbols);
        if (!solution_holds(from, *symbol)) {
            return true;
        }
    }
    return false;
}

static int32_t draw_other(rng *random, int32_t bound, int32_t excluded) {
    int32_t drawn = rng_below(random, bound - 1);
    return drawn + (drawn >= excluded);
}

static bool draw_change(const hmmeda_space *space, const solution *from, rng *random, move *drawn) {
    if (from->length == 0) {
        return false;
    }
    drawn->first = rng_below(random, from->length);
    if (space_is_distinct(space)) {
        return draw_absent_symbol(space, from, random, &drawn->symbol);
    }
    int32_t symbols = space_symbols_at(space, drawn->first);
    drawn->symbol = draw_other(random, symbols, from->symbols[drawn->first]);
    return symbols > 1;
}

static bool draw_rearrangement(move_kind kind, int32_t length, rng *random, move *drawn) {
    if (length < 2) {
        return false;
    }
    int32_t one = rng_below(random, length);
    int32_t other = draw_other(random, length, one);
    *drawn = move_insertion(one, other);
    drawn->kind = kind;
    if (kind == MOVE_SHIFT) {
        drawn->middle = drawn->first + 1 + rng_below(random, drawn->last - drawn->first);
    }
    return true;
}

bool move_draw(const hmmeda_space *space, move_kind kind, const solution *from, rng *random,
               move *drawn) {
    *drawn = (move){.kind = kind};
    switch (kind) {
    case MOVE_CHANGE:
        return draw_change(space, from, random, drawn);
    case MOVE_ADD:
        drawn->first = rng_below(random, from->length + 1);
        drawn->symbol = rng_below(random, space->symbols);
        return from->length < space->max_length &&
               (!space_is_distinct(space) ||
                draw_absent_symbol(space, from, random, &drawn->symbol));
    case MOVE_DROP:
        drawn->first = rng_below(random, from->length);
        return from->length > space->min_length;
    default:
        return draw_rearrangement(kind, from->length, random, drawn);
    }
}

static void reverse(int32_t *symbols, int32_t count) {
    for (int32_t offset = 0; offset < count / 2; offset++) {
        int32_t symbol = symbols[offset];
        symbols[offset] = symbols[count - 1 - offset];
        symbols[count - 1 - offset] = symbol;
    }
}

static void slide(int32_t *target, const int32_t *source, int32_t count) {
    memmove(target, source, (size_t)count * sizeof *target);
}

static void exchange_parts(int32_t *symbols, int32_t front, int32_t back) {
    int32_t aside[SHORT_PART];
    if (front <= SHORT_PART) {
        slide(aside, symbols, front);
        slide(symbols, symbols + front, back);
        slide(symbols + back, aside, front);
    } else if (back <= SHORT_PART) {
        slide(aside, symbols + front, back);
        slide(symbols + back, symbols, front);
        slide(symbols, aside, back);
    } else {
        reverse(symbols, front);
        reverse(symbols + front, back);
        reverse(symbols, front + back);
    }
}

void move_apply(const move *change, solution *target) {
    int32_t *at = target->symbols + change->first;
    int32_t span = change->last - change->first + 1;
    switch (change->kind) {
    case MOVE_SWAP: {
        int32_t symbol = at[0];
        at[0] = at[span - 1];
        at[span - 1] = symbol;
        break;
    }
    case MOVE_REVERSE:
        reverse(at, span);
        break;
    case MOVE_CHANGE:
        *at = change->symbol;
        break;
    case MOVE_ADD:
        slide(at + 1, at, target->length++ - change->first);
        *at = change->symbol;
        break;
    case MOVE_DROP:
        slide(at, at + 1, --target->length - change->first);
        break;
    default:
        exchange_parts(at, change->middle - change->first, change->last + 1 - change->middle);
    }
}
