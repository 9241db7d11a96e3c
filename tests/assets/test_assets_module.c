/* The cache and the loader by themselves, with no engine and no mixer. */
#include "disk.h"

#include "assets/assets.h"

#include <pthread.h>

enum {
    SHORT_FRAMES = 100,
    CLIP_FRAMES = 9 * DISK_RATE_HZ,
    STREAM_FRAMES = 11 * DISK_RATE_HZ,
    MANY_FILES = 50000,
};

static tocsin_assets assets;
static tocsin_engine_desc desc;
static tocsin_bank *bank;
static watcher watched;

/* What the game's thread alone has asked of the allocator since the last look. */
typedef struct usage {
    size_t calls, largest_bytes;
} usage;
static usage game_usage;
static pthread_t game_thread;
static tocsin_context watching;

static void *count_memory(void *user, void *memory, size_t bytes) {
    if (pthread_equal(pthread_self(), game_thread)) {
        const size_t old_bytes = watched_bytes(memory), larger = bytes > old_bytes ? bytes : old_bytes;
        game_usage.calls++;
        game_usage.largest_bytes = larger > game_usage.largest_bytes ? larger : game_usage.largest_bytes;
    }
    return watching.reallocate(user, memory, bytes);
}

static usage take_usage(void) {
    const usage taken = game_usage;
    game_usage = (usage){0};
    return taken;
}

static double quarter(int64_t frame) {
    (void)frame;
    return 0.25;
}

static void start(bool threads, const char *xml) {
    desc = tocsin_engine_defaults();
    desc.threads = threads;
    desc.context = watching = watch(&watched);
    desc.context.reallocate = count_memory;
    game_thread = pthread_self();
    bank = disk_bank(NULL, NULL, xml);
    memset(&assets, 0, sizeof assets);
    assert_true(tocsin_assets_start(&assets, &desc));
    tocsin_assets_set_bank(&assets, bank);
}

static int stop(void **state) {
    (void)state;
    disk_release();
    tocsin_assets_stop(&assets);
    tocsin_bank_release(bank);
    assert_string_equal(watched.text, "");
    assert_int_equal(watched.live_blocks, 0);
    assert_int_equal(disk_count().open_files, 0);
    disk_clear();
    return 0;
}

static tocsin_cut whole_cut(void) {
    return tocsin_cut_of(tocsin_bank_default_properties(bank), &(tocsin_choice){0});
}

static tocsin_asset *find(const char *name, tocsin_cut cut) {
    return tocsin_asset_find(&assets, tocsin_bank_find_file(bank, name), &cut);
}

static tocsin_sample_source *open_as(const char *name, tocsin_load_priority priority) {
    tocsin_asset *asset = find(name, whole_cut());
    tocsin_sample_source *source =
        tocsin_samples_open(&assets, asset, tocsin_bank_find_file(bank, name), (tocsin_start_place){0}, priority);
    tocsin_asset_release(&assets, asset);
    assert_non_null(source);
    return source;
}

static tocsin_sample_source *open_sound(const char *name) {
    return open_as(name, TOCSIN_LOAD_SOUND);
}

static void preload(const char *name) {
    tocsin_asset *asset = find(name, whole_cut());
    assert_true(tocsin_asset_preload(&assets, asset, tocsin_bank_find_file(bank, name)));
    tocsin_asset_release(&assets, asset);
}

static void close_all(tocsin_sample_source *const *sources, size_t count) {
    for (size_t i = 0; i < count; i++)
        tocsin_samples_close(&assets, sources[i]);
}

static tocsin_stats update(void) {
    tocsin_stats stats = {0};
    tocsin_assets_update(&assets);
    tocsin_assets_count(&assets, &stats);
    return stats;
}

static bool is_ready(const tocsin_sample_source *source) {
    return TOCSIN_LOAD(&source->state) == TOCSIN_SAMPLES_READY;
}

static void the_voices_of_a_resident_clip_share_a_source_and_allocate_nothing(void **state) {
    (void)state;
    disk_add("s", 2, SHORT_FRAMES, quarter);
    start(false, "");
    tocsin_cut trimmed = whole_cut();
    trimmed.trim_start = (tocsin_file_time){.value = 40, .in_frames = true};
    tocsin_asset *whole = find("s0.wav", whole_cut()), *part = find("s0.wav", trimmed);
    tocsin_asset *other = find("s1.wav", whole_cut());
    preload("s0.wav");
    update();
    take_usage();
    const tocsin_file *file = tocsin_bank_find_file(bank, "s0.wav");
    tocsin_sample_source *sources[] = {
        tocsin_samples_open(&assets, part, file, (tocsin_start_place){0}, TOCSIN_LOAD_SOUND),
        tocsin_samples_open(&assets, part, file, (tocsin_start_place){0}, TOCSIN_LOAD_SOUND)};
    assert_ptr_equal(sources[0], sources[1]);
    assert_true(is_ready(sources[0]) && tocsin_samples_describe(sources[0]));
    assert_int_equal(sources[0]->extent.frames, SHORT_FRAMES - 40);
    assert_true(tocsin_asset_is_in_use(whole) && !tocsin_asset_is_in_use(other));
    assert_true(tocsin_samples_share_file(sources[0], whole) && !tocsin_samples_share_file(sources[0], other));
    close_all(sources, 2);
    update();
    assert_false(tocsin_asset_is_in_use(whole));
    assert_int_equal(take_usage().calls, 0);
    tocsin_asset_release(&assets, whole);
    tocsin_asset_release(&assets, part);
    tocsin_asset_release(&assets, other);
}

static void an_asset_keeps_no_samples_but_a_source_outlasts_its_asset_and_its_bank(void **state) {
    (void)state;
    disk_add("s", 2, SHORT_FRAMES, quarter);
    start(false, "");
    tocsin_asset *held = find("s0.wav", whole_cut());
    preload("s0.wav");
    preload("s1.wav");
    assert_int_equal(update().clips, 2);
    tocsin_sample_source *source = open_sound("s1.wav");
    tocsin_bank_release(bank);
    assert_ok(tocsin_bank_load(NULL, NULL, NULL, &bank));
    tocsin_assets_set_bank(&assets, bank);
    assert_int_equal(update().clips, 1);
    assert_int_equal(source->samples[SHORT_FRAMES - 1], 8192);
    tocsin_samples_close(&assets, source);
    assert_int_equal(update().clips, 0);
    tocsin_asset_release(&assets, held);
}

static void ever_new_cuts_of_one_file_take_no_more_memory(void **state) {
    (void)state;
    disk_add("s", 1, SHORT_FRAMES, quarter);
    start(false, "");
    long early_blocks = 0;
    for (int i = 0; i < 100; i++) {
        tocsin_cut cut = whole_cut();
        cut.trim_start = (tocsin_file_time){.value = i, .in_frames = true};
        tocsin_asset_release(&assets, find("s0.wav", cut));
        early_blocks = i == 20 ? watched.live_blocks : early_blocks;
    }
    assert_int_equal(watched.live_blocks, early_blocks);
}

static void a_header_is_read_wherever_the_loader_is_stuck(void **state) {
    (void)state;
    disk_add("c", 60, CLIP_FRAMES, quarter);
    disk_add("m", 2, STREAM_FRAMES, quarter);
    start(true, "");
    tocsin_sample_source *sources[62];
    for (int i = 0; i < 60; i++)
        sources[i] = open_sound(text_of("c%d.wav", i));
    /* In the header of the first clip, and then far into it. */
    for (int i = 0; i < 2; i++) {
        disk_stall("c0.wav", i * CLIP_FRAMES / 2);
        update();
        disk_await_stalled();
        tocsin_sample_source *music = sources[60 + i] = open_as(text_of("m%d.wav", i), TOCSIN_LOAD_MUSIC);
        if (i)
            update();
        assert_false(tocsin_samples_describe(music));
        assert_true(tocsin_samples_wait(&assets, music));
        assert_int_equal(music->extent.frames, STREAM_FRAMES);
    }
    assert_true(tocsin_samples_wait(&assets, sources[59]));
    disk_release();
    AWAIT(!update().loading);
    for (int i = 0; i < 62; i++)
        assert_true(is_ready(sources[i]));
    assert_int_equal(disk_count().opens, 62);
    close_all(sources, 62);
}

static void a_wait_for_a_bad_file_fails_and_the_next_update_says_why(void **state) {
    (void)state;
    disk_add("s", 1, SHORT_FRAMES, quarter);
    disk_spoil("s", true);
    start(true, "");
    tocsin_sample_source *source = open_sound("s0.wav");
    assert_false(tocsin_samples_wait(&assets, source));
    AWAIT(!update().loading);
    tocsin_samples_close(&assets, source);
    assert_contains(watched.text, "s0.wav: error: ");
    watched.text[0] = '\0';
}

static void music_goes_before_sounds_and_those_before_virtual_voices_and_preloads(void **state) {
    (void)state;
    for (const char *stem = "xpvsm"; *stem; stem++)
        disk_add(text_of("%c", *stem), 2, SHORT_FRAMES, quarter);
    start(true, "");
    disk_stall("x0.wav", 0);
    preload("x0.wav");
    disk_await_stalled();
    preload("p0.wav");
    tocsin_sample_source *sources[] = {open_sound("v0.wav"), open_sound("s0.wav"), open_sound("s1.wav"),
                                       open_as("m0.wav", TOCSIN_LOAD_MUSIC)};
    tocsin_samples_set_virtual(&assets, sources[0], true);
    tocsin_samples_set_virtual(&assets, sources[1], true);
    update();
    tocsin_samples_set_virtual(&assets, sources[1], false);
    update();
    disk_release();
    AWAIT(!update().loading);
    assert_string_equal(disk_opened(), "xmssvp");
    close_all(sources, COUNT(sources));
}

static void a_play_is_loaded_between_the_pieces_of_a_long_decode(void **state) {
    (void)state;
    disk_add("c", 1, CLIP_FRAMES, quarter);
    disk_add("s", 1, SHORT_FRAMES, quarter);
    start(true, "");
    disk_stall("c0.wav", 10000);
    preload("c0.wav");
    disk_await_stalled();
    tocsin_sample_source *step = open_sound("s0.wav");
    update();
    disk_stall("c0.wav", 20000);
    disk_await_stalled();
    assert_true(is_ready(step));
    tocsin_samples_close(&assets, step);
}

static void a_footstep_waits_for_no_virtual_loop_and_those_hold_nothing(void **state) {
    (void)state;
    disk_add("l", 1000, STREAM_FRAMES, quarter);
    disk_add("s", 1, SHORT_FRAMES, quarter);
    start(true, "");
    static tocsin_sample_source *sources[1001];
    for (int i = 0; i < 1000; i++) {
        sources[i] = open_sound(text_of("l%d.wav", i));
        tocsin_samples_set_virtual(&assets, sources[i], i < 996);
    }
    sources[1000] = open_sound("s0.wav");
    disk_stall("l0.wav", 0);
    update();
    disk_await_stalled();
    assert_string_equal(disk_opened(), "llllsl");
    assert_true(is_ready(sources[1000]));
    disk_release();
    AWAIT(!update().loading);
    assert_int_equal(update().streams, 4);
    assert_int_equal(disk_count().open_files, 4);
    assert_int_equal(disk_count().most_open_files, 5);
    assert_in_range(watched.most_bytes, 1, 4 << 20);
    close_all(sources, COUNT(sources));
}

static void a_wait_that_is_exact_leaves_no_stream_of_a_real_voice_empty(void **state) {
    (void)state;
    disk_add("l", 1, STREAM_FRAMES, quarter);
    start(true, "");
    tocsin_assets_set_waiting(&assets, true);
    tocsin_sample_source *source = open_sound("l0.wav");
    assert_true(is_ready(source));
    for (int i = 0; i < 20; i++) {
        assert_int_equal(update().streams, 1);
        assert_true(TOCSIN_LOAD(&source->ring->end_frame) >= DISK_RATE_HZ / 4);
        tocsin_samples_set_virtual(&assets, source, true);
        AWAIT(!update().streams);
        tocsin_samples_set_virtual(&assets, source, false);
    }
    tocsin_samples_close(&assets, source);
}

static void check_step_was_small(void) {
    const usage used = take_usage();
    assert_in_range(used.calls, 0, 1500);
    assert_in_range(used.largest_bytes, 0, 32768);
}

static void many_files_are_queued_cached_and_dropped_in_small_steps(void **state) {
    (void)state;
    disk_add("s", MANY_FILES, 4, quarter);
    start(true, "<group name='all'><file>s*.wav</file></group>");
    take_usage();
    assert_true(tocsin_assets_preload_bank(&assets, bank));
    tocsin_stats stats = {.loading = 1};
    for (int tries = 0; stats.loading; stats = update()) {
        check_step_was_small();
        disk_pause(tries++);
    }
    assert_int_equal(stats.clips, MANY_FILES);
    /* Until the preloads are long over, to evict them would be reported. */
    while (assets.round.updates_left)
        update();
    desc.cache_bytes = stats.clip_bytes / 2;
    for (; stats.clip_bytes > desc.cache_bytes; stats = update())
        check_step_was_small();
    assert_int_equal(stats.clips, MANY_FILES / 2);
    tocsin_bank_release(bank);
    assert_ok(tocsin_bank_load(NULL, NULL, NULL, &bank));
    tocsin_assets_set_bank(&assets, bank);
    for (int updates = 0; stats.clips; stats = update()) {
        check_step_was_small();
        assert_true(updates++ < MANY_FILES);
    }
}

static void a_preload_of_everything_passes_over_what_has_been_unloaded_since(void **state) {
    (void)state;
    disk_add("s", 1000, 4, quarter);
    start(false, "<group name='all'><file>s*.wav</file></group>");
    assert_true(tocsin_assets_preload_bank(&assets, bank));
    tocsin_bank_release(bank);
    assert_ok(tocsin_bank_load(NULL, NULL, NULL, &bank));
    tocsin_assets_set_bank(&assets, bank);
    assert_int_equal(update().loading, 0);
    assert_in_range(disk_count().opens, 1, 200);
    AWAIT(!update().clips);
}

static void the_loader_frees_what_is_large(void **state) {
    (void)state;
    disk_add("c", 1, CLIP_FRAMES, quarter);
    disk_add("l", 1, STREAM_FRAMES, quarter);
    start(true, "");
    desc.cache_bytes = 0;
    tocsin_sample_source *sources[] = {open_sound("c0.wav"), open_sound("l0.wav"),
                                       tocsin_pushed_open(&assets, 48000, 2, 60)};
    AWAIT(!update().loading);
    take_usage();
    close_all(sources, COUNT(sources));
    AWAIT(!update().clips && watched.live_bytes < 32768);
    check_step_was_small();
}

/* Goes past full scale once a voice could have started. */
static double swell(int64_t frame) {
    return frame < DISK_RATE_HZ ? 0.25 : 3;
}

static void whatever_allocation_is_refused_every_source_is_answered_and_nothing_leaks(void **state) {
    for (long refused = 1;; refused++) {
        disk_add("c", 1, 2 * (int64_t)DISK_RATE_HZ, swell);
        disk_add("l", 1, STREAM_FRAMES, quarter);
        start(true, "");
        watched.refuse_allocation = refused;
        tocsin_sample_source *sources[4];
        size_t count = 0;
        for (size_t i = 0; i < COUNT(sources); i++) {
            const char *name = i % 2 ? "l0.wav" : "c0.wav";
            tocsin_cut cut = whole_cut();
            cut.cues = &(const tocsin_written_cue){.id = 1, .label = "one"};
            cut.cue_count = 1;
            tocsin_asset *asset = find(name, cut);
            const tocsin_file *file = tocsin_bank_find_file(bank, name);
            sources[count] =
                asset ? tocsin_samples_open(&assets, asset, file, (tocsin_start_place){0}, TOCSIN_LOAD_SOUND) : NULL;
            tocsin_asset_release(&assets, asset);
            if (sources[count])
                tocsin_samples_set_virtual(&assets, sources[count++], i >= 2);
        }
        tocsin_samples_wait(&assets, sources[0]);
        AWAIT(!update().loading);
        uint32_t streams = 0;
        for (size_t i = 0; i < count; i++) {
            assert_int_not_equal(TOCSIN_LOAD(&sources[i]->state), TOCSIN_SAMPLES_LOADING);
            tocsin_samples_set_virtual(&assets, sources[i], false);
            streams += is_ready(sources[i]) && sources[i]->ring;
        }
        AWAIT(update().streams == streams && disk_count().open_files == (int)streams);
        close_all(sources, count);
        watched.text[0] = '\0';
        if (watched.allocations < refused)
            return;
        stop(state);
    }
}

static void a_pushed_queue_takes_what_fits_and_nothing_once_it_is_finished(void **state) {
    (void)state;
    start(false, "");
    tocsin_sample_source *source = tocsin_pushed_open(&assets, 8000, 2, 0.5F);
    assert_int_equal(tocsin_pushed_room(source, 0), 4000);
    tocsin_pushed_write(source, TOCSIN_DATA_FLOAT, (const float[]){0.5F, NAN, 2000, -1}, 2);
    assert_int_equal(tocsin_pushed_room(source, -10), 3998);
    assert_int_equal(tocsin_pushed_room(source, 1), 3999);
    float planes[2][2];
    assert_true(tocsin_ring_hold(source->ring));
    for (uint32_t channel = 0; channel < 2; channel++)
        tocsin_ring_read(source->ring, channel, 0, 2, planes[channel]);
    assert_memory_equal(planes, ((const float[]){0.5F, 0, 0, -1}), sizeof planes);
    tocsin_pushed_finish(source);
    assert_int_equal(tocsin_pushed_room(source, 2), 0);
    assert_int_equal(TOCSIN_LOAD(&source->ring->final_frame), 2);
    tocsin_samples_close(&assets, source);
}

#define TEST(test) cmocka_unit_test_teardown(test, stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_voices_of_a_resident_clip_share_a_source_and_allocate_nothing),
        TEST(an_asset_keeps_no_samples_but_a_source_outlasts_its_asset_and_its_bank),
        TEST(ever_new_cuts_of_one_file_take_no_more_memory),
        TEST(a_header_is_read_wherever_the_loader_is_stuck),
        TEST(a_wait_for_a_bad_file_fails_and_the_next_update_says_why),
        TEST(music_goes_before_sounds_and_those_before_virtual_voices_and_preloads),
        TEST(a_play_is_loaded_between_the_pieces_of_a_long_decode),
        TEST(a_footstep_waits_for_no_virtual_loop_and_those_hold_nothing),
        TEST(a_wait_that_is_exact_leaves_no_stream_of_a_real_voice_empty),
        TEST(many_files_are_queued_cached_and_dropped_in_small_steps),
        TEST(a_preload_of_everything_passes_over_what_has_been_unloaded_since),
        TEST(the_loader_frees_what_is_large),
        TEST(whatever_allocation_is_refused_every_source_is_answered_and_nothing_leaks),
        TEST(a_pushed_queue_takes_what_fits_and_nothing_once_it_is_finished),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
