#include "engine/space/rooms.h"

#include <string.h>

/* From shut to open, or back. A door that the game moves more slowly than that is followed exactly. */
#define GLIDE_SECONDS 0.15
#define ALL_LISTENERS ((1U << TOCSIN_MAX_LISTENERS) - 1)

/* ---- Portals ---- */

static void start_glide(tocsin_rooms *rooms, uint32_t portal) {
    tocsin_portal_state *state = &rooms->portals[portal];
    if (state->is_gliding || rooms->openness[portal] == state->target)
        return;
    state->is_gliding = true;
    rooms->gliding[rooms->gliding_count++] = portal;
}

static void aim(tocsin_rooms *rooms, uint32_t portal, float openness) {
    tocsin_portal_state *state = &rooms->portals[portal];
    state->target = openness;
    if (state->birth == rooms->age && rooms->openness[portal] != openness) {
        rooms->openness[portal] = openness;
        rooms->stale_listeners = ALL_LISTENERS;
    }
    start_glide(rooms, portal);
}

void tocsin_rooms_set_portal(tocsin_rooms *rooms, uint32_t portal, float openness) {
    rooms->portals[portal].is_set = true;
    aim(rooms, portal, openness);
}

static void open_as_written(tocsin_rooms *rooms, uint32_t portal) {
    rooms->openness[portal] = rooms->written->portals[portal].openness;
    rooms->portals[portal] = (tocsin_portal_state){.target = rooms->openness[portal], .birth = rooms->age};
}

void tocsin_rooms_reset_portals(tocsin_rooms *rooms, bool has_been_heard, int64_t updated_frame) {
    for (uint32_t i = 0; rooms->level && i < rooms->written->portal_count; i++)
        open_as_written(rooms, i);
    rooms->gliding_count = 0;
    rooms->latest_birth = rooms->age;
    rooms->age += has_been_heard;
    rooms->updated_frame = updated_frame;
    rooms->stale_listeners = rooms->level ? ALL_LISTENERS : 0;
}

void tocsin_rooms_restore_portal(tocsin_rooms *rooms, uint32_t portal, float openness, float target, bool is_set) {
    rooms->openness[portal] = openness;
    rooms->portals[portal].is_set = is_set;
    rooms->portals[portal].target = is_set ? target : rooms->written->portals[portal].openness;
    start_glide(rooms, portal);
}

void tocsin_rooms_glide(tocsin_rooms *rooms, const tocsin_time *time) {
    if (time->now <= rooms->updated_frame)
        return;
    const float step = (float)((double)(time->now - rooms->updated_frame) / (GLIDE_SECONDS * time->rate_hz));
    rooms->updated_frame = time->now;
    rooms->age++;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < rooms->gliding_count; i++) {
        const uint32_t portal = rooms->gliding[i];
        tocsin_portal_state *state = &rooms->portals[portal];
        float *openness = &rooms->openness[portal];
        *openness = TOCSIN_CLAMP(state->target, *openness - step, *openness + step);
        state->is_gliding = *openness != state->target;
        if (state->is_gliding)
            rooms->gliding[kept++] = portal;
        rooms->stale_listeners = ALL_LISTENERS;
    }
    rooms->gliding_count = kept;
}

/* ---- Listeners ---- */

void tocsin_rooms_put_listener(tocsin_rooms *rooms, uint32_t listener, uint64_t room_id) {
    if (rooms->named_rooms[listener] != room_id)
        tocsin_rooms_note_listener(rooms, listener);
    rooms->named_rooms[listener] = room_id;
}

void tocsin_rooms_search(tocsin_rooms *rooms, const tocsin_listeners *listeners) {
    for (uint32_t i = 0; i < TOCSIN_MAX_LISTENERS; i++) {
        if (!(rooms->stale_listeners >> i & 1) || !listeners->items[i].exists)
            continue;
        const uint64_t id = rooms->named_rooms[i];
        rooms->listener_rooms[i] =
            tocsin_search_run(rooms->searches[i], rooms->openness, listeners->items[i].given.position,
                              id ? tocsin_find_room_by_id(rooms->written, id) : TOCSIN_ROOM_BY_PLACE);
    }
    rooms->stale_listeners = 0;
    rooms->search_serial++;
}

/* ---- A change of bank ---- */

void tocsin_rooms_storage_free(const tocsin_context *context, tocsin_rooms_storage *storage) {
    for (size_t i = 0; i < TOCSIN_MAX_LISTENERS; i++)
        if (storage->searches[i])
            tocsin_search_destroy(context, storage->searches[i]);
    tocsin_free(context, storage->openness);
    tocsin_free(context, storage->portals);
    tocsin_free(context, storage->gliding);
    *storage = (tocsin_rooms_storage){0};
}

static void exchange_storage(tocsin_rooms *rooms, tocsin_rooms_storage *storage) {
    const tocsin_rooms_storage given = *storage;
    *storage = (tocsin_rooms_storage){rooms->openness, rooms->portals, rooms->gliding, {0}};
    memcpy(storage->searches, rooms->searches, sizeof rooms->searches);
    memcpy(rooms->searches, given.searches, sizeof rooms->searches);
    rooms->openness = given.openness;
    rooms->portals = given.portals;
    rooms->gliding = given.gliding;
    rooms->gliding_count = 0;
}

void tocsin_rooms_free(const tocsin_context *context, tocsin_rooms *rooms) {
    tocsin_rooms_storage storage = {0};
    exchange_storage(rooms, &storage);
    tocsin_rooms_storage_free(context, &storage);
}

bool tocsin_rooms_prepare(const tocsin_context *context, const tocsin_rooms *rooms, const tocsin_bank *bank,
                          tocsin_rooms_storage *storage) {
    const tocsin_written_level *written = tocsin_bank_level(bank);
    *storage = (tocsin_rooms_storage){0};
    if (!written || written->shape == rooms->level)
        return true;
    const size_t count = TOCSIN_MAX(written->portal_count, 1);
    storage->openness = tocsin_allocate(context, count, sizeof *storage->openness);
    storage->portals = tocsin_allocate(context, count, sizeof *storage->portals);
    storage->gliding = tocsin_allocate(context, count, sizeof *storage->gliding);
    bool granted = storage->openness && storage->portals && storage->gliding;
    for (size_t i = 0; granted && i < TOCSIN_MAX_LISTENERS; i++) {
        storage->searches[i] = tocsin_search_create(context, written->shape);
        granted = storage->searches[i] != NULL;
    }
    if (!granted)
        tocsin_rooms_storage_free(context, storage);
    return granted;
}

/* Each portal goes on from the old one of its name. */
static void carry_portals(tocsin_rooms *rooms, const tocsin_written_level *old, const tocsin_rooms_storage *storage) {
    for (uint32_t i = 0; i < rooms->written->portal_count; i++) {
        const uint32_t was = tocsin_find_portal_by_id(old, rooms->written->portals[i].id);
        if (was == TOCSIN_NOT_IN_LEVEL) {
            open_as_written(rooms, i);
            rooms->latest_birth = rooms->age;
            continue;
        }
        rooms->openness[i] = storage->openness[was];
        rooms->portals[i] = storage->portals[was];
        rooms->portals[i].is_gliding = false;
    }
}

void tocsin_rooms_set_bank(const tocsin_context *context, tocsin_rooms *rooms, const tocsin_bank *bank,
                           tocsin_rooms_storage *storage, int64_t now) {
    const tocsin_written_level *old = rooms->written, *written = tocsin_bank_level(bank);
    if (written == old)
        return;
    const tocsin_level_shape *level = written ? written->shape : NULL;
    rooms->written = written;
    rooms->serial++;
    if (!old)
        rooms->updated_frame = now;
    if (level != rooms->level) {
        rooms->level = level;
        exchange_storage(rooms, storage);
        if (written)
            carry_portals(rooms, old, storage);
        tocsin_rooms_storage_free(context, storage);
        rooms->stale_listeners = level ? ALL_LISTENERS : 0;
    }
    for (uint32_t i = 0; written && i < written->portal_count; i++)
        aim(rooms, i, rooms->portals[i].is_set ? rooms->portals[i].target : written->portals[i].openness);
}
