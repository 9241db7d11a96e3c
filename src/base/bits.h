/* What compilers each spell their own way. */
#ifndef TOCSIN_BASE_BITS_H
#define TOCSIN_BASE_BITS_H

#include <stddef.h>
#include <stdint.h>

#ifdef _MSC_VER
#include <intrin.h>
#endif

#define TOCSIN_LINE_BYTES 64 /* of the cache */

/* For a function whose callers pass constants that make most of it fall away. */
#ifdef __GNUC__
#define TOCSIN_ALWAYS_INLINE inline __attribute__((always_inline))
#else
#define TOCSIN_ALWAYS_INLINE inline
#endif

/* For a function that is seldom called: it is kept out of its callers' way. */
#ifdef __GNUC__
#define TOCSIN_RARE __attribute__((noinline))
#else
#define TOCSIN_RARE
#endif

/* For a function that reads what another thread may be writing, for a caller that finds out afterwards whether it was.
 * It reads through words that may stand for any type. */
#ifdef __GNUC__
#define TOCSIN_RACES_ON_PURPOSE __attribute__((noinline, no_sanitize("thread")))
typedef uint64_t __attribute__((may_alias)) tocsin_any_word;
#else
#define TOCSIN_RACES_ON_PURPOSE
typedef uint64_t tocsin_any_word;
#endif

/* `bits` must not be 0. */
static inline uint32_t tocsin_lowest_bit(uint64_t bits) {
#ifdef _MSC_VER
    unsigned long index = 0;
    if (_BitScanForward(&index, (unsigned long)bits))
        return index;
    _BitScanForward(&index, (unsigned long)(bits >> 32));
    return index + 32;
#else
    return (uint32_t)__builtin_ctzll(bits);
#endif
}

/* A hint that memory will soon be read. */
static inline void tocsin_prefetch(const void *memory) {
#ifdef __GNUC__
    __builtin_prefetch(memory);
    __asm__ volatile(""); /* or gcc drops a function that does nothing else */
#else
    (void)memory;
#endif
}

static inline void tocsin_prefetch_all(const void *first, const void *end) {
    for (const char *line = first; line < (const char *)end; line += TOCSIN_LINE_BYTES)
        tocsin_prefetch(line);
}

#endif
