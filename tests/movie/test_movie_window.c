/* `tocsin movie` and the strategy example on an X server, under real keys, clicks and changes of focus. */
#include "reels.h"

#include "support/screen.h"

#include <time.h>

enum {
    WIDTH = 1000,
    HEIGHT = 600,
    MOVIES = 6,
    /* Of the two blocks that spell a picture's number, and in a window. */
    NUMBER_PIXELS = 2 * 8 * 8,
    LEFT = (WIDTH - 640) / 2,
    TOP = (HEIGHT - 480) / 2,
};

static const uint32_t colours[MOVIES] = {0xD07050, 0x5080E0, 0x40C040, 0x909090, 0x606060, 0xC0C0C0};
static const char *folder, *paths[MOVIES];
static screen display;

static int open_display(void **state) {
    (void)state;
    const char *const names[MOVIES] = {"AVI/MSLOGO.AVI", "AVI/AGE2.AVI", "2.avi", "3.avi", "4.avi", "5.avi"};
    folder = make_folder();
    /* Each outlasts the longest wait, so only input can end it. */
    for (size_t i = 0; i < MOVIES; i++)
        paths[i] =
            write_reel(folder, names[i],
                       (reel){.pictures = 600, .sound_pictures = 600, .width = 320, .height = 240, .rgb = colours[i]});
    screen_open(&display, WIDTH, HEIGHT);
    return 0;
}

static int close_display(void **state) {
    (void)state;
    screen_close(&display);
    return 0;
}

static bool shows(size_t movie) {
    const uint32_t rgb = screen_pixel(&display, WIDTH / 2, HEIGHT / 2);
    int distance = 0;
    for (int shift = 0; shift < 24; shift += 8)
        distance += abs((int)(rgb >> shift & 255) - (int)(colours[movie] >> shift & 255));
    return distance <= 6;
}

/* The first movie fills just this rectangle, and all else is black. */
static bool fills(int x, int y, int width, int height, int number_pixels) {
    const uint32_t rgb = screen_pixel(&display, WIDTH / 2, HEIGHT / 2);
    const int outside = screen_count(&display, 0, 0, 0, x, HEIGHT) +
                        screen_count(&display, 0, x + width, 0, WIDTH - x - width, HEIGHT) +
                        screen_count(&display, 0, x, 0, width, y) +
                        screen_count(&display, 0, x, y + height, width, HEIGHT - y - height);
    return shows(0) && outside == WIDTH * HEIGHT - width * height &&
           screen_count(&display, rgb, x, y, width, height) >= width * height - number_pixels;
}

static void focus(const char *title) {
    SCREEN_INPUT("mousemove", "500", "300", "search", "--sync", "--name", title, "windowfocus", "--sync");
}

static int picture_number(void) {
    return (int)(screen_pixel(&display, LEFT + 12, TOP + 4) & 255);
}

static bool stands_still(void) {
    const int number = picture_number();
    nanosleep(&(struct timespec){0, 700000000}, NULL);
    return picture_number() == number;
}

static void input_steps_through_the_movies_in_a_window(void **state) {
    (void)state;
    SCREEN_START(&display, TOCSIN_COMMAND, "movie", paths[0], "missing.avi", paths[1], paths[2], paths[3], paths[4],
                 paths[5]);
    SCREEN_AWAIT(&display, fills(LEFT, TOP, 640, 480, NUMBER_PIXELS));
    focus("MSLOGO");
    SCREEN_INPUT("key", "a", "click", "2");
    SCREEN_AWAIT(&display, !stands_still());
    assert_true(shows(0));
    const char *const inputs[][2] = {{"click", "1"}, {"click", "3"}, {"key", "Return"}, {"key", "space"}};
    for (size_t i = 0; i < COUNT(inputs); i++) {
        SCREEN_INPUT(inputs[i][0], inputs[i][1]);
        SCREEN_AWAIT(&display, shows(i + 1));
    }
    SCREEN_INPUT("key", "Escape");
    assert_int_equal(screen_finish(&display), 0);
    assert_contains(screen_output(&display),
                    text_of("%s\n%s\n%s\n%s\n%s\n", paths[0], paths[1], paths[2], paths[3], paths[4]));
    assert_null(strstr(screen_output(&display), paths[5]));
    assert_null(strstr(screen_output(&display), "error"));
    size_t bytes = 0;
    float *heard = (float *)read_file(text_of("%s/sound.raw", display.folder), &bytes);
    size_t beeping = 0;
    for (size_t i = 0; i < bytes / sizeof *heard; i++)
        beeping += fabs(heard[i] - REEL_BEEP) < 0.01;
    free(heard);
    assert_true(beeping >= 2 * 48000 / REEL_PICTURE_RATE);
}

static void losing_the_focus_pauses(void **state) {
    (void)state;
    SCREEN_START(&display, TOCSIN_COMMAND, "movie", "--source", folder, "avi/mslogo.avi");
    SCREEN_AWAIT(&display, shows(0));
    focus("mslogo");
    SCREEN_AWAIT(&display, picture_number() >= 3);
    SCREEN_INPUT("search", "--maxdepth", "0", "--name", "", "windowfocus"); /* the root window */
    for (int tries = 0; !stands_still(); tries++)
        assert_true(tries < 10);
    const int paused_at = picture_number();
    assert_true(stands_still() && shows(0));
    focus("mslogo");
    SCREEN_AWAIT(&display, picture_number() > paused_at);
    SCREEN_INPUT("key", "Escape");
    assert_int_equal(screen_finish(&display), 0);
}

static void full_screen_keeps_the_aspect_ratio(void **state) {
    (void)state;
    SCREEN_START(&display, TOCSIN_COMMAND, "movie", "--full-screen", paths[0]);
    /* A smoothing filter would blur the number's blocks by a pixel or two. */
    SCREEN_AWAIT(&display, fills(100, 0, 800, 600, 22 * 12));
}

static void the_command_ends_by_itself_and_says_what_was_wrong(void **state) {
    (void)state;
    const char *brief =
        write_reel(folder, "brief.avi", (reel){.pictures = 8, .sound_pictures = 8, .lacks_index = true});
    SCREEN_START(&display, TOCSIN_COMMAND, "movie", cut_short(folder, brief, 3000));
    assert_int_equal(screen_finish(&display), 1);
    assert_contains(screen_output(&display), "the file is cut short");
    SCREEN_START(&display, TOCSIN_COMMAND, "movie", "missing.avi");
    assert_int_equal(screen_finish(&display), 0);
    SCREEN_START(&display, TOCSIN_COMMAND, "movie", "--no-movies", paths[0]);
    assert_int_equal(screen_finish(&display), 0);
    assert_string_equal(screen_output(&display), "");
}

static void the_strategy_example_shows_them_before_its_menu_music(void **state) {
    (void)state;
#ifdef STRATEGY_FOLDER
    const char *program = STRATEGY_FOLDER "/strategy", *sounds = STRATEGY_FOLDER "/sounds", *music = "menu";
    SCREEN_START(&display, program, sounds, folder);
    SCREEN_AWAIT(&display, fills(LEFT, TOP, 640, 480, NUMBER_PIXELS));
    focus("strategy");
    SCREEN_INPUT("key", "space");
    SCREEN_AWAIT(&display, shows(1));
    assert_null(strstr(screen_output(&display), music));
    SCREEN_INPUT("click", "1");
    SCREEN_AWAIT(&display, strstr(screen_output(&display), music));
    SCREEN_INPUT("search", "--name", "press any key"); /* the click has not gone on to start a match */
    SCREEN_INPUT("key", "Escape");
    assert_int_equal(screen_finish(&display), 0);
    SCREEN_START(&display, program, sounds, folder, "--no-movies");
    SCREEN_AWAIT(&display, strstr(screen_output(&display), music));
#else
    skip();
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(input_steps_through_the_movies_in_a_window),
        cmocka_unit_test(losing_the_focus_pauses),
        cmocka_unit_test(full_screen_keeps_the_aspect_ratio),
        cmocka_unit_test(the_command_ends_by_itself_and_says_what_was_wrong),
        cmocka_unit_test(the_strategy_example_shows_them_before_its_menu_music),
    };
    return cmocka_run_group_tests(tests, open_display, close_display);
}
