/* The sound scripts of Quake 3 mods, Wolfenstein, Enemy Territory and Doom 3, on files that the tests write. */
#include "formats/game.h"

#define SCRIPTS "sound/scripts/"
#define METRE (1 / 0.0254F)

static void write_sounds(const char *folder) {
    write_level(folder, "sound/a.wav", 0.5);
    write_level(folder, "sound/b.wav", 0.25);
    write_level(folder, "sound/c.wav", 0.125);
}

static void write_scripts(const char *folder, const char *name, const char *text) {
    write_sounds(folder);
    if (strstr(name, ".sndshd")) {
        write_text(folder, text_of("sound/%s", name), text);
    } else {
        write_text(folder, SCRIPTS "filelist.txt", name);
        write_text(folder, text_of(SCRIPTS "%s", name), text);
    }
}

static void load_scripts(game *played, const char *name, const char *text) {
    write_scripts(played->folder, name, text);
    assert_int_equal(load(played, NULL), TOCSIN_OK);
}

static void play_on(game *played, tocsin_emitter emitter, const char *name, const char *properties) {
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.emitter = emitter;
    desc.properties = properties;
    tocsin_play(played->engine, name, &desc);
    listen_to(played);
}

static tocsin_emitter entity_ahead(const game *played, float distance) {
    return tocsin_emitter_create(played->engine, (tocsin_vec3){0, 0, -distance});
}

static void fades_and_pans_as_quake(void **state) {
    game *played = *state;
    load_scripts(played, "a.sound", "drip { sound sound/a.wav }\ngong { global sound sound/a.wav }");
    static const float distances[] = {10, 80, 400, 705, 1330, 5000};
    for (size_t i = 0; i < COUNT(distances); i++) {
        const double gain = fmin(fmax(1 - 0.0008 * (distances[i] - 80), 0), 1);
        hear_at(played, "drip", distances[i] * 0.6F, distances[i] * -0.8F);
        assert_near(played->right, 0.5 * gain * (1 + 0.6) / 2, 1e-4);
        assert_near(played->left, 0.5 * gain * (1 - 0.6) / 2, 1e-4);
    }
    hear_at(played, "GONG", 5000, 0);
    assert_near(played->left, 0.5, 1e-6);
    assert_near(played->right, 0.5, 1e-6);
    hear(played, "drip", NULL);
    assert_near(played->left, 0.5, 1e-6);
}

static void a_sound_follows_its_entity(void **state) {
    game *played = *state;
    load_scripts(played, "a.sound", "drip { local sound sound/a.wav }");
    const tocsin_emitter ogre = entity_ahead(played, 10);
    play_on(played, ogre, "drip", NULL);
    tocsin_emitter_move(played->engine, ogre, (tocsin_vec3){705, 0, 0});
    listen_to(played);
    listen_to(played);
    assert_near(played->left, 0, 1e-4);
    assert_near(played->right, 0.25, 1e-4);
}

static void a_channel_replaces_on_its_own_entity(void **state) {
    static const char *const channels[] = {"local", "announcer", "body", "voice", "weapon", "item"};
    game *played = *state;
    char text[1024] = "";
    for (size_t i = 0; i < COUNT(channels); i++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "on_%s { channel %s sound sound/c.wav }\n",
                 channels[i], channels[i]);
    load_scripts(played, "a.sound", text_of("%sfree { voice auto sound sound/c.wav }", text));
    const tocsin_emitter ogre = entity_ahead(played, 10), other = entity_ahead(played, 10);
    for (size_t i = 0; i < COUNT(channels); i++) {
        play_on(played, ogre, text_of("on_%s", channels[i]), NULL);
        play_on(played, ogre, text_of("on_%s", channels[i]), NULL);
        assert_string_equal(played->file, "sound/c.wav");
        assert_near(played->left, 0.0625 * (double)(i + 1), 1e-4);
    }
    play_on(played, other, "on_voice", NULL);
    play_on(played, ogre, "free", NULL);
    play_on(played, ogre, "free", NULL);
    assert_near(played->left, 0.0625 * 9, 1e-4);
}

static void a_plain_file_takes_the_class_of_the_game(void **state) {
    game *played = *state;
    const char *staging = make_folder();
    write_sounds(staging);
    WRITE_ARCHIVE(text_of("%s/pak0.pk3", played->folder), staging, "sound/a.wav", "sound/b.wav");
    assert_int_equal(load(played, NULL), TOCSIN_OK);
    const tocsin_emitter ogre = entity_ahead(played, 705), other = entity_ahead(played, 705);
    play_on(played, ogre, "sound/a.wav", "class=quake3 channel=voice");
    assert_near(played->left, 0.125, 1e-4);
    play_on(played, ogre, "Sound\\B.wav", "class=quake3 channel=voice");
    assert_near(played->left, 0.0625, 1e-4);
    play_on(played, other, "sound/b.wav", "class=quake3 channel=voice positioned=no");
    assert_near(played->left, 0.0625 + 0.25, 1e-4);
}

static void packages_go_over_loose_files_in_name_order(void **state) {
    game *played = *state;
    const char *base = make_subfolder(played, "baseq3"), *early = make_folder(), *late = make_folder();
    write_scripts(base, "loose.sound", "loose { sound sound/a.wav }");
    write_level(early, "sound/a.wav", 0.1);
    write_level(early, "sound/b.wav", 0.2);
    write_level(late, "SOUND/A.WAV", 0.3);
    write_text(late, SCRIPTS "filelist.txt", "packed.sound");
    write_text(early, SCRIPTS "packed.sound",
               "a { sound sound/a.wav } b { sound sound/b.wav } c { sound sound/c.wav }");
    WRITE_ARCHIVE(text_of("%s/pak0.pk3", base), early, "sound/a.wav", "sound/b.wav", (SCRIPTS "packed.sound"));
    WRITE_ARCHIVE(text_of("%s/PAK1.pk3", base), late, "SOUND/A.WAV", (SCRIPTS "filelist.txt"));
    static const char *const game_folder_and_install[] = {"baseq3", "."};
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(load(played, game_folder_and_install[i]), TOCSIN_OK);
        hear(played, "a", NULL);
        assert_near(played->left, 0.3, 1e-4);
        hear(played, "b", NULL);
        assert_near(played->left, 0.2, 1e-4);
        hear(played, "c", NULL);
        assert_near(played->left, 0.125, 1e-4);
        assert_string_equal(hear(played, "loose", NULL), "");
        tocsin_unload(played->engine, text_of("%s/%s", played->folder, game_folder_and_install[i]));
    }
}

static void an_underscore_sorts_after_the_letters(void **state) {
    game *played = *state;
    const char *early = make_folder(), *late = make_folder();
    write_scripts(played->folder, "a.sound", "a { sound sound/a.wav }");
    write_level(early, "sound/a.wav", 0.1);
    write_level(late, "sound/a.wav", 0.3);
    WRITE_ARCHIVE(text_of("%s/zz.pk3", played->folder), early, "sound/a.wav");
    WRITE_ARCHIVE(text_of("%s/z_.pk3", played->folder), late, "sound/a.wav");
    assert_int_equal(load(played, NULL), TOCSIN_OK);
    hear(played, "a", NULL);
    assert_near(played->left, 0.3, 1e-4);
}

static void a_mod_supplies_a_file_that_the_game_lacks(void **state) {
    game *played = *state;
    write_scripts(make_subfolder(played, "baseq3"), "a.sound", "drip { sound sound/later }");
    write_level(played->folder, "mod/sound/later.wav", 0.5);
    assert_int_equal(load(played, "baseq3"), TOCSIN_OK);
    assert_string_equal(hear(played, "drip", NULL), "");
    assert_int_equal(load(played, "mod"), TOCSIN_OK);
    assert_string_equal(hear(played, "drip", NULL), "sound/later.wav");
}

static void a_mod_replaces_a_listed_file(void **state) {
    game *played = *state;
    write_scripts(make_subfolder(played, "baseq3"), "a.sound", "drip { sound sound/a.wav }");
    write_text(played->folder, "mod/" SCRIPTS "a.sound", "drip { sound sound/b.wav }");
    assert_int_equal(load(played, "baseq3"), TOCSIN_OK);
    assert_int_equal(load(played, "mod"), TOCSIN_OK);
    assert_string_equal(hear(played, "drip", NULL), "sound/b.wav");
}

static void only_listed_files_load_and_the_last_script_wins(void **state) {
    game *played = *state;
    write_scripts(played->folder, "z.sound", "drip { sound sound/a.wav }");
    write_text(played->folder, SCRIPTS "a.sound", "DRIP { sound sound/b.wav }");
    write_text(played->folder, SCRIPTS "stray.sound", "drip { sound sound/c.wav }");
    write_text(played->folder, SCRIPTS "filelist.txt", "// stray.sound\r\nz.sound\r\n\"A.sound\"");
    assert_int_equal(load(played, NULL), TOCSIN_OK);
    assert_string_equal(played->watched.text, "");
    assert_string_equal(hear(played, "drip", NULL), "sound/b.wav");
    const outcome checked = RUN_TOCSIN("check", played->folder);
    assert_int_equal(checked.status, 0);
    assert_contains(text_of("%s%s", checked.out, checked.err),
                    "stray.sound: warning: " SCRIPTS "filelist.txt does not");

    write_text(played->folder, SCRIPTS "filelist.txt", "z.sound\nstrey.sound");
    assert_int_equal(load(played, NULL), TOCSIN_ERROR_DATA);
    assert_contains(played->watched.text, "filelist.txt:2:1: error: there is no script file");
    assert_contains(played->watched.text, "did you mean \"stray.sound\"");
    assert_string_equal(hear(played, "drip", NULL), "sound/a.wav");

    assert_int_equal(remove(text_of("%s/" SCRIPTS "filelist.txt", played->folder)), 0);
    assert_int_equal(load(played, NULL), TOCSIN_OK);
    assert_contains(played->watched.text, "z.sound: warning: there is no " SCRIPTS "filelist.txt");
    assert_string_equal(hear(played, "drip", NULL), "");
}

static void a_broken_script_names_its_line_and_spares_the_rest(void **state) {
    static const char *const cases[][2] = {
        {"bad {\n sound }", ":3:2: error: `sound` takes a path"},
        {"bad {\n shake 3 far 10\n sound sound/c.wav }", ":3:10: error: `shake` takes a scale"},
        {"bad {\n shake 3 800 1,5 sound sound/c.wav }", ":3:14: error: `shake` takes a scale"},
        {"bad {\n sound sound/c.wav", ":2:1: error: its { is not closed before the next script"},
        {"bad {\n  { sound sound/c.wav }\n}", ":3:3: error: braces cannot be nested"},
        {"bad {\n sound \"sound/c.wav\n}", ":3:8: error: "},
        {"bad\n sound sound/c.wav\n}", ":2:1: error: \"bad\" is outside any script"},
        {"\n{ sound sound/c.wav }", ":3:1: error: this script has no name"},
        {"\n}", ":3:1: error: this } closes nothing"},
    };
    game *played = *state;
    for (size_t i = 0; i < COUNT(cases); i++) {
        write_scripts(played->folder, "a.sound",
                      text_of("first { sound sound/a.wav }\n%s\nlast { sound sound/b.wav }", cases[i][0]));
        const int errors = played->watched.errors;
        assert_int_equal(load(played, NULL), TOCSIN_ERROR_DATA);
        assert_contains(played->watched.text, text_of("a.sound%s", cases[i][1]));
        assert_int_equal(played->watched.errors, errors + 1);
        assert_string_equal(hear(played, "first", NULL), "sound/a.wav");
        assert_string_equal(hear(played, "last", NULL), "sound/b.wav");
        assert_string_equal(hear(played, "bad", NULL), "");
    }
}

static void takes_scripts_as_people_type_them(void **state) {
    game *played = *state;
    write_level(played->folder, "sound/two words.wav", 0.5);
    load_scripts(played, "a.sound",
                 "\xEF\xBB\xBFtight{SOUND\r\nsound\\A.wav}\r\n/* x { */ quoted { sound \"sound/two words.wav\" }\r\n"
                 "bare { globl sound /sound/b }\r\nsound/a.wav { sound sound/c.wav }");
    assert_string_equal(hear(played, "tight", NULL), "sound/a.wav");
    assert_string_equal(hear(played, "quoted", NULL), "sound/two words.wav");
    assert_string_equal(hear(played, "bare", NULL), "sound/b.wav");
    assert_string_equal(hear(played, "sound/a.wav", NULL), "sound/a.wav");
    assert_contains(played->watched.text,
                    "a.sound:4:8: warning: unknown keyword \"globl\" is ignored; did you mean \"global\"?");
}

static void takes_a_comment_on_a_number_and_a_name_from_windows(void **state) {
    game *played = *state;
    load_scripts(played, "a.sound",
                 "boom { shake 2 800 1000// long\n sound sound/a.wav }\nt\xFCr { sound sound/b.wav }");
    hear_at(played, "boom", 0, -1);
    assert_near(played->shake_seconds, 1, 1e-6);
    assert_string_equal(hear(played, "t\xC3\xBCr", NULL), "sound/b.wav");
}

static void a_missing_file_is_skipped_and_fails_the_check(void **state) {
    game *played = *state;
    load_scripts(played, "a.sound", "drip {\nsound sound/aa.wav sound sound/b.wav }");
    assert_int_equal(played->watched.warnings, 1);
    for (int i = 0; i < 8; i++)
        assert_string_equal(hear(played, "drip", NULL), "sound/b.wav");
    const outcome checked = RUN_TOCSIN("check", played->folder);
    assert_int_equal(checked.status, 1);
    assert_contains(text_of("%s%s", checked.out, checked.err),
                    "a.sound:2:7: error: there is no file \"sound/aa.wav\"; did you mean \"a.wav\"?");
}

static void wolfenstein_takes_turns_from_the_last(void **state) {
    game *played = *state;
    load_scripts(played, "a.sounds", "step { sound sound/a.wav sound sound/b.wav sound sound/c.wav }");
    for (const char *turn = "cbacba"; *turn; turn++)
        assert_string_equal(hear(played, "step", NULL), text_of("sound/%c.wav", *turn));
}

static void shakes_come_to_one_scale(void **state) {
    static const struct {
        const char *file, *words;
        double scale, seconds;
    } cases[] = {
        {"a.sound", "shake 3 800 1000 sound", 3, 1},    {"a.sounds", "shake 0.4 800 2500 sound", 4, 2.5},
        {"a.sounds", "shake 0.2 1024 sound", 2, 0.386}, {"a.sounds", "shake 3 800 100 sound", 10, 0.1},
        {"a.sound", "shake 0.2 1024\nsound", 2, 0.386}, {"a.sndshd", "shakes 2", 2, 1},
    };
    game *played = *state;
    for (size_t i = 0; i < COUNT(cases); i++) {
        load_scripts(played, cases[i].file, text_of("boom%zu { %s sound/a.wav }", i, cases[i].words));
        hear_at(played, text_of("boom%zu", i), 0, 0);
        assert_near(played->shake_scale, cases[i].scale, 1e-5);
        assert_near(played->shake_seconds, cases[i].seconds, 1e-4);
    }
}

static void a_shake_fades_within_its_radius_even_when_global(void **state) {
    game *played = *state;
    load_scripts(played, "a.sound", "slaughter { global shake 4 800 1000 sound sound/a.wav }");
    hear_at(played, "slaughter", 900, 0);
    assert_near(tocsin_get_shake(played->engine, 0).strength, 0, 0);
    hear_at(played, "slaughter", 200, 0);
    assert_near(tocsin_get_shake(played->engine, 0).strength, 3, 0.1);
    for (int i = 0; i < 23; i++)
        listen_to(played);
    assert_near(tocsin_get_shake(played->engine, 0).strength, 1.5, 0.1);
}

static void enemy_territory_reads_the_files_of_maps(void **state) {
    game *played = *state;
    const char *folder = make_subfolder(played, "etmain");
    write_scripts(folder, "a.sounds", "boom { shake 0.4 800 100 sound sound/a.wav }");
    write_text(folder, SCRIPTS "fueldump.sounds", "alarm { sound sound/b.wav voice streaming looping }");
    assert_int_equal(load(played, "etmain"), TOCSIN_OK);
    hear_at(played, "boom", 0, -705);
    assert_near(played->left, 0.25, 1e-4);
    assert_near(played->shake_scale, 0, 0);
    hear(played, "alarm", NULL);
    for (int i = 0; i < 60; i++)
        listen_to(played);
    assert_near(played->left, 0.25, 1e-6);
}

static void enemy_territory_has_its_own_pan_and_global(void **state) {
    game *played = *state;
    write_scripts(make_subfolder(played, "etmain"), "a.sounds",
                  "shot { global sound sound/a.wav }\nspeech { global streaming sound sound/a.wav }");
    assert_int_equal(load(played, "etmain"), TOCSIN_OK);
    hear_at(played, "shot", 705 * 0.6F, 705 * -0.8F);
    assert_near(played->left, 0.25 * sqrt(1 - 0.6), 1e-4);
    assert_near(played->right, 0.25 * sqrt(1 + 0.6), 1e-4);
    hear_at(played, "speech", 5000, 0);
    assert_near(played->left, 0.5, 1e-6);
}

/* The game's mixer scales an effect by 127/256 and 255/256, and its music by neither. */
static void the_documented_bus_gives_the_balance_of_quake(void **state) {
    game *played = *state;
    char *page = read_file(TOCSIN_SOURCE_DIR "/docs/shooters.md", NULL);
    assert_contains(page, "<bus ");
    const char *bus = strstr(page, "<bus ");
    write_text(played->folder, "mix.xml", text_of("<audio>%.*s</audio>", (int)strcspn(bus, "\n"), bus));
    free(page);
    load_scripts(played, "a.sound", "gong { global sound sound/a.wav }");
    hear(played, "gong", NULL);
    assert_near(played->left, 0.5 * 127 / 256 * 255 / 256, 1e-3);
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.properties = "class=music";
    hear(played, "sound/a.wav", &desc);
    assert_near(played->left, 0.5, 1e-6);
}

static void doom_fades_by_the_square_in_metres(void **state) {
    game *played = *state;
    load_scripts(played, "a.sndshd",
                 "sound hum{minDistance 2 maxDistance 10 volume -6 omnidirectional sound/a.wav// note\n}\n"
                 "HUM { sound/b.wav }\nplain { omnidirectional sound/a.wav }\n"
                 "loud { volume 6 unclamped global omnidirectional description a note\nsound/b.wav }\n"
                 "mute { volume -60 sound/a.wav }");
    assert_string_equal(played->watched.text, "");
    hear_at(played, "hum", 6 * METRE, 0);
    assert_near(played->left, 0.5 * 0.5 * 0.25, 1e-4);
    hear_at(played, "plain", 5.5F * METRE, 0);
    assert_near(played->left, 0.5 * exp2(1.0 / 6) * 0.25, 1e-4);
    hear_at(played, "loud", 500 * METRE, 0);
    assert_near(played->left, 0.5, 1e-4);
    hear(played, "mute", NULL);
    assert_near(played->left, 0, 0);
}

static void doom_flags_are_heard(void **state) {
    game *played = *state;
    load_scripts(played, "a.sndshd",
                 "once { playonce global omnidirectional volume 0 sound/b.wav }\n"
                 "varied { no_dups sound/a.wav sound/b.wav }\nmine { private sound/a.wav }\n"
                 "motor { volume 0 looping sound/b.wav leadin sound/c.wav }");
    const tocsin_emitter imp = entity_ahead(played, 1);
    play_on(played, imp, "once", NULL);
    play_on(played, imp, "once", NULL);
    assert_string_equal(played->file, "");
    assert_near(played->left, 0.25, 1e-4);
    for (int i = 0; i < 12; i++) {
        const char *previous = text_of("%s", played->file);
        assert_string_not_equal(hear(played, "varied", NULL), previous);
    }
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.conditions = "owner=other";
    assert_string_equal(hear(played, "mine", &desc), "");
    assert_string_equal(hear(played, "mine", NULL), "sound/a.wav");
    hear(played, "motor", NULL);
    assert_near(played->left, 0.125, 1e-4);
    for (int i = 0; i < 60; i++)
        listen_to(played);
    assert_near(played->left, 0.25, 1e-4);
}

static void all_three_convert_to_the_same_samples(void **state) {
    static const char *const cases[][2] = {
        {"a.sound", "one { voice shake 3 800 1000 sound sound/a.wav sound sound/b.wav sound sound/gone.wav }\n"
                    "two { voice global sound sound\\c }"},
        {"a.sounds", "one { channel body streaming sound sound/a.wav sound sound/b.wav shake 0.2 1024 }\n"
                     "two { body sound sound/c.wav }"},
        {"a.sndshd", "one { minDistance 0.7 maxDistance 23 volume -3.3 no_dups sound/a.wav sound/b.wav }\n"
                     "two { playonce private leadin sound/b.wav sound/c.wav }"},
    };
    (void)state;
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *folder = make_folder();
        write_scripts(folder, cases[i][0], cases[i][1]);
        check_round_trip(folder, "emitter ogre 130 0 -170\nplay one on ogre\n0.1 play one on ogre\n"
                                 "0.2 play two on ogre\n0.3 play two on ogre\n0.4 play one on ogre\n");
    }
}

static void survives_every_refused_allocation(void **state) {
    const game *played = *state;
    write_scripts(played->folder, "a.sound", "drip { voice sound sound/a sound sound/gone.wav }");
    write_scripts(played->folder, "a.sndshd", "hum { leadin sound/a.wav sound/b.wav }");
    check_refusals(played->folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GAME_TEST(fades_and_pans_as_quake),
        GAME_TEST(a_sound_follows_its_entity),
        GAME_TEST(a_channel_replaces_on_its_own_entity),
        GAME_TEST(a_plain_file_takes_the_class_of_the_game),
        GAME_TEST(packages_go_over_loose_files_in_name_order),
        GAME_TEST(an_underscore_sorts_after_the_letters),
        GAME_TEST(a_mod_supplies_a_file_that_the_game_lacks),
        GAME_TEST(a_mod_replaces_a_listed_file),
        GAME_TEST(only_listed_files_load_and_the_last_script_wins),
        GAME_TEST(a_broken_script_names_its_line_and_spares_the_rest),
        GAME_TEST(takes_scripts_as_people_type_them),
        GAME_TEST(takes_a_comment_on_a_number_and_a_name_from_windows),
        GAME_TEST(a_missing_file_is_skipped_and_fails_the_check),
        GAME_TEST(wolfenstein_takes_turns_from_the_last),
        GAME_TEST(shakes_come_to_one_scale),
        GAME_TEST(a_shake_fades_within_its_radius_even_when_global),
        GAME_TEST(enemy_territory_reads_the_files_of_maps),
        GAME_TEST(enemy_territory_has_its_own_pan_and_global),
        GAME_TEST(the_documented_bus_gives_the_balance_of_quake),
        GAME_TEST(doom_fades_by_the_square_in_metres),
        GAME_TEST(doom_flags_are_heard),
        GAME_TEST(all_three_convert_to_the_same_samples),
        GAME_TEST(survives_every_refused_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
