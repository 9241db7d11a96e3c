#include "scene/words.h"

#include "base/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void tocsin_words_fail(const tocsin_words *words, const char *format, ...) {
    char message[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    const tocsin_location where = {words->scene->desc.path, words->line, words->items[words->next].column};
    tocsin_report(words->scene->context, TOCSIN_SEVERITY_ERROR, where, "%s", message);
}

bool tocsin_word_is(const tocsin_word *word, const char *keyword) {
    return !word->quoted && tocsin_name_compare(word->text, keyword) == 0;
}

static bool ends_line(char c) {
    return c == '\n' || c == '\r' || !c;
}

static bool ends_word(const char *at) {
    return (unsigned char)*at <= ' ' || tocsin_is_no_break_space(at);
}

/* Each returns where the word ends, or NULL if a quote is left open. */

/* Quotes inside a word, as in direction="0 0 1", hold blanks too, and stay for the engine to read. */
static char *skip_plain(char *at) {
    for (;; at++) {
        while ((unsigned char)*at > '"' && (unsigned char)*at < 0x80)
            at++;
        if (ends_word(at))
            return at;
        if (*at == '"') {
            at += 1 + strcspn(at + 1, "\"\r\n");
            if (*at != '"')
                return NULL;
        }
    }
}

/* A backslash parts folders, so a quote is escaped by doubling it. */
static char *unquote(char *at) {
    char *to = at++;
    for (; *at != '"' || *++at == '"'; at++) {
        if (ends_line(*at))
            return NULL;
        *to++ = *at;
    }
    *to = '\0';
    return at;
}

/* Returns NULL, or the mistake. `*rest` is left within the line, or at its end. */
static const char *find_words(tocsin_words *words, char **rest, char **ends) {
    char *const line = *rest, *at = line;
    const char *mistake = NULL;
    size_t count = 0;
    for (;; count++) {
        while (*at == ' ' || (ends_word(at) && !ends_line(*at)))
            at += 1 + tocsin_is_no_break_space(at);
        words->items[count] = (tocsin_word){at, (uint32_t)(at - line) + 1, *at == '"'};
        if (ends_word(at) || *at == '#')
            break;
        char *end = count == TOCSIN_MAX_WORDS ? NULL : *at == '"' ? unquote(at) : skip_plain(at);
        if (!end || !ends_word(end)) {
            mistake = count == TOCSIN_MAX_WORDS ? "a line holds 256 words at most"
                      : end                     ? "a blank must follow the closing quote"
                                                : "a quote is not closed on its line";
            at = end ? end : at;
            break;
        }
        at = ends[count] = end;
    }
    words->items[count].text = "";
    words->count = count;
    *rest = at;
    return mistake;
}

bool tocsin_words_split(tocsin_words *words, char **text) {
    char *ends[TOCSIN_MAX_WORDS], *at = *text;
    const char *mistake = find_words(words, &at, ends);
    if (!ends_line(*at))
        at += strcspn(at, "\r\n");
    *text = at + (*at == '\r' && at[1] == '\n' ? 2 : *at != '\0');
    /* Only now, since the last word's end may be the line's. */
    for (size_t i = 0, count = words->count; i < count; i++)
        *ends[i] = '\0';
    words->line++;
    words->next = mistake ? words->count : 0;
    if (mistake)
        tocsin_words_fail(words, "%s", mistake);
    return !mistake;
}

static bool expected(const tocsin_words *words, const char *what) {
    const char *text = words->items[words->next].text;
    const char *comma = strchr(text, ',');
    if (words->next == words->count)
        tocsin_words_fail(words, "the line ends where %s should follow", what);
    else if (comma && comma > text && comma[-1] >= '0' && comma[-1] <= '9')
        tocsin_words_fail(words, "expected %s, not \"%s\": decimals take a point, and blanks part numbers", what, text);
    else
        tocsin_words_fail(words, "expected %s, not \"%s\"", what, text);
    return false;
}

/* Reads the next word, without moving on, as a number that may end in `unit`. */
static inline bool peek_number(const tocsin_words *words, const char *unit, double *value, bool *has_unit) {
    const char *end = tocsin_read_number(words->items[words->next].text, value);
    *has_unit = end && *end;
    return end && (!*end || tocsin_name_compare(end, unit) == 0);
}

/* FLT_MAX, as it is written, is a little more than itself. */
static bool fits_float(double value) {
    return fabs(value) < 0x1.ffffffp127;
}

static bool read_number(tocsin_words *words, tocsin_field_kind kind, double *value) {
    bool has_unit = false;
    switch (kind) {
    case TOCSIN_FIELD_GAIN: {
        const bool read = peek_number(words, "dB", value, &has_unit);
        if (read && has_unit)
            *value = pow(10, *value / 20);
        return (read && *value >= 0 && fits_float(*value)) || expected(words, "a gain, such as 0.5 or -6dB");
    }
    case TOCSIN_FIELD_PITCH: {
        const bool read = peek_number(words, "st", value, &has_unit);
        if (read && has_unit)
            *value = exp2(*value / 12);
        return (read && *value > 0 && fits_float(*value)) || expected(words, "a pitch, such as 0.5 or -12st");
    }
    case TOCSIN_FIELD_WHOLE:
        return (peek_number(words, "", value, &has_unit) && *value >= 0 && *value <= UINT32_MAX &&
                *value == floor(*value)) ||
               expected(words, "a whole number");
    default:
        return (peek_number(words, "", value, &has_unit) && fits_float(*value)) || expected(words, "a number");
    }
}

static bool read_time(tocsin_words *words, tocsin_argument *argument) {
    double value = 0;
    bool in_frames = false;
    if (!peek_number(words, "f", &value, &in_frames) || value < 0 || (in_frames && value != floor(value)))
        return expected(words, "a time, such as 1.5 in seconds or 66150f in frames");
    const double rate_hz = words->scene->rate_hz, frames = in_frames ? value : value * rate_hz;
    if (frames > (double)tocsin_scene_most_frames(words->scene)) {
        tocsin_words_fail(words, "a time is %d hours at most", TOCSIN_MAX_SCENE_HOURS);
        return false;
    }
    if (argument->field->kind == TOCSIN_FIELD_FRAME)
        argument->frame = llround(frames);
    else
        argument->number = in_frames ? value / rate_hz : value;
    return true;
}

/* A double would lose its low bits. */
static bool read_user_value(tocsin_words *words, uint64_t *value) {
    const char *first = words->items[words->next].text, *at = first;
    for (*value = 0; *at >= '0' && *at <= '9' && *value <= (UINT64_MAX - (uint64_t)(*at - '0')) / 10; at++)
        *value = *value * 10 + (uint64_t)(*at - '0');
    if (at == first || *at)
        return expected(words, "a whole number of at most 64 bits");
    words->next++;
    return true;
}

static bool read_vector(tocsin_words *words, size_t count, tocsin_vec3 *vector) {
    double parts[3] = {0};
    for (size_t i = 0; i < count; i++, words->next++)
        if (!read_number(words, TOCSIN_FIELD_NUMBER, &parts[i]))
            return false;
    *vector = (tocsin_vec3){(float)parts[0], (float)parts[1], (float)parts[2]};
    return true;
}

static bool read_terms(tocsin_words *words, const char **terms) {
    size_t end = words->next, bytes = 0;
    for (; strchr(words->items[end].text, '='); end++)
        bytes += strlen(words->items[end].text) + 1;
    if (!bytes)
        return expected(words, "name=value, with no blank beside the =");
    char *to = tocsin_arena_allocate(&words->scene->arena, bytes, 1);
    *terms = to;
    for (; to && words->next < end; words->next++) {
        const size_t length = strlen(words->items[words->next].text);
        memcpy(to, words->items[words->next].text, length);
        to += length;
        *to++ = words->next + 1 < end ? ' ' : '\0';
    }
    return to != NULL;
}

static bool read_texts(tocsin_words *words, const char *const **texts) {
    const char **to = tocsin_arena_allocate(&words->scene->arena, words->count - words->next + 1, sizeof *to);
    *texts = to;
    while (to && words->next < words->count)
        *to++ = words->items[words->next++].text;
    return to != NULL;
}

static bool read_choice(tocsin_words *words, const char *choices, double *place) {
    const char *choice = choices;
    for (int i = 0; *choice; i++) {
        const size_t length = strcspn(choice, "|");
        char word[32];
        snprintf(word, sizeof word, "%.*s", (int)length, choice);
        *place = i;
        if (tocsin_name_equals(word, words->items[words->next].text))
            return true;
        choice += length + (choice[length] != '\0');
    }
    return expected(words, choices);
}

static bool read_name(tocsin_words *words, const char *label, tocsin_named **named) {
    tocsin_scene *scene = words->scene;
    if (words->next == words->count)
        return expected(words, label);
    const char *name = words->items[words->next++].text;
    *named = tocsin_map_get(&scene->names, name);
    if (*named)
        return true;
    *named = tocsin_arena_copy(&scene->arena, &(tocsin_named){.name = name}, 1, sizeof **named);
    if (*named && !tocsin_map_put(scene->context, &scene->names, name, *named))
        scene->arena.failed = true;
    return !scene->arena.failed;
}

static bool read_target(tocsin_words *words, const tocsin_written_target **written) {
    tocsin_written_target target = {.kind = TOCSIN_TARGET_SOUND};
    const tocsin_word *first = &words->items[words->next];
    if (tocsin_word_is(first, "layer")) {
        if (words->next + 3 >= words->count || !tocsin_word_is(&first[2], "of")) {
            tocsin_words_fail(words, "a layer is written `layer NAME of SOUND`");
            return false;
        }
        target = (tocsin_written_target){.kind = TOCSIN_TARGET_LAYER, .layer = first[1].text};
        words->next += 3;
    } else if (tocsin_word_is(first, "emitter") || tocsin_word_is(first, "bus")) {
        target.kind = tocsin_word_is(first, "bus") ? TOCSIN_TARGET_BUS : TOCSIN_TARGET_EMITTER;
        words->next++;
    }
    if (!read_name(words, "a name", &target.named))
        return false;
    *written = tocsin_arena_copy(&words->scene->arena, &target, 1, sizeof target);
    return *written != NULL;
}

bool tocsin_words_read(tocsin_words *words, const tocsin_field *field, tocsin_argument *argument) {
    bool read = false;
    argument->field = field;
    switch (field->kind) {
    case TOCSIN_FIELD_TEXTS:
        return read_texts(words, &argument->texts);
    case TOCSIN_FIELD_TERMS:
        return read_terms(words, &argument->text);
    case TOCSIN_FIELD_USER_VALUE:
        return read_user_value(words, &argument->user_value);
    case TOCSIN_FIELD_PAIR:
    case TOCSIN_FIELD_VECTOR:
        return read_vector(words, field->kind == TOCSIN_FIELD_PAIR ? 2 : 3, &argument->vector);
    case TOCSIN_FIELD_NAME:
    case TOCSIN_FIELD_SOUND:
    case TOCSIN_FIELD_EMITTER:
        return read_name(words, field->label, &argument->named);
    case TOCSIN_FIELD_TARGET:
        return read_target(words, &argument->target);
    case TOCSIN_FIELD_TEXT:
        argument->text = words->items[words->next].text;
        read = *argument->text || expected(words, field->label);
        break;
    case TOCSIN_FIELD_WORD:
        read = read_choice(words, field->label, &argument->number);
        break;
    case TOCSIN_FIELD_SECONDS:
    case TOCSIN_FIELD_FRAME:
        read = read_time(words, argument);
        break;
    case TOCSIN_FIELD_NUMBER:
    case TOCSIN_FIELD_WHOLE:
    case TOCSIN_FIELD_GAIN:
    case TOCSIN_FIELD_PITCH:
        read = read_number(words, field->kind, &argument->number);
        break;
    }
    words->next += read;
    return read;
}
