/* Calls that need a file's header, made while the loader's thread is held up on the disk. Each must return at once, and
 * be carried out when the file comes. The test renders before each update, so the wall clock has no say. */
#include "support/rig.h"

#include <unistd.h>

enum {
    SECOND = 8000,
    BAR = 2 * SECOND,
    BLOCK_FRAMES = 80,
    FADE_FRAMES = 2 * BLOCK_FRAMES, /* covers the shortest fade */
    MOST_FRAMES = 10 * SECOND,
    PATIENCE_MS = 20000,
};

static double ramp(int64_t frame) {
    return (double)(frame % 9973 + 1) / 32768;
}

static double body(int64_t frame) {
    return ramp(SECOND + frame);
}

static double war(int64_t frame) {
    return -ramp(frame);
}

static struct disk_file {
    const char *path;
    int seconds;
    double (*sample)(int64_t frame);
    char *wav;
    size_t bytes;
} files[] = {{"calm.wav", 4, ramp, NULL, 0},
             {"war.wav", 1, war, NULL, 0},
             {"intro.wav", 1, ramp, NULL, 0},
             {"body.wav", 2, body, NULL, 0}};

static atomic_bool is_stuck, has_held_up_game;

static struct {
    tocsin_engine *engine;
    watcher watched;
    float heard[MOST_FRAMES]; /* the left channel */
    int64_t frame, freed_frame, loading_frames;
    tocsin_event events[32]; /* their texts are not kept */
    size_t event_count;
} game;

static bool list_disk(void *user, void (*add)(void *listing, const char *path), void *listing) {
    (void)user;
    for (size_t i = 0; i < COUNT(files); i++)
        add(listing, files[i].path);
    return true;
}

static void *open_disk(void *user, const char *path, uint64_t *bytes) {
    (void)user;
    for (size_t i = 0; i < COUNT(files); i++) {
        *bytes = files[i].bytes;
        if (strcmp(path, files[i].path) == 0)
            return files[i].wav;
    }
    return NULL;
}

/* Only the game frees the disk, so it stays stuck for this long only if the game is waiting for it. */
static int64_t read_disk(void *user, void *file, uint64_t offset, void *data, size_t bytes) {
    (void)user;
    for (int waited_ms = 0; is_stuck && !has_held_up_game; waited_ms++) {
        has_held_up_game = waited_ms > PATIENCE_MS;
        usleep(1000);
    }
    memcpy(data, (char *)file + offset, bytes);
    return (int64_t)bytes;
}

static void close_disk(void *user, void *file) {
    (void)user, (void)file;
}

static int close_game(void **state) {
    (void)state;
    is_stuck = false;
    tocsin_destroy(game.engine);
    game.engine = NULL;
    assert_string_equal(game.watched.text, "");
    assert_int_equal(game.watched.live_blocks, 0);
    return 0;
}

static void open_game(void) {
    static const tocsin_file_callbacks callbacks = {
        .struct_bytes = sizeof callbacks, .list = list_disk, .open = open_disk, .read = read_disk, .close = close_disk};
    close_game(NULL);
    memset(&game, 0, sizeof game);
    tocsin_engine_desc desc = tocsin_engine_defaults();
    desc.context = watch(&game.watched);
    desc.rate_hz = SECOND;
    assert_ok(tocsin_create(&desc, &game.engine));
    tocsin_bank *bank = NULL;
    assert_ok(tocsin_bank_load(&desc.context, NULL, &(tocsin_source_desc){"disk", .callbacks = &callbacks}, &bank));
    assert_ok(tocsin_set_bank(game.engine, bank));
    tocsin_bank_release(bank);
    assert_ok(tocsin_define(game.engine, "groups",
                            "<group name='calm' tempo='120'><file>calm <cue id='7' at='1.25'/></file></group>"
                            "<group name='song' start_sound='intro.wav'><file>body</file></group>"));
    has_held_up_game = false;
    is_stuck = true;
}

static void step(int64_t frames) {
    float samples[2 * BLOCK_FRAMES];
    assert_true(game.frame + frames <= MOST_FRAMES);
    tocsin_render(game.engine, samples, (size_t)frames);
    for (int64_t i = 0; i < frames; i++)
        game.heard[game.frame++] = samples[2 * i];
    tocsin_update(game.engine);
    size_t count = 0;
    const tocsin_event *events = tocsin_get_events(game.engine, &count);
    assert_true(game.event_count + count <= COUNT(game.events));
    for (size_t i = 0; i < count; i++)
        game.events[game.event_count++] = events[i];
}

/* Goes on for a while with the disk stuck, then frees it and plays everything out. Time all but stands still while a
 * file is loading, so a busy machine makes nothing late. */
static void play_out(void) {
    for (int i = 0; i < 10; i++)
        step(BLOCK_FRAMES);
    assert_false(has_held_up_game);
    game.freed_frame = game.frame;
    is_stuck = false;
    for (tocsin_stats stats; (stats = tocsin_get_stats(game.engine)).sounds;) {
        game.loading_frames += stats.loading != 0;
        if (stats.loading)
            usleep(2000);
        step(stats.loading ? 1 : BLOCK_FRAMES);
    }
    for (int i = 0; i < 10; i++)
        step(BLOCK_FRAMES);
}

/* Of the sound's first such event, or -1. */
static int64_t frame_of(tocsin_event_kind kind, tocsin_sound sound) {
    for (size_t i = 0; i < game.event_count; i++)
        if (game.events[i].kind == kind && game.events[i].sound.id == sound.id)
            return game.events[i].frame;
    return -1;
}

static void assert_heard(double (*sample)(int64_t), int64_t start_frame, int64_t first, int64_t end) {
    assert_true(start_frame + first >= 0 && first < end && start_frame + end <= game.frame);
    for (int64_t i = first; i < end; i++)
        assert_near(game.heard[start_frame + i], sample(i), 1e-6);
}

static void assert_silent(int64_t first, int64_t end) {
    for (int64_t frame = first; frame < end; frame++)
        assert_near(game.heard[frame], 0, 0);
}

/* Points of `calm`, with their frames in it. */
static const struct {
    tocsin_when when;
    int64_t frame;
} points[] = {{{TOCSIN_SYNC_BAR, NULL, 0.5F}, BAR},
              {{TOCSIN_SYNC_CUE, "7", 0}, SECOND * 5 / 4},
              {{TOCSIN_SYNC_END, NULL, 0}, (int64_t)4 * SECOND}};

/* The name of the cue is gone as soon as the call returns. */
static tocsin_sound change_music(const char *name, tocsin_when when) {
    char cue[8];
    snprintf(cue, sizeof cue, "%s", when.cue ? when.cue : "");
    tocsin_music_desc desc = tocsin_music_defaults();
    desc.when = when;
    desc.when.cue = when.cue ? cue : NULL;
    tocsin_sound sound = {0};
    assert_ok(tocsin_play_music(game.engine, name, &desc, &sound));
    memset(cue, 0, sizeof cue);
    assert_true(tocsin_is_playing(game.engine, sound));
    return sound;
}

static void a_change_of_music_returns_at_once_and_comes_at_its_point(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(points); i++) {
        open_game();
        const tocsin_sound calm = change_music("calm", (tocsin_when){0});
        const tocsin_sound next = change_music("war.wav", points[i].when);
        play_out();
        const int64_t start_frame = frame_of(TOCSIN_EVENT_START, calm);
        assert_true(start_frame >= game.freed_frame);
        assert_int_equal(frame_of(TOCSIN_EVENT_START, next), start_frame + points[i].frame);
        assert_heard(ramp, start_frame, 0, points[i].frame - FADE_FRAMES);
        assert_heard(war, start_frame + points[i].frame, 0, SECOND);
    }
}

static void a_later_change_goes_over_one_that_waits_for_the_disk(void **state) {
    (void)state;
    for (int is_immediate = 0; is_immediate < 2; is_immediate++) {
        open_game();
        const tocsin_sound calm = change_music("calm", (tocsin_when){0});
        const tocsin_sound passed_over = change_music("body.wav", points[1].when);
        const tocsin_sound next = change_music("war.wav", is_immediate ? (tocsin_when){0} : points[0].when);
        play_out();
        const int64_t start_frame = frame_of(TOCSIN_EVENT_START, next);
        assert_int_equal(frame_of(TOCSIN_EVENT_START, passed_over), -1);
        assert_int_not_equal(frame_of(TOCSIN_EVENT_DROP, passed_over), -1);
        assert_int_equal(frame_of(TOCSIN_EVENT_START, calm), is_immediate ? -1 : start_frame - BAR);
        assert_heard(war, start_frame, 0, SECOND);
        assert_silent(start_frame + SECOND, game.frame);
    }
}

static void a_stop_at_a_point_returns_at_once_and_comes_there(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(points); i++) {
        open_game();
        tocsin_play_desc desc = tocsin_play_defaults();
        desc.properties = "looping=yes";
        const tocsin_sound calm = tocsin_play(game.engine, "calm", &desc);
        assert_ok(tocsin_stop_when(game.engine, calm, points[i].when, 0));
        play_out();
        const int64_t start_frame = frame_of(TOCSIN_EVENT_START, calm);
        assert_int_equal(frame_of(TOCSIN_EVENT_END, calm), start_frame + points[i].frame);
        assert_heard(ramp, start_frame, 0, points[i].frame - FADE_FRAMES);
        assert_silent(start_frame + points[i].frame, game.frame);
    }
}

/* The start sound and the file after it are one ramp of 3 s. */
static void an_offset_or_a_seek_returns_at_once_and_counts_the_start_sound(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        const bool seeks = i % 2;
        const int64_t skipped_frames = i < 2 ? SECOND / 2 : SECOND * 3 / 2, all_frames = (int64_t)3 * SECOND;
        const double seconds = (double)skipped_frames / SECOND;
        open_game();
        tocsin_play_desc desc = tocsin_play_defaults();
        desc.offset_seconds = seeks ? 0 : seconds;
        const tocsin_sound song = tocsin_play(game.engine, "song", &desc);
        if (seeks)
            assert_ok(tocsin_seek(game.engine, tocsin_on_sound(song), seconds, TOCSIN_NOW));
        play_out();
        const int64_t end_frame = frame_of(TOCSIN_EVENT_END, song);
        const int64_t entry_frame = end_frame - (all_frames - skipped_frames);
        assert_in_range(entry_frame, game.freed_frame, game.freed_frame + game.loading_frames + 2L * FADE_FRAMES);
        assert_silent(0, game.freed_frame);
        assert_heard(ramp, end_frame - all_frames, skipped_frames + FADE_FRAMES, all_frames);
    }
}

static void an_engine_may_end_while_calls_wait_for_the_disk(void **state) {
    open_game();
    const tocsin_sound calm = change_music("calm", (tocsin_when){0});
    change_music("war.wav", points[1].when);
    assert_ok(tocsin_stop_when(game.engine, calm, points[1].when, 0));
    assert_ok(tocsin_seek(game.engine, tocsin_on_sound(tocsin_play(game.engine, "song", NULL)), 0.5, TOCSIN_NOW));
    step(BLOCK_FRAMES);
    assert_false(has_held_up_game);
    close_game(state);
}

/* A track takes the pitch of the one before it when its file comes, which may be after its own has been sent. */
static void a_track_whose_file_comes_late_takes_a_new_pitch_once(void **state) {
    open_game();
    is_stuck = false;
    assert_ok(tocsin_define(game.engine, "list",
                            "<playlist name='list' order='sequence'><file>intro</file><file>body</file></playlist>"));
    assert_ok(tocsin_preload(game.engine, "intro.wav"));
    while (tocsin_get_stats(game.engine).loading)
        step(0);
    is_stuck = true;
    const tocsin_sound list = tocsin_play(game.engine, "list", NULL);
    assert_ok(tocsin_set_properties(game.engine, tocsin_on_sound(list), "pitch=2"));
    play_out();
    const tocsin_event *end = &game.events[game.event_count - 1], *last_start = end - 1;
    assert_true(last_start->kind == TOCSIN_EVENT_START && end->kind == TOCSIN_EVENT_END);
    assert_near((double)(end->frame - last_start->frame), SECOND, 1);
    close_game(state);
}

int main(void) {
    for (size_t i = 0; i < COUNT(files); i++) {
        rig_write(files[i].path, SECOND, (int64_t)files[i].seconds * SECOND, files[i].sample);
        files[i].wav = read_file(text_of("%s/%s", rig_folder(), files[i].path), &files[i].bytes);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_change_of_music_returns_at_once_and_comes_at_its_point, close_game),
        cmocka_unit_test_teardown(a_later_change_goes_over_one_that_waits_for_the_disk, close_game),
        cmocka_unit_test_teardown(a_stop_at_a_point_returns_at_once_and_comes_there, close_game),
        cmocka_unit_test_teardown(an_offset_or_a_seek_returns_at_once_and_counts_the_start_sound, close_game),
        cmocka_unit_test_teardown(a_track_whose_file_comes_late_takes_a_new_pitch_once, close_game),
        cmocka_unit_test_teardown(an_engine_may_end_while_calls_wait_for_the_disk, close_game),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    for (size_t i = 0; i < COUNT(files); i++)
        free(files[i].wav);
    return failures;
}
