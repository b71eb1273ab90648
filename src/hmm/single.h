/* Passes over one sequence in double precision, with the states across a vector's lanes. */
#ifndef HMMEDA_HMM_SINGLE_H
#define HMMEDA_HMM_SINGLE_H

#include "hmm/tables.h"
#include "support/cpu.h"

/* Transitions are counted this many positions at a time, as one matrix product. */
enum { SINGLE_BLOCK = 32, SINGLE_ROWS = 2 * SINGLE_BLOCK + 4 };

/* In doubles. A lattice's rows are not padded, so the last needs room for a whole vector. */
static inline size_t single_lattice_size(const hmm_tables *tables) {
    return tables->longest * (tables->states + 1) + tables->stride;
}

/* `rows` has room for SINGLE_ROWS rows of the tables' stride. No sequence is empty. */
typedef struct single_kernel {
    /* The log-likelihood, or NaN if underflow may have changed it. */
    double (*score)(const hmm_tables *tables, const int32_t *symbols, size_t length, double *rows);
    /* The same. Unless it is NaN, also adds its weighted derivative by each parameter. */
    double (*differentiate)(const hmm_tables *tables, const int32_t *symbols, size_t length,
                            double weight, double *rows, double *lattice, double *gradient);
    /* On tables of logarithms, fills in the best path's score to each position and state. */
    void (*best_scores)(const hmm_tables *tables, const int32_t *symbols, size_t length,
                        double *rows, double *lattice);
} single_kernel;

KERNEL_DECLARE(single_kernel, hmm_single);

#endif
