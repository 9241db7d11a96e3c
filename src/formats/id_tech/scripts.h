/* The sound scripts of id Tech games. docs/shooters.md says what each keyword becomes. */
#ifndef TOCSIN_FORMATS_ID_TECH_SCRIPTS_H
#define TOCSIN_FORMATS_ID_TECH_SCRIPTS_H

#include "base/array.h"
#include "base/tokens.h"
#include "formats/foreign.h"

typedef enum tocsin_dialect {
    TOCSIN_DIALECT_QUAKE,
    TOCSIN_DIALECT_WOLFENSTEIN,
    TOCSIN_DIALECT_ENEMY_TERRITORY,
    TOCSIN_DIALECT_DOOM,
    TOCSIN_DIALECT_QUAKE4,
} tocsin_dialect;

/* Whether its scripts are the sound shaders of .sndshd files. */
static inline bool tocsin_dialect_has_shaders(tocsin_dialect dialect) {
    return dialect == TOCSIN_DIALECT_DOOM || dialect == TOCSIN_DIALECT_QUAKE4;
}

/* All zeroes to begin with, but for the first three. */
typedef struct tocsin_script_reader {
    tocsin_source *source;
    bool is_enemy_territory, is_in_quake4_folder;
    tocsin_missing missing;

    /* Of the file being read. */
    tocsin_dialect dialect;
    const char *file;

    /* Of the script being read. `words` holds what is between its braces, and then a token that is no word. */
    tocsin_token name;
    TOCSIN_ARRAY(tocsin_token) words;
    TOCSIN_ARRAY(tocsin_alternative) sounds;
} tocsin_script_reader;

/* Reads a file as tokens. Returns its text, to free with tocsin_free; or NULL, having reported why. */
char *tocsin_script_open(tocsin_script_reader *reader, const tocsin_file *file, tocsin_tokens *tokens);

/* Splits a file into scripts, and has the dialect define each one that is whole. */
void tocsin_script_read_file(tocsin_script_reader *reader, const tocsin_file *file, tocsin_dialect dialect);

/* The same for a source's .sndshd files, each in the dialect that it turns out to have. */
void tocsin_script_read_shaders(tocsin_script_reader *reader, const tocsin_file *const *files, size_t count);

/* Whether this source or one under it has defined the dialect's class. */
bool tocsin_script_has_class(const tocsin_script_reader *reader, tocsin_dialect dialect);

/* Defines the dialect's class, unless the source has it, and the entity channels. Returns the class's name. */
const char *tocsin_script_define_class(tocsin_script_reader *reader, tocsin_dialect dialect, tocsin_location where);

/* Each makes a group of the script being read. */
void tocsin_script_define_quake(tocsin_script_reader *reader);
void tocsin_script_define_doom(tocsin_script_reader *reader);

/* ---- For the dialects ---- */

#define TOCSIN_SCRIPT_CHANNELS "local", "weapon", "voice", "item", "body", "announcer"

static inline tocsin_location tocsin_script_locate(const tocsin_script_reader *reader, const tocsin_token *token) {
    return (tocsin_location){reader->file, token->line, token->column};
}

static inline const char *tocsin_script_text(const tocsin_script_reader *reader, const tocsin_token *token) {
    return tocsin_foreign_text(reader->source, token->text, (size_t)token->length);
}

const char *tocsin_script_class(tocsin_dialect dialect);

/* The word's place among the keywords, or `count`. */
size_t tocsin_script_find_keyword(const tocsin_token *word, const char *const *keywords, size_t count);

/* Warns of a word that is no keyword. Returns the last of the numbers that follow it on its line, or the word. */
const tocsin_token *tocsin_script_skip_unknown(tocsin_script_reader *reader, const tocsin_token *word,
                                               const char *const *keywords, size_t count);

/* Reports that the script is left out because what follows a keyword is not `wanted`. Returns NULL. */
const tocsin_token *tocsin_script_refuse(tocsin_script_reader *reader, const tocsin_token *keyword,
                                         const tocsin_token *found, const char *wanted);

/* Whether the word has .wav or .ogg in it. */
bool tocsin_script_names_audio(const tocsin_token *word);

/* Adds the file that a word names to `sounds`. */
void tocsin_script_add_sound(tocsin_script_reader *reader, const tocsin_token *path);

/* Of the script in hand. One that is not UTF-8 is read as Windows-1252. */
const char *tocsin_script_name(tocsin_script_reader *reader);

#endif
