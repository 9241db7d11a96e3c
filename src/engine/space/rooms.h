/* The level as it stands: how open each portal is, who is in which room, and the ways round each listener. */
#ifndef TOCSIN_ENGINE_SPACE_ROOMS_H
#define TOCSIN_ENGINE_SPACE_ROOMS_H

#include "bank/rooms.h"
#include "engine/common/time.h"
#include "engine/space/emitters.h"
#include "engine/space/listeners.h"
#include "rooms/ways.h"

typedef struct tocsin_portal_state {
    float target;   /* the openness that it is gliding to */
    uint32_t birth; /* the `age` at which a bank brought it */
    bool is_set;    /* by the game, whose value goes over the written one */
    bool is_gliding;
} tocsin_portal_state;

/* What has the size of a level. */
typedef struct tocsin_rooms_storage {
    float *openness; /* of each portal, at present */
    tocsin_portal_state *portals;
    uint32_t *gliding; /* indices of portals */
    tocsin_search *searches[TOCSIN_MAX_LISTENERS];
} tocsin_rooms_storage;

typedef struct tocsin_rooms {
    const tocsin_level_shape *level;     /* NULL if the bank has no rooms */
    const tocsin_written_level *written; /* likewise */
    uint32_t serial;                     /* changes with `written`, and then indices and pointers may have too */

    /* These two are for the listeners that exist, and hold once tocsin_space_refresh has run. */
    tocsin_search *searches[TOCSIN_MAX_LISTENERS];
    uint32_t listener_rooms[TOCSIN_MAX_LISTENERS];
    uint32_t stale_listeners; /* a bit for each whose search must run again */
    uint32_t search_serial;   /* changes when one has */

    uint64_t named_rooms[TOCSIN_MAX_LISTENERS]; /* the id of the room that the game has put each in, or 0 */
    float *openness;
    tocsin_portal_state *portals;
    uint32_t *gliding, gliding_count;
    uint32_t age, latest_birth; /* counts the updates before which time has passed */
    int64_t updated_frame;
} tocsin_rooms;

void tocsin_rooms_free(const tocsin_context *context, tocsin_rooms *rooms);

/* A change of bank takes two steps, so that it can still be called off after the first, which alone may fail. Storage
 * is freed by the second, or else by the third. The old bank must last until then. */
bool tocsin_rooms_prepare(const tocsin_context *context, const tocsin_rooms *rooms, const tocsin_bank *bank,
                          tocsin_rooms_storage *storage);
void tocsin_rooms_set_bank(const tocsin_context *context, tocsin_rooms *rooms, const tocsin_bank *bank,
                           tocsin_rooms_storage *storage, int64_t now);
void tocsin_rooms_storage_free(const tocsin_context *context, tocsin_rooms_storage *storage);

/* The portal glides there, unless it has yet to be heard. */
void tocsin_rooms_set_portal(tocsin_rooms *rooms, uint32_t portal, float openness);
/* For a saved state. The first puts every portal back as it is written. */
void tocsin_rooms_reset_portals(tocsin_rooms *rooms, bool has_been_heard, int64_t updated_frame);
void tocsin_rooms_restore_portal(tocsin_rooms *rooms, uint32_t portal, float openness, float target, bool is_set);

/* `room_id` is the hash of a name, or 0 to go by place. So does a listener whose room the level lacks. */
void tocsin_rooms_put_listener(tocsin_rooms *rooms, uint32_t listener, uint64_t room_id);

static inline void tocsin_rooms_note_listener(tocsin_rooms *rooms, uint32_t listener) {
    rooms->stale_listeners |= rooms->level ? 1U << listener : 0;
}

/* Moves the portals that are gliding on to the present. */
void tocsin_rooms_glide(tocsin_rooms *rooms, const tocsin_time *time);
/* Runs the searches that are stale. */
void tocsin_rooms_search(tocsin_rooms *rooms, const tocsin_listeners *listeners);

/* The room that the game has put an emitter in, or TOCSIN_ROOM_BY_PLACE. `emitter` may be NULL. */
static inline uint32_t tocsin_rooms_of_emitter(const tocsin_rooms *rooms, const tocsin_emitter_state *emitter) {
    const uint64_t id = emitter && emitter->extra ? emitter->extra->room_id : 0;
    return id ? tocsin_find_room_by_id(rooms->written, id) : TOCSIN_ROOM_BY_PLACE;
}

#endif
