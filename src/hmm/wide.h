/* Forward and backward passes in numbers that cannot underflow: slow, and right for any model. */
#ifndef HMMEDA_HMM_WIDE_H
#define HMMEDA_HMM_WIDE_H

#include "hmm/tables.h"

/* fraction x 2^(512 x exponent) */
typedef struct wide {
    double fraction;
    int64_t exponent;
} wide;

/* Both return the log-likelihood, which is -infinity for an impossible sequence. */

/* `rows` has room for 2 x states. */
double wide_score(const hmm_tables *tables, const int32_t *symbols, size_t length, wide *rows);
/* Adds the sequence's expected counts. `lattice` has room for (length + 2) x states. */
double wide_count(const hmm_tables *tables, const int32_t *symbols, size_t length, double weight,
                  wide *lattice, double *counts);

#endif
