#include "hmm/wide.h"

#include <math.h>

enum { EXPONENT_BITS = 512 };

static const wide ZERO = {0, INT64_MIN / 4};
static const wide ONE = {1, 0};

/* Fractions stay between 2^-256 and 2^256, so that a product of two fits a double. */
static inline wide balanced(double fraction, int64_t exponent) {
    if (fraction == 0) {
        return ZERO;
    }
    for (; fraction < 0x1p-256; exponent--) {
        fraction *= 0x1p512;
    }
    for (; fraction > 0x1p256; exponent++) {
        fraction *= 0x1p-512;
    }
    return (wide){fraction, exponent};
}

static inline wide times(wide left, wide right) {
    return balanced(left.fraction * right.fraction, left.exponent + right.exponent);
}

static inline wide scaled(wide value, double probability) {
    return times(value, balanced(probability, 0));
}

static inline wide plus(wide left, wide right) {
    wide large = left.exponent >= right.exponent ? left : right;
    wide small = left.exponent >= right.exponent ? right : left;
    int64_t gap = large.exponent - small.exponent;
    double unit = gap == 0 ? 1 : gap == 1 ? 0x1p-512 : 0;
    return balanced(large.fraction + small.fraction * unit, large.exponent);
}

/* For values up to about 1. */
static inline double narrowed(wide value) {
    return value.exponent == 0    ? value.fraction
           : value.exponent == -1 ? value.fraction * 0x1p-512
                                  : 0;
}

static double logarithm(wide value) {
    return log(value.fraction) + (double)value.exponent * EXPONENT_BITS * M_LN2;
}

/* Fills the row that follows `previous`, which is NULL at the start, and returns its sum. */
static wide advance(const hmm_tables *tables, const wide *previous, int32_t symbol, wide *row) {
    const double *emissions = tables->values + symbol_at(tables, symbol);
    wide total = ZERO;
    for (size_t to = 0; to < tables->states; to++) {
        const double *arrivals = tables->values + transitions_at(tables) + to;
        wide sum = previous == NULL ? balanced(tables->values[to], 0) : ZERO;
        for (size_t from = 0; previous != NULL && from < tables->states; from++) {
            if (arrivals[from * tables->stride] > 0) {
                sum = plus(sum, scaled(previous[from], arrivals[from * tables->stride]));
            }
        }
        row[to] = scaled(sum, emissions[to]);
        total = plus(total, row[to]);
    }
    return total;
}

/* Position p goes to row `p & wrap`. */
static wide forward(const hmm_tables *tables, const int32_t *symbols, size_t length, wide *rows,
                    size_t wrap) {
    const wide *previous = NULL;
    wide total = ONE;
    for (size_t position = 0; position < length && total.fraction > 0; position++) {
        wide *row = rows + (position & wrap) * tables->states;
        total = advance(tables, previous, symbols[position], row);
        previous = row;
    }
    return total;
}

static bool is_emitted(const hmm_tables *tables, int32_t symbol) {
    const double *emissions = tables->values + symbol_at(tables, symbol);
    for (size_t state = 0; state < tables->states; state++) {
        if (emissions[state] > 0) {
            return true;
        }
    }
    return false;
}

double wide_score(const hmm_tables *tables, const int32_t *symbols, size_t length, wide *rows) {
    /* The usual reason to be here is a symbol that training never saw, and that is quick to find.
     */
    for (size_t position = 0; position < length; position++) {
        if (!is_emitted(tables, symbols[position])) {
            return -INFINITY;
        }
    }
    return logarithm(forward(tables, symbols, length, rows, 1));
}

/* Counts the transitions into a position, and steps `beta` back to the one before. */
static void retreat(const hmm_tables *tables, const wide *alpha, const wide *onward, double weight,
                    wide *beta, double *counts) {
    for (size_t from = 0; from < tables->states; from++) {
        size_t row = transitions_at(tables) + from * tables->stride;
        beta[from] = ZERO;
        for (size_t to = 0; to < tables->states; to++) {
            if (tables->values[row + to] > 0) {
                wide rest = scaled(onward[to], tables->values[row + to]);
                beta[from] = plus(beta[from], rest);
                counts[row + to] += weight * narrowed(times(alpha[from], rest));
            }
        }
    }
}

double wide_count(const hmm_tables *tables, const int32_t *symbols, size_t length, double weight,
                  wide *lattice, double *counts) {
    size_t states = tables->states;
    wide total = forward(tables, symbols, length, lattice, SIZE_MAX);
    if (total.fraction == 0) {
        return -INFINITY;
    }
    wide *beta = lattice + length * states;
    wide *onward = beta + states;
    for (size_t state = 0; state < states; state++) {
        beta[state] = (wide){1 / total.fraction, -total.exponent};
    }
    for (size_t position = length; position-- > 0;) {
        const wide *alpha = lattice + position * states;
        size_t row = symbol_at(tables, symbols[position]);
        for (size_t state = 0; state < states; state++) {
            double visits = weight * narrowed(times(alpha[state], beta[state]));
            counts[row + state] += visits;
            counts[state] += position == 0 ? visits : 0;
            onward[state] = scaled(beta[state], tables->values[row + state]);
        }
        if (position > 0) {
            retreat(tables, alpha - states, onward, weight, beta, counts);
        }
    }
    return logarithm(total);
}
