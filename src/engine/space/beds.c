#include "engine/space/beds.h"

#include "engine/space/bodies.h"

/* Those of ambisonics, in the order of its channels. */
typedef struct axes {
    tocsin_vec3 left, up, ahead;
} axes;

static const axes unturned = {{-1, 0, 0}, {0, 1, 0}, {0, 0, -1}};

static bool is_direction(tocsin_vec3 vector) {
    return tocsin_dot(vector, vector) > 1e-6F;
}

/* Its top keeps to `up`, and its front is the level direction that is nearest to the first of these that has one. */
static axes axes_of_bed(const tocsin_properties *properties, const tocsin_emitter_state *emitter) {
    const tocsin_vec3 fronts[] = {emitter && emitter->has_direction ? emitter->direction : properties->direction,
                                  unturned.ahead, unturned.up};
    const tocsin_vec3 given_up = tocsin_unit(properties->up), up = is_direction(given_up) ? given_up : unturned.up;
    tocsin_vec3 left = {0};
    for (size_t i = 0; i < TOCSIN_COUNT(fronts) && !is_direction(left); i++)
        left = tocsin_cross(up, tocsin_unit(fronts[i]));
    left = tocsin_unit(left);
    return (axes){left, up, tocsin_cross(left, up)};
}

static void fill_row(tocsin_vec3 heard, const axes *bed, float towards, float spread, float *gains) {
    gains[0] = (1 - spread) * towards;
    gains[1] = spread * tocsin_dot(heard, bed->left);
    gains[2] = spread * tocsin_dot(heard, bed->up);
    gains[3] = spread * tocsin_dot(heard, bed->ahead);
}

void tocsin_turn_bed(const tocsin_listener_state *listener, const tocsin_properties *properties,
                     const tocsin_emitter_state *emitter, const tocsin_path *path, float gains[12]) {
    const axes bed = axes_of_bed(properties, emitter);
    const axes head = properties->source_relative == TOCSIN_SWITCH_YES
                          ? unturned
                          : (axes){tocsin_scaled(listener->right, -1), listener->up, tocsin_scaled(listener->back, -1)};
    const bool has_size =
        tocsin_is_panned(properties, emitter) &&
        (properties->spread > 0 || tocsin_has_body(properties, emitter) || tocsin_emitter_fills_room(emitter));
    const float spread = has_size ? path->spread : 1;
    fill_row(head.left, &bed, -path->direction.x, spread, gains);
    fill_row(head.up, &bed, path->direction.y, spread, gains + 4);
    fill_row(head.ahead, &bed, -path->direction.z, spread, gains + 8);
}
