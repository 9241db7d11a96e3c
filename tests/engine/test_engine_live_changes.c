/* Changing the properties of a sound as it plays, on each path of a voice. */
#include "variants.h"

#define TENTH (SECOND / 10)
#define UPDATE_FRAMES INT64_C(800)

static const char buses[] = "<bus name='half' gain='0.5'/><bus name='other'/>";

static void set(tocsin_sound sound, const char *properties) {
    assert_ok(tocsin_set_properties(rig.engine, tocsin_on_sound(sound), properties));
}

/* No step is steeper than the shortest fade of the whole level. */
static void assert_no_click(int64_t first, int64_t end) {
    assert_near(rig_step(first, end), 0, 1.3 * RIG_LEVEL / SHORTEST_FADE_FRAMES);
}

static void a_change_sounds_as_if_the_play_had_given_it(void **state) {
    (void)state;
    static const char *const changes[] = {
        "max_gain=0.3",
        "pan=0.75",
        "bus=half",
        "send=half:0.5",
        "high_pass=200",
        "low_pass=900 bus=half",
        "positioned=yes",
        "positioned=yes near=4",
        "positioned=yes distance_model=linear far=10",
        "positioned=yes emitter_offset='-6 0 0'",
        "positioned=yes pan_law=none",
        "positioned=yes pan_stereo=no",
        "positioned=yes direction='1 0 0' cone_inner_angle=10 cone_outer_angle=20 cone_outer_gain=0.5",
    };
    for (size_t i = 0; i < COUNT(changes); i++) {
        float *given = NULL;
        for (int is_live = 0; is_live < 2; is_live++) {
            variant_open(buses);
            const tocsin_sound sound =
                PLAY("one", .frame = 1000, .position = AT(3, 0, -4), .properties = is_live ? NULL : changes[i]);
            run_until_now_is(3000);
            set(sound, changes[i]);
            rig_run(8000);
            /* A filter moves the level at its own speed. */
            const double steepest = strstr(changes[i], "_pass") ? 4 : 1.3;
            assert_near(rig_step(2000, rig.frame), 0, steepest * RIG_LEVEL / SHORTEST_FADE_FRAMES);
            rig_skip(8000);
            rig_run(9000);
            assert_int_equal(rig_events(TOCSIN_EVENT_START), 1);
            given = is_live ? given : rig_take();
        }
        assert_same_samples(given, 1e-5);
    }
}

static void changes_add_up_and_the_last_holds(void **state) {
    (void)state;
    variant_open(buses);
    const tocsin_sound sound = PLAY("one", .frame = 1000, .properties = "pan=0.5");
    run_until_now_is(TENTH);
    set(sound, "bus=half");
    run_until_now_is(2 * TENTH);
    set(sound, "pan=1");
    set(sound, "pan=0");
    run_until_now_is(3 * TENTH);
    assert_ok(tocsin_define(rig.engine, "more", "<group name='other'><file>x</file></group>"));
    rig_run(SECOND + TENTH);
    assert_heard(1000, TENTH, RIG_LEVEL / 2);
    assert_heard(TENTH + SHORTEST_FADE_FRAMES, 2 * TENTH, RIG_LEVEL / 4);
    assert_heard(2 * TENTH + 2 * UPDATE_FRAMES, 1000 + SECOND, RIG_LEVEL / 2);
    assert_frame(end_of(sound)->frame, 1000 + SECOND);
}

static void a_change_of_way_at_every_frame_is_not_heard(void **state) {
    (void)state;
    /* The last is shorter than a crossfade. */
    const int64_t intervals[] = {UPDATE_FRAMES, 333, 100};
    variant_write("ramp.wav", SECOND / 2, 0, 0.5);
    for (size_t i = 0; i < COUNT(intervals); i++) {
        float *untouched = NULL;
        for (int changes = 0; changes < 2; changes++) {
            variant_open(buses);
            const tocsin_sound sound =
                PLAY("ramp.wav", .frame = 1000, .properties = i < 2 ? "class=v low_pass=500" : "class=v");
            for (int n = 0; rig.frame < 4 * TENTH; n++) {
                if (changes)
                    set(sound, text_of("bus=%s looping=%s", n % 2 ? "other" : "effects", n % 3 ? "yes" : "no"));
                rig_run(rig.frame + intervals[i]);
            }
            assert_int_equal(rig_events(TOCSIN_EVENT_START), 1);
            untouched = changes ? untouched : rig_take();
        }
        assert_same_samples(untouched, 1e-4);
    }
}

static void a_value_that_is_set_at_every_frame_moves_in_a_line(void **state) {
    (void)state;
    static const char *const names[] = {"pan", "max_gain", "gain"};
    for (size_t i = 0; i < COUNT(names) - variant.is_virtual /* a gain would make it heard */; i++) {
        variant_open("");
        /* The ticks of its loop cut the glides at odd places. */
        const tocsin_sound sound = PLAY("z", .frame = 1000, .properties = "looping=yes trim_end=1601f");
        rig_run(2 * UPDATE_FRAMES);
        for (int n = 1; n <= 20; n++) {
            set(sound, text_of("%s=%g", names[i], i ? 1 - n / 20.0 : n / 20.0));
            rig_run(rig.frame + UPDATE_FRAMES);
        }
        rig_run(rig.frame + 2 * UPDATE_FRAMES);
        assert_near(rig_step(2 * UPDATE_FRAMES, rig.frame), 0,
                    variant_resamples() ? 1e-4 : 1.1 * RIG_C / 20 / UPDATE_FRAMES);
        assert_near(rig_left(12 * UPDATE_FRAMES), variant.is_virtual ? 0 : RIG_C / 2, RIG_C / 20);
        assert_near(rig_left(rig.frame - 1), 0, 1e-6);
    }
}

static void a_sound_takes_the_pause_and_the_pitch_of_its_new_bus(void **state) {
    (void)state;
    variant_open(buses);
    const tocsin_sound sound = PLAY("one", .frame = 1000);
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_bus("other"), true, TOCSIN_NOW));
    assert_ok(tocsin_set_pitch(rig.engine, tocsin_on_bus("half"), 2, 0, TOCSIN_NOW));
    run_until_now_is(1000 + 2 * TENTH);
    set(sound, "bus=other");
    run_until_now_is(1000 + 3 * TENTH);
    set(sound, "bus=half");
    run_until_now_is(1000 + 4 * TENTH);
    /* The buses that it has left no longer reach it. */
    assert_ok(tocsin_stop(rig.engine, tocsin_on_bus("other"), 0, TOCSIN_NOW));
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_bus("effects"), true, TOCSIN_NOW));
    rig_run(SECOND);
    assert_no_click(2000, 6 * TENTH);
    assert_level(1000 + 2 * TENTH + SHORTEST_FADE_FRAMES, 1000 + 3 * TENTH, 0);
    assert_near(rig_left(5 * TENTH), variant.is_virtual ? 0 : RIG_LEVEL / 2, 1e-3);
    assert_frame(end_of(sound)->frame, 1000 + 7 * TENTH);
}

static void what_was_scheduled_outlasts_a_change(void **state) {
    (void)state;
    variant_open(buses);
    const tocsin_sound sound = PLAY("one", .frame = TENTH);
    const tocsin_target target = tocsin_on_sound(sound);
    assert_ok(tocsin_set_gain(rig.engine, target, 0.5F, 0.05F, 2 * TENTH));
    assert_ok(tocsin_seek(rig.engine, target, 0.8 * variant.pitch, 4 * TENTH));
    for (int n = 0; n < 5; n++) {
        run_until_now_is(n * TENTH + 1000);
        set(sound, n % 2 ? "bus=effects" : "bus=other");
    }
    rig_run(7 * TENTH);
    assert_level(0, TENTH - RINGING_FRAMES, 0);
    assert_heard(TENTH, 2 * TENTH, RIG_LEVEL);
    assert_heard(2 * TENTH + TENTH / 2, 6 * TENTH, RIG_LEVEL / 2);
    assert_int_equal(starts_of("one.wav"), 1);
    assert_frame(end_of(sound)->frame, 6 * TENTH);
}

static void a_change_leaves_the_fades_as_they_are(void **state) {
    (void)state;
    float *untouched = NULL;
    for (int changes = 0; changes < 2; changes++) {
        variant_open(buses);
        const tocsin_sound sounds[] = {PLAY("z", .frame = 1000, .properties = "fade_in=0.04 fade_out=0.04"),
                                       PLAY("one", .frame = 1000)};
        assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(sounds[1]), 0.05F, 4000));
        for (int n = 0; n < 10; n++) {
            for (size_t i = 0; changes && i < COUNT(sounds); i++)
                set(sounds[i], n % 2 ? "bus=effects" : "bus=other");
            rig_run(rig.frame + UPDATE_FRAMES);
        }
        assert_int_equal(rig_events(TOCSIN_EVENT_END), 2);
        assert_int_equal(end_of(sounds[1])->reason, TOCSIN_REASON_STOPPED);
        untouched = changes ? untouched : rig_take();
    }
    assert_same_samples(untouched, 0.002);
}

static void a_virtual_sound_comes_back_when_it_is_put_in_earshot(void **state) {
    (void)state;
    variant_open("");
    const tocsin_sound sound = PLAY("one", .frame = 1000, .position = AT(0, 0, -20),
                                    .properties = "positioned=yes pan_law=none distance_model=linear far=10");
    run_until_now_is(TENTH);
    set(sound, "bus=interface");
    run_until_now_is(2 * TENTH);
    set(sound, "near=30 far=40");
    rig_run(SECOND + TENTH);
    assert_level(0, 2 * TENTH, 0);
    assert_no_click(0, SECOND);
    assert_heard(3 * TENTH, 1000 + SECOND, RIG_LEVEL);
    assert_frame(end_of(sound)->frame, 1000 + SECOND);
}

static void a_mix_in_and_a_change_of_music_keep_their_bar(void **state) {
    (void)state;
    variant_open("<bus name='score' parent='music'/>"
                 "<group name='theme' class='v' looping='yes'><file>quiet</file></group>");
    tocsin_music_desc desc = tocsin_music_defaults();
    desc.play.frame = 1000;
    tocsin_sound music, mixed;
    assert_ok(tocsin_play_music(rig.engine, "theme", &desc, &music));
    run_until_now_is(TENTH);
    tocsin_mix_in_desc mix_in = tocsin_mix_in_defaults();
    mix_in.when = (tocsin_when){.sync = TOCSIN_SYNC_BEAT};
    assert_ok(tocsin_mix_in(rig.engine, "x", music, &mix_in, &mixed, NULL));
    change_music("y", TOCSIN_SYNC_BAR);
    for (int n = 0; rig.frame < BAR_FRAMES + 2 * TENTH; n++) {
        set(music, n % 2 ? "bus=music looping=yes" : "bus=score looping=no");
        set(mixed, n % 3 ? "bus=music" : "bus=score");
        rig_run(rig.frame + UPDATE_FRAMES);
    }
    assert_frame(start_frame("x.wav", 0), 1000 + BEAT_FRAMES);
    assert_heard(1000 + BEAT_FRAMES, 1000 + BEAT_FRAMES + TENTH, RIG_A);
    assert_frame(start_frame("y.wav", 0), 1000 + BAR_FRAMES);
    assert_frame(end_of(music)->frame, 1000 + BAR_FRAMES);
}

static void the_tracks_of_a_playlist_still_join(void **state) {
    (void)state;
    variant_open("<bus name='other'/><playlist name='list' class='v' order='sequence'>"
                 "<file>x</file><file>y</file><file>z</file></playlist>");
    const tocsin_sound sound = PLAY("list", .frame = 1000);
    for (int n = 0; rig.frame < 4 * TENTH; n++) {
        set(sound, n % 2 ? "bus=effects" : "bus=other");
        rig_run(rig.frame + UPDATE_FRAMES);
    }
    assert_string_equal(rig_started(), "xyz");
    const double levels[] = {RIG_A, RIG_B, RIG_C};
    for (int64_t i = 0; i < 3; i++)
        assert_heard(1000 + i * TENTH, 1000 + (i + 1) * TENTH, levels[i]);
}

static void music_that_leads_a_mix_in_takes_a_change(void **state) {
    (void)state;
    for (int is_music_older = 0; is_music_older < 2; is_music_older++) {
        variant_open("<group name='theme' class='v' looping='yes'><file>one</file></group>"
                     "<group name='rest' class='v' looping='yes'><file>quiet</file></group>");
        /* The mix-in takes this one's voice, and so comes before or after the music's in an update. */
        const tocsin_sound early = is_music_older ? (tocsin_sound){0} : PLAY("rest");
        const tocsin_sound music = PLAY("theme");
        rig_run(1000);
        assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(early), 0, TOCSIN_NOW));
        rig_run(TENTH);
        tocsin_mix_in_desc mix_in = tocsin_mix_in_defaults();
        mix_in.when = (tocsin_when){.sync = TOCSIN_SYNC_BEAT};
        assert_ok(tocsin_mix_in(rig.engine, "rest", music, &mix_in, NULL, NULL));
        rig_run(2 * TENTH);
        set(music, "max_gain=0.5");
        rig_run(5 * TENTH);
        assert_heard(4 * TENTH, 5 * TENTH, RIG_LEVEL / 2);
    }
}

static void a_later_track_takes_a_new_pitch_once(void **state) {
    (void)state;
    variant_open("<playlist name='list' class='v' order='sequence' looping='yes'><file>one</file></playlist>");
    const tocsin_sound sound = PLAY("list");
    rig_run(TENTH);
    set(sound, "pitch=2");
    rig_run(4 * SECOND);
    for (size_t track = 1; track < 6; track++)
        assert_frame(start_frame("one.wav", track + 1) - start_frame("one.wav", track), SECOND / 2);
}

static void a_delayed_layer_keeps_its_head_under_an_offset(void **state) {
    (void)state;
    variant_open("<group name='late' class='v'><layer><file>quiet</file></layer>"
                 "<layer delay='0.5'><file>one</file></layer></group>");
    PLAY("late", .frame = 1000, .offset_seconds = 0.4 * variant.pitch);
    rig_run(SECOND);
    const int64_t first = start_frame("one.wav", 0);
    assert_heard(first, first + 5 * TENTH, RIG_LEVEL);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_change_sounds_as_if_the_play_had_given_it),
        RIG_TEST(changes_add_up_and_the_last_holds),
        RIG_TEST(a_change_of_way_at_every_frame_is_not_heard),
        RIG_TEST(a_value_that_is_set_at_every_frame_moves_in_a_line),
        RIG_TEST(a_sound_takes_the_pause_and_the_pitch_of_its_new_bus),
        RIG_TEST(what_was_scheduled_outlasts_a_change),
        RIG_TEST(a_change_leaves_the_fades_as_they_are),
        RIG_TEST(a_virtual_sound_comes_back_when_it_is_put_in_earshot),
        RIG_TEST(a_mix_in_and_a_change_of_music_keep_their_bar),
        RIG_TEST(the_tracks_of_a_playlist_still_join),
        RIG_TEST(music_that_leads_a_mix_in_takes_a_change),
        RIG_TEST(a_later_track_takes_a_new_pitch_once),
        RIG_TEST(a_delayed_layer_keeps_its_head_under_an_offset),
    };
    return RUN_IN_EACH_VARIANT(tests, count, arguments);
}
