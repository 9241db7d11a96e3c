/* Changes of music that are refused or called off. */
#include "variants.h"

static void open_music(void) {
    variant_open(text_of("<group name='calm' class='v' looping='yes'><file>one <cue id='1' at='%g'/></file></group>"
                         "<group name='war' class='v' looping='yes'><file>z</file></group>"
                         "<group name='feast' class='v' looping='yes'><file>y</file></group>"
                         "<group name='cooled' class='v' cooldown='10'><file>quiet</file></group>"
                         "<group name='limited' class='v' limit='1' when_full='drop'><file>quiet</file></group>"
                         "<group name='bursty' class='v' burst='1' min_gain='0.5'><file>quiet</file></group>"
                         "<channel name='stage' when_full='drop'/>"
                         "<group name='staged' class='v' channel='stage'><file>quiet</file></group>",
                         0.5 * variant.pitch));
}

typedef struct bad_change {
    const char *name, *stinger, *properties, *conditions, *cue;
    float gain, crossfade_seconds;
    bool has_stale_emitter;
    tocsin_reason refusal; /* if a play of the same group, just before, makes the engine refuse it */
    const char *complaint; /* if the call fails */
} bad_change;

static void ask_for(const bad_change *bad, tocsin_sync sync) {
    tocsin_music_desc desc = tocsin_music_defaults();
    desc.when = (tocsin_when){.sync = bad->cue ? TOCSIN_SYNC_CUE : sync, .cue = bad->cue};
    desc.stinger = bad->stinger ? bad->stinger : "one";
    desc.crossfade_seconds = bad->crossfade_seconds;
    desc.play.properties = bad->properties;
    desc.play.conditions = bad->conditions;
    desc.play.gain = bad->gain != 0 ? bad->gain : 1;
    if (bad->has_stale_emitter) {
        desc.play.emitter = tocsin_emitter_create(rig.engine, *AT(0, 0, 0));
        tocsin_emitter_destroy(rig.engine, desc.play.emitter);
    }
    tocsin_sound sound = {1};
    const tocsin_result result = tocsin_play_music(rig.engine, bad->name, &desc, &sound);
    assert_int_equal(result != TOCSIN_OK, bad->complaint != NULL);
    assert_int_equal(sound.id, 0);
    if (bad->complaint)
        rig_expect(bad->complaint);
}

/* `calm` plays, and perhaps `war` waits for its bar with a stinger. After the bad change both must go on as they
 * would have, and a good change must still find the track that is playing. */
static void assert_changes_nothing(const bad_change *bad, tocsin_sync sync, bool has_waiting) {
    open_music();
    const tocsin_sound calm = change_music("calm", TOCSIN_SYNC_NOW);
    rig_run(1000);
    tocsin_music_desc waiting = tocsin_music_defaults();
    waiting.when.sync = TOCSIN_SYNC_BAR;
    waiting.crossfade_seconds = 0.01F;
    waiting.stinger = "x";
    if (has_waiting)
        assert_ok(tocsin_play_music(rig.engine, "war", &waiting, NULL));
    rig_run(2000);
    if (bad->refusal)
        PLAY(bad->name);
    ask_for(bad, sync);
    run_until_now_is(30000);
    assert_int_equal(tocsin_is_playing(rig.engine, calm), !has_waiting);
    change_music("feast", TOCSIN_SYNC_NOW);
    rig_run(32000);

    assert_heard(0, BAR_FRAMES, RIG_LEVEL);
    assert_heard(BAR_FRAMES + 480, BAR_FRAMES + 4800, has_waiting ? RIG_C + RIG_A : RIG_LEVEL);
    assert_heard(BAR_FRAMES + 4800, 30000, has_waiting ? RIG_C : RIG_LEVEL);
    assert_heard(30000 + SHORTEST_FADE_FRAMES, 32000, RIG_B);
    assert_string_equal(rig_started(), text_of("o%s%sy", bad->refusal ? "q" : "", has_waiting ? "zx" : ""));
    assert_frame(end_of(calm)->frame, has_waiting ? BAR_FRAMES + 480 : 30000 + SHORTEST_FADE_FRAMES);
    assert_int_equal(rig_drops(TOCSIN_REASON_STOPPED), 0);
    if (bad->refusal)
        assert_int_equal(rig_drops(bad->refusal), 1);
}

static void assert_each_changes_nothing(const bad_change *changes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        for (int has_waiting = 0; has_waiting < 2; has_waiting++) {
            assert_changes_nothing(&changes[i], TOCSIN_SYNC_NOW, has_waiting);
            /* A beat is too far from the play before for them to be one burst. */
            if (changes[i].refusal != TOCSIN_REASON_BURST)
                assert_changes_nothing(&changes[i], TOCSIN_SYNC_BEAT, has_waiting);
        }
    }
}

static void a_change_that_fails_changes_nothing(void **state) {
    (void)state;
    const bad_change changes[] = {
        {"faest", .complaint = "faest"},
        {"feast", .stinger = "gong", .complaint = "gong"},
        {"feast", .cue = "coda", .complaint = "coda"},
        {"feast", .conditions = "indoors", .complaint = "indoors"},
        {"feast", .crossfade_seconds = -1, .complaint = "must be from"},
        {"feast", .has_stale_emitter = true},
        {"feast", .properties = "gian=0.5", .complaint = "gian"},
        {"feast", .properties = "bus=musik", .complaint = "musik"},
        {"feast", .gain = NAN, .complaint = "must be from"},
    };
    assert_each_changes_nothing(changes, COUNT(changes));
}

static void a_change_that_a_limit_of_any_kind_refuses_changes_nothing(void **state) {
    (void)state;
    const bad_change changes[] = {
        {"cooled", .refusal = TOCSIN_REASON_COOLDOWN},
        {"limited", .refusal = TOCSIN_REASON_LIMIT},
        {"staged", .refusal = TOCSIN_REASON_CHANNEL},
        {"bursty", .gain = 0.1F, .refusal = TOCSIN_REASON_BURST},
    };
    assert_each_changes_nothing(changes, COUNT(changes));
}

static void a_refused_change_leaves_paused_music_to_be_resumed(void **state) {
    (void)state;
    open_music();
    const tocsin_sound calm = change_music("calm", TOCSIN_SYNC_NOW);
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_bus("music"), true, 2000));
    rig_run(3000);
    PLAY("cooled");
    ask_for(&(bad_change){.name = "cooled"}, TOCSIN_SYNC_NOW);
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_bus("music"), false, 5000));
    rig_run(9000);
    assert_true(tocsin_is_playing(rig.engine, calm));
    assert_heard(5000 + SHORTEST_FADE_FRAMES, 9000, RIG_LEVEL);
}

static void a_change_that_fails_starts_no_cooldown(void **state) {
    (void)state;
    open_music();
    change_music("calm", TOCSIN_SYNC_NOW);
    rig_run(1000);
    ask_for(&(bad_change){"cooled", .stinger = "gong", .complaint = "gong"}, TOCSIN_SYNC_NOW);
    ask_for(&(bad_change){"cooled", .cue = "coda", .complaint = "coda"}, TOCSIN_SYNC_NOW);
    assert_int_not_equal(change_music("cooled", TOCSIN_SYNC_NOW).id, 0);
}

/* Leaves `calm` playing, with `war` queued and then stopped, and the time at 3,000. */
static tocsin_sound call_off_a_change(tocsin_sync sync, bool updates_between) {
    open_music();
    const tocsin_sound calm = change_music("calm", TOCSIN_SYNC_NOW);
    run_until_now_is(updates_between ? 1000 : 3000);
    const tocsin_sound war = change_music("war", sync);
    if (updates_between)
        rig_run(2000);
    assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(war), 0, TOCSIN_NOW));
    if (updates_between)
        run_until_now_is(3000);
    return calm;
}

static void after_a_waiting_track_is_stopped_the_next_change_replaces_the_one_that_plays(void **state) {
    (void)state;
    const tocsin_sync syncs[] = {TOCSIN_SYNC_END, TOCSIN_SYNC_BAR, TOCSIN_SYNC_CUE};
    for (size_t i = 0; i < 2 * COUNT(syncs); i++) {
        const tocsin_sound calm = call_off_a_change(syncs[i / 2], i % 2);
        change_music("feast", TOCSIN_SYNC_NOW);
        rig_run(SECOND + 2000);
        assert_frame(end_of(calm)->frame, 3000 + SHORTEST_FADE_FRAMES);
        assert_heard(3000 + SHORTEST_FADE_FRAMES, rig.frame, RIG_B);
        assert_string_equal(rig_started(), "oy");
        assert_int_equal(tocsin_get_stats(rig.engine).sounds, 1);
    }
}

static void after_a_waiting_track_is_stopped_the_next_change_takes_the_beat_of_the_one_that_plays(void **state) {
    (void)state;
    const tocsin_sound calm = call_off_a_change(TOCSIN_SYNC_END, true);
    change_music("feast", TOCSIN_SYNC_BEAT);
    rig_run(SECOND + 2000);
    assert_frame(start_frame("y.wav", 0), BEAT_FRAMES);
    assert_frame(end_of(calm)->frame, BEAT_FRAMES);
    assert_heard(BEAT_FRAMES, rig.frame, RIG_B);
}

static void after_a_waiting_track_is_stopped_a_change_to_silence_is_silent(void **state) {
    (void)state;
    call_off_a_change(TOCSIN_SYNC_END, true);
    change_music(NULL, TOCSIN_SYNC_NOW);
    rig_run(5000);
    assert_heard(3000 + SHORTEST_FADE_FRAMES, 5000, 0);
    assert_int_equal(tocsin_get_stats(rig.engine).sounds, 0);
}

static void a_waiting_track_that_goes_with_its_emitter_leaves_the_old_one_to_the_next_change(void **state) {
    (void)state;
    open_music();
    const tocsin_sound calm = change_music("calm", TOCSIN_SYNC_NOW);
    rig_run(1000);
    tocsin_music_desc desc = tocsin_music_defaults();
    desc.when.sync = TOCSIN_SYNC_END;
    desc.play.emitter = tocsin_emitter_create(rig.engine, *AT(0, 0, 0));
    assert_ok(tocsin_play_music(rig.engine, "war", &desc, NULL));
    rig_run(2000);
    tocsin_emitter_destroy(rig.engine, desc.play.emitter);
    run_until_now_is(3000);
    change_music("feast", TOCSIN_SYNC_NOW);
    rig_run(5000);
    assert_false(tocsin_is_playing(rig.engine, calm));
    assert_heard(3000 + SHORTEST_FADE_FRAMES, 5000, RIG_B);
}

int main(int argument_count, char **arguments) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_change_that_fails_changes_nothing),
        RIG_TEST(a_change_that_a_limit_of_any_kind_refuses_changes_nothing),
        RIG_TEST(a_refused_change_leaves_paused_music_to_be_resumed),
        RIG_TEST(a_change_that_fails_starts_no_cooldown),
        RIG_TEST(after_a_waiting_track_is_stopped_the_next_change_replaces_the_one_that_plays),
        RIG_TEST(after_a_waiting_track_is_stopped_the_next_change_takes_the_beat_of_the_one_that_plays),
        RIG_TEST(after_a_waiting_track_is_stopped_a_change_to_silence_is_silent),
        RIG_TEST(a_waiting_track_that_goes_with_its_emitter_leaves_the_old_one_to_the_next_change),
    };
    return RUN_IN_EACH_VARIANT(tests, argument_count, arguments);
}
