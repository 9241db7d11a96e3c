/* The calls that start a sound. */
#include "engine/play.h"

#include "engine/control.h"

#include <string.h>

tocsin_play_desc tocsin_play_defaults(void) {
    return (tocsin_play_desc){.gain = 1, .pitch = 1, .frame = TOCSIN_NOW};
}

tocsin_result tocsin_read_conditions(tocsin_engine *engine, tocsin_conditions *conditions, const char *text) {
    tocsin_failure failure;
    if (!text || tocsin_conditions_read(conditions, text, &failure) == TOCSIN_OK)
        return TOCSIN_OK;
    return tocsin_fail(engine->context, failure.result, TOCSIN_NOWHERE, "in the conditions \"%s\": %s", text,
                       failure.message);
}

bool tocsin_keep_conditions(tocsin_engine *engine, const tocsin_conditions *conditions, tocsin_term **terms,
                            uint32_t *count) {
    tocsin_term *kept = tocsin_reallocate(engine->context, *terms, conditions->count + 1, sizeof *kept);
    if (!kept)
        return false;
    *terms = memcpy(kept, conditions->items, conditions->count * sizeof *kept);
    *count = conditions->count;
    return true;
}

tocsin_result tocsin_set_conditions(tocsin_engine *engine, const char *conditions) {
    TOCSIN_NOTE(engine, set_conditions, conditions);
    return tocsin_read_conditions(engine, &engine->conditions, conditions);
}

tocsin_result tocsin_gather_conditions(tocsin_engine *engine, const tocsin_actor *actor, const tocsin_play_desc *desc,
                                       tocsin_conditions *conditions) {
    const tocsin_emitter_state *emitter = tocsin_emitter_find(engine, desc->emitter.id);
    conditions->count = 0;
    if (actor)
        tocsin_conditions_merge(conditions, actor->conditions);
    if (engine->conditions.count)
        tocsin_conditions_merge(conditions, (tocsin_terms){engine->conditions.items, engine->conditions.count});
    if (emitter && emitter->extra && emitter->extra->term_count)
        tocsin_conditions_merge(conditions, (tocsin_terms){emitter->extra->terms, emitter->extra->term_count});
    return tocsin_read_conditions(engine, conditions, desc->conditions);
}

void tocsin_drop_named(tocsin_engine *engine, const char *name, tocsin_reason reason) {
    tocsin_event *event = tocsin_event_raise(engine, TOCSIN_EVENT_DROP, engine->time.now, engine->binding);
    if (event) {
        event->reason = reason;
        event->group = tocsin_event_keep_text(engine, name);
    }
}

const tocsin_group *tocsin_find_to_play(tocsin_engine *engine, const char *name) {
    name = name ? name : "";
    const tocsin_group *group = tocsin_binding_find(engine, engine->binding, name);
    if (!group) {
        tocsin_binding_complain(engine, "group or audio file", name, tocsin_bank_nearest_sound);
        tocsin_drop_named(engine, name, TOCSIN_REASON_UNKNOWN);
    }
    return group;
}

tocsin_opening tocsin_opening_at(tocsin_engine *engine, const tocsin_conditions *conditions, int64_t frame) {
    return (tocsin_opening){.timing.frame = frame,
                            .due_frame = frame == TOCSIN_NOW ? engine->time.now : frame,
                            .play = ++engine->tracks.serial,
                            .conditions = conditions};
}

tocsin_sound tocsin_sound_begin(tocsin_engine *engine, tocsin_sound_state *sound, const tocsin_opening *opening) {
    const uint64_t id = sound->id;
    const size_t first_event = engine->events.held.count;
    tocsin_part_start(engine, &sound->root, opening);
    if (!tocsin_list_is_empty(&engine->wide_changes))
        tocsin_changes_meet(engine, sound);
    tocsin_sounds_settle(engine);
    if (sound->id == id)
        return (tocsin_sound){id};
    /* The game never learns this handle. */
    for (size_t i = first_event; i < engine->events.held.count; i++)
        if (engine->events.held.items[i].event.sound.id == id)
            engine->events.held.items[i].event.sound.id = 0;
    return (tocsin_sound){0};
}

static tocsin_sound play(tocsin_engine *engine, const tocsin_group *group, const tocsin_play_desc *desc,
                         const tocsin_conditions *conditions) {
    tocsin_sound_state *sound = tocsin_sound_make(engine, group, desc, conditions);
    if (!sound)
        return (tocsin_sound){0};
    tocsin_opening opening = tocsin_opening_at(engine, conditions, desc->frame);
    opening.offset_seconds = desc->offset_seconds;
    opening.may_queue = true;
    const tocsin_sound handle = tocsin_sound_begin(engine, sound, &opening);
    TOCSIN_NOTE_SOUND(engine, handle);
    return handle;
}

static tocsin_sound play_as(tocsin_engine *engine, const tocsin_group *group, const tocsin_actor *actor,
                            const tocsin_play_desc *desc) {
    tocsin_conditions conditions;
    if (!group || tocsin_gather_conditions(engine, actor, desc, &conditions) != TOCSIN_OK)
        return (tocsin_sound){0};
    return play(engine, group, desc, &conditions);
}

tocsin_sound tocsin_play_group(tocsin_engine *engine, const tocsin_group *group, const tocsin_actor *actor,
                               const tocsin_play_desc *desc) {
    if (tocsin_has_lost_emitter(engine, desc))
        return (tocsin_sound){0};
    TOCSIN_NOTE(engine, play_by, group->name, actor ? actor->name : NULL, desc);
    tocsin_observe(engine);
    return play_as(engine, group, actor, desc);
}

tocsin_sound tocsin_play(tocsin_engine *engine, const char *name, const tocsin_play_desc *desc) {
    const tocsin_play_desc defaults = tocsin_play_defaults();
    desc = desc ? desc : &defaults;
    if (tocsin_has_lost_emitter(engine, desc))
        return (tocsin_sound){0};
    TOCSIN_NOTE(engine, play, name, desc);
    tocsin_observe(engine);
    return play_as(engine, tocsin_find_to_play(engine, name), NULL, desc);
}

/* One of the entries that hold and have the most terms; NULL if none holds. */
static const tocsin_action *pick_action(tocsin_engine *engine, const tocsin_action *actions, uint32_t count,
                                        const tocsin_conditions *conditions) {
    const tocsin_action *picked = NULL;
    for (uint32_t i = 0, seen = 0; i < count; i++) {
        if ((picked && actions[i].when.count < picked->when.count) || !tocsin_terms_hold(actions[i].when, conditions))
            continue;
        seen = picked && actions[i].when.count == picked->when.count ? seen + 1 : 1;
        if (seen == 1 || !tocsin_random_below(&engine->random, seen))
            picked = &actions[i];
    }
    return picked;
}

tocsin_sound tocsin_play_action(tocsin_engine *engine, const char *actor, const char *action,
                                const tocsin_play_desc *desc) {
    const tocsin_play_desc defaults = tocsin_play_defaults();
    desc = desc ? desc : &defaults;
    actor = actor ? actor : "";
    if (tocsin_has_lost_emitter(engine, desc))
        return (tocsin_sound){0};
    TOCSIN_NOTE(engine, play_action, actor, action, desc);
    tocsin_observe(engine);
    const tocsin_actor *found = tocsin_bank_find_actor(engine->binding->bank, actor);
    if (!found) {
        tocsin_binding_complain(engine, "actor", actor, tocsin_bank_nearest_actor);
        tocsin_drop_named(engine, actor, TOCSIN_REASON_UNKNOWN);
    }
    tocsin_conditions conditions;
    if (!found || !action || tocsin_gather_conditions(engine, found, desc, &conditions) != TOCSIN_OK)
        return (tocsin_sound){0};
    uint32_t count = 0;
    const tocsin_action *actions = tocsin_actor_find_actions(found, action, &count);
    const tocsin_action *picked = pick_action(engine, actions, count, &conditions);
    if (!picked)
        tocsin_drop_named(engine, action, TOCSIN_REASON_UNKNOWN);
    return picked && picked->group ? play(engine, picked->group, desc, &conditions) : (tocsin_sound){0};
}
