#include "scene/call_table.h"

#include "base/assert.h"
#include "base/memory.h"

#include <string.h>

/* NOLINTBEGIN(readability-duplicate-include, bugprone-macro-parentheses): the table is expanded once for each use */

/* The kind of field that spells each type. A pointer is spelt as what it points to. */
enum {
#define TOCSIN_TYPE(type, c_type) FIELD_OF_##type = 0,
#define TOCSIN_SCALAR(type, c_type, field) FIELD_OF_##type = TOCSIN_FIELD_##field,
#define TOCSIN_POINTER(type, c_type, pointee)
#include "engine/api/calls.def"
#define TOCSIN_POINTER(type, c_type, pointee) FIELD_OF_##type = FIELD_OF_##pointee,
#include "engine/api/calls.def"
};

#define SPELT_NEEDS(text) .field.label = text, .field.required = true
#define SPELT_TAKES(text, value) .field.label = text, .usual = value
#define SPELT_OPTION(word, text) .field.keyword = word, .field.label = text
#define SPELT_RARE(word, text, value) SPELT_OPTION(word, text), .is_rare = true, .usual = value
#define SPELT_NEEDS_AFTER(word, text) SPELT_OPTION(word, text), .field.required = true
#define SPELT_PARTS
#define SPELT_UNSPELT

/* The _Generic fails to compile if the row gives a member another type than it has. */
#define MEMBER(owner, its_type, its_name, spelling)                                                                    \
    {.name = #its_name,                                                                                                \
     .type = TOCSIN_TYPE_##its_type,                                                                                   \
     .offset = _Generic(((owner *)0)->its_name, tocsin_type_##its_type                                                 \
                        : offsetof(owner, its_name)),                                                                  \
     .field.kind = (tocsin_field_kind)FIELD_OF_##its_type,                                                             \
     SPELT_##spelling},
#define MEMBERS(owner, ...) ((const tocsin_member[]){TOCSIN_EACH_VALUE(MEMBER, owner, __VA_ARGS__){0}})

/* KEEP(type) is the left side of an assignment to `*result`, and is empty for VOID. */
#define SECOND(first, second, ...) second
#define NOTHING_IF_VOID ~, (void)result;
#define KEEP(type) TOCSIN_APPLY(SECOND, NOTHING_IF_##type, *(tocsin_type_##type *)result =, ~)
#define PASS(call, type, name, spelling) , ((const tocsin_##call##_arguments *)arguments)->name

#define TOCSIN_STRUCT(type, c_type, defaults, ...)                                                                     \
    static void set_##type##_defaults(void *value) {                                                                   \
        *(c_type *)value = defaults;                                                                                   \
    }
#define TOCSIN_CALL(type, call, scene, ...)                                                                            \
    static void invoke_##call(tocsin_engine *engine, const void *arguments, void *result) {                            \
        KEEP(type) tocsin_##call(engine TOCSIN_EACH_VALUE(PASS, call, __VA_ARGS__));                                   \
    }
#include "engine/api/calls.def"

const tocsin_type tocsin_types[TOCSIN_TYPE_END] = {
#define TOCSIN_TYPE(type, its_type) {.c_type = #its_type},
#define TOCSIN_SCALAR(type, its_type, field) {.c_type = #its_type}, /* or `bool` would be expanded on its way */
#define TOCSIN_POINTER(type, its_type, to) {.c_type = #its_type, .pointee = TOCSIN_TYPE_##to},
#define TOCSIN_STRUCT(type, its_type, defaults, ...)                                                                   \
    {.c_type = #its_type, .members = MEMBERS(its_type, __VA_ARGS__), .set_defaults = set_##type##_defaults},
#include "engine/api/calls.def"
};

/* Each takes the row's own id as well, and gives its `verb` and its `line_of`. */
#define SCENE_VERB(verb) verb, TOCSIN_UNWRAP
#define SCENE_SETUP_VERB(verb) verb, TOCSIN_UNWRAP
#define SCENE_LINE(verb) verb, TOCSIN_UNWRAP
#define SCENE_LINE_BY(verb, function) verb, TOCSIN_UNWRAP
#define SCENE_AS(other) NULL, TOCSIN_CALL_##other IGNORE_ID
#define SCENE_NO_VERB NULL, TOCSIN_CALL_COUNT IGNORE_ID
#define IGNORE_ID(id)

const tocsin_call_row tocsin_call_rows[TOCSIN_CALL_COUNT] = {
#define TOCSIN_CALL(type, call, scene, ...)                                                                            \
    {"tocsin_" #call, MEMBERS(tocsin_##call##_arguments, __VA_ARGS__), invoke_##call,                                  \
     SCENE_##scene(TOCSIN_CALL_##call), TOCSIN_TYPE_##type},
#include "engine/api/calls.def"
};

/* NOLINTEND(readability-duplicate-include, bugprone-macro-parentheses) */

void *tocsin_call_values_point(tocsin_call_values *values, void *pointer, tocsin_type_id pointee) {
    TOCSIN_ASSERT(values->pointee_count < TOCSIN_COUNT(values->pointees));
    void *value = memset(&values->pointees[values->pointee_count++], 0, sizeof *values->pointees);
    if (tocsin_types[pointee].set_defaults)
        tocsin_types[pointee].set_defaults(value);
    memcpy(pointer, &value, sizeof value);
    return value;
}

tocsin_result tocsin_call_values_invoke(tocsin_call_values *values, const tocsin_call_row *row, tocsin_engine *engine) {
    tocsin_any_value given;
    row->invoke(engine, &values->arguments, &given);
    if (row->result == TOCSIN_TYPE_SOUND)
        values->sound = given.as_SOUND;
    return row->result == TOCSIN_TYPE_RESULT ? given.result : TOCSIN_OK;
}

bool tocsin_call_row_starts_sound(const tocsin_call_row *row) {
    const tocsin_member *parameter = row->parameters;
    while (parameter->name && parameter->type != TOCSIN_TYPE_SOUND_OUT)
        parameter++;
    return parameter->name || row->result == TOCSIN_TYPE_SOUND;
}
