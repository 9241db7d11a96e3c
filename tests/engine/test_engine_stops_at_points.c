/* Stops and changes of music at a beat, a bar, a cue or the end. */
#include "variants.h"

#define CUE_FRAME INT64_C(24000)

static const struct {
    tocsin_sync sync;
    int64_t frame;
} points[] = {{TOCSIN_SYNC_BEAT, BEAT_FRAMES},
              {TOCSIN_SYNC_BAR, BAR_FRAMES},
              {TOCSIN_SYNC_CUE, CUE_FRAME},
              {TOCSIN_SYNC_END, SECOND}};

/* Starts a group as the music, and runs to frame 1,000. */
static tocsin_sound begin(const char *name) {
    variant_open(
        text_of("<group name='loop' class='v' looping='yes'><file>one <cue id='1' at='%g'/></file></group>"
                "<group name='war' class='v' looping='yes'><file>z</file></group>"
                "<group name='soft' class='v' looping='yes' fade_out='0.1'><file>one</file></group>"
                "<group name='stems' class='v' looping='yes' stop_sound='y.wav'>"
                "  <layer><file>one</file></layer><layer><file>x</file></layer></group>"
                "<playlist name='list' class='v' looping='yes'><file>one</file><file>x</file></playlist>"
                "<group name='drip'><file>one</file></group>"
                "<group name='cave' class='v' looping='yes'>"
                "  <layer><file>quiet</file></layer><layer every='0.15'><file>one</file></layer></group>"
                "<group name='nested' class='v' looping='yes'><layer><file>quiet</file></layer><layer every='0.15' "
                "play='drip'/>"
                "</group>"
                "<group name='drips' class='v' looping='yes'><layer every='0.15'><file>one</file></layer></group>",
                0.5 * variant.pitch));
    const tocsin_sound sound = change_music(name, TOCSIN_SYNC_NOW);
    rig_run(1000);
    return sound;
}

static void stop_at(tocsin_sound sound, tocsin_sync sync, float fade_seconds) {
    assert_ok(tocsin_stop_when(rig.engine, sound, (tocsin_when){.sync = sync}, fade_seconds));
}

/* The level holds from `first`, and falls in a line over the last 5 ms before `point`. */
static void assert_fades_into(int64_t first, int64_t point, double level) {
    assert_heard(first, point - SHORTEST_FADE_FRAMES, level);
    for (int64_t left = variant_resamples() ? RINGING_FRAMES : 1; left <= SHORTEST_FADE_FRAMES && !variant.is_virtual;
         left++)
        assert_near(rig_left(point - left), level * (double)left / SHORTEST_FADE_FRAMES, level / 100);
}

static void assert_stopped_at(tocsin_sound sound, int64_t point) {
    assert_frame(end_of(sound)->frame, point);
    assert_int_equal(end_of(sound)->reason, TOCSIN_REASON_STOPPED);
    assert_level(point + variant_resamples(), rig.frame, 0);
    assert_int_equal(tocsin_get_stats(rig.engine).sounds, 0);
    assert_null(rig_event_after_end());
}

static void a_stop_with_no_fade_is_silent_from_its_point(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * COUNT(points); i++) {
        const tocsin_sound sound = begin("loop");
        const int64_t point = points[i / 2].frame;
        if (i % 2)
            change_music(NULL, points[i / 2].sync);
        else
            stop_at(sound, points[i / 2].sync, 0);
        rig_run(point + 2000);
        assert_stopped_at(sound, point);
        assert_fades_into(0, point, RIG_LEVEL);
    }
}

static void a_change_with_no_crossfade_has_the_new_track_alone_from_its_point(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(points); i++) {
        const tocsin_sound sound = begin("loop");
        change_music("war", points[i].sync);
        rig_run(points[i].frame + 2000);
        assert_frame(end_of(sound)->frame, points[i].frame);
        assert_frame(start_frame("z.wav", 0), points[i].frame);
        assert_fades_into(0, points[i].frame, RIG_LEVEL);
        assert_heard(points[i].frame, rig.frame, RIG_C);
    }
}

static void the_fade_lands_while_the_game_stalls_at_any_block_size(void **state) {
    (void)state;
    const int64_t blocks[] = {7, 100, 4096};
    for (size_t i = 0; i < COUNT(blocks); i++) {
        const tocsin_sound sound = begin("loop");
        stop_at(sound, TOCSIN_SYNC_BAR, 0);
        rig.block_frames = blocks[i];
        rig.update_frames = 20000;
        rig_run(21000);
        assert_stopped_at(sound, BAR_FRAMES);
        assert_fades_into(0, BAR_FRAMES, RIG_LEVEL);
    }
}

static void the_fade_moves_with_a_pause(void **state) {
    (void)state;
    const tocsin_sound sound = begin("loop");
    stop_at(sound, TOCSIN_SYNC_BAR, 0);
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_sound(sound), true, 9000));
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_sound(sound), false, 21000));
    rig_run(32000);
    assert_stopped_at(sound, BAR_FRAMES + 12000);
    assert_fades_into(21000 + SHORTEST_FADE_FRAMES, BAR_FRAMES + 12000, RIG_LEVEL);
}

static void the_fade_lasts_5_ms_at_a_pitch_that_the_game_has_set(void **state) {
    (void)state;
    variant_open("");
    const tocsin_sound sound = PLAY("one", .properties = "looping=yes", .pitch = 0.5F);
    rig_run(1000);
    stop_at(sound, TOCSIN_SYNC_BEAT, 0);
    rig_run(14000);
    assert_near((double)end_of(sound)->frame, 2 * BEAT_FRAMES, 1);
    assert_level(2 * BEAT_FRAMES + 1, rig.frame, 0);
    const double level = variant.is_virtual ? 0 : RIG_LEVEL;
    assert_near(rig_left(2 * BEAT_FRAMES - SHORTEST_FADE_FRAMES), level, RIG_LEVEL / 100);
    assert_near(rig_left(2 * BEAT_FRAMES - SHORTEST_FADE_FRAMES / 2), level / 2, RIG_LEVEL / 100);
}

static void stems_and_mix_ins_fade_with_it_and_the_stop_sound_starts_at_the_point(void **state) {
    (void)state;
    const tocsin_sound sound = begin("stems");
    tocsin_mix_in_desc desc = tocsin_mix_in_defaults();
    desc.when = (tocsin_when){.sync = TOCSIN_SYNC_BEAT};
    tocsin_sound tune = {0};
    assert_ok(tocsin_mix_in(rig.engine, "one", sound, &desc, &tune, NULL));
    stop_at(sound, TOCSIN_SYNC_BAR, 0);
    rig_run(24000);
    assert_frame(end_of(tune)->frame, BAR_FRAMES);
    assert_frame(start_frame("y.wav", 0), BAR_FRAMES);
    assert_fades_into(BEAT_FRAMES, BAR_FRAMES, 2 * RIG_LEVEL + RIG_A);
    assert_heard(BAR_FRAMES, BAR_FRAMES + 4800, RIG_B);
}

static void a_fade_of_the_call_or_of_the_group_begins_at_the_point(void **state) {
    (void)state;
    for (int is_own = 0; is_own < 2; is_own++) {
        const tocsin_sound sound = begin(is_own ? "soft" : "loop");
        stop_at(sound, TOCSIN_SYNC_BAR, is_own ? 0 : 0.1F);
        rig_run(24000);
        assert_heard(0, BAR_FRAMES, RIG_LEVEL);
        assert_near(rig_left(BAR_FRAMES + 2400), variant.is_virtual ? 0 : RIG_LEVEL / 2, RIG_LEVEL / 500);
        assert_stopped_at(sound, BAR_FRAMES + 4800);
    }
}

static void the_end_of_a_file_that_does_not_loop_has_no_fade(void **state) {
    (void)state;
    const char *const names[] = {"one", "list"};
    for (size_t i = 0; i < 2 * COUNT(names); i++) {
        const tocsin_sound sound = begin(names[i / 2]);
        if (i % 2)
            change_music("war", TOCSIN_SYNC_END);
        else
            stop_at(sound, TOCSIN_SYNC_END, 0);
        rig_run(SECOND + 2000);
        assert_heard(0, SECOND, RIG_LEVEL);
        assert_heard(SECOND, rig.frame, i % 2 ? RIG_C : 0);
        assert_frame(end_of(sound)->frame, SECOND);
        assert_int_equal(starts_of("x.wav"), 0);
    }
}

/* Each of these starts a second of RIG_LEVEL every 7,200 frames, so twice before its first bar is over. */
static const char *const intermittent[] = {"cave", "nested", "drips"};

static void assert_two_triggers_from(int64_t first) {
    assert_int_equal(starts_of("one.wav"), 2);
    assert_frame(start_frame("one.wav", 0), first + 7200);
    assert_frame(start_frame("one.wav", 1), first + 14400);
}

static void intermittent_layers_trigger_until_the_point_and_stop_there(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * COUNT(intermittent); i++) {
        const tocsin_sound sound = begin(intermittent[i / 2]);
        rig.update_frames = i % 2 ? SECOND / 10 : SECOND / 60;
        stop_at(sound, TOCSIN_SYNC_BAR, 0);
        rig_run(30000);
        assert_two_triggers_from(0);
        assert_stopped_at(sound, BAR_FRAMES);
        assert_fades_into(14400, BAR_FRAMES, 2 * RIG_LEVEL);
    }
}

static void a_trigger_that_already_sounds_stops_at_the_point(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(intermittent); i++) {
        const tocsin_sound sound = begin(intermittent[i]);
        rig_run(8000);
        stop_at(sound, TOCSIN_SYNC_BEAT, 0);
        rig_run(20000);
        assert_int_equal(starts_of("one.wav"), 1);
        assert_stopped_at(sound, 2 * BEAT_FRAMES);
        assert_fades_into(7200, 2 * BEAT_FRAMES, RIG_LEVEL);
    }
}

static void intermittent_layers_share_a_fade_and_do_not_trigger_during_it(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(intermittent); i++) {
        const tocsin_sound sound = begin(intermittent[i]);
        stop_at(sound, TOCSIN_SYNC_BAR, 0.1F);
        rig_run(30000);
        assert_two_triggers_from(0);
        assert_heard(14400, BAR_FRAMES, 2 * RIG_LEVEL);
        assert_near(rig_left(BAR_FRAMES + 2400), variant.is_virtual ? 0 : RIG_LEVEL, RIG_LEVEL / 100);
        assert_stopped_at(sound, BAR_FRAMES + 4800);
    }
}

static void a_change_of_music_ends_intermittent_layers_at_the_bar(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(intermittent); i++) {
        const tocsin_sound sound = begin(intermittent[i]);
        change_music("war", TOCSIN_SYNC_BAR);
        rig_run(30000);
        assert_two_triggers_from(0);
        assert_frame(start_frame("z.wav", 0), BAR_FRAMES);
        assert_frame(end_of(sound)->frame, BAR_FRAMES);
        assert_heard(BAR_FRAMES, rig.frame, RIG_C);
    }
}

static void a_group_of_intermittent_layers_alone_counts_its_bars_from_its_start(void **state) {
    (void)state;
    begin(NULL);
    const tocsin_sound sound = PLAY("drips", .frame = 5001);
    rig_run(6000);
    stop_at(sound, TOCSIN_SYNC_BAR, 0);
    rig_run(30000);
    assert_two_triggers_from(5001);
    assert_stopped_at(sound, 5001 + BAR_FRAMES);
}

static void a_pause_holds_the_bars_of_intermittent_layers(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(intermittent); i++) {
        const tocsin_sound sound = begin(intermittent[i]);
        stop_at(sound, TOCSIN_SYNC_BAR, 0);
        run_until_now_is(2000);
        assert_ok(tocsin_set_paused(rig.engine, tocsin_on_sound(sound), true, TOCSIN_NOW));
        run_until_now_is(22000);
        assert_ok(tocsin_set_paused(rig.engine, tocsin_on_sound(sound), false, TOCSIN_NOW));
        rig_run(SECOND);
        assert_two_triggers_from(20000);
        assert_stopped_at(sound, 20000 + BAR_FRAMES);
    }
}

static void a_point_that_is_asked_for_with_the_play_counts_the_start_sound(void **state) {
    (void)state;
    variant_open("<group name='cave' class='v' looping='yes' start_sound='one.wav' stop_sound='y.wav'>"
                 "  <layer><file>quiet</file></layer><layer every='0.3'><file>x</file></layer></group>");
    const tocsin_sound sound = PLAY("cave");
    stop_at(sound, TOCSIN_SYNC_END, 0);
    rig_run(SECOND / 2);
    /* The stop sound is far off, so it has not asked for a voice. */
    assert_int_equal(tocsin_get_stats(rig.engine).real_voices, variant.is_virtual ? 0 : 2);
    rig_run(3 * SECOND);
    assert_frame(start_frame("y.wav", 0), 2 * SECOND);
}

int main(int argument_count, char **arguments) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_stop_with_no_fade_is_silent_from_its_point),
        RIG_TEST(a_change_with_no_crossfade_has_the_new_track_alone_from_its_point),
        RIG_TEST(the_fade_lands_while_the_game_stalls_at_any_block_size),
        RIG_TEST(the_fade_moves_with_a_pause),
        RIG_TEST(the_fade_lasts_5_ms_at_a_pitch_that_the_game_has_set),
        RIG_TEST(stems_and_mix_ins_fade_with_it_and_the_stop_sound_starts_at_the_point),
        RIG_TEST(a_fade_of_the_call_or_of_the_group_begins_at_the_point),
        RIG_TEST(the_end_of_a_file_that_does_not_loop_has_no_fade),
        RIG_TEST(intermittent_layers_trigger_until_the_point_and_stop_there),
        RIG_TEST(a_trigger_that_already_sounds_stops_at_the_point),
        RIG_TEST(intermittent_layers_share_a_fade_and_do_not_trigger_during_it),
        RIG_TEST(a_change_of_music_ends_intermittent_layers_at_the_bar),
        RIG_TEST(a_group_of_intermittent_layers_alone_counts_its_bars_from_its_start),
        RIG_TEST(a_pause_holds_the_bars_of_intermittent_layers),
        RIG_TEST(a_point_that_is_asked_for_with_the_play_counts_the_start_sound),
    };
    return RUN_IN_EACH_VARIANT(tests, argument_count, arguments);
}
