/* The curve is x / sqrt(1 + x^2). Two things keep its harmonics from folding back. It runs at four times the rate,
 * between half-band filters of all-pass pairs, which delay by only a few frames. And each sample is the curve's mean
 * over the way from the last one, which for this curve is (x0 + x1) / (sqrt(1 + x0^2) + sqrt(1 + x1^2)). */
#include "effects/distortion.h"

#include "base/memory.h"
#include "dsp/effects/head.h"
#include "dsp/effects/voice_filter.h"
#include "dsp/sets.h"
#include "effects/stepped.h"

#include <math.h>

enum {
    DRIVE,
    TONE,
    GAIN,
    MIX
};

/* A peak of this size comes out as it went in, whatever the drive. */
#define KEPT_PEAK 0.25F
#define OVERSAMPLING 4
#define FIELD_PLANES (TOCSIN_EFFECT_MAX_CHANNELS - TOCSIN_EFFECT_FIELD_PLANE)

static const tocsin_effect_setting settings[] = {
    [DRIVE] =
        TOCSIN_SETTING("drive", DECIBELS, 0, 48, 18, "How hard the sound is pushed into clipping; 18 by default."),
    [TONE] =
        TOCSIN_SETTING("tone", HERTZ, 200, TOCSIN_LOW_PASS_OPEN_HZ, 8000,
                       "Above this the distorted sound falls by 6 dB an octave; 8000 by default, and open at 20000."),
    [GAIN] = TOCSIN_SETTING("gain", DECIBELS, -48, 24, 0,
                            "The level of the distorted sound. At 0, the default, a peak of -12 dB stays as it is."),
    [MIX] = TOCSIN_SETTING("mix", AMOUNT, 0, 1, 1, "The share that is distorted; 1 by default."),
};

/* Elliptic half-band filters: alternate numbers belong to each of the two paths. At 48 kHz both pass 20 kHz, and are
 * down by 96 dB at its images. */
#define OUTER 6
#define INNER 4
static const float outer_poles[OUTER] = {0.04429693F, 0.16456955F, 0.33137145F, 0.51580329F, 0.70264541F, 0.89514235F};
static const float inner_poles[INNER] = {0.04788016F, 0.18826092F, 0.41910654F, 0.7622977F};

/* The filters are recursive, so what runs side by side is channels. */
#define LANES 4
#define MOST_BUNDLES (1 + FIELD_PLANES / LANES)
#define EACH_LANE(lane) for (size_t lane = 0; (lane) < LANES; (lane)++)

/* Compilers do not keep such small arrays in vector registers by themselves. */
typedef union lanes {
    float of[LANES];
#ifdef __GNUC__
    float all __attribute__((vector_size(LANES * sizeof(float))));
#endif
} lanes;

/* (a - b) * factor + c */
static inline lanes scale_gap(lanes a, lanes b, float factor, lanes c) {
#ifdef __GNUC__
    return (lanes){.all = (a.all - b.all) * factor + c.all};
#else
    EACH_LANE(lane)
    c.of[lane] += (a.of[lane] - b.of[lane]) * factor;
    return c;
#endif
}

/* A half-band filter's past: each path's last input, and then each section's last output. */
typedef struct bundle {
    lanes outer_up[2 + OUTER], inner_up[2 + INNER], inner_down[2 + INNER], outer_down[2 + OUTER];
    lanes last_input, last_root, toned;
} bundle;

typedef struct shape {
    float drive_squared, wet, dry, tone_pole;
} shape;

typedef struct distortion {
    tocsin_stepped effect;
    shape before, after; /* at the step's start and end */
    bundle bundles[MOST_BUNDLES];
    lanes fast[MOST_BUNDLES][OVERSAMPLING * TOCSIN_STEP];
    float field_powers[OVERSAMPLING * TOCSIN_STEP];
} distortion;

/* On headphones, left and right have the first bundle, and the field has the rest. */
static uint32_t first_channel(const tocsin_stepped *effect, uint32_t index) {
    const bool is_field = effect->channels == TOCSIN_EFFECT_MAX_CHANNELS && index;
    return TOCSIN_MIN(is_field ? TOCSIN_EFFECT_FIELD_PLANE + (index - 1) * LANES : index * LANES, effect->channels);
}

static uint32_t bundle_count(const tocsin_stepped *effect) {
    return (effect->channels + LANES - 1) / LANES;
}

static void tune(tocsin_stepped *effect) {
    distortion *const self = (distortion *)effect;
    const float *const set = effect->settings;
    const float drive_squared = powf(10, set[DRIVE] / 10), openness = set[TONE] / TOCSIN_LOW_PASS_OPEN_HZ;
    const float pole = expf(-6.2831853F * set[TONE] / (OVERSAMPLING * (float)effect->rate_hz));
    self->after =
        (shape){drive_squared, set[MIX] * powf(10, set[GAIN] / 20) * sqrtf(1 + KEPT_PEAK * KEPT_PEAK * drive_squared),
                1 - set[MIX], pole * (1 - powf(openness, 8))};
    if (effect->silent)
        self->before = self->after;
}

/* Moves both paths on by a sample. */
TOCSIN_INLINE void run_paths(lanes *restrict past, const float *poles, size_t count, lanes *first, lanes *second) {
    lanes a = *first, b = *second;
    for (size_t i = 0; i < count; i += 2) {
        const lanes next_a = scale_gap(a, past[i + 2], poles[i], past[i]);
        const lanes next_b = scale_gap(b, past[i + 3], poles[i + 1], past[i + 1]);
        past[i] = a;
        past[i + 1] = b;
        a = next_a;
        b = next_b;
    }
    *first = past[count] = a;
    *second = past[count + 1] = b;
}

TOCSIN_INLINE void redouble(lanes *past, const float *poles, size_t count, lanes in, lanes *earlier, lanes *later) {
    *earlier = *later = in;
    run_paths(past, poles, count, earlier, later);
}

TOCSIN_INLINE lanes halve(lanes *past, const float *poles, size_t count, lanes earlier, lanes later) {
    run_paths(past, poles, count, &later, &earlier);
    return scale_gap(earlier, later, 0.5F, later);
}

static void raise_rate(bundle *restrict past, float *const *planes, uint32_t channels, size_t frames,
                       lanes *restrict fast) {
    lanes slow[TOCSIN_STEP] = {{{0}}};
    for (size_t c = 0; c < channels; c++)
        for (size_t i = 0; i < frames; i++)
            slow[i].of[c] = planes[c][i];
    lanes twice[2 * TOCSIN_STEP];
    for (size_t i = 0; i < frames; i++)
        redouble(past->outer_up, outer_poles, OUTER, slow[i], &twice[2 * i], &twice[2 * i + 1]);
    for (size_t i = 0; i < 2 * frames; i++)
        redouble(past->inner_up, inner_poles, INNER, twice[i], &fast[2 * i], &fast[2 * i + 1]);
}

static void lower_rate(bundle *restrict past, const lanes *restrict fast, float *const *planes, uint32_t channels,
                       size_t frames) {
    lanes twice[2 * TOCSIN_STEP], slow[TOCSIN_STEP];
    for (size_t i = 0; i < 2 * frames; i++)
        twice[i] = halve(past->inner_down, inner_poles, INNER, fast[2 * i], fast[2 * i + 1]);
    for (size_t i = 0; i < frames; i++)
        slow[i] = halve(past->outer_down, outer_poles, OUTER, twice[2 * i], twice[2 * i + 1]);
    for (size_t c = 0; c < channels; c++)
        for (size_t i = 0; i < frames; i++)
            planes[c][i] = slow[i].of[c];
}

static shape shape_at(const distortion *self, size_t frame) {
    const shape a = self->before, b = self->after;
    const float share = (float)(self->effect.phase + frame) / TOCSIN_STEP;
    return (shape){a.drive_squared + (b.drive_squared - a.drive_squared) * share, a.wet + (b.wet - a.wet) * share,
                   a.dry + (b.dry - a.dry) * share, a.tone_pole + (b.tone_pole - a.tone_pole) * share};
}

/* `powers` take the place of each channel's own square, unless they are NULL. */
static void clip(const distortion *self, bundle *past, lanes *restrict fast, const float *powers, size_t frames) {
    const float own = powers ? 0 : 1;
    lanes input = past->last_input, root = past->last_root, toned = past->toned;
    for (size_t frame = 0; frame < frames; frame++) {
        const shape now = shape_at(self, frame);
        for (size_t i = frame * OVERSAMPLING; i < (frame + 1) * OVERSAMPLING; i++) {
            const float shared = powers ? powers[i] : 0;
            EACH_LANE(lane) {
                const float x = fast[i].of[lane], sum = x + input.of[lane];
                const float next_root = sqrtf(1 + now.drive_squared * (own * x * x + shared));
                const float clipped = sum / (next_root + root.of[lane]);
                toned.of[lane] = clipped * (1 - now.tone_pole) + toned.of[lane] * now.tone_pole;
                fast[i].of[lane] = toned.of[lane] * now.wet + sum * (0.5F * now.dry);
                input.of[lane] = x;
                root.of[lane] = next_root;
            }
        }
    }
    past->last_input = input;
    past->last_root = root;
    past->toned = toned;
}

/* Clipping each plane of the field by itself would scatter a sound's direction. So all of an ear's get one gain, by the
 * mean square of its first order, which for one sound is its own. */
static void measure_ear(distortion *self, const lanes *first_order, size_t frames) {
    _Static_assert(LANES == TOCSIN_FIRST_ORDER_CHANNELS, "an ear's first order is one bundle");
    for (size_t i = 0; i < frames * OVERSAMPLING; i++) {
        float sum = 0;
        EACH_LANE(lane) {
            sum += first_order[i].of[lane] * first_order[i].of[lane];
        }
        self->field_powers[i] = sum / LANES;
    }
}

/* With a `sign` of 1 the differences become the right ear's own first order, and with -1 they go back. */
static void add_left_to_right(const tocsin_stepped_span *span, float sign) {
    float *const *const field = span->planes + TOCSIN_EFFECT_FIELD_PLANE;
    for (size_t c = 0; c < TOCSIN_FIRST_ORDER_CHANNELS; c++)
        for (size_t i = 0; i < span->frames; i++)
            field[TOCSIN_FIELD_DIFFERENCE + c][i] += sign * field[TOCSIN_FIELD_FIRST_ORDER + c][i];
}

static void start(tocsin_stepped *effect) {
    for (size_t index = 0; index < MOST_BUNDLES; index++)
        ((distortion *)effect)->bundles[index].last_root = (lanes){{1, 1, 1, 1}};
}

static void run(tocsin_stepped *effect, const tocsin_stepped_span *span) {
    distortion *const self = (distortion *)effect;
    const bool has_field = effect->channels == TOCSIN_EFFECT_MAX_CHANNELS;
    if (has_field)
        add_left_to_right(span, 1);
    for (uint32_t i = 0; i < bundle_count(effect); i++)
        raise_rate(&self->bundles[i], span->planes + first_channel(effect, i),
                   first_channel(effect, i + 1) - first_channel(effect, i), span->frames, self->fast[i]);
    for (uint32_t i = 0; i < bundle_count(effect); i++) {
        if (has_field && i && (i - 1) * LANES % TOCSIN_EAR_PLANES == 0)
            measure_ear(self, self->fast[i], span->frames);
        clip(self, &self->bundles[i], self->fast[i], has_field && i ? self->field_powers : NULL, span->frames);
        lower_rate(&self->bundles[i], self->fast[i], span->planes + first_channel(effect, i),
                   first_channel(effect, i + 1) - first_channel(effect, i), span->frames);
    }
    if (has_field)
        add_left_to_right(span, -1);
    if (effect->phase + span->frames == TOCSIN_STEP)
        self->before = self->after;
}

/* All else feeds the last filter, and dies away before it does. */
static float stored_level(const tocsin_stepped *effect) {
    const distortion *const self = (const distortion *)effect;
    float level = 0;
    for (uint32_t i = 0; i < bundle_count(effect); i++)
        for (size_t at = 0; at < 2 + OUTER; at++)
            level += effect->kernels.peak(self->bundles[i].outer_down[at].of, LANES);
    return level;
}

static const tocsin_stepped_methods methods = {sizeof(distortion), NULL, start, tune, run, stored_level};

const tocsin_effect_type tocsin_distortion = {.name = "distortion",
                                              .help = "Clips the sound, softly at first and harder as the drive rises.",
                                              .settings = settings,
                                              .setting_count = TOCSIN_COUNT(settings),
                                              TOCSIN_STEPPED_TYPE(&methods)};
