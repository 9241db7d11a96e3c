/* A tick of the NPC library, for two crowds of equal density. */
#include "bench.h"
#include "tocsin/npc.h"

#include <math.h>
#include <stdlib.h>

typedef struct horde {
    tocsin_npc_world *world;
    tocsin_npc *npcs;
    tocsin_npc_pose *poses;
    size_t count;
    uint64_t random;
    size_t in_state[3];
} horde;

/* A chequerboard of rooms. */
static bool sees(void *user, tocsin_npc viewer, tocsin_vec3 from, tocsin_npc seen, tocsin_vec3 to) {
    (void)user, (void)viewer, (void)seen;
    return (int)(from.x / 600) == (int)(to.x / 600) && (int)(from.z / 600) == (int)(to.z / 600);
}

/* One NPC for each square of 300 units, so that about 36 are within an alert one's sight. One in five is neutral. */
static horde gather(size_t count) {
    horde made = {.npcs = bench_allocate(count, sizeof *made.npcs),
                  .poses = bench_allocate(count, sizeof *made.poses),
                  .count = count};
    BENCH_OK(tocsin_npc_world_create(&(tocsin_npc_world_desc){.sees = sees}, &made.world));
    const float side = 300 * sqrtf((float)count);
    for (size_t i = 0; i < count; i++) {
        tocsin_npc_type type = tocsin_npc_type_defaults();
        type.traits.group = i % 5 ? TOCSIN_NPC_MONSTER : TOCSIN_NPC_NEUTRAL;
        made.poses[i].position.x = bench_random(&made.random, 0, side);
        made.poses[i].position.z = bench_random(&made.random, 0, side);
        BENCH_OK(tocsin_npc_add(made.world, &(tocsin_npc_desc){.type = &type, .pose = made.poses[i]}, &made.npcs[i]));
    }
    return made;
}

/* Everyone shifts a little, and one in a hundred fires a rocket. */
static void step(horde *crowd) {
    for (size_t i = 0; i < crowd->count; i++) {
        tocsin_npc_pose pose = crowd->poses[i];
        pose.position.x += bench_random(&crowd->random, -20, 20);
        BENCH_OK(tocsin_npc_move(crowd->world, crowd->npcs[i], &pose));
        if (bench_random(&crowd->random, 0, 100) >= 1)
            continue;
        const tocsin_npc_projectile rocket = {crowd->npcs[i], pose.position, pose.position, false};
        BENCH_OK(tocsin_npc_weapon_fired(crowd->world, crowd->npcs[i]));
        BENCH_OK(tocsin_npc_projectile_flies(crowd->world, &rocket));
    }
    const tocsin_npc_intent *intents;
    size_t count;
    BENCH_OK(tocsin_npc_tick(crowd->world, 50, &intents, &count));
    for (size_t i = 0; i < count; i++)
        crowd->in_state[intents[i].state]++;
}

static double run_round(void *state) {
    horde *crowd = state;
    const double start = bench_now_ns();
    size_t done = 0;
    for (; done < 30000; done += crowd->count)
        step(crowd);
    return (bench_now_ns() - start) / (double)done;
}

static void run_npcs(void) {
    horde crowds[] = {gather(1000), gather(10000)};
    bench_side sides[] = {{run_round, &crowds[0], 0}, {run_round, &crowds[1], 0}};
    bench_race(sides, BENCH_COUNT(sides));
    for (size_t i = 0; i < BENCH_COUNT(crowds); i++) {
        BENCH_REQUIRE(crowds[i].in_state[TOCSIN_NPC_STATE_ALERT] && crowds[i].in_state[TOCSIN_NPC_STATE_ATTACK],
                      "the NPCs did not both search and fight");
        tocsin_npc_world_destroy(crowds[i].world);
        free(crowds[i].npcs);
        free(crowds[i].poses);
    }
    bench_within("tick of 10,000 NPCs", "ns/NPC", sides[1].best_ns, "1,000 NPCs", sides[0].best_ns, 1.5);
}

const bench_workload bench_npcs[] = {{"npcs", "an NPC tick, from 1,000 to 10,000 NPCs at equal density", run_npcs},
                                     {0}};
