/* JSON must be valid UTF-8, and a file's name need not be. */
#include "support/command.h"

#define MARK "\xEF\xBF\xBD"

static void assert_copy_is(const char *text, const char *expected) {
    char copy[64];
    assert_int_equal(tocsin_copy_valid_utf8(copy, sizeof copy, text), strlen(expected));
    assert_string_equal(copy, expected);
}

static void valid_text_is_unchanged(void **state) {
    (void)state;
    /* The first and last character of each length, and those on either side of the surrogates. */
    const char *const text = "\x01\x7F\xC2\x80\xDF\xBF\xE0\xA0\x80\xED\x9F\xBF\xEE\x80\x80\xEF\xBF\xBF"
                             "\xF0\x90\x80\x80\xF4\x8F\xBF\xBF";
    assert_copy_is(text, text);
    assert_copy_is("", "");
}

static void each_broken_character_gets_a_mark(void **state) {
    (void)state;
    assert_copy_is("caf\xE9\"", "caf" MARK "\"");            /* Latin-1 */
    assert_copy_is("x\xF0\x9F\x94", "x" MARK);               /* cut short */
    assert_copy_is("\xE9\x90é", MARK "é");                   /* cut short by another */
    assert_copy_is("\x80\xFF", MARK MARK);                   /* no character begins so */
    assert_copy_is("\xC1\xBF", MARK MARK);                   /* overlong */
    assert_copy_is("\xE0\x9F\xBF", MARK MARK MARK);          /* overlong */
    assert_copy_is("\xF0\x8F\xBF\xBF", MARK MARK MARK MARK); /* overlong */
    assert_copy_is("\xED\xA0\x80", MARK MARK MARK);          /* a surrogate */
    assert_copy_is("\xF4\x90\x80\x80", MARK MARK MARK MARK); /* past U+10FFFF */
}

static void a_short_copy_ends_between_characters(void **state) {
    (void)state;
    char copy[4];
    assert_int_equal(tocsin_copy_valid_utf8(copy, sizeof copy, "é鐘x"), 6);
    assert_string_equal(copy, "é");
    assert_int_equal(tocsin_copy_valid_utf8(NULL, 0, "\xFF"), 3);
}

static void the_command_writes_a_name_in_latin_1_as_utf8(void **state) {
    (void)state;
#ifdef TESTS_COMMAND
    char folder[512];
    snprintf(folder, sizeof folder, "%s", make_folder());
    static const int16_t samples[480] = {1000};
    write_wav(folder, "sounds/caf\xE9.wav", 48000, 1, samples, COUNT(samples));
    write_text(folder, "sounds/audio.xml", "<audio><group name='order'><file>caf*</file></group></audio>");
    assert_string_equal(RUN_TOCSIN("list", text_of("%s/sounds", folder), "--json").out,
                        "{\"groups\":[{\"name\":\"order\",\"files\":[\"caf" MARK ".wav\"]}]}\n");

    const char *const scene = write_text(folder, "a.scene", "load sounds\nplay order\n");
    const char *const log_path = text_of("%s/log.jsonl", folder);
    assert_int_equal(RUN_TOCSIN("render", scene, "-o", text_of("%s/a.wav", folder), "--log", log_path).status, 0);
    char *const log = read_file(log_path, NULL);
    assert_contains(log, "\"file\":\"caf" MARK ".wav\"");
    assert_null(strchr(log, 0xE9));
    free(log);
#else
    skip();
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(valid_text_is_unchanged),
        cmocka_unit_test(each_broken_character_gets_a_mark),
        cmocka_unit_test(a_short_copy_ends_between_characters),
        cmocka_unit_test(the_command_writes_a_name_in_latin_1_as_utf8),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
