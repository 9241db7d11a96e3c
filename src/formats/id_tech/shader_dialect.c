/* Tells Doom 3's sound shaders from Quake 4's. They share an extension and a grammar, but the first give distances in
 * metres and the second in inches, so a mistake is fortyfold. */
#include "base/text.h"
#include "formats/id_tech/scripts.h"

/* Few sounds carry for this many metres, and in most files some sound carries for this many inches. */
#define TELLING_DISTANCE 200

/* What a file shows of its game. A place is all zeroes if there is no such word. */
typedef struct signs {
    bool is_readable;
    bool has_quake4_keyword, has_path_without_extension;
    tocsin_location volume; /* Doom 3's keyword, for which Quake 4 has `volumeDb` */
    tocsin_location farthest;
    double farthest_distance;
} signs;

#define IS_AMONG(word, list) (tocsin_script_find_keyword(word, list, TOCSIN_COUNT(list)) < TOCSIN_COUNT(list))

static void weigh(const tocsin_script_reader *reader, const tocsin_token *previous, const tocsin_token *word,
                  signs *found) {
    static const char *const quake4_keywords[] = {"volumeDb", "frequencyshift", "shakeData"};
    static const char *const distances[] = {"minDistance", "maxDistance"};
    static const char *const before_text[] = {"description", "altSound", "editor_displayFolder"};
    if (IS_AMONG(previous, before_text))
        return;
    found->has_quake4_keyword |= IS_AMONG(word, quake4_keywords);
    found->has_path_without_extension |= tocsin_keyword_at(word->text, "sound/") && !tocsin_script_names_audio(word);
    double number = 0;
    if (!tocsin_token_number(word, &number))
        return;
    if (tocsin_token_is(previous, "volume") && !found->volume.line)
        found->volume = tocsin_script_locate(reader, previous);
    if (IS_AMONG(previous, distances) && number > found->farthest_distance) {
        found->farthest = tocsin_script_locate(reader, previous);
        found->farthest_distance = number;
    }
}

static signs find_signs(tocsin_script_reader *reader, const tocsin_file *file) {
    tocsin_tokens tokens;
    char *text = tocsin_script_open(reader, file, &tokens);
    signs found = {.is_readable = text != NULL};
    if (!text)
        return found;
    tokens.comments_end_words = true;
    bool is_inside = false;
    for (tocsin_token previous = tocsin_tokens_next(&tokens); previous.kind != TOCSIN_TOKEN_END;) {
        const tocsin_token token = tocsin_tokens_next(&tokens);
        if (previous.kind == TOCSIN_TOKEN_OPEN || previous.kind == TOCSIN_TOKEN_CLOSE)
            is_inside = previous.kind == TOCSIN_TOKEN_OPEN;
        if (is_inside && token.kind == TOCSIN_TOKEN_WORD)
            weigh(reader, &previous, &token, &found);
        previous = token;
    }
    tocsin_free(tocsin_source_context(reader->source), text);
    return found;
}

/* The folder or a file's own keywords settle it. Failing those it goes by its paths and by the files around it, and
 * any sign of the other game is then worth a warning. */
static tocsin_dialect choose(const tocsin_script_reader *reader, const signs *found, bool is_among_quake4) {
    tocsin_source *source = reader->source;
    if (reader->is_in_quake4_folder || found->has_quake4_keyword) {
        if (found->volume.line)
            tocsin_source_report(source, TOCSIN_SEVERITY_WARNING, found->volume,
                                 "`volume` is Doom 3's, but this file is read as Quake 4's, with distances in inches, "
                                 "because of %s",
                                 reader->is_in_quake4_folder ? "the folder q4base" : "its other keywords");
        return TOCSIN_DIALECT_QUAKE4;
    }
    const bool is_doom = found->volume.line || (!is_among_quake4 && !found->has_path_without_extension);
    const bool seems_in_inches = found->farthest_distance >= TELLING_DISTANCE;
    if (is_doom && seems_in_inches && (is_among_quake4 || !found->volume.line))
        tocsin_source_report(source, TOCSIN_SEVERITY_WARNING, found->farthest,
                             "this file is read as Doom 3's, so this distance is in metres; `volumeDb` in any of its "
                             "scripts makes it Quake 4's, and `volume` says that it is Doom 3's");
    else if (!is_doom && !seems_in_inches && found->farthest.line)
        tocsin_source_report(source, TOCSIN_SEVERITY_WARNING, found->farthest,
                             "this file is read as Quake 4's, so this distance is in inches; `volume` in any of its "
                             "scripts makes it Doom 3's, and `volumeDb` says that it is Quake 4's");
    return is_doom ? TOCSIN_DIALECT_DOOM : TOCSIN_DIALECT_QUAKE4;
}

void tocsin_script_read_shaders(tocsin_script_reader *reader, const tocsin_file *const *files, size_t count) {
    signs *found = count ? tocsin_arena_allocate(tocsin_source_scratch(reader->source), count, sizeof *found) : NULL;
    if (!found)
        return;
    bool any_quake4 = false, any_doom = false;
    for (size_t i = 0; i < count; i++) {
        found[i] = find_signs(reader, files[i]);
        any_quake4 |= found[i].has_quake4_keyword;
        any_doom |= found[i].volume.line != 0;
    }
    const bool is_among_quake4 = any_quake4 || (!any_doom && tocsin_script_has_class(reader, TOCSIN_DIALECT_QUAKE4));
    for (size_t i = 0; i < count; i++)
        if (found[i].is_readable)
            tocsin_script_read_file(reader, files[i], choose(reader, &found[i], is_among_quake4));
}
