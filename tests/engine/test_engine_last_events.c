/* A sound's end is its last event, in the order of delivery and by frame. */
#include "variants.h"

static void assert_end_is_last(tocsin_sound sound) {
    const int64_t end_frame = end_of(sound)->frame;
    const tocsin_event *event = rig_event_after_end();
    if (event)
        fail_msg("\"%s\" at %lld follows the end at %lld", tocsin_event_name(event->kind), (long long)event->frame,
                 (long long)end_frame);
}

static void open_with_voices(uint32_t voices, const char *xml) {
    tocsin_engine_desc desc = rig_defaults();
    desc.voices = voices;
    rig_open_with(desc, xml);
}

static const char *const kinds[] = {"priority=10", "priority=10 pitch=0.9999", "priority=10 pitch=0.9999 stream=yes"};

/* The update that decides comes a little before or after the last frame of a.wav, which is 4,800 frames long.
 * A resampled voice rings on for a few frames after that. */
#define FIRST_FRAME (4800 - 10)
#define END_FRAME (4800 + 40)

static void a_voice_that_is_stolen_as_it_ends_raises_nothing_afterwards(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(kinds); i++) {
        for (int64_t frame = FIRST_FRAME; frame < END_FRAME; frame += 2) {
            open_with_voices(1, "");
            const tocsin_sound sound = PLAY("a.wav", .properties = kinds[i]);
            run_until_now_is(frame);
            PLAY("b.wav");
            rig_run(6000);
            assert_end_is_last(sound);
        }
    }
}

static void a_virtual_voice_that_finds_room_as_it_ends_raises_nothing_afterwards(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(kinds); i++) {
        for (int64_t frame = FIRST_FRAME; frame < END_FRAME; frame += 2) {
            open_with_voices(1, "");
            const tocsin_sound sound = PLAY("a.wav", .properties = kinds[i]);
            assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(PLAY("level.wav")), 0, 4000));
            rig.update_frames = SECOND;
            run_until_now_is(frame);
            rig_run(6000);
            assert_end_is_last(sound);
        }
    }
}

static void a_voice_that_crosses_the_edge_of_earshot_as_it_ends_raises_nothing_afterwards(void **state) {
    (void)state;
    for (int leaves = 0; leaves < 2; leaves++) {
        for (int64_t frame = FIRST_FRAME; frame < END_FRAME; frame += 2) {
            rig_open("");
            const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, *AT(leaves ? 1 : 100, 0, 0));
            const tocsin_sound sound =
                PLAY("a.wav", .emitter = emitter, .pitch = 0.9999F, .properties = "distance_model=linear far=10");
            run_until_now_is(frame);
            tocsin_emitter_move(rig.engine, emitter, *AT(leaves ? 100 : 1, 0, 0));
            rig_run(6000);
            assert_end_is_last(sound);
        }
    }
}

static const char later_parts[] =
    "<group name='blast' shake='5 10 0.1'><file>c</file></group>"
    "<group name='motor' looping='yes' tempo='120' stop_sound='c.wav'><file>level</file></group>"
    "<group name='bomb' looping='yes' tempo='120' stop_sound='blast'><file>level</file></group>"
    "<group name='echoed'><layer><file>level</file></layer><layer delay='0.5'><file>c</file></layer></group>"
    "<group name='fused'><layer><file>level</file></layer><layer delay='0.5' play='blast'/></group>"
    "<group name='shelling' looping='yes'><layer><file>level</file></layer><layer every='0.07' play='blast'/></group>"
    "<playlist name='list' looping='yes'><file>level</file><file>c</file></playlist>";

/* With one voice, which a greater sound may hold, so that whatever is lined up is virtual from its first frame. */
static tocsin_sound begin(const char *name, bool is_crowded) {
    open_with_voices(1, later_parts);
    if (is_crowded)
        PLAY("silence.wav", .properties = "priority=100 looping=yes");
    const tocsin_sound sound = PLAY(name);
    rig_run(1000);
    return sound;
}

static void a_stop_sound_that_is_called_off_leaves_no_event(void **state) {
    (void)state;
    for (int i = 0; i < 8; i++) {
        const tocsin_sound sound = begin(i / 4 ? "bomb" : "motor", i % 2);
        if (i / 2 % 2)
            assert_ok(tocsin_stop_when(rig.engine, sound, (tocsin_when){.sync = TOCSIN_SYNC_BEAT}, 0));
        else
            assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(sound), 0, 24000));
        for (int stops = 0; stops < 2; stops++) {
            rig_run(rig.frame + 1000);
            assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(sound), 0, TOCSIN_NOW));
        }
        rig_run(30000);
        assert_end_is_last(sound);
    }
}

static void a_layer_or_a_track_that_a_stop_forestalls_leaves_no_event(void **state) {
    (void)state;
    const char *const names[] = {"echoed", "fused", "shelling", "list"};
    for (size_t i = 0; i < 2 * COUNT(names); i++) {
        const tocsin_sound sound = begin(names[i / 2], i % 2);
        rig_run(2000);
        assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(sound), 0, TOCSIN_NOW));
        rig_run(SECOND + 6000);
        assert_end_is_last(sound);
    }
}

static void a_trigger_that_is_dropped_after_the_last_one_heard_comes_before_the_end(void **state) {
    (void)state;
    rig_open("<group name='drip' cooldown='10'><file>a</file></group>"
             "<group name='drips' looping='yes'><layer every='0.2' play='drip'/></group>");
    const tocsin_sound sound = PLAY("drips");
    rig_run(SECOND);
    assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(sound), 0, TOCSIN_NOW));
    rig_run(SECOND + 2000);
    assert_true(rig_drops(TOCSIN_REASON_COOLDOWN) > 0);
    assert_end_is_last(sound);
}

static void a_stop_sound_that_is_dropped_comes_before_the_end(void **state) {
    (void)state;
    for (int64_t stop_frame = 2000; stop_frame < 20000; stop_frame += 8000) {
        rig_open("<group name='clunk' cooldown='10'><file>c</file></group>"
                 "<group name='drips' looping='yes' stop_sound='clunk'>"
                 "  <layer looping='no'><file>a</file></layer><layer every='5'><file>b</file></layer></group>");
        PLAY("clunk");
        const tocsin_sound sound = PLAY("drips");
        run_until_now_is(stop_frame);
        assert_ok(tocsin_stop(rig.engine, tocsin_on_sound(sound), 0, TOCSIN_NOW));
        rig_run(24000);
        assert_int_equal(rig_drops(TOCSIN_REASON_COOLDOWN), 1);
        assert_end_is_last(sound);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_voice_that_is_stolen_as_it_ends_raises_nothing_afterwards),
        RIG_TEST(a_virtual_voice_that_finds_room_as_it_ends_raises_nothing_afterwards),
        RIG_TEST(a_voice_that_crosses_the_edge_of_earshot_as_it_ends_raises_nothing_afterwards),
        RIG_TEST(a_stop_sound_that_is_called_off_leaves_no_event),
        RIG_TEST(a_layer_or_a_track_that_a_stop_forestalls_leaves_no_event),
        RIG_TEST(a_trigger_that_is_dropped_after_the_last_one_heard_comes_before_the_end),
        RIG_TEST(a_stop_sound_that_is_dropped_comes_before_the_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
