/* The steps of Baum-Welch that run over whole tables. */
#ifndef HMMEDA_HMM_UPDATE_H
#define HMMEDA_HMM_UPDATE_H

#include "hmm/tables.h"
#include "support/cpu.h"

typedef struct update_kernel {
    void (*narrow)(float *target, const double *source, size_t cells);
    void (*multiply)(double *target, const double *factors, size_t cells);
    void (*add)(double *target, const double *terms, size_t cells);
    /* Makes the counts the new values. A distribution whose counts sum to no more than `least`
     * stays as it was; `emits` is set for each state whose emissions do not. */
    void (*normalize)(hmm_tables *tables, const double *counts, double least, bool *emits);
} update_kernel;

KERNEL_DECLARE(update_kernel, hmm_update);

#endif
