/* The convolver's inner loops. Plain C is the reference. Any thread. */
#ifndef TOCSIN_DSP_EFFECTS_CONVOLVER_LOOPS_H
#define TOCSIN_DSP_EFFECTS_CONVOLVER_LOOPS_H

#include "dsp/effects/loops.h"

/* The taps that are applied directly, which is also the length of the short partitions. */
#define TOCSIN_HEAD_TAPS 128

/* A tile is a step's worth of a spectrum's bins, and is kept as strips. */
#define TOCSIN_STRIP_BINS 16
#define TOCSIN_TILE_STRIPS (TOCSIN_STEP / TOCSIN_STRIP_BINS)
/* One pass along a row of strips works for this many blocks, since fetching them takes longer than the sums. */
#define TOCSIN_BLOCKS_AHEAD 4

typedef struct tocsin_strip {
    float re[TOCSIN_STRIP_BINS], im[TOCSIN_STRIP_BINS];
} tocsin_strip;

typedef struct tocsin_turn {
    float re, im;
} tocsin_turn;

/* The constants of one tile. */
typedef struct tocsin_tile {
    _Alignas(64) float re[TOCSIN_STEP];
    float im[TOCSIN_STEP]; /* these two are the twist */
    tocsin_turn turns[3];  /* that split the whole, and each half */
} tocsin_tile;

typedef struct tocsin_convolver_loops {
    /* out[i] = a[i] + b[i]. `out` may be `a`, and `count` is a whole number of steps. */
    void (*add)(const float *a, const float *b, float *out, size_t count);
    /* out[i] += the sum of taps[k] * in[i - k], for one step. */
    void (*add_head)(const float *in, const float *taps, float *out);
    /* With a the first `half` points and b the next: `split` makes a + turn * b and a - turn * b, and `join` undoes
     * that but for a factor of 2. */
    void (*split)(float *re, float *im, size_t half, tocsin_turn turn);
    void (*join)(float *re, float *im, size_t half, tocsin_turn turn);
    /* Splits a tile's points into strips, and gives them times the twist, as pairs; and the reverse. */
    void (*twist)(float *re, float *im, const tocsin_tile *tile, float *pairs);
    void (*untwist)(const float *pairs, const tocsin_tile *tile, float *re, float *im);
    /* A tile's pairs into strips that are `stride` apart; and back, from wherever each is. */
    void (*from_pairs)(const float *pairs, tocsin_strip *strips, size_t stride);
    void (*to_pairs)(const tocsin_strip *const *strips, float *pairs);
    /* *sum += the complex products a[n] * b[n], for each n under `count`. */
    void (*add_products)(const tocsin_strip *a, const tocsin_strip *b, size_t count, tocsin_strip *sum);
    /* sums[k] += a[n] * b[n + k] likewise, for each k under TOCSIN_BLOCKS_AHEAD. */
    void (*add_products_ahead)(const tocsin_strip *a, const tocsin_strip *b, size_t count, tocsin_strip *sums);
} tocsin_convolver_loops;

/* The sets for x86 give the same bits as each other. */
extern const tocsin_convolver_loops tocsin_convolver_loops_plain, tocsin_convolver_loops_avx2,
    tocsin_convolver_loops_avx512;

/* The loops that go with the effects' others. They last for ever. */
const tocsin_convolver_loops *tocsin_convolver_loops_for(const tocsin_effect_loops *loops);

#endif
