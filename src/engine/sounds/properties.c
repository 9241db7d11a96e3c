#include "engine/sounds/properties.h"

#include "engine/sounds/queries.h"
#include "engine/sounds/rebind.h"
#include "engine/sounds/records.h"
#include "engine/sounds/sounds.h"
#include "engine/sounds/targets.h"

/* One call's change. The sounds of a target mostly have the same properties, so the last merge is kept. */
typedef struct change {
    const char *text;
    uint32_t old_id, new_id; /* `new_id` is 0 until there has been a merge */
} change;

static tocsin_result refuse(const tocsin_sounds *sounds, const char *text, const tocsin_failure *failure) {
    if (failure->result == TOCSIN_ERROR_MEMORY)
        return tocsin_fail_memory(sounds->context);
    return tocsin_fail(sounds->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "in the properties \"%s\": %s", text,
                       failure->message);
}

static bool covers(const tocsin_sounds *sounds, const tocsin_subject *subject, const tocsin_sound_state *sound) {
    return sound->root.plan != &sounds->plans.gone_plan &&
           (!subject->bus || tocsin_sound_is_under(sound, subject->bus));
}

/* Sets `new_id` to what the sound's properties will be. */
static tocsin_result merge(tocsin_sounds *sounds, const tocsin_sound_state *sound, change *made) {
    if (made->new_id && made->old_id == sound->properties_id)
        return TOCSIN_OK;
    tocsin_texts *sets = &sounds->names->property_sets;
    const tocsin_text *old = tocsin_texts_at(sets, sound->properties_id);
    tocsin_failure failure;
    if (tocsin_property_text_merge(sounds->context, old ? old->text : "", made->text, &sounds->merged, &failure))
        return refuse(sounds, made->text, &failure);
    const tocsin_text *merged = tocsin_texts_intern(sounds->context, sets, sounds->merged.items);
    if (!merged)
        return tocsin_fail_memory(sounds->context);
    made->old_id = sound->properties_id;
    made->new_id = merged->id;
    return TOCSIN_OK;
}

/* Does all that may fail. */
static tocsin_result prepare(tocsin_sounds *sounds, const tocsin_sound_state *sound, change *made) {
    const tocsin_result result = merge(sounds, sound, made);
    tocsin_reason reason = TOCSIN_REASON_NONE;
    if (result != TOCSIN_OK)
        return result;
    tocsin_plan *plan = tocsin_plans_get(&sounds->plans, tocsin_sound_plan_key(sound, made->new_id), &reason);
    if (!plan)
        return reason == TOCSIN_REASON_MEMORY ? TOCSIN_ERROR_MEMORY : TOCSIN_ERROR_ARGUMENT;
    return tocsin_sound_plan_ahead(sounds, sound, plan) ? TOCSIN_OK : tocsin_fail_memory(sounds->context);
}

/* A mistake is one whether or not anything plays just now. */
static tocsin_result check(const tocsin_sounds *sounds, const char *text) {
    tocsin_overrides overrides;
    tocsin_failure failure;
    return tocsin_overrides_read(sounds->plans.bank, text, &overrides, &failure) ? refuse(sounds, text, &failure)
                                                                                 : TOCSIN_OK;
}

tocsin_result tocsin_properties_change(tocsin_sounds *sounds, const tocsin_subject *subject, const char *text) {
    change made = {.text = text};
    for (const tocsin_sound_state *sound = NULL; (sound = tocsin_targets_next(sounds, subject, sound));) {
        const tocsin_result result = covers(sounds, subject, sound) ? prepare(sounds, sound, &made) : TOCSIN_OK;
        if (result != TOCSIN_OK)
            return result;
    }
    if (!made.new_id)
        return check(sounds, text);
    for (tocsin_sound_state *sound = NULL; (sound = tocsin_targets_next(sounds, subject, sound));)
        if (covers(sounds, subject, sound) && merge(sounds, sound, &made) == TOCSIN_OK)
            tocsin_sound_take_properties(sounds, sound, made.new_id);
    tocsin_sounds_settle(sounds);
    return TOCSIN_OK;
}
