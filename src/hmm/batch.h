/* Forward and backward passes in single precision, over a batch of sequences at once.
 *
 * Each step scales a sequence's forward values by a power of two, so that they sum to about
 * BATCH_TOP, and adds BATCH_LOSS to each: more than underflow can take. No path is ever dropped,
 * and the backward pass tells what share of the likelihood came from those additions. A sequence
 * where that share is not negligible is rejected. */
#ifndef HMMEDA_HMM_BATCH_H
#define HMMEDA_HMM_BATCH_H

#include "hmm/tables.h"
#include "support/cpu.h"

enum { MAX_BATCH_WIDTH = 16, BATCH_TOP_EXPONENT = 48 };

#define BATCH_TOP 0x1p48F
#define BATCH_LOSS 0x1p-52F
#define NEGLIGIBLE_SHARE 0x1p-40F
/* More than underflow in the backward pass can take from one position's counts. */
#define BACKWARD_LOSS 0x1p-70F
/* Lighter sequences, against a heaviest of 1, would underflow. */
#define BATCH_MIN_WEIGHT 0x1p-30

/* Single-precision sums move to the gradient after about this many steps, to keep their digits. */
enum { DRAIN_STEPS = 256 };

/* A spare place has the length and the weight 0. */
typedef struct hmm_batch {
    int32_t lengths[MAX_BATCH_WIDTH];
    float weights[MAX_BATCH_WIDTH];
    const int32_t *rows; /* steps x width: the row of each emission; 0 past a sequence's end */
    size_t steps;
    uint32_t rejected; /* a bit for each sequence that single precision cannot serve */
} hmm_batch;

/* What a pass over some sequences gives, beside their counts. */
typedef struct hmm_tally {
    double log_likelihood;
    double noise; /* the most that underflow may have added to a count or taken from it */
} hmm_tally;

typedef struct batch_job {
    const hmm_tables *tables;
    const float *values; /* the tables' values, then their arrivals */
    hmm_batch *batches;
    size_t count;
    void *scratch;
    double *gradient;
} batch_job;

typedef struct batch_kernel {
    size_t width;
    /* Roughly, in cycles. */
    double (*step_cost)(size_t states);
    /* In bytes, for batches of at most this many steps. */
    size_t (*scratch_size)(const hmm_tables *tables, size_t steps);
    /* Adds the weighted log-likelihood's derivative by each parameter, leaving out rejected
     * sequences. If it has to reject more, it returns false and what it added is void. */
    bool (*differentiate)(const batch_job *job, hmm_tally *tally);
} batch_kernel;

/* A sequence in each lane of a vector: no lane is wasted, however few the states. */
KERNEL_DECLARE(batch_kernel, hmm_lanes);
/* A sequence in each row of a matrix product, and the states across the lanes: nothing has to be
 * transposed, which wins with many states. */
KERNEL_DECLARE(batch_kernel, hmm_rows);

#endif
