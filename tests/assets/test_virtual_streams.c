/* Streams whose voices are virtual, and streams past the engine's `streams`. */
#include "disk.h"

#ifdef HAVE_LOSSY_FILES
#include "codec/fixtures.h"
#endif

#include <unistd.h>

enum {
    SECOND = DISK_RATE_HZ,
    LOOP_FRAMES = 11 * SECOND,
};

#define NEAR ((tocsin_vec3){0, 0, -1})
#define FAR ((tocsin_vec3){0, 0, -1000})
#define PLACED "looping=yes distance_model=linear far=50"

static int clear(void **state) {
    disk_release();
    rig_teardown(state);
    disk_clear();
    return 0;
}

static void move_at(int64_t frame, tocsin_emitter emitter, tocsin_vec3 position) {
    rig_run(frame);
    tocsin_emitter_move(rig.engine, emitter, position);
}

static void a_virtual_voice_holds_nothing_and_still_raises_its_cues_and_loops(void **state) {
    (void)state;
    disk_add("l", 1, LOOP_FRAMES, rig_noise);
    rig_open("");
    disk_load("<group name='g'><file>l0.wav <cue id='1' at='5'/></file></group>");
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, NEAR);
    PLAY("g", .emitter = emitter, .properties = PLACED);
    move_at(SECOND, emitter, FAR);
    const long real_bytes = rig.watched.live_bytes;
    rig_run(SECOND + SECOND / 4);
    const disk_counts counts = disk_count();
    assert_int_equal(counts.open_files, 0);
    assert_int_equal(tocsin_get_stats(rig.engine).streams, 0);
    assert_true(rig.watched.live_bytes < real_bytes - SECOND * (long)sizeof(float));
    rig_skip(17 * (int64_t)SECOND);
    assert_int_equal(disk_count().bytes, counts.bytes);
    assert_int_equal(rig_event(TOCSIN_EVENT_CUE, 0)->frame, 5 * SECOND);
    assert_int_equal(rig_event(TOCSIN_EVENT_LOOP, 0)->frame, LOOP_FRAMES);
    assert_int_equal(rig_event(TOCSIN_EVENT_CUE, 1)->frame, LOOP_FRAMES + 5 * SECOND);
    tocsin_emitter_move(rig.engine, emitter, NEAR);
    rig_run(18 * (int64_t)SECOND);
    assert_int_equal(tocsin_get_stats(rig.engine).streams, 1);
    assert_int_equal(rig_events(TOCSIN_EVENT_STARVED), 0);
}

enum {
    BACK_FRAME = 4 * SECOND,
    END_FRAME = 6 * SECOND,
};

static void play_to_and_fro(const char *name, float pitch, int64_t update_frames, bool goes_far, bool begins_far) {
    rig_open("");
    rig.update_frames = update_frames;
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, begins_far ? FAR : NEAR);
    PLAY(name, .emitter = emitter, .properties = PLACED " stream=yes", .pitch = pitch);
    move_at(SECOND, emitter, goes_far ? FAR : NEAR);
    move_at(BACK_FRAME, emitter, NEAR);
    rig_run(END_FRAME);
    assert_int_equal(rig_events(TOCSIN_EVENT_REAL), goes_far);
    assert_int_equal(rig_events(TOCSIN_EVENT_STARVED), 0);
}

static void assert_comes_back_in_place(const char *name) {
    for (int way = 0; way < 8; way++) {
        const float pitch = way & 1 ? 1.3F : 1;
        const int64_t update_frames = way & 2 ? SECOND / 2 : SECOND / 60;
        play_to_and_fro(name, pitch, update_frames, false, false);
        float *steady = rig_take();
        play_to_and_fro(name, pitch, update_frames, true, way & 4);
        assert_true(rig_peak(BACK_FRAME - SECOND, BACK_FRAME) == 0 && rig_peak(BACK_FRAME, BACK_FRAME + 600) > 0);
        for (int64_t frame = BACK_FRAME + 1000; frame < END_FRAME; frame++)
            assert_near(rig_left(frame), steady[2 * frame], 0);
        free(steady);
    }
}

static void it_comes_back_to_the_very_samples_of_one_that_was_never_virtual(void **state) {
    (void)state;
    rig_write("long.wav", SECOND, 5 * (int64_t)SECOND, rig_noise);
    assert_comes_back_in_place("long.wav");
    assert_comes_back_in_place("tone.wav");
}

#ifdef HAVE_LOSSY_FILES
static void so_does_a_lossy_file_offline(void **state) {
    (void)state;
    rig_write("long.wav", SECOND, 5 * (int64_t)SECOND, rig_noise);
    ffmpeg(rig_folder(), "-i long.wav -c:a libvorbis vorbis.ogg -c:a libopus opus.opus -c:a libmp3lame mp3.mp3");
    assert_comes_back_in_place("vorbis.ogg");
    assert_comes_back_in_place("opus.opus");
    assert_comes_back_in_place("mp3.mp3");
}
#endif

static void a_paused_voice_that_is_virtual_holds_nothing_either(void **state) {
    (void)state;
    disk_add("l", 1, LOOP_FRAMES, rig_noise);
    rig_open("");
    disk_load("");
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, NEAR);
    const tocsin_sound sound = PLAY("l0.wav", .emitter = emitter, .properties = PLACED);
    move_at(SECOND, emitter, FAR);
    rig_update();
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_sound(sound), true, TOCSIN_NOW));
    rig_run(2 * (int64_t)SECOND);
    assert_int_equal(disk_count().open_files, 0);
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_sound(sound), false, TOCSIN_NOW));
    tocsin_emitter_move(rig.engine, emitter, NEAR);
    rig_run(3 * (int64_t)SECOND);
    const int64_t frame = 2 * SECOND + 9000;
    assert_near(rig_left(frame) / rig_noise(frame - SECOND), rig_left(9000) / rig_noise(9000), 1e-5);
    assert_int_equal(rig_events(TOCSIN_EVENT_STARVED), 0);
}

static void with_a_thread_it_is_silent_until_it_is_fed_and_is_not_called_starved(void **state) {
    (void)state;
    disk_add("l", 1, LOOP_FRAMES, rig_noise);
    rig_open_with(tocsin_engine_defaults(), "");
    disk_load("");
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, FAR);
    PLAY("l0.wav", .emitter = emitter, .properties = PLACED);
    /* An update that follows a render leaves the clock alone. */
    static float samples[2 * 4800];
    AWAIT((tocsin_render(rig.engine, samples, 480), rig_update(), rig_events(TOCSIN_EVENT_START)));
    disk_stall("l0.wav", 0);
    tocsin_render(rig.engine, samples, 4800);
    tocsin_emitter_move(rig.engine, emitter, NEAR);
    rig_update();
    disk_await_stalled();
    tocsin_render(rig.engine, samples, 4800);
    assert_true(samples[COUNT(samples) - 2] == 0);
    const int64_t first = tocsin_get_clock(rig.engine).rendered_frame - rig_event(TOCSIN_EVENT_START, 0)->frame;
    disk_stall("l0.wav", first + SECOND / 2);
    disk_await_stalled();
    tocsin_render(rig.engine, samples, 4800);
    const double gain = samples[2000] / rig_noise(first + 1000);
    assert_true(gain > 0.5);
    for (int64_t frame = 1000; frame < 4800; frame++)
        assert_near(samples[2 * frame], gain * rig_noise(first + frame), 1e-3);
    rig_update();
    assert_int_equal(rig_events(TOCSIN_EVENT_STARVED), 0);
}

static void one_whose_file_has_gone_meanwhile_ends_with_a_warning(void **state) {
    (void)state;
    rig_write("frail.wav", SECOND, SECOND, rig_noise);
    rig_open("");
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, FAR);
    const tocsin_sound sound = PLAY("frail.wav", .emitter = emitter, .properties = PLACED " stream=yes");
    move_at(SECOND, emitter, NEAR);
    assert_int_equal(unlink(text_of("%s/frail.wav", rig_folder())), 0);
    rig_run(2 * (int64_t)SECOND);
    assert_false(tocsin_is_playing(rig.engine, sound));
    assert_true(rig_peak(0, rig.frame) == 0);
    rig_expect("frail.wav: warning: ");
}

static void play_five(uint32_t streams) {
    tocsin_engine_desc desc = rig_defaults();
    desc.streams = streams;
    rig_open_with(desc, "");
    disk_load("");
    rig.update_frames = SECOND / 2;
    for (int i = 0; i < 5; i++)
        PLAY(text_of("l%d.wav", i), .gain = 0.1F, .pitch = 1 + 0.1F * (float)i, .properties = "looping=yes");
    rig_run(10 * (int64_t)SECOND);
    assert_int_equal(tocsin_get_stats(rig.engine).streams, 5);
    assert_int_equal(tocsin_get_stats(rig.engine).clips, 0);
}

static void streams_past_the_limit_sound_the_same_and_keep_no_file_open(void **state) {
    (void)state;
    disk_add("l", 5, LOOP_FRAMES, rig_noise);
    play_five(2);
    assert_int_equal(disk_count().open_files, 2);
    assert_int_equal(disk_count().most_open_files, 3);
    float *limited = rig_take();
    play_five(64);
    assert_same_samples(limited, 0);
}

#define TEST(test) cmocka_unit_test_teardown(test, clear)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_virtual_voice_holds_nothing_and_still_raises_its_cues_and_loops),
        TEST(it_comes_back_to_the_very_samples_of_one_that_was_never_virtual),
#ifdef HAVE_LOSSY_FILES
        TEST(so_does_a_lossy_file_offline),
#endif
        TEST(a_paused_voice_that_is_virtual_holds_nothing_either),
        TEST(with_a_thread_it_is_silent_until_it_is_fed_and_is_not_called_starved),
        TEST(one_whose_file_has_gone_meanwhile_ends_with_a_warning),
        TEST(streams_past_the_limit_sound_the_same_and_keep_no_file_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
