/* Run-time choice among the builds of a kernel. A source named *_kernel.c is compiled once for
 * each vector level, and names what it exports with KERNEL_NAME from support/simd.h. */
#ifndef HMMEDA_SUPPORT_CPU_H
#define HMMEDA_SUPPORT_CPU_H

typedef enum cpu_level { CPU_BASELINE, CPU_AVX2, CPU_AVX512 } cpu_level;

/* Reads the environment, so call it when an object is made, not in a loop. */
cpu_level cpu_best_level(void);

/* KERNEL_DECLARE declares each level's table of functions; KERNEL_SELECT points to the best. */
#ifdef __x86_64__
#define KERNEL_DECLARE(type, name) extern const type name##_baseline, name##_avx2, name##_avx512
#define KERNEL_SELECT(name)                                                                        \
    (cpu_best_level() == CPU_AVX512 ? &name##_avx512                                               \
     : cpu_best_level() == CPU_AVX2 ? &name##_avx2                                                 \
                                    : &name##_baseline)
#else
#define KERNEL_DECLARE(type, name) extern const type name##_baseline
#define KERNEL_SELECT(name) (&name##_baseline)
#endif

#endif
