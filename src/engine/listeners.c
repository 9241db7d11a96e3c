/* Listeners, and what they hear: OpenAL's distance models, cones and Doppler shift, or a view. */
#include "engine/engine.h"

#include "dsp/effects/panning.h"

#include <float.h>
#include <math.h>

#define DEGREES_PER_RADIAN 57.29578F
/* Keeps squares finite. */
#define FARTHEST 1e18F

static inline float dot(tocsin_vec3 a, tocsin_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline tocsin_vec3 scaled(tocsin_vec3 a, float factor) {
    return (tocsin_vec3){a.x * factor, a.y * factor, a.z * factor};
}

static inline tocsin_vec3 minus(tocsin_vec3 a, tocsin_vec3 b) {
    return (tocsin_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static tocsin_vec3 cross(tocsin_vec3 a, tocsin_vec3 b) {
    return (tocsin_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Of length 1, or 0. */
static tocsin_vec3 unit(tocsin_vec3 a) {
    const double length = sqrt((double)a.x * a.x + (double)a.y * a.y + (double)a.z * a.z);
    return length > 0 ? (tocsin_vec3){(float)(a.x / length), (float)(a.y / length), (float)(a.z / length)} : a;
}

tocsin_listener tocsin_listener_defaults(void) {
    return (tocsin_listener){.forward = {0, 0, -1},
                             .up = {0, 1, 0},
                             .speed_of_sound = 343.3F,
                             .doppler_factor = 1,
                             .view = {.edge_gain = 0.65F, .earshot = 1.4F, .pan_width = 0.75F}};
}

static const char *find_fault(const tocsin_listener *listener) {
    const tocsin_view *view = &listener->view;
    if (!tocsin_vec3_is_finite(listener->position) || !tocsin_vec3_is_finite(listener->velocity) ||
        !tocsin_vec3_is_finite(listener->forward) || !tocsin_vec3_is_finite(listener->up) ||
        !isfinite(listener->speed_of_sound + listener->doppler_factor) ||
        !isfinite(view->width + view->height + view->edge_gain + view->earshot + view->pan_width))
        return "its numbers must be finite";
    const tocsin_vec3 right = cross(unit(listener->forward), unit(listener->up));
    if (dot(right, right) < 1e-12F)
        return "its `forward` and `up` must be two different directions";
    if (listener->speed_of_sound <= 0 || listener->doppler_factor < 0)
        return "its `speed_of_sound` must be above 0, and its `doppler_factor` not below";
    if (view->width != 0 && (view->width < 0 || view->height <= 0 || view->edge_gain < 0 || view->earshot < 1))
        return "its view needs a width and a height above 0, an `edge_gain` of 0 or more and an `earshot` of 1 or more";
    return NULL;
}

tocsin_result tocsin_set_listener(tocsin_engine *engine, uint32_t index, const tocsin_listener *listener) {
    const tocsin_listener given = listener ? *listener : tocsin_listener_defaults();
    const char *fault = index < TOCSIN_MAX_LISTENERS ? find_fault(&given) : "there are only 4";
    if (fault)
        return tocsin_fail(engine->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "listener %u is not set: %s", index,
                           fault);
    TOCSIN_NOTE(engine, set_listener, index, listener);
    tocsin_ear *ear = &engine->ears[index];
    ear->exists = listener || !index;
    ear->listener = given;
    ear->back = unit(scaled(given.forward, -1));
    ear->right = unit(cross(unit(given.up), ear->back));
    ear->up = cross(ear->back, ear->right);
    ear->is_moving = dot(given.velocity, given.velocity) != 0;
    for (uint32_t i = 0; i < TOCSIN_MAX_LISTENERS; i++)
        engine->ear_count = engine->ears[i].exists ? i + 1 : engine->ear_count;
    engine->everything_moved = true;
    return TOCSIN_OK;
}

const tocsin_listener *tocsin_get_listener(const tocsin_engine *engine, uint32_t index) {
    return index < TOCSIN_MAX_LISTENERS && engine->ears[index].exists ? &engine->ears[index].listener : NULL;
}

/* 0 at the centre of the view, and 1 on its edge. */
static float view_reach(const tocsin_view *view, tocsin_vec3 offset) {
    const float across = fabsf(offset.x) / view->width, down = fabsf(offset.y) / view->height;
    return 2 * TOCSIN_MAX(across, down);
}

bool tocsin_in_earshot(const tocsin_engine *engine, tocsin_vec3 position) {
    for (size_t i = 0; i < engine->ear_count; i++) {
        const tocsin_listener *listener = &engine->ears[i].listener;
        if (engine->ears[i].exists &&
            (listener->view.width == 0 ||
             view_reach(&listener->view, minus(position, listener->position)) < listener->view.earshot))
            return true;
    }
    return false;
}

static void hear_in_view(const tocsin_view *view, const tocsin_properties *properties, tocsin_vec3 offset,
                         tocsin_bearing *bearing) {
    const float reach = view_reach(view, offset);
    float gain = 0;
    if (properties->distance_model == TOCSIN_DISTANCE_NONE)
        gain = 1;
    else if (reach < view->earshot)
        gain = reach <= 1 ? 1 + (view->edge_gain - 1) * reach
                          : view->edge_gain * (view->earshot - reach) / (view->earshot - 1);
    const float across = 2 * offset.x / view->width, wide = view->pan_width * TOCSIN_CLAMP(across, -1.0F, 1.0F);
    const float pan = TOCSIN_CLAMP(wide, -1.0F, 1.0F);
    const float distance = hypotf(offset.x, offset.y);
    *bearing =
        (tocsin_bearing){gain, 1, TOCSIN_MIN(distance, FARTHEST), {pan, 0, -sqrtf(1 - pan * pan)}, TOCSIN_PAN_BALANCE};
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

static float cone_gain(const tocsin_properties *properties, tocsin_vec3 direction, tocsin_vec3 to_sound) {
    direction = unit(direction);
    if (dot(direction, direction) == 0)
        return 1;
    const float cosine = -dot(direction, to_sound);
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

static inline tocsin_vec3 to_ear(const tocsin_ear *ear, tocsin_vec3 vector) {
    return (tocsin_vec3){dot(vector, ear->right), dot(vector, ear->up), dot(vector, ear->back)};
}

static inline void hear(const tocsin_ear *ear, const tocsin_properties *properties, const tocsin_emitter_state *emitter,
                        tocsin_bearing *bearing) {
    const bool is_relative = properties->source_relative == TOCSIN_SWITCH_YES;
    const tocsin_vec3 position = emitter ? emitter->position : (tocsin_vec3){0};
    tocsin_vec3 offset = is_relative ? position : minus(position, ear->listener.position);
    if (ear->listener.view.width != 0) {
        hear_in_view(&ear->listener.view, properties, offset, bearing);
        return;
    }
    if (!(dot(offset, offset) < FARTHEST * FARTHEST))
        offset = scaled(unit(tocsin_vec3_is_finite(offset) ? offset : position), FARTHEST);
    const float distance = sqrtf(dot(offset, offset));
    const bool is_apart = distance > FLT_EPSILON;
    const tocsin_vec3 to_sound = scaled(offset, is_apart ? 1 / distance : 0);
    *bearing = (tocsin_bearing){distance_gain(properties, distance), 1, distance,
                                is_relative ? to_sound : to_ear(ear, to_sound), properties->pan_law};
    if (properties->cone_inner_degrees < 360 && is_apart)
        bearing->gain *= cone_gain(
            properties, emitter && emitter->has_direction ? emitter->direction : properties->direction, to_sound);
    const float sound_speed =
        dot(emitter && emitter->has_velocity ? emitter->velocity : properties->velocity, to_sound);
    if (ear->is_moving || sound_speed != 0) {
        const float listener_speed = dot(to_ear(ear, ear->listener.velocity), bearing->direction);
        /* A relative sound moves with the listener. */
        bearing->pitch = is_relative
                             ? doppler_pitch(&ear->listener, listener_speed, sound_speed + listener_speed)
                             : doppler_pitch(&ear->listener, dot(ear->listener.velocity, to_sound), sound_speed);
    }
}

void tocsin_locate(const tocsin_engine *engine, const tocsin_properties *properties,
                   const tocsin_emitter_state *emitter, tocsin_bearing *bearing) {
    if (!tocsin_is_located(properties, emitter)) {
        *bearing = (tocsin_bearing){.gain = 1, .pitch = 1, .pan_law = TOCSIN_PAN_NONE};
        return;
    }
    for (size_t i = 0; i < engine->ear_count; i++) {
        if (!engine->ears[i].exists)
            continue;
        tocsin_bearing heard;
        hear(&engine->ears[i], properties, emitter, &heard);
        if (!i || heard.gain > bearing->gain || (heard.gain == bearing->gain && heard.distance < bearing->distance))
            *bearing = heard;
    }
}

static inline float side_gain(tocsin_pan_law law, float towards) {
    if (law == TOCSIN_PAN_BALANCE)
        return TOCSIN_MIN(1 + towards, 1);
    if (law == TOCSIN_PAN_COMPENSATED)
        return sqrtf(1 + towards);
    return law == TOCSIN_PAN_LINEAR ? (1 + towards) / 2 : sqrtf((1 + towards) / 2);
}

float tocsin_centre_gain(const tocsin_engine *engine, const tocsin_bearing *bearing) {
    return engine->mix.channels > 2 ? 1 : side_gain(bearing->pan_law, 0);
}

void tocsin_pan(const tocsin_engine *engine, const tocsin_properties *properties, const tocsin_bearing *bearing,
                float *gains) {
    const uint32_t channels = engine->mix.channels;
    tocsin_vec3 direction = bearing->direction;
    direction.x *= properties->pan_width;
    const float spread = bearing->distance < properties->spread ? 1 - bearing->distance / properties->spread : 0;
    if (channels == TOCSIN_MAX_BUS_CHANNELS) {
        gains[0] = gains[1] = 0;
        tocsin_pan_ambisonic(direction, spread, gains + 2);
        return;
    }
    if (channels > 2) {
        tocsin_pan_speakers(direction, spread, channels, gains);
        return;
    }
    const float pan = channels == 1 ? 0 : TOCSIN_CLAMP(direction.x, -1.0F, 1.0F) * (1 - spread);
    gains[0] = side_gain(bearing->pan_law, -pan);
    gains[1] = side_gain(bearing->pan_law, pan);
}
