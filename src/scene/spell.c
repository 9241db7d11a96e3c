/* The values of a call, as the words of a scene. Each reads back as the very same value. */
#include "scene/record.h"

#include "bank/problems.h"
#include "base/text.h"
#include "engine/sound.h"
#include "scene/scene.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void put(tocsin_script *script, const char *text, size_t length) {
    script->failed |= !TOCSIN_RESERVE(script->engine->context, script->text, script->text.count + length + 1);
    if (script->failed)
        return;
    memcpy(script->text.items + script->text.count, text, length);
    script->text.count += length;
}

void tocsin_script_print(tocsin_script *script, const char *format, ...) {
    TOCSIN_FORMAT_MESSAGE(text, format);
    put(script, text, strlen(text));
}

static void put_word(tocsin_script *script, const char *word) {
    put(script, " ", 1);
    put(script, word, strlen(word));
}

/* A scene has no empty text, and the engine takes a blank for one. */
static void put_text(tocsin_script *script, const char *text) {
    put(script, " \" ", *text ? 2 : 3);
    for (; *text; text++) {
        put(script, *text == '\r' || *text == '\n' ? " " : text, 1);
        if (*text == '"')
            put(script, text, 1);
    }
    put(script, "\"", 1);
}

static bool put_terms(tocsin_script *script, const char *terms) {
    put_text(script, terms);
    return strchr(terms, '=') != NULL;
}

/* From the scene's folder, so that the two can be moved together. What is not on the disk is a name, and stays so. */
static void put_path(tocsin_script *script, const char *path) {
    char real[TOCSIN_PATH_BYTES], relative[3 * TOCSIN_PATH_BYTES];
    tocsin_failure failure;
    if (tocsin_host_real_path(path, real, &failure) != TOCSIN_OK) {
        put_text(script, path);
        return;
    }
    const char *folder = script->folder;
    size_t shared = 0, length = 0;
    for (size_t at = 0; !at || (real[at - 1] && real[at - 1] == folder[at - 1]); at++)
        if ((!real[at] || real[at] == '/') && (!folder[at] || folder[at] == '/'))
            shared = at;
    for (const char *at = folder + shared; shared && *at; at++)
        if (*at == '/' && at[1])
            length += (size_t)snprintf(relative + length, sizeof relative - length, "../");
    const char *rest = !shared ? real : real[shared] ? real + shared + 1 : ".";
    snprintf(relative + length, sizeof relative - length, "%s", rest);
    put_text(script, relative);
}

static bool put_float(tocsin_script *script, double value) {
    char text[TOCSIN_NUMBER_BYTES];
    put_word(script, isfinite(value) ? tocsin_write_float((float)value, text) : "nan");
    return isfinite(value);
}

static bool put_double(tocsin_script *script, double value) {
    char text[TOCSIN_NUMBER_BYTES];
    put_word(script, isfinite(value) ? tocsin_write_double(value, text) : "nan");
    return value >= 0 && value <= TOCSIN_MOST_SECONDS * 1e6;
}

/* A time past the longest scene is as good as that. */
static double within_scene(double seconds) {
    return seconds <= TOCSIN_MOST_SECONDS ? fmin(seconds, TOCSIN_MAX_SCENE_HOURS * 3600) : NAN;
}

static bool put_seconds(tocsin_script *script, double seconds) {
    return put_float(script, within_scene(seconds)) && seconds >= 0;
}

static bool put_vector(tocsin_script *script, tocsin_vec3 vector) {
    return put_float(script, vector.x) && put_float(script, vector.y) && put_float(script, vector.z);
}

/* A handle is named by its slot, and the name is given again when the slot is. */
static bool put_emitter(tocsin_script *script, uint64_t id) {
    tocsin_script_print(script, " e%lu", (unsigned long)(uint32_t)id);
    return tocsin_emitter_find(script->engine, id) != NULL;
}

static bool put_sound(tocsin_script *script, uint64_t id) {
    tocsin_script_print(script, " s%lu", (unsigned long)(uint32_t)id);
    return tocsin_sound_find(script->engine, id) != NULL;
}

static bool put_target(tocsin_script *script, tocsin_target target) {
    if (target.kind == TOCSIN_TARGET_EMITTER)
        return put_emitter(script, target.id);
    if (target.kind == TOCSIN_TARGET_BUS || target.kind == TOCSIN_TARGET_LAYER) {
        put_word(script, target.kind == TOCSIN_TARGET_BUS ? "bus" : "layer");
        put_text(script, target.name ? target.name : "");
    }
    if (target.kind == TOCSIN_TARGET_LAYER)
        put_word(script, "of");
    return target.kind == TOCSIN_TARGET_BUS || put_sound(script, target.id);
}

static void put_frame(tocsin_script *script, int64_t frame) {
    const int64_t most = (int64_t)TOCSIN_MAX_SCENE_HOURS * 3600 * script->engine->desc.rate_hz;
    if (frame >= 0)
        tocsin_script_print(script, " for %lldf", (long long)TOCSIN_MIN(frame, most));
}

static bool put_when(tocsin_script *script, tocsin_when when) {
    static const char *const names[] = {"now", "beat", "bar", "cue", "end"};
    if (when.cue) {
        put_word(script, "cue");
        put_text(script, when.cue);
    }
    tocsin_script_print(script, " sync %s lead", names[(size_t)when.sync < TOCSIN_COUNT(names) ? when.sync : 0]);
    return put_seconds(script, when.lead_seconds);
}

static bool put_place(tocsin_script *script, const tocsin_place *place) {
    const bool is_spelt = put_double(script, place->frame);
    tocsin_script_print(script, " pass %lld cue_id %lu", (long long)place->pass, (unsigned long)place->cue_id);
    return is_spelt && place->pass >= 0 && place->pass <= UINT32_MAX;
}

static bool spell(tocsin_script *script, const char *form, ...) {
    va_list values;
    va_start(values, form);
    const bool is_spelt = tocsin_script_spell(script, form, values);
    va_end(values);
    return is_spelt;
}

static const char *unless_blank(const char *text) {
    return text && text[strspn(text, " \t\r\n")] ? text : NULL;
}

static bool put_play(tocsin_script *script, const tocsin_play_desc *play) {
    bool is_spelt = play->frame >= TOCSIN_NOW && play->frame <= TOCSIN_LAST_FRAME;
    if (tocsin_emitter_find(script->engine, play->emitter.id))
        is_spelt &= spell(script, "on %e", play->emitter.id);
    if (play->position)
        is_spelt &= spell(script, "at %v", *play->position);
    if (play->gain != 1)
        is_spelt &= spell(script, "gain %g", play->gain);
    if (play->pitch != 1)
        is_spelt &= spell(script, "pitch %r", play->pitch);
    if (play->offset_seconds != 0)
        is_spelt &= spell(script, "from %S", play->offset_seconds);
    return spell(script, "with %k set %k", unless_blank(play->conditions), unless_blank(play->properties)) && is_spelt;
}

static bool put_number(tocsin_script *script, char kind, double value) {
    if (kind == 's' || kind == 'S')
        return kind == 's' ? put_seconds(script, value) : put_double(script, within_scene(value));
    return put_float(script, value) && (kind == 'g' ? value >= 0 : kind != 'r' || value > 0);
}

static bool put_pointed(tocsin_script *script, char kind, const void *value) {
    if (kind == 'w')
        put_word(script, value);
    else if (kind == 't')
        put_text(script, value);
    else if (kind == 'p')
        put_path(script, value);
    else
        return kind == 'k'   ? put_terms(script, value)
               : kind == 'P' ? put_place(script, value)
                             : put_play(script, value);
    return true;
}

bool tocsin_script_spell(tocsin_script *script, const char *form, va_list values) {
    bool is_spelt = true;
    size_t before_keyword = script->text.count;
    for (size_t length = 0; *form; form += length + (form[length] != '\0')) {
        length = strcspn(form, " ");
        const char kind = form[1];
        if (*form != '%') {
            before_keyword = script->text.count;
            put(script, " ", 1);
            put(script, form, length);
        } else if (strchr("ngrsS", kind)) {
            is_spelt &= put_number(script, kind, va_arg(values, double));
        } else if (kind == 'e' || kind == 'i') {
            is_spelt &= (kind == 'e' ? put_emitter : put_sound)(script, va_arg(values, uint64_t));
        } else if (kind == 'd') {
            tocsin_script_print(script, " %lu", (unsigned long)va_arg(values, uint32_t));
        } else if (kind == 'v') {
            is_spelt &= put_vector(script, va_arg(values, tocsin_vec3));
        } else if (kind == 'T') {
            is_spelt &= put_target(script, va_arg(values, tocsin_target));
        } else if (kind == 'F') {
            put_frame(script, va_arg(values, int64_t));
        } else if (kind == 'W') {
            is_spelt &= put_when(script, va_arg(values, tocsin_when));
        } else {
            const void *value = va_arg(values, const void *);
            if (value)
                is_spelt &= put_pointed(script, kind, value);
            else
                script->text.count = before_keyword;
        }
    }
    return is_spelt;
}
