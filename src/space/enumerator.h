/* Lists every solution of a compiled space, so that a search can tell when it has seen them all.
 * Each subset comes once; of a permutation's rotations and mirror images, at least one comes. */
#ifndef HMMEDA_SPACE_ENUMERATOR_H
#define HMMEDA_SPACE_ENUMERATOR_H

#include "space/space.h"
#include "support/memory.h"

typedef struct space_enumerator space_enumerator;

typedef enum enumerator_step {
    ENUMERATOR_FOUND,
    ENUMERATOR_FINISHED,
    ENUMERATOR_GAVE_UP /* too many dead ends for one call; the next call goes on from there */
} enumerator_step;

/* NULL if memory runs out. */
space_enumerator *enumerator_create(const hmmeda_space *space, arena *memory);
enumerator_step enumerator_next(space_enumerator *enumerator, solution *found);

#endif
