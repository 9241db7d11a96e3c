/* The rows of engine/api/calls.def as data, for code that handles any call alike. It is constant. Any thread. */
#ifndef TOCSIN_SCENE_CALL_TABLE_H
#define TOCSIN_SCENE_CALL_TABLE_H

#include "engine/api/journal.h"
#include "scene/fields.h"

typedef enum tocsin_type_id {
#define TOCSIN_TYPE(type, c_type) TOCSIN_TYPE_##type,
#include "engine/api/calls.def"
    TOCSIN_TYPE_END
} tocsin_type_id;

/* A parameter of a call, or a member of a struct. A list of them ends with all zeroes. */
typedef struct tocsin_member {
    const char *name;
    tocsin_type_id type;
    size_t offset;      /* in the call's arguments, or in the struct */
    tocsin_field field; /* without a label if the value has no words of its own */
    bool is_rare;       /* a recording leaves it out when it is `usual` */
    float usual;
} tocsin_member;

typedef struct tocsin_type {
    const char *c_type;
    tocsin_type_id pointee;       /* TOCSIN_TYPE_VOID unless it points to one value */
    const tocsin_member *members; /* these two are NULL unless it is a struct */
    void (*set_defaults)(void *value);
} tocsin_type;

typedef struct tocsin_call_row {
    const char *function;
    const tocsin_member *parameters;
    /* Makes the call, and writes what it gives, unless that is void, to `*result`. */
    void (*invoke)(tocsin_engine *engine, const void *arguments, void *result);
    const char *verb;       /* NULL if it has none of its own */
    tocsin_call_id line_of; /* the call whose line stands for it in a scene; TOCSIN_CALL_COUNT if none does */
    tocsin_type_id result;
} tocsin_call_row;

extern const tocsin_type tocsin_types[TOCSIN_TYPE_END];
extern const tocsin_call_row tocsin_call_rows[TOCSIN_CALL_COUNT];

/* Holds the arguments of any call. */
typedef union tocsin_any_arguments {
#define TOCSIN_CALL(result, call, ...) tocsin_##call##_arguments call;
#include "engine/api/calls.def" /* NOLINT(readability-duplicate-include) */
} tocsin_any_arguments;

/* Holds any call's result, or anything that an argument points to. */
typedef union tocsin_any_value {
    tocsin_result result;
    size_t count;
#define TOCSIN_SCALAR(type, c_type, field) c_type as_##type;
#define TOCSIN_STRUCT(type, c_type, ...) c_type as_##type;
#include "engine/api/calls.def" /* NOLINT(readability-duplicate-include) */
} tocsin_any_value;

/* The arguments of one call, with room for all that they point to. */
typedef struct tocsin_call_values {
    tocsin_any_arguments arguments;
    tocsin_sound sound; /* that the call started; a SOUND_OUT points here */
    size_t pointee_count;
    tocsin_any_value pointees[6];
} tocsin_call_values;

/* Points the argument at `pointer` to a new value among the pointees, and returns that. A struct has its defaults. */
void *tocsin_call_values_point(tocsin_call_values *values, void *pointer, tocsin_type_id pointee);

/* Makes the call. Returns its result, or TOCSIN_OK if it gives something else. */
tocsin_result tocsin_call_values_invoke(tocsin_call_values *values, const tocsin_call_row *row, tocsin_engine *engine);

/* Whether it gives a sound, as its result or through a SOUND_OUT. */
bool tocsin_call_row_starts_sound(const tocsin_call_row *row);

#endif
