#include "bank/keys.h"

#include "base/text.h"

#include <float.h>
#include <string.h>

/* The words that the rows are written in. */
#define BOUNDED(what, low, high) .kind = TOCSIN_VALUE_##what, .least = (low), .most = (high)
#define NUMBER(low, high) BOUNDED(NUMBER, low, high)
#define WHOLE(low, high) BOUNDED(WHOLE, low, high)
#define GAIN(low, high) BOUNDED(GAIN, low, high)
#define PITCH(low, high) BOUNDED(PITCH, low, high)
#define SECONDS BOUNDED(SECONDS, 0, 1e6)
#define HERTZ BOUNDED(HERTZ, 10, 20000)
#define DECIBELS(low, high) BOUNDED(DECIBELS, low, high)
#define FROM_ZERO(values) values, .has_zero = true
#define FIXED(values) values, .is_fixed = true
#define SENDS .kind = TOCSIN_VALUE_SENDS, .words = "`bus:level`, up to four"
#define METRE BOUNDED(METRE, 1, 1000)
#define TIME BOUNDED(TIME, 0, 1e12)
#define TRIPLE(parts, low, high) BOUNDED(TRIPLE, low, high), .words = (parts)
#define WORDS(list) .kind = TOCSIN_VALUE_WORD, .words = (list)
#define FLAG WORDS("no yes")
#define TEXT(what) .kind = TOCSIN_VALUE_TEXT, .words = (what)
#define NAME_OF(element) .kind = TOCSIN_VALUE_NAME, .names = TOCSIN_ELEMENT_##element
#define CONDITIONS .kind = TOCSIN_VALUE_CONDITIONS
#define IN(element) TOCSIN_IN(TOCSIN_ELEMENT_##element)
#define GROUPS (IN(GROUP) | IN(PLAYLIST))
#define DOWN_TO_GROUP (IN(CLASS) | GROUPS)
#define DOWN_TO_LAYER (DOWN_TO_GROUP | IN(LAYER))
#define DOWN_TO_FILE (DOWN_TO_LAYER | IN(FILE) | IN(TRACK))

/* The elements whose numeric attributes take curves, as every numeric property does. */
#define CURVED_ELEMENTS (IN(BUS) | IN(SEND) | IN(NIGHT_MODE))

#define FIELD(member) (((tocsin_properties *)0)->member)
/* clang-format off */
#define TYPE_OF(member) _Generic(FIELD(member), bool: TOCSIN_FIELD_BOOL, float: TOCSIN_FIELD_FLOAT, \
    double: TOCSIN_FIELD_DOUBLE, tocsin_range: TOCSIN_FIELD_RANGE, default: TOCSIN_FIELD_OTHER)
/* clang-format on */

const tocsin_key_row tocsin_keys[TOCSIN_KEY_AND_CURVE_COUNT] = {
#define PROPERTY(id, spelling, values, member, initial, scope, meaning)                                                \
    {.name = (spelling),                                                                                               \
     .help = (meaning),                                                                                                \
     values,                                                                                                           \
     .elements = DOWN_TO_##scope,                                                                                      \
     .field = TYPE_OF(member),                                                                                         \
     .fallback = (initial),                                                                                            \
     .offset = offsetof(tocsin_properties, member),                                                                    \
     .bytes = sizeof FIELD(member)},
#define ATTRIBUTE(id, spelling, values, takers, meaning)                                                               \
    {.name = (spelling), .help = (meaning), values, .elements = (takers)},
#include "bank/keys.def"
#undef PROPERTY
#undef ATTRIBUTE

#define CURVES(spelling)                                                                                               \
    .name = spelling "_by", .help = "Curves by which `" spelling "` follows parameters.", .kind = TOCSIN_VALUE_CURVES, \
    .words = "`parameter x:y x:y`, with `;` before another"
#define PROPERTY(id, spelling, ...) {CURVES(spelling), .fallback = "none"},
#define ATTRIBUTE(id, spelling, ...) {CURVES(spelling)},
#include "bank/keys.def"
};

const tocsin_element_row tocsin_elements[TOCSIN_ELEMENT_COUNT] = {
#define ELEMENT(id, name, parents, naming, help) {name, help, parents, TOCSIN_##naming},
#include "bank/elements.def"
};

_Static_assert(TOCSIN_KEY_CLASS <= 128, "the properties, which come first, must fit a mask");
_Static_assert(sizeof(tocsin_order) == sizeof(int32_t), "words are stored as 32-bit numbers");

static bool is_one_number(const tocsin_key_row *row) {
    return row->kind < TOCSIN_VALUE_TRIPLE || row->kind == TOCSIN_VALUE_SENDS;
}

uint64_t tocsin_key_elements(tocsin_key key) {
    if (key < TOCSIN_KEY_COUNT)
        return tocsin_keys[key].elements;
    const tocsin_key_row *row = &tocsin_keys[tocsin_key_driven(key)];
    if (!is_one_number(row) || row->is_fixed)
        return 0;
    return row->fallback ? row->elements : row->elements & CURVED_ELEMENTS;
}

static void refuse_curves(tocsin_element element, const tocsin_key_row *row, tocsin_failure *failure) {
    if (row->is_fixed)
        tocsin_failure_set(failure, TOCSIN_ERROR_DATA,
                           "%s takes no curve: it sets the grid of the music, which must hold still", row->name);
    else if (is_one_number(row))
        tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "the %s of <%s> takes no curve", row->name,
                           tocsin_elements[element].name);
    else
        tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "%s takes no curve, since it is not one number", row->name);
}

static void refuse_key(tocsin_element element, const char *name, tocsin_failure *failure) {
    tocsin_nearest nearest = {.wanted = name};
    if (tocsin_elements[element].naming == TOCSIN_NAMED || tocsin_elements[element].naming == TOCSIN_LABELLED)
        tocsin_nearest_offer(&nearest, "name");
    for (tocsin_key key = 0; key < TOCSIN_KEY_AND_CURVE_COUNT; key++) {
        const tocsin_key_row *row = &tocsin_keys[key];
        const uint64_t elements = tocsin_key_elements(key);
        if (elements & TOCSIN_IN(element)) {
            tocsin_nearest_offer(&nearest, row->name);
        } else if (!tocsin_name_equals(row->name, name)) {
            continue;
        } else if ((TOCSIN_IN(element) & DOWN_TO_FILE) && (elements & IN(GROUP))) {
            tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "\"%s\" belongs on a group, not on a %s%s", row->name,
                               tocsin_elements[element].name,
                               element == TOCSIN_ELEMENT_CLASS ? "; did you mean \"parent\"?" : "");
            return;
        } else if (key >= TOCSIN_KEY_COUNT && (tocsin_keys[tocsin_key_driven(key)].elements & TOCSIN_IN(element))) {
            refuse_curves(element, &tocsin_keys[tocsin_key_driven(key)], failure);
            return;
        }
    }
    tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "<%s> has no property \"%.80s\"" TOCSIN_HINT,
                       tocsin_elements[element].name, name, TOCSIN_HINT_OF(nearest.best));
}

bool tocsin_key_find(tocsin_element element, const char *name, tocsin_key *key, tocsin_failure *failure) {
    const char first = (char)tocsin_fold(name[0]);
    for (*key = 0; *key < TOCSIN_KEY_AND_CURVE_COUNT; ++*key) {
        const tocsin_key_row *row = &tocsin_keys[*key];
        if (row->name[0] == first && (tocsin_key_elements(*key) & TOCSIN_IN(element)) &&
            tocsin_name_compare(row->name, name) == 0)
            return true;
    }
    if (failure)
        refuse_key(element, name, failure);
    return false;
}

static size_t field_bytes(const tocsin_key_row *row) {
    /* A triple may be three fields in a row. */
    return row->kind == TOCSIN_VALUE_TRIPLE ? sizeof(tocsin_vec3) : row->bytes;
}

void tocsin_value_store(tocsin_key key, const tocsin_value *value, tocsin_properties *properties) {
    const tocsin_key_row *row = &tocsin_keys[key];
    void *field = (char *)properties + row->offset;
    if (row->kind == TOCSIN_VALUE_TRIPLE || row->kind == TOCSIN_VALUE_TIME || row->field == TOCSIN_FIELD_RANGE ||
        row->field == TOCSIN_FIELD_DOUBLE)
        memcpy(field, value, field_bytes(row));
    else if (row->field == TOCSIN_FIELD_FLOAT)
        *(float *)field = (float)value->number;
    else if (row->field == TOCSIN_FIELD_BOOL)
        *(bool *)field = value->number != 0;
    else
        memcpy(field, &(int32_t){(int32_t)value->number}, sizeof(int32_t));
}

tocsin_number tocsin_number_of(const tocsin_properties *properties, tocsin_key key) {
    const tocsin_key_row *row = &tocsin_keys[key];
    const void *field = (const char *)properties + row->offset;
    if (row->field == TOCSIN_FIELD_RANGE)
        return (tocsin_number){*(const tocsin_range *)field, false};
    const tocsin_file_time *time = row->kind == TOCSIN_VALUE_TIME ? field : NULL;
    const float value = time                                ? (float)time->value
                        : row->field == TOCSIN_FIELD_FLOAT  ? *(const float *)field
                        : row->field == TOCSIN_FIELD_DOUBLE ? (float)*(const double *)field
                                                            : (float)*(const int32_t *)field;
    return (tocsin_number){{value, value}, time && time->in_frames};
}

void tocsin_number_store(tocsin_number number, tocsin_key key, tocsin_properties *properties) {
    tocsin_value value = {.number = number.range.high};
    if (tocsin_keys[key].field == TOCSIN_FIELD_RANGE)
        value.range = number.range;
    else if (tocsin_keys[key].kind == TOCSIN_VALUE_TIME)
        value.time = (tocsin_file_time){number.range.high, number.in_frames};
    tocsin_value_store(key, &value, properties);
}

void tocsin_properties_overlay(tocsin_properties *under, const tocsin_properties *over, const uint64_t mask[2]) {
    for (size_t word = 0; word < 2; word++) {
        const tocsin_key_row *row = &tocsin_keys[word * 64];
        for (uint64_t bits = mask[word]; bits; bits >>= 1, row++)
            if (bits & 1)
                memcpy((char *)under + row->offset, (const char *)over + row->offset, field_bytes(row));
    }
}
