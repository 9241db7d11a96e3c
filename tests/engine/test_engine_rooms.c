/* Sounds in other rooms: from the doorway, and through the wall. The figures are worked out by hand from level.h. */
#include "level.h"

#include <math.h>
#include <string.h>

#define DRY "reverb='none' wall_gain='0'"
#define LOOP "looping=yes "

/* From IN_CAVE to the mouth's near edge, at (7, -2), and on to the listener. */
#define FIRST_LEG hypot(11, 5)
#define LAST_LEG hypot(7, 6)
#define WAY (FIRST_LEG + LAST_LEG)
#define STRAIGHT hypot(4, 11)

/* Of a constant signal, as a share of the file's. */
static double heard_gain(double first, double end) {
    return sqrt(heard_power(first, end)) / RIG_LEVEL;
}

/* From -1 at the left to 1 at the right: under the power law, the sine of the bearing. */
static double heard_pan(double first, double end) {
    return (channel_power(1, first, end) - channel_power(0, first, end)) / heard_power(first, end);
}

static double gain_of(const char *xml, const char *file, const char *properties, const tocsin_vec3 *position) {
    level_open(TOCSIN_OUTPUT_STEREO, xml);
    PLAY(file, .properties = text_of(LOOP "%s", properties), .position = position);
    run_to(0.2);
    return heard_gain(0.1, 0.2) * (strcmp(file, "level.wav") == 0 ? 1 : sqrt(2));
}

static void a_sound_comes_from_the_doorway_at_the_length_of_its_way(void **state) {
    (void)state;
    const double bend = gain_of(cave_with(DRY), "level.wav", "distance_model=none", IN_CAVE);
    assert_near(heard_pan(0.1, 0.2), 7 / LAST_LEG, 1e-3);
    assert_true(bend > 0.1 && bend < 0.7);
    assert_near(gain_of(cave_with(DRY), "level.wav", "", IN_CAVE), bend / WAY, 1e-5);
    assert_near(gain_of(cave_with(DRY), "level.wav", "distance_model=none gain_by='distance 0:0 100:1'", IN_CAVE),
                bend * WAY / 100, 1e-4);
    /* The bounds hold for the way's length: at the straight line's, this gain would be held at 1. */
    assert_near(gain_of(cave_with(DRY), "level.wav", "gain=16", IN_CAVE), bend * 16 / WAY, 1e-4);
    assert_near(gain_of(cave_with(DRY), "level.wav", "distance_model=linear far=15 min_gain=0.5", IN_CAVE), bend / 2,
                1e-4);
    assert_near(gain_of(cave_with(DRY), "level.wav", "distance_model=linear far=15", IN_CAVE), 0, 0);

    level_open(TOCSIN_OUTPUT_STEREO, cave_with(DRY));
    PLAY("level.wav", .properties = "delay_by='distance 0:0 100:1'", .position = IN_CAVE);
    run_to(0.5);
    assert_near((double)rig_event(TOCSIN_EVENT_START, 0)->frame, WAY / 100 * 48000, 2);
}

static void in_sight_through_the_doorway_it_is_as_with_no_rooms(void **state) {
    (void)state;
    const tocsin_vec3 in_sight = {9.5F, EAR_HEIGHT, -3};
    gain_of("", "noise.wav", "", &in_sight);
    float *plain = rig_take();
    gain_of(cave_with("reverb='none'"), "noise.wav", "", &in_sight);
    assert_same_samples(plain, 1e-6);
}

static void it_is_quieter_and_duller_the_more_it_bends(void **state) {
    (void)state;
    double last_gain = 1, last_colour = 1;
    for (int x = 9; x > 0; x -= 2) {
        const tocsin_vec3 position = {(float)x, EAR_HEIGHT, -7};
        const double gain = gain_of(cave_with(DRY), "level.wav", "distance_model=none", &position);
        const double colour = gain_of(cave_with(DRY), "high.wav", "distance_model=none", &position) / gain;
        assert_true(gain < last_gain && colour < last_colour);
        last_gain = gain;
        last_colour = colour;
    }
    assert_true(last_colour < 0.2);
}

static void shut_mouth(void) {
    assert_ok(tocsin_set_portal(rig.engine, "mouth", 0));
}

/* A two-pole Butterworth low-pass. */
static double passed(double frequency_hz, double cutoff_hz) {
    const double ratio = tan(acos(-1) * frequency_hz / 48000) / tan(acos(-1) * cutoff_hz / 48000);
    return 1 / sqrt(1 + pow(ratio, 4));
}

static void through_the_wall_it_is_muffled_and_comes_from_where_it_is(void **state) {
    (void)state;
    static const struct {
        const char *file, *attributes;
        double gain, cutoff_hz;
    } cases[] = {{"level.wav", "", 0.0316228, 0},
                 {"tone.wav", "", 0.0316228, 400},
                 {"tone.wav", "wall_gain='0.5' wall_low_pass='1000'", 0.5, 1000}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        level_open(TOCSIN_OUTPUT_STEREO, cave_with(cases[i].attributes));
        shut_mouth();
        PLAY(cases[i].file, .position = IN_CAVE);
        run_to(0.2);
        const double colour = cases[i].cutoff_hz ? passed(1000, cases[i].cutoff_hz) / sqrt(2) : 1;
        assert_near(heard_gain(0.1, 0.2) * STRAIGHT / cases[i].gain / colour, 1, 2e-3);
        assert_near(heard_pan(0.1, 0.2), -4 / STRAIGHT, 1e-3);
    }
}

static void doorway_and_wall_are_heard_together(void **state) {
    (void)state;
    gain_of(cave_with(DRY), "level.wav", "", IN_CAVE);
    const double left = rig_left(9000), right = rig_right(9000);
    gain_of(cave_with("reverb='none' wall_gain='0.2'"), "level.wav", "", IN_CAVE);
    const double wall_left = rig_left(9000) - left, wall_right = rig_right(9000) - right;
    assert_near(wall_left / wall_right, sqrt((1 + 4 / STRAIGHT) / (1 - 4 / STRAIGHT)), 2e-3);
    const double wall_gain = hypot(wall_left, wall_right) / RIG_LEVEL * STRAIGHT;
    assert_true(wall_gain > 0.1 && wall_gain < 0.2001);
}

/* The greatest change of either channel in a sixtieth of a second, as a share of the louder. */
static double greatest_change(double first, double end) {
    double most = 0;
    for (int64_t frame = llround(first * 48000); frame + 800 < llround(end * 48000); frame += 100) {
        const double level =
            fmax(hypot(rig_left(frame), rig_right(frame)), hypot(rig_left(frame + 800), rig_right(frame + 800)));
        most = fmax(most,
                    hypot(rig_left(frame + 800) - rig_left(frame), rig_right(frame + 800) - rig_right(frame)) / level);
    }
    return most;
}

static void walking_through_a_door_and_shutting_it_are_smooth(void **state) {
    (void)state;
    for (int ajar = 0; ajar < 2; ajar++) {
        level_open(TOCSIN_OUTPUT_STEREO, cave_with("reverb='none'"));
        assert_ok(tocsin_set_portal(rig.engine, "mouth", ajar ? 0.5F : 1));
        walk_to(8, 0);
        PLAY("level.wav", .properties = LOOP "near=8", .position = IN_CAVE);
        for (int step = 1; step <= 240; step++) {
            run_to(step / 60.0);
            walk_to(8, (float)-step / 60);
        }
        assert_true(greatest_change(0.1, 4) < 0.08);
        assert_true(rig_step(4800, 192000) < 3e-5);
        assert_near(heard_gain(3.99, 4), 8 / hypot(12, 3), 2e-3);
    }
    level_open(TOCSIN_OUTPUT_STEREO, cave_with("reverb='none'"));
    PLAY("level.wav", .properties = LOOP "distance_model=none", .position = IN_CAVE);
    run_to(0.2);
    shut_mouth();
    run_to(0.6);
    assert_near(heard_gain(0.55, 0.6), 0.0316228, 1e-4);
    assert_ok(tocsin_set_portal(rig.engine, "mouth", 1));
    run_to(1);
    assert_near(heard_gain(0.95, 1), heard_gain(0.15, 0.2), 1e-5);
    assert_true(rig_step(4800, 48000) < 1e-4);
}

static void it_does_not_jump_between_two_doorways(void **state) {
    (void)state;
    level_open(TOCSIN_OUTPUT_STEREO, text_of("%s<portal name='crack' box='-9 0 -2.2 -7 3 -1.8'/>", cave_with(DRY)));
    const tocsin_emitter bat = tocsin_emitter_create(rig.engine, (tocsin_vec3){-6, EAR_HEIGHT, -7});
    PLAY("level.wav", .properties = LOOP, .emitter = bat);
    for (int step = 1; step <= 480; step++) {
        run_to(step / 60.0);
        tocsin_emitter_move(rig.engine, bat, (tocsin_vec3){-6 + (float)step / 40, EAR_HEIGHT, -7});
    }
    assert_near(heard_pan(0.1, 0.2), -7 / LAST_LEG, 0.01);
    assert_near(heard_pan(7.9, 8), 7 / LAST_LEG, 0.01);
    assert_true(greatest_change(0.1, 8) < 0.05);
    /* Half-way it comes from both, and is as loud as from one. */
    assert_near(heard_pan(4.02, 4.05), 0, 0.05);
    const double midway = heard_gain(4.02, 4.05);
    assert_near(midway / gain_of(cave_with(DRY), "level.wav", "", AT(0, EAR_HEIGHT, -7)), 1, 0.02);
}

static void every_output_and_kind_of_source_hears_the_doorway(void **state) {
    (void)state;
    static const char *const kinds[] = {"", "stream=yes", "pitch=1.1", "low_pass=9000", "stream=yes pitch=0.7"};
    const double expected = gain_of(cave_with("reverb='none'"), "level.wav", "", IN_CAVE);
    for (size_t i = 0; i < COUNT(kinds); i++)
        assert_near(gain_of(cave_with("reverb='none'"), "level.wav", kinds[i], IN_CAVE) / expected, 1, 2e-3);

    /* A file that keeps its channels is only turned down, and its mean comes through the wall. */
    const double bend = gain_of(cave_with(DRY), "level.wav", "distance_model=none", IN_CAVE);
    gain_of(cave_with(DRY), "stereo.wav", "pan_law=none", IN_CAVE);
    assert_near(rig_left(9000), RIG_A * bend / WAY, 1e-6);
    assert_near(rig_right(9000), RIG_C * bend / WAY, 1e-6);
    level_open(TOCSIN_OUTPUT_STEREO, cave_with("wall_gain='0.5'"));
    shut_mouth();
    PLAY("stereo.wav", .properties = "pan_law=none", .position = IN_CAVE);
    run_to(0.2);
    assert_near(rig_left(9000), (RIG_A + RIG_C) / 4 / STRAIGHT, 1e-5);
    PLAY("stereo.wav", .properties = "pan_stereo=no", .position = IN_CAVE);
    run_to(0.4);
    assert_near(rig_right(19000), (RIG_A + RIG_C) / 2 / STRAIGHT, 1e-5);

    /* The doorway is 49 degrees to the right: between the front speaker on that side and the next. */
    static const tocsin_output outputs[] = {TOCSIN_OUTPUT_5_1, TOCSIN_OUTPUT_7_1};
    for (size_t i = 0; i < COUNT(outputs); i++) {
        level_open(outputs[i], cave_with(DRY));
        PLAY("level.wav", .position = IN_CAVE);
        run_to(0.2);
        assert_near(heard_gain(0.1, 0.2), bend / WAY, 1e-5);
        assert_near((channel_power(1, 0.1, 0.2) + channel_power(rig.channels - 1, 0.1, 0.2)) / heard_power(0.1, 0.2), 1,
                    1e-4);
    }
    level_open(TOCSIN_OUTPUT_MONO, cave_with(DRY));
    PLAY("level.wav", .position = IN_CAVE);
    run_to(0.2);
    assert_near(heard_gain(0.1, 0.2), bend / WAY / sqrt(2), 1e-5);
}

static void a_sound_that_cannot_be_heard_is_virtual_until_a_door_opens(void **state) {
    (void)state;
    level_open(TOCSIN_OUTPUT_STEREO, cave_with(DRY));
    shut_mouth();
    PLAY("level.wav", .properties = LOOP, .position = IN_CAVE);
    run_to(0.2);
    assert_int_equal(tocsin_get_stats(rig.engine).virtual_voices, 1);
    assert_level(0, 9600, 0);
    assert_ok(tocsin_set_portal(rig.engine, "mouth", 1));
    run_to(0.6);
    assert_int_equal(tocsin_get_stats(rig.engine).real_voices, 1);
    assert_true(rig_step(0, 28800) < 1e-5);

    /* The budget goes to the one that is heard louder, though it is further. */
    tocsin_engine_desc desc = rig_defaults();
    desc.voices = 1;
    rig_open_with(desc, cave_with("reverb='none'"));
    walk_to(0, 0);
    PLAY("a.wav", .properties = LOOP, .position = AT(0, EAR_HEIGHT, -3));
    PLAY("level.wav", .properties = LOOP, .position = AT(0, EAR_HEIGHT, 10));
    run_to(0.2);
    assert_near(heard_gain(0.1, 0.2), 0.1, 1e-5);
}

static void cones_and_doppler_go_by_the_way(void **state) {
    (void)state;
    const double plain = gain_of(cave_with(DRY), "level.wav", "", IN_CAVE);
    static const char cone[] = "cone_inner_angle=20 cone_outer_angle=40 cone_outer_gain=0";
    assert_near(gain_of(cave_with(DRY), "level.wav", text_of("%s direction='11 0 5'", cone), IN_CAVE), plain, 1e-6);
    assert_near(gain_of(cave_with(DRY), "level.wav", text_of("%s direction='4 0 11'", cone), IN_CAVE), 0, 0);
    gain_of(cave_with(DRY), "tone.wav", "near=30 velocity='22 0 10'", IN_CAVE);
    assert_near(rig_frequency_hz(2400, 9600), 1000 * 343.3 / (343.3 - 2 * FIRST_LEG), 1);
}

static void a_caption_has_the_direction_that_is_heard(void **state) {
    (void)state;
    for (int is_open = 0; is_open < 2; is_open++) {
        level_open(TOCSIN_OUTPUT_STEREO,
                   text_of("%s<group name='cry'><file>level<caption>Help!</caption></file></group>", cave_with("")));
        assert_ok(tocsin_set_portal(rig.engine, "mouth", (float)is_open));
        PLAY("cry", .position = IN_CAVE);
        run_to(0.1);
        const tocsin_vec3 direction = rig_event(TOCSIN_EVENT_CAPTION, 0)->direction;
        assert_near(direction.x, is_open ? 7 / LAST_LEG : -4 / STRAIGHT, 1e-3);
        assert_near(direction.z, is_open ? -6 / LAST_LEG : -11 / STRAIGHT, 1e-3);
    }
}

static void the_listener_who_hears_it_best_has_it(void **state) {
    (void)state;
    const double alone = gain_of(cave_with(DRY), "level.wav", "", IN_CAVE);
    level_open(TOCSIN_OUTPUT_STEREO, cave_with(DRY));
    /* The second is nearer in a straight line, but behind the cave. */
    tocsin_listener second = tocsin_listener_defaults();
    second.position = (tocsin_vec3){-30, EAR_HEIGHT, -14};
    assert_ok(tocsin_set_listener(rig.engine, 1, &second));
    PLAY("level.wav", .properties = LOOP, .position = IN_CAVE);
    run_to(0.2);
    assert_near(heard_gain(0.1, 0.2), alone, 1e-5);
    second.position = (tocsin_vec3){-2, EAR_HEIGHT, -7};
    assert_ok(tocsin_set_listener(rig.engine, 1, &second));
    run_to(0.4);
    assert_near(heard_gain(0.3, 0.4), 0.5, 1e-5);
    assert_near(heard_pan(0.3, 0.4), -1, 1e-4);
}

static void it_works_in_2d_and_with_z_up(void **state) {
    (void)state;
    const double expected = gain_of(cave_with(DRY), "level.wav", "", IN_CAVE);
    for (int height = 0; height <= 5; height += 5) {
        level_open(TOCSIN_OUTPUT_STEREO, text_of("<room name='cave' box='-10 2 0 10 12 %d' " DRY
                                                 "/><portal name='mouth' box='7 1.8 0 9 2.2 %d'/>",
                                                 height, height));
        tocsin_listener listener = tocsin_listener_defaults();
        listener.position = (tocsin_vec3){0, -4, (float)height / 2};
        listener.forward = (tocsin_vec3){0, 1, 0};
        listener.up = (tocsin_vec3){0, 0, 1};
        assert_ok(tocsin_set_listener(rig.engine, 0, &listener));
        PLAY("level.wav", .properties = LOOP, .position = AT(-4, 7, (float)height / 2));
        run_to(0.2);
        assert_near(heard_gain(0.1, 0.2), expected, 1e-5);
        assert_near(heard_pan(0.1, 0.2), 7 / LAST_LEG, 1e-3);
        if (height)
            continue;
        /* A view hears it as if it were at the way's length, in the doorway's direction. */
        listener.view.width = listener.view.height = 100;
        assert_ok(tocsin_set_listener(rig.engine, 0, &listener));
        run_to(0.4);
        const double reach = 7 / LAST_LEG * WAY / 50;
        assert_near(rig_right(19000), RIG_LEVEL * expected * WAY * (1 - 0.35 * reach), 1e-4);
        assert_near(rig_left(19000) / rig_right(19000), 1 - 0.75 * reach, 1e-3);
    }
}

static void it_follows_a_reload_a_restore_and_a_pause(void **state) {
    (void)state;
    const double expected = gain_of(cave_with("reverb='none'"), "level.wav", "", IN_CAVE);
    const double left = rig_left(9000), right = rig_right(9000);
    const rig_state saved = rig_save();
    rig_reload("");
    run_to(0.4);
    assert_near(heard_gain(0.3, 0.4), 1 / STRAIGHT, 1e-5);
    rig_reload(cave_with("reverb='none'"));
    run_to(0.6);
    assert_near(heard_gain(0.5, 0.6), expected, 1e-6);
    tocsin_set_paused(rig.engine, tocsin_on_bus("sound"), true, TOCSIN_NOW);
    run_to(0.7);
    assert_level(31200, 33600, 0);
    assert_true(rig_step(4800, 33600) < 1e-4);

    /* It comes back as it was heard, and not first at the level that it would have with no walls. */
    level_open(TOCSIN_OUTPUT_STEREO, cave_with("reverb='none'"));
    rig_restore(saved);
    run_to(0.2);
    assert_true(rig_peak(0, 9600) < 1.06 * fmax(left, right));
    assert_near(rig_left(700), left, 1e-5);
    assert_near(rig_right(700), right, 1e-5);
}

static void play_line(const tocsin_vec3 *points, uint32_t count) {
    const tocsin_emitter river = tocsin_emitter_create(rig.engine, (tocsin_vec3){0});
    assert_ok(tocsin_emitter_set_line(rig.engine, river, points, count));
    PLAY("level.wav", .properties = LOOP, .emitter = river);
}

static void a_line_or_a_box_is_heard_by_its_best_part(void **state) {
    (void)state;
    /* A river runs behind the cave, and bends round to pass its mouth. The listener walks from the back to the mouth.
     */
    level_open(TOCSIN_OUTPUT_STEREO, cave_with("reverb='none'"));
    play_line((const tocsin_vec3[]){{-20, 1, -14}, {30, 1, -14}, {30, 1, 0}, {-20, 1, 0}}, 4);
    for (int step = 0; step < 180; step++) {
        walk_to(8, -11 + (float)step / 24);
        run_to((step + 1) / 60.0);
    }
    assert_true(greatest_change(0.1, 3) < 0.1);
    assert_near(heard_gain(0.05, 0.1) * 11, 1, 0.15);

    /* A road runs through a tunnel, and the listener is beside that, 9.8 from the nearer end. */
    level_open(TOCSIN_OUTPUT_STEREO,
               "<room name='tunnel' box='-4 0 -8 16 4 -2' reverb='none'/>"
               "<portal name='west' box='-4 0 -8 -4 4 -2'/><portal name='east' box='16 0 -8 16 4 -2'/>");
    play_line((const tocsin_vec3[]){{-50, EAR_HEIGHT, -5}, {70, EAR_HEIGHT, -5}}, 2);
    run_to(0.2);
    assert_near(heard_gain(0.1, 0.2) * hypot(4, 9), 1, 0.15);

    /* A crowd fills the cave to its walls. It is heard from the mouth, or with that shut through the wall. */
    assert_near(gain_of(cave_with(DRY), "level.wav", "extent='20 5 10'", AT(0, 2.5F, -7)) * LAST_LEG, 1, 0.1);
    assert_true(heard_pan(0.1, 0.2) > 0.6);
    level_open(TOCSIN_OUTPUT_STEREO, cave_with(""));
    shut_mouth();
    PLAY("level.wav", .properties = "extent='20 5 10'", .position = AT(0, 2.5F, -7));
    run_to(0.2);
    assert_near(heard_gain(0.1, 0.2), 0.0316228 / 6, 1e-4);
}

static void among_many_voices_from_other_rooms_the_faintest_are_not_mixed(void **state) {
    (void)state;
    level_open(TOCSIN_OUTPUT_STEREO, cave_with(DRY));
    /* From about -35 dB down to -75 dB. */
    tocsin_sound sounds[200];
    for (size_t i = 0; i < COUNT(sounds); i++)
        sounds[i] = PLAY("level.wav", .properties = LOOP, .gain = powf(10, (float)i / -100), .position = IN_CAVE);
    run_to(0.05);
    assert_int_equal(tocsin_get_stats(rig.engine).real_voices, 200);
    run_to(2);
    assert_in_range(tocsin_get_stats(rig.engine).real_voices, 56, 64);
    for (size_t i = 0; i < 190; i++)
        tocsin_stop(rig.engine, tocsin_on_sound(sounds[i]), 0, TOCSIN_NOW);
    run_to(4);
    assert_int_equal(tocsin_get_stats(rig.engine).real_voices, 10);
}

static void odd_levels_give_finite_and_sensible_sound(void **state) {
    (void)state;
    static const char *const levels[] = {
        /* A loop of portals, two of them in one place. */
        "<room name='a' box='-9 0 -9 0 4 0'/><room name='b' box='0 0 -9 9 4 0'/><room name='c' box='-9 0 0 9 4 9'/>"
        "<portal name='ab' box='0 0 -5 0 3 -3'/><portal name='bc' box='3 0 0 5 3 0'/>"
        "<portal name='ca' box='-5 0 0 -3 3 0'/><portal name='again' box='-5 0 0 -3 3 0'/>",
        /* Rooms that overlap, and one that is the same as another. */
        "<room name='a' box='-9 0 -9 3 4 9'/><room name='b' box='-3 0 -9 8 4 9'/><room name='c' box='-9 0 -9 3 4 9'/>"
        "<portal name='ab' box='-3.1 0 -1 -2.9 3 1'/>",
        /* A wall thick enough to stand in. */
        "<room name='a' box='-9 0 -9 -0.5 4 9'/><room name='b' box='0.5 0 -9 9 4 9'/>"
        "<portal name='ab' box='-0.5 0 5 0.5 3 7'/>",
        /* Boxes that are a plane, a line and a point. */
        "<room name='a' box='-9 1 -9 0 1 9'/><room name='b' box='2 0 2 2 4 2'/><room name='c' box='3 3 3 3 3 3'/>"
        "<portal name='ab' box='0 1 0 0 1 2'/><portal name='dot' box='0 1 4 0 1 4'/>",
    };
    for (size_t i = 0; i < COUNT(levels); i++) {
        level_open(TOCSIN_OUTPUT_STEREO, levels[i]);
        const tocsin_emitter ghost = tocsin_emitter_create(rig.engine, (tocsin_vec3){-6, 1, -6});
        PLAY("tone.wav", .properties = LOOP "near=4 room_send=0.5 pitch=0.1", .emitter = ghost);
        /* Both stop on the walls, in the portals and on each other, as well as between. */
        for (int step = 0; step < 289; step++) {
            const int row = step / 17;
            walk_to((float)(step % 17 - 8), (float)(row - 8));
            tocsin_emitter_move(rig.engine, ghost, (tocsin_vec3){(float)(row - 8), EAR_HEIGHT, (float)(step % 17 - 8)});
            run_to((step + 1) / 60.0);
        }
        assert_true(isfinite(heard_power(0, 4.8)));
        assert_true(rig_peak(0, rig.frame) < 1.5 * RIG_LEVEL);
        for (int tenth = 0; tenth < 48; tenth++)
            assert_true(heard_power(tenth / 10.0, (tenth + 1) / 10.0) > 1e-8);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_sound_comes_from_the_doorway_at_the_length_of_its_way),
        RIG_TEST(in_sight_through_the_doorway_it_is_as_with_no_rooms),
        RIG_TEST(it_is_quieter_and_duller_the_more_it_bends),
        RIG_TEST(through_the_wall_it_is_muffled_and_comes_from_where_it_is),
        RIG_TEST(doorway_and_wall_are_heard_together),
        RIG_TEST(walking_through_a_door_and_shutting_it_are_smooth),
        RIG_TEST(it_does_not_jump_between_two_doorways),
        RIG_TEST(every_output_and_kind_of_source_hears_the_doorway),
        RIG_TEST(a_sound_that_cannot_be_heard_is_virtual_until_a_door_opens),
        RIG_TEST(cones_and_doppler_go_by_the_way),
        RIG_TEST(a_caption_has_the_direction_that_is_heard),
        RIG_TEST(the_listener_who_hears_it_best_has_it),
        RIG_TEST(it_works_in_2d_and_with_z_up),
        RIG_TEST(it_follows_a_reload_a_restore_and_a_pause),
        RIG_TEST(a_line_or_a_box_is_heard_by_its_best_part),
        RIG_TEST(among_many_voices_from_other_rooms_the_faintest_are_not_mixed),
        RIG_TEST(odd_levels_give_finite_and_sensible_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
