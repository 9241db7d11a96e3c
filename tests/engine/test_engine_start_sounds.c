/* A sound's time runs through its start sound, and then through its own file. The two are one ramp here, so the level
 * tells the time: a second of `intro`, then two of `body`. */
#include "variants.h"

#define FIRST_LEVEL 0.1
#define LEVEL_A_SECOND 0.25

static void begin(void) {
    variant_write("intro.wav", SECOND, FIRST_LEVEL, FIRST_LEVEL + LEVEL_A_SECOND);
    variant_write("body.wav", 2 * SECOND, FIRST_LEVEL + LEVEL_A_SECOND, FIRST_LEVEL + 3 * LEVEL_A_SECOND);
    variant_open(text_of("<group name='song' class='v' start_sound='intro.wav'><file>body</file></group>"
                         "<group name='stems' class='v' start_sound='intro.wav'>"
                         "  <layer><file>body</file></layer><layer><file>quiet</file></layer></group>"
                         "<group name='half'><file trim_start='%g'>intro</file></group>"
                         "<group name='trimmed' class='v' start_sound='half'><file trim_start='%d'>body</file></group>",
                         0.5 * variant.pitch, variant.pitch));
}

/* What the calls take: seconds of the files, which the variant has stretched. */
static double in_files(double seconds) {
    return seconds * variant.pitch;
}

static void assert_position(tocsin_sound sound, double seconds, const char *file, double seconds_in_file) {
    tocsin_position position;
    assert_true(tocsin_get_position(rig.engine, sound, &position));
    assert_string_equal(position.file, file);
    assert_near(position.seconds, in_files(seconds), 1e-4);
    assert_near(position.frame, in_files(seconds_in_file) * variant.rate_hz, variant_resamples() ? 2 : 1e-3);
}

/* Runs to `frame`, where the position and the samples must both be at `seconds` of the ramp. */
static void assert_time_at(int64_t frame, tocsin_sound sound, double seconds) {
    rig_run(frame);
    assert_position(sound, seconds, seconds < 1 ? "intro.wav" : "body.wav", seconds < 1 ? seconds : seconds - 1);
    assert_near(rig_left(frame - 1), variant.is_virtual ? 0 : FIRST_LEVEL + seconds * LEVEL_A_SECOND, 1e-3);
    assert_int_equal(rig_events(TOCSIN_EVENT_LATE), 0);
}

static void seek(tocsin_sound sound, double seconds, int64_t frame) {
    assert_ok(tocsin_seek(rig.engine, tocsin_on_sound(sound), in_files(seconds), frame));
}

static void the_position_runs_through_the_start_sound_and_then_the_file(void **state) {
    (void)state;
    for (int has_stems = 0; has_stems < 2; has_stems++) {
        begin();
        const tocsin_sound song = PLAY(has_stems ? "stems" : "song");
        for (int eighth = 1; eighth < 24; eighth += 2)
            assert_time_at(eighth * SECOND / 8, song, eighth / 8.0);
    }
}

static void a_later_pass_of_a_loop_still_counts_the_start_sound(void **state) {
    (void)state;
    begin();
    const tocsin_sound song = PLAY("song", .properties = "looping=yes");
    assert_time_at(3 * SECOND + SECOND / 2, song, 1.5);
    tocsin_position position;
    assert_true(tocsin_get_position(rig.engine, song, &position));
    assert_int_equal(position.pass, 1);
}

static void the_time_counts_only_what_the_trims_leave(void **state) {
    (void)state;
    begin();
    const tocsin_sound song = PLAY("trimmed");
    rig_run(SECOND / 4);
    assert_position(song, 0.25, "intro.wav", 0.75);
    rig_run(SECOND * 3 / 4);
    assert_position(song, 0.75, "body.wav", 1.25);
    const tocsin_sound other = PLAY("trimmed", .offset_seconds = in_files(0.75), .frame = SECOND);
    rig_run(SECOND * 5 / 4);
    assert_position(other, 1, "body.wav", 1.5);
}

static void an_offset_within_the_start_sound_begins_there(void **state) {
    (void)state;
    for (int is_music = 0; is_music < 2; is_music++) {
        begin();
        tocsin_music_desc desc = tocsin_music_defaults();
        desc.play.offset_seconds = in_files(0.5);
        tocsin_sound song = {0};
        if (is_music)
            assert_ok(tocsin_play_music(rig.engine, "stems", &desc, &song));
        else
            song = tocsin_play(rig.engine, "stems", &desc.play);
        assert_time_at(SECOND / 4, song, 0.75);
        assert_time_at(SECOND, song, 1.5);
        assert_int_equal(start_frame("intro.wav", 0), 0);
        assert_frame(start_frame("body.wav", 0), SECOND / 2);
        assert_frame(start_frame("quiet.wav", 0), SECOND / 2);
    }
}

static void an_offset_past_the_start_sound_begins_in_the_file(void **state) {
    (void)state;
    const double offsets[] = {1, 1.5, 2.5};
    for (size_t i = 0; i < 2 * COUNT(offsets); i++) {
        begin();
        const int64_t first = i % 2 ? 3001 : 0;
        const tocsin_sound song = PLAY("song", .offset_seconds = in_files(offsets[i / 2]), .frame = first);
        assert_time_at(first + SECOND / 4, song, offsets[i / 2] + 0.25);
        rig_run(2 * SECOND + 4000);
        assert_string_equal(rig_started(), "b");
        assert_int_equal(start_frame("body.wav", 0), first);
        assert_frame(end_of(song)->frame, first + llround((3 - offsets[i / 2]) * SECOND));
        assert_int_equal(rig_events(TOCSIN_EVENT_DROP), 0);
    }
}

static void an_offset_or_a_seek_past_the_end_wraps_within_the_loop(void **state) {
    (void)state;
    begin();
    const tocsin_sound song = PLAY("song", .offset_seconds = in_files(3.5), .properties = "looping=yes");
    assert_time_at(SECOND / 4, song, 1.75);
    seek(song, 5.25, SECOND / 2);
    assert_time_at(SECOND * 3 / 4, song, 1.5);
}

static void a_seek_goes_from_either_file_to_either(void **state) {
    (void)state;
    const double times[] = {0.5, 1.5};
    for (int i = 0; i < 8; i++) {
        const int64_t frame = i / 4 ? SECOND * 5 / 4 : SECOND / 8;
        const double to = times[i / 2 % 2];
        begin();
        const tocsin_sound song = PLAY("stems");
        run_until_now_is(i % 2 ? frame : frame - 2000);
        seek(song, to, i % 2 ? TOCSIN_NOW : frame);
        assert_time_at(frame + SECOND / 4, song, to + 0.25);
        assert_time_at(frame + SECOND * 3 / 4, song, to + 0.75);
        rig_run(frame + 3 * SECOND);
        assert_frame(end_of(song)->frame, frame + llround((3 - to) * SECOND));
    }
}

static void a_pause_holds_the_position_and_a_seek_moves_it_meanwhile(void **state) {
    (void)state;
    begin();
    const tocsin_sound song = PLAY("song");
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_sound(song), true, SECOND / 4));
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_sound(song), false, SECOND / 2));
    assert_time_at(SECOND * 3 / 4, song, 0.5);
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_sound(song), true, TOCSIN_NOW));
    rig_run(SECOND);
    seek(song, 0.75, TOCSIN_NOW);
    rig_run(SECOND + 2000);
    assert_position(song, 0.75, "intro.wav", 0.75);
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_sound(song), false, 2 * SECOND));
    assert_time_at(2 * SECOND + SECOND / 2, song, 1.25);
}

static void a_pitch_that_the_game_sets_changes_the_pace_and_not_the_times(void **state) {
    (void)state;
    begin();
    const tocsin_sound song = PLAY("song", .pitch = 0.5F, .offset_seconds = in_files(0.75));
    assert_time_at(SECOND / 4, song, 0.875);
    assert_time_at(SECOND, song, 1.25);
}

static void a_seek_that_is_made_with_the_play_is_not_put_off_by_a_later_stop(void **state) {
    (void)state;
    variant_open("<group name='song' class='v' start_sound='one.wav'><file>z</file></group>");
    const tocsin_target song = tocsin_on_sound(PLAY("song"));
    assert_ok(tocsin_stop(rig.engine, song, 0, SECOND));
    assert_ok(tocsin_seek(rig.engine, song, variant.pitch, TOCSIN_NOW));
    rig_run(4000);
    assert_int_equal(starts_of("one.wav"), 0);
    assert_frame(start_frame("z.wav", 0), 0);
}

int main(int argument_count, char **arguments) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(the_position_runs_through_the_start_sound_and_then_the_file),
        RIG_TEST(a_later_pass_of_a_loop_still_counts_the_start_sound),
        RIG_TEST(the_time_counts_only_what_the_trims_leave),
        RIG_TEST(an_offset_within_the_start_sound_begins_there),
        RIG_TEST(an_offset_past_the_start_sound_begins_in_the_file),
        RIG_TEST(an_offset_or_a_seek_past_the_end_wraps_within_the_loop),
        RIG_TEST(a_seek_goes_from_either_file_to_either),
        RIG_TEST(a_pause_holds_the_position_and_a_seek_moves_it_meanwhile),
        RIG_TEST(a_pitch_that_the_game_sets_changes_the_pace_and_not_the_times),
        RIG_TEST(a_seek_that_is_made_with_the_play_is_not_put_off_by_a_later_stop),
    };
    return RUN_IN_EACH_VARIANT(tests, argument_count, arguments);
}
