/* Symbolic links that lead out of a source. */
#include "files/sources.h"

#include <unistd.h>

static const char *make_home(void) {
#ifdef _WIN32
    skip(); /* Wine has no links of its own, and shows the host's as plain files */
#endif
    const char *home = make_folder();
    write_level(home, "share/sound/shot.wav", RIG_B);
    write_level(home, "mod/own.wav", RIG_A);
    return home;
}

static void a_link_to_an_archive_is_followed(void **state) {
    (void)state;
    const char *home = make_home();
    shell(home, "mkdir -p game/baseoa; cd share; zip -qr data.pk3 sound; "
                "ln -s ../../share/data.pk3 ../game/baseoa/pak0.pk3");
    static const char *const sources[] = {"game", "game/baseoa"};
    for (size_t i = 0; i < COUNT(sources); i++) {
        rig_open("");
        assert_ok(tocsin_load(rig.engine, text_of("%s/%s", home, sources[i])));
        assert_plays("sound/shot.wav", RIG_B);
    }
}

static void any_other_link_is_an_error(void **state) {
    (void)state;
    const char *home = make_home();
    shell(home, "cd mod; ln -s ../share/sound/shot.wav file.wav; ln -s ../share folder; "
                "ln -s ../share/sound/shot.wav disguised.zip; ln -s ../share folder.pk3");
    rig_open("");
    assert_int_equal(tocsin_load(rig.engine, text_of("%s/mod", home)), TOCSIN_ERROR_DATA);
    assert_int_equal(rig.watched.errors, 4);
    assert_contains(rig.watched.text, "mod/folder: error");
    rig_expect("mod/file.wav: error: left out: it is a link that leads out of the source");
    assert_plays("own", RIG_A);
    static const char *const names[] = {"file.wav", "folder/sound/shot.wav", "disguised.zip"};
    for (size_t i = 0; i < COUNT(names); i++) {
        assert_plays(names[i], 0);
        rig_expect("there is no");
    }

    const char *xml = write_text(home, "mod/a.xml", "<audio><group name='g'><file>file.wav</file></group></audio>");
    assert_int_equal(tocsin_load(rig.engine, xml), TOCSIN_ERROR_DATA);
    rig_expect("\"file.wav\" is left out: it is a link that leads out of the source");
}

static void the_command_can_allow_links(void **state) {
    (void)state;
    const char *home = make_home();
    write_text(home, "a.scene", "load mod\nplay sound/shot.wav");
    shell(home, "ln -s ../share/sound mod/sound; \"$1\" check mod --follow-links; "
                "\"$1\" render a.scene -o a.wav --follow-links");
    const outcome checked = RUN_TOCSIN("check", text_of("%s/mod", home));
    assert_int_equal(checked.status, 1);
    assert_contains(checked.err, "--follow-links");
}

static void a_game_can_allow_links_and_reload_through_them(void **state) {
    (void)state;
    const char *home = make_home();
    shell(home, "ln -s ../share/sound mod/sound; ln -s .. share/sound/cycle");
    tocsin_engine_desc desc = rig_defaults();
    desc.follow_links = true;
    rig_open_with(desc, "");
    assert_ok(tocsin_load(rig.engine, text_of("%s/mod", home)));
    assert_plays("sound/shot", RIG_B);
    assert_ok(tocsin_set_live_reload(rig.engine, true));
    write_level(home, "next.wav", RIG_C);
    shell(home, "mv next.wav share/sound/shot.wav");
    for (int tries = 0; tries < 2000 && level_of((rig_call){.name = "sound/shot"}) < RIG_C; tries++)
        usleep(5000);
    assert_plays("sound/shot", RIG_C);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_link_to_an_archive_is_followed),
        RIG_TEST(any_other_link_is_an_error),
        RIG_TEST(the_command_can_allow_links),
        RIG_TEST(a_game_can_allow_links_and_reload_through_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
