/* Whatever the output, a left and a right are convolved: the bus is folded into those, and they are spread over it. */
#include "effects/convolution.h"

#include "base/memory.h"
#include "dsp/effects/convolver.h"
#include "effects/lines.h"
#include "effects/stepped.h"

#include <math.h>
#include <string.h>

enum {
    RESPONSE,
    NORMALISE,
    SPREAD,
    WET,
    DRY
};

#define SIDES TOCSIN_CONVOLVER_SIDES
#define HALF_POWER 0.70710678F
/* How much of the ambisonic left-right plane each side takes: enough to part the sides by 12 dB. */
#define SIDE_SHARE 0.245F
/* Each further pair of speakers is this much later, so that the pairs surround the listener and do not fuse. */
#define PAIR_SECONDS 0.011F
#define MOST_PAIRS 3

static const tocsin_effect_setting settings[] = {
    [RESPONSE] = TOCSIN_SETTING("file", FILE, 0, 20, 0, "The impulse response, of up to 20 seconds. Required."),
    [NORMALISE] = TOCSIN_CHOICE(
        "normalise", "no yes", 1,
        "Whether the response is scaled so that noise comes out as loud as it went in; `yes` by default."),
    [SPREAD] = TOCSIN_SETTING("spread", AMOUNT, 0, 1, 0,
                              "How much each side's sound reaches the other side's response; 0 by default."),
    [WET] = TOCSIN_SETTING("wet", GAIN, 0, 4, 1, "The level of the effect: by default 1, or 0.35 beside a dry sound."),
    [DRY] = TOCSIN_DRY_SETTING(0),
};

typedef struct convolution {
    tocsin_stepped effect;
    tocsin_convolver *convolver; /* NULL with no response */
    float normal_gain;           /* that gives the response a power of 1 */
    float level_before, level;   /* at the step's start and end */
    float input_weights[SIDES][TOCSIN_EFFECT_MAX_CHANNELS];
    tocsin_lines lines; /* for surround */
} convolution;

/* ---- The response ---- */

typedef struct response {
    tocsin_convolver_desc desc;
    const tocsin_effect_audio *audio;
    float weights[SIDES][SIDES][8]; /* of each of the file's channels, from an input to an output */
} response;

static float sample_of(const void *user, uint32_t in, uint32_t out, size_t frame) {
    const response *const from = user;
    float sum = 0;
    for (uint32_t c = 0; c < from->audio->channels; c++)
        sum += from->audio->planes[c][frame] * from->weights[in][out][c];
    return sum;
}

/* Four channels are "true stereo": left to left, left to right, right to left and right to right. Any other number is
 * speakers, which are folded. A capital is at full level. */
static void plan_response(const tocsin_effect_desc *desc, response *made) {
    static const char *const speakers[] = {"", "C", "LR", "LRc", "", "LRclr", "LRc-lr", "LRc-clr", "LRc-lrlr"};
    const tocsin_effect_audio *const audio = desc->files;
    const bool is_mono = desc->channels == 1, is_true_stereo = audio && audio->channels == 4;
    *made = (response){.desc = {is_mono ? 1 : SIDES, is_true_stereo && !is_mono, 0, sample_of, made}, .audio = audio};
    if (!audio || !audio->channels || !tocsin_convolver_is_supported())
        return;
    made->desc.frames = audio->frames;
    /* A response at a lower rate has been given more samples, and would be louder by as much. */
    const float scale = (float)audio->file_rate_hz / (float)desc->rate_hz * (is_mono ? 0.5F : 1);
    for (uint32_t c = 0; c < audio->channels; c++) {
        for (uint32_t out = 0; out < SIDES; out++) {
            const uint32_t in = is_true_stereo ? c / 2 : out;
            const char speaker = (is_true_stereo ? "LRLR" : speakers[audio->channels])[c];
            const float weight = strchr(out ? "CR" : "CL", speaker)   ? 1
                                 : strchr(out ? "cr" : "cl", speaker) ? HALF_POWER
                                                                      : 0;
            made->weights[is_mono ? 0 : in][is_mono ? 0 : out][c] += weight * scale;
        }
    }
}

static float normal_gain_of(const response *from) {
    double energy = 0;
    for (uint32_t in = 0; in < from->desc.sides; in++)
        for (uint32_t out = 0; out < from->desc.sides; out++)
            for (size_t i = 0; (in == out || from->desc.crosses) && i < from->desc.frames; i++) {
                const double sample = sample_of(from, in, out, i);
                energy += sample * sample;
            }
    /* One that is all but silent is noise, and stays quiet. */
    return (float)sqrt(from->desc.sides / fmax(energy, 1e-10));
}

/* ---- The speakers ---- */

static uint32_t pair_count(uint32_t channels) {
    return channels == 6 ? 2 : channels == 8 ? MOST_PAIRS : 1;
}

static uint32_t pair_delay(uint32_t rate_hz, uint32_t pair) {
    return (uint32_t)(PAIR_SECONDS * (float)(rate_hz * pair));
}

static tocsin_lines plan_lines(uint32_t rate_hz, uint32_t channels) {
    const uint32_t last_pair = pair_count(channels) - 1;
    return tocsin_lines_plan(last_pair ? SIDES : 0, pair_delay(rate_hz, last_pair));
}

/* After left and right come the centre and the LFE, or the ambisonic sum and its left-right plane. */
static float input_weight(uint32_t channels, uint32_t side, uint32_t c) {
    const bool has_field = channels == TOCSIN_EFFECT_MAX_CHANNELS;
    if (c == 2)
        return HALF_POWER;
    if (c == 3)
        return !has_field ? 0 : side ? -SIDE_SHARE : SIDE_SHARE;
    return c % 2 == side && (c < 2 || !has_field) ? 1 : 0;
}

/* ---- The effect ---- */

static size_t lines_bytes(const tocsin_effect_desc *desc) {
    return tocsin_whole_lines(tocsin_lines_floats(plan_lines(desc->rate_hz, desc->channels)) * sizeof(float));
}

static size_t state_bytes(const tocsin_effect_desc *desc) {
    response planned;
    plan_response(desc, &planned);
    return tocsin_stepped_state_bytes(desc) +
           (planned.desc.frames ? lines_bytes(desc) + tocsin_convolver_bytes(&planned.desc) : 0);
}

static tocsin_effect_activity init(void *state, const tocsin_effect_desc *desc) {
    convolution *const self = state;
    *self = (convolution){0};
    const tocsin_effect_activity activity = tocsin_stepped_init(state, desc);
    response planned;
    plan_response(desc, &planned);
    if (!planned.desc.frames)
        return activity;
    self->lines = plan_lines(desc->rate_hz, desc->channels);
    tocsin_lines_start(&self->lines, self->effect.storage);
    self->convolver =
        tocsin_convolver_init((char *)self->effect.storage + lines_bytes(desc), &planned.desc, self->effect.loops);
    self->normal_gain = normal_gain_of(&planned);
    self->effect.memory_frames = (uint32_t)tocsin_convolver_memory_frames(self->convolver) + self->lines.length;
    for (uint32_t side = 0; side < SIDES; side++)
        for (uint32_t c = 0; c < desc->channels; c++)
            self->input_weights[side][c] = input_weight(desc->channels, side, c);
    self->effect.is_started = true;
    tocsin_stepped_follow_settings(state);
    return activity;
}

static float wanted_level(const convolution *self) {
    return self->effect.wanted[NORMALISE] != 0 ? self->normal_gain : 1;
}

static void tune(tocsin_stepped *effect) {
    convolution *const self = (convolution *)effect;
    self->level += (wanted_level(self) - self->level) / (float)(effect->glide_steps + 1);
    if (effect->silent)
        self->level_before = self->level = wanted_level(self);
}

static void fold(const convolution *self, const tocsin_stepped_span *span, float sides[SIDES][TOCSIN_STEP]) {
    const tocsin_stepped *const effect = &self->effect;
    for (uint32_t side = 0; side < TOCSIN_MIN(effect->channels, SIDES); side++) {
        memcpy(sides[side], span->planes[side], span->frames * sizeof(float));
        for (uint32_t c = SIDES; c < effect->channels; c++)
            if (self->input_weights[side][c] != 0)
                effect->kernels.mix(span->planes[c], &(tocsin_tap){sides[side], self->input_weights[side][c], 0}, 1, 0,
                                    span->frames);
    }
    if (effect->channels < SIDES || (effect->before[SPREAD] == 0 && effect->settings[SPREAD] == 0))
        return;
    float apart[TOCSIN_STEP];
    for (uint32_t i = 0; i < span->frames; i++)
        apart[i] = sides[0][i] - sides[1][i];
    tocsin_stepped_add(effect, SPREAD, -0.5F, apart, sides[0], span->frames);
    tocsin_stepped_add(effect, SPREAD, 0.5F, apart, sides[1], span->frames);
}

static void add_wet(convolution *self, const tocsin_stepped_span *span, float sides[SIDES][TOCSIN_STEP]) {
    const tocsin_stepped *const effect = &self->effect;
    const uint32_t pairs = pair_count(effect->channels);
    const float share = 1 / sqrtf((float)pairs), gain = effect->before[WET] * self->level_before * share;
    const float slope = (effect->settings[WET] * self->level * share - gain) / TOCSIN_STEP;
    for (uint32_t side = 0; side < TOCSIN_MIN(effect->channels, SIDES); side++) {
        for (uint32_t pair = 0; pair < pairs; pair++) {
            const float *const wet =
                pair ? tocsin_lines_past(&self->lines, side, pair_delay(effect->rate_hz, pair)) : sides[side];
            effect->kernels.mix(wet, &(tocsin_tap){span->planes[(pair ? 2 + 2 * pair : 0) + side], gain, slope}, 1,
                                effect->phase, span->frames);
        }
        if (pairs > 1)
            memcpy(tocsin_lines_head(&self->lines, side), sides[side], span->frames * sizeof(float));
    }
    tocsin_lines_advance(&self->lines, span->frames);
}

static void run(tocsin_stepped *effect, const tocsin_stepped_span *span) {
    convolution *const self = (convolution *)effect;
    _Alignas(64) float sides[SIDES][TOCSIN_STEP];
    if (self->convolver) {
        fold(self, span, sides);
        tocsin_convolver_run(self->convolver, sides, span->frames);
    }
    for (uint32_t c = 0; c < effect->channels; c++)
        tocsin_stepped_scale(effect, DRY, span->planes[c], span->frames);
    if (self->convolver)
        add_wet(self, span, sides);
    if (effect->phase + span->frames == TOCSIN_STEP)
        self->level_before = self->level;
}

/* The tail has a fixed length, which `memory_frames` covers. */
static float stored_level(const tocsin_stepped *effect) {
    (void)effect;
    return 0;
}

static const tocsin_stepped_methods methods = {sizeof(convolution), NULL, NULL, tune, run, stored_level};

const tocsin_effect_type tocsin_convolution = {.struct_bytes = sizeof(tocsin_effect_type),
                                               .name = "convolution",
                                               .help = "The sound of a real room or device, from its impulse response.",
                                               .settings = settings,
                                               .setting_count = TOCSIN_COUNT(settings),
                                               .user = &methods,
                                               .state_bytes = state_bytes,
                                               .init = init,
                                               .follow_settings = tocsin_stepped_follow_settings,
                                               .process = tocsin_stepped_process};
