/* Viterbi's algorithm, on logarithms. Among equally likely states it takes the first. */
#include <math.h>

#include "hmm/kernel_tools.h"
#include "hmm/single.h"
#include "support/error.h"

/* Up to here the scores fit scalar registers, and a position's choices fit 32 bits. */
enum { FEW_STATES = 5, CHOICE_BITS = 4 };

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

/* Both ways of finding the path return its score, and write it only if that is finite. */

INLINE double trace_few(const hmm_tables *tables, const int32_t *symbols, size_t states,
                        uint32_t *choices, int32_t *path) {
    const double *transitions = tables->values + transitions_at(tables);
    double reached[FEW_STATES];
    double scores[FEW_STATES] = {0};
    memcpy(reached, tables->values, sizeof reached);
    for (size_t position = 0; position < tables->longest; position++) {
        const double *emissions = tables->values + symbol_at(tables, symbols[position]);
        UNROLLED for (size_t state = 0; state < states; state++) {
            scores[state] = reached[state] + emissions[state];
        }
        uint32_t packed = 0;
        UNROLLED for (size_t to = 0; to < states; to++) {
            double values[FEW_STATES];
            reached[to] = values[0] = scores[0] + transitions[to];
            UNROLLED for (size_t from = 1; from < states; from++) {
                values[from] = scores[from] + transitions[from * HMM_ROW_MULTIPLE + to];
                reached[to] = values[from] > reached[to] ? values[from] : reached[to];
            }
            /* Counting the states before the best one needs no branch. */
            uint32_t before = 1;
            UNROLLED for (size_t from = 0; from + 1 < states; from++) {
                before &= signbit(values[from] - reached[to]) != 0;
                packed += before << (to * CHOICE_BITS);
            }
        }
        choices[position] = packed;
    }
    size_t state = best_state(scores, NULL, states);
    double best = scores[state];
    for (size_t position = tables->longest; best > -INFINITY && position-- > 0;) {
        path[position] = (int32_t)state;
        state = position == 0
                    ? 0
                    : choices[position - 1] >> (state * CHOICE_BITS) & ((1U << CHOICE_BITS) - 1);
    }
    return best;
}

/* Choosing each predecessor again on the way back is cheaper than noting all on the way out. */
static double trace_many(hmm_tables *tables, const int32_t *symbols, double *rows, double *lattice,
                         int32_t *path) {
    size_t states = tables->states;
    hmm_tables_fill_arrivals(tables);
    KERNEL_SELECT(hmm_single)->best_scores(tables, symbols, tables->longest, rows, lattice);
    const double *scores = lattice + (tables->longest - 1) * states;
    size_t state = best_state(scores, NULL, states);
    double best = scores[state];
    for (size_t position = tables->longest; best > -INFINITY && position-- > 0;) {
        path[position] = (int32_t)state;
        if (position > 0) {
            scores -= states;
            state = best_state(scores, tables->arrivals + state * tables->stride, states);
        }
    }
    return best;
}

static hmmeda_status find_path(hmm_tables *tables, const int32_t *symbols, workspace *memory,
                               int32_t *path, double *best, hmmeda_error *error) {
    bool few = tables->states <= FEW_STATES;
    double *rows = WORKSPACE_ARRAY(memory, SINGLE_ROWS * tables->stride, double);
    void *lattice = few ? workspace_take(memory, tables->longest, sizeof(uint32_t))
                        : workspace_take(memory, single_lattice_size(tables), sizeof(double));
    if (memory->failed) {
        return fail_memory(error);
    }
    take_logarithms(tables);
    UNROLLED for (size_t known = 1; known <= FEW_STATES; known++) {
        if (tables->states == known) {
            *best = trace_few(tables, symbols, known, lattice, path);
        }
    }
    if (!few) {
        *best = trace_many(tables, symbols, rows, lattice, path);
    }
    if (*best == -INFINITY) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT,
                    "the sequence is impossible under the model, so it has no likeliest path");
    }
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
