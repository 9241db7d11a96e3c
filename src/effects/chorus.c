#include "effects/chorus.h"

#include "base/memory.h"
#include "effects/stepped.h"

#include <math.h>
#include <string.h>

enum {
    DELAY,
    DEPTH,
    RATE,
    FEEDBACK,
    SPREAD,
    WET,
    DRY
};

/* Each has a sway of its own. */
enum {
    LEFT,
    RIGHT,
    MIDDLE,
    SIDES
};

#define TAPS 4
/* Every tap must have been written already. */
#define LEAST_DELAY_FRAMES 2.0F
/* However the settings change, the delay moves by no more than this in a frame, so its pitch only bends. */
#define MOST_SLOPE 0.25F

static const tocsin_effect_setting settings[] = {
    [DELAY] = TOCSIN_SETTING("delay", SECONDS, 0.0002F, 0.04F, 0.018F,
                             "The middle of the sway; 0.018 by default. Under about 0.005 it flanges."),
    [DEPTH] =
        TOCSIN_SETTING("depth", AMOUNT, 0, 1, 0.15F, "How far it sways each way, as a share of that; 0.15 by default."),
    [RATE] = TOCSIN_SETTING("rate", HERTZ, 0.01F, 20, 0.8F, "Sways a second; 0.8 by default."),
    [FEEDBACK] =
        TOCSIN_SETTING("feedback", AMOUNT, -0.95F, 0.95F, 0, "Makes it ring, and under 0 sound hollow; 0 by default."),
    [SPREAD] = TOCSIN_SETTING("spread", AMOUNT, 0, 1, 0.5F,
                              "How far the right sways behind the left, where 1 is half a cycle; 0.5 by default."),
    [WET] = TOCSIN_SETTING("wet", GAIN, 0, 4, 0.7F, "The level of the delayed sound; 0.7 by default."),
    [DRY] = TOCSIN_DRY_SETTING(1),
};

static const tocsin_effect_preset presets[] = {
    {"chorus", (const float[]){0.018F, 0.15F, 0.8F, 0, 0.5F, 0.7F, 1}},
    {"flanger", (const float[]){0.002F, 0.85F, 0.25F, 0.7F, 0.25F, 0.7F, 1}},
};

typedef struct chorus {
    tocsin_stepped effect;
    uint32_t length, now; /* of each line, which is a power of two long and is followed by a copy of its start */
    double cycle;         /* from 0 to 1 */
    float before[SIDES], after[SIDES]; /* the delays, in frames, at the step's start and end */
    float stored_peak;                 /* of this step */
    bool is_placed;
} chorus;

/* Where a span's frames are read from. */
typedef struct reading {
    uint32_t first[TOCSIN_STEP];
    float weights[TAPS][TOCSIN_STEP];
} reading;

static uint32_t line_length(uint32_t rate_hz) {
    uint32_t length = TOCSIN_STEP;
    while ((float)length < 2 * settings[DELAY].most * (float)rate_hz + TAPS)
        length *= 2;
    return length;
}

static size_t storage_floats(uint32_t rate_hz, uint32_t channels) {
    return (size_t)channels * (line_length(rate_hz) + TAPS);
}

static void start(tocsin_stepped *effect) {
    effect->memory_frames = ((chorus *)effect)->length = line_length(effect->rate_hz);
    memset(effect->storage, 0, storage_floats(effect->rate_hz, effect->channels) * sizeof(float));
}

static void tune(tocsin_stepped *effect) {
    if (effect->silent)
        ((chorus *)effect)->is_placed = false;
}

/* The ambisonic planes sway together, so that a sound keeps its direction. */
static uint32_t side_of(uint32_t channels, uint32_t c) {
    const bool is_middle = channels == TOCSIN_EFFECT_MAX_CHANNELS ? c >= TOCSIN_EFFECT_FIELD_PLANE : c == 2 || c == 3;
    return is_middle ? MIDDLE : c % 2;
}

static uint32_t side_count(const tocsin_stepped *effect) {
    return TOCSIN_MIN(effect->channels, SIDES);
}

static void sway(chorus *self) {
    static const float lags[SIDES] = {0, 0.5F, 0.25F};
    const float *const set = self->effect.settings;
    const float rate_hz = (float)self->effect.rate_hz, most_change = MOST_SLOPE * TOCSIN_STEP;
    self->cycle += (double)(set[RATE] * TOCSIN_STEP / rate_hz);
    self->cycle -= self->cycle >= 1;
    for (uint32_t side = 0; side < side_count(&self->effect); side++) {
        const float swing = sinf(6.2831853F * ((float)self->cycle - lags[side] * set[SPREAD]));
        const float wanted = fmaxf(set[DELAY] * rate_hz * (1 + set[DEPTH] * swing), LEAST_DELAY_FRAMES);
        const float from = self->before[side] = self->is_placed ? self->after[side] : wanted;
        self->after[side] = TOCSIN_CLAMP(wanted, from - most_change, from + most_change);
    }
    self->is_placed = true;
    self->stored_peak = 0;
}

/* A cubic through four samples, which never amplifies, so the feedback is stable. */
static void place(const chorus *self, uint32_t side, int frames, reading *restrict read) {
    const float from = self->before[side], slope = (self->after[side] - from) / TOCSIN_STEP;
    const int phase = (int)self->effect.phase;
    const uint32_t now = self->now, mask = self->length - 1;
    for (int i = 0; i < frames; i++) {
        const float delay = from + slope * (float)(phase + i);
        const int whole = (int)delay;
        const float t = 1 - (delay - (float)whole), u = 1 - t;
        read->first[i] = (now + (uint32_t)(i - whole - 2)) & mask;
        read->weights[0][i] = -0.5F * t * u * u;
        read->weights[1][i] = 1 + t * t * (1.5F * t - 2.5F);
        read->weights[2][i] = 1 + u * u * (1.5F * u - 2.5F);
        read->weights[3][i] = -0.5F * u * t * t;
    }
}

static void run(tocsin_stepped *effect, const tocsin_stepped_span *span) {
    chorus *const self = (chorus *)effect;
    const uint32_t frames = span->frames;
    if (!effect->phase)
        sway(self);
    reading reads[SIDES];
    for (uint32_t side = 0; side < side_count(effect); side++)
        place(self, side, (int)frames, &reads[side]);

    /* The input gives way to the feedback, so that more of it is no louder. */
    float feedbacks[TOCSIN_STEP], feeds[TOCSIN_STEP];
    const float from = effect->before[FEEDBACK], slope = (effect->settings[FEEDBACK] - from) / TOCSIN_STEP;
    for (int i = 0, phase = (int)effect->phase; i < (int)frames; i++) {
        feedbacks[i] = from + slope * (float)(phase + i);
        feeds[i] = sqrtf(1 - feedbacks[i] * feedbacks[i]);
    }

    for (uint32_t c = 0; c < effect->channels; c++) {
        const reading *const read = &reads[side_of(effect->channels, c)];
        float *const line = effect->storage + (size_t)c * (self->length + TAPS), *const head = line + self->now;
        float delayed[TOCSIN_STEP];
        for (uint32_t i = 0; i < frames; i++) {
            const float *const past = line + read->first[i];
            delayed[i] = (past[0] * read->weights[0][i] + past[1] * read->weights[1][i]) +
                         (past[2] * read->weights[2][i] + past[3] * read->weights[3][i]);
            head[i] = span->planes[c][i] * feeds[i] + delayed[i] * feedbacks[i];
            if (self->now + i < TAPS)
                head[self->length + i] = head[i];
        }
        const float peak = effect->kernels.peak(head, frames);
        self->stored_peak = TOCSIN_MAX(self->stored_peak, peak);
        tocsin_stepped_scale(effect, DRY, span->planes[c], frames);
        tocsin_stepped_add(effect, WET, 1, delayed, span->planes[c], frames);
    }
    self->now = (self->now + frames) & (self->length - 1);
}

static float stored_level(const tocsin_stepped *effect) {
    return ((const chorus *)effect)->stored_peak;
}

static const tocsin_stepped_methods methods = {sizeof(chorus), storage_floats, start, tune, run, stored_level};

const tocsin_effect_type tocsin_chorus = {.name = "chorus",
                                          .help = "Adds a copy whose delay sways: a chorus, or a flanger.",
                                          .settings = settings,
                                          .setting_count = TOCSIN_COUNT(settings),
                                          .presets = presets,
                                          .preset_count = TOCSIN_COUNT(presets),
                                          TOCSIN_STEPPED_TYPE(&methods)};
