/* Quick-save: what comes back, what stays, and what a patch or damage does. */
#include "support/rig.h"

#define SECOND INT64_C(48000)
#define LOOK_AHEAD_FRAMES 96
#define SETTLED_FRAMES (LOOK_AHEAD_FRAMES + 240)

static const char definitions[] =
    "<parameter name='heat'/><bus name='echo'><delay name='slap' time='0.01' feedback='0' wet='0' dry='1'/></bus>"
    "<snapshot name='quiet'><set bus='echo' gain='0.5'/></snapshot>"
    "<group name='speech'><file>count <caption at='0.3'>Halt</caption><caption at='0.3' "
    "when='language=de'>Stopp</caption>"
    "</file></group>"
    "<group name='hum' looping='yes' stop_sound='c.wav'><file>level</file></group>"
    "<group name='step' order='sequence'><file>a</file><file>b</file><file>c</file></group>"
    "<group name='cry' cooldown='1'><file>a</file></group>"
    "<group name='theme' looping='yes' tempo='240'><file>tone</file></group>";

static struct {
    uint8_t bytes[8192];
    size_t count;
} saved;

static void save(void) {
    const void *data = NULL;
    assert_ok(tocsin_save_state(rig.engine, &data, &saved.count));
    assert_true(saved.count <= sizeof saved.bytes);
    memcpy(saved.bytes, data, saved.count);
}

static void restore(void) {
    assert_ok(tocsin_restore_state(rig.engine, saved.bytes, saved.count));
}

static void open_at(uint32_t rate_hz, const char *xml) {
    tocsin_engine_desc desc = rig_defaults();
    desc.rate_hz = rate_hz;
    rig_open_with(desc, xml);
}

static double seconds_of(tocsin_sound sound) {
    tocsin_position position;
    assert_true(tocsin_get_position(rig.engine, sound, &position));
    return position.seconds;
}

static void a_line_goes_on_from_its_very_sample_in_a_new_engine(void **state) {
    (void)state;
    for (int is_streamed = 0; is_streamed < 2; is_streamed++) {
        rig_open(definitions);
        const tocsin_sound line = PLAY("speech", .properties = is_streamed ? "stream=yes" : NULL);
        rig_run(10000);
        save();
        rig_open(definitions);
        assert_false(tocsin_is_playing(rig.engine, line));
        restore();
        assert_true(tocsin_is_playing(rig.engine, line));
        assert_near(seconds_of(line), (10000.0 + LOOK_AHEAD_FRAMES) / SECOND, 1e-9);
        rig_run(SECOND);
        for (int64_t frame = 240; frame < 24000 - 10096; frame++)
            assert_near(rig_count(frame), (double)(10096 + frame), 0.01);
        assert_true(rig_step(0, 241) < 10400.0 / 32768 / 200);
        assert_int_equal(rig_events(TOCSIN_EVENT_START), 0);
        assert_int_equal(rig_event(TOCSIN_EVENT_CAPTION, 0)->frame, 14400 - 10096);
        assert_int_equal(rig_event(TOCSIN_EVENT_END, 0)->frame, 24000 - 10096);
        assert_int_equal(rig_event(TOCSIN_EVENT_END, 0)->sound.id, line.id);
    }
}

static void what_has_come_since_fades_out_with_no_event_and_its_handles_are_stale(void **state) {
    (void)state;
    rig_open(definitions);
    const tocsin_emitter kept = tocsin_emitter_create(rig.engine, (tocsin_vec3){0});
    save();
    tocsin_emitter_destroy(rig.engine, kept);
    const tocsin_emitter later = tocsin_emitter_create(rig.engine, (tocsin_vec3){0});
    const tocsin_sound hum = PLAY("hum");
    rig_run(1000);
    restore();
    const size_t event_count = rig.event_count;
    assert_false(tocsin_is_playing(rig.engine, hum));
    assert_int_equal(tocsin_get_stats(rig.engine).sounds, 0);
    rig_run(5000);
    assert_int_equal(rig.event_count, event_count);
    assert_true(rig_step(1000, 5000) < RIG_LEVEL / 200);
    assert_level(1000 + SETTLED_FRAMES, 5000, 0);

    assert_int_not_equal(PLAY("hum", .emitter = kept).id, hum.id);
    assert_false(tocsin_is_playing(rig.engine, hum));
    assert_int_equal(PLAY("hum", .emitter = later).id, 0);
    assert_int_equal(tocsin_list_sounds(rig.engine, tocsin_on_emitter(kept), NULL, 0), 1);
    rig_expect("");
}

static void a_new_engine_gives_no_handle_that_the_saved_one_had_given(void **state) {
    (void)state;
    rig_open(definitions);
    tocsin_sound ended[3];
    for (size_t i = 0; i < COUNT(ended); i++)
        ended[i] = PLAY("step");
    rig_run(SECOND / 2);
    save();
    rig_open(definitions);
    restore();
    for (int i = 0; i < 10; i++)
        PLAY("hum");
    for (size_t i = 0; i < COUNT(ended); i++)
        assert_false(tocsin_is_playing(rig.engine, ended[i]));
}

static void the_players_settings_are_not_rolled_back(void **state) {
    (void)state;
    rig_open(definitions);
    assert_ok(tocsin_set_language(rig.engine, "en", NULL));
    assert_ok(tocsin_set_conditions(rig.engine, "weather=rain"));
    PLAY("hum", .position = AT(-1, 0, 0));
    PLAY("speech", .gain = 1e-9F);
    rig_run(1000);
    save();
    assert_ok(tocsin_set_gain(rig.engine, tocsin_on_bus("master"), 0.25F, 0, TOCSIN_NOW));
    assert_ok(tocsin_set_gain(rig.engine, tocsin_on_bus("master"), 0.5F, 0, 10000));
    assert_ok(tocsin_set_language(rig.engine, "de", NULL));
    assert_ok(tocsin_set_conditions(rig.engine, "weather=sun time=night"));
    assert_ok(tocsin_set_output(rig.engine, TOCSIN_OUTPUT_MONO, NULL));
    rig_run(2000);
    restore();
    rig_run(20000);

    char conditions[64];
    tocsin_get_conditions(rig.engine, (tocsin_emitter){0}, conditions, sizeof conditions);
    assert_string_equal(conditions, "language=de weather=rain");
    assert_string_equal(rig_event(TOCSIN_EVENT_CAPTION, 0)->text, "Stopp");
    assert_true(rig_left(9000) > RIG_LEVEL / 10);
    assert_near(rig_right(9000), rig_left(9000), 1e-6);
    assert_near(rig_left(19000), 2 * rig_left(9000), 1e-6);
}

static void the_mix_and_what_is_remembered_come_back(void **state) {
    (void)state;
    rig_open(definitions);
    assert_ok(tocsin_set_parameter(rig.engine, (tocsin_emitter){0}, "heat", 0.75F));
    assert_ok(tocsin_set_snapshot(rig.engine, "quiet", 1));
    assert_ok(tocsin_set_effect(rig.engine, "echo", "slap", "dry=0.5"));
    PLAY("hum", .properties = "bus=echo");
    PLAY("step");
    PLAY("cry");
    rig_run(SECOND / 2);
    assert_level(SECOND / 2 - 100, SECOND / 2, RIG_LEVEL / 4);
    save();
    for (int is_new = 0; is_new < 2; is_new++) {
        if (is_new)
            rig_open(definitions);
        assert_ok(tocsin_set_parameter(rig.engine, (tocsin_emitter){0}, "heat", 0));
        assert_ok(tocsin_set_snapshot(rig.engine, "quiet", 0));
        assert_ok(tocsin_set_effect(rig.engine, "echo", "slap", "dry=0.1 wet=1"));
        PLAY("step");
        rig_run(rig.frame + 2 * SECOND);
        const int64_t frame = rig.frame;
        restore();
        tocsin_reading heat;
        assert_true(tocsin_get_parameter(rig.engine, (tocsin_emitter){0}, "heat", &heat));
        assert_true(heat.value == 0.75F);
        assert_int_equal(PLAY("cry").id, 0);
        rig_run(frame + SECOND / 2);
        assert_level(frame + SECOND / 4, frame + SECOND / 2, RIG_LEVEL / 4);
        assert_int_not_equal(PLAY("cry").id, 0);
        PLAY("step");
        rig_run(rig.frame + 1000);
        assert_string_equal(rig_started() + strlen(rig_started()) - 2, "ab");
    }
}

static void a_change_of_music_that_waits_for_the_bar_still_comes_on_it(void **state) {
    (void)state;
    static const uint32_t rates_hz[] = {48000, 44100, 96000, 8000};
    rig_open(definitions);
    tocsin_sound first, second;
    tocsin_music_desc desc = tocsin_music_defaults();
    assert_ok(tocsin_play_music(rig.engine, "theme", &desc, &first));
    rig_run(SECOND / 4 - LOOK_AHEAD_FRAMES);
    desc.when.sync = TOCSIN_SYNC_BAR;
    desc.crossfade_seconds = 0;
    assert_ok(tocsin_play_music(rig.engine, "hum", &desc, &second));
    assert_ok(tocsin_set_gain(rig.engine, tocsin_on_sound(second), 0.5F, 0.25F, 5 * SECOND / 4));
    rig_update();
    save();
    for (size_t i = 0; i < COUNT(rates_hz); i++) {
        const int64_t second_frames = rates_hz[i];
        open_at(rates_hz[i], definitions);
        restore();
        rig_run(2 * second_frames);
        assert_near(rig_frequency_hz(second_frames / 10, second_frames / 2), 1000, 0.5);
        assert_int_equal(rig_event(TOCSIN_EVENT_START, 0)->sound.id, second.id);
        assert_near((double)rig_event(TOCSIN_EVENT_START, 0)->frame, 0.75 * rates_hz[i], 1);
        assert_int_equal(rig_event(TOCSIN_EVENT_END, 0)->sound.id, first.id);
        assert_near(rig_left(second_frames * 9 / 10), RIG_LEVEL, 1e-3);
        assert_near(rig_left(second_frames * 9 / 8), RIG_LEVEL * 0.75, 1e-3);
        assert_near(rig_left(second_frames * 3 / 2), RIG_LEVEL * 0.5, 1e-3);
        /* It is still the music, so the next change takes it away. */
        assert_ok(tocsin_play_music(rig.engine, NULL, NULL, NULL));
        rig_run(5 * second_frames);
        assert_false(tocsin_is_playing(rig.engine, second));
    }
}

static void a_patch_leaves_out_what_is_gone_and_changes_the_rest(void **state) {
    (void)state;
    rig_open("<bus name='old'/><parameter name='lost'/><snapshot name='lost'/>"
             "<group name='gone' looping='yes' bus='old'><file>level</file></group>"
             "<group name='moved' looping='yes'><file>a</file></group>"
             "<group name='other' looping='yes'><file>a</file></group>"
             "<group name='line'><file>level</file></group>");
    const tocsin_sound gone = PLAY("gone"), moved = PLAY("moved"), other = PLAY("other"), line = PLAY("line");
    PLAY("gone");
    assert_ok(tocsin_set_snapshot(rig.engine, "lost", 1));
    assert_ok(tocsin_set_parameter(rig.engine, (tocsin_emitter){0}, "lost", 1));
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_bus("old"), true, 2 * SECOND));
    rig_run(1000);
    save();
    rig_open("<bus name='new' gain='0.5'/>"
             "<group name='moved' looping='yes' bus='new' gain='0.5'><layer><file>silence</file></layer>"
             "  <layer><file>b</file><file>a</file></layer></group>"
             "<group name='other' looping='yes'><file>c</file></group>"
             "<group name='line'><file>tone</file></group>");
    restore();
    assert_int_equal(rig.watched.warnings, 2);
    assert_int_equal(rig.watched.errors, 0);
    assert_contains(rig.watched.text, "a file of \"line\" was playing");
    rig_expect("\"gone\" was playing when the state was saved, and is no longer there");
    rig_run(3 * SECOND);
    assert_level(2000, 3 * SECOND, RIG_A / 4 + RIG_C);
    assert_true(tocsin_is_playing(rig.engine, moved) && tocsin_is_playing(rig.engine, other));
    assert_false(tocsin_is_playing(rig.engine, gone) || tocsin_is_playing(rig.engine, line));
    assert_int_equal(rig_events(TOCSIN_EVENT_END), 3);
    assert_int_equal(rig_event(TOCSIN_EVENT_END, 0)->sound.id, gone.id);
    assert_int_equal(rig_event(TOCSIN_EVENT_END, 0)->reason, TOCSIN_REASON_UNLOADED);
    assert_string_equal(rig_event(TOCSIN_EVENT_END, 0)->group, "gone");
}

static tocsin_sound save_and_patch(const char *xml, const char *patched_xml) {
    rig_open(xml);
    const tocsin_sound sound = PLAY("it");
    rig_run(SECOND / 2 - LOOK_AHEAD_FRAMES);
    save();
    rig_open(patched_xml);
    restore();
    return sound;
}

static void music_that_a_patch_takes_a_stem_from_goes_on_with_the_others(void **state) {
    (void)state;
    static const char format[] = "<group name='it' looping='yes' tempo='240'>%s</group>";
    static const char *const rests[] = {"<layer><file>level</file></layer><layer><file>a</file></layer>",
                                        "<layer><file>stereo</file></layer><layer><file>a</file></layer>"};
    for (size_t i = 0; i < COUNT(rests); i++) {
        char xml[256], patched[256];
        snprintf(xml, sizeof xml, format,
                 "<layer><file>stereo</file></layer><layer><file>level</file></layer><layer><file>a</file></layer>");
        snprintf(patched, sizeof patched, format, rests[i]);
        const tocsin_sound music = save_and_patch(xml, patched);
        rig_expect("a file of \"it\"");
        assert_near(seconds_of(music), 0.5, 1e-9);
        assert_ok(tocsin_stop_when(rig.engine, music, (tocsin_when){.sync = TOCSIN_SYNC_BAR}, 0));
        rig_run(SECOND);
        assert_level(SETTLED_FRAMES, SECOND / 2 - 240, RIG_A + (i ? RIG_A : RIG_LEVEL));
        assert_level(SECOND / 2, SECOND, 0);
    }
}

static void a_playlist_leaves_no_gap_for_a_track_that_a_patch_has_taken(void **state) {
    (void)state;
    static const char xml[] =
        "<playlist name='it' order='sequence'><file>level</file><file>a</file><file>b</file><file>c</file></playlist>";
    save_and_patch(xml, "<playlist name='it' order='sequence'><file>a</file><file>b</file><file>c</file></playlist>");
    rig_expect("a file of \"it\"");
    rig_run(SECOND);
    assert_string_equal(rig_started(), "abc");
    assert_level(SETTLED_FRAMES, SECOND / 10, RIG_A);

    save_and_patch(xml,
                   "<playlist name='it' order='sequence'><file>level</file><file>b</file><file>c</file></playlist>");
    rig_expect("a file of \"it\"");
    rig_run(SECOND);
    assert_string_equal(rig_started(), "bc");
    assert_level(SETTLED_FRAMES, SECOND / 2, RIG_LEVEL);
    assert_level(SECOND / 2, SECOND * 6 / 10, RIG_B);
    assert_int_equal(rig_event(TOCSIN_EVENT_END, 0)->reason, TOCSIN_REASON_NONE);
}

static void a_patch_to_the_captions_neither_loses_nor_repeats_one(void **state) {
    (void)state;
    static const char few[] = "<group name='it'><file>level <caption at='0.2'>Who</caption>"
                              "<caption at='0.7'>there?</caption></file></group>";
    static const char many[] = "<group name='it'><file>level <caption when='language=de'>Wer</caption>"
                               "<caption at='0.2'>Who</caption><caption at='0.7'>there?</caption></file></group>";
    for (int adds = 0; adds < 2; adds++) {
        save_and_patch(adds ? few : many, adds ? many : few);
        rig_run(SECOND);
        assert_int_equal(rig_events(TOCSIN_EVENT_CAPTION), 1);
        assert_string_equal(rig_event(TOCSIN_EVENT_CAPTION, 0)->text, "there?");
    }
}

static void an_effect_keeps_its_settings_when_a_patch_moves_it_along_its_bus(void **state) {
    (void)state;
    static const char alone[] = "<bus name='echo'><delay name='slap' feedback='0' wet='0' dry='1'/></bus>";
    static const char second[] =
        "<bus name='echo'><compressor threshold='0'/><delay name='slap' feedback='0' wet='0' dry='1'/></bus>";
    for (int adds = 0; adds < 2; adds++) {
        rig_open(adds ? alone : second);
        assert_ok(tocsin_set_effect(rig.engine, "echo", "slap", "dry=0.5"));
        PLAY("level.wav", .properties = "bus=echo");
        rig_run(1000);
        save();
        rig_open(adds ? second : alone);
        restore();
        rig_run(SECOND / 2);
        assert_near(rig_left(SECOND / 2 - 1), RIG_LEVEL / 2, 1e-4);
    }
}

static double half(int64_t frame) {
    return frame < 11025 ? 0.125 : 0.25;
}

static void a_file_that_a_patch_has_encoded_anew_goes_on_at_its_time(void **state) {
    (void)state;
    static const char xml[] = "<group name='line'><file>take</file></group>";
    rig_write("take.wav", 48000, SECOND, rig_noise);
    rig_open(xml);
    PLAY("line");
    rig_run(SECOND / 4 - LOOK_AHEAD_FRAMES);
    save();
    assert_int_equal(remove(text_of("%s/take.wav", rig_folder())), 0);
    rig_write("take.aiff", 22050, 22050, half);
    rig_open(xml);
    restore();
    rig_run(SECOND);
    assert_near(rig_left(SECOND / 4 - 100), 0.125, 1e-3);
    assert_near(rig_left(SECOND / 4 + 100), 0.25, 1e-3);
    assert_near((double)rig_event(TOCSIN_EVENT_END, 0)->frame, 0.75 * SECOND, 1);
}

static void assert_refused(const void *data, size_t bytes, tocsin_result result, const char *message) {
    assert_int_equal(tocsin_restore_state(rig.engine, data, bytes), result);
    rig_expect(message);
}

static void a_damaged_state_is_refused_and_changes_nothing(void **state) {
    (void)state;
    rig_open(definitions);
    PLAY("hum");
    rig_run(1000);
    save();
    rig_open(definitions);
    PLAY("speech");
    rig_run(1000);
    assert_refused(NULL, 0, TOCSIN_ERROR_DATA, "did not come from tocsin_save_state");
    for (size_t bytes = 0; bytes < saved.count; bytes++)
        assert_refused(saved.bytes, bytes, TOCSIN_ERROR_DATA, bytes < 24 ? "did not come from" : "cut short");
    for (size_t bit = 0; bit < 8 * saved.count; bit++) {
        saved.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        assert_refused(saved.bytes, saved.count, TOCSIN_ERROR_DATA, "the state is not restored");
        saved.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    rig_run(20000);
    for (int64_t frame = 0; frame < 20000; frame++)
        assert_near(rig_count(frame), (double)frame, 1e-3);
}

/* Makes the checksum right again. It is the last of the state's little-endian words. */
static void seal(void) {
    uint64_t sum = saved.count - 8;
    for (size_t at = 0; at < saved.count - 8; at += 8) {
        for (size_t i = 0; i < 8; i++)
            sum ^= (uint64_t)saved.bytes[at + i] << 8 * i;
        sum *= 0x9E3779B97F4A7C15U;
        sum ^= sum >> 29;
    }
    for (size_t i = 0; i < 8; i++)
        saved.bytes[saved.count - 8 + i] = (uint8_t)(sum >> 8 * i);
}

static void a_state_of_a_later_version_is_refused_and_changes_nothing(void **state) {
    (void)state;
    rig_open(definitions);
    save();
    const tocsin_sound hum = PLAY("hum");
    /* The version follows the eight bytes that name the format. */
    const int version = saved.bytes[8]++;
    seal();
    assert_refused(saved.bytes, saved.count, TOCSIN_ERROR_UNSUPPORTED,
                   text_of("it has version %d, and this Tocsin reads up to %d", version + 1, version));
    rig_run(1000);
    assert_true(tocsin_is_playing(rig.engine, hum));
    assert_level(0, 1000, RIG_LEVEL);
}

static void a_state_may_lie_anywhere_within_a_larger_file(void **state) {
    (void)state;
    rig_open(definitions);
    const tocsin_sound hum = PLAY("hum");
    save();
    uint8_t *file = calloc(saved.count + 100, 1);
    memcpy(file + 3, saved.bytes, saved.count);
    rig_open(definitions);
    assert_ok(tocsin_restore_state(rig.engine, file + 3, saved.count + 97));
    free(memset(file, 0xFF, saved.count + 100));
    rig_run(1000);
    assert_level(0, 1000, RIG_LEVEL);
    assert_int_equal(rig_event(TOCSIN_EVENT_START, 0)->sound.id, hum.id);
    assert_string_equal(rig_event(TOCSIN_EVENT_START, 0)->group, "hum");
}

static void a_pushed_stream_plays_on_through_a_restore(void **state) {
    (void)state;
    static float samples[SECOND];
    for (size_t i = 0; i < COUNT(samples); i++)
        samples[i] = (float)RIG_B;
    for (int is_emitter_saved = 0; is_emitter_saved < 2; is_emitter_saved++) {
        rig_open(definitions);
        PLAY("a.wav", .properties = "looping=yes");
        tocsin_stream_desc desc = tocsin_stream_defaults();
        desc.channels = 1;
        save();
        desc.play.emitter = tocsin_emitter_create(rig.engine, (tocsin_vec3){1, 0, 0});
        tocsin_sound chat;
        assert_ok(tocsin_stream_open(rig.engine, &desc, &chat));
        assert_int_equal(tocsin_stream_push(rig.engine, chat, samples, COUNT(samples)), COUNT(samples));
        if (is_emitter_saved)
            save();
        rig_run(5000);
        const double right = rig_right(4999), left = rig_left(4999);
        assert_true(right > left + RIG_B / 2);
        restore();
        rig_run(10000);
        for (int64_t frame = 5000; frame < 10000; frame++)
            assert_near(rig_right(frame) - rig_left(frame), right - left, 1e-6);
        tocsin_emitter_move(rig.engine, desc.play.emitter, (tocsin_vec3){-1, 0, 0});
        tocsin_stream_finish(rig.engine, chat);
        rig_run(2 * SECOND);
        assert_near(rig_left(20000), is_emitter_saved ? right : left, 1e-6);
        assert_int_equal(rig_event(TOCSIN_EVENT_END, 0)->sound.id, chat.id);
    }
}

static void a_state_can_be_saved_again_before_the_mixer_has_taken_it(void **state) {
    (void)state;
    rig_open(definitions);
    const tocsin_sound line = PLAY("speech");
    rig_run(5000);
    assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(line), 0, 15096));
    for (int i = 0; i < 4; i++) {
        save();
        rig_open(definitions);
        restore();
        if (i % 2)
            rig_update();
    }
    rig_run(20000);
    assert_near(rig_count(9000), 14096, 1e-3);
    assert_level(10240, 20000, 0);
    assert_int_equal(rig_event(TOCSIN_EVENT_END, 0)->reason, TOCSIN_REASON_STOPPED);
}

static void restoring_again_and_again_takes_no_more_memory(void **state) {
    (void)state;
    rig_open(definitions);
    for (int i = 0; i < 20; i++)
        PLAY(i % 2 ? "hum" : "step", .properties = i % 3 ? "low_pass=900" : "stream=yes", .position = AT(1, 0, 0));
    rig_run(1000);
    save();
    long bytes = 0;
    for (int i = 0; i < 60; i++) {
        restore();
        rig_skip(rig.frame + 1000);
        bytes = i == 10 ? rig.watched.live_bytes : bytes;
    }
    assert_true(rig.watched.live_bytes <= bytes);
}

/* The state in saves/version_1.state. Never write that again: a new version gets a file of its own. */
static void play_the_game_of_version_1(tocsin_sound *sounds, tocsin_emitter *emitter) {
    *emitter = tocsin_emitter_create(rig.engine, (tocsin_vec3){3, 0, 0});
    assert_ok(tocsin_emitter_set_conditions(rig.engine, *emitter, "surface=grass"));
    assert_ok(tocsin_set_parameter(rig.engine, *emitter, "heat", 0.25F));
    assert_ok(tocsin_set_user_value(rig.engine, tocsin_on_emitter(*emitter), 77));
    assert_ok(tocsin_set_snapshot(rig.engine, "quiet", 1));
    sounds[0] = PLAY("speech");
    sounds[1] = PLAY("hum", .emitter = *emitter, .properties = "low_pass=2000");
    assert_ok(tocsin_play_music(rig.engine, "theme", NULL, &sounds[2]));
    PLAY("step");
    PLAY("cry");
    rig_run(SECOND / 4 - LOOK_AHEAD_FRAMES);
    assert_ok(tocsin_stop_when(rig.engine, sounds[2], (tocsin_when){.sync = TOCSIN_SYNC_BAR}, 0));
    assert_ok(tocsin_stop(rig.engine, tocsin_on_emitter(*emitter), 0, 2 * SECOND));
}

static void a_state_of_version_1_is_restored_whole(void **state) {
    (void)state;
    const tocsin_sound line = {0x100000000}, hum = {0x900000001}, theme = {0x1100000002};
    const tocsin_emitter emitter = {0x300000000};
    if (getenv("TOCSIN_WRITE_STATE")) {
        tocsin_sound sounds[3];
        tocsin_emitter made;
        rig_open(definitions);
        play_the_game_of_version_1(sounds, &made);
        save();
        write_bytes(".", getenv("TOCSIN_WRITE_STATE"), saved.bytes, saved.count);
    }
    char *data = read_file(TOCSIN_SOURCE_DIR "/tests/engine/saves/version_1.state", &saved.count);
    memcpy(saved.bytes, data, saved.count);
    free(data);
    rig_open(definitions);
    restore();

    char surface[16];
    tocsin_reading heat, quiet;
    tocsin_get_condition(rig.engine, emitter, "surface", surface, sizeof surface);
    assert_string_equal(surface, "grass");
    assert_true(tocsin_get_parameter(rig.engine, emitter, "heat", &heat) && heat.value == 0.25F);
    assert_true(tocsin_get_snapshot(rig.engine, "quiet", &quiet) && quiet.target == 1);
    assert_near(seconds_of(line), 0.25, 1e-9);
    assert_int_equal(PLAY("cry").id, 0);
    PLAY("step");
    rig_run(2 * SECOND);
    assert_string_equal(rig_started(), "bc");
    const struct {
        tocsin_sound sound;
        int64_t frame;
    } ends[] = {{line, SECOND / 4}, {theme, 3 * SECOND / 4}, {hum, 7 * SECOND / 4 + SECOND / 10}};
    for (size_t i = 0; i < COUNT(ends); i++) {
        assert_int_equal(rig_event(TOCSIN_EVENT_END, i + 1)->sound.id, ends[i].sound.id);
        assert_int_equal(rig_event(TOCSIN_EVENT_END, i + 1)->frame, ends[i].frame);
    }
    assert_int_equal(rig_event(TOCSIN_EVENT_END, 3)->emitter_user_value, 77);
    assert_true(rig_right(SECOND) > rig_left(SECOND) + RIG_LEVEL / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_line_goes_on_from_its_very_sample_in_a_new_engine),
        RIG_TEST(what_has_come_since_fades_out_with_no_event_and_its_handles_are_stale),
        RIG_TEST(a_new_engine_gives_no_handle_that_the_saved_one_had_given),
        RIG_TEST(the_players_settings_are_not_rolled_back),
        RIG_TEST(the_mix_and_what_is_remembered_come_back),
        RIG_TEST(a_change_of_music_that_waits_for_the_bar_still_comes_on_it),
        RIG_TEST(a_patch_leaves_out_what_is_gone_and_changes_the_rest),
        RIG_TEST(music_that_a_patch_takes_a_stem_from_goes_on_with_the_others),
        RIG_TEST(a_playlist_leaves_no_gap_for_a_track_that_a_patch_has_taken),
        RIG_TEST(a_patch_to_the_captions_neither_loses_nor_repeats_one),
        RIG_TEST(an_effect_keeps_its_settings_when_a_patch_moves_it_along_its_bus),
        RIG_TEST(a_file_that_a_patch_has_encoded_anew_goes_on_at_its_time),
        RIG_TEST(a_damaged_state_is_refused_and_changes_nothing),
        RIG_TEST(a_state_of_a_later_version_is_refused_and_changes_nothing),
        RIG_TEST(a_state_may_lie_anywhere_within_a_larger_file),
        RIG_TEST(a_pushed_stream_plays_on_through_a_restore),
        RIG_TEST(a_state_can_be_saved_again_before_the_mixer_has_taken_it),
        RIG_TEST(restoring_again_and_again_takes_no_more_memory),
        RIG_TEST(a_state_of_version_1_is_restored_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
