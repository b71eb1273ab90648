/* Vector types for the level that a *_kernel.c source is being compiled for. */
#ifndef HMMEDA_SUPPORT_SIMD_H
#define HMMEDA_SUPPORT_SIMD_H

#include <stdint.h>
#include <string.h>

#if defined(HMMEDA_KERNEL_avx512)
#define VECTOR_BYTES 64
#define KERNEL_NAME(name) name##_avx512
#elif defined(HMMEDA_KERNEL_avx2)
#define VECTOR_BYTES 32
#define KERNEL_NAME(name) name##_avx2
#else
#define VECTOR_BYTES 16
#define KERNEL_NAME(name) name##_baseline
#endif

enum { FLOAT_LANES = VECTOR_BYTES / 4, DOUBLE_LANES = VECTOR_BYTES / 8 };

typedef float vfloat __attribute__((vector_size(VECTOR_BYTES), may_alias));
typedef double vdouble __attribute__((vector_size(VECTOR_BYTES), may_alias));
typedef int32_t vint32 __attribute__((vector_size(VECTOR_BYTES), may_alias));
typedef int64_t vint64 __attribute__((vector_size(VECTOR_BYTES), may_alias));

static inline vfloat vfloat_load(const float *source) {
    vfloat loaded;
    memcpy(&loaded, source, sizeof loaded);
    return loaded;
}

static inline void vfloat_store(float *target, vfloat value) {
    memcpy(target, &value, sizeof value);
}

/* Subtracting +0 changes no value, not even -0, so this compiles to a plain broadcast. */
static inline vfloat vfloat_splat(float value) {
    return value - (vfloat){0};
}

/* Adds halves until one lane is left. */
static inline float vfloat_sum(vfloat value) {
    typedef float quad __attribute__((vector_size(16)));
    union {
        vfloat whole;
        quad parts[VECTOR_BYTES / 16];
    } split = {value};
#if VECTOR_BYTES == 64
    quad sum = (split.parts[0] + split.parts[2]) + (split.parts[1] + split.parts[3]);
#elif VECTOR_BYTES == 32
    quad sum = split.parts[0] + split.parts[1];
#else
    quad sum = split.parts[0];
#endif
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

#endif
