/* Forward and backward passes in single precision, with a sequence in each lane of a vector. */
#ifndef HMMEDA_HMM_LANES_H
#define HMMEDA_HMM_LANES_H

#include "hmm/tables.h"
#include "support/cpu.h"

enum { MAX_LANES = 16 };

/* Lighter sequences, against a heaviest of 1, would underflow. */
#define LANE_MIN_WEIGHT 0x1p-30

/* A spare lane has the length and the weight 0. */
typedef struct lane_batch {
    int32_t lengths[MAX_LANES];
    float weights[MAX_LANES];
    const int32_t *rows; /* steps x lanes: the row of each emission; 0 past a sequence's end */
    size_t steps;
    uint32_t rejected; /* a bit for each lane that single precision cannot serve */
} lane_batch;

/* What a pass over some sequences gives, beside their counts. */
typedef struct hmm_tally {
    double log_likelihood;
    double noise; /* the most that underflow may have added to a count or taken from it */
} hmm_tally;

typedef struct lane_job {
    const hmm_tables *tables;
    const float *values; /* the tables' values, then their arrivals */
    lane_batch *batches;
    size_t count;
    void *scratch;
    double *gradient;
} lane_job;

typedef struct lane_kernel {
    size_t lanes;
    /* In bytes, for batches of at most this many steps. */
    size_t (*scratch_size)(const hmm_tables *tables, size_t steps);
    /* Adds the weighted log-likelihood's derivative by each parameter, leaving out rejected lanes.
     * If it has to reject more, it returns false and what it added is void. */
    bool (*differentiate)(const lane_job *job, hmm_tally *tally);
} lane_kernel;

KERNEL_DECLARE(lane_kernel, hmm_lanes);

#endif
