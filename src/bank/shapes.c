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

void tocsin_shape_refuse_name(tocsin_element element, const char *name, const char *nearest, tocsin_failure *failure) {
    tocsin_failure_set(failure, TOCSIN_ERROR_NOT_FOUND, "there is no <%s> \"%.80s\"" TOCSIN_HINT,
                       tocsin_elements[element].name, name, TOCSIN_HINT_OF(nearest));
}

/* ---- Curves ---- */

/* Fainter than can be heard, and yet such that the ratio of any two levels is finite. */
#define FAINTEST 1e-30F

/* One `NAME_by` that is being read. */
typedef struct reading {
    const tocsin_key_row *row; /* of its points */
    const char *name;          /* NAME */
    const char *text;          /* what is left */
    size_t point_count, frame_count;
    tocsin_failure *failure;
} reading;

static bool read_point(reading *job, const char *input_text, const char *output_text, tocsin_curve *curve,
                       size_t *logarithmic_count) {
    double input = 0;
    const char *end = tocsin_read_number(input_text, &input);
    const bool is_in_db = end && tocsin_name_equals(end, "dB");
    input = is_in_db ? fmax(pow(10, input / 20), FAINTEST) : input;
    if (!output_text || !end || (*end && !is_in_db) || fabs(input) > 1e30) {
        tocsin_nearest nearest = {.wanted = input_text};
        tocsin_nearest_offer(&nearest, "power");
        tocsin_nearest_offer(&nearest, "linear");
        return REFUSE(job->failure,
                      "%s_by takes points such as 0.5:1, with no blank in one, and not \"%.48s\"" TOCSIN_HINT,
                      job->name, input_text, TOCSIN_HINT_OF(curve->count ? NULL : nearest.best));
    }
    if (curve->count == TOCSIN_MAX_POINTS)
        return REFUSE(job->failure, "a curve has at most %d points", TOCSIN_MAX_POINTS);
    if (curve->count && (float)input < curve->inputs[curve->count - 1])
        return REFUSE(job->failure, "the points of %s_by must rise, and %.48s is less than the one before", job->name,
                      input_text);
    tocsin_amount point;
    if (!tocsin_amount_read(job->row, output_text, &point, job->failure))
        return false;
    curve->has_inputs_in_db = is_in_db && (curve->has_inputs_in_db || !curve->count);
    curve->inputs[curve->count] = (float)input;
    curve->outputs[curve->count++] = point.value;
    *logarithmic_count += point.is_logarithmic;
    job->frame_count += point.in_frames;
    job->point_count++;
    return true;
}

/* All that follows the name of a curve's parameter. */
static bool read_curve(reading *job, tocsin_curve *curve) {
    char item[128], *output = NULL;
    bool has_item = next_item(&job->text, item, sizeof item, &output);
    const bool says_power = !output && tocsin_name_equals(item, "power");
    const bool says_join = says_power || (!output && tocsin_name_equals(item, "linear"));
    if (says_power && job->row->kind != TOCSIN_VALUE_GAIN)
        return REFUSE(job->failure, "only a level can be joined at equal power, and %s is not one", job->name);
    if (says_join)
        has_item = next_item(&job->text, item, sizeof item, &output);
    *curve = (tocsin_curve){.join = says_power ? TOCSIN_JOIN_POWER : TOCSIN_JOIN_LINEAR};
    size_t logarithmic_count = 0;
    for (; has_item; has_item = next_item(&job->text, item, sizeof item, &output))
        if (!read_point(job, item, output, curve, &logarithmic_count))
            return false;
    if (!curve->count)
        return REFUSE(job->failure, "%s_by needs points after its parameter, as in \"speed 0:0.5 10:1\"", job->name);
    if (says_join)
        return true;
    curve->mixes_units = logarithmic_count && logarithmic_count < curve->count;
    if (logarithmic_count == curve->count || (job->row->kind == TOCSIN_VALUE_HERTZ && job->row->least > 0)) {
        curve->join = TOCSIN_JOIN_RATIO;
        for (uint32_t i = 0; i < curve->count; i++)
            curve->outputs[i] = fmaxf(curve->outputs[i], FAINTEST);
    }
    return true;
}

static void describe(const tocsin_key_row *row, tocsin_curves *curves) {
    const bool is_hertz = row->kind == TOCSIN_VALUE_HERTZ;
    const bool is_factor = row->kind == TOCSIN_VALUE_GAIN || row->kind == TOCSIN_VALUE_PITCH;
    curves->combining = is_factor                                    ? TOCSIN_COMBINE_PRODUCT
                        : is_hertz && strstr(row->name, "low_pass")  ? TOCSIN_COMBINE_LOWEST
                        : is_hertz && strstr(row->name, "high_pass") ? TOCSIN_COMBINE_HIGHEST
                                                                     : TOCSIN_COMBINE_SUM;
    static const tocsin_key stacking[] = {TOCSIN_KEY_GAIN, TOCSIN_KEY_PITCH, TOCSIN_KEY_DELAY, TOCSIN_KEY_LOW_PASS,
                                          TOCSIN_KEY_HIGH_PASS};
    curves->stacks = false;
    for (size_t i = 0; i < TOCSIN_COUNT(stacking); i++)
        curves->stacks |=
            row->kind == tocsin_keys[stacking[i]].kind && strcmp(row->name, tocsin_keys[stacking[i]].name) == 0;
    curves->drives = TOCSIN_KEY_COUNT;
    curves->use = TOCSIN_CURVES_FOLLOW;
    curves->is_whole = row->kind == TOCSIN_VALUE_WHOLE;
    curves->least = (float)row->least;
    curves->most = (float)row->most;
}

static bool read_curves(reading *job, const tocsin_name_finder *finder, tocsin_curves *curves) {
    char name[128], *point = NULL;
    describe(job->row, curves);
    for (curves->count = 0; *(job->text = tocsin_skip_blanks(job->text)); job->text += *job->text == ';') {
        if (!next_item(&job->text, name, sizeof name, &point))
            continue;
        if (point)
            return REFUSE(job->failure, "%s_by begins with a parameter, as in \"speed 0:0.5 10:1\"", job->name);
        if (curves->count == TOCSIN_MAX_CURVES)
            return REFUSE(job->failure, "%s_by has at most %d curves", job->name, TOCSIN_MAX_CURVES);
        tocsin_curve *curve = &curves->items[curves->count++];
        if (!read_curve(job, curve) ||
            (finder && !(curve->parameter = finder->find(finder->user, TOCSIN_ELEMENT_PARAMETER, name, job->failure))))
            return false;
    }
    curves->in_frames = job->frame_count != 0;
    return !job->frame_count || job->frame_count == job->point_count ||
           REFUSE(job->failure, "the points of %s_by must be all in seconds, or all in frames", job->name);
}

bool tocsin_curves_read(const tocsin_key_row *row, const char *text, const tocsin_name_finder *finder,
                        tocsin_curves *curves, tocsin_failure *failure) {
    return read_curves(&(reading){.row = row, .name = row->name, .text = text, .failure = failure}, finder, curves);
}

/* Times, counts of passes, and what is drawn from a range or belongs to a layer or a group, cannot change as a file
 * plays. */
static tocsin_curves_use use_of(tocsin_key key, const tocsin_curves *curves) {
    const tocsin_key_row *row = &tocsin_keys[key];
    if (curves->stacks && row->kind != TOCSIN_VALUE_SECONDS)
        return TOCSIN_CURVES_SHAPE;
    return row->kind == TOCSIN_VALUE_SECONDS || row->kind == TOCSIN_VALUE_TIME || key == TOCSIN_KEY_LOOPS ||
                   row->field == TOCSIN_FIELD_RANGE || !(row->elements & TOCSIN_IN(TOCSIN_ELEMENT_FILE))
               ? TOCSIN_CURVES_AT_START
               : TOCSIN_CURVES_FOLLOW;
}

static bool read_curves_of_key(tocsin_key driven, const char *text, const tocsin_name_finder *finder,
                               tocsin_curves *curves, tocsin_failure *failure) {
    const tocsin_key_row *row = &tocsin_keys[driven];
    reading job = {.row = row->kind == TOCSIN_VALUE_SENDS ? &tocsin_keys[TOCSIN_KEY_GAIN] : row,
                   .name = row->name,
                   .text = text,
                   .failure = failure};
    const bool is_read = read_curves(&job, finder, curves);
    curves->drives = driven;
    curves->use = use_of(driven, curves);
    return is_read;
}

/* ---- Sends ---- */

static bool read_sends(const char *text, const tocsin_name_finder *finder, tocsin_sends *sends,
                       tocsin_failure *failure) {
    char name[128], *level = NULL;
    for (sends->count = 0; *(text = tocsin_skip_blanks(text)); text += *text == ';') {
        if (!next_item(&text, name, sizeof name, &level))
            continue;
        if (sends->count == TOCSIN_MAX_SENDS)
            return REFUSE(failure, "there may be at most %d sends", TOCSIN_MAX_SENDS);
        tocsin_amount gain;
        if (!tocsin_amount_read(&tocsin_keys[TOCSIN_KEY_GAIN], level ? level : "1", &gain, failure) ||
            (finder && !(sends->buses[sends->count] = finder->find(finder->user, TOCSIN_ELEMENT_BUS, name, failure))))
            return false;
        sends->curves[sends->count] = NULL;
        sends->gains[sends->count++] = gain.value;
    }
    return true;
}

bool tocsin_shape_read(tocsin_key key, const char *text, const tocsin_name_finder *finder, void *room,
                       tocsin_failure *failure) {
    return tocsin_keys[key].kind == TOCSIN_VALUE_SENDS
               ? read_sends(text, finder, room, failure)
               : read_curves_of_key(tocsin_key_driven(key), text, finder, room, failure);
}

bool tocsin_value_read(tocsin_key key, const char *text, tocsin_value *value, tocsin_failure *failure) {
    union {
        tocsin_curves curves;
        tocsin_sends sends;
    } room;
    return tocsin_value_parse(key, text, value, failure) &&
           (tocsin_keys[key].kind < TOCSIN_VALUE_CURVES || tocsin_shape_read(key, value->text, NULL, &room, failure));
}

bool tocsin_value_check_units(tocsin_key key, const char *text, tocsin_failure *failure) {
    tocsin_curves curves;
    if (tocsin_keys[key].kind != TOCSIN_VALUE_CURVES || !tocsin_shape_read(key, text, NULL, &curves, failure))
        return true;
    for (uint32_t i = 0; i < curves.count; i++)
        if (curves.items[i].mixes_units)
            return REFUSE(failure,
                          "only some points of %s have a unit, so they are joined as plain factors: give it to all, or "
                          "write \"linear\" after the parameter",
                          tocsin_keys[key].name);
    return true;
}
