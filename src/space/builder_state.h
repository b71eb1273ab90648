/* What building and repairing share. */
#ifndef HMMEDA_SPACE_BUILDER_STATE_H
#define HMMEDA_SPACE_BUILDER_STATE_H

#include "space/prefix.h"

struct space_builder {
    const hmmeda_space *space;
    prefix partial;
    int32_t *deck; /* every copy of every symbol, in some order; NULL if symbols repeat at will */
    int32_t deck_size;

    /* Working room on a constrained space. */
    int32_t *scratch;  /* two numbers a symbol */
    int32_t *waiting;  /* a number a position */
    int32_t *unsorted; /* a count a symbol; zeros between calls, like the next */
    uint8_t *held;
};

#endif
