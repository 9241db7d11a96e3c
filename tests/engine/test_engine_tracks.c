/* The music track, beats, loops, playlists, streams and the game's own PCM. */
#include "support/rig.h"

static const char tracks[] = "<group name='calm' looping='yes' tempo='480' metre='3'><file>level</file></group>"
                             "<group name='war' looping='yes'><file>c</file></group>";

static tocsin_sound change_to(const char *name, tocsin_sync sync, float crossfade_seconds, const char *stinger) {
    tocsin_music_desc desc = tocsin_music_defaults();
    desc.when.sync = sync;
    desc.crossfade_seconds = crossfade_seconds;
    desc.stinger = stinger;
    tocsin_sound sound = {0};
    assert_ok(tocsin_play_music(rig.engine, name, &desc, &sound));
    return sound;
}

static tocsin_sound begin_with(const char *xml, const char *name) {
    rig_open(xml);
    return change_to(name, TOCSIN_SYNC_NOW, 0, NULL);
}

static double tone_at_18_khz(int64_t frame) {
    return 0.5 * sin(2 * PI * 18000 * (double)frame / 44100);
}

static void a_change_of_track_waits_for_a_beat_a_bar_or_the_end(void **state) {
    (void)state;
    const tocsin_sync syncs[] = {TOCSIN_SYNC_NOW, TOCSIN_SYNC_BEAT, TOCSIN_SYNC_BAR, TOCSIN_SYNC_END};
    const int64_t frames[] = {7096, 12000, 18000, 48000};
    for (size_t i = 0; i < COUNT(syncs); i++) {
        begin_with(tracks, "calm");
        rig_run(7000);
        change_to("war", syncs[i], 0, NULL);
        rig_run(50000);
        /* A fade of 5 ms ends at a point of the music, but can only begin at once. */
        const int64_t fade_frame = i ? frames[i] - 240 : frames[i];
        assert_level(0, fade_frame, RIG_LEVEL);
        assert_near(rig_left(frames[i]), i ? RIG_C : RIG_LEVEL + RIG_C, 1e-6);
        assert_level(fade_frame + 240, 50000, RIG_C);
        assert_int_equal(tocsin_get_stats(rig.engine).sounds, 1);
    }
}

static void a_change_may_crossfade_and_have_a_stinger(void **state) {
    (void)state;
    begin_with(tracks, "calm");
    rig_run(7000);
    change_to("war", TOCSIN_SYNC_BAR, 0.2F, "a.wav");
    rig_run(30000);
    /* The curve is followed in straight pieces. */
    for (int frame = 0; frame < 9600; frame++)
        assert_near(rig_left(18000 + frame),
                    RIG_LEVEL * cos(PI / 2 * frame / 9600) + RIG_C * sin(PI / 2 * frame / 9600) +
                        (frame < 4800 ? RIG_A : 0),
                    2e-5);
    assert_level(27600, 30000, RIG_C);
}

static void a_second_change_replaces_one_that_still_waits(void **state) {
    (void)state;
    begin_with(tracks, "calm");
    rig_run(1000);
    change_to("war", TOCSIN_SYNC_BAR, 0, NULL);
    rig_run(2000);
    change_to("b.wav", TOCSIN_SYNC_BEAT, 0, NULL);
    rig_run(30000);
    assert_level(6240, 10800, RIG_B);
    assert_level(10800, 30000, 0);
}

static void a_start_and_a_stop_wait_for_a_beat(void **state) {
    (void)state;
    const tocsin_sound calm = begin_with(tracks, "calm");
    rig_run(1000);
    tocsin_mix_in_desc desc = tocsin_mix_in_defaults();
    desc.when = (tocsin_when){.sync = TOCSIN_SYNC_BEAT};
    assert_ok(tocsin_mix_in(rig.engine, "a.wav", calm, &desc, NULL, NULL));
    assert_ok(tocsin_stop_when(rig.engine, calm, (tocsin_when){.sync = TOCSIN_SYNC_BAR}, 0.1F));
    rig_run(30000);
    assert_level(6000, 10800, RIG_LEVEL + RIG_A);
    assert_level(10800, 18001, RIG_LEVEL);
    assert_near(rig_left(20400), RIG_LEVEL / 2, 1e-6);
    assert_level(22800, 30000, 0);
}

static double quiet(int64_t frame) {
    return (double)(frame % 2) / 32768;
}

static void beat_ten_thousand_is_on_time(void **state) {
    (void)state;
    /* 64 s at 8 kHz, with a beat that is no whole number of frames at either rate. */
    rig_write("march.wav", 8000, 512000, quiet);
    const tocsin_sound march = begin_with("<group name='m' tempo='9973'><file>march</file></group>", "m");
    const double beat_frames = 48000 * 60.0 / 9973;
    rig_skip((int64_t)(9999.5 * beat_frames) - 96);
    tocsin_mix_in_desc desc = tocsin_mix_in_defaults();
    desc.when = (tocsin_when){.sync = TOCSIN_SYNC_BEAT};
    assert_ok(tocsin_mix_in(rig.engine, "a.wav", march, &desc, NULL, NULL));
    rig_run(rig.frame + 2000);
    assert_near((double)rig_event(TOCSIN_EVENT_START, 1)->frame, 10000 * beat_frames, 1);
}

static void loops_equal_concatenations_at_any_update_rate(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        rig_open("");
        rig.update_frames = i / 2 ? 97 : 20000;
        PLAY("count.wav", .properties = text_of("looping=yes stream=%d loop_start=1000f loop_end=8001f", i % 2));
        rig_run(150000);
        for (int frame = 0; frame < 150000; frame++)
            assert_near(rig_count(frame), frame < 1000 ? frame : 1000 + (frame - 1000) % 7001, 0);
    }
}

static void a_resampled_loop_has_no_seam(void **state) {
    (void)state;
    for (int streamed = 0; streamed < 2; streamed++) {
        rig_open("");
        PLAY("tone.wav", .pitch = 0.75F, .properties = text_of("looping=yes stream=%d loop_end=4800f", streamed));
        rig_run(40000);
        for (int frame = 100; frame < 40000; frame++)
            assert_near(rig_left(frame), RIG_LEVEL * sin(2 * PI * frame / 64), 5e-5);
    }
}

static void a_files_own_loop_holds_for_any_looping_sound_unless_the_xml_has_one(void **state) {
    (void)state;
    size_t bytes = 0;
    char *plain = read_file(text_of("%s/count.wav", rig_folder()), &bytes);
    /* A `smpl` chunk with one loop, of frames 100 to 399. */
    const uint32_t chunk[17] = {0x6C706D73, 60, [9] = 1, [13] = 100, [14] = 399};
    const uint32_t riff_bytes = (uint32_t)(bytes + sizeof chunk - 8);
    char *looped = malloc(bytes + sizeof chunk);
    memcpy(looped, plain, bytes);
    memcpy(looped + bytes, chunk, sizeof chunk);
    memcpy(looped + 4, &riff_bytes, sizeof riff_bytes);
    write_bytes(rig_folder(), "looped.wav", looped, bytes + sizeof chunk);
    free(plain);
    free(looped);
    const char *properties[] = {"looping=yes", "looping=yes loop_start=0 loop_end=700f", ""};
    const double positions[] = {100, 300, 1000};
    for (size_t i = 0; i < COUNT(properties); i++) {
        rig_open("");
        PLAY("looped.wav", .properties = properties[i]);
        rig_run(2000);
        assert_near(rig_count(1000), positions[i], 0);
    }
}

static void an_intro_leads_into_its_loop_without_a_gap_when_resampled(void **state) {
    (void)state;
    for (int streamed = 0; streamed < 2; streamed++) {
        begin_with(text_of("<class name='c' pitch='0.75' stream='%d'/>"
                           "<group name='intro' class='c' bus='music'><file trim_end='1001f'>tone</file></group>"
                           "<group name='g' class='c' looping='yes' start_sound='intro'>"
                           "<file trim_start='1001f' trim_end='5801f'>tone</file></group>",
                           streamed),
                   "g");
        rig_run(20000);
        for (int frame = 100; frame < 20000; frame++)
            assert_near(rig_left(frame), RIG_LEVEL * sin(2 * PI * frame / 64), 1e-4);
    }
}

static void a_playlist_cycles_without_gaps_even_while_the_game_stalls(void **state) {
    (void)state;
    for (int stalls = 0; stalls < 2; stalls++) {
        begin_with("<playlist name='p' looping='yes'><file>?.wav</file></playlist>", "p");
        rig_run(8000);
        rig.update_frames = stalls ? 24000 : 800;
        rig_run(32000);
        for (int64_t track = 0; track < 6; track++)
            assert_level(track * 4800, (track + 1) * 4800, RIG_A * (1 << track % 3));
    }
}

static void a_playlist_may_be_shuffled_crossfaded_or_played_once(void **state) {
    (void)state;
    const tocsin_sound once = begin_with("<playlist name='p' crossfade='0.025'><file>?.wav</file></playlist>", "p");
    rig_run(20000);
    assert_near(rig_left(4200), (RIG_A + RIG_B) * sqrt(0.5), 2e-4);
    assert_level(4800, 7200, RIG_B);
    assert_level(8400, 12000, RIG_C);
    assert_false(tocsin_is_playing(rig.engine, once));

    begin_with("<playlist name='p' looping='yes' order='shuffle'><file>?.wav</file></playlist>", "p");
    rig_run(240000);
    const char *letters = rig_started();
    assert_true(strstr(letters, "abc") && strstr(letters, "cba"));
    assert_true(!strstr(letters, "aa") && !strstr(letters, "bb") && !strstr(letters, "cc"));
}

static void a_numbered_playlist_takes_as_many_as_exist(void **state) {
    (void)state;
    const char *xml = "<playlist name='p' looping='yes'><file>MUSIC{n}.WAV</file></playlist>";
    begin_with(xml, "p");
    rig_run(2000);
    assert_level(0, 2000, 0);
    assert_int_equal(tocsin_get_stats(rig.engine).sounds, 0);
    const char *names[] = {"music1.wav", "Music2.wav", "music4.wav"};
    for (size_t i = 0; i < COUNT(names); i++)
        rig_write(names[i], 48000, 2000, rig_noise);
    begin_with(xml, "p");
    rig_run(7000);
    assert_string_equal(rig_started(), "mMmM");
}

static void narration_replaces_narration(void **state) {
    (void)state;
    rig_open("");
    PLAY("level.wav", .properties = "class=narration");
    rig_run(1000);
    PLAY("a.wav", .properties = "class=narration");
    rig_run(5000);
    assert_level(1400, 5000, RIG_A);
}

static void volume_steps_run_from_silence_to_full(void **state) {
    (void)state;
    assert_near(tocsin_volume_step_gain(0), 0, 0);
    assert_near(tocsin_volume_step_gain(5), 0.1, 1e-6);
    assert_near(tocsin_volume_step_gain(10), 1, 0);
}

static void a_stream_keeps_float_precision_and_is_clean_to_18_khz(void **state) {
    (void)state;
    rig_open("");
    tocsin_stream_desc desc = tocsin_stream_defaults();
    desc.rate_hz = 44100;
    desc.channels = 1;
    tocsin_sound stream;
    assert_ok(tocsin_stream_open(rig.engine, &desc, &stream));
    static float samples[44100];
    for (size_t i = 0; i < COUNT(samples); i++)
        samples[i] = (float)(tone_at_18_khz((int64_t)i) / 1000);
    assert_int_equal(tocsin_stream_push(rig.engine, stream, samples, COUNT(samples)), COUNT(samples));
    rig_run(40000);
    double signal = 0, noise = 0;
    for (int frame = 1000; frame < 40000; frame++) {
        const double ideal = 0.0005 * sin(2 * PI * 18000 * frame / 48000);
        signal += ideal * ideal;
        noise += pow(rig_left(frame) - ideal, 2);
    }
    assert_true(10 * log10(signal / noise) >= 100);
}

static void pushed_samples_are_counted_wait_when_dry_and_end_when_finished(void **state) {
    (void)state;
    rig_open("");
    tocsin_stream_desc desc = tocsin_stream_defaults();
    desc.channels = 1;
    desc.queue_seconds = 0.125F;
    tocsin_sound stream;
    assert_ok(tocsin_stream_open(rig.engine, &desc, &stream));
    float samples[9000];
    for (size_t i = 0; i < COUNT(samples); i++)
        samples[i] = (float)(i + 1) / 32768;
    assert_int_equal(tocsin_stream_push(rig.engine, stream, samples, 9000), 6000);
    rig_run(2000);
    tocsin_stream_status status;
    assert_true(tocsin_stream_get_status(rig.engine, stream, &status));
    assert_true(status.played_frames == 2000 && status.queued_frames == 4000);
    rig_run(10000);
    assert_near(rig_count(5999), 5999, 0);
    assert_level(6000, 10000, 0);
    samples[6500] = NAN;
    assert_int_equal(tocsin_stream_push(rig.engine, stream, samples + 6000, 3000), 3000);
    tocsin_stream_finish(rig.engine, stream);
    rig_run(15000);
    const int64_t end_frame = rig_event(TOCSIN_EVENT_END, 0)->frame;
    assert_near(rig_count(end_frame - 3000), 6000, 0);
    assert_near(rig_count(end_frame - 1), 8999, 0);
    assert_true(rig_peak(0, 15000) < 1);
    assert_false(tocsin_stream_get_status(rig.engine, stream, &status));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_change_of_track_waits_for_a_beat_a_bar_or_the_end),
        RIG_TEST(a_change_may_crossfade_and_have_a_stinger),
        RIG_TEST(a_second_change_replaces_one_that_still_waits),
        RIG_TEST(a_start_and_a_stop_wait_for_a_beat),
        RIG_TEST(beat_ten_thousand_is_on_time),
        RIG_TEST(loops_equal_concatenations_at_any_update_rate),
        RIG_TEST(a_resampled_loop_has_no_seam),
        RIG_TEST(a_files_own_loop_holds_for_any_looping_sound_unless_the_xml_has_one),
        RIG_TEST(an_intro_leads_into_its_loop_without_a_gap_when_resampled),
        RIG_TEST(a_playlist_cycles_without_gaps_even_while_the_game_stalls),
        RIG_TEST(a_playlist_may_be_shuffled_crossfaded_or_played_once),
        RIG_TEST(a_numbered_playlist_takes_as_many_as_exist),
        RIG_TEST(narration_replaces_narration),
        RIG_TEST(volume_steps_run_from_silence_to_full),
        RIG_TEST(a_stream_keeps_float_precision_and_is_clean_to_18_khz),
        RIG_TEST(pushed_samples_are_counted_wait_when_dry_and_end_when_finished),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
