/* What this processor and its operating system can run. Any thread. */
#ifndef TOCSIN_BASE_CPU_H
#define TOCSIN_BASE_CPU_H

#if (defined(__x86_64__) || defined(_M_X64)) && !defined(_M_ARM64EC)
#define TOCSIN_CPU_X86_64
#elif defined(__aarch64__) || defined(_M_ARM64)
#define TOCSIN_CPU_ARM64
#endif

typedef enum tocsin_cpu_feature {
    TOCSIN_CPU_SSE2 = 1,
    TOCSIN_CPU_AVX2 = 2, /* with FMA and BMI2 */
    TOCSIN_CPU_NEON = 4,
    TOCSIN_CPU_AVX512 = 8 /* its foundation, with all of AVX2 */
} tocsin_cpu_feature;

/* A sum of tocsin_cpu_feature. It can take microseconds in a virtual machine, so keep the answer. */
unsigned tocsin_cpu_features(void);

#endif
