/* The log-likelihood of sequences. */
#include <math.h>

#include "hmm/single.h"
#include "hmm/wide.h"
#include "support/error.h"

static hmmeda_status score_all(const hmm_tables *tables, const hmmeda_sequences *sequences,
                               workspace *memory, double *each, double *total,
                               hmmeda_error *error) {
    const single_kernel *kernel = KERNEL_SELECT(hmm_single);
    double *rows = WORKSPACE_ARRAY(memory, SINGLE_ROWS * tables->stride, double);
    wide *wide_rows = WORKSPACE_ARRAY(memory, 2 * tables->states, wide);
    if (memory->failed) {
        return fail_memory(error);
    }
    double sum = 0;
    const int32_t *symbols = sequences->symbols;
    for (size_t index = 0; index < sequences->count; index++) {
        size_t length = (size_t)sequences->lengths[index];
        double value = 0;
        if (length > 0) {
            value = kernel->score(tables, symbols, length, rows);
            value = isnan(value) ? wide_score(tables, symbols, length, wide_rows) : value;
            symbols += length;
        }
        double weight = sequence_weight(sequences, index);
        sum += weight > 0 ? weight * value : 0;
        if (each != NULL) {
            each[index] = value;
        }
    }
    if (total != NULL) {
        *total = sum;
    }
    return HMMEDA_OK;
}

hmmeda_status hmmeda_hmm_log_likelihood(const hmmeda_hmm *model, const hmmeda_sequences *sequences,
                                        double *each, double *total, hmmeda_error *error) {
    workspace memory = {0};
    hmm_tables tables;
    hmmeda_status status = hmm_tables_load(&tables, model, sequences, &memory, error);
    if (status == HMMEDA_OK) {
        status = score_all(&tables, sequences, &memory, each, total, error);
    }
    workspace_release(&memory);
    return status;
}
