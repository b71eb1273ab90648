#include "hmm/tables.h"

#include <math.h>
#include <string.h>

#include "support/error.h"

enum { UNUSED = -1 };

static hmmeda_status check_sequence(const hmmeda_sequences *sequences, size_t index,
                                    hmmeda_error *error) {
    char text[HMMEDA_NUMBER_SIZE];
    double weight = sequence_weight(sequences, index);
    if (sequences->lengths[index] < 0) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT, "sequence %zu has the length %d", index,
                    sequences->lengths[index]);
    }
    if (!(weight >= 0 && isfinite(weight))) {
        return FAIL(error, HMMEDA_ERROR_ARGUMENT,
                    "sequence %zu has the weight %s; it must be finite and not negative", index,
                    hmmeda_format_number(weight, text));
    }
    return HMMEDA_OK;
}

/* Sets `row_of` to 0 for each symbol that occurs. */
static hmmeda_status mark_symbols(hmm_tables *tables, int32_t alphabet,
                                  const hmmeda_sequences *sequences, hmmeda_error *error) {
    int32_t *row_of = tables->row_of;
    size_t start = 0;
    for (size_t index = 0; index < sequences->count; index++) {
        hmmeda_status status = check_sequence(sequences, index, error);
        if (status != HMMEDA_OK) {
            return status;
        }
        size_t length = (size_t)sequences->lengths[index];
        for (size_t position = 0; position < length; position++) {
            int32_t symbol = sequences->symbols[start + position];
            if (symbol < 0 || symbol >= alphabet) {
                return FAIL(error, HMMEDA_ERROR_ARGUMENT,
                            "sequence %zu has the symbol %d at position %zu; the model's symbols "
                            "are 0 to %d",
                            index, symbol, position, alphabet - 1);
            }
            row_of[symbol] = 0;
        }
        start += length;
        tables->longest = length > tables->longest ? length : tables->longest;
    }
    return HMMEDA_OK;
}

static void number_symbols(hmm_tables *tables, int32_t alphabet) {
    for (int32_t symbol = 0; symbol < alphabet; symbol++) {
        if (tables->row_of[symbol] != UNUSED) {
            tables->symbol_of[tables->used_symbols] = symbol;
            tables->row_of[symbol] = (int32_t)tables->used_symbols++;
        }
    }
    tables->cells = emissions_at(tables) + tables->used_symbols * tables->stride;
}

static void copy_parameters(hmm_tables *tables, const hmmeda_hmm *model) {
    size_t states = tables->states;
    double *row = tables->values;
    memset(row, 0, tables->cells * sizeof *row);
    memcpy(row, model->initial, states * sizeof *row);
    for (size_t state = 0; state < states; state++) {
        row += tables->stride;
        memcpy(row, model->transitions + state * states, states * sizeof *row);
    }
    for (size_t used = 0; used < tables->used_symbols; used++) {
        row += tables->stride;
        const double *column = model->emissions + tables->symbol_of[used];
        for (size_t state = 0; state < states; state++) {
            row[state] = column[state * (size_t)model->symbols];
        }
    }
}

hmmeda_status hmm_tables_load(hmm_tables *tables, const hmmeda_hmm *model,
                              const hmmeda_sequences *sequences, workspace *memory,
                              hmmeda_error *error) {
    size_t states = (size_t)model->states;
    size_t alphabet = (size_t)model->symbols;
    *tables = (hmm_tables){.states = states, .stride = states + -states % HMM_ROW_MULTIPLE};
    tables->row_of = WORKSPACE_ARRAY(memory, 2 * alphabet, int32_t);
    if (memory->failed) {
        return fail_memory(error);
    }
    tables->symbol_of = tables->row_of + alphabet;
    memset(tables->row_of, UNUSED, alphabet * sizeof(int32_t));
    hmmeda_status status = mark_symbols(tables, model->symbols, sequences, error);
    if (status != HMMEDA_OK) {
        return status;
    }
    number_symbols(tables, model->symbols);
    tables->values = WORKSPACE_ARRAY(memory, tables->cells + states * tables->stride, double);
    if (memory->failed) {
        return fail_memory(error);
    }
    tables->arrivals = tables->values + tables->cells;
    copy_parameters(tables, model);
    return HMMEDA_OK;
}

void hmm_tables_fill_arrivals(hmm_tables *tables) {
    const double *transitions = tables->values + transitions_at(tables);
    for (size_t to = 0; to < tables->states; to++) {
        for (size_t from = 0; from < tables->stride; from++) {
            tables->arrivals[to * tables->stride + from] =
                from < tables->states ? transitions[from * tables->stride + to] : 0;
        }
    }
}

void hmm_tables_store(const hmm_tables *tables, const bool *emits, hmmeda_hmm *model) {
    size_t states = tables->states;
    size_t alphabet = (size_t)model->symbols;
    memcpy(model->initial, tables->values, states * sizeof(double));
    for (size_t state = 0; state < states; state++) {
        memcpy(model->transitions + state * states,
               tables->values + transitions_at(tables) + state * tables->stride,
               states * sizeof(double));
        if (emits[state]) {
            double *row = model->emissions + state * alphabet;
            const double *column = tables->values + emissions_at(tables) + state;
            memset(row, 0, alphabet * sizeof *row);
            for (size_t used = 0; used < tables->used_symbols; used++) {
                row[tables->symbol_of[used]] = column[used * tables->stride];
            }
        }
    }
}

hmmeda_status hmm_check_lattice(size_t states, size_t length, hmmeda_error *error) {
    if (length > HMM_MAX_LATTICE / states) {
        return FAIL(error, HMMEDA_ERROR_LIMIT,
                    "a sequence of %zu symbols is past the limit of %zu for %zu states", length,
                    HMM_MAX_LATTICE / states, states);
    }
    return HMMEDA_OK;
}
