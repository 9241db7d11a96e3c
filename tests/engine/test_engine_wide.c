/* Sounds within their `spread`, and sounds that have an `extent`. */
#include "wide.h"

#include <complex.h>

enum {
    PERIOD = 8192
};

#define HALF_POWER 0.70710678
#define LOOP "looping=yes distance_model=none "

static const tocsin_output outputs[] = {TOCSIN_OUTPUT_STEREO, TOCSIN_OUTPUT_5_1, TOCSIN_OUTPUT_7_1,
                                        TOCSIN_OUTPUT_HEADPHONES, TOCSIN_OUTPUT_MONO};

static void transform(double complex *values, size_t count) {
    static double complex odd[PERIOD / 2];
    if (count == 1)
        return;
    for (size_t i = 0; i < count / 2; i++) {
        odd[i] = values[2 * i + 1];
        values[i] = values[2 * i];
    }
    memcpy(values + count / 2, odd, count / 2 * sizeof *odd);
    transform(values, count / 2);
    transform(values + count / 2, count / 2);
    for (size_t i = 0; i < count / 2; i++) {
        const double complex turned = values[count / 2 + i] * cexp(-2 * I * PI * (double)i / (double)count);
        values[count / 2 + i] = values[i] - turned;
        values[i] += turned;
    }
}

#define BIN_LEVEL 0.001

/* White noise that repeats. Two channels take the frequencies in turn, so they are unrelated in every band. */
static void write_noise(const char *name, size_t channels) {
    static int16_t samples[PERIOD * 2];
    static double complex values[PERIOD];
    for (size_t channel = 0; channel < channels; channel++) {
        memset(values, 0, sizeof values);
        for (size_t bin = 2 + channel; bin < PERIOD / 2; bin += channels)
            values[bin] = BIN_LEVEL * sqrt((double)channels) * cexp(4 * I * PI * rig_noise((int64_t)bin));
        transform(values, PERIOD);
        for (size_t i = 0; i < PERIOD; i++)
            samples[i * channels + channel] = (int16_t)lround(32768 * creal(values[i]));
    }
    write_wav(rig_folder(), name, 48000, (uint32_t)channels, samples, PERIOD);
}

/* Of each channel of those files. */
#define NOISE_POWER (BIN_LEVEL * BIN_LEVEL * PERIOD / 4)

static int write_files(void **state) {
    (void)state;
    write_noise("hiss.wav", 1);
    write_noise("falls.wav", 2);
    write_levels("six.wav", 6, (double[]){0.06, 0.12, 0.18, 0.24, 0.03, 0.27});
    return 0;
}

/* How far the third octaves from 200 Hz to 16 kHz of some channels together stray from the middle of their range. */
static double colour_db(uint32_t first_channel, uint32_t end_channel) {
    static double complex values[PERIOD];
    double bands[20] = {0}, least = INFINITY, most = 0;
    for (uint32_t channel = first_channel; channel < end_channel; channel++) {
        for (int64_t i = 0; i < PERIOD; i++)
            values[i] = rig_sample(rig.frame - PERIOD + i, channel);
        transform(values, PERIOD);
        for (size_t band = 0; band < COUNT(bands); band++) {
            const double pair = 1000 * exp2(((double)band - 7.5) / 3) * PERIOD / 48000 / 2;
            const size_t first = 2 * (size_t)pair, end = 2 * (size_t)(pair * cbrt(2));
            for (size_t bin = first; bin < end; bin++)
                bands[band] += pow(cabs(values[bin]), 2) / (double)(end - first);
        }
    }
    for (size_t band = 0; band < COUNT(bands); band++) {
        least = fmin(least, bands[band]);
        most = fmax(most, bands[band]);
    }
    return 10 * log10(most / least) / 2;
}

static tocsin_emitter play_on_emitter(const char *file, const char *properties) {
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, (tocsin_vec3){0});
    PLAY(file, .emitter = emitter, .properties = properties);
    return emitter;
}

/* ---- Spread ---- */

/* The mean of stereo.wav is 5/64, and half the difference is -3/64. */
static void a_stereo_file_opens_out_as_the_manual_says(void **state) {
    (void)state;
    static const double cases[][2] = {{0, 1}, {4, 1}, {6, 0.75}, {7, 0.4375}, {8, 0}, {9, 0}};
    for (int is_streamed = 0; is_streamed < 2; is_streamed++) {
        rig_open("");
        const tocsin_emitter emitter =
            play_on_emitter("stereo.wav", is_streamed ? LOOP "spread=8 stream=yes" : LOOP "spread=8");
        for (size_t i = 0; i < COUNT(cases); i++) {
            const double distance = cases[i][0], width = cases[i][1], pan = 0.6 * fmin(distance / 8, 1);
            tocsin_emitter_move(rig.engine, emitter, *AT(0.6F * (float)distance, 0, -0.8F * (float)distance));
            settle(1);
            assert_near(last_gain(0, 1), sqrt((1 - pan) / 2) * (5 - 3 * width) / 64, 1e-6);
            assert_near(last_gain(1, 1), sqrt((1 + pan) / 2) * (5 + 3 * width) / 64, 1e-6);
        }
    }
}

static void in_surround_each_side_has_its_channel_and_the_centre_has_the_mean(void **state) {
    (void)state;
    open_output(TOCSIN_OUTPUT_7_1, "");
    play_on_emitter("stereo.wav", LOOP "spread=8");
    settle(1);
    static const double levels[] = {RIG_A, RIG_C, (RIG_A + RIG_C) / 2, 0, RIG_A, RIG_C, RIG_A, RIG_C};
    for (uint32_t channel = 0; channel < 8; channel++)
        assert_near(last_gain(channel, 1), levels[channel] / sqrt(7), 1e-6);
}

static void what_centre_moves_is_the_mean(void **state) {
    (void)state;
    rig_open("");
    play_on_emitter("stereo.wav", LOOP "spread=8 centre=1");
    settle(1);
    assert_near(last_gain(0, HALF_POWER), (RIG_A + RIG_C) / 2, 1e-6);
}

static void a_file_of_more_channels_keeps_its_two_sides_apart(void **state) {
    (void)state;
    rig_open("");
    play_on_emitter("six.wav", LOOP "spread=8");
    settle(1);
    assert_near(last_gain(0, HALF_POWER), (2 * (0.06 + 0.03) + 0.18 + 0.24) / 6, 1e-4);
    assert_near(last_gain(1, HALF_POWER), (2 * (0.12 + 0.27) + 0.18 + 0.24) / 6, 1e-4);
}

static void well_inside_it_the_channels_stay_apart_and_keep_their_colour(void **state) {
    (void)state;
    static const tocsin_vec3 places[] = {{0, 0, 0}, {0, 0, -1}, {5, 0, 0},   {0, 0, 5},
                                         {0, 5, 0}, {0, 0, -7}, {-5, 0, -5}, {7, 0, 0}};
    for (size_t i = 0; i < 2 * (COUNT(outputs) - 1); i++) {
        if (!open_output(outputs[i / 2], ""))
            continue;
        const bool is_stereo = i % 2;
        const tocsin_emitter emitter = play_on_emitter(is_stereo ? "falls.wav" : "hiss.wav", LOOP "spread=10");
        for (size_t place = 0; place < COUNT(places); place++) {
            tocsin_emitter_move(rig.engine, emitter, places[place]);
            settle(PERIOD);
            if (is_stereo)
                assert_near(correlation(0, 1), 0, 0.3);
            assert_near(colour_db(0, 2), 0, 1.5);
            if (place < 5)
                assert_near(fmax(colour_db(0, 1), colour_db(1, 2)), 0, 0.05);
        }
    }
}

/* The mean of unrelated channels has half their power, so the file gains the other half as it opens out. */
static void it_neither_jumps_nor_dips_as_it_widens(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * COUNT(outputs); i++) {
        const tocsin_output output = outputs[i / 2];
        if (!open_output(output, ""))
            continue;
        const bool is_stereo = i % 2, has_head = output == TOCSIN_OUTPUT_HEADPHONES;
        const tocsin_emitter emitter = play_on_emitter(is_stereo ? "falls.wav" : "hiss.wav", LOOP "spread=10");
        double first_db = 0, before_db = 0;
        for (int step = 21; step >= 8; step--) {
            tocsin_emitter_move(rig.engine, emitter, *AT(0.3F * (float)step, 0, -0.4F * (float)step));
            settle(PERIOD);
            const double level_db = 10 * log10(total_power() / NOISE_POWER);
            if (step == 21)
                first_db = before_db = level_db;
            assert_near(level_db, before_db, 0.8);
            assert_true(level_db > fmin(first_db, 0) - (has_head ? 1 : 0.01));
            before_db = level_db;
        }
        if (output != TOCSIN_OUTPUT_MONO)
            assert_near(before_db, 0, is_stereo && rig.channels > 2 ? 0.6 : 0.01);
        if (output == TOCSIN_OUTPUT_MONO)
            assert_near(before_db, first_db, 0.01);
    }
}

/* The head's field is later than the way straight to the ears, and the two must not cancel. */
static void on_headphones_nothing_combs_on_the_way_out_of_the_point(void **state) {
    (void)state;
    if (!open_output(TOCSIN_OUTPUT_HEADPHONES, ""))
        skip();
    const tocsin_emitter emitter = play_on_emitter("hiss.wav", LOOP "spread=10");
    for (int side = 0; side < 3; side++) {
        double point_db = 0;
        for (int step = 20; step >= 14; step--) {
            const float distance = (float)step / 2, angle = (float)(side * PI / 3);
            tocsin_emitter_move(rig.engine, emitter, *AT(distance * sinf(angle), 0, -distance * cosf(angle)));
            settle(PERIOD);
            point_db = step == 20 ? colour_db(0, 2) : point_db;
            assert_true(colour_db(0, 2) < point_db + 0.3);
        }
    }
}

static void pass_by(tocsin_output output, const char *properties) {
    open_output(output, "");
    const tocsin_emitter emitter = play_on_emitter("falls.wav", properties);
    for (int step = -12; step <= 12; step++) {
        tocsin_emitter_move(rig.engine, emitter, *AT((float)step, 0, -1));
        rig_run(rig.frame + 800);
    }
    settle(2000);
}

static void once_it_has_left_its_spread_it_is_the_very_point_again(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(outputs); i++) {
        if (!open_output(outputs[i], ""))
            continue;
        pass_by(outputs[i], LOOP "pitch=1.1");
        float *point = rig_take();
        pass_by(outputs[i], LOOP "pitch=1.1 spread=6");
        assert_same_samples(point, 0);
    }
}

/* Both channels of stereo.wav are steady, so a filter that knew nothing of the second signal would step. */
static void it_opens_and_closes_without_a_click_under_a_filter(void **state) {
    (void)state;
    rig_open("");
    const tocsin_emitter emitter = play_on_emitter("stereo.wav", LOOP "spread=8 low_pass=300");
    tocsin_emitter_move(rig.engine, emitter, *AT(0, 0, -9));
    settle(1);
    for (int i = 0; i < 4; i++) {
        tocsin_emitter_move(rig.engine, emitter, *AT(0, 0, i % 2 ? -9 : 0));
        rig_run(rig.frame + 4800);
        assert_near(last_gain(0, HALF_POWER), i % 2 ? (RIG_A + RIG_C) / 2 : RIG_A, 1e-5);
    }
    assert_true(rig_step(rig.first_frame, rig.frame) < 2 * HALF_POWER * 3 / 64 / 800);
}

static void filters_and_sends_take_both_channels(void **state) {
    (void)state;
    static const char xml[] = "<bus name='aside'/>";
    rig_open(xml);
    PLAY("falls.wav", .properties = "looping=yes gain=0.70710678 low_pass=2000 high_pass=300 send=aside:0.5 pitch=0.9");
    settle(2000);
    float *unplaced = rig_take();
    rig_open(xml);
    play_on_emitter("falls.wav", LOOP "spread=8 low_pass=2000 high_pass=300 send=aside:0.5 pitch=0.9");
    settle(2000);
    assert_true(rig_peak(rig.first_frame, rig.frame) > 0.01);
    assert_same_samples(unplaced, 1e-5);
}

static void it_is_wide_after_a_pause_a_spell_as_virtual_and_a_change_of_output(void **state) {
    (void)state;
    tocsin_engine_desc desc = rig_defaults();
    desc.voices = 1;
    desc.output = TOCSIN_OUTPUT_5_1;
    rig_open_with(desc, "");
    const tocsin_emitter emitter = play_on_emitter("stereo.wav", LOOP "spread=8");
    for (int spell = 0; spell < 2; spell++) {
        tocsin_emitter_move(rig.engine, emitter, *AT(0, 0, -20));
        settle(1);
        if (spell)
            PLAY("silence.wav", .properties = "priority=100 trim_end=0.3");
        else
            assert_ok(tocsin_set_paused(rig.engine, tocsin_on_emitter(emitter), true, TOCSIN_NOW));
        settle(1);
        tocsin_emitter_move(rig.engine, emitter, *AT(0, 0, 0));
        settle(1);
        assert_near(total_power(), 0, 0);
        assert_ok(tocsin_set_paused(rig.engine, tocsin_on_emitter(emitter), false, TOCSIN_NOW));
        settle(9600);
        assert_near(last_gain(0, RIG_A), sqrt(0.2), 1e-5);
        assert_near(last_gain(5, RIG_C), sqrt(0.2), 1e-5);
    }
    assert_ok(tocsin_set_output(rig.engine, TOCSIN_OUTPUT_STEREO, NULL));
    settle(1);
    assert_near(last_gain(0, RIG_A), HALF_POWER, 1e-5);
    assert_near(last_gain(1, RIG_C), HALF_POWER, 1e-5);
}

static void fly_through(void (*midway)(void)) {
    const tocsin_emitter emitters[] = {
        play_on_emitter("falls.wav", LOOP "spread=8 pitch=1.2 low_pass=5000 send=aside:1"),
        play_on_emitter("falls.wav", LOOP "extent='4 2 2' stream=yes")};
    for (int step = -11; step <= 11; step++) {
        for (size_t i = 0; i < COUNT(emitters); i++)
            tocsin_emitter_move(rig.engine, emitters[i], *AT((float)step, 0, -1.5F));
        rig_run(rig.frame + 700);
        if (step == -6)
            midway();
    }
}

static void its_samples_are_the_same_at_any_block_size_and_after_a_restore(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(outputs); i++)
        assert_game_repeats(outputs[i], "<bus name='aside'/>", fly_through);
}

/* ---- Extent ---- */

static void a_box_is_as_loud_as_its_nearest_part(void **state) {
    (void)state;
    static const float cases[][4] = {{0, 0, 8, 5},  {9, 1, 8, 5},    {13, 0, 7, 5},
                                     {12, 5, 9, 7}, {-30, 0, 0, 20}, {9, 1, 2, 1}};
    rig_open("");
    play_on_emitter("level.wav", "looping=yes extent='20 4 6'");
    for (size_t i = 0; i < COUNT(cases); i++) {
        stand_at(cases[i][0], cases[i][1], cases[i][2]);
        settle(1);
        assert_near(sqrt(total_power()) / RIG_LEVEL, 1 / cases[i][3], 1e-5);
    }
}

/* In 5.1, the speakers behind have a fifth of the spread's power each. */
static double heard_spread(void) {
    settle(1);
    return 5 * mean_product(4, 4) / total_power();
}

/* A thin box that fills an angle of 2a has a mean direction of length sin(a) / a. */
static void a_box_is_as_wide_as_it_looks_and_all_round_from_within(void **state) {
    (void)state;
    open_output(TOCSIN_OUTPUT_5_1, "");
    const tocsin_emitter emitter = play_on_emitter("level.wav", LOOP "extent='20 0 0'");
    static const float distances[] = {200, 30, 10, 2};
    for (size_t i = 0; i < COUNT(distances); i++) {
        const double half = atan2(10, distances[i]);
        stand_at(0, 0, distances[i]);
        assert_near(heard_spread(), acos(sin(half) / half) / (PI / 2), 1e-4);
    }
    stand_at(0, 0, 1000);
    assert_near(heard_spread(), 0, 0);

    assert_ok(tocsin_set_properties(rig.engine, tocsin_on_emitter(emitter), "extent='20 4 20'"));
    double before = 0;
    for (int step = 30; step >= -2; step--) {
        stand_at(3, 1, 10 + (float)step / 10);
        const double spread = heard_spread();
        assert_true(step == 30 || (spread >= before && spread < before + 0.08));
        before = spread;
    }
    assert_near(before, 1, 1e-5);
}

static void in_a_view_a_box_is_heard_from_its_nearest_edge(void **state) {
    (void)state;
    rig_open("");
    tocsin_listener listener = tocsin_listener_defaults();
    listener.view.width = listener.view.height = 100;
    assert_ok(tocsin_set_listener(rig.engine, 0, &listener));
    PLAY("level.wav", .position = AT(125, 0, 500), .properties = "looping=yes extent='200 0 0'");
    settle(1);
    assert_near(last_gain(1, RIG_LEVEL), 1 - 0.35 / 2, 1e-5);
    assert_near(last_gain(0, RIG_LEVEL), (1 - 0.35 / 2) * (1 - 0.75 / 2), 1e-5);
}

static void a_box_of_any_size_at_any_place_is_finite(void **state) {
    (void)state;
    static const char *const sizes[] = {"3e38 3e38 3e38", "3e38 0 0", "1e-40 0 1e-30", "0 5 0"};
    static const float places[] = {0, 1e-30F, 2.5F, 3e38F};
    open_output(TOCSIN_OUTPUT_7_1, "");
    for (size_t i = 0; i < COUNT(sizes) * COUNT(places); i++)
        PLAY("level.wav", .position = AT(0, places[i % 4], places[i % 4]), .gain = 0.1F,
             .properties = text_of("extent='%s' emitter_offset='0 %g 0' velocity='1 1 1' cone_inner_angle=10 "
                                   "direction='1 0 0'",
                                   sizes[i / 4], (double)places[i % 4]));
    settle(100);
    assert_true(total_power() > 0.001 && total_power() < 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_stereo_file_opens_out_as_the_manual_says),
        RIG_TEST(in_surround_each_side_has_its_channel_and_the_centre_has_the_mean),
        RIG_TEST(what_centre_moves_is_the_mean),
        RIG_TEST(a_file_of_more_channels_keeps_its_two_sides_apart),
        RIG_TEST(well_inside_it_the_channels_stay_apart_and_keep_their_colour),
        RIG_TEST(it_neither_jumps_nor_dips_as_it_widens),
        RIG_TEST(on_headphones_nothing_combs_on_the_way_out_of_the_point),
        RIG_TEST(once_it_has_left_its_spread_it_is_the_very_point_again),
        RIG_TEST(it_opens_and_closes_without_a_click_under_a_filter),
        RIG_TEST(filters_and_sends_take_both_channels),
        RIG_TEST(it_is_wide_after_a_pause_a_spell_as_virtual_and_a_change_of_output),
        RIG_TEST(its_samples_are_the_same_at_any_block_size_and_after_a_restore),
        RIG_TEST(a_box_is_as_loud_as_its_nearest_part),
        RIG_TEST(a_box_is_as_wide_as_it_looks_and_all_round_from_within),
        RIG_TEST(in_a_view_a_box_is_heard_from_its_nearest_edge),
        RIG_TEST(a_box_of_any_size_at_any_place_is_finite),
    };
    return cmocka_run_group_tests(tests, write_files, NULL);
}
