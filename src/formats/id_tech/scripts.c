/* The shape that all dialects share: `name { words }`. */
#include "formats/id_tech/scripts.h"

#include "base/text.h"
#include "codec/label.h"

#include <string.h>

enum {
    MOST_BYTES = 16 << 20,
    MOST_WORDS = 4096, /* in one script */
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

typedef struct splitter {
    tocsin_script_reader *reader;
    tocsin_token previous;  /* the token before the present one */
    tocsin_token line_head; /* the first token on the line of `previous` */
    tocsin_token head;      /* the same for the open script's name */
    bool has_name;          /* outside a script: `previous` is a word that nothing has used */
    bool straying;          /* and so was the one before it, which has been reported */
    bool broken;            /* the open script has been reported */
    uint32_t depth;
} splitter;

static void complain(const splitter *split, const tocsin_token *at, const char *message) {
    tocsin_source_report(split->reader->source, TOCSIN_SEVERITY_ERROR, tocsin_script_locate(split->reader, at), "%s",
                         message);
}

static void break_script(splitter *split, const tocsin_token *at, const char *cause) {
    const tocsin_script_reader *reader = split->reader;
    if (!split->broken)
        tocsin_source_report(reader->source, TOCSIN_SEVERITY_ERROR, tocsin_script_locate(reader, at),
                             "%s, so the script \"%.*s\" is left out", cause, reader->name.length, reader->name.text);
    split->broken = true;
}

static void open_script(splitter *split) {
    split->reader->name = split->previous;
    split->reader->words.count = split->reader->sounds.count = 0;
    split->head = split->line_head;
    split->broken = split->straying = false;
    split->depth = 1;
}

static void take_outside(splitter *split, const tocsin_token *token) {
    const tocsin_script_reader *reader = split->reader;
    const tocsin_token *name = &split->previous;
    if (token->kind == TOCSIN_TOKEN_OPEN) {
        open_script(split);
        split->broken = !split->has_name || !name->length;
        if (split->broken)
            complain(split, token, "this script has no name");
    } else if (token->kind == TOCSIN_TOKEN_BROKEN) {
        complain(split, token, token->text);
    } else if (split->has_name && !(tocsin_dialect_has_shaders(reader->dialect) && tocsin_token_is(name, "sound"))) {
        /* After a forgotten {, one error stands for all the words that follow. */
        if (!split->straying)
            tocsin_source_report(reader->source, TOCSIN_SEVERITY_ERROR, tocsin_script_locate(reader, name),
                                 "\"%.*s\" is outside any script, and no { follows it", name->length, name->text);
        split->straying = token->kind == TOCSIN_TOKEN_WORD;
    } else if (token->kind == TOCSIN_TOKEN_CLOSE) {
        complain(split, token, "this } closes nothing");
    }
    split->has_name = token->kind == TOCSIN_TOKEN_WORD;
}

static void take_inside(splitter *split, const tocsin_token *token) {
    tocsin_script_reader *reader = split->reader;
    if (token->kind == TOCSIN_TOKEN_END) {
        break_script(split, &reader->name, "its { is never closed");
    } else if (token->kind == TOCSIN_TOKEN_BROKEN) {
        break_script(split, token, token->text);
    } else if (token->kind == TOCSIN_TOKEN_OPEN) {
        /* A name that is indented no further than the open script's begins the next one: a } was forgotten. */
        if (split->previous.kind == TOCSIN_TOKEN_WORD && split->line_head.column <= split->head.column) {
            break_script(split, &reader->name, "its { is not closed before the next script");
            open_script(split);
        } else {
            break_script(split, token, "braces cannot be nested");
            split->depth++;
        }
    } else {
        split->depth -= token->kind == TOCSIN_TOKEN_CLOSE;
        if (reader->words.count > MOST_WORDS)
            break_script(split, token, "it has more than 4096 words");
        if (split->broken)
            return;
        if (!TOCSIN_PUSH(tocsin_source_context(reader->source), reader->words, *token)) {
            tocsin_source_out_of_memory(reader->source);
            split->broken = true;
        } else if (!split->depth) {
            (tocsin_dialect_has_shaders(reader->dialect) ? tocsin_script_define_doom
                                                         : tocsin_script_define_quake)(reader);
        }
    }
}

void tocsin_script_read_file(tocsin_script_reader *reader, const tocsin_file *file, tocsin_dialect dialect) {
    tocsin_tokens tokens;
    char *text = tocsin_script_open(reader, file, &tokens);
    if (!text)
        return;
    reader->dialect = dialect;
    tokens.comments_end_words = tocsin_dialect_has_shaders(dialect);
    tocsin_script_define_class(reader, dialect, TOCSIN_IN_FILE(reader->file));
    splitter split = {.reader = reader};
    do {
        const tocsin_token token = tocsin_tokens_next(&tokens);
        (split.depth ? take_inside : take_outside)(&split, &token);
        if (token.line != split.previous.line)
            split.line_head = token;
        split.previous = token;
    } while (split.previous.kind != TOCSIN_TOKEN_END);
    tocsin_free(tocsin_source_context(reader->source), text);
}
