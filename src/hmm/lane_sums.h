/* How the lane kernel looks up emissions, and sums the derivatives of all lanes. */
#ifndef HMMEDA_HMM_LANE_SUMS_H
#define HMMEDA_HMM_LANE_SUMS_H

#include "hmm/lane_vectors.h"
#include "hmm/tables.h"

enum { CHAIN_TILE = VECTOR_REGISTERS == 32 ? 16 : 12, PAIR_TILE = VECTOR_REGISTERS == 32 ? 6 : 3 };

/* Up to this many symbols, comparing with each is cheaper than transposing. */
enum { FEW_SYMBOLS = 4 };

/* A "column" is a vector for each state, padded to a multiple of four. */
INLINE size_t column_size(size_t states) {
    return states + -states % 4;
}

typedef struct emission_table {
    const float *values;
    size_t stride;
    size_t symbols;
    vfloat *by_state; /* for few symbols: each state's values, in the first lanes of a vector */
    float *sums;      /* laid out like the values; for few symbols, a column for each */
} emission_table;

static inline size_t emission_sums_size(const hmm_tables *tables) {
    return tables->used_symbols <= FEW_SYMBOLS
               ? FEW_SYMBOLS * column_size(tables->states) * FLOAT_LANES
               : tables->used_symbols * tables->stride;
}

static inline void fill_by_state(emission_table table, size_t states) {
    for (size_t row = 0; table.symbols <= FEW_SYMBOLS && row < table.symbols; row++) {
        for (size_t state = 0; state < states; state++) {
            table.by_state[state][row] = table.values[row * table.stride + state];
        }
    }
}

INLINE void look_up_emissions(emission_table table, size_t states, const int32_t *rows,
                              vfloat *column) {
    if (QUADS > 1 && table.symbols <= FEW_SYMBOLS) {
        vint32 symbols = *(const vint32 *)rows;
        for (size_t state = 0; state < states; state++) {
            column[state] = permute(table.by_state[state], symbols);
        }
        return;
    }
    size_t quads = column_size(states) / 4;
    size_t first = 0;
    for (; quads >= QUADS; quads -= QUADS, first += FLOAT_LANES) {
        gather_tile(table.values + first, table.stride, rows, QUADS, column + first);
    }
    UNROLLED for (size_t rest = 1; rest < QUADS; rest++) {
        if (quads == rest) {
            gather_tile(table.values + first, table.stride, rows, rest, column + first);
        }
    }
}

INLINE void add_emissions(emission_table table, size_t states, const int32_t *rows,
                          const vfloat *column) {
    if (table.symbols <= FEW_SYMBOLS) {
        vint32 symbols = *(const vint32 *)rows;
        for (size_t state = 0; state < states; state++) {
            vfloat visits = column[state];
            UNROLLED for (int32_t row = 0; row < FEW_SYMBOLS; row++) {
                vfloat *sum = (vfloat *)table.sums + row * column_size(states) + state;
                *sum += visits * (vfloat)((symbols == row) & (vint32)vfloat_splat(1));
            }
        }
        return;
    }
    size_t quads = column_size(states) / 4;
    size_t first = 0;
    for (; quads >= QUADS; quads -= QUADS, first += FLOAT_LANES) {
        scatter_tile(table.sums + first, table.stride, rows, QUADS, column + first);
    }
    UNROLLED for (size_t rest = 1; rest < QUADS; rest++) {
        if (quads == rest) {
            scatter_tile(table.sums + first, table.stride, rows, rest, column + first);
        }
    }
}

/* Adds the sum over the lanes to a row of the gradient, and clears the column. */
static inline void drain_column(vfloat *column, size_t states, double *row) {
    for (size_t state = 0; state < states; state += 4) {
        add_four_sums(row + state, column + state);
    }
    memset(column, 0, column_size(states) * sizeof *column);
}

static inline void drain_emissions(emission_table table, size_t states, double *gradient) {
    if (table.symbols <= FEW_SYMBOLS) {
        for (size_t row = 0; row < table.symbols; row++) {
            drain_column((vfloat *)table.sums + row * column_size(states), states,
                         gradient + row * table.stride);
        }
        return;
    }
    drain_sums(table.sums, table.symbols * table.stride, gradient);
}

/* Pairs of columns, `pitch` vectors apart, whose outer products are still to be summed. */
typedef struct column_pairs {
    vfloat *sources;
    vfloat *targets;
    size_t pitch;
    size_t count;
} column_pairs;

INLINE void add_pair_tile(column_pairs pairs, size_t height, size_t width, double *gradient,
                          size_t stride) {
    vfloat sums[PAIR_TILE][4];
    UNROLLED for (size_t from = 0; from < height; from++) {
        UNROLLED for (size_t to = 0; to < 4; to++) {
            sums[from][to] = (vfloat){0};
        }
    }
    for (size_t at = 0; at < pairs.count * pairs.pitch; at += pairs.pitch) {
        UNROLLED for (size_t to = 0; to < width; to++) {
            UNROLLED for (size_t from = 0; from < height; from++) {
                sums[from][to] += pairs.sources[at + from] * pairs.targets[at + to];
            }
        }
    }
    UNROLLED for (size_t from = 0; from < height; from++) {
        add_four_sums(gradient + from * stride, sums[from]);
    }
}

INLINE void add_pair_band(column_pairs pairs, size_t height, size_t states, double *gradient,
                          size_t stride) {
    for (; states >= 4; states -= 4, pairs.targets += 4, gradient += 4) {
        add_pair_tile(pairs, height, 4, gradient, stride);
    }
    UNROLLED for (size_t width = 1; width < 4; width++) {
        if (states == width) {
            add_pair_tile(pairs, height, width, gradient, stride);
        }
    }
}

static void add_pairs(column_pairs pairs, size_t states, double *gradient, size_t stride) {
    for (size_t left = states; left > 0;) {
        size_t tile = next_tile(left, PAIR_TILE);
        UNROLLED for (size_t height = 1; height <= PAIR_TILE; height++) {
            if (tile == height) {
                add_pair_band(pairs, height, states, gradient, stride);
            }
        }
        pairs.sources += tile;
        gradient += tile * stride;
        left -= tile;
    }
}

#endif
