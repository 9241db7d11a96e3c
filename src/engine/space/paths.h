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
    tocsin_pan_law pan_law;
} tocsin_path;

/* Whether a sound has a place in the world or about the listener. `emitter` may be NULL here and below. */
static inline bool tocsin_is_located(const tocsin_properties *properties, const tocsin_emitter_state *emitter) {
    return properties->positioned && (emitter || properties->source_relative == TOCSIN_SWITCH_NO);
}

static inline bool tocsin_is_panned(const tocsin_properties *properties, const tocsin_emitter_state *emitter) {
    return tocsin_is_located(properties, emitter) && properties->pan_law != TOCSIN_PAN_NONE;
}

/* The path to the listener to whom the sound is loudest. */
void tocsin_find_path(const tocsin_listeners *listeners, const tocsin_properties *properties,
                      const tocsin_emitter_state *emitter, tocsin_path *path);

#endif
