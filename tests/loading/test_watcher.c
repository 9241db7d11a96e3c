/* When live reload's watcher takes a change for a complete save. The clock is the test's own. */
#include "loading/exports.h"

#include "bank/bank.h"
#include "loading/watcher.h"

#include <unistd.h>

#define POLL_SECONDS 0.05

static struct {
    const char *folder, *old_takes, *new_takes;
    watcher watched;
    tocsin_context context;
    tocsin_job_progress stop;
    tocsin_watcher watcher;
    tocsin_bank *bank;
    double seconds;
    int saves, reloads;
} live;

static double clock_seconds(void) {
    return live.seconds;
}

static int make_all_takes(void **state) {
    (void)state;
    live.old_takes = make_takes(RIG_B);
    live.new_takes = make_takes(RIG_C);
    return 0;
}

static void write_group(const char *file, const char *group) {
    /* Each save has a size of its own, for a file system whose clock is coarse. */
    write_text(live.folder, file,
               text_of("<audio><group name='%s'><file>take*</file></group>%*s</audio>", group, ++live.saves % 500, ""));
}

static int close_source(void **state) {
    (void)state;
    if (!live.bank)
        return 0;
    tocsin_watcher_forget(&live.watcher);
    tocsin_bank_release(live.bank);
    live.bank = NULL;
    assert_string_equal(live.watched.text, "");
    assert_int_equal(live.watched.live_blocks, 0);
    return 0;
}

/* The source is a folder with audio.xml, a take of each style and a log; or, if `is_one_file`, that audio.xml. */
static void open_source(bool is_one_file) {
    close_source(NULL);
    live.folder = make_folder();
    for (export_style style = 0; style < EXPORT_STYLES; style++)
        export_step(live.old_takes, live.folder, export_name("take", style), style, EXPORT_STEPS);
    write_group("audio.xml", "first");
    write_text(live.folder, "take.log", "");
    write_text(live.folder, "log.xml", "<log/>");
    live.context = watch(&live.watched);
    const tocsin_source_desc desc = {.path = text_of("%s%s", live.folder, is_one_file ? "/audio.xml" : "")};
    assert_ok(tocsin_bank_load(&live.context, NULL, &desc, &live.bank));
    tocsin_watcher_init(&live.watcher, &live.context, &live.stop, clock_seconds);
    live.reloads = 0;
}

static void poll_once(void) {
    live.seconds += POLL_SECONDS;
    tocsin_bank_job *job = tocsin_watcher_poll(&live.watcher, live.bank);
    if (job)
        tocsin_bank_job_report(job, &live.context, SIZE_MAX);
    if (job && job->bank) {
        tocsin_bank_release(live.bank);
        live.bank = tocsin_bank_retain(job->bank);
        live.reloads++;
    }
    tocsin_bank_job_destroy(job);
}

static void pass(double seconds) {
    for (long polls = lround(seconds / POLL_SECONDS); polls > 0; polls--)
        poll_once();
}

static bool has_group(const char *name) {
    return tocsin_bank_find_group(live.bank, name) != NULL;
}

static uint64_t identity_of(const char *path) {
    const tocsin_file *file = tocsin_bank_find_file(live.bank, path);
    return file ? file->identity : 0;
}

static void expect(const char *part) {
    assert_contains(live.watched.text, part);
    live.watched.text[0] = '\0';
}

static void a_save_counts_at_the_next_poll_and_only_once(void **state) {
    (void)state;
    for (int is_one_file = 0; is_one_file < 2; is_one_file++) {
        open_source(is_one_file);
        write_group("audio.xml", "second");
        poll_once();
        assert_int_equal(live.reloads, 0);
        poll_once();
        assert_true(has_group("second"));
        pass(2);
        assert_int_equal(live.reloads, 1);
    }
}

static void an_export_counts_when_it_is_over_and_holds_up_no_edit(void **state) {
    (void)state;
    for (int i = 0; i < 2 * EXPORT_STYLES; i++) {
        const export_style style = (export_style)(i / 2);
        open_source(i % 2);
        char name[32];
        snprintf(name, sizeof name, "%s", export_name("take", style));
        const uint64_t old = identity_of(name);
        for (int step = 0; step < EXPORT_STEPS; step++) {
            export_step(live.new_takes, live.folder, name, style, step);
            write_group("audio.xml", text_of("step%d", step));
            pass(0.8);
            assert_true(has_group(text_of("step%d", step)));
            assert_int_equal(identity_of(name), old);
        }
        export_step(live.new_takes, live.folder, name, style, EXPORT_STEPS);
        pass(1.2);
        assert_int_not_equal(identity_of(name), old);
        assert_int_equal(live.reloads, EXPORT_STEPS + 1);
    }
}

static void an_export_that_stalls_is_not_taken_if_it_shows_that_it_is_unfinished(void **state) {
    (void)state;
    for (export_style style = 0; style < EXPORT_STYLES; style++) {
        open_source(false);
        export_step(live.new_takes, live.folder, export_name("take", style), style, EXPORT_STEPS - 1);
        pass(4);
        assert_int_equal(live.reloads, style == SIZES_AT_EACH_STEP);
        pass(2);
        const bool is_broken = style == HEADER_FIRST || style == HEADER_LAST || style == OGG;
        assert_int_equal(live.reloads, !is_broken);
        assert_int_equal(live.watched.errors, is_broken);
        if (is_broken)
            expect(text_of("%s: error: ", export_name("take", style)));
    }
}

static void a_file_may_be_away_for_a_moment_but_a_deletion_counts(void **state) {
    (void)state;
    static const char *const names[] = {"audio.xml", "take0.wav"};
    for (size_t i = 0; i < COUNT(names); i++) {
        open_source(false);
        shell(live.folder, text_of("mv %s away.bak", names[i]));
        write_group("other.xml", "other");
        pass(0.9);
        assert_int_equal(live.reloads, 0);
        shell(live.folder, text_of("mv away.bak %s", names[i]));
        pass(1.2);
        assert_true(has_group("first") && has_group("other") && identity_of(names[i]));
        assert_int_equal(unlink(text_of("%s/%s", live.folder, names[i])), 0);
        pass(1.2);
        assert_int_equal(identity_of(names[i]), 0);
        assert_int_equal(has_group("first"), i > 0);
    }
}

static void append_line(const char *name) {
    FILE *file = fopen(text_of("%s/%s", live.folder, name), "a");
    assert_non_null(file);
    fputs("<line/>\n", file);
    fclose(file);
}

static void a_file_that_is_written_all_the_time_neither_causes_nor_hinders_a_reload(void **state) {
    (void)state;
    static const char *const names[] = {"take.log", "take_new.log", "log.xml", "new.xml", "take_capture.wav"};
    for (size_t i = 0; i < 2 * COUNT(names); i++) {
        open_source(i % 2);
        for (int poll = 0; poll < 80; poll++) {
            append_line(names[i / 2]);
            if (poll == 30)
                write_group("audio.xml", "second");
            poll_once();
            assert_true(poll > 30 || !live.reloads);
            assert_true(poll < 38 || (live.reloads == 1 && has_group("second")));
        }
    }
}

static void a_log_that_is_written_now_and_then_causes_no_reload(void **state) {
    (void)state;
    open_source(false);
    for (int i = 0; i < 4; i++) {
        append_line("take.log");
        append_line("new.log");
        append_line(text_of("rotated%d.log", i));
        pass(1.5);
    }
    shell(live.folder, "rm *.log");
    pass(1.5);
    assert_int_equal(live.reloads, 0);
}

static void audio_under_any_name_counts_once_a_group_has_it(void **state) {
    (void)state;
    open_source(false);
    export_step(live.old_takes, live.folder, "sound.bin", HEADER_FIRST, EXPORT_STEPS);
    pass(0.2);
    write_text(live.folder, "more.xml", "<audio><group name='odd'><file>sound.bin</file></group></audio>");
    pass(0.2);
    assert_true(has_group("odd"));
    shell(live.folder, "echo >>sound.bin");
    pass(0.2);
    assert_int_equal(live.reloads, 2);
}

static void an_edit_that_a_mistake_held_up_counts_when_that_is_removed(void **state) {
    (void)state;
    open_source(false);
    write_text(live.folder, "bad.xml", "<audio><grop/></audio>");
    write_group("audio.xml", "second");
    pass(2);
    assert_int_equal(live.watched.errors, 1);
    expect("saved with a mistake");
    assert_int_equal(unlink(text_of("%s/bad.xml", live.folder)), 0);
    pass(0.2);
    assert_true(has_group("second"));
}

static void a_refused_allocation_only_delays_a_save(void **state) {
    (void)state;
    open_source(false);
    for (long count = 1, is_refused = true; is_refused; count++) {
        write_group("audio.xml", text_of("g%ld", count));
        live.watched.refuse_allocation = live.watched.allocations + count;
        pass(0.1);
        is_refused = live.watched.allocations >= live.watched.refuse_allocation;
        live.watched.refuse_allocation = 0;
        pass(1.2);
        assert_true(has_group(text_of("g%ld", count)));
        assert_string_equal(live.watched.text, "");
    }
}

#define LIVE_TEST(test) cmocka_unit_test_teardown(test, close_source)

int main(void) {
    const struct CMUnitTest tests[] = {
        LIVE_TEST(a_save_counts_at_the_next_poll_and_only_once),
        LIVE_TEST(an_export_counts_when_it_is_over_and_holds_up_no_edit),
        LIVE_TEST(an_export_that_stalls_is_not_taken_if_it_shows_that_it_is_unfinished),
        LIVE_TEST(a_file_may_be_away_for_a_moment_but_a_deletion_counts),
        LIVE_TEST(a_file_that_is_written_all_the_time_neither_causes_nor_hinders_a_reload),
        LIVE_TEST(a_log_that_is_written_now_and_then_causes_no_reload),
        LIVE_TEST(audio_under_any_name_counts_once_a_group_has_it),
        LIVE_TEST(an_edit_that_a_mistake_held_up_counts_when_that_is_removed),
        LIVE_TEST(a_refused_allocation_only_delays_a_save),
    };
    return cmocka_run_group_tests(tests, make_all_takes, NULL);
}
