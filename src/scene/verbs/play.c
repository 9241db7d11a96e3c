/* The verbs that start sounds by name. A limit may refuse a play, and that is no mistake; an unknown name is one, which
 * the engine has reported. */
#include "bank/bank.h"
#include "scene/arguments.h"

static tocsin_result play(const tocsin_call *call) {
    tocsin_call_values values;
    tocsin_call_read(call, &values);
    const char *name = values.arguments.play_by.name, *actor = values.arguments.play_by.actor;
    const tocsin_bank *bank = tocsin_get_bank(call->engine);
    if (actor && !tocsin_bank_find_actor(bank, actor))
        return tocsin_call_fail(call, TOCSIN_ERROR_NOT_FOUND, "no actor is called \"%s\"", actor);
    tocsin_call_make(call, &values);
    const bool is_known = values.sound.id || tocsin_bank_find_group(bank, name) || tocsin_bank_find_file(bank, name);
    return is_known ? TOCSIN_OK : TOCSIN_ERROR_NOT_FOUND;
}

static tocsin_result action(const tocsin_call *call) {
    tocsin_call_run(call);
    const bool is_known = tocsin_bank_find_actor(tocsin_get_bank(call->engine), call->arguments[0].text) != NULL;
    return is_known ? TOCSIN_OK : TOCSIN_ERROR_NOT_FOUND;
}

const tocsin_verb tocsin_play_verbs[] = {
    {"play", play, TOCSIN_ROW(play_by)},
    {"action", action, TOCSIN_ROW(play_action)},
    {0},
};
