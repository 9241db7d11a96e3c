/* The shape that all dialects share: `name { words }`. */
#include "formats/id_tech/scripts.h"

enum {
    MOST_WORDS = 4096, /* in one script */
};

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
