/* Each block of text becomes bit masks, a bit for each byte, so that no branch depends on how long
 * a number is. */
#include "problems/tokens.h"

#include <endian.h>
#include <stdbool.h>

#include "support/simd.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum { BLOCK = 64, MOST_DIGITS = 8 };

typedef unsigned char vbyte __attribute__((vector_size(VECTOR_BYTES)));

static inline uint64_t lane_bits(vbyte truths) {
#if VECTOR_BYTES == 64
    return _mm512_movepi8_mask((__m512i)truths);
#elif VECTOR_BYTES == 32
    return (uint32_t)_mm256_movemask_epi8((__m256i)truths);
#else
    uint64_t halves[2];
    memcpy(halves, &truths, sizeof halves);
    const uint64_t own_bits = 0x8040201008040201U;
    const uint64_t add_bytes = 0x0101010101010101U;
    return (le64toh(halves[0]) & own_bits) * add_bytes >> 56 |
           ((le64toh(halves[1]) & own_bits) * add_bytes >> 56) << 8;
#endif
}

typedef struct block_masks {
    uint64_t separators;
    uint64_t digits;
} block_masks;

static inline block_masks classify(const char *block) {
    block_masks masks = {0};
    for (int offset = 0; offset < BLOCK; offset += VECTOR_BYTES) {
        vbyte bytes;
        memcpy(&bytes, block + offset, sizeof bytes);
        masks.separators |= lane_bits((vbyte)IS_SEPARATOR(bytes)) << offset;
        masks.digits |= lane_bits((vbyte)(bytes - '0' <= 9)) << offset;
    }
    return masks;
}

static size_t count(const char *text, const char *end) {
    size_t total = 0;
    bool separated = true;
    for (; end - text >= BLOCK; text += BLOCK) {
        uint64_t separators = classify(text).separators;
        total += (size_t)__builtin_popcountll(~separators & (separators << 1 | separated));
        separated = separators >> (BLOCK - 1);
    }
    for (; text < end; text++) {
        bool separator = IS_SEPARATOR((unsigned char)*text);
        total += separated && !separator;
        separated = separator;
    }
    return total;
}

/* Joins the digits in pairs, then fours, then all eight. */
static inline uint32_t join_digits(const char *first, int length) {
    uint64_t digits = 0;
    memcpy(&digits, first, sizeof digits);
    digits = le64toh(digits) << (8 * (MOST_DIGITS - length));
    digits = (digits & 0x0f0f0f0f0f0f0f0fU) * (10 << 8 | 1) >> 8;
    digits = (digits & 0x00ff00ff00ff00ffU) * (100 << 16 | 1) >> 16;
    return (uint32_t)((digits & 0x0000ffff0000ffffU) * (UINT64_C(10000) << 32 | 1) >> 32);
}

static size_t read_integers(const char **text, const char *end, double *values, size_t most) {
    const char *at = *text;
    size_t done = 0;
    for (const char *block = NULL; block != at && end - at >= BLOCK + MOST_DIGITS;) {
        block = at;
        block_masks masks = classify(block);
        uint64_t others = ~(masks.separators | masks.digits);
        uint64_t starts = masks.digits & ~(masks.digits << 1);
        uint64_t stops = masks.separators & masks.digits << 1 & (others - 1) & ~others;
        for (; stops != 0 && done < most; starts &= starts - 1, stops &= stops - 1) {
            int start = __builtin_ctzll(starts);
            int stop = __builtin_ctzll(stops);
            if (stop - start > MOST_DIGITS) {
                break;
            }
            values[done++] = join_digits(block + start, stop - start);
            at = block + stop;
        }
    }
    *text = at;
    return done;
}

const token_kernels KERNEL_NAME(tokens) = {count, read_integers};
