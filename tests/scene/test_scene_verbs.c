/* Each verb, heard in a render. */
#include "stage.h"

static void play_takes_its_options(void **state) {
    (void)state;
    assert_near(left_at(render("play level gain 0.5"), 0), 0.125, 1e-6);
    assert_near(left_at(render("play level gain -20dB"), 0), 0.025, 1e-6);
    assert_near((double)render("play level pitch 2").frames, 24000, 40);
    assert_same_samples(render("play ramp pitch 2"), render("play ramp pitch 12st"));
    assert_near(left_at(render("play ramp from 0.25"), 1000), 13000 / 32768.0, 1e-6);
    assert_near(left_at(render("play level set looping=yes\n3 end"), 143999), 0.25, 1e-6);
    assert_int_equal(first_sound(render("0.1 play click for 0.5")), 24000);
    const take placed = render("play level at 1 0 0 set cone_outer_gain=1 direction=\"0 0 1\"");
    assert_true(right_at(placed, 100) > 0.2 && left_at(placed, 100) < 0.05);
}

static void conditions_come_from_the_engine_the_emitter_and_the_line(void **state) {
    (void)state;
    assert_int_equal(render("play voice").frames, 48000);
    assert_int_equal(render("play voice with civ=britons age=2").frames, 24000);
    assert_int_equal(render("conditions civ=britons\naction cow select").frames, 24000);
    assert_int_equal(render("conditions civ=britons\nconditions civ=\naction cow select").frames, 48000);
    assert_near((double)render("emitter e 0 0 -1 with civ=britons\naction cow select on e").frames, 24000, 40);
}

static void controls_reach_each_kind_of_target(void **state) {
    (void)state;
    static const char *const targets[] = {"s", "emitter e", "e", "bus effects", "sound"};
    for (size_t i = 0; i < COUNT(targets); i++) {
        const char *to = targets[i];
        const take it = render(text_of("emitter e 0 0 -1\nplay hum on e as s\n0.1 gain %s 0.5\n0.2 pause %s\n"
                                       "0.3 resume %s\n0.4 stop %s over 0.2",
                                       to, to, to, to));
        const float full = left_at(it, 4000);
        assert_true(full > 0.1);
        assert_near(left_at(it, 9000), full / 2, 1e-5);
        assert_near(left_at(it, 14000), 0, 0);
        assert_near(left_at(it, 19000), full / 2, 1e-5);
        assert_near(left_at(it, 24000), full / 4, 1e-3);
        assert_near((double)it.frames, 28800, 2);
    }
}

static void a_layer_has_its_own_gain(void **state) {
    (void)state;
    const take it = render("play stems as s\n0.1 gain layer b of s 0 over 0.2\n0.5 end");
    assert_near(left_at(it, 4799), 0.5, 1e-6);
    assert_near(left_at(it, 9600), 0.375, 1e-3);
    assert_near(left_at(it, 20000), 0.25, 1e-6);
}

static void seek_pitch_and_volume(void **state) {
    (void)state;
    assert_near(left_at(render("play ramp as s\n0.1 seek s 0.3"), 5800), 15400 / 32768.0, 1e-4);
    assert_near((double)render("play level as s\n0.5 pitch s 2").frames, 36000, 200);
    assert_near(left_at(render("volume bus master 5\nplay level"), 1000), 0.025, 1e-5);
}

static void emitters_move_and_are_destroyed(void **state) {
    (void)state;
    const take it = render("emitter e -1 0 0\nplay hum on e\n0.2 emitter e 1 0 0\n0.4 destroy e\n"
                           "0.6 emitter e -1 0 0\n0.6 play hum on e\n0.7 end");
    assert_true(left_at(it, 9599) > 0.2 && right_at(it, 9599) < 0.05);
    assert_true(right_at(it, 19000) > 0.2 && left_at(it, 19000) < 0.05);
    assert_near(right_at(it, 28000), 0, 0);
    assert_true(left_at(it, 30000) > 0.2);
}

static void an_emitter_has_a_velocity_and_a_direction(void **state) {
    (void)state;
    /* Coming at half the speed of sound doubles the pitch. */
    const take fast = render("listener speed_of_sound 100\nemitter e 0 0 -1 velocity 0 0 50\nplay level on e");
    assert_near((double)fast.frames, 24000, 40);
    const char *cone = "play level on e set cone_inner_angle=10 cone_outer_angle=20 cone_outer_gain=0.5";
    const float facing = left_at(render(text_of("emitter e 0 0 -1 direction 0 0 1\n%s", cone)), 100);
    assert_true(facing > 0.1);
    assert_near(left_at(render(text_of("emitter e 0 0 -1 direction 0 0 -1\n%s", cone)), 100), facing / 2, 1e-5);
}

static void a_listener_keeps_what_a_line_leaves_out(void **state) {
    (void)state;
    const take it = render("listener forward 0 0 1\nlistener 5 0 0\nplay level at 6 0 0");
    assert_true(left_at(it, 100) > 0.2 && right_at(it, 100) < 0.05);
    const take split = render("listener 99 0 0 number 1\nplay level at 100 0 0\n0.5 remove_listener 1");
    assert_true(right_at(split, 100) > 0.2 && right_at(split, 40000) < 0.01);
}

static void the_view_is_a_listener(void **state) {
    (void)state;
    const take it = render("listener 400 300 0 view 800 600 edge_gain 0.5 pan_width 0.5\nplay level at 800 300 0");
    assert_near(right_at(it, 100), 0.125, 1e-5);
    assert_near(left_at(it, 100), 0.0625, 1e-5);
}

static void sources_are_preloaded_and_unloaded(void **state) {
    (void)state;
    const take it = render("preload\npreload hum\nplay hum\n0.5 unload sounds");
    assert_near(left_at(it, 23999), 0.25, 1e-6);
    assert_in_range(it.frames, 24000, 26400);
}

static void sources_are_loaded_in_the_background(void **state) {
    (void)state;
    write_text(".", "mod/audio.xml", "<audio><group name='modded'><file>level</file></group></audio>");
    write_text(".", "flawed/audio.xml", "<audio><grop/></audio>");
    assert_int_equal(first_sound(render("0.1 load_in_background mod\n0.2 play modded")), 9600);
    render("load_in_background flawed\nunload flawed\nplay click");

    take it = RENDER("load_in_background mod\nload_in_background sounds\nload_in_background flawed", NULL);
    assert_int_equal(it.status, 1);
    assert_contains(it.err, "cannot hold <grop>");

    write_wav(".", "own/take.wav", 48000, 1, (const int16_t[]){1}, 1);
    write_text(".", "own/audio.xml", "<audio><group name='take'><file>take</file></group></audio>");
    it = RENDER("load_in_background own", "-o", "own/take.wav");
    assert_contains(it.err, "is an input of the scene");
    assert_int_equal(read_take("own/take.wav").frames, 1);
}

static void a_mix_in_waits_for_its_point(void **state) {
    (void)state;
    static const struct {
        const char *options;
        size_t frame;
    } cases[] = {{"", 72000},          {"lead 0", 24000},   {"cue verse", 120000},       {"cue 2 lead 0", 72000},
                 {"sync beat", 72000}, {"sync bar", 96000}, {"place 1000 pass 1", 97000}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const take it = render(text_of("play theme as bg\n0.1 mixin click into bg %s\n3 end", cases[i].options));
        assert_int_equal(first_sound(it), cases[i].frame);
    }
}

static void music_changes_and_stops_at_a_beat(void **state) {
    (void)state;
    assert_int_equal(first_sound(render("music theme\n0.1 music level sync beat\n1 end")), 24000);
    assert_int_equal(first_sound(render("music theme\n0.1 stop_music sync bar stinger click")), 96000);
    assert_near(left_at(render("music theme\n0.5 music level crossfade 0.5\n1.2 end"), 36000), 0.15, 0.03);
    const take it = render("play hum as s set tempo=60\n0.1 stop s sync beat over 0.1");
    assert_near(left_at(it, 47999), 0.25, 1e-6);
    assert_near((double)it.frames, 52800, 2);
}

static void a_stream_plays_what_is_pushed(void **state) {
    (void)state;
    const take it = render("stream s channels 1\npush ramp.wav into s first 1000 frames 9000\nfinish s");
    assert_near(left_at(it, 5000), 6000 / 32768.0, 1e-4);
    assert_near((double)it.frames, 9000, 100);
    assert_contains(RENDER("stream s\npush ramp.wav into s\n1 end", NULL).err, "no stream of 1 channels");
    assert_contains(RENDER("stream s channels 1 queue 0.1\npush level.wav into s\n1 end", NULL).err, "is full");
}

static void entities_sound_as_they_pass_marks(void **state) {
    (void)state;
    static const struct {
        const char *lines;
        size_t frame;
    } cases[] = {{"0.1 entity b frame 3\n0.1 animate\n0.2 entity b frame 5", 9600},
                 {"forget a\n0.2 entity b frame 5", 9600},
                 {"0.2 entity b frame 5\n0.2 forget b", 14400},
                 {"0.2 entity b frame 5 hidden yes", 14400},
                 {"0.1 entity b frame 5\n0.1 catch_up", 14400}};
    const char *two = "entity a 0 0 -1 animation chop\nentity b 0 0 -1 animation chop\nanimate";
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_int_equal(first_sound(render(text_of("%s\n%s\n0.2 animate\n0.3 end", two, cases[i].lines))),
                         cases[i].frame);
    const take delayed = render("animator delay=0.1\nentity a animation chop fraction 0\nanimate\n"
                                "0.1 entity a fraction 0.5\n0.1 animate");
    assert_int_equal(first_sound(delayed), 9600);
}

static void sounds_are_added_asked_about_and_removed(void **state) {
    (void)state;
    assert_same_samples(render("add_sound own sounds/ramp.wav\nexpect_name own length 0.5\nplay own"),
                        render("play ramp.ogg"));
    write_text(".", "bare.pcm", "\xA0\x60\xA0\x60");
    const take bare = render("add_sound own bare.pcm format u8 channels 2\nplay own set looping=yes\n"
                             "0.1 remove_sound own\n0.1 expect_name own exists no");
    assert_near(left_at(bare, 4000), 0.25, 1e-6);
    assert_near(right_at(bare, 4000), -0.25, 1e-6);
    assert_contains(RENDER("expect_name level length 2", NULL).err, "\"level\" lasts 1 s, and not 2");
    assert_contains(RENDER("expect_name lost", NULL).err, "there is no group or audio file \"lost\"");
}

static void sets_are_held_weighed_and_released(void **state) {
    (void)state;
    assert_int_equal(render("hold farm level ra*\nexpect_cost 150000 level ramp\nplay ramp\n0.1 release farm").frames,
                     24000);
    assert_contains(RENDER("expect_cost 140000 level ramp", NULL).err, "bytes, which is over 140000");
    assert_contains(RENDER("hold farm level\nrelease farm\nrelease farm", NULL).err,
                    "4:1: error: no set \"farm\" is held");
}

static void a_stream_takes_each_format_and_a_flush(void **state) {
    (void)state;
    const take it = render("stream s channels 1\npush ramp.wav into s format u8\n"
                           "0.1 flush s\n0.1 push ramp.wav into s first 1001 format s16\n0.1 finish s");
    assert_near(left_at(it, 1000), 1024 / 32768.0, 1e-6);
    assert_near(left_at(it, 6800), 3001 / 32768.0, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(play_takes_its_options),
        cmocka_unit_test(conditions_come_from_the_engine_the_emitter_and_the_line),
        cmocka_unit_test(controls_reach_each_kind_of_target),
        cmocka_unit_test(a_layer_has_its_own_gain),
        cmocka_unit_test(seek_pitch_and_volume),
        cmocka_unit_test(emitters_move_and_are_destroyed),
        cmocka_unit_test(an_emitter_has_a_velocity_and_a_direction),
        cmocka_unit_test(a_listener_keeps_what_a_line_leaves_out),
        cmocka_unit_test(the_view_is_a_listener),
        cmocka_unit_test(sources_are_preloaded_and_unloaded),
        cmocka_unit_test(sources_are_loaded_in_the_background),
        cmocka_unit_test(a_mix_in_waits_for_its_point),
        cmocka_unit_test(music_changes_and_stops_at_a_beat),
        cmocka_unit_test(a_stream_plays_what_is_pushed),
        cmocka_unit_test(entities_sound_as_they_pass_marks),
        cmocka_unit_test(sounds_are_added_asked_about_and_removed),
        cmocka_unit_test(sets_are_held_weighed_and_released),
        cmocka_unit_test(a_stream_takes_each_format_and_a_flush),
    };
    return cmocka_run_group_tests(tests, enter_stage, NULL);
}
