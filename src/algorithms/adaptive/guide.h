/* The HMM that redraws part of a sequence, given the rest. Each state emits one symbol; a small
 * alphabet has several states a symbol, which Baum-Welch sets apart by their context. */
#ifndef HMMEDA_ALGORITHMS_ADAPTIVE_GUIDE_H
#define HMMEDA_ALGORITHMS_ADAPTIVE_GUIDE_H

#include "algorithms/adaptive/elite.h"
#include "algorithms/adaptive/guide_kernel.h"
#include "algorithms/adaptive/hazard.h"
#include "hmm/train.h"
#include "space/builder.h"

typedef struct guide {
    const guide_kernel *kernel;
    hmmeda_hmm *model; /* NULL if there is no guide: draws are then uniform */
    hmm_trainer *trainer;
    int32_t clones; /* states for each symbol */
    int32_t stride;
    bool trained;
    uint64_t admissions; /* of the elite, and `trained_at` evaluations, at the last fit */
    uint64_t trained_at;
    uint64_t failures; /* and `weighed_at` evaluations, when safety was last weighed */
    uint64_t weighed_at;

    /* The model's transitions, evened out and weighted by their safety. */
    float *leaving;  /* a row for each state, then one for the opening */
    float *entering; /* the transpose; then a row of ones, for the end */
    float *outlook;  /* for each position and state: the likelihood of the kept symbols after it */
    float *masked;
    int32_t *path;
    int32_t *training_symbols;
} guide;

bool guide_fits(const hmmeda_space *space);
hmmeda_status guide_init(guide *hmm, const hazard *risks, arena *memory, hmmeda_error *error);
void guide_free(guide *hmm);

/* Learns again from the elite and the hazards, if they have changed and it is time. */
hmmeda_status guide_refresh(guide *hmm, const elite *examples, const hazard *risks,
                            uint64_t evaluations, rng *random, hmmeda_error *error);

/* Prepares to draw the freed positions of `parent`. */
void guide_look_ahead(guide *hmm, const solution *parent, const uint8_t *freed);
/* Positions come from left to right. `guide_draw` gives a symbol whose `open` is not 0, or -1. */
void guide_keep(guide *hmm, int32_t position, int32_t symbol, rng *random);
int32_t guide_draw(guide *hmm, int32_t position, const uint8_t *open, rng *random);

#endif
