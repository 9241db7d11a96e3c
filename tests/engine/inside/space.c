/* Emitters, listeners, paths and shakes. */
#include "stack.h"

#include <float.h>

static tocsin_space space;

static int open_space(void **state) {
    stack_setup(state);
    memset(&space, 0, sizeof space);
    tocsin_space_init(&space, stack.context);
    return 0;
}

static int close_space(void **state) {
    tocsin_space_free(&space);
    return stack_teardown(state);
}

static tocsin_emitter_state *emitter_at(float x, float y, float z) {
    return tocsin_emitter_make(&space.emitters, *AT(x, y, z), TOCSIN_EMITTER_HELD);
}

/* ---- Emitters ---- */

static void a_destroyed_emitter_stays_put_until_its_last_user_goes(void **state) {
    (void)state;
    tocsin_emitter_state *emitter = emitter_at(1, 2, 3);
    const uint64_t id = emitter->id;
    tocsin_vec3 listed[2];
    assert_ok(tocsin_emitter_take_conditions(&space.emitters, emitter, "kind=ox"));
    assert_true(tocsin_emitter_take_velocity(&space.emitters, id, *AT(1, 0, 0)));
    assert_int_equal(tocsin_emitters_list(&space.emitters, listed, COUNT(listed)), 1);
    assert_near(listed[0].z, 3, 0);
    tocsin_emitter_hold(emitter);
    tocsin_emitter_revoke(emitter);
    assert_false(tocsin_emitter_release(emitter));
    assert_null(tocsin_emitter_find(&space.emitters, id));
    assert_false(tocsin_emitter_set_position(&space.emitters, id, *AT(9, 9, 9)));
    assert_int_equal(tocsin_emitters_list(&space.emitters, listed, COUNT(listed)), 0);
    assert_ptr_not_equal(emitter_at(0, 0, 0), emitter);
    assert_near(emitter->position.x, 1, 0);
    assert_true(tocsin_emitter_release(emitter));
    tocsin_emitter_free(&space.emitters, emitter);

    const tocsin_emitter_state *next = emitter_at(0, 0, 0);
    assert_null(tocsin_emitter_find(&space.emitters, id));
    assert_int_equal(tocsin_emitter_terms(next).count, 0);
    assert_false(next->has_velocity);
}

static void only_what_has_changed_since_the_last_update_has_moved(void **state) {
    (void)state;
    const tocsin_emitter_state *emitter = emitter_at(0, 0, 0), *other = emitter_at(0, 0, 0);
    bool (*const changes[])(tocsin_emitters *, uint64_t, tocsin_vec3) = {
        tocsin_emitter_set_position, tocsin_emitter_take_velocity, tocsin_emitter_take_direction};
    for (size_t i = 0; i < COUNT(changes); i++) {
        tocsin_space_end_update(&space);
        assert_false(changes[i](&space.emitters, emitter->id, *AT(0, NAN, 0)));
        assert_false(changes[i](&space.emitters, emitter->id, *AT(0, 0, INFINITY)));
        assert_false(tocsin_space_has_moved(&space, emitter));
        assert_true(changes[i](&space.emitters, emitter->id, *AT(1, 0, 0)));
        assert_true(tocsin_space_has_moved(&space, emitter));
        assert_false(tocsin_space_has_moved(&space, other) || tocsin_space_has_moved(&space, NULL));
    }
    tocsin_space_set_listener(&space, 0, NULL);
    assert_true(tocsin_space_has_moved(&space, other) && tocsin_space_has_moved(&space, NULL));
    tocsin_space_end_update(&space);
    assert_false(tocsin_space_has_moved(&space, emitter));
}

static void an_emitters_conditions_add_up_and_survive_a_failure(void **state) {
    (void)state;
    tocsin_emitter_state *emitter = emitter_at(0, 0, 0);
    for (long granted = 0; granted < 2; granted++) {
        stack_refuse(granted);
        assert_int_equal(tocsin_emitter_take_conditions(&space.emitters, emitter, "a=1"), TOCSIN_ERROR_MEMORY);
        stack_expect("memory");
        assert_int_equal(tocsin_emitter_terms(emitter).count, 0);
    }
    assert_ok(tocsin_emitter_take_conditions(&space.emitters, emitter, "a=1 b=2"));
    assert_ok(tocsin_emitter_take_conditions(&space.emitters, emitter, "b= c=3 d=4"));
    assert_int_not_equal(tocsin_emitter_take_conditions(&space.emitters, emitter, "e=5 nonsense"), TOCSIN_OK);
    stack_expect("nonsense");
    assert_int_equal(tocsin_emitter_terms(emitter).count, 3);
}

/* ---- Listeners ---- */

static void each_fault_of_a_listener_is_named(void **state) {
    (void)state;
    tocsin_listener listeners[] = {tocsin_default_listener, tocsin_default_listener, tocsin_default_listener,
                                   tocsin_default_listener};
    assert_null(tocsin_listener_find_fault(&listeners[0]));
    listeners[0].velocity.y = NAN;
    listeners[1].up = *AT(0, 0, 5);
    listeners[2].speed_of_sound = 0;
    listeners[3].view.width = 10;
    const char *const faults[] = {"finite", "two different directions", "speed_of_sound", "a height"};
    for (size_t i = 0; i < COUNT(faults); i++) {
        assert_non_null(tocsin_listener_find_fault(&listeners[i]));
        assert_contains(tocsin_listener_find_fault(&listeners[i]), faults[i]);
    }
}

/* ---- Paths ---- */

static const tocsin_properties plain = {.positioned = true,
                                        .source_relative = TOCSIN_SWITCH_AUTO,
                                        .near_distance = 2,
                                        .far_distance = 10,
                                        .rolloff = 1,
                                        .cone_inner_degrees = 360,
                                        .cone_outer_degrees = 360};

static tocsin_path path_of(const tocsin_properties *properties, const tocsin_emitter_state *emitter) {
    tocsin_path path;
    tocsin_find_path(&space.listeners, properties, emitter, &path);
    return path;
}

static void each_distance_model_gives_its_gain_between_near_and_far(void **state) {
    (void)state;
    const float distances[] = {1, 6, 10, 50};
    static const double gains[][4] = {[TOCSIN_DISTANCE_INVERSE] = {1, 0.5, 1.0 / 3, 1.0 / 3},
                                      [TOCSIN_DISTANCE_LINEAR] = {1, 0.75, 0.5, 0.5},
                                      [TOCSIN_DISTANCE_EXPONENT] = {1, 0.57735, 0.447214, 0.447214},
                                      [TOCSIN_DISTANCE_NONE] = {1, 1, 1, 1},
                                      [TOCSIN_DISTANCE_SQUARED] = {1, 0.5625, 0.25, 0.25}};
    tocsin_properties properties = plain;
    properties.rolloff = 0.5F;
    for (size_t model = 0; model < COUNT(gains); model++) {
        properties.distance_model = (tocsin_distance_model)model;
        for (size_t i = 0; i < COUNT(distances); i++)
            assert_near(path_of(&properties, emitter_at(0, distances[i], 0)).gain, gains[model][i], 1e-5);
    }
    const tocsin_path farthest = path_of(&plain, emitter_at(FLT_MAX, -FLT_MAX, 0));
    assert_true(isfinite(farthest.distance));
    assert_near(farthest.direction.x, sqrt(0.5), 1e-5);
}

static void a_path_is_in_the_listeners_own_space(void **state) {
    (void)state;
    tocsin_listener listener = tocsin_default_listener;
    listener.position = *AT(10, 0, 0);
    listener.forward = *AT(3, 0, 0);
    listener.up = *AT(1, 2, 0);
    tocsin_space_set_listener(&space, 0, &listener);
    const tocsin_emitter_state *emitter = emitter_at(12, 3, 6);
    const tocsin_path path = path_of(&plain, emitter);
    assert_near(path.distance, 7, 1e-5);
    assert_near(path.direction.x, 6.0 / 7, 1e-5);
    assert_near(path.direction.y, 3.0 / 7, 1e-5);
    assert_near(path.direction.z, -2.0 / 7, 1e-5);

    tocsin_properties properties = plain;
    properties.source_relative = TOCSIN_SWITCH_YES;
    assert_near(path_of(&properties, emitter).direction.x, 12 / sqrt(189), 1e-5);
    properties.positioned = false;
    assert_near(path_of(&properties, emitter).gain, 1, 0);
    assert_int_equal(path_of(&plain, NULL).pan_law, TOCSIN_PAN_NONE);
}

static void a_cone_and_a_speed_change_the_gain_and_the_pitch(void **state) {
    (void)state;
    tocsin_properties properties = plain;
    properties.cone_inner_degrees = 90;
    properties.cone_outer_degrees = 270;
    properties.cone_outer_gain = 0.2F;
    properties.direction = *AT(0, 0, -1);
    const tocsin_emitter_state *emitter = emitter_at(0, 0, -2);
    assert_near(path_of(&properties, emitter).gain, 0.2, 1e-5);
    tocsin_emitter_take_direction(&space.emitters, emitter->id, *AT(4, 0, 0));
    assert_near(path_of(&properties, emitter).gain, 0.6, 1e-5);
    tocsin_emitter_take_direction(&space.emitters, emitter->id, *AT(0, 0, 1));
    assert_near(path_of(&properties, emitter).gain, 1, 0);

    tocsin_listener listener = tocsin_default_listener;
    listener.speed_of_sound = 100;
    listener.velocity = *AT(0, 0, -10);
    tocsin_space_set_listener(&space, 0, &listener);
    assert_near(path_of(&plain, emitter).pitch, 1.1, 1e-5);
    tocsin_emitter_take_velocity(&space.emitters, emitter->id, *AT(50, 0, 20));
    assert_near(path_of(&plain, emitter).pitch, 110.0 / 80, 1e-5);
}

static void a_sound_is_heard_by_the_listener_to_whom_it_is_loudest(void **state) {
    (void)state;
    const tocsin_emitter_state *emitter = emitter_at(8, 0, 0);
    tocsin_listener listener = tocsin_default_listener;
    listener.position.x = 12;
    tocsin_space_set_listener(&space, 2, &listener);
    assert_near(path_of(&plain, emitter).gain, 0.5, 1e-6);
    assert_near(path_of(&plain, emitter).direction.x, -1, 1e-6);
    assert_near(path_of(&plain, emitter_at(4, 0, 0)).direction.x, 1, 1e-6);
    tocsin_space_set_listener(&space, 2, NULL);
    assert_near(path_of(&plain, emitter).gain, 0.25, 1e-6);
}

static void a_view_fades_to_its_edge_and_then_to_its_earshot(void **state) {
    (void)state;
    tocsin_listener listener = tocsin_default_listener;
    listener.view = (tocsin_view){.width = 200, .height = 100, .edge_gain = 0.5F, .earshot = 2, .pan_width = 0.8F};
    tocsin_space_set_listener(&space, 0, &listener);
    assert_near(path_of(&plain, emitter_at(50, 0, 999)).gain, 0.75, 1e-6);
    assert_near(path_of(&plain, emitter_at(50, 0, 0)).direction.x, 0.4, 1e-6);
    assert_near(path_of(&plain, emitter_at(50, -75, 0)).gain, 0.25, 1e-6);
    assert_near(path_of(&plain, emitter_at(201, 0, 0)).gain, 0, 0);
    assert_true(tocsin_listeners_reach(&space.listeners, *AT(199, 99, 0)));
    assert_false(tocsin_listeners_reach(&space.listeners, *AT(0, 101, 0)));
    tocsin_space_set_listener(&space, 1, &tocsin_default_listener);
    assert_true(tocsin_listeners_reach(&space.listeners, *AT(0, 101, 0)));
}

/* ---- Shakes ---- */

static void add_shake(tocsin_shake_source source) {
    assert_true(tocsin_shakes_add(stack.context, &space.shakes, source, 0));
}

static float shake_at(int64_t frame) {
    const tocsin_shake shake = tocsin_shakes_at(&space.shakes, &tocsin_default_listener, frame, 48000);
    assert_true(fabsf(shake.pitch_degrees) <= shake.strength && fabsf(shake.yaw_degrees) <= shake.strength &&
                fabsf(shake.roll_degrees) <= shake.strength);
    return shake.strength;
}

static void the_strongest_shake_holds_and_fades_with_time_and_distance(void **state) {
    (void)state;
    add_shake((tocsin_shake_source){1000, 1000, {3, 0, 4}, .scale = 8, .radius = 10});
    add_shake((tocsin_shake_source){1000, 4000, {99, 0, 0}, .is_everywhere = true, .scale = 1});
    add_shake((tocsin_shake_source){0, 9000, {11, 0, 0}, .scale = 50, .radius = 10});
    assert_near(shake_at(999), 0, 0);
    assert_near(shake_at(1500), 2, 1e-6);
    assert_near(shake_at(3000), 0.5, 1e-6);
    assert_near(shake_at(5000), 0, 0);
    tocsin_shakes_set_scale(&space.shakes, 0.25F);
    assert_near(shake_at(1000), 1, 1e-6);
    assert_near(tocsin_shakes_at(&space.shakes, NULL, 1000, 48000).strength, 0, 0);
}

static void of_too_many_shakes_the_weakest_gives_way(void **state) {
    (void)state;
    long live_bytes = 0;
    for (int i = 0; i < 3000; i++) {
        live_bytes = i == 1000 ? stack.watched.live_bytes : live_bytes;
        add_shake((tocsin_shake_source){.frames = 1000, .is_everywhere = true, .scale = i ? 1 : 5});
    }
    assert_int_equal(stack.watched.live_bytes, live_bytes);
    assert_near(shake_at(0), 5, 0);
    add_shake((tocsin_shake_source){.frames = 1000, .is_everywhere = true, .scale = 7});
    assert_near(shake_at(0), 7, 0);
}

#define SPACE_TEST(test) cmocka_unit_test_setup_teardown(test, open_space, close_space)

int test_space(void) {
    const struct CMUnitTest spaces[] = {
        SPACE_TEST(a_destroyed_emitter_stays_put_until_its_last_user_goes),
        SPACE_TEST(only_what_has_changed_since_the_last_update_has_moved),
        SPACE_TEST(an_emitters_conditions_add_up_and_survive_a_failure),
        SPACE_TEST(each_fault_of_a_listener_is_named),
        SPACE_TEST(each_distance_model_gives_its_gain_between_near_and_far),
        SPACE_TEST(a_path_is_in_the_listeners_own_space),
        SPACE_TEST(a_cone_and_a_speed_change_the_gain_and_the_pitch),
        SPACE_TEST(a_sound_is_heard_by_the_listener_to_whom_it_is_loudest),
        SPACE_TEST(a_view_fades_to_its_edge_and_then_to_its_earshot),
        SPACE_TEST(the_strongest_shake_holds_and_fades_with_time_and_distance),
        SPACE_TEST(of_too_many_shakes_the_weakest_gives_way),
    };
    return cmocka_run_group_tests(spaces, NULL, NULL);
}
