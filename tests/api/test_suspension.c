/* tocsin_suspend and tocsin_resume. tests/device has the device's part, and tests/movie the movies'. */
#include "base/thread.h"
#include "engine/variants.h"
#include "tocsin/scene.h"

enum {
    FADE_FRAMES = 240,
    SUSPEND_FRAME = 8000,
    GAP_FRAMES = 96000,
    GAME_FRAMES = 56000,
};

/* Much that has a place to hold: a tail, a ramp, a fade, a scheduled play, a timer, a cooldown and a pause. */
static void begin_game(void) {
    variant_open("<bus name='hall'><reverb/></bus>"
                 "<group name='wet' class='v' send='hall:1'><file>x.wav</file></group>"
                 "<group name='drips' class='v' looping='yes'><layer every='0.2..0.3' looping='no' play='y'/></group>"
                 "<group name='rare' class='v' cooldown='0.9'><file>z.wav</file></group>");
    PLAY("wet");
    PLAY("drips");
    PLAY("rare");
    PLAY("tone.wav", .properties = "bus=interface");
    PLAY("z", .frame = 20000);
    assert_ok(tocsin_set_gain(rig.engine, tocsin_on_sound(PLAY("one")), 0, 0.8F, TOCSIN_NOW));
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_sound(PLAY("noise.wav")), true, TOCSIN_NOW));
    rig_run(SUSPEND_FRAME);
}

static void end_game(int64_t gap_frames) {
    rig_run(gap_frames + 40000);
    assert_int_equal(PLAY("rare").id, 0);
    rig_run(gap_frames + GAME_FRAMES);
}

static void the_run_is_that_of_a_game_that_never_stopped_with_a_gap_in_it(void **state) {
    (void)state;
    begin_game();
    rig_run(SUSPEND_FRAME + FADE_FRAMES);
    end_game(0);
    tocsin_event events[64];
    const size_t event_count = rig.event_count;
    assert_in_range(event_count, 10, COUNT(events));
    memcpy(events, rig.events, event_count * sizeof *events);
    float *unbroken = rig_take();

    begin_game();
    tocsin_suspend(rig.engine);
    tocsin_suspend(rig.engine);
    assert_true(tocsin_get_clock(rig.engine).suspended && !tocsin_get_clock(rig.engine).faded_out);
    rig.block_frames = 100;
    rig_run(SUSPEND_FRAME + FADE_FRAMES + GAP_FRAMES);
    const tocsin_clock clock = tocsin_get_clock(rig.engine);
    assert_true(clock.faded_out && clock.suspensions == 1 && clock.rendered_frame == SUSPEND_FRAME + FADE_FRAMES);
    tocsin_resume(rig.engine);
    end_game(GAP_FRAMES);

    assert_level(SUSPEND_FRAME + FADE_FRAMES, SUSPEND_FRAME + FADE_FRAMES + GAP_FRAMES, 0);
    for (int64_t frame = 0; frame < GAME_FRAMES; frame++) {
        const int64_t past = frame + 1 - (SUSPEND_FRAME + FADE_FRAMES);
        const double gain = fmin(fabs((double)past) / FADE_FRAMES, 1);
        for (uint32_t channel = 0; channel < 2; channel++)
            assert_near(rig_sample(frame + (past > 0 ? GAP_FRAMES : 0), channel), unbroken[2 * frame + channel] * gain,
                        1e-6);
    }
    free(unbroken);
    assert_int_equal(rig.event_count, event_count);
    for (size_t i = 0; i < event_count; i++) {
        assert_int_equal(rig.events[i].kind, events[i].kind);
        assert_int_equal(rig.events[i].frame, events[i].frame);
    }
}

static bool is_paused(tocsin_target target) {
    tocsin_target_status status;
    assert_true(tocsin_get_target_status(rig.engine, target, &status));
    return status.paused;
}

static void the_game_s_pauses_stay_and_calls_meanwhile_are_heard_afterwards(void **state) {
    (void)state;
    variant_open("");
    const tocsin_sound held = PLAY("level.wav"), stopped = PLAY("level.wav", .properties = "bus=interface");
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_bus("sound"), true, TOCSIN_NOW));
    rig_run(1000);
    tocsin_suspend(rig.engine);
    rig_run(2000);
    assert_false(is_paused(tocsin_on_sound(held)) || is_paused(tocsin_on_bus("master")));
    assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(stopped), 0, TOCSIN_NOW));
    PLAY("one", .properties = "bus=interface looping=yes", .gain = 0.5F);
    rig_run(3 * SECOND);
    assert_level(1240, 3 * SECOND, 0);
    assert_int_equal(tocsin_get_stats(rig.engine).endless_sounds, 3);
    tocsin_resume(rig.engine);
    tocsin_resume(rig.engine);
    rig_run(3 * SECOND + 9000);
    assert_heard(3 * SECOND + 3000, rig.frame, RIG_LEVEL / 2);
    assert_true(is_paused(tocsin_on_bus("sound")) && tocsin_is_playing(rig.engine, held));
    assert_false(tocsin_is_playing(rig.engine, stopped));
}

static const char background_sounds[] =
    "<group name='step' pitch='0.9..1.1'><file>a</file><file>b</file></group>"
    "<group name='hum'><layer><file>silence</file></layer><layer><file looping='yes'>silence</file></layer></group>"
    "<group name='machine'><layer play='hum'/></group>"
    "<group name='line' class='narration'><file>silence</file></group>"
    "<playlist name='radio'><file>silence</file></playlist>"
    "<actor name='guard'><on action='walk' play='step'/><on action='walk' play='step'/><on action='idle' play='hum'/>"
    "</actor>";

static void one_shots_of_the_background_are_dropped_at_once_and_the_rest_wait(void **state) {
    (void)state;
    rig_open(background_sounds);
    tocsin_set_latency(rig.engine, 1024);
    rig_run(2000);
    tocsin_suspend(rig.engine);
    const tocsin_name_id step = tocsin_find_name(rig.engine, "step");
    for (size_t turn = 1; turn <= 50; turn++) {
        assert_int_equal(PLAY("step").id | PLAY("a.wav", .frame = 9000).id |
                             PLAY("hum", .properties = "looping=no").id | tocsin_play_id(rig.engine, step, NULL).id |
                             tocsin_play_action(rig.engine, "guard", "walk", NULL).id,
                         0);
        rig_run(rig.frame + 800);
        assert_int_equal(rig_drops(TOCSIN_REASON_EXPIRED), 5 * turn);
    }
    assert_int_equal(PLAY("step", .gain = -1).id, 0);
    rig_expect("a gain");
    const tocsin_sound waiting[] = {PLAY("machine"),
                                    PLAY("line"),
                                    PLAY("radio"),
                                    PLAY("silence.wav", .properties = "bus=music"),
                                    PLAY("silence.wav", .properties = "loops=2"),
                                    tocsin_play_action(rig.engine, "guard", "idle", NULL)};
    tocsin_resume(rig.engine);
    rig_run(rig.frame + 9000);
    assert_level(0, rig.frame, 0);
    assert_int_equal(rig_drops(TOCSIN_REASON_INVALID), 1);
    for (size_t i = 0; i < COUNT(waiting); i++)
        assert_true(tocsin_is_playing(rig.engine, waiting[i]));
}

static void what_a_game_starts_and_stops_in_the_background_does_not_pile_up(void **state) {
    (void)state;
    variant_open("");
    const tocsin_target moved = tocsin_on_sound(PLAY("one", .properties = "looping=yes"));
    rig_run(1000);
    tocsin_suspend(rig.engine);
    rig_run(2000);
    for (int turn = 0; turn < 300; turn++) {
        assert_ok(tocsin_set_properties(rig.engine, moved, turn % 2 ? "bus=effects" : "bus=interface"));
        if (turn % 3 == 0)
            assert_true(tocsin_keep_playing(rig.engine, "x", NULL, 0).id);
        rig_update();
        const tocsin_stats stats = tocsin_get_stats(rig.engine);
        assert_true(stats.sounds <= 2 && stats.streams <= 4 && stats.virtual_voices <= 4);
    }
    tocsin_resume(rig.engine);
    rig_run(9000);
    assert_heard(2000 + FADE_FRAMES, 9000, RIG_LEVEL);
    assert_int_equal(starts_of("x.wav"), 0);
}

static void a_change_of_mind_within_the_fade_makes_no_click_on_any_output(void **state) {
    (void)state;
    for (tocsin_output output = TOCSIN_OUTPUT_STEREO; output <= TOCSIN_OUTPUT_HEADPHONES; output++) {
        tocsin_engine_desc desc = rig_defaults();
        desc.output = output;
        rig_open_with(desc, "");
        PLAY("level.wav");
        rig_run(2000);
        const double level = rig_left(1999);
        for (int turn = 0; turn < 12; turn++) {
            (turn % 2 ? tocsin_resume : tocsin_suspend)(rig.engine);
            rig_run(rig.frame + (turn % 2 ? 70 : 110));
        }
        rig_run(4000);
        assert_true(level > 0.1 && rig_peak(2000, 4000) <= level && rig_left(3999) == level);
        assert_true(rig_step(2000, 4000) < 1.01 * level / FADE_FRAMES);
    }
}

static void no_time_passes_by_the_wall_clock(void **state) {
    (void)state;
    rig_open_with(tocsin_engine_defaults(), "");
    const tocsin_sound sound = PLAY("level.wav", .properties = "looping=yes");
    while (!tocsin_get_clock(rig.engine).wall_clock) {
        rig_update();
        tocsin_sleep_ms(5);
    }
    tocsin_suspend(rig.engine);
    const tocsin_clock asleep = tocsin_get_clock(rig.engine);
    assert_true(asleep.faded_out);
    tocsin_sleep_ms(50);
    rig_update();
    assert_int_equal(tocsin_get_clock(rig.engine).rendered_frame, asleep.rendered_frame);

    const double resumed_seconds = tocsin_wall_seconds();
    tocsin_resume(rig.engine);
    tocsin_sleep_ms(10);
    rig_update();
    const double passed_seconds = (double)(tocsin_get_clock(rig.engine).rendered_frame - asleep.rendered_frame) / 48000;
    assert_true(passed_seconds > 0 && passed_seconds <= tocsin_wall_seconds() - resumed_seconds);
    assert_true(tocsin_is_playing(rig.engine, sound));
}

/* As on a phone, where the system may end a game that is in the background. */
static void a_state_that_is_saved_in_the_background_goes_on_in_a_new_engine(void **state) {
    (void)state;
    rig_open("");
    const tocsin_sound sound = PLAY("count.wav");
    assert_ok(tocsin_set_conditions(rig.engine, "season=winter"));
    rig_run(4000);
    tocsin_suspend(rig.engine);
    rig_run(20000);
    const void *data = NULL;
    size_t bytes = 0;
    assert_ok(tocsin_save_state(rig.engine, &data, &bytes));
    void *saved = memcpy(malloc(bytes), data, bytes);

    rig_open("");
    assert_ok(tocsin_restore_state(rig.engine, saved, bytes));
    free(saved);
    rig_run(2000);
    char season[16];
    tocsin_get_condition(rig.engine, (tocsin_emitter){0}, "season", season, sizeof season);
    assert_string_equal(season, "winter");
    assert_true(tocsin_is_playing(rig.engine, sound) && !tocsin_get_clock(rig.engine).suspended);
    assert_near(rig_count(1000), 4000 + FADE_FRAMES + tocsin_get_clock(rig.engine).lookahead_frames + 1000, 0.01);
}

static tocsin_scene_status run_scene(tocsin_scene_desc desc) {
    tocsin_scene *scene = NULL;
    tocsin_scene_status status;
    assert_ok(tocsin_scene_open(rig.engine, &desc, &scene));
    while ((status = tocsin_scene_step(scene)).state == TOCSIN_SCENE_RUNNING) {
        float *samples = realloc(rig.samples, (size_t)(rig.frame + 800) * 2 * sizeof *samples);
        assert_non_null(samples);
        rig.samples = samples;
        tocsin_render(rig.engine, samples + 2 * rig.frame, status.step_frames);
        rig.frame += (int64_t)status.step_frames;
    }
    tocsin_scene_close(scene);
    return status;
}

static void a_scene_keeps_its_times_through_a_suspension(void **state) {
    (void)state;
    tocsin_scene_desc desc = tocsin_scene_defaults();
    desc.text = "0 play count.wav\n0.1 suspend\n1.1 wake\n2 play a.wav\n";
    rig_open("");
    const tocsin_scene_status status = run_scene(desc);
    assert_ok(status.result);
    assert_int_equal(status.length_frames, 2 * SECOND + 4800);
    assert_level(4800 + FADE_FRAMES, SECOND + 4700, 0);
    assert_near(rig_count(SECOND + 10000), 10000 + FADE_FRAMES, 0);
    assert_level(2 * SECOND - 1000, 2 * SECOND, 0);
    assert_level(2 * SECOND, 2 * SECOND + 4800, RIG_A);

    desc.text = "0 play count.wav\n0.1 suspend\n";
    rig_open("");
    assert_int_equal(run_scene(desc).state, TOCSIN_SCENE_FAILED);
    rig_expect("the scene never ends");
}

static void a_recording_replays_the_run_without_its_gap(void **state) {
    (void)state;
    char path[512];
    snprintf(path, sizeof path, "%s/game.scene", make_folder());
    rig_open_recording(rig_defaults(), background_sounds, path);
    PLAY("count.wav");
    rig_run(4000);
    tocsin_suspend(rig.engine);
    rig_run(20000);
    PLAY("a.wav", .properties = "bus=music");
    /* Those that are dropped must leave the random choices of the later one as they are. */
    PLAY("step");
    tocsin_play_action(rig.engine, "guard", "walk", NULL);
    tocsin_resume(rig.engine);
    PLAY("step");
    rig_run(30000);
    float *recorded = rig_take();

    tocsin_scene_desc desc = tocsin_scene_defaults();
    desc.path = path;
    rig_open(background_sounds);
    assert_ok(run_scene(desc).result);
    const int64_t gap_frames = 16000 - FADE_FRAMES;
    assert_true(rig.frame >= 30000 - gap_frames);
    for (int64_t frame = 0; frame < 30000 - gap_frames; frame++)
        if (frame < 4000 || frame >= 4000 + 2 * FADE_FRAMES)
            assert_near(rig_left(frame), recorded[2 * (frame < 4000 ? frame : frame + gap_frames)], 0);
    free(recorded);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(one_shots_of_the_background_are_dropped_at_once_and_the_rest_wait),
        RIG_TEST(a_change_of_mind_within_the_fade_makes_no_click_on_any_output),
        RIG_TEST(no_time_passes_by_the_wall_clock),
        RIG_TEST(a_state_that_is_saved_in_the_background_goes_on_in_a_new_engine),
        RIG_TEST(a_scene_keeps_its_times_through_a_suspension),
        RIG_TEST(a_recording_replays_the_run_without_its_gap),
    };
    const struct CMUnitTest of_voices[] = {
        RIG_TEST(the_run_is_that_of_a_game_that_never_stopped_with_a_gap_in_it),
        RIG_TEST(what_a_game_starts_and_stops_in_the_background_does_not_pile_up),
        RIG_TEST(the_game_s_pauses_stay_and_calls_meanwhile_are_heard_afterwards),
    };
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    return failed + RUN_IN_EACH_VARIANT(of_voices, argc, argv);
}
