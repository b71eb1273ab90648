/* Sampling, step by step: a state, its symbol, the next state, and so on. The caller holds the
 * states, so one that keeps each position's can resume from any earlier position. */
#ifndef HMMEDA_HMM_SAMPLE_H
#define HMMEDA_HMM_SAMPLE_H

#include "hmm/model.h"
#include "support/memory.h"

/* Tables for drawing in constant time, for one thread. */
typedef struct hmm_sampler hmm_sampler;

enum { HMM_START = -1 }; /* the state before the first position */

/* Borrows the model. NULL if memory runs out. */
hmm_sampler *hmm_sampler_create(const hmmeda_hmm *model, arena *memory);
/* Call this whenever the model's parameters have changed. */
void hmm_sampler_refresh(hmm_sampler *sampler);

int32_t hmm_sampler_next_state(hmm_sampler *sampler, int32_t previous, rng *random);

/* Draws one of the `count` listed symbols, in proportion to the state's emissions; uniformly with
 * the chance `mutation`, or if the state emits none of them. `mask` is 1 for just those symbols. */
int32_t hmm_sampler_emit(hmm_sampler *sampler, int32_t state, const int32_t *list, int32_t count,
                         const uint8_t *mask, double mutation, rng *random);

#endif
