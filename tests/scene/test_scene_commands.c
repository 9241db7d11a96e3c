/* `tocsin render`, `play` and `demo`: time, length, options, mistakes and the safety of files. */
#include "stage.h"

#include <unistd.h>

static void a_line_lands_on_its_frame(void **state) {
    (void)state;
    static const size_t frames[] = {0, 1, 47, 95, 96, 97, 703, 799, 800, 801, 66150};
    for (size_t i = 0; i < COUNT(frames); i++) {
        const take it = render(text_of("%zuf play click", frames[i]));
        assert_int_equal(first_sound(it), frames[i]);
        assert_near(left_at(it, frames[i]), 0.5, 0);
        assert_int_equal(it.frames, frames[i] + 100);
    }
    assert_int_equal(first_sound(render("0.29 play click")), 13920);
}

static void a_move_begins_on_its_frame(void **state) {
    (void)state;
    const take it = render("emitter e -1 0 0\nplay level on e\n10001f emitter e 1 0 0");
    assert_near(left_at(it, 10000), left_at(it, 5000), 0);
    assert_true(left_at(it, 10003) < left_at(it, 5000));
}

static void lines_run_in_order_of_time_then_as_written(void **state) {
    (void)state;
    assert_same_samples(render("0.5 stop s\n0.1 play hum as s\n0.1 gain s 0.5\ngain master 0.5"),
                        render("gain master 0.5\n0.1 play hum as s\n0.1 gain s 0.5\n0.5 stop s"));
}

static const char busy[] = "emitter e 3 0 -4 velocity 9 0 0\nplay theme as bg\n0.013 play noise on e as s\n"
                           "0.2 emitter e -2 1 0\n0.31 pitch s 0.7 over 0.2\n0.4 play noise\n0.41 play noise\n"
                           "0.45 mixin noise into bg sync beat lead 0\n0.6 gain master 4 over 0.1\n0.9 stop bg";

static void the_block_size_changes_nothing(void **state) {
    (void)state;
    static const char *const blocks[] = {"1", "37", "512", "100000"};
    const take whole = RENDER(busy, "--rate", "44100", "--voices", "2", "--log", "whole.jsonl");
    char *log = read_file("whole.jsonl", NULL);
    for (size_t i = 0; i < COUNT(blocks); i++) {
        assert_same_samples(
            whole, RENDER(busy, "--rate", "44100", "--voices", "2", "--log", "cut.jsonl", "--block", blocks[i]));
        char *cut = read_file("cut.jsonl", NULL);
        assert_string_equal(log, cut);
        free(cut);
    }
    free(log);
}

static void options_reach_the_engine(void **state) {
    (void)state;
    const take plain = render("play noise\n0.5 end"), seeded = RENDER("play noise\n0.5 end", "--seed", "7");
    assert_int_equal(plain.rate_hz, 48000);
    assert_int_equal(plain.channels, 2);
    assert_true(left_at(plain, 500) != left_at(seeded, 500));
    assert_same_samples(seeded, RENDER("play noise\n0.5 end", "--seed=7"));
    assert_int_equal(RENDER("play level\n0.5 end", "--rate", "8000").frames, 4000);
    assert_int_equal(RENDER("play click", "--output", "mono").channels, 1);
    assert_int_equal(RENDER("play click", "--output", "5.1").channels, 6);
    assert_int_equal(RENDER("play click", "--output", "7.1").channels, 8);
    assert_near(left_at(RENDER("play level\nplay level\nplay level", "--voices", "2"), 9000), 0.5, 1e-6);
}

static void a_scene_lasts_until_its_end_or_silence(void **state) {
    (void)state;
    assert_int_equal(render("play hum\n12345f end").frames, 12345);
    assert_int_equal(render("play click\n1 end").frames, 48000);
    assert_int_equal(render("play level set delay=1").frames, 96000);
    assert_int_equal(render("play click\n2 listener 0 0 0").frames, 96000);
    const char *echoes = "define echo \"<bus name='effects'><delay time='0.5' feedback='0.01'/></bus>\"\nplay click";
    const take echoed = render(echoes);
    assert_true(left_at(echoed, 48000) > 0 && echoed.frames < 480000);
    assert_same_samples(echoed, RENDER(echoes, "--block", "37"));
    const take late = RENDER("play hum\n1 end\n2 play click", NULL);
    assert_contains(late.err, "test.scene:4:3: warning: the scene has ended");
    assert_int_equal(late.status, 0);
}

static void an_endless_scene_is_an_error(void **state) {
    (void)state;
    static const char *const scenes[] = {"play hum", "play level as s\n0.1 pause s", "play level\n0.1 pause master",
                                         "stream s"};
    for (size_t i = 0; i < COUNT(scenes); i++) {
        const take it = RENDER(scenes[i], NULL);
        assert_int_equal(it.status, 1);
        assert_contains(it.err, "never ends");
        assert_null(it.samples);
    }
}

static void what_is_missing_is_reported_and_the_rest_is_rendered(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"play levle", "level"},
        {"action bull select", "bull"},
        {"stop musc", "no sound, emitter or bus is called \"musc\""},
        {"stop backgrond", "did you mean \"background\"?"},
        {"play click on nobody", "no emitter is called"},
        {"gain bus nowhere 1", "nowhere"},
        {"gain layer c of background 1", "\"c\""},
        {"mixin click into background cue coda", "chorus"},
        {"entity a animation chip", "chip"},
        {"play click set gian=1", "gain"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const take it = RENDER(text_of("play theme as background\n%s\n0.1 play click\n0.2 end", cases[i][0]), NULL);
        assert_contains(it.err, "test.scene:3:1: error: ");
        assert_contains(it.err, cases[i][1]);
        assert_int_equal(it.status, 1);
        assert_int_equal(first_sound(it), 4800);
    }
    const take it = RENDER("load nowhere\nplay click", NULL);
    assert_contains(it.err, "nowhere");
    assert_int_equal(it.status, 1);
    assert_int_equal(it.frames, 100);
}

static void every_malformed_line_is_reported_and_nothing_is_written(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"1 plya click", "3: error: unknown verb \"plya\"; did you mean \"play\"?"},
        {"0,5 play click", "1: error: expected a time"},
        {"play click gain 0,5", "17: error: expected a gain, such as 0.5 or -6dB, not \"0,5\": decimals take a point"},
        {"play click gian 1", "12: error: unexpected \"gian\"; did you mean \"gain\"?"},
        {"load my sounds", "9: error: unexpected \"sounds\"; the form is `load PATH`"},
        {"emitter e 1 2", "14: error: the line ends where a number should follow"},
        {"play \"click", "6: error: a quote is not closed"},
        {"mixin click", "12: error: mixin needs `into SOUND`"},
        {"play click as a as b", "17: error: \"as\" is given twice"},
        {"-1 play click", "1: error: expected a time"},
        {"1.5f play click", "1: error: expected a time"},
        {"1e9 end", "1: error: a time is 24 hours at most"},
        {"end", "1: error: `end` needs a time"},
        {"3", "2: error: a verb must follow the time"},
        {"listener 1e39 0 0", "10: error: expected a number"},
        {"listener number 4", "17: error: expected 0|1|2|3"},
        {"gain layer a 1", "6: error: a layer is written"},
        {"play click with civ", "17: error: expected name=value"},
    };
    char lines[1024];
    int length = 0;
    for (size_t i = 0; i < COUNT(cases); i++)
        length += snprintf(lines + length, sizeof lines - (size_t)length, "%s\n", cases[i][0]);
    const take it = RENDER(lines, NULL);
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_contains(it.err, text_of("test.scene:%zu:%s", i + 2, cases[i][1]));
    assert_int_equal(it.status, 1);
    assert_null(it.samples);
}

static void a_scene_may_be_saved_and_typed_in_many_ways(void **state) {
    (void)state;
    const take clean = render("0.25 play ramp gain 0.5 as s\n0.5 stop s");
    const char *path = write_text(".", "my scenes/deep/typed.scene",
                                  "\xEF\xBB\xBF# caf\xE9\r\n\r\n\tLOAD \"..\\..\\sounds\\\"  # here\r\n"
                                  ".25\tPlay RAMP.WAV As \"a \"\"b\"\" #\" GAIN +5e-1\r"
                                  "24000F stop \"A \"\"B\"\" #\"");
    assert_int_equal(RUN_TOCSIN("render", path, "-o", "typed.wav").status, 0);
    assert_same_samples(clean, read_take("typed.wav"));
    write_bytes(".", "wide.scene", "\xFF\xFE\x31\0 \0e\0n\0d\0", 12);
    assert_contains(RUN_TOCSIN("render", "wide.scene", "-o", "typed.wav").err, "UTF-16");
}

static void the_log_has_a_line_for_each_event(void **state) {
    (void)state;
    const char *scene = "play theme\n0.1 play once gain 0.1\n0.2 play once\n1.2 end";
    assert_int_equal(RENDER(scene, "--log", "out.jsonl").status, 0);
    char *log = read_file("out.jsonl", NULL);
    assert_contains(log, "\n{\"frame\":4800,\"event\":\"start\",\"group\":\"once\",\"file\":\"level.wav\",\"gain\":");
    assert_contains(log, "\n{\"frame\":9600,\"event\":\"drop\",\"group\":\"once\",\"reason\":\"cooldown\"");
    assert_contains(log, "\n{\"frame\":24000,\"event\":\"cue\",\"group\":\"theme\"");
    assert_contains(log, "\"id\":1,\"label\":\"verse\",\"pass\":0");
    assert_contains(log, "\n{\"frame\":52800,\"event\":\"end\",\"group\":\"once\"");
    free(log);
}

static void no_input_is_overwritten(void **state) {
    (void)state;
    write_wav(".", "sounds/loose.wav", 48000, 1, (const int16_t[]){1, 2}, 2);
    write_wav(".", "alone.wav", 48000, 1, (const int16_t[]){1, 2}, 2);
    write_text(".", "own.scene", "load sounds\nplay loose\n0.1 load alone.wav\n0.2 end");
    assert_int_equal(symlink("sounds/level.wav", "link.wav"), 0);
    static const char *const inputs[] = {"./own.scene",      "sounds/level.wav", "link.wav",
                                         "sounds/loose.wav", "sounds/audio.xml", "alone.wav"};
    for (size_t i = 0; i < 2 * COUNT(inputs); i++) {
        const char *input = inputs[i / 2];
        size_t bytes = 0, bytes_after = 0;
        char *before = read_file(input, &bytes);
        const outcome ran =
            RUN_TOCSIN("render", "own.scene", "-o", i % 2 ? "out.wav" : input, "--log", i % 2 ? input : "out.jsonl");
        assert_contains(ran.err, "will not be overwritten");
        assert_int_equal(ran.status, 1);
        char *after = read_file(input, &bytes_after);
        assert_int_equal(bytes, bytes_after);
        assert_memory_equal(before, after, bytes);
        free(before);
        free(after);
    }
    for (int again = 0; again < 2; again++)
        assert_int_equal(RUN_TOCSIN("render", "own.scene", "-o", "sounds/x.wav", "--log", "sounds/x.log").status, 0);
    assert_int_equal(RUN_TOCSIN("render", "own.scene", "-o", "same.wav", "--log", "./same.wav").status, 1);
    assert_int_equal(read_take("same.wav").frames, 9600);
}

static void bad_usage_exits_2_and_a_failed_write_exits_1(void **state) {
    (void)state;
    static const char *const options[][2] = {{"--rate", "100"}, {"--block", "0"},    {"--voices", "x"},
                                             {"--seed", "-1"},  {"--output", "3.1"}, {"--log", "out.wav"}};
    for (size_t i = 0; i < COUNT(options); i++) {
        const take it = RENDER("play click", options[i][0], options[i][1]);
        assert_int_equal(it.status, 2);
        assert_contains(it.err, options[i][0]);
    }
    assert_int_equal(RUN_TOCSIN("render", "test.scene").status, 2);
    assert_int_equal(RUN_TOCSIN("render", "absent.scene", "-o", "out.wav").status, 1);
    assert_int_equal(RENDER("play click", "-o", "no/such/folder.wav").status, 1);
    assert_int_equal(RENDER("play click", "--log", "no/such/folder.jsonl").status, 1);
    assert_contains(RUN_TOCSIN("render", "--help").out, "--block FRAMES");
}

static void play_goes_on_without_a_device(void **state) {
    (void)state;
    write_text(".", "live.scene", "load sounds\nplay hum as s\n0.1 stop s");
    const outcome ran = RUN_TOCSIN("play", "live.scene");
    assert_contains(ran.err, "no sound device");
    assert_int_equal(ran.status, 0);
    assert_int_equal(RUN_TOCSIN("play", "sounds", "click").status, 0);
    assert_int_equal(RUN_TOCSIN("play", "sounds/click.wav").status, 0);
    assert_int_equal(RUN_TOCSIN("play", "sounds", "clack").status, 1);
    assert_int_equal(RUN_TOCSIN("play", "absent", "click").status, 1);
}

static void the_demo_is_written_when_there_is_no_device(void **state) {
    (void)state;
    const outcome ran = RUN_TOCSIN("demo");
    if (strstr(ran.err, "lacks the demo"))
        skip();
    assert_string_equal(ran.err, "");
    assert_true(strstr(ran.out, "/tocsin-demo.wav") || strstr(ran.out, "\\tocsin-demo.wav"));
    assert_int_equal(ran.status, 0);
    const take demo = read_take("tocsin-demo.wav");
    assert_int_equal(demo.frames, 30 * 48000);
    const char *scene = TOCSIN_BUILD_DIR "/demo/village.scene";
    assert_int_equal(RUN_TOCSIN("render", scene, "-o", "village.wav").status, 0);
    assert_same_samples(demo, read_take("village.wav"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_lands_on_its_frame),
        cmocka_unit_test(a_move_begins_on_its_frame),
        cmocka_unit_test(lines_run_in_order_of_time_then_as_written),
        cmocka_unit_test(the_block_size_changes_nothing),
        cmocka_unit_test(options_reach_the_engine),
        cmocka_unit_test(a_scene_lasts_until_its_end_or_silence),
        cmocka_unit_test(an_endless_scene_is_an_error),
        cmocka_unit_test(what_is_missing_is_reported_and_the_rest_is_rendered),
        cmocka_unit_test(every_malformed_line_is_reported_and_nothing_is_written),
        cmocka_unit_test(a_scene_may_be_saved_and_typed_in_many_ways),
        cmocka_unit_test(the_log_has_a_line_for_each_event),
        cmocka_unit_test(no_input_is_overwritten),
        cmocka_unit_test(bad_usage_exits_2_and_a_failed_write_exits_1),
        cmocka_unit_test(play_goes_on_without_a_device),
        cmocka_unit_test(the_demo_is_written_when_there_is_no_device),
    };
    return cmocka_run_group_tests(tests, enter_stage, NULL);
}
