/* What it costs to search a level with no engine, and to ask how a sound reaches each of many listeners. */
#include "bench.h"

#include "tocsin/npc.h"
#include "tocsin/rooms.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    NAME_BYTES = 16,
    SHOTS = 50,
    LISTENERS = 256,
};

#define SIDE 8.0F

typedef struct level {
    tocsin_paths *paths;
    tocsin_route_end shot;
    tocsin_route_end listeners[2][LISTENERS]; /* out of the search's reach, and in other rooms within it */
} level;

/* Rooms in a square, each with a door somewhere in its east wall and one in its south wall. In a town there are streets
 * between them, so that every door leads outside. */
static tocsin_paths *make_paths(size_t columns, bool is_town) {
    const size_t count = columns * columns;
    tocsin_room_desc *rooms = bench_allocate(count, sizeof *rooms);
    tocsin_portal_desc *portals = bench_allocate(2 * count, sizeof *portals);
    tocsin_turned_box *boxes = bench_allocate(count, sizeof *boxes);
    char(*names)[NAME_BYTES] = bench_allocate(2 * count, sizeof *names);
    const float size = is_town ? 5 : SIDE;
    uint64_t random = 1;
    for (size_t i = 0; i < count; i++) {
        const size_t row = i / columns;
        const float x = (float)(i % columns) * SIDE, z = (float)row * SIDE;
        boxes[i] = (tocsin_turned_box){.corner = {x, 0, z}, .opposite = {x + size, 3, z + size}};
        for (size_t k = 2 * i; k < 2 * i + 2; k++) {
            const float along = bench_random(&random, 0.5F, size - 2);
            snprintf(names[k], NAME_BYTES, "n%u", (unsigned)k);
            portals[k] = tocsin_portal_defaults();
            portals[k].name = names[k];
            portals[k].box.corner = (tocsin_vec3){x + (k % 2 ? along : size), 0, z + (k % 2 ? size : along)};
            portals[k].box.opposite =
                (tocsin_vec3){x + (k % 2 ? along + 1.5F : size), 2, z + (k % 2 ? size : along + 1.5F)};
        }
        rooms[i] = tocsin_room_defaults();
        rooms[i].name = names[2 * i];
        rooms[i].boxes = &boxes[i];
        rooms[i].box_count = 1;
    }
    tocsin_level_desc desc = tocsin_level_defaults();
    desc.rooms = rooms;
    desc.room_count = count;
    desc.portals = portals;
    desc.portal_count = 2 * count;
    tocsin_bank *bank;
    tocsin_paths *paths;
    BENCH_OK(tocsin_bank_define_level(NULL, NULL, "level", &desc, &bank));
    BENCH_OK(tocsin_paths_create(NULL, bank, &paths));
    tocsin_bank_release(bank);
    free(rooms);
    free(portals);
    free(boxes);
    free((void *)names);
    return paths;
}

static level *make_level(size_t columns, bool is_town) {
    level *it = bench_allocate(1, sizeof *it);
    it->paths = make_paths(columns, is_town);
    it->shot.position = (tocsin_vec3){16 * SIDE + 2, 1.5F, 16 * SIDE + 2};
    uint64_t random = 2;
    for (size_t counts[2] = {0}; counts[0] + counts[1] < 2 * (size_t)LISTENERS;) {
        const float x = bench_random(&random, 0, 32 * SIDE), z = bench_random(&random, 0, 32 * SIDE);
        const tocsin_route_end listener = {.position = {x, 1.5F, z}};
        tocsin_route route;
        BENCH_OK(tocsin_paths_find(it->paths, it->shot, listener, &route));
        const bool is_reached = route.gain > 0;
        if (route.listener_room != route.sound_room && counts[is_reached] < LISTENERS)
            it->listeners[is_reached][counts[is_reached]++] = listener;
    }
    return it;
}

static double search(void *state) {
    const level *it = state;
    tocsin_route_end shot = it->shot;
    tocsin_route route;
    const double start_ns = bench_now_ns();
    for (int i = 0; i < SHOTS; i++) {
        shot.position.x += 0.04F;
        BENCH_OK(tocsin_paths_find(it->paths, shot, it->listeners[0][0], &route));
    }
    return (bench_now_ns() - start_ns) / SHOTS;
}

static double ask(const level *it, bool is_reached) {
    tocsin_route route;
    BENCH_OK(tocsin_paths_find(it->paths, it->shot, it->listeners[0][0], &route));
    const double start_ns = bench_now_ns();
    for (int i = 0; i < 8 * LISTENERS; i++)
        BENCH_OK(tocsin_paths_find(it->paths, it->shot, it->listeners[is_reached][i % LISTENERS], &route));
    return (bench_now_ns() - start_ns) / (8 * LISTENERS);
}

static double ask_out_of_reach(void *state) {
    return ask(state, false);
}

static double ask_within_reach(void *state) {
    return ask(state, true);
}

static void paths_asked(void) {
    for (int is_town = 0; is_town < 2; is_town++) {
        level *small = make_level(32, is_town), *large = make_level(101, is_town);
        bench_side sides[] = {{.round = search, .state = small},
                              {.round = search, .state = large},
                              {.round = ask_out_of_reach, .state = small},
                              {.round = ask_within_reach, .state = small}};
        bench_race(sides, BENCH_COUNT(sides));
        const char *kind = is_town ? "houses" : "rooms";
        bench_at_most(bench_text("a search of 1,024 %s", kind), "us", sides[0].best_ns / 1e3, 0);
        bench_within(bench_text("a search of 10,201 %s", kind), "us", sides[1].best_ns / 1e3, "1,024",
                     sides[0].best_ns / 1e3, 1.5);
        bench_at_most(bench_text("a path out of reach, among %s", kind), "ns", sides[2].best_ns, 0);
        bench_at_most(bench_text("a path within reach, among %s", kind), "ns", sides[3].best_ns, 0);
    }
}

typedef struct garrison {
    tocsin_npc_world *world;
    tocsin_npc player;
    tocsin_npc_pose pose;
} garrison;

static bool is_blind(void *user, tocsin_npc viewer, tocsin_vec3 from, tocsin_npc seen, tocsin_vec3 to) {
    (void)user, (void)viewer, (void)from, (void)seen, (void)to;
    return false;
}

static garrison make_garrison(const level *it, tocsin_paths *paths) {
    garrison made = {.pose.position = it->shot.position};
    BENCH_OK(tocsin_npc_world_create(&(tocsin_npc_world_desc){.sees = is_blind}, &made.world));
    BENCH_OK(tocsin_npc_world_set_paths(made.world, paths));
    const tocsin_npc_type type = tocsin_npc_type_defaults();
    for (size_t i = 0; i < LISTENERS; i++)
        BENCH_OK(tocsin_npc_add(made.world,
                                &(tocsin_npc_desc){.type = &type, .pose.position = it->listeners[i % 2][i].position},
                                &made.player));
    BENCH_OK(tocsin_npc_add(made.world, &(tocsin_npc_desc){.pose = made.pose}, &made.player));
    return made;
}

static double fire(void *state) {
    const garrison *it = state;
    tocsin_npc_pose pose = it->pose;
    const tocsin_npc_intent *intents = NULL;
    size_t count = 0, heard = 0;
    const double start_ns = bench_now_ns();
    for (int i = 0; i < SHOTS; i++) {
        pose.position.x += 0.04F;
        BENCH_OK(tocsin_npc_move(it->world, it->player, &pose));
        BENCH_OK(tocsin_npc_weapon_fired(it->world, it->player));
        BENCH_OK(tocsin_npc_tick(it->world, 50, &intents, &count));
    }
    const double ns = bench_now_ns() - start_ns;
    for (size_t i = 0; i < count; i++)
        heard += intents[i].state == TOCSIN_NPC_STATE_ALERT;
    BENCH_REQUIRE(heard > LISTENERS / 8, "only %u NPCs heard the shots", (unsigned)heard);
    return ns / SHOTS;
}

static void paths_npcs(void) {
    const level *it = make_level(32, false);
    garrison with = make_garrison(it, it->paths), without = make_garrison(it, NULL);
    bench_side sides[] = {{.round = fire, .state = &with}, {.round = fire, .state = &without}};
    bench_race(sides, BENCH_COUNT(sides));
    bench_within("a tick of 256 NPCs and a shot, among 1,024 rooms", "us", sides[0].best_ns / 1e3, "with no paths",
                 sides[1].best_ns / 1e3, 0);
}

const bench_workload bench_paths[] = {
    {"paths_asked", "searches of a level with no engine, and the paths to listeners", paths_asked},
    {"paths_npcs", "NPCs that hear a shot through a level", paths_npcs},
    {0},
};
