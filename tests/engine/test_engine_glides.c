/* What a game moves a little at each update must come out as one smooth movement, at any rate of updates. */
#include "support/rig.h"

enum {
    RATE_HZ = 48000,
    FIRST_FRAME = RATE_HZ * 35 / 100, /* by when the movement has begun, and a parameter's smoothing has caught up */
    POINT_FRAMES = 7,
    POINTS = (RATE_HZ - FIRST_FRAME) / POINT_FRAMES,
    TERMS = 7,
};

#define MOST_SIDEBANDS_DB (-50)

/* A tone's cosine on the left and its sine on the right, so that each frame tells its level and its phase. */
static int write_circle(void **state) {
    (void)state;
    static int16_t samples[480][2];
    for (size_t i = 0; i < COUNT(samples); i++) {
        samples[i][0] = (int16_t)lround(16384 * cos(2 * PI * (double)i / 48));
        samples[i][1] = (int16_t)lround(16384 * sin(2 * PI * (double)i / 48));
    }
    write_wav(rig_folder(), "circle.wav", RATE_HZ, 2, samples[0], COUNT(samples));
    return 0;
}

/* The power that is left when the smooth course, a polynomial, is taken away. */
static double ripple_power(double *values) {
    static double terms[TERMS][POINTS];
    for (int term = 0; term <= TERMS; term++) {
        double *row = term < TERMS ? terms[term] : values, power = 0;
        for (int i = 0; term < TERMS && i < POINTS; i++)
            row[i] = term ? terms[term - 1][i] * (2.0 * i / POINTS - 1) : 1;
        for (int earlier = 0; earlier < term; earlier++) {
            double product = 0;
            for (int i = 0; i < POINTS; i++)
                product += row[i] * terms[earlier][i];
            for (int i = 0; i < POINTS; i++)
                row[i] -= product * terms[earlier][i];
        }
        for (int i = 0; i < POINTS; i++)
            power += row[i] * row[i];
        if (term == TERMS)
            return power / POINTS;
        for (int i = 0; i < POINTS; i++)
            row[i] /= sqrt(power);
    }
    return 0;
}

/* All that the ripples of level and of phase put beside the tone. A placed sound is a steady level, on the left. */
static double sidebands_db(bool is_placed) {
    static double levels[POINTS], phases[POINTS];
    for (int i = 0; i < POINTS; i++) {
        const int64_t frame = FIRST_FRAME + (int64_t)i * POINT_FRAMES;
        const double left = rig_left(frame), right = is_placed ? 0 : rig_right(frame), last = i ? phases[i - 1] : 0;
        levels[i] = log(hypot(left, right));
        phases[i] = last + remainder(atan2(right, left) - last, 2 * PI);
    }
    return 10 * log10(ripple_power(levels) + ripple_power(phases));
}

typedef struct movement {
    const char *what, *properties;
    /* `part` goes from 0 to 1 in a second. */
    void (*set)(tocsin_sound sound, tocsin_emitter emitter, float part);
} movement;

static void set_parameter(tocsin_sound sound, tocsin_emitter emitter, float part) {
    (void)sound;
    assert_ok(tocsin_set_parameter(rig.engine, emitter, "at_once", part));
    assert_ok(tocsin_set_parameter(rig.engine, emitter, "smoothed", part));
}

static void set_gain(tocsin_sound sound, tocsin_emitter emitter, float part) {
    (void)emitter;
    assert_ok(tocsin_set_gain(rig.engine, tocsin_on_sound(sound), 1 - 0.9F * part, 0, TOCSIN_NOW));
}

static void set_bus_gain(tocsin_sound sound, tocsin_emitter emitter, float part) {
    (void)sound, (void)emitter;
    assert_ok(tocsin_set_gain(rig.engine, tocsin_on_bus("sound"), 1 - 0.9F * part, 0, TOCSIN_NOW));
}

static void set_pitch(tocsin_sound sound, tocsin_emitter emitter, float part) {
    (void)emitter;
    assert_ok(tocsin_set_pitch(rig.engine, tocsin_on_sound(sound), 1 + part, 0, TOCSIN_NOW));
}

static void set_snapshot(tocsin_sound sound, tocsin_emitter emitter, float part) {
    (void)sound, (void)emitter, (void)part;
    assert_ok(tocsin_set_snapshot(rig.engine, "far", 1));
}

static void accelerate(tocsin_sound sound, tocsin_emitter emitter, float part) {
    (void)sound;
    tocsin_emitter_set_velocity(rig.engine, emitter, (tocsin_vec3){0, 0, 20 * part});
}

static void pass_by(tocsin_sound sound, tocsin_emitter emitter, float part) {
    (void)sound;
    tocsin_emitter_move(rig.engine, emitter, (tocsin_vec3){6 * part - 3, 0, -3});
}

static const movement movements[] = {
    {"an octave by a curve", "pitch_by='at_once 0:1 1:2'", set_parameter},
    {"an octave by a smoothed curve", "pitch_by='smoothed 0:1 1:2'", set_parameter},
    {"an octave of a stream", "stream='yes' pitch_by='at_once 0:1 1:2'", set_parameter},
    {"a semitone by a curve", "pitch_by='at_once 0:1 1:1.06'", set_parameter},
    {"a gain by a curve", "gain_by='at_once 0:1 1:0.1'", set_parameter},
    {"a low-pass by a curve", "low_pass_by='at_once 0:2000 1:500'", set_parameter},
    {"a sound's gain", "", set_gain},
    {"a bus's gain", "", set_bus_gain},
    {"a sound's pitch", "", set_pitch},
    {"a snapshot's fade", "", set_snapshot},
    {"a Doppler shift", "", accelerate},
    {"a move", "", pass_by},
};

/* The game sets the value at every `updates_apart`th update. Each interval is up to `jitter` of itself off. */
static void check_movement(const movement *moving, double updates_hz, double jitter, int updates_apart) {
    const bool is_placed = moving->set == pass_by;
    rig_open(text_of("<parameter name='at_once' smoothing='0'/><parameter name='smoothed'/>"
                     "<snapshot name='far' fade_in='1.2'><set bus='sound' gain='0.1' low_pass='3000'/></snapshot>"
                     "<group name='tone' looping='yes' %s %s><file>%s</file></group>",
                     is_placed ? "" : "pan_law='none'", moving->properties, is_placed ? "level" : "circle"));
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, (tocsin_vec3){is_placed ? -3 : 0, 0, -3});
    const tocsin_sound sound = PLAY("tone", .emitter = emitter);
    rig.update_frames = RATE_HZ;
    double frame = 0;
    for (int64_t update = 0; rig.frame < RATE_HZ; update++) {
        if (update % updates_apart == 0)
            moving->set(sound, emitter, fminf((float)rig.frame / RATE_HZ, 1));
        frame += RATE_HZ / updates_hz * (1 + jitter * 4 * rig_noise(update));
        rig_run(llround(frame));
    }
    const double level_db = sidebands_db(is_placed);
    if (!(level_db < MOST_SIDEBANDS_DB))
        fail_msg("%s at %g Hz, with a jitter of %g, has sidebands at %.1f dB", moving->what, updates_hz, jitter,
                 level_db);
}

static void movements_are_smooth_at_any_rate_of_updates(void **state) {
    (void)state;
    static const double rates_hz[] = {20, 30, 45, 60, 144};
    for (size_t i = 0; i < COUNT(movements); i++)
        for (size_t rate = 0; rate < 2 * COUNT(rates_hz); rate++)
            check_movement(&movements[i], rates_hz[rate / 2], rate % 2 ? 0.2 : 0, 1);
}

/* As when the physics runs slower than the picture. */
static void and_when_the_values_come_less_often_than_the_updates(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(movements); i++) {
        check_movement(&movements[i], 60, 0, 3);
        check_movement(&movements[i], 120, 0.2, 4);
    }
}

static void a_single_change_takes_a_sixtieth_of_a_second_however_often_it_is_repeated(void **state) {
    (void)state;
    rig_open("<parameter name='fader' smoothing='0' default='1'/>"
             "<group name='steady' gain_by='fader 0:0 1:1'><file>level</file></group>");
    PLAY("steady");
    rig.update_frames = RATE_HZ / 240;
    rig_run(9600);
    const int64_t frame = tocsin_get_clock(rig.engine).earliest_frame;
    assert_ok(tocsin_set_parameter(rig.engine, (tocsin_emitter){0}, "fader", 0.5F));
    rig_run(14400);
    assert_near(rig_left(frame + 400), 0.75 * RIG_LEVEL, 1e-6);
    assert_level(frame + 800, 14400, RIG_LEVEL / 2);
}

static void a_gate_still_comes_at_once(void **state) {
    (void)state;
    rig_open("");
    const tocsin_sound gated = PLAY("level");
    for (int beat = 1; beat < 10; beat++) {
        rig_run(rig.frame + 2400);
        const int64_t frame = tocsin_get_clock(rig.engine).earliest_frame;
        assert_ok(tocsin_set_gain(rig.engine, tocsin_on_sound(gated), beat % 2 ? 0 : 1, 0, TOCSIN_NOW));
        rig_run(rig.frame + 800);
        assert_level(frame + 240, rig.frame, beat % 2 ? 0 : RIG_LEVEL);
    }
}

static void so_do_a_semitone_and_a_change_at_a_frame(void **state) {
    (void)state;
    for (int has_frame = 0; has_frame < 2; has_frame++) {
        rig_open("");
        const tocsin_sound tone = PLAY("tone");
        for (int note = 1; note < 6; note++) {
            rig_run(rig.frame + 1600);
            const int64_t frame = tocsin_get_clock(rig.engine).earliest_frame;
            const float pitch = exp2f((float)note / (has_frame ? 48.0F : 12.0F));
            assert_ok(tocsin_set_pitch(rig.engine, tocsin_on_sound(tone), pitch, 0, has_frame ? frame : TOCSIN_NOW));
            rig_run(rig.frame + 800);
            assert_near(rig_frequency_hz(frame, rig.frame), 1000 * pitch, 0.5);
        }
    }
}

static void the_last_value_set_before_a_sound_is_heard_holds_from_its_first_sample(void **state) {
    (void)state;
    for (int on_bus = 0; on_bus < 2; on_bus++) {
        rig_open("");
        const tocsin_sound sound = PLAY("count");
        const tocsin_target target = on_bus ? tocsin_on_bus("sound") : tocsin_on_sound(sound);
        for (int call = 0; call < 2; call++) {
            assert_ok(tocsin_set_gain(rig.engine, target, call ? 1 : 0.95F, 0, TOCSIN_NOW));
            assert_ok(tocsin_set_pitch(rig.engine, target, call ? 1 : 1.05F, 0, TOCSIN_NOW));
        }
        rig_run(2000);
        assert_near(rig_count(100), 100, 1e-3);
        assert_near(rig_count(1900), 1900, 1e-3);
    }
}

static void one_slow_frame_does_not_slow_the_moves_for_long(void **state) {
    (void)state;
    rig_open("<parameter name='fader' smoothing='0'/>"
             "<group name='steady' looping='yes' gain_by='fader 0:0 1:1'><file>level</file></group>");
    PLAY("steady");
    rig.update_frames = RATE_HZ;
    for (int update = 0; update < 55; update++) {
        assert_ok(tocsin_set_parameter(rig.engine, (tocsin_emitter){0}, "fader", (float)rig.frame / RATE_HZ));
        rig_run(rig.frame + (update == 5 ? 3600 : 800));
    }
    const double lag_frames = (double)(rig.frame - 1) - rig_left(rig.frame - 1) / RIG_LEVEL * RATE_HZ;
    assert_near(lag_frames, 800 + tocsin_get_clock(rig.engine).lookahead_frames, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(movements_are_smooth_at_any_rate_of_updates),
        RIG_TEST(and_when_the_values_come_less_often_than_the_updates),
        RIG_TEST(a_single_change_takes_a_sixtieth_of_a_second_however_often_it_is_repeated),
        RIG_TEST(a_gate_still_comes_at_once),
        RIG_TEST(so_do_a_semitone_and_a_change_at_a_frame),
        RIG_TEST(the_last_value_set_before_a_sound_is_heard_holds_from_its_first_sample),
        RIG_TEST(one_slow_frame_does_not_slow_the_moves_for_long),
    };
    return cmocka_run_group_tests(tests, write_circle, NULL);
}
