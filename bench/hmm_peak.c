#include "hmm_peers.h"

#if defined(__AVX512F__)
enum { LANES = 16 };
#elif defined(__AVX__)
enum { LANES = 8 };
#else
enum { LANES = 4 };
#endif

enum { CHAINS = 14 }; /* enough to hide the latency, and few enough for 16 registers */

typedef float vector __attribute__((vector_size(LANES * sizeof(float))));

double multiply_add(long rounds) {
    volatile vector unknown = {0.5F};
    vector factor = unknown;
    vector sums[CHAINS];
    for (int chain = 0; chain < CHAINS; chain++) {
        sums[chain] = unknown;
    }
    for (long round = 0; round < rounds; round++) {
#pragma GCC unroll 14
        for (int chain = 0; chain < CHAINS; chain++) {
            sums[chain] = sums[chain] * factor + factor;
        }
    }
    for (int chain = 0; chain < CHAINS; chain++) {
        unknown = sums[chain];
    }
    return 2.0 * LANES * CHAINS * (double)rounds;
}
