#include "codec/label.h"

#include <string.h>

bool tocsin_is_utf8(const char *text) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    for (const uint8_t *at = (const uint8_t *)text; *at;) {
        const uint8_t lead = *at++;
        if (lead < 0x80)
            continue;
        const int more = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1;
        uint32_t code = lead & 0x3FU >> more;
        for (int i = 0; i < more; i++) {
            if ((*at & 0xC0) != 0x80)
                return false;
            code = code << 6 | (*at++ & 0x3F);
        }
        if (lead < 0xC0 || lead > 0xF4 || code < least[more] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
            return false;
    }
    return true;
}

uint32_t tocsin_windows_1252(uint8_t byte) {
    /* From 0x80. The other bytes are their own code points. */
    static const uint16_t windows_1252[32] = {0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021,
                                              0x02C6, 0x2030, 0x0160, 0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD,
                                              0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013, 0x2014,
                                              0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178};
    return byte >= 0x80 && byte < 0xA0 ? windows_1252[byte - 0x80] : byte;
}

const char *tocsin_label_copy(tocsin_arena *arena, const char *text) {
    if (tocsin_is_utf8(text))
        return tocsin_arena_text(arena, text, strlen(text));
    uint8_t *copy = tocsin_arena_allocate(arena, strlen(text) + 1, 3), *to = copy;
    for (const uint8_t *at = (const uint8_t *)text; copy && *at; at++) {
        const uint32_t code = tocsin_windows_1252(*at);
        if (code >= 0x800)
            *to++ = (uint8_t)(0xE0 | code >> 12);
        if (code >= 0x80)
            *to++ = (uint8_t)(code >= 0x800 ? 0x80 | (code >> 6 & 0x3F) : 0xC0 | code >> 6);
        *to++ = (uint8_t)(code >= 0x80 ? 0x80 | (code & 0x3F) : code);
    }
    return (const char *)copy;
}
