#include "dsp/effects/methods.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

#define GLIDE_SECONDS 0.03F
#define SILENCE 1e-6F
#define LOUDEST 1e9F

const tocsin_effect_type *const tocsin_effect_types[] = {&tocsin_equaliser, &tocsin_compressor, &tocsin_delay,
                                                         &tocsin_reverb, NULL};

const tocsin_effect_type *tocsin_effect_find(const char *name) {
    const tocsin_effect_type *const *type = tocsin_effect_types;
    while (*type && strcmp((*type)->name, name) != 0)
        type++;
    return *type;
}

bool tocsin_effect_settings_equal(const tocsin_effect_type *type, const float *a, const float *b) {
    for (uint32_t i = 0; i < type->setting_count; i++)
        if (a[i] != b[i])
            return false;
    return true;
}

void tocsin_effect_blend(const tocsin_effect_type *type, const float *from, const float *to, float amount, float *out) {
    for (uint32_t i = 0; i < type->setting_count; i++) {
        const tocsin_effect_unit unit = type->settings[i].unit;
        const bool by_ratio =
            unit == TOCSIN_EFFECT_RATIO || unit == TOCSIN_EFFECT_HERTZ || unit == TOCSIN_EFFECT_SECONDS;
        if (unit == TOCSIN_EFFECT_CHOICE || amount <= 0 || amount >= 1 || from[i] == to[i])
            out[i] = amount < 0.5F ? from[i] : to[i];
        else if (by_ratio && from[i] > 0 && to[i] > 0)
            out[i] = from[i] * powf(to[i] / from[i], amount);
        else
            out[i] = from[i] + (to[i] - from[i]) * amount;
    }
}

static void want(tocsin_effect *effect, const float *settings) {
    for (uint32_t i = 0; i < effect->type->setting_count; i++) {
        const tocsin_effect_setting *const setting = &effect->type->settings[i];
        const float value = settings && !isnan(settings[i]) ? settings[i] : setting->initial;
        effect->wanted[i] = TOCSIN_CLAMP(value, setting->least, setting->most);
    }
}

static void take_at_once(tocsin_effect *effect) {
    memcpy(effect->settings, effect->wanted, sizeof effect->wanted);
    memcpy(effect->before, effect->wanted, sizeof effect->wanted);
    effect->glide_steps = 0;
    effect->type->methods->tune(effect);
}

tocsin_effect *tocsin_effect_create(const tocsin_context *context, const tocsin_effect_desc *desc) {
    const tocsin_effect_methods *const methods = desc->type->methods;
    tocsin_effect *const effect = tocsin_allocate_aligned(context, 1, methods->bytes);
    if (!effect)
        return NULL;
    *effect = (tocsin_effect){.type = desc->type,
                              .kernels = *desc->kernels,
                              .loops = tocsin_effect_loops_for(desc->kernels),
                              .rate_hz = desc->rate_hz,
                              .channels = desc->channels,
                              .silent = true};
    if (methods->prepare && !methods->prepare(effect, context, desc)) {
        tocsin_effect_destroy(context, effect);
        return NULL;
    }
    want(effect, desc->settings);
    take_at_once(effect);
    return effect;
}

void tocsin_effect_destroy(const tocsin_context *context, tocsin_effect *effect) {
    if (!effect)
        return;
    tocsin_free_aligned(context, effect->storage);
    tocsin_free_aligned(context, effect);
}

void tocsin_effect_set(tocsin_effect *effect, const float *settings) {
    float previous[TOCSIN_EFFECT_MAX_SETTINGS];
    memcpy(previous, effect->wanted, sizeof previous);
    want(effect, settings);
    bool changed = false;
    for (uint32_t i = 0; i < effect->type->setting_count; i++)
        changed |= previous[i] != effect->wanted[i];
    if (changed && effect->silent)
        take_at_once(effect);
    else if (changed)
        effect->glide_steps = (uint32_t)ceilf(GLIDE_SECONDS * (float)effect->rate_hz / TOCSIN_STEP);
}

bool tocsin_effect_is_silent(const tocsin_effect *effect) {
    return effect->silent;
}

bool tocsin_effect_has_tail(const tocsin_effect *effect) {
    return !effect->silent && effect->memory_frames;
}

bool tocsin_copy_finite(const tocsin_kernels *kernels, const float *in, float *out, size_t frames) {
    float peak = kernels->peak(in, frames);
    if (peak > LOUDEST) {
        for (size_t i = 0; i < frames; i++)
            out[i] = isfinite(in[i]) ? TOCSIN_CLAMP(in[i], -LOUDEST, LOUDEST) : 0;
        peak = kernels->peak(out, frames);
    } else if (in != out) {
        memcpy(out, in, frames * sizeof *out);
    }
    return peak > 0;
}

static tocsin_tap ramp_of(const tocsin_effect *effect, uint32_t setting, float weight, float *out) {
    const float gain = effect->before[setting];
    return (tocsin_tap){out, gain * weight, (effect->settings[setting] - gain) * weight / TOCSIN_STEP};
}

void tocsin_effect_scale(const tocsin_effect *effect, uint32_t setting, float *samples, uint32_t frames) {
    const tocsin_tap ramp = ramp_of(effect, setting, 1, samples);
    const int first = (int)effect->phase;
    if (ramp.slope == 0 && ramp.gain == 0)
        memset(samples, 0, frames * sizeof *samples);
    else if (ramp.slope != 0 || ramp.gain != 1)
        for (int i = 0; i < (int)frames; i++)
            samples[i] *= ramp.gain + ramp.slope * (float)(first + i);
}

void tocsin_effect_add(const tocsin_effect *effect, uint32_t setting, float weight, const float *in, float *out,
                       uint32_t frames) {
    const tocsin_tap ramp = ramp_of(effect, setting, weight, out);
    effect->kernels.mix(in, &ramp, 1, effect->phase, frames);
}

static void begin_step(tocsin_effect *effect) {
    memcpy(effect->before, effect->settings, sizeof effect->before);
    effect->heard = false;
    if (effect->glide_steps) {
        const float amount = 1 / (float)effect->glide_steps--;
        tocsin_effect_blend(effect->type, effect->settings, effect->wanted, amount, effect->settings);
        effect->type->methods->tune(effect);
    }
}

/* What is still stored when the effect falls silent is too faint to hear, so nothing needs clearing. */
static void end_step(tocsin_effect *effect) {
    const bool quiet = !effect->heard && effect->type->methods->stored_level(effect) < SILENCE;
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
static uint32_t advance(tocsin_effect *effect, float *const *planes, const float *const *side, uint32_t side_channels,
                        size_t at, size_t frames) {
    float side_copy[TOCSIN_EFFECT_MAX_CHANNELS][TOCSIN_STEP];
    tocsin_effect_span span;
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
        effect->silent = false;
    }

    if (!effect->phase)
        begin_step(effect);
    effect->heard |= heard;
    effect->type->methods->run(effect, &span);
    effect->phase += span.frames;
    if (effect->phase == TOCSIN_STEP)
        end_step(effect);
    return span.frames;
}

void tocsin_effect_process(tocsin_effect *effect, float *const *planes, const float *const *side,
                           uint32_t side_channels, size_t frames) {
    const uint64_t denormals = tocsin_denormals_off();
    side_channels = effect->type->has_side_chain ? TOCSIN_MIN(side_channels, TOCSIN_EFFECT_MAX_CHANNELS) : 0;
    for (size_t at = 0; at < frames;)
        at += advance(effect, planes, side, side_channels, at, frames);
    tocsin_denormals_restore(denormals);
}
