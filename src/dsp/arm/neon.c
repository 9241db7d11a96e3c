/* Four frames at a time, with what every 64-bit ARM CPU has. */
#include "dsp/sets.h"

#ifdef TOCSIN_CPU_ARM64

#include <arm_neon.h>
#include <math.h>

/* The short resampler */

/* Four sums that add up to a frame. */
TOCSIN_INLINE int32x4_t frame_parts(const tocsin_short_row *rows, const int16_t *in, uint64_t position) {
    const tocsin_short_row *row = tocsin_short_row_at(rows, position);
    const int16x8_t sub_phase = vdupq_n_s16((int16_t)(tocsin_short_sub_phase(position) >> 16));
    const int16x8_t low = vaddq_s16(vld1q_s16(row->centre), vqrdmulhq_s16(vld1q_s16(row->change), sub_phase));
    const int16x8_t high = vaddq_s16(vld1q_s16(row->centre + 8), vqrdmulhq_s16(vld1q_s16(row->change + 8), sub_phase));
    const int16_t *samples = tocsin_short_window(in, position);
    const int16x8_t early = vld1q_s16(samples), late = vld1q_s16(samples + 8);
    const int32x4_t sums = vmlal_high_s16(vmull_s16(vget_low_s16(early), vget_low_s16(low)), early, low);
    return vmlal_high_s16(vmlal_s16(sums, vget_low_s16(late), vget_low_s16(high)), late, high);
}

TOCSIN_INLINE int32x4_t pair_parts(const tocsin_short_row *rows, const int16_t *in, uint64_t position, uint64_t step) {
    return vpaddq_s32(frame_parts(rows, in, position), frame_parts(rows, in, position + step));
}

TOCSIN_INLINE void filter_short(const tocsin_short_row *rows, const int16_t *in, uint64_t position, uint64_t step,
                                float *out, size_t frames) {
    for (; frames >= 4; frames -= 4, out += 4, position += 4 * step)
        vst1q_f32(out, vcvtq_f32_s32(vpaddq_s32(pair_parts(rows, in, position, step),
                                                pair_parts(rows, in, position + 2 * step, step))));
    for (size_t i = 0; i < frames; i++, position += step)
        out[i] = (float)vaddvq_s32(frame_parts(rows, in, position));
}

static void resample_short(const tocsin_short_row *rows, const int16_t *const *in, uint32_t channels, uint64_t position,
                           uint64_t step, float *const *out, size_t frames) {
    for (uint32_t channel = 0; channel < channels; channel++)
        filter_short(rows, in[channel], position, step, out[channel], frames);
}

/* The long resampler */

TOCSIN_INLINE float32x4_t four_taps(const tocsin_long_group *group, size_t first, float sub_phase) {
    const float32x4_t slope = vfmaq_n_f32(vld1q_f32(group->slope + first), vld1q_f32(group->curve + first), sub_phase);
    return vfmaq_n_f32(vld1q_f32(group->value + first), slope, sub_phase);
}

TOCSIN_INLINE void filter_long(tocsin_long_filter filter, const float *const *in, uint32_t channels, uint64_t position,
                               uint64_t step, float *const *out, size_t frames) {
    for (size_t i = 0; i < frames; i++, position += step) {
        const tocsin_long_place place = tocsin_long_place_at(&filter, position);
        float32x4_t early[2] = {vdupq_n_f32(0), vdupq_n_f32(0)}, late[2] = {vdupq_n_f32(0), vdupq_n_f32(0)};
        for (size_t index = 0; index < filter.group_count; index++) {
            const float32x4_t low = four_taps(place.groups + index, 0, place.sub_phase);
            const float32x4_t high = four_taps(place.groups + index, 4, place.sub_phase);
            for (uint32_t channel = 0; channel < channels; channel++) {
                const float *samples = in[channel] + place.first_frame + 8 * index;
                early[channel] = vfmaq_f32(early[channel], vld1q_f32(samples), low);
                late[channel] = vfmaq_f32(late[channel], vld1q_f32(samples + 4), high);
            }
        }
        for (uint32_t channel = 0; channel < channels; channel++)
            out[channel][i] = vaddvq_f32(vaddq_f32(early[channel], late[channel]));
    }
}

static void resample_long(const tocsin_filters *filters, const float *const *in, uint32_t channels, uint64_t position,
                          uint64_t step, float *const *out, size_t frames) {
    if (channels == 1)
        filter_long(*tocsin_long_filter_for(filters, step), in, 1, position, step, out, frames);
    else
        filter_long(*tocsin_long_filter_for(filters, step), in, 2, position, step, out, frames);
}

/* Mixing */

TOCSIN_INLINE void add_four(tocsin_tap tap, size_t at, float32x4_t signal, float32x4_t frame) {
    const float32x4_t gain = vfmaq_n_f32(vdupq_n_f32(tap.gain), frame, tap.slope);
    vst1q_f32(tap.out + at, vfmaq_f32(vld1q_f32(tap.out + at), signal, gain));
}

TOCSIN_INLINE void mix_taps(const float *floats, const int16_t *integers, bool is_s16, const tocsin_tap *taps,
                            uint32_t count, uint32_t first, size_t frames) {
    static const float offsets[4] = {0, 1, 2, 3};
    const tocsin_tap pair[2] = {taps[0], taps[count - 1]};
    float32x4_t frame = vaddq_f32(vdupq_n_f32((float)first), vld1q_f32(offsets));
    size_t at = 0;
    for (; at + 4 <= frames; at += 4, frame = vaddq_f32(frame, vdupq_n_f32(4))) {
        const float32x4_t signal = is_s16 ? vcvtq_f32_s32(vmovl_s16(vld1_s16(integers + at))) : vld1q_f32(floats + at);
        for (uint32_t i = 0; i < count; i++)
            add_four(pair[i], at, signal, frame);
    }
    /* Fused just as add_four is, so that it rounds alike. */
    for (; at < frames; at++)
        for (uint32_t i = 0; i < count; i++)
            pair[i].out[at] = fmaf(is_s16 ? (float)integers[at] : floats[at],
                                   fmaf(pair[i].slope, (float)(first + at), pair[i].gain), pair[i].out[at]);
}

static void mix(const float *in, const tocsin_tap *taps, uint32_t tap_count, uint32_t first, size_t frames) {
    for (; tap_count >= 2; tap_count -= 2, taps += 2)
        mix_taps(in, NULL, false, taps, 2, first, frames);
    if (tap_count)
        mix_taps(in, NULL, false, taps, 1, first, frames);
}

static void mix_s16(const int16_t *in, const tocsin_tap *taps, uint32_t tap_count, uint32_t first, size_t frames,
                    const int16_t *upcoming) {
    (void)upcoming;
    for (; tap_count >= 2; tap_count -= 2, taps += 2)
        mix_taps(NULL, in, true, taps, 2, first, frames);
    if (tap_count)
        mix_taps(NULL, in, true, taps, 1, first, frames);
}

static float peak(const float *in, size_t frames) {
    uint32x4_t greatest = vdupq_n_u32(0);
    for (; frames >= 4; frames -= 4, in += 4)
        greatest = vmaxq_u32(greatest, vreinterpretq_u32_f32(vabsq_f32(vld1q_f32(in))));
    return tocsin_finish_peak(vmaxvq_u32(greatest), in, frames);
}

void tocsin_kernels_neon(tocsin_kernels *kernels) {
    kernels->resample_short = resample_short;
    kernels->resample_long = resample_long;
    kernels->mix = mix;
    kernels->mix_s16 = mix_s16;
    kernels->peak = peak;
}

#endif
