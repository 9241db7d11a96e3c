/* Screen shake. It goes by the clock and by distance alone, and never by what is mixed. */
#include "engine/sound.h"

#include <float.h>
#include <math.h>

enum {
    MOST_TREMORS = 256
};

#define TWO_PI 6.283185307179586

static double time_left(const tocsin_tremor *tremor, int64_t frame) {
    return 1 - (double)(frame - tremor->start_frame) / (double)tremor->frames;
}

/* A new place while there is room, or else that of the weakest. */
static tocsin_tremor *find_room(tocsin_engine *engine, int64_t heard_frame) {
    tocsin_tremor *weakest = NULL;
    for (size_t i = 0; i < engine->tremors.count; i++) {
        tocsin_tremor *tremor = &engine->tremors.items[i];
        if (!weakest ||
            tremor->scale * time_left(tremor, heard_frame) < weakest->scale * time_left(weakest, heard_frame))
            weakest = tremor;
    }
    const bool is_spent = weakest && time_left(weakest, heard_frame) <= 0;
    if (is_spent || engine->tremors.count == MOST_TREMORS ||
        !TOCSIN_RESERVE(engine->context, engine->tremors, engine->tremors.count + 1))
        return weakest;
    return &engine->tremors.items[engine->tremors.count++];
}

void tocsin_shake_begin(tocsin_engine *engine, const tocsin_part *part, int64_t frame) {
    const tocsin_properties *properties = part->properties;
    const tocsin_emitter_state *emitter = part->sound->emitter;
    const int64_t frames = tocsin_to_frames(engine, properties->shake_seconds);
    tocsin_tremor *tremor = frames > 0 ? find_room(engine, tocsin_get_clock(engine).heard_frame) : NULL;
    if (!tremor)
        return;
    *tremor = (tocsin_tremor){frame,
                              frames,
                              emitter ? emitter->position : (tocsin_vec3){0},
                              !emitter,
                              properties->source_relative == TOCSIN_SWITCH_YES,
                              properties->shake_scale,
                              properties->shake_radius};
    tocsin_event *event = tocsin_part_raise(engine, part, TOCSIN_EVENT_SHAKE, frame);
    if (event) {
        event->gain = properties->shake_scale;
        event->frames = frames;
    }
}

static double strength_at(const tocsin_tremor *tremor, const tocsin_listener *listener, int64_t frame) {
    const double left = time_left(tremor, frame);
    if (left <= 0 || left > 1)
        return 0;
    const tocsin_vec3 from = tremor->is_relative ? (tocsin_vec3){0} : listener->position;
    const double x = (double)tremor->position.x - from.x, y = (double)tremor->position.y - from.y;
    const double z = (double)tremor->position.z - from.z;
    const double distance = tremor->is_everywhere ? 0 : sqrt(x * x + y * y + z * z);
    if (distance > 0 && distance >= tremor->radius)
        return 0;
    return tremor->scale * left * (distance > 0 ? 1 - distance / tremor->radius : 1);
}

/* Two sines that never fall into step. Every shake shares them, so the view does not jump when another takes over. */
static float wobble(double seconds, double rate_hz, double phase) {
    return (float)(0.7 * sin(TWO_PI * rate_hz * seconds + phase) + 0.3 * sin(TWO_PI * rate_hz * 0.618034 * seconds));
}

tocsin_shake tocsin_get_shake(const tocsin_engine *engine, uint32_t listener) {
    const tocsin_listener *heard_by = tocsin_get_listener(engine, listener);
    const int64_t frame = tocsin_get_clock(engine).heard_frame;
    double most = 0;
    for (size_t i = 0; heard_by && i < engine->tremors.count; i++)
        most = fmax(most, strength_at(&engine->tremors.items[i], heard_by, frame));
    const float strength = (float)fmin(most * engine->shake_scale, FLT_MAX);
    const double seconds = (double)frame / engine->desc.rate_hz;
    return (tocsin_shake){strength, strength * wobble(seconds, 6.7, 0), strength * wobble(seconds, 8.9, 2),
                          strength * wobble(seconds, 5.3, 4)};
}

tocsin_result tocsin_set_shake_scale(tocsin_engine *engine, float scale) {
    if (!isfinite(scale) || scale < 0)
        return tocsin_fail(engine->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                           "the shake's scale must be 0 or more");
    TOCSIN_NOTE(engine, set_shake_scale, scale);
    engine->shake_scale = scale;
    return TOCSIN_OK;
}
