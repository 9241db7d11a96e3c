/* The verbs of tocsin/space.h. */
#include "scene/scene.h"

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
    set.position = tocsin_call_vector(call, "X Y Z", set.position);
    set.velocity = tocsin_call_vector(call, "velocity", set.velocity);
    set.forward = tocsin_call_vector(call, "forward", set.forward);
    set.up = tocsin_call_vector(call, "up", set.up);
    set.speed_of_sound = tocsin_call_float(call, "speed_of_sound", set.speed_of_sound);
    set.doppler_factor = tocsin_call_float(call, "doppler_factor", set.doppler_factor);
    const tocsin_vec3 size = tocsin_call_vector(call, "view", (tocsin_vec3){set.view.width, set.view.height, 0});
    set.view.width = size.x;
    set.view.height = size.y;
    set.view.edge_gain = tocsin_call_float(call, "edge_gain", set.view.edge_gain);
    set.view.earshot = tocsin_call_float(call, "earshot", set.view.earshot);
    set.view.pan_width = tocsin_call_float(call, "pan_width", set.view.pan_width);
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

static tocsin_result shake_scale(const tocsin_call *call) {
    return tocsin_set_shake_scale(call->engine, (float)call->arguments[0].number);
}

#define LISTENERS "0|1|2|3"
_Static_assert(sizeof LISTENERS / 2 == TOCSIN_MAX_LISTENERS, "each listener has its word");

const tocsin_verb tocsin_space_verbs[] = {
    {"emitter",
     emitter,
     {TOCSIN_FIELDS(TOCSIN_NEEDS("NAME", NAME), TOCSIN_TAKES("X Y Z", VECTOR),
                    TOCSIN_OPTION("velocity", "X Y Z", VECTOR), TOCSIN_OPTION("direction", "X Y Z", VECTOR),
                    TOCSIN_OPTION("with", "KEY=VALUE...", TERMS))}},
    {"destroy", destroy, {TOCSIN_FIELDS(TOCSIN_NEEDS("EMITTER", EMITTER))}},
    {"listener",
     listener,
     {TOCSIN_FIELDS(TOCSIN_TAKES("X Y Z", VECTOR), TOCSIN_OPTION("number", LISTENERS, WORD),
                    TOCSIN_OPTION("velocity", "X Y Z", VECTOR), TOCSIN_OPTION("forward", "X Y Z", VECTOR),
                    TOCSIN_OPTION("up", "X Y Z", VECTOR), TOCSIN_OPTION("speed_of_sound", "SPEED", NUMBER),
                    TOCSIN_OPTION("doppler_factor", "FACTOR", NUMBER), TOCSIN_OPTION("view", "WIDTH HEIGHT", PAIR),
                    TOCSIN_OPTION("edge_gain", "GAIN", GAIN), TOCSIN_OPTION("earshot", "RADIUS", NUMBER),
                    TOCSIN_OPTION("pan_width", "WIDTH", NUMBER))}},
    {"shake_scale", shake_scale, {TOCSIN_FIELDS(TOCSIN_NEEDS("SCALE", NUMBER))}},
    {"remove_listener", remove_listener, {TOCSIN_FIELDS(TOCSIN_NEEDS(LISTENERS, WORD))}},
    {0},
};
