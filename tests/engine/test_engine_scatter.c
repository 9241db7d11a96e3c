/* `scatter`: where a start is put, and that it stays there. */
#include "support/rig.h"

#include "engine/api/watch.h"

#define SECOND INT64_C(48000)

static tocsin_voice_info voices[256];

static size_t list_voices(void) {
    return tocsin_list_voices(rig.engine, voices, COUNT(voices));
}

static double distance_between(tocsin_vec3 a, tocsin_vec3 b) {
    return sqrt(pow(a.x - b.x, 2) + pow(a.y - b.y, 2) + pow(a.z - b.z, 2));
}

/* The gain of level.wav, whatever its pan. */
static double gain_at(int64_t frame) {
    return hypot(rig_left(frame), rig_right(frame)) / RIG_LEVEL;
}

static void listen_from(tocsin_vec3 position, tocsin_vec3 forward, tocsin_vec3 up) {
    tocsin_listener listener = tocsin_listener_defaults();
    listener.position = position;
    listener.forward = forward;
    listener.up = up;
    assert_ok(tocsin_set_listener(rig.engine, 0, &listener));
}

static void play_many(size_t count, rig_call call) {
    for (size_t i = 0; i < count; i++)
        rig_play(call);
    rig_run(rig.frame + 1600);
    assert_int_equal(list_voices(), count);
}

static void starts_fill_a_level_ring_round_the_listener(void **state) {
    (void)state;
    rig_open("<group name='g' scatter='5..20'><file>level</file></group>");
    const tocsin_vec3 centre = {100, 7, -30};
    listen_from(centre, *AT(1, -1, 0), *AT(0, 1, 0));
    play_many(200, (rig_call){.name = "g"});
    int quarters[4] = {0}, near_count = 0;
    for (size_t i = 0; i < 200; i++) {
        const tocsin_vec3 place = voices[i].position;
        const double distance = distance_between(place, centre);
        assert_true(voices[i].is_located && !voices[i].is_relative && distance > 4.999 && distance < 20.001);
        assert_near(place.y, 7, 1e-4);
        assert_near(voices[i].gain, 1 / distance, 1e-4);
        quarters[(place.x > centre.x) + 2 * (place.z > centre.z)]++;
        near_count += distance < 12.5;
    }
    for (size_t i = 0; i < 4; i++)
        assert_in_range(quarters[i], 30, 70);
    assert_in_range(near_count, 75, 125);
}

static void level_is_by_the_listeners_up_or_the_plane_of_a_view(void **state) {
    (void)state;
    for (int has_view = 0; has_view < 2; has_view++) {
        rig_open("<group name='g' scatter='3'><file>level</file></group>");
        tocsin_listener listener = tocsin_listener_defaults();
        if (has_view) {
            listener.view.width = listener.view.height = 100;
        } else {
            listener.forward = *AT(0, 1, 0);
            listener.up = *AT(0, 0, 1);
        }
        assert_ok(tocsin_set_listener(rig.engine, 0, &listener));
        play_many(20, (rig_call){.name = "g", .position = AT(10, 20, 1)});
        double most_y = 0;
        for (size_t i = 0; i < 20; i++) {
            assert_near(distance_between(voices[i].position, *AT(10, 20, 1)), 3, 1e-4);
            assert_near(voices[i].position.z, 1, 1e-5);
            most_y = fmax(most_y, fabs(voices[i].position.y - 20.0));
        }
        assert_true(most_y > 2);
    }
}

static void a_bird_stays_in_the_world_as_the_listener_turns_and_walks(void **state) {
    (void)state;
    rig_open("<group name='g' scatter='4' looping='yes'><file>level <caption>Tweet</caption></file></group>");
    play_many(1, (rig_call){.name = "g"});
    const tocsin_vec3 place = voices[0].position;
    assert_near(gain_at(1000), 0.25, 1e-4);
    assert_near(distance_between(rig_event(TOCSIN_EVENT_CAPTION, 0)->direction, *AT(place.x / 4, 0, place.z / 4)), 0,
                1e-4);
    /* Half-way there, with the bird on the right. */
    listen_from(*AT(place.x / 2, 0, place.z / 2), *AT(place.z, 0, -place.x), *AT(0, 1, 0));
    rig_run(9600);
    assert_near(rig_right(9000), RIG_LEVEL / 2, 1e-4);
    assert_near(rig_left(9000), 0, 1e-3);
}

static void it_moves_with_its_emitter_and_a_relative_one_with_the_listener(void **state) {
    (void)state;
    rig_open("<group name='g' scatter='2' emitter_offset='0 1 0' looping='yes'><file>level</file></group>");
    const tocsin_emitter emitter = tocsin_emitter_create(rig.engine, *AT(9, 0, 0));
    play_many(1, (rig_call){.name = "g", .emitter = emitter});
    const tocsin_vec3 place = voices[0].position;
    assert_near(distance_between(place, *AT(9, 1, 0)), 2, 1e-5);
    tocsin_emitter_move(rig.engine, emitter, *AT(19, 0, 0));
    rig_run(9600);
    assert_near(gain_at(9000), 1 / distance_between(place, *AT(-10, 0, 0)), 1e-5);

    rig_open("<group name='g' scatter='2' source_relative='yes'><file>level</file></group>");
    listen_from(*AT(50, 0, 0), *AT(0, 0, -1), *AT(0, 1, 0));
    play_many(1, (rig_call){.name = "g"});
    listen_from(*AT(-50, 0, 0), *AT(1, 0, 0), *AT(0, 1, 0));
    rig_run(9600);
    assert_near(gain_at(1000), 0.5, 1e-5);
    assert_level(0, 9600, rig_left(1000));
}

static void the_layers_of_a_start_and_its_stop_sound_share_a_place_and_each_trigger_has_its_own(void **state) {
    (void)state;
    rig_open("<group name='inner'><file>level</file></group>"
             "<group name='g' scatter='5..9' looping='yes' stop_sound='tone.wav'>"
             "<layer><file>level</file></layer><layer play='inner'/></group>"
             "<group name='wood' looping='yes'><layer every='0.1' scatter='5' play='inner'/></group>");
    const tocsin_sound sound = PLAY("g");
    rig_run(4800);
    assert_int_equal(list_voices(), 2);
    const tocsin_vec3 place = voices[0].position;
    assert_near(distance_between(voices[1].position, place), 0, 0);
    listen_from(*AT(1, 0, 1), *AT(1, 0, 0), *AT(0, 1, 0));
    tocsin_stop(rig.engine, tocsin_on_sound(sound), 0, TOCSIN_NOW);
    rig_run(9600);
    assert_int_equal(list_voices(), 1);
    assert_near(distance_between(voices[0].position, place), 0, 0);

    rig_run(2 * SECOND);
    PLAY("wood");
    rig_run(2 * SECOND + 26000);
    assert_int_equal(list_voices(), 5);
    for (size_t i = 0; i < 5; i++) {
        assert_near(distance_between(voices[i].position, *AT(1, 0, 1)), 5, 1e-4);
        assert_true(distance_between(voices[i].position, voices[(i + 1) % 5].position) > 0.01);
    }
}

static void its_distance_follows_a_curve_and_feeds_the_others(void **state) {
    (void)state;
    rig_open("<parameter name='p' default='0.5'/>"
             "<class name='far' scatter_by='p 0:0 1:68.6' delay_by='distance 0:0 343:1' distance_model='none'/>"
             "<group name='inner'><file>b</file></group>"
             "<group name='g' class='far'><layer><file>a</file></layer><layer play='inner'/></group>");
    listen_from(*AT(500, 0, 0), *AT(0, 0, -1), *AT(0, 1, 0));
    PLAY("g");
    rig_run(7200);
    assert_int_equal(list_voices(), 2);
    for (size_t i = 0; i < 2; i++) {
        assert_near(distance_between(voices[i].position, *AT(500, 0, 0)), 34.3, 1e-3);
        assert_int_equal(rig_event(TOCSIN_EVENT_START, i)->frame, 4800);
    }
}

static void each_player_of_a_split_screen_gets_some(void **state) {
    (void)state;
    rig_open("<group name='g' scatter='5'><file>level</file></group>");
    tocsin_listener listener = tocsin_listener_defaults();
    listener.position.x = 1000;
    assert_ok(tocsin_set_listener(rig.engine, 2, &listener));
    play_many(40, (rig_call){.name = "g"});
    int far_count = 0;
    for (size_t i = 0; i < 40; i++) {
        assert_near(voices[i].gain, 0.2, 1e-4);
        far_count += voices[i].position.x > 500;
    }
    assert_in_range(far_count, 10, 30);
}

static const char wood[] = "<group name='g' looping='yes'><layer scatter='2..9'><file>level</file></layer>"
                           "<layer every='0.05..0.1' scatter='2..9'><file>c</file></layer></group>";

static void render_wood(uint64_t seed, int64_t block_frames) {
    tocsin_engine_desc desc = rig_defaults();
    desc.seed = seed;
    rig_open_with(desc, wood);
    rig.block_frames = block_frames;
    PLAY("g");
    rig_run(SECOND / 2);
}

static void the_seed_decides_and_the_blocks_do_not(void **state) {
    (void)state;
    render_wood(2, 512);
    const double other = rig_left(100);
    render_wood(1, 512);
    assert_true(fabs(rig_left(100) - other) > 1e-3);
    float *first = rig_take();
    render_wood(1, 37);
    assert_same_samples(first, 0);
}

static void its_place_outlasts_a_reload_a_seek_a_change_and_a_restore(void **state) {
    (void)state;
    static const char xml[] = "<group name='g' looping='yes' scatter='2..9'><file>level</file></group>";
    rig_open(xml);
    listen_from(*AT(40, 0, 0), *AT(0, 0, -1), *AT(0, 1, 0));
    const tocsin_sound sound = PLAY("g");
    rig_run(4800);
    const double left = rig_left(4000), right = rig_right(4000);
    rig_reload(text_of("%s<group name='other'/>", xml));
    rig_run(9600);
    assert_ok(tocsin_seek(rig.engine, tocsin_on_sound(sound), 0.5, TOCSIN_NOW));
    rig_run(14400);
    assert_ok(tocsin_set_properties(rig.engine, tocsin_on_sound(sound), "scatter=50 bus=music"));
    rig_run(19200);
    assert_near(rig_left(9000), left, 1e-6);
    assert_near(rig_left(14000), left, 1e-6);
    assert_near(rig_right(19000), right, 1e-6);

    const rig_state saved = rig_save();
    rig_open(xml);
    rig_restore(saved);
    rig_run(9600);
    assert_near(rig_left(9000), left, 1e-6);
    assert_near(rig_right(9000), right, 1e-6);
}

static void a_sound_that_gains_it_as_it_plays_stays_with_the_listener(void **state) {
    (void)state;
    rig_open("");
    listen_from(*AT(40, 0, 0), *AT(0, 0, -1), *AT(0, 1, 0));
    const tocsin_sound sound = PLAY("level.wav");
    rig_run(4800);
    assert_ok(tocsin_set_properties(rig.engine, tocsin_on_sound(sound), "scatter=5"));
    rig_run(9600);
    assert_near(gain_at(9000), 1, 1e-5);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(starts_fill_a_level_ring_round_the_listener),
        RIG_TEST(level_is_by_the_listeners_up_or_the_plane_of_a_view),
        RIG_TEST(a_bird_stays_in_the_world_as_the_listener_turns_and_walks),
        RIG_TEST(it_moves_with_its_emitter_and_a_relative_one_with_the_listener),
        RIG_TEST(the_layers_of_a_start_and_its_stop_sound_share_a_place_and_each_trigger_has_its_own),
        RIG_TEST(its_distance_follows_a_curve_and_feeds_the_others),
        RIG_TEST(each_player_of_a_split_screen_gets_some),
        RIG_TEST(the_seed_decides_and_the_blocks_do_not),
        RIG_TEST(its_place_outlasts_a_reload_a_seek_a_change_and_a_restore),
        RIG_TEST(a_sound_that_gains_it_as_it_plays_stays_with_the_listener),
    };
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
