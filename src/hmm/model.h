/* A hidden Markov model over discrete symbols. */
#ifndef HMMEDA_HMM_MODEL_H
#define HMMEDA_HMM_MODEL_H

#include "hmmeda.h"
#include "support/random.h"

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
