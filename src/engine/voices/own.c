#include "engine/voices/own.h"

#include "bank/keys.h"
#include "engine/voices/shaping.h"
#include "engine/voices/table.h"

bool tocsin_needs_own_properties(const tocsin_properties *properties) {
    return tocsin_is_scattered(properties) || tocsin_curve_list_has(properties->curves, TOCSIN_CURVES_FOLLOW) ||
           tocsin_curve_list_has(properties->curves, TOCSIN_CURVES_AT_START);
}

void tocsin_own_place(tocsin_own_properties *own) {
    tocsin_properties *properties = &own->properties;
    if (!tocsin_is_scattered(properties))
        return;
    if (own->has_scatter)
        properties->emitter_offset = tocsin_plus(properties->emitter_offset, own->scatter);
    else if (!own->has_emitter) /* it began before it had `scatter`, so it stays with the listener */
        properties->source_relative = TOCSIN_SWITCH_YES;
}

void tocsin_own_keep(tocsin_properties *properties, const tocsin_properties *before, const uint64_t mask[2]) {
    uint64_t kept[2] = {0};
    TOCSIN_EACH_CURVES (curves, properties->curves)
        if (curves->count && curves->use != TOCSIN_CURVES_SHAPE && curves->drives != TOCSIN_KEY_SCATTER &&
            tocsin_mask_has(mask, curves->drives))
            tocsin_mask_set(kept, curves->drives);
    tocsin_properties_overlay(properties, before, kept);
}

bool tocsin_voices_reserve_own(tocsin_voices *voices) {
    if (!voices->spare_owns)
        voices->spare_owns = tocsin_allocate(voices->context, TOCSIN_PAGE_VOICES, sizeof *voices->spare_owns);
    return voices->spare_owns != NULL;
}

static tocsin_own_properties *own_of(const tocsin_voices *voices, const tocsin_voice_state *voice) {
    return &tocsin_voices_page(voices, voice->slot)->owns[voice->slot % TOCSIN_PAGE_VOICES];
}

void tocsin_voices_set_own(tocsin_voices *voices, tocsin_voice_state *voice, const tocsin_own_properties *own) {
    tocsin_voice_slots *page = tocsin_voices_page(voices, voice->slot);
    if (!page->owns) {
        TOCSIN_ASSERT(voices->spare_owns);
        page->owns = voices->spare_owns;
        voices->spare_owns = NULL;
    }
    tocsin_own_properties *kept = own_of(voices, voice);
    *kept = *own;
    voice->properties = &kept->properties;
}

void tocsin_voices_take_settings(tocsin_voices *voices, tocsin_voice_state *voice,
                                 const tocsin_voice_settings *settings) {
    const tocsin_own_properties *old = tocsin_voice_own(voice);
    const tocsin_properties *before = voice->properties;
    voice->settings = settings;
    voice->properties = settings->properties;
    if (!settings->has_own || (!old && !tocsin_voices_reserve_own(voices)))
        return;
    tocsin_own_properties own = {.properties = *settings->properties,
                                 .scatter = old ? old->scatter : (tocsin_vec3){0},
                                 .has_scatter = old && old->has_scatter,
                                 .has_emitter = voice->emitter != NULL};
    tocsin_own_keep(&own.properties, before, (const uint64_t[2]){UINT64_MAX, UINT64_MAX});
    tocsin_own_place(&own);
    tocsin_voices_set_own(voices, voice, &own);
}

bool tocsin_voices_follow_curves(const tocsin_voices *voices, tocsin_voice_state *voice) {
    const tocsin_curve_inputs inputs = {voices->mix, voice->emitter, voice->path.distance};
    return tocsin_voice_own(voice) &&
           tocsin_curves_drive(&own_of(voices, voice)->properties, TOCSIN_CURVES_FOLLOW, tocsin_curve_input, &inputs);
}
