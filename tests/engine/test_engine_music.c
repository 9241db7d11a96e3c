/* Cues and mix-ins. Most tunes here are the inverse of their music from their cue on, so one that is in its place
 * leaves silence, and what is left of a tone tells how far it is out. */
#include "support/rig.h"

#include "tocsin/audio_file.h"

#define CUE_FRAME 30001
#define TUNE_FRAMES 12000
#define TONE_CUE_FRAME 22051 /* at 44.1 kHz */

static double anti_noise(int64_t frame) {
    return -rig_noise(frame + CUE_FRAME);
}

static double tone_at_44100(int64_t frame) {
    return RIG_LEVEL * sin(2 * PI * 1000 * (double)frame / 44100);
}

static double anti_tone_at_32000(int64_t frame) {
    return -RIG_LEVEL * sin(2 * PI * 1000 * ((double)frame / 32000 + TONE_CUE_FRAME / 44100.0));
}

static int write_files(void **state) {
    (void)state;
    rig_write("music.wav", 48000, 48000, rig_noise);
    rig_write("tune.wav", 48000, TUNE_FRAMES, anti_noise);
    rig_write("slow_music.wav", 44100, 44100, tone_at_44100);
    rig_write("slow_tune.wav", 32000, 8000, anti_tone_at_32000);
    const tocsin_cue cues[] = {{7, 10000, 0, "verse"}, {9, CUE_FRAME, 0, "chorus"}};
    return tocsin_wav_edit_cues(NULL, text_of("%s/music.wav", rig_folder()),
                                &(tocsin_cue_edit){.add = cues, .add_count = COUNT(cues)}) != TOCSIN_OK;
}

static const char band[] = "<group name='band'><file cue='verse'>a</file><file cue='9'>tune</file></group>"
                           "<group name='slow' looping='yes' bus='music'>"
                           "<file>slow_music <cue id='1' at='22051f'/></file></group>";

static tocsin_sound start_music(const char *properties) {
    rig_open(band);
    return PLAY("music.wav", .properties = text_of("looping=yes bus=music %s", properties));
}

static tocsin_sound mix_in(const char *name, tocsin_sound music, const char *cue, const char *properties,
                           tocsin_place *place) {
    tocsin_mix_in_desc desc = tocsin_mix_in_defaults();
    desc.when.cue = cue;
    desc.when.lead_seconds = 0.01F;
    desc.play.properties = properties;
    tocsin_sound sound = {0};
    assert_ok(tocsin_mix_in(rig.engine, name, music, &desc, &sound, place));
    return sound;
}

static void assert_tune_cancels(int64_t first_frame) {
    assert_near(rig_left(first_frame - 1), rig_noise(CUE_FRAME - 1), 0);
    assert_level(first_frame, first_frame + TUNE_FRAMES, 0);
    assert_near(rig_left(first_frame + TUNE_FRAMES), rig_noise(CUE_FRAME + TUNE_FRAMES), 0);
}

/* What two tones of 1 kHz leave of each other, as frames of output between them. */
static double frames_apart(int64_t first, int64_t end, double pitch) {
    return rig_peak(first, end) / RIG_LEVEL / (2 * PI * 1000 * pitch / tocsin_get_desc(rig.engine)->rate_hz);
}

static void the_game_is_told_of_each_cue_loop_and_end_at_its_frame(void **state) {
    (void)state;
    for (int streamed = 0; streamed < 2; streamed++) {
        const tocsin_sound music = start_music(text_of("stream=%d loop_start=20000f loop_end=40000f", streamed));
        assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(music), 0, 65000));
        rig_run(66000);
        const int64_t frames[] = {10000, CUE_FRAME, CUE_FRAME + 20000};
        assert_int_equal(rig_events(TOCSIN_EVENT_CUE), COUNT(frames));
        for (size_t i = 0; i < COUNT(frames); i++) {
            assert_int_equal(rig_event(TOCSIN_EVENT_CUE, i)->frame, frames[i]);
            assert_int_equal(rig_event(TOCSIN_EVENT_CUE, i)->cue_id, i ? 9 : 7);
            assert_string_equal(rig_event(TOCSIN_EVENT_CUE, i)->text, i ? "chorus" : "verse");
            assert_int_equal(rig_event(TOCSIN_EVENT_CUE, i)->pass, i / 2);
        }
        assert_int_equal(rig_event(TOCSIN_EVENT_LOOP, 0)->frame, 40000);
        assert_int_equal(rig_event(TOCSIN_EVENT_LOOP, 1)->frame, 60000);
        assert_int_equal(rig_event(TOCSIN_EVENT_END, 0)->frame, 65240);
    }
}

static void a_position_is_as_heard(void **state) {
    (void)state;
    const tocsin_sound music = start_music("");
    tocsin_set_latency(rig.engine, 1000);
    tocsin_position position;
    assert_false(tocsin_get_position(rig.engine, music, &position));
    rig_run(60000);
    assert_true(tocsin_get_position(rig.engine, music, &position));
    assert_near(position.frame, 11000, 0);
    assert_int_equal(position.pass, 1);
    assert_string_equal(position.file, "music.wav");
}

static void a_mix_in_lands_on_its_sample_streamed_or_resident_at_any_block_size(void **state) {
    (void)state;
    const int64_t blocks[] = {1, 441, 512, 800};
    for (size_t i = 0; i < COUNT(blocks); i++) {
        const tocsin_sound music = start_music(text_of("stream=%d", (int)i % 2));
        rig.block_frames = blocks[i];
        rig_run(35000);
        tocsin_place place;
        mix_in("tune.wav", music, i % 2 ? "9" : "Chorus", text_of("stream=%d", (int)i / 2), &place);
        rig_run(96000);
        assert_tune_cancels(48000 + CUE_FRAME);
        assert_true(place.frame == CUE_FRAME && place.pass == 1 && place.cue_id == 9);
    }
}

static void a_group_enters_at_its_first_cue_a_second_or_more_away(void **state) {
    (void)state;
    const struct {
        int64_t asked_frame, start_frame;
        const char *file;
    } cases[] = {
        {0, 58000, "a.wav"}, {9904, 58000, "a.wav"}, {9905, 48000 + CUE_FRAME, "tune.wav"}, {31000, 106000, "a.wav"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const tocsin_sound music = start_music("");
        rig_run(cases[i].asked_frame);
        assert_ok(tocsin_mix_in(rig.engine, "band", music, NULL, NULL, NULL));
        rig_run(110000);
        assert_int_equal(rig_event(TOCSIN_EVENT_START, 1)->frame, cases[i].start_frame);
        assert_string_equal(rig_event(TOCSIN_EVENT_START, 1)->file, cases[i].file);
    }
}

static void a_remote_player_who_is_late_joins_in_phase(void **state) {
    (void)state;
    for (int streamed = 0; streamed < 2; streamed++) {
        const tocsin_sound music = start_music("");
        rig_run(48000 + CUE_FRAME + 5000);
        tocsin_mix_in_desc desc = tocsin_mix_in_defaults();
        desc.place = &(tocsin_place){CUE_FRAME, 1, 9};
        desc.play.properties = text_of("stream=%d", streamed);
        assert_ok(tocsin_mix_in(rig.engine, "band", music, &desc, NULL, NULL));
        rig_run(96000);
        assert_level(48000 + CUE_FRAME + 5400, 48000 + CUE_FRAME + TUNE_FRAMES, 0);
        assert_int_equal(rig_event(TOCSIN_EVENT_LATE, 0)->frames, 5096);
    }
}

static void a_pending_mix_in_can_be_cancelled_and_ends_with_its_music(void **state) {
    (void)state;
    const tocsin_sound music = start_music("");
    const tocsin_sound cancelled = mix_in("a.wav", music, "verse", "", NULL);
    const tocsin_sound orphaned = mix_in("b.wav", music, "chorus", "", NULL);
    rig_run(5000);
    assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(cancelled), 0, TOCSIN_NOW));
    assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(music), 0, 20000));
    rig_run(40000);
    assert_string_equal(rig_started(), "m");
    assert_false(tocsin_is_playing(rig.engine, orphaned));
}

static void it_stays_locked_through_pauses(void **state) {
    (void)state;
    const tocsin_sound music = start_music("stream=yes");
    mix_in("tune.wav", music, "chorus", "", NULL);
    const int64_t frames[] = {20000, 23333, 36000, 37111};
    for (size_t i = 0; i < COUNT(frames); i++) {
        rig_run(frames[i] - 500);
        assert_ok(tocsin_set_paused(rig.engine, i < 2 ? tocsin_on_sound(music) : tocsin_on_bus("music"), i % 2 == 0,
                                    frames[i]));
    }
    rig_run(50000);
    assert_level(CUE_FRAME + 3333, CUE_FRAME + 4444 + TUNE_FRAMES, 0);
    assert_true(rig_left(CUE_FRAME + 3332) != 0 && rig_left(CUE_FRAME + 4444 + TUNE_FRAMES) != 0);
}

static void it_stays_locked_through_seeks(void **state) {
    (void)state;
    for (int streamed = 0; streamed < 2; streamed++) {
        const tocsin_sound music = start_music(text_of("stream=%d", streamed));
        mix_in("tune.wav", music, "chorus", text_of("stream=%d", streamed), NULL);
        rig_run(1000);
        assert_ok(tocsin_seek(rig.engine, tocsin_on_sound(music), 0.5, 2000));
        rig_run(12000);
        assert_near(rig_left(8000), rig_noise(CUE_FRAME - 1), 0);
        /* Back, while it sounds, to just after its start. */
        assert_ok(tocsin_seek(rig.engine, tocsin_on_sound(music), 0.65625, 13000));
        rig_run(25000);
        const int64_t end = 13000 + CUE_FRAME + TUNE_FRAMES - 31500;
        assert_level(8001, end, 0);
        assert_true(rig_left(end) != 0);
    }
}

static void it_stays_locked_through_changes_of_pitch_at_three_rates(void **state) {
    (void)state;
    for (int streams = 0; streams < 4; streams++) {
        rig_open(band);
        const tocsin_sound music = PLAY("slow", .properties = text_of("stream=%d", streams % 2));
        mix_in("slow_tune.wav", music, "1", text_of("stream=%d", streams / 2), NULL);
        rig_run(5000);
        assert_ok(tocsin_set_pitch(rig.engine, tocsin_on_sound(music), 1.3F, 0.1F, TOCSIN_NOW));
        rig_run(22000);
        assert_ok(tocsin_set_pitch(rig.engine, tocsin_on_bus("music"), 0.6F, 0.05F, TOCSIN_NOW));
        rig_run(40000);
        const int64_t start_frame = rig_event(TOCSIN_EVENT_START, 1)->frame;
        assert_true(start_frame < 22000);
        assert_near(frames_apart(start_frame + 100, rig_event(TOCSIN_EVENT_END, 0)->frame - 100, 0.78), 0, 0.01);
    }
}

static void it_lands_while_the_game_stalls(void **state) {
    (void)state;
    const tocsin_sound music = start_music("");
    mix_in("tune.wav", music, "chorus", "", NULL);
    rig.update_frames = 48000;
    rig_run(48000);
    assert_tune_cancels(CUE_FRAME);
}

static void it_may_come_from_an_emitter(void **state) {
    (void)state;
    const tocsin_sound music = start_music("");
    tocsin_mix_in_desc desc = tocsin_mix_in_defaults();
    desc.play.emitter = tocsin_emitter_create(rig.engine, *AT(-1, 0, 0));
    tocsin_emitter_set_velocity(rig.engine, desc.play.emitter, *AT(30, 0, 0));
    desc.when.cue = "chorus";
    assert_ok(tocsin_mix_in(rig.engine, "band", music, &desc, NULL, NULL));
    rig_run(96000);
    assert_tune_cancels(48000 + CUE_FRAME);
    assert_near(rig_right(80000), rig_noise(32000), 0);
}

static void after_an_hour_it_is_as_exact_as_after_a_second_and_memory_is_flat(void **state) {
    (void)state;
    for (int streamed = 0; streamed < 2; streamed++) {
        rig_open(band);
        const tocsin_sound music = PLAY("slow", .properties = text_of("stream=%d", streamed));
        rig.update_frames = 12000;
        long early_bytes = 0;
        for (int64_t seconds = 1; seconds <= 3601; seconds += 3600) {
            const int64_t first = seconds * 48000;
            rig_skip(first);
            mix_in("slow_tune.wav", music, "1", "", NULL);
            rig_run(first + 48000);
            assert_near(frames_apart(first + 24100, first + 35900, 1), 0, 0.01);
            /* The music itself is still on the engine's clock. */
            for (int64_t frame = 1000; frame < 1048; frame++)
                assert_near(rig_left(first + frame), RIG_LEVEL * sin(2 * PI * (double)frame / 48), RIG_LEVEL * 0.0013);
            early_bytes = early_bytes ? early_bytes : rig.watched.live_bytes;
        }
        assert_true(rig.watched.live_bytes <= early_bytes);
    }
}

static void an_unknown_cue_lists_the_known_ones(void **state) {
    (void)state;
    const tocsin_sound music = start_music("");
    tocsin_mix_in_desc desc = tocsin_mix_in_defaults();
    desc.when.cue = "bridge";
    assert_int_equal(tocsin_mix_in(rig.engine, "a.wav", music, &desc, NULL, NULL), TOCSIN_ERROR_NOT_FOUND);
    rig_expect("music.wav: error: there is no cue \"bridge\"; its cues are 7 \"verse\", 9 \"chorus\"");
}

static void a_place_at_a_cue_that_the_group_has_no_file_for_plays_no_other(void **state) {
    (void)state;
    rig_open("<group name='band'><file cue='verse'>a</file><file cue='refrain'>tune</file></group>");
    const tocsin_sound music = PLAY("music.wav");
    tocsin_mix_in_desc desc = tocsin_mix_in_defaults();
    desc.place = &(tocsin_place){CUE_FRAME, 0, 9};
    assert_int_equal(tocsin_mix_in(rig.engine, "band", music, &desc, NULL, NULL), TOCSIN_ERROR_NOT_FOUND);
    rig_expect("music.wav: error: \"band\" has no file for cue 9");
    rig_run(48000);
    assert_int_equal(rig_events(TOCSIN_EVENT_START), 1);
}

static void a_mix_in_finds_its_cue_in_the_next_track_or_in_another_stem(void **state) {
    (void)state;
    const char *xml[] = {
        "<playlist name='m'><file trim_end='5000f'>music</file><file>music</file></playlist>",
        "<group name='m'><layer><file>silence</file></layer><layer><file>music</file></layer></group>"};
    for (size_t i = 0; i < 2 * COUNT(xml); i++) {
        static tocsin_place place;
        rig_open(xml[i / 2]);
        const tocsin_sound music = PLAY("m");
        rig_run(2000);
        tocsin_mix_in_desc remote = tocsin_mix_in_defaults();
        remote.place = &place;
        if (i % 2)
            assert_ok(tocsin_mix_in(rig.engine, "tune.wav", music, &remote, NULL, NULL));
        else
            mix_in("tune.wav", music, "chorus", "", &place);
        rig_run(50000);
        assert_tune_cancels(CUE_FRAME + (i / 2 ? 0 : 5000));
    }
}

static void a_mix_in_to_music_that_is_over_is_dropped_and_no_error(void **state) {
    (void)state;
    const tocsin_sound music = start_music("");
    assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(music), 0, 500));
    rig_run(2000);
    assert_int_equal(mix_in("tune.wav", music, NULL, "", NULL).id, 0);
    rig_run(3000);
    assert_int_equal(rig_drops(TOCSIN_REASON_EXPIRED), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(the_game_is_told_of_each_cue_loop_and_end_at_its_frame),
        RIG_TEST(a_position_is_as_heard),
        RIG_TEST(a_mix_in_lands_on_its_sample_streamed_or_resident_at_any_block_size),
        RIG_TEST(a_group_enters_at_its_first_cue_a_second_or_more_away),
        RIG_TEST(a_remote_player_who_is_late_joins_in_phase),
        RIG_TEST(a_pending_mix_in_can_be_cancelled_and_ends_with_its_music),
        RIG_TEST(it_stays_locked_through_pauses),
        RIG_TEST(it_stays_locked_through_seeks),
        RIG_TEST(it_stays_locked_through_changes_of_pitch_at_three_rates),
        RIG_TEST(it_lands_while_the_game_stalls),
        RIG_TEST(it_may_come_from_an_emitter),
        RIG_TEST(after_an_hour_it_is_as_exact_as_after_a_second_and_memory_is_flat),
        RIG_TEST(an_unknown_cue_lists_the_known_ones),
        RIG_TEST(a_place_at_a_cue_that_the_group_has_no_file_for_plays_no_other),
        RIG_TEST(a_mix_in_finds_its_cue_in_the_next_track_or_in_another_stem),
        RIG_TEST(a_mix_in_to_music_that_is_over_is_dropped_and_no_error),
    };
    return cmocka_run_group_tests(tests, write_files, NULL);
}
