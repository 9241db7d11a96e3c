#include "dsp/effects/loops.h"

#include <string.h>

static void filter_groups(const tocsin_group_filter *filter, float state[2], float *samples, size_t groups) {
    const tocsin_group_filter f = *filter;
    float s0 = state[0], s1 = state[1];
    for (; groups; groups--, samples += TOCSIN_GROUP) {
        float in[TOCSIN_GROUP], stored[2];
        memcpy(in, samples, sizeof in);
        const float *const h = f.response + TOCSIN_GROUP;
        for (int i = 0; i < TOCSIN_GROUP; i++)
            samples[i] = ((in[0] * h[i] + in[1] * h[i - 1]) + (in[2] * h[i - 2] + in[3] * h[i - 3])) +
                         ((in[4] * h[i - 4] + in[5] * h[i - 5]) + (in[6] * h[i - 6] + in[7] * h[i - 7])) +
                         (s0 * f.from_state[0][i] + s1 * f.from_state[1][i]);
        for (int s = 0; s < 2; s++) {
            float part[4];
            for (int i = 0; i < 4; i++)
                part[i] = in[i] * f.to_state[s][i] + in[i + 4] * f.to_state[s][i + 4];
            stored[s] = (part[0] + part[2]) + (part[1] + part[3]) + (f.carry[s][0] * s0 + f.carry[s][1] * s1);
        }
        s0 = stored[0];
        s1 = stored[1];
    }
    state[0] = s0;
    state[1] = s1;
}

/* Two stages of the Hadamard transform, on four rows that are `apart` from each other. */
static inline void mix_four(float (*rows)[TOCSIN_STEP], size_t apart, size_t first, size_t frames) {
    for (size_t i = first; i < frames; i++) {
        const float a = rows[0][i] + rows[apart][i], b = rows[0][i] - rows[apart][i];
        const float c = rows[2 * apart][i] + rows[3 * apart][i], d = rows[2 * apart][i] - rows[3 * apart][i];
        rows[0][i] = a + c;
        rows[apart][i] = b + d;
        rows[2 * apart][i] = a - c;
        rows[3 * apart][i] = b - d;
    }
}

void tocsin_stir_tank_from(tocsin_tank *tank, size_t first, size_t frames) {
    float rows[TOCSIN_TANK_LINES][TOCSIN_STEP], damped[TOCSIN_TANK_LINES];
    for (size_t line = 0; line < TOCSIN_TANK_LINES; line++)
        for (size_t i = first; i < frames; i++)
            rows[line][i] = tank->in[line][i] * tank->in_gain[line] + tank->feed[line][i] * tank->feed_gain[line];

    memcpy(damped, tank->damped, sizeof damped);
    for (size_t i = first; i < frames; i++)
        for (size_t line = 0; line < TOCSIN_TANK_LINES; line++)
            rows[line][i] = damped[line] = rows[line][i] + damped[line] * tank->pole[line];
    memcpy(tank->damped, damped, sizeof damped);

    for (size_t line = 0; line < TOCSIN_TANK_LINES; line += 4)
        mix_four(rows + line, 1, first, frames);
    for (size_t line = 0; line < 4; line++)
        mix_four(rows + line, 4, first, frames);
    for (size_t line = 0; line < TOCSIN_TANK_LINES; line++)
        memcpy(tank->out[line] + first, rows[line] + first, (frames - first) * sizeof(float));
}

static void stir_tank(tocsin_tank *tank, size_t frames) {
    tocsin_stir_tank_from(tank, 0, frames);
}

static void convolve(const float *in, size_t stride, size_t channels, const float *taps, size_t tap_count,
                     float out[2][TOCSIN_CONVOLVE_FRAMES]) {
    float sums[2][TOCSIN_CONVOLVE_FRAMES] = {{0}};
    for (size_t channel = 0; channel < channels; channel++, in += stride)
        for (size_t k = 0; k < tap_count; k += 4, taps += 8)
            for (size_t i = 0; i < TOCSIN_CONVOLVE_FRAMES; i++) {
                const float *const x = in + k + i;
                sums[0][i] += (taps[0] * x[0] + taps[2] * x[1]) + (taps[4] * x[2] + taps[6] * x[3]);
                sums[1][i] += (taps[1] * x[0] + taps[3] * x[1]) + (taps[5] * x[2] + taps[7] * x[3]);
            }
    memcpy(out, sums, sizeof sums);
}

static void delay(const float *restrict in, int32_t fraction, int32_t step, float *restrict out, size_t frames) {
    static const float sums[] = TOCSIN_DELAY_SUM_WEIGHTS, differences[] = TOCSIN_DELAY_DIFFERENCE_WEIGHTS;
    for (size_t i = 0; i < frames; i++) {
        const float *const x = in + i;
        const float part = (float)(fraction + step * (int32_t)i) * (1.0F / (1 << TOCSIN_DELAY_FRACTION_BITS));
        const float even = (sums[0] * (x[-1] + x[0]) + sums[1] * (x[-2] + x[1])) +
                           (sums[2] * (x[-3] + x[2]) + sums[3] * (x[-4] + x[3]));
        const float odd =
            differences[0] * (x[-1] - x[0]) + differences[1] * (x[-2] - x[1]) + differences[2] * (x[-3] - x[2]);
        out[i] = x[0] + part * (x[-1] - x[0] + (part - 1) * (even + (part - 0.5F) * odd));
    }
}

static void mix_with_difference(const float *restrict left, const float *restrict right, const tocsin_tap taps[4],
                                size_t apart, uint32_t first, size_t frames) {
    for (size_t t = 0; t < 4; t++) {
        const tocsin_tap tap = taps[t];
        float *const difference = tap.out + apart;
        for (int32_t i = 0; i < (int32_t)frames; i++) {
            const float gain = tap.gain + tap.slope * (float)((int32_t)first + i);
            tap.out[i] += left[i] * gain;
            difference[i] += (right[i] - left[i]) * gain;
        }
    }
}

const tocsin_effect_loops tocsin_effect_loops_plain = {filter_groups, stir_tank, convolve, delay, mix_with_difference};
