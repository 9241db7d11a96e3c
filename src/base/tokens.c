#include "base/tokens.h"

#include "base/text.h"

#include <limits.h>
#include <string.h>

tocsin_result tocsin_tokens_start(tocsin_tokens *tokens, const char *text, size_t bytes, tocsin_failure *failure) {
    *tokens = (tocsin_tokens){.at = text, .end = text, .line_start = text, .line = 1};
    if (bytes >= INT_MAX)
        return tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT, "the file is too large for a script");
    /* Some editors and packers pad a file with NULs. */
    while (bytes && !text[bytes - 1])
        bytes--;
    if (memchr(text, '\0', bytes))
        return tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "the file is UTF-16, or is not text: save it as UTF-8");
    tokens->end = text + bytes;
    if (strncmp(text, "\xEF\xBB\xBF", 3) == 0)
        tokens->at = tokens->line_start = text + 3;
    return TOCSIN_OK;
}

static bool starts_comment(const char *at) {
    return at[0] == '/' && (at[1] == '/' || at[1] == '*');
}

static bool parts_words(const char *at) {
    return (unsigned char)*at <= ' ' || tocsin_is_no_break_space(at);
}

/* Steps over one byte, and counts a line at LF, or at a CR that stands alone. */
static const char *step(tocsin_tokens *tokens, const char *at) {
    if (*at == '\n' || (*at == '\r' && at[1] != '\n')) {
        tokens->line++;
        tokens->line_start = at + 1;
    }
    return at + 1;
}

static tocsin_token token_at(const tocsin_tokens *tokens, tocsin_token_kind kind, const char *at) {
    return (tocsin_token){kind, at, 0, tokens->line, (uint32_t)(at - tokens->line_start) + 1};
}

static tocsin_token broken(tocsin_token token, const char *cause) {
    token.kind = TOCSIN_TOKEN_BROKEN;
    token.text = cause;
    token.length = (int)strlen(cause);
    return token;
}

tocsin_token tocsin_tokens_next(tocsin_tokens *tokens) {
    const char *at = tokens->at;
    for (;;) {
        while (at < tokens->end && parts_words(at))
            at = step(tokens, at + tocsin_is_no_break_space(at));
        if (at >= tokens->end || !starts_comment(at))
            break;
        if (at[1] == '/') {
            at += strcspn(at, "\r\n");
            continue;
        }
        const tocsin_token opening = token_at(tokens, TOCSIN_TOKEN_BROKEN, at);
        for (at += 2; *at && (at[0] != '*' || at[1] != '/');)
            at = step(tokens, at);
        if (!*at) {
            tokens->at = at;
            return broken(opening, "this comment is never closed");
        }
        at += 2;
    }

    tocsin_token token = token_at(tokens, TOCSIN_TOKEN_WORD, at);
    if (at >= tokens->end) {
        token.kind = TOCSIN_TOKEN_END;
    } else if (*at == '{' || *at == '}') {
        token.kind = *at++ == '{' ? TOCSIN_TOKEN_OPEN : TOCSIN_TOKEN_CLOSE;
        token.length = 1;
    } else if (*at == '"') {
        token.text = ++at;
        token.length = (int)strcspn(at, "\"\r\n");
        at += token.length;
        if (*at == '"')
            at++;
        else
            token = broken(token, "this quote is not closed on its line");
    } else {
        while ((*at >= '0' && *at <= '9') || *at == '.')
            at++;
        const bool comments_end_words = tokens->comments_end_words || starts_comment(at);
        for (;; at++) {
            while (*at > '/' && *at < '{')
                at++;
            if (parts_words(at) || *at == '{' || *at == '}' || (comments_end_words && starts_comment(at)))
                break;
        }
        token.length = (int)(at - token.text);
    }
    tokens->at = at;
    return token;
}

bool tocsin_token_is(const tocsin_token *token, const char *word) {
    int at = 0;
    while (at < token->length && tocsin_fold(token->text[at]) == tocsin_fold(word[at]))
        at++;
    return at == token->length && !word[at] && token->kind == TOCSIN_TOKEN_WORD;
}

bool tocsin_token_number(const tocsin_token *token, double *value) {
    return token->kind == TOCSIN_TOKEN_WORD && tocsin_read_number(token->text, value) == token->text + token->length;
}
