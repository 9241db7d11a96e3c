/* What is heard while the files of a source are saved in awkward ways, with live reload on. */
#include "loading/exports.h"

#include <unistd.h>

#define HUM(gain) "<audio><group name='hum' looping='yes' gain='" gain "'><file>level</file></group></audio>"

static const char *folder;

static void open_live(bool threads) {
    tocsin_engine_desc desc = rig_defaults();
    desc.threads = threads;
    rig_open_with(desc, "");
    assert_ok(tocsin_load(rig.engine, folder));
    assert_ok(tocsin_set_live_reload(rig.engine, true));
}

/* Ten milliseconds of a game. It renders faster than a device would, so that a stream soon runs dry. */
static void run_frame(void) {
    rig_run(rig.frame + 2400);
    usleep(10000);
}

static void run_until(double level, double tolerance, void (*each_frame)(void)) {
    for (int tries = 0; !tries || fabs(rig_left(rig.frame - 1) - level) > tolerance; tries++) {
        assert_true(tries < 2000);
        each_frame();
    }
}

static void loops_play_on_through_slow_exports(void **state) {
    (void)state;
    const char *old_takes = make_takes(RIG_A), *new_takes = make_takes(RIG_B);
    for (int is_streamed = 0; is_streamed < 2; is_streamed++) {
        rig_close();
        folder = make_folder();
        for (export_style style = 0; style < EXPORT_STYLES; style++)
            export_step(old_takes, folder, export_name("take", style), style, EXPORT_STEPS);
        open_live(false);
        for (export_style style = 0; style < EXPORT_STYLES; style++)
            PLAY(export_name("take", style), .properties = text_of("looping=yes stream=%d", is_streamed));
        run_until(EXPORT_STYLES * RIG_A, RIG_A / 4, run_frame);
        for (int step = 0; step <= EXPORT_STEPS; step++) {
            for (export_style style = 0; style < EXPORT_STYLES; style++)
                export_step(new_takes, folder, export_name("take", style), style, step);
            for (int i = 0; i < 12; i++) {
                run_frame();
                assert_true(is_streamed || rig_left(rig.frame - 1) > (EXPORT_STYLES - 1) * RIG_A);
            }
        }
        run_until(EXPORT_STYLES * RIG_B, RIG_A / 4, run_frame);
        assert_int_equal(rig_events(TOCSIN_EVENT_END), 0);
    }
}

static void play_hum(bool threads) {
    rig_close();
    folder = make_folder();
    write_text(folder, "hum.xml", HUM("1"));
    open_live(threads);
    PLAY("hum");
    run_until(RIG_LEVEL, 1e-6, run_frame);
}

static void a_loop_plays_on_while_its_xml_is_away_and_ends_if_that_is_deleted(void **state) {
    (void)state;
    play_hum(false);
    char path[512], away[512];
    snprintf(path, sizeof path, "%s/hum.xml", folder);
    snprintf(away, sizeof away, "%s/hum.xml", make_folder());
    const int64_t first = rig.frame;
    assert_int_equal(rename(path, away), 0);
    for (int i = 0; i < 3; i++, usleep(90000))
        run_frame();
    run_frame();
    assert_int_equal(rename(away, path), 0);
    for (int i = 0; i < 20; i++)
        run_frame();
    assert_level(first, rig.frame, RIG_LEVEL);
    assert_int_equal(unlink(path), 0);
    run_until(0, 0, run_frame);
    run_frame();
    assert_int_equal(rig_event(TOCSIN_EVENT_END, 0)->reason, TOCSIN_REASON_UNLOADED);
}

static void log_and_run_frame(void) {
    write_text(folder, "game.log", text_of("frame %lld", (long long)rig.frame));
    run_frame();
}

static void an_edit_is_heard_beside_a_log(void **state) {
    (void)state;
    for (int threads = 0; threads < 2; threads++) {
        play_hum(threads);
        tocsin_bank *bank = tocsin_bank_retain(tocsin_get_bank(rig.engine));
        for (int i = 0; i < 30; i++)
            log_and_run_frame();
        assert_ptr_equal(tocsin_get_bank(rig.engine), bank);
        tocsin_bank_release(bank);
        write_text(folder, "hum.xml", HUM("0.5"));
        run_until(RIG_LEVEL / 2, 1e-6, log_and_run_frame);
    }
}

static void define_and_run_frame(void) {
    assert_ok(tocsin_define(rig.engine, "now", text_of("<class name='frame%lld'/>", (long long)rig.frame)));
    run_frame();
}

static void an_edit_is_heard_though_the_bank_changes_in_every_frame(void **state) {
    (void)state;
    play_hum(true);
    write_text(folder, "hum.xml", HUM("0.5"));
    run_until(RIG_LEVEL / 2, 1e-6, define_and_run_frame);
}

static void an_edit_waits_while_live_reload_is_off(void **state) {
    (void)state;
    play_hum(true);
    write_text(folder, "hum.xml", HUM("0.5"));
    usleep(200000);
    assert_ok(tocsin_set_live_reload(rig.engine, false));
    for (int i = 0; i < 10; i++)
        run_frame();
    assert_near(rig_left(rig.frame - 1), RIG_LEVEL, 1e-6);
    assert_ok(tocsin_set_live_reload(rig.engine, true));
    run_until(RIG_LEVEL / 2, 1e-6, run_frame);
}

static void play_late_and_run_frame(void) {
    tocsin_play(rig.engine, "late", NULL);
    run_frame();
}

static void a_file_that_was_missing_at_the_load_plays_once_it_is_there(void **state) {
    (void)state;
    for (int is_live = 0; is_live < 2; is_live++) {
        rig_close();
        folder = make_folder();
        write_text(
            folder, "late.xml",
            "<audio><group name='late' looping='yes' limit='1' when_full='drop'><file>new</file></group></audio>");
        rig_open("");
        assert_int_equal(tocsin_load(rig.engine, folder), TOCSIN_ERROR_DATA);
        rig_expect("there is no file \"new\"");
        assert_ok(tocsin_set_live_reload(rig.engine, is_live));
        assert_int_equal(tocsin_play(rig.engine, "late", NULL).id, 0);
        size_t bytes = 0;
        char *wav = read_file(text_of("%s/level.wav", rig_folder()), &bytes);
        write_bytes(folder, "new.wav", wav, bytes);
        free(wav);
        if (!is_live)
            assert_ok(tocsin_load(rig.engine, folder));
        run_until(RIG_LEVEL, 1e-6, play_late_and_run_frame);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(loops_play_on_through_slow_exports),
        RIG_TEST(a_loop_plays_on_while_its_xml_is_away_and_ends_if_that_is_deleted),
        RIG_TEST(an_edit_is_heard_beside_a_log),
        RIG_TEST(an_edit_is_heard_though_the_bank_changes_in_every_frame),
        RIG_TEST(an_edit_waits_while_live_reload_is_off),
        RIG_TEST(a_file_that_was_missing_at_the_load_plays_once_it_is_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
