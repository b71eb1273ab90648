#include "support/random.h"

rng rng_seeded(uint64_t seed, uint64_t stream) {
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15U;
    uint64_t counter = mix_bits(seed) ^ mix_bits(~stream * golden_ratio);
    rng random;
    for (int word = 0; word < 4; word++) {
        counter += golden_ratio;
        random.state[word] = mix_bits(counter);
    }
    return random;
}

void rng_shuffle(rng *random, int32_t *values, size_t count) {
    for (size_t left = count; left > 1; left--) {
        int32_t chosen = rng_below(random, (int32_t)left);
        int32_t value = values[chosen];
        values[chosen] = values[left - 1];
        values[left - 1] = value;
    }
}
