/* Each measured response is taken apart into a delay and a filter of minimum phase. Those filters all begin at once and
 * at their strongest, so they blend into one another without notches, and the onset is wherever the delay puts it.
 * What all directions and both ears have in common is the measuring loudspeaker and the ear canal, and is taken out. */
#include "dsp/effects/binaural_design.h"

#include "base/memory.h"
#include "dsp/effects/least_squares.h"

#include <math.h>
#include <string.h>

#define PLANES TOCSIN_EAR_PLANES
#define FIRST_ORDER TOCSIN_FIRST_ORDER_CHANNELS
#define HIGHER TOCSIN_HIGHER_ORDER_CHANNELS
#define MOST_TERMS TOCSIN_FIT_MOST_TERMS
#define DIRECTIONS 800
#define TURN 6.283185307179586
#define BINS_AT_48K 128
#define FAINTEST_POWER 0.003 /* of the mean; a band that is weaker is not raised all the way */
#define LEAST_POWER 1e-4F
#define SMOOTHING_RATIO 1.19 /* a quarter of an octave to each side */
#define MAGNITUDE_PASSES 3   /* more would blur the onset */
#define SHADOW_POWER 0.03    /* the error of a response that is weaker than this counts no more for being so */
#define MISS_WEIGHT 80.0F    /* a response that comes out 1 dB too weak then counts twice, and 3 dB 11 times */
#define EXCESS_SHARE 0.4F    /* of that, for one that comes out too strong */
#define WORST_MISS 4.0F      /* that of 15 dB; a greater one adds no more weight */
#define AUDIBLE_HZ 20000     /* above it, one pass will do */
/* Ears compare phases up to about 1.5 kHz. The measured difference is kept below the first, and gone by the second. */
#define FULL_PHASE_HZ 1000.0
#define NO_PHASE_HZ 2000.0
#define FREE_PHASE_HZ 1500 /* above it, the fit may give up phase for level */
/* The planes of detail are fitted to a few bins, the probes, spaced evenly in pitch. */
#define PROBES 14
#define LOWEST_DETAIL_HZ 370.00
#define HIGHEST_DETAIL_HZ 13000
#define DETAIL_ROUNDS 6
#define OVERSHOOT 1.5F /* each round goes this many times as far as seems best, so that fewer are needed */

_Static_assert(PLANES % TOCSIN_FIT_GROUP == 0 && TOCSIN_DELAY_TERMS % TOCSIN_FIT_GROUP == 0 &&
                   TOCSIN_AMBISONIC_CHANNELS == MOST_TERMS,
               "one solver serves all the fits");

typedef struct phasor {
    float re, im;
} phasor;

/* One ear's fit in one bin. */
typedef struct bin_fit {
    phasor planes[PLANES];
    phasor errors[DIRECTIONS]; /* what is wanted, less what is heard */
    float weights[DIRECTIONS];
} bin_fit;

typedef struct design {
    size_t bins, period; /* of the transform */
    double bin_hz;
    phasor *turns;    /* [frame][bin] */
    phasor *spectrum; /* [bin] */
    phasor (*measured)[2][DIRECTIONS];
    float (*log_magnitudes)[2][DIRECTIONS];
    phasor (*fitted)[2][PLANES];
    float harmonics[DIRECTIONS][TOCSIN_AMBISONIC_CHANNELS];
    float importances[DIRECTIONS];       /* of the level in each */
    float delays_frames[DIRECTIONS];     /* of the right ear after the left: as measured, and then as fitted */
    float terms[DIRECTIONS][MOST_TERMS]; /* of the fit in hand */
    bin_fit probes[PROBES];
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

/* When a response begins: the mean of the times at which it first reaches three shares of its peak. */
static double onset_frames(const float *response, size_t first, size_t peak) {
    static const float shares[] = {0.1F, 0.2F, 0.5F};
    double sum = 0;
    size_t at = first;
    for (size_t i = 0; i < TOCSIN_COUNT(shares); i++) {
        const float level = shares[i] * fabsf(response[peak]);
        while (fabsf(response[at]) < level)
            at++;
        const float before = at > first ? fabsf(response[at - 1]) : 0, rise = fabsf(response[at]) - before;
        sum += (double)at + (rise > 0 ? (level - before) / rise : 0);
    }
    return sum / 3;
}

/* Returns its onset. */
static double measure_response(design *self, const tocsin_hrtf *hrtf, const tocsin_hrtf_point *point, size_t ear,
                               size_t d) {
    /* Anything far from the peak is the room's doing. */
    const float *const response = point->responses[ear];
    const size_t peak = peak_index(response, hrtf->frames), before = self->period / 4;
    const size_t first = peak > before ? peak - before : 0, end = TOCSIN_MIN(first + self->period, hrtf->frames);
    /* Frames t and period - t have the same cosines and opposite sines, so one pass does for both. */
    for (size_t t = 0; t <= self->bins; t++) {
        const phasor *const turns = self->turns + t * self->bins;
        const size_t mirror = first + self->period - t;
        const float early = first + t < end ? response[first + t] : 0,
                    late = t < self->bins && mirror < end ? response[mirror] : 0;
        for (size_t bin = 0; bin < self->bins; bin++) {
            self->spectrum[bin].re += turns[bin].re * (early + late);
            self->spectrum[bin].im += turns[bin].im * (early - late);
        }
    }
    const phasor lag = polar(1, -TURN * ((double)first + point->delay_frames[ear]) / (double)self->period);
    phasor delay = {1, 0};
    for (size_t bin = 0; bin < self->bins; bin++) {
        self->measured[bin][ear][d] = times(self->spectrum[bin], delay);
        self->spectrum[bin] = (phasor){0, 0};
        delay = times(delay, lag);
    }
    return onset_frames(response, first, peak) + point->delay_frames[ear];
}

/* Most of a game's sounds are on the horizon, and what is looked at is ahead. Straight to one side, the ways round the
 * head meet in a narrow bright spot at the farther ear. */
static float importance_of(tocsin_vec3 direction) {
    return (1 + 48 * expf(-640 * direction.y * direction.y)) *
           (1 + 3.5F * powf(fabsf(direction.x), 256) + 4 * powf(fmaxf(-direction.z, 0), 16));
}

/* The delay has a sharp peak at each side, which an even fit would round off. */
static float delay_importance_of(tocsin_vec3 direction) {
    const float side = fabsf(direction.x);
    return (1 + 3 * expf(-16 * direction.y * direction.y)) *
           (1 + 4 * powf(side, 16) + 3 * powf(fmaxf(-direction.z, 0), 16)) * (1 + 2 * powf(side, 256));
}

static void measure(design *self, const tocsin_hrtf *hrtf) {
    for (size_t t = 0; t < self->period; t++)
        for (size_t bin = 0; bin < self->bins; bin++)
            self->turns[t * self->bins + bin] = polar(1, -TURN * (double)(t * bin) / (double)self->period);
    for (size_t d = 0; d < DIRECTIONS; d++) {
        const tocsin_vec3 direction = grid_direction(d);
        const tocsin_hrtf_point *const point = nearest_point(hrtf, direction);
        tocsin_pan_ambisonic(direction, 0, self->harmonics[d]);
        self->importances[d] = importance_of(direction);
        const double left = measure_response(self, hrtf, point, 0, d),
                     right = measure_response(self, hrtf, point, 1, d);
        self->delays_frames[d] = (float)(right - left);
    }
}

static void fit_delays(design *self, tocsin_head *head) {
    float weights[DIRECTIONS];
    for (size_t d = 0; d < DIRECTIONS; d++) {
        weights[d] = delay_importance_of(grid_direction(d));
        tocsin_head_delay_terms(self->harmonics[d], self->terms[d]);
        self->delays_frames[d] =
            TOCSIN_CLAMP(self->delays_frames[d], -head->most_delay_frames, head->most_delay_frames);
    }
    tocsin_fit fit;
    tocsin_fit_prepare(&fit, (const float(*)[MOST_TERMS])self->terms, TOCSIN_DELAY_TERMS, weights, DIRECTIONS);
    tocsin_fit_solve(&fit, self->delays_frames, head->delay_weights);
    for (size_t d = 0; d < DIRECTIONS; d++)
        self->delays_frames[d] = tocsin_head_delay_frames(head, self->harmonics[d]);
}

/* ---- What the filters should be ---- */

static double mean_power(const design *self, size_t bin) {
    double power = 0;
    for (size_t d = 0; d < DIRECTIONS; d++)
        power += power_of(self->measured[bin][0][d]) + power_of(self->measured[bin][1][d]);
    return power / DIRECTIONS;
}

/* Gives each bin a mean power of 1 over both ears. */
static void equalise(design *self) {
    double least_power = 1e-60;
    for (size_t bin = 0; bin < self->bins; bin++)
        least_power += FAINTEST_POWER * mean_power(self, bin) / (double)self->bins;
    for (size_t bin = 1; bin < self->bins; bin++) {
        const phasor inverse = polar(1 / sqrt(fmax(mean_power(self, bin), least_power)), 0);
        for (size_t ear = 0; ear < 2; ear++)
            for (size_t d = 0; d < DIRECTIONS; d++)
                self->measured[bin][ear][d] = times(self->measured[bin][ear][d], inverse);
    }
}

/* A narrow notch moves too quickly with direction to be followed, and trying would spoil the level of its band. No
 * loudspeaker measures 0 Hz, but no head is in its way either. */
static void smooth(design *self, size_t bin) {
    const size_t first = (size_t)ceil((double)bin / SMOOTHING_RATIO),
                 end = TOCSIN_MIN((size_t)((double)bin * SMOOTHING_RATIO) + 1, self->bins);
    for (size_t ear = 0; ear < 2; ear++) {
        float *const levels = self->log_magnitudes[bin][ear];
        for (size_t other = first; other < end; other++)
            for (size_t d = 0; d < DIRECTIONS; d++)
                levels[d] += (float)power_of(self->measured[other][ear][d]);
        for (size_t d = 0; d < DIRECTIONS; d++)
            levels[d] = logf(bin ? fmaxf(levels[d] / (float)(end - first), LEAST_POWER) : 0.5F) / 2;
    }
}

/* The minimum phase is the Hilbert transform of the log magnitude, to which only bins an odd distance away add. The
 * last bin also stands in for the one at half the rate. */
static void find_minimum_phases(const design *self, size_t bin, float phases[2][DIRECTIONS]) {
    const double half_step = TURN / 2 / (double)self->period;
    memset(phases, 0, 2 * sizeof *phases);
    for (size_t other = 1 - bin % 2; other <= self->bins; other += 2) {
        const double both_sides =
            1 / tan(half_step * ((double)bin - (double)other)) + 1 / tan(half_step * (double)(bin + other));
        const float weight = (float)(-both_sides / (double)(other % self->bins ? self->bins : self->period));
        for (size_t ear = 0; ear < 2; ear++)
            for (size_t d = 0; d < DIRECTIONS; d++)
                phases[ear][d] += weight * self->log_magnitudes[TOCSIN_MIN(other, self->bins - 1)][ear][d];
    }
}

/* Replaces the measurements. Low down, the ears share what the delay and the minimum phases leave of their difference.
 */
static void align(design *self, size_t bin) {
    float phases[2][DIRECTIONS];
    find_minimum_phases(self, bin, phases);
    const double share = TOCSIN_CLAMP((NO_PHASE_HZ - (double)bin * self->bin_hz) / (NO_PHASE_HZ - FULL_PHASE_HZ), 0, 1);
    for (size_t d = 0; d < DIRECTIONS; d++) {
        double missing = 0;
        if (share > 0) {
            const phasor left = self->measured[bin][0][d], right = self->measured[bin][1][d];
            const double wanted = atan2f(left.im, left.re) - atan2f(right.im, right.re);
            const double delayed = TURN * (double)bin * self->delays_frames[d] / (double)self->period;
            missing = share * remainder(wanted - delayed - (phases[0][d] - phases[1][d]), TURN);
        }
        for (size_t ear = 0; ear < 2; ear++)
            self->measured[bin][ear][d] =
                polar(expf(self->log_magnitudes[bin][ear][d]), phases[ear][d] + (ear ? -missing : missing) / 2);
    }
}

/* ---- A first guess at an ear's planes of detail ---- */

/* How the higher channels go together in what the ear hears of pink noise. */
static void find_covariance(const design *self, size_t ear, double covariance[HIGHER][HIGHER]) {
    for (size_t bin = 1; bin < self->bins && (double)bin * self->bin_hz < HIGHEST_DETAIL_HZ; bin++) {
        phasor parts[HIGHER] = {{0, 0}};
        for (size_t d = 0; d < DIRECTIONS; d++)
            for (size_t c = 0; c < HIGHER; c++)
                add_scaled(&parts[c], self->measured[bin][ear][d], self->harmonics[d][FIRST_ORDER + c] / DIRECTIONS);
        for (size_t i = 0; i < HIGHER; i++)
            for (size_t j = 0; j < HIGHER; j++)
                covariance[i][j] += (parts[i].re * parts[j].re + parts[i].im * parts[j].im) / (double)bin;
    }
}

/* Finds the strongest eigenvector by power iteration, and takes it out of the matrix. Zeroes if nothing is left. */
static void take_strongest(double covariance[HIGHER][HIGHER], double vector[HIGHER]) {
    size_t start = 0;
    for (size_t i = 0; i < HIGHER; i++)
        start = covariance[i][i] > covariance[start][start] ? i : start;
    memcpy(vector, covariance[start], sizeof covariance[start]);
    double strength = 0;
    for (int pass = 0; pass < 200; pass++) {
        double next[HIGHER] = {0}, square = 0;
        for (size_t i = 0; i < HIGHER; i++) {
            for (size_t j = 0; j < HIGHER; j++)
                next[i] += covariance[i][j] * vector[j];
            square += next[i] * next[i];
        }
        strength = sqrt(square);
        for (size_t i = 0; i < HIGHER; i++)
            vector[i] = strength > 1e-14 ? next[i] / strength : 0;
    }
    for (size_t i = 0; i < HIGHER; i++)
        for (size_t j = 0; j < HIGHER; j++)
            covariance[i][j] -= strength * vector[i] * vector[j];
}

static void choose_details(const design *self, size_t ear, tocsin_head *head) {
    double covariance[HIGHER][HIGHER] = {{0}}, vector[HIGHER];
    find_covariance(self, ear, covariance);
    for (size_t plane = 0; plane < TOCSIN_DETAIL_PLANES; plane++) {
        take_strongest(covariance, vector);
        for (size_t c = 0; c < HIGHER; c++)
            head->details[c][ear * TOCSIN_DETAIL_PLANES + plane] = (float)vector[c];
    }
}

/* ---- The filters, and better planes for them ---- */

static void solve_planes(const design *self, const phasor *targets, bin_fit *result) {
    float parts[2][DIRECTIONS], solutions[2][PLANES];
    for (size_t d = 0; d < DIRECTIONS; d++) {
        parts[0][d] = targets[d].re;
        parts[1][d] = targets[d].im;
    }
    tocsin_fit fit;
    tocsin_fit_prepare(&fit, self->terms, PLANES, result->weights, DIRECTIONS);
    tocsin_fit_solve(&fit, parts[0], solutions[0]);
    tocsin_fit_solve(&fit, parts[1], solutions[1]);
    for (size_t plane = 0; plane < PLANES; plane++)
        result->planes[plane] = (phasor){solutions[0][plane], solutions[1][plane]};
}

static phasor heard_from(const design *self, const phasor planes[PLANES], size_t d) {
    phasor heard = {0, 0};
    for (size_t plane = 0; plane < PLANES; plane++)
        add_scaled(&heard, planes[plane], self->terms[d][plane]);
    return heard;
}

/* Errors are heard in decibels, so a weak response's count for more. Each further pass gives more weight to the
 * directions whose level the last one missed. Where phase matters little, it also lets each keep the phase that it got,
 * and so comes nearer to the magnitudes. */
static void fit_bin(const design *self, size_t bin, size_t ear, bin_fit *result) {
    const phasor *const wanted = self->measured[bin][ear];
    const double hz = (double)bin * self->bin_hz;
    phasor targets[DIRECTIONS];
    float first_weights[DIRECTIONS];
    for (size_t d = 0; d < DIRECTIONS; d++) {
        targets[d] = wanted[d];
        first_weights[d] = self->importances[d] * powf((float)(power_of(wanted[d]) + SHADOW_POWER), -0.75F);
        result->weights[d] = first_weights[d];
    }
    solve_planes(self, targets, result);
    for (int pass = 0; hz < AUDIBLE_HZ && pass < MAGNITUDE_PASSES; pass++) {
        for (size_t d = 0; d < DIRECTIONS; d++) {
            const phasor heard = heard_from(self, result->planes, d);
            const float ratio = sqrtf((float)(power_of(heard) + 1e-9) / (float)power_of(wanted[d]));
            const float miss = TOCSIN_MIN(ratio + 1 / ratio - 2, WORST_MISS) * (ratio < 1 ? 1 : EXCESS_SHARE);
            result->weights[d] = (result->weights[d] + first_weights[d] * (1 + MISS_WEIGHT * miss)) / 2;
            if (hz > FREE_PHASE_HZ)
                targets[d] = times(heard, (phasor){1 / ratio, 0});
        }
        solve_planes(self, targets, result);
    }
    for (size_t d = 0; d < DIRECTIONS; d++) {
        result->errors[d] = targets[d];
        add_scaled(&result->errors[d], heard_from(self, result->planes, d), -1);
    }
}

static void find_terms(design *self, const tocsin_head *head, size_t ear) {
    for (size_t d = 0; d < DIRECTIONS; d++) {
        float gains[TOCSIN_FIELD_PLANES];
        tocsin_head_plane_gains(head, self->harmonics[d], gains);
        memcpy(self->terms[d], gains + ear * PLANES, PLANES * sizeof *gains);
    }
}

static float dot(const float *a, const float *b, size_t count) {
    float sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* With the filters held, finds the change to a plane's mixture of harmonics that leaves the least error in the probes,
 * and takes it off their errors. */
static void find_change(design *self, size_t plane, float change[TOCSIN_AMBISONIC_CHANNELS]) {
    float weights[DIRECTIONS], values[DIRECTIONS];
    for (size_t d = 0; d < DIRECTIONS; d++) {
        float weight = 1e-9F, sum = 0;
        for (const bin_fit *probe = self->probes; probe < self->probes + PROBES; probe++) {
            const phasor filter = probe->planes[plane], error = probe->errors[d];
            weight += probe->weights[d] * (float)power_of(filter);
            sum += probe->weights[d] * (filter.re * error.re + filter.im * error.im);
        }
        weights[d] = weight;
        values[d] = sum / weight * OVERSHOOT;
    }
    tocsin_fit fit;
    tocsin_fit_prepare(&fit, (const float(*)[MOST_TERMS])self->harmonics, TOCSIN_AMBISONIC_CHANNELS, weights,
                       DIRECTIONS);
    tocsin_fit_solve(&fit, values, change);
    for (size_t d = 0; d < DIRECTIONS; d++) {
        const float gain = dot(change, self->harmonics[d], TOCSIN_AMBISONIC_CHANNELS);
        for (bin_fit *probe = self->probes; probe < self->probes + PROBES; probe++)
            add_scaled(&probe->errors[d], probe->planes[plane], -gain);
    }
}

/* One round of alternating least squares: filters for the planes as they are, then better planes for those filters. The
 * planes stay orthonormal, and what they would gain of the first order is left to its own planes. */
static void refine_details(design *self, tocsin_head *head, size_t ear) {
    find_terms(self, head, ear);
    for (size_t i = 0; i < PROBES; i++) {
        const double hz = LOWEST_DETAIL_HZ * pow(HIGHEST_DETAIL_HZ / LOWEST_DETAIL_HZ, (double)i / (PROBES - 1));
        fit_bin(self, TOCSIN_CLAMP((size_t)lround(hz / self->bin_hz), 1, self->bins - 1), ear, &self->probes[i]);
    }
    float mixtures[TOCSIN_DETAIL_PLANES][HIGHER];
    for (size_t plane = 0; plane < TOCSIN_DETAIL_PLANES; plane++) {
        float change[TOCSIN_AMBISONIC_CHANNELS], *const mixture = mixtures[plane];
        const size_t column = ear * TOCSIN_DETAIL_PLANES + plane;
        find_change(self, FIRST_ORDER + plane, change);
        for (size_t c = 0; c < HIGHER; c++)
            mixture[c] = head->details[c][column] + change[FIRST_ORDER + c];
        for (size_t other = 0; other < plane; other++) {
            const float shared = dot(mixture, mixtures[other], HIGHER);
            for (size_t c = 0; c < HIGHER; c++)
                mixture[c] -= shared * mixtures[other][c];
        }
        const float length = sqrtf(dot(mixture, mixture, HIGHER));
        for (size_t c = 0; c < HIGHER; c++)
            head->details[c][column] = mixture[c] = length > 1e-3F ? mixture[c] / length : 0;
    }
}

static void fit_ear(design *self, tocsin_head *head, size_t ear) {
    for (int round = 0; round < DETAIL_ROUNDS; round++)
        refine_details(self, head, ear);
    find_terms(self, head, ear);
    self->fitted[0][ear][0].re = sqrtf(0.5F);
    for (size_t bin = 1; bin < self->bins; bin++) {
        fit_bin(self, bin, ear, self->probes);
        memcpy(self->fitted[bin][ear], self->probes->planes, sizeof self->probes->planes);
    }
}

/* Time 0 goes an eighth of the way into the taps, for the little that comes before it. Both ends are tapered. */
static void make_taps(const design *self, tocsin_head *head, float *taps, size_t tap_count) {
    head->latency_frames = (uint32_t)tap_count / 8;
    for (size_t t = 0; t < tap_count; t++) {
        const phasor *const turns = self->turns + (t + self->period - head->latency_frames) % self->period * self->bins;
        const double along = ((double)t + 0.5) / (double)tap_count;
        const double window = 0.5 - 0.5 * cos(TURN / 2 * fmin(1, fmin(along * 8, (1 - along) * 4)));
        for (size_t filter = 0; filter < TOCSIN_FIELD_PLANES; filter++) {
            double sum = 0;
            for (size_t bin = 0; bin < self->bins; bin++) {
                const phasor value = self->fitted[bin][filter / PLANES][filter % PLANES];
                sum += (bin ? 2.0 : 1.0) * (value.re * turns[bin].re + value.im * turns[bin].im);
            }
            taps[filter * tap_count + t] = (float)(window * sum / (double)self->period);
        }
    }
}

/* An ear's planes are orthonormal, so the mean power over directions is the sum of the filters' powers. */
static void normalise(float *taps, size_t tap_count, uint32_t rate_hz) {
    enum {
        BANDS = 60
    };
    const double octaves = log2(fmin(20000, rate_hz / 2.0) / 20);
    double power = 0;
    for (int band = 0; band < BANDS; band++) {
        const phasor turn = polar(1, TURN * 20 * exp2(octaves * (band + 0.5) / BANDS) / rate_hz);
        for (size_t filter = 0; filter < TOCSIN_FIELD_PLANES; filter++) {
            phasor sum = {0, 0};
            for (size_t k = 0; k < tap_count; k++) {
                sum = times(sum, turn);
                sum.re += taps[filter * tap_count + k];
            }
            power += power_of(sum) / BANDS;
        }
    }
    for (size_t i = 0; i < tap_count * TOCSIN_FIELD_PLANES; i++)
        taps[i] /= (float)sqrt(power);
}

static void solve(design *self, const tocsin_hrtf *hrtf, tocsin_head *head) {
    *head = (tocsin_head){.most_delay_frames = floorf((float)hrtf->rate_hz / 1000)};
    measure(self, hrtf);
    fit_delays(self, head);
    equalise(self);
    for (size_t bin = 0; bin < self->bins; bin++)
        smooth(self, bin);
    for (size_t bin = 1; bin < self->bins; bin++)
        align(self, bin);
    for (size_t ear = 0; ear < 2; ear++) {
        choose_details(self, ear, head);
        fit_ear(self, head, ear);
    }
}

bool tocsin_binaural_design(const tocsin_context *context, const tocsin_hrtf *hrtf, tocsin_head *head, float *taps,
                            size_t tap_count) {
    design *const self = tocsin_allocate(context, 1, sizeof *self);
    if (!self)
        return false;
    self->bins = ((size_t)hrtf->rate_hz * BINS_AT_48K / 48000 + 7) / 8 * 8;
    self->period = 2 * self->bins;
    self->bin_hz = hrtf->rate_hz / (double)self->period;
    self->turns = tocsin_allocate(context, self->period * self->bins, sizeof *self->turns);
    self->spectrum = tocsin_allocate(context, self->bins, sizeof *self->spectrum);
    self->measured = tocsin_allocate(context, self->bins, sizeof *self->measured);
    self->log_magnitudes = tocsin_allocate(context, self->bins, sizeof *self->log_magnitudes);
    self->fitted = tocsin_allocate(context, self->bins, sizeof *self->fitted);
    const bool allocated = self->turns && self->spectrum && self->measured && self->log_magnitudes && self->fitted;
    if (allocated) {
        solve(self, hrtf, head);
        make_taps(self, head, taps, tap_count);
        normalise(taps, tap_count, hrtf->rate_hz);
    }
    tocsin_free(context, self->turns);
    tocsin_free(context, self->spectrum);
    tocsin_free(context, self->measured);
    tocsin_free(context, self->log_magnitudes);
    tocsin_free(context, self->fitted);
    tocsin_free(context, self);
    return allocated;
}
