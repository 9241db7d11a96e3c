/* What a verb is made of.
 *
 * A verb that is one call needs only its row in engine/api/calls.def. Any other has an entry in a table in verbs/, and
 * a new table is listed in topics.def. Every verb is described in docs/scenes.md. */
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
        const char *const *texts;
        double number;
        int64_t frame;
        uint64_t user_value;
        tocsin_vec3 vector;
        tocsin_named *named;
        const tocsin_written_target *target;
    };
} tocsin_argument;

/* One line, as its verb gets it. */
typedef struct tocsin_call {
    tocsin_scene *scene;
    tocsin_engine *engine;
    const struct tocsin_verb *verb;
    int64_t frame;                    /* of the engine, at which it is to take effect: the line's time, or its `for` */
    tocsin_target target;             /* if the verb has such a field */
    const tocsin_argument *arguments; /* as written, so those that go by place come first */
    size_t argument_count;
} tocsin_call;

/* A table of them ends with all zeroes. */
typedef struct tocsin_verb {
    const char *name;
    tocsin_result (*run)(const tocsin_call *call);
    const tocsin_field *fields; /* its own; may be NULL */
    const tocsin_call_row *row; /* a call whose fields it has too, with `as` if that starts a sound; may be NULL */
    const char *const *without; /* the keywords or labels of those of them that it lacks, then NULL; may be NULL */
    tocsin_type_id also;        /* a struct whose fields it has too, or TOCSIN_TYPE_VOID */
    bool is_setup;              /* where it opens a scene, it runs before the clock starts */
} tocsin_verb;

#define TOCSIN_FIELDS(...) .fields = ((const tocsin_field[]){__VA_ARGS__, {0}})
#define TOCSIN_ROW(call) .row = (&tocsin_call_rows[TOCSIN_CALL_##call])
#define TOCSIN_WITHOUT(...) .without = ((const char *const[]){__VA_ARGS__, NULL})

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

#endif
