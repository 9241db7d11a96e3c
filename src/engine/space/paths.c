#include "engine/space/paths.h"

#include "base/bits.h"
#include "mixer/voice.h"

#include <float.h>

#define DEGREES_PER_RADIAN 57.29578F
/* Keeps squares finite. */
#define FARTHEST 1e18F

static TOCSIN_RARE void hear_in_view(const tocsin_view *view, const tocsin_properties *properties, tocsin_vec3 offset,
                                     tocsin_path *path) {
    const float reach = tocsin_view_reach(view, offset);
    float gain = 0;
    if (properties->distance_model == TOCSIN_DISTANCE_NONE)
        gain = 1;
    else if (reach < view->earshot)
        gain = reach <= 1 ? 1 + (view->edge_gain - 1) * reach
                          : view->edge_gain * (view->earshot - reach) / (view->earshot - 1);
    const float across = 2 * offset.x / view->width, wide = view->pan_width * TOCSIN_CLAMP(across, -1.0F, 1.0F);
    const float pan = TOCSIN_CLAMP(wide, -1.0F, 1.0F);
    const float distance = hypotf(offset.x, offset.y);
    *path = (tocsin_path){gain, 1, TOCSIN_MIN(distance, FARTHEST), {pan, 0, -sqrtf(1 - pan * pan)}, TOCSIN_PAN_BALANCE};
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

static TOCSIN_ALWAYS_INLINE void hear(const tocsin_listener_state *listener, const tocsin_properties *properties,
                                      const tocsin_emitter_state *emitter, tocsin_path *path) {
    const tocsin_listener *given = &listener->given;
    const bool is_relative = properties->source_relative == TOCSIN_SWITCH_YES;
    const tocsin_vec3 position = emitter ? emitter->position : (tocsin_vec3){0};
    tocsin_vec3 offset = is_relative ? position : tocsin_minus(position, given->position);
    if (given->view.width != 0) {
        hear_in_view(&given->view, properties, offset, path);
        return;
    }
    if (!(tocsin_dot(offset, offset) < FARTHEST * FARTHEST))
        offset = tocsin_scaled(tocsin_unit(tocsin_vec3_is_finite(offset) ? offset : position), FARTHEST);
    const float distance = sqrtf(tocsin_dot(offset, offset));
    const bool is_apart = distance > FLT_EPSILON;
    const tocsin_vec3 to_sound = tocsin_scaled(offset, is_apart ? 1 / distance : 0);
    *path = (tocsin_path){distance_gain(properties, distance), 1, distance,
                          is_relative ? to_sound : to_listener_space(listener, to_sound), properties->pan_law};
    if (properties->cone_inner_degrees < 360 && is_apart)
        path->gain *= cone_gain(
            properties, emitter && emitter->has_direction ? emitter->direction : properties->direction, to_sound);
    const float sound_speed =
        tocsin_dot(emitter && emitter->has_velocity ? emitter->velocity : properties->velocity, to_sound);
    if (listener->is_moving || sound_speed != 0) {
        const float listener_speed = tocsin_dot(to_listener_space(listener, given->velocity), path->direction);
        /* A relative sound moves with the listener. */
        path->pitch = is_relative ? doppler_pitch(given, listener_speed, sound_speed + listener_speed)
                                  : doppler_pitch(given, tocsin_dot(given->velocity, to_sound), sound_speed);
    }
}

static TOCSIN_RARE void hear_at_others(const tocsin_listeners *listeners, const tocsin_properties *properties,
                                       const tocsin_emitter_state *emitter, tocsin_path *path) {
    for (size_t i = 1; i < listeners->count; i++) {
        if (!listeners->items[i].exists)
            continue;
        tocsin_path heard;
        hear(&listeners->items[i], properties, emitter, &heard);
        if (heard.gain > path->gain || (heard.gain == path->gain && heard.distance < path->distance))
            *path = heard;
    }
}

void tocsin_find_path(const tocsin_listeners *listeners, const tocsin_properties *properties,
                      const tocsin_emitter_state *emitter, tocsin_path *path) {
    if (!tocsin_is_located(properties, emitter)) {
        *path = (tocsin_path){.gain = 1, .pitch = 1, .pan_law = TOCSIN_PAN_NONE};
        return;
    }
    /* The first always exists. */
    hear(&listeners->items[0], properties, emitter, path);
    if (listeners->count > 1)
        hear_at_others(listeners, properties, emitter, path);
}
