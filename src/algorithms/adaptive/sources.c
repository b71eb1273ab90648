#include "algorithms/adaptive/sources.h"

enum { SHORTEST_WITH_BLOCKS = 12, LONGEST_BLOCK = 3 };

uint32_t sources_for(const hmmeda_space *space) {
    uint32_t sources = 0;
    for (int source = 0; source < MOVE_SOURCES; source++) {
        if (move_fits(space, source_move_kind(source)) &&
            (source != SOURCE_BLOCK || space->max_length >= SHORTEST_WITH_BLOCKS)) {
            sources |= 1U << source;
        }
    }
    uint32_t redraws = 1U << SOURCE_LOOSE | 1U << SOURCE_WINDOW;
    if (space->kind == HMMEDA_SEQUENCE) {
        sources |= redraws | 1U << SOURCE_SLIDE;
    } else if (space->kind == HMMEDA_CHOICES) {
        sources |= redraws | 1U << SOURCE_OVERTURN;
    }
    return sources;
}

bool source_draw(const hmmeda_space *space, int source, const solution *from, rng *random,
                 move *drawn) {
    bool block = source == SOURCE_BLOCK;
    if (!move_draw(space, block ? MOVE_INSERT : (move_kind)source, from, random, drawn)) {
        return false;
    }
    if (block) {
        int32_t more = 1 + rng_below(random, LONGEST_BLOCK - 1);
        if (more < drawn->last - drawn->first) {
            drawn->middle += drawn->middle == drawn->last ? -more : more;
        }
        drawn->kind = MOVE_SHIFT;
    }
    /* On a ring, the ends of a move that spans it all would be each other's neighbours. */
    return (space->flags & HMMEDA_CYCLIC) == 0 || drawn->last - drawn->first < from->length - 1;
}
