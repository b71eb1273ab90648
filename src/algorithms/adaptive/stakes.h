/* For each position of a solution, the chance that changing it hurts. On a plateau, all the
 * positions that do not matter can then be redrawn at once. */
#ifndef HMMEDA_ALGORITHMS_ADAPTIVE_STAKES_H
#define HMMEDA_ALGORITHMS_ADAPTIVE_STAKES_H

#include "space/moves.h"

typedef float stake __attribute__((may_alias));

/* Positions, as bits counted from `first`, that move together by `distance`. */
typedef struct carry {
    uint64_t positions;
    int32_t first;
    int32_t distance;
} carry;

void stakes_reset(stake *stakes, int32_t length);

/* Bayes's rule, from a candidate as long as its parent and the change in cost that it brought. */
void stakes_learn(stake *stakes, const solution *parent, const solution *candidate, double change);

/* The stakes follow their symbols. */
void stakes_move(stake *stakes, int32_t length, const move *change, bool gained);
void stakes_carry(stake *stakes, const carry *load);

/* Frees positions, mostly those of low stake, until harm is about as likely as not. `reach` is
 * kept from call to call, and starts at any number up to 1. */
void stakes_free_loose(const stake *stakes, int32_t length, float *reach, rng *random,
                       uint8_t *freed);

/* Draws positions in `window` that matter, and a distance that puts them where none does. */
bool stakes_draw_carry(const stake *stakes, int32_t length, move window, rng *random, carry *load);
/* Makes the carry in `kept`, a copy of `from`, and frees what it leaves and what does not matter.
 */
void stakes_draft_carry(const stake *stakes, const carry *load, const solution *from,
                        solution *kept, uint8_t *freed);

#endif
