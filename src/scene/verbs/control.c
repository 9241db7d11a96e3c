/* The verbs that act on a sound, a layer, an emitter or a bus. */
#include "scene/arguments.h"

static tocsin_result stop(const tocsin_call *call) {
    tocsin_when when = {0};
    if (!tocsin_call_read_struct(call, TOCSIN_TYPE_WHEN, &when))
        return tocsin_call_run(call);
    if (call->target.kind != TOCSIN_TARGET_SOUND)
        return tocsin_call_fail(call, TOCSIN_ERROR_DATA, "only a sound can wait for a point of its music to stop");
    return tocsin_stop_when(call->engine, (tocsin_sound){call->target.id}, when, tocsin_call_float(call, "over", 0));
}

static tocsin_result hold(const tocsin_call *call) {
    return tocsin_set_paused(call->engine, call->target, true, call->frame);
}

static tocsin_result volume(const tocsin_call *call) {
    const float step_gain = tocsin_volume_step_gain((int)call->arguments[1].number);
    return tocsin_set_gain(call->engine, call->target, step_gain, tocsin_call_float(call, "over", 0), call->frame);
}

const tocsin_verb tocsin_control_verbs[] = {
    {"stop", stop, TOCSIN_ROW(stop), .also = TOCSIN_TYPE_WHEN},
    {"pause", hold, TOCSIN_ROW(set_paused)},
    {"resume", tocsin_call_run, TOCSIN_ROW(set_paused)},
    {"volume", volume,
     TOCSIN_FIELDS(TOCSIN_NEEDS("TARGET", TARGET), TOCSIN_NEEDS("0|1|2|3|4|5|6|7|8|9|10", WORD),
                   TOCSIN_OPTION("over", "SECONDS", SECONDS), TOCSIN_OPTION("for", "TIME", FRAME))},
    {0},
};
