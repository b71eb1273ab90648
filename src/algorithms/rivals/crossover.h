/* The genetic algorithm's crossovers. Each turns two parents into two children, in place. */
#ifndef HMMEDA_ALGORITHMS_RIVALS_CROSSOVER_H
#define HMMEDA_ALGORITHMS_RIVALS_CROSSOVER_H

#include "space/space.h"
#include "support/random.h"

/* For two permutations of 0 to count - 1. `scratch` holds 3 x count numbers. */
void cross_partially_matched(int32_t *one, int32_t *other, int32_t count, int32_t *scratch,
                             rng *random);
void cross_ordered(int32_t *one, int32_t *other, int32_t count, int32_t *scratch, rng *random);

/* Exchanges what lies between two cuts. A cut at the end of the shorter parent exchanges the
 * tails, and so the lengths. */
void cross_two_points(solution *one, solution *other, rng *random);

#endif
