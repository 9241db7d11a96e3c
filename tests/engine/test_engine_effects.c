/* Effects on buses and the outputs, as the XML and the API set them up. tests/effects has the effects by themselves. */
#include "support/rig.h"

static double impulse(int64_t frame) {
    return frame ? 0 : 0.5;
}

static int write_files(void **state) {
    (void)state;
    rig_write("impulse.wav", 48000, 10, impulse);
    return 0;
}

static double power(uint32_t channel, int64_t first, int64_t end) {
    double sum = 0;
    for (int64_t frame = first; frame < end; frame++)
        sum += pow(rig_sample(frame, channel), 2) / (double)(end - first);
    return sum;
}

static double tone_db(void) {
    return 10 * log10(power(0, rig.frame - 4800, rig.frame) * 2 / RIG_LEVEL / RIG_LEVEL);
}

/* Schroeder's method on the whole band: twice the time from -5 to -35 dB. */
static double decay_seconds(int64_t first) {
    const double whole = power(0, first, rig.frame) * (double)(rig.frame - first);
    double left = whole;
    int64_t frames = 0;
    for (int64_t frame = first; left > whole * pow(10, -3.5); frame++) {
        frames += left < whole * pow(10, -0.5);
        left -= pow(rig_left(frame), 2);
    }
    return 2.0 * (double)frames / 48000;
}

static void open_output(tocsin_output output) {
    tocsin_engine_desc desc = rig_defaults();
    desc.output = output;
    rig_open_with(desc, "");
}

static void need_headphones(void) {
    rig_open("");
    if (tocsin_set_output(rig.engine, TOCSIN_OUTPUT_HEADPHONES, NULL) != TOCSIN_OK) {
        rig_expect("this build");
        skip();
    }
}

static void an_equaliser_is_heard_and_glides_to_new_settings(void **state) {
    (void)state;
    rig_open("<bus name='effects'><equaliser name='mid' frequency='1000' gain='6'/></bus>");
    PLAY("tone.wav");
    rig_run(9600);
    assert_near(tone_db(), 6, 0.05);
    assert_ok(tocsin_set_effect(rig.engine, "effects", "mid", "gain=-12"));
    rig_run(24000);
    assert_near(tone_db(), -12, 0.05);
    assert_true(rig_step(0, 24000) < 2 * RIG_LEVEL * 2 * PI / 48 * 1.05);
}

static void a_compressor_listens_to_its_side_chain(void **state) {
    (void)state;
    rig_open("<bus name='narration' gain='1'/><bus name='music'>"
             "<compressor threshold='-32' ratio='2' knee='0' side_chain='narration'/></bus>");
    PLAY("tone.wav", .properties = "bus=music looping=yes");
    rig_run(9600);
    assert_near(tone_db(), 0, 0.01);
    /* On the right alone, so that the left holds only the music. */
    PLAY("level.wav", .position = AT(1, 0, 0), .properties = "bus=narration");
    rig_run(40000);
    assert_near(tone_db(), -10, 0.3);
}

static void a_delay_repeats(void **state) {
    (void)state;
    rig_open("<bus name='effects'><delay time='0.1' feedback='0.5' wet='0.5'/></bus>");
    PLAY("impulse.wav");
    rig_run(20000);
    for (int64_t echo = 0; echo < 4; echo++)
        assert_near(rig_left(echo * 4800), 0.5 / (1 << echo), 1e-4);
    assert_level(10, 4790, 0);
}

static void a_reverb_takes_a_send_and_decays_in_the_time_set(void **state) {
    (void)state;
    const char *settings[] = {"",
                              "preset='hall'",
                              "preset='cave'",
                              "preset='room'",
                              "size='0.2'",
                              "size='1'",
                              "preset='cathedral'",
                              "preset='plate'",
                              "preset='mountains'",
                              "preset='underwater'",
                              "high_decay='1'"};
    const double times[] = {0.4, 0.8, 2, 5};
    for (size_t i = 0; i < COUNT(settings) * COUNT(times); i++) {
        const double seconds = times[i % COUNT(times)];
        rig_open(text_of("<bus name='hall'><reverb %s decay='%g'/></bus>", settings[i / COUNT(times)], seconds));
        PLAY("impulse.wav", .properties = "send=hall:1");
        rig_run((int64_t)(48000 * (0.5 + seconds * 1.2)));

        assert_near(decay_seconds(10) / seconds, 1, 0.1);
    }
    rig_open("<bus name='hall'><reverb/></bus>");
    PLAY("impulse.wav");
    rig_run(20000);
    assert_level(10, 20000, 0);
}

typedef struct own_effect {
    float gain;
    int releases;
} own_effect;

static void scale(void *user, float *const *planes, uint32_t channels, size_t frames) {
    for (size_t i = 0; i < channels * frames; i++)
        planes[i / frames][i % frames] *= ((own_effect *)user)->gain;
}

static void release(void *user) {
    ((own_effect *)user)->releases++;
}

static void a_game_adds_its_own_effect_and_takes_it_away(void **state) {
    (void)state;
    own_effect half = {0.5F, 0}, wild = {NAN, 0};
    rig_open("");
    PLAY("level.wav", .properties = "looping=yes");
    rig_run(1000);
    assert_ok(
        tocsin_set_own_effect(rig.engine, "sound", "half",
                              &(tocsin_effect_callbacks){sizeof(tocsin_effect_callbacks), &half, scale, release}));
    rig_run(5000);
    assert_ok(tocsin_set_own_effect(rig.engine, "sound", "half", NULL));
    rig_run(60000);
    assert_level(3000, 5000, RIG_LEVEL / 2);
    assert_level(7000, 60000, RIG_LEVEL);
    assert_true(rig_step(0, 60000) < RIG_LEVEL / 1000);
    assert_int_equal(half.releases, 1);
    assert_ok(
        tocsin_set_own_effect(rig.engine, "sound", "wild",
                              &(tocsin_effect_callbacks){sizeof(tocsin_effect_callbacks), &wild, scale, release}));
    rig_run(65000);
    assert_level(63000, 65000, 0);
    rig_close();
    assert_int_equal(wild.releases, 1);
}

static void each_speaker_has_its_place_in_the_order_of_a_wav(void **state) {
    (void)state;
    const struct {
        tocsin_output output;
        double degrees[8]; /* to the right of ahead */
    } layouts[] = {{TOCSIN_OUTPUT_5_1, {-30, 30, 0, NAN, -110, 110}},
                   {TOCSIN_OUTPUT_7_1, {-30, 30, 0, NAN, -150, 150, -90, 90}}};
    for (uint32_t i = 0; i < COUNT(layouts); i++) {
        for (uint32_t speaker = 0; speaker < 6 + 2 * i; speaker++) {
            const double angle = layouts[i].degrees[speaker] * PI / 180;
            if (isnan(angle))
                continue;
            open_output(layouts[i].output);
            PLAY("level.wav", .position = AT((float)sin(angle), 0, (float)-cos(angle)));
            rig_run(100);
            for (uint32_t channel = 0; channel < rig.channels; channel++)
                assert_near(rig_sample(50, channel), channel == speaker ? RIG_LEVEL : 0, 1e-3);
        }
    }
}

static void the_output_switches_while_sounds_play(void **state) {
    (void)state;
    need_headphones();
    rig_open("");
    const tocsin_sound sound = PLAY("tone.wav", .position = AT(-1, 0, 0), .properties = "looping=yes");
    const tocsin_output outputs[] = {TOCSIN_OUTPUT_MONO, TOCSIN_OUTPUT_HEADPHONES, TOCSIN_OUTPUT_7_1,
                                     TOCSIN_OUTPUT_STEREO};
    rig_run(4800);
    for (size_t i = 0; i < COUNT(outputs); i++) {
        assert_ok(tocsin_set_output(rig.engine, outputs[i], NULL));
        rig_run(rig.frame + 9600);
        const double balance = power(1, rig.frame - 4800, rig.frame) / power(0, rig.frame - 4800, rig.frame);
        assert_true(tone_db() > -8 && (i ? balance < 0.5 : balance == 1));
    }
    assert_true(rig_step(0, rig.frame) < RIG_LEVEL * 2 * PI / 48 * 1.6);
    assert_near(rig_left(rig.frame - 36), RIG_LEVEL, 1e-6);
    assert_true(tocsin_is_playing(rig.engine, sound));
}

static void on_headphones_the_far_ear_is_later_and_quieter_and_music_is_untouched(void **state) {
    (void)state;
    need_headphones();
    for (uint32_t near = 0; near < 2; near++) {
        open_output(TOCSIN_OUTPUT_HEADPHONES);
        PLAY("noise.wav", .position = AT(near ? 1 : -1, 0, 0), .properties = "low_pass=1000");
        rig_run(20000);
        int64_t best_lag = 0;
        double best = 0;
        for (int64_t lag = -48; lag <= 48; lag++) {
            double sum = 0;
            for (int64_t frame = 1000; frame < 19000; frame++)
                sum += rig_sample(frame, near) * rig_sample(frame + lag, 1 - near);
            best_lag = sum > best ? lag : best_lag;
            best = fmax(best, sum);
        }
        assert_in_range(best_lag, 28, 40); /* 0.6 to 0.8 ms, as round a head */
        assert_true(power(near, 0, 20000) > 2 * power(1 - near, 0, 20000));
    }
    open_output(TOCSIN_OUTPUT_HEADPHONES);
    PLAY("stereo.wav", .properties = "bus=music");
    rig_run(1000);
    assert_level(0, 1000, RIG_A);
    assert_near(rig_right(500), RIG_C, 0);
}

static void a_bus_keeps_the_dry_sound_once_a_call_plays_on_it(void **state) {
    (void)state;
    for (int sends = 0; sends < 2; sends++) {
        rig_open("<bus name='echo'><delay time='0.1' wet='0.5'/></bus>");
        PLAY("impulse.wav", .properties = sends ? "send=echo:1" : "bus=echo");
        rig_run(6000);
        assert_near(rig_left(0), 0.5, 1e-6);
        assert_near(rig_left(4800), 0.25, 1e-4);
        assert_true(tocsin_get_stats(rig.engine).has_tail && !tocsin_get_stats(rig.engine).sounds);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(an_equaliser_is_heard_and_glides_to_new_settings),
        RIG_TEST(a_compressor_listens_to_its_side_chain),
        RIG_TEST(a_delay_repeats),
        RIG_TEST(a_reverb_takes_a_send_and_decays_in_the_time_set),
        RIG_TEST(a_game_adds_its_own_effect_and_takes_it_away),
        RIG_TEST(each_speaker_has_its_place_in_the_order_of_a_wav),
        RIG_TEST(the_output_switches_while_sounds_play),
        RIG_TEST(on_headphones_the_far_ear_is_later_and_quieter_and_music_is_untouched),
        RIG_TEST(a_bus_keeps_the_dry_sound_once_a_call_plays_on_it),
    };
    return cmocka_run_group_tests(tests, write_files, NULL);
}
