#include "effects/stepped.h"

#include "base/memory.h"
#include "dsp/effects/finite.h"
#include "effects/settings.h"

#include <math.h>
#include <string.h>

#define GLIDE_SECONDS 0.03F
#define SILENCE 1e-6F

/* A state is the type's own struct, two arrays of settings, and then the storage. */
static size_t storage_offset(const tocsin_effect_type *type) {
    const tocsin_stepped_methods *const methods = type->user;
    return tocsin_whole_lines(methods->bytes + 2 * sizeof(float) * type->setting_count);
}

size_t tocsin_stepped_state_bytes(const tocsin_effect_desc *desc) {
    const tocsin_stepped_methods *const methods = desc->type->user;
    const size_t floats = methods->storage_floats ? methods->storage_floats(desc->rate_hz, desc->channels) : 0;
    return storage_offset(desc->type) + floats * sizeof(float);
}

tocsin_effect_activity tocsin_stepped_init(void *state, const tocsin_effect_desc *desc) {
    const tocsin_stepped_methods *const methods = desc->type->user;
    float *const arrays = (void *)((char *)state + methods->bytes);
    *(tocsin_stepped *)state = (tocsin_stepped){.type = desc->type,
                                                .methods = methods,
                                                .kernels = *desc->kernels,
                                                .loops = tocsin_effect_loops_for(desc->kernels),
                                                .rate_hz = desc->rate_hz,
                                                .channels = desc->channels,
                                                .storage = (void *)((char *)state + storage_offset(desc->type)),
                                                .silent = true,
                                                .wanted = desc->settings,
                                                .before = arrays,
                                                .settings = arrays + desc->type->setting_count};
    return TOCSIN_EFFECT_IDLE;
}

static void take_at_once(tocsin_stepped *effect) {
    tocsin_effect_settings_copy(effect->type, effect->wanted, effect->settings);
    tocsin_effect_settings_copy(effect->type, effect->wanted, effect->before);
    effect->glide_steps = 0;
    effect->methods->tune(effect);
}

/* This waits for the first sound, so that a bank with hundreds of effects does not stall the thread that makes them. */
static void start(tocsin_stepped *effect) {
    memset(effect + 1, 0, effect->methods->bytes - sizeof *effect);
    if (effect->methods->start)
        effect->methods->start(effect);
    effect->is_started = true;
    take_at_once(effect);
}

void tocsin_stepped_follow_settings(void *state) {
    tocsin_stepped *const effect = state;
    if (!effect->silent)
        effect->glide_steps = (uint32_t)ceilf(GLIDE_SECONDS * (float)effect->rate_hz / TOCSIN_STEP);
    else if (effect->is_started)
        take_at_once(effect);
}

static tocsin_tap ramp_of(const tocsin_stepped *effect, uint32_t setting, float weight, float *out) {
    const float gain = effect->before[setting];
    return (tocsin_tap){out, gain * weight, (effect->settings[setting] - gain) * weight / TOCSIN_STEP};
}

void tocsin_stepped_scale(const tocsin_stepped *effect, uint32_t setting, float *samples, uint32_t frames) {
    const tocsin_tap ramp = ramp_of(effect, setting, 1, samples);
    const int first = (int)effect->phase;
    if (ramp.slope == 0 && ramp.gain == 0)
        memset(samples, 0, frames * sizeof *samples);
    else if (ramp.slope != 0 || ramp.gain != 1)
        for (int i = 0; i < (int)frames; i++)
            samples[i] *= ramp.gain + ramp.slope * (float)(first + i);
}

void tocsin_stepped_add(const tocsin_stepped *effect, uint32_t setting, float weight, const float *in, float *out,
                        uint32_t frames) {
    const tocsin_tap ramp = ramp_of(effect, setting, weight, out);
    effect->kernels.mix(in, &ramp, 1, effect->phase, frames);
}

static void begin_step(tocsin_stepped *effect) {
    tocsin_effect_settings_copy(effect->type, effect->settings, effect->before);
    effect->heard = false;
    if (effect->glide_steps) {
        const float amount = 1 / (float)effect->glide_steps--;
        tocsin_effect_blend(effect->type, effect->settings, effect->wanted, amount, effect->settings);
        effect->methods->tune(effect);
    }
}

/* What is still stored when the effect falls silent is too faint to hear, so nothing needs clearing. */
static void end_step(tocsin_stepped *effect) {
    const bool quiet = !effect->heard && effect->methods->stored_level(effect) < SILENCE;
    effect->phase = 0;
    effect->quiet_frames = quiet ? effect->quiet_frames + TOCSIN_STEP : 0;
    if (effect->quiet_frames > effect->memory_frames) {
        effect->silent = true;
        take_at_once(effect);
    }
}

static uint32_t leading_zeroes(const float *samples, uint32_t most) {
    uint32_t count = 0;
    while (count < most && samples[count] == 0)
        count++;
    return count;
}

/* Runs or skips at least one frame from `at` on, and returns how many. */
static uint32_t advance(tocsin_stepped *effect, float *const *planes, const float *const *side, uint32_t side_channels,
                        size_t at, size_t frames) {
    float side_copy[TOCSIN_EFFECT_MAX_CHANNELS][TOCSIN_STEP];
    tocsin_stepped_span span;
    span.frames = (uint32_t)TOCSIN_MIN(frames - at, TOCSIN_STEP - effect->phase);
    span.key_channels = side_channels ? side_channels : effect->channels;
    const uint32_t channels = effect->channels;
    bool heard = false;
    for (uint32_t c = 0; c < channels; c++) {
        span.key[c] = span.planes[c] = planes[c] + at;
        heard |= tocsin_copy_finite(&effect->kernels, span.planes[c], span.planes[c], span.frames);
    }
    for (uint32_t c = 0; c < side_channels; c++) {
        span.key[c] = side_copy[c];
        heard |= tocsin_copy_finite(&effect->kernels, side[c] + at, side_copy[c], span.frames);
    }

    /* Time stands still in silence. Steps count from the sample that ends it, wherever the calls began. */
    if (effect->silent) {
        uint32_t zeroes = span.frames;
        for (uint32_t c = 0; heard && c < channels; c++)
            zeroes = leading_zeroes(span.planes[c], zeroes);
        for (uint32_t c = 0; heard && c < side_channels; c++)
            zeroes = leading_zeroes(side_copy[c], zeroes);
        if (zeroes)
            return zeroes;
        if (!effect->is_started)
            start(effect);
        effect->silent = false;
    }

    if (!effect->phase)
        begin_step(effect);
    effect->heard |= heard;
    effect->methods->run(effect, &span);
    effect->phase += span.frames;
    if (effect->phase == TOCSIN_STEP)
        end_step(effect);
    return span.frames;
}

tocsin_effect_activity tocsin_stepped_process(void *state, const tocsin_effect_block *block) {
    tocsin_stepped *const effect = state;
    const uint64_t denormals = tocsin_denormals_off();
    for (size_t at = 0; at < block->frames;)
        at += advance(effect, block->planes, block->side, block->side_channels, at, block->frames);
    tocsin_denormals_restore(denormals);
    return effect->silent ? TOCSIN_EFFECT_IDLE : effect->memory_frames ? TOCSIN_EFFECT_RINGING : TOCSIN_EFFECT_ACTIVE;
}
