#include "base/text.h"

#include "base/memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_DIGITS = 96
};

int tocsin_name_compare(const char *a, const char *b) {
    while (*a && (*a == *b || tocsin_fold(*a) == tocsin_fold(*b))) {
        a++;
        b++;
    }
    return tocsin_fold(*a) - tocsin_fold(*b);
}

bool tocsin_name_equals(const char *a, const char *b) {
    return strcmp(a, b) == 0 || tocsin_name_compare(a, b) == 0;
}

bool tocsin_name_starts(const char *name, const char *prefix) {
    while (*prefix && tocsin_fold(*name) == tocsin_fold(*prefix)) {
        name++;
        prefix++;
    }
    return !*prefix;
}

bool tocsin_name_ends(const char *name, const char *suffix) {
    const size_t length = strlen(name), suffix_length = strlen(suffix);
    return length >= suffix_length && tocsin_name_equals(name + length - suffix_length, suffix);
}

/* tocsin_fold of eight bytes at once. */
static uint64_t fold_word(uint64_t word) {
    const uint64_t ones = 0x0101010101010101U, low = word & 0x7F * ones, ascii = ~word & 0x80 * ones;
    const uint64_t capitals = (low + (0x80 - 'A') * ones) & ~(low + (0x7F - 'Z') * ones) & ascii;
    const uint64_t backslashes = ~((low ^ '\\' * ones) + 0x7F * ones) & ascii;
    return (word | capitals >> 2) ^ (backslashes >> 7) * ('\\' ^ '/');
}

/* Compilers make one load of this. */
static inline uint64_t word_at(const char *text) {
    const unsigned char *b = (const unsigned char *)text;
    return (uint64_t)b[0] << 56 | (uint64_t)b[1] << 48 | (uint64_t)b[2] << 40 | (uint64_t)b[3] << 32 |
           (uint64_t)b[4] << 24 | (uint64_t)b[5] << 16 | (uint64_t)b[6] << 8 | b[7];
}

static inline uint64_t hash_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ fold_word(word)) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 29;
}

/* Eight bytes a multiply: names are hashed at every play. */
uint64_t tocsin_name_hash(const char *name, size_t length) {
    uint64_t hash = length, rest = 0;
    for (const char *at = name; at < name + length - length % 8; at += 8)
        hash = hash_word(hash, word_at(at));
    /* The last word overlaps the one before, and is masked. */
    if (length > 8)
        rest = word_at(name + length - 8) & ((UINT64_C(1) << 8 * (length % 8)) - 1);
    for (size_t i = 0; length < 8 && i < length; i++)
        rest = rest << 8 | (unsigned char)name[i];
    if (length % 8)
        hash = hash_word(hash, rest);
    hash *= 0xBF58476D1CE4E5B9U;
    hash ^= hash >> 32;
    return hash ? hash : 1;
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
        snprintf(local, sizeof local, "%.*g", digits, value);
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
    LONGEST_COMPARED = 128
};

/* Edits between two names, where swapping two neighbours is one. Gives up, with more than `most`, once past it. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length, size_t most) {
    size_t rows[3][LONGEST_COMPARED + 1] = {{0}};
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        size_t least = row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            size_t cost = above[j - 1] + (tocsin_fold(a[i - 1]) != tocsin_fold(b[j - 1]));
            cost = TOCSIN_MIN(cost, TOCSIN_MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && tocsin_fold(a[i - 1]) == tocsin_fold(b[j - 2]) &&
                tocsin_fold(a[i - 2]) == tocsin_fold(b[j - 1]))
                cost = TOCSIN_MIN(cost, two_above[j - 2] + 1);
            row[j] = cost;
            least = TOCSIN_MIN(least, cost);
        }
        if (least > most)
            return least;
    }
    return rows[a_length % 3][b_length];
}

void tocsin_nearest_offer(tocsin_nearest *nearest, const char *name) {
    const size_t wanted_length = strlen(nearest->wanted), length = strlen(name);
    if (wanted_length > LONGEST_COMPARED || length > LONGEST_COMPARED || (nearest->best && !nearest->distance))
        return;
    const size_t longer = TOCSIN_MAX(wanted_length, length);
    const size_t most = nearest->best ? nearest->distance - 1 : TOCSIN_MIN(longer / 2, 8);
    if (longer - TOCSIN_MIN(wanted_length, length) > most)
        return;
    const size_t distance = edit_distance(nearest->wanted, wanted_length, name, length, most);
    if (distance <= most) {
        nearest->best = name;
        nearest->distance = distance;
    }
}
