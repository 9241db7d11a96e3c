/* The world as the engine knows it: emitters, listeners, rooms and shakes. It knows nothing of what plays. */
#ifndef TOCSIN_ENGINE_SPACE_SPACE_H
#define TOCSIN_ENGINE_SPACE_SPACE_H

#include "engine/space/paths.h"
#include "engine/space/rooms.h"
#include "engine/space/shakes.h"

typedef struct tocsin_space {
    tocsin_emitters emitters;
    tocsin_listeners listeners;
    tocsin_shakes shakes;
    tocsin_rooms rooms;
    bool has_all_moved; /* since the last update: every path must be found again */
} tocsin_space;

/* It must be all zeroes. */
void tocsin_space_init(tocsin_space *space, const tocsin_context *context);
void tocsin_space_free(tocsin_space *space);

/* NULL removes a listener, or resets the first. */
void tocsin_space_set_listener(tocsin_space *space, uint32_t index, const tocsin_listener *listener);
void tocsin_space_move_all(tocsin_space *space);

/* `storage` is from tocsin_rooms_prepare. */
void tocsin_space_set_bank(tocsin_space *space, const tocsin_bank *bank, tocsin_rooms_storage *storage, int64_t now);
void tocsin_space_search_rooms(tocsin_space *space);

/* Brings the ways through rooms up to date with the listeners and the portals. It comes before any path is found. */
static inline void tocsin_space_refresh(tocsin_space *space) {
    if (space->rooms.stale_listeners)
        tocsin_space_search_rooms(space);
}

/* The same, once the portals have moved on to the present. */
static inline void tocsin_space_begin_update(tocsin_space *space, const tocsin_time *time) {
    if (space->rooms.level)
        tocsin_rooms_glide(&space->rooms, time);
    tocsin_space_refresh(space);
}

/* After this, nothing has moved. */
void tocsin_space_end_update(tocsin_space *space);

/* Whether the path from an emitter, which may be NULL, may have changed since the last update. */
static inline bool tocsin_space_has_moved(const tocsin_space *space, const tocsin_emitter_state *emitter) {
    return space->has_all_moved || (emitter && emitter->moved == space->emitters.update_serial);
}

#endif
