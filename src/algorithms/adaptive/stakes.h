/* For each position of a solution, the chance that changing it hurts. On a plateau, all the
 * positions that do not matter can then be redrawn at once. */
#ifndef HMMEDA_ALGORITHMS_ADAPTIVE_STAKES_H
#define HMMEDA_ALGORITHMS_ADAPTIVE_STAKES_H

#include "space/moves.h"

typedef float stake __attribute__((may_alias));

void stakes_reset(stake *stakes, int32_t length);

/* Bayes's rule, from a candidate as long as its parent and the change in cost that it brought. */
void stakes_learn(stake *stakes, const solution *parent, const solution *candidate, double change);

/* The stakes follow their symbols. */
void stakes_move(stake *stakes, int32_t length, const move *change, bool gained);

/* Frees positions, mostly those of low stake, until harm is about as likely as not. `reach` is
 * kept from call to call, and starts at any number up to 1. */
void stakes_free_loose(const stake *stakes, int32_t length, float *reach, rng *random,
                       uint8_t *freed);

#endif
