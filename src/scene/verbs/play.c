/* The verbs that start sounds, and the options that all such verbs share. */
#include "bank/bank.h"
#include "scene/verbs.h"
#include "tocsin/load.h"

const tocsin_field tocsin_play_fields[] = {
    TOCSIN_OPTION("on", "EMITTER", EMITTER),
    TOCSIN_OPTION("at", "X Y Z", VECTOR),
    TOCSIN_OPTION("gain", "GAIN", GAIN),
    TOCSIN_OPTION("with", "KEY=VALUE...", TERMS),
    TOCSIN_OPTION("set", "PROPERTY=VALUE...", TERMS),
    TOCSIN_OPTION("as", "NAME", NAME),
    TOCSIN_OPTION("pitch", "PITCH", PITCH),
    TOCSIN_OPTION("from", "SECONDS", SECONDS),
    {0},
};

const tocsin_field tocsin_frame_fields[] = {TOCSIN_OPTION("for", "TIME", FRAME), {0}};

void tocsin_call_read_play(const tocsin_call *call, tocsin_play_desc *desc) {
    const tocsin_argument *on = tocsin_call_find(call, "on"), *at = tocsin_call_find(call, "at");
    if (on)
        desc->emitter = on->named->emitter;
    if (at)
        desc->position = &at->vector;
    desc->gain = tocsin_call_float(call, "gain", desc->gain);
    desc->pitch = tocsin_call_float(call, "pitch", desc->pitch);
    desc->frame = call->frame;
    desc->offset_seconds = tocsin_call_number(call, "from", desc->offset_seconds);
    desc->conditions = tocsin_call_text(call, "with");
    desc->properties = tocsin_call_text(call, "set");
}

void tocsin_call_name_sound(const tocsin_call *call, tocsin_sound sound) {
    const tocsin_argument *as = tocsin_call_find(call, "as");
    if (as) {
        as->named->sound = sound;
        as->named->is_sound = true;
        as->named->stream_channels = 0;
    }
}

static tocsin_result play(const tocsin_call *call) {
    const char *name = call->arguments[0].text;
    tocsin_play_desc desc = tocsin_play_defaults();
    tocsin_call_read_play(call, &desc);
    const tocsin_bank *bank = tocsin_get_bank(call->engine);
    const char *by = tocsin_call_text(call, "by");
    const tocsin_actor *actor = by ? tocsin_bank_find_actor(bank, by) : NULL;
    if (by && !actor)
        return tocsin_call_fail(call, TOCSIN_ERROR_NOT_FOUND, "no actor is called \"%s\"", by);
    const tocsin_sound sound = tocsin_play_by(call->engine, name, by, &desc);
    tocsin_call_name_sound(call, sound);
    /* A limit may refuse a play, and that is no mistake. The engine has reported a name that is one. */
    const bool is_known = sound.id || tocsin_bank_find_group(bank, name) || tocsin_bank_find_file(bank, name);
    return is_known ? TOCSIN_OK : TOCSIN_ERROR_NOT_FOUND;
}

static tocsin_result action(const tocsin_call *call) {
    const char *actor = call->arguments[0].text;
    tocsin_play_desc desc = tocsin_play_defaults();
    tocsin_call_read_play(call, &desc);
    const tocsin_sound sound = tocsin_play_action(call->engine, actor, call->arguments[1].text, &desc);
    tocsin_call_name_sound(call, sound);
    return sound.id || tocsin_bank_find_actor(tocsin_get_bank(call->engine), actor) ? TOCSIN_OK
                                                                                    : TOCSIN_ERROR_NOT_FOUND;
}

static tocsin_result conditions(const tocsin_call *call) {
    return tocsin_set_conditions(call->engine, call->arguments[0].text);
}

const tocsin_verb tocsin_play_verbs[] = {
    {"play",
     play,
     {TOCSIN_FIELDS(TOCSIN_NEEDS("GROUP", TEXT), TOCSIN_OPTION("by", "ACTOR", TEXT)), tocsin_play_fields,
      tocsin_frame_fields}},
    {"action",
     action,
     {TOCSIN_FIELDS(TOCSIN_NEEDS("ACTOR", TEXT), TOCSIN_NEEDS("ACTION", TEXT)), tocsin_play_fields,
      tocsin_frame_fields}},
    {"conditions", conditions, {TOCSIN_FIELDS(TOCSIN_NEEDS("KEY=VALUE...", TERMS))}},
    {0},
};
