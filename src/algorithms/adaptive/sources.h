/* The ways of making a candidate. */
#ifndef HMMEDA_ALGORITHMS_ADAPTIVE_SOURCES_H
#define HMMEDA_ALGORITHMS_ADAPTIVE_SOURCES_H

#include "space/moves.h"

/* The first MOVE_KINDS sources are the uniform moves, numbered as their kinds. */
enum {
    SOURCE_BLOCK = MOVE_KINDS, /* a shift that carries two or three symbols */
    MOVE_SOURCES,
    SOURCE_LOOSE = MOVE_SOURCES, /* redraws the positions that seem not to matter */
    SOURCE_WINDOW,               /* redraws a short run of positions */
    SOURCE_SLIDE,    /* drops a symbol, closes the gap and draws another where that leaves room */
    SOURCE_OVERTURN, /* changes each position of a short run */
    TRADED_SOURCES,
    SOURCE_START = TRADED_SOURCES,
    SOURCE_WALK,
    SOURCE_MERGE,
    SOURCE_SCOUT,
    SOURCE_RETEST
};

static inline move_kind source_move_kind(int source) {
    return source == SOURCE_BLOCK ? MOVE_SHIFT : (move_kind)source;
}

/* The traded sources that mean something in the space, a bit each. */
uint32_t sources_for(const hmmeda_space *space);

/* Draws from a move source. False if this draw gave no move. */
bool source_draw(const hmmeda_space *space, int source, const solution *from, rng *random,
                 move *drawn);

#endif
