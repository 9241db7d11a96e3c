#include "effects/delay.h"

#include "base/memory.h"
#include "dsp/effects/voice_filter.h"
#include "effects/lines.h"
#include "effects/stepped.h"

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
    [TIME] = TOCSIN_SETTING("time", SECONDS, 0.01F, 2, 0.25F, "From one echo to the next; 0.25 by default."),
    [FEEDBACK] =
        TOCSIN_SETTING("feedback", GAIN, 0, 0.95F, 0.35F, "Each echo's level against the one before; 0.35 by default."),
    [LOW_PASS] = TOCSIN_SETTING("low_pass", HERTZ, 10, TOCSIN_LOW_PASS_OPEN_HZ, TOCSIN_LOW_PASS_OPEN_HZ,
                                "Dulls each echo; open by default."),
    [HIGH_PASS] = TOCSIN_SETTING("high_pass", HERTZ, TOCSIN_HIGH_PASS_OPEN_HZ, 20000, TOCSIN_HIGH_PASS_OPEN_HZ,
                                 "Thins each echo; open by default."),
    [WET] = TOCSIN_SETTING("wet", GAIN, 0, 4, 0.5F, "The level of the echoes; 0.5 by default."),
    [DRY] = TOCSIN_DRY_SETTING(1),
};

typedef struct delay {
    tocsin_stepped effect;
    tocsin_lines lines;
    tocsin_line_tap taps[TOCSIN_EFFECT_MAX_CHANNELS];
    tocsin_voice_filter filters[TOCSIN_EFFECT_MAX_CHANNELS];
} delay;

static uint32_t frames_of(uint32_t rate_hz, float seconds) {
    return (uint32_t)lrintf(TOCSIN_MAX(seconds * (float)rate_hz, TOCSIN_STEP));
}

static size_t storage_floats(uint32_t rate_hz, uint32_t channels) {
    return tocsin_lines_floats(tocsin_lines_plan(channels, frames_of(rate_hz, settings[TIME].most)));
}

static void start(tocsin_stepped *effect) {
    delay *const self = (delay *)effect;
    self->lines = tocsin_lines_plan(effect->channels, frames_of(effect->rate_hz, settings[TIME].most));
    tocsin_lines_start(&self->lines, effect->storage);
    effect->memory_frames = self->lines.length;
}

static void tune(tocsin_stepped *effect) {
    delay *const self = (delay *)effect;
    const float *const set = effect->settings;
    for (uint32_t c = 0; c < effect->channels; c++) {
        tocsin_line_tap_aim(&self->taps[c], frames_of(effect->rate_hz, effect->wanted[TIME]), effect->silent);
        if (effect->silent)
            tocsin_voice_filter_start(&self->filters[c], effect->loops, effect->rate_hz, set[LOW_PASS], set[HIGH_PASS]);
        else
            tocsin_voice_filter_set(&self->filters[c], set[LOW_PASS], set[HIGH_PASS], 0);
    }
}

static void run(tocsin_stepped *effect, const tocsin_stepped_span *span) {
    delay *const self = (delay *)effect;
    const uint32_t frames = span->frames;
    for (uint32_t c = 0; c < effect->channels; c++) {
        float echo[TOCSIN_STEP];
        float *const head = tocsin_lines_head(&self->lines, c);
        memmove(echo, tocsin_lines_read(&self->lines, c, &self->taps[c], 0, echo, frames), frames * sizeof *echo);
        tocsin_voice_filter_process(&self->filters[c], echo, frames);
        memcpy(head, span->planes[c], frames * sizeof *head);
        tocsin_stepped_add(effect, FEEDBACK, 1, echo, head, frames);
        tocsin_stepped_scale(effect, DRY, span->planes[c], frames);
        tocsin_stepped_add(effect, WET, 1, echo, span->planes[c], frames);
    }
    tocsin_lines_advance(&self->lines, frames);
}

static float stored_level(const tocsin_stepped *effect) {
    const delay *const self = (const delay *)effect;
    float level = 0;
    for (uint32_t c = 0; c < effect->channels; c++)
        level += effect->kernels.peak(tocsin_lines_past(&self->lines, c, TOCSIN_STEP), TOCSIN_STEP);
    return level;
}

static const tocsin_stepped_methods methods = {sizeof(delay), storage_floats, start, tune, run, stored_level};

const tocsin_effect_type tocsin_delay = {.name = "delay",
                                         .help = "Echoes.",
                                         .settings = settings,
                                         .setting_count = TOCSIN_COUNT(settings),
                                         TOCSIN_STEPPED_TYPE(&methods)};
