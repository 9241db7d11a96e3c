/* A room's ambience, which the engine plays by itself. */
#include "support/command.h"
#include "support/rig.h"
#include "tocsin/audio_file.h"
#include "tocsin/scene.h"

#define SECOND INT64_C(48000)
#define CAVE_WITH(ambience) "<room name='cave' box='-10 -2 -12 10 3 -2' reverb='none' ambience='" ambience "'/>"
#define MOUTH "<portal name='mouth' box='7 -1 -2.1 9 2 -1.9'/>"
#define HUM "<group name='hum'><file>level</file></group>"
#define CAVE CAVE_WITH("hum") MOUTH HUM
/* Of a mono file that is all round. */
#define INSIDE (RIG_LEVEL * sqrt(0.5))

static void stand(uint32_t index, float x, float z) {
    tocsin_listener listener = tocsin_listener_defaults();
    listener.position = (tocsin_vec3){x, 0, z};
    assert_ok(tocsin_set_listener(rig.engine, index, &listener));
}

static void wait_seconds(double seconds) {
    rig_run(rig.frame + (int64_t)(seconds * (double)SECOND));
}

static double last(uint32_t channel) {
    return rig_sample(rig.frame - 1, channel);
}

static size_t sounds(void) {
    return tocsin_list_sounds(rig.engine, tocsin_on_bus("master"), NULL, 0);
}

static void it_fades_in_and_is_all_round_a_listener_inside(void **state) {
    (void)state;
    rig_open("<room name='cave' box='-10 -2 -12 10 3 -2' reverb='cave' ambience='hum'/>" MOUTH HUM);
    stand(0, -8, -10);
    wait_seconds(2.5);
    assert_true(rig_step(0, rig.frame) < INSIDE / 5000);
    assert_level(SECOND / 2, rig.frame, INSIDE);
    assert_near(last(1), INSIDE, 1e-6);
    assert_false(tocsin_get_stats(rig.engine).has_tail);
    assert_int_equal(rig_events(TOCSIN_EVENT_START), 1);
}

static void a_stereo_one_keeps_its_channels_apart(void **state) {
    (void)state;
    rig_open(CAVE_WITH("stereo.wav") MOUTH);
    stand(0, -8, -10);
    wait_seconds(1);
    assert_near(last(1) / last(0), RIG_C / RIG_A, 0.2);
}

static void outside_it_comes_from_the_portal_until_that_shuts(void **state) {
    (void)state;
    rig_open(CAVE_WITH("hum") MOUTH "<group name='hum' positioned='no'><file>level</file></group>");
    stand(0, 2, 2);
    wait_seconds(1);
    const double near_level = last(1);
    assert_true(near_level > 2 * last(0) && near_level < INSIDE);
    stand(0, 14, 2);
    wait_seconds(1);
    assert_near(last(0), near_level, near_level / 20);
    assert_true(last(0) > 2 * last(1));
    stand(0, 26, 10);
    wait_seconds(1);
    assert_true(last(0) > 0 && last(0) < near_level / 2);
    assert_ok(tocsin_set_portal(rig.engine, "mouth", 0));
    wait_seconds(1);
    assert_near(last(0), 0, 1e-7);
    assert_int_equal(sounds(), 1);
    rig_skip(rig.frame + 12 * SECOND);
    assert_int_equal(sounds(), 0);
    assert_ok(tocsin_set_portal(rig.engine, "mouth", 1));
    wait_seconds(1);
    assert_true(last(0) > 0);
    assert_int_equal(rig_events(TOCSIN_EVENT_START), 2);
}

static void walking_to_and_fro_is_smooth_and_restarts_nothing(void **state) {
    (void)state;
    rig_open(CAVE "<room name='outside' ambience='wind'/><group name='wind' gain='0.5'><file>level</file></group>");
    double least = 1, most = 0;
    for (int step = 0; step < 720; step++) {
        stand(0, 8, -2 - 8 * cosf((float)step / 60));
        rig_run(rig.frame + 800);
        least = step > 60 ? fmin(least, last(0)) : least;
        most = fmax(most, last(0));
    }
    assert_int_equal(rig_events(TOCSIN_EVENT_START), 2);
    assert_true(rig_step(0, rig.frame) < INSIDE / 2000);
    assert_true(least > 0.4 * INSIDE && most < 1.5 * INSIDE);
}

static void each_listener_hears_its_own_room(void **state) {
    (void)state;
    rig_open(CAVE "<room name='hut' box='100 -2 0 110 3 10' reverb='none' ambience='b.wav'/>");
    stand(0, -8, -10);
    stand(2, 105, 5);
    wait_seconds(1);
    assert_near(last(0), (RIG_LEVEL + RIG_B) * sqrt(0.5), 1e-4);
    assert_ok(tocsin_set_listener(rig.engine, 2, NULL));
    wait_seconds(1);
    assert_near(last(0), INSIDE, 1e-4);
}

static void a_view_hears_it_in_a_flat_level(void **state) {
    (void)state;
    rig_open(HUM "<room name='cave' box='0 0 0 200 200 0' reverb='none' ambience='hum'/>"
                 "<portal name='mouth' box='198 50 0 202 150 0'/>");
    tocsin_listener listener = tocsin_listener_defaults();
    listener.view.width = listener.view.height = 800;
    listener.position = *AT(20, 100, 0);
    assert_ok(tocsin_set_listener(rig.engine, 0, &listener));
    wait_seconds(1);
    const double inside = last(0);
    assert_near(last(1), inside, inside / 100);
    assert_true(inside >= INSIDE - 1e-4);
    listener.position.x = 350;
    assert_ok(tocsin_set_listener(rig.engine, 0, &listener));
    wait_seconds(1);
    assert_true(last(0) < inside && last(0) > 1.5 * last(1));
}

/* With `near` 1 a drip 100 away would be at -40 dB, and the room is at most 2.9 from its centre to a wall. */
static void what_it_scatters_are_points_within_the_room(void **state) {
    (void)state;
    rig_open("<room name='cell' box='-2 -2 -2 2 2 2' reverb='none' ambience='drips'/>"
             "<group name='drips'><layer every='0.2' scatter='100'><file>c</file></layer></group>");
    wait_seconds(4);
    double least_pan = 1, most_pan = 0;
    assert_true(rig_events(TOCSIN_EVENT_START) > 15);
    for (size_t i = 2; i < 15; i++) {
        const int64_t frame = rig_event(TOCSIN_EVENT_START, i)->frame + 2400;
        const double level = hypot(rig_left(frame), rig_right(frame));
        assert_true(level > RIG_C / 2.9 && level < RIG_C / 1.9);
        least_pan = fmin(least_pan, rig_left(frame) / level);
        most_pan = fmax(most_pan, rig_left(frame) / level);
    }
    assert_true(least_pan < 0.4 && most_pan > 0.9);
}

static void only_the_few_loudest_play(void **state) {
    (void)state;
    static char xml[1 << 15] = HUM;
    for (int i = 0; i < 100; i++)
        snprintf(xml + strlen(xml), sizeof xml - strlen(xml),
                 "<room name='r%d' box='%d -2 -2 %d 2 2' reverb='none' ambience='hum'/>"
                 "<portal name='p%d' box='%d -2 -2 %d 2 2'/>",
                 i, 4 * i, 4 * i + 4, i, 4 * i + 4, 4 * i + 4);
    rig_open("");
    assert_ok(tocsin_define(rig.engine, "corridor", xml));
    stand(0, 202, 0);
    wait_seconds(1);
    assert_true(sounds() >= 3 && sounds() <= 4);
    for (int step = 0; step < 600; step++) {
        stand(0, 202 + (float)step / 4, 0);
        rig_run(rig.frame + 800);
        assert_true(sounds() <= 24 && last(0) > INSIDE / 2);
    }
    rig_skip(rig.frame + 12 * SECOND);
    assert_true(sounds() <= 4);
}

/* In step, the two would add up to 3 dB more than they do apart. */
static void two_rooms_do_not_play_one_loop_in_step(void **state) {
    (void)state;
    rig_open(CAVE_WITH("count.wav") MOUTH "<room name='outside' ambience='count.wav'/>");
    stand(0, 8, -2);
    wait_seconds(1);
    tocsin_sound_info both[2];
    assert_int_equal(tocsin_list_sounds(rig.engine, tocsin_on_bus("master"), both, 2), 2);
    assert_true(fabs(both[0].position.frame - both[1].position.frame) > 4800);
}

static void it_follows_a_reload(void **state) {
    (void)state;
    rig_open(CAVE);
    stand(0, -8, -10);
    wait_seconds(1);
    rig_reload("<room name='hut' box='50 0 0 55 3 5'/>" CAVE);
    wait_seconds(1);
    assert_level(SECOND / 2, rig.frame, INSIDE);
    rig_reload(CAVE_WITH("b.wav") MOUTH HUM);
    wait_seconds(1.5);
    assert_near(last(0), RIG_B * sqrt(0.5), 1e-6);
    assert_true(rig_step(0, rig.frame) < INSIDE / 5000);
    assert_int_equal(rig_events(TOCSIN_EVENT_START), 2);
    rig_reload(HUM);
    wait_seconds(0.1);
    assert_near(last(0), 0, 0);
    assert_int_equal(sounds(), 0);
}

static void one_that_is_shut_away_stays_silent_as_its_level_is_unloaded(void **state) {
    (void)state;
    rig_open(CAVE);
    stand(0, 8, -1);
    wait_seconds(1);
    assert_ok(tocsin_set_portal(rig.engine, "mouth", 0));
    wait_seconds(1);
    rig_reload(HUM);
    wait_seconds(1);
    assert_near(rig_peak(3 * SECOND / 2, rig.frame), 0, 1e-4);
}

static void it_obeys_its_bus_and_comes_back_after_a_stop(void **state) {
    (void)state;
    rig_open(CAVE);
    stand(0, -8, -10);
    wait_seconds(1);
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_bus("sound"), true, TOCSIN_NOW));
    wait_seconds(3);
    assert_near(last(0), 0, 0);
    assert_int_equal(sounds(), 1);
    assert_ok(tocsin_set_paused(rig.engine, tocsin_on_bus("sound"), false, TOCSIN_NOW));
    assert_ok(tocsin_stop(rig.engine, tocsin_on_bus("master"), 0, TOCSIN_NOW));
    wait_seconds(1.5);
    assert_near(last(0), 0, 0);
    wait_seconds(1.5);
    assert_near(last(0), INSIDE, 1e-6);
}

static void the_game_may_turn_it_off(void **state) {
    (void)state;
    rig_open(CAVE);
    stand(0, -8, -10);
    wait_seconds(1);
    assert_ok(tocsin_set_ambience(rig.engine, false));
    const rig_state saved = rig_save();
    wait_seconds(4);
    assert_level(2 * SECOND + 4800, rig.frame, 0);
    assert_ok(tocsin_set_ambience(rig.engine, true));
    wait_seconds(0.5);
    assert_near(last(0), INSIDE, 1e-6);
    assert_true(rig_step(0, rig.frame) < INSIDE / 5000);
    rig_restore(saved);
    wait_seconds(1.5);
    assert_int_equal(sounds(), 0);
}

static void a_restore_neither_doubles_it_nor_starts_it_again(void **state) {
    (void)state;
    static const char xml[] = CAVE_WITH("count.wav") MOUTH;
    rig_open(xml);
    stand(0, -8, -10);
    wait_seconds(0.7);
    rig_state saved = rig_save();
    wait_seconds(0.5);
    const double expected = last(0);
    for (int fresh = 0; fresh < 2; fresh++) {
        if (fresh) {
            rig_open(xml);
            wait_seconds(0.1);
        }
        const size_t starts = rig_events(TOCSIN_EVENT_START);
        rig_restore(saved);
        saved = rig_save();
        wait_seconds(0.5);
        assert_near(last(0), expected, 1e-4);
        assert_int_equal(rig_events(TOCSIN_EVENT_START), starts);
        assert_int_equal(sounds(), 1);
    }
    rig_open("");
    rig_restore(saved);
    wait_seconds(0.1);
    assert_int_equal(sounds(), 0);
}

static size_t render(const char *scene, float *samples, size_t most_frames) {
    const char *wav = text_of("%s/out.wav", make_folder());
    const outcome rendered = RUN_TOCSIN("render", scene, "-o", wav);
    assert_string_equal(rendered.err, "");
    tocsin_audio_file *file = NULL;
    assert_ok(tocsin_audio_file_open(NULL, wav, &file));
    const size_t frames = (size_t)tocsin_audio_file_info(file)->frames;
    if (samples)
        assert_int_equal(tocsin_audio_file_read(file, 0, samples, most_frames), most_frames);
    tocsin_audio_file_close(file);
    return frames;
}

static void a_recording_of_a_generated_level_replays_exactly(void **state) {
    (void)state;
    char path[512];
    snprintf(path, sizeof path, "%s/game.scene", make_folder());
    rig_open_recording(rig_defaults(),
                       MOUTH "<group name='drips'><file>noise</file>"
                             "<layer every='0.1..0.3' scatter='1..5'><file>tone</file></layer></group>",
                       path);
    tocsin_room_desc cave = tocsin_room_defaults();
    cave.name = "wet cave";
    cave.boxes = &(tocsin_turned_box){.corner = {-10.1F, -2, -12}, .opposite = {10, 3, -2}};
    cave.box_count = 1;
    cave.ambience = "drips";
    tocsin_level_desc level = tocsin_level_defaults();
    level.rooms = &cave;
    level.room_count = 1;
    assert_ok(tocsin_define_level(rig.engine, "floor", &level));
    for (int step = 0; step < 120; step++) {
        stand(0, 8, 3 - (float)step / 12);
        if (step % 20 == 5) {
            const bool is_named = step % 40 == 5;
            assert_ok(tocsin_set_portal(rig.engine, "mouth", is_named ? 0.3F : 1));
            assert_ok(tocsin_set_listener_room(rig.engine, 0, is_named ? "outside" : NULL));
            assert_ok(tocsin_set_room(rig.engine, tocsin_on_sound(PLAY("tone.wav", .position = AT(3, 0, 1))),
                                      is_named ? "wet cave" : ""));
        }
        rig_run(rig.frame + 800);
    }
    assert_ok(tocsin_stop_recording(rig.engine));
    assert_true(rig_peak(0, rig.frame) > 0.05);
    float *replayed = calloc((size_t)rig.frame, 2 * sizeof *replayed);
    render(path, replayed, (size_t)rig.frame);
    assert_same_samples(replayed, 0);
}

static void a_scene_with_no_end_ends_with_its_own_sounds(void **state) {
    (void)state;
    static const char form[] = "load \"%s\"\ndefine level \"<bus name='echo'><delay/></bus><room name='outside' "
                               "ambience='wind'/><group name='wind' %s><file>noise</file></group>\"\n1 play tone.wav\n";
    rig_open("");
    const char *folder = make_folder();
    assert_near((double)render(write_text(folder, "dry.scene", text_of(form, rig_folder(), "")), NULL, 0), 2.0 * SECOND,
                800);
    assert_near((double)render(write_text(folder, "wet.scene", text_of(form, rig_folder(), "send='echo:1'")), NULL, 0),
                12.0 * SECOND, 2400);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(it_fades_in_and_is_all_round_a_listener_inside),
        RIG_TEST(a_stereo_one_keeps_its_channels_apart),
        RIG_TEST(outside_it_comes_from_the_portal_until_that_shuts),
        RIG_TEST(walking_to_and_fro_is_smooth_and_restarts_nothing),
        RIG_TEST(each_listener_hears_its_own_room),
        RIG_TEST(a_view_hears_it_in_a_flat_level),
        RIG_TEST(what_it_scatters_are_points_within_the_room),
        RIG_TEST(only_the_few_loudest_play),
        RIG_TEST(two_rooms_do_not_play_one_loop_in_step),
        RIG_TEST(it_follows_a_reload),
        RIG_TEST(one_that_is_shut_away_stays_silent_as_its_level_is_unloaded),
        RIG_TEST(it_obeys_its_bus_and_comes_back_after_a_stop),
        RIG_TEST(the_game_may_turn_it_off),
        RIG_TEST(a_restore_neither_doubles_it_nor_starts_it_again),
        RIG_TEST(a_recording_of_a_generated_level_replays_exactly),
        RIG_TEST(a_scene_with_no_end_ends_with_its_own_sounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
