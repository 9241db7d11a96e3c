/* Third order can follow a head's phase only at low frequencies, which is where ears use it. Above those, the fit is to
 * the magnitude alone ("magnitude least squares": Schoerkhuber, Zaunschirm and Hoeldrich, 2018). What all directions
 * and both ears have in common is the measuring loudspeaker and the ear canal, and is taken out. */
#include "dsp/effects/binaural_design.h"

#include "base/memory.h"
#include "dsp/effects/panning.h"

#include <math.h>

#define CHANNELS TOCSIN_AMBISONIC_CHANNELS
#define DIRECTIONS 800
#define TURN 6.283185307179586
#define PHASE_LIMIT_HZ 1500
#define FAINTEST_POWER 0.003 /* of the mean; a band that is weaker is not raised all the way */

typedef struct phasor {
    float re, im;
} phasor;

typedef struct design {
    size_t bins, period; /* of the transform */
    phasor *turns;       /* [frame][bin] */
    phasor *spectrum;    /* [bin] */
    phasor (*measured)[2][DIRECTIONS];
    phasor (*fitted)[2][CHANNELS];
    float harmonics[DIRECTIONS][CHANNELS];
} design;

static phasor polar(double magnitude, double angle) {
    return (phasor){(float)(magnitude * cos(angle)), (float)(magnitude * sin(angle))};
}

static phasor times(phasor a, phasor b) {
    return (phasor){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static void add_scaled(phasor *sum, phasor a, float scale) {
    sum->re += a.re * scale;
    sum->im += a.im * scale;
}

static double power_of(phasor a) {
    return (double)a.re * a.re + (double)a.im * a.im;
}

/* A golden spiral and its mirror image. On so even a grid, projecting on the harmonics is a least-squares fit. */
static tocsin_vec3 grid_direction(size_t index) {
    const size_t pair = index / 2;
    const double up = 1 - (4 * (double)pair + 2) / DIRECTIONS, angle = 2.399963229728653 * (double)pair;
    const phasor level = polar(sqrt(1 - up * up), angle);
    return (tocsin_vec3){index % 2 ? level.im : -level.im, (float)up, level.re};
}

/* This also fills the gaps that most sets have, such as the one under the head. */
static const tocsin_hrtf_point *nearest_point(const tocsin_hrtf *hrtf, tocsin_vec3 to) {
    const tocsin_hrtf_point *nearest = hrtf->points;
    float best = -2;
    for (uint32_t i = 0; i < hrtf->point_count; i++) {
        const tocsin_vec3 from = hrtf->points[i].direction;
        const float closeness = from.x * to.x + from.y * to.y + from.z * to.z;
        if (closeness > best) {
            best = closeness;
            nearest = &hrtf->points[i];
        }
    }
    return nearest;
}

static size_t peak_index(const float *samples, size_t count) {
    size_t peak = 0;
    for (size_t i = 1; i < count; i++)
        if (fabsf(samples[i]) > fabsf(samples[peak]))
            peak = i;
    return peak;
}

static void measure(design *self, const tocsin_hrtf *hrtf) {
    for (size_t d = 0; d < DIRECTIONS; d++) {
        const tocsin_vec3 direction = grid_direction(d);
        const tocsin_hrtf_point *const point = nearest_point(hrtf, direction);
        tocsin_pan_ambisonic(direction, 0, self->harmonics[d]);
        for (size_t ear = 0; ear < 2; ear++) {
            /* Anything far from the peak is the room's doing. */
            const float *const response = point->responses[ear];
            const size_t peak = peak_index(response, hrtf->frames), before = self->period / 4;
            const size_t first = peak > before ? peak - before : 0,
                         end = TOCSIN_MIN(first + self->period, hrtf->frames);
            for (size_t t = first; t < end; t++) {
                const phasor *const turns = self->turns + (t - first) * self->bins;
                const float sample = response[t];
                for (size_t bin = 0; bin < self->bins; bin++)
                    add_scaled(&self->spectrum[bin], turns[bin], sample);
            }
            const phasor lag = polar(1, -TURN * ((double)first + point->delay_frames[ear]) / (double)self->period);
            phasor delay = {1, 0};
            for (size_t bin = 0; bin < self->bins; bin++) {
                self->measured[bin][ear][d] = times(self->spectrum[bin], delay);
                self->spectrum[bin] = (phasor){0, 0};
                delay = times(delay, lag);
            }
        }
    }
}

static double mean_power(const design *self, size_t bin) {
    double power = 0;
    for (size_t d = 0; d < DIRECTIONS; d++)
        power += power_of(self->measured[bin][0][d]) + power_of(self->measured[bin][1][d]);
    return power / DIRECTIONS;
}

/* Gives a bin a mean power of 1 over both ears, and a mean phase of 0. */
static void equalise(design *self, size_t bin, double least_power) {
    phasor sum = {0, 0};
    for (size_t ear = 0; ear < 2; ear++)
        for (size_t d = 0; d < DIRECTIONS; d++)
            add_scaled(&sum, self->measured[bin][ear][d], 1);
    const phasor inverse = polar(1 / sqrt(fmax(mean_power(self, bin), least_power)), -atan2f(sum.im, sum.re));
    for (size_t ear = 0; ear < 2; ear++)
        for (size_t d = 0; d < DIRECTIONS; d++)
            self->measured[bin][ear][d] = times(self->measured[bin][ear][d], inverse);
}

/* Unless it keeps its own, each direction takes the phase that the bin below gives it. */
static void fit(design *self, size_t bin, size_t ear, bool keeps_phase) {
    phasor *const fitted = self->fitted[bin][ear];
    double wanted_power = 0, power = 0;
    for (size_t d = 0; d < DIRECTIONS; d++) {
        phasor target = self->measured[bin][ear][d];
        wanted_power += power_of(target) / DIRECTIONS;
        if (!keeps_phase) {
            phasor heard = {0, 0};
            for (size_t c = 0; c < CHANNELS; c++)
                add_scaled(&heard, self->fitted[bin - 1][ear][c], self->harmonics[d][c]);
            if (power_of(heard) > 1e-20)
                target = times(heard, (phasor){(float)sqrt(power_of(target) / power_of(heard)), 0});
        }
        for (size_t c = 0; c < CHANNELS; c++)
            add_scaled(&fitted[c], target, self->harmonics[d][c] / DIRECTIONS);
    }
    for (size_t c = 0; c < CHANNELS; c++)
        power += power_of(fitted[c]);
    for (size_t c = 0; power > 1e-20 && c < CHANNELS; c++)
        fitted[c] = times(fitted[c], (phasor){(float)sqrt(wanted_power / power), 0});
}

/* Time 0 goes a quarter of the way into the taps, which leaves room for the nearer ear. Both ends are tapered. */
static void make_taps(const design *self, float *taps, size_t tap_count) {
    for (size_t t = 0; t < tap_count; t++) {
        const phasor *const turns = self->turns + (t + self->period - tap_count / 4) % self->period * self->bins;
        const double along = ((double)t + 0.5) / (double)tap_count;
        const double window = 0.5 - 0.5 * cos(TURN / 2 * fmin(1, fmin(along * 16, (1 - along) * 4)));
        for (size_t c = 0; c < CHANNELS; c++)
            for (size_t ear = 0; ear < 2; ear++) {
                double sum = 0;
                for (size_t bin = 0; bin < self->bins; bin++) {
                    const phasor value = self->fitted[bin][ear][c];
                    sum += (bin ? 2.0 : 1.0) * (value.re * turns[bin].re + value.im * turns[bin].im);
                }
                taps[(c * tap_count + tap_count - 1 - t) * 2 + ear] = (float)(window * sum / (double)self->period);
            }
    }
}

/* The harmonics are orthonormal, so the mean power over directions is the sum of the filters' powers. */
static void normalise(float *taps, size_t tap_count, uint32_t rate_hz) {
    enum {
        BANDS = 60
    };
    const double octaves = log2(fmin(20000, rate_hz / 2.0) / 20);
    double power = 0;
    for (int band = 0; band < BANDS; band++) {
        const phasor turn = polar(1, TURN * 20 * exp2(octaves * (band + 0.5) / BANDS) / rate_hz);
        for (size_t c = 0; c < CHANNELS; c++)
            for (size_t ear = 0; ear < 2; ear++) {
                phasor sum = {0, 0};
                for (size_t k = 0; k < tap_count; k++) {
                    sum = times(sum, turn);
                    sum.re += taps[(c * tap_count + k) * 2 + ear];
                }
                power += power_of(sum) / BANDS;
            }
    }
    for (size_t i = 0; i < tap_count * CHANNELS * 2; i++)
        taps[i] /= (float)sqrt(power);
}

static void solve(design *self, const tocsin_hrtf *hrtf) {
    for (size_t t = 0; t < self->period; t++)
        for (size_t bin = 0; bin < self->bins; bin++)
            self->turns[t * self->bins + bin] = polar(1, -TURN * (double)(t * bin) / (double)self->period);
    measure(self, hrtf);

    double least_power = 1e-60;
    for (size_t bin = 0; bin < self->bins; bin++)
        least_power += FAINTEST_POWER * mean_power(self, bin) / (double)self->bins;

    /* No loudspeaker measures 0 Hz, but no head is in its way either. */
    self->fitted[0][0][0].re = self->fitted[0][1][0].re = sqrtf(0.5F);
    for (size_t bin = 1; bin < self->bins; bin++) {
        const bool keeps_phase = bin * hrtf->rate_hz <= PHASE_LIMIT_HZ * self->period;
        equalise(self, bin, least_power);
        for (size_t ear = 0; ear < 2; ear++)
            fit(self, bin, ear, keeps_phase);
    }
}

bool tocsin_binaural_design(const tocsin_context *context, const tocsin_hrtf *hrtf, float *taps, size_t tap_count) {
    design *const self = tocsin_allocate(context, 1, sizeof *self);
    if (!self)
        return false;
    self->bins = tap_count;
    self->period = 2 * tap_count;
    self->turns = tocsin_allocate(context, self->period * self->bins, sizeof *self->turns);
    self->spectrum = tocsin_allocate(context, self->bins, sizeof *self->spectrum);
    self->measured = tocsin_allocate(context, self->bins, sizeof *self->measured);
    self->fitted = tocsin_allocate(context, self->bins, sizeof *self->fitted);
    const bool allocated = self->turns && self->spectrum && self->measured && self->fitted;
    if (allocated) {
        solve(self, hrtf);
        make_taps(self, taps, tap_count);
        normalise(taps, tap_count, hrtf->rate_hz);
    }
    tocsin_free(context, self->turns);
    tocsin_free(context, self->spectrum);
    tocsin_free(context, self->measured);
    tocsin_free(context, self->fitted);
    tocsin_free(context, self);
    return allocated;
}
