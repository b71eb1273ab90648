/* Keys that are equal for solutions that the space declares to be the same. */
#ifndef HMMEDA_SPACE_CANONICAL_H
#define HMMEDA_SPACE_CANONICAL_H

#include "space/space.h"
#include "support/memory.h"

/* Wide enough that different solutions never share one in practice. Never stored. */
typedef struct solution_key {
    uint64_t low;
    uint64_t high;
} solution_key;

/* Working memory for one thread. */
typedef struct key_maker key_maker;

/* NULL if memory runs out. */
key_maker *key_maker_create(const hmmeda_space *space, arena *memory);

/* The key after rotation, mirroring or sorting, as the space declares. */
solution_key key_canonical(key_maker *maker, const solution *candidate);

/* The key of the symbols exactly as they stand. */
solution_key key_literal(key_maker *maker, const solution *candidate);

static inline bool key_equal(solution_key first, solution_key second) {
    return first.low == second.low && first.high == second.high;
}

#endif
