/* A game's own file system, which may have no list and allow only the game's thread; and recordings of such a game. */
#include "support/command.h"
#include "support/rig.h"
#include "tocsin/audio_file.h"
#include "tocsin/scene.h"

#include <pthread.h>
#include <unistd.h>

enum {
    LONG_FRAMES = 5 << 19,
    SLICE_BYTES = 2 << 20,
};

static struct game_state {
    char folder[512];
    pthread_t thread;
    atomic_int opens;  /* of paths in sfx/ */
    atomic_int strays; /* calls from other threads */
    atomic_int open_files, releases;
    atomic_long read_bytes;
    void (*while_reading)(void);
    atomic_bool blocks, is_blocked;
} game;

static void note_thread(void) {
    game.strays += !pthread_equal(pthread_self(), game.thread);
}

static bool list_files(void *user, void (*add)(void *listing, const char *path), void *listing) {
    (void)user;
    note_thread();
    static const char *const paths[] = {"audio.xml", "sfx/jump.ogg", "sfx/land.wav", "sfx/unused.wav", "song.wav"};
    for (size_t i = 0; i < COUNT(paths); i++)
        add(listing, paths[i]);
    return true;
}

static void *open_file(void *user, const char *path, uint64_t *bytes) {
    (void)user;
    note_thread();
    while (atomic_load(&game.blocks)) {
        game.is_blocked = true;
        usleep(1000);
    }
    char whole[5000];
    snprintf(whole, sizeof whole, "%s/%s", game.folder, path);
    FILE *file = fopen(whole, "rb");
    game.opens += strstr(path, "sfx/") != NULL;
    game.open_files += file != NULL;
    if (file && fseek(file, 0, SEEK_END) == 0)
        *bytes = (uint64_t)ftell(file);
    return file;
}

static int64_t read_part(void *user, void *file, uint64_t offset, void *data, size_t bytes) {
    (void)user;
    note_thread();
    game.read_bytes += (long)bytes;
    if (game.while_reading)
        game.while_reading();
    return fseek(file, (long)offset, SEEK_SET) == 0 ? (int64_t)fread(data, 1, bytes, file) : -1;
}

static void close_file(void *user, void *file) {
    (void)user;
    note_thread();
    game.open_files--;
    fclose(file);
}

static void release(void *user) {
    (void)user;
    note_thread();
    game.releases++;
}

static void write_level(const char *name, double level, size_t frames) {
    static int16_t samples[LONG_FRAMES];
    for (size_t i = 0; i < frames; i++)
        samples[i] = (int16_t)(level * 32768);
    write_wav(game.folder, name, 48000, 1, samples, frames);
}

static int write_game(void **state) {
    (void)state;
    snprintf(game.folder, sizeof game.folder, "%s", make_folder());
    game.thread = pthread_self();
    write_level("sfx/jump.ogg", RIG_A, 4800);
    write_level("sfx/land.wav", RIG_B, 4800);
    write_level("sfx/unused.wav", RIG_B, 100000);
    write_level("long.wav", RIG_C, LONG_FRAMES);
    write_level("song.wav", RIG_C, 9600);
    write_text(game.folder, "audio.xml",
               "<audio><group name='music' stream='yes' looping='yes'><file>song</file></group>"
               "<group name='any' gain='0.5..1'><file optional='yes'>sfx/*a*</file></group></audio>");
    return 0;
}

static tocsin_result load(tocsin_source_desc source) {
    tocsin_bank *bank = NULL;
    const tocsin_result result =
        tocsin_bank_load(&tocsin_get_desc(rig.engine)->context, tocsin_get_bank(rig.engine), &source, &bank);
    if (bank)
        assert_ok(tocsin_set_bank(rig.engine, bank));
    tocsin_bank_release(bank);
    return result;
}

static tocsin_file_callbacks callbacks_of(bool is_listed, bool is_bound) {
    game.opens = game.releases = game.strays = 0;
    return (tocsin_file_callbacks){.struct_bytes = sizeof(tocsin_file_callbacks),
                                   .list = is_listed ? list_files : NULL,
                                   .open = open_file,
                                   .read = read_part,
                                   .close = close_file,
                                   .release = release,
                                   .game_thread_only = is_bound};
}

static void load_game(bool is_listed, bool is_bound) {
    const tocsin_file_callbacks callbacks = callbacks_of(is_listed, is_bound);
    assert_ok(load((tocsin_source_desc){"game", .callbacks = &callbacks}));
}

static void open_with_threads(void) {
    tocsin_engine_desc desc = rig_defaults();
    desc.threads = true;
    rig_open_with(desc, "");
}

static void run_until_level(double level) {
    for (int i = 0; i < 5000; i++) {
        rig_run(rig.frame + 200);
        if (fabs(rig_left(rig.frame - 1) - level) < 1e-6)
            return;
        usleep(1000);
    }
    fail_msg("the level never came to %g", level);
}

static void with_no_list_each_name_is_asked_for_once(void **state) {
    (void)state;
    rig_open("");
    load_game(false, false);
    assert_int_equal(game.opens, 0);
    PLAY("sfx/jump.wav");
    PLAY("sfx\\land");
    PLAY("music");
    rig_run(2400);
    assert_level(0, 2400, RIG_A + RIG_B + RIG_C);
    assert_false(tocsin_has_sound(rig.engine, "sfx/lost.wav"));
    const int opens = game.opens;
    assert_true(PLAY("sfx/jump.wav").id && tocsin_has_sound(rig.engine, "SFX/Land.wav"));
    assert_false(tocsin_has_sound(rig.engine, "sfx/lost.wav") || tocsin_has_sound(rig.engine, "../audio.xml"));
    rig_run(4800);
    assert_int_equal(game.opens, opens);
    assert_int_equal(tocsin_define(rig.engine, "more", "<group name='g'><file>sfx/*</file></group>"),
                     TOCSIN_ERROR_DATA);
    rig_expect("a wildcard finds nothing in file callbacks that have no `list`");
    rig_close();
    assert_int_equal(game.open_files, 0);
    assert_int_equal(game.releases, 1);
}

static void an_added_sound_asks_the_game_nothing_and_hides_its_file(void **state) {
    (void)state;
    rig_open("");
    load_game(false, false);
    PLAY("sfx/jump.wav", .properties = "looping=yes");
    rig_run(1600);
    const int opens = game.opens;
    tocsin_sound_desc desc = tocsin_sound_defaults();
    desc.data = "\xA0\xA0\xA0\xA0";
    desc.bytes = 4;
    desc.format = TOCSIN_DATA_U8;
    const long first_allocation = rig.watched.allocations;
    for (int i = 0; i < 1000; i++) {
        assert_ok(tocsin_add_sound(rig.engine, text_of("own/sfx/%d.wav", i), &desc));
        tocsin_update(rig.engine);
    }
    assert_in_range(rig.watched.allocations - first_allocation, 2000, 2500);
    assert_int_equal(game.opens, opens);
    assert_ok(tocsin_add_sound(rig.engine, "sfx/jump.wav", &desc));
    PLAY("sfx/jump.wav", .properties = "looping=yes");
    rig_run(4800);
    assert_level(3200, 4800, RIG_A + 0.25);
}

static void *play_elsewhere(void *unused) {
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.properties = "looping=yes";
    tocsin_play(rig.engine, "sfx/jump.wav", &desc);
    tocsin_play(rig.engine, "music", NULL);
    tocsin_preload(rig.engine, "sfx/unused.wav");
    return unused;
}

static void *ask_elsewhere(void *answer) {
    *(bool *)answer = tocsin_get_length(rig.engine, "sfx/land.wav", &(tocsin_length){0});
    tocsin_play(rig.engine, "sfx/lost.wav", NULL);
    return NULL;
}

static void *unload_elsewhere(void *unused) {
    tocsin_unload(rig.engine, "game");
    return unused;
}

static void run_elsewhere(void *(*work)(void *), void *user) {
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, work, user), 0);
    pthread_join(thread, NULL);
}

static void only_the_game_s_thread_is_called_whoever_plays(void **state) {
    (void)state;
    for (int is_listed = 0; is_listed < 2; is_listed++) {
        open_with_threads();
        load_game(is_listed, true);
        bool has_length = true;
        run_elsewhere(ask_elsewhere, &has_length);
        assert_false(has_length);
        rig_expect("this is not the game's thread");
        run_elsewhere(play_elsewhere, NULL);
        run_until_level(RIG_A + RIG_C);
        PLAY("sfx/land.wav", .properties = "looping=yes stream=yes");
        run_until_level(RIG_A + RIG_B + RIG_C);
        while (tocsin_get_stats(rig.engine).clips < 2)
            rig_update();
        if (!is_listed)
            rig_expect("game/sfx/lost.wav: error: the game has no such file");
        assert_int_equal(game.open_files, 0);
        run_elsewhere(unload_elsewhere, NULL);
        for (int i = 0; i < 5000 && !game.releases; i++)
            run_until_level(0), usleep(1000);
        assert_int_equal(game.releases, 1);
        rig_close();
        assert_int_equal(game.strays, 0);
    }
}

static void *meddle_elsewhere(void *unused) {
    tocsin_stop(rig.engine, tocsin_on_bus("master"), 0, TOCSIN_NOW);
    tocsin_define(rig.engine, "more", "<group name='more'/>");
    return play_elsewhere(unused);
}

static void meddle_once(void) {
    game.while_reading = NULL;
    run_elsewhere(meddle_elsewhere, NULL);
}

/* The game's callback waits for another thread's calls, which would never return if the update held the lock. */
static void other_calls_go_on_while_an_update_reads(void **state) {
    (void)state;
    for (int has_threads = 0; has_threads < 2; has_threads++) {
        tocsin_engine_desc desc = rig_defaults();
        desc.threads = has_threads;
        rig_open_with(desc, "");
        load_game(true, true);
        PLAY("sfx/land.wav", .properties = "looping=yes");
        PLAY("music");
        game.while_reading = meddle_once;
        run_until_level(RIG_A + RIG_C);
        assert_true(!game.while_reading && !game.strays);
    }
}

static void a_large_file_is_read_over_several_updates_and_delays_no_other(void **state) {
    (void)state;
    open_with_threads();
    load_game(false, true);
    PLAY("long.wav");
    PLAY("sfx/land.wav", .properties = "looping=yes");
    game.read_bytes = 0;
    rig_update();
    assert_in_range(game.read_bytes, SLICE_BYTES + 9600, SLICE_BYTES + 20000);
    run_until_level(RIG_B + RIG_C);
    assert_in_range(game.read_bytes, 2 * LONG_FRAMES, 2 * LONG_FRAMES + 20000);
    assert_int_equal(game.open_files, 0);

    /* A stop, or the end of the engine, may come half way through. */
    for (int stops = 0; stops < 2; stops++) {
        open_with_threads();
        load_game(false, true);
        const tocsin_sound sound = PLAY("long.wav");
        rig_update();
        assert_int_equal(game.open_files, 1);
        if (stops)
            tocsin_stop(rig.engine, tocsin_on_sound(sound), 0, TOCSIN_NOW);
        for (int i = 0; stops && i < 5000 && game.open_files; i++)
            run_until_level(0), usleep(1000);
        assert_int_equal(game.open_files, !stops);
        rig_close();
        assert_int_equal(game.open_files + game.strays, 0);
    }
}

static void a_preload_reads_only_the_header_of_a_file_that_is_streamed(void **state) {
    (void)state;
    rig_open("");
    load_game(false, true);
    game.read_bytes = 0;
    assert_ok(tocsin_preload(rig.engine, "long.wav"));
    assert_ok(tocsin_preload(rig.engine, "music"));
    rig_update();
    assert_in_range(game.read_bytes, 1, 50000);
    assert_int_equal(tocsin_get_stats(rig.engine).loading + (uint32_t)game.open_files, 0);
    PLAY("long.wav");
    rig_run(1600);
    assert_level(0, 1600, RIG_C);
}

static void a_refused_allocation_in_a_read_leaves_no_file_open(void **state) {
    (void)state;
    for (long refused = 1;; refused++) {
        rig_open("");
        load_game(true, true);
        PLAY("sfx/land.wav");
        rig.watched.refuse_allocation = rig.watched.allocations + refused;
        rig_update();
        const bool was_refused = rig.watched.allocations >= rig.watched.refuse_allocation;
        rig.watched.refuse_allocation = 0;
        rig_run(9600);
        PLAY("sfx/land.wav");
        rig_run(12000);
        assert_level(10400, 12000, RIG_B);
        assert_int_equal(game.open_files, 0);
        if (!was_refused)
            break;
        if (*rig.watched.text)
            rig_expect("memory");
    }
}

static void *restore_elsewhere(void *saved) {
    const tocsin_memory_file *state = saved;
    tocsin_restore_state(rig.engine, state->data, state->bytes);
    return NULL;
}

static void a_restore_from_another_thread_leaves_the_reading_to_the_update(void **state) {
    (void)state;
    for (int has_threads = 0; has_threads < 2; has_threads++) {
        rig_open("");
        load_game(false, true);
        PLAY("music");
        PLAY("sfx/jump.wav", .properties = "looping=yes");
        rig_run(1600);
        tocsin_memory_file saved = {0};
        assert_ok(tocsin_save_state(rig.engine, &saved.data, &saved.bytes));
        void *copy = memcpy(malloc(saved.bytes), saved.data, saved.bytes);
        saved.data = copy;
        tocsin_engine_desc desc = rig_defaults();
        desc.threads = has_threads;
        rig_open_with(desc, "");
        load_game(false, true);
        run_elsewhere(restore_elsewhere, &saved);
        free(copy);
        run_until_level(RIG_A + RIG_C);
        assert_int_equal(game.strays, 0);
    }
}

static void *play_once_elsewhere(void *unused) {
    tocsin_play(rig.engine, "sfx/jump.wav", NULL);
    return unused;
}

static void a_file_that_another_thread_took_on_trust_plays_on_through_a_swap(void **state) {
    (void)state;
    rig_open("");
    load_game(false, true);
    run_elsewhere(play_once_elsewhere, NULL);
    rig_run(1600);
    assert_ok(tocsin_define(rig.engine, "more", "<group name='more'/>"));
    rig_run(4800);
    assert_level(0, 4800, RIG_A);
}

static void a_hold_and_a_mix_in_read_on_the_game_s_thread_and_the_end_releases_there(void **state) {
    (void)state;
    open_with_threads();
    load_game(true, true);
    assert_ok(tocsin_hold(rig.engine, "level", (const char *[]){"sfx/*"}, 1));
    while (tocsin_get_stats(rig.engine).loading)
        rig_update();
    assert_int_equal(tocsin_get_stats(rig.engine).clips, 3);
    tocsin_mix_in_desc desc = tocsin_mix_in_defaults();
    desc.when.sync = TOCSIN_SYNC_BEAT;
    tocsin_sound sound;
    assert_ok(tocsin_mix_in(rig.engine, "sfx/land.wav", PLAY("music", .properties = "tempo=300"), &desc, &sound, NULL));
    rig_close();
    assert_int_equal(game.releases, 1);
    assert_int_equal(game.strays + game.open_files, 0);
}

static void *define_elsewhere(void *result) {
    *(tocsin_result *)result =
        tocsin_define(rig.engine, "slow", "<group name='slow'><file>sfx/land.wav</file></group>");
    return NULL;
}

static void other_calls_go_on_during_a_load_and_none_is_lost(void **state) {
    (void)state;
    rig_open("");
    load_game(false, false);
    game.blocks = true;
    pthread_t thread;
    tocsin_result result = TOCSIN_ERROR_IO;
    assert_int_equal(pthread_create(&thread, NULL, define_elsewhere, &result), 0);
    while (!game.is_blocked)
        usleep(1000);
    assert_ok(tocsin_define(rig.engine, "quick", "<group name='quick'><layer play='music'/></group>"));
    tocsin_sound_desc desc = tocsin_sound_defaults();
    desc.data = "\xA0\xA0\xA0\xA0";
    desc.bytes = 4;
    desc.format = TOCSIN_DATA_U8;
    assert_ok(tocsin_add_sound(rig.engine, "own", &desc));
    rig_run(800);
    game.blocks = false;
    pthread_join(thread, NULL);
    assert_ok(result);
    PLAY("slow");
    PLAY("quick");
    PLAY("own", .properties = "looping=yes");
    rig_run(4000);
    assert_level(1000, 4000, RIG_B + RIG_C + 0.25);
}

enum {
    BUSY_THREADS = 3,
    BUSY_ROUNDS = 150,
};

static atomic_int busy_count, borrowed_count, busy_failures;

static void give_back(void *data) {
    borrowed_count--;
    free(data);
}

static void *keep_busy(void *own_name) {
    const char *name = own_name;
    tocsin_sound stream;
    busy_failures += tocsin_stream_open(rig.engine, NULL, &stream) != TOCSIN_OK;
    for (int round = 0; round < BUSY_ROUNDS; round++) {
        tocsin_sound_desc desc = tocsin_sound_defaults();
        desc.bytes = 4800 + 96 * (size_t)round;
        desc.data = desc.user = calloc(1, desc.bytes);
        desc.format = TOCSIN_DATA_S16;
        desc.release = give_back;
        borrowed_count++;
        tocsin_stream_push_pcm(rig.engine, stream, TOCSIN_DATA_U8, desc.data, 100);
        tocsin_length length;
        const bool is_right =
            tocsin_add_sound(rig.engine, name, &desc) == TOCSIN_OK && tocsin_get_length(rig.engine, name, &length) &&
            lround(length.seconds * 96000) == (long)desc.bytes && tocsin_play(rig.engine, name, NULL).id &&
            tocsin_hold(rig.engine, name, (const char *[]){name, "sfx/land.wav"}, 2) == TOCSIN_OK &&
            tocsin_stream_flush(rig.engine, stream) == TOCSIN_OK &&
            (round % 3 || tocsin_define(rig.engine, name, "") == TOCSIN_OK) &&
            (round % 2 || tocsin_remove_sound(rig.engine, name) == TOCSIN_OK);
        busy_failures += !is_right;
    }
    busy_count--;
    return NULL;
}

static void threads_add_ask_hold_and_load_at_once(void **state) {
    (void)state;
    open_with_threads();
    load_game(false, false);
    static char names[BUSY_THREADS][8] = {"own/x", "own/y", "own/z"};
    pthread_t threads[BUSY_THREADS];
    busy_count = BUSY_THREADS;
    for (size_t i = 0; i < BUSY_THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, keep_busy, names[i]), 0);
    while (busy_count)
        rig_skip(rig.frame + 200);
    for (size_t i = 0; i < BUSY_THREADS; i++)
        pthread_join(threads[i], NULL);
    assert_int_equal(busy_failures, 0);
    rig_close();
    assert_int_equal(borrowed_count, 0);
}

static void a_table_carries_its_size(void **state) {
    (void)state;
    rig_open("");
    tocsin_file_callbacks callbacks = callbacks_of(true, true);
    tocsin_source_desc source = {"game", .callbacks = &callbacks, .struct_bytes = 3};
    assert_int_equal(load(source), TOCSIN_ERROR_ARGUMENT);
    rig_expect("struct_bytes must be sizeof(tocsin_source_desc)");
    source.struct_bytes = sizeof source;
    callbacks.struct_bytes = 0;
    assert_int_equal(load(source), TOCSIN_ERROR_ARGUMENT);
    rig_expect("struct_bytes must be sizeof(tocsin_file_callbacks)");
    callbacks.struct_bytes = offsetof(tocsin_file_callbacks, release);
    assert_ok(load(source));
    assert_true(tocsin_has_sound(rig.engine, "music"));
    rig_close();
    assert_int_equal(game.releases, 0);
}

/* ---- Recordings ---- */

static void play_own_sounds(bool is_listed) {
    load_game(is_listed, !is_listed);
    size_t bytes = 0;
    char *tone = read_file(text_of("%s/tone.wav", rig_folder()), &bytes);
    const tocsin_memory_file file = {"extra/tone.wav", tone, bytes};
    assert_ok(load((tocsin_source_desc){"memory", &file, .file_count = 1}));
    tocsin_sound_desc desc = tocsin_sound_defaults();
    desc.data = tone;
    desc.bytes = bytes;
    assert_ok(tocsin_add_sound(rig.engine, "own \"one\"", &desc));
    assert_ok(tocsin_hold(rig.engine, "level", (const char *[]){"extra/*", "music"}, 2));
    PLAY("own \"one\"", .properties = "looping=yes gain=0.1..0.2");
    PLAY("extra/tone", .pitch = 0.7F);
    PLAY("any");
    rig_run(4000);
    run_elsewhere(play_elsewhere, NULL);
    desc.format = TOCSIN_DATA_U8;
    desc.rate_hz = 11025;
    desc.channels = 2;
    assert_ok(tocsin_add_sound(rig.engine, "own \"one\"", &desc));
    rig_run(8000);
    assert_ok(tocsin_remove_sound(rig.engine, "own \"one\""));
    assert_ok(tocsin_release(rig.engine, "level"));
    assert_ok(tocsin_unload(rig.engine, "memory"));
    PLAY("sfx/land.ogg");
    rig_run(12000);
    assert_ok(tocsin_unload(rig.engine, "game"));
    rig_run(16000);
    free(tone);
}

static void a_recording_keeps_the_game_s_sounds_and_replays_without_it(void **state) {
    (void)state;
    for (int is_listed = 0; is_listed < 2; is_listed++) {
        char scene[600], wav[600];
        const char *folder = make_folder();
        snprintf(scene, sizeof scene, "%s/bug.scene", folder);
        snprintf(wav, sizeof wav, "%s/bug.wav", folder);
        rig_open_recording(rig_defaults(), "", scene);
        play_own_sounds(is_listed);
        assert_int_equal(game.releases, 1);
        assert_true(rig_peak(12000 - 100, 12000) > RIG_C);
        float *heard = rig_take();
        assert_true(is_listed || !game.strays);

        const outcome rendered = RUN_TOCSIN("render", scene, "-o", wav);
        assert_string_equal(rendered.err, "");
        tocsin_audio_file *file = NULL;
        assert_ok(tocsin_audio_file_open(NULL, wav, &file));
        static float replayed[2 * 16000];
        assert_int_equal(tocsin_audio_file_read(file, 0, replayed, 15000), 15000);
        tocsin_audio_file_close(file);
        assert_memory_equal(replayed, heard, sizeof(float[2 * 15000]));
        free(heard);
    }
}

static void a_pack_that_is_cut_short_or_damaged_is_reported(void **state) {
    (void)state;
    static const char *const packs[][2] = {{"tocsin sounds 1\n1 4 x\nabcd2 99 y\nab", "has no part 2"},
                                           {"tocsin sounds 1\n1 4 x\nabcdoops\n", "it is damaged at byte 26"},
                                           {"tocsin sounds 1\n2 99999999999999999999999 x\n", "has no part 2"},
                                           {"RIFF", "it is not the sounds of a recording"}};
    for (size_t i = 0; i < COUNT(packs); i++) {
        const char *folder = make_folder();
        write_text(folder, "pack", packs[i][0]);
        const outcome rendered =
            RUN_TOCSIN("render", write_text(folder, "x.scene", "add_sound y pack part 2 format u8"), "-o",
                       text_of("%s/x.wav", folder));
        assert_int_equal(rendered.status, 1);
        assert_contains(rendered.err, packs[i][1]);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(with_no_list_each_name_is_asked_for_once),
        RIG_TEST(an_added_sound_asks_the_game_nothing_and_hides_its_file),
        RIG_TEST(only_the_game_s_thread_is_called_whoever_plays),
        RIG_TEST(other_calls_go_on_while_an_update_reads),
        RIG_TEST(a_large_file_is_read_over_several_updates_and_delays_no_other),
        RIG_TEST(a_preload_reads_only_the_header_of_a_file_that_is_streamed),
        RIG_TEST(a_refused_allocation_in_a_read_leaves_no_file_open),
        RIG_TEST(a_restore_from_another_thread_leaves_the_reading_to_the_update),
        RIG_TEST(a_file_that_another_thread_took_on_trust_plays_on_through_a_swap),
        RIG_TEST(a_hold_and_a_mix_in_read_on_the_game_s_thread_and_the_end_releases_there),
        RIG_TEST(other_calls_go_on_during_a_load_and_none_is_lost),
        RIG_TEST(threads_add_ask_hold_and_load_at_once),
        RIG_TEST(a_table_carries_its_size),
        RIG_TEST(a_recording_keeps_the_game_s_sounds_and_replays_without_it),
        RIG_TEST(a_pack_that_is_cut_short_or_damaged_is_reported),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, write_game, NULL);
}
