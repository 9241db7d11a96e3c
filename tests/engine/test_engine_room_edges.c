/* Sounds in a door or on a room's face, and listeners in a wall. */
#include "level.h"

/* Two rooms along x, with a wall from 10 to `far_side` and a door in it from z = 4 to 5. */
static void open_rooms(double far_side, const char *attributes, const char *more) {
    level_open(TOCSIN_OUTPUT_STEREO,
               text_of("<room name='a' box='0 0 0 10 4 10' %s/> <room name='b' box='%g 0 0 20 4 10' %s/>"
                       "<portal name='door' box='9.9 0 4 %g 2 5'/> %s",
                       attributes, far_side, attributes, far_side + 0.1, more));
}

static double power_of(const tocsin_vec3 *sound, float x, float z) {
    walk_to(x, z);
    PLAY("noise.wav", .properties = "looping=yes", .position = sound);
    run_to(0.2);
    return heard_power(0.1, 0.2);
}

static void a_slam_is_alike_on_both_sides_with_its_echo(void **state) {
    (void)state;
    double direct[2], echo[2];
    for (int side = 0; side < 2; side++) {
        open_rooms(10, "", "");
        walk_to(side ? 13 : 7, 4.5F);
        tocsin_set_portal(rig.engine, "door", 0);
        PLAY("burst.wav", .position = AT(10, 1, 4.5F));
        run_to(0.5);
        direct[side] = heard_power(0, 0.05);
        echo[side] = heard_power(0.1, 0.5);
    }
    assert_near(decibels(direct[1] / direct[0]), 0, 0.5);
    assert_near(decibels(echo[1] / echo[0]), 0, 1.5);
}

static void a_creak_keeps_its_level_as_the_door_shuts(void **state) {
    (void)state;
    open_rooms(10, "reverb='none'", "");
    walk_to(13, 4.5F);
    PLAY("level.wav", .properties = "looping=yes", .position = AT(9.95F, 1, 4.5F));
    run_to(0.2);
    tocsin_set_portal(rig.engine, "door", 0);
    for (int i = 1; i <= 15; i++) {
        const double end = 0.2 + 0.02 * i;
        run_to(end);
        assert_near(decibels(heard_power(end - 0.02, end) / heard_power(0.1, 0.2)), 0, 0.5);
    }
}

static void a_footstep_or_a_hit_on_a_face_is_in_the_room(void **state) {
    (void)state;
    const tocsin_vec3 sounds[] = {{13, -0.01F, 3}, {10, 1, 1}, {9.98F, 1, 1}, {9.5F, 1, 1}};
    for (size_t i = 0; i < COUNT(sounds); i++) {
        level_open(TOCSIN_OUTPUT_STEREO, "");
        const double plain = power_of(&sounds[i], 13, 1);
        open_rooms(10, "reverb='none'", "");
        const double change = decibels(power_of(&sounds[i], 13, 1) / plain);
        if (i + 1 < COUNT(sounds))
            assert_near(change, 0, 0.01);
        else
            assert_true(change < -15);
    }
}

static void a_listener_who_clips_the_jamb_stays_indoors(void **state) {
    (void)state;
    const char *weather = "<room name='outside' ambience='high.wav'/>";
    open_rooms(10.3, "reverb='none'", "");
    const double before = power_of(AT(15, 1, 1), 9.99F, 5.02F);
    open_rooms(10.3, "reverb='none'", "");
    assert_near(decibels(power_of(AT(15, 1, 1), 10.1F, 5.02F) / before), 0, 3);
    for (int is_out = 0; is_out < 2; is_out++) {
        open_rooms(10.3, "reverb='none'", weather);
        walk_to(10.1F, is_out ? -0.05F : 5.02F);
        run_to(0.5);
        assert_int_equal(heard_power(0.4, 0.5) > 0, is_out);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_slam_is_alike_on_both_sides_with_its_echo),
        RIG_TEST(a_creak_keeps_its_level_as_the_door_shuts),
        RIG_TEST(a_footstep_or_a_hit_on_a_face_is_in_the_room),
        RIG_TEST(a_listener_who_clips_the_jamb_stays_indoors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
