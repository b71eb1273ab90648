/* A model's parameters as the kernels read them, for one set of sequences. */
#ifndef HMMEDA_HMM_TABLES_H
#define HMMEDA_HMM_TABLES_H

#include "hmm/model.h"
#include "hmm/workspace.h"

enum { HMM_ROW_MULTIPLE = 16 }; /* floats in the widest vector */

/* `values` is one matrix with a column for each state, padded with zeros to `stride`. Its rows are
 * the initial distribution, the transitions from each state, and the emissions of each symbol
 * that the sequences use. Expected counts have the same layout. */
typedef struct hmm_tables {
    size_t states;
    size_t stride;
    size_t used_symbols;
    size_t cells;
    size_t longest;     /* the greatest length among the sequences */
    int32_t *row_of;    /* each used symbol's row of emissions */
    int32_t *symbol_of; /* the reverse */
    double *values;
    double *arrivals; /* the transitions, transposed */
} hmm_tables;

/* Where the transitions and the emissions begin, in `values` or anything laid out like it. */
static inline size_t transitions_at(const hmm_tables *tables) {
    return tables->stride;
}

static inline size_t emissions_at(const hmm_tables *tables) {
    return (1 + tables->states) * tables->stride;
}

static inline size_t symbol_at(const hmm_tables *tables, int32_t symbol) {
    return emissions_at(tables) + (size_t)tables->row_of[symbol] * tables->stride;
}

static inline double sequence_weight(const hmmeda_sequences *sequences, size_t index) {
    return sequences->weights == NULL ? 1 : sequences->weights[index];
}

/* Checks the sequences, and fills the tables but for `arrivals`. */
hmmeda_status hmm_tables_load(hmm_tables *tables, const hmmeda_hmm *model,
                              const hmmeda_sequences *sequences, workspace *memory,
                              hmmeda_error *error);
void hmm_tables_fill_arrivals(hmm_tables *tables);
/* Writes the parameters back; a state's emissions only if `emits` is set for it. */
void hmm_tables_store(const hmm_tables *tables, const bool *emits, hmmeda_hmm *model);

/* For the calls that keep a number for each state at each position. */
hmmeda_status hmm_check_lattice(size_t states, size_t length, hmmeda_error *error);

#endif
