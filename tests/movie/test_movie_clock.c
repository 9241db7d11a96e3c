/* Movie time: the sound's while there is sound, and otherwise real time. */
#include "theatre.h"

#include <time.h>

static void show_reel(theatre *self, reel plan) {
    theatre_show(self, write_reel(self->folder, "reel.avi", plan));
}

static void ten_minutes_stay_with_a_device_that_drifts(void **state) {
    theatre *self = *state;
    const char *path = write_reel(self->folder, "long.avi", (reel){.pictures = 9000, .sound_pictures = 9000});
    const int64_t latency_frames = REEL_RATE_HZ / 5;
    tocsin_set_latency(self->engine, (uint32_t)latency_frames);
    const double speeds[] = {1.01, 0.99};
    for (size_t i = 0; i < COUNT(speeds); i++) {
        self->device_speed = speeds[i];
        theatre_show(self, path);
        theatre_wait(self, 2);
        const double start_seconds = self->real_seconds - 2;
        const long allocations = self->watched.allocations;
        while (self->status.seconds < 599.9) {
            theatre_step(self, STEP_SECONDS);
            /* Where the soundtrack is at the speaker, going only by the samples that came out. */
            const double heard_seconds =
                self->beeps - 1 + (double)(self->frames - latency_frames - self->beep_frame) / REEL_RATE_HZ;
            assert_near((theatre_picture(self) + 0.5) * PICTURE_SECONDS, heard_seconds, 0.51 * PICTURE_SECONDS);
            assert_true(self->real_seconds < start_seconds + 700);
        }
        assert_in_range(self->watched.allocations - allocations, 0, 4);
        theatre_finish(self);
        assert_near(self->real_seconds - start_seconds, 600.2 / speeds[i], 0.1);
        assert_int_equal(self->beeps, 600);
        assert_int_equal(self->pictures, 9000);
    }
    assert_string_equal(self->watched.text, "");
}

static void only_the_movie_and_master_volumes_touch_the_sound(void **state) {
    theatre *self = *state;
    tocsin_set_gain(self->engine, tocsin_on_bus("music"), 0, 0, TOCSIN_NOW);
    tocsin_set_gain(self->engine, tocsin_on_bus("sound"), 0, 0, TOCSIN_NOW);
    show_reel(self, (reel){.pictures = 60, .sound_pictures = 60});
    theatre_wait(self, 0.5);
    assert_near(self->peak, REEL_BEEP, 1e-4);
    tocsin_set_gain(self->engine, tocsin_on_bus("movie"), 0.5F, 0, TOCSIN_NOW);
    theatre_wait(self, 1);
    assert_near(self->peak, REEL_BEEP / 2, 1e-4);
    tocsin_set_gain(self->engine, tocsin_on_bus("master"), 0, 0, TOCSIN_NOW);
    assert_near(theatre_finish(self), 2.5, 0.05);
    assert_near(self->peak, 0, 0);
}

static void a_stalled_game_has_sound_in_hand_and_gets_the_latest_picture(void **state) {
    theatre *self = *state;
    show_reel(self, (reel){.pictures = 90, .sound_pictures = 90});
    theatre_wait(self, 0.4);
    const int pictures = self->pictures;
    theatre_step(self, 0.85);
    assert_int_equal(self->beep_frame, REEL_RATE_HZ);
    assert_int_equal(theatre_picture(self), 18);
    assert_int_equal(self->pictures, pictures + 1);
    /* After a longer stall the sound has run out, and the pictures have waited with it. */
    theatre_step(self, 3);
    assert_near(self->status.seconds, 2.2, 0.1);
    theatre_finish(self);
    assert_int_equal(self->beeps, 6);
}

static void real_time_drives_a_silent_movie(void **state) {
    theatre *self = *state;
    self->device_speed = 0;
    show_reel(self, (reel){.pictures = 30});
    assert_int_equal(theatre_picture(self), 0);
    theatre_wait(self, 1.1);
    assert_near(self->status.seconds, 1.1, 1e-6);
    assert_int_equal(theatre_picture(self), 16);
    assert_near(self->status.picture->seconds, 16 * PICTURE_SECONDS, 1e-6);
    assert_near(theatre_finish(self), 0.9, 1e-6);
    assert_int_equal(theatre_picture(self), 29);
}

static void assert_runs_evenly_to_the_end(theatre *self) {
    while (!self->status.is_ended) {
        const double before = self->status.seconds;
        theatre_step(self, STEP_SECONDS);
        assert_near(self->status.seconds - before, 0.75 * STEP_SECONDS, 0.26 * STEP_SECONDS);
    }
}

static void real_time_takes_over_when_the_sound_ends_early(void **state) {
    theatre *self = *state;
    self->device_speed = 0.5;
    show_reel(self, (reel){.pictures = 45, .sound_pictures = 15});
    assert_runs_evenly_to_the_end(self);
    assert_near(self->real_seconds - 1000, 2 + 2, 0.05);
    assert_int_equal(self->pictures, 45);
}

static void real_time_takes_over_when_the_game_stops_the_sound(void **state) {
    theatre *self = *state;
    tocsin_set_latency(self->engine, 700);
    show_reel(self, (reel){.pictures = 60, .sound_pictures = 60});
    theatre_wait(self, 0.5);
    tocsin_stop(self->engine, tocsin_on_bus("master"), 0, TOCSIN_NOW);
    assert_runs_evenly_to_the_end(self);
    assert_int_equal(self->beeps, 1);
    assert_int_equal(self->pictures, 60);
}

static void sound_that_outlasts_the_pictures_is_heard_out(void **state) {
    theatre *self = *state;
    show_reel(self, (reel){.pictures = 15, .sound_pictures = 46});
    assert_near(theatre_finish(self), 46 * PICTURE_SECONDS, 0.05);
    assert_int_equal(self->beeps, 4);
    assert_int_equal(theatre_picture(self), 14);
}

static void sound_that_starts_late_keeps_its_place(void **state) {
    theatre *self = *state;
    show_reel(self, (reel){.pictures = 30, .sound_pictures = 20, .sound_start = 10});
    theatre_finish(self);
    assert_int_equal(self->beeps, 1);
    assert_int_equal(self->beep_frame, REEL_RATE_HZ);
}

static void a_pause_freezes_either_clock(void **state) {
    theatre *self = *state;
    for (int sound_pictures = 0; sound_pictures <= 45; sound_pictures += 45) {
        show_reel(self, (reel){.pictures = 45, .sound_pictures = sound_pictures});
        theatre_wait(self, 0.5);
        const double seconds = self->status.seconds;
        tocsin_movie_set_paused(self->movie, true);
        theatre_wait(self, 5);
        assert_true(self->status.is_paused);
        assert_near(self->status.seconds, seconds, 0);
        assert_int_equal(theatre_picture(self), 7);
        assert_near(self->peak, 0, 0);
        self->real_seconds += 60; /* a game in the background may not update at all */
        tocsin_movie_set_paused(self->movie, false);
        assert_near(theatre_finish(self), 2.5, 0.05);
        assert_int_equal(self->beeps, sound_pictures / 15);
    }
}

static void a_suspension_freezes_either_clock(void **state) {
    theatre *self = *state;
    for (int sound_pictures = 0; sound_pictures <= 45; sound_pictures += 45) {
        show_reel(self, (reel){.pictures = 45, .sound_pictures = sound_pictures});
        theatre_wait(self, 0.5);
        const double seconds = self->status.seconds;
        tocsin_suspend(self->engine);
        if (sound_pictures)
            theatre_wait(self, 5);
        self->real_seconds += 60; /* a game in the background may not update at all */
        tocsin_resume(self->engine);
        theatre_step(self, 0);
        assert_near(self->status.seconds, seconds, 0.006);
        assert_near(theatre_finish(self), 2.5, 0.05);
    }
}

static void closing_stops_the_sound(void **state) {
    theatre *self = *state;
    show_reel(self, (reel){.pictures = 45, .sound_pictures = 45});
    theatre_wait(self, 0.9);
    show_reel(self, (reel){.pictures = 15});
    theatre_finish(self);
    assert_int_equal(self->beeps, 0);
    assert_int_equal(tocsin_get_stats(self->engine).sounds, 0);
}

static double wall_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void real_time_takes_over_when_the_device_goes(void **state) {
    theatre *self = *state;
    tocsin_engine_desc desc = *tocsin_get_desc(self->engine);
    desc.threads = true;
    tocsin_destroy(self->engine);
    assert_int_equal(tocsin_create(&desc, &self->engine), TOCSIN_OK);
    self->desc = tocsin_movie_defaults();
    show_reel(self, (reel){.pictures = 81, .sound_pictures = 81});
    theatre_wait(self, 4);
    const double lost_seconds = wall_seconds(), left_seconds = 5.4 - self->status.seconds;
    while (!self->status.is_ended && wall_seconds() < lost_seconds + 20) {
        nanosleep(&(struct timespec){0, 5000000}, NULL);
        theatre_step(self, 0);
    }
    assert_true(self->status.is_ended && tocsin_get_clock(self->engine).wall_clock);
    assert_near(wall_seconds() - lost_seconds, left_seconds + 0.4, 0.5);
    assert_int_equal(theatre_picture(self), 80);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        THEATRE_TEST(ten_minutes_stay_with_a_device_that_drifts),
        THEATRE_TEST(only_the_movie_and_master_volumes_touch_the_sound),
        THEATRE_TEST(a_stalled_game_has_sound_in_hand_and_gets_the_latest_picture),
        THEATRE_TEST(real_time_drives_a_silent_movie),
        THEATRE_TEST(real_time_takes_over_when_the_sound_ends_early),
        THEATRE_TEST(real_time_takes_over_when_the_game_stops_the_sound),
        THEATRE_TEST(sound_that_outlasts_the_pictures_is_heard_out),
        THEATRE_TEST(sound_that_starts_late_keeps_its_place),
        THEATRE_TEST(a_pause_freezes_either_clock),
        THEATRE_TEST(a_suspension_freezes_either_clock),
        THEATRE_TEST(closing_stops_the_sound),
        THEATRE_TEST(real_time_takes_over_when_the_device_goes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
