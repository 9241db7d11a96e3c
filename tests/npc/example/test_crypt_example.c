/* Plays the example as a person would. */
#include "support/screen.h"

static screen display;

#define CRYPT TOCSIN_BUILD_DIR "/examples/crypt/"
#define AWAIT_LINE(text) SCREEN_AWAIT(&display, strstr(screen_output(&display), text))
#define WALL 0x6A6672
#define DOOR 0xA87838
#define WAY 0x3C8098
#define OGRE 0x5A9A48
#define BUTCHER 0xB06048

/* At rest, the outer wall fills this corner. */
static bool is_shaken(void) {
    return screen_count(&display, WALL, 0, 0, 40, 40) < 40 * 40 ||
           screen_count(&display, WALL, 760, 560, 40, 40) < 40 * 40;
}

static void ogres_come_to_a_shot_and_the_slaughterhouse_shakes(void **state) {
    (void)state;
    assert_string_equal(RUN_TOCSIN("check", CRYPT "baseq3").err, "");
    screen_open(&display, 800, 600);
    SCREEN_START(&display, CRYPT "crypt");
    SCREEN_AWAIT(&display, screen_count(&display, BUTCHER, 0, 0, 800, 600) > 400);
    assert_false(is_shaken());

    SCREEN_INPUT("key", "space");
    AWAIT_LINE("the door shuts");
    SCREEN_AWAIT(&display, screen_pixel(&display, 300, 480) == DOOR);
    assert_int_equal(screen_count(&display, WAY, 0, 0, 800, 600), 0);
    SCREEN_INPUT("key", "space");
    AWAIT_LINE("the door opens");
    SCREEN_AWAIT(&display, screen_count(&display, WAY, 0, 0, 800, 600) > 100);

    SCREEN_INPUT("keydown", "Up");
    AWAIT_LINE("shake slaughter");
    SCREEN_INPUT("keyup", "Up");
    SCREEN_AWAIT(&display, is_shaken());
    assert_contains(screen_output(&display), "start step");
    assert_null(strstr(screen_output(&display), "ogre"));
    assert_int_equal(screen_count(&display, OGRE, 0, 0, 280, 600), 0);

    SCREEN_INPUT("mousemove", "20", "20", "click", "1");
    AWAIT_LINE("start shot");
    AWAIT_LINE("start sound/crypt/ricochet.wav");
    AWAIT_LINE("ogre 2 heard the shot");
    AWAIT_LINE("start ogre_growl");
    AWAIT_LINE("ogre_step_");
    SCREEN_AWAIT(&display, screen_count(&display, OGRE, 0, 0, 280, 600) > 400);
    AWAIT_LINE("sees you");
    AWAIT_LINE("start pain");
    AWAIT_LINE("start stream");
    assert_false(is_shaken());

    SCREEN_INPUT("key", "Escape");
    assert_int_equal(screen_finish(&display), 0);
    assert_null(strstr(screen_output(&display), "error"));
    screen_close(&display);
}

static void it_plays_through_its_own_file_callbacks(void **state) {
    (void)state;
    screen_open(&display, 800, 600);
    SCREEN_START(&display, CRYPT "crypt", "--own-files");
    SCREEN_AWAIT(&display, screen_count(&display, BUTCHER, 0, 0, 800, 600) > 400);
    SCREEN_INPUT("mousemove", "20", "20", "click", "1");
    AWAIT_LINE("start shot");
    SCREEN_INPUT("key", "Escape");
    assert_int_equal(screen_finish(&display), 0);
    assert_contains(screen_output(&display), "holding ");
    assert_null(strstr(screen_output(&display), "error"));
    screen_close(&display);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(ogres_come_to_a_shot_and_the_slaughterhouse_shakes),
                                       cmocka_unit_test(it_plays_through_its_own_file_callbacks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
