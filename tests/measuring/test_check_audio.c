/* What `tocsin check` hears in a source's audio. */
#include "support/command.h"

#include "tocsin/audio_file.h"
#include "tocsin/bank.h"

enum {
    FRAMES = 12000
};

static const char *folder;

static int new_folder(void **state) {
    (void)state;
    folder = make_folder();
    return 0;
}

/* A quarter of a second, so that a multiple of 4 Hz loops cleanly. */
static void write_tone(const char *name, double hz, double peak) {
    static int16_t samples[FRAMES];
    for (int i = 0; i < FRAMES; i++)
        samples[i] = (int16_t)lround(32767 * fmax(-1, fmin(1, peak * sin(2 * PI * hz * i / 48000))));
    write_wav(folder, name, 48000, 1, samples, FRAMES);
}

static outcome check(const char *xml) {
    write_text(folder, "audio.xml", text_of("<audio>\n%s</audio>", xml));
    const outcome checked = RUN_TOCSIN("check", folder);
    assert_int_equal(checked.status, 0);
    return checked;
}

static void unused_files_are_named(void **state) {
    (void)state;
    write_tone("a.wav", 400, 0.5);
    write_tone("b.wav", 400, 0.5);
    write_tone("c.wav", 400, 0.5);
    assert_string_equal(check("").err, "");
    const char *const xml =
        "<group name='g'><file>A</file></group><actor name='cow'><on action='moo' play='b'/></actor>";
    const outcome checked = check(xml);
    assert_contains(checked.err, "c.wav: warning: \"c.wav\" is unused");
    assert_string_equal(checked.out, "1 group, 1 warning\n");
    for (int i = 0; i < 12; i++)
        write_tone(text_of("music/%c.wav", 'a' + i), 400, 0.5);
    assert_contains(check(xml).err, "\"music/a.wav\" and the 11 other audio files of its folder are unused");

    const char *base = folder;
    folder = make_folder();
    write_tone("a.wav", 400, 0.5);
    write_tone("mistyped.wav", 400, 0.5);
    const outcome mod = RUN_TOCSIN("check", folder, "--base", base);
    assert_contains(mod.err, "\"mistyped.wav\" is unused");
    assert_string_equal(mod.out, "1 group, 1 warning\n");
}

static void a_clipped_file_is_named_once(void **state) {
    (void)state;
    write_tone("full.wav", 40, 1);
    write_tone("hot.wav", 400, 1.5);
    const outcome checked = check("<group name='g'><file>full</file></group>\n<group name='h'><file>hot</file></group>"
                                  "<group name='i'><file>hot</file></group>");
    assert_contains(checked.err, "audio.xml:3:17: warning: \"hot.wav\" is clipped");
    assert_string_equal(checked.out, "3 groups, 1 warning\n");
    assert_string_equal(RUN_TOCSIN("check", folder, "--quick").err, "");
    assert_contains(RUN_TOCSIN("check", text_of("%s/hot.wav", folder)).err, "is clipped");
}

static void damage_that_only_decoding_finds_is_told_once(void **state) {
    (void)state;
    const char *const names[] = {"a.flac", "a.opus"};
    for (size_t i = 0; i < COUNT(names); i++) {
        folder = make_folder();
        const char *path = text_of("%s/%s", folder, names[i]);
        assert_int_equal(RUN("ffmpeg", "-nostdin", "-f", "lavfi", "-i", "sine=d=4", path).status, 0);
        const char *const xml = "<group name='g'><file>a</file></group><group name='h'><file>a</file></group>";
        assert_string_equal(check(xml).out, "2 groups, no problems\n");
        size_t bytes = 0;
        char *data = read_file(path, &bytes);
        memset(data + bytes * 2 / 5, 0, 100);
        write_bytes(folder, names[i], data, bytes);
        const outcome checked = check(xml);
        assert_contains(checked.err, text_of("audio.xml:2:17: warning: \"%s\" plays for only ", names[i]));
        assert_contains(checked.err, " of its 4 s: it is damaged");
        assert_string_equal(checked.out, "2 groups, 1 warning\n");
        assert_contains(RUN_TOCSIN("check", path).err, "plays for only");
        assert_string_equal(check("").out, "0 groups, 1 warning\n");
        /* Opening finds a cut, and it is not told again. */
        write_bytes(folder, names[i], data, bytes * 2 / 5);
        assert_string_equal(check(xml).out, "2 groups, 1 warning\n");
        assert_string_equal(check("").out, "0 groups, 1 warning\n");
        free(data);
    }
}

static void samples_that_are_not_numbers_are_told(void **state) {
    (void)state;
    tocsin_wav_writer *writer = NULL;
    assert_int_equal(tocsin_wav_create(NULL, text_of("%s/a.wav", folder), 48000, 1, &writer), TOCSIN_OK);
    assert_int_equal(tocsin_wav_write(writer, (float[]){0, NAN, 0}, 3), TOCSIN_OK);
    assert_int_equal(tocsin_wav_close(writer, true), TOCSIN_OK);
    assert_contains(check("<group name='g'><file>a</file></group>").err,
                    "\"a.wav\" is damaged: it has samples that are not numbers");
}

static void a_seam_is_judged_where_the_loop_turns(void **state) {
    (void)state;
    write_tone("a.wav", 401, 0.5);
    const char *const group = "<group name='g' %s><file>a</file></group>";
    assert_string_equal(check(text_of(group, "")).err, "");
    assert_contains(check(text_of(group, "looping='yes'")).err,
                    "\"a.wav\" clicks at its loop's seam: from frame 12000 back to 0 it jumps by -");
    assert_string_equal(check(text_of(group, "looping='yes' loop_end='11970f'")).err, "");
    assert_string_equal(check("<playlist name='p' looping='yes'><file>a</file></playlist>").err, "");
    write_tone("a.wav", 400, 0.5);
    assert_string_equal(check(text_of(group, "looping='yes'")).err, "");
    assert_contains(check(text_of(group, "looping='yes' trim_start='30f'")).err, "back to 30 ");
}

static void noise_and_a_sawtooth_have_no_seam(void **state) {
    (void)state;
    static int16_t noise[FRAMES], saw[FRAMES];
    uint32_t seed = 1;
    for (int i = 0; i < FRAMES; i++) {
        seed = seed * 1664525 + 1013904223;
        noise[i] = (int16_t)((int)(seed >> 18) - 8192);
        saw[i] = (int16_t)(i % 800 * 20 - 8000);
    }
    write_wav(folder, "noise.wav", 48000, 1, noise, FRAMES);
    write_wav(folder, "saw.wav", 48000, 1, saw, FRAMES);
    assert_string_equal(check("<group name='g' looping='yes'><file>*</file></group>").err, "");
}

static void a_loud_file_stands_out_until_its_gain_evens_it(void **state) {
    (void)state;
    write_tone("a.wav", 400, 0.05);
    write_tone("b.wav", 400, 0.1);
    write_tone("c.wav", 400, 0.8);
    const outcome checked = check("<group name='g'><file>*</file></group>");
    assert_contains(checked.err, "\"c.wav\" is 18.1 dB louder than the median of group \"g\"");
    assert_string_equal(checked.out, "1 group, 1 warning\n");
    assert_string_equal(check("<group name='g'><file>a</file><file>b</file><file gain='-15dB'>c</file></group>").err,
                        "");
    assert_string_equal(check("<group name='g'><layer><file>a</file><file>b</file></layer>"
                              "<layer><file>c</file></layer></group>")
                            .err,
                        "");
}

static void one_group_can_be_checked_and_memory_can_run_out(void **state) {
    (void)state;
    write_tone("a.wav", 401, 2);
    write_tone("b.wav", 400, 0.1);
    write_tone("c.wav", 400, 0.1);
    check("<group name='bad' looping='yes'><file>a</file><file>b</file></group><group "
          "name='good'><file>b</file></group>");
    tocsin_bank *bank = NULL;
    assert_int_equal(tocsin_bank_load(NULL, NULL, &(tocsin_source_desc){.path = folder}, &bank), TOCSIN_OK);
    static watcher watched;
    tocsin_context context = watch(&watched);
    assert_int_equal(tocsin_bank_check_audio(&context, bank, "good", NULL, NULL), TOCSIN_OK);
    assert_int_equal(watched.warnings, 0);
    assert_int_equal(tocsin_bank_check_audio(&context, bank, "bad", NULL, NULL), TOCSIN_OK);
    assert_int_equal(watched.warnings, 3);
    for (long refused = 1, count = watched.allocations / 2; refused < count; refused++) {
        memset(&watched, 0, sizeof watched);
        context = watch(&watched);
        watched.refuse_allocation = refused;
        assert_int_equal(tocsin_bank_check_audio(&context, bank, "bad", NULL, NULL), TOCSIN_ERROR_MEMORY);
        assert_int_equal(watched.live_blocks, 0);
    }
    tocsin_bank_release(bank);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(unused_files_are_named, new_folder),
        cmocka_unit_test_setup(a_clipped_file_is_named_once, new_folder),
        cmocka_unit_test(damage_that_only_decoding_finds_is_told_once),
        cmocka_unit_test_setup(samples_that_are_not_numbers_are_told, new_folder),
        cmocka_unit_test_setup(a_seam_is_judged_where_the_loop_turns, new_folder),
        cmocka_unit_test_setup(noise_and_a_sawtooth_have_no_seam, new_folder),
        cmocka_unit_test_setup(a_loud_file_stands_out_until_its_gain_evens_it, new_folder),
        cmocka_unit_test_setup(one_group_can_be_checked_and_memory_can_run_out, new_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
