/* The verbs that ask about rooms. Those that change them follow from the table of calls. */
#include "base/text.h"
#include "scene/arguments.h"

static tocsin_result compare(const tocsin_call *call, const char *found, const char *expected) {
    if (!found)
        return tocsin_call_fail(call, TOCSIN_ERROR_NOT_FOUND, "it has no place, has ended, or does not exist");
    if (tocsin_name_equals(found, expected))
        return TOCSIN_OK;
    return tocsin_call_fail(call, TOCSIN_ERROR_DATA, "it is in the room \"%s\"", found);
}

static tocsin_result expect_room(const tocsin_call *call) {
    return compare(call, tocsin_get_room(call->engine, call->target), call->arguments[1].text);
}

static tocsin_result expect_listener_room(const tocsin_call *call) {
    const uint32_t index = (uint32_t)tocsin_call_number(call, "number", 0);
    return compare(call, tocsin_get_listener_room(call->engine, index), call->arguments[0].text);
}

const tocsin_verb tocsin_rooms_verbs[] = {
    {"expect_room", expect_room, TOCSIN_FIELDS(TOCSIN_NEEDS("TARGET", TARGET), TOCSIN_NEEDS("ROOM", TEXT))},
    {"expect_listener_room", expect_listener_room,
     TOCSIN_FIELDS(TOCSIN_NEEDS("ROOM", TEXT), TOCSIN_OPTION("number", TOCSIN_LISTENER_WORDS, WORD))},
    {0},
};
