/* Partitions variables into blocks that a sample shows to depend on each other. Starting from
 * single variables, it merges while that lowers the Bayesian information criterion of a normal
 * distribution for each block. */
#ifndef HMMEDA_ALGORITHMS_RIVALS_BLOCKS_H
#define HMMEDA_ALGORITHMS_RIVALS_BLOCKS_H

#include "algorithms/population.h"

/* A block goes by its lowest variable. */
typedef struct block_partition {
    int32_t variables;
    int32_t *sizes; /* 0 for a variable that does not head a block */
    int32_t *next;  /* the next variable of the same block, or -1 */

    double *covariances;
    double *centred;
    double *log_determinants;
    double *gains;  /* for each two blocks, what merging them would save */
    double *factor; /* the Cholesky factor of the listed variables' covariances */
    int32_t *listed;
} block_partition;

/* Test `memory->failed` afterwards. */
block_partition blocks_create(int32_t variables, arena *memory);

/* Each member holds a value for each variable, as a fraction of 2^31. */
void blocks_learn(block_partition *blocks, const population *sample);

#endif
