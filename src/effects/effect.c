#include "effects/effect.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

/* Returns whether any has changed. */
static bool store_settings(tocsin_effect *effect, const float *settings) {
    bool changed = false;
    for (uint32_t i = 0; i < effect->type->setting_count; i++) {
        const tocsin_effect_setting *const setting = &effect->type->settings[i];
        const float given = settings && !isnan(settings[i]) ? settings[i] : setting->initial;
        const float value = TOCSIN_CLAMP(given, setting->least, setting->most);
        changed |= value != effect->settings[i];
        effect->settings[i] = value;
    }
    return changed;
}

tocsin_effect *tocsin_effect_create(const tocsin_context *context, const tocsin_effect_desc *desc) {
    const tocsin_effect_type *const type = desc->type;
    const size_t head_bytes = tocsin_whole_lines(sizeof(tocsin_effect) + type->setting_count * sizeof(float));
    const size_t bytes = head_bytes + type->state_bytes(desc);
    tocsin_effect *const effect = tocsin_allocate_uncleared(context, 1, bytes);
    if (!effect)
        return NULL;
    memset(effect, 0, head_bytes);
    effect->type = type;
    effect->state = (char *)effect + head_bytes;
    effect->bytes = bytes;
    store_settings(effect, desc->settings);
    tocsin_effect_desc checked = *desc;
    checked.settings = effect->settings;
    effect->activity = type->init(effect->state, &checked);
    return effect;
}

void tocsin_effect_destroy(const tocsin_context *context, tocsin_effect *effect) {
    tocsin_free_aligned(context, effect);
}

void tocsin_effect_set(tocsin_effect *effect, const float *settings) {
    if (store_settings(effect, settings))
        effect->type->follow_settings(effect->state);
}

void tocsin_effect_process(tocsin_effect *effect, const tocsin_effect_block *block) {
    const uint32_t side_channels =
        effect->type->has_side_chain ? TOCSIN_MIN(block->side_channels, TOCSIN_EFFECT_MAX_CHANNELS) : 0;
    const tocsin_effect_block checked = {block->planes, block->side, side_channels, block->frames};
    effect->activity = effect->type->process(effect->state, &checked);
}
