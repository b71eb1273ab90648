/* The two inner loops of drawing from an HMM. Rows are aligned, and padded with zeros to `stride`.
 */
#ifndef HMMEDA_ALGORITHMS_ADAPTIVE_GUIDE_KERNEL_H
#define HMMEDA_ALGORITHMS_ADAPTIVE_GUIDE_KERNEL_H

#include <stdint.h>

#include "support/cpu.h"

typedef struct guide_kernel {
    /* `sum` gets the sum of `count` rows, each times its weight, scaled to a total of 1. */
    void (*blend)(float *sum, const float *rows, const float *weights, int32_t count,
                  int32_t stride);
    /* The index at `share` of the running total of one[i] * other[i]; -1 if the total is 0. */
    int32_t (*pick)(const float *one, const float *other, int32_t stride, float share);
} guide_kernel;

KERNEL_DECLARE(guide_kernel, guide_functions);

#endif
