/* Paths with no engine, and NPCs that hear by them. */
#include "support/support.h"
#include "tocsin/npc.h"
#include "tocsin/rooms.h"

#define OK(call) assert_int_equal(call, TOCSIN_OK)

static watcher watched;
static tocsin_context context;
static tocsin_bank *bank;
static tocsin_paths *paths;

/* A hall and a cellar side by side, with a door from z = 4 to 6; a sealed vault far off; and a hut with no box. */
static int open_level(void **state) {
    (void)state;
    context = watch(&watched);
    const tocsin_turned_box boxes[] = {{.opposite = {10, 4, 10}},
                                       {.corner = {10, 0, 0}, .opposite = {20, 4, 10}},
                                       {.corner = {-30, 0, 0}, .opposite = {-20, 4, 10}}};
    const char *names[] = {"hall", "cellar", "vault", "hut"};
    tocsin_room_desc rooms[4];
    for (size_t i = 0; i < COUNT(rooms); i++) {
        rooms[i] = tocsin_room_defaults();
        rooms[i].name = names[i];
        rooms[i].boxes = i < COUNT(boxes) ? &boxes[i] : NULL;
        rooms[i].box_count = i < COUNT(boxes);
        rooms[i].wall_gain = 0.1F;
    }
    tocsin_portal_desc portals[] = {tocsin_portal_defaults(), tocsin_portal_defaults()};
    portals[0].name = "door";
    portals[0].box = (tocsin_turned_box){.corner = {9.9F, 0, 4}, .opposite = {10.1F, 2, 6}};
    portals[1].name = "flap";
    portals[1].box = (tocsin_turned_box){.corner = {100, 0, -1}, .opposite = {100, 2, 1}};
    portals[1].openness = 0.5F;
    portals[1].rooms[0] = "hut";
    portals[1].rooms[1] = "outside";
    tocsin_level_desc level = tocsin_level_defaults();
    level.rooms = rooms;
    level.room_count = COUNT(rooms);
    level.portals = portals;
    level.portal_count = COUNT(portals);
    OK(tocsin_bank_define_level(&context, NULL, "level", &level, &bank));
    OK(tocsin_paths_create(&context, bank, &paths));
    tocsin_bank_release(bank); /* the paths keep it */
    return 0;
}

static int close_level(void **state) {
    (void)state;
    tocsin_paths_destroy(paths);
    return watched.live_blocks != 0;
}

static tocsin_route_end at(float x, float z) {
    return (tocsin_route_end){.position = {x, 1, z}};
}

static tocsin_route find(tocsin_route_end sound, tocsin_route_end listener) {
    tocsin_route route;
    OK(tocsin_paths_find(paths, sound, listener, &route));
    return route;
}

static void a_shot_is_heard_round_a_door(void **state) {
    (void)state;
    const long allocations = watched.allocations;
    tocsin_route route = find(at(12, 2), at(7, 1));
    assert_string_equal(route.sound_room, "cellar");
    assert_string_equal(route.listener_room, "hall");
    assert_near(route.length, 5 * sqrt(2), 1e-5);
    assert_near(route.direction.x, sqrt(0.5), 1e-6);
    assert_near(route.direction.z, sqrt(0.5), 1e-6);
    assert_near(route.gain, 0.5, 1e-5);
    assert_near(route.low_pass_hz, 2000, 0.1);
    assert_near(route.wall_gain, 0.05, 1e-6);
    assert_near(route.apparent_distance, 10 * sqrt(2), 1e-4);
    tocsin_vec3 corner;
    assert_int_equal(tocsin_paths_get_corners(paths, at(12, 2), at(7, 1), NULL, 0), 1);
    assert_int_equal(tocsin_paths_get_corners(paths, at(12, 2), at(7, 1), &corner, 1), 1);
    assert_true(corner.x == 10 && corner.y == 1 && corner.z == 4);

    OK(tocsin_paths_set_portal(paths, "DOOR", 0));
    route = find(at(12, 2), at(7, 2));
    assert_true(route.gain == 0 && route.length == 5 && route.direction.x == 1 && route.wall_low_pass_hz == 400);
    assert_near(route.apparent_distance, 50, 1e-4);
    assert_near(find(at(5, 5), at(-25, 5)).apparent_distance, 3000, 0.01);
    route = find(at(1, 1), at(4, 5));
    assert_true(route.gain == 1 && route.apparent_distance == 5 && route.wall_gain == 0);
    assert_int_equal(watched.allocations, allocations);
}

static void a_knock_or_a_hit_is_heard_on_both_sides(void **state) {
    (void)state;
    OK(tocsin_paths_set_portal(paths, "door", 0));
    for (int side = -1; side <= 1; side += 2) {
        const float x = 10 + 3 * (float)side;
        const tocsin_route knock = find(at(10, 5), at(x, 5));
        assert_true(knock.apparent_distance == 3 && knock.direction.x == (float)-side);
        assert_near(find(at(10, 1), at(x, 1)).apparent_distance, 3, 0);
    }
    /* A listener there is on one side, and so is a hit whose room is named. */
    assert_near(find(at(13, 5), at(10, 5)).apparent_distance, 30, 1e-4);
    assert_near(find(at(13, 1), at(10, 1)).apparent_distance, 30, 1e-4);
    assert_near(find((tocsin_route_end){.position = {10, 1, 1}, .room = "hall"}, at(13, 1)).apparent_distance, 30,
                1e-4);

    /* Under the cellar's floor and out by the door, round its jamb. */
    OK(tocsin_paths_set_portal(paths, "door", 1));
    const tocsin_route_end step = {.position = {12, -0.01F, 2}};
    assert_near(find(step, at(7, 1)).gain, 0.5, 0.02);
    tocsin_vec3 corner;
    assert_int_equal(tocsin_paths_get_corners(paths, step, at(7, 1), &corner, 1), 1);
    assert_true(corner.x == 10 && corner.z == 4);
}

static void the_game_may_name_the_rooms(void **state) {
    (void)state;
    assert_string_equal(tocsin_paths_get_room_at(paths, at(-25, 5).position), "vault");
    assert_string_equal(tocsin_paths_get_room_at(paths, at(103, 0).position), "outside");
    float openness = 0;
    assert_true(tocsin_paths_get_portal(paths, "flap", &openness) && openness == 0.5F);
    assert_true(find(at(103, 0), at(95, 0)).gain == 1);
    assert_near(find((tocsin_route_end){{103, 1, 0}, "hut"}, (tocsin_route_end){{95, 1, 0}, "outside"}).gain, 0.5, 0);
}

static void an_answer_does_not_depend_on_earlier_ones(void **state) {
    (void)state;
    for (int i = 0; i < 60; i++) {
        const tocsin_route_end sound = {{12, 1, i % 5 ? 2 : 9}, i % 7 ? NULL : "vault"};
        const tocsin_route_end listener = at((float)(i % 9), 1);
        const float openness = i % 4 ? 1 : 0.3F;
        tocsin_paths *fresh;
        tocsin_route expected;
        OK(tocsin_paths_create(&context, bank, &fresh));
        OK(tocsin_paths_set_portal(fresh, "door", openness));
        OK(tocsin_paths_find(fresh, sound, listener, &expected));
        tocsin_paths_destroy(fresh);
        OK(tocsin_paths_set_portal(paths, "door", openness));
        const tocsin_route route = find(sound, listener);
        assert_memory_equal(&route, &expected, offsetof(tocsin_route, apparent_distance) + sizeof(float));
    }
}

static void mistakes_are_refused(void **state) {
    (void)state;
    tocsin_route route;
    tocsin_paths *other;
    assert_int_equal(tocsin_paths_set_portal(paths, "gate", 1), TOCSIN_ERROR_NOT_FOUND);
    assert_contains(watched.text, "no portal \"gate\"");
    assert_false(tocsin_paths_get_portal(paths, NULL, NULL));
    assert_int_equal(tocsin_paths_set_portal(paths, "door", NAN), TOCSIN_ERROR_ARGUMENT);
    assert_int_equal(tocsin_paths_find(paths, at(0, 0), at(INFINITY, 0), &route), TOCSIN_ERROR_ARGUMENT);
    assert_int_equal(tocsin_paths_find(paths, (tocsin_route_end){.room = "attic"}, at(0, 0), &route),
                     TOCSIN_ERROR_NOT_FOUND);
    assert_contains(watched.text, "no room \"attic\"");
    assert_int_equal(tocsin_paths_create(&context, NULL, &other), TOCSIN_ERROR_ARGUMENT);
    for (long i = 1; i <= 4; i++) {
        watched.refuse_allocation = watched.allocations + i;
        assert_int_equal(tocsin_paths_create(&context, bank, &other), TOCSIN_ERROR_MEMORY);
        assert_null(other);
    }
}

static void a_bank_with_no_rooms_is_all_outside(void **state) {
    (void)state;
    tocsin_paths_destroy(paths);
    OK(tocsin_bank_load(&context, NULL, NULL, &bank));
    OK(tocsin_paths_create(&context, bank, &paths));
    tocsin_bank_release(bank);
    const tocsin_route route = find(at(12, 2), (tocsin_route_end){{9, 1, 6}, "outside"});
    assert_string_equal(route.sound_room, "outside");
    assert_true(route.gain == 1 && route.length == 5);
    assert_int_equal(tocsin_paths_get_corners(paths, at(12, 2), at(7, 1), NULL, 0), 0);
}

/* ---- NPCs ---- */

static bool is_blind(void *user, tocsin_npc viewer, tocsin_vec3 from, tocsin_npc seen, tocsin_vec3 to) {
    (void)user, (void)viewer, (void)from, (void)seen, (void)to;
    return false;
}

/* The x of the noise that a guard in the hall goes to, or 0. */
static float investigated(tocsin_paths *by, float hearing, bool are_shots, const tocsin_route_end *noises,
                          size_t count) {
    tocsin_npc_world *world;
    OK(tocsin_npc_world_create(&(tocsin_npc_world_desc){.context = context, .sees = is_blind}, &world));
    OK(tocsin_npc_world_set_paths(world, by));
    tocsin_npc_type type = tocsin_npc_type_defaults();
    type.traits.hearing_range = hearing;
    type.traits.reach = 1;
    tocsin_npc npc;
    OK(tocsin_npc_add(world, &(tocsin_npc_desc){.type = &type, .pose.position = at(7, 1).position}, &npc));
    for (size_t i = 0; i < count; i++) {
        const tocsin_vec3 position = noises[i].position;
        OK(tocsin_npc_add(world, &(tocsin_npc_desc){.pose.position = position}, &npc));
        OK(are_shots ? tocsin_npc_weapon_fired(world, npc)
                     : tocsin_npc_projectile_flies(world, &(tocsin_npc_projectile){npc, position, position, true}));
    }
    const tocsin_npc_intent *intents;
    size_t intent_count;
    OK(tocsin_npc_tick(world, 50, &intents, &intent_count));
    const float x = intents[0].reaction.action == TOCSIN_NPC_INVESTIGATE ? intents[0].reaction.goal.x : 0;
    tocsin_npc_world_destroy(world);
    return x;
}

static void an_npc_hears_through_a_doorway_and_not_through_a_mountain(void **state) {
    (void)state;
    const tocsin_route_end noises[] = {at(12, 2), at(2, 9), at(-21, 1)};
    for (int are_shots = 0; are_shots < 2; are_shots++) {
        OK(tocsin_paths_set_portal(paths, "door", 1));
        assert_near(investigated(paths, 15, are_shots, noises, 1), 12, 0);
        assert_near(investigated(paths, 14, are_shots, noises, 1), 0, 0);
        assert_near(investigated(NULL, 40, are_shots, noises + 2, 1), -21, 0);
        assert_near(investigated(paths, 40, are_shots, noises + 2, 1), 0, 0);
        /* The one in its own room is further, but louder. */
        assert_near(investigated(NULL, 40, are_shots, noises, 3), 12, 0);
        assert_near(investigated(paths, 40, are_shots, noises, 3), 2, 0);
        OK(tocsin_paths_set_portal(paths, "door", 0));
        assert_near(investigated(paths, 40, are_shots, noises, 1), 0, 0);
        assert_near(investigated(paths, 60, are_shots, noises, 1), 12, 0);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_level, close_level)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_shot_is_heard_round_a_door),
        TEST(a_knock_or_a_hit_is_heard_on_both_sides),
        TEST(the_game_may_name_the_rooms),
        TEST(an_answer_does_not_depend_on_earlier_ones),
        TEST(mistakes_are_refused),
        TEST(a_bank_with_no_rooms_is_all_outside),
        TEST(an_npc_hears_through_a_doorway_and_not_through_a_mountain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
