/* Splits the text of a script file into tokens. Any byte up to a space parts tokens, `"..."` is one token with
 * no escapes, a brace is always a token of its own, and both kinds of C comment are skipped. Nothing is allocated. */
#ifndef TOCSIN_BASE_TOKENS_H
#define TOCSIN_BASE_TOKENS_H

#include "base/report.h"

typedef enum tocsin_token_kind {
    TOCSIN_TOKEN_END,
    TOCSIN_TOKEN_WORD, /* quoted or not; `""` is an empty one */
    TOCSIN_TOKEN_OPEN,
    TOCSIN_TOKEN_CLOSE,
    TOCSIN_TOKEN_BROKEN, /* a quote that its line does not close, or a comment that the file does not: `text` says so */
} tocsin_token_kind;

typedef struct tocsin_token {
    tocsin_token_kind kind;
    const char *text; /* without its quotes, and not ended by a NUL: print it with "%.*s" */
    int length;
    uint32_t line, column;
} tocsin_token;

/* A copy remembers a place, which is how to look ahead. */
typedef struct tocsin_tokens {
    const char *at, *end, *line_start;
    uint32_t line;
    bool comments_end_words; /* `a//b` is `a` and a comment, as in C. By default it is one word, unless `a` is a number
                              */
} tocsin_tokens;

/* `text` must have a NUL after its `bytes`, and outlast the tokens. A UTF-8 byte order mark is skipped. Fails for what
 * is not 8-bit text, such as UTF-16, or is 2 GB long. */
tocsin_result tocsin_tokens_start(tocsin_tokens *tokens, const char *text, size_t bytes, tocsin_failure *failure);

/* At the end of the text it gives TOCSIN_TOKEN_END, again and again. */
tocsin_token tocsin_tokens_next(tocsin_tokens *tokens);

/* Whether the token is that keyword, which is ASCII, in any case. */
bool tocsin_token_is(const tocsin_token *token, const char *word);

/* False unless the whole token is a number. */
bool tocsin_token_number(const tocsin_token *token, double *value);

#endif
