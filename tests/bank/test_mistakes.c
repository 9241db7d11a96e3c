/* Bad definitions get a place and a cause, and the rest still loads. */
#include "bank/banks.h"

static void each_mistake_is_named_once(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"<group name='g' gian='1'/>", "2:17", "no property \"gian\"; did you mean \"gain\"?"},
        {"<group name='\xC3\xA9' gian='1'/>", "2:17", "gian"},
        {"<group name='g'\n   class='humn'/>", "3:4", "no class \"humn\"; did you mean \"human\"?"},
        {"<group name='g' bus='musik'/>", "2:17", "did you mean \"music\"?"},
        {"<class name='a' parent='b'/>\n<class name='b' parent='a'/>", "3:17", "cycle: a -> b -> a"},
        {"<bus name='sound' parent='effects'/>", "2:1", "cycle: sound -> effects -> sound"},
        {"<actor name='a' parent='a'/>", "2:17", "cycle: a -> a"},
        {"<animation name='a'><include animation='a'/></animation>", "2:30", "cycle"},
        {"<group name='g'><layer play='g'/></group>", "2:24", "cycle"},
        {"<group name='g' start_sound='g'/>", "2:17", "cycle"},
        {"<group name='g' pitch='1.2..0.8'/>", "2:17", "reversed; did you mean \"0.8..1.2\"?"},
        {"<group name='g' gain='0,5'/>", "2:17", "not a comma; did you mean \"0.5\"?"},
        {"<group name='g' gain='nan'/>", "2:17", "gain takes a level"},
        {"<group name='g' gain='9999dB'/>", "2:17", "must be from 0 to 1000"},
        {"<group name='g' pitch='17'/>", "2:17", "must be from 0.0625 to 16, not 17"},
        {"<group name='g' gain=' -6 '/>", "2:17", "not -6; did you mean \"-6dB\"?"},
        {"<group name='g' gain='800dB'/>", "2:17", "to 1000, not 800dB"},
        {"<group name='g' pitch='-2..2'/>", "2:17", "not -2..2; did you mean \"-2..2st\"?"},
        {"<group name='g' low_pass='4'/>", "2:17", "did you mean \"4kHz\"?"},
        {"<group name='g' near='-6'/>", "2:17", "near must be 0 or more, not -6"},
        {"<group name='g' far='1e39'/>", "2:17", "far cannot be so large"},
        {"<group name='g' shake='1 -2 1'/>", "2:17", "shake must be 0 or more, not -2"},
        {"<group name='g' velocity='0 -1e39 0'/>", "2:17", "velocity cannot be so large"},
        {"<group name='g' rolloff='-1'/>", "2:17", "from 0 to 1000000, not -1"},
        {"<group name='g' limit='1.5'/>", "2:17", "a whole number"},
        {"<group name='g' near='1..2'/>", "2:17", "cannot be a range"},
        {"<group name='g' order='shufle'/>", "2:17", "did you mean \"shuffle\"?"},
        {"<group name='g' direction='1 0'/>", "2:17", "three numbers"},
        {"<group name='g' gain='1' GAIN='1'/>", "2:26", "gain is set twice"},
        {"<group name='g' Name='h'/>", "2:17", "name is set twice"},
        {"<group name='g'><file>dir/chpo</file></group>", "2:17", "did you mean \"dir/chop.wav\"?"},
        {"<group name='g'><file>chop.wav</file></group>", "2:17", "did you mean \"dir/chop.wav\"?"},
        {"<group name='g'><file>../dir/chop.wav</file></group>", "2:17", "never leaves it"},
        {"<group name='g'><file>two</file></group>", "2:17", "it may be \"two.ogg\" or \"two.wav\""},
        {"<group name='g'><file>x*</file></group>", "2:17", "no audio file matches"},
        {"<group name='g'><file/></group>", "2:17", "needs a path"},
        {"<group name='g'> two.wav</group>", "2:18", "a path goes in <file>"},
        {"<group name='g'><file limit='1'>two.wav</file></group>", "2:23", "belongs on a group"},
        {"<group name='g'><file when='civ'>two.wav</file></group>", "2:23", "key=value"},
        {"<group name='g'><cue label='x'/></group>", "2:17", "needs `at`"},
        {"<gruop name='g'><file/></gruop>", "2:1", "did you mean \"group\"?"},
        {"<group/>", "2:1", "needs a name"},
        {"<playlist name='FINE'/>", "2:1", "already defined, at m/s.xml:1"},
        {"<actor name='a'><on action='x' play='fien'/></actor>", "2:32", "did you mean \"fine\"?"},
        {"<animation name='a'><mark frame='1' play='fine'/></animation>", "2:21", "`frames`"},
        {"<group name='g'>", "2:19", "<group> is not closed"},
        {"<group name='a & b'/>", "2:17", "&amp;"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *body = text_of("<group name='fine'><file>dir/chop</file></group>\n%s", cases[i][0]);
        assert_int_equal(load(body, "dir/chop.wav two.wav two.ogg"), TOCSIN_ERROR_DATA);
        assert_contains(heard.text, cases[i][2]);
        assert_contains(heard.text, text_of("m/s.xml:%s", cases[i][1]));
        assert_int_equal(heard.errors, 1);
        assert_string_equal(files_of("fine"), "dir/chop.wav");
    }
}

static void a_bad_value_leaves_the_others(void **state) {
    (void)state;
    load("<group name='g' gain='x' class='no' pitch='2'><file>gone</file><file>a</file></group>", "a.wav");
    assert_int_equal(heard.errors, 3);
    assert_string_equal(property_of("g", "gain"), "1");
    assert_string_equal(property_of("g", "pitch"), "2 from g");
    assert_string_equal(files_of("g"), "a.wav");
}

static void whole_files_are_refused_with_a_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"<!DOCTYPE audio [<!ENTITY a 'aa'><!ENTITY b '&a;&a;'>]><audio><group name='&b;'/></audio>", "DOCTYPE"},
        {"<!DOCTYPE x [<!ENTITY a SYSTEM 'other.txt'>]><audio><group name='g'>&a;</group></audio>", "DOCTYPE"},
        {"<audio version='2'><group name='g'/></audio>", "reads version 1"},
        {"<audio version=1><group name='g'/></audio>", "plain quotes"},
        {"<?xml version='1.0' encoding='koi8-r'?><audio/>", "save the file as UTF-8"},
        {"<audoi><group name='g'/></audoi>", "did you mean \"audio\"?"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const tocsin_memory_file file = {"a.xml", cases[i][0], strlen(cases[i][0])};
        load_over(&(tocsin_source_desc){.path = "m", .files = &file, .file_count = 1});
        assert_contains(heard.text, cases[i][1]);
        assert_null(tocsin_bank_name(bank, TOCSIN_DEFINITION_GROUP, 0));
    }
}

static void limits_hold_and_no_sooner(void **state) {
    (void)state;
    static const struct {
        const char *before, *each, *after;
        int most;
        const char *message;
    } cases[] = {
        {"", "<class name='c%d' parent='c%d'/>", "<class name='c%d'/>", 63, "more than 64 deep"},
        {"<class name='c0'/>", "<class parent='c%d' name='c%d'/>", "", 63, "more than 64 deep"},
        {"", "<group name='g%d'><layer play='g%d'/></group>", "<group name='g%d'/>", 7, "more than 8 deep"},
        {"<group name='g'>", "<layer play='a'/>", "</group>", 256, "more than 256 files"},
        {"", "<bus name='b%d'/>", "", 249, "more than 256 buses"},
        {"<group name='g'><layer when='", "k%d=1 ", "'/></group>", 32, "more than 32 terms"},
        {"<group name='", "x", "'/>", 4095, "longer than 4095 bytes"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        for (int count = cases[i].most; count <= cases[i].most + 1; count++) {
            char *middle = repeated(cases[i].each, count), body[16384];
            snprintf(body, sizeof body, "%s%s%s", cases[i].before, middle, text_of(cases[i].after, count));
            free(middle);
            assert_int_equal(load(body, "a.wav"), count == cases[i].most ? TOCSIN_OK : TOCSIN_ERROR_DATA);
        }
        assert_contains(heard.text, cases[i].message);
    }
}

static void small_files_that_ask_for_a_great_deal_are_stopped(void **state) {
    (void)state;
    static const struct {
        const char *each;
        int count;
        const char *message;
    } cases[] = {
        {"<x>", 100000, "nested more than 64 deep"},
        {"<class name='c%d' parent='c%d'/>", 100000, "more than 64 deep"},
        {"<group name='g%d'><layer play='g%d'/></group>", 50000, "more than 8 deep"},
        {"<animation name='a%d' play='a'><include animation='a%d'/><include animation='a%d'/></animation>", 60,
         "expand to more than"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        char *body = repeated(cases[i].each, cases[i].count);
        assert_int_equal(load(body, "a.wav"), TOCSIN_ERROR_DATA);
        free(body);
        assert_contains(heard.text, cases[i].message);
    }
}

static void a_refused_allocation_fails_the_load_cleanly(void **state) {
    const char *body = "<bus name='b'/><class name='c' channel='x' bus='b' stop_sound='a'/>"
                       "<group name='g' class='c'><cue at='1'/><file cue='1 2' when='k=v'>*</file></group>"
                       "<playlist name='p'><file>m{n}</file></playlist>"
                       "<actor name='a' conditions='k=v'><on action='x' play='g'/></actor>"
                       "<actor name='b' parent='a'><on action='x' when='k=w' play='a'/></actor>"
                       "<animation name='n' play='g'><mark at='0.5' action='x'/></animation>";
    char *groups = repeated("<group name='g%d' priority='%d'><file>a</file></group>", 40), whole[8192];
    snprintf(whole, sizeof whole, "%s%s", body, groups);
    free(groups);
    tocsin_result result = TOCSIN_ERROR_MEMORY;
    long refusals = 0;
    while (result == TOCSIN_ERROR_MEMORY) {
        assert_null(bank);
        heard.refuse_allocation = heard.allocations + ++refusals;
        result = load(whole, "a.wav m1.mp3");
        assert_int_equal(heard.errors, result != TOCSIN_OK);
    }
    assert_true(heard.allocations < heard.refuse_allocation);
    heard.refuse_allocation = 0;
    assert_true(refusals > 20);
    assert_string_equal(files_of("g"), "a.wav m1.mp3");
    assert_int_equal(drop_bank(state), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BANK_TEST(each_mistake_is_named_once),
        BANK_TEST(a_bad_value_leaves_the_others),
        BANK_TEST(whole_files_are_refused_with_a_cause),
        BANK_TEST(limits_hold_and_no_sooner),
        BANK_TEST(small_files_that_ask_for_a_great_deal_are_stopped),
        BANK_TEST(a_refused_allocation_fails_the_load_cleanly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
