/* Loops that last only while the game goes on naming them, on each path of a voice. */
#include "variants.h"

#include "tocsin/scene.h"

#define UPDATE_FRAMES INT64_C(800)

static void next_frame(void) {
    const int64_t first = rig.frame;
    /* rig_run would update twice, and so leave the loops unnamed in between. */
    rig_update();
    rig.frame += UPDATE_FRAMES;
    float *samples = realloc(rig.samples, (size_t)rig.frame * rig.channels * sizeof *samples);
    assert_non_null(samples);
    rig.samples = samples;
    tocsin_render(rig.engine, samples + first * rig.channels, UPDATE_FRAMES);
}

static tocsin_sound keep(const char *name, const tocsin_play_desc *desc) {
    return tocsin_keep_playing(rig.engine, name, desc, 0);
}

static int64_t now(void) {
    return tocsin_get_clock(rig.engine).earliest_frame;
}

static void it_plays_while_it_is_named(void **state) {
    (void)state;
    variant_open("");
    const int64_t first = now();
    const tocsin_sound sound = keep("z", NULL);
    for (int i = 0; i < 20; i++) {
        assert_int_equal(keep("z", NULL).id, sound.id);
        next_frame();
    }
    const int64_t end = now();
    rig_run(rig.frame + 2000);
    assert_heard(first, end, RIG_C);
    assert_true(rig_step(end - 10, rig.frame) < 1.1 * RIG_C / SHORTEST_FADE_FRAMES);
    assert_level(end + SHORTEST_FADE_FRAMES, rig.frame, 0);
    assert_int_equal(rig_events(TOCSIN_EVENT_START), 1);
    assert_int_equal(end_of(sound)->reason, TOCSIN_REASON_STOPPED);
    assert_int_not_equal(keep("z", NULL).id, sound.id);
}

static void a_grace_time_bridges_the_updates_between_namings(void **state) {
    (void)state;
    variant_open("<group name='hum' class='v' loops='2' stop_sound='tail'><file>z</file></group>"
                 "<group name='tail'><file>x</file></group>");
    tocsin_sound sound = {0};
    int64_t named = 0;
    for (int i = 0; i < 6; i++) {
        named = now();
        sound = tocsin_keep_playing(rig.engine, "hum", NULL, 0.05F);
        rig_run(rig.frame + 2 * UPDATE_FRAMES);
    }
    rig_run(SECOND / 2);
    assert_string_equal(rig_started(), "zx");
    assert_heard(200, named + 2400, RIG_C);
    assert_frame(start_frame("x.wav", 0), named + 2400);
    assert_false(tocsin_is_playing(rig.engine, sound));
}

static void a_name_an_emitter_and_a_value_tell_loops_apart(void **state) {
    (void)state;
    variant_open("");
    tocsin_play_desc on_emitter = tocsin_play_defaults(), valued = on_emitter;
    on_emitter.emitter = tocsin_emitter_create(rig.engine, (tocsin_vec3){0});
    valued.user_value = 7;
    for (int i = 0; i < 10; i++) {
        keep("x", NULL);
        keep("X", NULL);
        keep("y", NULL);
        keep("x", &on_emitter);
        if (i < 5)
            keep("x", &valued);
        next_frame();
    }
    assert_heard(200, 5 * UPDATE_FRAMES, 3 * RIG_A + RIG_B);
    assert_heard(6 * UPDATE_FRAMES, rig.frame, 2 * RIG_A + RIG_B);
    assert_int_equal(rig_events(TOCSIN_EVENT_START), 4);
    assert_int_equal(rig_events(TOCSIN_EVENT_END), 1);
    assert_int_equal(rig_event(TOCSIN_EVENT_END, 0)->user_value, 7);
}

static void it_follows_its_description_as_a_play_follows_the_controls(void **state) {
    (void)state;
    float *controlled = NULL;
    for (int is_kept = 0; is_kept < 2; is_kept++) {
        variant_write("ramp.wav", SECOND / 10, 0, 0.2);
        variant_open("<group name='ramp' class='v' positioned='yes'><file>ramp</file></group>");
        const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, (tocsin_vec3){-2, 0, -1});
        const tocsin_target target = tocsin_on_sound(
            is_kept ? (tocsin_sound){0} : PLAY("ramp", .emitter = emitter, .properties = "looping=yes"));
        for (int i = 0; i < 20; i++) {
            tocsin_play_desc desc = tocsin_play_defaults();
            const tocsin_vec3 position = {-2 + (float)i / 4, 0, -1};
            desc.position = &position;
            desc.gain = 1 - (float)i / 40;
            desc.pitch = 1 + (float)i / 100;
            desc.properties = i < 10 ? NULL : "near=3";
            if (is_kept) {
                keep("ramp", &desc);
            } else if (i) {
                tocsin_emitter_move(rig.engine, emitter, position);
                assert_ok(tocsin_set_gain(rig.engine, target, desc.gain, 0, TOCSIN_NOW));
                assert_ok(tocsin_set_pitch(rig.engine, target, desc.pitch, 0, TOCSIN_NOW));
                assert_ok(tocsin_set_properties(rig.engine, target, desc.properties));
            }
            next_frame();
        }
        assert_int_equal(rig_peak(0, rig.frame) > 0.01, !variant.is_virtual);
        controlled = is_kept ? controlled : rig_take();
    }
    assert_same_samples(controlled, 0);
}

static void it_outlasts_a_pause_and_a_reload_and_starts_again_after_a_stop(void **state) {
    (void)state;
    variant_open("");
    const tocsin_sound sound = keep("z", NULL);
    for (int i = 0; i < 20; i++) {
        if (i == 3 || i == 6)
            assert_ok(tocsin_set_paused(rig.engine, tocsin_on_sound(sound), i == 3, TOCSIN_NOW));
        if (i == 9)
            assert_ok(tocsin_define(rig.engine, "more", "<group name='other'><file>x</file></group>"));
        if (i == 15)
            assert_ok(tocsin_stop(rig.engine, tocsin_on_bus("master"), 0, TOCSIN_NOW));
        assert_int_equal(keep("z", NULL).id == sound.id, i < 15);
        next_frame();
    }
    assert_level(4 * UPDATE_FRAMES, 6 * UPDATE_FRAMES, 0);
    assert_heard(7 * UPDATE_FRAMES, 15 * UPDATE_FRAMES, RIG_C);
    assert_heard(16 * UPDATE_FRAMES, rig.frame, RIG_C);
    assert_int_equal(rig_events(TOCSIN_EVENT_START), 2);
}

static void at_a_limit_the_others_wait_for_room(void **state) {
    (void)state;
    variant_open("<group name='torch' class='v' limit='2'><file>x</file></group>");
    tocsin_play_desc desc = tocsin_play_defaults();
    for (int i = 0; i < 15; i++) {
        for (desc.user_value = i < 5 ? 1 : 2; desc.user_value <= 3; desc.user_value++)
            keep("torch", &desc);
        tocsin_play_desc greater = desc;
        greater.properties = "priority=70";
        if (i >= 10)
            keep("torch", &greater);
        next_frame();
    }
    assert_int_equal(rig_events(TOCSIN_EVENT_START), 4);
    for (size_t i = 0; i < 4; i++)
        assert_int_equal(rig_event(TOCSIN_EVENT_START, i)->user_value, i + 1);
    assert_heard(200, 5 * UPDATE_FRAMES, 2 * RIG_A);
    assert_heard(11 * UPDATE_FRAMES, rig.frame, 2 * RIG_A);
}

static void a_mistake_is_refused_as_in_a_play(void **state) {
    (void)state;
    variant_open("");
    tocsin_play_desc desc = tocsin_play_defaults();
    assert_int_equal(keep("nothing", NULL).id, 0);
    rig_expect("nothing");
    assert_int_equal(tocsin_keep_playing(rig.engine, "x", NULL, NAN).id, 0);
    rig_expect("a grace time");
    desc.properties = "pan";
    assert_int_equal(keep("x", &desc).id, 0);
    rig_expect("in the properties \"pan\"");
    desc.properties = NULL;
    desc.emitter = tocsin_emitter_create(rig.engine, (tocsin_vec3){0});
    const tocsin_sound sound = keep("x", &desc);
    next_frame();
    tocsin_emitter_destroy(rig.engine, desc.emitter);
    assert_int_equal(keep("x", &desc).id, 0);
    rig_run(3000);
    assert_int_equal(rig_drops(TOCSIN_REASON_INVALID), 2);
    assert_int_equal(rig_drops(TOCSIN_REASON_EMITTER), 1);
    assert_false(tocsin_is_playing(rig.engine, sound));
}

static void a_scene_keeps_and_changes_a_loop(void **state) {
    (void)state;
    variant_open("");
    tocsin_scene_desc desc = tocsin_scene_defaults();
    desc.text = "0 keep z grace 0.2 user 5 as hum\n0.1 keep z grace 0.2 user 5\n0.15 set hum pan=0.5\n"
                "0.2 user_value hum 18446744073709551615\n";
    tocsin_scene *scene = NULL;
    assert_ok(tocsin_scene_open(rig.engine, &desc, &scene));
    static float samples[2 * SECOND];
    uint64_t last_value = 0;
    tocsin_scene_status status;
    for (size_t frame = 0, count = 0;; frame += status.step_frames) {
        status = tocsin_scene_step(scene);
        const tocsin_event *events = tocsin_get_events(rig.engine, &count);
        last_value = count ? events[count - 1].user_value : last_value;
        if (status.state != TOCSIN_SCENE_RUNNING)
            break;
        assert_true(frame + status.step_frames <= SECOND);
        tocsin_render(rig.engine, samples + 2 * frame, status.step_frames);
    }
    tocsin_scene_close(scene);
    assert_ok(status.result);
    assert_near((double)status.length_frames, 0.3 * SECOND, 2 * UPDATE_FRAMES);
    assert_near(samples[2 * (SECOND / 8)], variant.is_virtual ? 0 : RIG_C, 1e-3);
    assert_near(samples[2 * (SECOND / 4)], variant.is_virtual ? 0 : RIG_C / 2, 1e-3);
    assert_true(last_value == UINT64_MAX);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(it_plays_while_it_is_named),
        RIG_TEST(a_grace_time_bridges_the_updates_between_namings),
        RIG_TEST(a_name_an_emitter_and_a_value_tell_loops_apart),
        RIG_TEST(it_follows_its_description_as_a_play_follows_the_controls),
        RIG_TEST(it_outlasts_a_pause_and_a_reload_and_starts_again_after_a_stop),
        RIG_TEST(at_a_limit_the_others_wait_for_room),
        RIG_TEST(a_mistake_is_refused_as_in_a_play),
        RIG_TEST(a_scene_keeps_and_changes_a_loop),
    };
    return RUN_IN_EACH_VARIANT(tests, count, arguments);
}
