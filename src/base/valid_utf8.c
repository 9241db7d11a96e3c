#include "tocsin/base.h"

#include <string.h>

/* The length of the character at `text`. If it is broken, the length of as much as could have begun a whole one, which
 * is what the Unicode standard recommends to replace. */
static size_t measure(const unsigned char *text, bool *is_valid) {
    const unsigned lead = text[0];
    const size_t length = lead < 0xC2 || lead > 0xF4 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    /* The second byte's range rules out overlong forms, surrogates, and codes past U+10FFFF. */
    unsigned least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    unsigned most = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    size_t found = 1;
    for (; found < length && text[found] >= least && text[found] <= most; found++) {
        least = 0x80;
        most = 0xBF;
    }
    *is_valid = lead < 0x80 || (length > 1 && found == length);
    return found;
}

size_t tocsin_copy_valid_utf8(char *copy, size_t capacity, const char *text) {
    static const char replacement[] = "\xEF\xBF\xBD";
    size_t needed = 0, written = 0;
    while (*text) {
        bool is_valid;
        const size_t taken = measure((const unsigned char *)text, &is_valid);
        const size_t bytes = is_valid ? taken : sizeof replacement - 1;
        needed += bytes;
        if (needed < capacity) {
            memcpy(copy + written, is_valid ? text : replacement, bytes);
            written = needed;
        }
        text += taken;
    }
    if (capacity)
        copy[written] = '\0';
    return needed;
}
