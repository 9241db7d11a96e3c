/* Small sources that ask for a great deal. The command must be done with each quickly, and under a cap on memory. */
#include "codec/fixtures.h"
#include "genie/install.h"
#include "tocsin/tocsin.h"

#include <sys/stat.h>
#include <unistd.h>
#include <zip.h>

#ifdef __has_feature
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SANITIZED
#endif
#endif

/* A sanitizer maps terabytes, and takes its time. */
#if defined(SANITIZED) || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define CAPS "ulimit -t 60"
#else
#define CAPS "ulimit -t 5 && ulimit -d 524288"
#endif

#define MB ((size_t)1 << 20)
#define RUN_CAPPED(...) RUN("sh", "-c", (CAPS " && exec \"$@\""), "sh", (TOCSIN_COMMAND), __VA_ARGS__)

static void expect(outcome ran, int status, const char *message) {
    if (ran.status != status || !strstr(ran.err, message) || strstr(ran.err, "out of memory"))
        fail_msg("wanted status %d and \"%s\", and got %d and:\n%.600s", status, message, ran.status, ran.err);
}

/* `each` is a format for its number and the next. Returns the folder. */
static const char *write_repeated(const char *folder, const char *name, const char *before, const char *each,
                                  size_t count, const char *after) {
    FILE *file = fopen(write_text(folder, name, before), "ab");
    assert_non_null(file);
    for (size_t i = 0; i < count; i++)
        fprintf(file, each, (int)i, (int)i + 1);
    fputs(after, file);
    assert_int_equal(fclose(file), 0);
    return folder;
}

/* ---- Archives ---- */

/* An archive with `count` entries, named by the format, that each hold the file. It is compressed only once. */
static const char *write_copies(const char *folder, const char *name, const char *format, int count, const char *file) {
    const char *one = text_of("%s/one.zip", make_folder());
    zip_t *first = zip_open(one, ZIP_CREATE, NULL);
    assert_int_equal(zip_file_add(first, "one", zip_source_file(first, file, 0, 0), 0), 0);
    assert_int_equal(zip_set_file_compression(first, 0, ZIP_CM_DEFLATE, 4), 0);
    assert_int_equal(zip_close(first), 0);
    first = zip_open(one, ZIP_RDONLY, NULL);
    zip_t *all = zip_open(text_of("%s/%s", folder, name), ZIP_CREATE, NULL);
    for (int i = 0; i < count; i++)
        assert_int_equal(zip_file_add(all, text_of(format, i), zip_source_zip(all, first, 0, 0, 0, -1), 0), i);
    assert_int_equal(zip_close(all), 0);
    zip_discard(first);
    return strdup(text_of("%s/%s", folder, name));
}

static const char *write_sparse(const char *folder, const char *name, const char *head, size_t bytes) {
    const char *path = write_text(folder, name, head);
    assert_int_equal(truncate(path, (off_t)bytes), 0);
    return path;
}

static void expect_archive(const char *path, const char *message) {
    expect(RUN_CAPPED("check", path), 1, message);
    free((void *)path);
}

static void bombs_are_refused(void **state) {
    (void)state;
    const char *folder = make_folder();
    write_repeated(folder, "blank", "", "                                ", 15 * MB / 32, "");
    const char *scripts = write_copies(folder, "inner", "sound/%d.sndshd", 12, text_of("%s/blank", folder));
    expect_archive(write_copies(folder, "wide.pk3", "sound/%d.sndshd", 200, text_of("%s/blank", folder)),
                   "would inflate to more than 256 MB plus 32 times");
    expect_archive(write_copies(folder, "nested.zip", "pak%d.pk3", 300, scripts), "would inflate to more than");
    const char *game = make_folder();
    for (int i = 0; i < 30; i++)
        assert_int_equal(link(scripts, text_of("%s/pak%d.pk3", game, i)), 0);
    expect(RUN_CAPPED("check", game), 1, "would inflate to more than");
    free((void *)scripts);

    dat_bytes dat = small_dat(32);
    uint8_t *padded = memcpy(calloc(258 * MB, 1), dat.data, dat.count);
    expect(RUN_CAPPED("check", write_dat(folder, "empires2.dat", (dat_bytes){.data = padded, .count = 258 * MB})), 1,
           "inflates to more than 256 MB");
    free(padded);
    free(dat.data);
}

/* ---- Text ---- */

static void entities_are_not_expanded(void **state) {
    (void)state;
    static const char *const kinds[][2] = {{"audio.xml", "audio"},
                                           {"audio/a/b.xml", "SoundGroup"},
                                           {"simulation/templates/a.xml", "Entity"},
                                           {"art/actors/a.xml", "actor"}};
    for (size_t i = 0; i < COUNT(kinds); i++) {
        const char *root = kinds[i][1], *folder = make_folder();
        write_repeated(folder, kinds[i][0], text_of("<!DOCTYPE %s [", root), "<!ENTITY e%1$d '&e%2$d;&e%2$d;'>", 60,
                       text_of("<!ENTITY e60 SYSTEM 'other.txt'>]><%s>&e0;</%s>", root, root));
        expect(RUN_CAPPED("check", folder), 1, "DOCTYPE may");
    }
}

static void depth_and_length_are_bounded(void **state) {
    (void)state;
#define LONG "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"
    static const struct {
        const char *name, *before, *each;
        size_t count;
        const char *after, *message;
    } cases[] = {
        {"a.xml", "<audio>", "<group>", 500000, "", "nested more than 64 deep"},
        {"a.xml", "<audio>", "<class name='c%d' parent='c%d'/>", 50000, "</audio>", "more than 64 deep"},
        {"a.xml", "<audio>", "<actor name='a%1$d' parent='a%2$d a%2$d'/>", 50000, "</audio>", "more than 64 deep"},
        {"a.xml", "<audio>", "<bus name='b%d' parent='b%d'/>", 50000, "</audio>", "more than 64 deep"},
        {"a.xml", "<audio>", "<group name='g%1$d'><layer play='g%2$d'/><layer play='g%2$d'/></group>", 20000,
         "</audio>", "more than 8 deep"},
        {"a.xml", "<audio>",
         "<animation name='n%1$d' frames='1'><mark frame='0' action='a'/><include animation='n%2$d'/>"
         "<include animation='n%2$d'/></animation>",
         60, "<animation name='n60'/></audio>", "expand to more than"},
        {"a.xml", "<audio><group name='g' ", "a%d='' ", 200000, "/></audio>", "more than 10000 problems"},
        {"a.xml", "<audio><group name='", LONG, 15 * MB / 64, "'/></audio>", "longer than 4095 bytes"},
        {"a.xml", "<audio><group name='g'><file>", "*a", 30, "b*</file></group></audio>", "no audio file"},
        {"audio/a/b.xml", "<SoundGroup>", "<Path>", 500000, "", "nested more than 64 deep"},
        {"audio/a/b.xml", "<SoundGroup><Sound a='", LONG, 15 * MB / 64, "", "unclosed token"},
        {"simulation/templates/a.xml", "<Entity parent='", "a|", 500000, "a'/>", "inherits from itself"},
        {"sound/a.sndshd", "a ", "{", 2000000, "", "error"},
        {"sound/a.sndshd", "a {", " sound/%d.wav", 200000, "}", "more than 4096 words"},
        {"sound/a.sndshd", "", "} ", 2000000, "", "error"},
        {"sound/scripts/filelist.txt", "", "%d.sound\n", 200000, "", "more than 10000 problems"},
        {"models/npc/a/animations.txt", "", "0 1000000 0 1\n", 100000, "", "the limit is 1048576"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *folder = make_folder();
        write_wav(folder, "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.wav", 8000, 1, (int16_t[]){1},
                  1);
        write_repeated(folder, cases[i].name, cases[i].before, cases[i].each, cases[i].count, cases[i].after);
        expect(RUN_CAPPED("check", folder), 1, cases[i].message);
    }

    const char *mod = make_folder();
    for (int i = 0; i < 300; i++) {
        write_text(mod, text_of("simulation/templates/%d.xml", i), text_of("<Entity parent='%d|%d'/>", i + 1, i + 1));
        write_text(mod, text_of("art/variants/%d.xml", i), text_of("<variant file='%d.xml'/>", i + 1));
    }
    write_text(mod, "art/actors/a.xml", "<actor><group><variant file='0.xml'/></group></actor>");
    const outcome checked = RUN_CAPPED("check", mod);
    expect(checked, 1, "more than 256 templates");
    expect(checked, 1, "over 32 deep");
}

static void huge_files_are_refused_unread(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"sound/a.sndshd", "the limit is 16777216"},
                                           {"sound/scripts/filelist.txt", "the limit is 16777216"},
                                           {"models/npc/a/animations.txt", "the limit is 1048576"},
                                           {"Data/empires2.dat", "64 MB at most"},
                                           {"a.xml", "larger than 64 MB"},
                                           {"audio/a/b.xml", "larger than 16 MB"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *folder = make_folder();
        write_repeated(folder, cases[i][0], i == 4 ? "<audio>" : "<SoundGroup>", " ", 20000, "");
        assert_int_equal(truncate(text_of("%s/%s", folder, cases[i][0]), (off_t)3 << 30), 0);
        expect(RUN_CAPPED("check", folder), 1, cases[i][1]);
    }
    const char *scene = write_sparse(make_folder(), "a.scene", "", (size_t)3 << 30);
    expect(RUN_CAPPED("render", scene, "-o", text_of("%s.wav", scene)), 1, "1 GB at most");
}

/* ---- Lengths and counts ---- */

/* Sets each 32 bits of a file's head to a vast number in turn. Whatever is made of it, it must take little memory. */
static void tell_lies(const char *path, const char *name, size_t first, size_t end) {
    static const uint32_t lies[] = {0xFFFFFFFF, 0x7FFFFFF0, 0xF0FFFF7F};
    size_t bytes = 0;
    char *data = read_file(path, &bytes);
    for (size_t at = first; at < end && at + 4 <= bytes; at += 2) {
        for (size_t i = 0; i < COUNT(lies); i++) {
            char truth[4];
            memcpy(truth, data + at, 4);
            memcpy(data + at, &lies[i], 4);
            static watcher watched;
            tocsin_engine_desc desc = tocsin_engine_defaults();
            desc.context = watch(&watched);
            desc.threads = false;
            tocsin_engine *engine = NULL;
            tocsin_bank *bank = NULL;
            assert_int_equal(tocsin_create(&desc, &engine), TOCSIN_OK);
            tocsin_bank_load(&desc.context, NULL,
                             &(tocsin_source_desc){"mod", &(tocsin_memory_file){name, data, bytes}, .file_count = 1},
                             &bank);
            assert_int_equal(tocsin_set_bank(engine, bank), TOCSIN_OK);
            tocsin_bank_release(bank);
            tocsin_play(engine, "5247.wav", NULL);
            tocsin_update(engine);
            tocsin_destroy(engine);
            if (watched.most_bytes > 4 * (long)MB)
                fail_msg("%s with %x at %zu takes %ld bytes", path, lies[i], at, (long)watched.most_bytes);
            memcpy(data + at, truth, 4);
        }
    }
    free(data);
}

static void a_length_that_lies_takes_no_memory(void **state) {
    (void)state;
    const char *folder = make_folder();
    write_sweeps(folder, "5247.wav", 8000, 1, 2000);
    ffmpeg(folder,
           "-i 5247.wav a.aiff a.flac a.mp3 -rf64 always rf64.wav -c:a adpcm_ms adpcm.wav && zip -q a.zip 5247.wav");
    static const char *const names[] = {"5247.wav", "a.aiff", "a.flac", "a.mp3", "rf64.wav", "adpcm.wav"};
    for (size_t i = 0; i < COUNT(names); i++)
        tell_lies(text_of("%s/%s", folder, names[i]), "5247.wav", 0, 90);
    tell_lies(write_drs(folder, "a.drs", 5247, 5247, 1000), "sounds.drs", 56, 88);
    struct stat status;
    assert_int_equal(stat(text_of("%s/a.zip", folder), &status), 0);
    tell_lies(text_of("%s/a.zip", folder), "pak0.pk3", (size_t)status.st_size - 100, SIZE_MAX);
}

static void endless_silence_is_not_counted_to_its_end(void **state) {
    (void)state;
    const char *folder = make_folder();
    /* Written to a pipe, it states no length. Its frames begin at the first byte of 255. */
    ffmpeg(folder, "-f lavfi -i anullsrc=cl=7.1 -t 8 -frame_size 48000 -f flac - >a.flac");
    size_t bytes = 0;
    const char *path = text_of("%s/a.flac", folder);
    char *data = read_file(path, &bytes);
    const char *frames = memchr(data + 42, 255, bytes - 42);
    FILE *file = fopen(path, "ab");
    assert_non_null(file);
    for (int i = 0; i < 20000; i++)
        fwrite(frames, 1, (size_t)(data + bytes - frames), file);
    assert_int_equal(fclose(file), 0);
    free(data);
    expect(RUN_CAPPED("info", path), 1, "samples to count");
}

static void a_streamed_loop_of_one_frame_costs_little(void **state) {
    (void)state;
    const char *folder = make_folder();
    ffmpeg(folder, "-f lavfi -i sine=d=1 -metadata LOOPSTART=30000 -metadata LOOPLENGTH=1 a.opus");
    const char *scene = write_text(folder, "a.scene", "load a.opus\nplay a.opus set looping=yes stream=yes\n3 end");
    expect(RUN_CAPPED("render", scene, "-o", text_of("%s/a.wav", make_folder())), 0, "");
}

/* ---- Paths ---- */

static const char *list_tree(const char *folder) {
    return RUN("sh", "-c", "cd \"$0\" && find . -path ./out -prune -o -type f -exec cksum {} + | sort", folder).out;
}

static void nothing_outside_a_source_is_read_and_convert_stays_in_its_folder(void **state) {
    (void)state;
    const char *home = make_folder(), *mod = strdup(text_of("%s/mod", home));
    write_sweeps(home, "secret.wav", 8000, 1, 100);
    write_sweeps(home, "mod/own.wav", 8000, 1, 200);
    assert_int_equal(symlink("../secret.wav", text_of("%s/link.wav", mod)), 0);
    assert_int_equal(symlink(home, text_of("%s/door", mod)), 0);
    zip_t *archive = zip_open(text_of("%s/pak0.pk3", mod), ZIP_CREATE, NULL);
    const char *const paths[] = {
        "../secret.wav",  "..\\secret.wav", "a/../../secret.wav", strdup(text_of("%s/secret.wav", home)),
        "C:\\secret.wav", "link.wav",       "door/secret.wav",    "../*.wav"};
    for (size_t i = 0; i < COUNT(paths); i++) {
        const char *path = paths[i];
        if (i < 5)
            assert_true(zip_file_add(archive, path, zip_source_buffer(archive, "over", 4, 0), 0) >= 0);
        write_text(mod, text_of("%zu.xml", i),
                   text_of("<audio><group name='g%zu'><file>%s</file></group></audio>", i, path));
        write_text(mod, text_of("audio/a/%zu.xml", i),
                   text_of("<SoundGroup><Path></Path><Sound>%s</Sound></SoundGroup>", path));
        write_text(mod, text_of("sound/%zu.sndshd", i), text_of("s%zu { \"%s\" }", i, path));
        write_text(home, text_of("%zu.scene", i),
                   text_of("load mod\nplay g%zu\nplay a/%zu.xml\nplay s%zu\nplay %s\n0.01 end", i, i, i, path));
    }
    assert_int_equal(zip_close(archive), 0);
    write_text(mod, "names.xml", "<audio><group name='../../own'><file>own.wav</file></group></audio>");

    const char *work = make_folder();
    for (size_t i = 0; i < COUNT(paths); i++) {
        expect(RUN_CAPPED("render", text_of("%s/%zu.scene", home, i), "-o", text_of("%s/a.wav", work), "--log",
                          text_of("%s/a.jsonl", work)),
               1, "error");
        char *log = read_file(text_of("%s/a.jsonl", work), NULL);
        assert_contains(log, "drop");
        assert_null(strstr(log, "start"));
        free(log);
    }
    char *before = strdup(list_tree(home));
    expect(RUN_CAPPED("convert", mod, "-o", text_of("%s/out", home)), 1, "error");
    assert_string_equal(list_tree(home), before);
    assert_string_equal(RUN("sh", "-c", "cd \"$0\"/out && find . ! -type d | sort", home).out,
                        text_of("./audio_class.xml\n./audio_group.xml\n./own.wav\n.%s\n", paths[3]));
    /* The entry with an absolute name is a file of the archive like any other. */
    assert_string_equal(RUN("cat", text_of("%s/out%s", home, paths[3])).out, "over");
    free(before);
    free((void *)paths[3]);
    free((void *)mod);
}

static void no_command_overwrites_its_input(void **state) {
    (void)state;
    static const char *const commands[] = {
        "render a.scene -o a.scene",
        "render a.scene -o mod/a.wav",
        "render a.scene -o hard.wav",
        "render a.scene -o soft.wav",
        "render a.scene -o mod/../mod/a.xml",
        "render a.scene -o b.zip",
        "render a.scene -o out --log a.scene",
        "render a.scene -o out --log mod/a.xml",
        "render a.scene -o out --log soft.wav",
        "render a.scene -o out --plot a.scene",
        "render a.scene -o out --plot mod/a.wav",
        "render sofa.scene -o ears.sofa",
        "render define.scene -o mod/other.wav",
        "render a.scene -o mod/layer.wav",
        "render a.scene -o mod/start.wav",
        "render a.scene -o mod/mark.wav",
        "convert mod -o mod",
        "convert mod -o mod/new",
        "convert mod/a.xml -o mod",
        "convert b.zip -o b.zip",
        "convert b.zip -o .",
    };
    const char *home = make_folder();
    write_sweeps(home, "mod/a.wav", 8000, 1, 100);
    write_text(home, "mod/a.xml", "<audio><group name='g'><file>a.wav</file></group></audio>");
    write_sweeps(home, "mod/layer.wav", 8000, 1, 100);
    write_sweeps(home, "mod/start.wav", 8000, 1, 100);
    write_sweeps(home, "mod/mark.wav", 8000, 1, 100);
    write_text(home, "mod/direct.xml",
               "<audio><group name='h' start_sound='start.wav'><layer play='layer.wav'/></group>"
               "<animation name='a' frames='2'><mark frame='1' play='mark.wav'/></animation></audio>");
    write_text(home, "a.scene", "load mod\nload b.zip\nplay g");
    write_text(home, "sofa.scene", "output headphones sofa ears.sofa\n0.01 end");
    write_sweeps(home, "mod/other.wav", 8000, 1, 100);
    write_text(home, "define.scene", "load mod\ndefine d \"<group name='d'><file>other</file></group>\"\nplay d");
    write_text(home, "ears.sofa", "not read in full");
    assert_int_equal(RUN("sh", "-c",
                         "cd \"$0\" && ln mod/a.wav hard.wav && ln -s mod/a.wav soft.wav && zip -q b.zip mod/a.wav",
                         home)
                         .status,
                     0);
    char *before = strdup(list_tree(home));
    for (size_t i = 0; i < COUNT(commands); i++) {
        const int status =
            RUN("sh", "-c", text_of("cd \"$0\" && \"$1\" %s", commands[i]), home, (TOCSIN_COMMAND)).status;
        if (status < 1 || status > 2 || strcmp(list_tree(home), before) != 0)
            fail_msg("\"%s\" exits with %d, and leaves:\n%s", commands[i], status, list_tree(home));
    }
    free(before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bombs_are_refused),
        cmocka_unit_test(entities_are_not_expanded),
        cmocka_unit_test(depth_and_length_are_bounded),
        cmocka_unit_test(huge_files_are_refused_unread),
        cmocka_unit_test(a_length_that_lies_takes_no_memory),
        cmocka_unit_test(endless_silence_is_not_counted_to_its_end),
        cmocka_unit_test(a_streamed_loop_of_one_frame_costs_little),
        cmocka_unit_test(nothing_outside_a_source_is_read_and_convert_stays_in_its_folder),
        cmocka_unit_test(no_command_overwrites_its_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
