#include "dsp/effects/convolver_loops.h"

#include "dsp/sets.h"

#include <string.h>

/* ROLLED keeps a short loop whole until it has been vectorised. Without IN_REGISTER, compilers load a vector again for
 * each use of it, and the loads become the limit. */
#ifdef __GNUC__
#define UNROLLED _Pragma("GCC unroll 16")
#define IN_REGISTER(vector) __asm__("" : "+v"(vector))
#else
#define UNROLLED
#define IN_REGISTER(vector) ((void)0)
#endif
#if defined(__GNUC__) && !defined(__clang__)
#define ROLLED _Pragma("GCC unroll 1")
#else
#define ROLLED
#endif

/* ---- Loops that compilers vectorise well, and so are compiled once for each instruction set ---- */

TOCSIN_INLINE void split_halves(float *restrict a_re, float *restrict a_im, float *restrict b_re, float *restrict b_im,
                                size_t count, tocsin_turn turn) {
    ROLLED for (size_t i = 0; i < count; i++) {
        const float re = b_re[i] * turn.re - b_im[i] * turn.im, im = b_re[i] * turn.im + b_im[i] * turn.re;
        b_re[i] = a_re[i] - re;
        b_im[i] = a_im[i] - im;
        a_re[i] += re;
        a_im[i] += im;
    }
}

TOCSIN_INLINE void join_halves(float *restrict a_re, float *restrict a_im, float *restrict b_re, float *restrict b_im,
                               size_t count, tocsin_turn turn) {
    ROLLED for (size_t i = 0; i < count; i++) {
        const float re = a_re[i] - b_re[i], im = a_im[i] - b_im[i];
        a_re[i] += b_re[i];
        a_im[i] += b_im[i];
        b_re[i] = re * turn.re + im * turn.im;
        b_im[i] = im * turn.re - re * turn.im;
    }
}

TOCSIN_INLINE void twist_tile(float *restrict re, float *restrict im, const tocsin_tile *restrict tile,
                              float *restrict pairs) {
    split_halves(re, im, re + 32, im + 32, 32, tile->turns[0]);
    split_halves(re, im, re + 16, im + 16, 16, tile->turns[1]);
    split_halves(re + 32, im + 32, re + 48, im + 48, 16, tile->turns[2]);
    for (size_t i = 0; i < TOCSIN_STEP; i++) {
        pairs[2 * i] = re[i] * tile->re[i] - im[i] * tile->im[i];
        pairs[2 * i + 1] = re[i] * tile->im[i] + im[i] * tile->re[i];
    }
}

TOCSIN_INLINE void untwist_tile(const float *restrict pairs, const tocsin_tile *restrict tile, float *restrict re,
                                float *restrict im) {
    for (size_t i = 0; i < TOCSIN_STEP; i++) {
        re[i] = pairs[2 * i] * tile->re[i] + pairs[2 * i + 1] * tile->im[i];
        im[i] = pairs[2 * i + 1] * tile->re[i] - pairs[2 * i] * tile->im[i];
    }
    join_halves(re, im, re + 16, im + 16, 16, tile->turns[1]);
    join_halves(re + 32, im + 32, re + 48, im + 48, 16, tile->turns[2]);
    join_halves(re, im, re + 32, im + 32, 32, tile->turns[0]);
}

TOCSIN_INLINE void add_step(const float *a, const float *b, float *out) {
    for (size_t i = 0; i < TOCSIN_STEP; i++)
        out[i] = a[i] + b[i];
}

TOCSIN_INLINE void strip_from_pairs(const float *restrict pairs, tocsin_strip *restrict strip) {
    ROLLED for (size_t i = 0; i < TOCSIN_STRIP_BINS; i++) {
        strip->re[i] = pairs[2 * i];
        strip->im[i] = pairs[2 * i + 1];
    }
}

TOCSIN_INLINE void strip_to_pairs(const tocsin_strip *restrict strip, float *restrict pairs) {
    ROLLED for (size_t i = 0; i < TOCSIN_STRIP_BINS; i++) {
        pairs[2 * i] = strip->re[i];
        pairs[2 * i + 1] = strip->im[i];
    }
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `target` is an attribute */
#define DEFINE_LOOPS(set, target)                                                                                      \
    target static void add_##set(const float *a, const float *b, float *out, size_t count) {                           \
        for (size_t at = 0; at < count; at += TOCSIN_STEP)                                                             \
            add_step(a + at, b + at, out + at);                                                                        \
    }                                                                                                                  \
    target static void split_##set(float *re, float *im, size_t half, tocsin_turn turn) {                              \
        split_halves(re, im, re + half, im + half, half, turn);                                                        \
    }                                                                                                                  \
    target static void join_##set(float *re, float *im, size_t half, tocsin_turn turn) {                               \
        join_halves(re, im, re + half, im + half, half, turn);                                                         \
    }                                                                                                                  \
    target static void twist_##set(float *re, float *im, const tocsin_tile *twist, float *pairs) {                     \
        twist_tile(re, im, twist, pairs);                                                                              \
    }                                                                                                                  \
    target static void untwist_##set(const float *pairs, const tocsin_tile *twist, float *re, float *im) {             \
        untwist_tile(pairs, twist, re, im);                                                                            \
    }                                                                                                                  \
    target static void from_pairs_##set(const float *pairs, tocsin_strip *strips, size_t stride) {                     \
        for (size_t i = 0; i < TOCSIN_TILE_STRIPS; i++)                                                                \
            strip_from_pairs(pairs + i * 2 * TOCSIN_STRIP_BINS, strips + i * stride);                                  \
    }                                                                                                                  \
    target static void to_pairs_##set(const tocsin_strip *const *strips, float *pairs) {                               \
        for (size_t i = 0; i < TOCSIN_TILE_STRIPS; i++)                                                                \
            strip_to_pairs(strips[i], pairs + i * 2 * TOCSIN_STRIP_BINS);                                              \
    }                                                                                                                  \
    target static void add_products_##set(const tocsin_strip *a, const tocsin_strip *b, size_t count,                  \
                                          tocsin_strip *sum) {                                                         \
        multiply_##set(a, b, count, sum, 1);                                                                           \
    }                                                                                                                  \
    target static void add_products_ahead_##set(const tocsin_strip *a, const tocsin_strip *b, size_t count,            \
                                                tocsin_strip *sums) {                                                  \
        multiply_##set(a, b, count, sums, TOCSIN_BLOCKS_AHEAD);                                                        \
    }                                                                                                                  \
    const tocsin_convolver_loops tocsin_convolver_loops_##set = {                                                      \
        add_##set,     add_head_##set,   split_##set,    join_##set,         twist_##set,                              \
        untwist_##set, from_pairs_##set, to_pairs_##set, add_products_##set, add_products_ahead_##set};
/* NOLINTEND(bugprone-macro-parentheses) */

/* ---- Plain C ---- */

static void add_head_plain(const float *in, const float *taps, float *out) {
    float sums[TOCSIN_STEP];
    memcpy(sums, out, sizeof sums);
    for (int k = 0; k < TOCSIN_HEAD_TAPS; k += 4)
        for (int i = 0; i < TOCSIN_STEP; i++) {
            const float *const x = in + i - k;
            sums[i] += (taps[k] * x[0] + taps[k + 1] * x[-1]) + (taps[k + 2] * x[-2] + taps[k + 3] * x[-3]);
        }
    memcpy(out, sums, sizeof sums);
}

TOCSIN_INLINE void multiply_plain(const tocsin_strip *restrict a, const tocsin_strip *restrict b, size_t count,
                                  tocsin_strip *restrict sums, size_t blocks) {
    for (size_t k = 0; k < blocks; k++)
        for (size_t n = 0; n < count; n++) {
            ROLLED for (size_t i = 0; i < TOCSIN_STRIP_BINS; i++) {
                sums[k].re[i] += a[n].re[i] * b[n + k].re[i] - a[n].im[i] * b[n + k].im[i];
                sums[k].im[i] += a[n].re[i] * b[n + k].im[i] + a[n].im[i] * b[n + k].re[i];
            }
        }
}

DEFINE_LOOPS(plain, )

/* ---- x86 ---- */

#ifdef TOCSIN_CPU_X86_64

#include <immintrin.h>

#define AVX2 TOCSIN_TARGET("avx2,fma")
#define AVX512 TOCSIN_TARGET("avx512f,avx2,fma")

/* The two widths differ only in their names, and add in one order. `vector` has `lanes` floats, and `op` begins the
 * names of its intrinsics.
 *
 * In the head, taps that are 16 apart meet the same vectors of input, so four of them share each load. Each run of
 * 64 taps has sums of its own, and the wide set makes two runs at once, so that eight sums do not wait for one another.
 */
/* NOLINTBEGIN(bugprone-macro-parentheses): `target` is an attribute, and `vector` a type */
#define DEFINE_SUMS(set, target, vector, lanes, op)                                                                    \
    target TOCSIN_INLINE void add_tap_##set(const float *in, const float *taps, vector *sums) {                        \
        vector gains[4];                                                                                               \
        UNROLLED for (ptrdiff_t m = 0; m < 4; m++) gains[m] = op##set1_ps(taps[16 * m]);                               \
        UNROLLED for (ptrdiff_t at = -48; at < TOCSIN_STEP; at += (lanes)) {                                           \
            vector x = op##loadu_ps(in + at);                                                                          \
            IN_REGISTER(x);                                                                                            \
            UNROLLED for (ptrdiff_t m = 0, i = at; m < 4; m++, i += 16) {                                              \
                if (i >= 0 && i < TOCSIN_STEP)                                                                         \
                    sums[i / (lanes)] = op##fmadd_ps(x, gains[m], sums[i / (lanes)]);                                  \
            }                                                                                                          \
        }                                                                                                              \
    }                                                                                                                  \
    target static void add_head_##set(const float *in, const float *taps, float *out) {                                \
        const ptrdiff_t runs = (lanes) / 8, vectors = TOCSIN_STEP / (lanes);                                           \
        for (ptrdiff_t first = 0; first < TOCSIN_HEAD_TAPS; first += 64 * runs) {                                      \
            vector sums[8];                                                                                            \
            UNROLLED for (ptrdiff_t i = 0; i < 8; i++) sums[i] = op##setzero_ps();                                     \
            for (ptrdiff_t k = first; k < first + 16; k++) {                                                           \
                UNROLLED for (ptrdiff_t run = 0; run < runs; run++)                                                    \
                    add_tap_##set(in - k - 64 * run, taps + k + 64 * run, sums + run * vectors);                       \
            }                                                                                                          \
            UNROLLED for (ptrdiff_t i = 0; i < 8; i++) {                                                               \
                float *const at = out + i % vectors * (lanes);                                                         \
                op##storeu_ps(at, op##add_ps(op##loadu_ps(at), sums[i]));                                              \
            }                                                                                                          \
        }                                                                                                              \
    }                                                                                                                  \
    target TOCSIN_INLINE void multiply_##set(const tocsin_strip *a, const tocsin_strip *b, size_t count,               \
                                             tocsin_strip *sums, size_t blocks) {                                      \
        for (size_t at = 0; at < TOCSIN_STRIP_BINS; at += (lanes)) {                                                   \
            vector re[TOCSIN_BLOCKS_AHEAD], im[TOCSIN_BLOCKS_AHEAD];                                                   \
            UNROLLED for (size_t k = 0; k < blocks; k++) {                                                             \
                re[k] = op##loadu_ps(sums[k].re + at);                                                                 \
                im[k] = op##loadu_ps(sums[k].im + at);                                                                 \
            }                                                                                                          \
            for (size_t n = 0; n < count; n++) {                                                                       \
                const vector a_re = op##loadu_ps(a[n].re + at), a_im = op##loadu_ps(a[n].im + at);                     \
                UNROLLED for (size_t k = 0; k < blocks; k++) {                                                         \
                    vector b_re = op##loadu_ps(b[n + k].re + at), b_im = op##loadu_ps(b[n + k].im + at);               \
                    IN_REGISTER(b_re);                                                                                 \
                    IN_REGISTER(b_im);                                                                                 \
                    re[k] = op##fnmadd_ps(a_im, b_im, op##fmadd_ps(a_re, b_re, re[k]));                                \
                    im[k] = op##fmadd_ps(a_im, b_re, op##fmadd_ps(a_re, b_im, im[k]));                                 \
                }                                                                                                      \
            }                                                                                                          \
            UNROLLED for (size_t k = 0; k < blocks; k++) {                                                             \
                op##storeu_ps(sums[k].re + at, re[k]);                                                                 \
                op##storeu_ps(sums[k].im + at, im[k]);                                                                 \
            }                                                                                                          \
        }                                                                                                              \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_SUMS(avx2, AVX2, __m256, 8, _mm256_)
DEFINE_LOOPS(avx2, AVX2)

DEFINE_SUMS(avx512, AVX512, __m512, 16, _mm512_)
DEFINE_LOOPS(avx512, AVX512)

#endif

const tocsin_convolver_loops *tocsin_convolver_loops_for(const tocsin_effect_loops *loops) {
#ifdef TOCSIN_CPU_X86_64
    if (loops == &tocsin_effect_loops_avx2)
        return tocsin_cpu_features() & TOCSIN_CPU_AVX512 ? &tocsin_convolver_loops_avx512
                                                         : &tocsin_convolver_loops_avx2;
#else
    (void)loops;
#endif
    return &tocsin_convolver_loops_plain;
}
