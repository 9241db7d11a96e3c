/* The scripts of Quake 3 mods, Return to Castle Wolfenstein and Enemy Territory. */
#include "base/text.h"
#include "formats/id_tech/scripts.h"

/* Wolfenstein's strength is capped at 1, where our scale reads 10. */
#define MOST_SHAKE 10.0
#define MOST_NUMBER 1e9

enum keyword {
    SOUND,
    GLOBAL,
    SHAKE,
    STREAMING,
    LOOPING,
    FILLER,
    AUTO,
    FIRST_CHANNEL,
};

static const char *const keywords[] = {"sound",   "global",  "shake", "streaming",
                                       "looping", "channel", "auto",  TOCSIN_SCRIPT_CHANNELS};

typedef struct script {
    const tocsin_token *said[FIRST_CHANNEL + 1]; /* where each keyword last stood; the channels share one */
    const char *channel;
    tocsin_vec3 shake;
} script;

/* Each of these returns the last word that it used, or NULL for a mistake. */

static const tocsin_token *read_shake(tocsin_script_reader *reader, const tocsin_token *keyword, tocsin_vec3 *shake) {
    double numbers[3] = {0};
    size_t count = 0;
    const tocsin_token *word = keyword + 1;
    while (count < 3 && word->line == keyword->line && tocsin_token_number(word, &numbers[count]) &&
           numbers[count] >= 0 && numbers[count] <= MOST_NUMBER) {
        count++;
        word++;
    }
    const bool begins_as_number =
        word->line == keyword->line && word->length && word->text[0] >= '+' && word->text[0] <= '9';
    if (count < 2 || (count == 2 && begins_as_number))
        return tocsin_script_refuse(reader, keyword, word, "a scale, a radius and milliseconds on its line");

    /* Only Wolfenstein lets the duration out, so a small scale without one is on its scale in any file. */
    const bool is_small = reader->dialect != TOCSIN_DIALECT_QUAKE || (count == 2 && numbers[0] < 1);
    const double scale = TOCSIN_MIN(is_small ? numbers[0] * MOST_SHAKE : numbers[0], MOST_SHAKE);
    const double strength = is_small ? numbers[0] : scale / MOST_SHAKE;
    const double milliseconds = count == 3 ? numbers[2] : 350 + 900 * strength * strength;
    *shake = (tocsin_vec3){(float)scale, (float)numbers[1], (float)(milliseconds / 1000)};
    return word - 1;
}

static const tocsin_token *read_item(tocsin_script_reader *reader, const tocsin_token *word, script *result) {
    const size_t keyword = tocsin_script_find_keyword(word, keywords, TOCSIN_COUNT(keywords));
    if (keyword == TOCSIN_COUNT(keywords))
        return tocsin_script_skip_unknown(reader, word, keywords, TOCSIN_COUNT(keywords));
    result->said[TOCSIN_MIN(keyword, FIRST_CHANNEL)] = word;
    if (keyword >= AUTO)
        result->channel = keyword == AUTO ? NULL : keywords[keyword];
    if (keyword == SHAKE)
        return read_shake(reader, word, &result->shake);
    if (keyword != SOUND)
        return word;
    if (word[1].kind != TOCSIN_TOKEN_WORD || !word[1].length)
        return tocsin_script_refuse(reader, word, word + 1, "a path");
    tocsin_script_add_sound(reader, word + 1);
    return word + 1;
}

void tocsin_script_define_quake(tocsin_script_reader *reader) {
    script read = {0};
    for (const tocsin_token *word = reader->words.items; word->kind == TOCSIN_TOKEN_WORD; word++) {
        word = read_item(reader, word, &read);
        if (!word)
            return;
    }

    tocsin_source *source = reader->source;
    const tocsin_token *const *said = read.said;
    const char *name = tocsin_script_name(reader);
    const tocsin_location where = tocsin_script_locate(reader, &reader->name);
    if (tocsin_name_ends(name, ".wav") && tocsin_source_find_file(source, TOCSIN_WITH_EARLIER, name)) {
        tocsin_source_report(source, TOCSIN_SEVERITY_WARNING, where,
                             "a name with .wav is a file, so the script \"%s\" is left out", name);
        return;
    }
    const tocsin_node *earlier = tocsin_source_find(source, TOCSIN_THIS_SOURCE, TOCSIN_ELEMENT_GROUP, name);
    if (earlier)
        tocsin_source_note(source, where, "\"%s\" replaces the script of that name at %s:%u", name, earlier->where.file,
                           earlier->where.line);
    if (!reader->sounds.count)
        tocsin_source_report(source, TOCSIN_SEVERITY_WARNING, where, "the script \"%s\" has no `sound`", name);

    tocsin_node *group = tocsin_source_redefine(source, TOCSIN_ELEMENT_GROUP, name, where);
    tocsin_node_set(source, group, TOCSIN_KEY_CLASS, tocsin_script_class(reader->dialect), TOCSIN_NOWHERE);
    if (read.channel)
        tocsin_node_set(source, group, TOCSIN_KEY_CHANNEL, read.channel,
                        tocsin_script_locate(reader, said[FIRST_CHANNEL]));
    if (said[GLOBAL] && !said[STREAMING] && reader->dialect == TOCSIN_DIALECT_ENEMY_TERRITORY)
        tocsin_source_note(source, tocsin_script_locate(reader, said[GLOBAL]),
                           "in Enemy Territory, `global` changes only a script that also says `streaming`");
    else if (said[GLOBAL])
        tocsin_node_set_number(source, group, TOCSIN_KEY_POSITIONED, false, tocsin_script_locate(reader, said[GLOBAL]));
    if (said[SHAKE] && reader->dialect != TOCSIN_DIALECT_ENEMY_TERRITORY)
        tocsin_node_set_triple(source, group, TOCSIN_KEY_SHAKE, read.shake, tocsin_script_locate(reader, said[SHAKE]));
    if (said[STREAMING])
        tocsin_node_set_number(source, group, TOCSIN_KEY_STREAM, TOCSIN_SWITCH_YES,
                               tocsin_script_locate(reader, said[STREAMING]));
    if (said[LOOPING] && said[STREAMING])
        tocsin_node_set_number(source, group, TOCSIN_KEY_LOOPING, true, tocsin_script_locate(reader, said[LOOPING]));
    else if (said[LOOPING])
        tocsin_source_note(source, tocsin_script_locate(reader, said[LOOPING]),
                           "`looping` repeats only a script that also says `streaming`");
    if (reader->sounds.count)
        tocsin_foreign_add_files(source, group, reader->sounds.items, reader->sounds.count, &reader->missing);
}
