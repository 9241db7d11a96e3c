/* Renders the cookbook's recipe for the mix. */
#include "cookbook.h"

enum {
    CENTRE = 2
};

static double speech(int64_t frame) {
    return 0.2 * sin(2 * PI * (double)frame / 160);
}

/* Its samples are 3 dB under its crests. */
static double quarter_rate(int64_t frame) {
    return 0.99 * sqrt(0.5) * (frame / 2 % 2 ? -1 : 1) * fmin((double)frame / 480, 1);
}

static void open_mix(void) {
    tocsin_engine_desc desc = rig_defaults();
    desc.output = TOCSIN_OUTPUT_5_1;
    rig_write("announcement.wav", 48000, 24000, speech);
    rig_write("quarter.wav", 48000, 9600, quarter_rate);
    rig_open_with(desc, cookbook_xml("The mix"));
}

static void set(const char *name, float value) {
    assert_ok(tocsin_set_parameter(rig.engine, (tocsin_emitter){0}, name, value));
}

static double peak_db(int64_t first, int64_t end) {
    return 20 * log10(fmax(rig_peak(first, end), 1e-9));
}

static void speech_is_in_the_centre_and_the_music_makes_room(void **state) {
    (void)state;
    open_mix();
    PLAY("level.wav", .properties = "bus=music looping=yes");
    PLAY("announcer", .frame = 4800);
    rig_run(168000);
    assert_level(0, 4800, RIG_LEVEL);
    assert_level(9600, 28800, RIG_LEVEL * pow(10, -9.0 / 20));
    assert_level(144000, 168000, RIG_LEVEL);
    assert_true(rig_step(1, 168000) < RIG_LEVEL / 500);
    assert_near(rig_sample(4800 + 40, CENTRE), 0.2 * sqrt(2), 1e-4);
}

static void water_dulls_the_world(void **state) {
    (void)state;
    open_mix();
    PLAY("tone.wav", .properties = "looping=yes");
    rig_run(4800);
    set("depth", 2);
    rig_run(24000);
    /* 6 dB from the gain, and 24 from two octaves of the filter. */
    assert_near(peak_db(19200, 24000) - peak_db(0, 4800), -30, 0.3);
}

static double tail_db(float enclosure) {
    open_mix();
    set("enclosure", enclosure);
    PLAY("noise.wav", .properties = "trim_end=0.2", .frame = 4800);
    rig_run(48000);
    return peak_db(43200, 48000);
}

static void the_send_and_the_reverb_follow_the_cave(void **state) {
    (void)state;
    const double outside_db = tail_db(0), small_db = tail_db(0.5F), large_db = tail_db(1);
    assert_true(outside_db == -180 && small_db > -140);
    /* The send is the same in both, so this is the reverb's decay. */
    assert_true(large_db > small_db + 30);
}

static void the_true_peak_stays_under_the_ceiling(void **state) {
    (void)state;
    open_mix();
    PLAY("quarter.wav");
    PLAY("quarter.wav");
    rig_run(9000);
    assert_near(peak_db(4800, 9000) + 10 * log10(2), -1.1, 0.1);
}

static void the_player_sets_how_much_night_mode_does(void **state) {
    (void)state;
    for (int thirds = 0; thirds <= 3; thirds++) {
        open_mix();
        set("quiet_hours", (float)thirds / 3);
        assert_ok(tocsin_set_night_mode(rig.engine, true));
        PLAY("tone.wav", .gain = 0.04F);
        rig_run(9600);
        assert_near(peak_db(4800, 9600), -40 + 3 * thirds, 0.05);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(speech_is_in_the_centre_and_the_music_makes_room), RIG_TEST(water_dulls_the_world),
        RIG_TEST(the_send_and_the_reverb_follow_the_cave),          RIG_TEST(the_true_peak_stays_under_the_ceiling),
        RIG_TEST(the_player_sets_how_much_night_mode_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
