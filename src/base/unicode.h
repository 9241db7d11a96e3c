/* A name's folded form, by which names are compared: small letters, forward slashes, and each accent as a mark after
 * its letter (Unicode's canonical caseless match). Bytes that are not UTF-8 stand for themselves, and so does all that
 * is not ASCII in a build without utf8proc. Nothing is allocated.
 *
 * The text before an ASCII byte folds the same whatever follows, so a quick loop over ASCII may hand over there. */
#ifndef TOCSIN_BASE_UNICODE_H
#define TOCSIN_BASE_UNICODE_H

#include "base/text.h"

/* Gives the folded form a byte at a time. */
typedef struct tocsin_folding {
    const char *at, *end; /* the text that has not been taken */
    size_t next, count;   /* in `bytes`, which hold the last character taken and its marks */
    unsigned char bytes[256];
} tocsin_folding;

static inline void tocsin_folding_start(tocsin_folding *folding, const char *text, size_t length) {
    folding->at = text;
    folding->end = text + length;
    folding->next = folding->count = 0;
}

/* For tocsin_folding_next: takes a character that is not ASCII, and returns the first byte of its folded form. */
int tocsin_folding_take(tocsin_folding *folding);

/* The next byte, or -1 at the end. */
static inline int tocsin_folding_next(tocsin_folding *folding) {
    if (folding->next < folding->count)
        return folding->bytes[folding->next++];
    if (folding->at == folding->end)
        return -1;
    return tocsin_is_ascii(*folding->at) ? tocsin_fold(*folding->at++) : tocsin_folding_take(folding);
}

size_t tocsin_folded_length(const char *text, size_t length);

/* Orders two texts by their folded forms. */
int tocsin_folded_compare(const char *a, size_t a_length, const char *b, size_t b_length);

/* Where `text` goes on after `prefix`, or NULL if its folded form does not begin with that of `prefix`. If the prefix
 * ends within a character, `*is_whole` is false and the whole character is passed. */
const char *tocsin_folded_skip(const char *text, size_t length, const char *prefix, size_t prefix_length,
                               bool *is_whole);

/* The length of what a reader takes for the first character: a letter with its accents, or a Hangul syllable, however
 * it is composed. It never takes in a second ASCII byte, and a slash stands alone. `text` is before `end`. */
size_t tocsin_character_bytes(const char *text, const char *end);

#endif
