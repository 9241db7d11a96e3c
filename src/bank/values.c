/* Values to and from text. */
#include "bank/conditions.h"
#include "bank/keys.h"
#include "bank/words.h"
#include "base/text.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct unit {
    const char *name;
    tocsin_value_kind kind;
} unit;

enum {
    NO_UNIT,
    DECIBELS,
    SEMITONES,
    MILLISECONDS,
    FILE_MILLISECONDS,
    FRAMES,
    KILOHERTZ,
};

static const unit units[] = {
    [DECIBELS] = {"dB", TOCSIN_VALUE_GAIN},
    [SEMITONES] = {"st", TOCSIN_VALUE_PITCH},
    [MILLISECONDS] = {"ms", TOCSIN_VALUE_SECONDS},
    [FILE_MILLISECONDS] = {"ms", TOCSIN_VALUE_TIME},
    [FRAMES] = {"f", TOCSIN_VALUE_TIME},
    [KILOHERTZ] = {"kHz", TOCSIN_VALUE_HERTZ},
    {"Hz", TOCSIN_VALUE_HERTZ},
    {"dB", TOCSIN_VALUE_DECIBELS},
    {"s", TOCSIN_VALUE_SECONDS},
    {"s", TOCSIN_VALUE_TIME},
};

typedef struct quantity {
    double number;
    size_t unit;
} quantity;

static bool says(const char *text, const char *word) {
    return tocsin_span_is(tocsin_trim(text, strlen(text)), (tocsin_span){word, strlen(word)});
}

static bool may_be_none(const tocsin_key_row *row) {
    return row->kind == TOCSIN_VALUE_CURVES || (row->fallback && strcmp(row->fallback, "none") == 0);
}

static bool may_be_unbounded(const tocsin_key_row *row) {
    return row->fallback && strcmp(row->fallback, "unbounded") == 0;
}

static bool is_whole(const tocsin_key_row *row) {
    return row->kind == TOCSIN_VALUE_WHOLE || row->kind == TOCSIN_VALUE_METRE || row->kind == TOCSIN_VALUE_WORD;
}

/* Empty if the list has no such place. */
static tocsin_span word_at(const char *list, double place) {
    tocsin_span word;
    for (int at = 0; tocsin_next_word(&list, &word); at++)
        if (at == place)
            return word;
    return (tocsin_span){"", 0};
}

static const char *write_number(const tocsin_key_row *row, double number, char text[TOCSIN_NUMBER_BYTES]) {
    const bool is_wide = is_whole(row) || row->field == TOCSIN_FIELD_DOUBLE || row->kind == TOCSIN_VALUE_TIME ||
                         !(fabs(number) <= FLT_MAX);
    return is_wide ? tocsin_write_double(number, text) : tocsin_write_float((float)number, text);
}

/* ---- Reading ---- */

static bool refuse(const tocsin_key_row *row, const char *text, tocsin_failure *failure) {
    static const char *const wanted[] = {
        [TOCSIN_VALUE_NUMBER] = "a number",
        [TOCSIN_VALUE_WHOLE] = "a whole number",
        [TOCSIN_VALUE_GAIN] = "a level such as 0.5 or -6dB",
        [TOCSIN_VALUE_PITCH] = "a rate such as 1.5, or semitones such as -2st",
        [TOCSIN_VALUE_SECONDS] = "seconds",
        [TOCSIN_VALUE_HERTZ] = "a frequency such as 800 or 4kHz",
        [TOCSIN_VALUE_DECIBELS] = "decibels",
        [TOCSIN_VALUE_METRE] = "beats in a bar, such as 3 or 3/4",
        [TOCSIN_VALUE_TIME] = "seconds, or whole frames such as 4410f",
        [TOCSIN_VALUE_TRIPLE] = "three numbers parted by blanks",
    };
    char pointed[48] = "";
    const char *hint = NULL;
    const bool takes_points = !is_whole(row) && (row->kind != TOCSIN_VALUE_TRIPLE || strchr(text, ' '));
    if (takes_points && strchr(text, ',') && tocsin_span_copy(tocsin_trim(text, strlen(text)), pointed, sizeof pointed))
        for (char *comma = strchr(pointed, ','); comma; comma = strchr(comma + 1, ','))
            if (comma[1] >= '0' && comma[1] <= '9') {
                *comma = '.';
                hint = pointed;
            }
    const bool ranged = row->field == TOCSIN_FIELD_RANGE;
    const char *cause = hint                            ? ": decimals take a point, not a comma"
                        : !ranged && strstr(text, "..") ? ": it cannot be a range"
                                                        : "";
    tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "%s takes %s%s, not \"%.48s\"%s" TOCSIN_HINT, row->name,
                       row->kind < TOCSIN_COUNT(wanted) ? wanted[row->kind] : "another value",
                       ranged && !hint ? ", or a range a..b" : "", text, cause, TOCSIN_HINT_OF(hint));
    return false;
}

static bool is_in_bounds(const tocsin_key_row *row, double number) {
    const bool fits = row->kind == TOCSIN_VALUE_WORD ? word_at(row->words, number).length > 0
                                                     : number >= row->least && number <= row->most;
    return fits && (!is_whole(row) || number == floor(number));
}

static bool is_allowed(const tocsin_key_row *row, double number) {
    return is_in_bounds(row, number) || (number == 0 && may_be_none(row));
}

/* `given` is how `number` was spelt, and `hint` what may have been meant, or NULL. */
static bool refuse_bounds(const tocsin_key_row *row, double number, const char *given, const char *hint,
                          tocsin_failure *failure) {
    char least[TOCSIN_NUMBER_BYTES], most[TOCSIN_NUMBER_BYTES];
    tocsin_write_double(row->least, least);
    tocsin_write_double(row->most, most);
    if (row->most < TOCSIN_VAST_BOUND)
        tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "%s must be %sfrom %s to %s, not %.48s" TOCSIN_HINT, row->name,
                           is_whole(row) ? "a whole number " : "", least, most, given, TOCSIN_HINT_OF(hint));
    else if (number < row->least && row->least > -TOCSIN_VAST_BOUND)
        tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "%s must be %s or more, not %.48s", row->name, least, given);
    else
        tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "%s cannot be so large", row->name);
    return false;
}

static bool check_number(const tocsin_key_row *row, double number, tocsin_failure *failure) {
    char given[TOCSIN_NUMBER_BYTES];
    return is_allowed(row, number) || refuse_bounds(row, number, write_number(row, number, given), NULL, failure);
}

static bool make_value(const tocsin_key_row *row, double low, double high, tocsin_value *value,
                       tocsin_failure *failure) {
    if (!check_number(row, low, failure) || !check_number(row, high, failure))
        return false;
    if (low > high || (low < high && row->field != TOCSIN_FIELD_RANGE)) {
        char from[TOCSIN_NUMBER_BYTES], to[TOCSIN_NUMBER_BYTES];
        tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "%s cannot be the range %s..%s", row->name,
                           write_number(row, low, from), write_number(row, high, to));
        return false;
    }
    memset(value, 0, sizeof *value);
    if (row->field == TOCSIN_FIELD_RANGE)
        value->range = (tocsin_range){(float)low, (float)high};
    else if (row->kind == TOCSIN_VALUE_TIME)
        value->time.value = low;
    else
        value->number = low;
    return true;
}

bool tocsin_value_make(tocsin_key key, double low, double high, tocsin_value *value, tocsin_failure *failure) {
    return make_value(&tocsin_keys[key], low, high, value, failure);
}

/* Returns where the number, its unit and the blanks after them end; NULL if there is no number. */
static const char *read_quantity(const tocsin_key_row *row, const char *text, quantity *read) {
    text = tocsin_read_number(tocsin_skip_blanks(text), &read->number);
    if (!text)
        return NULL;
    text = tocsin_skip_blanks(text);
    for (read->unit = NO_UNIT + 1; read->unit < TOCSIN_COUNT(units); read->unit++)
        if (units[read->unit].kind == row->kind && tocsin_name_starts(text, units[read->unit].name))
            return tocsin_skip_blanks(text + strlen(units[read->unit].name));
    read->unit = NO_UNIT;
    return text;
}

static double plain(quantity given) {
    switch (given.unit) {
    case DECIBELS:
        return pow(10, given.number / 20);
    case SEMITONES:
        return exp2(given.number / 12);
    case KILOHERTZ:
        return given.number * 1000;
    case MILLISECONDS:
    case FILE_MILLISECONDS:
        return given.number / 1000;
    default:
        return given.number;
    }
}

/* The unit that would bring bare numbers within bounds, as `dB` does a gain of -6; NULL if there is none. */
static const char *missing_unit(const tocsin_key_row *row, quantity low, quantity high) {
    for (size_t i = NO_UNIT + 1; !low.unit && !high.unit && i < TOCSIN_COUNT(units); i++)
        if (units[i].kind == row->kind && is_in_bounds(row, plain((quantity){low.number, i})) &&
            is_in_bounds(row, plain((quantity){high.number, i})))
            return units[i].name;
    return NULL;
}

static bool refuse_quantities(const tocsin_key_row *row, const char *text, quantity low, quantity high,
                              tocsin_failure *failure) {
    const tocsin_span trimmed = tocsin_trim(text, strlen(text));
    const char *missing = missing_unit(row, low, high);
    char given[48], hint[64];
    snprintf(given, sizeof given, "%.*s", (int)TOCSIN_MIN(trimmed.length, sizeof given), trimmed.text);
    snprintf(hint, sizeof hint, "%s%s", given, missing ? missing : "");
    return refuse_bounds(row, plain(low), given, missing ? hint : NULL, failure);
}

static bool read_numbers(const tocsin_key_row *row, const char *text, tocsin_value *value, tocsin_failure *failure) {
    quantity low = {0}, note = {0};
    const char *end = read_quantity(row, text, &low), *dots = NULL;
    quantity high = low;
    if (end && row->field == TOCSIN_FIELD_RANGE && end[0] == '.' && end[1] == '.' && end[2] != '.') {
        dots = end;
        end = read_quantity(row, end + 2, &high);
        low.unit = low.unit ? low.unit : high.unit; /* -6..0dB */
    } else if (end && row->kind == TOCSIN_VALUE_METRE && *end == '/') {
        end = read_quantity(row, end + 1, &note);
    }
    if (!end || *end || (low.unit == FRAMES && low.number != floor(low.number)))
        return refuse(row, text, failure);
    if (dots && plain(low) > plain(high)) {
        tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "the range of %s is reversed; did you mean \"%.48s..%.*s\"?",
                           row->name, dots + 2, (int)TOCSIN_MIN(dots - text, 48), text);
        return false;
    }
    /* The shortest text of the largest float is a little over it. */
    const double from = plain(low) > FLT_MAX && plain(low) < FLT_MAX * (1 + 2e-8) ? FLT_MAX : plain(low);
    const double to = dots ? plain(high) : from;
    if (!is_allowed(row, from) || !is_allowed(row, to))
        return refuse_quantities(row, text, low, high, failure);
    if (!make_value(row, from, to, value, failure))
        return false;
    if (low.unit == FRAMES)
        value->time.in_frames = true;
    return true;
}

static bool read_triple(const tocsin_key_row *row, const char *text, tocsin_value *value, tocsin_failure *failure) {
    float parts[3];
    const char *at = text;
    for (size_t i = 0; i < 3; i++) {
        double number = 0;
        at = tocsin_read_number(tocsin_skip_blanks(at), &number);
        if (at && i < 2 && at[0] == ',' && tocsin_blank_bytes(at + 1))
            at++;
        if (!at || (i < 2 ? !tocsin_blank_bytes(at) : *tocsin_skip_blanks(at) != '\0'))
            return refuse(row, text, failure);
        if (!check_number(row, number, failure))
            return false;
        parts[i] = (float)number;
    }
    value->triple = (tocsin_vec3){parts[0], parts[1], parts[2]};
    return true;
}

static bool find_word(const char *list, tocsin_span wanted, double *place) {
    tocsin_span word;
    for (int at = 0; tocsin_next_word(&list, &word); at++) {
        *place = at;
        if (tocsin_span_is(word, wanted))
            return true;
    }
    return false;
}

static bool read_word(const tocsin_key_row *row, const char *text, tocsin_value *value, tocsin_failure *failure) {
    const tocsin_span given = tocsin_trim(text, strlen(text));
    if (find_word(row->words, given, &value->number))
        return true;
    if (tocsin_name_starts(row->words, "no yes") && find_word("n y false true 0 1 off on", given, &value->number)) {
        value->number = fmod(value->number, 2);
        return true;
    }
    char list[128];
    snprintf(list, sizeof list, "%s", row->words);
    const size_t length = strlen(list);
    for (char *blank = strchr(list, ' '); blank; blank = strchr(blank + 1, ' '))
        *blank = '\0';
    tocsin_nearest nearest = {.wanted = text};
    for (const char *word = list; word < list + length; word += strlen(word) + 1)
        tocsin_nearest_offer(&nearest, word);
    tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "%s takes one of \"%s\", not \"%.48s\"" TOCSIN_HINT, row->name,
                       row->words, text, TOCSIN_HINT_OF(nearest.best));
    return false;
}

static bool check_terms(const tocsin_key_row *row, const char *text, tocsin_failure *failure) {
    if (row == &tocsin_keys[TOCSIN_KEY_CONDITIONS]) {
        tocsin_conditions conditions = {0};
        if (tocsin_conditions_read(&conditions, text, failure) != TOCSIN_OK)
            return false;
    }
    tocsin_term term;
    for (int count = 1; tocsin_next_term(&text, &term, failure); count++)
        if (count > TOCSIN_MAX_CONDITIONS)
            return !tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT, "%s has more than %d terms", row->name,
                                       TOCSIN_MAX_CONDITIONS);
    return failure->result == TOCSIN_OK;
}

bool tocsin_value_parse(tocsin_key key, const char *text, tocsin_value *value, tocsin_failure *failure) {
    return tocsin_row_parse(&tocsin_keys[key], text, value, failure);
}

bool tocsin_row_parse(const tocsin_key_row *row, const char *text, tocsin_value *value, tocsin_failure *failure) {
    const bool none = may_be_none(row) && says(text, "none");
    memset(value, 0, sizeof *value);
    if (row->kind >= TOCSIN_VALUE_TEXT) {
        value->text = none ? "" : text;
        return row->kind != TOCSIN_VALUE_CONDITIONS || check_terms(row, text, failure);
    }
    if (none && row->kind == TOCSIN_VALUE_TIME)
        value->time.value = -1;
    if (none && row->has_zero && row->field == TOCSIN_FIELD_RANGE)
        value->range = (tocsin_range){-1, -1};
    else if (none && row->has_zero)
        value->number = -1;
    if (none)
        return true;
    if (may_be_unbounded(row) && says(text, "unbounded"))
        return make_value(row, FLT_MAX, FLT_MAX, value, failure);
    if (row->kind == TOCSIN_VALUE_WORD)
        return read_word(row, text, value, failure);
    if (row->kind == TOCSIN_VALUE_TRIPLE)
        return read_triple(row, text, value, failure);
    return read_numbers(row, text, value, failure);
}

bool tocsin_amount_read(const tocsin_key_row *row, const char *text, tocsin_amount *point, tocsin_failure *failure) {
    const tocsin_key_row single = {.name = row->name, .kind = row->kind, .least = row->least, .most = row->most};
    quantity given = {0};
    const char *end = read_quantity(row, text, &given);
    if (strstr(text, "..") || says(text, "none"))
        return !tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "a point or a send takes one value, not \"%.48s\"",
                                   text);
    if (!end || *end || (given.unit == FRAMES && given.number != floor(given.number)))
        return refuse(&single, text, failure);
    if (!is_in_bounds(row, plain(given)))
        return refuse_quantities(&single, text, given, given, failure);
    *point =
        (tocsin_amount){(float)plain(given), given.unit == DECIBELS || given.unit == SEMITONES, given.unit == FRAMES};
    return true;
}

bool tocsin_value_check_zero(tocsin_key key, const char *text, tocsin_failure *failure) {
    const tocsin_key_row *row = &tocsin_keys[key];
    quantity given = {0};
    const char *end = row->least > 0 && may_be_none(row) ? read_quantity(row, text, &given) : NULL;
    if (!end || *end || given.number != 0)
        return true;
    char least[TOCSIN_NUMBER_BYTES];
    tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "%s=\"0\" is read as \"none\": write that, or else %s or more",
                       row->name, tocsin_write_double(row->least, least));
    return false;
}

/* ---- Writing ---- */

const char *tocsin_value_write(tocsin_key key, const tocsin_value *value, char text[TOCSIN_VALUE_BYTES]) {
    const tocsin_key_row *row = &tocsin_keys[key];
    char a[TOCSIN_NUMBER_BYTES], b[TOCSIN_NUMBER_BYTES], c[TOCSIN_NUMBER_BYTES];
    if (row->kind >= TOCSIN_VALUE_TEXT)
        return !*value->text && may_be_none(row) ? "none" : value->text;
    if (row->kind == TOCSIN_VALUE_WORD)
        return tocsin_span_copy(word_at(row->words, value->number), text, TOCSIN_VALUE_BYTES);
    if (row->kind == TOCSIN_VALUE_TRIPLE) {
        snprintf(text, TOCSIN_VALUE_BYTES, "%s %s %s", write_number(row, value->triple.x, a),
                 write_number(row, value->triple.y, b), write_number(row, value->triple.z, c));
    } else if (row->kind == TOCSIN_VALUE_TIME) {
        if (value->time.value < 0)
            return "none";
        snprintf(text, TOCSIN_VALUE_BYTES, "%s%s", write_number(row, value->time.value, a),
                 value->time.in_frames ? "f" : "");
    } else if (row->field == TOCSIN_FIELD_RANGE && value->range.low < value->range.high) {
        snprintf(text, TOCSIN_VALUE_BYTES, "%s..%s", write_number(row, value->range.low, a),
                 write_number(row, value->range.high, b));
    } else {
        const double number = row->field == TOCSIN_FIELD_RANGE ? value->range.low : value->number;
        if (number == (row->has_zero ? -1 : 0) && may_be_none(row))
            return "none";
        return number == FLT_MAX && may_be_unbounded(row) ? "unbounded" : write_number(row, number, text);
    }
    return text;
}
