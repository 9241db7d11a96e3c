/* What all dialects do with the words of a script. */
#include "formats/id_tech/scripts.h"

#include "base/text.h"
#include "codec/label.h"

#include <string.h>

enum {
    MOST_BYTES = 16 << 20,
};

size_t tocsin_script_find_keyword(const tocsin_token *word, const char *const *keywords, size_t count) {
    const unsigned char first = tocsin_fold(word->text[0]);
    size_t at = 0;
    while (at < count && (tocsin_fold(keywords[at][0]) != first || !tocsin_token_is(word, keywords[at])))
        at++;
    return at;
}

const tocsin_token *tocsin_script_skip_unknown(tocsin_script_reader *reader, const tocsin_token *word,
                                               const char *const *keywords, size_t count) {
    tocsin_nearest nearest = {.wanted = tocsin_script_text(reader, word)};
    for (size_t i = 0; i < count; i++)
        tocsin_nearest_offer(&nearest, keywords[i]);
    const char *hint = tocsin_foreign_hint(reader->source, nearest.best);
    if (tocsin_name_ends(nearest.wanted, ".wav") || tocsin_name_ends(nearest.wanted, ".ogg"))
        hint = "; a file needs `sound` before it, and quotes if its path has a blank";
    else if (reader->dialect == TOCSIN_DIALECT_DOOM && tocsin_foreign_folder_length(nearest.wanted))
        hint =
            "; this file is read as Doom 3's, where a path needs .wav or .ogg, and `volumeDb` would make it Quake 4's";
    tocsin_source_report(reader->source, TOCSIN_SEVERITY_WARNING, tocsin_script_locate(reader, word),
                         "unknown keyword \"%s\" is ignored%s", nearest.wanted, hint);
    double number = 0;
    while (word[1].line == word->line && tocsin_token_number(word + 1, &number))
        word++;
    return word;
}

const tocsin_token *tocsin_script_refuse(tocsin_script_reader *reader, const tocsin_token *keyword,
                                         const tocsin_token *found, const char *wanted) {
    const bool shown = found->kind == TOCSIN_TOKEN_WORD && found->line == keyword->line;
    tocsin_source_report(reader->source, TOCSIN_SEVERITY_ERROR, tocsin_script_locate(reader, shown ? found : keyword),
                         "`%.*s` takes %s%s, so the script \"%.*s\" is left out", keyword->length, keyword->text,
                         wanted,
                         shown ? TOCSIN_JOIN(reader->source, ", not \"", tocsin_script_text(reader, found), "\"") : "",
                         reader->name.length, reader->name.text);
    return NULL;
}

const char *tocsin_script_name(tocsin_script_reader *reader) {
    const char *written = tocsin_script_text(reader, &reader->name);
    const char *name =
        tocsin_is_utf8(written) ? NULL : tocsin_label_copy(tocsin_source_scratch(reader->source), written);
    return name ? name : written;
}

bool tocsin_script_names_audio(const tocsin_token *word) {
    for (int at = word->length - 4; at >= 0; at--)
        if (word->text[at] == '.' &&
            (tocsin_keyword_at(word->text + at, ".wav") || tocsin_keyword_at(word->text + at, ".ogg")))
            return true;
    return false;
}

/* The path by which the source has that sound, or NULL. */
static const char *find_sound(tocsin_source *source, const char *path) {
    /* Scripts go on saying .wav after their audio has been compressed, and the games look for both. */
    static const char *const extensions[] = {".wav", ".ogg", ".opus"};
    if (tocsin_source_find_file(source, TOCSIN_WITH_EARLIER, path))
        return path;
    const char *point = strrchr(path + tocsin_foreign_folder_length(path), '.');
    const char *stem = point ? tocsin_foreign_text(source, path, (size_t)(point - path)) : path, *found = NULL;
    for (size_t i = TOCSIN_COUNT(extensions); i--;) {
        const char *other = TOCSIN_JOIN(source, stem, extensions[i]);
        /* With no extension it also finds the file that a mod brings under the name as written. */
        if (tocsin_source_find_file(source, TOCSIN_WITH_EARLIER, other))
            found = found || strchr(stem + tocsin_foreign_folder_length(stem), '.') ? other : stem;
    }
    return found;
}

void tocsin_script_add_sound(tocsin_script_reader *reader, const tocsin_token *path) {
    static const char speech[] = "sound/vo/";
    tocsin_source *source = reader->source;
    const char *written = tocsin_script_text(reader, path), *found = NULL;
    written += tocsin_fold(*written) == '/';
    /* Quake 4 keeps its speech in a folder for each language. */
    if (reader->dialect == TOCSIN_DIALECT_QUAKE4 && tocsin_name_starts(written, speech))
        found = find_sound(source, TOCSIN_JOIN(source, "sound/vo_english/", written + strlen(speech)));
    found = found ? found : find_sound(source, written);
    const tocsin_alternative sound = {found ? found : written, tocsin_script_locate(reader, path), found != NULL};
    if (!TOCSIN_PUSH(tocsin_source_context(source), reader->sounds, sound))
        tocsin_source_out_of_memory(source);
}

char *tocsin_script_open(tocsin_script_reader *reader, const tocsin_file *file, tocsin_tokens *tokens) {
    size_t bytes = 0;
    char *text = tocsin_source_read(reader->source, file, MOST_BYTES, &bytes);
    if (!text)
        return NULL;
    reader->file = tocsin_source_locate(reader->source, file).file;
    tocsin_failure failure;
    if (tocsin_tokens_start(tokens, text, bytes, &failure) == TOCSIN_OK)
        return text;
    tocsin_source_fail(reader->source, (tocsin_location){reader->file, 1, 1}, &failure);
    tocsin_free(tocsin_source_context(reader->source), text);
    return NULL;
}
