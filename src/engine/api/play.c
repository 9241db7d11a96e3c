/* The calls of tocsin/play.h and tocsin/actor.h that start a sound, or say what would. */
#include "engine/api/clock.h"
#include "engine/api/load.h"
#include "engine/api/lock.h"
#include "engine/api/requests.h"
#include "engine/sounds/choosing.h"
#include "engine/sounds/queries.h"
#include "engine/sounds/start.h"

/* ---- Ids ---- */

/* Takes what an interning gave, which is NULL if there was no memory. */
static uint32_t keep_and_unlock(const tocsin_engine *engine, tocsin_texts *texts, tocsin_text *text) {
    if (!text)
        tocsin_fail_memory(engine->context);
    const uint32_t id = tocsin_texts_keep(texts, text);
    tocsin_unlock(engine);
    return id;
}

static uint32_t find_text(tocsin_engine *engine, tocsin_texts *texts, const char *text) {
    if (!text || !*text)
        return 0;
    tocsin_lock(engine);
    return keep_and_unlock(engine, texts, tocsin_texts_intern(engine->context, texts, text));
}

tocsin_name_id tocsin_find_name(tocsin_engine *engine, const char *name) {
    return (tocsin_name_id){find_text(engine, &engine->names.names, name)};
}

tocsin_conditions_id tocsin_find_conditions(tocsin_engine *engine, const char *conditions) {
    if (!conditions || !*conditions)
        return (tocsin_conditions_id){0};
    tocsin_lock(engine);
    return (tocsin_conditions_id){keep_and_unlock(engine, &engine->names.condition_sets,
                                                  tocsin_names_intern_conditions(&engine->names, conditions))};
}

tocsin_properties_id tocsin_find_properties(tocsin_engine *engine, const char *properties) {
    return (tocsin_properties_id){find_text(engine, &engine->names.property_sets, properties)};
}

static tocsin_result set_conditions(tocsin_engine *engine, const char *conditions) {
    if (!conditions)
        return TOCSIN_OK;
    if (tocsin_spellings_add_conditions(engine, conditions))
        return TOCSIN_ERROR_MEMORY;
    TOCSIN_NOTE(engine, set_conditions, conditions);
    return tocsin_names_set_conditions(&engine->names, conditions);
}

tocsin_result tocsin_set_conditions(tocsin_engine *engine, const char *conditions) {
    tocsin_lock(engine);
    return tocsin_unlock_with(engine, set_conditions(engine, conditions));
}

/* ---- Plays ---- */

/* The description to go by, which is `*copy` only for one of another size. NULL if it is refused. */
static inline const tocsin_play_desc *whole(tocsin_engine *engine, tocsin_play_name name, const tocsin_play_desc *desc,
                                            tocsin_play_desc *copy) {
    tocsin_take_added(engine);
    if (!desc || desc->struct_bytes == sizeof *desc)
        return desc ? desc : &tocsin_default_play;
    return tocsin_read_play(engine, name, desc, copy) == TOCSIN_OK ? copy : NULL;
}

static inline tocsin_sound play(tocsin_engine *engine, tocsin_play_name name, uint32_t actor_id,
                                const tocsin_play_desc *desc) {
    tocsin_sound_request request;
    tocsin_observe(engine);
    tocsin_check_play(engine, name, desc, false, &request);
    request.actor_id = actor_id;
    tocsin_sound_state *sound = request.plan ? tocsin_sounds_make(&engine->sounds, &request) : NULL;
    if (!sound) {
        if (request.plan)
            tocsin_refuse_play(engine, name, desc, TOCSIN_REASON_MEMORY);
        return (tocsin_sound){0};
    }
    const tocsin_sound handle = tocsin_sounds_play(&engine->sounds, sound, desc->frame, desc->offset_seconds);
    TOCSIN_NOTE_SOUND(engine, handle);
    return handle;
}

/* One-shots that are played in the background would all sound together at the resume, so they are dropped. That comes
 * before the call is recorded or draws a random number, since a recording leaves the suspension out. */
static TOCSIN_RARE bool refuse_in_background(tocsin_engine *engine, tocsin_play_name name,
                                             const tocsin_play_desc *desc) {
    tocsin_sound_request request;
    tocsin_check_play(engine, name, desc, false, &request);
    const bool is_momentary = request.plan && tocsin_plan_is_momentary(request.plan);
    if (is_momentary)
        tocsin_refuse_play(engine, name, desc, TOCSIN_REASON_EXPIRED);
    return is_momentary || !request.plan;
}

/* `whole`, for a play of that very name. */
static inline const tocsin_play_desc *admit(tocsin_engine *engine, tocsin_play_name name, const tocsin_play_desc *desc,
                                            tocsin_play_desc *copy) {
    desc = whole(engine, name, desc, copy);
    return desc && tocsin_is_suspended(engine) && refuse_in_background(engine, name, desc) ? NULL : desc;
}

static void note_play(tocsin_engine *engine, const char *name, const char *actor, const tocsin_play_desc *desc) {
    const tocsin_play_desc spelt = tocsin_spell_play(engine, desc);
    if (!tocsin_has_lost_emitter(engine, desc))
        TOCSIN_NOTE(engine, play_by, name, actor, &spelt);
}

static tocsin_sound play_name(tocsin_engine *engine, const char *name, const tocsin_play_desc *desc) {
    tocsin_play_desc copy;
    if (!(desc = admit(engine, (tocsin_play_name){name ? name : "", 0}, desc, &copy)))
        return (tocsin_sound){0};
    if (engine->journal.recorder)
        note_play(engine, name, NULL, desc);
    return play(engine, (tocsin_play_name){name ? name : "", 0}, 0, desc);
}

tocsin_sound tocsin_play(tocsin_engine *engine, const char *name, const tocsin_play_desc *desc) {
    tocsin_lock(engine);
    return tocsin_unlock_with_sound(engine, play_name(engine, name, desc));
}

static tocsin_sound play_id(tocsin_engine *engine, tocsin_name_id name, const tocsin_play_desc *desc) {
    if (!name.id || engine->journal.recorder) {
        const tocsin_text *text = tocsin_texts_at(&engine->names.names, name.id);
        return play_name(engine, text ? text->text : "", desc);
    }
    tocsin_play_desc copy;
    if (!(desc = admit(engine, (tocsin_play_name){NULL, name.id}, desc, &copy)))
        return (tocsin_sound){0};
    return play(engine, (tocsin_play_name){NULL, name.id}, 0, desc);
}

tocsin_sound tocsin_play_id(tocsin_engine *engine, tocsin_name_id name, const tocsin_play_desc *desc) {
    tocsin_lock(engine);
    return tocsin_unlock_with_sound(engine, play_id(engine, name, desc));
}

/* ---- Actors ---- */

static const tocsin_actor *find_actor(const tocsin_engine *engine, const char *name) {
    return name ? tocsin_bank_find_actor(engine->bank, name) : NULL;
}

/* 0 for one whose conditions need not be looked up. */
static uint32_t actor_id_of(tocsin_engine *engine, const tocsin_actor *actor) {
    return actor && actor->conditions.count ? tocsin_names_intern(&engine->names, actor->name) : 0;
}

static tocsin_sound play_by(tocsin_engine *engine, const char *name, const char *actor, const tocsin_play_desc *desc) {
    tocsin_play_desc copy;
    if (!(desc = admit(engine, (tocsin_play_name){name ? name : "", 0}, desc, &copy)))
        return (tocsin_sound){0};
    const tocsin_actor *found = find_actor(engine, actor);
    if (engine->journal.recorder)
        note_play(engine, name, found ? found->name : NULL, desc);
    return play(engine, (tocsin_play_name){name ? name : "", 0}, actor_id_of(engine, found), desc);
}

tocsin_sound tocsin_play_by(tocsin_engine *engine, const char *name, const char *actor, const tocsin_play_desc *desc) {
    tocsin_lock(engine);
    return tocsin_unlock_with_sound(engine, play_by(engine, name, actor, desc));
}

/* `found` is the actor of that name, if there is one. Draws from `random`. NULL if the call is refused, or if the
 * action is a silent one. */
static const tocsin_group *pick_action(tocsin_engine *engine, const char *actor, const tocsin_actor *found,
                                       const char *action, const tocsin_play_desc *desc, tocsin_random *random) {
    const tocsin_play_name named = {action ? action : "", 0};
    uint32_t conditions_id = 0, count = 0;
    if (tocsin_has_lost_emitter(engine, desc)) {
        tocsin_refuse_play(engine, named, desc, TOCSIN_REASON_EMITTER);
    } else if (!found) {
        tocsin_report_unknown(engine, TOCSIN_ELEMENT_ACTOR, actor);
        tocsin_refuse_play(engine, (tocsin_play_name){actor, 0}, desc, TOCSIN_REASON_UNKNOWN);
    } else if (action && tocsin_check_conditions(engine, desc, &conditions_id) != TOCSIN_OK) {
        tocsin_refuse_play(engine, named, desc, TOCSIN_REASON_INVALID);
    } else if (action) {
        const tocsin_condition_stack conditions =
            tocsin_call_conditions(&engine->sounds, conditions_id,
                                   tocsin_emitter_find(&engine->space.emitters, desc->emitter.id), found->conditions);
        const tocsin_action *actions = tocsin_actor_find_actions(found, action, &count);
        const tocsin_action *picked = tocsin_choose_action(random, actions, count, &conditions);
        if (picked)
            return picked->group;
        tocsin_refuse_play(engine, named, desc, TOCSIN_REASON_UNKNOWN);
    }
    return NULL;
}

/* Looks ahead to what the action will play, with a copy of the generator. */
static TOCSIN_RARE bool refuse_action_in_background(tocsin_engine *engine, const char *actor, const char *action,
                                                    const tocsin_play_desc *desc) {
    tocsin_random random = engine->sounds.random;
    const tocsin_group *group = pick_action(engine, actor, find_actor(engine, actor), action, desc, &random);
    return !group || refuse_in_background(engine, (tocsin_play_name){group->name, 0}, desc);
}

static tocsin_sound play_action(tocsin_engine *engine, const char *actor, const char *action,
                                const tocsin_play_desc *desc) {
    actor = actor ? actor : "";
    tocsin_play_desc copy;
    if (!(desc = whole(engine, (tocsin_play_name){action ? action : "", 0}, desc, &copy)) ||
        (tocsin_is_suspended(engine) && refuse_action_in_background(engine, actor, action, desc)))
        return (tocsin_sound){0};
    if (engine->journal.recorder && !tocsin_has_lost_emitter(engine, desc)) {
        const tocsin_play_desc spelt = tocsin_spell_play(engine, desc);
        TOCSIN_NOTE(engine, play_action, actor, action, &spelt);
    }
    tocsin_observe(engine);
    const tocsin_actor *found = find_actor(engine, actor);
    const tocsin_group *group = pick_action(engine, actor, found, action, desc, &engine->sounds.random);
    return group ? play(engine, (tocsin_play_name){group->name, 0}, actor_id_of(engine, found), desc)
                 : (tocsin_sound){0};
}

tocsin_sound tocsin_play_action(tocsin_engine *engine, const char *actor, const char *action,
                                const tocsin_play_desc *desc) {
    tocsin_lock(engine);
    return tocsin_unlock_with_sound(engine, play_action(engine, actor, action, desc));
}

static bool actor_is(const tocsin_engine *engine, const char *actor, const char *conditions) {
    const tocsin_actor *found = find_actor(engine, actor);
    tocsin_conditions wanted;
    wanted.count = 0;
    tocsin_failure failure;
    if (!found || !conditions || tocsin_conditions_read(&wanted, conditions, &failure) != TOCSIN_OK)
        return false;
    const tocsin_condition_stack own = {.levels[TOCSIN_CONDITIONS_OF_ACTOR] = found->conditions};
    return tocsin_when_holds((tocsin_terms){wanted.items, wanted.count}, &own);
}

bool tocsin_actor_is(const tocsin_engine *engine, const char *actor, const char *conditions) {
    tocsin_lock(engine);
    return tocsin_unlock_with_answer(engine, actor_is(engine, actor, conditions));
}

static bool actor_has_action(tocsin_engine *engine, const char *actor, const char *action, const char *conditions) {
    const tocsin_actor *found = action ? find_actor(engine, actor) : NULL;
    if (!found)
        return false;
    uint32_t conditions_id = 0, count = 0;
    tocsin_check_conditions(engine, &(tocsin_play_desc){.conditions = conditions}, &conditions_id);
    const tocsin_condition_stack stack =
        tocsin_call_conditions(&engine->sounds, conditions_id, NULL, found->conditions);
    const tocsin_action *actions = tocsin_actor_find_actions(found, action, &count);
    for (uint32_t i = 0; i < count; i++)
        if (tocsin_when_holds(actions[i].when, &stack))
            return true;
    return false;
}

bool tocsin_actor_has_action(tocsin_engine *engine, const char *actor, const char *action, const char *conditions) {
    tocsin_lock(engine);
    return tocsin_unlock_with_answer(engine, actor_has_action(engine, actor, action, conditions));
}
