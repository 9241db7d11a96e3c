/* Archives as people make them: of a whole folder, with odd names, and by the thousand. */
#include "files/sources.h"

static void load(const char *folder, const char *name) {
    if (tocsin_load(rig.engine, text_of("%s/%s", folder, name)) != TOCSIN_OK)
        fail_msg("%s", rig.watched.text);
}

/* Zip will not write some names, so they are changed afterwards, to others of the same length. */
static void rename_entries(const char *folder, const char *archive, const char *copy, const char *from,
                           const char *to) {
    size_t bytes = 0;
    char *data = read_file(text_of("%s/%s", folder, archive), &bytes);
    for (size_t at = 0, length = strlen(from); at + length <= bytes; at++)
        if (memcmp(data + at, from, length) == 0)
            memcpy(data + at, to, length);
    write_bytes(folder, copy, data, bytes);
    free(data);
}

/* All that the command lists of a source, to free. It must find no problem. */
static char *list(const char *folder, const char *name) {
    const outcome ran =
        RUN("sh", "-ec", "\"$0\" list \"$1\"; \"$0\" list \"$1\" --files; \"$0\" check --quick \"$1\" >&2",
            (TOCSIN_COMMAND), text_of("%s/%s", folder, name));
    assert_contains(ran.err, "no problems");
    return strdup(ran.out);
}

static void assert_lists_alike(const char *folder, const char *name, const char *other_name) {
    char *one = list(folder, name), *other = list(folder, other_name);
    assert_string_equal(one, other);
    free(one);
    free(other);
}

static void a_zip_of_a_folder_loads_as_the_folder(void **state) {
    (void)state;
    static const char *const tops[] = {"My Mod", "sound", "audio"};
    for (size_t i = 0; i < COUNT(tops); i++) {
        const char *folder = make_folder(), *top = tops[i];
        write_level(folder, text_of("%s/steps/left.wav", top), RIG_B);
        write_text(folder, text_of("%s/audio.xml", top), "<audio><group name='g'><file>steps/*</file></group></audio>");
        write_text(folder, text_of("__MACOSX/%s/._audio.xml", top), "attributes");
        write_text(folder, ".DS_Store", "view");
        shell(folder, "zip -qr mod.zip .");
        assert_lists_alike(folder, "mod.zip", top);
        rig_open("");
        load(folder, "mod.zip");
        assert_plays("g", RIG_B);
        assert_plays("steps/left", RIG_B);
        assert_plays(text_of("%s/steps/left.wav", top), RIG_B);
    }
}

static void what_comes_before_every_name_is_dropped(void **state) {
    (void)state;
    const char *folder = make_folder();
    write_level(folder, "@@@@/steps/left.wav", RIG_B);
    write_text(folder, "@@@@/audio.xml", "<audio><group name='g'><file>steps/left</file></group></audio>");
    shell(folder, "zip -qr0D plain.zip @@@@");
    static const char *const starts[] = {"/////", "/top/", "././/", "\\top\\", ".//t/"};
    for (size_t i = 0; i < COUNT(starts); i++) {
        rename_entries(folder, "plain.zip", "odd.zip", "@@@@/", starts[i]);
        assert_lists_alike(folder, "odd.zip", "@@@@");
    }
    write_level(folder, "@twin.wav", RIG_A);
    write_level(folder, "twin.wav", RIG_C);
    shell(folder, "zip -q0 twins.zip @twin.wav twin.wav");
    rename_entries(folder, "twins.zip", "twins.zip", "@twin", "/twin");
    rig_open("");
    load(folder, "twins.zip");
    assert_plays("twin", RIG_C);
}

static void a_zipped_mod_goes_over_its_game(void **state) {
    (void)state;
    const char *folder = make_folder();
    write_level(folder, "game/steps/left.wav", RIG_A);
    write_text(folder, "game/audio.xml", "<audio><group name='g'><file>steps/left</file></group></audio>");
    write_level(folder, "Mod/steps/left.wav", RIG_C);
    shell(folder, "zip -qr mod.zip Mod");
    rig_open("");
    load(folder, "game");
    load(folder, "mod.zip");
    assert_plays("g", RIG_C);
    assert_ok(tocsin_unload(rig.engine, text_of("%s/mod.zip", folder)));
    assert_plays("g", RIG_A);
}

static void a_zipped_game_folder_loads_as_the_folder(void **state) {
    (void)state;
    const char *folder = make_folder();
    write_level(folder, "sound/door.wav", RIG_B);
    write_text(folder, "Doom/sound/doors.sndshd", "door { volume -6 sound/door.wav }");
    write_level(folder, "Quake/baseq3/sound/loose.wav", RIG_B);
    shell(folder, "zip -qr Doom/pak000.pk4 sound; zip -qr Quake/baseq3/pak0.pk3 sound; "
                  "zip -qr doom.zip Doom; zip -qr quake.zip Quake");
    assert_lists_alike(folder, "doom.zip", "Doom");
    assert_lists_alike(folder, "quake.zip", "Quake");
}

static void a_top_folder_that_is_part_of_the_paths_stays(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"sound", "sound/doors.sndshd", "door { volume -6 sound/a.wav }"},
        {"sound", "sound/readme.txt", "no definitions"},
        {"audio", "audio/a.xml", "<SoundGroup><Path>audio/</Path><Sound>a.wav</Sound></SoundGroup>"},
        {"voices", "voices/audio.xml", "<audio><group name='g'><file>voices/a</file></group></audio>"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *folder = make_folder();
        write_level(folder, text_of("mod/%s/a.wav", cases[i][0]), RIG_C);
        write_text(folder, text_of("mod/%s", cases[i][1]), cases[i][2]);
        shell(folder, "cd mod; zip -qr ../mod.pk3 .");
        assert_lists_alike(folder, "mod.pk3", "mod");
        rig_open(""); /* whose own a.wav must not be hidden */
        load(folder, "mod.pk3");
        assert_plays("a.wav", RIG_A);
        assert_plays(text_of("%s/a.wav", cases[i][0]), RIG_C);
    }

    const char *folder = make_folder();
    write_level(folder, "game/steps/a.wav", RIG_B);
    write_level(folder, "steps/a.wav", RIG_C);
    shell(folder, "zip -qr mod.zip steps");
    rig_open("");
    load(folder, "game");
    load(folder, "mod.zip");
    assert_plays("a.wav", RIG_A);
    assert_plays("steps/a.wav", RIG_C);
}

static void a_zip_of_audio_alone_plays_by_either_path(void **state) {
    (void)state;
    const char *folder = make_folder();
    write_level(folder, "pack/bell_1.wav", RIG_B);
    shell(folder, "zip -qr pack.zip pack");
    rig_open("");
    load(folder, "pack.zip");
    assert_ok(tocsin_define(rig.engine, "more",
                            "<group name='short'><file>bell_*</file></group>"
                            "<group name='long'><file>pack/bell_*</file></group>"));
    static const char *const names[] = {"bell_1", "pack/bell_1", "short", "long"};
    for (size_t i = 0; i < COUNT(names); i++)
        assert_plays(names[i], RIG_B);
}

static void a_refused_allocation_leaks_nothing(void **state) {
    (void)state;
    const char *folder = make_folder();
    write_level(folder, "mod/bell.wav", RIG_B);
    write_text(folder, "mod/audio.xml", "<audio><group name='g'><file>bell</file></group></audio>");
    shell(folder, "zip -qr mod.zip mod");
    static watcher watched;
    for (long n = 1, refused = 1; refused; n++) {
        const tocsin_context context = watch(&watched);
        watched.refuse_allocation = n;
        tocsin_bank *bank = NULL;
        const tocsin_result result =
            tocsin_bank_load(&context, NULL, &(tocsin_source_desc){.path = text_of("%s/mod.zip", folder)}, &bank);
        refused = watched.allocations >= n;
        assert_int_equal(result, refused ? TOCSIN_ERROR_MEMORY : TOCSIN_OK);
        tocsin_bank_release(bank);
        assert_int_equal(watched.live_blocks, 0);
    }
}

static void there_may_be_more_archives_than_open_files(void **state) {
    (void)state;
#ifdef _WIN32
    skip(); /* it has no such limit */
#endif
    enum {
        ARCHIVES = 1500
    };
    const char *folder = make_folder();
    write_level(folder, "sound/@@@@.wav", RIG_B);
    shell(folder, "zip -qr0 one.zip sound");
    FILE *together = fopen(write_text(folder, "together.scene", "load game\n"), "ab");
    FILE *apart = fopen(text_of("%s/apart.scene", folder), "wb");
    assert_true(together && apart);
    for (int i = 0; i < ARCHIVES; i++) {
        rename_entries(folder, "one.zip", text_of("game/pak%04d.pk3", i), "@@@@", text_of("%04d", i));
        fprintf(together, "%df play sound/%04d.wav\n", i * 48, i);
        fprintf(apart, "load game/pak%04d.pk3\n", i);
    }
    fprintf(apart, "play sound/0000.wav\nplay sound/%04d.wav\n", ARCHIVES - 1);
    assert_int_equal(fclose(together) | fclose(apart), 0);
    shell(folder,
          "ulimit -n 1024; ulimit -t 120; \"$1\" check game; \"$1\" render together.scene -o a.wav --log a.jsonl; "
          "test $(grep -c '\"start\"' a.jsonl) = 1500; "
          "\"$1\" render apart.scene -o a.wav --log a.jsonl; test $(grep -c '\"start\"' a.jsonl) = 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_zip_of_a_folder_loads_as_the_folder),
        RIG_TEST(what_comes_before_every_name_is_dropped),
        RIG_TEST(a_zipped_mod_goes_over_its_game),
        RIG_TEST(a_zipped_game_folder_loads_as_the_folder),
        RIG_TEST(a_top_folder_that_is_part_of_the_paths_stays),
        RIG_TEST(a_zip_of_audio_alone_plays_by_either_path),
        RIG_TEST(a_refused_allocation_leaks_nothing),
        RIG_TEST(there_may_be_more_archives_than_open_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
