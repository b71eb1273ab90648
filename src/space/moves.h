/* Small changes to a solution. They keep its shape; declared constraints are the builder's job. */
#ifndef HMMEDA_SPACE_MOVES_H
#define HMMEDA_SPACE_MOVES_H

#include "space/space.h"
#include "support/random.h"

typedef enum move_kind {
    MOVE_SWAP,    /* exchanges the symbols at `first` and `last` */
    MOVE_REVERSE, /* reverses `first` to `last` */
    MOVE_INSERT,  /* a shift in which one of the two parts is a single symbol */
    MOVE_SHIFT,   /* within `first` to `last`, the part from `middle` on moves to the front */
    MOVE_CHANGE,  /* puts `symbol` at `first` */
    MOVE_ADD,     /* adds `symbol` before `first` */
    MOVE_DROP,    /* removes the symbol at `first` */
    MOVE_KINDS
} move_kind;

/* Positions are inclusive, with first < middle <= last where the kind uses them. */
typedef struct move {
    move_kind kind;
    int32_t first;
    int32_t middle;
    int32_t last;
    int32_t symbol;
} move;

bool solution_holds(const solution *from, int32_t symbol);

/* Whether moves of this kind mean anything in the space. */
bool move_fits(const hmmeda_space *space, move_kind kind);

/* Draws a uniform move of a kind that fits. False if this solution has none, as at a bound. */
bool move_draw(const hmmeda_space *space, move_kind kind, const solution *from, rng *random,
               move *drawn);

void move_apply(const move *change, solution *target);

/* The move that carries the symbol at `from` to `to`. */
static inline move move_insertion(int32_t from, int32_t to) {
    return from < to ? (move){MOVE_INSERT, from, from + 1, to, 0}
                     : (move){MOVE_INSERT, to, from, from, 0};
}

#endif
