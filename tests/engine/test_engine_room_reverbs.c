/* The reverbs of rooms: their decay and level, where they are heard from, and which rooms have one. */
#include "level.h"

#include <math.h>

/* Sabine's formula for the cave, whose volume is 1,000 and whose surface is 700. */
#define CAVE_DECAY(absorption) (0.161 * 1000 / (700 * (absorption)))

static void open_inside(tocsin_output output, const char *xml) {
    level_open(output, xml);
    walk_to(-4, -3);
}

/* Plays a burst in the cave, which is over by 0.06 s. */
static void clap(const char *properties, double until_seconds) {
    PLAY("burst.wav", .properties = properties, .position = IN_CAVE);
    run_to(until_seconds);
}

static double correlation_between(double first, double end) {
    double sum = 0;
    for (int64_t frame = llround(first * 48000); frame < llround(end * 48000); frame++)
        sum += rig_left(frame) * rig_right(frame);
    return sum / ((end - first) * 48000) / sqrt(channel_power(0, first, end) * channel_power(1, first, end));
}

/* The decay is rated in the middle of the band, so this takes the highs away. */
#define MIDDLE "low_pass=900 high_pass=400"

static void a_room_rings_by_its_size_its_preset_or_its_bus(void **state) {
    (void)state;
    static const struct {
        const char *attributes;
        double seconds;
    } cases[] = {{"", CAVE_DECAY(0.2)},
                 {"absorption='0.1'", CAVE_DECAY(0.1)},
                 {"absorption='0.4'", CAVE_DECAY(0.4)},
                 {"reverb='cave'", 3.2},
                 {"reverb='chapel'", 0.9}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        open_inside(TOCSIN_OUTPUT_STEREO,
                    text_of("%s<bus name='chapel'><reverb decay='0.9'/></bus>", cave_with(cases[i].attributes)));
        clap(MIDDLE, 0.4 + cases[i].seconds * 0.7);
        assert_near(decay_between(0.2, 0.2 + cases[i].seconds * 0.7) / cases[i].seconds, 1, 0.12);
    }
}

static void the_speed_of_sound_gives_the_units(void **state) {
    (void)state;
    level_open(TOCSIN_OUTPUT_STEREO, "<room name='cave' box='-1000 0 -1200 1000 500 -200'/>");
    tocsin_listener listener = tocsin_listener_defaults();
    listener.position = (tocsin_vec3){0, 150, -300};
    listener.speed_of_sound = 34330;
    assert_ok(tocsin_set_listener(rig.engine, 0, &listener));
    PLAY("burst.wav", .properties = MIDDLE " near=100", .position = AT(0, 150, -700));
    run_to(1.1);
    assert_near(decay_between(0.2, 1) / CAVE_DECAY(0.2), 1, 0.12);
}

static void a_room_that_seems_vast_is_reported_once(void **state) {
    (void)state;
    level_open(TOCSIN_OUTPUT_STEREO, "<room name='cell' box='-500 0 -500 500 400 500'/>");
    clap("", 0.1);
    rig_expect("the room \"cell\" rings for 30 s");
    clap("", 0.2);
}

static void a_room_with_no_box_rings_as_a_small_one(void **state) {
    (void)state;
    level_open(TOCSIN_OUTPUT_STEREO, "<room name='cabin'/>");
    assert_ok(tocsin_set_listener_room(rig.engine, 0, "cabin"));
    PLAY("burst.wav", .properties = MIDDLE " source_relative=yes", .position = AT(0, 0, -1));
    run_to(0.7);
    assert_near(decay_between(0.2, 0.6) / 0.6, 1, 0.15);
}

/* Of the reverb alone, over the power that the noise has at `near`. Its inverse cancels the direct sound. */
static double reverb_db(tocsin_output output, const char *xml, const char *properties, float x, float z) {
    double powers[2];
    for (int wet = 0; wet < 2; wet++) {
        level_open(output, wet ? xml : "");
        walk_to(wet ? x : -4, wet ? z : -6);
        PLAY("noise.wav", .properties = text_of("looping=yes %s", wet ? properties : ""), .position = IN_CAVE);
        if (wet)
            PLAY("inverse.wav", .properties = text_of("looping=yes %s room_send=0", properties), .position = IN_CAVE);
        run_to(1.5);
        powers[wet] = heard_power(0.7, 1.5);
    }
    return decibels(powers[1] / powers[0]);
}

static void its_level_falls_half_as_fast_as_the_sound_does(void **state) {
    (void)state;
    const char *bright = "<room name='cave' box='-10 0 -12 10 5 -2' reverb='r'/><bus name='r'><reverb decay='0.5' "
                         "high_decay='1'/></bus>";
    assert_near(reverb_db(TOCSIN_OUTPUT_STEREO, bright, "", -4, -6), 20 * log10(0.35), 0.7);
    assert_near(reverb_db(TOCSIN_OUTPUT_STEREO, bright, "", 5, -7), 20 * log10(0.35 / 3), 0.7);
    assert_near(reverb_db(TOCSIN_OUTPUT_STEREO, bright, "room_send=0.5", -4, -6), 20 * log10(0.35 / 2), 0.7);
    assert_near(reverb_db(TOCSIN_OUTPUT_5_1, bright, "", -4, -6), 20 * log10(0.35), 1);
    assert_near(reverb_db(TOCSIN_OUTPUT_MONO, bright, "", -4, -6), 20 * log10(0.35), 1);
}

static void only_a_placed_sound_feeds_it_and_by_the_gain_of_its_bus(void **state) {
    (void)state;
    open_inside(TOCSIN_OUTPUT_STEREO, cave_with(""));
    clap("", 0.3);
    const double full = heard_power(0.1, 0.3);
    open_inside(TOCSIN_OUTPUT_STEREO, text_of("%s<bus name='effects' gain='0.5'/>", cave_with("")));
    clap("", 0.3);
    assert_near(heard_power(0.1, 0.3) / full, 0.25, 1e-4);

    static const char *const dry[] = {"room_send=0", "positioned=no", "distance_model=linear far=3"};
    for (size_t i = 0; i < COUNT(dry); i++) {
        open_inside(TOCSIN_OUTPUT_STEREO, cave_with(""));
        clap(dry[i], 0.3);
        assert_level(4800, 14400, 0);
    }
    /* One that moves with the listener is in the listener's room. */
    open_inside(TOCSIN_OUTPUT_STEREO, cave_with(""));
    PLAY("burst.wav", .properties = "source_relative=yes", .position = AT(0, 0, -4));
    run_to(0.3);
    assert_near(heard_power(0.1, 0.3) / full, 1, 1e-4);
}

static void it_is_all_round_inside_and_comes_from_the_mouth_outside(void **state) {
    (void)state;
    open_inside(TOCSIN_OUTPUT_STEREO, cave_with("reverb='cave'"));
    clap("", 1);
    const double inside = heard_power(0.2, 1);
    assert_near(decibels(channel_power(0, 0.2, 1) / channel_power(1, 0.2, 1)), 0, 1);
    assert_near(correlation_between(0.2, 1), 0, 0.25);
    open_inside(TOCSIN_OUTPUT_7_1, cave_with("reverb='cave'"));
    clap("", 1);
    for (uint32_t channel = 0; channel < 8; channel++)
        assert_near(channel_power(channel, 0.2, 1) / heard_power(0.2, 1), channel == 3 ? 0 : 1.0 / 7, 0.04);

    /* The middle of the mouth is 10 away, 53 degrees to the right. */
    level_open(TOCSIN_OUTPUT_STEREO, cave_with("reverb='cave'"));
    clap("", 1);
    assert_near((channel_power(1, 0.2, 1) - channel_power(0, 0.2, 1)) / heard_power(0.2, 1), 0.8, 0.07);
    assert_true(correlation_between(0.2, 1) > 0.9);
    assert_true(decibels(heard_power(0.2, 1) / inside) < -20 && decibels(heard_power(0.2, 1) / inside) > -35);
    level_open(TOCSIN_OUTPUT_5_1, cave_with("reverb='cave'"));
    clap("", 1);
    assert_true(channel_power(1, 0.2, 1) + channel_power(5, 0.2, 1) > 0.95 * heard_power(0.2, 1));

    /* It turns with the listener, and goes when the door is shut. */
    tocsin_listener listener = *tocsin_get_listener(rig.engine, 0);
    listener.forward = (tocsin_vec3){8, 0, -6};
    assert_ok(tocsin_set_listener(rig.engine, 0, &listener));
    run_to(1.3);
    assert_near(channel_power(2, 1.1, 1.3) / heard_power(1.1, 1.3), 1, 0.1);
    assert_ok(tocsin_set_portal(rig.engine, "mouth", 0));
    run_to(1.7);
    assert_level(77000, 81600, 0);
}

static void its_level_is_even_through_the_doorway(void **state) {
    (void)state;
    static const tocsin_output outputs[] = {TOCSIN_OUTPUT_MONO, TOCSIN_OUTPUT_STEREO, TOCSIN_OUTPUT_7_1};
    for (size_t i = 0; i < COUNT(outputs); i++) {
        const char *cave =
            "<room name='cave' box='-10 0 -12 10 5 -2' reverb='room'/><portal name='mouth' box='7 0 -2.2 9 3 -1.8'/>";
        const double well_inside = reverb_db(outputs[i], cave, "distance_model=none", 0, -9);
        assert_near(reverb_db(outputs[i], cave, "distance_model=none", 8, -2.01F) - well_inside, -3, 1);
        assert_near(reverb_db(outputs[i], cave, "distance_model=none", 8, -1.99F) - well_inside, -3, 1);
    }
}

/* How many frames the left ear is behind the right. */
static int left_lag_frames(double first, double end) {
    int best = 0;
    double most = 0;
    for (int lag = -48; lag <= 48; lag++) {
        double sum = 0;
        for (int64_t frame = llround(first * 48000); frame < llround(end * 48000); frame++)
            sum += rig_left(frame + lag) * rig_right(frame);
        best = sum > most ? lag : best;
        most = fmax(most, sum);
    }
    return best;
}

static void on_headphones_a_doorway_and_a_wall_have_their_delay_between_the_ears(void **state) {
    (void)state;
    const char *const low = "looping=yes low_pass=1000";
    if (!level_open(TOCSIN_OUTPUT_HEADPHONES, ""))
        skip();
    PLAY("noise.wav", .properties = low, .position = AT(8, EAR_HEIGHT, -2));
    run_to(0.4);
    const int mouth_lag = left_lag_frames(0.1, 0.3);
    assert_true(mouth_lag > 15);
    level_open(TOCSIN_OUTPUT_HEADPHONES, cave_with("reverb='cave'"));
    clap("low_pass=1000", 1);
    assert_near(left_lag_frames(0.2, 0.9), mouth_lag, 2);
    level_open(TOCSIN_OUTPUT_HEADPHONES, cave_with("reverb='none' wall_gain='0'"));
    clap(low, 0.4);
    assert_near(left_lag_frames(0.1, 0.3), mouth_lag, 3);
    level_open(TOCSIN_OUTPUT_HEADPHONES, cave_with(""));
    assert_ok(tocsin_set_portal(rig.engine, "mouth", 0));
    clap(low, 0.4);
    assert_true(left_lag_frames(0.1, 0.3) < -5);

    /* Inside and out, the reverb is about as loud as in stereo. */
    for (int z = -3; z <= 4; z += 7) {
        double powers[2];
        for (int i = 0; i < 2; i++) {
            level_open(i ? TOCSIN_OUTPUT_HEADPHONES : TOCSIN_OUTPUT_STEREO, cave_with("reverb='cave'"));
            walk_to(0, (float)z);
            clap("low_pass=2000", 1);
            powers[i] = heard_power(0.2, 1);
        }
        assert_near(decibels(powers[1] / powers[0]), 0, 2);
    }
}

/* So many rooms of 10 in a row along x, with a door between each two. */
static const char *row_of_rooms(int count, const char *attributes) {
    static char xml[8192];
    size_t at = 0;
    for (int i = 0; i < count; i++)
        at += (size_t)snprintf(xml + at, sizeof xml - at, "<room name='r%d' box='%d 0 -5 %d 4 5' %s/>", i, 10 * i,
                               10 * i + 10, attributes);
    for (int i = 1; i < count; i++)
        at +=
            (size_t)snprintf(xml + at, sizeof xml - at, "<portal name='d%d' box='%d 0 -1 %d 3 1'/>", i, 10 * i, 10 * i);
    return xml;
}

static void a_tail_is_not_cut_when_other_rooms_take_the_reverbs(void **state) {
    (void)state;
    float *tail = NULL;
    for (int others = 0; others < 2; others++) {
        level_open(TOCSIN_OUTPUT_STEREO, row_of_rooms(30, "reverb='cathedral'"));
        walk_to(155, 0);
        PLAY("burst.wav", .position = AT(165, EAR_HEIGHT, 2));
        /* Every other room sounds too, in silence that the engine cannot know of. */
        for (int room = 0; room < 30; room++) {
            run_to(0.1 + room / 20.0);
            if (others && room != 16)
                PLAY("silence.wav", .position = AT((float)room * 10 + 5, EAR_HEIGHT, 0));
        }
        run_to(2.5);
        assert_true(heard_power(2.4, 2.5) > 0);
        if (!others)
            tail = rig_take();
    }
    assert_same_samples(tail, 1e-7);
}

static void the_room_that_the_listener_walks_into_always_rings(void **state) {
    (void)state;
    level_open(TOCSIN_OUTPUT_STEREO, row_of_rooms(30, "reverb='cathedral'"));
    for (int room = 0; room < 30; room++) {
        walk_to((float)room * 10 + 5, 0);
        for (int ahead = 4; ahead > 0; ahead--)
            PLAY("silence.wav", .gain = 100, .position = AT((float)(room + ahead) * 10 + 5, EAR_HEIGHT, 0));
        run_to(room * 0.3 + 0.05);
        PLAY("burst.wav", .gain = 0.1F, .position = AT((float)room * 10 + 5, EAR_HEIGHT, 1));
        run_to(room * 0.3 + 0.3);
        if (room == 0)
            continue;
        assert_near(decibels(heard_power(room * 0.3 + 0.2, room * 0.3 + 0.3) / heard_power(0.2, 0.3)), 0, 2);
    }
}

static void rooms_share_a_bus_of_the_designers(void **state) {
    (void)state;
    double powers[2];
    for (int shares = 0; shares < 2; shares++) {
        level_open(TOCSIN_OUTPUT_STEREO, text_of("%s<bus name='stone'><reverb preset='hall'/></bus>",
                                                 row_of_rooms(3, shares ? "reverb='stone'" : "reverb='hall'")));
        walk_to(5, 0);
        PLAY("burst.wav", .position = AT(15, EAR_HEIGHT, 2));
        run_to(0.6);
        powers[shares] = heard_power(0.2, 0.6);
        assert_true(channel_power(1, 0.2, 0.6) > 0.95 * powers[shares]);
        PLAY("burst.wav", .position = AT(5, EAR_HEIGHT, 2));
        run_to(1.2);
        assert_near(decibels(channel_power(0, 0.8, 1.2) / channel_power(1, 0.8, 1.2)), 0, 1.5);
    }
    assert_near(decibels(powers[1] / powers[0]), 0, 0.5);
}

static void walk_and_clap(int64_t block_frames) {
    rig.block_frames = block_frames;
    const tocsin_emitter ghost = tocsin_emitter_create(rig.engine, (tocsin_vec3){0});
    PLAY("noise.wav", .properties = "looping=yes pitch=0.9 fade_in=0.3", .emitter = ghost);
    PLAY("stereo.wav", .properties = "looping=yes pan_law=none stream=yes", .position = AT(25, 1, 4));
    for (int step = 1; step <= 60; step++) {
        walk_to((float)step, sinf((float)step / 5));
        tocsin_emitter_move(rig.engine, ghost, (tocsin_vec3){60 - (float)step * 0.7F, 1, 3});
        if (step % 7 == 0)
            PLAY("burst.wav", .position = AT((float)(step * 13 % 80), 1, -3));
        if (step % 20 == 0)
            assert_ok(tocsin_set_portal(rig.engine, "d3", step == 40));
        run_to(step / 60.0);
    }
}

static void the_samples_do_not_depend_on_the_blocks(void **state) {
    (void)state;
    static const tocsin_output outputs[] = {TOCSIN_OUTPUT_STEREO, TOCSIN_OUTPUT_5_1, TOCSIN_OUTPUT_HEADPHONES};
    for (size_t i = 0; i < COUNT(outputs) && level_open(outputs[i], row_of_rooms(8, "")); i++) {
        walk_and_clap(800);
        float *whole = rig_take();
        level_open(outputs[i], row_of_rooms(8, ""));
        walk_and_clap(37);
        assert_same_samples(whole, 0);
    }
}

static void it_follows_a_reload_and_a_change_of_output(void **state) {
    (void)state;
    open_inside(TOCSIN_OUTPUT_STEREO, cave_with("reverb='cathedral'"));
    clap(MIDDLE, 0.5);
    /* The cave's index changes, and its tail rings on. */
    rig_reload(text_of("<room name='attic' box='0 10 0 5 15 5'/>%s", cave_with("reverb='cathedral'")));
    run_to(3);
    assert_near(decay_between(0.3, 2.9) / 5.5, 1, 0.15);
    rig_reload(cave_with("reverb='room'"));
    PLAY("silence.wav", .position = IN_CAVE);
    run_to(3.8);
    clap(MIDDLE, 4.6);
    assert_near(decay_between(4, 4.5) / 0.7, 1, 0.12);

    const double before = heard_power(3.9, 4.1);
    assert_ok(tocsin_set_output(rig.engine, TOCSIN_OUTPUT_5_1, NULL));
    run_to(4.8);
    clap(MIDDLE, 5.2);
    assert_near(decibels(heard_power(4.9, 5.1) / before), 0, 4);
    rig_reload("");
    run_to(7);
    clap("", 7.3);
    assert_true(heard_power(7.1, 7.3) < 1e-14);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_room_rings_by_its_size_its_preset_or_its_bus),
        RIG_TEST(the_speed_of_sound_gives_the_units),
        RIG_TEST(a_room_that_seems_vast_is_reported_once),
        RIG_TEST(a_room_with_no_box_rings_as_a_small_one),
        RIG_TEST(its_level_falls_half_as_fast_as_the_sound_does),
        RIG_TEST(only_a_placed_sound_feeds_it_and_by_the_gain_of_its_bus),
        RIG_TEST(it_is_all_round_inside_and_comes_from_the_mouth_outside),
        RIG_TEST(its_level_is_even_through_the_doorway),
        RIG_TEST(on_headphones_a_doorway_and_a_wall_have_their_delay_between_the_ears),
        RIG_TEST(a_tail_is_not_cut_when_other_rooms_take_the_reverbs),
        RIG_TEST(the_room_that_the_listener_walks_into_always_rings),
        RIG_TEST(rooms_share_a_bus_of_the_designers),
        RIG_TEST(the_samples_do_not_depend_on_the_blocks),
        RIG_TEST(it_follows_a_reload_and_a_change_of_output),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
