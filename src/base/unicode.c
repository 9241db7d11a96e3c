#include "base/unicode.h"

#include "base/memory.h"

#ifdef TOCSIN_HAVE_UTF8PROC

/* Its pkg-config file has the header export each function on Windows. Plain declarations link with a DLL too. */
#if defined(_WIN32) && !defined(UTF8PROC_STATIC)
#define UTF8PROC_STATIC
#endif
#include <utf8proc.h>

enum {
    MOST_MARKS = 15, /* that are put in order together; no language has so many on one letter */
    MOST_PARTS = 4,  /* code points that one decomposes or folds to */
    MOST_UTF8_BYTES = 4,
};

/* The length of the code point at `text`; 0 at the end, or if it is not UTF-8. */
static size_t read_point(const char *text, const char *end, utf8proc_int32_t *point) {
    const utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text, end - text, point);
    return length > 0 ? (size_t)length : 0;
}

static size_t mark_bytes(const char *text, const char *end) {
    utf8proc_int32_t point = 0;
    const size_t length = read_point(text, end, &point);
    const utf8proc_category_t category = length ? utf8proc_category(point) : UTF8PROC_CATEGORY_CN;
    return category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_MC ? length : 0;
}

static void put_folded(tocsin_folding *folding, utf8proc_int32_t point) {
    utf8proc_int32_t parts[MOST_PARTS];
    const utf8proc_ssize_t count =
        utf8proc_decompose_char(point, parts, MOST_PARTS, UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD, NULL);
    for (utf8proc_ssize_t i = 0; i < count && count <= MOST_PARTS; i++)
        if (folding->count + MOST_UTF8_BYTES <= sizeof folding->bytes)
            folding->count += (size_t)utf8proc_encode_char(parts[i], folding->bytes + folding->count);
}

int tocsin_folding_take(tocsin_folding *folding) {
    const char *text = folding->at;
    utf8proc_int32_t points[(1 + MOST_MARKS) * MOST_PARTS];
    size_t length = read_point(text, folding->end, points);
    for (size_t marks = 0, more = length; more && marks < MOST_MARKS; marks++, length += more)
        more = mark_bytes(text + length, folding->end);
    /* The marks are put in order before case is folded, which turns one of Greek's into a letter. */
    const utf8proc_ssize_t most = (utf8proc_ssize_t)TOCSIN_COUNT(points);
    const utf8proc_ssize_t count =
        utf8proc_decompose((const utf8proc_uint8_t *)text, (utf8proc_ssize_t)length, points, most, UTF8PROC_DECOMPOSE);
    folding->next = folding->count = 0;
    for (utf8proc_ssize_t i = 0; i < count && count <= most; i++)
        put_folded(folding, points[i]);
    if (!folding->count)
        return (unsigned char)*folding->at++;
    folding->at += length;
    return folding->bytes[folding->next++];
}

size_t tocsin_character_bytes(const char *text, const char *end) {
    utf8proc_int32_t point = 0, next = 0, state = 0;
    size_t length = read_point(text, end, &point);
    if (!length || tocsin_fold(*text) == '/')
        return 1;
    for (;; point = next) {
        const size_t more = read_point(text + length, end, &next);
        if (more <= 1 || utf8proc_grapheme_break_stateful(point, next, &state))
            return length;
        length += more;
    }
}

#else

int tocsin_folding_take(tocsin_folding *folding) {
    return (unsigned char)*folding->at++;
}

size_t tocsin_character_bytes(const char *text, const char *end) {
    size_t length = 1;
    while (!tocsin_is_ascii(*text) && text + length < end && ((unsigned char)text[length] & 0xC0) == 0x80)
        length++;
    return length;
}

#endif

size_t tocsin_folded_length(const char *text, size_t length) {
    tocsin_folding folding;
    tocsin_folding_start(&folding, text, length);
    size_t count = 0;
    while (tocsin_folding_next(&folding) >= 0)
        count++;
    return count;
}

int tocsin_folded_compare(const char *a, size_t a_length, const char *b, size_t b_length) {
    tocsin_folding first, second;
    tocsin_folding_start(&first, a, a_length);
    tocsin_folding_start(&second, b, b_length);
    for (;;) {
        const int one = tocsin_folding_next(&first), other = tocsin_folding_next(&second);
        if (one != other || one < 0)
            return one - other;
    }
}

const char *tocsin_folded_skip(const char *text, size_t length, const char *prefix, size_t prefix_length,
                               bool *is_whole) {
    tocsin_folding own, wanted;
    tocsin_folding_start(&own, text, length);
    tocsin_folding_start(&wanted, prefix, prefix_length);
    for (int byte; (byte = tocsin_folding_next(&wanted)) >= 0;)
        if (tocsin_folding_next(&own) != byte)
            return NULL;
    *is_whole = own.next == own.count;
    return own.at;
}
