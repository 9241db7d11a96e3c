/* The limiter's ceiling, as libebur128 measures the true peak of what is rendered. */
#include "support/rig.h"

#include <ebur128.h>

#define LOUD "max_gain=100 gain="

/* Its samples are 3 dB under its crests. */
static double quarter_rate(int64_t frame) {
    return frame / 2 % 2 ? -0.99 : 0.99;
}

static double square(int64_t frame) {
    return frame / 24 % 2 ? -0.99 : 0.99;
}

static double random_signs(int64_t frame) {
    return rig_noise(frame) > 0 ? 0.99 : -0.99;
}

static double clicks(int64_t frame) {
    return frame % 3001 < 2 ? 0.99 : rig_noise(frame) / 8;
}

static const char *const hostile_files[] = {"quarter.wav", "square.wav", "signs.wav", "clicks.wav", "noise.wav"};

static int write_files(void **state) {
    (void)state;
    rig_write("quarter.wav", 48000, 7200, quarter_rate);
    rig_write("square.wav", 48000, 7200, square);
    rig_write("signs.wav", 48000, 7200, random_signs);
    rig_write("clicks.wav", 48000, 7200, clicks);
    return 0;
}

static double true_peak_db(void) {
    ebur128_state *meter = ebur128_init(rig.channels, tocsin_get_desc(rig.engine)->rate_hz, EBUR128_MODE_TRUE_PEAK);
    assert_int_equal(ebur128_add_frames_float(meter, rig.samples, (size_t)rig.frame), EBUR128_SUCCESS);
    double most = 0;
    for (unsigned channel = 0; channel < rig.channels; channel++) {
        double peak = 0;
        ebur128_true_peak(meter, channel, &peak);
        most = fmax(most, peak);
    }
    ebur128_destroy(&meter);
    return 20 * log10(most);
}

/* It has not taken much more than it had to. At the top of the band it finds peaks that this meter misses. */
#define assert_held_at(ceiling_db) assert_near(true_peak_db() + 0.75, ceiling_db, 0.75)

static void hostile_signals_stay_under_it(void **state) {
    (void)state;
    static const struct {
        const char *xml, *properties;
        double ceiling_db;
    } cases[] = {{"<bus name='master'><limiter/></bus>", LOUD "4.2", 0},
                 {"<bus name='master'><limiter/></bus>", LOUD "100", 0},
                 {"<bus name='master'><limiter ceiling='-1dB'/></bus>", LOUD "4.2", -1},
                 {"<bus name='master'><limiter ceiling='-14'/></bus>", "", -14}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        for (size_t file = 0; file < COUNT(hostile_files); file++) {
            rig_open(cases[i].xml);
            PLAY(hostile_files[file], .properties = cases[i].properties, .frame = 500);
            rig_run(9600);
            assert_held_at(cases[i].ceiling_db);
        }
    }
}

static void it_holds_at_every_rate(void **state) {
    (void)state;
    static const uint32_t rates_hz[] = {8000, 11025, 22050, 44100, 96000, 192000};
    for (size_t i = 0; i < COUNT(rates_hz); i++) {
        tocsin_engine_desc desc = rig_defaults();
        desc.rate_hz = rates_hz[i];
        rig_write("own_rate.wav", rates_hz[i], rates_hz[i] / 8, random_signs);
        rig_open_with(desc, "<bus name='master'><limiter ceiling='-1dB'/></bus>");
        PLAY("own_rate.wav", .properties = LOUD "3", .frame = 500);
        rig_run(rates_hz[i] / 4);
        /* At the highest rate this meter does not oversample. */
        assert_true(true_peak_db() <= -1 && true_peak_db() > (rates_hz[i] < 192000 ? -2.5 : -8));
    }
}

static void it_holds_for_hundreds_of_voices_on_every_output_and_folded_down(void **state) {
    (void)state;
    for (int run = 0; run <= TOCSIN_OUTPUT_HEADPHONES + 2; run++) {
        tocsin_engine_desc desc = rig_defaults();
        desc.output = run <= TOCSIN_OUTPUT_HEADPHONES ? (tocsin_output)run : TOCSIN_OUTPUT_STEREO;
        rig_open_with(desc, "<bus name='master'><limiter ceiling='-1dB'/></bus>");
        if (run > TOCSIN_OUTPUT_HEADPHONES)
            assert_ok(tocsin_set_output(rig.engine, run % 2 ? TOCSIN_OUTPUT_5_1 : TOCSIN_OUTPUT_7_1, NULL));
        for (int i = 0; i < 200; i++)
            PLAY(hostile_files[i % COUNT(hostile_files)], .position = AT(sinf((float)i), 0, cosf((float)i)),
                 .pitch = i % 3 ? 1 : 0.8F + (float)i / 400, .frame = 200 + i * 13);
        rig_run(7200);
        assert_held_at(-1);
    }
}

/* Near enough to the ceiling to be examined. */
static void what_is_under_it_is_untouched_and_on_time(void **state) {
    (void)state;
    rig_open("<bus name='master'><limiter ceiling='-1dB'/></bus>");
    PLAY("square.wav", .gain = 0.5F, .frame = 1000);
    rig_run(9600);
    for (int64_t frame = 0; frame < 9600; frame++)
        assert_near(rig_left(frame), frame < 1000 || frame >= 8200 ? 0 : round(square(frame - 1000) * 32768) / 65536,
                    0);
    assert_int_equal(tocsin_get_clock(rig.engine).lookahead_frames, 96);
}

static void without_a_limiter_only_the_samples_are_held(void **state) {
    (void)state;
    rig_open("");
    PLAY("quarter.wav", .frame = 500);
    rig_run(9600);
    assert_near(rig_peak(0, 9600), 0.99, 1e-4);
    assert_true(true_peak_db() > 2.8);
}

static void it_is_the_same_at_any_block_size_and_follows_a_reload(void **state) {
    (void)state;
    static const int64_t sizes[] = {1024, 1, 33, 5000};
    float *last = NULL;
    for (size_t i = 0; i < COUNT(sizes); i++) {
        rig_open("<bus name='master'><limiter/></bus>");
        rig.block_frames = sizes[i];
        rig.update_frames = 4800;
        PLAY("clicks.wav", .properties = LOUD "1.1 looping=yes");
        PLAY("signs.wav", .frame = 5555, .gain = 0.45F);
        rig_run(14400);
        rig_reload("<bus name='master'><limiter ceiling='-12dB'/></bus>");
        rig_run(24000);
        assert_true(rig_peak(14400 + 192, 24000) <= pow(10, -12.0 / 20));
        if (last)
            assert_same_samples(last, 0);
        last = rig_take();
    }
    free(last);
}

static void only_master_has_one(void **state) {
    (void)state;
    rig_open("");
    assert_int_equal(tocsin_define(rig.engine, "a", "<bus name='music'><limiter/></bus>"), TOCSIN_ERROR_DATA);
    rig_expect("only the bus \"master\" has a <limiter>");
    assert_int_equal(tocsin_define(rig.engine, "a", "<bus name='master'><limiter/><limiter/></bus>"),
                     TOCSIN_ERROR_DATA);
    rig_expect("has a <limiter> already");
    assert_int_equal(tocsin_define(rig.engine, "a", "<bus name='master'><limiter ceiling='1dB'/></bus>"),
                     TOCSIN_ERROR_DATA);
    rig_expect("ceiling");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(hostile_signals_stay_under_it),
        RIG_TEST(it_holds_at_every_rate),
        RIG_TEST(it_holds_for_hundreds_of_voices_on_every_output_and_folded_down),
        RIG_TEST(what_is_under_it_is_untouched_and_on_time),
        RIG_TEST(without_a_limiter_only_the_samples_are_held),
        RIG_TEST(it_is_the_same_at_any_block_size_and_follows_a_reload),
        RIG_TEST(only_master_has_one),
    };
    return cmocka_run_group_tests(tests, write_files, NULL);
}
