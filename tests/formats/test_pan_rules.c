/* The rules of panning that other games' data needs, said in our own XML. */
#include "support/rig.h"

#define RIGHT AT(2, 0, 0) /* where the default distance model gives half the gain */

static void only_mono_is_panned_without_pan_stereo(void **state) {
    /* Resident or streamed, and with a filter that each channel needs its own state for. */
    static const char *const variants[] = {"", "stream=yes", "low_pass=2000", "low_pass=2000 pitch=1.1"};
    (void)state;
    for (size_t i = 0; i < COUNT(variants); i++) {
        rig_open("<class name='wide' pan_stereo='no'/>");
        PLAY("stereo.wav", .properties = text_of("class=wide %s", variants[i]), .position = RIGHT);
        rig_run(4800);
        assert_near(rig_left(4799), RIG_A / 2, 1e-4);
        assert_near(rig_right(4799), RIG_C / 2, 1e-4);
        PLAY("level.wav", .properties = text_of("class=wide %s", variants[i]), .position = RIGHT);
        rig_run(9600);
        assert_near(rig_left(9599), RIG_A / 2, 1e-4);
        assert_near(rig_right(9599), RIG_C / 2 + RIG_LEVEL / 2, 1e-4);
    }
}

static void a_reload_changes_pan_stereo_in_mid_play(void **state) {
    (void)state;
    rig_open("<group name='g'><file>stereo.wav</file></group>");
    PLAY("g", .position = RIGHT);
    rig_run(4800);
    assert_near(rig_left(4799), 0, 1e-6);
    assert_near(rig_right(4799), (RIG_A + RIG_C) / 4, 1e-6);
    rig_reload("<group name='g' pan_stereo='no' low_pass='2000'><file>stereo.wav</file></group>");
    rig_run(9600);
    assert_near(rig_left(9599), RIG_A / 2, 1e-4);
    assert_near(rig_right(9599), RIG_C / 2, 1e-4);
}

static void the_compensated_law_keeps_the_centre_whole(void **state) {
    static const float sides[] = {0, 0.6F, -1};
    (void)state;
    for (size_t i = 0; i < COUNT(sides); i++) {
        rig_open("");
        PLAY("level.wav", .properties = "pan_law=compensated",
             .position = AT(sides[i], 0, -sqrtf(1 - sides[i] * sides[i])));
        rig_run(4800);
        assert_near(rig_left(4799), RIG_LEVEL * sqrt(1.0 - sides[i]), 1e-4);
        assert_near(rig_right(4799), RIG_LEVEL * sqrt(1.0 + sides[i]), 1e-4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(only_mono_is_panned_without_pan_stereo),
        RIG_TEST(a_reload_changes_pan_stereo_in_mid_play),
        RIG_TEST(the_compensated_law_keeps_the_centre_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
