/* <convolution> as a designer uses it: files of every shape, each output, and beside the engine's other features. */
#include "support/command.h"
#include "support/rig.h"

#include "tocsin/audio_file.h"
#include "tocsin/bank.h"

#include <unistd.h>

#define RESPONSE_FRAMES 14000
#define END 40000
#define ROOM(attributes) "<bus name='room'><convolution " attributes "/></bus>"
#define EXACT "normalise='no' wet='1' dry='0'"

static int16_t nave[RESPONSE_FRAMES][2];

static double click(int64_t frame) {
    return frame == 0 ? 0.5 : 0;
}

static double burst(int64_t frame) {
    return rig_noise(frame + 40000) / 4;
}

/* A response in which channel c is one spike of (c + 1) / 16, at frame 100 * (c + 1). */
static void write_spikes(const char *name, uint32_t channels) {
    int16_t samples[1000 * 8] = {0};
    for (uint32_t c = 0; c < channels; c++)
        samples[100 * (c + 1) * channels + c] = (int16_t)(2048 * (c + 1));
    write_wav(rig_folder(), name, 48000, channels, samples, 1000);
}

static int write_files(void **state) {
    (void)state;
    for (int64_t i = 0; i < RESPONSE_FRAMES; i++)
        for (int64_t c = 0; c < 2; c++)
            nave[i][c] = (int16_t)(3000 * rig_noise(i + 20000 * c) * exp(-(double)i / 5000));
    write_wav(rig_folder(), "impulses/nave.wav", 48000, 2, nave[0], RESPONSE_FRAMES);
    rig_write("click.wav", 48000, 100, click);
    rig_write("burst.wav", 48000, 3000, burst);
    write_wav(rig_folder(), "left.wav", 48000, 2, (int16_t[200]){16384}, 100);
    write_wav(rig_folder(), "right.wav", 48000, 2, (int16_t[200]){0, 16384}, 100);
    return 0;
}

static double energy(uint32_t channel, int64_t first, int64_t end) {
    double sum = 0;
    for (int64_t frame = first; frame < end; frame++)
        sum += pow(rig_sample(frame, channel), 2);
    return sum;
}

static void play_in_room(const char *name) {
    PLAY(name, .properties = "bus=room");
}

static void a_click_gives_the_response_with_no_latency_and_then_silence(void **state) {
    (void)state;
    rig_open(ROOM("file='impulses/nave' " EXACT));
    play_in_room("click.wav");
    rig_run(RESPONSE_FRAMES);
    assert_true(tocsin_get_stats(rig.engine).has_tail);
    rig_run(END);
    for (int64_t frame = 0; frame < END; frame++)
        for (uint32_t c = 0; c < 2; c++)
            assert_near(rig_sample(frame, c), frame < RESPONSE_FRAMES ? nave[frame][c] / 65536.0 : 0, 2e-8);
    assert_false(tocsin_get_stats(rig.engine).has_tail);

    /* It wakes with nothing left over, wherever in a block that falls. */
    PLAY("click.wav", .properties = "bus=room", .frame = END + 777);
    rig_run((int64_t)2 * END);
    assert_near(rig_peak(END, END + 777), 0, 0);
    for (int64_t frame = 0; frame < RESPONSE_FRAMES; frame++)
        assert_near(rig_left(END + 777 + frame), nave[frame][0] / 65536.0, 2e-8);
}

static bool open_output(tocsin_output output, const char *xml) {
    rig_open(xml);
    const bool is_set = tocsin_set_output(rig.engine, output, NULL) == TOCSIN_OK;
    if (!is_set)
        rig_expect("lacks");
    rig.channels = tocsin_get_speakers(rig.engine);
    tocsin_set_channels(rig.engine, rig.channels);
    return is_set;
}

static void every_output_has_the_same_samples_at_any_block_size(void **state) {
    (void)state;
    static const char xml[] = "<bus name='room'><distortion/><chorus preset='flanger'/>"
                              "<convolution file='impulses/nave.wav' spread='0.3'/></bus>";
    for (tocsin_output output = 0; output <= TOCSIN_OUTPUT_HEADPHONES; output++) {
        float *whole = NULL;
        for (int cuts = 0; cuts < 2 && open_output(output, xml); cuts++) {
            rig.block_frames = cuts ? 37 : 1024;
            PLAY("burst.wav", .properties = "bus=room", .position = AT(-2, 0, 1), .frame = 333);
            rig_run(20000);
            assert_true(energy(0, 12000, 20000) > 1e-6);
            if (cuts)
                assert_same_samples(whole, 0);
            else
                whole = rig_take();
        }
    }
}

static double total_db(void) {
    double sum = 0;
    for (uint32_t c = 0; c < rig.channels; c++)
        sum += energy(c, 0, rig.frame);
    return 10 * log10(sum);
}

static double level_db(tocsin_output output, const char *xml, const char *properties, const tocsin_vec3 *position) {
    if (!open_output(output, xml))
        return NAN;
    PLAY("burst.wav", .properties = properties, .position = position);
    rig_run(20000);
    return total_db();
}

static void by_default_a_send_comes_out_as_loud_as_it_went_in(void **state) {
    (void)state;
    static const tocsin_vec3 places[] = {{0, 0, -1}, {-1, 0, 0}, {0.6F, 0, 0.8F}};
    static const char xml[] = ROOM("file='impulses/nave.wav' dry='0' wet='1'");
    for (tocsin_output output = 0; output <= TOCSIN_OUTPUT_HEADPHONES; output++) {
        for (size_t i = 0; i < COUNT(places); i++) {
            const tocsin_output plain = output == TOCSIN_OUTPUT_HEADPHONES ? TOCSIN_OUTPUT_STEREO : output;
            const double dry_db = level_db(plain, "", "", &places[i]);
            const double wet_db = level_db(output, xml, "bus=room", &places[i]);
            if (isnan(wet_db))
                continue;
            /* A sound between a front speaker and a rear one is folded to as much as 3 dB more. */
            assert_near(wet_db - dry_db, 1, rig.channels > 2 ? 2 : 1.5);
            if (i == 1 && rig.channels > 1)
                assert_true(energy(0, 0, 20000) > 10 * energy(1, 0, 20000));
            if (i == 1 && rig.channels > 2) {
                assert_near(energy(4, 0, 20000) / energy(0, 0, 20000), 1, 0.01);
                assert_near(energy(3, 0, 20000), 0, 0);
            }
        }
    }
    /* As for a reverb: all wet on a bus that only takes sends, and 0.35 beside the dry sound on one that is played on.
     */
    static const char plain[] = ROOM("file='impulses/nave.wav'");
    const double dry_db = level_db(TOCSIN_OUTPUT_STEREO, "", "", NULL);
    assert_near(level_db(TOCSIN_OUTPUT_STEREO, plain, "send=room:1", NULL) - dry_db, 3.01, 0.3);
    assert_near(level_db(TOCSIN_OUTPUT_STEREO, plain, "bus=room", NULL) - dry_db, 0.5, 0.2);
}

static void each_number_of_channels_goes_where_the_manual_says(void **state) {
    (void)state;
    static const struct {
        uint32_t channels;
        const char *played, *more;
        double shares[2][6]; /* of each of the file's channels, on each side */
    } cases[] = {
        {1, "click.wav", "", {{1}, {1}}},
        {2, "left.wav", "", {{1}, {0}}},
        {2, "left.wav", "spread='1'", {{0.5}, {0, 0.5}}},
        {4, "left.wav", "", {{1}, {0, 1}}},
        {4, "right.wav", "", {{0, 0, 1}, {0, 0, 0, 1}}},
        {6, "click.wav", "", {{1, 0, 0.70710678, 0, 0.70710678}, {0, 1, 0.70710678, 0, 0, 0.70710678}}},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        write_spikes("spikes.wav", cases[i].channels);
        rig_open(text_of(ROOM("file='spikes.wav' %s " EXACT), cases[i].more));
        play_in_room(cases[i].played);
        rig_run(1000);
        for (uint32_t side = 0; side < 2; side++)
            for (int64_t c = 0; c < 6; c++)
                assert_near(rig_sample(100 * (c + 1), side), cases[i].shares[side][c] * (double)(c + 1) / 32, 1e-6);
    }
}

static void a_response_at_another_rate_keeps_its_timing_and_its_gain(void **state) {
    (void)state;
    static const uint32_t rates_hz[] = {8000, 22050, 44100, 96000, 192000};
    for (size_t i = 0; i < COUNT(rates_hz); i++) {
        static int16_t samples[19200];
        memset(samples, 0, sizeof samples);
        samples[rates_hz[i] / 50] = 16384;
        write_wav(rig_folder(), "other.wav", rates_hz[i], 1, samples, rates_hz[i] / 10);
        rig_open(ROOM("file='other.wav' " EXACT));
        play_in_room("tone.wav");
        rig_run(12000);
        for (int64_t frame = 6000; frame < 12000; frame++)
            assert_near(rig_left(frame), 0.5 * RIG_LEVEL * sin(2 * PI * (double)(frame - 960) / 48), 3e-4);
    }
}

static void a_reload_keeps_the_tail_unless_the_file_has_changed(void **state) {
    (void)state;
    write_spikes("live.wav", 1);
    rig_open(ROOM("file='impulses/nave.wav' " EXACT));
    play_in_room("click.wav");
    rig_run(3000);
    rig_reload("<bus name='more'/>" ROOM("name='nave' file='impulses/nave.wav' " EXACT));
    rig_run(9000);
    for (int64_t frame = 3000; frame < 9000; frame++)
        assert_near(rig_left(frame), nave[frame][0] / 65536.0, 2e-8);

    for (int round = 0; round < 2; round++) {
        if (round)
            write_wav(rig_folder(), "live.wav", 48000, 1, (int16_t[]){0, 0, 8192}, 3);
        rig_reload(ROOM("file='live.wav' " EXACT));
        rig_run(rig.frame + 4800);
        const int64_t start = rig.frame + 500;
        PLAY("click.wav", .properties = "bus=room", .frame = start);
        rig_run(start + 1000);
        assert_near(rig_left(start + (round ? 2 : 100)), round ? 0.125 : 1.0 / 32, 1e-6);
        assert_near(energy(0, start, start + 1000), pow(round ? 0.125 : 1.0 / 32, 2), 1e-7);
    }
}

static void a_change_of_settings_does_not_click(void **state) {
    (void)state;
    write_spikes("spikes.wav", 2);
    rig_open(ROOM("file='spikes.wav' " EXACT));
    PLAY("level.wav", .properties = "bus=room looping=yes");
    rig_run(4800);
    assert_ok(tocsin_set_effect(rig.engine, "room", "convolution", "normalise=yes spread=1 dry=0.5"));
    rig_run(9600);
    assert_near(rig_step(1000, 9600), 0, 4e-4);
    assert_near(rig_left(9599), RIG_LEVEL * (0.5 + sqrt(0.4)), 1e-5);
    assert_int_equal(tocsin_set_effect(rig.engine, "room", "convolution", "file=click.wav"), TOCSIN_ERROR_DATA);
    rig_expect("file can be set only in a definition");
}

static void wait_for_loads(void) {
    for (int turn = 0; tocsin_update(rig.engine), tocsin_get_stats(rig.engine).loading; turn++) {
        assert_true(turn < 20000);
        usleep(1000);
    }
}

static void with_threads_it_counts_as_loading_and_may_be_replaced_or_destroyed_meanwhile(void **state) {
    (void)state;
    tocsin_engine_desc desc = rig_defaults();
    desc.threads = true;
    rig_open_with(desc, ROOM("file='click.wav' " EXACT));
    assert_int_equal(tocsin_get_stats(rig.engine).loading, 1);
    for (int round = 0; round < 9; round++) {
        rig_reload(round % 2 ? ROOM("file='noise.wav'") : ROOM("file='impulses/nave.wav' " EXACT));
        tocsin_update(rig.engine);
        assert_ok(tocsin_set_output(rig.engine, round % 2 ? TOCSIN_OUTPUT_5_1 : TOCSIN_OUTPUT_STEREO, NULL));
    }
    assert_ok(tocsin_preload(rig.engine, "click.wav"));
    wait_for_loads();
    rig_run(4800);
    play_in_room("click.wav");
    rig_run(END);
    double expected = 0;
    for (size_t i = 0; i < RESPONSE_FRAMES; i++)
        expected += pow(nave[i][0] / 65536.0, 2);
    assert_near(energy(0, 0, END) / expected, 1, 1e-4);
    rig_reload(ROOM("file='noise.wav'"));
    tocsin_update(rig.engine);
}

static void a_file_that_is_wrong_is_reported_and_leaves_the_dry_sound(void **state) {
    (void)state;
    write_text(rig_folder(), "broken.wav", "not audio");
    rig_open(ROOM("file='broken.wav'"));
    play_in_room("level.wav");
    rig_run(2000);
    rig_expect("broken.wav: error:");
    assert_level(0, 2000, RIG_LEVEL);
    remove(text_of("%s/broken.wav", rig_folder()));

    static const char *const cases[][2] = {
        {ROOM(""), "<convolution> needs `file`"},
        {ROOM("file='impulses/knave.wav'"), "there is no file \"impulses/knave.wav\"; did you mean"},
        {ROOM("file='click' file_by='p 0:0 1:1'"), "file takes no curve"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_int_equal(tocsin_define(rig.engine, "wrong", cases[i][0]), TOCSIN_ERROR_DATA);
        rig_expect(cases[i][1]);
    }
    char many[2000] = "";
    for (int i = 0; i < 17; i++)
        snprintf(many + strlen(many), sizeof many - strlen(many), "<bus name='b%d'><convolution file='click'/></bus>",
                 i);
    assert_int_equal(tocsin_define(rig.engine, "wrong", many), TOCSIN_ERROR_DATA);
    rig_expect("at most 16 files in all");
}

static void check_and_convert_know_of_the_file(void **state) {
    (void)state;
    const char *folder = make_folder(), *out = make_folder();
    static int16_t samples[21 * 8000] = {9000};
    write_wav(folder, "long.wav", 8000, 1, samples, COUNT(samples));
    write_wav(folder, "odd.response", 8000, 1, samples, 100);
    write_wav(folder, "spare.wav", 8000, 1, samples, 100);
    write_wav(folder, "step.wav", 8000, 1, samples, 100);
    write_text(folder, "audio.xml",
               "<audio><group name='step'><file>step</file></group><bus name='room'>\n"
               "<convolution file='long'/><convolution file='odd.response' wet='-6dB'/></bus></audio>");
    outcome ran = RUN_TOCSIN("check", folder);
    assert_contains(ran.err, "audio.xml:2:14: warning: the effect takes only the first 20 seconds");
    assert_contains(ran.err, "\"spare.wav\" is unused");
    assert_null(strstr(ran.err, "\"long.wav\" is unused"));
    assert_int_equal(RUN_TOCSIN("convert", folder, "-o", out).status, 0);
    assert_int_equal(access(text_of("%s/odd.response", out), F_OK), 0);
    ran = RUN_TOCSIN("explain", out, "room");
    assert_contains(ran.out, "odd.response");
    assert_contains(ran.out, "-6dB");
}

static void memory_that_is_refused_leaks_nothing(void **state) {
    (void)state;
    write_wav(rig_folder(), "other.wav", 44100, 1, nave[0], 500);
    for (long spared = 1;; spared++) {
        rig_open(ROOM("file='other.wav'"));
        const long refused = rig.watched.refuse_allocation = rig.watched.allocations + spared;
        tocsin_update(rig.engine);
        if (rig.watched.allocations < refused) {
            rig.watched.refuse_allocation = 0;
            assert_true(spared > 5);
            return;
        }
        rig_run(2000);
        rig_expect("memory");
        assert_int_equal(tocsin_get_stats(rig.engine).loading, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_click_gives_the_response_with_no_latency_and_then_silence),
        RIG_TEST(every_output_has_the_same_samples_at_any_block_size),
        RIG_TEST(by_default_a_send_comes_out_as_loud_as_it_went_in),
        RIG_TEST(each_number_of_channels_goes_where_the_manual_says),
        RIG_TEST(a_response_at_another_rate_keeps_its_timing_and_its_gain),
        RIG_TEST(a_reload_keeps_the_tail_unless_the_file_has_changed),
        RIG_TEST(a_change_of_settings_does_not_click),
        RIG_TEST(with_threads_it_counts_as_loading_and_may_be_replaced_or_destroyed_meanwhile),
        RIG_TEST(a_file_that_is_wrong_is_reported_and_leaves_the_dry_sound),
        RIG_TEST(check_and_convert_know_of_the_file),
        RIG_TEST(memory_that_is_refused_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, write_files, NULL);
}
