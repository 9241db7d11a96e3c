/* An echo on each channel, filtered anew at each repeat. */
#include "dsp/effects/methods.h"

#include "base/memory.h"
#include "dsp/effects/lines.h"
#include "dsp/effects/voice_filter.h"

#include <math.h>
#include <string.h>

enum {
    TIME,
    FEEDBACK,
    LOW_PASS,
    HIGH_PASS,
    WET,
    DRY
};

static const tocsin_effect_setting settings[] = {
    [TIME] = {"time", TOCSIN_EFFECT_SECONDS, 0.01F, 2, 0.25F, NULL},
    [FEEDBACK] = {"feedback", TOCSIN_EFFECT_GAIN, 0, 0.95F, 0.35F, NULL},
    [LOW_PASS] = {"low_pass", TOCSIN_EFFECT_HERTZ, 10, TOCSIN_LOW_PASS_OPEN_HZ, TOCSIN_LOW_PASS_OPEN_HZ, NULL},
    [HIGH_PASS] = {"high_pass", TOCSIN_EFFECT_HERTZ, TOCSIN_HIGH_PASS_OPEN_HZ, 20000, TOCSIN_HIGH_PASS_OPEN_HZ, NULL},
    [WET] = {"wet", TOCSIN_EFFECT_GAIN, 0, 4, 0.5F, NULL},
    [DRY] = {"dry", TOCSIN_EFFECT_GAIN, 0, 4, 1, NULL},
};

typedef struct delay {
    tocsin_effect effect;
    tocsin_lines lines;
    tocsin_line_tap taps[TOCSIN_EFFECT_MAX_CHANNELS];
    tocsin_voice_filter filters[TOCSIN_EFFECT_MAX_CHANNELS];
} delay;

static uint32_t frames_of(const tocsin_effect *effect, float seconds) {
    return (uint32_t)lrintf(TOCSIN_MAX(seconds * (float)effect->rate_hz, TOCSIN_STEP));
}

static bool prepare(tocsin_effect *effect, const tocsin_context *context, const tocsin_effect_desc *desc) {
    delay *const self = (delay *)effect;
    const size_t floats = tocsin_lines_plan(&self->lines, desc->channels, frames_of(effect, settings[TIME].most));
    self->lines.samples = effect->storage = tocsin_allocate_aligned(context, floats, sizeof(float));
    effect->memory_frames = self->lines.length;
    return effect->storage != NULL;
}

static void tune(tocsin_effect *effect) {
    delay *const self = (delay *)effect;
    const float *const set = effect->settings;
    for (uint32_t c = 0; c < effect->channels; c++) {
        tocsin_line_tap_aim(&self->taps[c], frames_of(effect, effect->wanted[TIME]), effect->silent);
        if (effect->silent)
            tocsin_voice_filter_start(&self->filters[c], effect->loops, effect->rate_hz, set[LOW_PASS], set[HIGH_PASS]);
        else
            tocsin_voice_filter_set(&self->filters[c], set[LOW_PASS], set[HIGH_PASS], 0);
    }
}

static void run(tocsin_effect *effect, const tocsin_effect_span *span) {
    delay *const self = (delay *)effect;
    const uint32_t frames = span->frames;
    for (uint32_t c = 0; c < effect->channels; c++) {
        float echo[TOCSIN_STEP];
        float *const head = tocsin_lines_head(&self->lines, c);
        memmove(echo, tocsin_lines_read(&self->lines, c, &self->taps[c], 0, echo, frames), frames * sizeof *echo);
        tocsin_voice_filter_process(&self->filters[c], echo, frames);
        memcpy(head, span->planes[c], frames * sizeof *head);
        tocsin_effect_add(effect, FEEDBACK, 1, echo, head, frames);
        tocsin_effect_scale(effect, DRY, span->planes[c], frames);
        tocsin_effect_add(effect, WET, 1, echo, span->planes[c], frames);
    }
    tocsin_lines_advance(&self->lines, frames);
}

static float stored_level(const tocsin_effect *effect) {
    const delay *const self = (const delay *)effect;
    float level = 0;
    for (uint32_t c = 0; c < effect->channels; c++)
        level += effect->kernels.peak(tocsin_lines_past(&self->lines, c, TOCSIN_STEP), TOCSIN_STEP);
    return level;
}

static const tocsin_effect_methods methods = {sizeof(delay), prepare, tune, run, stored_level};

const tocsin_effect_type tocsin_delay = {
    .name = "delay", .settings = settings, .setting_count = TOCSIN_COUNT(settings), .methods = &methods};
