/* The loops behind solution keys. */
#ifndef HMMEDA_SPACE_KEY_KERNEL_H
#define HMMEDA_SPACE_KEY_KERNEL_H

#include <stdint.h>

#include "support/cpu.h"

enum { KEY_WORDS = 4 };

typedef struct key_sums {
    uint32_t words[KEY_WORDS];
} key_sums;

typedef struct key_kernels {
    /* Word w is the sum of symbols[i] * factors[i + w]: a Toeplitz hash, if factors are random. */
    key_sums (*weigh)(const int32_t *symbols, int32_t count, const uint32_t *factors);
    /* The position of the one 0. */
    int32_t (*find_zero)(const int32_t *symbols, int32_t count);
    void (*mirror)(int32_t *restrict target, const int32_t *restrict source, int32_t count);
} key_kernels;

KERNEL_DECLARE(key_kernels, key_kernels);

#endif
