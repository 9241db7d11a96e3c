/* What it costs to load a level, to change something beside it, and to play its rooms' ambiences. */
#include "bench.h"

#include "tocsin/tocsin.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    COLUMNS = 40,
    ROOMS = 1000,
    NAME_BYTES = 16,
    XML_BYTES_A_ROOM = 320,
    VOICES = 256,
    BLOCK_FRAMES = 512,
    BLOCKS = 64,
};

#define SIDE 8.3F

/* Rooms in rows, each with a door to the east and one to the south. */
typedef struct grid {
    tocsin_engine *engine;
    char path[512];
    tocsin_level_desc desc;
    float walked;
} grid;

static tocsin_turned_box box_of(size_t room, float x, float z, float width, float height, float depth) {
    const size_t row = room / COLUMNS;
    const tocsin_vec3 corner = {(float)(room % COLUMNS) * SIDE + x, 0, (float)row * SIDE + z};
    return (tocsin_turned_box){.corner = corner, .opposite = {corner.x + width, height, corner.z + depth}};
}

static char *print_box(char *end, const char *element, const char *name, tocsin_turned_box box) {
    return end + sprintf(end, "<%s name='%s' box='%g %g %g %g %g %g'", element, name, box.corner.x, box.corner.y,
                         box.corner.z, box.opposite.x, box.opposite.y, box.opposite.z);
}

/* What it allocates lasts as long as the workload's process. */
static grid make_grid(size_t count, const char *ambience) {
    tocsin_room_desc *rooms = bench_allocate(count, sizeof *rooms);
    tocsin_portal_desc *portals = bench_allocate(2 * count, sizeof *portals);
    tocsin_turned_box *boxes = bench_allocate(count, sizeof *boxes);
    char(*names)[NAME_BYTES] = bench_allocate(3 * count, sizeof *names);
    char *xml = bench_allocate(count, XML_BYTES_A_ROOM), *end = xml + sprintf(xml, "<audio>\n");
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 3 * i; k < 3 * i + 3; k++)
            snprintf(names[k], NAME_BYTES, "%s%u", k == 3 * i ? "room" : "door", (unsigned)k);
        boxes[i] = box_of(i, 0, 0, SIDE, 3, SIDE);
        rooms[i] = tocsin_room_defaults();
        rooms[i].name = names[3 * i];
        rooms[i].boxes = &boxes[i];
        rooms[i].box_count = 1;
        rooms[i].ambience = ambience;
        end = print_box(end, "room", rooms[i].name, boxes[i]);
        end += sprintf(end, " ambience='%s'/>\n", ambience);
        for (size_t k = 0; k < 2; k++) {
            tocsin_portal_desc *door = &portals[2 * i + k];
            *door = tocsin_portal_defaults();
            door->name = names[3 * i + 1 + k];
            door->box = k ? box_of(i, 3, SIDE - 0.1F, 2, 2.2F, 0.2F) : box_of(i, SIDE - 0.1F, 3, 0.2F, 2.2F, 2);
            end = print_box(end, "portal", door->name, door->box);
            end += sprintf(end, "/>\n");
        }
    }
    sprintf(end, "</audio>\n");
    grid made = {.engine = bench_create_unthreaded(), .desc = tocsin_level_defaults()};
    made.desc.rooms = rooms;
    made.desc.room_count = count;
    made.desc.portals = portals;
    made.desc.portal_count = 2 * count;
    snprintf(made.path, sizeof made.path, "%s",
             bench_write_text(bench_text("%s%u.xml", ambience, (unsigned)count), xml));
    free(xml);
    BENCH_OK(tocsin_load(made.engine, bench_write_noise("air.wav", 44100)));
    return made;
}

static double finish_load(const grid *it, double start_ns) {
    const double ns = bench_now_ns() - start_ns;
    BENCH_REQUIRE(tocsin_get_portal(it->engine, it->desc.portals[it->desc.portal_count - 1].name, NULL),
                  "the last portal is missing");
    BENCH_OK(tocsin_unload(it->engine, it->path));
    return ns;
}

static double load_xml(void *state) {
    const grid *it = state;
    const double start_ns = bench_now_ns();
    BENCH_OK(tocsin_load(it->engine, it->path));
    return finish_load(it, start_ns);
}

static double load_structs(void *state) {
    const grid *it = state;
    const double start_ns = bench_now_ns();
    BENCH_OK(tocsin_define_level(it->engine, it->path, &it->desc));
    return finish_load(it, start_ns);
}

static double define_group(void *state) {
    const grid *it = state;
    const double start_ns = bench_now_ns();
    for (int i = 0; i < BLOCKS; i++)
        BENCH_OK(tocsin_define(it->engine, "more", "<group name='more'><file>air</file></group>"));
    return (bench_now_ns() - start_ns) / BLOCKS;
}

static void level_loading(void) {
    grid small = make_grid(ROOMS, "air"), large = make_grid(10 * (size_t)ROOMS, "air");
    bench_side loads[] = {{load_xml, &small, 0}, {load_structs, &small, 0}, {load_xml, &large, 0}};
    bench_race(loads, BENCH_COUNT(loads));
    bench_at_most("load 1,000 rooms and 2,000 portals", "ms", loads[0].best_ns / 1e6, 20);
    bench_at_most("the same from structs", "ms", loads[1].best_ns / 1e6, 20);
    bench_within("load ten times that level", "ms", loads[2].best_ns / 1e6, "1,000 rooms", loads[0].best_ns / 1e6, 0);
    BENCH_OK(tocsin_load(large.engine, large.path));
    bench_side defines[] = {{define_group, &large, 0}, {define_group, &small, 0}};
    bench_race(defines, BENCH_COUNT(defines));
    bench_within("define a group beside 10,000 rooms", "us", defines[0].best_ns / 1e3, "beside none",
                 defines[1].best_ns / 1e3, 0);
    tocsin_destroy(small.engine);
    tocsin_destroy(large.engine);
}

/* To and fro along the third row, through its doors. */
static double walk(void *state) {
    static float out[2 * BLOCK_FRAMES];
    grid *it = state;
    tocsin_listener listener = tocsin_listener_defaults();
    const double start_ns = bench_now_ns();
    for (int i = 0; i < BLOCKS; i++) {
        it->walked = it->walked < 100 ? it->walked + 0.04F : -100;
        listener.position = (tocsin_vec3){20 + (it->walked < 0 ? -it->walked : it->walked), 1.7F, 2 * SIDE + 4};
        BENCH_OK(tocsin_set_listener(it->engine, 0, &listener));
        tocsin_update(it->engine);
        tocsin_render(it->engine, out, BLOCK_FRAMES);
    }
    return (bench_now_ns() - start_ns) / BLOCKS;
}

static void ambiences(void) {
    grid grids[] = {make_grid(ROOMS, "air"), make_grid(ROOMS, "none"), make_grid(10 * (size_t)ROOMS, "air")};
    bench_side sides[BENCH_COUNT(grids)];
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.properties = "looping=yes";
    desc.gain = 0.01F;
    for (size_t i = 0; i < BENCH_COUNT(grids); i++) {
        BENCH_OK(tocsin_load(grids[i].engine, grids[i].path));
        for (int k = 0; k < VOICES; k++)
            BENCH_REQUIRE(tocsin_play(grids[i].engine, "air", &desc).id, "a play was refused");
        sides[i] = (bench_side){walk, &grids[i], 0};
    }
    bench_race(sides, BENCH_COUNT(sides));
    BENCH_REQUIRE(tocsin_list_sounds(grids[0].engine, tocsin_on_bus("master"), NULL, 0) > VOICES, "no ambience plays");
    bench_within("256 voices, and an ambience in each of 1,000 rooms", "us/block", sides[0].best_ns / 1e3, "in none",
                 sides[1].best_ns / 1e3, 0);
    bench_within("the same in 10,000 rooms", "us/block", sides[2].best_ns / 1e3, "in 1,000", sides[0].best_ns / 1e3, 0);
    for (size_t i = 0; i < BENCH_COUNT(grids); i++)
        tocsin_destroy(grids[i].engine);
}

const bench_workload bench_levels[] = {
    {"level_loading", "a level of rooms and portals, from XML and from structs", level_loading},
    {"ambiences", "a walk through rooms that each have an ambience", ambiences},
    {0},
};
