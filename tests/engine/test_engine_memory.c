/* The budget of clips: sets that the game holds, what they cost, and preloads that do not fit. */
#include "support/rig.h"

enum {
    CLIPS = 10,
    CLIP_FRAMES = 48000,
    CLIP_BYTES = 2 * CLIP_FRAMES,
    ROOM_FOR_FOUR = 4 * CLIP_BYTES + 4000,
};

#define NAMES(...) (const char *const[]){__VA_ARGS__}, COUNT(((const char *const[]){__VA_ARGS__}))

static const char groups[] = "<group name='cave' stop_sound='m/2'><file>m/0</file><file>m/1</file></group>"
                             "<group name='town'><layer><file>m/2</file></layer><layer play='gate'/></group>"
                             "<group name='gate'><file>m/3</file></group>"
                             "<group name='field'><file>m/4</file><file>m/5</file></group>"
                             "<group name='far' stream='yes'><layer play='field'/></group>"
                             "<group name='song' stream='yes'><file>m/6</file></group>";

static int write_clips(void **state) {
    (void)state;
    for (int i = 0; i < CLIPS; i++)
        rig_write(text_of("m/%d.wav", i), 48000, CLIP_FRAMES, rig_noise);
    rig_write("long.wav", 8000, 8000 * INT64_C(11), rig_noise);
    return 0;
}

static void open_with_room(size_t bytes) {
    tocsin_engine_desc desc = rig_defaults();
    desc.cache_bytes = bytes;
    rig_open_with(desc, groups);
}

static bool is_decoded(const char *name) {
    const tocsin_sound sound = PLAY(name);
    const bool is_ready = !tocsin_get_stats(rig.engine).loading;
    tocsin_stop(rig.engine, tocsin_on_sound(sound), 0, TOCSIN_NOW);
    return is_ready;
}

static void play_others(void) {
    for (int i = 6; i < CLIPS; i++) {
        PLAY(text_of("m/%d", i));
        rig_skip(rig.frame + CLIP_FRAMES + 2000);
    }
}

static void the_cost_is_what_a_hold_takes(void **state) {
    (void)state;
    open_with_room(ROOM_FOR_FOUR);
    tocsin_memory_cost cost;
    assert_ok(tocsin_get_cost(rig.engine, NAMES("cave", "town", "song", "long.wav"), &cost));
    assert_int_equal(cost.clips, 4);
    assert_int_equal(cost.streams, 2);
    assert_int_equal(cost.new_bytes, cost.bytes);
    assert_int_equal(cost.free_bytes, ROOM_FOR_FOUR);
    rig_update();
    assert_int_equal(tocsin_get_stats(rig.engine).clips, 0);
    assert_ok(tocsin_hold(rig.engine, "level", NAMES("cave", "town", "song", "long.wav")));
    rig_update();
    assert_int_equal(tocsin_get_stats(rig.engine).clip_bytes, cost.bytes);

    const size_t held_bytes = cost.bytes;
    assert_ok(tocsin_get_cost(rig.engine, NAMES("far"), &cost));
    assert_true(cost.streams == 2 && cost.bytes == 0);
    assert_ok(tocsin_get_cost(rig.engine, NAMES("ga*", "m/9"), &cost));
    assert_int_equal(cost.bytes, held_bytes / 2);
    assert_int_equal(cost.new_bytes, held_bytes / 4);
    assert_int_equal(cost.free_bytes, ROOM_FOR_FOUR - held_bytes);
}

static void held_clips_outlast_any_plays_until_they_are_released(void **state) {
    (void)state;
    open_with_room(ROOM_FOR_FOUR);
    assert_ok(tocsin_hold(rig.engine, "one", NAMES("cave")));
    assert_ok(tocsin_hold(rig.engine, "other", NAMES("m/0")));
    play_others();
    assert_true(tocsin_get_stats(rig.engine).clip_bytes <= ROOM_FOR_FOUR);
    assert_true(is_decoded("m/0") && is_decoded("m/1") && is_decoded("m/2"));
    assert_ok(tocsin_release(rig.engine, "ONE"));
    rig_update();
    assert_true(is_decoded("m/1"));
    play_others();
    assert_true(is_decoded("m/0"));
    assert_false(is_decoded("m/1"));
}

static void a_set_that_does_not_fit_is_refused_and_changes_nothing(void **state) {
    (void)state;
    open_with_room(ROOM_FOR_FOUR);
    assert_ok(tocsin_hold(rig.engine, "level", NAMES("cave")));
    assert_int_equal(tocsin_hold(rig.engine, "more", NAMES("field")), TOCSIN_ERROR_LIMIT);
    rig_expect(text_of("bytes would be held, and cache_bytes is %d", ROOM_FOR_FOUR));
    assert_int_equal(tocsin_hold(rig.engine, "level", NAMES("m/*")), TOCSIN_ERROR_LIMIT);
    rig_expect("the set \"level\" does not fit");
    assert_int_equal(tocsin_hold(rig.engine, "level", NAMES("field", "lost")), TOCSIN_ERROR_NOT_FOUND);
    rig_expect("\"lost\"");
    assert_int_equal(tocsin_hold(rig.engine, "level", NAMES("field", NULL)), TOCSIN_ERROR_ARGUMENT);
    rig_expect("name 2 of 2 is NULL");
    assert_int_equal(tocsin_release(rig.engine, "more"), TOCSIN_ERROR_NOT_FOUND);
    rig_expect("no set \"more\" is held");
    rig_update();
    assert_int_equal(tocsin_get_stats(rig.engine).clips, 3);
    play_others();
    assert_true(is_decoded("m/0") && is_decoded("m/1") && is_decoded("m/2"));

    /* The next level fits in place of this one, though not beside it. */
    assert_ok(tocsin_hold(rig.engine, "level", NAMES("town", "field")));
    play_others();
    assert_true(is_decoded("m/2") && is_decoded("m/3") && is_decoded("m/4") && is_decoded("m/5"));
}

static void a_set_follows_its_names_and_says_when_it_outgrows_the_budget(void **state) {
    (void)state;
    open_with_room(ROOM_FOR_FOUR);
    static int16_t samples[CLIP_FRAMES];
    tocsin_sound_desc desc = tocsin_sound_defaults();
    desc.data = samples;
    desc.bytes = sizeof samples;
    desc.format = TOCSIN_DATA_S16;
    assert_ok(tocsin_add_sound(rig.engine, "own/0", &desc));
    assert_ok(tocsin_hold(rig.engine, "level", NAMES("gate", "own/*")));
    rig_update();
    assert_ok(tocsin_add_sound(rig.engine, "own/1", &desc));
    play_others();
    assert_true(is_decoded("own/1") && is_decoded("m/3"));
    assert_ok(tocsin_define(rig.engine, "patch", "<group name='gate'><file>m/4</file><file>m/5</file></group>"));
    play_others();
    assert_true(is_decoded("m/4") && is_decoded("m/5") && is_decoded("own/0"));
    assert_false(is_decoded("m/3"));
    assert_ok(tocsin_add_sound(rig.engine, "own/2", &desc));
    play_others();
    assert_int_equal(rig.watched.warnings, 1);
    rig_expect("the sets that are held have grown to");
    assert_int_equal(tocsin_get_stats(rig.engine).clips, 5);
}

static void preloads_that_do_not_fit_are_reported_once(void **state) {
    (void)state;
    open_with_room(ROOM_FOR_FOUR);
    for (int i = 0; i < CLIPS; i++)
        assert_ok(tocsin_preload(rig.engine, text_of("m/%d", i)));
    rig_run(4000);
    assert_int_equal(rig.watched.warnings, 1);
    rig_expect(text_of("cache_bytes has room for %d", ROOM_FOR_FOUR));
    /* One level's after another's may push those out. */
    rig_run(rig.frame + 48000);
    assert_ok(tocsin_preload(rig.engine, "cave"));
    assert_ok(tocsin_preload(rig.engine, "town"));
    rig_run(rig.frame + 48000);
    assert_ok(tocsin_preload(rig.engine, "field"));
    rig_update();
    assert_string_equal(rig.watched.text, "");
}

static void so_are_those_with_a_loading_screen_between_them(void **state) {
    (void)state;
    open_with_room(ROOM_FOR_FOUR);
    for (int i = 0; i < CLIPS; i++) {
        assert_ok(tocsin_preload(rig.engine, text_of("m/%d", i)));
        rig_run(rig.frame + 2000);
    }
    assert_int_equal(rig.watched.warnings, 1);
    rig_expect("what was preloaded does not fit");

    /* What is preloaded and then held takes its room once. */
    open_with_room(ROOM_FOR_FOUR);
    assert_ok(tocsin_preload(rig.engine, "cave"));
    rig_update();
    assert_ok(tocsin_hold(rig.engine, "level", NAMES("cave")));
    rig_run(48000);
    assert_string_equal(rig.watched.text, "");
}

static void a_hold_decodes_a_file_whose_play_was_just_stopped(void **state) {
    (void)state;
    open_with_room(ROOM_FOR_FOUR);
    assert_false(is_decoded("m/0"));
    assert_ok(tocsin_hold(rig.engine, "level", NAMES("m/0")));
    rig_run(4000);
    assert_true(is_decoded("m/0"));
}

static void a_change_counts_before_the_next_update(void **state) {
    (void)state;
    open_with_room(ROOM_FOR_FOUR);
    assert_ok(tocsin_hold(rig.engine, "one", NAMES("cave")));
    rig_update();
    assert_ok(tocsin_define(rig.engine, "patch", "<group name='cave'><file>m/9</file></group>"));
    while (tocsin_get_stats(rig.engine).loading)
        rig_update();
    assert_true(is_decoded("m/9"));
    assert_ok(tocsin_unload(rig.engine, "patch"));
    assert_int_equal(tocsin_hold(rig.engine, "other", NAMES("field")), TOCSIN_ERROR_LIMIT);
    rig_expect("does not fit");
    assert_ok(tocsin_define(rig.engine, "patch", "<group name='cave'/>"));
    assert_ok(tocsin_hold(rig.engine, "other", NAMES("field")));
}

static void a_preload_of_everything_takes_plain_files_after_the_groups(void **state) {
    (void)state;
    open_with_room(8 << 20);
    assert_ok(tocsin_preload(rig.engine, NULL));
    rig_update();
    assert_true(is_decoded("m/0") && is_decoded("m/9") && is_decoded("tone.wav"));
    assert_false(is_decoded("m/6")); /* its group streams it */

    open_with_room(2 * (size_t)ROOM_FOR_FOUR);
    assert_ok(tocsin_preload(rig.engine, NULL));
    rig_update();
    rig_expect("what was preloaded does not fit");
    for (int i = 0; i < 6; i++)
        assert_true(is_decoded(text_of("m/%d", i)));
}

static void a_refused_allocation_holds_all_or_nothing(void **state) {
    (void)state;
    for (long refused = 1;; refused++) {
        open_with_room(ROOM_FOR_FOUR);
        rig.watched.refuse_allocation = rig.watched.allocations + refused;
        const tocsin_result result = tocsin_hold(rig.engine, "level", NAMES("ca*", "gate"));
        const bool was_refused = rig.watched.allocations >= rig.watched.refuse_allocation;
        rig.watched.refuse_allocation = 0;
        tocsin_memory_cost cost;
        assert_ok(tocsin_get_cost(rig.engine, NAMES("cave", "gate"), &cost));
        assert_int_equal(cost.new_bytes, result == TOCSIN_OK ? 0 : cost.bytes);
        assert_int_equal(cost.free_bytes, ROOM_FOR_FOUR - (cost.bytes - cost.new_bytes));
        if (!was_refused)
            break;
        rig_update();
        if (result != TOCSIN_OK || *rig.watched.text)
            rig_expect("memory");
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(the_cost_is_what_a_hold_takes),
        RIG_TEST(held_clips_outlast_any_plays_until_they_are_released),
        RIG_TEST(a_set_that_does_not_fit_is_refused_and_changes_nothing),
        RIG_TEST(a_set_follows_its_names_and_says_when_it_outgrows_the_budget),
        RIG_TEST(preloads_that_do_not_fit_are_reported_once),
        RIG_TEST(so_are_those_with_a_loading_screen_between_them),
        RIG_TEST(a_hold_decodes_a_file_whose_play_was_just_stopped),
        RIG_TEST(a_change_counts_before_the_next_update),
        RIG_TEST(a_preload_of_everything_takes_plain_files_after_the_groups),
        RIG_TEST(a_refused_allocation_holds_all_or_nothing),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, write_clips, NULL);
}
