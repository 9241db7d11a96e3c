/* By which path a sound is heard: OpenAL's distance models, cones and Doppler shift, or a view. */
#ifndef TOCSIN_ENGINE_SPACE_PATHS_H
#define TOCSIN_ENGINE_SPACE_PATHS_H

#include "bank/properties.h"
#include "engine/space/emitters.h"
#include "engine/space/listeners.h"

/* How a sound reaches a listener. */
typedef struct tocsin_path {
    float gain;  /* of distance and cone */
    float pitch; /* of Doppler */
    float distance;
    tocsin_vec3 direction; /* in the listener's space, of length 1, or 0 at the listener */
    float spread;          /* from 0, a point, to 1, all round the listener */
    uint8_t pan_law;       /* a tocsin_pan_law */
    bool is_blended;       /* several listeners share it, and the last three are those of the one with most */
} tocsin_path;

static inline bool tocsin_is_scattered(const tocsin_properties *properties) {
    return properties->scatter_distance.high > 0;
}

/* Whether a sound has a place in the world or about the listener. `emitter` may be NULL here and below. */
static inline bool tocsin_is_located(const tocsin_properties *properties, const tocsin_emitter_state *emitter) {
    return properties->positioned &&
           (emitter || properties->source_relative == TOCSIN_SWITCH_NO || tocsin_is_scattered(properties));
}

static inline bool tocsin_is_panned(const tocsin_properties *properties, const tocsin_emitter_state *emitter) {
    return tocsin_is_located(properties, emitter) && properties->pan_law != TOCSIN_PAN_NONE;
}

/* Where a sound is. */
static inline tocsin_vec3 tocsin_sound_position(const tocsin_properties *properties,
                                                const tocsin_emitter_state *emitter) {
    return tocsin_plus(emitter ? emitter->position : (tocsin_vec3){0}, properties->emitter_offset);
}

/* The part of a sound that is nearest to a place in the world. Its distance is measured from there. */
tocsin_vec3 tocsin_nearest_point(const tocsin_properties *properties, const tocsin_emitter_state *emitter,
                                 tocsin_vec3 from);

/* How wide the `spread` property makes a sound at a distance. */
static inline float tocsin_spread_at(const tocsin_properties *properties, float distance) {
    return distance < properties->spread ? 1 - distance / properties->spread : 0;
}

/* The path along the straight line to one listener, of a sound that is located. */
void tocsin_hear_straight(const tocsin_listener_state *listener, const tocsin_properties *properties,
                          const tocsin_emitter_state *emitter, tocsin_path *path);
/* The same along a way that bends, for a point. It sets out towards `leaving`, and arrives from `direction`. */
void tocsin_hear_along(const tocsin_listener_state *listener, const tocsin_properties *properties,
                       const tocsin_emitter_state *emitter, tocsin_vec3 direction, float length, tocsin_vec3 leaving,
                       tocsin_path *path);
/* The gain of distance alone, were `path` that long. A view has only the path's own. */
float tocsin_gain_at(const tocsin_listener_state *listener, const tocsin_properties *properties,
                     const tocsin_path *path, float distance);
/* A direction in the world, as a path would have it. It keeps its length. */
tocsin_vec3 tocsin_direction_to_listener(const tocsin_listener_state *listener, tocsin_vec3 direction);

/* A path, and how much it counts among a sound's paths. */
typedef struct tocsin_shared_path {
    tocsin_path path;
    float share;
} tocsin_shared_path;

/* Gives a path for each listener its share, which may be 0. Returns the greatest gain. */
float tocsin_share_paths(tocsin_shared_path *paths, size_t count);

/* For a sound that is located: the paths to the listeners that hear it about as loud and as near as any does. Their
 * shares are above 0, add up to 1 and change smoothly as things move. Returns how many there are, which is not 0. */
size_t tocsin_find_shared_paths(const tocsin_listeners *listeners, const tocsin_properties *properties,
                                const tocsin_emitter_state *emitter, tocsin_shared_path paths[TOCSIN_MAX_LISTENERS]);

/* With several listeners it has the gain of the loudest, and the blend of their pitches and distances. */
void tocsin_find_path(const tocsin_listeners *listeners, const tocsin_properties *properties,
                      const tocsin_emitter_state *emitter, tocsin_path *path);

#endif
