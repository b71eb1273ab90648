/* The features that a move adds to a solution and takes from it, in each family. Inline, so that
 * a caller's sum or list compiles to a loop without calls. */
#ifndef HMMEDA_ALGORITHMS_ADAPTIVE_FEATURES_H
#define HMMEDA_ALGORITHMS_ADAPTIVE_FEATURES_H

#include "space/moves.h"
#include "support/inlining.h"

typedef enum family {
    FAMILY_EDGES,     /* two symbols are neighbours */
    FAMILY_ARCS,      /* one symbol directly follows another */
    FAMILY_ORDER,     /* one item comes anywhere before another */
    FAMILY_POSITIONS, /* a position holds a symbol */
    FAMILY_ITEMS,     /* a symbol occurs */
    FAMILY_COUNT
} family;

/* A feature is a cell of the family's table. `sign` is 1 if it is added and -1 if it is taken. */
typedef void (*feature_sink)(void *context, int32_t row, int32_t column, float sign);

typedef struct feature_visit {
    const hmmeda_space *space;
    const solution *from;
    feature_sink sink;
    void *context;
} feature_visit;

INLINE void visit(feature_visit to, int32_t row, int32_t column, float sign) {
    to.sink(to.context, row, column, sign);
}

/* Past either end stands a symbol of its own, unless the solution is a ring. */
INLINE int32_t symbol_at(const hmmeda_space *space, const solution *from, int32_t position) {
    if (__builtin_expect((uint32_t)position < (uint32_t)from->length, 1)) {
        return from->symbols[position];
    }
    if ((space->flags & HMMEDA_CYCLIC) == 0) {
        return space->symbols;
    }
    return from->symbols[position < 0 ? from->length - 1 : 0];
}

INLINE void visit_replacement(feature_visit to, int32_t position, int32_t symbol) {
    int32_t before = symbol_at(to.space, to.from, position - 1);
    int32_t after = symbol_at(to.space, to.from, position + 1);
    visit(to, before, to.from->symbols[position], -1);
    visit(to, to.from->symbols[position], after, -1);
    visit(to, before, symbol, 1);
    visit(to, symbol, after, 1);
}

INLINE void visit_splice(feature_visit to, int32_t before, int32_t symbol, int32_t after,
                         float sign) {
    visit(to, before, after, -sign);
    visit(to, before, symbol, sign);
    visit(to, symbol, after, sign);
}

INLINE void visit_neighbours(feature_visit to, const move *change, bool directed) {
    const int32_t *at = to.from->symbols;
    int32_t first = change->first;
    int32_t last = change->last;
    int32_t before = symbol_at(to.space, to.from, first - 1);
    if (change->kind == MOVE_CHANGE) {
        visit_replacement(to, first, change->symbol);
    } else if (change->kind == MOVE_ADD) {
        visit_splice(to, before, change->symbol, symbol_at(to.space, to.from, first), 1);
    } else if (change->kind == MOVE_DROP) {
        visit_splice(to, before, at[first], symbol_at(to.space, to.from, first + 1), -1);
    } else if (change->kind == MOVE_SWAP && last > first + 1) {
        visit_replacement(to, first, at[last]);
        visit_replacement(to, last, at[first]);
    } else {
        int32_t after = symbol_at(to.space, to.from, last + 1);
        visit(to, before, at[first], -1);
        visit(to, at[last], after, -1);
        if (change->kind == MOVE_SWAP || change->kind == MOVE_REVERSE) {
            visit(to, before, at[last], 1);
            visit(to, at[first], after, 1);
            for (int32_t inner = first; directed && inner < last; inner++) {
                visit(to, at[inner], at[inner + 1], -1);
                visit(to, at[inner + 1], at[inner], 1);
            }
        } else {
            visit(to, at[change->middle - 1], at[change->middle], -1);
            visit(to, before, at[change->middle], 1);
            visit(to, at[last], at[first], 1);
            visit(to, at[change->middle - 1], after, 1);
        }
    }
}

/* The table is antisymmetric, so one cell stands for an order that is turned round. */
INLINE void visit_order(feature_visit to, const move *change) {
    const int32_t *at = to.from->symbols;
    bool swap = change->kind == MOVE_SWAP;
    if (swap || change->middle == change->first + 1) {
        for (int32_t passed = change->first + 1; passed <= change->last; passed++) {
            visit(to, at[change->first], at[passed], -1);
        }
    }
    if (swap || change->middle != change->first + 1) {
        for (int32_t passed = change->first + swap; passed < change->last; passed++) {
            visit(to, at[change->last], at[passed], 1);
        }
    }
}

INLINE void visit_carried(feature_visit to, int32_t from, int32_t position) {
    visit(to, from, to.from->symbols[from], -1);
    visit(to, position, to.from->symbols[from], 1);
}

INLINE void visit_slid(feature_visit to, int32_t first, int32_t end, int32_t distance) {
    for (int32_t from = first; from < end; from++) {
        visit_carried(to, from, from + distance);
    }
}

INLINE void visit_positions(feature_visit to, const move *change) {
    int32_t first = change->first;
    int32_t last = change->last;
    if (change->kind == MOVE_SWAP) {
        visit_carried(to, first, last);
        visit_carried(to, last, first);
    } else if (change->kind == MOVE_REVERSE) {
        for (int32_t from = first; from <= last; from++) {
            visit_carried(to, from, first + last - from);
        }
    } else if (change->kind == MOVE_CHANGE) {
        visit(to, first, to.from->symbols[first], -1);
        visit(to, first, change->symbol, 1);
    } else if (change->kind == MOVE_ADD) {
        visit(to, first, change->symbol, 1);
        visit_slid(to, first, to.from->length, 1);
    } else if (change->kind == MOVE_DROP) {
        visit(to, first, to.from->symbols[first], -1);
        visit_slid(to, first + 1, to.from->length, -1);
    } else {
        visit_slid(to, first, change->middle, last + 1 - change->middle);
        visit_slid(to, change->middle, last + 1, first - change->middle);
    }
}

INLINE void visit_items(feature_visit to, const move *change) {
    if (change->kind != MOVE_ADD) {
        visit(to, 0, to.from->symbols[change->first], -1);
    }
    if (change->kind != MOVE_DROP) {
        visit(to, 0, change->symbol, 1);
    }
}

/* Whether the family tells such moves apart, with at most two features for each position. */
static inline bool family_follows(family kind, move_kind change) {
    if (kind == FAMILY_ORDER) {
        return change == MOVE_SWAP || change == MOVE_INSERT;
    }
    return kind != FAMILY_ITEMS || change >= MOVE_CHANGE;
}

INLINE void visit_features(family kind, feature_visit to, const move *change) {
    switch (kind) {
    case FAMILY_EDGES:
        visit_neighbours(to, change, false);
        break;
    case FAMILY_ARCS:
        visit_neighbours(to, change, true);
        break;
    case FAMILY_ORDER:
        visit_order(to, change);
        break;
    case FAMILY_POSITIONS:
        visit_positions(to, change);
        break;
    default:
        visit_items(to, change);
    }
}

#endif
