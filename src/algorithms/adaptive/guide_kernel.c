#include "algorithms/adaptive/guide_kernel.h"

#include "support/simd.h"

static void blend(float *sum, const float *rows, const float *weights, int32_t count,
                  int32_t stride) {
    vfloat total = {0};
    for (int32_t lane = 0; lane < stride; lane += FLOAT_LANES) {
        /* Two sums, since each addition waits for the one before. */
        vfloat even = {0};
        vfloat odd = {0};
        int32_t row = 0;
        for (; row + 1 < count; row += 2) {
            even += weights[row] * vfloat_load(rows + row * stride + lane);
            odd += weights[row + 1] * vfloat_load(rows + (row + 1) * stride + lane);
        }
        if (row < count) {
            even += weights[row] * vfloat_load(rows + row * stride + lane);
        }
        vfloat_store(sum + lane, even + odd);
        total += even + odd;
    }
    float scale = 1 / (vfloat_sum(total) + 1e-30F);
    for (int32_t lane = 0; lane < stride; lane += FLOAT_LANES) {
        vfloat_store(sum + lane, scale * vfloat_load(sum + lane));
    }
}

static int32_t pick(const float *one, const float *other, int32_t stride, float share) {
    vfloat total = {0};
    for (int32_t lane = 0; lane < stride; lane += FLOAT_LANES) {
        total += vfloat_load(one + lane) * vfloat_load(other + lane);
    }
    float left = share * vfloat_sum(total);
    int32_t lane = 0;
    for (; lane + FLOAT_LANES < stride; lane += FLOAT_LANES) {
        float part = vfloat_sum(vfloat_load(one + lane) * vfloat_load(other + lane));
        if (left < part) {
            break;
        }
        left -= part;
    }
    vfloat weights = vfloat_load(one + lane) * vfloat_load(other + lane);
    int32_t passed = 0;
    for (int32_t index = 0; index < FLOAT_LANES; index++) {
        left -= weights[index];
        passed += left >= 0;
    }
    return passed < FLOAT_LANES ? lane + passed : -1;
}

const guide_kernel KERNEL_NAME(guide_functions) = {blend, pick};
