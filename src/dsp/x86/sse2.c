/* Four frames at a time, with what every x86-64 CPU has. Compilers vectorise the plain mixing loops well enough. */
#include "dsp/sets.h"

#ifdef TOCSIN_CPU_X86_64

#include <emmintrin.h>

TOCSIN_INLINE __m128i load(const int16_t *memory) {
    return _mm_loadu_si128((const __m128i *)memory);
}

/* SSE2 has no rounding multiplication, so this keeps one more bit of the product and then rounds that away. */
TOCSIN_INLINE __m128i eight_taps(const tocsin_short_row *row, size_t first, __m128i sub_phase) {
    const __m128i twice = _mm_mulhi_epi16(_mm_slli_epi16(load(row->change + first), 2), sub_phase);
    return _mm_add_epi16(load(row->centre + first), _mm_sub_epi16(twice, _mm_srai_epi16(twice, 1)));
}

/* Four sums that add up to a frame. */
TOCSIN_INLINE __m128i frame_parts(const tocsin_short_row *rows, const int16_t *in, uint64_t position) {
    const tocsin_short_row *row = tocsin_short_row_at(rows, position);
    const int16_t *samples = tocsin_short_window(in, position);
    const __m128i sub_phase =
        _mm_shuffle_epi32(_mm_shufflelo_epi16(_mm_cvtsi32_si128(tocsin_short_sub_phase(position)), 0x55), 0);
    return _mm_add_epi32(_mm_madd_epi16(eight_taps(row, 0, sub_phase), load(samples)),
                         _mm_madd_epi16(eight_taps(row, 8, sub_phase), load(samples + 8)));
}

TOCSIN_INLINE __m128 four_sums(__m128i a, __m128i b, __m128i c, __m128i d) {
    const __m128i ab = _mm_add_epi32(_mm_unpacklo_epi32(a, b), _mm_unpackhi_epi32(a, b));
    const __m128i cd = _mm_add_epi32(_mm_unpacklo_epi32(c, d), _mm_unpackhi_epi32(c, d));
    return _mm_cvtepi32_ps(_mm_add_epi32(_mm_unpacklo_epi64(ab, cd), _mm_unpackhi_epi64(ab, cd)));
}

static void resample_short(const tocsin_short_row *rows, const int16_t *const *in, uint32_t channels, uint64_t position,
                           uint64_t step, float *const *out, size_t frames) {
    for (uint32_t channel = 0; channel < channels; channel++) {
        const int16_t *from = in[channel];
        float *to = out[channel];
        uint64_t at = position;
        size_t i = 0;
        for (; i + 4 <= frames; i += 4, at += 4 * step)
            _mm_storeu_ps(to + i,
                          four_sums(frame_parts(rows, from, at), frame_parts(rows, from, at + step),
                                    frame_parts(rows, from, at + 2 * step), frame_parts(rows, from, at + 3 * step)));
        for (; i < frames; i++, at += step) {
            const __m128i parts = frame_parts(rows, from, at);
            _mm_store_ss(to + i, four_sums(parts, parts, parts, parts));
        }
    }
}

TOCSIN_INLINE __m128 four_taps(const tocsin_long_group *group, size_t first, __m128 sub_phase) {
    const __m128 slope =
        _mm_add_ps(_mm_mul_ps(_mm_load_ps(group->curve + first), sub_phase), _mm_load_ps(group->slope + first));
    return _mm_add_ps(_mm_mul_ps(slope, sub_phase), _mm_load_ps(group->value + first));
}

TOCSIN_INLINE __m128 add_products(__m128 sums, const float *samples, __m128 low, __m128 high) {
    return _mm_add_ps(sums,
                      _mm_add_ps(_mm_mul_ps(_mm_loadu_ps(samples), low), _mm_mul_ps(_mm_loadu_ps(samples + 4), high)));
}

/* One channel is filtered as two that are the same. */
static void resample_long(const tocsin_filters *filters, const float *const *in, uint32_t channels, uint64_t position,
                          uint64_t step, float *const *out, size_t frames) {
    const tocsin_long_filter filter = *tocsin_long_filter_for(filters, step);
    for (size_t i = 0; i < frames; i++, position += step) {
        const tocsin_long_place place = tocsin_long_place_at(&filter, position);
        const __m128 sub_phase = _mm_set1_ps(place.sub_phase);
        const float *left = in[0] + place.first_frame, *right = in[channels - 1] + place.first_frame;
        __m128 a = _mm_setzero_ps(), b = a;
        for (size_t index = 0; index < filter.group_count; index++) {
            const __m128 low = four_taps(place.groups + index, 0, sub_phase);
            const __m128 high = four_taps(place.groups + index, 4, sub_phase);
            a = add_products(a, left + 8 * index, low, high);
            b = add_products(b, right + 8 * index, low, high);
        }
        __m128 sums = _mm_add_ps(_mm_unpacklo_ps(a, b), _mm_unpackhi_ps(a, b));
        sums = _mm_add_ps(sums, _mm_movehl_ps(sums, sums));
        _mm_store_ss(out[0] + i, sums);
        _mm_store_ss(out[channels - 1] + i, _mm_shuffle_ps(sums, sums, 1));
    }
}

void tocsin_kernels_sse2(tocsin_kernels *kernels) {
    kernels->resample_short = resample_short;
    kernels->resample_long = resample_long;
}

#endif
