/* What a verb is made of. Its fields are its grammar: the reader, its messages and its suggestions follow from them.
 *
 * To add a verb, add a row to a table in verbs/ and one to docs/scenes.md. A new table is listed in topics.def. */
#ifndef TOCSIN_SCENE_VERBS_H
#define TOCSIN_SCENE_VERBS_H

#include "base/report.h"
#include "scene/call_table.h"
#include "tocsin/scene.h"

/* A name that the scene gives. It may stand for a sound, an emitter and an entity at once. */
typedef struct tocsin_named {
    const char *name;
    tocsin_sound sound;
    tocsin_emitter emitter;
    size_t entity_number;      /* from 1, among the scene's entities; 0 for none */
    uint32_t stream_channels;  /* 0 unless the sound is a stream */
    bool is_sound, is_emitter; /* a line has made it one, though its handle may be stale */
    bool destroyed;
    bool reported; /* as unknown */
} tocsin_named;

typedef struct tocsin_written_target {
    tocsin_named *named;
    const char *layer;
    tocsin_target_kind kind; /* a bare name is TOCSIN_TARGET_SOUND, and falls back on an emitter, then a bus */
} tocsin_written_target;

typedef struct tocsin_argument {
    const tocsin_field *field;
    union {
        const char *text;
        double number;
        int64_t frame;
        tocsin_vec3 vector;
        tocsin_named *named;
        const tocsin_written_target *target;
    };
} tocsin_argument;

/* One line, as its verb gets it. */
typedef struct tocsin_call {
    tocsin_scene *scene;
    tocsin_engine *engine;
    int64_t frame;                    /* of the engine, at which it is to take effect: the line's time, or its `for` */
    tocsin_target target;             /* if the verb has such a field */
    const tocsin_argument *arguments; /* as written, so those that go by place come first */
    size_t argument_count;
} tocsin_call;

#define TOCSIN_MAX_FIELD_LISTS 4

/* A table of them ends with all zeroes. */
typedef struct tocsin_verb {
    const char *name;
    tocsin_result (*run)(const tocsin_call *call);
    const tocsin_field *fields[TOCSIN_MAX_FIELD_LISTS]; /* those that go by place lead the first list */
} tocsin_verb;

#define TOCSIN_TOPIC(name) extern const tocsin_verb tocsin_##name##_verbs[];
#include "scene/topics.def"
#undef TOCSIN_TOPIC

/* The option with that keyword, or the optional field with that label; NULL if the line lacks it. */
const tocsin_argument *tocsin_call_find(const tocsin_call *call, const char *keyword);

/* Each gives `otherwise`, or NULL, if the line lacks it. */
double tocsin_call_number(const tocsin_call *call, const char *keyword, double otherwise);
float tocsin_call_float(const tocsin_call *call, const char *keyword, float otherwise);
tocsin_vec3 tocsin_call_vector(const tocsin_call *call, const char *keyword, tocsin_vec3 otherwise);
const char *tocsin_call_text(const tocsin_call *call, const char *keyword);

/* Reports an error at the line, and returns `result`. */
tocsin_result tocsin_call_fail(const tocsin_call *call, tocsin_result result, const char *format, ...) TOCSIN_PRINTF(3);

/* For every verb that starts a sound: its options, the description that they fill, and the naming by `as`. */
extern const tocsin_field tocsin_play_fields[];
void tocsin_call_read_play(const tocsin_call *call, tocsin_play_desc *desc);
void tocsin_call_name_sound(const tocsin_call *call, tocsin_sound sound);

/* `for TIME`: schedules the call for a time other than its line's. */
extern const tocsin_field tocsin_frame_fields[];

/* For every verb that can wait for a point of some music. Returns whether the line names one. */
extern const tocsin_field tocsin_when_fields[];
bool tocsin_call_read_when(const tocsin_call *call, tocsin_when *when);

#endif
