#include "engine/space/paths.h"

#include "base/bits.h"
#include "engine/space/bodies.h"
#include "mixer/voice.h"

#include <float.h>

#define DEGREES_PER_RADIAN 57.29578F
/* Keeps squares finite. */
#define FARTHEST 1e18F

static float gain_in_view(const tocsin_view *view, const tocsin_properties *properties, tocsin_vec3 offset) {
    const float reach = tocsin_view_reach(view, offset);
    if (properties->distance_model == TOCSIN_DISTANCE_NONE)
        return 1;
    if (!(reach < view->earshot))
        return 0;
    return reach <= 1 ? 1 + (view->edge_gain - 1) * reach
                      : view->edge_gain * (view->earshot - reach) / (view->earshot - 1);
}

static TOCSIN_RARE void hear_in_view(const tocsin_view *view, const tocsin_properties *properties, tocsin_vec3 offset,
                                     tocsin_path *path) {
    const float across = 2 * offset.x / view->width, wide = view->pan_width * TOCSIN_CLAMP(across, -1.0F, 1.0F);
    const float pan = TOCSIN_CLAMP(wide, -1.0F, 1.0F);
    const float distance = hypotf(offset.x, offset.y);
    *path = (tocsin_path){.gain = gain_in_view(view, properties, offset),
                          .pitch = 1,
                          .distance = TOCSIN_MIN(distance, FARTHEST),
                          .direction = {pan, 0, -sqrtf(1 - pan * pan)},
                          .spread = tocsin_spread_at(properties, distance),
                          .pan_law = TOCSIN_PAN_BALANCE};
}

static inline float distance_gain(const tocsin_properties *properties, float distance) {
    const float least = properties->near_distance, most = properties->far_distance;
    if (distance <= least || most <= least)
        return 1;
    distance = TOCSIN_MIN(distance, most);
    switch (properties->distance_model) {
    case TOCSIN_DISTANCE_INVERSE:
        return least > 0 ? least / (least + properties->rolloff * (distance - least)) : 1;
    case TOCSIN_DISTANCE_EXPONENT:
        return least > 0 ? powf(distance / least, -properties->rolloff) : 1;
    case TOCSIN_DISTANCE_NONE:
        return 1;
    default: {
        const float line = 1 - properties->rolloff * (distance - least) / (most - least), gain = TOCSIN_MAX(line, 0);
        return properties->distance_model == TOCSIN_DISTANCE_SQUARED ? gain * gain : gain;
    }
    }
}

static TOCSIN_RARE float cone_gain(const tocsin_properties *properties, tocsin_vec3 direction, tocsin_vec3 to_sound) {
    direction = tocsin_unit(direction);
    if (tocsin_dot(direction, direction) == 0)
        return 1;
    const float cosine = -tocsin_dot(direction, to_sound);
    const float degrees = 2 * DEGREES_PER_RADIAN * acosf(TOCSIN_CLAMP(cosine, -1.0F, 1.0F));
    const float inner = properties->cone_inner_degrees, outer = properties->cone_outer_degrees;
    if (degrees <= inner)
        return 1;
    return tocsin_blend(1, properties->cone_outer_gain, degrees < outer ? (degrees - inner) / (outer - inner) : 1);
}

/* Each speed is along the line from the listener to the sound. */
static float doppler_pitch(const tocsin_listener *listener, float listener_speed, float sound_speed) {
    const float heard = listener->speed_of_sound + listener->doppler_factor * listener_speed;
    const float sent = listener->speed_of_sound + listener->doppler_factor * sound_speed;
    if (heard == sent)
        return 1;
    if (!(heard > sent * TOCSIN_LOWEST_PITCH && heard > 0))
        return TOCSIN_LOWEST_PITCH;
    return heard < sent * TOCSIN_HIGHEST_PITCH ? heard / sent : TOCSIN_HIGHEST_PITCH;
}

static inline tocsin_vec3 to_listener_space(const tocsin_listener_state *listener, tocsin_vec3 vector) {
    return (tocsin_vec3){tocsin_dot(vector, listener->right), tocsin_dot(vector, listener->up),
                         tocsin_dot(vector, listener->back)};
}

/* A position and its `emitter_offset` may add up to infinity. */
static tocsin_vec3 bounded(tocsin_vec3 position) {
    return (tocsin_vec3){TOCSIN_CLAMP(position.x, -FLT_MAX, FLT_MAX), TOCSIN_CLAMP(position.y, -FLT_MAX, FLT_MAX),
                         TOCSIN_CLAMP(position.z, -FLT_MAX, FLT_MAX)};
}

/* A sound that is more than a point is as far as its nearest part. A view measures that by its own width and height. */
static void hear_body_in_view(const tocsin_view *view, const tocsin_properties *properties,
                              const tocsin_emitter_state *emitter, tocsin_vec3 from, tocsin_path *path) {
    const tocsin_look look = tocsin_body_look(properties, emitter, true, from);
    const tocsin_metric metric = {1.0 / view->width, 1.0 / view->height, 0, true};
    hear_in_view(view, properties, tocsin_scaled(look.direction, look.distance), path);
    path->gain =
        gain_in_view(view, properties, tocsin_minus(tocsin_body_nearest(properties, emitter, &metric, from), from));
    path->spread = fmaxf(path->spread, look.spread);
}

/* `to_sound` is of length 1, or 0; or shorter by its spread, for a sound that is more than a point. */
static TOCSIN_ALWAYS_INLINE void shift_pitch(const tocsin_listener_state *listener, const tocsin_properties *properties,
                                             const tocsin_emitter_state *emitter, tocsin_vec3 to_sound,
                                             tocsin_path *path) {
    const tocsin_listener *given = &listener->given;
    const float sound_speed =
        tocsin_dot(emitter && emitter->has_velocity ? emitter->velocity : properties->velocity, to_sound);
    if (!listener->is_moving && sound_speed == 0)
        return;
    if (properties->source_relative == TOCSIN_SWITCH_YES) { /* it moves with the listener */
        const float listener_speed = tocsin_dot(to_listener_space(listener, given->velocity), to_sound);
        path->pitch = doppler_pitch(given, listener_speed, sound_speed + listener_speed);
    } else {
        path->pitch = doppler_pitch(given, tocsin_dot(given->velocity, to_sound), sound_speed);
    }
}

/* The cone and the Doppler shift count for less as it surrounds the listener, so neither jumps with the direction. */
static TOCSIN_RARE void hear_body(const tocsin_listener_state *listener, const tocsin_properties *properties,
                                  const tocsin_emitter_state *emitter, tocsin_vec3 offset, tocsin_path *path) {
    const tocsin_vec3 from = tocsin_scaled(bounded(offset), -1);
    if (listener->given.view.width != 0) {
        hear_body_in_view(&listener->given.view, properties, emitter, from, path);
        return;
    }
    const tocsin_look look = tocsin_body_look(properties, emitter, false, from);
    const float distance = TOCSIN_MIN(look.distance, FARTHEST);
    const bool is_relative = properties->source_relative == TOCSIN_SWITCH_YES;
    *path = (tocsin_path){.gain = distance_gain(properties, distance),
                          .pitch = 1,
                          .distance = distance,
                          .direction = is_relative ? look.direction : to_listener_space(listener, look.direction),
                          .spread = fmaxf(tocsin_spread_at(properties, distance), look.spread),
                          .pan_law = (uint8_t)properties->pan_law};
    if (properties->cone_inner_degrees < 360) {
        const tocsin_vec3 direction = emitter && emitter->has_direction ? emitter->direction : properties->direction;
        path->gain *= tocsin_blend(cone_gain(properties, direction, look.direction), 1, look.spread);
    }
    shift_pitch(listener, properties, emitter, tocsin_scaled(look.direction, 1 - look.spread), path);
}

static TOCSIN_ALWAYS_INLINE void hear(const tocsin_listener_state *listener, const tocsin_properties *properties,
                                      const tocsin_emitter_state *emitter, tocsin_path *path) {
    const tocsin_listener *given = &listener->given;
    const bool is_relative = properties->source_relative == TOCSIN_SWITCH_YES;
    const tocsin_vec3 position = tocsin_sound_position(properties, emitter);
    tocsin_vec3 offset = is_relative ? position : tocsin_minus(position, given->position);
    if (tocsin_has_body(properties, emitter)) {
        hear_body(listener, properties, emitter, offset, path);
        return;
    }
    if (given->view.width != 0) {
        hear_in_view(&given->view, properties, offset, path);
        return;
    }
    if (!(tocsin_dot(offset, offset) < FARTHEST * FARTHEST))
        offset = tocsin_scaled(tocsin_unit(tocsin_vec3_is_finite(offset) ? offset : bounded(position)), FARTHEST);
    const float distance = sqrtf(tocsin_dot(offset, offset));
    const bool is_apart = distance > FLT_EPSILON;
    const tocsin_vec3 to_sound = tocsin_scaled(offset, is_apart ? 1 / distance : 0);
    *path = (tocsin_path){distance_gain(properties, distance),
                          1,
                          distance,
                          is_relative ? to_sound : to_listener_space(listener, to_sound),
                          tocsin_spread_at(properties, distance),
                          (uint8_t)properties->pan_law,
                          false};
    if (properties->cone_inner_degrees < 360 && is_apart)
        path->gain *= cone_gain(
            properties, emitter && emitter->has_direction ? emitter->direction : properties->direction, to_sound);
    shift_pitch(listener, properties, emitter, to_sound, path);
}

tocsin_vec3 tocsin_nearest_point(const tocsin_properties *properties, const tocsin_emitter_state *emitter,
                                 tocsin_vec3 from) {
    const tocsin_vec3 position = bounded(tocsin_sound_position(properties, emitter));
    if (!tocsin_has_body(properties, emitter))
        return position;
    const tocsin_vec3 nearest = tocsin_body_nearest(properties, emitter, &(tocsin_metric){1, 1, 1, false},
                                                    bounded(tocsin_minus(from, position)));
    return bounded(tocsin_plus(position, nearest));
}

/* ---- Ways through rooms ---- */

void tocsin_hear_straight(const tocsin_listener_state *listener, const tocsin_properties *properties,
                          const tocsin_emitter_state *emitter, tocsin_path *path) {
    hear(listener, properties, emitter, path);
}

void tocsin_hear_along(const tocsin_listener_state *listener, const tocsin_properties *properties,
                       const tocsin_emitter_state *emitter, tocsin_vec3 direction, float length, tocsin_vec3 leaving,
                       tocsin_path *path) {
    const tocsin_listener *given = &listener->given;
    length = TOCSIN_MIN(length, FARTHEST);
    if (given->view.width != 0) {
        hear_in_view(&given->view, properties, tocsin_scaled(direction, length), path);
        return;
    }
    const tocsin_vec3 to_sound = tocsin_scaled(leaving, -1);
    const tocsin_vec3 velocity = emitter && emitter->has_velocity ? emitter->velocity : properties->velocity;
    *path = (tocsin_path){
        .gain = distance_gain(properties, length),
        .pitch = doppler_pitch(given, tocsin_dot(given->velocity, direction), tocsin_dot(velocity, to_sound)),
        .distance = length,
        .direction = to_listener_space(listener, direction),
        .pan_law = (uint8_t)properties->pan_law};
    if (properties->cone_inner_degrees < 360)
        path->gain *= cone_gain(
            properties, emitter && emitter->has_direction ? emitter->direction : properties->direction, to_sound);
}

float tocsin_gain_at(const tocsin_listener_state *listener, const tocsin_properties *properties,
                     const tocsin_path *path, float distance) {
    return listener->given.view.width != 0 ? path->gain : distance_gain(properties, distance);
}

tocsin_vec3 tocsin_direction_to_listener(const tocsin_listener_state *listener, tocsin_vec3 direction) {
    const tocsin_view *view = &listener->given.view;
    if (view->width == 0)
        return to_listener_space(listener, direction);
    const float length = hypotf(direction.x, direction.y),
                across = TOCSIN_CLAMP(direction.x * view->pan_width, -length, length);
    return (tocsin_vec3){across, 0, -sqrtf(length * length - across * across)};
}

/* ---- Several listeners ---- */

/* 1 for a listener that does as well as the best, falling smoothly to 0 for one that does half as well. */
static float weight_of(float ratio) {
    const float part = TOCSIN_CLAMP(2 * ratio - 1, 0.0F, 1.0F);
    return part * part * (3 - 2 * part);
}

/* Loudness decides, and nearness among those that are about as loud. */
float tocsin_share_paths(tocsin_shared_path *paths, size_t count) {
    float most_gain = 0, least_distance = INFINITY, sum = 0;
    for (size_t i = 0; i < count; i++)
        most_gain = fmaxf(most_gain, paths[i].path.gain);
    for (tocsin_shared_path *heard = paths; heard < paths + count; heard++) {
        heard->share = most_gain > 0 ? weight_of(heard->path.gain / most_gain) : 1;
        if (heard->share > 0)
            least_distance = fminf(least_distance, (heard->path.distance + FLT_EPSILON) / heard->share);
    }
    for (tocsin_shared_path *heard = paths; heard < paths + count; heard++) {
        heard->share *= weight_of(least_distance / (heard->path.distance + FLT_EPSILON));
        sum += heard->share;
    }
    for (size_t i = 0; i < count; i++)
        paths[i].share /= sum;
    return most_gain;
}

size_t tocsin_find_shared_paths(const tocsin_listeners *listeners, const tocsin_properties *properties,
                                const tocsin_emitter_state *emitter, tocsin_shared_path paths[TOCSIN_MAX_LISTENERS]) {
    /* The first always exists. */
    size_t count = 0, kept = 0;
    for (size_t i = 0; i == 0 || i < listeners->count; i++)
        if (i == 0 || listeners->items[i].exists)
            hear(&listeners->items[i], properties, emitter, &paths[count++].path);
    const float most_gain = tocsin_share_paths(paths, count);
    for (size_t i = 0; i < count; i++) {
        paths[i].path.gain = most_gain;
        if (paths[i].share > 0)
            paths[kept++] = paths[i];
    }
    return kept;
}

static TOCSIN_RARE void hear_at_several(const tocsin_listeners *listeners, const tocsin_properties *properties,
                                        const tocsin_emitter_state *emitter, tocsin_path *path) {
    tocsin_shared_path paths[TOCSIN_MAX_LISTENERS];
    const size_t count = tocsin_find_shared_paths(listeners, properties, emitter, paths);
    size_t most = 0;
    for (size_t i = 1; i < count; i++)
        most = paths[i].share > paths[most].share ? i : most;
    *path = paths[most].path;
    path->is_blended = count > 1;
    /* By differences, so that equal pitches stay exact, and the voice on the copy path. */
    for (size_t i = 0; i < count; i++) {
        path->pitch += paths[i].share * (paths[i].path.pitch - paths[most].path.pitch);
        path->distance += paths[i].share * (paths[i].path.distance - paths[most].path.distance);
    }
}

void tocsin_find_path(const tocsin_listeners *listeners, const tocsin_properties *properties,
                      const tocsin_emitter_state *emitter, tocsin_path *path) {
    if (!tocsin_is_located(properties, emitter)) {
        *path = (tocsin_path){.gain = 1, .pitch = 1, .pan_law = TOCSIN_PAN_NONE};
        return;
    }
    if (listeners->count > 1)
        hear_at_several(listeners, properties, emitter, path);
    else
        hear(&listeners->items[0], properties, emitter, path);
}
