/* The grammar of a verb. The reader, its messages and its suggestions follow from a verb's fields. */
#ifndef TOCSIN_SCENE_FIELDS_H
#define TOCSIN_SCENE_FIELDS_H

#include "tocsin/space.h"

/* Each comment names the member of tocsin_argument that holds the value. */
typedef enum tocsin_field_kind {
    TOCSIN_FIELD_TEXT,       /* text */
    TOCSIN_FIELD_TEXTS,      /* texts: all the rest of the line, which may be nothing, and then NULL */
    TOCSIN_FIELD_TERMS,      /* text: every following word that holds `=` */
    TOCSIN_FIELD_WORD,       /* number: the place of the word among those of the label, which `|` parts */
    TOCSIN_FIELD_NUMBER,     /* number, within a float's range */
    TOCSIN_FIELD_WHOLE,      /* number, within uint32_t's */
    TOCSIN_FIELD_USER_VALUE, /* user_value */
    TOCSIN_FIELD_GAIN,       /* number, linear */
    TOCSIN_FIELD_PITCH,      /* number, a rate */
    TOCSIN_FIELD_SECONDS,    /* number */
    TOCSIN_FIELD_FRAME,      /* frame, of the scene */
    TOCSIN_FIELD_PAIR,       /* vector, with no z */
    TOCSIN_FIELD_VECTOR,     /* vector */
    TOCSIN_FIELD_NAME,       /* named, which need not stand for anything yet */
    TOCSIN_FIELD_SOUND,      /* named; the line runs only if it stands for a sound */
    TOCSIN_FIELD_EMITTER,    /* named; the line runs only if it stands for an emitter */
    TOCSIN_FIELD_TARGET,     /* target; the line runs only if there is one */
} tocsin_field_kind;

/* A list of them ends with all zeroes. */
typedef struct tocsin_field {
    const char *keyword; /* NULL for one that goes by its place after the verb */
    const char *label;   /* for the value, in messages: "X Y Z" */
    tocsin_field_kind kind;
    bool required;
} tocsin_field;

#define TOCSIN_NEEDS(label, kind)                                                                                      \
    { NULL, label, TOCSIN_FIELD_##kind, true }
#define TOCSIN_TAKES(label, kind)                                                                                      \
    { NULL, label, TOCSIN_FIELD_##kind, false }
#define TOCSIN_OPTION(keyword, label, kind)                                                                            \
    { keyword, label, TOCSIN_FIELD_##kind, false }

#define TOCSIN_OUTPUT_WORDS "stereo|mono|5.1|7.1|headphones"
#define TOCSIN_FORMAT_WORDS "encoded|u8|s16|float"
#define TOCSIN_LISTENER_WORDS "0|1|2|3"
_Static_assert(sizeof TOCSIN_LISTENER_WORDS / 2 == TOCSIN_MAX_LISTENERS, "each listener has its word");

#endif
