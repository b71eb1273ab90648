/* Operations across the lanes of vectors, for the kernel that keeps a sequence in each lane.
 * A quad is four neighbouring lanes: shuffles within quads are the cheapest at every level. */
#ifndef HMMEDA_HMM_LANE_VECTORS_H
#define HMMEDA_HMM_LANE_VECTORS_H

#include <math.h>

#include "hmm/batch_tools.h"

enum { QUADS = FLOAT_LANES / 4 };

#ifdef __clang__
#define SHUFFLE(left, right, ...) __builtin_shufflevector(left, right, __VA_ARGS__)
#else
#define SHUFFLE(left, right, ...) __builtin_shuffle(left, right, (vint32){__VA_ARGS__})
#endif

/* In these patterns 0 to 3 are lanes of the left vector's quad, and 4 to 7 of the right's. */
#define PICK(quad, lane) (4 * (quad) + (lane) % 4 + (lane) / 4 * FLOAT_LANES)
#define IN_QUAD(quad, a, b, c, d) PICK(quad, a), PICK(quad, b), PICK(quad, c), PICK(quad, d)
#define WHOLE_QUAD(quad) IN_QUAD(quad, 0, 1, 2, 3)
#if VECTOR_BYTES == 64
#define IN_EACH_QUAD(...)                                                                          \
    IN_QUAD(0, __VA_ARGS__), IN_QUAD(1, __VA_ARGS__), IN_QUAD(2, __VA_ARGS__),                     \
        IN_QUAD(3, __VA_ARGS__)
#elif VECTOR_BYTES == 32
#define IN_EACH_QUAD(...) IN_QUAD(0, __VA_ARGS__), IN_QUAD(1, __VA_ARGS__)
#else
#define IN_EACH_QUAD(...) IN_QUAD(0, __VA_ARGS__)
#endif

#if VECTOR_BYTES == 32
/* These are done by the load, where GCC would add a shuffle. */
#include <immintrin.h>
#define even_lanes_twice(value) ((vfloat)_mm256_moveldup_ps(value))
#define odd_lanes_twice(value) ((vfloat)_mm256_movehdup_ps(value))
#else
#define even_lanes_twice(value) SHUFFLE(value, value, IN_EACH_QUAD(0, 0, 2, 2))
#define odd_lanes_twice(value) SHUFFLE(value, value, IN_EACH_QUAD(1, 1, 3, 3))
#endif

/* Two values by turns, in all lanes. */
INLINE vfloat splat_two(const float *two) {
    int64_t both;
    memcpy(&both, two, sizeof both);
    return (vfloat)(both + (vint64){0});
}

/* Transposes the 2 x 2 matrix that two vectors hold in each two lanes. */
INLINE void transpose_within_twos(vfloat rows[2]) {
    vfloat evens = SHUFFLE(rows[0], rows[1], IN_EACH_QUAD(0, 4, 2, 6));
    rows[1] = SHUFFLE(rows[0], rows[1], IN_EACH_QUAD(1, 5, 3, 7));
    rows[0] = evens;
}

/* Transposes the 4 x 4 matrix that four vectors hold in each quad. */
INLINE void transpose_within_quads(vfloat rows[4]) {
    vfloat low01 = SHUFFLE(rows[0], rows[1], IN_EACH_QUAD(0, 4, 1, 5));
    vfloat high01 = SHUFFLE(rows[0], rows[1], IN_EACH_QUAD(2, 6, 3, 7));
    vfloat low23 = SHUFFLE(rows[2], rows[3], IN_EACH_QUAD(0, 4, 1, 5));
    vfloat high23 = SHUFFLE(rows[2], rows[3], IN_EACH_QUAD(2, 6, 3, 7));
    rows[0] = SHUFFLE(low01, low23, IN_EACH_QUAD(0, 1, 4, 5));
    rows[1] = SHUFFLE(low01, low23, IN_EACH_QUAD(2, 3, 6, 7));
    rows[2] = SHUFFLE(high01, high23, IN_EACH_QUAD(0, 1, 4, 5));
    rows[3] = SHUFFLE(high01, high23, IN_EACH_QUAD(2, 3, 6, 7));
}

/* Quad q of vector v changes places with quad v of vector q. */
INLINE void transpose_quads(vfloat rows[QUADS]) {
#if VECTOR_BYTES == 64
#define OF_QUADS(a, b, c, d) WHOLE_QUAD(a), WHOLE_QUAD(b), WHOLE_QUAD(c), WHOLE_QUAD(d)
    vfloat low01 = SHUFFLE(rows[0], rows[1], OF_QUADS(0, 1, 4, 5));
    vfloat high01 = SHUFFLE(rows[0], rows[1], OF_QUADS(2, 3, 6, 7));
    vfloat low23 = SHUFFLE(rows[2], rows[3], OF_QUADS(0, 1, 4, 5));
    vfloat high23 = SHUFFLE(rows[2], rows[3], OF_QUADS(2, 3, 6, 7));
    rows[0] = SHUFFLE(low01, low23, OF_QUADS(0, 2, 4, 6));
    rows[1] = SHUFFLE(low01, low23, OF_QUADS(1, 3, 5, 7));
    rows[2] = SHUFFLE(high01, high23, OF_QUADS(0, 2, 4, 6));
    rows[3] = SHUFFLE(high01, high23, OF_QUADS(1, 3, 5, 7));
#elif VECTOR_BYTES == 32
    vfloat low = SHUFFLE(rows[0], rows[1], WHOLE_QUAD(0), WHOLE_QUAD(2));
    rows[1] = SHUFFLE(rows[0], rows[1], WHOLE_QUAD(1), WHOLE_QUAD(3));
    rows[0] = low;
#else
    (void)rows;
#endif
}

/* Each lane has its own row of the table. Column c of all of them becomes `columns[c]`, for the
 * first 4 x `quads` columns. */
INLINE void gather_tile(const float *table, size_t stride, const int32_t *rows, size_t quads,
                        vfloat *columns) {
    vfloat parts[4][QUADS];
    UNROLLED for (size_t lane = 0; lane < 4; lane++) {
        UNROLLED for (size_t quad = 0; quad < QUADS; quad++) {
            parts[lane][quad] = *(const vfloat *)(table + (size_t)rows[4 * quad + lane] * stride);
        }
        transpose_quads(parts[lane]);
    }
    UNROLLED for (size_t quad = 0; quad < quads; quad++) {
        vfloat four[4] = {parts[0][quad], parts[1][quad], parts[2][quad], parts[3][quad]};
        transpose_within_quads(four);
        UNROLLED for (size_t column = 0; column < 4; column++) {
            columns[4 * quad + column] = four[column];
        }
    }
}

/* The reverse, adding to the table. */
INLINE void scatter_tile(float *table, size_t stride, const int32_t *rows, size_t quads,
                         const vfloat *columns) {
    vfloat parts[QUADS][4];
    UNROLLED for (size_t quad = 0; quad < QUADS; quad++) {
        UNROLLED for (size_t column = 0; column < 4; column++) {
            parts[quad][column] = quad < quads ? columns[4 * quad + column] : (vfloat){0};
        }
        transpose_within_quads(parts[quad]);
    }
    UNROLLED for (size_t lane = 0; lane < 4; lane++) {
        vfloat whole[QUADS];
        UNROLLED for (size_t quad = 0; quad < QUADS; quad++) {
            whole[quad] = parts[quad][lane];
        }
        transpose_quads(whole);
        UNROLLED for (size_t quad = 0; quad < QUADS; quad++) {
            *(vfloat *)(table + (size_t)rows[4 * quad + lane] * stride) += whole[quad];
        }
    }
}

/* Adds the sum of each of four vectors to its own target. */
INLINE void add_four_sums(double *targets, const vfloat four[4]) {
    typedef float quad __attribute__((vector_size(16)));
    vfloat first = SHUFFLE(four[0], four[1], IN_EACH_QUAD(0, 4, 1, 5)) +
                   SHUFFLE(four[0], four[1], IN_EACH_QUAD(2, 6, 3, 7));
    vfloat second = SHUFFLE(four[2], four[3], IN_EACH_QUAD(0, 4, 1, 5)) +
                    SHUFFLE(four[2], four[3], IN_EACH_QUAD(2, 6, 3, 7));
    union {
        vfloat whole;
        quad parts[QUADS];
    } split = {SHUFFLE(first, second, IN_EACH_QUAD(0, 1, 4, 5)) +
               SHUFFLE(first, second, IN_EACH_QUAD(2, 3, 6, 7))};
    quad sums = split.parts[0];
    UNROLLED for (size_t part = 1; part < QUADS; part++) {
        sums += split.parts[part];
    }
    typedef double four_doubles __attribute__((vector_size(32), may_alias));
    *(four_doubles *)targets += __builtin_convertvector(sums, four_doubles);
}

INLINE vfloat choose(vint32 mask, vfloat if_set, vfloat otherwise) {
    return (vfloat)((mask & (vint32)if_set) | (~mask & (vint32)otherwise));
}

/* Lane l of the result is lane `indices[l]` of the table. SSE2 has no instruction for it. */
INLINE vfloat permute(vfloat table, vint32 indices) {
#ifdef __clang__
    return __builtin_shufflevector(table, indices);
#else
    return __builtin_shuffle(table, indices);
#endif
}

/* The natural logarithm of what is left of each value once `exponent` is set to its nearest power
 * of two, by the series of 2 atanh. */
INLINE vfloat split_logarithm(vfloat value, vint32 *exponent) {
    *exponent = binary_exponent(value * (float)M_SQRT2);
    vfloat fraction = value * power_of_two(-*exponent);
    vfloat ratio = (fraction - 1) / (fraction + 1);
    vfloat square = ratio * ratio;
    return ratio *
           (2 + square * (2.F / 3 + square * (2.F / 5 + square * (2.F / 7 + square * (2.F / 9)))));
}

#endif
