#include "hmm/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/error.h"

/* Lets through rows that were normalised in single precision. */
static const double ROW_SUM_TOLERANCE = 1e-6;

static void randomize_rows(double *values, size_t rows, size_t columns, rng *random) {
    for (double *row = values; row < values + rows * columns; row += columns) {
        double sum = 0;
        for (size_t column = 0; column < columns; column++) {
            row[column] = 1 - rng_unit(random); /* never 0, which training could not leave */
            sum += row[column];
        }
        for (size_t column = 0; column < columns; column++) {
            row[column] /= sum;
        }
    }
}

void hmm_randomize(hmmeda_hmm *model, rng *random) {
    size_t states = (size_t)model->states;
    randomize_rows(model->initial, 1, states, random);
    randomize_rows(model->transitions, states, states, random);
    randomize_rows(model->emissions, states, (size_t)model->symbols, random);
}

static hmmeda_status check_size(size_t states, size_t symbols, hmmeda_error *error) {
    if (states == 0 || symbols == 0) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT,
                    "an HMM needs at least one state and one symbol, not %zu and %zu", states,
                    symbols);
    }
    if (states > HMM_MAX_STATES || symbols > HMM_MAX_SYMBOLS ||
        states * symbols > HMM_MAX_EMISSIONS) {
        return FAIL(error, HMMEDA_ERROR_LIMIT,
                    "an HMM of %zu states and %zu symbols is past the limit of %d states, %d "
                    "symbols and %d for their product",
                    states, symbols, HMM_MAX_STATES, HMM_MAX_SYMBOLS, HMM_MAX_EMISSIONS);
    }
    return HMMEDA_OK;
}

hmmeda_status hmmeda_hmm_create(size_t states, size_t symbols, uint64_t seed, hmmeda_hmm **model,
                                hmmeda_error *error) {
    hmmeda_status status = check_size(states, symbols, error);
    if (status != HMMEDA_OK) {
        return status;
    }
    hmmeda_hmm *made = malloc(sizeof *made + states * (1 + states + symbols) * sizeof(double));
    if (made == NULL) {
        return fail_memory(error);
    }
    double *values = (double *)(made + 1);
    *made = (hmmeda_hmm){.states = (int32_t)states,
                         .symbols = (int32_t)symbols,
                         .initial = values,
                         .transitions = values + states,
                         .emissions = values + states * (1 + states),
                         .random = rng_seeded(seed, 0)};
    hmm_randomize(made, &made->random);
    *model = made;
    return HMMEDA_OK;
}

void hmmeda_hmm_free(hmmeda_hmm *model) {
    free(model);
}

size_t hmmeda_hmm_states(const hmmeda_hmm *model) {
    return (size_t)model->states;
}

size_t hmmeda_hmm_symbols(const hmmeda_hmm *model) {
    return (size_t)model->symbols;
}

static void copy_if_given(double *target, const double *source, size_t count) {
    if (target != NULL && source != NULL) {
        memcpy(target, source, count * sizeof *target);
    }
}

void hmmeda_hmm_get(const hmmeda_hmm *model, double *initial, double *transitions,
                    double *emissions) {
    size_t states = (size_t)model->states;
    copy_if_given(initial, model->initial, states);
    copy_if_given(transitions, model->transitions, states * states);
    copy_if_given(emissions, model->emissions, states * (size_t)model->symbols);
}

static bool rows_are_valid(const char *name, const double *values, size_t rows, size_t columns,
                           hmmeda_error *error) {
    char text[HMMEDA_NUMBER_SIZE];
    for (size_t row = 0; values != NULL && row < rows; row++) {
        double sum = 0;
        for (size_t column = 0; column < columns; column++) {
            double value = values[row * columns + column];
            if (!(value >= 0 && value <= 1 + ROW_SUM_TOLERANCE)) {
                error_describe(error, "%s: row %zu, column %zu is %s, which is not a probability",
                               name, row, column, hmmeda_format_number(value, text));
                return false;
            }
            sum += value;
        }
        if (fabs(sum - 1) > ROW_SUM_TOLERANCE) {
            error_describe(error, "%s: row %zu sums to %s, not 1", name, row,
                           hmmeda_format_number(sum, text));
            return false;
        }
    }
    return true;
}

hmmeda_status hmmeda_hmm_set(hmmeda_hmm *model, const double *initial, const double *transitions,
                             const double *emissions, hmmeda_error *error) {
    size_t states = (size_t)model->states;
    size_t symbols = (size_t)model->symbols;
    if (!rows_are_valid("initial", initial, 1, states, error) ||
        !rows_are_valid("transitions", transitions, states, states, error) ||
        !rows_are_valid("emissions", emissions, states, symbols, error)) {
        return HMMEDA_ERROR_ARGUMENT;
    }
    copy_if_given(model->initial, initial, states);
    copy_if_given(model->transitions, transitions, states * states);
    copy_if_given(model->emissions, emissions, states * symbols);
    return HMMEDA_OK;
}
