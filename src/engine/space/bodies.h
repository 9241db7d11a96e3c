/* The body of a sound that is more than a point: its emitter's line, or else the box of its `extent`. Places are
 * measured from the sound's position. `emitter` may be NULL. */
#ifndef TOCSIN_ENGINE_SPACE_BODIES_H
#define TOCSIN_ENGINE_SPACE_BODIES_H

#include "bank/properties.h"
#include "engine/space/emitters.h"
#include "engine/space/lines.h"

static inline bool tocsin_has_body(const tocsin_properties *properties, const tocsin_emitter_state *emitter) {
    return properties->extent.x + properties->extent.y + properties->extent.z > 0 || (emitter && emitter->has_line);
}

tocsin_vec3 tocsin_body_nearest(const tocsin_properties *properties, const tocsin_emitter_state *emitter,
                                const tocsin_metric *metric, tocsin_vec3 from);

/* How a body looks from a place. All of it changes smoothly as that moves, but for a direction that does not count
 * because the spread is 1. */
typedef struct tocsin_look {
    float distance;        /* of its nearest part */
    tocsin_vec3 direction; /* of length 1, or 0 from within it */
    float spread;
} tocsin_look;

/* With `is_flat`, z is left out. */
tocsin_look tocsin_body_look(const tocsin_properties *properties, const tocsin_emitter_state *emitter, bool is_flat,
                             tocsin_vec3 from);

#endif
