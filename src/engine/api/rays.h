/* What stands between the voices and the game's ray callback: a recording takes down each answer, and a scene gives
 * them back. */
#ifndef TOCSIN_ENGINE_API_RAYS_H
#define TOCSIN_ENGINE_API_RAYS_H

#include "base/array.h"
#include "tocsin/space.h"

typedef struct tocsin_given_ray {
    uint32_t listener;
    tocsin_vec3 to;
    float answer;
} tocsin_given_ray;

typedef struct tocsin_ray_source {
    tocsin_ray_callback callback; /* the game's, or tocsin_answer_as_given */
    void *user;
    TOCSIN_ARRAY(tocsin_given_ray) given; /* for the next update alone */
    size_t next_given;                    /* a replay asks for them in order */
} tocsin_ray_source;

#endif
