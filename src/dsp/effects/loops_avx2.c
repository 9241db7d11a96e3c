#include "dsp/effects/loops.h"
#include "dsp/sets.h"

#ifdef TOCSIN_CPU_X86_64

#include <immintrin.h>

#define AVX2 TOCSIN_TARGET("avx2,fma")

AVX2 static void filter_groups(const tocsin_group_filter *filter, float state[2], float *samples, size_t groups) {
    __m256 columns[TOCSIN_GROUP];
    for (int i = 0; i < TOCSIN_GROUP; i++)
        columns[i] = _mm256_loadu_ps(filter->response + TOCSIN_GROUP - i);
    const __m256 from0 = _mm256_loadu_ps(filter->from_state[0]), from1 = _mm256_loadu_ps(filter->from_state[1]);
    const __m256 to0 = _mm256_loadu_ps(filter->to_state[0]), to1 = _mm256_loadu_ps(filter->to_state[1]);

    /* The two states alternate along one vector, so each lane needs only itself and its neighbour. */
    const __m256 even_own = _mm256_set1_ps(filter->carry[0][0]), odd_own = _mm256_set1_ps(filter->carry[1][1]);
    const __m256 even_other = _mm256_set1_ps(filter->carry[0][1]), odd_other = _mm256_set1_ps(filter->carry[1][0]);
    const __m256 keep_own = _mm256_blend_ps(even_own, odd_own, 0xAA);
    const __m256 keep_other = _mm256_blend_ps(even_other, odd_other, 0xAA);
    const __m256 from_own = _mm256_blend_ps(from0, from1, 0xAA), from_other = _mm256_blend_ps(from1, from0, 0xAA);
    const __m256 to_own = _mm256_blend_ps(to0, to1, 0xAA), to_other = _mm256_blend_ps(to1, to0, 0xAA);
    __m256 own = _mm256_blend_ps(_mm256_set1_ps(state[0]), _mm256_set1_ps(state[1]), 0xAA);

    for (; groups; groups--, samples += TOCSIN_GROUP) {
        const __m256 in = _mm256_loadu_ps(samples), other = _mm256_permute_ps(own, 0xB1);
        __m256 stored = _mm256_fmadd_ps(in, to_own, _mm256_permute_ps(_mm256_mul_ps(in, to_other), 0xB1));
        stored = _mm256_add_ps(stored, _mm256_permute_ps(stored, 0x4E));
        stored = _mm256_add_ps(stored, _mm256_permute2f128_ps(stored, stored, 1));

        __m256 even = _mm256_mul_ps(_mm256_broadcast_ss(samples), columns[0]);
        __m256 odd = _mm256_mul_ps(_mm256_broadcast_ss(samples + 1), columns[1]);
        for (int i = 2; i < TOCSIN_GROUP; i += 2) {
            even = _mm256_fmadd_ps(_mm256_broadcast_ss(samples + i), columns[i], even);
            odd = _mm256_fmadd_ps(_mm256_broadcast_ss(samples + i + 1), columns[i + 1], odd);
        }
        even = _mm256_fmadd_ps(own, from_own, even);
        odd = _mm256_fmadd_ps(other, from_other, odd);
        _mm256_storeu_ps(samples, _mm256_add_ps(even, odd));
        own = _mm256_fmadd_ps(other, keep_other, _mm256_fmadd_ps(own, keep_own, stored));
    }
    state[0] = _mm256_cvtss_f32(own);
    state[1] = _mm256_cvtss_f32(_mm256_permute_ps(own, 1));
}

/* Transposes each half of four rows. */
AVX2 TOCSIN_INLINE void transpose(__m256 rows[4]) {
    const __m256 a = _mm256_shuffle_ps(rows[0], rows[1], 0x44), b = _mm256_shuffle_ps(rows[0], rows[1], 0xEE);
    const __m256 c = _mm256_shuffle_ps(rows[2], rows[3], 0x44), d = _mm256_shuffle_ps(rows[2], rows[3], 0xEE);
    rows[0] = _mm256_shuffle_ps(a, c, 0x88);
    rows[1] = _mm256_shuffle_ps(a, c, 0xDD);
    rows[2] = _mm256_shuffle_ps(b, d, 0x88);
    rows[3] = _mm256_shuffle_ps(b, d, 0xDD);
}

AVX2 TOCSIN_INLINE void mix_four(__m256 rows[4]) {
    const __m256 a = _mm256_add_ps(rows[0], rows[1]), b = _mm256_sub_ps(rows[0], rows[1]);
    const __m256 c = _mm256_add_ps(rows[2], rows[3]), d = _mm256_sub_ps(rows[2], rows[3]);
    rows[0] = _mm256_add_ps(a, c);
    rows[1] = _mm256_add_ps(b, d);
    rows[2] = _mm256_sub_ps(a, c);
    rows[3] = _mm256_sub_ps(b, d);
}

/* Damping runs along time, so it takes four frames of eight lines, turned so that a vector holds one frame. */
AVX2 TOCSIN_INLINE __m256 damp_eight(float (*lines)[TOCSIN_STEP], size_t i, __m256 pole, __m256 damped) {
    __m256 rows[4];
    for (int k = 0; k < 4; k++)
        rows[k] = _mm256_loadu2_m128(lines[k + 4] + i, lines[k] + i);
    transpose(rows);
    for (int k = 0; k < 4; k++)
        rows[k] = damped = _mm256_add_ps(rows[k], _mm256_mul_ps(damped, pole));
    transpose(rows);
    mix_four(rows);
    for (int k = 0; k < 4; k++)
        _mm256_storeu2_m128(lines[k + 4] + i, lines[k] + i, rows[k]);
    return damped;
}

AVX2 static void stir_tank(tocsin_tank *tank, size_t frames) {
    const size_t whole = frames - frames % 8;
    _Alignas(32) float lines[TOCSIN_TANK_LINES][TOCSIN_STEP];
    for (size_t line = 0; line < TOCSIN_TANK_LINES; line++) {
        const float *const in = tank->in[line], *const feed = tank->feed[line];
        const __m256 in_gain = _mm256_set1_ps(tank->in_gain[line]), feed_gain = _mm256_set1_ps(tank->feed_gain[line]);
        for (size_t i = 0; i < whole; i += 8)
            _mm256_storeu_ps(lines[line] + i, _mm256_add_ps(_mm256_mul_ps(_mm256_loadu_ps(in + i), in_gain),
                                                            _mm256_mul_ps(_mm256_loadu_ps(feed + i), feed_gain)));
    }

    __m256 low = _mm256_loadu_ps(tank->damped), high = _mm256_loadu_ps(tank->damped + 8);
    for (size_t i = 0; i < whole; i += 4) {
        low = damp_eight(lines, i, _mm256_loadu_ps(tank->pole), low);
        high = damp_eight(lines + 8, i, _mm256_loadu_ps(tank->pole + 8), high);
    }
    _mm256_storeu_ps(tank->damped, low);
    _mm256_storeu_ps(tank->damped + 8, high);

    for (size_t line = 0; line < 4; line++) {
        float *const out[4] = {tank->out[line], tank->out[line + 4], tank->out[line + 8], tank->out[line + 12]};
        for (size_t i = 0; i < whole; i += 8) {
            __m256 rows[4];
            for (size_t k = 0; k < 4; k++)
                rows[k] = _mm256_loadu_ps(lines[line + 4 * k] + i);
            mix_four(rows);
            for (size_t k = 0; k < 4; k++)
                _mm256_storeu_ps(out[k] + i, rows[k]);
        }
    }
    if (whole < frames)
        tocsin_stir_tank_from(tank, whole, frames);
}

typedef struct ears {
    __m256 left, right;
} ears;

/* This load cannot be folded into the arithmetic, so compilers do it once for all its uses. */
AVX2 TOCSIN_INLINE __m256 load_once(const float *in) {
    return _mm256_castsi256_ps(_mm256_lddqu_si256((const void *)in));
}

AVX2 TOCSIN_INLINE ears add_tap(ears sum, const float *in, ears tap) {
    const __m256 x = load_once(in);
    return (ears){_mm256_fmadd_ps(x, tap.left, sum.left), _mm256_fmadd_ps(x, tap.right, sum.right)};
}

AVX2 TOCSIN_INLINE void store_ears(float out[2][TOCSIN_CONVOLVE_FRAMES], size_t at, ears sum) {
    _mm256_storeu_ps(out[0] + at, sum.left);
    _mm256_storeu_ps(out[1] + at, sum.right);
}

/* The sums are not an array, which gcc would keep in memory. */
AVX2 static void convolve(const float *in, size_t stride, size_t channels, const float *taps, size_t tap_count,
                          float out[2][TOCSIN_CONVOLVE_FRAMES]) {
    ears a = {_mm256_setzero_ps(), _mm256_setzero_ps()}, b = a, c = a, d = a;
    for (size_t channel = 0; channel < channels; channel++, in += stride)
        for (size_t k = 0; k < tap_count; k++, taps += 2) {
            const ears tap = {_mm256_set1_ps(taps[0]), _mm256_set1_ps(taps[1])};
            a = add_tap(a, in + k, tap);
            b = add_tap(b, in + k + 8, tap);
            c = add_tap(c, in + k + 16, tap);
            d = add_tap(d, in + k + 24, tap);
        }
    store_ears(out, 0, a);
    store_ears(out, 8, b);
    store_ears(out, 16, c);
    store_ears(out, 24, d);
}

AVX2 static void delay(const float *in, int32_t fraction, int32_t step, float *out, size_t frames) {
    static const float sums[] = TOCSIN_DELAY_SUM_WEIGHTS, differences[] = TOCSIN_DELAY_DIFFERENCE_WEIGHTS;
    const __m256i steps = _mm256_set1_epi32(step);
    __m256i fractions = _mm256_add_epi32(_mm256_set1_epi32(fraction),
                                         _mm256_mullo_epi32(steps, _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7)));
    for (size_t i = 0; i < frames; i += 8, fractions = _mm256_add_epi32(fractions, _mm256_slli_epi32(steps, 3))) {
        const float *const x = in + i;
        const __m256 part =
            _mm256_mul_ps(_mm256_cvtepi32_ps(fractions), _mm256_set1_ps(1.0F / (1 << TOCSIN_DELAY_FRACTION_BITS)));
        const __m256 early0 = load_once(x - 1), late0 = load_once(x), early1 = load_once(x - 2),
                     late1 = load_once(x + 1), early2 = load_once(x - 3), late2 = load_once(x + 2);
        const __m256 gap = _mm256_sub_ps(early0, late0);
        __m256 even = _mm256_mul_ps(_mm256_add_ps(early0, late0), _mm256_set1_ps(sums[0]));
        even = _mm256_fmadd_ps(_mm256_add_ps(early1, late1), _mm256_set1_ps(sums[1]), even);
        even = _mm256_fmadd_ps(_mm256_add_ps(early2, late2), _mm256_set1_ps(sums[2]), even);
        even = _mm256_fmadd_ps(_mm256_add_ps(load_once(x - 4), load_once(x + 3)), _mm256_set1_ps(sums[3]), even);
        __m256 odd = _mm256_mul_ps(gap, _mm256_set1_ps(differences[0]));
        odd = _mm256_fmadd_ps(_mm256_sub_ps(early1, late1), _mm256_set1_ps(differences[1]), odd);
        odd = _mm256_fmadd_ps(_mm256_sub_ps(early2, late2), _mm256_set1_ps(differences[2]), odd);
        const __m256 bend = _mm256_fmadd_ps(_mm256_sub_ps(part, _mm256_set1_ps(0.5F)), odd, even);
        const __m256 slope = _mm256_fmadd_ps(_mm256_sub_ps(part, _mm256_set1_ps(1)), bend, gap);
        _mm256_storeu_ps(out + i, _mm256_fmadd_ps(part, slope, late0));
    }
}

typedef struct wide_tap {
    float *out;
    __m256 gain, slope;
} wide_tap;

AVX2 TOCSIN_INLINE wide_tap widen(tocsin_tap tap) {
    return (wide_tap){tap.out, _mm256_set1_ps(tap.gain), _mm256_set1_ps(tap.slope)};
}

AVX2 TOCSIN_INLINE void add_eight(float *out, __m256 signal, __m256 gain) {
    _mm256_storeu_ps(out, _mm256_fmadd_ps(signal, gain, _mm256_loadu_ps(out)));
}

/* Two stores to one line of the cache cost less when they come together. */
AVX2 TOCSIN_INLINE void add_sixteen(wide_tap tap, size_t at, size_t apart, const __m256 frames[2], const __m256 left[2],
                                    const __m256 difference[2]) {
    const __m256 early = _mm256_fmadd_ps(tap.slope, frames[0], tap.gain),
                 late = _mm256_fmadd_ps(tap.slope, frames[1], tap.gain);
    add_eight(tap.out + at, left[0], early);
    add_eight(tap.out + at + 8, left[1], late);
    add_eight(tap.out + apart + at, difference[0], early);
    add_eight(tap.out + apart + at + 8, difference[1], late);
}

/* Fused just as the vectors are, so that it rounds alike. */
AVX2 TOCSIN_INLINE float multiply_add(float a, float b, float c) {
    return _mm_cvtss_f32(_mm_fmadd_ss(_mm_set_ss(a), _mm_set_ss(b), _mm_set_ss(c)));
}

AVX2 static void mix_with_difference(const float *left, const float *right, const tocsin_tap taps[4], size_t apart,
                                     uint32_t first, size_t frames) {
    const wide_tap a = widen(taps[0]), b = widen(taps[1]), c = widen(taps[2]), d = widen(taps[3]);
    __m256 frame = _mm256_add_ps(_mm256_set1_ps((float)(int32_t)first), _mm256_setr_ps(0, 1, 2, 3, 4, 5, 6, 7));
    size_t at = 0;
    for (; at + 16 <= frames; at += 16, frame = _mm256_add_ps(frame, _mm256_set1_ps(16))) {
        const __m256 times[2] = {frame, _mm256_add_ps(frame, _mm256_set1_ps(8))};
        const __m256 own[2] = {load_once(left + at), load_once(left + at + 8)};
        const __m256 difference[2] = {_mm256_sub_ps(_mm256_loadu_ps(right + at), own[0]),
                                      _mm256_sub_ps(_mm256_loadu_ps(right + at + 8), own[1])};
        add_sixteen(a, at, apart, times, own, difference);
        add_sixteen(b, at, apart, times, own, difference);
        add_sixteen(c, at, apart, times, own, difference);
        add_sixteen(d, at, apart, times, own, difference);
    }
    for (; at < frames; at++)
        for (const tocsin_tap *tap = taps; tap < taps + 4; tap++) {
            const float gain = multiply_add(tap->slope, (float)(int32_t)(first + at), tap->gain);
            tap->out[at] = multiply_add(left[at], gain, tap->out[at]);
            tap->out[apart + at] = multiply_add(right[at] - left[at], gain, tap->out[apart + at]);
        }
}

const tocsin_effect_loops tocsin_effect_loops_avx2 = {filter_groups, stir_tank, convolve, delay, mix_with_difference};

#endif
