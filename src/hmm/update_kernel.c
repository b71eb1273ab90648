#include "hmm/update.h"

#include <math.h>

#include "hmm/kernel_tools.h"

static void narrow(float *target, const double *source, size_t cells) {
    unsigned mode = flush_subnormals();
    for (size_t cell = 0; cell < cells; cell++) {
        target[cell] = (float)source[cell];
    }
    restore_subnormals(mode);
}

static void multiply(double *target, const double *factors, size_t cells) {
    unsigned mode = flush_subnormals();
    for (size_t cell = 0; cell < cells; cell++) {
        target[cell] *= factors[cell];
    }
    restore_subnormals(mode);
}

static void add(double *target, const double *terms, size_t cells) {
    for (size_t cell = 0; cell < cells; cell++) {
        target[cell] += terms[cell];
    }
}

static void normalize_row(double *values, const double *counts, size_t stride, double least) {
    vdouble sums = {0};
    for (size_t first = 0; first < stride; first += DOUBLE_LANES) {
        sums += *(const vdouble *)(counts + first);
    }
    double sum = vdouble_sum(sums);
    for (size_t first = 0; sum > least && first < stride; first += DOUBLE_LANES) {
        *(vdouble *)(values + first) = *(const vdouble *)(counts + first) / sum;
    }
}

/* A state's emissions are a column, so a vector holds those of several states. */
static void normalize_columns(hmm_tables *tables, size_t first, const double *counts, double least,
                              bool *emits) {
    size_t start = emissions_at(tables) + first;
    size_t end = tables->cells;
    size_t stride = tables->stride;
    double *values = tables->values;
    vdouble sums = {0};
    for (size_t cell = start; cell < end; cell += stride) {
        sums += *(const vdouble *)(counts + cell);
    }
    vdouble kept = {0};
    for (int lane = 0; lane < DOUBLE_LANES; lane++) {
        emits[first + lane] |= sums[lane] > least;
        kept[lane] = sums[lane] <= least;
        sums[lane] = sums[lane] > least ? sums[lane] : INFINITY;
    }
    for (size_t cell = start; cell < end; cell += stride) {
        vdouble *value = (vdouble *)(values + cell);
        *value = *value * kept + *(const vdouble *)(counts + cell) / sums;
    }
}

static void normalize(hmm_tables *tables, const double *counts, double least, bool *emits) {
    unsigned mode = flush_subnormals();
    for (size_t row = 0; row < emissions_at(tables); row += tables->stride) {
        normalize_row(tables->values + row, counts + row, tables->stride, least);
    }
    for (size_t first = 0; first < tables->states; first += DOUBLE_LANES) {
        normalize_columns(tables, first, counts, least, emits);
    }
    restore_subnormals(mode);
}

const update_kernel KERNEL_NAME(hmm_update) = {narrow, multiply, add, normalize};
