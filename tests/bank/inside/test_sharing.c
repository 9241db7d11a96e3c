/* A small change to a large bank makes little, and keeps no more than it needs. */
#include "bank/banks.h"
#include "bank/linked.h"
#include "base/thread.h"

enum {
    GROUPS = 5000,
    /* A link of all makes at least one for each group. */
    FEW_ALLOCATIONS = GROUPS / 20
};

static void load_game(void) {
    char *groups = repeated("<group name='g%d' class='world'><file>sfx/a</file><file>sfx/b*</file></group>", GROUPS);
    const char *mix = "<bus name='hall'/><parameter name='heat'/>"
                      "<class name='world' bus='hall' send='music' gain_by='heat 0:1'/>";
    const size_t bytes = strlen(groups) + strlen(mix) + 1;
    char *body = malloc(bytes);
    snprintf(body, bytes, "%s%s", mix, groups);
    assert_int_equal(load(body, "sfx/a.wav sfx/b.wav"), TOCSIN_OK);
    free(body);
    free(groups);
}

static void unload(const char *path) {
    const tocsin_context context = heard_context();
    tocsin_bank *old = bank;
    assert_int_equal(tocsin_bank_unload(&context, old, path, &bank), TOCSIN_OK);
    tocsin_bank_release(old);
}

static void a_small_change_leaves_the_other_groups_alone(void **state) {
    (void)state;
    static const char *const changes[][2] = {
        {"<group name='new' class='world'><file>sfx/c*</file></group>", "sfx/c.wav"},
        {"<group name='g7' class='world'><layer play='g8'/></group>", ""},
        {"<class name='other' parent='world'/><channel name='one'/>", ""},
        {"<bus name='cave' parent='hall'><reverb/></bus>", ""},
        {"<bus name='hall' gain='0.5'><duck bus='music'/></bus><bus name='effects' low_pass='500'/>", ""},
        {"<parameter name='cold'/><parameter name='heat' smoothing='3' instances='g1'/>", ""},
        {"<snapshot name='dull'><set bus='hall' gain='0'/></snapshot>", ""},
        {"<actor name='a'><on action='x' play='g1'/></actor><animation name='n' play='g1'/>", ""},
    };
    load_game();
    const tocsin_group *untouched = tocsin_bank_find_group(bank, "g100");
    /* Each is added, then replaced, and then removed from under the rest. */
    for (size_t round = 0; round < 3 * COUNT(changes); round++) {
        const size_t i = round % COUNT(changes);
        const long before = heard.allocations;
        if (round < 2 * COUNT(changes))
            assert_int_equal(load_named(text_of("mod%zu", i), changes[i][0], changes[i][1]), TOCSIN_OK);
        else
            unload(text_of("mod%zu", i));
        assert_in_range(heard.allocations - before, 1, FEW_ALLOCATIONS);
        assert_ptr_equal(tocsin_bank_find_group(bank, "g100"), untouched);
    }
}

static void a_plain_file_elsewhere_is_a_small_change(void **state) {
    (void)state;
    load_game();
    const tocsin_group *untouched = tocsin_bank_find_group(bank, "g100");
    const char *folder = make_folder();
    write_text(folder, "horn.wav", "");
    write_text(folder, "sfx.txt", "");
    const char *path = write_text(folder, "one.xml", "<audio><group name='g1'><file>horn</file></group></audio>");
    assert_int_equal(load_over(&(tocsin_source_desc){.path = path}), TOCSIN_OK);
    assert_string_equal(files_of("g1"), "horn.wav");
    unload(path);
    assert_string_equal(files_of("g1"), "sfx/a.wav sfx/b.wav");
    assert_ptr_equal(tocsin_bank_find_group(bank, "g100"), untouched);
}

static void an_old_mistake_is_neither_linked_nor_reported_again(void **state) {
    (void)state;
    load_game();
    load_named("bad", "<group name='lost'><file>sfx/horn</file></group><class name='c' parent='c'/>", "");
    assert_int_equal(heard.errors, 2);
    const tocsin_group *lost = tocsin_bank_find_group(bank, "lost");
    assert_int_equal(load_named("near", "", "sfx/horns.wav"), TOCSIN_OK);
    assert_ptr_equal(tocsin_bank_find_group(bank, "lost"), lost);
    assert_int_equal(load_named("mend", "", "sfx/horn.wav"), TOCSIN_OK);
    assert_string_equal(files_of("lost"), "sfx/horn.wav");
}

/* A long pattern counts 63 steps for each of the 2,000 files, so a hundred of them are over half of the limit. */
static tocsin_result load_patterns(const char *name) {
    char format[4200];
    snprintf(format, sizeof format, "<group name='%s%%d'><file optional='yes'>w/?%s%%d%04000d</file></group>", name,
             name, 0);
    char *body = repeated(format, 100);
    const tocsin_result result = load_named(name, body, "");
    free(body);
    return result;
}

static void the_limit_on_steps_holds_for_all_sources_together(void **state) {
    (void)state;
    static tocsin_memory_file files[2000];
    static char paths[COUNT(files)][16];
    for (size_t i = 0; i < COUNT(files); i++) {
        snprintf(paths[i], sizeof paths[i], "w/%zu.wav", i);
        files[i] = (tocsin_memory_file){paths[i], "", 0};
    }
    load_over(&(tocsin_source_desc){.path = "audio", .files = files, .file_count = COUNT(files)});
    assert_int_equal(load_patterns("a"), TOCSIN_OK);
    assert_int_equal(load_patterns("a"), TOCSIN_OK);
    assert_int_equal(load_patterns("b"), TOCSIN_ERROR_DATA);
    assert_contains(heard.text, "expand to more than");
    assert_int_equal(tocsin_bank_find_group(bank, "b99")->layers[0].choice_count, 0);
    unload("a");
    assert_int_equal(tocsin_bank_find_group(bank, "b99")->layers[0].choice_count, 1);
}

/* Set TOCSIN_DEFINES for more. */
static void replaced_defines_take_no_more_memory(void **state) {
    (void)state;
    load_game();
    const long count = setting("TOCSIN_DEFINES", 6000);
    long early_bytes = 0;
    for (long i = 0; i < count; i++) {
        const char *body = text_of("<group name='g%ld' class='world'><file>sfx/a</file></group><group name='n%ld'/>"
                                   "<bus name='b%ld'/><parameter name='p%ld'/>",
                                   i % 50, i, i, i);
        assert_int_equal(load_named(text_of("script%ld", i % 10), body, ""), TOCSIN_OK);
        if (i == 1000)
            early_bytes = heard.live_bytes;
    }
    assert_true(heard.live_bytes < early_bytes + early_bytes / 10);
}

/* Each define links a thousand groups again, and adds one that is never linked again. */
static void a_survivor_does_not_keep_all_that_was_linked_with_it(void **state) {
    (void)state;
    load_game();
    char *crowd = repeated("<group name='c%d' class='human'><file>sfx/*</file></group>", 1000);
    const long game_bytes = heard.live_bytes;
    load_named("crowd", crowd, "");
    free(crowd);
    const long crowd_bytes = heard.live_bytes - game_bytes;
    const tocsin_group *untouched = tocsin_bank_find_group(bank, "g100");
    for (int i = 0; i < 20; i++)
        load_named(text_of("script%d", i), text_of("<class name='human' priority='%d'/><group name='n%d'/>", i, i), "");
    assert_ptr_equal(tocsin_bank_find_group(bank, "g100"), untouched);
    assert_true(heard.live_bytes - game_bytes < 4 * crowd_bytes);
}

static void change_and_release(void *base) {
    const tocsin_context context = heard_context();
    tocsin_bank *own = base;
    for (int i = 0; i < 200; i++) {
        char xml[128];
        const int length = snprintf(xml, sizeof xml, "<audio><group name='g%d' class='world'/></audio>", i * 20);
        const tocsin_memory_file file = {"audio.xml", xml, (size_t)length};
        tocsin_bank *made = NULL;
        tocsin_bank_load(&context, own, &(tocsin_source_desc){.path = "script", .files = &file, .file_count = 1},
                         &made);
        tocsin_bank_release(own);
        own = made;
    }
    tocsin_bank_release(own);
}

static void threads_may_each_change_one_bank(void **state) {
    (void)state;
    load_game();
    tocsin_thread threads[3];
    for (size_t i = 0; i < COUNT(threads); i++)
        assert_true(tocsin_thread_start(&threads[i], change_and_release, tocsin_bank_retain(bank)));
    assert_string_equal(files_of("g20"), "sfx/a.wav sfx/b.wav");
    tocsin_bank_release(bank);
    bank = NULL;
    for (size_t i = 0; i < COUNT(threads); i++)
        tocsin_thread_join(&threads[i]);
    assert_int_equal(heard.errors, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BANK_TEST(a_small_change_leaves_the_other_groups_alone),
        BANK_TEST(a_plain_file_elsewhere_is_a_small_change),
        BANK_TEST(an_old_mistake_is_neither_linked_nor_reported_again),
        BANK_TEST(the_limit_on_steps_holds_for_all_sources_together),
        BANK_TEST(replaced_defines_take_no_more_memory),
        BANK_TEST(a_survivor_does_not_keep_all_that_was_linked_with_it),
        BANK_TEST(threads_may_each_change_one_bank),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
