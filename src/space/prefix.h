/* The start of a solution, with the symbols that may follow it kept up to date. The builder, the
 * enumerator and validation all extend one, so each constraint is applied here alone. */
#ifndef HMMEDA_SPACE_PREFIX_H
#define HMMEDA_SPACE_PREFIX_H

#include "space/builder.h"

/* Adds, removes and tests in constant time. */
typedef struct symbol_set {
    int32_t *list;
    int32_t *slots; /* where each member stands in `list` */
    uint8_t *mask;
    int32_t count;
} symbol_set;

typedef struct prefix {
    const hmmeda_space *space;
    int32_t *symbols;
    int32_t length;
    int32_t goal;        /* the length to reach */
    int32_t *blocks;     /* for each symbol, the number of reasons why it cannot come next */
    symbol_set open;     /* the symbols without any */
    symbol_set missing;  /* required items that are still to come */
    symbol_set urgent;   /* the answer when a pin or a deadline narrows the choice */
    int32_t *supply;     /* copies left for free positions; NULL if symbols repeat at will */
    int32_t *unplaced;   /* under before rules: copies left, pinned ones too */
    int32_t *due_left;   /* under before rules: the supply that is due at each deadline */
    int32_t free_used;   /* positions so far that are not pinned */
    int32_t *bans;       /* a stack of the symbols that backtracking has used up */
    int32_t *ban_starts; /* where each position's part of the stack starts */
    int32_t ban_count;
    int32_t ban_capacity;
    uint8_t *ones_then_zeros; /* choices: every position's mask is a window on this */
} prefix;

typedef enum prefix_outcome {
    PREFIX_READY,
    PREFIX_NONE,   /* no way on is left */
    PREFIX_GAVE_UP /* out of patience */
} prefix_outcome;

/* False if memory runs out. */
bool prefix_create(prefix *state, const hmmeda_space *space, arena *memory);

/* Empties the prefix, in time linear in its length. */
void prefix_start(prefix *state, int32_t goal);

/* Extends the prefix to its goal, backtracking from at most `patience` dead ends. */
prefix_outcome prefix_complete(prefix *state, symbol_chooser choose, void *context,
                               int32_t patience);

/* Undoes the last free choice and rules it out. Not for choices. */
prefix_outcome prefix_backtrack(prefix *state);

/* As many dead ends as take a few hundredths of a second. */
int32_t prefix_patience(const hmmeda_space *space);

/* A symbol_chooser that needs no context. */
int32_t choose_any(void *context, const int32_t *symbols, int32_t position,
                   const allowed_symbols *allowed);

#endif
