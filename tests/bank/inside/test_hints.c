/* "Did you mean", whole and in slices. */
#include "bank/banks.h"
#include "bank/hints.h"
#include "base/random.h"

enum {
    LONGEST = 128
};

static size_t distance_by_table(const char *a, const char *b) {
    static size_t table[LONGEST + 1][LONGEST + 1];
    const size_t a_length = strlen(a), b_length = strlen(b);
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            size_t cost = i + j;
            if (i && j)
                cost = TOCSIN_MIN(table[i - 1][j - 1] + (a[i - 1] != b[j - 1]),
                                  TOCSIN_MIN(table[i - 1][j], table[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost = TOCSIN_MIN(cost, table[i - 2][j - 2] + 1);
            table[i][j] = cost;
        }
    }
    return table[a_length][b_length];
}

static size_t below(size_t limit) {
    static uint64_t count;
    return (size_t)(tocsin_hash_pair(1, ++count) % limit);
}

static void mistype(char *name) {
    const size_t length = strlen(name), at = below(length + 1), kind = below(3);
    if (kind == 0 && length < LONGEST) {
        memmove(name + at + 1, name + at, length - at + 1);
        name[at] = (char)('a' + below(5));
    } else if (kind == 1 && at < length) {
        memmove(name + at, name + at + 1, length - at);
    } else if (at + 1 < length) {
        const char first = name[at];
        name[at] = name[at + 1];
        name[at + 1] = first;
    }
}

static void distances_are_those_of_the_plain_table(void **state) {
    (void)state;
    for (int round = 0; round < 4000; round++) {
        char wanted[LONGEST + 1] = "", name[LONGEST + 1];
        for (size_t i = below(LONGEST + 1); i-- > 0;)
            wanted[i] = (char)('a' + below(4));
        memcpy(name, wanted, sizeof name);
        for (size_t edits = below(14); edits; edits--)
            mistype(name);
        tocsin_nearest nearest = {.wanted = wanted};
        tocsin_nearest_offer(&nearest, name);
        const size_t distance = distance_by_table(wanted, name), longer = TOCSIN_MAX(strlen(wanted), strlen(name));
        assert_int_equal(nearest.best != NULL, distance <= TOCSIN_MIN(longer / 2, 8));
        assert_int_equal(nearest.distance, nearest.best ? distance : 0);
    }
}

static const char *hint_in_slices(tocsin_element element, const char *name, size_t most_names, size_t *steps) {
    tocsin_hint_search search;
    tocsin_hint_search_begin(&search, element, name);
    for (*steps = 1; !tocsin_hint_search_step(&search, bank, most_names);)
        ++*steps;
    const char *hint = tocsin_hint_search_result(&search);
    return hint ? hint : "";
}

static void slices_of_any_size_give_the_same_hint(void **state) {
    (void)state;
    load("<group name='sword'/><group name='shield'/><actor name='knight'/>", "ui/click.wav ui/clack.txt war/horn.ogg");
    load_named("mod", "<group name='swords'/><parameter name='speed'/>", "war/drum.wav");
    static const struct {
        tocsin_element element;
        const char *name, *hint;
    } cases[] = {
        {TOCSIN_ELEMENT_GROUP, "SWROD", "sword"},
        {TOCSIN_ELEMENT_GROUP, "swordss", "swords"},
        {TOCSIN_ELEMENT_GROUP, "ui/clack", "ui/click.wav"},
        {TOCSIN_ELEMENT_GROUP, "ui/drun", "war/drum.wav"},
        {TOCSIN_ELEMENT_GROUP, "xyzzy", ""},
        {TOCSIN_ELEMENT_ACTOR, "night", "knight"},
        {TOCSIN_ELEMENT_ACTOR, "horn", ""},
        {TOCSIN_ELEMENT_BUS, "musik", "music"},
        {TOCSIN_ELEMENT_PARAMETER, "sped", "speed"},
    };
    size_t steps = 0;
    for (size_t i = 0; i < TOCSIN_COUNT(cases); i++)
        for (size_t most_names = 1; most_names < 40; most_names++)
            assert_string_equal(hint_in_slices(cases[i].element, cases[i].name, most_names, &steps), cases[i].hint);
    hint_in_slices(TOCSIN_ELEMENT_GROUP, "xyzzy", 1, &steps);
    assert_in_range(steps, 9, 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distances_are_those_of_the_plain_table),
        BANK_TEST(slices_of_any_size_give_the_same_hint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
