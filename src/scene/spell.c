#include "scene/spell.h"

#include "bank/problems.h"
#include "base/assert.h"
#include "base/text.h"
#include "scene/words.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void put(tocsin_script *script, const char *text, size_t length) {
    script->failed |= !TOCSIN_RESERVE(script->context, script->text, script->text.count + length + 1);
    if (script->failed)
        return;
    memcpy(script->text.items + script->text.count, text, length);
    script->text.count += length;
}

void tocsin_script_print(tocsin_script *script, const char *format, ...) {
    TOCSIN_FORMAT_MESSAGE(text, format);
    put(script, text, strlen(text));
}

void tocsin_script_word(tocsin_script *script, const char *word) {
    put(script, " ", 1);
    put(script, word, strlen(word));
}

void tocsin_script_choice(tocsin_script *script, const char *choices, size_t place) {
    const char *choice = choices;
    for (; place && choice; place--) {
        choice = strchr(choice, '|');
        choice = choice ? choice + 1 : NULL;
    }
    choice = choice ? choice : choices;
    put(script, " ", 1);
    put(script, choice, strcspn(choice, "|"));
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

static void put_part(tocsin_script *script, uint32_t part) {
    put_text(script, script->pack.path + tocsin_host_folder_length(script->pack.path));
    tocsin_script_print(script, " part %lu", (unsigned long)part);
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

void tocsin_script_supplied(tocsin_script *script, const char *path, uint32_t part, bool is_listed) {
    put_path(script, path);
    put_part(script, part);
    if (!is_listed)
        tocsin_script_word(script, "listed no");
}

static bool put_float(tocsin_script *script, double value) {
    char text[TOCSIN_NUMBER_BYTES];
    tocsin_script_word(script, isfinite(value) ? tocsin_write_float((float)value, text) : "nan");
    return isfinite(value);
}

static bool put_double(tocsin_script *script, double value) {
    char text[TOCSIN_NUMBER_BYTES];
    tocsin_script_word(script, isfinite(value) ? tocsin_write_double(value, text) : "nan");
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

void tocsin_script_ray(tocsin_script *script, const tocsin_ray *ray, float answer) {
    tocsin_script_word(script, "ray");
    put_vector(script, ray->to);
    if (!isnan(answer))
        put_float(script, TOCSIN_CLAMP(answer, 0, 1));
    if (ray->listener)
        tocsin_script_print(script, " listener %lu", (unsigned long)ray->listener);
}

/* A handle is named by its slot, and the name is given again when the slot is. */
static bool put_emitter(tocsin_script *script, tocsin_emitter emitter) {
    tocsin_script_print(script, " e%lu", (unsigned long)(uint32_t)emitter.id);
    return tocsin_emitter_exists(script->engine, emitter);
}

void tocsin_script_sound(tocsin_script *script, tocsin_sound sound) {
    tocsin_script_print(script, " %c%lu", tocsin_is_stream_handle(sound) ? 'p' : 's',
                        (unsigned long)(uint32_t)sound.id);
}

static bool put_sound(tocsin_script *script, tocsin_sound sound) {
    tocsin_script_sound(script, sound);
    return tocsin_sound_exists(script->engine, sound);
}

static bool put_target(tocsin_script *script, tocsin_target target) {
    if (target.kind == TOCSIN_TARGET_EMITTER)
        return put_emitter(script, (tocsin_emitter){target.id});
    if (target.kind == TOCSIN_TARGET_BUS || target.kind == TOCSIN_TARGET_LAYER) {
        tocsin_script_word(script, target.kind == TOCSIN_TARGET_BUS ? "bus" : "layer");
        put_text(script, target.name ? target.name : "");
    }
    if (target.kind == TOCSIN_TARGET_LAYER)
        tocsin_script_word(script, "of");
    return target.kind == TOCSIN_TARGET_BUS || put_sound(script, (tocsin_sound){target.id});
}

static bool is_start_frame(int64_t frame) {
    return frame >= TOCSIN_NOW && frame <= TOCSIN_LAST_FRAME;
}

#define VALUE(type) (*(const tocsin_type_##type *)value)

static const char *text_of(const void *value) {
    return VALUE(TEXT) ? VALUE(TEXT) : "";
}

static bool put_value(tocsin_script *script, const tocsin_field *field, tocsin_type_id type, const void *value) {
    switch (type) {
    case TOCSIN_TYPE_BOOL:
        tocsin_script_choice(script, field->label, VALUE(BOOL));
        return true;
    case TOCSIN_TYPE_OUTPUT:
        tocsin_script_choice(script, field->label, (size_t)VALUE(OUTPUT));
        return true;
    case TOCSIN_TYPE_SYNC:
        tocsin_script_choice(script, field->label, (size_t)VALUE(SYNC));
        return true;
    case TOCSIN_TYPE_LISTENER_INDEX:
    case TOCSIN_TYPE_WHOLE:
        tocsin_script_print(script, " %lu", (unsigned long)VALUE(WHOLE));
        return type == TOCSIN_TYPE_WHOLE || VALUE(WHOLE) < TOCSIN_MAX_LISTENERS;
    case TOCSIN_TYPE_USER_VALUE:
        tocsin_script_print(script, " %llu", (unsigned long long)VALUE(USER_VALUE));
        return true;
    case TOCSIN_TYPE_PASS:
        tocsin_script_print(script, " %lld", (long long)VALUE(PASS));
        return VALUE(PASS) >= 0 && VALUE(PASS) <= UINT32_MAX;
    case TOCSIN_TYPE_NUMBER:
        return put_float(script, VALUE(NUMBER));
    case TOCSIN_TYPE_PAIR:
        return put_float(script, VALUE(PAIR)) && put_float(script, ((const float *)value)[1]);
    case TOCSIN_TYPE_GAIN:
        return put_float(script, VALUE(GAIN)) && VALUE(GAIN) >= 0;
    case TOCSIN_TYPE_PITCH:
        return put_float(script, VALUE(PITCH)) && VALUE(PITCH) > 0;
    case TOCSIN_TYPE_SECONDS:
        return put_seconds(script, VALUE(SECONDS));
    case TOCSIN_TYPE_FILE_SECONDS:
        return put_double(script, within_scene(VALUE(FILE_SECONDS)));
    case TOCSIN_TYPE_FILE_FRAME:
        return put_double(script, VALUE(FILE_FRAME));
    case TOCSIN_TYPE_FRAME:
    case TOCSIN_TYPE_START_FRAME:
        tocsin_script_print(script, " %lldf", (long long)TOCSIN_CLAMP(VALUE(FRAME), 0, script->most_frames));
        return type == TOCSIN_TYPE_FRAME || is_start_frame(VALUE(FRAME));
    case TOCSIN_TYPE_VECTOR:
        return put_vector(script, VALUE(VECTOR));
    case TOCSIN_TYPE_TEXT:
        put_text(script, text_of(value));
        return true;
    case TOCSIN_TYPE_PATH:
        put_path(script, text_of(value));
        return true;
    case TOCSIN_TYPE_TERMS:
        return put_terms(script, text_of(value));
    case TOCSIN_TYPE_SOUND:
        return put_sound(script, VALUE(SOUND));
    case TOCSIN_TYPE_EMITTER:
        return put_emitter(script, VALUE(EMITTER));
    case TOCSIN_TYPE_TARGET:
        return put_target(script, VALUE(TARGET));
    default:
        TOCSIN_ASSERT(false);
        return false;
    }
}

/* Whether a line without the field means the same. */
static bool goes_without_saying(const tocsin_member *member, tocsin_type_id type, const void *value) {
    switch (type) {
    case TOCSIN_TYPE_TEXT:
    case TOCSIN_TYPE_PATH:
        return !VALUE(TEXT);
    case TOCSIN_TYPE_TERMS:
        return !text_of(value)[strspn(text_of(value), " \t\r\n")];
    case TOCSIN_TYPE_EMITTER:
        return !VALUE(EMITTER).id;
    case TOCSIN_TYPE_USER_VALUE:
        return !VALUE(USER_VALUE);
    case TOCSIN_TYPE_FRAME:
    case TOCSIN_TYPE_START_FRAME:
        return VALUE(FRAME) == TOCSIN_NOW;
    case TOCSIN_TYPE_FILE_SECONDS:
        return member->is_rare && VALUE(FILE_SECONDS) == member->usual;
    case TOCSIN_TYPE_NUMBER:
    case TOCSIN_TYPE_GAIN:
    case TOCSIN_TYPE_PITCH:
    case TOCSIN_TYPE_SECONDS:
        return member->is_rare && VALUE(NUMBER) == member->usual;
    default:
        return false;
    }
}

/* Adds either the values that go by their place or those that follow a keyword. */
static bool put_members(tocsin_script *script, const tocsin_member *member, const void *owner, bool by_place) {
    bool is_spelt = true;
    for (; member->name; member++) {
        const tocsin_field *field = &member->field;
        if (field->label && by_place != !field->keyword)
            continue;
        const void *value = (const char *)owner + member->offset;
        tocsin_type_id type = member->type;
        if (tocsin_types[type].pointee) {
            memcpy(&value, (const char *)owner + member->offset, sizeof value);
            type = tocsin_types[type].pointee;
            if (!value)
                continue;
        }
        if (type == TOCSIN_TYPE_PLAY) {
            /* A play falls back on its position when its emitter is gone. */
            tocsin_play_desc play = VALUE(PLAY);
            if (play.position && !tocsin_emitter_exists(script->engine, play.emitter))
                play.emitter = (tocsin_emitter){0};
            is_spelt &= by_place || put_members(script, tocsin_types[type].members, &play, false);
        } else if (tocsin_types[type].members) {
            is_spelt &= put_members(script, tocsin_types[type].members, value, by_place);
        } else if (field->label && (field->required || !goes_without_saying(member, type, value))) {
            if (field->keyword)
                tocsin_script_word(script, field->keyword);
            is_spelt &= put_value(script, field, type, value);
        }
    }
    return is_spelt;
}

static bool put_line(tocsin_script *script, const char *verb, const tocsin_member *members, const void *owner) {
    tocsin_script_word(script, verb);
    const bool is_spelt = put_members(script, members, owner, true);
    return put_members(script, members, owner, false) && is_spelt;
}

/* ---- The calls whose rows name a function ---- */

static bool spell_pause(tocsin_script *script, const tocsin_call_row *row, const void *arguments) {
    const tocsin_set_paused_arguments *given = arguments;
    return put_line(script, given->paused ? row->verb : "resume", row->parameters, given);
}

static bool spell_listener(tocsin_script *script, const tocsin_call_row *row, const void *arguments) {
    const tocsin_set_listener_arguments *given = arguments;
    if (!given->listener) {
        tocsin_script_word(script, "remove_listener");
        return put_value(script, NULL, TOCSIN_TYPE_LISTENER_INDEX, &given->index);
    }
    /* Without a view the engine takes any edge gain, and a scene takes no negative one. */
    tocsin_listener listener = *given->listener;
    listener.view.edge_gain = listener.view.width != 0 ? listener.view.edge_gain : 0;
    return put_line(script, row->verb, row->parameters, &(tocsin_set_listener_arguments){given->index, &listener});
}

/* The points are one quoted word, since a line of a scene has room for few words. */
static bool spell_line(tocsin_script *script, const tocsin_call_row *row, const void *arguments) {
    const tocsin_emitter_set_line_arguments *given = arguments;
    bool is_spelt = put_line(script, row->verb, row->parameters, given);
    for (size_t i = 0; i < given->count; i++) {
        tocsin_script_print(script, i ? "," : " \"");
        is_spelt &= put_vector(script, given->points[i]);
    }
    put(script, "\"", given->count ? 1 : 0);
    return is_spelt;
}

/* The music decides the frame, so the verb has no `for`. */
static bool spell_mix_in(tocsin_script *script, const tocsin_call_row *row, const void *arguments) {
    const tocsin_mix_in_arguments *given = arguments;
    tocsin_mix_in_desc desc = given->desc ? *given->desc : tocsin_mix_in_defaults();
    desc.play.frame = is_start_frame(desc.play.frame) ? TOCSIN_NOW : desc.play.frame;
    return put_line(script, row->verb, row->parameters,
                    &(tocsin_mix_in_arguments){.name = given->name, .music = given->music, .desc = &desc});
}

/* A change to silence starts no sound, so of its play only the frame and the stinger's conditions count. */
static bool spell_music(tocsin_script *script, const tocsin_call_row *row, const void *arguments) {
    const tocsin_play_music_arguments *given = arguments;
    if (given->name)
        return put_line(script, row->verb, row->parameters, given);
    tocsin_music_desc desc = given->desc ? *given->desc : tocsin_music_defaults();
    tocsin_play_desc play = tocsin_play_defaults();
    play.frame = TOCSIN_CLAMP(desc.play.frame, TOCSIN_NOW, TOCSIN_LAST_FRAME);
    play.conditions = desc.play.conditions;
    desc.play = play;
    return put_line(script, "stop_music", tocsin_types[TOCSIN_TYPE_MUSIC].members, &desc);
}

/* The verb needs a name at once, before the sound has the slot that later lines call it by. */
static bool spell_stream(tocsin_script *script, const tocsin_call_row *row, const void *arguments) {
    const tocsin_stream_open_arguments *given = arguments;
    tocsin_script_word(script, row->verb);
    return put_line(script, "pushed", row->parameters, given);
}

static bool spell_add_sound(tocsin_script *script, const tocsin_call_row *row, const void *arguments) {
    const tocsin_add_sound_arguments *given = arguments;
    const tocsin_sound_desc *desc = given->desc;
    const uint32_t part = tocsin_pack_begin_part(&script->pack);
    tocsin_pack_write(&script->pack, part, given->name, desc->data, desc->bytes);
    put_line(script, row->verb, row->parameters, given);
    put_part(script, part);
    if (desc->format != TOCSIN_DATA_ENCODED) {
        tocsin_script_word(script, "format");
        tocsin_script_choice(script, TOCSIN_FORMAT_WORDS, desc->format);
        tocsin_script_print(script, " rate %lu channels %lu", (unsigned long)desc->rate_hz,
                            (unsigned long)desc->channels);
    }
    return true;
}

/* A set changes no sample, so one that has more names than a line can hold is written with the first of them. */
static bool spell_hold(tocsin_script *script, const tocsin_call_row *row, const void *arguments) {
    const tocsin_hold_arguments *given = arguments;
    tocsin_script_word(script, row->verb);
    put_text(script, given->set);
    for (size_t i = 0; i < TOCSIN_MIN(given->count, TOCSIN_MAX_WORDS - 3); i++)
        put_text(script, given->names[i]);
    return true;
}

/* A replay has no use for the state, but the call did look at the clock. */
static bool spell_save(tocsin_script *script, const tocsin_call_row *row, const void *arguments) {
    (void)arguments;
    tocsin_script_word(script, row->verb);
    tocsin_script_word(script, "game");
    return true;
}

static bool spell_restore(tocsin_script *script, const tocsin_call_row *row, const void *arguments) {
    const tocsin_restore_state_arguments *given = arguments;
    const uint32_t part = tocsin_pack_begin_part(&script->pack);
    tocsin_pack_write(&script->pack, part, "state", given->data, given->bytes);
    tocsin_script_word(script, row->verb);
    put_part(script, part);
    return true;
}

#define SPELLER_OF_LINE_BY(verb, function) function
#define SPELLER_OF_LINE(verb) NULL
#define SPELLER_OF_VERB(verb) NULL
#define SPELLER_OF_SETUP_VERB(verb) NULL
#define SPELLER_OF_AS(other) NULL
#define SPELLER_OF_NO_VERB NULL

static bool (*const spellers[TOCSIN_CALL_COUNT])(tocsin_script *, const tocsin_call_row *, const void *) = {
#define TOCSIN_CALL(result, name, scene, ...) SPELLER_OF_##scene,
#include "engine/api/calls.def"
};

bool tocsin_script_call(tocsin_script *script, tocsin_call_id call, const void *arguments) {
    const tocsin_call_row *row = &tocsin_call_rows[call];
    TOCSIN_ASSERT(row->verb);
    return spellers[call] ? spellers[call](script, row, arguments)
                          : put_line(script, row->verb, row->parameters, arguments);
}
