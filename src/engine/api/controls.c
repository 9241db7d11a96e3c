/* The calls of tocsin/play.h that act on a target, or ask about a sound. */
#include "engine/api/clock.h"
#include "engine/api/lock.h"
#include "engine/api/requests.h"
#include "engine/api/subjects.h"
#include "engine/sounds/playhead.h"
#include "engine/sounds/targets.h"

#include <math.h>

tocsin_target tocsin_on_sound(tocsin_sound sound) {
    return (tocsin_target){TOCSIN_TARGET_SOUND, sound.id, NULL};
}

tocsin_target tocsin_on_layer(tocsin_sound sound, const char *layer) {
    return (tocsin_target){TOCSIN_TARGET_LAYER, sound.id, layer};
}

tocsin_target tocsin_on_emitter(tocsin_emitter emitter) {
    return (tocsin_target){TOCSIN_TARGET_EMITTER, emitter.id, NULL};
}

tocsin_target tocsin_on_bus(const char *bus) {
    return (tocsin_target){TOCSIN_TARGET_BUS, 0, bus};
}

static TOCSIN_RARE tocsin_result refuse_layer(const tocsin_engine *engine, const tocsin_subject *subject,
                                              const char *name, bool takes_layer) {
    if (!takes_layer)
        return tocsin_fail(engine->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                           "only the gain of a layer can be set: it stays locked to the others");
    return tocsin_fail(engine->context, TOCSIN_ERROR_NOT_FOUND, TOCSIN_NOWHERE, "\"%s\" has no layer \"%s\"",
                       tocsin_names_text(&engine->names, tocsin_sound_of(subject->group)->root.name_id),
                       name ? name : "");
}

/* Catches up, and checks the ramp and the target. True if there is something to act on; a stale handle is no error. */
static inline bool find_subject(tocsin_engine *engine, tocsin_target target, float ramp_seconds, bool takes_layer,
                                tocsin_subject *subject, tocsin_result *result) {
    tocsin_observe(engine);
    if ((*result = tocsin_check_number(engine->context, "a ramp or fade", ramp_seconds, 0, TOCSIN_MOST_SECONDS)))
        return false;
    const bool is_found = tocsin_look_up_subject(engine, target, subject);
    if (target.kind == TOCSIN_TARGET_LAYER && subject->group && !(is_found && takes_layer)) {
        *result = refuse_layer(engine, subject, target.name, takes_layer);
    } else if (target.kind == TOCSIN_TARGET_BUS && !is_found) {
        tocsin_report_unknown(engine, TOCSIN_ELEMENT_BUS, target.name ? target.name : "");
        *result = TOCSIN_ERROR_NOT_FOUND;
    }
    return is_found && *result == TOCSIN_OK;
}

static inline int64_t frame_from_now(const tocsin_engine *engine, int64_t frame) {
    return TOCSIN_CLAMP(frame, engine->time.now, TOCSIN_LAST_FRAME);
}

static tocsin_result result_of(const tocsin_engine *engine, bool had_memory) {
    return had_memory ? TOCSIN_OK : tocsin_fail_memory(engine->context);
}

static tocsin_result change(tocsin_engine *engine, tocsin_target target, tocsin_change_kind kind, double value,
                            float ramp_seconds, int64_t frame) {
    tocsin_change made = {.kind = kind, .value = value};
    tocsin_result result = TOCSIN_OK;
    if (!find_subject(engine, target, ramp_seconds, kind == TOCSIN_CHANGE_GAIN, &made.subject, &result))
        return result;
    const tocsin_sound_state *sound = tocsin_sound_of(made.subject.group);
    made.frame = frame_from_now(engine, frame);
    made.frames = tocsin_time_frames(&engine->time, ramp_seconds);
    made.may_glide = kind != TOCSIN_CHANGE_PAUSE && ramp_seconds == 0 && frame == TOCSIN_NOW &&
                     (!sound || tocsin_sound_is_heard(sound));
    return result_of(engine, tocsin_targets_change(&engine->sounds, &made));
}

static tocsin_result stop(tocsin_engine *engine, tocsin_target target, float fade_seconds, int64_t frame) {
    TOCSIN_NOTE(engine, stop, target, fade_seconds, frame);
    tocsin_subject subject;
    tocsin_result result = TOCSIN_OK;
    if (!find_subject(engine, target, fade_seconds, false, &subject, &result))
        return result;
    const int64_t fade_frames = fade_seconds == 0 ? 0 : tocsin_time_frames(&engine->time, fade_seconds);
    if (!subject.group)
        return result_of(engine,
                         tocsin_targets_stop(&engine->sounds, &subject, frame_from_now(engine, frame), fade_frames));
    tocsin_targets_stop_sound(&engine->sounds, tocsin_sound_of(subject.group), frame_from_now(engine, frame),
                              fade_frames);
    return TOCSIN_OK;
}

tocsin_result tocsin_stop(tocsin_engine *engine, tocsin_target target, float fade_seconds, int64_t frame) {
    tocsin_lock(engine);
    return tocsin_unlock_with(engine, stop(engine, target, fade_seconds, frame));
}

tocsin_result tocsin_set_paused(tocsin_engine *engine, tocsin_target target, bool paused, int64_t frame) {
    tocsin_lock(engine);
    TOCSIN_NOTE(engine, set_paused, target, paused, frame);
    return tocsin_unlock_with(engine, change(engine, target, TOCSIN_CHANGE_PAUSE, paused, 0, frame));
}

tocsin_result tocsin_set_gain(tocsin_engine *engine, tocsin_target target, float gain, float ramp_seconds,
                              int64_t frame) {
    tocsin_lock(engine);
    TOCSIN_NOTE(engine, set_gain, target, gain, ramp_seconds, frame);
    const tocsin_result result = tocsin_check_number(engine->context, "a gain", gain, 0, TOCSIN_MOST_GAIN);
    return tocsin_unlock_with(engine,
                              result ? result : change(engine, target, TOCSIN_CHANGE_GAIN, gain, ramp_seconds, frame));
}

tocsin_result tocsin_set_pitch(tocsin_engine *engine, tocsin_target target, float pitch, float ramp_seconds,
                               int64_t frame) {
    tocsin_lock(engine);
    TOCSIN_NOTE(engine, set_pitch, target, pitch, ramp_seconds, frame);
    const tocsin_result result =
        tocsin_check_number(engine->context, "a pitch", pitch, TOCSIN_LEAST_PITCH, TOCSIN_MOST_PITCH);
    return tocsin_unlock_with(engine, result ? result
                                             : change(engine, target, TOCSIN_CHANGE_PITCH, pitch, ramp_seconds, frame));
}

static tocsin_result seek(tocsin_engine *engine, tocsin_target target, double seconds, int64_t frame) {
    TOCSIN_NOTE(engine, seek, target, seconds, frame);
    tocsin_subject subject;
    tocsin_result result = tocsin_check_number(engine->context, "a seek's time", seconds, 0, TOCSIN_MOST_SECONDS);
    if (result != TOCSIN_OK || !find_subject(engine, target, 0, false, &subject, &result))
        return result;
    return result_of(engine, tocsin_targets_seek(&engine->sounds, &subject, seconds, frame_from_now(engine, frame)));
}

tocsin_result tocsin_seek(tocsin_engine *engine, tocsin_target target, double seconds, int64_t frame) {
    tocsin_lock(engine);
    return tocsin_unlock_with(engine, seek(engine, target, seconds, frame));
}

float tocsin_volume_step_gain(int step) {
    return step <= 0 ? 0 : step >= 10 ? 1 : powf(10, (float)(step - 10) * 4 / 20);
}

bool tocsin_is_playing(const tocsin_engine *engine, tocsin_sound sound) {
    tocsin_lock(engine);
    return tocsin_unlock_with_answer(engine, tocsin_sounds_find(&engine->sounds, sound.id) != NULL);
}

static bool get_position(const tocsin_engine *engine, tocsin_sound sound, tocsin_position *position) {
    const tocsin_sound_state *state = tocsin_sounds_find(&engine->sounds, sound.id);
    tocsin_playhead playhead;
    if (!state || !tocsin_playhead_get(&engine->sounds, state, tocsin_get_clock(engine).heard_frame, &playhead))
        return false;
    *position = tocsin_playhead_position(&engine->sounds, &playhead);
    return true;
}

bool tocsin_get_position(const tocsin_engine *engine, tocsin_sound sound, tocsin_position *position) {
    tocsin_lock(engine);
    return tocsin_unlock_with_answer(engine, get_position(engine, sound, position));
}
