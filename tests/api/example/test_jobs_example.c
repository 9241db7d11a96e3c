/* Runs examples/jobs with no output, so that its time passes by the wall clock. */
#include "support/command.h"

static void the_overlay_shows_what_plays_before_and_after_the_background(void **state) {
    (void)state;
    setenv("SDL_AUDIODRIVER", "dummy", 1);
    setenv("SDL_AUDIO_DRIVER", "dummy", 1);
    const outcome ran = RUN(TOCSIN_BUILD_DIR "/examples/jobs/jobs");
    assert_string_equal(ran.err, "");
    assert_int_equal(ran.status, 0);
    assert_contains(ran.out, "Tocsin " TOCSIN_VERSION "\nmusic 1.00, dusk 0.00, indoors 0.00, season=autumn\n  theme");
    const char *after = strstr(ran.out, "in the background\n");
    assert_non_null(after);
    assert_contains(after, "music 0.");
    assert_contains(after, "  theme      music");
    assert_contains(after, "  stream     effects");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_overlay_shows_what_plays_before_and_after_the_background),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
