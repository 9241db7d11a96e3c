/* A large level: a grid of rooms with a door in every wall, moving emitters, a walking listener and doors that swing.
 */
#include "crowd.h"

#include "tocsin/tocsin.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ROOM_SIZE 8.0F
#define WALK_SPEED 4.0F

enum {
    EMITTERS = 2000,
    /* 1,000 rooms, which with the 65 doors in two outer walls have 2,000. */
    COLUMNS = 40,
    ROWS = 25,
    UPDATE_FRAMES = BENCH_RATE_HZ / 60,
    UPDATES_IN_SWING = 15,
    /* The listener's walk crosses four rooms and comes back. */
    ROUND_UPDATES = 960,
};

typedef struct level {
    int columns, rows;
    int shut_in_eight; /* of the doors */
    int walked_row;
    bench_stage *stage;
    int64_t updates;
    double update_ns, real_voices; /* the least mean of a round; and the mean of the last */
} level;

static char *write_level(const level *grid) {
    char *text = NULL;
    size_t bytes = 0;
    FILE *xml = open_memstream(&text, &bytes);
    BENCH_REQUIRE(xml, "no memory for a level");
    uint64_t random = 1;
    for (int row = 0; row < grid->rows; row++) {
        for (int column = 0; column < grid->columns; column++) {
            const float x = (float)column * ROOM_SIZE, z = (float)row * ROOM_SIZE, middle = ROOM_SIZE / 2;
            /* The doors are not in line, so that most ways bend. Those that the listener walks through are. */
            const float west = row == grid->walked_row ? middle : bench_random(&random, 1, ROOM_SIZE - 1);
            const float north = bench_random(&random, 1, ROOM_SIZE - 1);
            fprintf(xml, "<room name='room_%d_%d' box='%g 0 %g %g 3 %g'/>\n", column, row, x, z, x + ROOM_SIZE,
                    z + ROOM_SIZE);
            fprintf(xml, "<portal name='west_%d_%d' box='%g 0 %g %g 2.2 %g' open='%d'/>\n", column, row, x - 0.1,
                    z + west - 0.7, x + 0.1, z + west + 0.7,
                    row == grid->walked_row || bench_random(&random, 0, 8) >= (float)grid->shut_in_eight);
            fprintf(xml, "<portal name='north_%d_%d' box='%g 0 %g %g 2.2 %g' open='%d'/>\n", column, row,
                    x + north - 0.7, z - 0.1, x + north + 0.7, z + 0.1,
                    bench_random(&random, 0, 8) >= (float)grid->shut_in_eight);
        }
    }
    BENCH_REQUIRE(fclose(xml) == 0, "no memory for a level");
    return text;
}

/* Whatever the level's size, the emitters are in its first 1,000 rooms. With no rooms they are there too. */
static void open_level(level *grid) {
    char *xml = write_level(grid);
    bench_crowd_desc desc = bench_battle();
    desc.emitters = EMITTERS;
    desc.block_frames = desc.update_frames = UPDATE_FRAMES;
    desc.xml = xml;
    grid->stage = bench_stage_open(&desc, false);
    grid->update_ns = INFINITY;
    free(xml);
    uint64_t random = 2;
    for (size_t i = 0; i < EMITTERS; i++)
        grid->stage->crowd.homes[i] =
            (tocsin_vec3){bench_random(&random, 0, COLUMNS * ROOM_SIZE), 1, bench_random(&random, 0, ROWS * ROOM_SIZE)};
}

static void walk(level *grid) {
    tocsin_engine *engine = grid->stage->players->engine;
    const int64_t step = llabs(grid->updates % ROUND_UPDATES - ROUND_UPDATES / 2);
    tocsin_listener listener = tocsin_listener_defaults();
    listener.position = (tocsin_vec3){COLUMNS * ROOM_SIZE / 2 + (float)step * WALK_SPEED / 60, 1.7F,
                                      ((float)grid->walked_row + 0.5F) * ROOM_SIZE};
    listener.forward = (tocsin_vec3){1, 0, sinf((float)step / 40)};
    BENCH_OK(tocsin_set_listener(engine, 0, &listener));
    if (grid->rows && grid->updates % UPDATES_IN_SWING == 0) {
        const int64_t swing = grid->updates / UPDATES_IN_SWING;
        BENCH_OK(tocsin_set_portal(
            engine, bench_text("north_%d_%d", COLUMNS / 2 + (int)(swing / 4 % 4), grid->walked_row + (int)(swing % 2)),
            (float)(swing / 2 % 2)));
    }
    grid->updates++;
}

/* Nanoseconds for each frame and each of battle's voices, as battle counts. */
static double level_round(void *state) {
    level *grid = state;
    bench_player *player = grid->stage->players;
    double update_ns = 0, power = 0;
    const double start_ns = bench_now_ns();
    for (int i = 0; i < ROUND_UPDATES; i++) {
        bench_player_move(player);
        const double update_start_ns = bench_now_ns();
        walk(grid);
        bench_player_commit(player);
        update_ns += bench_now_ns() - update_start_ns;
        bench_player_render(player);
        power += player->out[0] * player->out[0];
    }
    const double spent_ns = bench_now_ns() - start_ns;
    BENCH_REQUIRE(power > 1e-3, "the level is silent");
    grid->update_ns = fmin(grid->update_ns, update_ns / ROUND_UPDATES);
    grid->real_voices = tocsin_get_stats(player->engine).real_voices;
    return spent_ns / ROUND_UPDATES / UPDATE_FRAMES / player->crowd->desc.voices;
}

static double load_round(void *state) {
    tocsin_engine *engine = bench_create_unthreaded();
    const double start_ns = bench_now_ns();
    BENCH_OK(tocsin_load(engine, state));
    tocsin_update(engine);
    const double spent_ns = bench_now_ns() - start_ns;
    BENCH_OK(tocsin_set_portal(engine, "west_1_1", 0));
    tocsin_destroy(engine);
    return spent_ns;
}

static double load_ms(const level *grid, const char *folder) {
    char path[512], *rooms = write_level(grid), *xml = bench_allocate(strlen(rooms) + 64, 1);
    snprintf(path, sizeof path, "%s", bench_make_folder(folder));
    sprintf(xml, "<audio version='1'>\n%s</audio>\n", rooms);
    bench_write_text(bench_text("%s/level.xml", folder), xml);
    free(rooms);
    free(xml);
    bench_side side = {load_round, path, 0};
    bench_race(&side, 1);
    return side.best_ns / 1e6;
}

static void rooms(void) {
    level grids[] = {{.columns = COLUMNS, .rows = ROWS, .shut_in_eight = 2, .walked_row = ROWS / 2},
                     {.columns = COLUMNS, .rows = ROWS, .walked_row = ROWS / 2},
                     {.columns = COLUMNS, .rows = 10 * ROWS, .shut_in_eight = 2, .walked_row = ROWS / 2},
                     {.walked_row = ROWS / 2},
                     {.columns = COLUMNS, .rows = ROWS, .shut_in_eight = 2, .walked_row = 1}};
    const level *usual = &grids[0], *open = &grids[1], *large = &grids[2], *none = &grids[3], *edge = &grids[4];
    const bench_crowd_desc battle = bench_battle();
    bench_stage *stage = bench_stage_open(&battle, false);
    bench_side sides[BENCH_COUNT(grids) + 1] = {[BENCH_COUNT(grids)] = {bench_player_round, stage->players, 0}};
    for (size_t i = 0; i < BENCH_COUNT(grids); i++) {
        open_level(&grids[i]);
        sides[i] = (bench_side){level_round, &grids[i], 0};
    }
    bench_race(sides, BENCH_COUNT(sides));
    const double battle_ns = sides[BENCH_COUNT(grids)].best_ns;
    bench_at_most("1,000 rooms: added to an update", "ms", (usual->update_ns - none->update_ns) / 1e6, 0.2);
    bench_at_most("the same with every door open", "ms", (open->update_ns - none->update_ns) / 1e6, 0.2);
    bench_at_most("the same beside the doors to the outside", "ms", (edge->update_ns - none->update_ns) / 1e6, 0.2);
    bench_within("1,000 rooms: the whole", "ns/voice/frame", sides[0].best_ns, "battle", battle_ns, 2);
    bench_within("the same with every door open", "ns/voice/frame", sides[1].best_ns, "battle", battle_ns, 2);
    bench_within("the same beside the doors to the outside", "ns/voice/frame", sides[4].best_ns, "battle", battle_ns,
                 2);
    bench_within("10,000 rooms: the whole", "ns/voice/frame", sides[2].best_ns, "1,000 rooms", sides[0].best_ns, 1.05);
    printf("  %.0f, %.0f and %.0f voices are mixed; with no rooms %.0f, and an update takes %.3f ms\n",
           usual->real_voices, open->real_voices, large->real_voices, none->real_voices, none->update_ns / 1e6);
    for (size_t i = 0; i < BENCH_COUNT(grids); i++)
        bench_stage_close(grids[i].stage);
    bench_stage_close(stage);
    bench_at_most("loading 1,000 rooms", "ms", load_ms(usual, "usual"), 20);
    bench_at_most("loading 10,000 rooms", "ms", load_ms(large, "large"), 0);
}

const bench_workload bench_rooms[] = {
    {"rooms", "1,000 rooms and 2,000 portals, with 2,000 moving emitters, a walking listener and doors that swing",
     rooms},
    {0},
};
