/* Emitters: the things in the world that sounds come from. */
#ifndef TOCSIN_ENGINE_SPACE_EMITTERS_H
#define TOCSIN_ENGINE_SPACE_EMITTERS_H

#include "bank/conditions.h"
#include "engine/common/checks.h"
#include "engine/common/controls.h"
#include "engine/common/pool.h"
#include "engine/space/lines.h"

typedef enum tocsin_emitter_phase {
    TOCSIN_EMITTER_FREE,
    TOCSIN_EMITTER_HELD,      /* the game has its handle */
    TOCSIN_EMITTER_DESTROYED, /* it stays where it is until its last sound ends */
    TOCSIN_EMITTER_POINT,     /* it never had a handle: it stands for the `position` of one play */
} tocsin_emitter_phase;

/* What few emitters have. */
typedef struct tocsin_emitter_extra {
    TOCSIN_ARRAY(tocsin_term) terms;
    tocsin_named_ramps parameters;
    uint64_t user_value;
    tocsin_polyline *line; /* or NULL */
    uint64_t room_id;      /* the hash of the name of the room that it has been put in, or 0 */
    bool fills_room;       /* it is the engine's own, for the ambience of that room */
    bool has_obstruction;  /* the game has set the next, in place of rays */
    float obstruction;
} tocsin_emitter_extra;

#define TOCSIN_MOST_EMITTER_ORDINAL ((1U << 27) - 1)

/* One cache line, since a game may move thousands each frame. */
typedef struct tocsin_emitter_state {
    uint64_t id;
    tocsin_vec3 position;
    uint32_t moved; /* the `update_serial` at which it last changed */
    tocsin_vec3 velocity, direction;
    uint32_t users : 31; /* its sounds, and its handle */
    uint32_t has_line : 1;
    uint32_t phase : 2; /* a tocsin_emitter_phase */
    uint32_t has_velocity : 1, has_direction : 1, has_parameters : 1;
    /* How many the game had created before it. Unlike its handle, that is the same in a replay and after a restore. */
    uint32_t ordinal : 27;
    tocsin_emitter_extra *extra; /* or NULL */
} tocsin_emitter_state;

typedef struct tocsin_emitters {
    const tocsin_context *context;
    tocsin_pool pool;
    uint32_t update_serial, created_count;
    bool has_user_values, has_obstructions; /* some emitter has had one */
} tocsin_emitters;

void tocsin_emitters_init(tocsin_emitters *emitters, const tocsin_context *context);
void tocsin_emitters_free(tocsin_emitters *emitters);

/* NULL for a stale handle. */
static inline tocsin_emitter_state *tocsin_emitter_find(const tocsin_emitters *emitters, uint64_t id) {
    return tocsin_pool_find(&emitters->pool, id, sizeof(tocsin_emitter_state));
}

/* For an index under the pool's size. It may be free. */
static inline tocsin_emitter_state *tocsin_emitter_at(const tocsin_emitters *emitters, size_t index) {
    return tocsin_pool_at(&emitters->pool, index, sizeof(tocsin_emitter_state));
}

/* Its place in the pool, by which other modules keep what they know of it. */
static inline uint32_t tocsin_emitter_index(const tocsin_emitter_state *emitter) {
    return (uint32_t)emitter->id;
}

/* An emitter that is held, or a point, with one user. NULL if there is no memory. */
tocsin_emitter_state *tocsin_emitter_make(tocsin_emitters *emitters, tocsin_vec3 position, tocsin_emitter_phase phase);
/* Makes its handle stale. The caller then releases it. */
void tocsin_emitter_revoke(tocsin_emitter_state *emitter);
/* For one whose last user has gone. */
void tocsin_emitter_free(tocsin_emitters *emitters, tocsin_emitter_state *emitter);

static inline void tocsin_emitter_hold(tocsin_emitter_state *emitter) {
    emitter->users++;
}

/* True if that was its last user. */
static inline bool tocsin_emitter_release(tocsin_emitter_state *emitter) {
    return !--emitter->users;
}

/* Each is false, and does nothing, for a stale handle or a vector that is not finite. */
static inline bool tocsin_emitter_set_position(tocsin_emitters *emitters, uint64_t id, tocsin_vec3 position) {
    tocsin_emitter_state *emitter = tocsin_emitter_find(emitters, id);
    if (!emitter || !tocsin_vec3_is_finite(position))
        return false;
    emitter->position = position;
    emitter->moved = emitters->update_serial;
    return true;
}

bool tocsin_emitter_take_velocity(tocsin_emitters *emitters, uint64_t id, tocsin_vec3 velocity);
bool tocsin_emitter_take_direction(tocsin_emitters *emitters, uint64_t id, tocsin_vec3 direction);

/* As tocsin_emitter_set_line, for points that have been checked. False, with nothing changed, if there is no memory. */
bool tocsin_emitter_take_line(tocsin_emitters *emitters, tocsin_emitter_state *emitter, const tocsin_vec3 *points,
                              size_t count);

/* Replaces its conditions. False if there is no memory. */
bool tocsin_emitter_take_terms(tocsin_emitters *emitters, tocsin_emitter_state *emitter,
                               const tocsin_conditions *conditions);
/* Sets `key=value` pairs over its conditions. On failure it has reported why, and nothing has changed. */
tocsin_result tocsin_emitter_take_conditions(tocsin_emitters *emitters, tocsin_emitter_state *emitter,
                                             const char *text);

/* `emitter` may be NULL. */
static inline tocsin_terms tocsin_emitter_terms(const tocsin_emitter_state *emitter) {
    const tocsin_emitter_extra *extra = emitter ? emitter->extra : NULL;
    return extra ? (tocsin_terms){extra->terms.items, (uint32_t)extra->terms.count} : (tocsin_terms){0};
}

/* Its own values of parameters, for the caller to set one. NULL if there is no memory. */
tocsin_named_ramps *tocsin_emitter_edit_parameters(tocsin_emitters *emitters, tocsin_emitter_state *emitter);

/* Each is false if there is no memory. */
bool tocsin_emitter_take_room(tocsin_emitters *emitters, tocsin_emitter_state *emitter, uint64_t room_id, bool fills);
bool tocsin_emitter_take_obstruction(tocsin_emitters *emitters, tocsin_emitter_state *emitter, float obstruction);
bool tocsin_emitter_take_user_value(tocsin_emitters *emitters, tocsin_emitter_state *emitter, uint64_t value);

/* `emitter` may be NULL. */
static inline bool tocsin_emitter_fills_room(const tocsin_emitter_state *emitter) {
    return emitter && emitter->extra && emitter->extra->fills_room;
}

/* `emitter` may be NULL. A game that attaches none does not pay for a look at it. */
static inline uint64_t tocsin_emitter_user_value(const tocsin_emitters *emitters, const tocsin_emitter_state *emitter) {
    return emitters->has_user_values && emitter && emitter->extra ? emitter->extra->user_value : 0;
}

/* Fills in the positions of the first `capacity` emitters, and returns how many. */
size_t tocsin_emitters_list(const tocsin_emitters *emitters, tocsin_vec3 *positions, size_t capacity);

#endif
