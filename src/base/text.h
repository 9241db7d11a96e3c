/* Names and numbers. A name or path is compared without regard to ASCII case or to the kind of slash. */
#ifndef TOCSIN_BASE_TEXT_H
#define TOCSIN_BASE_TEXT_H

#include "tocsin/base.h"

static inline unsigned char tocsin_fold(char c) {
    return (unsigned char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c == '\\' ? '/' : c);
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
bool tocsin_name_starts(const char *name, const char *prefix);
bool tocsin_name_ends(const char *name, const char *suffix);

/* Equal for equal names, the same on every machine, and never 0. */
uint64_t tocsin_name_hash(const char *name, size_t length);

/* Reads a finite decimal number, such as `-1`, `.5` or `2e3`, in any locale. Returns where it ends, or NULL if there is
 * none. A point that begins `..` is not part of it. */
const char *tocsin_read_number(const char *text, double *value);

/* Writes, in any locale, the shortest text that reads back as the same value, or as the same float. */
#define TOCSIN_NUMBER_BYTES 32
const char *tocsin_write_double(double value, char text[TOCSIN_NUMBER_BYTES]);
const char *tocsin_write_float(float value, char text[TOCSIN_NUMBER_BYTES]);

/* Finds the name that was probably meant. Set `wanted`, offer each right name, then read `best`: NULL if none is near.
 */
typedef struct tocsin_nearest {
    const char *wanted;
    const char *best;
    size_t distance;
} tocsin_nearest;

void tocsin_nearest_offer(tocsin_nearest *nearest, const char *name);

#endif
