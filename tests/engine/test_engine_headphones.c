/* Headphones, on rendered samples: the time between the ears against the SOFA file's own, and that delay as a voice
 * moves, stops and goes on. */
#include "wide.h"

#include "codec/hrtf/hrtf.h"

#include <complex.h>
#include <math.h>
#include <string.h>

#define MOST_ERROR_MS 0.15
#define RESPONSE_MS 6
#define MOST_FRAMES 1024
#define BAND_HZ 100
#define LOOP "looping=yes "

/* The start of what each ear hears of a click. */
typedef struct responses {
    double ears[2][MOST_FRAMES], rate_hz;
    int frames;
} responses;

static double complex spectrum_at(const responses *heard, int ear, double hz) {
    const double complex turn = cexp(-2 * PI * I * hz / heard->rate_hz);
    double complex sum = 0;
    for (int i = heard->frames; i--;)
        sum = sum * turn + heard->ears[ear][i];
    return sum;
}

static int onset_frame(const responses *heard, int ear, double share) {
    double peak = 0;
    for (int i = 0; i < heard->frames; i++)
        peak = fmax(peak, fabs(heard->ears[ear][i]));
    assert_true(peak > 0);
    int frame = 0;
    while (fabs(heard->ears[ear][frame]) < share * peak)
        frame++;
    return frame;
}

/* These three give how much later the right ear hears. */
static double onset_lag_ms(const responses *heard, double share) {
    return 1000 * (onset_frame(heard, 1, share) - onset_frame(heard, 0, share)) / heard->rate_hz;
}

/* Where the envelopes from 2 to 10 kHz match best, in steps of 20 microseconds. */
static double envelope_lag_ms(const responses *heard) {
    enum {
        STEPS = 500,
        MOST_LAG = 60
    };
    double envelopes[2][STEPS], best = 0;
    for (int ear = 0; ear < 2; ear++) {
        double complex analytic[STEPS] = {0};
        for (int hz = 2000; hz <= 10000; hz += BAND_HZ) {
            const double complex turn = cexp(2 * PI * I * hz / (BAND_HZ * STEPS));
            double complex part = spectrum_at(heard, ear, hz);
            for (int step = 0; step < STEPS; step++, part *= turn)
                analytic[step] += part;
        }
        for (int step = 0; step < STEPS; step++)
            envelopes[ear][step] = cabs(analytic[step]);
    }
    int best_lag = 0;
    for (int lag = -MOST_LAG; lag <= MOST_LAG; lag++) {
        double sum = 0;
        for (int step = 0; step < STEPS; step++)
            sum += envelopes[0][step] * envelopes[1][(step + lag + STEPS) % STEPS];
        best_lag = sum > best ? lag : best_lag;
        best = fmax(best, sum);
    }
    return 1000.0 * best_lag / (BAND_HZ * STEPS);
}

/* The mean phase delay from 300 Hz to 1.5 kHz. */
static double low_lag_ms(const responses *heard) {
    double phase = 0, sum = 0;
    for (int hz = 300; hz <= 1500; hz += 100) {
        phase += remainder(carg(spectrum_at(heard, 0, hz) * conj(spectrum_at(heard, 1, hz))) - phase, 2 * PI);
        sum += 1000 * phase / (2 * PI * hz) / 13;
    }
    return sum;
}

/* How loud an ear hears an octave of pink noise. */
static double octave_db(const responses *heard, int ear, double centre_hz) {
    double power = 0;
    for (int i = 0; i < 12; i++)
        power += pow(cabs(spectrum_at(heard, ear, centre_hz * exp2((i - 5.5) / 12))), 2);
    return 10 * log10(power / 12);
}

static double left_lead_db(const responses *heard, double centre_hz) {
    return octave_db(heard, 0, centre_hz) - octave_db(heard, 1, centre_hz);
}

static tocsin_vec3 clockwise(double degrees, double up_degrees) {
    const double angle = degrees * PI / 180, rise = up_degrees * PI / 180;
    return (tocsin_vec3){(float)(sin(angle) * cos(rise)), (float)sin(rise), (float)(-cos(angle) * cos(rise))};
}

static const tocsin_hrtf_point *nearest_point(const tocsin_hrtf *hrtf, tocsin_vec3 to) {
    const tocsin_hrtf_point *nearest = NULL;
    double best = -2;
    for (const tocsin_hrtf_point *point = hrtf->points; point < hrtf->points + hrtf->point_count; point++) {
        const double closeness = point->direction.x * to.x + point->direction.y * to.y + point->direction.z * to.z;
        nearest = closeness > best ? point : nearest;
        best = fmax(best, closeness);
    }
    return nearest;
}

static double half(int64_t frame) {
    (void)frame;
    return 0.5;
}

/* Its click.wav is one frame long, so all that the farther ear hears comes after the end of the file. */
static void open_headphones(uint32_t rate_hz, const char *xml) {
    if (!tocsin_hrtf_has_default())
        skip();
    rig_write("click.wav", rate_hz, 1, half);
    tocsin_engine_desc desc = rig_defaults();
    desc.rate_hz = rate_hz;
    desc.output = TOCSIN_OUTPUT_HEADPHONES;
    rig_open_with(desc, xml);
}

static const responses *hear_click(uint32_t rate_hz, tocsin_vec3 position, const char *properties) {
    static responses heard;
    heard = (responses){.rate_hz = rate_hz, .frames = (int)rate_hz * RESPONSE_MS / 1000};
    const int64_t frame = rig.frame + 1000;
    PLAY("click.wav", .properties = properties, .position = &position, .frame = frame);
    rig_run(frame + heard.frames);
    for (int ear = 0; ear < 2; ear++)
        for (int i = 0; i < heard.frames; i++)
            heard.ears[ear][i] = rig_sample(frame + i, (uint32_t)ear);
    return &heard;
}

static const responses *measured_at(const tocsin_hrtf *hrtf, const tocsin_hrtf_point *point) {
    static responses measured;
    measured = (responses){.rate_hz = hrtf->rate_hz, .frames = (int)hrtf->rate_hz * RESPONSE_MS / 1000};
    assert_true(point->delay_frames[0] == point->delay_frames[1] && hrtf->frames >= (uint32_t)measured.frames);
    for (int ear = 0; ear < 2; ear++)
        for (int i = 0; i < measured.frames; i++)
            measured.ears[ear][i] = point->responses[ear][i];
    return &measured;
}

/* Below the horizon the file's own envelope jumps between two humps, so it has a wider bound there. */
static void compare_ring(const tocsin_hrtf *hrtf, double up_degrees) {
    double errors_db = 0;
    for (int degrees = 0; degrees < 360; degrees += 15) {
        const tocsin_hrtf_point *const point = nearest_point(hrtf, clockwise(degrees, up_degrees));
        const responses *const heard = hear_click(hrtf->rate_hz, point->direction, NULL);
        const responses *const measured = measured_at(hrtf, point);
        assert_near(onset_lag_ms(heard, 0.1), onset_lag_ms(measured, 0.1), MOST_ERROR_MS);
        assert_near(onset_lag_ms(heard, 0.2), onset_lag_ms(measured, 0.2), MOST_ERROR_MS);
        assert_near(envelope_lag_ms(heard), envelope_lag_ms(measured), up_degrees < 0 ? 0.19 : MOST_ERROR_MS);
        assert_near(low_lag_ms(heard), low_lag_ms(measured), 0.1);
        for (int hz = 500; hz <= 8000; hz *= 2)
            errors_db += fabs(left_lead_db(heard, hz) - left_lead_db(measured, hz)) / (24 * 5);
    }
    assert_near(errors_db, 0, up_degrees < 0 ? 1.65 : 1.3);
}

/* Each ear's level in each octave on the horizon, apart from the colour that all those directions share. */
static void compare_levels(const tocsin_hrtf *hrtf) {
    static const double centres_hz[] = {250, 500, 1000, 2000, 4000, 8000, 14000};
    double errors_db[COUNT(centres_hz)][48], shared_db[COUNT(centres_hz)] = {0}, mean_db = 0, worst_db = 0;
    for (int step = 0; step < 24; step++) {
        const tocsin_hrtf_point *const point = nearest_point(hrtf, clockwise(15 * step, 0));
        const responses *const heard = hear_click(hrtf->rate_hz, point->direction, NULL);
        const responses *const measured = measured_at(hrtf, point);
        for (size_t i = 0; i < COUNT(centres_hz); i++)
            for (int ear = 0; ear < 2; ear++) {
                const double db = octave_db(heard, ear, centres_hz[i]) - octave_db(measured, ear, centres_hz[i]);
                errors_db[i][2 * step + ear] = db;
                shared_db[i] += db / 48;
            }
    }
    for (size_t i = 0; i < COUNT(centres_hz); i++)
        for (size_t k = 0; k < 48; k++) {
            mean_db += fabs(errors_db[i][k] - shared_db[i]) / 48;
            worst_db = fmax(worst_db, fabs(errors_db[i][k] - shared_db[i]));
        }
    assert_near(mean_db / 7, 0, 0.9);
    assert_near(worst_db, 0, 4.2);
}

static void the_ears_differ_as_in_the_sofa_file_all_round(void **state) {
    (void)state;
    static const uint32_t rates_hz[] = {48000, 44100, 96000};
    static const double ups_degrees[] = {0, 30, 60, -30};
    for (size_t rate = 0; rate < COUNT(rates_hz); rate++) {
        open_headphones(rates_hz[rate], "");
        tocsin_hrtf *hrtf;
        tocsin_failure failure;
        assert_ok(tocsin_hrtf_read_path(NULL, NULL, rates_hz[rate], &hrtf, &failure));
        for (size_t up = 0; up < (rate ? 2 : COUNT(ups_degrees)); up++)
            compare_ring(hrtf, ups_degrees[up]);
        compare_levels(hrtf);
        tocsin_hrtf_free(NULL, hrtf);
    }
}

static double pink_db(const responses *heard) {
    double power = 0;
    for (int octave = 0; octave < 10; octave++)
        for (int ear = 0; ear < 2; ear++)
            power += pow(10, octave_db(heard, ear, 28 << octave) / 10);
    return 10 * log10(power);
}

static void pink_noise_on_the_listener_is_as_loud_as_just_ahead(void **state) {
    (void)state;
    open_headphones(48000, "");
    const double ahead_db = pink_db(hear_click(48000, *AT(0, 0, -0.5F), NULL));
    assert_near(pink_db(hear_click(48000, *AT(0, 0, 0), NULL)), ahead_db, 0.5);
}

static void every_way_to_the_ears_has_the_delay(void **state) {
    (void)state;
    static const char *const ways[] = {"stream=yes",   "pitch=1.3", "low_pass=9000", "high_pass=300",
                                       "send=aside:1", "bus=fuzz",  "bus=squeezed"};
    open_headphones(48000, "<bus name='aside'/><bus name='fuzz'><distortion/></bus>"
                           "<bus name='squeezed'><compressor/></bus>");
    for (int side = -1; side <= 1; side += 2) {
        const double plain_ms = onset_lag_ms(hear_click(48000, clockwise(45 * side, 0), NULL), 0.2);
        assert_near(plain_ms, -0.37 * side, 0.06);
        for (size_t i = 0; i < COUNT(ways); i++) {
            assert_near(onset_lag_ms(hear_click(48000, clockwise(45 * side, 0), ways[i]), 0.2), plain_ms, 0.07);
            rig_skip(rig.frame + 2000);
        }
    }
    assert_near(onset_lag_ms(hear_click(48000, clockwise(45, 0), "centre=1"), 0.2), 0, 0);
}

/* ---- Moving and stopping ---- */

static double low_tone(int64_t frame) {
    return RIG_LEVEL * cos(2 * PI * 200 * (double)frame / 48000);
}

static double high_tone(int64_t frame) {
    return RIG_LEVEL * sin(2 * PI * 12000 * (double)frame / 48000 + 0.3);
}

/* The sharpest bend in either ear, of RIG_LEVEL. That of the low tone itself is under a thousandth. */
static double sharpest_bend(void) {
    double most = 0;
    for (uint32_t ear = 0; ear < 2; ear++)
        for (int64_t i = rig.first_frame + 2; i < rig.frame; i++)
            most = fmax(most, fabs(rig_sample(i, ear) - 2 * rig_sample(i - 1, ear) + rig_sample(i - 2, ear)));
    return most / RIG_LEVEL;
}

static tocsin_emitter play_at(const char *name, const char *properties, double degrees) {
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, clockwise(degrees, 0));
    PLAY(name, .properties = properties, .emitter = emitter);
    settle(100);
    return emitter;
}

static void a_voice_circles_and_leaps_without_a_click(void **state) {
    (void)state;
    rig_write("low.wav", 48000, 48000, low_tone);
    open_headphones(48000, "");
    const tocsin_emitter emitter = play_at("low.wav", LOOP, 0);
    for (int degrees = 0; degrees <= 720; degrees += 9) {
        tocsin_emitter_move(rig.engine, emitter, clockwise(degrees, 0));
        rig_run(rig.frame + 800);
    }
    assert_near(sharpest_bend(), 0, 0.001);
    for (int leap = 0; leap < 8; leap++) {
        tocsin_emitter_move(rig.engine, emitter, clockwise(leap % 2 ? 90 : -90, 0));
        rig_run(rig.frame + (leap < 4 ? 4100 : 130));
    }
    assert_near(sharpest_bend(), 0, 0.01);
}

/* In these five degrees the delay passes through two whole frames. A line between samples would dip by 3 dB. */
static void a_delay_between_two_frames_is_no_duller(void **state) {
    (void)state;
    rig_write("high.wav", 48000, 48000, high_tone);
    open_headphones(48000, "");
    const tocsin_emitter emitter = play_at("high.wav", LOOP, 0);
    double levels_db[11];
    for (size_t i = 0; i < COUNT(levels_db); i++) {
        tocsin_emitter_move(rig.engine, emitter, clockwise((double)i / 2, 0));
        settle(480);
        levels_db[i] = 10 * log10(mean_product(0, 0));
    }
    for (size_t i = 0; i < COUNT(levels_db); i++)
        assert_near(levels_db[i], levels_db[0] + (levels_db[10] - levels_db[0]) * (double)i / 10, 0.15);
}

/* A fade of 5 ms bends the tone by 0.004. Cut off, the farther ear's share of that fade would be a step of 0.1. */
static void the_farther_ear_fades_in_and_out_whole(void **state) {
    (void)state;
    rig_write("low.wav", 48000, 48000, low_tone);
    for (int is_streamed = 0; is_streamed < 2; is_streamed++) {
        open_headphones(48000, "");
        const tocsin_emitter emitter = play_at("low.wav", is_streamed ? LOOP "stream=yes" : LOOP, 90);
        for (int i = 0; i < 6; i++) {
            assert_ok(tocsin_set_paused(rig.engine, tocsin_on_emitter(emitter), i % 2 == 0, TOCSIN_NOW));
            rig_run(rig.frame + 1030);
        }
        for (int i = 0; i < 4; i++) {
            tocsin_emitter_move(rig.engine, emitter, *AT(i % 2 ? 1.0F : 1e9F, 0, 0));
            rig_run(rig.frame + 24030);
        }
        rig_restore(rig_save());
        rig_run(rig.frame + 2030);
        assert_ok(tocsin_stop(rig.engine, tocsin_on_emitter(emitter), 0, TOCSIN_NOW));
        rig_run(rig.frame + 1000);
        assert_near(sharpest_bend(), 0, 0.012);
    }
}

static void swarm(void (*midway)(void)) {
    static const char *const kinds[] = {LOOP, LOOP "stream=yes pitch=0.9", LOOP "low_pass=3000 send=aside:0.5",
                                        LOOP "spread=1.1"};
    tocsin_emitter emitters[COUNT(kinds)];
    for (size_t i = 0; i < COUNT(kinds); i++) {
        emitters[i] = tocsin_emitter_create(rig.engine, clockwise(0, 0));
        PLAY("noise.wav", .properties = kinds[i], .emitter = emitters[i], .gain = 0.3F);
    }
    for (int step = 0; step < 24; step++) {
        for (size_t i = 0; i < COUNT(kinds); i++)
            tocsin_emitter_move(rig.engine, emitters[i],
                                clockwise(step * (i ? 7.0 * (double)i : 131), 10.0 * (double)i));
        if (step % 5 == 0 && step != 10)
            PLAY("a.wav", .properties = "trim_end=0.01", .position = AT(-1, 0, -0.3F));
        rig_run(rig.frame + 800);
        if (step == 12)
            midway();
    }
}

static void the_samples_are_the_same_at_any_block_size_and_after_a_restore(void **state) {
    (void)state;
    assert_game_repeats(TOCSIN_OUTPUT_HEADPHONES, "<bus name='aside'/>", swarm);
}

/* How much later the right ear hears what the rig keeps, by where the two match best. */
static double lag_ms(void) {
    double best = 0;
    int best_lag = 0;
    for (int lag = -48; lag <= 48; lag++) {
        double sum = 0;
        for (int64_t i = rig.first_frame + 48; i < rig.frame - 48; i++)
            sum += rig_left(i) * rig_right(i + lag);
        best_lag = sum > best ? lag : best_lag;
        best = fmax(best, sum);
    }
    return best_lag / 48.0;
}

static void voices_that_were_playing_get_their_delay_with_the_output(void **state) {
    (void)state;
    if (!tocsin_hrtf_has_default())
        skip();
    rig_open("");
    play_at("noise.wav", LOOP, -45);
    for (int round = 0; round < 2; round++) {
        assert_ok(tocsin_set_output(rig.engine, TOCSIN_OUTPUT_STEREO, NULL));
        settle(2000);
        assert_near(lag_ms(), 0, 0);
        assert_ok(tocsin_set_output(rig.engine, TOCSIN_OUTPUT_HEADPHONES, NULL));
        for (int i = 0; i < 70; i++)
            PLAY("silence.wav", .properties = LOOP, .position = AT(1, 0, 0));
        settle(2000);
        assert_near(lag_ms(), 0.4, 0.05);
    }
}

/* The listener is 20 from the cave's wall, and its mouth is at 45 degrees to the left. */
static void a_wall_and_a_doorways_reverb_have_their_delays(void **state) {
    (void)state;
    open_headphones(48000, "<room name='cave' box='-30 -2 -30 30 3 -20' reverb='cave' wall_gain='0'/>"
                           "<portal name='mouth' box='-21 -1 -20.2 -19 1 -19.8'/>");
    PLAY("noise.wav", .properties = "trim_end=0.1", .position = AT(20, 0, -25));
    rig_skip(12000);
    rig_run(20000);
    assert_near(lag_ms(), 0.4, 0.12);

    open_headphones(48000, "<room name='cave' box='-30 -2 -30 30 3 -20' wall_gain='-6dB' wall_low_pass='20000'/>");
    assert_near(onset_lag_ms(hear_click(48000, *AT(25, 0, -25), "room_send=0"), 0.2), -0.39, 0.06);
}

/* ---- The planes that an effect sees ---- */

static double plane_powers[6];

static void note_powers(void *user, float *const *planes, uint32_t channels, size_t frames) {
    (void)user;
    assert_int_equal(channels, 18);
    for (size_t c = 0; c < COUNT(plane_powers); c++)
        for (size_t i = 0; i < frames; i++)
            plane_powers[c] += planes[c][i] * planes[c][i];
}

/* Moves the left plane to a point at the left in the first order. */
static void place_at_left(void *user, float *const *planes, uint32_t channels, size_t frames) {
    (void)user, (void)channels;
    for (size_t i = 0; i < frames; i++) {
        planes[2][i] += planes[0][i];
        planes[3][i] += sqrtf(3) * planes[0][i];
        planes[0][i] = planes[1][i] = 0;
    }
}

static void an_effect_may_read_the_first_order_and_add_to_it(void **state) {
    (void)state;
    rig_write("low.wav", 48000, 48000, low_tone);
    open_headphones(48000, "");
    tocsin_effect_callbacks callbacks = {.struct_bytes = sizeof callbacks, .process = note_powers};
    const tocsin_emitter emitter = play_at("low.wav", LOOP, 60);
    assert_ok(tocsin_set_own_effect(rig.engine, "master", "mine", &callbacks));
    settle(0);
    memset(plane_powers, 0, sizeof plane_powers);
    rig_run(rig.frame + 4800);
    static const double shares[] = {0, 0, 1, 2.25, 0, 0.75};
    for (size_t c = 0; c < COUNT(shares); c++)
        assert_near(plane_powers[c] / 4800 / (RIG_LEVEL * RIG_LEVEL / 2), shares[c], 0.001);

    tocsin_emitter_destroy(rig.engine, emitter);
    callbacks.process = place_at_left;
    assert_ok(tocsin_set_own_effect(rig.engine, "master", "mine", &callbacks));
    PLAY("noise.wav", .properties = LOOP);
    settle(4800);
    assert_true(mean_product(0, 0) > 4 * mean_product(1, 1) && mean_product(1, 1) > 0);
    assert_near(10 * log10(total_power() / (RIG_LEVEL * RIG_LEVEL / 3)), 0, 3);
}

int main(int argument_count, char **arguments) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(the_ears_differ_as_in_the_sofa_file_all_round),
        RIG_TEST(pink_noise_on_the_listener_is_as_loud_as_just_ahead),
        RIG_TEST(every_way_to_the_ears_has_the_delay),
        RIG_TEST(a_voice_circles_and_leaps_without_a_click),
        RIG_TEST(a_delay_between_two_frames_is_no_duller),
        RIG_TEST(the_farther_ear_fades_in_and_out_whole),
        RIG_TEST(the_samples_are_the_same_at_any_block_size_and_after_a_restore),
        RIG_TEST(voices_that_were_playing_get_their_delay_with_the_output),
        RIG_TEST(a_wall_and_a_doorways_reverb_have_their_delays),
        RIG_TEST(an_effect_may_read_the_first_order_and_add_to_it),
    };
    if (argument_count > 1)
        cmocka_set_test_filter(arguments[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
