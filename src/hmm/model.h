/* A hidden Markov model over discrete symbols. */
#ifndef HMMEDA_HMM_MODEL_H
#define HMMEDA_HMM_MODEL_H

#include "hmmeda.h"
#include "support/random.h"

enum {
    HMM_MAX_STATES = 4096,
    HMM_MAX_SYMBOLS = 1 << 24,
    HMM_MAX_EMISSIONS = 1 << 27, /* states x symbols */
    HMM_MAX_LATTICE = 1 << 30    /* states x the length of a sequence to fit or decode */
};

/* Each row is a probability distribution. Algorithms may read and write the arrays. */
struct hmmeda_hmm {
    int32_t states;
    int32_t symbols;
    double *initial;     /* states */
    double *transitions; /* states x states */
    double *emissions;   /* states x symbols */
    rng random;          /* for hmmeda_hmm_sample */
};

/* Draws every parameter uniformly, then normalises the rows. */
void hmm_randomize(hmmeda_hmm *model, rng *random);

#endif
