#include "engine/space/space.h"

void tocsin_space_init(tocsin_space *space, const tocsin_context *context) {
    tocsin_emitters_init(&space->emitters, context);
    tocsin_listeners_set(&space->listeners, 0, NULL);
    tocsin_shakes_set_scale(&space->shakes, 1);
}

void tocsin_space_free(tocsin_space *space) {
    TOCSIN_ARRAY_FREE(space->emitters.context, space->shakes.sources);
    tocsin_rooms_free(space->emitters.context, &space->rooms);
    tocsin_emitters_free(&space->emitters);
}

static bool is_same_place(tocsin_vec3 a, tocsin_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

void tocsin_space_set_listener(tocsin_space *space, uint32_t index, const tocsin_listener *listener) {
    const tocsin_listener_state *state = &space->listeners.items[index];
    if (!listener)
        tocsin_rooms_put_listener(&space->rooms, index, 0);
    if (!listener || !state->exists || !is_same_place(listener->position, state->given.position))
        tocsin_rooms_note_listener(&space->rooms, index);
    tocsin_listeners_set(&space->listeners, index, listener);
    tocsin_space_move_all(space);
}

void tocsin_space_move_all(tocsin_space *space) {
    space->has_all_moved = true;
}

void tocsin_space_set_bank(tocsin_space *space, const tocsin_bank *bank, tocsin_rooms_storage *storage, int64_t now) {
    const uint32_t serial = space->rooms.serial;
    tocsin_rooms_set_bank(space->emitters.context, &space->rooms, bank, storage, now);
    if (space->rooms.serial != serial)
        tocsin_space_search_rooms(space);
}

void tocsin_space_search_rooms(tocsin_space *space) {
    tocsin_rooms_search(&space->rooms, &space->listeners);
    tocsin_space_move_all(space);
}

void tocsin_space_end_update(tocsin_space *space) {
    space->has_all_moved = false;
    space->emitters.update_serial++;
}
