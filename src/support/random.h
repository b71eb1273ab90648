/* The xoshiro256++ generator of Blackman and Vigna, seeded through SplitMix64. */
#ifndef HMMEDA_SUPPORT_RANDOM_H
#define HMMEDA_SUPPORT_RANDOM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct rng {
    uint64_t state[4];
} rng;

/* Streams of one seed are independent of each other. */
rng rng_seeded(uint64_t seed, uint64_t stream);
void rng_shuffle(rng *random, int32_t *values, size_t count);

/* A bijection in which every input bit reaches every output bit. */
static inline uint64_t mix_bits(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

static inline uint64_t rotate_left(uint64_t bits, int count) {
    return (bits << count) | (bits >> (64 - count));
}

static inline uint64_t rng_next(rng *random) {
    uint64_t *state = random->state;
    uint64_t drawn = rotate_left(state[0] + state[3], 23) + state[0];
    uint64_t shifted = state[1] << 17;
    state[2] ^= state[0];
    state[3] ^= state[1];
    state[1] ^= state[2];
    state[0] ^= state[3];
    state[2] ^= shifted;
    state[3] = rotate_left(state[3], 45);
    return drawn;
}

/* Uniform in [0, bound), with a bias under 2^-32. */
static inline int32_t rng_below(rng *random, int32_t bound) {
    __extension__ typedef unsigned __int128 wide;
    return (int32_t)(((wide)rng_next(random) * (uint32_t)bound) >> 64);
}

/* Uniform in [0, 1). */
static inline double rng_unit(rng *random) {
    return (double)(int64_t)(rng_next(random) >> 11) * 0x1p-53;
}

static inline bool rng_chance(rng *random, double probability) {
    return rng_unit(random) < probability;
}

#endif
