/* The verbs that act on a sound, a layer, an emitter or a bus. */
#include "scene/verbs.h"

static float ramp_seconds(const tocsin_call *call) {
    return tocsin_call_float(call, "over", 0);
}

static tocsin_result stop(const tocsin_call *call) {
    tocsin_when when = {0};
    if (!tocsin_call_read_when(call, &when))
        return tocsin_stop(call->engine, call->target, ramp_seconds(call), call->frame);
    if (call->target.kind != TOCSIN_TARGET_SOUND)
        return tocsin_call_fail(call, TOCSIN_ERROR_DATA, "only a sound can wait for a point of its music to stop");
    return tocsin_stop_when(call->engine, (tocsin_sound){call->target.id}, when, ramp_seconds(call));
}

static tocsin_result hold(const tocsin_call *call) {
    return tocsin_set_paused(call->engine, call->target, true, call->frame);
}

static tocsin_result resume(const tocsin_call *call) {
    return tocsin_set_paused(call->engine, call->target, false, call->frame);
}

static tocsin_result seek(const tocsin_call *call) {
    return tocsin_seek(call->engine, call->target, call->arguments[1].number, call->frame);
}

static tocsin_result gain(const tocsin_call *call) {
    return tocsin_set_gain(call->engine, call->target, (float)call->arguments[1].number, ramp_seconds(call),
                           call->frame);
}

static tocsin_result volume(const tocsin_call *call) {
    const float step_gain = tocsin_volume_step_gain((int)call->arguments[1].number);
    return tocsin_set_gain(call->engine, call->target, step_gain, ramp_seconds(call), call->frame);
}

static tocsin_result pitch(const tocsin_call *call) {
    return tocsin_set_pitch(call->engine, call->target, (float)call->arguments[1].number, ramp_seconds(call),
                            call->frame);
}

#define TARGET TOCSIN_NEEDS("TARGET", TARGET)
#define OVER TOCSIN_OPTION("over", "SECONDS", SECONDS)

const tocsin_verb tocsin_control_verbs[] = {
    {"stop", stop, {TOCSIN_FIELDS(TARGET, OVER), tocsin_when_fields, tocsin_frame_fields}},
    {"pause", hold, {TOCSIN_FIELDS(TARGET), tocsin_frame_fields}},
    {"resume", resume, {TOCSIN_FIELDS(TARGET), tocsin_frame_fields}},
    {"seek", seek, {TOCSIN_FIELDS(TARGET, TOCSIN_NEEDS("SECONDS", SECONDS)), tocsin_frame_fields}},
    {"gain", gain, {TOCSIN_FIELDS(TARGET, TOCSIN_NEEDS("GAIN", GAIN), OVER), tocsin_frame_fields}},
    {"volume",
     volume,
     {TOCSIN_FIELDS(TARGET, TOCSIN_NEEDS("0|1|2|3|4|5|6|7|8|9|10", WORD), OVER), tocsin_frame_fields}},
    {"pitch", pitch, {TOCSIN_FIELDS(TARGET, TOCSIN_NEEDS("PITCH", PITCH), OVER), tocsin_frame_fields}},
    {0},
};
