#include "space/key_kernel.h"

#include "support/simd.h"

static key_sums weigh(const int32_t *symbols, int32_t count, const uint32_t *factors) {
    uint32_t first = 0;
    uint32_t second = 0;
    uint32_t third = 0;
    uint32_t fourth = 0;
    for (int32_t position = 0; position < count; position++) {
        uint32_t symbol = (uint32_t)symbols[position];
        first += symbol * factors[position];
        second += symbol * factors[position + 1];
        third += symbol * factors[position + 2];
        fourth += symbol * factors[position + 3];
    }
    return (key_sums){{first, second, third, fourth}};
}

static int32_t find_zero(const int32_t *symbols, int32_t count) {
    int32_t found = 0;
    for (int32_t position = 0; position < count; position++) {
        found |= -(symbols[position] == 0) & position;
    }
    return found;
}

static void mirror(int32_t *restrict target, const int32_t *restrict source, int32_t count) {
    for (int32_t position = 0; position < count; position++) {
        target[position] = source[count - 1 - position];
    }
}

const key_kernels KERNEL_NAME(key_kernels) = {weigh, find_zero, mirror};
