/* Folders, archives and memory as mounts: what they list, what they keep out, and how they fail. */
#include "files/sources.h"

#include "base/memory.h"
#include "files/files.h"

static watcher watched;
static tocsin_context context;
static tocsin_failure failure;

static int begin(void **state) {
    (void)state;
    context = watch(&watched);
    return 0;
}

static int check_leaks(void **state) {
    (void)state;
    return watched.live_blocks != 0;
}

static tocsin_mount *mount_path(const char *path) {
    tocsin_mount *mount = NULL;
    tocsin_mount_source(&context, &(tocsin_source_desc){.path = path}, &mount, NULL, &failure);
    return mount;
}

static const char *listing(const tocsin_mount *mount, const char *prefix) {
    assert_non_null(mount);
    size_t count = 0;
    const tocsin_file *files = tocsin_mount_list(mount, prefix, &count);
    const char *text = "";
    for (size_t i = 0; i < count; i++)
        text = text_of("%s%s%s", text, i ? " " : "", files[i].path);
    return text;
}

/* The start of a file's text, or why it cannot be read. */
static const char *content(const tocsin_mount *mount, const char *path) {
    const tocsin_file *file = tocsin_mount_find(mount, path);
    char *data = NULL;
    size_t bytes = 0;
    if (!file)
        return "absent";
    if (tocsin_file_read(&context, file, 1 << 20, &data, &bytes, &failure) != TOCSIN_OK)
        return failure.message;
    const char *text = text_of("%.100s", data);
    tocsin_free(&context, data);
    return text;
}

/* The same tree as a folder, and as a stored and a compressed archive. */
static const char *make_trees(void) {
    const char *folder = make_folder();
    write_text(folder, "tree/Steps/b.txt", "second");
    write_text(folder, "tree/Steps/A.txt", "first");
    write_text(folder, "tree/.git/config", "hidden");
    shell(folder, "cd tree; seq -w 0 49999 >long; zip -qr0 ../stored.zip .; zip -qr ../packed.pk3 .");
    return folder;
}

static const char *const trees[] = {"tree", "stored.zip", "packed.pk3"};

static void folders_and_archives_give_the_same_files(void **state) {
    (void)state;
    const char *folder = make_trees();
    for (size_t i = 0; i < COUNT(trees); i++) {
        tocsin_mount *mount = mount_path(text_of("%s/%s", folder, trees[i]));
        assert_string_equal(listing(mount, ""), "long Steps/A.txt Steps/b.txt");
        assert_string_equal(listing(mount, "steps\\"), "Steps/A.txt Steps/b.txt");
        assert_string_equal(content(mount, "STEPS\\a.TXT"), "first");
        assert_string_equal(content(mount, "../stored.zip"), "absent");
        tocsin_reader *reader = NULL;
        assert_int_equal(tocsin_reader_open(tocsin_mount_find(mount, "long"), &reader, &failure), TOCSIN_OK);
        tocsin_mount_release(mount);
        for (uint64_t n = 1, line = 0; n < 200; n++, line = n * 7919 % 50000) {
            char text[6] = "";
            assert_int_equal(tocsin_reader_read(reader, line * 6, text, 5), 5);
            assert_string_equal(text, text_of("%05u", (unsigned)line));
        }
        char tail[10];
        assert_int_equal(tocsin_reader_read(reader, 299997, tail, sizeof tail), 3);
        assert_int_equal(tocsin_reader_read(reader, UINT64_MAX, tail, sizeof tail), 0);
        tocsin_reader_close(reader);
    }
}

static void a_link_cannot_leave_its_source(void **state) {
    (void)state;
#ifdef _WIN32
    skip(); /* Wine has no links of its own, and shows the host's as plain files */
#endif
    const char *folder = make_folder();
    write_text(folder, "mod_private/notes", "private");
    write_text(folder, "mod/own", "own");
    write_text(folder, "mod/later", "own");
    shell(folder, "cd mod; ln -s own inside; ln -s ../mod_private/notes file; ln -s ../mod_private folder; "
                  "ln -s . cycle; ln -s nowhere broken; mkfifo pipe");
    tocsin_mount *mount = mount_path(text_of("%s/mod", folder));
    assert_string_equal(listing(mount, ""), "inside later own");
    assert_string_equal(content(mount, "inside"), "own");
    size_t count = 0;
    const tocsin_file *refused = tocsin_mount_refused_links(mount, &count);
    assert_int_equal(count, 2);
    assert_string_equal(refused[0].path, "file");
    assert_string_equal(refused[1].path, "folder");
    shell(folder, "ln -sf ../mod_private/notes mod/later");
    assert_contains(content(mount, "later"), "leads out of the source");
    tocsin_mount_release(mount);
}

static void a_name_cannot_leave_its_source(void **state) {
    (void)state;
    const tocsin_memory_file files[] = {{"../up", "x", 1}, {"a/../../up", "x", 1}, {"a\\..\\..\\up", "x", 1},
                                        {"/root", "x", 1}, {"C:\\drive", "x", 1},  {"a\\good", "fine", 4}};
    tocsin_mount *mount = NULL;
    tocsin_mount_source(&context, &(tocsin_source_desc){"memory", files, .file_count = COUNT(files)}, &mount, NULL,
                        &failure);
    assert_string_equal(listing(mount, ""), "a/good");
    assert_string_equal(content(mount, "a/good"), "fine");
    tocsin_mount_release(mount);

    const char *folder = make_folder();
    write_text(folder, "up", "x");
    write_text(folder, "mod/good", "x");
    shell(folder, "cd mod; zip -q ../a.zip ../up good");
    mount = mount_path(text_of("%s/a.zip", folder));
    assert_string_equal(listing(mount, ""), "good");
    tocsin_mount_release(mount);
}

static void one_file_brings_its_neighbours(void **state) {
    (void)state;
    const char *path = text_of("%s/tree/long", make_trees());
    tocsin_mount *mount = NULL;
    const tocsin_file *only = NULL;
    assert_int_equal(tocsin_mount_source(&context, &(tocsin_source_desc){.path = path}, &mount, &only, &failure),
                     TOCSIN_OK);
    assert_string_equal(only->path, "long");
    char name[4096];
    assert_string_equal(tocsin_file_describe(only, name, sizeof name), path);
    assert_string_equal(content(mount, "steps/b.txt"), "second");
    assert_string_equal(content(mount, "../stored.zip"), "absent");
    tocsin_mount_release(mount);
}

static void a_mount_knows_when_its_source_changes(void **state) {
    (void)state;
    const char *const changes[][2] = {{"tree", "echo longer >>tree/Steps/b.txt"},
                                      {"tree", "touch tree/new"},
                                      {"tree", "rm tree/long"},
                                      {"stored.zip", "cp packed.pk3 stored.zip"}};
    const char *folder = make_trees();
    for (size_t i = 0; i < COUNT(changes); i++) {
        tocsin_mount *before = mount_path(text_of("%s/%s", folder, changes[i][0]));
        assert_false(tocsin_mount_changed(before));
        shell(folder, changes[i][1]);
        assert_true(tocsin_mount_changed(before));
        tocsin_mount *after = mount_path(text_of("%s/%s", folder, changes[i][0]));
        assert_int_equal(tocsin_mount_find(before, "steps/a.txt")->identity ==
                             tocsin_mount_find(after, "steps/a.txt")->identity,
                         i < 3);
        tocsin_mount_release(before);
        tocsin_mount_release(after);
    }
}

/* Sets a field of the one entry, in its own header and in the index, and reads the entry. */
static const char *read_forged(const char *folder, const char *name, size_t field, uint32_t value) {
    size_t bytes = 0;
    char *data = read_file(text_of("%s/%s", folder, name), &bytes);
    uint32_t index_at = 0;
    memcpy(&index_at, data + bytes - 6, 4);
    memcpy(data + field, &value, 4);
    memcpy(data + index_at + field + 2, &value, 4);
    tocsin_mount *mount = mount_path(write_bytes(folder, "forged.zip", data, bytes));
    free(data);
    assert_non_null(mount);
    tocsin_reader *reader = NULL;
    char last = 0;
    if (tocsin_reader_open(tocsin_mount_find(mount, "zeroes"), &reader, &failure) == TOCSIN_OK) {
        assert_int_equal(tocsin_reader_read(reader, tocsin_reader_bytes(reader) - 1, &last, 1), -1);
        failure = *tocsin_reader_failure(reader);
    }
    assert_in_range(watched.live_bytes, 0, 1 << 20);
    tocsin_reader_close(reader);
    tocsin_mount_release(mount);
    return failure.message;
}

static void an_archive_that_lies_costs_no_memory(void **state) {
    (void)state;
    enum {
        CHECKSUM = 14,
        SIZE = 22
    };
    const char *folder = make_folder();
    shell(folder, "head -c 200000 /dev/zero >zeroes; zip -q packed.zip zeroes; zip -q0 stored.zip zeroes");
    assert_contains(read_forged(folder, "packed.zip", SIZE, 4000000000), "the limit is 268435456");
    assert_contains(read_forged(folder, "packed.zip", SIZE, 200000000), "inflate");
    assert_contains(read_forged(folder, "packed.zip", SIZE, 10), "does not inflate to the 10 bytes");
    assert_contains(read_forged(folder, "packed.zip", CHECKSUM, 1), "CRC");
    assert_contains(read_forged(folder, "stored.zip", SIZE, 200000000), "claims more bytes");
    shell(folder, "head -c 1000 stored.zip >cut.zip");
    assert_null(mount_path(text_of("%s/cut.zip", folder)));
    assert_contains(failure.message, "damaged or cut short");
}

static void a_bomb_is_refused_before_it_is_inflated(void **state) {
    (void)state;
    const char *folder = make_folder();
    shell(folder,
          "head -c 8000000 /dev/zero >a; for i in 1 2 3 4 5; do zip -q b.zip a; cp b.zip $i.zip; mv b.zip a; done");
    tocsin_mount *mount = mount_path(text_of("%s/1.zip", folder));
    const long allocations = watched.allocations;
    assert_contains(content(mount, "a"), "it has 8000000 bytes, and the limit is 1048576");
    assert_in_range(watched.allocations - allocations, 0, 2);
    tocsin_mount_release(mount);

    int depth = 0;
    for (mount = mount_path(text_of("%s/5.zip", folder)); mount; depth++) {
        tocsin_mount *outer = mount;
        tocsin_mount_archive(&context, tocsin_mount_find(outer, "a"), (tocsin_stage){0}, &mount, &failure);
        tocsin_mount_release(outer);
    }
    assert_int_equal(depth, 4);
    assert_contains(failure.message, "nested more than 4 deep");
}

static const char *write_drs(const char *folder, uint32_t files, uint32_t file_bytes) {
    struct {
        char banner[40], version[16];
        uint32_t words[8];
        char body[8];
    } archive = {"", "1.00tribe", {1, 88, 0x77617620, 76, files, 5247, 88, file_bytes}, "first"};
    return write_bytes(folder, "sounds.drs", &archive, sizeof archive);
}

static void a_drs_names_its_files_by_number_and_is_checked(void **state) {
    (void)state;
    const char *folder = make_folder();
    tocsin_mount *mount = mount_path(write_drs(folder, 1, 5));
    assert_string_equal(listing(mount, ""), "5247.wav");
    assert_string_equal(content(mount, "5247.wav"), "first");
    tocsin_mount_release(mount);
    assert_null(mount_path(write_drs(folder, 1, UINT32_MAX)));
    assert_contains(failure.message, "5247.wav needs 4294967295 bytes");
    assert_null(mount_path(write_drs(folder, UINT32_MAX, 5)));
    assert_contains(failure.message, "a table of files needs");
}

static void any_refused_allocation_is_told_and_leaks_nothing(void **state) {
    (void)state;
    const char *folder = make_trees();
    write_drs(folder, 1, 5);
    const char *const sources[][2] = {{"tree", "steps/a.txt"},
                                      {"stored.zip", "steps/a.txt"},
                                      {"packed.pk3", "steps/a.txt"},
                                      {"sounds.drs", "5247.wav"}};
    for (size_t i = 0; i < COUNT(sources); i++) {
        for (long n = 1, refused = 1; refused; n++) {
            context = watch(&watched);
            watched.refuse_allocation = n;
            tocsin_mount *mount = mount_path(text_of("%s/%s", folder, sources[i][0]));
            const char *text = mount ? content(mount, sources[i][1]) : failure.message;
            refused = watched.allocations >= n;
            assert_string_equal(text, refused ? "out of memory" : "first");
            tocsin_mount_release(mount);
            assert_int_equal(watched.live_blocks, 0);
        }
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, begin, check_leaks)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(folders_and_archives_give_the_same_files),
        TEST(a_link_cannot_leave_its_source),
        TEST(a_name_cannot_leave_its_source),
        TEST(one_file_brings_its_neighbours),
        TEST(a_mount_knows_when_its_source_changes),
        TEST(an_archive_that_lies_costs_no_memory),
        TEST(a_bomb_is_refused_before_it_is_inflated),
        TEST(a_drs_names_its_files_by_number_and_is_checked),
        TEST(any_refused_allocation_is_told_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
