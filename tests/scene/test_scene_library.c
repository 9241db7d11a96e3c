/* tocsin/scene.h: a scene against the calls that it stands for, with threads, and with memory refused. */
#include "stage.h"
#include "tocsin/load.h"
#include "tocsin/play.h"
#include "tocsin/scene.h"

#include <time.h>

static tocsin_engine *create(bool threads, watcher *watched) {
    tocsin_engine_desc desc = tocsin_engine_defaults();
    desc.threads = threads;
    if (watched)
        desc.context = watch(watched);
    tocsin_engine *engine = NULL;
    assert_int_equal(tocsin_create(&desc, &engine), TOCSIN_OK);
    return engine;
}

static tocsin_result open_text(tocsin_engine *engine, const char *text, tocsin_scene **scene) {
    tocsin_scene_desc desc = tocsin_scene_defaults();
    desc.text = text;
    return tocsin_scene_open(engine, &desc, scene);
}

static void numbers_round_trip(void **state) {
    (void)state;
    enum {
        PLAYS = 40,
        FRAMES = 24000
    };
    static char lines[PLAYS * 160];
    static float samples[2 * FRAMES];
    tocsin_engine *engine = create(false, NULL);
    assert_int_equal(tocsin_load(engine, "sounds"), TOCSIN_OK);
    uint32_t seed = 1;
    int length = snprintf(lines, sizeof lines, "%df end\n", FRAMES);
    for (int i = 0; i < PLAYS; i++) {
        float drawn[6];
        for (size_t at = 0; at < COUNT(drawn); at++)
            drawn[at] = (float)(seed = seed * 1664525 + 1013904223) / 0x1p32F;
        const tocsin_vec3 position = {drawn[0] - 0.5F, drawn[1] * 1e-7F, drawn[2] * -3};
        tocsin_play_desc desc = tocsin_play_defaults();
        desc.position = &position;
        desc.gain = drawn[3] / 16;
        desc.pitch = drawn[4] + 0.5F;
        desc.offset_seconds = drawn[5] / 3.0;
        desc.frame = seed >> 18;
        tocsin_play(engine, "noise.wav", &desc);
        length += snprintf(lines + length, sizeof lines - (size_t)length,
                           "play noise.wav at %.9g %.9g %.9g gain %.9g pitch %.9g from %.17g for %df\n", position.x,
                           position.y, position.z, desc.gain, desc.pitch, desc.offset_seconds, (int)desc.frame);
    }
    for (size_t frame = 0; frame < FRAMES; frame += 800) {
        tocsin_update(engine);
        tocsin_render(engine, samples + 2 * frame, 800);
    }
    tocsin_destroy(engine);
    write_text(".", "numbers.scene", "load sounds\n");
    FILE *file = fopen("numbers.scene", "a");
    assert_true(file && fputs(lines, file) >= 0 && fclose(file) == 0);
    assert_int_equal(RUN_TOCSIN("render", "numbers.scene", "-o", "numbers.wav").status, 0);
    assert_same_samples((take){.channels = 2, .frames = FRAMES, .samples = samples}, read_take("numbers.wav"));
}

/* The test is the device, and renders blocks that have nothing to do with the steps. */
static void with_threads_lines_keep_their_spacing(void **state) {
    (void)state;
    enum {
        BLOCK = 1100,
        MOST_FRAMES = 100 * BLOCK
    };
    static float samples[2 * MOST_FRAMES];
    tocsin_engine *engine = create(true, NULL);
    tocsin_render(engine, samples, BLOCK);
    tocsin_scene *scene = NULL;
    assert_int_equal(open_text(engine,
                               "load sounds\nplay theme as bg\nplay click\n1001f play click\n"
                               "0.55 mixin click into bg sync beat lead 0\n1.1 end",
                               &scene),
                     TOCSIN_OK);
    take heard = {.channels = 2, .samples = samples};
    for (; tocsin_scene_step(scene).state == TOCSIN_SCENE_RUNNING; heard.frames += BLOCK) {
        for (; tocsin_get_stats(engine).loading; tocsin_update(engine))
            nanosleep(&(struct timespec){0, 1000000}, NULL);
        assert_true(heard.frames < MOST_FRAMES);
        tocsin_render(engine, samples + 2 * heard.frames, BLOCK);
    }
    const size_t origin = first_sound(heard);
    assert_near(left_at(heard, origin), 0.5, 0);
    assert_near(left_at(heard, origin + 1001), 0.5, 0);
    assert_near(left_at(heard, origin + 48000), 0.5, 0);
    assert_in_range(heard.frames - origin, 52800, 52800 + BLOCK);
    tocsin_scene_close(scene);
    tocsin_destroy(engine);
}

static void a_missing_name_shows_in_the_result(void **state) {
    (void)state;
    static const char *const scenes[] = {"play nothing", "action nobody select", "stop nothing", "load nowhere"};
    for (size_t i = 0; i < COUNT(scenes); i++) {
        static watcher watched;
        tocsin_engine *engine = create(false, &watched);
        tocsin_scene *scene = NULL;
        assert_int_equal(open_text(engine, scenes[i], &scene), TOCSIN_OK);
        const tocsin_scene_status status = tocsin_scene_step(scene);
        assert_int_equal(status.state, TOCSIN_SCENE_RUNNING);
        assert_int_not_equal(status.result, TOCSIN_OK);
        tocsin_destroy(engine);
        tocsin_scene_close(scene);
    }
}

static void any_allocation_may_be_refused(void **state) {
    (void)state;
    static watcher watched;
    tocsin_engine *engine = create(false, &watched);
    tocsin_scene_desc desc = tocsin_scene_defaults();
    desc.path = write_text(".", "memory.scene", "emitter e 1 2 3 with a=b\nplay x on e as s\n1 gain s 2\n0.5 end");
    const long blocks = watched.live_blocks;
    tocsin_result result = TOCSIN_ERROR_MEMORY;
    long refused = 0;
    while (result == TOCSIN_ERROR_MEMORY) {
        watched.refuse_allocation = watched.allocations + ++refused;
        tocsin_scene *scene = NULL;
        result = tocsin_scene_open(engine, &desc, &scene);
        assert_true((result == TOCSIN_OK) == (scene != NULL));
        tocsin_scene_close(scene);
        assert_int_equal(watched.live_blocks, blocks);
    }
    assert_int_equal(result, TOCSIN_OK);
    assert_true(refused > 5 && watched.allocations < watched.refuse_allocation);
    tocsin_destroy(engine);
}

static void a_file_that_is_no_scene_is_given_up_on(void **state) {
    (void)state;
    static char text[4000];
    static watcher watched;
    tocsin_engine *engine = create(false, &watched);
    tocsin_scene *scene = NULL;
    for (int blank = 0; blank < 2; blank++) {
        for (size_t i = 0; i + 1 < sizeof text; i++)
            text[i] = (char)(i % 2 == 0 ? 'x' : blank ? ' ' : '\n');
        assert_int_equal(open_text(engine, text, &scene), TOCSIN_ERROR_DATA);
    }
    assert_contains(watched.text, "gave up after 100 mistakes");
    assert_contains(watched.text, "256 words at most");
    assert_int_equal(watched.errors, 102);
    tocsin_destroy(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_round_trip),
        cmocka_unit_test(with_threads_lines_keep_their_spacing),
        cmocka_unit_test(a_missing_name_shows_in_the_result),
        cmocka_unit_test(any_allocation_may_be_refused),
        cmocka_unit_test(a_file_that_is_no_scene_is_given_up_on),
    };
    return cmocka_run_group_tests(tests, enter_stage, NULL);
}
