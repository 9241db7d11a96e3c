/* Screen shake. It goes by the clock and by distance alone, and never by what is mixed. */
#ifndef TOCSIN_ENGINE_SPACE_SHAKES_H
#define TOCSIN_ENGINE_SPACE_SHAKES_H

#include "base/array.h"
#include "tocsin/space.h"

#define TOCSIN_MOST_SHAKES 256

typedef struct tocsin_shake_source {
    int64_t start_frame, frames;
    tocsin_vec3 position;
    bool is_everywhere, is_relative;
    float scale, radius;
} tocsin_shake_source;

typedef struct tocsin_shakes {
    TOCSIN_ARRAY(tocsin_shake_source) sources;
    float scale; /* the player's setting */
} tocsin_shakes;

/* When there are too many it takes the place of the weakest. False if there is no memory. */
bool tocsin_shakes_add(const tocsin_context *context, tocsin_shakes *shakes, tocsin_shake_source source,
                       int64_t heard_frame);
void tocsin_shakes_set_scale(tocsin_shakes *shakes, float scale);
/* As tocsin_get_shake. `listener` may be NULL. */
tocsin_shake tocsin_shakes_at(const tocsin_shakes *shakes, const tocsin_listener *listener, int64_t frame,
                              uint32_t rate_hz);

#endif
