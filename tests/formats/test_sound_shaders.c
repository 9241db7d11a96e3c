/* Where Doom 3's sound shaders sound, and how Quake 4's are read and told from them. */
#include "formats/game.h"
#include "tocsin/mix.h"

#define METRE (1 / 0.0254F)
/* The gain of each ear for a sound straight ahead. */
#define CENTRE sqrt(0.5)

static void write_shaders(const char *folder, const char *name, const char *text) {
    write_level(folder, "sound/a.wav", 0.5);
    write_level(folder, "sound/b.wav", 0.25);
    write_stereo_levels(folder, "sound/wide.wav", 0.5, 0.25);
    write_text(folder, text_of("sound/%s.sndshd", name), text);
}

static void load_shaders(game *played, const char *text) {
    write_shaders(played->folder, "a", text);
    assert_int_equal(load(played, NULL), TOCSIN_OK);
    assert_string_equal(played->watched.text, "");
}

static void global_sounds_and_stereo_files_are_not_panned(void **state) {
    game *played = *state;
    load_shaders(played, "radio { volume 0 global sound/a.wav }\n"
                         "either { volume 0 minDistance 2 no_dups sound/a.wav sound/wide.wav }");
    hear_at(played, "radio", 500 * METRE, 0);
    assert_near(played->left, 0.5, 1e-6);
    assert_near(played->right, 0.5, 1e-6);
    for (int i = 0; i < 2; i++) {
        const bool is_stereo = strcmp(hear_at(played, "either", 6 * METRE, 0), "sound/wide.wav") == 0;
        assert_near(played->left, is_stereo ? 0.5 * 0.25 : 0, 1e-4);
        assert_near(played->right, (is_stereo ? 0.25 : 0.5) * 0.25, 1e-4);
    }
    check_round_trip(played->folder, "emitter imp 200 0 0\nplay either on imp\n0.1 play either on imp\n"
                                     "0.2 play radio on imp\n");
}

static void a_leadin_that_does_not_loop_plays_alone(void **state) {
    game *played = *state;
    load_shaders(played, "snap { volume -12 sound/a.wav leadin sound/b.wav }\n"
                         "crack { volume -12 leadinVolume -6 leadin sound/b.wav sound/a.wav }");
    assert_string_equal(hear(played, "crack", NULL), "sound/b.wav");
    assert_near(played->left, 0.25 * 0.5, 1e-6);
    assert_string_equal(hear(played, "snap", NULL), "sound/b.wav");
    assert_near(played->left, 0.25 * 0.25, 1e-6);
    for (int i = 0; i < 30; i++) {
        listen_to(played);
        assert_string_equal(played->file, "");
    }
    assert_near(played->left, 0, 0);
}

static void no_occlusion_passes_through_walls(void **state) {
    game *played = *state;
    load_shaders(played, "hum { volume 0 sound/a.wav }\nalarm { volume 0 no_occlusion sound/a.wav }");
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.emitter = tocsin_emitter_create(played->engine, (tocsin_vec3){0, 0, -1});
    tocsin_set_parameter(played->engine, desc.emitter, "occlusion", 1);
    for (int i = 0; i < 10; i++)
        listen_to(played);
    hear(played, "hum", &desc);
    assert_near(played->left, 0.5 * CENTRE * 0.35, 1e-3);
    tocsin_emitter_set_obstruction(played->engine, desc.emitter, 1);
    hear(played, "alarm", &desc);
    assert_near(played->left, 0.5 * CENTRE, 1e-6);
}

static void quake4_has_inches_decibels_and_paths_without_extensions(void **state) {
    game *played = *state;
    write_level(played->folder, "sound/vo_english/intro/hello.wav", 0.125);
    load_shaders(played, "sound beep\n{\n minDistance 40\n maxDistance 800\n volumeDb -6\n frequencyshift 0.9,1.1\n"
                         " frequentlyUsed no_shakes\n sound/a\n shakeData 0 zzkaa\n}\n"
                         "plain { description \"in/out\" sound\\b shakeData 0 looping }\n"
                         "hello { sound/vo/intro/hello.wav }\n"
                         "motor { volumeDb -12 looping leadinVolume 0.5 leadin sound/a sound/b }");
    static const float distances[] = {40, 420, 800};
    float least = 2, most = 0;
    for (size_t i = 0; i < 30; i++) {
        const float distance = distances[i % COUNT(distances)];
        assert_string_equal(hear_at(played, "beep", 0, -distance), "sound/a.wav");
        assert_near(played->left, 0.5 * 0.5 * CENTRE * pow(1 - (distance - 40) / 760, 2), 1e-4);
        least = fminf(least, played->pitch);
        most = fmaxf(most, played->pitch);
    }
    assert_near(least, 0.925, 0.025);
    assert_near(most, 1.075, 0.025);
    assert_string_equal(hear_at(played, "plain", 0, -220), "sound/b.wav");
    assert_near(played->left, 0.25 * CENTRE * 0.25, 1e-4);
    for (int i = 0; i < 30; i++)
        listen_to(played);
    assert_near(played->left, 0, 0);
    assert_string_equal(hear(played, "hello", NULL), "sound/vo_english/intro/hello.wav");
    hear(played, "motor", NULL);
    assert_near(played->left, 0.5 * 0.5, 1e-6);
    check_round_trip(played->folder, "emitter a 90 0 -70\nplay beep on a\n0.1 play plain on a\n0.2 play hello on a\n");
    check_refusals(played->folder);
}

static void frequencyshift_takes_any_blanks_and_no_other_shape(void **state) {
    static const char *const good[] = {"2,2", "2, 2", "2 ,2", "2 , 2"}, *const bad[] = {"2", "2 2", "0,9,1,1", ""};
    game *played = *state;
    for (size_t i = 0; i < COUNT(good); i++) {
        load_shaders(played, text_of("beep { frequencyshift %s sound/a }", good[i]));
        assert_string_equal(hear(played, "beep", NULL), "sound/a.wav");
        assert_near(played->pitch, 2, 0);
    }
    for (size_t i = 0; i < COUNT(bad); i++) {
        played->watched.text[0] = '\0';
        write_shaders(played->folder, "a", text_of("beep { sound/a\nfrequencyshift %s }", bad[i]));
        assert_int_equal(load(played, NULL), TOCSIN_ERROR_DATA);
        assert_contains(played->watched.text, "a.sndshd:2:");
        assert_contains(played->watched.text, "`frequencyshift` takes two numbers with a comma between them");
    }
}

/* Whether the script "x", which fades out over `distance`, takes that as inches. */
static bool is_in_inches(game *played, float distance) {
    assert_string_equal(hear_at(played, "x", 0, -2 * distance), "sound/a.wav");
    return played->left == 0;
}

static void the_game_is_never_mistaken_in_silence(void **state) {
    static const struct {
        const char *folder, *words, *neighbour;
        float distance;
        bool is_quake4;
        const char *warning;
    } cases[] = {
        {"mod", "volumeDb 0 sound/a.wav", "volume 0", 30, true, NULL},
        {"mod", "frequencyshift 1,1 sound/a.wav", "", 30, true, NULL},
        {"mod", "sound/a.wav shakeData 0 a", "", 30, true, NULL},
        {"mod", "sound/a", "", 800, true, NULL},
        {"mod", "sound/a.wav", "volumeDb 0", 800, true, NULL},
        {"q4base", "sound/a.wav", "", 30, true, NULL},
        {"mod", "sound/a.wav", "", 30, false, NULL},
        {"mod", "description volumeDb editor_displayFolder sound/x sound/a.wav", "", 30, false, NULL},
        {"mod", "volume 0 sound/a.wav", "", 800, false, NULL},
        {"mod", "volume 0 sound/a.wav", "volumeDb 0", 30, false, NULL},
        {"mod", "sound/a.wav", "", 800, false, "2:1: warning: this file is read as Doom 3's"},
        {"mod", "volume 0 sound/a.wav", "volumeDb 0", 800, false, "2:1: warning: this file is read as Doom 3's"},
        {"mod", "sound/b volume 0 sound/a.wav", "", 30, false,
         "3:1: warning: unknown keyword \"sound/b\" is ignored; this file is read as Doom 3's"},
        {"mod", "sound/a", "volume 0", 30, true, "2:1: warning: this file is read as Quake 4's"},
        {"mod", "sound/a.wav", "volumeDb 0", 30, true, "2:1: warning: this file is read as Quake 4's"},
        {"mod", "volume 0 volumeDb 0 sound/a", "", 800, true, "3:1: warning: `volume` is Doom 3's"},
        {"q4base", "volume 0 sound/a.wav", "", 30, true, "3:1: warning: `volume` is Doom 3's"},
    };
    game *played = *state;
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *folder = make_subfolder(played, cases[i].folder);
        write_shaders(folder, "a",
                      text_of("x { minDistance 0\nmaxDistance %g\n%s }", cases[i].distance, cases[i].words));
        write_text(folder, "sound/z.sndshd", text_of("volumeDb { %s sound/b.wav }", cases[i].neighbour));
        played->watched.text[0] = '\0';
        assert_int_equal(tocsin_load(played->engine, folder), TOCSIN_OK);
        if (cases[i].warning)
            assert_contains(played->watched.text, text_of("a.sndshd:%s", cases[i].warning));
        else
            assert_string_equal(played->watched.text, "");
        assert_int_equal(is_in_inches(played, cases[i].distance), cases[i].is_quake4);
        assert_int_equal(tocsin_unload(played->engine, folder), TOCSIN_OK);
    }
}

static void an_install_of_quake4_sets_the_dialect_of_its_mods(void **state) {
    game *played = *state;
    const char *staging = make_folder(), *mod = make_folder();
    write_shaders(staging, "a", "x { minDistance 0 maxDistance 30 sound/a.wav }");
    WRITE_ARCHIVE(text_of("%s/pak001.pk4", make_subfolder(played, "q4base")), staging, "sound/a.sndshd", "sound/a.wav");
    assert_int_equal(load(played, NULL), TOCSIN_OK);
    assert_true(is_in_inches(played, 30));
    write_shaders(mod, "b", "x { minDistance 0 maxDistance 800 sound/a.wav }");
    assert_int_equal(tocsin_load(played->engine, mod), TOCSIN_OK);
    assert_true(is_in_inches(played, 800));
    assert_false(is_in_inches(played, 300));
    assert_string_equal(played->watched.text, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GAME_TEST(global_sounds_and_stereo_files_are_not_panned),
        GAME_TEST(a_leadin_that_does_not_loop_plays_alone),
        GAME_TEST(no_occlusion_passes_through_walls),
        GAME_TEST(quake4_has_inches_decibels_and_paths_without_extensions),
        GAME_TEST(frequencyshift_takes_any_blanks_and_no_other_shape),
        GAME_TEST(the_game_is_never_mistaken_in_silence),
        GAME_TEST(an_install_of_quake4_sets_the_dialect_of_its_mods),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
