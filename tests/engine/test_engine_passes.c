/* Loops with a number of passes, and turning a loop off and on as it plays, on each path of a voice. */
#include "variants.h"

#define TENTH (SECOND / 10)

static void set(tocsin_sound sound, const char *properties) {
    assert_ok(tocsin_set_properties(rig.engine, tocsin_on_sound(sound), properties));
}

/* The time in a file, as the XML spells it, that is heard so many frames in. */
static const char *at(int64_t frames) {
    return text_of("%lldf", (long long)(frames * variant.pitch * variant.rate_hz / SECOND));
}

/* `slope` rises through three tenths of a second, of which the second is its loop. */
static void open_slope(const char *inside) {
    variant_write("slope.wav", 3 * TENTH, 0, 0.3);
    variant_open(text_of("<group name='slope' class='v' loop_start='%s' loop_end='%s'><file>slope %s</file></group>",
                         at(TENTH), at(2 * TENTH), inside));
}

#define assert_slope(frame, frame_in_file)                                                                             \
    assert_near(rig_left(frame), variant.is_virtual ? 0 : (double)(frame_in_file) / SECOND, 5e-4)

static void loops_counts_passes(void **state) {
    (void)state;
    for (int passes = 1; passes <= 3; passes++) {
        variant_open(text_of("<group name='counted' class='v' loops='%d'><file>z</file></group>", passes));
        const tocsin_sound sounds[] = {PLAY("counted", .frame = 1000),
                                       PLAY("x", .frame = 1000, .properties = text_of("loops=%d", passes))};
        rig_run(2000);
        assert_int_equal(tocsin_get_stats(rig.engine).endless_sounds, 0);
        rig_run(5 * TENTH);
        assert_heard(1000, 1000 + passes * TENTH, RIG_A + RIG_C);
        assert_level(1000 + passes * TENTH + RINGING_FRAMES, rig.frame, 0);
        assert_int_equal(rig_events(TOCSIN_EVENT_LOOP), 2 * (passes - 1));
        for (size_t i = 0; i < COUNT(sounds); i++) {
            assert_frame(end_of(sounds[i])->frame, 1000 + passes * TENTH);
            assert_int_equal(end_of(sounds[i])->reason, TOCSIN_REASON_NONE);
        }
    }
}

static void the_last_pass_runs_on_to_the_end_of_the_file(void **state) {
    (void)state;
    open_slope(text_of("<cue id='1' at='%s'/><cue id='2' at='%s'/>", at(TENTH + 600), at(2 * TENTH + 600)));
    const tocsin_sound sound = PLAY("slope", .frame = 1000, .properties = "loops=3");
    rig_run(1000 + 4 * TENTH + 2400);
    tocsin_position position;
    assert_true(tocsin_get_position(rig.engine, sound, &position));
    assert_int_equal(position.pass, 2);
    assert_near(position.seconds / variant.pitch, 0.25, 0.003);
    rig_run(6 * TENTH);
    const int64_t tenths_in_file[] = {0, 1, 1, 1, 2};
    for (int64_t i = 0; i < 5; i++)
        for (int64_t frame = 200; frame < TENTH - 200; frame += 50)
            assert_slope(1000 + i * TENTH + frame, tenths_in_file[i] * TENTH + frame);
    assert_frame(end_of(sound)->frame, 1000 + 5 * TENTH);
    assert_int_equal(rig_events(TOCSIN_EVENT_CUE), 4);
    for (size_t i = 0; i < 4; i++) {
        assert_int_equal(rig_event(TOCSIN_EVENT_CUE, i)->cue_id, i < 3 ? 1 : 2);
        assert_frame(rig_event(TOCSIN_EVENT_CUE, i)->frame, 1600 + (int64_t)(i + 1) * TENTH);
    }
}

static void turning_looping_off_finishes_the_pass(void **state) {
    (void)state;
    const int64_t frames[] = {300, TENTH - 100, TENTH + 1, 2 * TENTH + 2000, 3 * TENTH - 30};
    for (size_t i = 0; i < COUNT(frames); i++) {
        variant_open("");
        const tocsin_sound sound = PLAY("z", .frame = 1000, .properties = "looping=yes");
        run_until_now_is(1000 + frames[i]);
        set(sound, "looping=no");
        rig_run(5 * TENTH);
        const int64_t passes = frames[i] / TENTH + 1;
        assert_heard(1000, 1000 + passes * TENTH, RIG_C);
        assert_level(1000 + passes * TENTH + RINGING_FRAMES, rig.frame, 0);
        assert_frame(end_of(sound)->frame, 1000 + passes * TENTH);
        assert_int_equal(end_of(sound)->reason, TOCSIN_REASON_NONE);
        assert_int_equal(rig_events(TOCSIN_EVENT_START), 1);
        assert_int_equal(rig_events(TOCSIN_EVENT_LOOP), passes - 1);
    }
}

static void a_loop_that_is_turned_off_plays_its_tail(void **state) {
    (void)state;
    open_slope("");
    const tocsin_sound sound = PLAY("slope", .frame = 1000, .properties = "looping=yes");
    run_until_now_is(3 * TENTH);
    set(sound, "looping=no");
    rig_run(6 * TENTH);
    for (int64_t frame = 2 * TENTH + 200; frame < 4 * TENTH - 200; frame++)
        assert_slope(1000 + frame, frame - TENTH);
    assert_frame(end_of(sound)->frame, 1000 + 4 * TENTH);
}

static void turning_looping_on_leaves_no_gap(void **state) {
    (void)state;
    const int64_t frames[] = {-500, 2000, TENTH - 200, TENTH - 60};
    for (size_t i = 0; i < COUNT(frames); i++) {
        variant_open("");
        const tocsin_sound sound = PLAY("z", .frame = 1000);
        run_until_now_is(1000 + frames[i]);
        set(sound, "looping=yes");
        rig_run(4 * TENTH);
        assert_heard(1000, rig.frame, RIG_C);
        assert_int_equal(rig_events(TOCSIN_EVENT_START), 1);
        assert_int_equal(rig_events(TOCSIN_EVENT_LOOP), 3);
        assert_int_equal(tocsin_get_stats(rig.engine).endless_sounds, 1);
    }
}

static void a_new_number_of_passes_counts_from_the_start(void **state) {
    (void)state;
    const struct {
        const char *first, *then;
        int64_t passes;
    } cases[] = {{"looping=yes", "loops=5", 5}, {"looping=yes", "loops=1", 3}, {"loops=3", "loops=4", 4},
                 {"loops=9", "looping=no", 3},  {"loops=4", "gain=1", 4},      {"loops=3", "loops=none", 0}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        variant_open("");
        const tocsin_sound sound = PLAY("z", .frame = 1000, .properties = cases[i].first);
        run_until_now_is(1000 + 2 * TENTH + 2000);
        set(sound, cases[i].then);
        rig_run(7 * TENTH);
        if (cases[i].passes)
            assert_frame(end_of(sound)->frame, 1000 + cases[i].passes * TENTH);
        assert_int_equal(tocsin_is_playing(rig.engine, sound), !cases[i].passes);
    }
}

static void an_offset_counts_the_passes_that_it_skips(void **state) {
    (void)state;
    variant_open("");
    const tocsin_sound sound =
        PLAY("z", .frame = 1000, .offset_seconds = 0.25 * variant.pitch, .properties = "looping=yes");
    set(sound, "looping=no");
    rig_run(2 * TENTH);
    assert_heard(1000 + SHORTEST_FADE_FRAMES, 1000 + TENTH / 2, RIG_C);
    const int64_t end_frame = 1000 + TENTH / 2;
    assert_frame(end_of(sound)->frame, end_frame);
}

static void a_pause_a_seek_and_a_reload_keep_the_count(void **state) {
    (void)state;
    variant_open("");
    const tocsin_sound sound = PLAY("z", .frame = 1000, .properties = "loops=4");
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_sound(sound), true, 3000));
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_sound(sound), false, 4000));
    run_until_now_is(2000 + TENTH + 3000);
    assert_ok(tocsin_seek(rig.engine, tocsin_on_sound(sound), 0, TOCSIN_NOW));
    run_until_now_is(5000 + 2 * TENTH + 1000);
    assert_ok(tocsin_define(rig.engine, "more", "<group name='other'><file>x</file></group>"));
    rig_run(7 * TENTH);
    assert_frame(end_of(sound)->frame, 5000 + 4 * TENTH);
    assert_int_equal(rig_events(TOCSIN_EVENT_LOOP), 3);
    assert_int_equal(rig_event(TOCSIN_EVENT_LOOP, 2)->pass, 3);
}

static void a_loop_that_is_turned_off_in_a_pause_finishes_afterwards(void **state) {
    (void)state;
    variant_open("");
    const tocsin_sound sound = PLAY("z", .frame = 1000, .properties = "looping=yes");
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_sound(sound), true, 2 * TENTH));
    rig_run(3 * TENTH);
    set(sound, "looping=no");
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_sound(sound), false, 4 * TENTH));
    rig_run(6 * TENTH);
    assert_level(2 * TENTH + SHORTEST_FADE_FRAMES, 4 * TENTH, 0);
    assert_heard(4 * TENTH + SHORTEST_FADE_FRAMES, 4 * TENTH + 1000, RIG_C);
    assert_frame(end_of(sound)->frame, 4 * TENTH + 1000);
}

static void only_the_last_pass_fades_out(void **state) {
    (void)state;
    for (int is_live = 0; is_live < 2; is_live++) {
        variant_open("");
        const tocsin_sound sound =
            PLAY("z", .frame = 1000, .properties = is_live ? "looping=yes" : "loops=2 fade_out=0.05");
        run_until_now_is(1500 + TENTH);
        if (is_live)
            set(sound, "looping=no fade_out=0.05");
        rig_run(3 * TENTH);
        assert_heard(1000, 1000 + TENTH + TENTH / 2, RIG_C);
        assert_near(rig_left(1000 + 2 * TENTH - TENTH / 4), variant.is_virtual ? 0 : RIG_C / 2, 0.001);
    }
}

static void a_playlist_counts_passes_of_its_list(void **state) {
    (void)state;
    const char *xml = "<playlist name='list' class='v' order='sequence'><file>x</file><file>y</file></playlist>";
    for (int is_live = 0; is_live < 2; is_live++) {
        variant_open(xml);
        const tocsin_sound sound = PLAY("list", .frame = 1000, .properties = is_live ? "looping=yes" : "loops=2");
        rig_run(2 * TENTH + 3000);
        if (is_live)
            set(sound, "looping=no");
        rig_run(7 * TENTH);
        assert_string_equal(rig_started(), "xyxy");
        assert_frame(end_of(sound)->frame, 1000 + 4 * TENTH);
        assert_heard(1000 + 3 * TENTH, 1000 + 4 * TENTH, RIG_B);
    }
}

static void layers_with_every_end_with_the_last_pass(void **state) {
    (void)state;
    for (int is_live = 0; is_live < 2; is_live++) {
        variant_open("<group name='bed' class='v' looping='yes'><layer><file>z</file></layer>"
                     "<layer every='0.13'><file>x</file></layer></group>");
        const tocsin_sound sound = PLAY("bed", .frame = 1000, .properties = is_live ? NULL : "loops=3");
        rig_run(2 * TENTH + 3000);
        if (is_live)
            set(sound, "looping=no");
        rig_run(SECOND);
        assert_int_equal(starts_of("x.wav"), 2);
        assert_frame(end_of(sound)->frame, 1000 + 2 * 6240 + TENTH);
    }
}

static void an_intro_and_a_loop_are_two_files_of_a_call(void **state) {
    (void)state;
    variant_open("");
    const tocsin_sound sound = PLAY(
        "z.wav", .frame = 1000, .properties = "class=v start_sound=x.wav stop_sound=y.wav looping=yes fade_out=0.02");
    run_until_now_is(3000);
    set(sound, "bus=music");
    run_until_now_is(4 * TENTH);
    assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(sound), 0, TOCSIN_NOW));
    rig_run(6 * TENTH);
    assert_string_equal(rig_started(), "xzy");
    assert_heard(1000, 1000 + TENTH, RIG_A);
    assert_heard(1000 + TENTH, 4 * TENTH, RIG_C);
    assert_heard(4 * TENTH + 960, 5 * TENTH, RIG_B);
}

/* ---- Music ---- */

static int64_t frame_of_stinger(tocsin_sound music, tocsin_sync sync, const char *cue) {
    tocsin_mix_in_desc desc = tocsin_mix_in_defaults();
    desc.when = (tocsin_when){sync, cue, 0};
    assert_ok(tocsin_mix_in(rig.engine, "x", music, &desc, NULL, NULL));
    rig_run(SECOND);
    return start_frame("x.wav", 0);
}

static void the_points_of_music_go_on_past_its_last_pass(void **state) {
    (void)state;
    const struct {
        int64_t now, expected;
        tocsin_sync sync;
        const char *cue;
    } cases[] = {
        {2 * TENTH + 100, 3 * TENTH, TOCSIN_SYNC_END, NULL},
        {4 * TENTH + 100, 6 * TENTH, TOCSIN_SYNC_END, NULL},
        {5 * TENTH + 100, 6 * TENTH, TOCSIN_SYNC_END, NULL},
        {2 * TENTH + 2000, 2 * TENTH + BEAT_FRAMES, TOCSIN_SYNC_BEAT, NULL},
        {4 * TENTH + 2000, 3 * TENTH + 2 * BEAT_FRAMES, TOCSIN_SYNC_BEAT, NULL},
        {100, 5 * TENTH + 600, TOCSIN_SYNC_CUE, "2"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        open_slope(text_of("<cue id='1' at='%s'/><cue id='3' at='%s'/><cue id='2' at='%s'/>", at(TENTH + 600),
                           at(TENTH + 900), at(2 * TENTH + 600)));
        const tocsin_sound music = PLAY("slope", .frame = 1000, .properties = "loops=4");
        run_until_now_is(1000 + cases[i].now);
        assert_frame(frame_of_stinger(music, cases[i].sync, cases[i].cue), 1000 + cases[i].expected);
    }
}

static void a_beat_that_only_the_tail_has_is_found(void **state) {
    (void)state;
    open_slope("");
    const tocsin_sound music =
        PLAY("slope", .frame = 1000, .properties = text_of("loops=5 first_beat=%s", at(2 * TENTH + 1200)));
    run_until_now_is(2000);
    assert_frame(frame_of_stinger(music, TOCSIN_SYNC_BAR, NULL), 1000 + 6 * TENTH + 1200);
}

static void the_next_track_follows_the_tail_of_a_loop_that_is_turned_off(void **state) {
    (void)state;
    open_slope("");
    tocsin_music_desc desc = tocsin_music_defaults();
    desc.play.properties = "looping=yes";
    desc.play.frame = 1000;
    tocsin_sound music;
    assert_ok(tocsin_play_music(rig.engine, "slope", &desc, &music));
    run_until_now_is(3 * TENTH);
    set(music, "looping=no");
    change_music("y", TOCSIN_SYNC_END);
    rig_run(6 * TENTH);
    assert_frame(start_frame("y.wav", 0), 1000 + 4 * TENTH);
    assert_slope(4 * TENTH, 3 * TENTH - 1000);
}

static void two_seeks_in_one_frame_count_the_pass_that_the_first_comes_to(void **state) {
    (void)state;
    variant_open("");
    const tocsin_sound sound = PLAY("x", .properties = "looping=yes");
    rig_run(1000);
    assert_ok(tocsin_seek(rig.engine, tocsin_on_sound(sound), 0.25 * variant.pitch, TOCSIN_NOW));
    assert_ok(tocsin_seek(rig.engine, tocsin_on_sound(sound), 0, TOCSIN_NOW));
    rig_run(7000);
    assert_int_equal(rig_event(TOCSIN_EVENT_LOOP, 0)->pass, 3);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(loops_counts_passes),
        RIG_TEST(the_last_pass_runs_on_to_the_end_of_the_file),
        RIG_TEST(turning_looping_off_finishes_the_pass),
        RIG_TEST(a_loop_that_is_turned_off_plays_its_tail),
        RIG_TEST(turning_looping_on_leaves_no_gap),
        RIG_TEST(a_new_number_of_passes_counts_from_the_start),
        RIG_TEST(an_offset_counts_the_passes_that_it_skips),
        RIG_TEST(two_seeks_in_one_frame_count_the_pass_that_the_first_comes_to),
        RIG_TEST(a_pause_a_seek_and_a_reload_keep_the_count),
        RIG_TEST(a_loop_that_is_turned_off_in_a_pause_finishes_afterwards),
        RIG_TEST(only_the_last_pass_fades_out),
        RIG_TEST(a_playlist_counts_passes_of_its_list),
        RIG_TEST(layers_with_every_end_with_the_last_pass),
        RIG_TEST(an_intro_and_a_loop_are_two_files_of_a_call),
        RIG_TEST(the_points_of_music_go_on_past_its_last_pass),
        RIG_TEST(a_beat_that_only_the_tail_has_is_found),
        RIG_TEST(the_next_track_follows_the_tail_of_a_loop_that_is_turned_off),
    };
    return RUN_IN_EACH_VARIANT(tests, count, arguments);
}
