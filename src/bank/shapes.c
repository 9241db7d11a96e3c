#include "bank/shapes.h"

#include "bank/mix.h"
#include "bank/words.h"
#include "base/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define REFUSE(failure, ...) (!tocsin_failure_set(failure, TOCSIN_ERROR_DATA, __VA_ARGS__))

/* Takes the next run of characters that are neither blanks nor `;`, and cuts it at a colon. False if there is none. */
static bool next_item(const char **text, char *item, size_t item_bytes, char **after_colon) {
    const char *start = tocsin_skip_blanks(*text), *end = start;
    while (*end && *end != ';' && !tocsin_blank_bytes(end))
        end++;
    *text = end;
    snprintf(item, item_bytes, "%.*s",
             (int)TOCSIN_MIN((size_t)(end - start - (end > start && end[-1] == ',')), item_bytes - 1), start);
    *after_colon = strrchr(item, ':');
    if (*after_colon)
        *(*after_colon)++ = '\0';
    return end > start;
}

static bool read_amount(tocsin_key key, const char *text, float *amount, tocsin_failure *failure) {
    tocsin_value value;
    if (!tocsin_value_parse(key, text, &value, failure))
        return false;
    const bool is_range = tocsin_keys[key].field == TOCSIN_FIELD_RANGE;
    *amount = is_range ? value.range.low : (float)value.number;
    if ((is_range && value.range.low != value.range.high) ||
        (tocsin_keys[key].kind == TOCSIN_VALUE_HERTZ && *amount == 0))
        return REFUSE(failure, "a point or a send takes one value, not \"%.48s\"", text);
    return true;
}

void tocsin_shape_refuse_name(tocsin_element element, const char *name, const char *nearest, tocsin_failure *failure) {
    tocsin_failure_set(failure, TOCSIN_ERROR_NOT_FOUND, "there is no <%s> \"%.80s\"" TOCSIN_HINT,
                       tocsin_elements[element].name, name, TOCSIN_HINT_OF(nearest));
}

static bool read_points(const tocsin_key_row *row, const char **text, tocsin_curve *curve, tocsin_failure *failure) {
    char item[128], *output = NULL;
    for (curve->count = 0; next_item(text, item, sizeof item, &output); curve->count++) {
        double input = 0;
        const char *end = tocsin_read_number(item, &input);
        if (!output || !end || *end || fabs(input) > 1e30)
            return REFUSE(failure, "%s takes points such as 0.5:1, with no blank in one, and not \"%.48s\"", row->name,
                          item);
        if (curve->count == TOCSIN_MAX_POINTS)
            return REFUSE(failure, "a curve has at most %d points", TOCSIN_MAX_POINTS);
        if (curve->count && (float)input < curve->inputs[curve->count - 1])
            return REFUSE(failure, "the points of %s must rise, and %.48s is less than the one before", row->name,
                          item);
        curve->inputs[curve->count] = (float)input;
        if (!read_amount(row->drives, output, &curve->outputs[curve->count], failure))
            return false;
    }
    return curve->count ||
           REFUSE(failure, "%s needs points after its parameter, as in \"speed 0:0.5 10:1\"", row->name);
}

static bool read_curves(tocsin_key key, const char *text, const tocsin_name_finder *finder, tocsin_curves *curves,
                        tocsin_failure *failure) {
    const tocsin_key_row *row = &tocsin_keys[key];
    char name[128], *point = NULL;
    for (curves->count = 0; *(text = tocsin_skip_blanks(text)); text += *text == ';') {
        if (!next_item(&text, name, sizeof name, &point))
            continue;
        if (point)
            return REFUSE(failure, "%s begins with a parameter, as in \"speed 0:0.5 10:1\"", row->name);
        if (curves->count == TOCSIN_MAX_CURVES)
            return REFUSE(failure, "%s has at most %d curves", row->name, TOCSIN_MAX_CURVES);
        tocsin_curve *curve = &curves->items[curves->count++];
        if (!read_points(row, &text, curve, failure) ||
            (finder && !(curve->parameter = finder->find(finder->user, TOCSIN_ELEMENT_PARAMETER, name, failure))))
            return false;
    }
    return true;
}

static bool read_sends(const char *text, const tocsin_name_finder *finder, tocsin_sends *sends,
                       tocsin_failure *failure) {
    char name[128], *level = NULL;
    for (sends->count = 0; *(text = tocsin_skip_blanks(text)); text += *text == ';') {
        if (!next_item(&text, name, sizeof name, &level))
            continue;
        if (sends->count == TOCSIN_MAX_SENDS)
            return REFUSE(failure, "there may be at most %d sends", TOCSIN_MAX_SENDS);
        if (!read_amount(TOCSIN_KEY_GAIN, level ? level : "1", &sends->gains[sends->count], failure) ||
            (finder && !(sends->buses[sends->count] = finder->find(finder->user, TOCSIN_ELEMENT_BUS, name, failure))))
            return false;
        sends->count++;
    }
    return true;
}

bool tocsin_shape_read(tocsin_key key, const char *text, const tocsin_name_finder *finder, void *room,
                       tocsin_failure *failure) {
    return tocsin_keys[key].kind == TOCSIN_VALUE_SENDS ? read_sends(text, finder, room, failure)
                                                       : read_curves(key, text, finder, room, failure);
}

bool tocsin_value_read(tocsin_key key, const char *text, tocsin_value *value, tocsin_failure *failure) {
    union {
        tocsin_curves curves;
        tocsin_sends sends;
    } room;
    return tocsin_value_parse(key, text, value, failure) &&
           (tocsin_keys[key].kind < TOCSIN_VALUE_CURVES || tocsin_shape_read(key, value->text, NULL, &room, failure));
}
