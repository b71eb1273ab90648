/* Builds solutions from left to right, by asking which symbols may follow a prefix. The paper's
 * emission mask is that question for permutations, and constraints extend it. */
#ifndef HMMEDA_SPACE_BUILDER_H
#define HMMEDA_SPACE_BUILDER_H

#include "space/space.h"
#include "support/memory.h"
#include "support/random.h"

/* Working memory for one thread, on a compiled space. */
typedef struct space_builder space_builder;

/* The symbols that may come next; never empty. */
typedef struct allowed_symbols {
    const int32_t *list; /* in no particular order */
    int32_t count;
    const uint8_t *mask; /* 1 for each listed symbol, else 0 */
} allowed_symbols;

/* Returns one of the allowed symbols to follow `prefix`. After a dead end it is asked again, for
 * the same or an earlier position. */
typedef int32_t (*symbol_chooser)(void *context, const int32_t *prefix, int32_t position,
                                  const allowed_symbols *allowed);

/* NULL if memory runs out. */
space_builder *builder_create(const hmmeda_space *space, arena *memory);

/* Builds a solution of this length. False if bounded backtracking finds none. */
bool builder_build(space_builder *builder, int32_t length, symbol_chooser choose, void *context,
                   solution *built);

/* A solution of a random length, with uniform choices. False if bounded tries find none. */
bool builder_random(space_builder *builder, rng *random, solution *built);

/* For a solution of the right shape (its length, symbols and their counts): whether it also meets
 * the declared constraints. Linear in the length and the rules that touch its symbols. */
bool builder_accepts(space_builder *builder, const solution *candidate);

/* Changes a solution of the right shape as little as it easily can to meet the constraints.
 * False, with the solution undefined, if it cannot. */
bool builder_repair(space_builder *builder, rng *random, solution *candidate);

/* Brings the symbol at `front` to the front. */
void solution_rotate(solution *target, int32_t front);

/* Rotates a cycle until a copy of the symbol stands at the position. */
void solution_align(solution *cycle, int32_t position, int32_t symbol);

#endif
