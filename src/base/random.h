/* Seeded random numbers (SplitMix64): the same on every machine. Any value is a good seed. */
#ifndef TOCSIN_BASE_RANDOM_H
#define TOCSIN_BASE_RANDOM_H

#include <stdint.h>

typedef struct tocsin_random {
    uint64_t state;
} tocsin_random;

static inline uint64_t tocsin_random_next(tocsin_random *random) {
    uint64_t bits = random->state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

/* From 0 up to, but not including, 1. */
static inline float tocsin_random_unit(tocsin_random *random) {
    return (float)(tocsin_random_next(random) >> 40) * 0x1p-24F;
}

static inline uint32_t tocsin_random_below(tocsin_random *random, uint32_t count) {
    return (uint32_t)((tocsin_random_next(random) >> 32) * count >> 32);
}

/* One number that stands for a pair, to use as a seed or a key. */
static inline uint64_t tocsin_hash_pair(uint64_t a, uint64_t b) {
    tocsin_random random = {a};
    random.state = tocsin_random_next(&random) ^ b;
    return tocsin_random_next(&random);
}

#endif
