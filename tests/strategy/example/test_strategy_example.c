/* Plays the example as a person would. */
#include "support/screen.h"

static screen display;

#define AWAIT_SOUND(text) SCREEN_AWAIT(&display, strstr(screen_output(&display), text))
#define WHITE 0xFFFFFF
#define BLUE 0x3B6FE0

static bool answers(const char *x, const char *y, const char *button, const char *text) {
    SCREEN_INPUT("mousemove", x, y, "click", button, "sleep", "0.1");
    return strstr(screen_output(&display), text);
}

static void assert_woodcutters_were_on_the_left(void) {
    size_t bytes = 0;
    void *recording = read_file(text_of("%s/sound.raw", display.folder), &bytes);
    const float *samples = recording;
    double lean = 0; /* the music is as loud on both sides, near enough */
    for (size_t i = 0; i + 1 < bytes / sizeof *samples; i += 2)
        lean = fmax(lean, fabsf(samples[i]) - fabsf(samples[i + 1]));
    free(recording);
    assert_true(lean > 0.04);
}

static void a_match_is_heard_and_seen(void **state) {
    (void)state;
    screen_open(&display, 800, 600);
    SCREEN_START(&display, TOCSIN_BUILD_DIR "/examples/strategy/strategy");
    AWAIT_SOUND("music/menu");
    SCREEN_INPUT("mousemove", "700", "100", "click", "1");
    AWAIT_SOUND("music/play");
    AWAIT_SOUND("chop: chop_");

    SCREEN_INPUT("mousemove", "400", "300", "click", "1");
    AWAIT_SOUND("villager_select");
    SCREEN_AWAIT(&display, screen_count(&display, WHITE, 380, 275, 40, 50) > 100);
    /* An order is not answered while the selection still speaks. */
    SCREEN_AWAIT(&display, answers("150", "456", "3", "villager_work"));
    assert_woodcutters_were_on_the_left();

    SCREEN_INPUT("key", "r", "key", "2", "key", "Return", "key", "v", "key", "f");
    AWAIT_SOUND("notice_chat");
    AWAIT_SOUND("taunt_02");
    AWAIT_SOUND("trained");
    AWAIT_SOUND("notice_flare");
    AWAIT_SOUND("unit 30, march: march.wav"); /* the first raider */
    AWAIT_SOUND("bell: alarm_bell");
    SCREEN_AWAIT(&display, screen_count(&display, 0xFFE000, 620, 460, 180, 140) > 30);
    AWAIT_SOUND("sword");

    SCREEN_INPUT("key", "k");
    AWAIT_SOUND("bytes of sound");
    const size_t saved = strlen(screen_output(&display));
    SCREEN_INPUT("sleep", "0.2", "key", "l");
    AWAIT_SOUND("loaded");
    SCREEN_AWAIT(&display, strstr(strstr(screen_output(&display), "loaded"), "chop"));
    assert_null(strstr(screen_output(&display) + saved, "music/"));

    SCREEN_INPUT("keydown", "Right");
    SCREEN_AWAIT(&display, screen_count(&display, WHITE, 737, 470, 50, 1) == 50); /* the minimap's frame, far right */
    SCREEN_INPUT("keyup", "Right");
    assert_int_equal(screen_count(&display, BLUE, 0, 0, 800, 450), 0);
    const size_t heard = strlen(screen_output(&display));
    SCREEN_INPUT("sleep", "1.6"); /* a whole swing of every axe */
    assert_null(strstr(screen_output(&display) + heard, "chop"));

    SCREEN_INPUT("key", "Escape");
    assert_int_equal(screen_finish(&display), 0);
    assert_null(strstr(screen_output(&display), "error"));
    screen_close(&display);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_match_is_heard_and_seen)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
