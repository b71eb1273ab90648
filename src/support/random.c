#include "support/random.h"

#include <math.h>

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

double rng_normal(rng *random) {
    double radius = sqrt(-2.0 * log(1.0 - rng_unit(random)));
    return radius * cos(2.0 * M_PI * rng_unit(random));
}

void rng_shuffle(rng *random, int32_t *values, size_t count) {
    for (size_t left = count; left > 1; left--) {
        int32_t chosen = rng_below(random, (int32_t)left);
        int32_t value = values[chosen];
        values[chosen] = values[left - 1];
        values[left - 1] = value;
    }
}
