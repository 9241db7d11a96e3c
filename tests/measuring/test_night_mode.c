/* Night mode's default and its tuning. libebur128 measures the loudness range. */
#include "support/rig.h"

#include <ebur128.h>

static void open_at_night(const char *tuning, bool is_on) {
    tocsin_engine_desc desc = rig_defaults();
    desc.rate_hz = 16000;
    rig_open_with(desc, text_of("<parameter name='night' default='1'/><bus name='master'>%s</bus>", tuning));
    assert_ok(tocsin_set_night_mode(rig.engine, is_on));
}

/* Of a tone that swells and sinks by 7.2 dB. */
static double loudness_range_lu(const char *tuning, bool is_on) {
    open_at_night(tuning, is_on);
    const tocsin_sound tone = PLAY("tone.wav", .properties = "looping=yes");
    for (int64_t part = 0; part < 4; part++) {
        tocsin_set_gain(rig.engine, tocsin_on_sound(tone), part % 2 ? 0.4365F : 1, 0.5F, TOCSIN_NOW);
        rig_run((part + 1) * 96000);
    }
    ebur128_state *meter = ebur128_init(rig.channels, 16000, EBUR128_MODE_LRA);
    ebur128_add_frames_float(meter, rig.samples, (size_t)rig.frame);
    double range_lu = 0;
    assert_int_equal(ebur128_loudness_range(meter, &range_lu), EBUR128_SUCCESS);
    ebur128_destroy(&meter);
    return range_lu;
}

static void the_default_keeps_half_the_loudness_range(void **state) {
    (void)state;
    assert_near(loudness_range_lu("<night_mode ratio='9'/>", false), 7.2, 0.1);
    assert_near(loudness_range_lu("", true), 3.6, 0.2);
    assert_near(loudness_range_lu("<night_mode amount='0.5'/>", true), 5.4, 0.2);
    assert_near(loudness_range_lu("<night_mode threshold='-28' ratio='4' makeup='12'/>", true), 1.9, 0.2);
}

/* What becomes of a level that is far under the threshold. */
static double lift_db(void) {
    rig_run(rig.frame + 16000);
    return 20 * log10(rig_left(rig.frame - 1) / (RIG_A / 10));
}

static void it_follows_a_parameter_and_a_reload_with_no_click(void **state) {
    (void)state;
    open_at_night("<night_mode amount_by='night 0:0 1:1'/>", true);
    PLAY("a.wav", .properties = "looping=yes", .gain = 0.1F);
    assert_near(lift_db(), 9, 0.01);
    assert_ok(tocsin_set_parameter(rig.engine, (tocsin_emitter){0}, "night", 1.0F / 3));
    assert_near(lift_db(), 3, 0.01);
    rig_reload("<bus name='master'><night_mode makeup='5'/></bus>");
    assert_near(lift_db(), 5, 0.01);
    assert_ok(tocsin_set_night_mode(rig.engine, false));
    assert_near(lift_db(), 0, 0.01);
    assert_true(rig_step(100, rig.frame) < RIG_A / 500);
}

static void only_master_has_it(void **state) {
    (void)state;
    rig_open("");
    assert_int_equal(tocsin_define(rig.engine, "a", "<bus name='music'><night_mode/></bus>"), TOCSIN_ERROR_DATA);
    rig_expect("only the bus \"master\" has a <night_mode>");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(the_default_keeps_half_the_loudness_range),
        RIG_TEST(it_follows_a_parameter_and_a_reload_with_no_click),
        RIG_TEST(only_master_has_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
