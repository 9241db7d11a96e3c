#include "genie/install.h"
#include "support/screen.h"

#include "tocsin/play.h"

static const char *play(match *game, const char *name, const char *conditions) {
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.conditions = conditions;
    tocsin_play(game->engine, name, &desc);
    return match_hear(game);
}

static const char *act(match *game, const char *actor, const char *action, const char *conditions) {
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.conditions = conditions;
    tocsin_play_action(game->engine, actor, action, &desc);
    return match_hear(game);
}

/* From a silent animation into this one. */
static const char *begin(match *game, const char *animation, uint32_t frame, uint32_t facing) {
    game->entities[0] = (tocsin_entity){0};
    game->count = 1;
    match_tick(game);
    game->entities[0] = (tocsin_entity){0, match_animation(game, animation), frame, .facing = facing};
    return match_hear(game);
}

static const char *strike(match *game, tocsin_unit attacker, const char *victim, float x) {
    tocsin_strategy_blow(game->strategy, &(tocsin_blow){attacker, {victim, 1}, .x = x});
    return match_hear(game);
}

static const char *new_install(int terrains) {
    const char *folder = make_folder();
    write_install(folder, "", terrains);
    return folder;
}

static void each_version_gives_its_sounds_graphics_and_units(void **state) {
    (void)state;
    static const int versions[] = {32, 41, 100};
    for (size_t i = 0; i < COUNT(versions); i++) {
        const char *folder = new_install(versions[i]);
        write_loose(folder, "Sound/terrain/", "Wind1.wav");
        match *game = match_open(folder);
        assert_string_equal(play(game, "sound/303", "civ=2"), "5306");
        assert_string_equal(play(game, "sound/303", "civ=3"), "5300");
        assert_string_equal(play(game, "sound/406", "civ=1"), "");
        assert_string_equal(play(game, "sound/406", NULL), "");
        assert_string_equal(play(game, "sound/327", NULL), "");
        assert_string_equal(play(game, "sound/5", NULL), "");
        assert_string_equal(act(game, "terrain/0", "ambience", NULL), "Wind1");
        assert_string_equal(act(game, "terrain/31", "ambience", NULL), "");

        assert_string_equal(begin(game, "graphic/1281", 0, 0), "5309");
        assert_string_equal(begin(game, "graphic/1604", 13, 3), "5310 5330 5336");
        assert_string_equal(begin(game, "graphic/937", 5, 2), "5330");
        assert_string_equal(begin(game, "graphic/937", 5, 11), "5336");
        assert_string_equal(begin(game, "graphic/1096", 9, 0), "");
        game->entities[0].frame = 0;
        assert_hears(game, "5330");
        assert_string_equal(begin(game, "graphic/4503", 0, 0), "5324");
        assert_string_equal(begin(game, "graphic/1", 0, 0), "5324");
        assert_string_equal(begin(game, "graphic/3", 0, 1), "");
        assert_string_equal(begin(game, "graphic/3", 0, 2), "5324");

        assert_string_equal(act(game, "unit/83", "trained", NULL), "5317");
        assert_string_equal(act(game, "unit/70", "placed", NULL), "5317");
        assert_string_equal(act(game, "unit/74", "select", "civ=2"), "5301");
        assert_string_equal(act(game, "unit/74", "select", "civ=3"), "5317");
        tocsin_strategy_order(game->strategy, (tocsin_unit){"unit/83", 1}, "work", "lumberjack");
        assert_hears(game, "5299");
        tocsin_strategy_order(game->strategy, (tocsin_unit){"unit/293", 1}, "work", "lumberjack");
        assert_hears(game, "5301");
        match_close(game);
    }
}

static void probabilities_are_weights(void **state) {
    (void)state;
    match *game = match_open(new_install(32));
    int counts[3] = {0};
    for (int i = 0; i < 400; i++) {
        const long file = strtol(play(game, "sound/303", "civ=1"), NULL, 10);
        assert_in_range(file, 5303, 5304);
        counts[file - 5303]++;
    }
    assert_in_range(counts[0], 270, 330);
    match_close(game);
}

static void the_interface_has_the_alarms_and_notices(void **state) {
    (void)state;
    match *game = match_open(new_install(32));
    const tocsin_unit enemy = {"unit/74", 2};
    assert_string_equal(strike(game, enemy, "unit/74", 0), "50315");
    assert_string_equal(strike(game, enemy, "unit/83", 50), "50316");
    assert_string_equal(strike(game, enemy, "unit/70", 100), "50316");
    assert_string_equal(strike(game, (tocsin_unit){"unit/48", TOCSIN_GAIA}, "unit/83", 150), "");
    assert_string_equal(strike(game, (tocsin_unit){"unit/126", TOCSIN_GAIA}, "unit/83", 150), "50366");
    static const char *const notices[][3] = {{"buy", "50360", ""},
                                             {"age", "50305", "50302"},
                                             {"fish_trap", "50328", ""},
                                             {"wonder_finished", "50309", "50309"}};
    for (size_t i = 0; i < COUNT(notices); i++)
        for (uint32_t player = 1; player <= 2; player++) {
            tocsin_strategy_notice(game->strategy, notices[i][0], player);
            assert_hears(game, notices[i][player]);
        }
    assert_string_equal(play(game, "interface/button1", NULL), "50300");
    match_close(game);
}

static void expansions_and_mods_override(void **state) {
    (void)state;
    const char *folder = new_install(41);
    write_bytes(folder, "DATA/empires2.dat", "unread", 6);
    write_drs(folder, "DATA/sounds_x1.drs", 5300, 5301, 2000);
    write_drs(folder, "DATA/gamedata_x1_p1.drs", 5301, 5301, 3000);
    const char *const sources[] = {folder, text_of("%s/DATA", folder), text_of("%s/DATA/empires2_x1_p1.dat", folder)};
    match *games[] = {match_open(sources[0]), match_open(sources[1]), match_open(sources[2])};
    for (size_t i = 0; i < COUNT(games); i++) {
        match *game = games[i];
        static const int levels[][2] = {{299, TONE_LEVEL}, {303, 2000}, {301, 3000}};
        for (size_t k = 0; k < COUNT(levels); k++) {
            play(game, text_of("sound/%d", levels[k][0]), NULL);
            assert_near(game->samples[1000] * 32768, levels[k][1], 0);
        }
        assert_int_equal(tocsin_load(game->engine, write_drs(make_folder(), "mod.drs", 5299, 5299, 4000)), TOCSIN_OK);
        play(game, "sound/299", NULL);
        assert_near(game->samples[1000] * 32768, 4000, 0);
        match_close(game);
    }
}

static const char *chat(match *game, const char *line) {
    tocsin_strategy_chat(game->strategy, 2, line);
    return match_hear(game);
}

static const char *music(match *game, const char *state, const char *conditions) {
    tocsin_strategy_music(game->strategy, state, conditions);
    return match_tick(game);
}

static void a_cd_fills_in_what_the_install_lacks(void **state) {
    (void)state;
    const char *cd = make_folder(), *install = new_install(41);
    write_install(cd, "GAME/", 32);
    write_loose(cd, "GAME/TAUNT/", "01 YES.MP3|30 WOLOLO.MP3|31 LATER.MP3");
    write_loose(cd, "GAME/SOUND/", "STREAM/OPEN.MP3|STREAM/TEUTON.MP3|STREAM/RANDOM.MP3|CAMPAIGN/C1S1.MP3");
    write_loose(install, "Taunt/", "42 What age are you in, anyway.mp3");
    write_loose(install, "Sound/", "stream/xopen.mp3|stream/music1.mp3|stream/music2.mp3|stream/music4.mp3");
    write_loose(install, "Sound/scenario/", "Age Up.mp3");
    match *game = match_open(cd);
    assert_string_equal(chat(game, "30"), "30 WOLOLO");
    assert_string_equal(chat(game, "29"), "");
    assert_string_equal(chat(game, "31"), "50302");
    assert_string_equal(music(game, "menu", NULL), "OPEN");
    assert_string_equal(music(game, "play", NULL), "");

    assert_int_equal(tocsin_load(game->engine, install), TOCSIN_OK);
    /* A mod of sounds alone leaves the game The Conquerors. */
    assert_int_equal(tocsin_load(game->engine, write_drs(make_folder(), "mod.drs", 5299, 5299, 4000)), TOCSIN_OK);
    assert_string_equal(chat(game, "1"), "01 YES");
    assert_string_equal(chat(game, "42"), "42 What age are you in, anyway");
    assert_string_equal(chat(game, "43"), "50302");
    assert_string_equal(play(game, "campaign/c1s1", NULL), "C1S1");
    assert_string_equal(play(game, "scenario/Age Up", NULL), "Age Up");
    assert_string_equal(music(game, "menu", NULL), "xopen");
    assert_string_equal(music(game, "theme", "civ=4"), "TEUTON");
    assert_string_equal(music(game, "theme", NULL), "RANDOM");
    char tracks[128] = "";
    for (int tick = 0; tick < 7; tick++)
        snprintf(tracks + strlen(tracks), sizeof tracks - strlen(tracks), "%s", music(game, "play", NULL));
    assert_contains(tracks, "music1music2music1");
    match_close(game);
}

static char *render(const char *work, const char *source, size_t *bytes) {
    const char *scene = write_text(
        work, "a.scene",
        text_of("load \"%s\"\nplayer 1 with civ=1\nlistener 0 0 0 view 800 600\nentity a 300 0 0\n"
                "music_state menu\n0.1 select unit/83\n0.2 select unit/83\n0.3 select unit/83\n0.4 chat 1\n"
                "0.5 entity a animation graphic/937 frame 6 facing 1\n0.6 entity a animation graphic/4503\n"
                "0.7 blow unit/83 1 1 by unit/126 from 0\n0.8 order unit/83 work job lumberjack\n0.9 notice age of 2\n"
                "1 action terrain/0 ambience\n1.1 play sound/406 with civ=1\n1.2 end\n",
                source));
    const outcome ran = RUN_TOCSIN("render", scene, "-o", text_of("%s/a.wav", work), "--rate", "44100");
    assert_string_equal(ran.status ? ran.err : "", "");
    return read_file(text_of("%s/a.wav", work), bytes);
}

static void the_commands_work_and_the_conversion_renders_the_same(void **state) {
    (void)state;
    const char *folder = new_install(41), *work = make_folder();
    write_loose(folder, "", "Taunt/01 Yes, sir & madam.mp3|Sound/stream/open.mp3|Sound/terrain/wind1.wav");
    assert_contains(RUN_TOCSIN("list", folder, "--json").out, "5306.wav");
    assert_contains(RUN_TOCSIN("explain", folder, "sound/310").out, "genie/world");
    const outcome checked = RUN_TOCSIN("check", folder);
    assert_int_equal(checked.status, 0);
    /* The archive has more interface sounds than this version of the game uses. */
    for (const char *at = checked.err; (at = strstr(at, "warning: ")); at++)
        assert_memory_equal(strstr(at, "\" "), "\" is unused", strlen("\" is unused"));
    assert_int_equal(RUN_TOCSIN("convert", folder, "-o", text_of("%s/xml", work)).status, 0);
    size_t bytes = 0, converted_bytes = 0;
    char *original = render(work, folder, &bytes), *converted = render(work, "xml", &converted_bytes);
    assert_true(bytes > 400000 && bytes == converted_bytes);
    assert_memory_equal(original, converted, bytes);
    free(original);
    free(converted);
}

static atomic_size_t largest_bytes;
static tocsin_context watched_context;

static void *measure(void *user, void *memory, size_t bytes) {
    if (bytes > largest_bytes)
        largest_bytes = bytes;
    return watched_context.reallocate(user, memory, bytes);
}

/* Returns what was reported. */
static const char *load(const char *path, long refuse_allocation, tocsin_result *result) {
    static watcher watched;
    tocsin_context context = watched_context = watch(&watched);
    context.reallocate = measure;
    watched.refuse_allocation = refuse_allocation;
    largest_bytes = 0;
    tocsin_bank *bank = NULL;
    *result = tocsin_bank_load(&context, NULL, &(tocsin_source_desc){.path = path}, &bank);
    if (bank)
        tocsin_bank_release(bank);
    assert_int_equal(watched.live_blocks, 0);
    assert_true(largest_bytes < 1 << 20);
    return refuse_allocation > watched.allocations ? NULL : watched.text;
}

static void assert_refused(const char *path, const char *message) {
    tocsin_result result = TOCSIN_OK;
    assert_contains(load(path, 0, &result), message);
    assert_int_not_equal(result, TOCSIN_OK);
}

static void a_wrong_or_lying_dat_gets_its_offset_and_cause(void **state) {
    (void)state;
    const char *folder = make_folder();
    dat_bytes dat = small_dat(41);
    const struct {
        size_t at;
        uint8_t value;
        const char *message;
    } lies[] = {
        {4, '7', "at offset 0 of the inflated data, in the header: the version is 'VER 7.7'"},
        {10, 3, "at offset 10 of the inflated data, in the header: 3 terrains"},
        {9, 255, "in the terrain restrictions: the data ends too soon"},
        {dat.sounds_at + 7, 255, "in the sounds: the data ends too soon"},
        {dat.civilisations_at + 2, 9, "in the civilisations: civilisation 0 begins with 9"},
        {dat.first_unit_at, 77,
         text_of("at offset %zu of the inflated data, in the civilisations: unit 1 has the "
                 "unknown type 77",
                 dat.first_unit_at)},
    };
    for (size_t i = 0; i < COUNT(lies); i++) {
        const uint8_t truth = dat.data[lies[i].at];
        dat.data[lies[i].at] = lies[i].value;
        assert_refused(write_dat(folder, "a.dat", dat), lies[i].message);
        dat.data[lies[i].at] = truth;
    }
    size_t bytes = 0;
    char *packed = read_file(write_dat(folder, "a.dat", dat), &bytes);
    for (size_t cut = 1; cut <= bytes; cut += bytes / 23)
        assert_refused(write_bytes(folder, "a.dat", packed, bytes - cut), "the file is truncated");
    assert_refused(write_text(folder, "a.dat", "not deflated at all"), "a.dat: error: at offset 0");
    free(packed);

    /* Four megabytes of items that deflate to almost nothing. */
    dat.count = dat.sounds_at + (4 << 20);
    memset(dat.data + dat.sounds_at, 0x7F, 4 << 20);
    assert_refused(write_dat(folder, "a.dat", dat), "more records than a file of its size may");
    free(dat.data);
}

static void a_damaged_archive_is_reported_and_the_rest_plays(void **state) {
    (void)state;
    const char *folder = new_install(32);
    size_t bytes = 0;
    char *archive = read_file(text_of("%s/DATA/interfac.drs", folder), &bytes);
    write_bytes(folder, "DATA/interfac.drs", archive, bytes / 2);
    free(archive);
    match *game = match_open(NULL);
    assert_int_equal(tocsin_load(game->engine, folder), TOCSIN_ERROR_DATA);
    assert_contains(game->watched.text, "interfac.drs: error: at offset");
    game->watched.text[0] = '\0';
    assert_string_equal(play(game, "sound/299", NULL), "5299");
    match_close(game);
}

static void changed_bytes_and_refused_memory_leak_nothing(void **state) {
    (void)state;
    const char *folder = new_install(32);
    tocsin_result result = TOCSIN_OK;
    for (long allocation = 1; load(folder, allocation, &result); allocation++)
        assert_int_not_equal(result, TOCSIN_OK);
    assert_int_equal(result, TOCSIN_OK);
    const dat_bytes dat = small_dat(32);
    uint32_t seed = 1;
    for (int round = 0; round < 60; round++) {
        uint8_t *byte = &dat.data[((seed = seed * 1664525U + 1013904223U) >> 8) % dat.count];
        *byte ^= 0xFF;
        const char *reported = load(write_dat(folder, "a.dat", dat), 0, &result);
        assert_true(result == TOCSIN_OK || strstr(reported, "at offset"));
        *byte ^= 0xFF;
    }
    free(dat.data);
}

static void the_example_runs_on_an_install(void **state) {
    (void)state;
#ifdef HAVE_EXAMPLE
    const char *folder = new_install(32);
    write_loose(folder, "Sound/stream/", "open.mp3");
    screen display;
    screen_open(&display, 800, 600);
    SCREEN_START(&display, TOCSIN_BUILD_DIR "/examples/strategy/strategy", folder);
    SCREEN_AWAIT(&display, strstr(screen_output(&display), "music/menu: Sound/stream/open.mp3"));
    SCREEN_INPUT("mousemove", "400", "300", "click", "1", "click", "1");
    SCREEN_AWAIT(&display, strstr(screen_output(&display), "sound/303: 530"));
    SCREEN_AWAIT(&display, strstr(screen_output(&display), "sound/310: 5310.wav"));
    screen_close(&display);
#else
    skip();
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_version_gives_its_sounds_graphics_and_units),
        cmocka_unit_test(probabilities_are_weights),
        cmocka_unit_test(the_interface_has_the_alarms_and_notices),
        cmocka_unit_test(expansions_and_mods_override),
        cmocka_unit_test(a_cd_fills_in_what_the_install_lacks),
        cmocka_unit_test(the_commands_work_and_the_conversion_renders_the_same),
        cmocka_unit_test(a_wrong_or_lying_dat_gets_its_offset_and_cause),
        cmocka_unit_test(a_damaged_archive_is_reported_and_the_rest_plays),
        cmocka_unit_test(changed_bytes_and_refused_memory_leak_nothing),
        cmocka_unit_test(the_example_runs_on_an_install),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
