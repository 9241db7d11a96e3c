/* The calls of tocsin/live.h. */
#include "tocsin/live.h"

#include "engine/api/clock.h"
#include "engine/api/load.h"
#include "engine/api/lock.h"
#include "engine/api/requests.h"
#include "engine/api/subjects.h"
#include "engine/sounds/kept.h"
#include "engine/sounds/properties.h"
#include "engine/sounds/sounds.h"
#include "engine/sounds/user_values.h"

static tocsin_result set_properties(tocsin_engine *engine, tocsin_target target, const char *properties) {
    tocsin_take_added(engine);
    TOCSIN_NOTE(engine, set_properties, target, properties);
    tocsin_observe(engine);
    /* A game may make thousands of texts between two updates. This may end a sound, so it comes before the search. */
    tocsin_sounds_forget_unused_texts(&engine->sounds);
    if (target.kind == TOCSIN_TARGET_LAYER)
        return tocsin_fail(engine->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                           "properties are set on a sound, an emitter or a bus, and not on a layer");
    if (target.kind == TOCSIN_TARGET_BUS && !tocsin_find_bus(engine, target.name))
        return TOCSIN_ERROR_NOT_FOUND;
    /* A stale handle leaves it empty, and the text is still checked. */
    tocsin_subject subject;
    tocsin_look_up_subject(engine, target, &subject);
    return tocsin_properties_change(&engine->sounds, &subject, properties);
}

tocsin_result tocsin_set_properties(tocsin_engine *engine, tocsin_target target, const char *properties) {
    if (!properties || !*properties)
        return TOCSIN_OK;
    tocsin_lock(engine);
    const tocsin_result result = set_properties(engine, target, properties);
    tocsin_unlock(engine);
    return result;
}

/* ---- Kept loops ---- */

static tocsin_sound keep_playing(tocsin_engine *engine, tocsin_play_name name, const tocsin_play_desc *desc,
                                 float grace_seconds) {
    tocsin_play_desc given;
    if (tocsin_read_play(engine, name, desc, &given) != TOCSIN_OK)
        return (tocsin_sound){0};
    given = tocsin_spell_play(engine, &given);
    if (!tocsin_has_lost_emitter(engine, &given))
        TOCSIN_NOTE(engine, keep_playing, name.text, &given, grace_seconds);
    tocsin_observe(engine);
    if (tocsin_check_number(engine->context, "a grace time", grace_seconds, 0, TOCSIN_MOST_SECONDS)) {
        tocsin_refuse_play(engine, name, &given, TOCSIN_REASON_INVALID);
        return (tocsin_sound){0};
    }
    tocsin_sound handle = {0};
    given.properties = tocsin_kept_properties(&engine->sounds, given.properties);
    bool has_memory = given.properties != NULL;
    if (has_memory) {
        tocsin_sound_request request;
        tocsin_check_play(engine, name, &given, false, &request);
        const int64_t until_frame = engine->time.now + tocsin_time_frames(&engine->time, grace_seconds);
        if (request.plan)
            handle = tocsin_kept_name(&engine->sounds, &request, given.frame, given.offset_seconds, until_frame,
                                      &has_memory);
    } else {
        tocsin_fail_memory(engine->context);
    }
    if (!has_memory)
        tocsin_refuse_play(engine, name, &given, TOCSIN_REASON_MEMORY);
    TOCSIN_NOTE_SOUND(engine, handle);
    return handle;
}

tocsin_sound tocsin_keep_playing(tocsin_engine *engine, const char *name, const tocsin_play_desc *desc,
                                 float grace_seconds) {
    tocsin_lock(engine);
    const tocsin_sound handle = keep_playing(engine, (tocsin_play_name){name ? name : "", 0}, desc, grace_seconds);
    tocsin_unlock(engine);
    return handle;
}

/* ---- The game's own values ---- */

/* A sound keeps its value until its end has been heard. */
static tocsin_sound_state *sound_of(const tocsin_engine *engine, tocsin_target target) {
    return target.kind == TOCSIN_TARGET_SOUND ? tocsin_sounds_find(&engine->sounds, target.id) : NULL;
}

static tocsin_emitter_state *emitter_of(const tocsin_engine *engine, tocsin_target target) {
    return target.kind == TOCSIN_TARGET_EMITTER ? tocsin_emitter_find(&engine->space.emitters, target.id) : NULL;
}

static tocsin_result set_user_value(tocsin_engine *engine, tocsin_target target, uint64_t value) {
    if (target.kind != TOCSIN_TARGET_SOUND && target.kind != TOCSIN_TARGET_EMITTER)
        return tocsin_fail(engine->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                           "only a sound or an emitter has a user value");
    TOCSIN_NOTE(engine, set_user_value, target, value);
    tocsin_sound_state *sound = sound_of(engine, target);
    tocsin_emitter_state *emitter = emitter_of(engine, target);
    if ((sound && !tocsin_user_values_set_sound(&engine->sounds, sound, value)) ||
        (emitter && !tocsin_user_values_set_emitter(&engine->sounds, emitter, value)))
        return tocsin_fail_memory(engine->context);
    return TOCSIN_OK;
}

tocsin_result tocsin_set_user_value(tocsin_engine *engine, tocsin_target target, uint64_t value) {
    tocsin_lock(engine);
    const tocsin_result result = set_user_value(engine, target, value);
    tocsin_unlock(engine);
    return result;
}

uint64_t tocsin_get_user_value(const tocsin_engine *engine, tocsin_target target) {
    tocsin_lock(engine);
    const tocsin_sound_state *sound = sound_of(engine, target);
    const uint64_t value = sound ? tocsin_sound_user_value(sound)
                                 : tocsin_emitter_user_value(&engine->space.emitters, emitter_of(engine, target));
    tocsin_unlock(engine);
    return value;
}
