#include "scene/arguments.h"

#include "base/assert.h"
#include "scene/scene.h"

#include <string.h>

#define VALUE(type) (*(tocsin_type_##type *)value)

static const tocsin_argument *find(const tocsin_call *call, const tocsin_member *member) {
    for (size_t i = 0; i < call->argument_count; i++)
        if (call->arguments[i].field == &member->field)
            return &call->arguments[i];
    return NULL;
}

static bool gives_any(const tocsin_call *call, const tocsin_member *member) {
    while (member->name && !find(call, member))
        member++;
    return member->name != NULL;
}

static tocsin_result read_path(const tocsin_call *call, const char *written, const char **path) {
    *path = tocsin_scene_host_path(call->scene, written);
    return *path ? tocsin_scene_guard_inputs(call->scene, *path) : tocsin_fail_memory(call->scene->context);
}

static tocsin_result read_value(const tocsin_call *call, const tocsin_argument *argument, tocsin_type_id type,
                                void *value) {
    switch (type) {
    case TOCSIN_TYPE_BOOL:
        VALUE(BOOL) = argument->number != 0;
        break;
    case TOCSIN_TYPE_OUTPUT:
        VALUE(OUTPUT) = (tocsin_output)argument->number;
        break;
    case TOCSIN_TYPE_SYNC:
        VALUE(SYNC) = (tocsin_sync)argument->number;
        break;
    case TOCSIN_TYPE_LISTENER_INDEX:
    case TOCSIN_TYPE_WHOLE:
        VALUE(WHOLE) = (uint32_t)argument->number;
        break;
    case TOCSIN_TYPE_USER_VALUE:
        VALUE(USER_VALUE) = argument->user_value;
        break;
    case TOCSIN_TYPE_PASS:
        VALUE(PASS) = (int64_t)argument->number;
        break;
    case TOCSIN_TYPE_NUMBER:
    case TOCSIN_TYPE_GAIN:
    case TOCSIN_TYPE_PITCH:
    case TOCSIN_TYPE_SECONDS:
        VALUE(NUMBER) = (float)argument->number;
        break;
    case TOCSIN_TYPE_FILE_SECONDS:
    case TOCSIN_TYPE_FILE_FRAME:
        VALUE(FILE_FRAME) = argument->number;
        break;
    case TOCSIN_TYPE_PAIR:
        memcpy(value, &argument->vector, 2 * sizeof(float));
        break;
    case TOCSIN_TYPE_VECTOR:
        VALUE(VECTOR) = argument->vector;
        break;
    case TOCSIN_TYPE_TEXT:
    case TOCSIN_TYPE_TERMS:
        VALUE(TEXT) = argument->text;
        break;
    case TOCSIN_TYPE_PATH:
        return read_path(call, argument->text, value);
    case TOCSIN_TYPE_SOUND:
        VALUE(SOUND) = argument->named->sound;
        break;
    case TOCSIN_TYPE_EMITTER:
        VALUE(EMITTER) = argument->named->emitter;
        break;
    case TOCSIN_TYPE_TARGET:
        VALUE(TARGET) = call->target;
        break;
    default:
        TOCSIN_ASSERT(false);
    }
    return TOCSIN_OK;
}

static void finish_when(const tocsin_call *call, tocsin_when *when) {
    if (when->cue && !tocsin_call_find(call, "sync"))
        when->sync = TOCSIN_SYNC_CUE;
    /* The engine counts the lead from now, and a line may run before its time. */
    const int64_t early_frames =
        call->scene->is_replay ? 0 : TOCSIN_MAX(call->frame - tocsin_get_clock(call->engine).earliest_frame, 0);
    when->lead_seconds =
        (float)(tocsin_call_number(call, "lead", when->lead_seconds) + (double)early_frames / call->scene->rate_hz);
}

static tocsin_result read_members(const tocsin_call *call, tocsin_call_values *values, const tocsin_member *member,
                                  void *owner) {
    tocsin_result result = TOCSIN_OK;
    for (; member->name && result == TOCSIN_OK; member++) {
        const tocsin_argument *argument = find(call, member);
        void *value = (char *)owner + member->offset;
        tocsin_type_id type = member->type;
        if (tocsin_types[type].pointee) {
            type = tocsin_types[type].pointee;
            /* A call always gets its description, which holds the line's frame. Other pointers may stay NULL. */
            const tocsin_member *parts = tocsin_types[type].members;
            if (parts ? owner != &values->arguments && !gives_any(call, parts) : !argument)
                continue;
            value = tocsin_call_values_point(values, value, type);
        }
        if (tocsin_types[type].members)
            result = read_members(call, values, tocsin_types[type].members, value);
        else if (type == TOCSIN_TYPE_FRAME || type == TOCSIN_TYPE_START_FRAME)
            VALUE(FRAME) = call->frame;
        else if (type == TOCSIN_TYPE_SOUND_OUT)
            VALUE(SOUND_OUT) = &values->sound;
        else if (argument || member->usual != 0)
            result = read_value(call, argument ? argument : &(tocsin_argument){.number = member->usual}, type, value);
        if (type == TOCSIN_TYPE_WHEN)
            finish_when(call, value);
    }
    return result;
}

bool tocsin_call_read_struct(const tocsin_call *call, tocsin_type_id type, void *value) {
    tocsin_call_values unused = {0};
    read_members(call, &unused, (const tocsin_member[]){{.name = "", .type = type}, {0}}, value);
    return gives_any(call, tocsin_types[type].members);
}

tocsin_result tocsin_call_read(const tocsin_call *call, tocsin_call_values *values) {
    memset(values, 0, offsetof(tocsin_call_values, pointees));
    return read_members(call, values, call->verb->row->parameters, &values->arguments);
}

tocsin_result tocsin_call_make(const tocsin_call *call, tocsin_call_values *values) {
    const tocsin_result result = tocsin_call_values_invoke(values, call->verb->row, call->engine);
    const tocsin_argument *as = tocsin_call_find(call, "as");
    if (as) {
        as->named->sound = values->sound;
        as->named->is_sound = true;
        as->named->stream_channels = 0;
    }
    return result;
}

tocsin_result tocsin_call_run(const tocsin_call *call) {
    tocsin_call_values values;
    const tocsin_result result = tocsin_call_read(call, &values);
    return result == TOCSIN_OK ? tocsin_call_make(call, &values) : result;
}
