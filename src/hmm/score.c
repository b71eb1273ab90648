/* The log-likelihood of sequences, and their likeliest paths. */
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

static void take_logarithms(hmm_tables *tables) {
    for (double *row = tables->values; row < tables->values + tables->cells;
         row += tables->stride) {
        for (size_t state = 0; state < tables->states; state++) {
            row[state] = row[state] > 0 ? log(row[state]) : -INFINITY;
        }
    }
}

/* The first state with the best score once `steps` is added, if there are any. */
static inline size_t best_state(const double *scores, const double *steps, size_t states) {
    size_t chosen = 0;
    double best = -INFINITY;
    for (size_t state = 0; state < states; state++) {
        double value = scores[state] + (steps == NULL ? 0 : steps[state]);
        chosen = value > best ? state : chosen;
        best = value > best ? value : best;
    }
    return chosen;
}

/* Choosing each predecessor again on the way back is cheaper than noting all on the way out. */
static hmmeda_status find_path(hmm_tables *tables, const int32_t *symbols, workspace *memory,
                               int32_t *path, double *log_probability, hmmeda_error *error) {
    size_t states = tables->states;
    size_t length = tables->longest;
    double *rows = WORKSPACE_ARRAY(memory, SINGLE_ROWS * tables->stride, double);
    double *lattice = WORKSPACE_ARRAY(memory, single_lattice_size(tables), double);
    if (memory->failed) {
        return fail_memory(error);
    }
    take_logarithms(tables);
    hmm_tables_fill_arrivals(tables);
    KERNEL_SELECT(hmm_single)->best_scores(tables, symbols, length, rows, lattice);
    const double *scores = lattice + (length - 1) * states;
    size_t state = best_state(scores, NULL, states);
    if (scores[state] == -INFINITY) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT,
                    "the sequence is impossible under the model, so it has no likeliest path");
    }
    *log_probability = scores[state];
    for (size_t position = length - 1; position > 0; position--) {
        path[position] = (int32_t)state;
        scores -= states;
        state = best_state(scores, tables->arrivals + state * tables->stride, states);
    }
    path[0] = (int32_t)state;
    return HMMEDA_OK;
}

hmmeda_status hmmeda_hmm_decode(const hmmeda_hmm *model, const int32_t *symbols, size_t length,
                                int32_t *path, double *log_probability, hmmeda_error *error) {
    double best = 0;
    hmmeda_status status = hmm_check_lattice((size_t)model->states, length, error);
    if (status == HMMEDA_OK && length > 0) {
        workspace memory = {0};
        hmm_tables tables;
        hmmeda_sequences one = {symbols, &(int32_t){(int32_t)length}, NULL, 1};
        status = hmm_tables_load(&tables, model, &one, &memory, error);
        if (status == HMMEDA_OK) {
            status = find_path(&tables, symbols, &memory, path, &best, error);
        }
        workspace_release(&memory);
    }
    if (status == HMMEDA_OK && log_probability != NULL) {
        *log_probability = best;
    }
    return status;
}
