/* Eight frames at a time, with AVX2, FMA and BMI2. */
#include "dsp/sets.h"

#ifdef TOCSIN_CPU_X86_64

#include "base/memory.h"

#include <immintrin.h>

#define KERNEL static TOCSIN_TARGET("avx2,fma,bmi,bmi2")
#define PIECE TOCSIN_INLINE TOCSIN_TARGET("avx2,fma,bmi,bmi2")

#define SHUFFLE(a, b, order)                                                                                           \
    _mm256_castps_si256(_mm256_shuffle_ps(_mm256_castsi256_ps(a), _mm256_castsi256_ps(b), order))

/* Clang rewrites a shuffle that it can see through, here always into something slower. */
PIECE __m256i opaque(__m256i vector) {
#ifdef __clang__
    __asm__("" : "+x"(vector));
#endif
    return vector;
}

PIECE __m256i load(const void *memory) {
    return _mm256_loadu_si256((const __m256i *)memory);
}

/* The short resampler */

typedef struct reader {
    const int16_t *in;
    const char *centres, *changes; /* of the first row: with a register each, no row's address is ever added up */
    uint64_t position, step;
    uint64_t whole_shift, row_shift; /* in registers, because a shift by a constant would first need a copy */
    __m256i sub_phases, sub_step;    /* of four frames, in each half */
} reader;

PIECE reader start_reading(const tocsin_short_row *rows, const int16_t *in, uint64_t position, uint64_t step) {
    const __m256i sub_step = _mm256_set1_epi32((int)((uint32_t)step << TOCSIN_SHORT_PHASE_BITS));
    reader from = {
        .in = in,
        .centres = (const char *)rows->centre,
        .changes = (const char *)rows->change,
        .position = position,
        .step = step,
        .whole_shift = 32,
        .row_shift = 32 - TOCSIN_SHORT_PHASE_BITS - 6,
        .sub_phases = _mm256_add_epi32(_mm256_set1_epi32(tocsin_short_sub_phase(position)),
                                       _mm256_mullo_epi32(sub_step, _mm256_setr_epi32(0, 1, 2, 3, 0, 1, 2, 3))),
        .sub_step = _mm256_slli_epi32(sub_step, 2),
    };
    TOCSIN_OPAQUE(from.changes);
    TOCSIN_OPAQUE(from.whole_shift);
    TOCSIN_OPAQUE(from.row_shift);
    return from;
}

/* Eight sums that add up to the next frame. */
PIECE __m256i read_parts(reader *from, __m256i sub_phase) {
    const size_t offset = (from->position >> from->row_shift) & (TOCSIN_SHORT_PHASES - 1) * sizeof(tocsin_short_row);
    const int16_t *samples = from->in + (from->position >> from->whole_shift) - (TOCSIN_SHORT_REACH - 1);
    from->position += from->step;
    TOCSIN_OPAQUE(from->position);
    const __m256i taps =
        _mm256_add_epi16(_mm256_mulhrs_epi16(sub_phase, load(from->changes + offset)), load(from->centres + offset));
    return _mm256_madd_epi16(taps, load(samples));
}

PIECE __m256i sub_phase_of(const reader *from, int frame) {
    return _mm256_shuffle_epi8(from->sub_phases, opaque(_mm256_set1_epi16((short)(0x0302 + 0x0404 * frame))));
}

/* Blends and plain shuffles fold the sums: the horizontal additions are slower on every CPU. */
PIECE __m256i read_two(reader *from, int frame) {
    const __m256i a = read_parts(from, sub_phase_of(from, frame));
    const __m256i b = read_parts(from, sub_phase_of(from, frame + 1));
    return _mm256_add_epi32(_mm256_blend_epi32(a, b, 0xCC), SHUFFLE(a, b, 0x4E));
}

PIECE __m256i read_four(reader *from) {
    const __m256i a = read_two(from, 0);
    const __m256i b = read_two(from, 2);
    from->sub_phases = _mm256_add_epi32(from->sub_phases, from->sub_step);
    return _mm256_add_epi32(opaque(SHUFFLE(a, b, 0x88)), SHUFFLE(a, b, 0xDD));
}

PIECE __m256 read_eight(reader *from) {
    const __m256i a = read_four(from);
    const __m256i b = read_four(from);
    return _mm256_cvtepi32_ps(_mm256_add_epi32(_mm256_blend_epi32(a, b, 0xF0), _mm256_permute2x128_si256(a, b, 0x21)));
}

PIECE float read_one(reader *from) {
    const __m256i parts = read_parts(from, _mm256_set1_epi16((short)(tocsin_short_sub_phase(from->position) >> 16)));
    __m128i sum = _mm_add_epi32(_mm256_castsi256_si128(parts), _mm256_extracti128_si256(parts, 1));
    sum = _mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0x4E));
    return _mm_cvtss_f32(_mm_cvtepi32_ps(_mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0xB1))));
}

KERNEL void resample_short(const tocsin_short_row *rows, const int16_t *const *in, uint32_t channels, uint64_t position,
                           uint64_t step, float *const *out, size_t frames) {
    for (uint32_t channel = 0; channel < channels; channel++) {
        reader from = start_reading(rows, in[channel], position, step);
        float *to = out[channel];
        for (const float *end = to + frames / 8 * 8; to != end; to += 8)
            _mm256_storeu_ps(to, read_eight(&from));
        for (size_t i = 0; i < frames % 8; i++)
            to[i] = read_one(&from);
    }
}

/* The long resampler */

/* Four sums that add up to a frame of the left channel, and four for the right. */
PIECE __m256 long_parts(tocsin_long_filter filter, const float *left, const float *right, uint64_t position) {
    const tocsin_long_place place = tocsin_long_place_at(&filter, position);
    const __m256 sub_phase = _mm256_set1_ps(place.sub_phase);
    __m256 a = _mm256_setzero_ps(), b = a;
    for (ptrdiff_t index = 0; index < filter.group_count; index++) {
        const tocsin_long_group *group = place.groups + index;
        __m256 taps = _mm256_load_ps(group->slope);
        if (filter.group_count != TOCSIN_LONG_UP_TAPS / 8 || (index > 0 && index < filter.group_count - 1))
            taps = _mm256_fmadd_ps(_mm256_load_ps(group->curve), sub_phase, taps);
        taps = _mm256_fmadd_ps(taps, sub_phase, _mm256_load_ps(group->value));
        a = _mm256_fmadd_ps(taps, _mm256_loadu_ps(left + place.first_frame + 8 * index), a);
        b = _mm256_fmadd_ps(taps, _mm256_loadu_ps(right + place.first_frame + 8 * index), b);
    }
    return _mm256_add_ps(_mm256_blend_ps(a, b, 0xF0), _mm256_permute2f128_ps(a, b, 0x21));
}

PIECE __m256 long_pair(tocsin_long_filter filter, const float *left, const float *right, uint64_t early,
                       uint64_t late) {
    const __m256 a = long_parts(filter, left, right, early), b = long_parts(filter, left, right, late);
    return _mm256_add_ps(_mm256_blend_ps(a, b, 0xCC), _mm256_shuffle_ps(a, b, 0x4E));
}

/* Four frames at a time. The last four may run into the slack, where they repeat the last real one. */
PIECE void filter_long(tocsin_long_filter filter, const float *const *in, bool is_stereo, uint64_t position,
                       uint64_t step, float *const *out, size_t frames) {
    const float *left = in[0], *right = in[is_stereo];
    float *left_out = out[0], *right_out = out[is_stereo];
    const uint64_t last = position + (frames - 1) * step;
    for (size_t i = 0; i < frames; i += 4, position += 4 * step) {
        const __m256 a = long_pair(filter, left, right, position, TOCSIN_MIN(position + step, last));
        const __m256 b = long_pair(filter, left, right, TOCSIN_MIN(position + 2 * step, last),
                                   TOCSIN_MIN(position + 3 * step, last));
        _mm256_storeu2_m128(right_out + i, left_out + i,
                            _mm256_add_ps(_mm256_shuffle_ps(a, b, 0x88), _mm256_shuffle_ps(a, b, 0xDD)));
    }
}

KERNEL void resample_long(const tocsin_filters *filters, const float *const *in, uint32_t channels, uint64_t position,
                          uint64_t step, float *const *out, size_t frames) {
    const tocsin_long_filter *filter = tocsin_long_filter_for(filters, step);
    if (channels == 1)
        filter_long(*filter, in, false, position, step, out, frames);
    else if (filter->group_count == TOCSIN_LONG_UP_TAPS / 8) /* as a constant, so that the usual case is unrolled */
        filter_long((tocsin_long_filter){filter->groups, filter->phase_count, TOCSIN_LONG_UP_TAPS / 8}, in, true,
                    position, step, out, frames);
    else
        filter_long(*filter, in, true, position, step, out, frames);
}

/* Mixing */

PIECE __m256 load_signal(const void *in, bool is_s16, size_t at) {
    if (!is_s16)
        return _mm256_loadu_ps((const float *)in + at);
    return _mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(_mm_loadu_si128((const __m128i *)((const int16_t *)in + at))));
}

PIECE void add_eight(tocsin_tap tap, bool is_ramp, size_t at, __m256 signal, __m256 frame) {
    __m256 gain = _mm256_set1_ps(tap.gain);
    if (is_ramp)
        gain = _mm256_fmadd_ps(_mm256_set1_ps(tap.slope), frame, gain);
    _mm256_storeu_ps(tap.out + at, _mm256_fmadd_ps(signal, gain, _mm256_loadu_ps(tap.out + at)));
}

/* Fused just as add_eight is, so that it rounds alike. */
PIECE void add_one(tocsin_tap tap, size_t at, float signal, size_t frame) {
    const __m128 gain = _mm_fmadd_ss(_mm_set1_ps(tap.slope), _mm_set1_ps((float)(int32_t)frame), _mm_set1_ps(tap.gain));
    _mm_store_ss(tap.out + at, _mm_fmadd_ss(_mm_set1_ps(signal), gain, _mm_load_ss(tap.out + at)));
}

PIECE __m256 count_from(uint32_t first) {
    return _mm256_add_ps(_mm256_set1_ps((float)(int32_t)first), _mm256_setr_ps(0, 1, 2, 3, 4, 5, 6, 7));
}

PIECE void mix_taps(const void *in, bool is_s16, const tocsin_tap *taps, bool is_pair, bool is_ramp, uint32_t first,
                    size_t frames, const int16_t *upcoming) {
    const tocsin_tap a = taps[0], b = taps[is_pair];
    __m256 frame = count_from(first);
    size_t at = 0;
    for (; at + 16 <= frames; at += 16) {
        if (is_s16)
            _mm_prefetch((const char *)(upcoming + at), _MM_HINT_T0);
        const __m256 early = load_signal(in, is_s16, at), late = load_signal(in, is_s16, at + 8);
        const __m256 late_frame = _mm256_add_ps(frame, _mm256_set1_ps(8));
        add_eight(a, is_ramp, at, early, frame);
        add_eight(a, is_ramp, at + 8, late, late_frame);
        if (is_pair) {
            add_eight(b, is_ramp, at, early, frame);
            add_eight(b, is_ramp, at + 8, late, late_frame);
        }
        frame = _mm256_add_ps(frame, _mm256_set1_ps(16));
    }
    for (; at < frames; at++) {
        const float signal = is_s16 ? (float)((const int16_t *)in)[at] : ((const float *)in)[at];
        add_one(a, at, signal, first + at);
        if (is_pair)
            add_one(b, at, signal, first + at);
    }
}

PIECE void mix_any(const void *in, bool is_s16, const tocsin_tap *taps, uint32_t tap_count, uint32_t first,
                   size_t frames, const int16_t *upcoming) {
    for (; tap_count >= 2; tap_count -= 2, taps += 2) {
        if (taps[0].slope == 0 && taps[1].slope == 0)
            mix_taps(in, is_s16, taps, true, false, first, frames, upcoming);
        else
            mix_taps(in, is_s16, taps, true, true, first, frames, upcoming);
    }
    if (tap_count)
        mix_taps(in, is_s16, taps, false, true, first, frames, upcoming);
}

KERNEL void mix(const float *in, const tocsin_tap *taps, uint32_t tap_count, uint32_t first, size_t frames) {
    mix_any(in, false, taps, tap_count, first, frames, NULL);
}

KERNEL void mix_s16(const int16_t *in, const tocsin_tap *taps, uint32_t tap_count, uint32_t first, size_t frames,
                    const int16_t *upcoming) {
    mix_any(in, true, taps, tap_count, first, frames, upcoming);
}

/* Storing to the bus is what limits a plain mix, and this stores half as much. */
KERNEL void mix_two(const tocsin_steady_mix *early, const tocsin_steady_mix *late, size_t frames) {
    const tocsin_steady_mix a = *early, b = *late;
    size_t at = 0;
    while (at + 16 <= frames) {
        _mm_prefetch((const char *)(a.upcoming + at), _MM_HINT_T0);
        _mm_prefetch((const char *)(b.upcoming + at), _MM_HINT_T0);
        for (int half = 0; half < 2; half++, at += 8) {
            const __m256 first = load_signal(a.in, true, at), second = load_signal(b.in, true, at);
            for (size_t i = 0; i < 2; i++) {
                float *out = a.taps[i].out + at;
                const __m256 sum = _mm256_fmadd_ps(first, _mm256_set1_ps(a.taps[i].gain), _mm256_loadu_ps(out));
                _mm256_storeu_ps(out, _mm256_fmadd_ps(second, _mm256_set1_ps(b.taps[i].gain), sum));
            }
        }
    }
    for (; at < frames; at++) {
        for (size_t i = 0; i < 2; i++) {
            add_one(a.taps[i], at, a.in[at], 0);
            add_one(b.taps[i], at, b.in[at], 0);
        }
    }
}

/* Each eight frames are mixed while the next eight are being made, which hides the wait for their sums. */
KERNEL void resample_to_pair(const tocsin_short_row *rows, const int16_t *in, uint64_t position, uint64_t step,
                             const tocsin_tap *taps, uint32_t first, size_t frames, const int16_t *upcoming) {
    reader from = start_reading(rows, in, position, step);
    const tocsin_tap a = taps[0], b = taps[1];
    size_t at = 0;
    if (frames >= 8) {
        __m256 frame = count_from(first), signal = read_eight(&from);
        for (const size_t last = frames / 8 * 8 - 8; at < last; at += 8) {
            _mm_prefetch((const char *)(upcoming + at), _MM_HINT_T0);
            add_eight(a, true, at, signal, frame);
            add_eight(b, true, at, signal, frame);
            frame = _mm256_add_ps(frame, _mm256_set1_ps(8));
            signal = read_eight(&from);
        }
        add_eight(a, true, at, signal, frame);
        add_eight(b, true, at, signal, frame);
        at += 8;
    }
    for (; at < frames; at++) {
        const float signal = read_one(&from);
        add_one(a, at, signal, first + at);
        add_one(b, at, signal, first + at);
    }
}

KERNEL float peak(const float *in, size_t frames) {
    __m256i greatest = _mm256_setzero_si256();
    for (; frames >= 8; frames -= 8, in += 8)
        greatest = _mm256_max_epi32(greatest, _mm256_and_si256(load(in), _mm256_set1_epi32(INT32_MAX)));
    __m128i half = _mm_max_epi32(_mm256_castsi256_si128(greatest), _mm256_extracti128_si256(greatest, 1));
    half = _mm_max_epi32(half, _mm_shuffle_epi32(half, 0x4E));
    half = _mm_max_epi32(half, _mm_shuffle_epi32(half, 0xB1));
    return tocsin_finish_peak((uint32_t)_mm_cvtsi128_si32(half), in, frames);
}

void tocsin_kernels_avx2(tocsin_kernels *kernels) {
    kernels->resample_short = resample_short;
    kernels->resample_long = resample_long;
    kernels->mix = mix;
    kernels->mix_s16 = mix_s16;
    kernels->resample_to_pair = resample_to_pair;
    kernels->mix_two = mix_two;
    kernels->peak = peak;
}

#endif
