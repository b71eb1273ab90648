/* What the HMM's kernels share. */
#ifndef HMMEDA_HMM_KERNEL_TOOLS_H
#define HMMEDA_HMM_KERNEL_TOOLS_H

#include "support/inlining.h"
#include "support/simd.h"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

/* A tile's size is a constant where it is called, so its loops unroll and its sums stay in
 * registers. With a sanitizer's checks in every copy, that would take minutes to compile. */
#ifdef SANITIZED
#define UNROLLED _Pragma("GCC unroll 1")
#elif defined(__clang__)
#pragma clang diagnostic ignored "-Wpass-failed" /* where a caller's size is not a constant */
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 32")
#endif

INLINE double vdouble_sum(vdouble value) {
    typedef double pair __attribute__((vector_size(16)));
    union {
        vdouble whole;
        pair parts[DOUBLE_LANES / 2];
    } split = {value};
    pair sum = split.parts[0];
    UNROLLED for (int part = 1; part < DOUBLE_LANES / 2; part++) {
        sum += split.parts[part];
    }
    return sum[0] + sum[1];
}

/* Many x86 cores take a hundred cycles over a subnormal number, and trained models are full of
 * them. Returns the mode to restore. */
static inline unsigned flush_subnormals(void) {
#ifdef __x86_64__
    enum { FLUSH_RESULTS = 0x8000, FLUSH_INPUTS = 0x40 };
    unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | FLUSH_RESULTS | FLUSH_INPUTS);
    return mode;
#else
    return 0;
#endif
}

static inline void restore_subnormals(unsigned mode) {
#ifdef __x86_64__
    _mm_setcsr(mode);
#else
    (void)mode;
#endif
}

#endif
