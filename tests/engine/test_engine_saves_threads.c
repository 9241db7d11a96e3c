/* Saves and restores while the loader runs, and a device renders on another thread. */
#include "random_game.h"

#include <pthread.h>
#include <time.h>
#include <unistd.h>

static atomic_bool stops;

/* Long renders, so that most saves come in the middle of one. */
static void *run_device(void *unused) {
    static float samples[2 * 4096];
    for (size_t frames = 1; !stops; frames = frames * 7 % 4093) {
        tocsin_render(rig.engine, samples, frames);
        usleep(frames % 3 ? 0 : 200);
    }
    return unused;
}

static void a_random_game_saves_and_restores_as_it_is_rendered(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= seeds(3); seed++) {
        world game, saved;
        random_begin(&game, (script){seed, 0, seed % 2 ? "no" : "yes", true, NULL, true});
        pthread_t thread;
        stops = false;
        assert_int_equal(pthread_create(&thread, NULL, run_device, NULL), 0);
        const void *data = NULL;
        size_t bytes = 0;
        for (int i = 0; i < 1500; i++) {
            rig.frame = tocsin_get_clock(rig.engine).rendered_frame;
            random_call(&game);
            if (!dice(4)) {
                assert_ok(tocsin_save_state(rig.engine, &data, &bytes));
                saved = game;
            } else if (data && !dice(12)) {
                assert_ok(tocsin_restore_state(rig.engine, data, bytes));
                game = saved;
            }
            if (dice(2))
                tocsin_update(rig.engine);
        }
        /* Whatever has come back can be stopped. */
        for (int i = 0; i < 20000 && tocsin_get_stats(rig.engine).sounds; i++) {
            assert_ok(tocsin_stop(rig.engine, tocsin_on_bus("master"), 0.001F, TOCSIN_NOW));
            tocsin_update(rig.engine);
            usleep(1000);
        }
        stops = true;
        pthread_join(thread, NULL);
        assert_int_equal(tocsin_get_stats(rig.engine).sounds, 0);
        rig_expect("");
    }
}

/* Returns the state of the engine that it closes, to free. */
static void *save_and_open_with_threads(size_t *bytes) {
    const void *data = NULL;
    assert_ok(tocsin_save_state(rig.engine, &data, bytes));
    void *copy = memcpy(malloc(*bytes), data, *bytes);
    tocsin_engine_desc desc = rig_defaults();
    desc.threads = true;
    rig_open_with(desc, "");
    return copy;
}

/* The mixer goes on while the loader reads the file, and the sound keeps its time meanwhile. */
static void a_sound_whose_file_must_be_loaded_comes_back_in_time(void **state) {
    (void)state;
    for (int is_streamed = 0; is_streamed < 2; is_streamed++) {
        rig_open("");
        const tocsin_sound line = PLAY("count.wav", .properties = is_streamed ? "stream=yes" : NULL);
        assert_ok(tocsin_set_gain(rig.engine, tocsin_on_sound(line), 0.5F, 0, 8000));
        rig_run(2000);
        size_t bytes = 0;
        void *copy = save_and_open_with_threads(&bytes);
        rig_render(1);
        const int64_t first_frame = tocsin_get_clock(rig.engine).earliest_frame;
        assert_ok(tocsin_restore_state(rig.engine, copy, bytes));
        free(copy);
        /* A render follows each update, so the wall clock has no say. */
        rig_render(1000);
        rig_update();
        rig_render(2000);
        for (int i = 0; i < 10000 && (tocsin_get_stats(rig.engine).loading || rig_left(rig.frame - 1) == 0); i++) {
            usleep(1000);
            rig_render(rig.frame + 1);
        }
        rig_render(20000);
        for (int64_t frame = 15000; frame < 20000; frame++)
            assert_near(rig_left(frame) * 2 * 32768 - 1, (double)(2096 + frame - first_frame), 0.02);
    }
}

static int64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* As in a game that loads its level, restores, and only then opens a device. */
static void the_time_before_a_restore_is_not_taken_from_its_sounds(void **state) {
    (void)state;
    rig_open("");
    const tocsin_sound line = PLAY("count.wav");
    rig_run(9600);
    size_t bytes = 0;
    void *copy = save_and_open_with_threads(&bytes);
    usleep(320000);
    const int64_t start_ms = now_ms();
    assert_ok(tocsin_restore_state(rig.engine, copy, bytes));
    free(copy);
    const int64_t restored_frame = tocsin_get_clock(rig.engine).rendered_frame;
    assert_true(tocsin_is_playing(rig.engine, line));
    rig_update();
    assert_true(tocsin_get_clock(rig.engine).rendered_frame - restored_frame <= (now_ms() - start_ms + 2) * 48);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_random_game_saves_and_restores_as_it_is_rendered),
        RIG_TEST(a_sound_whose_file_must_be_loaded_comes_back_in_time),
        RIG_TEST(the_time_before_a_restore_is_not_taken_from_its_sounds),
    };
    return cmocka_run_group_tests(tests, write_random_files, NULL);
}
