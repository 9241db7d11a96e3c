/* What definitions mean: the cascade, values, paths and sources. */
#include "bank/banks.h"
#include "tocsin/audio_file.h"

#include <locale.h>

static void the_nearest_setting_holds(void **state) {
    (void)state;
    assert_int_equal(load("<group name='g' class='B' gain='0.25'/><class name='b' parent='a' gain='0.5' pitch='2'/>"
                          "<class name='a' parent='human' pitch='3' near='4' channel='c'/>"
                          "<channel name='c' when_full='queue'/><playlist name='p' class='a'/>",
                          "x.wav"),
                     TOCSIN_OK);
    assert_string_equal(property_of("G", "gain"), "0.25 from g");
    assert_string_equal(property_of("g", "pitch"), "2 from b");
    assert_string_equal(property_of("g", "near"), "4 from a");
    assert_string_equal(property_of("g", "burst"), "3 from human");
    assert_string_equal(property_of("g", "when_full"), "queue from c");
    assert_string_equal(property_of("g", "far"), "unbounded");
    assert_string_equal(property_of("p", "order"), "sequence from playlist");
    assert_string_equal(property_of("p", "bus"), "music from music");
    assert_string_equal(property_of("x", "burst"), "none");
}

static void values_are_read_as_people_type_them(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"gain", "-20 dB", "0.1"},
        {"gain", "-20..0db", "0.1..1"},
        {"pitch", " -12st .. +12st ", "0.5..2"},
        {"pitch", "-48st", "0.0625"},
        {"looping", "Y", "yes"},
        {"looping", "TRUE", "yes"},
        {"looping", "1", "yes"},
        {"overlap", "false", "no"},
        {"stream", "Auto", "auto"},
        {"order", "Shuffle", "shuffle"},
        {"delay", "250ms..2s", "0.25..2"},
        {"loop_end", "4410f", "4410f"},
        {"metre", "3/4", "3"},
        {"direction", "1, 0, -.5", "1 0 -0.5"},
        {"burst", "None", "none"},
        {"trim_end", "none", "none"},
        {"far", "unbounded", "unbounded"},
        {"channel", "none", "none"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_int_equal(load(text_of("<GROUP Name=' g ' %s='%s'/>", cases[i][0], cases[i][1]), ""), TOCSIN_OK);
        assert_string_equal(property_of("g", cases[i][0]), text_of("%s from g", cases[i][2]));
    }
}

static void paths_find_their_files(void **state) {
    (void)state;
    assert_int_equal(load("<group name='plain'><file> .\\STEPS\\b\n</file></group>"
                          "<group name='wild'><file>steps/*</file></group>"
                          "<group name='one'><file>*/?</file><file optional='yes'>gone.wav</file></group>"
                          "<group name='outer'><layer play='plain'/><layer play='music4'/></group>"
                          "<playlist name='tracks'><file>MUSIC{n}.MP3</file></playlist>"
                          "<playlist name='none'><file>song{n}</file></playlist>",
                          "steps/c1.wav steps/B.ogg steps/a.wav steps/b.txt steps/deep/d.wav music2.mp3 Music1.mp3 "
                          "music4.mp3"),
                     TOCSIN_OK);
    assert_string_equal(files_of("plain"), "steps/B.ogg");
    assert_string_equal(files_of("wild"), "steps/a.wav steps/B.ogg steps/c1.wav");
    assert_string_equal(files_of("one"), "steps/a.wav steps/B.ogg gone.wav?");
    assert_string_equal(files_of("outer"), "steps/B.ogg music4.mp3");
    assert_string_equal(files_of("tracks"), "Music1.mp3 music2.mp3");
    assert_string_equal(files_of("none"), "");
}

static void a_later_source_goes_over_an_earlier(void **state) {
    (void)state;
    load("<class name='c' gain='0.5'/><group name='kept' class='c'><file>a</file><file>w*</file></group>"
         "<group name='replaced' pitch='2'><file>w1</file></group>",
         "a.wav w1.wav w3.wav");
    assert_int_equal(load_named("mod", "<class name='c' gain='0.25'/><group name='replaced'/>", "a.ogg W1.wav w2.wav"),
                     TOCSIN_OK);
    assert_string_equal(property_of("kept", "gain"), "0.25 from c");
    assert_string_equal(files_of("kept"), "a.ogg W1.wav w2.wav w3.wav");
    assert_string_equal(property_of("replaced", "pitch"), "1");
    assert_string_equal(files_of(NULL), "a.ogg a.wav W1.wav w2.wav w3.wav");

    /* Read again, the first source stays under the mod. */
    assert_int_equal(load_named("m/", "<class name='c' gain='0.75'/><group name='kept' class='c'/>", ""), TOCSIN_OK);
    assert_string_equal(property_of("kept", "gain"), "0.25 from c");

    const tocsin_context context = heard_context();
    tocsin_bank *with_mod = bank, *none = NULL;
    assert_int_equal(tocsin_bank_unload(&context, with_mod, "other", &none), TOCSIN_ERROR_NOT_FOUND);
    assert_int_equal(tocsin_bank_unload(&context, with_mod, "mod", &bank), TOCSIN_OK);
    tocsin_bank_release(with_mod);
    assert_string_equal(property_of("kept", "gain"), "0.75 from c");
    assert_null(tocsin_bank_name(bank, TOCSIN_DEFINITION_GROUP, 1));
}

static void an_earlier_mistake_is_not_laid_on_a_later_source(void **state) {
    (void)state;
    const char *broken = "<group name='g'><file>late</file></group>";
    assert_int_equal(load(broken, ""), TOCSIN_ERROR_DATA);
    assert_int_equal(load_named("clean", "", ""), TOCSIN_OK);
    assert_int_equal(load_named("m", broken, ""), TOCSIN_ERROR_DATA);
    assert_int_equal(load_named("audio", "", "late.wav"), TOCSIN_OK);
    assert_string_equal(files_of("g"), "late.wav");
}

static void a_file_is_read_however_it_was_saved(void **state) {
    (void)state;
    const char *text = "<audio version='1'>\r\n<group name='g'\r\n  gain='0.5'   pich='2'/></audio>";
    char wide[2][256] = {"\xFF\xFE", "\xFE\xFF"};
    for (size_t i = 0; text[i]; i++)
        wide[0][2 + 2 * i] = wide[1][3 + 2 * i] = text[i];
    const char *marked = text_of("\xEF\xBB\xBF%s", text), *spaced = text_of("\n\n <?xml version='1.0'?>%s", text);
    const tocsin_memory_file files[] = {{"A.XML", wide[0], 2 + 2 * strlen(text)},
                                        {"A.XML", wide[1], 2 + 2 * strlen(text)},
                                        {"A.XML", marked, strlen(marked)},
                                        {"A.XML", spaced, strlen(spaced)}};
    for (size_t i = 0; i < COUNT(files); i++) {
        load_over(&(tocsin_source_desc){.path = "m", .files = &files[i], .file_count = 1});
        assert_string_equal(property_of("g", "gain"), "0.5 from g");
        assert_int_equal(heard.errors, 1);
        assert_contains(heard.text, i == 3 ? "A.XML:5:16: " : "A.XML:3:16: ");
    }
}

static void one_file_is_a_source(void **state) {
    (void)state;
    const char *folder = make_folder();
    write_text(folder, "beside.wav", "");
    write_text(folder, "sub/used.wav", "");
    write_text(folder, "page.xml", "<html><p></html>");
    write_text(folder, "other.xml", "<audio><group name='other'/></audio>");
    const char *one = write_text(folder, "one.xml", "<audio><group name='g'><file>sub/*</file></group></audio>");
    assert_int_equal(load_over(&(tocsin_source_desc){.path = one}), TOCSIN_OK);
    assert_string_equal(files_of(NULL), "sub/used.wav");
    assert_null(tocsin_bank_name(bank, TOCSIN_DEFINITION_GROUP, 1));

    assert_int_equal(load_over(&(tocsin_source_desc){.path = folder}), TOCSIN_OK);
    assert_string_equal(tocsin_bank_name(bank, TOCSIN_DEFINITION_GROUP, 1), "other");
    assert_int_equal(load_over(&(tocsin_source_desc){.path = text_of("%s/page.xml", folder)}), TOCSIN_ERROR_DATA);
    assert_contains(heard.text, "it is not an audio file, an archive or a file of sound definitions");
    assert_int_equal(load_over(&(tocsin_source_desc){.path = text_of("%s/no", folder)}), TOCSIN_ERROR_NOT_FOUND);
}

static void an_audio_file_outlives_its_bank(void **state) {
    const char *folder = make_folder();
    write_wav(folder, "tone.wav", 8000, 1, (const int16_t[]){16384, -8192}, 2);
    load_over(&(tocsin_source_desc){.path = folder});
    tocsin_audio_file *file = NULL;
    const tocsin_result result = tocsin_audio_file_open_in_bank(NULL, bank, "TONE", &file);
    if (result == TOCSIN_ERROR_UNSUPPORTED)
        skip();
    assert_int_equal(result, TOCSIN_OK);
    drop_bank(state);
    float samples[2];
    assert_int_equal(tocsin_audio_file_read(file, 0, samples, 2), 2);
    assert_near(samples[1], -0.25, 0);
    tocsin_audio_file_close(file);
}

static void memory_grows_with_the_groups_and_no_faster(void **state) {
    (void)state;
    long bytes[2];
    for (int i = 0; i < 2; i++) {
        char *body = repeated("<group name='g%d' class='human' gain='0.5'><file>*</file></group>", i ? 40000 : 4000);
        assert_int_equal(load(body, "a.wav"), TOCSIN_OK);
        free(body);
        bytes[i] = heard.live_bytes;
    }
    assert_true(bytes[1] < 12 * bytes[0]);
    assert_true(bytes[1] < 40000L * 800);
}

int main(void) {
    setlocale(LC_ALL, "de_DE.UTF-8");
    const struct CMUnitTest tests[] = {
        BANK_TEST(the_nearest_setting_holds),
        BANK_TEST(values_are_read_as_people_type_them),
        BANK_TEST(paths_find_their_files),
        BANK_TEST(a_later_source_goes_over_an_earlier),
        BANK_TEST(an_earlier_mistake_is_not_laid_on_a_later_source),
        BANK_TEST(a_file_is_read_however_it_was_saved),
        BANK_TEST(one_file_is_a_source),
        BANK_TEST(an_audio_file_outlives_its_bank),
        BANK_TEST(memory_grows_with_the_groups_and_no_faster),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
