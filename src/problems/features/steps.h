/* What the kernels of one vector level share. */
#ifndef HMMEDA_PROBLEMS_FEATURES_STEPS_H
#define HMMEDA_PROBLEMS_FEATURES_STEPS_H

#include "problems/features/neighbors.h"
#include "support/inlining.h"
#include "support/simd.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#define merge_points KERNEL_NAME(merge_points)
#define grow_tree KERNEL_NAME(grow_tree)

void merge_points(const neighbor_task *task, const sample *rows, point_set *set, workspace *work);
void grow_tree(const neighbor_task *task, workspace *work);

typedef uint32_t vuint32 __attribute__((vector_size(VECTOR_BYTES), may_alias));

#define PICK(type, mask, yes, no)                                                                  \
    ((type)(((mask) & (__typeof__(mask))(yes)) | (~(mask) & (__typeof__(mask))(no))))

/* C's vector extensions have no minimum, maximum or test of all lanes. No operand is NaN. */
#if VECTOR_BYTES == 64
#define vfloat_min _mm512_min_ps
#define vfloat_max _mm512_max_ps
#define multiply_add _mm512_fmadd_ps
#define any_at_most(a, b) (_mm512_cmp_ps_mask(a, b, _CMP_LE_OQ) != 0)
#elif VECTOR_BYTES == 32
#define vfloat_min _mm256_min_ps
#define vfloat_max _mm256_max_ps
#define multiply_add _mm256_fmadd_ps
#define any_at_most(a, b) (_mm256_movemask_ps((vfloat)((a) <= (b))) != 0)
#else
#define vfloat_min vquad_min
#define vfloat_max vquad_max
#define multiply_add(a, b, c) ((a) * (b) + (c))
#define any_at_most(a, b) vquad_any((a) <= (b))
#endif

#ifdef __x86_64__
#define vquad_min _mm_min_ps
#define vquad_max _mm_max_ps
#define vquad_any(mask) (_mm_movemask_ps((vquad)(mask)) != 0)
#else
static inline vquad vquad_min(vquad a, vquad b) {
    return PICK(vquad, a < b, a, b);
}

static inline vquad vquad_max(vquad a, vquad b) {
    return PICK(vquad, a > b, a, b);
}

static inline bool vquad_any(vquad_mask mask) {
    return (mask[0] | mask[1] | mask[2] | mask[3]) != 0;
}
#endif

#endif
