/* The calls that act on a target: each checks its values and finds its subject. */
#include "engine/control.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

tocsin_result tocsin_fail_number(tocsin_engine *engine, const char *what, double value, double least, double most) {
    char texts[3][TOCSIN_NUMBER_BYTES];
    return tocsin_fail(engine->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "%s must be from %s to %s, and not %s",
                       what, tocsin_write_float((float)least, texts[0]), tocsin_write_float((float)most, texts[1]),
                       isfinite((float)value) ? tocsin_write_float((float)value, texts[2]) : "infinite or NaN");
}

static bool has_layer(const tocsin_group *group, const char *name) {
    for (size_t i = 0; i < group->layer_count; i++) {
        const tocsin_layer *layer = &group->layers[i];
        if (*layer->name ? tocsin_name_equals(layer->name, name) : layer->group && has_layer(layer->group, name))
            return true;
    }
    return false;
}

static tocsin_result find_layer(tocsin_engine *engine, const char *name, tocsin_change *change) {
    tocsin_sound_state *sound = change->subject.sound;
    if (change->kind != TOCSIN_CHANGE_GAIN)
        return tocsin_fail(engine->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                           "only the gain of a layer can be set: it stays locked to the others");
    if (!has_layer(sound->root.group, name))
        return tocsin_fail(engine->context, TOCSIN_ERROR_NOT_FOUND, TOCSIN_NOWHERE, "\"%s\" has no layer \"%s\"",
                           sound->root.group->name, name);
    const uint64_t id = change->subject.layer_id = tocsin_name_hash(name, strlen(name));
    if (!tocsin_named_ramp_find(&sound->layer_gains, id) &&
        !TOCSIN_PUSH(engine->context, sound->layer_gains, (tocsin_named_ramp){id, tocsin_ramp_steady(1)}))
        return tocsin_fail_memory(engine->context);
    return TOCSIN_OK;
}

/* Leaves the subject empty for a stale handle. */
static tocsin_result find_subject(tocsin_engine *engine, tocsin_target target, tocsin_change *change) {
    tocsin_subject *subject = &change->subject;
    const char *name = target.name ? target.name : "";
    if (target.kind == TOCSIN_TARGET_BUS) {
        if (!(subject->bus = tocsin_bus_find(engine, name)))
            return TOCSIN_ERROR_NOT_FOUND;
    } else if (target.kind == TOCSIN_TARGET_EMITTER) {
        subject->emitter = tocsin_emitter_find(engine, target.id);
        if (subject->emitter && !tocsin_emitter_get_extra(engine, subject->emitter))
            return tocsin_fail_memory(engine->context);
    } else {
        tocsin_sound_state *sound = tocsin_sound_find(engine, target.id);
        subject->sound = sound && !sound->is_ended ? sound : NULL;
        if (subject->sound && target.kind == TOCSIN_TARGET_LAYER)
            return find_layer(engine, name, change);
    }
    return TOCSIN_OK;
}

tocsin_result tocsin_change_make(tocsin_engine *engine, tocsin_target target, tocsin_change_kind kind, double value,
                                 float ramp_seconds, int64_t frame) {
    tocsin_observe(engine);
    tocsin_result result = tocsin_check_number(engine, "a ramp or fade", ramp_seconds, 0, TOCSIN_MOST_SECONDS);
    tocsin_change change = {
        .kind = kind, .value = value, .frame = TOCSIN_CLAMP(frame, engine->time.now, TOCSIN_LAST_FRAME)};
    const tocsin_subject *subject = &change.subject;
    if (result == TOCSIN_OK)
        result = find_subject(engine, target, &change);
    if (result != TOCSIN_OK || (!subject->sound && !subject->emitter && !subject->bus))
        return result;
    const bool may_glide = ramp_seconds == 0 && frame == TOCSIN_NOW;
    change.frames = may_glide ? tocsin_change_glide_frames(engine, &change) : tocsin_to_frames(engine, ramp_seconds);
    return tocsin_change_apply(engine, &change) ? TOCSIN_OK : tocsin_fail_memory(engine->context);
}

tocsin_result tocsin_stop(tocsin_engine *engine, tocsin_target target, float fade_seconds, int64_t frame) {
    TOCSIN_NOTE(engine, stop, target, fade_seconds, frame);
    return tocsin_change_make(engine, target, TOCSIN_CHANGE_STOP, 0, fade_seconds, frame);
}

tocsin_result tocsin_set_paused(tocsin_engine *engine, tocsin_target target, bool paused, int64_t frame) {
    TOCSIN_NOTE(engine, set_paused, target, paused, frame);
    return tocsin_change_make(engine, target, TOCSIN_CHANGE_PAUSE, paused, 0, frame);
}

tocsin_result tocsin_set_gain(tocsin_engine *engine, tocsin_target target, float gain, float ramp_seconds,
                              int64_t frame) {
    TOCSIN_NOTE(engine, set_gain, target, gain, ramp_seconds, frame);
    const tocsin_result result = tocsin_check_number(engine, "a gain", gain, 0, TOCSIN_MOST_GAIN);
    return result ? result : tocsin_change_make(engine, target, TOCSIN_CHANGE_GAIN, gain, ramp_seconds, frame);
}

tocsin_result tocsin_set_pitch(tocsin_engine *engine, tocsin_target target, float pitch, float ramp_seconds,
                               int64_t frame) {
    TOCSIN_NOTE(engine, set_pitch, target, pitch, ramp_seconds, frame);
    const tocsin_result result = tocsin_check_number(engine, "a pitch", pitch, TOCSIN_LEAST_PITCH, TOCSIN_MOST_PITCH);
    return result ? result : tocsin_change_make(engine, target, TOCSIN_CHANGE_PITCH, pitch, ramp_seconds, frame);
}

tocsin_result tocsin_seek(tocsin_engine *engine, tocsin_target target, double seconds, int64_t frame) {
    TOCSIN_NOTE(engine, seek, target, seconds, frame);
    const tocsin_result result = tocsin_check_number(engine, "a seek's time", seconds, 0, TOCSIN_MOST_SECONDS);
    return result ? result : tocsin_change_make(engine, target, TOCSIN_CHANGE_SEEK, seconds, 0, frame);
}

float tocsin_volume_step_gain(int step) {
    return step <= 0 ? 0 : step >= 10 ? 1 : powf(10, (float)(step - 10) * 4 / 20);
}
