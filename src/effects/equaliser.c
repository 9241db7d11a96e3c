#include "effects/equaliser.h"

#include "base/memory.h"
#include "dsp/effects/two_pole.h"
#include "effects/stepped.h"

#include <math.h>
#include <string.h>

enum {
    SHAPE,
    FREQUENCY,
    GAIN,
    Q
};
enum {
    PEAK,
    LOW_SHELF,
    HIGH_SHELF,
    LOW_PASS,
    HIGH_PASS,
    BAND_PASS,
    NOTCH
};

/* The filter trails its settings group by group, which smooths their steps and any change of shape. */
#define TRAIL_SHARE 0.06F
#define TRAIL_GROUPS 160

static const tocsin_effect_setting settings[] = {
    [SHAPE] = TOCSIN_CHOICE("shape", "peak low_shelf high_shelf low_pass high_pass band_pass notch", PEAK,
                            "The kind of band; `peak` by default."),
    [FREQUENCY] = TOCSIN_SETTING("frequency", HERTZ, 10, 20000, 1000, "Its centre or its corner; 1000 by default."),
    [GAIN] = TOCSIN_SETTING("gain", DECIBELS, -48, 24, 0, "The boost or cut of a peak or a shelf; 0 by default."),
    [Q] = TOCSIN_SETTING("q", RATIO, 0.1F, 20, 0.7071068F, "How narrow it is; 0.707 by default."),
};

typedef struct equaliser {
    tocsin_stepped effect;
    tocsin_two_pole_shape shape, wanted;
    uint32_t trail_groups;
    tocsin_group_filter previous, filter;
    tocsin_two_pole_memory memory[TOCSIN_EFFECT_MAX_CHANNELS];
} equaliser;

static tocsin_two_pole_shape shape_of(const tocsin_stepped *effect) {
    const float g = tocsin_two_pole_slope(effect->settings[FREQUENCY], (float)effect->rate_hz);
    const float k = 1 / effect->settings[Q], a = powf(10, effect->settings[GAIN] / 40);
    switch (lrintf(effect->settings[SHAPE])) {
    case LOW_SHELF:
        return (tocsin_two_pole_shape){g / sqrtf(a), k, 1, k * (a - 1), a * a - 1};
    case HIGH_SHELF:
        return (tocsin_two_pole_shape){g * sqrtf(a), k, a * a, k * (1 - a) * a, 1 - a * a};
    case LOW_PASS:
        return (tocsin_two_pole_shape){g, k, 0, 0, 1};
    case HIGH_PASS:
        return (tocsin_two_pole_shape){g, k, 1, -k, -1};
    case BAND_PASS:
        return (tocsin_two_pole_shape){g, k, 0, k, 0};
    case NOTCH:
        return (tocsin_two_pole_shape){g, k, 1, -k, 0};
    default:
        return (tocsin_two_pole_shape){g, k / a, 1, k * (a - 1 / a), 0};
    }
}

static void trail(equaliser *self) {
    tocsin_two_pole_shape *const shape = &self->shape;
    shape->slope += (self->wanted.slope - shape->slope) * TRAIL_SHARE;
    shape->damping += (self->wanted.damping - shape->damping) * TRAIL_SHARE;
    shape->input += (self->wanted.input - shape->input) * TRAIL_SHARE;
    shape->band += (self->wanted.band - shape->band) * TRAIL_SHARE;
    shape->low += (self->wanted.low - shape->low) * TRAIL_SHARE;
    if (self->trail_groups == 1)
        *shape = self->wanted;
    self->previous = self->filter;
    tocsin_two_pole_design(&self->filter, shape);
}

static void tune(tocsin_stepped *effect) {
    equaliser *const self = (equaliser *)effect;
    self->wanted = shape_of(effect);
    self->trail_groups = effect->silent ? 0 : TRAIL_GROUPS;
    if (effect->silent) {
        self->shape = self->wanted;
        tocsin_two_pole_design(&self->filter, &self->shape);
    }
}

/* Within one group, fades from what the previous filter would give to what the present one does. */
static void run_between(const equaliser *self, tocsin_two_pole_memory *memory, float *samples, uint32_t frames) {
    tocsin_two_pole_memory trial = *memory;
    const uint32_t first = memory->held_count;
    float old[TOCSIN_GROUP];
    memcpy(old, samples, frames * sizeof *old);
    tocsin_two_pole_run(self->effect.loops, &self->previous, &trial, old, frames);
    tocsin_two_pole_run(self->effect.loops, &self->filter, memory, samples, frames);
    for (uint32_t i = 0; i < frames; i++)
        samples[i] = old[i] + (samples[i] - old[i]) * ((float)(first + i) / TOCSIN_GROUP);
}

static void run(tocsin_stepped *effect, const tocsin_stepped_span *span) {
    equaliser *const self = (equaliser *)effect;
    uint32_t at = 0;
    while (self->trail_groups && at < span->frames) {
        const uint32_t first = self->memory[0].held_count, count = TOCSIN_MIN(span->frames - at, TOCSIN_GROUP - first);
        if (!first)
            trail(self);
        for (uint32_t c = 0; c < effect->channels; c++)
            run_between(self, &self->memory[c], span->planes[c] + at, count);
        self->trail_groups -= first + count == TOCSIN_GROUP;
        at += count;
    }
    for (uint32_t c = 0; c < effect->channels; c++)
        tocsin_two_pole_run(effect->loops, &self->filter, &self->memory[c], span->planes[c] + at, span->frames - at);
}

static float stored_level(const tocsin_stepped *effect) {
    const equaliser *const self = (const equaliser *)effect;
    float level = 0;
    for (uint32_t c = 0; c < effect->channels; c++)
        level += fabsf(self->memory[c].state[0]) + fabsf(self->memory[c].state[1]);
    return level;
}

static const tocsin_stepped_methods methods = {sizeof(equaliser), NULL, NULL, tune, run, stored_level};

const tocsin_effect_type tocsin_equaliser = {.name = "equaliser",
                                             .help = "One band of an equaliser.",
                                             .settings = settings,
                                             .setting_count = TOCSIN_COUNT(settings),
                                             TOCSIN_STEPPED_TYPE(&methods)};
