/* The points of a piece of music, and the phases of the tracks. */
#include "stack.h"

#include "engine/music/points.h"
#include "engine/sounds/targets.h"

/* In `march` a beat is 6,000 frames and a bar 18,000, from frame 1,000; the loop is from 10,000 to 40,000. */
static const char pieces[] =
    "<class name='timed' tempo='480' metre='3'/>"
    "<group name='march' class='timed' first_beat='1000f' looping='yes' loop_start='10000f' loop_end='40000f'>"
    "<file>level <cue id='1' at='5000f'/><cue id='2' at='20000f' label='chorus'/></file></group>"
    "<group name='once' class='timed'><file>count <cue id='1' at='5000f'/></file></group>"
    "<group name='drips' class='timed' looping='yes'><layer every='0.2'><file>a</file></layer></group>"
    "<group name='one' class='timed' looping='yes'><file>a</file></group>"
    "<group name='two' class='timed' looping='yes'><file>b</file></group>"
    "<group name='four' class='timed' looping='yes'><file>c</file></group>"
    "<group name='rare' cooldown='100'><file>silence</file></group>";

static const tocsin_when at_once = {0}, at_end = {.sync = TOCSIN_SYNC_END};

/* ---- Points ---- */

static tocsin_pick *play_lead(const char *name) {
    stack_open(STACK_MUSIC, pieces, 16);
    const tocsin_sound sound = stack_play(stack_request(stack_key(name, NULL)), NULL);
    stack_run(STEP_FRAMES);
    return tocsin_points_lead(&stack.sounds, stack_find(sound));
}

static tocsin_result find_point(tocsin_pick *lead, tocsin_when when, bool or_end, tocsin_point *point) {
    return tocsin_point_find(&stack.sounds, lead, (tocsin_point_search){.when = when, .or_end = or_end}, point);
}

/* The model walks through `march` a frame at a time. */
static int64_t next_point(int64_t from, tocsin_when when) {
    for (int64_t frame = from;; frame++) {
        const int64_t in_file = frame < 10000 ? frame : 10000 + (frame - 10000) % 30000;
        const bool is_there[] = {[TOCSIN_SYNC_NOW] = true,
                                 [TOCSIN_SYNC_BEAT] = in_file % 6000 == 1000,
                                 [TOCSIN_SYNC_BAR] = in_file % 18000 == 1000,
                                 [TOCSIN_SYNC_CUE] = in_file == 20000 || (in_file == 5000 && !when.cue),
                                 [TOCSIN_SYNC_END] = in_file == 10000 && frame > 10000};
        if (is_there[when.sync])
            return frame;
    }
}

static void the_next_point_is_the_first_after_the_lead_time_through_every_pass(void **state) {
    (void)state;
    tocsin_pick *lead = play_lead("march");
    for (int step = 0; step < 250; step++) {
        /* A lead time of whole eighths of a second is exact as a float. */
        const uint32_t eighths = stack_dice(8);
        const tocsin_when when = {(tocsin_sync)stack_dice(5), stack_dice(2) ? "chorus" : NULL, (float)eighths / 8};
        const int64_t frame = next_point(stack.time.now + eighths * SECOND / 8, when);
        tocsin_point point, again;
        assert_ok(find_point(lead, when, false, &point));
        assert_near(point.frame, (double)frame, 0);
        assert_near(tocsin_point_seconds(&point), (double)frame / SECOND, 1e-9);
        assert_int_equal(point.cue != NULL, when.sync == TOCSIN_SYNC_CUE);

        const tocsin_place place = tocsin_place_of_point(&point);
        assert_in_range((int64_t)place.frame, 0, 40000);
        assert_near(place.frame + 30000.0 * (double)place.pass, (double)frame, 0);
        assert_ok(tocsin_point_of_place(&stack.sounds, lead, &place, &(tocsin_cue_filter){0}, &again));
        assert_near(again.frame, point.frame, 0);
        assert_true(!point.cue || again.cue == point.cue);
        stack_run(stack.time.heard_frame + STEP_FRAMES);
    }
}

static void music_with_no_such_point_left_fails_or_gives_its_end(void **state) {
    (void)state;
    tocsin_pick *lead = play_lead("once");
    stack_run(19000);
    const tocsin_sync syncs[] = {TOCSIN_SYNC_BAR, TOCSIN_SYNC_CUE};
    tocsin_point point;
    for (size_t i = 0; i < COUNT(syncs); i++) {
        assert_int_equal(find_point(lead, (tocsin_when){.sync = syncs[i]}, false, &point), TOCSIN_ERROR_NOT_FOUND);
        stack_expect("is still to come");
        assert_ok(find_point(lead, (tocsin_when){.sync = syncs[i]}, true, &point));
        assert_near(point.frame, 24000, 0);
    }
    assert_int_equal(find_point(lead, (tocsin_when){TOCSIN_SYNC_CUE, "coda", 0}, true, &point), TOCSIN_ERROR_NOT_FOUND);
    stack_expect("there is no cue \"coda\"; its cues are 1");
    lead = play_lead("level.wav");
    assert_int_equal(find_point(lead, (tocsin_when){.sync = TOCSIN_SYNC_BEAT}, true, &point), TOCSIN_ERROR_NOT_FOUND);
    stack_expect("has no `tempo`");
}

static void a_sound_with_no_steady_file_counts_its_bars_from_its_start(void **state) {
    (void)state;
    stack_open(STACK_MUSIC, pieces, 16);
    stack_run(1000);
    const int64_t start_frame = stack.time.now;
    const tocsin_sound_state *sound = stack_find(stack_play(stack_request(stack_key("drips", NULL)), NULL));
    stack_run(start_frame + 20000);
    const int64_t frames[] = {[TOCSIN_SYNC_NOW] = stack.time.now,
                              [TOCSIN_SYNC_BEAT] = start_frame + 24000,
                              [TOCSIN_SYNC_BAR] = start_frame + 36000,
                              [TOCSIN_SYNC_CUE] = stack.time.now,
                              [TOCSIN_SYNC_END] = stack.time.now};
    for (size_t sync = 0; sync < COUNT(frames); sync++) {
        int64_t frame = 0;
        assert_ok(tocsin_point_find_frame(&stack.sounds, sound, (tocsin_when){.sync = (tocsin_sync)sync}, &frame));
        assert_int_equal(frame, frames[sync]);
    }
}

/* ---- Tracks ---- */

static tocsin_result try_change(const char *name, tocsin_when when, tocsin_sound *sound) {
    tocsin_music_desc desc = tocsin_music_defaults();
    desc.when = when;
    if (!name)
        return tocsin_music_change(&stack.music, (tocsin_music_plays){0}, &desc, sound);
    tocsin_plan_key key = stack_key(name, NULL);
    key.is_music = true;
    const tocsin_sound_request request = stack_request(key);
    return tocsin_music_change(&stack.music, (tocsin_music_plays){.track = &request}, &desc, sound);
}

static tocsin_sound change(const char *name, tocsin_when when) {
    tocsin_sound sound = {0};
    assert_ok(try_change(name, when, &sound));
    return sound;
}

static tocsin_track_phase phase_of(tocsin_sound sound) {
    for (size_t i = 0; i < stack.music.tracks.count; i++)
        if (stack.music.tracks.items[i].sound.id == sound.id)
            return stack.music.tracks.items[i].phase;
    return TOCSIN_TRACK_GONE;
}

static void a_track_waits_is_current_leaves_and_is_gone(void **state) {
    (void)state;
    stack_open(STACK_MUSIC, pieces, 16);
    const tocsin_sound first = change("one", at_once);
    assert_int_equal(phase_of(first), TOCSIN_TRACK_CURRENT);
    stack_run(1000);
    const tocsin_sound passed_over = change("two", at_end), last = change("four", at_end);
    stack_run(4000);
    assert_int_equal(phase_of(first), TOCSIN_TRACK_LEAVING);
    assert_int_equal(phase_of(passed_over), TOCSIN_TRACK_GONE);
    assert_int_equal(phase_of(last), TOCSIN_TRACK_WAITING);
    assert_near(stack.level, RIG_A, 1e-6);
    stack_run(6000);
    assert_int_equal(phase_of(first), TOCSIN_TRACK_GONE);
    assert_int_equal(phase_of(last), TOCSIN_TRACK_CURRENT);
    assert_near(stack.level, RIG_C, 1e-6);
    change(NULL, at_once);
    stack_run(8000);
    assert_int_equal(phase_of(last), TOCSIN_TRACK_GONE);
    assert_near(stack.level, 0, 0);
}

static void a_change_that_fails_or_is_refused_leaves_every_phase_as_it_was(void **state) {
    (void)state;
    stack_open(STACK_MUSIC, pieces, 16);
    change("rare", at_once);
    const tocsin_sound first = change("one", at_once);
    stack_run(1000);
    const tocsin_sound waiting = change("two", at_end);
    tocsin_sound sound = {0};
    assert_int_equal(change("rare", at_once).id, 0);
    assert_int_equal(try_change("four", (tocsin_when){.sync = TOCSIN_SYNC_CUE}, &sound), TOCSIN_ERROR_NOT_FOUND);
    stack_expect("it has no cues");
    assert_int_equal(phase_of(first), TOCSIN_TRACK_LEAVING);
    assert_int_equal(phase_of(waiting), TOCSIN_TRACK_WAITING);
    stack_run(6000);
    assert_near(stack.level, RIG_B, 1e-6);
}

/* The level of each track is one bit, so the sum tells which of them sound. */
static void after_any_run_of_changes_only_the_last_track_sounds(void **state) {
    (void)state;
    stack_open(STACK_MUSIC, pieces, 16);
    const char *const names[] = {"one", "two", "four", NULL};
    const double levels[] = {RIG_A, RIG_B, RIG_C, 0};
    const tocsin_sync syncs[] = {TOCSIN_SYNC_NOW, TOCSIN_SYNC_BEAT, TOCSIN_SYNC_END};
    for (int round = 0; round < 150; round++) {
        double level = 0;
        for (uint32_t left = 1 + stack_dice(4); left; left--) {
            const uint32_t next = stack_dice(COUNT(names));
            const tocsin_sound sound = change(names[next], (tocsin_when){.sync = syncs[stack_dice(COUNT(syncs))]});
            level = levels[next];
            if (sound.id && !stack_dice(5)) {
                tocsin_targets_stop_sound(&stack.sounds, stack_find(sound), stack.time.now, 0);
                level = 0;
            }
            stack_run(stack.time.heard_frame + stack_dice(4) * STEP_FRAMES);
        }
        stack_run(stack.time.now + 6000);
        assert_near(stack.level, level, 1e-6);
        assert_int_equal(stack.music.tracks.count, level > 0);
    }
}

int test_music(void) {
    const struct CMUnitTest music[] = {
        STACK_TEST(the_next_point_is_the_first_after_the_lead_time_through_every_pass),
        STACK_TEST(music_with_no_such_point_left_fails_or_gives_its_end),
        STACK_TEST(a_sound_with_no_steady_file_counts_its_bars_from_its_start),
        STACK_TEST(a_track_waits_is_current_leaves_and_is_gone),
        STACK_TEST(a_change_that_fails_or_is_refused_leaves_every_phase_as_it_was),
        STACK_TEST(after_any_run_of_changes_only_the_last_track_sounds),
    };
    return cmocka_run_group_tests(music, NULL, NULL);
}
