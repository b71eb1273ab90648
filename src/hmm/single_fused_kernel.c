#include "hmm/single.h"

#include <math.h>

#include "hmm/kernel_tools.h"

/* The forward values are rescaled to about 2^TOP_EXPONENT whenever their sum falls below LOW. */
enum { TOP_EXPONENT = 500 };
static const double TOP = 0x1p500;
static const double LOW = 0x1p300;
/* More than underflow can take from one forward value in one step. */
static const double LOSS = 0x1p-400;
/* A sum below this is lost in that. */
static const double HOPELESS = 0x1p-340;

enum { TILE_VECTORS = 4, MAX_CHAINS = 2 };

typedef enum product_kind { SUM_OF_PRODUCTS, ADD_SUM_OF_PRODUCTS, MAX_OF_SUMS } product_kind;

/* A product of `chains` row vectors and a matrix. Entry r of vector c is at
 * `left[c * chain_pitch + r * entry_pitch]`. The results are `stride` apart. */
typedef struct product {
    product_kind kind;
    size_t chains;
    const double *left;
    size_t chain_pitch;
    size_t entry_pitch;
    const double *matrix;
    size_t rows;
    size_t stride;
    double *result;
} product;

INLINE vdouble *vector_at(const double *row, size_t index) {
    return (vdouble *)row + index;
}

INLINE vdouble larger(vdouble left, vdouble right) {
    vdouble result = left;
    for (int lane = 0; lane < DOUBLE_LANES; lane++) {
        result[lane] = left[lane] > right[lane] ? left[lane] : right[lane];
    }
    return result;
}

INLINE void multiply_tile(product job, size_t first, size_t width) {
    vdouble sums[MAX_CHAINS][TILE_VECTORS];
    UNROLLED for (size_t chain = 0; chain < job.chains; chain++) {
        UNROLLED for (size_t part = 0; part < width; part++) {
            vdouble term = *vector_at(job.matrix, first + part);
            double factor = job.left[chain * job.chain_pitch];
            sums[chain][part] = job.kind == MAX_OF_SUMS ? factor + term : factor * term;
        }
    }
    for (size_t row = 1; row < job.rows; row++) {
        UNROLLED for (size_t chain = 0; chain < job.chains; chain++) {
            double factor = job.left[chain * job.chain_pitch + row * job.entry_pitch];
            UNROLLED for (size_t part = 0; part < width; part++) {
                vdouble term = *vector_at(job.matrix + row * job.stride, first + part);
                if (job.kind == MAX_OF_SUMS) {
                    sums[chain][part] = larger(sums[chain][part], factor + term);
                } else {
                    sums[chain][part] += factor * term;
                }
            }
        }
    }
    UNROLLED for (size_t chain = 0; chain < job.chains; chain++) {
        UNROLLED for (size_t part = 0; part < width; part++) {
            vdouble *result = vector_at(job.result + chain * job.stride, first + part);
            if (job.kind == ADD_SUM_OF_PRODUCTS) {
                sums[chain][part] += *result;
            }
            *result = sums[chain][part];
        }
    }
}

INLINE void multiply(product job, size_t vectors) {
    size_t first = 0;
    for (; first + TILE_VECTORS <= vectors; first += TILE_VECTORS) {
        multiply_tile(job, first, TILE_VECTORS);
    }
    UNROLLED for (size_t width = 1; width < TILE_VECTORS; width++) {
        if (vectors - first == width) {
            multiply_tile(job, first, width);
        }
    }
}

INLINE size_t vector_count(const hmm_tables *tables) {
    return (tables->states + DOUBLE_LANES - 1) / DOUBLE_LANES;
}

/* Moves consecutive rows through a square matrix. */
INLINE void step(const hmm_tables *tables, product_kind kind, size_t chains, const double *rows,
                 const double *matrix, double *result) {
    size_t stride = tables->stride;
    multiply((product){kind, chains, rows, stride, 1, matrix, tables->states, stride, result},
             vector_count(tables));
}

INLINE void store_unaligned(double *row, size_t index, vdouble value) {
    memcpy(row + index * DOUBLE_LANES, &value, sizeof value);
}

/* Multiplies by a power of two that brings `sum` to the top, and returns it. */
static double rescale(double *values, size_t count, double sum, int64_t *exponent) {
    int shift = TOP_EXPONENT - 1 - ilogb(sum);
    double scale = ldexp(1, shift);
    for (size_t index = 0; index < count; index++) {
        values[index] *= scale;
    }
    *exponent -= shift;
    return scale;
}

typedef struct forward_end {
    double sum;
    double log_likelihood;
} forward_end;

/* Beside the forward values runs a second chain, which gains at each step all that underflow could
 * have taken from the first. If it ends negligible, nothing that matters was lost. The lattice, if
 * any, gets each position's values before its emission, and then the scale applied after. */
INLINE forward_end forward(hmm_tables tables, const int32_t *symbols, size_t length, double *rows,
                           double *lattice) {
    size_t vectors = vector_count(&tables);
    double *alpha = rows;
    double *doubt = alpha + tables.stride;
    double *reached = doubt + tables.stride;
    double *reached_doubt = reached + tables.stride;
    for (size_t index = 0; index < tables.stride; index++) {
        reached[index] = TOP * tables.values[index];
        reached_doubt[index] = alpha[index] = doubt[index] = 0;
    }
    int64_t exponent = -TOP_EXPONENT;
    double sum = 0;
    for (size_t position = 0; position < length; position++) {
        if (position > 0) {
            step(&tables, SUM_OF_PRODUCTS, 2, alpha, tables.values + transitions_at(&tables),
                 reached);
        }
        const double *emissions = tables.values + symbol_at(&tables, symbols[position]);
        vdouble sums = {0};
        for (size_t index = 0; index < vectors; index++) {
            vdouble emission = *vector_at(emissions, index);
            vdouble value = *vector_at(reached, index);
            *vector_at(alpha, index) = value * emission;
            *vector_at(doubt, index) = *vector_at(reached_doubt, index) * emission + LOSS;
            sums += *vector_at(alpha, index);
            if (lattice != NULL) {
                store_unaligned(lattice + position * (tables.states + 1), index, value);
            }
        }
        sum = vdouble_sum(sums);
        double scale = 1;
        if (sum < LOW) {
            if (sum < HOPELESS) {
                return (forward_end){0, NAN};
            }
            scale = rescale(alpha, 2 * tables.stride, sum, &exponent);
            sum *= scale;
        }
        if (lattice != NULL) {
            lattice[position * (tables.states + 1) + tables.states] = scale;
        }
    }
    double lost = 0;
    for (size_t state = 0; state < tables.states; state++) {
        lost += doubt[state];
    }
    int shift = 0;
    double fraction = frexp(sum, &shift);
    double result = log(2 * fraction) + (double)(exponent + shift - 1) * M_LN2;
    return (forward_end){sum, lost <= sum * 0x1p-53 ? result : NAN};
}

static double score(const hmm_tables *tables, const int32_t *symbols, size_t length, double *rows) {
    unsigned mode = flush_subnormals();
    double result = forward(*tables, symbols, length, rows, NULL).log_likelihood;
    restore_subnormals(mode);
    return result;
}

/* Adds the outer product of each of `count` pairs of rows. */
static void add_transitions(const hmm_tables *tables, const double *alphas, const double *onwards,
                            size_t count, double *gradient) {
    size_t stride = tables->stride;
    product job = {ADD_SUM_OF_PRODUCTS, 2, alphas, 1, stride, onwards, count, stride, NULL};
    job.result = gradient + transitions_at(tables);
    for (size_t pair = 0; pair < tables->states / 2; pair++) {
        multiply(job, vector_count(tables));
        job.left += 2;
        job.result += 2 * stride;
    }
    if (tables->states % 2 == 1) {
        job.chains = 1;
        multiply(job, vector_count(tables));
    }
}

/* A lattice's row runs into the next, so lanes past the last state are cleared. */
INLINE vdouble load_lattice(const hmm_tables *tables, const double *row, size_t index) {
    vint64 bits;
    vint64 states = {0};
    memcpy(&bits, row + index * DOUBLE_LANES, sizeof bits);
    UNROLLED for (int lane = 0; lane < DOUBLE_LANES; lane++) {
        states[lane] = lane;
    }
    return (vdouble)(bits & ((states - (int64_t)(tables->states - index * DOUBLE_LANES)) >> 63));
}

static void backward(hmm_tables tables, const int32_t *symbols, size_t length, double last_beta,
                     double *rows, const double *lattice, double *gradient) {
    size_t stride = tables.stride;
    size_t vectors = vector_count(&tables);
    double *beta = rows;
    double *alphas = beta + stride;
    double *onwards = alphas + (SINGLE_BLOCK + 1) * stride;
    for (size_t index = 0; index < stride; index++) {
        beta[index] = last_beta;
    }
    /* Row r of `onwards` pairs with row r + 1 of `alphas`, which is a position earlier. */
    size_t filled = 0;
    for (size_t position = length; position-- > 0; filled++) {
        const double *row = lattice + position * (tables.states + 1);
        size_t emissions = symbol_at(&tables, symbols[position]);
        double scale = row[tables.states];
        double *onward = onwards + filled * stride;
        for (size_t index = 0; index < vectors; index++) {
            vdouble reached = load_lattice(&tables, row, index);
            vdouble emission = *vector_at(tables.values + emissions, index);
            vdouble later = *vector_at(beta, index) * scale;
            *vector_at(onward, index) = later * emission;
            *vector_at(alphas + filled * stride, index) = reached * emission * scale;
            *vector_at(gradient + emissions, index) += reached * later;
        }
        if (position > 0) {
            step(&tables, SUM_OF_PRODUCTS, 1, onward, tables.arrivals, beta);
        }
        if (filled == SINGLE_BLOCK || (position == 0 && filled > 0)) {
            add_transitions(&tables, alphas + stride, onwards, filled, gradient);
            memcpy(onwards, onward, vectors * sizeof(vdouble));
            filled = 0;
        }
    }
    for (size_t index = 0; index < vectors; index++) {
        *vector_at(gradient, index) += TOP * *vector_at(onwards, index);
    }
}

static double differentiate(const hmm_tables *tables, const int32_t *symbols, size_t length,
                            double weight, double *rows, double *lattice, double *gradient) {
    unsigned mode = flush_subnormals();
    forward_end end = forward(*tables, symbols, length, rows, lattice);
    if (!isnan(end.log_likelihood)) {
        backward(*tables, symbols, length, weight / end.sum, rows, lattice, gradient);
    }
    restore_subnormals(mode);
    return end.log_likelihood;
}

static void best_scores(const hmm_tables *source, const int32_t *symbols, size_t length,
                        double *rows, double *lattice) {
    hmm_tables tables = *source;
    double *best = rows;
    double *reached = rows + tables.stride;
    memcpy(reached, tables.values, tables.stride * sizeof *reached);
    for (size_t position = 0; position < length; position++) {
        const double *emissions = tables.values + symbol_at(&tables, symbols[position]);
        for (size_t index = 0; index < vector_count(&tables); index++) {
            vdouble value = *vector_at(reached, index) + *vector_at(emissions, index);
            *vector_at(best, index) = value;
            store_unaligned(lattice + position * tables.states, index, value);
        }
        step(&tables, MAX_OF_SUMS, 1, best, tables.values + transitions_at(&tables), reached);
    }
}

const single_kernel KERNEL_NAME(hmm_single) = {score, differentiate, best_scores};
