/* What choosing rays, and dulling the voices that they find hidden, add to battle. The game's own cost for a ray is
 * left out: these callbacks answer at once. */
#include "crowd.h"

#include "tocsin/tocsin.h"

typedef struct world {
    float answer; /* for what is to the listener's left */
    uint64_t ray_count;
} world;

static float cast(void *user, const tocsin_ray *ray) {
    world *self = user;
    self->ray_count++;
    return ray->to.x < ray->from.x ? self->answer : 0;
}

static double battle_round(void *player) {
    return bench_player_round(player);
}

static void compare(const char *work, uint32_t rays, float answer) {
    bench_crowd_desc desc = bench_battle();
    /* The filter runs, but takes so little away that the level can still be checked. */
    desc.group_attributes = "obstructed_gain='0.98' obstructed_low_pass='16000'";
    bench_stage *stages[] = {bench_stage_open(&desc, false), bench_stage_open(&desc, false)};
    world hidden = {answer, 0};
    BENCH_OK(tocsin_set_ray_callback(stages[0]->players->engine, cast, &hidden, rays));
    bench_side sides[] = {{battle_round, stages[0]->players, 0}, {battle_round, stages[1]->players, 0}};
    bench_race(sides, BENCH_COUNT(sides));
    bench_within(work, "ns/voice/frame", sides[0].best_ns, "without", sides[1].best_ns, 0);
    BENCH_REQUIRE(hidden.ray_count >= desc.voices, "only %llu rays were cast", (unsigned long long)hidden.ray_count);
    for (size_t i = 0; i < BENCH_COUNT(stages); i++) {
        bench_stage_check(stages[i]);
        bench_stage_close(stages[i]);
    }
}

static void obstruction(void) {
    compare("battle, 16 rays an update, all clear", 16, 0);
    compare("battle, 256 rays an update, all clear", 256, 0);
    compare("battle, 16 rays an update, half obstructed", 16, 1);
}

const bench_workload bench_obstruction[] = {
    {"obstruction", "battle with a ray callback", obstruction},
    {0},
};
