#include "effects/effect.h"

#include "base/memory.h"
#include "dsp/effects/finite.h"
#include "effects/settings.h"
#include "effects/stepped.h"

#include <math.h>
#include <string.h>

/* Returns whether any has changed. */
static bool store_settings(const tocsin_effect_type *type, const float *settings, float *stored) {
    bool changed = false;
    for (uint32_t i = 0; i < type->setting_count; i++) {
        const tocsin_effect_setting *const setting = &type->settings[i];
        const float given = settings && !isnan(settings[i]) ? settings[i] : setting->initial;
        const float least = tocsin_effect_least(setting), most = tocsin_effect_most(setting);
        const float value = TOCSIN_CLAMP(given, least, most);
        changed |= value != stored[i];
        stored[i] = value;
    }
    return changed;
}

tocsin_effect *tocsin_effect_create(const tocsin_context *context, const tocsin_effect_desc *desc) {
    const tocsin_effect_type *const type = desc->type;
    const size_t head_bytes = tocsin_whole_lines(sizeof(tocsin_effect) + type->setting_count * sizeof(float));
    static const tocsin_effect_audio no_files[TOCSIN_EFFECT_MAX_FILES];
    float settings[TOCSIN_EFFECT_MAX_SETTINGS] = {0};
    store_settings(type, desc->settings, settings);
    tocsin_effect_desc checked = *desc;
    checked.struct_bytes = sizeof checked;
    checked.settings = settings;
    checked.files = desc->files ? desc->files : no_files;
    const size_t bytes = head_bytes + type->state_bytes(&checked);
    tocsin_effect *const effect = bytes >= head_bytes ? tocsin_allocate_uncleared(context, 1, bytes) : NULL;
    if (!effect)
        return NULL;
    memset(effect, 0, head_bytes);
    effect->type = type;
    effect->state = (char *)effect + head_bytes;
    effect->bytes = bytes;
    effect->release = type->release;
    effect->channels = desc->channels;
    /* The built-in types keep their samples finite by themselves. */
    effect->checker = type->process == tocsin_stepped_process ? NULL : desc->kernels;
    tocsin_effect_settings_copy(type, settings, effect->settings);
    checked.settings = effect->settings;
    effect->activity = type->init(effect->state, &checked);
    return effect;
}

void tocsin_effect_destroy(const tocsin_context *context, tocsin_effect *effect) {
    if (effect && effect->release)
        effect->release(effect->state);
    tocsin_free_aligned(context, effect);
}

void tocsin_effect_set(tocsin_effect *effect, const float *settings) {
    if (store_settings(effect->type, settings, effect->settings) && effect->type->follow_settings)
        effect->type->follow_settings(effect->state);
}

void tocsin_effect_process(tocsin_effect *effect, const tocsin_effect_block *block) {
    const uint32_t side_channels =
        effect->type->has_side_chain ? TOCSIN_MIN(block->side_channels, TOCSIN_EFFECT_MAX_CHANNELS) : 0;
    const tocsin_effect_block checked = {block->planes, block->side, side_channels, block->frames};
    effect->activity = effect->type->process(effect->state, &checked);
    for (size_t channel = 0; effect->checker && channel < effect->channels; channel++)
        tocsin_make_finite(effect->checker, block->planes[channel], block->frames);
}
