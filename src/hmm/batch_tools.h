/* What the two batch kernels share. */
#ifndef HMMEDA_HMM_BATCH_TOOLS_H
#define HMMEDA_HMM_BATCH_TOOLS_H

#include "hmm/kernel_tools.h"

#if VECTOR_BYTES == 64 || defined(__aarch64__)
enum { VECTOR_REGISTERS = 32 };
#else
enum { VECTOR_REGISTERS = 16 };
#endif

/* The size of the next tile, so that the last two come out about equal. */
INLINE size_t next_tile(size_t left, size_t largest) {
    return left <= largest ? left : left < 2 * largest ? (left + 1) / 2 : largest;
}

static inline void drain_sums(float *sums, size_t cells, double *gradient) {
    for (size_t cell = 0; cell < cells; cell++) {
        gradient[cell] += sums[cell];
        sums[cell] = 0;
    }
}

enum { FRACTION_BITS = 23, EXPONENT_BIAS = 127 };

/* These all take positive, normal values. */
INLINE vint32 binary_exponent(vfloat value) {
    return ((vint32)value >> FRACTION_BITS) - EXPONENT_BIAS;
}

INLINE vfloat power_of_two(vint32 exponent) {
    return (vfloat)((exponent + EXPONENT_BIAS) << FRACTION_BITS);
}

/* 2^(exponent - binary_exponent(value)), in two instructions. */
INLINE vfloat scale_to(int32_t exponent, vfloat value) {
    const uint32_t exponent_bits = 0xFFU << FRACTION_BITS;
    typedef uint32_t bits __attribute__((vector_size(VECTOR_BYTES)));
    return (vfloat)(((uint32_t)(exponent + 2 * EXPONENT_BIAS) << FRACTION_BITS) -
                    ((bits)value & exponent_bits));
}

#endif
