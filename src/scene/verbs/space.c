/* The verbs of tocsin/space.h. */
#include "base/text.h"
#include "scene/arguments.h"
#include "scene/scene.h"

#include <float.h>
#include <math.h>
#include <string.h>

static tocsin_result emitter(const tocsin_call *call) {
    tocsin_named *named = call->arguments[0].named;
    const tocsin_argument *position = tocsin_call_find(call, "X Y Z");
    if (!named->is_emitter || named->destroyed) {
        named->emitter = tocsin_emitter_create(call->engine, position ? position->vector : (tocsin_vec3){0});
        named->is_emitter = true;
        named->destroyed = false;
        if (!named->emitter.id)
            return TOCSIN_ERROR_MEMORY;
    } else if (position) {
        tocsin_emitter_move(call->engine, named->emitter, position->vector);
    }
    if (call->argument_count == (position ? 2 : 1))
        return TOCSIN_OK;
    const tocsin_argument *velocity = tocsin_call_find(call, "velocity");
    if (velocity)
        tocsin_emitter_set_velocity(call->engine, named->emitter, velocity->vector);
    const tocsin_argument *direction = tocsin_call_find(call, "direction");
    if (direction)
        tocsin_emitter_set_direction(call->engine, named->emitter, direction->vector);
    const char *conditions = tocsin_call_text(call, "with");
    return conditions ? tocsin_emitter_set_conditions(call->engine, named->emitter, conditions) : TOCSIN_OK;
}

/* Returns what follows the point and any comma, or NULL if there is no point. */
static const char *read_point(const char *text, tocsin_vec3 *point) {
    double parts[3];
    for (size_t i = 0; i < 3; i++) {
        text = tocsin_read_number(text + strspn(text, " \t"), &parts[i]);
        if (!text || !(fabs(parts[i]) <= FLT_MAX) || !strchr(" \t,", *text))
            return NULL;
    }
    *point = (tocsin_vec3){(float)parts[0], (float)parts[1], (float)parts[2]};
    text += strspn(text, " \t");
    return *text == ',' ? text + 1 : *text ? NULL : text;
}

static tocsin_result line(const tocsin_call *call) {
    const tocsin_context *context = call->scene->context;
    TOCSIN_ARRAY(tocsin_vec3) points = {0};
    tocsin_result result = TOCSIN_OK;
    for (const char *text = call->argument_count > 1 ? call->arguments[1].text : ""; result == TOCSIN_OK && *text;) {
        tocsin_vec3 point;
        if (!(text = read_point(text, &point)))
            result = tocsin_call_fail(call, TOCSIN_ERROR_DATA, "point %zu is not three numbers; commas part the points",
                                      points.count + 1);
        else if (!TOCSIN_PUSH(context, points, point))
            result = tocsin_fail_memory(context);
    }
    if (result == TOCSIN_OK)
        result = tocsin_emitter_set_line(call->engine, call->arguments[0].named->emitter, points.items, points.count);
    TOCSIN_ARRAY_FREE(context, points);
    return result;
}

static tocsin_result destroy(const tocsin_call *call) {
    tocsin_named *named = call->arguments[0].named;
    tocsin_emitter_destroy(call->engine, named->emitter);
    named->destroyed = true;
    return TOCSIN_OK;
}

/* What a line leaves out stays as it was. */
static tocsin_result listener(const tocsin_call *call) {
    const uint32_t index = (uint32_t)tocsin_call_number(call, "number", 0);
    tocsin_listener set = call->scene->listeners[index];
    tocsin_call_read_struct(call, TOCSIN_TYPE_LISTENER, &set);
    const tocsin_result result = tocsin_set_listener(call->engine, index, &set);
    if (result == TOCSIN_OK)
        call->scene->listeners[index] = set;
    return result;
}

static tocsin_result remove_listener(const tocsin_call *call) {
    const uint32_t index = (uint32_t)call->arguments[0].number;
    call->scene->listeners[index] = tocsin_listener_defaults();
    return tocsin_set_listener(call->engine, index, NULL);
}

const tocsin_verb tocsin_space_verbs[] = {
    {"emitter", emitter,
     TOCSIN_FIELDS(TOCSIN_NEEDS("NAME", NAME), TOCSIN_TAKES("X Y Z", VECTOR),
                   TOCSIN_OPTION("velocity", "X Y Z", VECTOR), TOCSIN_OPTION("direction", "X Y Z", VECTOR),
                   TOCSIN_OPTION("with", "KEY=VALUE...", TERMS))},
    {"line", line, TOCSIN_FIELDS(TOCSIN_NEEDS("EMITTER", EMITTER), TOCSIN_TAKES("POINTS", TEXT))},
    {"destroy", destroy, TOCSIN_ROW(emitter_destroy)},
    {"listener", listener, TOCSIN_ROW(set_listener)},
    {"remove_listener", remove_listener, TOCSIN_FIELDS(TOCSIN_NEEDS(TOCSIN_LISTENER_WORDS, WORD))},
    {0},
};
