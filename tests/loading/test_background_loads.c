/* Sources that are opened in the background, and large banks that are freed there. */
#include "files/sources.h"
#include "tocsin/bank.h"
#include "tocsin/scene.h"

#include <pthread.h>
#include <unistd.h>

#define GROUP(name, file) "<group name='" name "'><file>" file "</file></group>"

enum {
    LARGE_FOLDERS = 40,
    GROUPS_A_FOLDER = 50,
};

static char large[512];

static int make_large_source(void **state) {
    (void)state;
    const char *folder = make_folder();
    snprintf(large, sizeof large, "%s/large", folder);
    static char xml[GROUPS_A_FOLDER * 100];
    for (int f = 0; f < LARGE_FOLDERS; f++) {
        size_t length = (size_t)sprintf(xml, "<audio>");
        for (int g = 0; g < GROUPS_A_FOLDER; g++)
            length += (size_t)sprintf(xml + length, "<group name='g%d_%d'><file>f%d/x.wav</file></group>", f, g, f);
        memcpy(xml + length, "</audio>", sizeof "</audio>");
        write_text(folder, text_of("large/f%d/audio.xml", f), xml);
        write_wav(folder, text_of("large/f%d/x.wav", f), 48000, 1, (const int16_t[]){1, 2}, 2);
    }
    return 0;
}

static void open_rig(bool threads) {
    tocsin_engine_desc desc = rig_defaults();
    desc.threads = threads;
    rig_open_with(desc, "");
}

/* The path lasts until the program ends. */
static const char *make_source(const char *xml) {
    const char *folder = make_folder();
    write_text(folder, "audio.xml", text_of("<audio>%s</audio>", xml));
    return folder;
}

static tocsin_result finish(tocsin_engine *engine, const char *path) {
    for (int tries = 0; tocsin_get_load_status(engine, path).is_pending; tries++) {
        assert_true(tries < 60000);
        tocsin_update(engine);
        usleep(1000);
    }
    return tocsin_get_load_status(engine, path).result;
}

static size_t group_count(const tocsin_engine *engine) {
    size_t count = 0;
    while (tocsin_bank_name(tocsin_get_bank(engine), TOCSIN_DEFINITION_GROUP, count))
        count++;
    return count;
}

static void a_source_is_swapped_in_by_an_update(void **state) {
    (void)state;
    const char *path = make_source(GROUP("g", "b"));
    for (int threads = 0; threads < 2; threads++) {
        open_rig(threads);
        assert_int_equal(tocsin_get_load_status(rig.engine, path).result, TOCSIN_ERROR_NOT_FOUND);
        assert_ok(tocsin_load_in_background(rig.engine, path));
        usleep(20000);
        tocsin_load_status status = tocsin_get_load_status(rig.engine, path);
        assert_true(status.is_pending && status.done < status.total);
        assert_int_equal(group_count(rig.engine), 0);
        assert_ok(finish(rig.engine, path));
        status = tocsin_get_load_status(rig.engine, text_of("%s/", path));
        assert_true(status.total && status.done == status.total);
        assert_int_equal(group_count(rig.engine), 1);
        assert_ok(tocsin_unload(rig.engine, path));
        assert_int_equal(tocsin_get_load_status(rig.engine, path).total, 0);
    }
}

static void loads_finish_in_the_order_asked(void **state) {
    (void)state;
    const char *paths[] = {large, make_source(GROUP("g0_0", "a")), make_source(GROUP("g0_0", "c"))};
    for (int threads = 0; threads < 2; threads++) {
        open_rig(threads);
        for (size_t i = 0; i < COUNT(paths); i++)
            assert_ok(tocsin_load_in_background(rig.engine, paths[i]));
        for (size_t i = 0; i < COUNT(paths); i++) {
            assert_ok(finish(rig.engine, paths[i]));
            for (size_t later = i + 1; later < COUNT(paths); later++)
                assert_true(tocsin_get_load_status(rig.engine, paths[later]).is_pending);
        }
        PLAY("g0_0");
        for (int tries = 0; !rig_events(TOCSIN_EVENT_START) && tries < 20000; tries++, usleep(1000))
            rig_run(rig.frame + 64);
        assert_string_equal(rig_started(), "c");
    }
}

static void it_reports_and_returns_what_a_plain_load_does(void **state) {
    (void)state;
    const char *flawed = make_source("<group name='g' gian='1' class='none'><file>gone</file></group>");
    write_text(flawed, "empty.xml", "");
    shell(flawed, "ln -s nowhere dangling.wav");
    const char *paths[] = {flawed, text_of("%s/missing", flawed), write_text(make_folder(), "a.zip", "PK")};
    static char expected[sizeof rig.watched.text];
    for (size_t i = 0; i < COUNT(paths) * 2; i++) {
        char path[512];
        snprintf(path, sizeof path, "%s", paths[i / 2]);
        open_rig(i % 2);
        const tocsin_result result = tocsin_load(rig.engine, path);
        assert_int_not_equal(result, TOCSIN_OK);
        memcpy(expected, rig.watched.text, sizeof expected);
        rig_expect("error");
        assert_ok(tocsin_load_in_background(rig.engine, path));
        usleep(20000);
        assert_string_equal(rig.watched.text, "");
        assert_int_equal(finish(rig.engine, path), result);
        assert_string_equal(rig.watched.text, expected);
        rig_expect("error");
    }
    assert_int_equal(tocsin_load_in_background(rig.engine, NULL), TOCSIN_ERROR_ARGUMENT);
    rig_expect("no path");
    assert_false(tocsin_get_load_status(rig.engine, NULL).is_pending);
}

static void many_mistakes_are_spread_over_updates(void **state) {
    (void)state;
    char xml[2048] = "";
    for (size_t i = 0; i < 200; i++)
        memcpy(xml + 4 * i, "<x/>", sizeof "<x/>");
    const char *path = make_source(xml);
    open_rig(true);
    assert_ok(tocsin_load_in_background(rig.engine, path));
    while (tocsin_get_load_status(rig.engine, path).is_pending) {
        const int errors = rig.watched.errors;
        tocsin_update(rig.engine);
        assert_in_range(rig.watched.errors - errors, 0, 32);
    }
    assert_int_equal(rig.watched.errors, 200);
    rig_expect("cannot hold <x>");
}

static void an_unload_or_the_engines_end_cancels(void **state) {
    (void)state;
    const char *small = make_source(GROUP("g", "b"));
    for (int i = 0; i < 12; i++) {
        open_rig(i > 0);
        assert_ok(tocsin_load_in_background(rig.engine, large));
        assert_ok(tocsin_load_in_background(rig.engine, large));
        assert_ok(tocsin_load_in_background(rig.engine, small));
        usleep((unsigned)(i * i * 200));
        assert_ok(tocsin_unload(rig.engine, large));
        assert_false(tocsin_get_load_status(rig.engine, large).is_pending);
        assert_int_equal(tocsin_unload(rig.engine, large), TOCSIN_ERROR_NOT_FOUND);
        rig_expect("no source of this path");
        assert_ok(finish(rig.engine, small));
        assert_int_equal(group_count(rig.engine), 1);

        /* One that is loaded, and is being loaded again. */
        assert_ok(tocsin_load_in_background(rig.engine, small));
        assert_ok(tocsin_unload(rig.engine, small));
        assert_ok(tocsin_load_in_background(rig.engine, large));
        assert_int_equal(group_count(rig.engine), 0);
        usleep((unsigned)(i * i * 200));
    }
}

static void it_gets_in_though_the_bank_changes_in_every_frame(void **state) {
    (void)state;
    open_rig(true);
    assert_ok(tocsin_define(rig.engine, "old", GROUP("old", "a") GROUP("older", "a")));
    assert_ok(tocsin_load_in_background(rig.engine, large));
    assert_ok(tocsin_unload(rig.engine, "old"));
    int frames = 0;
    for (; tocsin_get_load_status(rig.engine, large).is_pending; frames++, usleep(1000)) {
        assert_true(frames < 60000);
        assert_ok(tocsin_define(rig.engine, "now", text_of(GROUP("frame%d", "a"), frames)));
        tocsin_update(rig.engine);
    }
    assert_int_equal(group_count(rig.engine), LARGE_FOLDERS * GROUPS_A_FOLDER + 1);
    assert_string_equal(tocsin_bank_name(tocsin_get_bank(rig.engine), TOCSIN_DEFINITION_GROUP, 0),
                        text_of("frame%d", frames - 1));
}

static void a_definition_made_meanwhile_mends_its_mistake(void **state) {
    (void)state;
    const char *path = make_source("<group name='g' class='late'><file>a</file></group>");
    open_rig(true);
    assert_ok(tocsin_load_in_background(rig.engine, path));
    usleep(20000);
    assert_ok(tocsin_define(rig.engine, "classes", "<class name='late'/>"));
    assert_ok(finish(rig.engine, path));
}

static void a_recording_has_a_load_at_the_frame_of_the_swap(void **state) {
    (void)state;
    const char *path = make_source(GROUP("g", "b"));
    char scene[512];
    snprintf(scene, sizeof scene, "%s/recorded.scene", path);
    rig_open_recording(rig_defaults(), "", scene);
    assert_ok(tocsin_load_in_background(rig.engine, large));
    assert_ok(tocsin_unload(rig.engine, large));
    assert_ok(tocsin_load_in_background(rig.engine, path));
    static float samples[2 * 4800];
    tocsin_render(rig.engine, samples, 4800);
    const int64_t frame = tocsin_get_clock(rig.engine).earliest_frame;
    tocsin_update(rig.engine);
    assert_ok(tocsin_stop_recording(rig.engine));
    char *text = read_file(scene, NULL);
    assert_contains(text, text_of("\n%lldf load \".\"\n%lldf update", (long long)frame, (long long)frame));
    assert_null(strstr(text, "large"));
    free(text);
}

/* ---- Seen from the allocator ---- */

static struct {
    pthread_t game;
    tocsin_engine *engine;
    const char *path; /* whose progress is noted at each allocation */
    uint32_t done, largest_step, total;
    atomic_long calls_elsewhere, blocks;
} spy;

static void *spy_on_memory(void *user, void *memory, size_t bytes) {
    (void)user;
    const bool is_here = pthread_equal(pthread_self(), spy.game);
    spy.calls_elsewhere += !is_here;
    spy.blocks += (bytes != 0) - (memory != NULL);
    if (!bytes) {
        free(memory);
        return NULL;
    }
    if (spy.path && tocsin_get_load_status(spy.engine, spy.path).is_pending) {
        const tocsin_load_status status = tocsin_get_load_status(spy.engine, spy.path);
        assert_true(status.done >= spy.done);
        spy.largest_step = status.done - spy.done > spy.largest_step ? status.done - spy.done : spy.largest_step;
        spy.done = status.done;
        spy.total = status.total;
    }
    return realloc(memory, bytes);
}

static void ignore_diagnostic(void *user, const tocsin_diagnostic *diagnostic) {
    (void)user;
    (void)diagnostic;
}

static void open_spied(bool threads) {
    memset(&spy, 0, sizeof spy);
    spy.game = pthread_self();
    tocsin_engine_desc desc = tocsin_engine_defaults();
    desc.threads = threads;
    desc.context = (tocsin_context){spy_on_memory, ignore_diagnostic, NULL};
    assert_ok(tocsin_create(&desc, &spy.engine));
}

static void close_spied(void) {
    spy.path = NULL;
    tocsin_destroy(spy.engine);
    assert_int_equal(spy.blocks, 0);
}

static void assert_progress_moves(const char *path, double largest_fraction) {
    open_spied(false);
    assert_ok(tocsin_load_in_background(spy.engine, path));
    spy.path = path;
    assert_ok(finish(spy.engine, path));
    assert_in_range(spy.done, spy.total * 4 / 5, spy.total);
    assert_in_range(spy.largest_step, 1, (uint32_t)(largest_fraction * spy.total));
    close_spied();
}

static void progress_moves_through_a_folder_and_an_archive(void **state) {
    (void)state;
    assert_progress_moves(large, 0.05);
    shell(large, "zip -qr ../flat.zip .; cd ..; zip -qr nested.zip large");
    assert_progress_moves(text_of("%s/../flat.zip", large), 0.45);
    assert_progress_moves(text_of("%s/../nested.zip", large), 0.45);
}

static void progress_moves_through_a_mod_of_0_ad(void **state) {
    (void)state;
    assert_progress_moves(corpus_path("0ad"), 0.15);
}

static void a_large_bank_is_freed_on_another_thread(void **state) {
    (void)state;
    open_spied(true);
    tocsin_update(spy.engine);
    const long blocks = spy.blocks;
    assert_ok(tocsin_load(spy.engine, large));
    const long large_blocks = spy.blocks - blocks;
    assert_int_equal(spy.calls_elsewhere, 0);
    assert_ok(tocsin_unload(spy.engine, large));
    for (int tries = 0; spy.calls_elsewhere < large_blocks / 2; tries++, usleep(1000)) {
        assert_true(tries < 60000);
        tocsin_update(spy.engine);
    }
    close_spied();
}

static void an_animator_hands_its_large_bank_over_too(void **state) {
    (void)state;
    open_spied(true);
    const long blocks = spy.blocks;
    assert_ok(tocsin_load(spy.engine, large));
    const long large_blocks = spy.blocks - blocks;
    tocsin_animator *animator = NULL;
    assert_ok(tocsin_animator_create(spy.engine, NULL, &animator));
    tocsin_animate(animator, NULL, 0);
    assert_ok(tocsin_unload(spy.engine, large));
    tocsin_update(spy.engine);
    tocsin_animate(animator, NULL, 0);
    for (int tries = 0; spy.calls_elsewhere < large_blocks / 2; tries++, usleep(1000))
        assert_true(tries < 60000);
    tocsin_animator_destroy(animator);
    close_spied();
}

static void small_banks_need_no_thread(void **state) {
    (void)state;
    open_spied(true);
    for (int i = 0; i < 100; i++)
        assert_ok(tocsin_define(spy.engine, text_of("d%d", i), text_of("<class name='c%d'/>", i)));
    for (int i = 0; i < 100; i++)
        assert_ok(tocsin_unload(spy.engine, text_of("d%d", i)));
    tocsin_update(spy.engine);
    usleep(20000);
    assert_int_equal(spy.calls_elsewhere, 0);
    close_spied();
}

static void every_allocation_may_be_refused(void **state) {
    (void)state;
    const char *path = make_source("<group name='g' gian='1'><file>a</file></group>");
    for (long count = 1, is_refused = true; is_refused; count++) {
        open_rig(false);
        rig.watched.refuse_allocation = rig.watched.allocations + count;
        tocsin_result result = tocsin_load_in_background(rig.engine, path);
        result = result == TOCSIN_OK ? finish(rig.engine, path) : result;
        is_refused = rig.watched.allocations >= rig.watched.refuse_allocation;
        assert_true(result == TOCSIN_ERROR_DATA || (is_refused && result == TOCSIN_ERROR_MEMORY));
        assert_int_equal(group_count(rig.engine), result == TOCSIN_ERROR_DATA);
        rig_expect(result == TOCSIN_ERROR_DATA ? "gian" : "out of memory");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_source_is_swapped_in_by_an_update),
        RIG_TEST(loads_finish_in_the_order_asked),
        RIG_TEST(it_reports_and_returns_what_a_plain_load_does),
        RIG_TEST(many_mistakes_are_spread_over_updates),
        RIG_TEST(an_unload_or_the_engines_end_cancels),
        RIG_TEST(it_gets_in_though_the_bank_changes_in_every_frame),
        RIG_TEST(a_definition_made_meanwhile_mends_its_mistake),
        RIG_TEST(a_recording_has_a_load_at_the_frame_of_the_swap),
        RIG_TEST(every_allocation_may_be_refused),
        cmocka_unit_test(progress_moves_through_a_folder_and_an_archive),
        cmocka_unit_test(progress_moves_through_a_mod_of_0_ad),
        cmocka_unit_test(a_large_bank_is_freed_on_another_thread),
        cmocka_unit_test(an_animator_hands_its_large_bank_over_too),
        cmocka_unit_test(small_banks_need_no_thread),
    };
    return cmocka_run_group_tests(tests, make_large_source, NULL);
}
