#include "support/cpu.h"

#include <sched.h>
#include <stdlib.h>
#include <strings.h>

#include "hmmeda.h"

static const char *const level_names[] = {"baseline", "avx2", "avx512"};

static cpu_level supported_level(void) {
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) {
        return CPU_BASELINE;
    }
    bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
    return wide ? CPU_AVX512 : CPU_AVX2;
#else
    return CPU_BASELINE;
#endif
}

cpu_level cpu_best_level(void) {
    cpu_level supported = supported_level();
    const char *cap = getenv("HMMEDA_SIMD");
    for (cpu_level level = CPU_BASELINE; cap != NULL && level < supported; level++) {
        if (strcasecmp(cap, level_names[level]) == 0) {
            return level;
        }
    }
    return supported;
}

const char *hmmeda_simd_level(void) {
    return level_names[cpu_best_level()];
}

size_t hmmeda_cpu_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
}
