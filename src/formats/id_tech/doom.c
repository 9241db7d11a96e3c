/* Doom 3's sound shaders. */
#include "base/text.h"
#include "formats/id_tech/scripts.h"

#include <math.h>

#define METRES_PER_UNIT 0.0254
#define MOST_METRES 1e9
#define MOST_GAIN 1000
#define MOST_SHAKE 10
/* The game's shake follows the waveform, and ours needs a length. */
#define SHAKE_SECONDS 1

/* In the order of `keywords`, grouped by what follows each. */
enum keyword {
    MIN_DISTANCE,
    MAX_DISTANCE,
    VOLUME,
    LEADIN_VOLUME,
    SOUND_CLASS,
    MIN_SAMPLES,
    SHAKES, /* the last that takes a number, and the only one that need not */
    LEADIN,
    ALT_SOUND,
    DISPLAY_FOLDER, /* the last that takes a word */
    DESCRIPTION,
    REVERB,
    LOOPING,
    PLAY_ONCE,
    NO_DUPS,
    GLOBAL,
    OMNIDIRECTIONAL,
    PRIVATE,
    ANTI_PRIVATE,
    UNCLAMPED,
    FIRST_IDLE, /* this one and the rest are accepted, and change nothing */
};

static const char *const keywords[] = {
    "minDistance",  "maxDistance",     "volume",     "leadinVolume",  "soundClass",
    "minSamples",   "shakes",          "leadin",     "altSound",      "editor_displayFolder",
    "description",  "reverb",          "looping",    "playonce",      "no_dups",
    "global",       "omnidirectional", "private",    "antiPrivate",   "unclamped",
    "no_occlusion", "no_flicker",      "ordered",    "plain",         "onDemand",
    "mask_center",  "mask_left",       "mask_right", "mask_backleft", "mask_backright",
    "mask_lfe"};

typedef struct shader {
    const tocsin_token *said[FIRST_IDLE + 1]; /* where each keyword last stood */
    double numbers[SHAKES + 1];
    size_t leadin_count; /* they come first among the reader's sounds */
} shader;

static bool names_file(const tocsin_token *word) {
    for (int at = word->length - 4; at >= 0; at--)
        if (word->text[at] == '.' &&
            (tocsin_name_starts(word->text + at, ".wav") || tocsin_name_starts(word->text + at, ".ogg")))
            return true;
    return false;
}

static void add_leadin(tocsin_script_reader *reader, const tocsin_token *path, shader *result) {
    const size_t count = reader->sounds.count;
    tocsin_script_add_sound(reader, path);
    if (reader->sounds.count == count)
        return;
    tocsin_alternative *sounds = reader->sounds.items;
    const tocsin_alternative leadin = sounds[count];
    for (size_t at = count; at > result->leadin_count; at--)
        sounds[at] = sounds[at - 1];
    sounds[result->leadin_count++] = leadin;
}

/* Returns the last word that it used, or NULL for a mistake. */
static const tocsin_token *read_item(tocsin_script_reader *reader, const tocsin_token *word, shader *result) {
    if (names_file(word)) {
        tocsin_script_add_sound(reader, word);
        return word;
    }
    const size_t keyword = tocsin_script_find_keyword(word, keywords, TOCSIN_COUNT(keywords));
    if (keyword == TOCSIN_COUNT(keywords))
        return tocsin_script_skip_unknown(reader, word, keywords, TOCSIN_COUNT(keywords));
    result->said[TOCSIN_MIN(keyword, FIRST_IDLE)] = word;
    const tocsin_token *next = word + 1;
    if (keyword <= SHAKES) {
        double number = 0;
        if (!tocsin_token_number(next, &number))
            return keyword == SHAKES ? word : tocsin_script_refuse(reader, word, next, "a number");
        result->numbers[keyword] = number;
        return next;
    }
    if (keyword <= DISPLAY_FOLDER) {
        if (next->kind != TOCSIN_TOKEN_WORD || !next->length)
            return tocsin_script_refuse(reader, word, next, keyword == ALT_SOUND ? "a name" : "a path");
        if (keyword == LEADIN)
            add_leadin(reader, next, result);
        return next;
    }
    for (; keyword <= REVERB && next->kind == TOCSIN_TOKEN_WORD && next->line == word->line; next++)
        if (next > word + 1 && (names_file(next) || tocsin_script_find_keyword(next, keywords, TOCSIN_COUNT(keywords)) <
                                                        TOCSIN_COUNT(keywords)))
            break;
    return next - 1;
}

static tocsin_location place(const tocsin_script_reader *reader, const shader *read, enum keyword keyword) {
    return read->said[keyword] ? tocsin_script_locate(reader, read->said[keyword]) : TOCSIN_NOWHERE;
}

static double units(double metres) {
    return TOCSIN_CLAMP(metres, 0, MOST_METRES) / METRES_PER_UNIT;
}

/* What a shader and its lead-in have in common. */
static tocsin_node *define_group(tocsin_script_reader *reader, const shader *read, const char *name,
                                 enum keyword volume, size_t first_sound, size_t sound_count) {
    static const struct {
        enum keyword keyword;
        tocsin_key key;
        double value;
    } flags[] = {
        {NO_DUPS, TOCSIN_KEY_ORDER, TOCSIN_ORDER_SHUFFLE},
        {GLOBAL, TOCSIN_KEY_DISTANCE_MODEL, TOCSIN_DISTANCE_NONE},
        {OMNIDIRECTIONAL, TOCSIN_KEY_PAN_LAW, TOCSIN_PAN_NONE},
        {UNCLAMPED, TOCSIN_KEY_MAX_GAIN, MOST_GAIN},
    };
    tocsin_source *source = reader->source;
    tocsin_node *group =
        tocsin_source_define(source, TOCSIN_ELEMENT_GROUP, name, tocsin_script_locate(reader, &reader->name));
    tocsin_node_set(source, group, TOCSIN_KEY_CLASS, tocsin_script_class(TOCSIN_DIALECT_DOOM), TOCSIN_NOWHERE);

    const double decibels = read->numbers[volume];
    const float gain = decibels <= -60 ? 0 : (float)fmin(exp2(decibels / 6), MOST_GAIN);
    tocsin_node_set_range(source, group, TOCSIN_KEY_GAIN, gain, gain, place(reader, read, volume));
    if (read->said[MIN_DISTANCE] || read->said[MAX_DISTANCE]) {
        /* With no room to fade in, the game falls silent at once at the greatest distance. */
        const double far_units = units(read->numbers[MAX_DISTANCE]);
        const double near_units = fmin(units(read->numbers[MIN_DISTANCE]), far_units);
        tocsin_node_set_number(source, group, TOCSIN_KEY_NEAR, near_units, place(reader, read, MIN_DISTANCE));
        tocsin_node_set_number(source, group, TOCSIN_KEY_FAR, fmax(far_units, near_units * 1.00001 + 0.001),
                               place(reader, read, MAX_DISTANCE));
    }
    for (size_t i = 0; i < TOCSIN_COUNT(flags); i++)
        if (read->said[flags[i].keyword])
            tocsin_node_set_number(source, group, flags[i].key, flags[i].value, place(reader, read, flags[i].keyword));

    tocsin_node *parent = group;
    const enum keyword audience = read->said[PRIVATE] ? PRIVATE : ANTI_PRIVATE;
    if (read->said[audience] && sound_count) {
        parent = tocsin_node_add(source, group, TOCSIN_ELEMENT_LAYER, NULL, place(reader, read, audience));
        tocsin_node_set(source, parent, TOCSIN_KEY_WHEN, audience == PRIVATE ? "owner!=other" : "owner!=self",
                        TOCSIN_NOWHERE);
    }
    if (sound_count)
        tocsin_foreign_add_files(source, parent, reader->sounds.items + first_sound, sound_count, &reader->missing);
    return group;
}

void tocsin_script_define_doom(tocsin_script_reader *reader) {
    tocsin_source *source = reader->source;
    const char *name = tocsin_script_name(reader);
    const tocsin_node *earlier = tocsin_source_find(source, TOCSIN_THIS_SOURCE, TOCSIN_ELEMENT_GROUP, name);
    if (earlier) {
        tocsin_source_note(source, tocsin_script_locate(reader, &reader->name),
                           "\"%s\" is ignored, since the first of that name, at %s:%u, holds", name,
                           earlier->where.file, earlier->where.line);
        return;
    }
    shader read = {.numbers = {[MIN_DISTANCE] = 1, [MAX_DISTANCE] = 10, [VOLUME] = 1, [SHAKES] = 1}};
    for (const tocsin_token *word = reader->words.items; word->kind == TOCSIN_TOKEN_WORD; word++) {
        word = read_item(reader, word, &read);
        if (!word)
            return;
    }

    tocsin_node *group =
        define_group(reader, &read, name, VOLUME, read.leadin_count, reader->sounds.count - read.leadin_count);
    if (read.said[LOOPING])
        tocsin_node_set_number(source, group, TOCSIN_KEY_LOOPING, true, place(reader, &read, LOOPING));
    if (read.said[PLAY_ONCE]) {
        const tocsin_location where = place(reader, &read, PLAY_ONCE);
        tocsin_node_set(source, group, TOCSIN_KEY_LIMIT, "1", where);
        tocsin_node_set(source, group, TOCSIN_KEY_PER, "emitter", where);
        tocsin_node_set(source, group, TOCSIN_KEY_WHEN_FULL, "drop", where);
    }
    if (read.said[SHAKES] && read.numbers[SHAKES] > 0) {
        const tocsin_vec3 shake = {(float)fmin(read.numbers[SHAKES], MOST_SHAKE),
                                   (float)units(read.numbers[MAX_DISTANCE]), SHAKE_SECONDS};
        tocsin_node_set_triple(source, group, TOCSIN_KEY_SHAKE, shake, place(reader, &read, SHAKES));
    }
    if (read.leadin_count) {
        const char *leadin = TOCSIN_JOIN(source, name, ":leadin");
        define_group(reader, &read, leadin, read.numbers[LEADIN_VOLUME] != 0 ? LEADIN_VOLUME : VOLUME, 0,
                     read.leadin_count);
        tocsin_node_set(source, group, TOCSIN_KEY_START_SOUND, leadin, place(reader, &read, LEADIN));
    }
}
