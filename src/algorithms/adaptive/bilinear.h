/* A model of permutations in which two items cost their affinity times that of their positions,
 * as in layout and assignment. It learns both symmetric matrices from the effects of swaps. */
#ifndef HMMEDA_ALGORITHMS_ADAPTIVE_BILINEAR_H
#define HMMEDA_ALGORITHMS_ADAPTIVE_BILINEAR_H

#include "space/moves.h"
#include "support/memory.h"

typedef struct bilinear_model {
    int32_t length;
    int32_t stride;   /* of every matrix: the length, padded with zeros to whole vectors */
    float *positions; /* length x stride */
    float *items;     /* symbols x stride */
    float *scratch;   /* 2 x stride */

    /* Past swaps, to learn from again: the solution, then the two positions. */
    uint8_t *swaps;
    float *changes;
    size_t capacity;
    size_t seen;
} bilinear_model;

bool bilinear_fits(const hmmeda_space *space);
void bilinear_init(bilinear_model *model, const hmmeda_space *space, rng *random, arena *memory);

float bilinear_predict(const bilinear_model *model, const int32_t *symbols, int32_t first,
                       int32_t last);
/* Learns that the swap changed the cost by `change`; returns what it had predicted. */
float bilinear_learn(bilinear_model *model, const solution *from, const move *swap, float change);
/* Learns again from a random past swap. */
void bilinear_rehearse(bilinear_model *model, rng *random);

#endif
