/* How one fit's sequences are shared among the kernels and the threads. */
#ifndef HMMEDA_HMM_PLAN_H
#define HMMEDA_HMM_PLAN_H

#include "hmm/batch.h"

enum { MAX_CHUNKS = 64 };

typedef struct weighted_sequence {
    const int32_t *symbols;
    double weight; /* against a heaviest of 1 */
    size_t length;
    size_t index;     /* the caller's */
    bool needs_range; /* double precision failed on it in this iteration */
} weighted_sequence;

/* The work of one task. Chunks depend on the data alone, and their counts are added in order, so
 * the number of threads cannot change the result. */
typedef struct plan_chunk {
    size_t first_batch;
    size_t first_single;
} plan_chunk;

typedef struct hmm_plan {
    const batch_kernel *kernel;
    size_t lanes; /* floats in a vector */
    double heaviest;
    size_t most_steps;
    hmm_batch *batches;
    weighted_sequence **members;       /* each batch's first; the others follow it */
    weighted_sequence *singles;        /* those that are in no batch */
    size_t chunk_count;                /* 0 if there is nothing to learn from */
    plan_chunk chunks[MAX_CHUNKS + 1]; /* the next one tells where each ends */
} hmm_plan;

/* Leaves out sequences that are empty or weigh next to nothing. False if memory runs out. */
bool hmm_plan_build(hmm_plan *plan, const hmm_tables *tables, const hmmeda_sequences *sequences,
                    const batch_kernel *const kernels[2], workspace *memory);

#endif
