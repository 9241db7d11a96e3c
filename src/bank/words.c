#include "bank/words.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

const char *tocsin_skip_blanks(const char *text) {
    while (tocsin_blank_bytes(text))
        text += tocsin_blank_bytes(text);
    return text;
}

tocsin_span tocsin_trim(const char *text, size_t length) {
    while (length && tocsin_is_blank(text[length - 1]))
        length--;
    for (; length && tocsin_is_blank(*text); length--)
        text++;
    return (tocsin_span){text, length};
}

bool tocsin_span_is(tocsin_span span, tocsin_span other) {
    bool same = span.length == other.length;
    for (size_t i = 0; same && i < span.length; i++)
        same = tocsin_fold(span.text[i]) == tocsin_fold(other.text[i]);
    return same;
}

char *tocsin_span_copy(tocsin_span span, char *text, size_t text_bytes) {
    if (span.length >= text_bytes)
        return NULL;
    text[span.length] = '\0';
    return memcpy(text, span.text, span.length);
}

/* The length of what parts two items here, or 0. */
static size_t parts(const char *text, bool commas_part) {
    return commas_part && *text == ',' ? 1 : tocsin_blank_bytes(text);
}

static bool find_item(const char **text, bool commas_part) {
    while (parts(*text, commas_part))
        *text += parts(*text, commas_part);
    return **text != '\0';
}

static tocsin_span take_item(const char **text, bool commas_part) {
    const char *start = *text;
    const char *closing = *start == '"' || *start == '\'' ? strchr(start + 1, *start) : NULL;
    if (closing) {
        *text = closing + 1;
        return (tocsin_span){start + 1, (size_t)(closing - start - 1)};
    }
    while (**text && !parts(*text, commas_part))
        ++*text;
    return (tocsin_span){start, (size_t)(*text - start)};
}

bool tocsin_next_word(const char **text, tocsin_span *word) {
    if (!find_item(text, true))
        return false;
    *word = take_item(text, true);
    return true;
}

bool tocsin_next_pair(const char **text, bool commas_part, tocsin_pair *pair, tocsin_failure *failure) {
    failure->result = TOCSIN_OK;
    if (!find_item(text, commas_part))
        return false;
    const char *key = *text, *end = key;
    while (*end && *end != '=' && *end != '!' && !parts(end, commas_part))
        end++;
    const char *sign = tocsin_skip_blanks(end);
    pair->key = (tocsin_span){key, (size_t)(end - key)};
    pair->negated = *sign == '!';
    if (end == key || sign[pair->negated] != '=' || sign[pair->negated + 1] == '=') {
        const tocsin_span item = take_item(text, commas_part);
        tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "\"%.*s\" is not of the form key=value",
                           (int)TOCSIN_MIN(item.length, 80), item.text);
        return false;
    }
    /* `a = b` is one pair, while `a= b=c` is two. */
    *text = sign + pair->negated + 1;
    if (sign != end)
        *text = tocsin_skip_blanks(*text);
    pair->value = take_item(text, commas_part);
    return true;
}

bool tocsin_next_term(const char **text, tocsin_term *term, tocsin_failure *failure) {
    tocsin_pair pair;
    if (!tocsin_next_pair(text, true, &pair, failure))
        return false;
    *term = (tocsin_term){tocsin_name_hash(pair.key.text, pair.key.length),
                          pair.value.length ? tocsin_name_hash(pair.value.text, pair.value.length) : 0, pair.negated};
    return true;
}
