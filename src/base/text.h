/* Names and numbers. A name or path is compared without regard to case, to how its accents are composed, or to the kind
 * of slash: see unicode.h. So equal names may differ in length. */
#ifndef TOCSIN_BASE_TEXT_H
#define TOCSIN_BASE_TEXT_H

#include "tocsin/base.h"

static inline bool tocsin_is_ascii(char c) {
    return !(c & 0x80);
}

/* Folds ASCII alone, which is enough for a keyword. */
static inline unsigned char tocsin_fold(char c) {
    return (unsigned char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c == '\\' ? '/' : c);
}

/* Reads no more of `text` than the keyword's length, so it suits a place in the middle of a whole file. */
static inline bool tocsin_keyword_at(const char *text, const char *keyword) {
    for (; *keyword && tocsin_fold(*text) == tocsin_fold(*keyword); text++)
        keyword++;
    return !*keyword;
}

static inline bool tocsin_is_blank(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* Text pasted from a web page has U+00A0 between its words. The text must end with a NUL. */
static inline bool tocsin_is_no_break_space(const char *text) {
    return text[0] == '\xC2' && text[1] == '\xA0';
}

/* The length of the blank that the text begins with, or 0. */
static inline size_t tocsin_blank_bytes(const char *text) {
    return tocsin_is_no_break_space(text) ? 2 : tocsin_is_blank(*text);
}

int tocsin_name_compare(const char *a, const char *b);
bool tocsin_name_equals(const char *a, const char *b);

/* What follows `prefix` in a name; NULL if it does not begin so. "e" begins an "e" with an accent too. */
const char *tocsin_name_after(const char *name, const char *prefix);
/* Where `suffix` begins in a name; NULL if it does not end so. */
const char *tocsin_name_tail(const char *name, const char *suffix);

static inline bool tocsin_name_starts(const char *name, const char *prefix) {
    return tocsin_name_after(name, prefix) != NULL;
}

static inline bool tocsin_name_ends(const char *name, const char *suffix) {
    return tocsin_name_tail(name, suffix) != NULL;
}

/* Equal for equal names, the same on every machine, and never 0. */
uint64_t tocsin_name_hash(const char *name, size_t length);

/* Reads a finite decimal number, such as `-1`, `.5` or `2e3`, in any locale. Returns where it ends, or NULL if there is
 * none. A point that begins `..` is not part of it. */
const char *tocsin_read_number(const char *text, double *value);

/* Writes, in any locale, the shortest text that reads back as the same value, or as the same float. */
#define TOCSIN_NUMBER_BYTES 32
const char *tocsin_write_double(double value, char text[TOCSIN_NUMBER_BYTES]);
const char *tocsin_write_float(float value, char text[TOCSIN_NUMBER_BYTES]);

#define TOCSIN_NEAREST_WORDS 2

/* Finds the name that was probably meant. Set `wanted`, offer each right name, then read `best`: NULL if none is near.
 */
typedef struct tocsin_nearest {
    const char *wanted;
    const char *best;
    size_t distance;
    /* Zero to begin with. The first offer fills them: for each byte, a bit for each place where `wanted` has it. */
    size_t wanted_length;
    uint64_t places[256][TOCSIN_NEAREST_WORDS];
} tocsin_nearest;

void tocsin_nearest_offer(tocsin_nearest *nearest, const char *name);

#endif
