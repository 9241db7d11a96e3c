/* The reference: what every other set must agree with. */
#include "dsp/sets.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

static void resample_short(const tocsin_short_row *rows, const int16_t *const *in, uint32_t channels, uint64_t position,
                           uint64_t step, float *const *out, size_t frames) {
    for (size_t i = 0; i < frames; i++, position += step) {
        const tocsin_short_row *row = tocsin_short_row_at(rows, position);
        const int32_t sub_phase = tocsin_short_sub_phase(position) >> 16;
        for (uint32_t channel = 0; channel < channels; channel++) {
            const int16_t *samples = tocsin_short_window(in[channel], position);
            int32_t sum = 0;
            for (size_t tap = 0; tap < TOCSIN_SHORT_TAPS; tap++)
                sum += samples[tap] * (int16_t)(row->centre[tap] + ((sub_phase * row->change[tap] + 0x4000) >> 15));
            out[channel][i] = (float)sum;
        }
    }
}

static void resample_long(const tocsin_filters *filters, const float *const *in, uint32_t channels, uint64_t position,
                          uint64_t step, float *const *out, size_t frames) {
    const tocsin_long_filter *filter = tocsin_long_filter_for(filters, step);
    for (size_t i = 0; i < frames; i++, position += step) {
        const tocsin_long_place place = tocsin_long_place_at(filter, position);
        const float sub_phase = place.sub_phase;
        for (uint32_t channel = 0; channel < channels; channel++) {
            const float *samples = in[channel] + place.first_frame;
            float sums[8] = {0};
            for (uint32_t index = 0; index < filter->group_count; index++, samples += 8) {
                const tocsin_long_group *group = &place.groups[index];
                for (size_t tap = 0; tap < 8; tap++)
                    sums[tap] += samples[tap] *
                                 (group->value[tap] + sub_phase * (group->slope[tap] + sub_phase * group->curve[tap]));
            }
            out[channel][i] = ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]));
        }
    }
}

static float gain_at(tocsin_tap tap, uint32_t first, size_t frame) {
    return tap.gain + tap.slope * (float)(int32_t)(first + frame);
}

static void mix(const float *in, const tocsin_tap *taps, uint32_t tap_count, uint32_t first, size_t frames) {
    for (uint32_t index = 0; index < tap_count; index++) {
        const tocsin_tap tap = taps[index];
        for (size_t i = 0; i < frames; i++)
            tap.out[i] += in[i] * gain_at(tap, first, i);
    }
}

static void mix_s16(const int16_t *in, const tocsin_tap *taps, uint32_t tap_count, uint32_t first, size_t frames,
                    const int16_t *upcoming) {
    (void)upcoming;
    for (uint32_t index = 0; index < tap_count; index++) {
        const tocsin_tap tap = taps[index];
        for (size_t i = 0; i < frames; i++)
            tap.out[i] += (float)in[i] * gain_at(tap, first, i);
    }
}

float tocsin_finish_peak(uint32_t bits, const float *in, size_t frames) {
    for (size_t i = 0; i < frames; i++) {
        uint32_t sample;
        memcpy(&sample, in + i, sizeof sample);
        bits = TOCSIN_MAX(bits, sample & INT32_MAX);
    }
    float greatest;
    memcpy(&greatest, &bits, sizeof greatest);
    return isnan(greatest) ? INFINITY : greatest;
}

static float peak(const float *in, size_t frames) {
    return tocsin_finish_peak(0, in, frames);
}

void tocsin_kernels_plain(tocsin_kernels *kernels) {
    kernels->resample_short = resample_short;
    kernels->resample_long = resample_long;
    kernels->mix = mix;
    kernels->mix_s16 = mix_s16;
    kernels->resample_to_pair = NULL;
    kernels->mix_two = NULL;
    kernels->peak = peak;
}
