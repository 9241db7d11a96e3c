/* Cuts the texts of attributes into words, and into `key=value` pairs. */
#ifndef TOCSIN_BANK_WORDS_H
#define TOCSIN_BANK_WORDS_H

#include "bank/conditions.h"

typedef struct tocsin_span {
    const char *text;
    size_t length;
} tocsin_span;

typedef struct tocsin_pair {
    tocsin_span key, value;
    bool negated;
} tocsin_pair;

const char *tocsin_skip_blanks(const char *text);
tocsin_span tocsin_trim(const char *text, size_t length);
/* For a keyword, which is ASCII: in any case. */
bool tocsin_span_is(tocsin_span span, tocsin_span other);
/* Returns `text`, or NULL if the span does not fit. */
char *tocsin_span_copy(tocsin_span span, char *text, size_t text_bytes);

/* Each takes the next item from `*text`, and is false at its end. Blanks part items, and quotes hold them together. */

/* Commas part words too. */
bool tocsin_next_word(const char **text, tocsin_span *word);
/* These two are also false on a mistake, and only then is `failure` other than TOCSIN_OK. */
bool tocsin_next_pair(const char **text, bool commas_part, tocsin_pair *pair, tocsin_failure *failure);
bool tocsin_next_term(const char **text, tocsin_term *term, tocsin_failure *failure);

#endif
