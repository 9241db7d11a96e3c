#include "engine/space/saved.h"

#include "engine/names/saved.h"

#include <float.h>

/* ---- Emitters ---- */

/* Here and below, `emitter` is NULL unless it is being written, or has been made. */
static void transfer_room(tocsin_archive *archive, tocsin_emitters *emitters, tocsin_emitter_state *emitter) {
    const bool is_writing = emitter && tocsin_archive_is_writing(archive);
    uint64_t room_id = is_writing ? emitter->extra->room_id : 0;
    tocsin_archive_u64(archive, &room_id);
    const bool fills = room_id && tocsin_archive_flag(archive, is_writing && emitter->extra->fills_room);
    if (emitter && !is_writing)
        tocsin_archive_note_memory(archive, tocsin_emitter_take_room(emitters, emitter, room_id, fills));
}

static void transfer_line(tocsin_archive *archive, tocsin_emitters *emitters, tocsin_emitter_state *emitter) {
    const bool is_writing = emitter && tocsin_archive_is_writing(archive);
    const tocsin_polyline *line = is_writing ? emitter->extra->line : NULL;
    const size_t count = (size_t)tocsin_archive_whole(archive, line ? line->count : 0, TOCSIN_MAX_LINE_POINTS);
    const bool applies = emitter && !is_writing && count;
    tocsin_vec3 *points = applies ? tocsin_allocate(archive->context, count, sizeof *points) : NULL;
    for (size_t i = 0; i < count; i++) {
        tocsin_vec3 point = line ? line->points[i] : (tocsin_vec3){0};
        tocsin_archive_vector(archive, &point);
        if (points)
            points[i] = point;
    }
    if (applies)
        tocsin_archive_note_memory(archive, points && tocsin_emitter_take_line(emitters, emitter, points, count));
    tocsin_free(archive->context, points);
}

static void transfer_obstruction(tocsin_archive *archive, tocsin_emitters *emitters, tocsin_emitter_state *emitter) {
    const bool is_writing = emitter && tocsin_archive_is_writing(archive);
    if (!tocsin_archive_flag(archive, is_writing && emitter->extra->has_obstruction))
        return;
    float obstruction = is_writing ? emitter->extra->obstruction : 0;
    tocsin_archive_float(archive, &obstruction, 0, 0, 1);
    if (emitter && !is_writing)
        tocsin_archive_note_memory(archive, tocsin_emitter_take_obstruction(emitters, emitter, obstruction));
}

static void transfer_extra(tocsin_archive *archive, tocsin_emitters *emitters, tocsin_emitter_state *emitter) {
    const bool is_writing = emitter && tocsin_archive_is_writing(archive), applies = emitter && !is_writing;
    tocsin_conditions conditions;
    tocsin_terms_transfer(archive, tocsin_emitter_terms(emitter), &conditions);
    if (applies && conditions.count)
        tocsin_archive_note_memory(archive, tocsin_emitter_take_terms(emitters, emitter, &conditions));
    if (tocsin_archive_flag(archive, is_writing && emitter->has_parameters)) {
        tocsin_named_ramps *parameters = is_writing ? &emitter->extra->parameters
                                         : applies  ? tocsin_emitter_edit_parameters(emitters, emitter)
                                                    : NULL;
        tocsin_archive_note_memory(archive, parameters || !applies);
        tocsin_archive_named_ramps(archive, parameters, -FLT_MAX, FLT_MAX);
    }
    if (archive->version >= 2) {
        transfer_room(archive, emitters, emitter);
        transfer_line(archive, emitters, emitter);
        transfer_obstruction(archive, emitters, emitter);
    }
    uint64_t user_value = tocsin_emitter_user_value(emitters, emitter);
    tocsin_archive_u64(archive, &user_value);
    if (applies)
        tocsin_archive_note_memory(archive, tocsin_emitter_take_user_value(emitters, emitter, user_value));
}

static tocsin_emitter_state *make_again(tocsin_emitters *emitters, const tocsin_emitter_state *saved) {
    if (!tocsin_pool_offer(emitters->context, &emitters->pool, saved->id, sizeof *saved))
        return NULL;
    tocsin_emitter_state *emitter = tocsin_emitter_make(emitters, saved->position, TOCSIN_EMITTER_HELD);
    *emitter = *saved;
    emitter->users = 1;
    if (saved->phase == TOCSIN_EMITTER_DESTROYED)
        tocsin_pool_revoke(emitter);
    return emitter;
}

/* They are in the order of their places. Returns this one's. */
static size_t transfer_emitter(tocsin_archive *archive, tocsin_emitters *emitters, tocsin_emitter_state *emitter,
                               size_t least_index) {
    tocsin_emitter_state saved = emitter ? *emitter : (tocsin_emitter_state){0};
    saved.id = tocsin_handle_unrevoked(saved.id);
    tocsin_archive_handle(archive, &saved.id);
    saved.phase = (uint32_t)tocsin_archive_whole(archive, saved.phase, TOCSIN_EMITTER_POINT) & 3;
    tocsin_archive_require(archive, tocsin_handle_is_of(saved.id, TOCSIN_POOL_EMITTERS) &&
                                        tocsin_emitter_index(&saved) >= least_index &&
                                        saved.phase != TOCSIN_EMITTER_FREE);
    saved.ordinal = (uint32_t)tocsin_archive_whole(archive, saved.ordinal, TOCSIN_MOST_EMITTER_ORDINAL) &
                    TOCSIN_MOST_EMITTER_ORDINAL;
    tocsin_archive_vector(archive, &saved.position);
    if ((saved.has_velocity = tocsin_archive_flag(archive, saved.has_velocity)))
        tocsin_archive_vector(archive, &saved.velocity);
    if ((saved.has_direction = tocsin_archive_flag(archive, saved.has_direction)))
        tocsin_archive_vector(archive, &saved.direction);
    if (tocsin_archive_applies(archive))
        tocsin_archive_note_memory(archive, (emitter = make_again(emitters, &saved)) != NULL);
    if (tocsin_archive_flag(archive, saved.extra != NULL))
        transfer_extra(archive, emitters, emitter);
    return tocsin_emitter_index(&saved);
}

static bool is_spare(const void *emitter) {
    return ((const tocsin_emitter_state *)emitter)->phase == TOCSIN_EMITTER_FREE;
}

static void transfer_emitters(tocsin_archive *archive, tocsin_emitters *emitters) {
    uint32_t generation = emitters->pool.generation, created_count = emitters->created_count;
    tocsin_archive_u32(archive, &generation, UINT32_MAX);
    tocsin_archive_u32(archive, &created_count, UINT32_MAX);
    generation = tocsin_pool_later_generation(&emitters->pool, generation);
    const size_t size = tocsin_archive_is_writing(archive) ? tocsin_pool_size(&emitters->pool) : 0;
    for (size_t index = 0;; index++) {
        while (index < size && is_spare(tocsin_emitter_at(emitters, index)))
            index++;
        if (!tocsin_archive_flag(archive, index < size))
            break;
        index = transfer_emitter(archive, emitters, index < size ? tocsin_emitter_at(emitters, index) : NULL, index);
    }
    if (tocsin_archive_applies(archive)) {
        tocsin_pool_go_on(&emitters->pool, generation, sizeof(tocsin_emitter_state), is_spare);
        emitters->created_count = created_count;
    }
}

tocsin_emitter_state *tocsin_space_transfer_emitter(tocsin_archive *archive, const tocsin_space *space,
                                                    const tocsin_emitter_state *emitter) {
    const size_t number =
        (size_t)tocsin_archive_whole(archive, emitter ? tocsin_emitter_index(emitter) + 1 : 0, TOCSIN_POOL_MOST_ITEMS);
    if (archive->mode == TOCSIN_ARCHIVE_CHECKING || !number || number > tocsin_pool_size(&space->emitters.pool))
        return NULL;
    tocsin_emitter_state *found = tocsin_emitter_at(&space->emitters, number - 1);
    return is_spare(found) ? NULL : found;
}

/* ---- Listeners and shakes ---- */

static void transfer_listener(tocsin_archive *archive, tocsin_space *space, uint32_t index) {
    const tocsin_listener_state *state = &space->listeners.items[index];
    tocsin_listener saved = state->exists ? state->given : tocsin_default_listener;
    const bool exists = tocsin_archive_flag(archive, state->exists);
    tocsin_vec3 *const vectors[] = {&saved.position, &saved.velocity, &saved.forward, &saved.up};
    float *const numbers[] = {&saved.speed_of_sound, &saved.doppler_factor, &saved.view.width,    &saved.view.height,
                              &saved.view.edge_gain, &saved.view.earshot,   &saved.view.pan_width};
    for (size_t i = 0; exists && i < TOCSIN_COUNT(vectors); i++)
        tocsin_archive_vector(archive, vectors[i]);
    for (size_t i = 0; exists && i < TOCSIN_COUNT(numbers); i++)
        tocsin_archive_float(archive, numbers[i], 0, -FLT_MAX, FLT_MAX);
    tocsin_archive_require(archive, !tocsin_listener_find_fault(&saved));
    if (tocsin_archive_applies(archive))
        tocsin_space_set_listener(space, index, exists ? &saved : NULL);
}

static void transfer_shakes(tocsin_archive *archive, tocsin_shakes *shakes) {
    const size_t count = (size_t)tocsin_archive_whole(archive, shakes->sources.count, TOCSIN_MOST_SHAKES);
    if (tocsin_archive_applies(archive))
        shakes->sources.count = 0;
    for (size_t i = 0; i < count; i++) {
        tocsin_shake_source saved =
            tocsin_archive_is_writing(archive) ? shakes->sources.items[i] : (tocsin_shake_source){0};
        tocsin_archive_moment(archive, &saved.start_frame);
        tocsin_archive_frames(archive, &saved.frames);
        tocsin_archive_require(archive, saved.frames > 0);
        tocsin_archive_vector(archive, &saved.position);
        tocsin_archive_bool(archive, &saved.is_everywhere);
        tocsin_archive_bool(archive, &saved.is_relative);
        tocsin_archive_float(archive, &saved.scale, 1, 0, FLT_MAX);
        tocsin_archive_float(archive, &saved.radius, 0, 0, FLT_MAX);
        if (tocsin_archive_applies(archive))
            tocsin_archive_note_memory(archive, TOCSIN_PUSH(archive->context, shakes->sources, saved));
    }
}

/* ---- Rooms ---- */

/* Only those that differ from what is written are kept. One that the level lacks is passed over. */
static void transfer_portals(tocsin_archive *archive, tocsin_rooms *rooms) {
    const uint32_t count = tocsin_archive_is_writing(archive) && rooms->level ? rooms->written->portal_count : 0;
    for (uint32_t index = 0;; index++) {
        while (index < count && !rooms->portals[index].is_set && !rooms->portals[index].is_gliding)
            index++;
        if (!tocsin_archive_flag(archive, index < count))
            break;
        uint64_t id = index < count ? rooms->written->portals[index].id : 0;
        float openness = index < count ? rooms->openness[index] : 0;
        tocsin_portal_state saved = index < count ? rooms->portals[index] : (tocsin_portal_state){0};
        tocsin_archive_u64(archive, &id);
        tocsin_archive_bool(archive, &saved.is_set);
        tocsin_archive_float(archive, &saved.target, 0, 0, 1);
        tocsin_archive_float(archive, &openness, saved.target, 0, 1);
        const uint32_t found = tocsin_find_portal_by_id(rooms->written, id);
        if (tocsin_archive_applies(archive) && found != TOCSIN_NOT_IN_LEVEL)
            tocsin_rooms_restore_portal(rooms, found, openness, saved.target, saved.is_set);
    }
}

static void transfer_rooms(tocsin_archive *archive, tocsin_rooms *rooms) {
    const bool is_in_state = archive->version >= 2;
    for (uint32_t i = 0; i < TOCSIN_MAX_LISTENERS; i++) {
        uint64_t room_id = is_in_state ? rooms->named_rooms[i] : 0;
        if (is_in_state)
            tocsin_archive_u64(archive, &room_id);
        if (tocsin_archive_applies(archive))
            tocsin_rooms_put_listener(rooms, i, room_id);
    }
    const bool has_level = is_in_state && tocsin_archive_flag(archive, rooms->level != NULL);
    const bool has_been_heard = has_level && tocsin_archive_flag(archive, rooms->age != rooms->latest_birth);
    int64_t updated_frame = has_level ? rooms->updated_frame : archive->now;
    if (has_level)
        tocsin_archive_moment(archive, &updated_frame);
    if (tocsin_archive_applies(archive))
        tocsin_rooms_reset_portals(rooms, has_been_heard, TOCSIN_MIN(updated_frame, archive->now));
    if (has_level)
        transfer_portals(archive, rooms);
}

void tocsin_space_transfer(tocsin_archive *archive, tocsin_space *space) {
    transfer_emitters(archive, &space->emitters);
    for (uint32_t i = 0; i < TOCSIN_MAX_LISTENERS; i++)
        transfer_listener(archive, space, i);
    transfer_shakes(archive, &space->shakes);
    transfer_rooms(archive, &space->rooms);
    if (tocsin_archive_applies(archive))
        tocsin_space_refresh(space);
}
