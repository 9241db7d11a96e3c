/* The rows of keys.def and elements.def, and the values that keys take, as text and as fields. Any thread. */
#ifndef TOCSIN_BANK_KEYS_H
#define TOCSIN_BANK_KEYS_H

#include "bank/definitions.h"
#include "base/export.h"

#define TOCSIN_IN(element) ((uint64_t)1 << (element))
_Static_assert(TOCSIN_ELEMENT_COUNT <= 64, "a set of elements must fit 64 bits");

typedef enum tocsin_value_kind {
    TOCSIN_VALUE_NUMBER,
    TOCSIN_VALUE_WHOLE,
    TOCSIN_VALUE_GAIN,
    TOCSIN_VALUE_PITCH,
    TOCSIN_VALUE_SECONDS,
    TOCSIN_VALUE_HERTZ,
    TOCSIN_VALUE_DECIBELS, /* held in dB */
    TOCSIN_VALUE_METRE,
    TOCSIN_VALUE_TIME,
    TOCSIN_VALUE_TRIPLE,
    TOCSIN_VALUE_WORD,
    /* The rest are held as text. */
    TOCSIN_VALUE_TEXT,
    TOCSIN_VALUE_NAME, /* of a definition, or "" for none */
    TOCSIN_VALUE_CONDITIONS,
    TOCSIN_VALUE_CURVES,
    TOCSIN_VALUE_SENDS,
} tocsin_value_kind;

typedef enum tocsin_field_type {
    TOCSIN_FIELD_OTHER,
    TOCSIN_FIELD_BOOL,
    TOCSIN_FIELD_FLOAT,
    TOCSIN_FIELD_DOUBLE,
    TOCSIN_FIELD_RANGE,
} tocsin_field_type;

/* A `least` or `most` of this size or more only keeps arithmetic finite, and is not told to a designer. */
#define TOCSIN_VAST_BOUND 1e12

typedef struct tocsin_key_row {
    const char *name, *help;
    const char *words; /* those that it takes, parted by blanks; or, for a triple or a text, what it holds */
    double least, most;
    tocsin_value_kind kind;
    tocsin_element names; /* the kind of definition that a name is of */
    uint64_t elements;    /* those that take it, by TOCSIN_IN; for NAME_by, ask tocsin_key_elements */
    bool is_fixed;        /* it is a number that takes no curve */
    bool has_zero;        /* 0 is a value of its own, so `none` is held as -1 */

    /* Of a property. */
    tocsin_field_type field;
    const char *fallback; /* the default; NULL for an attribute that is not a property */
    size_t offset, bytes;
} tocsin_key_row;

typedef enum tocsin_naming {
    TOCSIN_NAMELESS,
    TOCSIN_NAMED,      /* needs a `name` */
    TOCSIN_LABELLED,   /* may have one */
    TOCSIN_BY_CONTENT, /* its text is its name */
    TOCSIN_BY_PAIR,    /* its `from` and `to` make its name */
} tocsin_naming;

typedef struct tocsin_element_row {
    const char *name, *help;
    uint64_t parents; /* by TOCSIN_IN */
    tocsin_naming naming;
} tocsin_element_row;

TOCSIN_SHARED_DATA extern const tocsin_key_row tocsin_keys[TOCSIN_KEY_AND_CURVE_COUNT];
TOCSIN_SHARED_DATA extern const tocsin_element_row tocsin_elements[TOCSIN_ELEMENT_COUNT];

/* The elements that take a key, by TOCSIN_IN. None takes the NAME_by of what has no curves. */
uint64_t tocsin_key_elements(tocsin_key key);

/* The NAME of a NAME_by. */
static inline tocsin_key tocsin_key_driven(tocsin_key by) {
    return (tocsin_key)(by - TOCSIN_KEY_COUNT);
}

/* False if the element takes no such key; `failure`, if given, then says where it belongs or what was meant. */
bool tocsin_key_find(tocsin_element element, const char *name, tocsin_key *key, tocsin_failure *failure);

/* A value that is text points into `text`, and has yet to be copied. */
bool tocsin_value_read(tocsin_key key, const char *text, tocsin_value *value, tocsin_failure *failure);
/* The same, but it leaves curves and sends unchecked. */
bool tocsin_value_parse(tocsin_key key, const char *text, tocsin_value *value, tocsin_failure *failure);
/* The same by a row that need not be in the table. */
bool tocsin_row_parse(const tocsin_key_row *row, const char *text, tocsin_value *value, tocsin_failure *failure);
/* One value as a point of a curve, or as the level of a send. */
typedef struct tocsin_amount {
    float value;         /* with no unit left */
    bool is_logarithmic; /* it was written in dB or semitones, and is held as a factor */
    bool in_frames;
} tocsin_amount;
/* Needs only the row's `name`, `kind`, `least` and `most`. */
bool tocsin_amount_read(const tocsin_key_row *row, const char *text, tocsin_amount *point, tocsin_failure *failure);
/* False, with a cause, for a 0 that is under the key's least, as in limit="0". It reads as `none`, which may be the
 * opposite of what was meant. */
bool tocsin_value_check_zero(tocsin_key key, const char *text, tocsin_failure *failure);
/* False, with a cause, for a curve of which only some points are in dB or semitones, so that it is joined as if none
 * were. */
bool tocsin_value_check_units(tocsin_key key, const char *text, tocsin_failure *failure);
/* Makes the value of a key that takes a number, a range, a word or seconds. */
bool tocsin_value_make(tocsin_key key, double low, double high, tocsin_value *value, tocsin_failure *failure);

/* Returns a text, not always in `text`, that reads back as the same value. */
#define TOCSIN_VALUE_BYTES 112
const char *tocsin_value_write(tocsin_key key, const tocsin_value *value, char text[TOCSIN_VALUE_BYTES]);

/* Sets the field of a property that is not held as text. */
void tocsin_value_store(tocsin_key key, const tocsin_value *value, tocsin_properties *properties);

/* The value of a property that is one number, whatever its field. A field that holds no range takes the top. */
typedef struct tocsin_number {
    tocsin_range range;
    bool in_frames;
} tocsin_number;
tocsin_number tocsin_number_of(const tocsin_properties *properties, tocsin_key key);
void tocsin_number_store(tocsin_number number, tocsin_key key, tocsin_properties *properties);

/* Which properties have been set. */
static inline void tocsin_mask_set(uint64_t mask[2], tocsin_key key) {
    mask[key / 64] |= (uint64_t)1 << key % 64;
}

static inline bool tocsin_mask_has(const uint64_t mask[2], tocsin_key key) {
    return mask[key / 64] >> key % 64 & 1;
}

/* Copies the properties that are in the mask. */
void tocsin_properties_overlay(tocsin_properties *under, const tocsin_properties *over, const uint64_t mask[2]);

/* The last three arguments of a message that ends with TOCSIN_HINT. */
#define TOCSIN_HINT "%s%s%s"
#define TOCSIN_HINT_START "; did you mean \""
#define TOCSIN_HINT_OF(name) (name) ? TOCSIN_HINT_START : "", (name) ? (name) : "", (name) ? "\"?" : ""

#endif
