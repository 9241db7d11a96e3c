#include "base/text.h"

#include "base/bits.h"
#include "base/memory.h"
#include "base/unicode.h"
#include "tocsin/source.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ONES UINT64_C(0x0101010101010101)

enum {
    MOST_DIGITS = 96
};

/* Each of these runs over the bytes that are alike, and needs Unicode only if it then stops outside ASCII. */

/* How far back from `at` the last ASCII byte ends, where folding can begin. */
static size_t bytes_since_ascii(const char *name, const char *at) {
    const char *first = at;
    while (first > name && !tocsin_is_ascii(first[-1]))
        first--;
    return (size_t)(at - first);
}

static TOCSIN_RARE int compare_folded(const char *name, const char *a, const char *b) {
    const size_t back = bytes_since_ascii(name, a);
    return tocsin_folded_compare(a - back, strlen(a - back), b - back, strlen(b - back));
}

int tocsin_name_compare(const char *a, const char *b) {
    size_t at = 0;
    while (a[at] && (a[at] == b[at] || tocsin_fold(a[at]) == tocsin_fold(b[at])))
        at++;
    if (!tocsin_is_ascii((char)(a[at] | b[at])))
        return compare_folded(a, a + at, b + at);
    return tocsin_fold(a[at]) - tocsin_fold(b[at]);
}

bool tocsin_name_equals(const char *a, const char *b) {
    return strcmp(a, b) == 0 || tocsin_name_compare(a, b) == 0;
}

bool tocsin_same_name(const char *name, const char *other_name) {
    return name && other_name && tocsin_name_equals(name, other_name);
}

static TOCSIN_RARE const char *after_folded(const char *name, const char *prefix, size_t at) {
    at -= bytes_since_ascii(name, name + at);
    return tocsin_folded_skip(name + at, strlen(name + at), prefix + at, strlen(prefix + at), &(bool){0});
}

const char *tocsin_name_after(const char *name, const char *prefix) {
    size_t at = 0;
    while (prefix[at] && (name[at] == prefix[at] || tocsin_fold(name[at]) == tocsin_fold(prefix[at])))
        at++;
    if (!tocsin_is_ascii((char)(name[at] | prefix[at])))
        return after_folded(name, prefix, at);
    return prefix[at] ? NULL : name + at;
}

static TOCSIN_RARE const char *tail_folded(const char *name, const char *suffix) {
    const size_t length = strlen(name), suffix_length = strlen(suffix);
    const size_t wanted = tocsin_folded_length(suffix, suffix_length);
    tocsin_folding folding;
    tocsin_folding_start(&folding, name, length);
    for (size_t left = tocsin_folded_length(name, length); left > wanted; left--)
        tocsin_folding_next(&folding);
    const size_t rest = (size_t)(folding.end - folding.at);
    return tocsin_folded_compare(folding.at, rest, suffix, suffix_length) == 0 ? folding.at : NULL;
}

const char *tocsin_name_tail(const char *name, const char *suffix) {
    const char *at = name + strlen(name);
    for (size_t left = strlen(suffix); left; left--, at--) {
        if (at == name)
            return tocsin_is_ascii(suffix[left - 1]) ? NULL : tail_folded(name, suffix);
        if (at[-1] != suffix[left - 1] && tocsin_fold(at[-1]) != tocsin_fold(suffix[left - 1]))
            return tocsin_is_ascii((char)(at[-1] | suffix[left - 1])) ? NULL : tail_folded(name, suffix);
    }
    return at;
}

/* tocsin_fold of eight bytes of ASCII at once. */
static uint64_t fold_word(uint64_t word) {
    const uint64_t capitals = (word + (0x80 - 'A') * ONES) & ~(word + (0x7F - 'Z') * ONES) & 0x80 * ONES;
    const uint64_t backslashes = ~((word ^ '\\' * ONES) + 0x7F * ONES) & 0x80 * ONES;
    return (word | capitals >> 2) ^ (backslashes >> 7) * ('\\' ^ '/');
}

/* Compilers make one load of this. */
static inline uint64_t word_at(const char *text) {
    const unsigned char *b = (const unsigned char *)text;
    return (uint64_t)b[0] << 56 | (uint64_t)b[1] << 48 | (uint64_t)b[2] << 40 | (uint64_t)b[3] << 32 |
           (uint64_t)b[4] << 24 | (uint64_t)b[5] << 16 | (uint64_t)b[6] << 8 | b[7];
}

static inline uint64_t hash_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 29;
}

static inline uint64_t finish_hash(uint64_t hash) {
    hash *= 0xBF58476D1CE4E5B9U;
    hash ^= hash >> 32;
    return hash ? hash : 1;
}

/* It must agree with the quick way, since a few letters fold to ASCII: German's sharp s is "ss". */
static TOCSIN_RARE uint64_t hash_folded(const char *name, size_t length) {
    uint64_t hash = tocsin_folded_length(name, length), word = 0;
    size_t count = 0;
    tocsin_folding folding;
    tocsin_folding_start(&folding, name, length);
    for (int byte; (byte = tocsin_folding_next(&folding)) >= 0;) {
        word = word << 8 | (uint64_t)byte;
        if (++count % 8 == 0) {
            hash = hash_word(hash, word);
            word = 0;
        }
    }
    return finish_hash(count % 8 ? hash_word(hash, word) : hash);
}

/* Eight bytes a multiply: names are hashed at every play. */
uint64_t tocsin_name_hash(const char *name, size_t length) {
    uint64_t hash = length, rest = 0, seen = 0;
    for (const char *at = name; at < name + length - length % 8; at += 8) {
        const uint64_t word = word_at(at);
        seen |= word;
        hash = hash_word(hash, fold_word(word));
    }
    /* The last word overlaps the one before, and is masked. */
    if (length > 8)
        rest = word_at(name + length - 8) & ((UINT64_C(1) << 8 * (length % 8)) - 1);
    for (size_t i = 0; length < 8 && i < length; i++)
        rest = rest << 8 | (unsigned char)name[i];
    if ((seen | rest) & 0x80 * ONES)
        return hash_folded(name, length);
    return finish_hash(length % 8 ? hash_word(hash, fold_word(rest)) : hash);
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* Returns where an exponent such as `e-3` ends, or `text` if there is none. */
static const char *read_exponent(const char *text, long *exponent) {
    if ((*text != 'e' && *text != 'E') || !is_digit(text[text[1] == '-' || text[1] == '+' ? 2 : 1]))
        return text;
    char *end = NULL;
    const long written = strtol(text + 1, &end, 10);
    *exponent += TOCSIN_CLAMP(written, -9999, 9999);
    return end;
}

static const char *add_digits(const char *text, uint64_t *digits) {
    for (; is_digit(*text); text++)
        *digits = *digits * 10 + (uint64_t)(*text - '0');
    return text;
}

/* The point is the only part that strtod takes from the locale, so the exponent must stand in for it. */
static double scale_digits(const char *first, const char *end, long exponent) {
    char plain[MOST_DIGITS + 24];
    size_t length = 0;
    for (; first < end; first++)
        if (*first != '.')
            plain[length++] = *first;
    snprintf(plain + length, sizeof plain - length, "e%ld", exponent);
    return strtod(plain, NULL);
}

const char *tocsin_read_number(const char *text, double *value) {
    static const double tens[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const char *first = text + (*text == '-' || *text == '+');
    uint64_t digits = 0;
    const char *point = add_digits(first, &digits);
    const bool has_point = *point == '.' && point[1] != '.';
    const char *last = has_point ? add_digits(point + 1, &digits) : point;
    const ptrdiff_t count = last - first - has_point, places = last - point - has_point;
    if (!count || count >= MOST_DIGITS)
        return NULL;
    long exponent = -(long)places;
    const char *end = read_exponent(last, &exponent);
    /* Fifteen digits and their power of ten are each exact in a double, so one division rounds just as strtod does. */
    const double size = count < (ptrdiff_t)TOCSIN_COUNT(tens) && end == last ? (double)(int64_t)digits / tens[places]
                                                                             : scale_digits(first, last, exponent);
    *value = size * (1 - 2 * (*text == '-'));
    return isfinite(size) ? end : NULL;
}

static const char *write_number(double value, bool is_float, char *text) {
    for (int digits = is_float ? 6 : 15; digits <= 17; digits++) {
        char local[TOCSIN_NUMBER_BYTES];
        if (snprintf(local, sizeof local, "%.*g", digits, value) < 0)
            local[0] = 0;
        size_t length = 0;
        for (const char *c = local; *c; c++) {
            if (is_digit(*c) || *c == '-' || *c == '+' || (*c >= 'a' && *c <= 'z'))
                text[length++] = *c;
            else if (length && text[length - 1] != '.') /* the locale's point may be several bytes */
                text[length++] = '.';
        }
        text[length] = '\0';
        double back = 0;
        if (!tocsin_read_number(text, &back) || (is_float ? (float)back == (float)value : back == value))
            break;
    }
    return text;
}

const char *tocsin_write_double(double value, char text[TOCSIN_NUMBER_BYTES]) {
    return write_number(value, false, text);
}

const char *tocsin_write_float(float value, char text[TOCSIN_NUMBER_BYTES]) {
    return write_number(value, true, text);
}

enum {
    LONGEST_COMPARED = 64 * TOCSIN_NEAREST_WORDS,
    MOST_EDITS = 8
};

/* Returns the length, which is past LONGEST_COMPARED if it does not fit. */
static size_t fold_to_compare(const char *name, unsigned char folded[LONGEST_COMPARED + 1]) {
    size_t length = 0;
    for (; length <= LONGEST_COMPARED && name[length] && tocsin_is_ascii(name[length]); length++)
        folded[length] = tocsin_fold(name[length]);
    if (!name[length])
        return length;
    tocsin_folding folding;
    tocsin_folding_start(&folding, name, strlen(name));
    length = 0;
    for (int byte; length <= LONGEST_COMPARED && (byte = tocsin_folding_next(&folding)) >= 0;)
        folded[length++] = (unsigned char)byte;
    return length;
}

static void study_wanted(tocsin_nearest *nearest) {
    unsigned char wanted[LONGEST_COMPARED + 1];
    nearest->wanted_length = fold_to_compare(nearest->wanted, wanted);
    for (size_t i = 0; i < nearest->wanted_length && i < LONGEST_COMPARED; i++)
        nearest->places[wanted[i]][i / 64] |= UINT64_C(1) << i % 64;
}

/* Each byte that the wanted name lacks takes an edit, and so does each that the name is short by. */
static size_t fewest_edits(const tocsin_nearest *nearest, const unsigned char *name, size_t length) {
    size_t edits = nearest->wanted_length - TOCSIN_MIN(nearest->wanted_length, length);
    for (size_t i = 0; i < length; i++)
        edits += !(nearest->places[name[i]][0] | nearest->places[name[i]][1]);
    return edits;
}

/* Edits from the wanted name, where swapping two neighbours is one. This is the usual table of distances between
 * prefixes, with a column kept as the bits where it rises and falls, so that a byte takes a few operations on words
 * (the method of Myers, with Hyyro's swaps). */
static size_t edit_distance(const tocsin_nearest *nearest, const unsigned char *name, size_t length) {
    if (!nearest->wanted_length)
        return length;
    struct {
        uint64_t rises, falls, level, matches;
    } column[TOCSIN_NEAREST_WORDS] = {{.rises = UINT64_MAX}, {.rises = UINT64_MAX}};
    const size_t last = nearest->wanted_length - 1;
    size_t distance = nearest->wanted_length;
    for (size_t i = 0; i < length; i++) {
        /* Against the column before. The top bit of each is carried into the next word. */
        uint64_t more = UINT64_C(1) << 63, less = 0, swappable = 0;
        for (size_t w = 0; w <= last / 64 && w < TOCSIN_NEAREST_WORDS; w++) {
            const uint64_t more_carried = more >> 63, less_carried = less >> 63, swap_carried = swappable >> 63;
            const uint64_t matches = nearest->places[name[i]][w], starts = matches | less_carried;
            const uint64_t rises = column[w].rises, falls = column[w].falls;
            swappable = ~column[w].level & matches;
            const uint64_t swaps = (swappable << 1 | swap_carried) & column[w].matches;
            const uint64_t level = (((starts & rises) + rises) ^ rises) | starts | falls | swaps;
            more = falls | ~(level | rises);
            less = level & rises;
            column[w].rises = less << 1 | less_carried | ~(level | more << 1 | more_carried);
            column[w].falls = level & (more << 1 | more_carried);
            column[w].level = level;
            column[w].matches = matches;
        }
        distance = distance + (more >> last % 64 & 1) - (less >> last % 64 & 1);
    }
    return distance;
}

void tocsin_nearest_offer(tocsin_nearest *nearest, const char *name) {
    if (nearest->best && !nearest->distance)
        return;
    if (!nearest->wanted_length)
        study_wanted(nearest);
    unsigned char offered[LONGEST_COMPARED + 1];
    const size_t length = fold_to_compare(name, offered), longer = TOCSIN_MAX(nearest->wanted_length, length);
    const size_t most = nearest->best ? nearest->distance - 1 : TOCSIN_MIN(longer / 2, MOST_EDITS);
    if (longer > LONGEST_COMPARED || longer - TOCSIN_MIN(nearest->wanted_length, length) > most ||
        fewest_edits(nearest, offered, length) > most)
        return;
    const size_t distance = edit_distance(nearest, offered, length);
    if (distance <= most) {
        nearest->best = name;
        nearest->distance = distance;
    }
}
