/* The sound shaders of Doom 3 and Quake 4. */
#include "bank/words.h"
#include "base/text.h"
#include "formats/id_tech/scripts.h"

#include <math.h>
#include <string.h>

#define METRES_PER_UNIT 0.0254
#define MOST_DISTANCE 1e9
#define MOST_GAIN 1000
#define MOST_SHAKE 10
#define LEAST_PITCH 0.0625
#define MOST_PITCH 16
#define OPEN_LOW_PASS_HZ 20000
/* The game's shake follows the waveform, and ours needs a length. */
#define SHAKE_SECONDS 1

/* In the order of `keywords`, grouped by what follows each. */
enum keyword {
    MIN_DISTANCE,
    MAX_DISTANCE,
    VOLUME,
    VOLUME_DB,
    LEADIN_VOLUME,
    SOUND_CLASS,
    MIN_SAMPLES,
    SHAKES, /* the last that takes a number, and the only one that need not */
    LEADIN,
    ALT_SOUND,
    DISPLAY_FOLDER, /* the last that takes a word */
    DESCRIPTION,
    REVERB, /* the last that takes the rest of its line */
    FREQUENCY_SHIFT,
    SHAKE_DATA,
    LOOPING,
    PLAY_ONCE,
    NO_DUPS,
    GLOBAL,
    OMNIDIRECTIONAL,
    PRIVATE,
    ANTI_PRIVATE,
    UNCLAMPED,
    NO_OCCLUSION,
    FIRST_IDLE, /* this one and the rest are accepted, and change nothing */
};

static const char *const keywords[] = {"minDistance",
                                       "maxDistance",
                                       "volume",
                                       "volumeDb",
                                       "leadinVolume",
                                       "soundClass",
                                       "minSamples",
                                       "shakes",
                                       "leadin",
                                       "altSound",
                                       "editor_displayFolder",
                                       "description",
                                       "reverb",
                                       "frequencyshift",
                                       "shakeData",
                                       "looping",
                                       "playonce",
                                       "no_dups",
                                       "global",
                                       "omnidirectional",
                                       "private",
                                       "antiPrivate",
                                       "unclamped",
                                       "no_occlusion",
                                       "no_flicker",
                                       "ordered",
                                       "plain",
                                       "onDemand",
                                       "mask_center",
                                       "mask_left",
                                       "mask_right",
                                       "mask_backleft",
                                       "mask_backright",
                                       "mask_lfe",
                                       "frequentlyUsed",
                                       "no_shakes",
                                       "noRandomStart",
                                       "useDoppler",
                                       "voForPlayer"};

typedef struct shader {
    const tocsin_token *said[FIRST_IDLE + 1]; /* where each keyword last stood */
    double numbers[SHAKES + 1];
    double pitches[2];
    size_t leadin_count; /* they come first among the reader's sounds */
} shader;

/* Quake 4 leaves the extension out. */
static bool names_file(const tocsin_script_reader *reader, const tocsin_token *word) {
    const size_t length = (size_t)word->length;
    return tocsin_script_names_audio(word) || (reader->dialect == TOCSIN_DIALECT_QUAKE4 &&
                                               (memchr(word->text, '/', length) || memchr(word->text, '\\', length)));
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

/* These two return the last word that they used, or NULL for a mistake. */

/* "a,b" is up to three words, since a blank may stand on either side of the comma. */
static const tocsin_token *read_pitches(tocsin_script_reader *reader, const tocsin_token *keyword, double pitches[2]) {
    const char *text = "";
    for (const tocsin_token *word = keyword + 1; word <= keyword + 3 && word->kind == TOCSIN_TOKEN_WORD; word++) {
        text = TOCSIN_JOIN(reader->source, text, " ", tocsin_script_text(reader, word));
        const char *at = tocsin_read_number(tocsin_skip_blanks(text), &pitches[0]);
        at = at ? tocsin_skip_blanks(at) : "";
        at = *at == ',' ? tocsin_read_number(tocsin_skip_blanks(at + 1), &pitches[1]) : NULL;
        if (at && !*at)
            return word;
    }
    return tocsin_script_refuse(reader, keyword, keyword + 1, "two numbers with a comma between them");
}

static const tocsin_token *read_item(tocsin_script_reader *reader, const tocsin_token *word, shader *result) {
    if (names_file(reader, word)) {
        tocsin_script_add_sound(reader, word);
        return word;
    }
    size_t keyword = tocsin_script_find_keyword(word, keywords, TOCSIN_COUNT(keywords));
    if (keyword == TOCSIN_COUNT(keywords))
        return tocsin_script_skip_unknown(reader, word, keywords, TOCSIN_COUNT(keywords));
    keyword = keyword == VOLUME_DB ? VOLUME : keyword;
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
    if (keyword == FREQUENCY_SHIFT)
        return read_pitches(reader, word, result->pitches);
    /* A file's number, and its amplitudes as letters. */
    while (keyword == SHAKE_DATA && next <= word + 2 && next->kind == TOCSIN_TOKEN_WORD && next->line == word->line)
        next++;
    for (; keyword <= REVERB && next->kind == TOCSIN_TOKEN_WORD && next->line == word->line; next++)
        if (next > word + 1 &&
            (names_file(reader, next) ||
             tocsin_script_find_keyword(next, keywords, TOCSIN_COUNT(keywords)) < TOCSIN_COUNT(keywords)))
            break;
    return next - 1;
}

static tocsin_location place(const tocsin_script_reader *reader, const shader *read, enum keyword keyword) {
    return read->said[keyword] ? tocsin_script_locate(reader, read->said[keyword]) : TOCSIN_NOWHERE;
}

static double units(const tocsin_script_reader *reader, double distance) {
    return TOCSIN_CLAMP(distance, 0, MOST_DISTANCE) / (reader->dialect == TOCSIN_DIALECT_DOOM ? METRES_PER_UNIT : 1);
}

/* A lead-in has the shader's volume, unless its own is other than the game's default. Quake 4's is a factor. */
static void set_gain(tocsin_script_reader *reader, const shader *read, tocsin_node *group, bool is_leadin) {
    const bool is_quake4 = reader->dialect == TOCSIN_DIALECT_QUAKE4;
    const bool has_own = is_leadin && read->said[LEADIN_VOLUME] && read->numbers[LEADIN_VOLUME] != (is_quake4 ? 1 : 0);
    const enum keyword keyword = has_own ? LEADIN_VOLUME : VOLUME;
    double gain = read->numbers[keyword];
    if (!has_own || !is_quake4)
        gain = gain <= -60 ? 0 : exp2(gain / 6);
    gain = TOCSIN_CLAMP(gain, 0, MOST_GAIN);
    tocsin_node_set_range(reader->source, group, TOCSIN_KEY_GAIN, (float)gain, (float)gain,
                          place(reader, read, keyword));
}

/* Makes a group of the shader's lead-ins, or else of its other files, with all that the two have in common. */
static tocsin_node *define_group(tocsin_script_reader *reader, const shader *read, const char *name, bool is_leadin) {
    static const struct {
        enum keyword keyword;
        tocsin_key key;
        double value;
    } flags[] = {
        {NO_DUPS, TOCSIN_KEY_ORDER, TOCSIN_ORDER_SHUFFLE},
        {GLOBAL, TOCSIN_KEY_POSITIONED, false},
        {OMNIDIRECTIONAL, TOCSIN_KEY_PAN_LAW, TOCSIN_PAN_NONE},
        {UNCLAMPED, TOCSIN_KEY_MAX_GAIN, MOST_GAIN},
        {NO_OCCLUSION, TOCSIN_KEY_OCCLUDED_GAIN, 1},
        {NO_OCCLUSION, TOCSIN_KEY_OCCLUDED_LOW_PASS, OPEN_LOW_PASS_HZ},
        {NO_OCCLUSION, TOCSIN_KEY_OBSTRUCTED_GAIN, 1},
        {NO_OCCLUSION, TOCSIN_KEY_OBSTRUCTED_LOW_PASS, OPEN_LOW_PASS_HZ},
    };
    tocsin_source *source = reader->source;
    tocsin_node *group =
        tocsin_source_define(source, TOCSIN_ELEMENT_GROUP, name, tocsin_script_locate(reader, &reader->name));
    tocsin_node_set(source, group, TOCSIN_KEY_CLASS, tocsin_script_class(reader->dialect), TOCSIN_NOWHERE);

    set_gain(reader, read, group, is_leadin);
    if (read->said[FREQUENCY_SHIFT]) {
        const float first = (float)TOCSIN_CLAMP(read->pitches[0], LEAST_PITCH, MOST_PITCH);
        const float second = (float)TOCSIN_CLAMP(read->pitches[1], LEAST_PITCH, MOST_PITCH);
        tocsin_node_set_range(source, group, TOCSIN_KEY_PITCH, fminf(first, second), fmaxf(first, second),
                              place(reader, read, FREQUENCY_SHIFT));
    }
    if (read->said[MIN_DISTANCE] || read->said[MAX_DISTANCE]) {
        /* With no room to fade in, the game falls silent at once at the greatest distance. */
        const double far_units = units(reader, read->numbers[MAX_DISTANCE]);
        const double near_units = fmin(units(reader, read->numbers[MIN_DISTANCE]), far_units);
        tocsin_node_set_number(source, group, TOCSIN_KEY_NEAR, near_units, place(reader, read, MIN_DISTANCE));
        tocsin_node_set_number(source, group, TOCSIN_KEY_FAR, fmax(far_units, near_units * 1.00001 + 0.001),
                               place(reader, read, MAX_DISTANCE));
    }
    for (size_t i = 0; i < TOCSIN_COUNT(flags); i++)
        if (read->said[flags[i].keyword])
            tocsin_node_set_number(source, group, flags[i].key, flags[i].value, place(reader, read, flags[i].keyword));

    const size_t first_sound = is_leadin ? 0 : read->leadin_count;
    const size_t sound_count = (is_leadin ? read->leadin_count : reader->sounds.count) - first_sound;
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
    static const shader doom = {.numbers = {[MIN_DISTANCE] = 1, [MAX_DISTANCE] = 10, [VOLUME] = 1, [SHAKES] = 1}};
    static const shader quake4 = {.numbers = {[MIN_DISTANCE] = 40, [MAX_DISTANCE] = 400, [SHAKES] = 1}};
    shader read = reader->dialect == TOCSIN_DIALECT_DOOM ? doom : quake4;
    for (const tocsin_token *word = reader->words.items; word->kind == TOCSIN_TOKEN_WORD; word++) {
        word = read_item(reader, word, &read);
        if (!word)
            return;
    }

    /* The game goes on from a lead-in only when it loops. */
    const bool is_only_leadin = read.leadin_count && !read.said[LOOPING];
    if (is_only_leadin && reader->sounds.count > read.leadin_count)
        tocsin_source_note(source, place(reader, &read, LEADIN),
                           "\"%s\" is not `looping`, so its `leadin` plays in place of its other files", name);
    tocsin_node *group = define_group(reader, &read, name, is_only_leadin);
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
                                   (float)units(reader, read.numbers[MAX_DISTANCE]), SHAKE_SECONDS};
        tocsin_node_set_triple(source, group, TOCSIN_KEY_SHAKE, shake, place(reader, &read, SHAKES));
    }
    if (read.leadin_count && !is_only_leadin) {
        const char *leadin = TOCSIN_JOIN(source, name, ":leadin");
        define_group(reader, &read, leadin, true);
        tocsin_node_set(source, group, TOCSIN_KEY_START_SOUND, leadin, place(reader, &read, LEADIN));
    }
}
