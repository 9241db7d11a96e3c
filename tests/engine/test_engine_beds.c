/* First-order AmbiX files, which stay put as the listener turns. */
#include "support/command.h"
#include "wide.h"

#define BED "looping=yes ambisonic=yes "

static const tocsin_vec3 origin = {0, 0, 0}, north = {0, 0, -1}, east = {1, 0, 0}, south = {0, 0, 1}, west = {-1, 0, 0},
                         sky = {0, 1, 0}, ground = {0, -1, 0};
static const tocsin_output outputs[] = {TOCSIN_OUTPUT_STEREO, TOCSIN_OUTPUT_5_1, TOCSIN_OUTPUT_7_1,
                                        TOCSIN_OUTPUT_HEADPHONES, TOCSIN_OUTPUT_MONO};

static void write_wave(const char *name, double (*sample)(int64_t frame), const double gains[4]) {
    static int16_t samples[48000 * 4];
    for (int64_t i = 0; i < (int64_t)COUNT(samples); i++)
        samples[i] = (int16_t)lround(32768 * gains[i % 4] * sample(i / 4));
    write_wav(rig_folder(), name, 48000, 4, samples, 48000);
}

static double hum(int64_t frame) {
    return RIG_LEVEL * sin(2 * PI * 300 * (double)frame / 48000);
}

/* Each is one sound from one direction. The channels are W, left, up and ahead. */
static int write_files(void **state) {
    (void)state;
    write_levels("ahead.wav", 4, (double[]){RIG_LEVEL, 0, 0, RIG_LEVEL});
    write_levels("left.wav", 4, (double[]){RIG_LEVEL, RIG_LEVEL, 0, 0});
    write_levels("above.wav", 4, (double[]){RIG_LEVEL, 0, RIG_LEVEL, 0});
    write_wave("wind.wav", rig_noise, (double[]){1, 0, 0, 1});
    write_wave("hum.wav", hum, (double[]){1, 0, 0, 1});
    return 0;
}

/* In stereo: how far to the left it is heard, from -1 to 1. */
static double heard_left(void) {
    settle(1);
    assert_near(last_gain(0, RIG_LEVEL) + last_gain(1, RIG_LEVEL), 1, 1e-3);
    return last_gain(0, RIG_LEVEL) - last_gain(1, RIG_LEVEL);
}

static void it_stays_put_under_yaw_pitch_and_roll(void **state) {
    (void)state;
    const struct {
        const char *file;
        tocsin_vec3 forward, up;
        double left, ahead;
    } cases[] = {
        {"ahead.wav", north, sky, 0, 1},   {"ahead.wav", east, sky, 1, 0},   {"ahead.wav", {-3, 0, 4}, sky, -0.6, -0.8},
        {"left.wav", north, sky, 1, 0},    {"left.wav", west, sky, 0, 1},    {"above.wav", north, sky, 0, 0},
        {"above.wav", sky, south, 0, 1},   {"above.wav", north, east, 1, 0}, {"ahead.wav", ground, north, 0, 0},
        {"left.wav", north, ground, -1, 0}};
    static const char *const ways[] = {BED, BED "stream=yes", BED "pitch=1.3", BED "stream=yes pitch=0.7"};
    for (size_t i = 0; i < COUNT(cases) * COUNT(ways); i++) {
        const double left = cases[i / 4].left, ahead = cases[i / 4].ahead;
        open_output(TOCSIN_OUTPUT_5_1, "");
        PLAY(cases[i / 4].file, .properties = ways[i % 4]);
        rig_run(1000);
        put_listener(*AT(7, 8, 9), cases[i / 4].forward, cases[i / 4].up);
        settle(1);
        const double gains[] = {1 + left + ahead, 1 - left + ahead, 0, 0, 1 + left - ahead, 1 - left - ahead};
        for (uint32_t channel = 0; channel < 6; channel++)
            assert_near(last_gain(channel, RIG_LEVEL), gains[channel] / sqrt(8), 1e-3);
    }
}

static void each_output_decodes_it_as_the_manual_says(void **state) {
    (void)state;
    static const double speaker_degrees[] = {30, -30, NAN, NAN, 150, -150, 90, -90};
    open_output(TOCSIN_OUTPUT_7_1, "");
    PLAY("ahead.wav", .properties = BED);
    for (int degrees = 0; degrees < 360; degrees += 50) {
        put_listener(origin, *AT((float)sin(degrees * PI / 180), 0, (float)-cos(degrees * PI / 180)), sky);
        settle(1);
        for (uint32_t channel = 0; channel < 8; channel++) {
            const double gain = (1 + sqrt(2) * cos((speaker_degrees[channel] - degrees) * PI / 180)) / sqrt(12);
            assert_near(last_gain(channel, RIG_LEVEL), isnan(gain) ? 0 : gain, 1e-5);
        }
        assert_near(sqrt(total_power()), RIG_LEVEL, 1e-5);
    }
    put_listener(origin, *AT(3, 0, -4), sky);
    assert_ok(tocsin_set_output(rig.engine, TOCSIN_OUTPUT_STEREO, NULL));
    assert_near(heard_left(), 0.6, 1e-5);
    assert_ok(tocsin_set_output(rig.engine, TOCSIN_OUTPUT_MONO, NULL));
    settle(1);
    assert_near(last_gain(0, RIG_LEVEL), 0.5, 1e-5);
}

/* By how many milliseconds the right ear hears the hum later. */
static double right_ear_lag_ms(void) {
    double phases[2];
    for (uint32_t ear = 0; ear < 2; ear++) {
        double sine = 0, cosine = 0;
        for (int64_t frame = rig.first_frame; frame < rig.frame; frame++) {
            sine += rig_sample(frame, ear) * hum(frame);
            cosine += rig_sample(frame, ear) * hum(frame + 40);
        }
        phases[ear] = atan2(cosine, sine);
    }
    return remainder(phases[0] - phases[1], 2 * PI) / (2 * PI * 0.3);
}

static void on_headphones_it_moves_from_ear_to_ear(void **state) {
    (void)state;
    for (int side = -1; side <= 1; side++) {
        if (!open_output(TOCSIN_OUTPUT_HEADPHONES, ""))
            skip();
        put_listener(origin, *AT((float)side, 0, (float)(abs(side) - 1)), sky);
        const tocsin_sound wind = PLAY("wind.wav", .properties = BED);
        settle(4800);
        const double left_db = 10 * log10(mean_product(0, 0) / mean_product(1, 1));
        assert_true(side ? side * left_db > 6 : fabs(left_db) < 1);
        assert_near(10 * log10(total_power() / (RIG_LEVEL * RIG_LEVEL / 3)), 0, 4);
        assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(wind), 0, TOCSIN_NOW));
        PLAY("hum.wav", .properties = BED);
        settle(4800);
        assert_near(right_ear_lag_ms(), 0.7 * side, 0.2);
    }
}

static void it_starts_where_it_belongs_and_turns_smoothly(void **state) {
    (void)state;
    rig_open("");
    put_listener(origin, east, sky);
    PLAY("ahead.wav", .properties = BED "stream=yes");
    rig_run(1600);
    assert_level(0, 1600, RIG_LEVEL);
    for (int step = 0; step <= 60; step++) {
        put_listener(origin, *AT(cosf((float)step / 20), 0, sinf((float)step / 20)), sky);
        rig_run(rig.frame + 800);
    }
    assert_true(rig_step(1, rig.frame) < 1.1 * RIG_LEVEL / 2 / 20 / 800);
    assert_near(heard_left(), cos(3), 1e-5);
    put_listener(origin, east, sky);
    rig_run(rig.frame + 4800);
    assert_true(rig_step(rig.first_frame, rig.frame) < 1.1 * RIG_LEVEL / 800);
}

static void direction_and_up_say_how_it_lies_in_the_world(void **state) {
    (void)state;
    rig_open("");
    const tocsin_target bed = tocsin_on_sound(PLAY("ahead.wav", .properties = BED "direction='-3 9 -4'"));
    assert_near(heard_left(), 0.6, 1e-5);
    /* Where z is up, its front is along y. */
    assert_ok(tocsin_set_properties(rig.engine, bed, "direction=none up='0 0 1'"));
    put_listener(origin, *AT(4, 3, 0), *AT(0, 0, 1));
    assert_near(heard_left(), 0.8, 1e-5);
    assert_ok(tocsin_set_properties(rig.engine, bed, "up='0 1 0' source_relative=yes"));
    assert_near(heard_left(), 0, 1e-5);
}

static void with_a_place_it_fades_and_with_a_size_it_narrows_too(void **state) {
    (void)state;
    rig_open("");
    const tocsin_target bed = tocsin_on_sound(PLAY("left.wav", .position = AT(4, 0, 0), .properties = BED));
    settle(1);
    assert_near(last_gain(0, RIG_LEVEL), 0.25, 1e-5);
    assert_near(last_gain(1, RIG_LEVEL), 0, 1e-5);
    assert_ok(tocsin_set_properties(rig.engine, bed, "distance_model=none spread=16"));
    assert_near(heard_left(), 0.75 - 0.25, 1e-5);
    assert_ok(tocsin_set_properties(rig.engine, bed, "spread=none extent='9 1 1'"));
    assert_near(heard_left(), 1, 1e-5);
    stand_at(-1000, 0, 0);
    assert_near(heard_left(), -1, 1e-5);
}

static void as_a_rooms_ambience_it_is_all_round_inside_and_comes_from_the_door_outside(void **state) {
    (void)state;
    rig_open("<group name='left' looping='yes' ambisonic='yes'><file>left</file></group>"
             "<room name='cave' box='2 -2 -5 12 2 5' ambience='left' reverb='none' wall_gain='0'/>"
             "<portal name='mouth' box='1.9 -0.5 -0.5 2.1 0.5 0.5'/>");
    stand_at(8, 0, 0);
    settle(9600);
    assert_true(last_gain(0, RIG_LEVEL) > 0.5 && fabs(last_gain(1, RIG_LEVEL)) < 0.05);
    stand_at(-3, 0, 0);
    settle(9600);
    assert_true(last_gain(1, 1) > 5 * fabs(last_gain(0, 1)));
}

static void four_channels_are_quad_unless_they_are_marked(void **state) {
    (void)state;
    open_output(TOCSIN_OUTPUT_5_1, "");
    put_listener(origin, south, sky);
    const tocsin_target sound = tocsin_on_sound(PLAY("ahead.wav", .properties = "looping=yes"));
    for (int round = 0; round < 2; round++) {
        settle(1);
        for (uint32_t channel = 0; channel < 6; channel++)
            assert_near(last_gain(channel, RIG_LEVEL), channel == 0 || channel == 5, 1e-5);
        assert_ok(tocsin_set_properties(rig.engine, sound, "ambisonic=yes"));
        settle(1);
        assert_near(last_gain(4, RIG_LEVEL), sqrt(0.5), 1e-5);
        assert_ok(tocsin_set_properties(rig.engine, sound, "ambisonic=no"));
    }
}

/* Gives left.wav the extensible form of `fmt `. */
static void write_extensible(const char *name, uint32_t mask, bool is_b_format) {
    size_t bytes = 0;
    char *plain = read_file(text_of("%s/left.wav", rig_folder()), &bytes), *made = malloc(bytes + 24);
    const uint32_t extension[] = {22 | 16 << 16,
                                  mask,
                                  1,
                                  is_b_format ? 0x11D30721 : 0x100000,
                                  is_b_format ? 0xC1C84486 : 0xAA000080,
                                  is_b_format ? 0xCA : 0x719B3800};
    memcpy(made, plain, 36);
    memcpy(made + 4, &(uint32_t){(uint32_t)bytes + 16}, 4);
    memcpy(made + 16, (uint32_t[]){40, 0xFFFE | 4 << 16}, 8);
    memcpy(made + 36, extension, 24);
    memcpy(made + 60, plain + 36, bytes - 36);
    write_bytes(rig_folder(), name, made, bytes + 24);
    free(plain);
    free(made);
}

/* FFmpeg calls four channels 4.0, which has a centre at the back. */
static void a_mask_of_speakers_does_not_upset_its_channels(void **state) {
    (void)state;
    static const uint32_t masks[] = {0, 0xF, 0x33, 0x107, 0x603};
    for (size_t i = 0; i < COUNT(masks); i++) {
        write_extensible(text_of("mask%zu.wav", i), masks[i], false);
        rig_open("");
        PLAY(text_of("mask%zu.wav", i), .position = AT(0, 0, -1), .properties = BED "low_pass=900");
        assert_near(heard_left(), 1, 1e-4);
        put_listener(origin, north, east);
        assert_near(heard_left(), 0, 1e-4);
        put_listener(origin, west, sky);
        assert_near(heard_left(), 0, 1e-4);
    }
}

/* In FuMa the second channel is ahead, and W is at half power. */
static void a_file_that_declares_itself_needs_no_property(void **state) {
    (void)state;
    write_extensible("fuma.wav", 0, true);
    for (int is_streamed = 0; is_streamed < 2; is_streamed++) {
        rig_open("");
        put_listener(origin, east, sky);
        PLAY("fuma.wav", .position = AT(0, 0, -1), .properties = is_streamed ? "stream=yes" : "");
        rig_run(2000);
        assert_near(rig_left(0) / RIG_LEVEL, (sqrt(2) + 1) / 2, 1e-3);
        assert_near(rig_right(1999) / RIG_LEVEL, (sqrt(2) - 1) / 2, 1e-3);
    }
}

static void a_stream_that_the_game_pushes_may_be_one(void **state) {
    (void)state;
    rig_open("");
    put_listener(origin, west, sky);
    tocsin_stream_desc desc = tocsin_stream_defaults();
    desc.channels = 4;
    desc.play.properties = "ambisonic=yes";
    tocsin_sound sound;
    assert_ok(tocsin_stream_open(rig.engine, &desc, &sound));
    for (int i = 0; i < 9600; i++)
        tocsin_stream_push(rig.engine, sound, (float[]){RIG_LEVEL, 0, 0, RIG_LEVEL}, 1);
    assert_near(heard_left(), -1, 1e-5);
}

static void a_file_with_other_channels_is_warned_of_once_and_plays(void **state) {
    (void)state;
    rig_open("<group name='wrong' ambisonic='yes'><file>stereo</file></group>");
    PLAY("wrong");
    PLAY("wrong");
    settle(1);
    assert_near(last_gain(0, RIG_A), 2, 1e-5);
    assert_int_equal(rig.watched.warnings, 1);
    assert_contains(rig.watched.text, "stereo.wav");
    rig_expect("`ambisonic` needs the 4 channels of first-order AmbiX, and this file has 2");

    const char *folder = make_folder();
    write_wav(folder, "two.wav", 48000, 2, (int16_t[]){0, 0}, 1);
    write_text(folder, "audio.xml", "<audio>\n<group name='wrong' ambisonic='yes'><file>two</file></group></audio>");
    const outcome checked = RUN_TOCSIN("check", folder);
    const char *said = text_of("%s%s", checked.out, checked.err);
    assert_contains(said, "audio.xml:2:");
    assert_contains(said, "`ambisonic` needs the 4 channels of first-order AmbiX, and \"two.wav\" has 2");
}

static void it_comes_back_turned_from_a_pause_and_from_being_virtual(void **state) {
    (void)state;
    tocsin_engine_desc desc = rig_defaults();
    desc.voices = 1;
    rig_open_with(desc, "<bus name='aside'/>");
    const tocsin_target bed = tocsin_on_sound(PLAY("ahead.wav", .properties = BED "gain=0.5 send=aside:1"));
    for (int spell = 0; spell < 2; spell++) {
        settle(1);
        if (spell)
            PLAY("silence.wav", .properties = "priority=100 trim_end=0.15");
        else
            assert_ok(tocsin_set_paused(rig.engine, bed, true, TOCSIN_NOW));
        settle(1);
        put_listener(origin, spell ? east : west, sky);
        rig_run(rig.frame + 800);
        assert_ok(tocsin_set_paused(rig.engine, bed, false, TOCSIN_NOW));
        rig_run(rig.frame + 9600);
        assert_near(mean_product(spell, spell), 0, 1e-12);
        assert_near(last_gain(!spell, RIG_LEVEL), 1, 1e-5);
    }
}

static void look_about(void (*midway)(void)) {
    PLAY("wind.wav", .properties = BED "pitch=1.2 low_pass=6000");
    PLAY("hum.wav", .position = AT(1, 0, 0), .properties = BED "stream=yes spread=3");
    for (int step = 0; step < 12; step++) {
        put_listener(origin, *AT(sinf((float)step), 0.3F, cosf((float)step)), sky);
        rig_run(rig.frame + 700);
        if (step == 5)
            midway();
    }
}

static void its_samples_are_the_same_at_any_block_size_and_after_a_restore(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(outputs); i++)
        assert_game_repeats(outputs[i], "", look_about);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(it_stays_put_under_yaw_pitch_and_roll),
        RIG_TEST(each_output_decodes_it_as_the_manual_says),
        RIG_TEST(on_headphones_it_moves_from_ear_to_ear),
        RIG_TEST(it_starts_where_it_belongs_and_turns_smoothly),
        RIG_TEST(direction_and_up_say_how_it_lies_in_the_world),
        RIG_TEST(with_a_place_it_fades_and_with_a_size_it_narrows_too),
        RIG_TEST(as_a_rooms_ambience_it_is_all_round_inside_and_comes_from_the_door_outside),
        RIG_TEST(four_channels_are_quad_unless_they_are_marked),
        RIG_TEST(a_mask_of_speakers_does_not_upset_its_channels),
        RIG_TEST(a_file_that_declares_itself_needs_no_property),
        RIG_TEST(a_stream_that_the_game_pushes_may_be_one),
        RIG_TEST(a_file_with_other_channels_is_warned_of_once_and_plays),
        RIG_TEST(it_comes_back_turned_from_a_pause_and_from_being_virtual),
        RIG_TEST(its_samples_are_the_same_at_any_block_size_and_after_a_restore),
    };
    return cmocka_run_group_tests(tests, write_files, NULL);
}
