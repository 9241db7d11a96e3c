/* The calls of tocsin/rooms.h. */
#include "base/text.h"
#include "engine/api/clock.h"
#include "engine/api/lock.h"
#include "engine/api/requests.h"
#include "engine/sounds/ambience.h"
#include "formats/xml/level.h"

#include <string.h>

/* ---- Portals ---- */

static tocsin_result set_portal(tocsin_engine *engine, const char *name, float openness) {
    if (tocsin_check_number(engine->context, "a portal's openness", openness, 0, 1))
        return TOCSIN_ERROR_ARGUMENT;
    const uint32_t portal = tocsin_find_portal(engine->space.rooms.written, name);
    if (portal == TOCSIN_NOT_IN_LEVEL) {
        tocsin_report_unknown(engine, TOCSIN_ELEMENT_PORTAL, name);
        return TOCSIN_ERROR_NOT_FOUND;
    }
    TOCSIN_NOTE(engine, set_portal, name, openness);
    tocsin_rooms_set_portal(&engine->space.rooms, portal, openness);
    return TOCSIN_OK;
}

tocsin_result tocsin_set_portal(tocsin_engine *engine, const char *name, float openness) {
    tocsin_lock(engine);
    return tocsin_unlock_with(engine, set_portal(engine, name ? name : "", openness));
}

bool tocsin_get_portal(const tocsin_engine *engine, const char *name, tocsin_reading *openness) {
    tocsin_lock(engine);
    const tocsin_rooms *rooms = &engine->space.rooms;
    const uint32_t portal = tocsin_find_portal(rooms->written, name ? name : "");
    if (portal != TOCSIN_NOT_IN_LEVEL && openness)
        *openness = (tocsin_reading){rooms->openness[portal], rooms->portals[portal].target};
    return tocsin_unlock_with_answer(engine, portal != TOCSIN_NOT_IN_LEVEL);
}

/* ---- Who is in which room ---- */

/* `*id` is 0 for going by place. */
static tocsin_result check_room(tocsin_engine *engine, const char *name, uint64_t *id) {
    *id = name && *name ? tocsin_name_hash(name, strlen(name)) : 0;
    if (!*id || tocsin_find_room_by_id(engine->space.rooms.written, *id) != TOCSIN_NOT_IN_LEVEL ||
        tocsin_name_equals(name, TOCSIN_OUTSIDE_NAME))
        return TOCSIN_OK;
    tocsin_report_unknown(engine, TOCSIN_ELEMENT_ROOM, name);
    return TOCSIN_ERROR_NOT_FOUND;
}

static const tocsin_sound_state *sound_of(const tocsin_engine *engine, tocsin_target target) {
    return target.kind == TOCSIN_TARGET_SOUND ? tocsin_sounds_find_live(&engine->sounds, target.id) : NULL;
}

/* The target itself, or what its sound is played at; or NULL. */
static tocsin_emitter_state *emitter_of(const tocsin_engine *engine, tocsin_target target) {
    const tocsin_sound_state *sound = sound_of(engine, target);
    if (sound)
        return sound->group.emitter;
    return target.kind == TOCSIN_TARGET_EMITTER ? tocsin_emitter_find(&engine->space.emitters, target.id) : NULL;
}

static tocsin_result set_room(tocsin_engine *engine, tocsin_target target, const char *room) {
    const tocsin_sound_state *sound = sound_of(engine, target);
    tocsin_emitter_state *emitter = emitter_of(engine, target);
    if ((target.kind != TOCSIN_TARGET_SOUND && target.kind != TOCSIN_TARGET_EMITTER) ||
        (sound && (!emitter || emitter->phase != TOCSIN_EMITTER_POINT || tocsin_emitter_fills_room(emitter))))
        return tocsin_fail(engine->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                           "only an emitter, or a sound that was played at a position, can be put in a room");
    uint64_t id = 0;
    if (check_room(engine, room, &id))
        return TOCSIN_ERROR_NOT_FOUND;
    if (!emitter)
        return TOCSIN_OK;
    TOCSIN_NOTE(engine, set_room, target, id ? room : NULL);
    return tocsin_emitter_take_room(&engine->space.emitters, emitter, id, false) ? TOCSIN_OK
                                                                                 : tocsin_fail_memory(engine->context);
}

tocsin_result tocsin_set_room(tocsin_engine *engine, tocsin_target target, const char *room) {
    tocsin_lock(engine);
    return tocsin_unlock_with(engine, set_room(engine, target, room));
}

static tocsin_result set_listener_room(tocsin_engine *engine, uint32_t index, const char *room) {
    if (index >= TOCSIN_MAX_LISTENERS)
        return tocsin_fail(engine->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                           "listener %u is not put in a room: there are only %d", index, TOCSIN_MAX_LISTENERS);
    uint64_t id = 0;
    if (check_room(engine, room, &id))
        return TOCSIN_ERROR_NOT_FOUND;
    TOCSIN_NOTE(engine, set_listener_room, index, id ? room : NULL);
    tocsin_rooms_put_listener(&engine->space.rooms, index, id);
    return TOCSIN_OK;
}

tocsin_result tocsin_set_listener_room(tocsin_engine *engine, uint32_t index, const char *room) {
    tocsin_lock(engine);
    return tocsin_unlock_with(engine, set_listener_room(engine, index, room));
}

/* `room_id` is the one that the game has named, or 0. */
static const char *name_of_room(const tocsin_rooms *rooms, tocsin_vec3 position, uint64_t room_id) {
    if (!rooms->level)
        return TOCSIN_OUTSIDE_NAME;
    const uint32_t named = room_id ? tocsin_find_room_by_id(rooms->written, room_id) : TOCSIN_NOT_IN_LEVEL;
    return rooms->written->rooms[named == TOCSIN_NOT_IN_LEVEL ? tocsin_level_room_at(rooms->level, position) : named]
        .name;
}

const char *tocsin_get_room_at(const tocsin_engine *engine, tocsin_vec3 position) {
    tocsin_lock(engine);
    const char *name = name_of_room(&engine->space.rooms, position, 0);
    tocsin_unlock(engine);
    return name;
}

const char *tocsin_get_room(const tocsin_engine *engine, tocsin_target target) {
    tocsin_lock(engine);
    const tocsin_emitter_state *emitter = emitter_of(engine, target);
    const char *name =
        emitter ? name_of_room(&engine->space.rooms, emitter->position, emitter->extra ? emitter->extra->room_id : 0)
                : NULL;
    tocsin_unlock(engine);
    return name;
}

const char *tocsin_get_listener_room(const tocsin_engine *engine, uint32_t index) {
    tocsin_lock(engine);
    const tocsin_rooms *rooms = &engine->space.rooms;
    const tocsin_listener *listener = tocsin_get_listener(engine, index);
    const char *name = listener ? name_of_room(rooms, listener->position, rooms->named_rooms[index]) : NULL;
    tocsin_unlock(engine);
    return name;
}

/* ---- Ambience ---- */

tocsin_result tocsin_set_ambience(tocsin_engine *engine, bool on) {
    tocsin_lock(engine);
    TOCSIN_NOTE(engine, set_ambience, on);
    tocsin_ambiences_switch(&engine->sounds, on);
    return tocsin_unlock_with(engine, TOCSIN_OK);
}

/* ---- A level that the game generates ---- */

tocsin_result tocsin_define_level(tocsin_engine *engine, const char *name, const tocsin_level_desc *desc) {
    char *text = NULL;
    tocsin_lock(engine);
    tocsin_result result = tocsin_unlock_with(engine, tocsin_xml_spell_level(engine->context, desc, &text));
    if (text)
        result = tocsin_define(engine, name, text);
    tocsin_free(engine->context, text);
    return result;
}
