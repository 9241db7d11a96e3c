/* The start-up sequence, row by row of its table. */
#include "theatre.h"

static void begin(theatre *self, const char *const *paths, size_t count) {
    assert_int_equal(tocsin_movie_sequence_open(self->engine, paths, count, &self->desc, &self->sequence), TOCSIN_OK);
}

static void begin_with_copies(theatre *self, size_t count) {
    const char *path = write_reel(self->folder, "reel.avi", (reel){.pictures = 45, .sound_pictures = 45});
    begin(self, (const char *const[]){path, path, path, path, path}, count);
}

static void the_final_picture_is_held_to_a_whole_second(void **state) {
    theatre *self = *state;
    const char *const paths[] = {write_reel(self->folder, "a.avi", (reel){.pictures = 17, .sound_pictures = 17}),
                                 write_reel(self->folder, "b.avi", (reel){.pictures = 30, .sound_pictures = 30}),
                                 write_reel(self->folder, "c.avi", (reel){.pictures = 1})};
    begin(self, paths, COUNT(paths));
    theatre_wait(self, 1.98);
    assert_int_equal(tocsin_movie_sequence_index(self->sequence), 0);
    assert_int_equal(theatre_picture(self), 16);
    assert_false(self->status.is_ended);
    theatre_wait(self, 0.08);
    assert_int_equal(tocsin_movie_sequence_index(self->sequence), 1);
    assert_int_equal(theatre_picture(self), 0);
    assert_near(theatre_finish(self), 2 + 1, 0.06);
    assert_int_equal(self->pictures, 17 + 30 + 1);
    assert_int_equal(self->beeps, 4);
    assert_null(self->status.picture);
}

static void buttons_enter_and_space_go_to_the_next(void **state) {
    theatre *self = *state;
    const tocsin_movie_input inputs[] = {TOCSIN_MOVIE_LEFT_BUTTON, TOCSIN_MOVIE_RIGHT_BUTTON, TOCSIN_MOVIE_ENTER,
                                         TOCSIN_MOVIE_SPACE};
    begin_with_copies(self, 4);
    for (size_t i = 0; i < COUNT(inputs); i++) {
        theatre_wait(self, 0.5);
        assert_int_equal(tocsin_movie_sequence_index(self->sequence), i);
        assert_int_equal(theatre_picture(self), 7);
        tocsin_movie_sequence_input(self->sequence, inputs[i]);
    }
    theatre_wait(self, 2);
    assert_true(self->status.is_ended);
    assert_int_equal(self->beeps, 4);
}

static void escape_ends_them_all(void **state) {
    theatre *self = *state;
    begin_with_copies(self, 3);
    theatre_wait(self, 0.5);
    tocsin_movie_sequence_input(self->sequence, TOCSIN_MOVIE_ESCAPE);
    assert_near(theatre_finish(self), STEP_SECONDS, 1e-6);
    theatre_wait(self, 2);
    assert_int_equal(self->beeps, 1);
}

static void losing_the_focus_pauses_even_across_a_skip(void **state) {
    theatre *self = *state;
    begin_with_copies(self, 2);
    theatre_wait(self, 0.5);
    tocsin_movie_sequence_input(self->sequence, TOCSIN_MOVIE_FOCUS_LOST);
    theatre_wait(self, 5);
    assert_int_equal(theatre_picture(self), 7);
    tocsin_movie_sequence_input(self->sequence, TOCSIN_MOVIE_LEFT_BUTTON);
    theatre_wait(self, 5);
    assert_int_equal(theatre_picture(self), 0);
    assert_int_equal(self->beeps, 1);
    tocsin_movie_sequence_input(self->sequence, TOCSIN_MOVIE_FOCUS_GAINED);
    assert_near(theatre_finish(self), 3, 0.05);
    assert_int_equal(self->beeps, 4);
}

static void a_missing_file_is_no_error_and_a_bad_one_is(void **state) {
    theatre *self = *state;
    const char *good = write_reel(self->folder, "good.avi", (reel){.pictures = 15});
    const char *const paths[] = {"no/such.avi", good, write_text(self->folder, "bad.avi", "text"), good};
    begin(self, paths, COUNT(paths));
    theatre_wait(self, 0.5);
    assert_int_equal(tocsin_movie_sequence_index(self->sequence), 1);
    assert_int_equal(self->status.result, TOCSIN_OK);
    assert_string_equal(self->watched.text, "");
    theatre_finish(self);
    assert_int_equal(self->pictures, 30);
    assert_int_equal(self->status.result, TOCSIN_ERROR_DATA);
    assert_contains(self->watched.text, "bad.avi: error");
}

static void assert_place(double aspect, int32_t width, int32_t height, bool full_screen, const char *expected) {
    const tocsin_picture picture = {.width = 320, .height = 240, .pixel_aspect = aspect};
    const tocsin_rectangle at = tocsin_movie_place(&picture, width, height, full_screen);
    assert_string_equal(text_of("%d %d %d %d", at.x, at.y, at.width, at.height), expected);
}

static void a_picture_is_doubled_or_fitted(void **state) {
    (void)state;
    assert_place(1, 800, 600, false, "80 60 640 480");
    assert_place(1, 400, 400, false, "0 50 400 300");
    assert_place(1, 1920, 1080, true, "240 0 1440 1080");
    assert_place(1, 1280, 1024, true, "0 32 1280 960");
    assert_place(4.0 / 3, 1920, 1080, true, "0 0 1920 1080");
    assert_place(1, 0, 0, true, "0 0 0 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        THEATRE_TEST(the_final_picture_is_held_to_a_whole_second),
        THEATRE_TEST(buttons_enter_and_space_go_to_the_next),
        THEATRE_TEST(escape_ends_them_all),
        THEATRE_TEST(losing_the_focus_pauses_even_across_a_skip),
        THEATRE_TEST(a_missing_file_is_no_error_and_a_bad_one_is),
        cmocka_unit_test(a_picture_is_doubled_or_fitted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
