/* How a verb reads its line. */
#include "scene/scene.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const tocsin_argument *tocsin_call_find(const tocsin_call *call, const char *keyword) {
    for (size_t i = 0; i < call->argument_count; i++) {
        const tocsin_field *field = call->arguments[i].field;
        const char *name = field->keyword ? field->keyword : field->label;
        if (name == keyword || (*name == *keyword && strcmp(name, keyword) == 0))
            return &call->arguments[i];
    }
    return NULL;
}

double tocsin_call_number(const tocsin_call *call, const char *keyword, double otherwise) {
    const tocsin_argument *argument = tocsin_call_find(call, keyword);
    return argument ? argument->number : otherwise;
}

float tocsin_call_float(const tocsin_call *call, const char *keyword, float otherwise) {
    return (float)tocsin_call_number(call, keyword, otherwise);
}

tocsin_vec3 tocsin_call_vector(const tocsin_call *call, const char *keyword, tocsin_vec3 otherwise) {
    const tocsin_argument *argument = tocsin_call_find(call, keyword);
    return argument ? argument->vector : otherwise;
}

const char *tocsin_call_text(const tocsin_call *call, const char *keyword) {
    const tocsin_argument *argument = tocsin_call_find(call, keyword);
    return argument ? argument->text : NULL;
}

tocsin_result tocsin_call_fail(const tocsin_call *call, tocsin_result result, const char *format, ...) {
    const tocsin_scene *scene = call->scene;
    char message[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    return tocsin_fail(scene->context, result, tocsin_line_location(scene, scene->running), "%s", message);
}
