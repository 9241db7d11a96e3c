/* What a strategy game pays for its animated units, and for loading a dat. */
#include "bench.h"

#include "tocsin/load.h"
#include "tocsin/space.h"
#include "tocsin/strategy.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TICKS_PER_FRAME = 6, /* animations run at 10 frames a second, in a game of 60 */
    TICKS_PER_ROUND = 12,
    TICK_FRAMES = 735,
    CHANGED_PER_TICK = 10,
};

static const char definitions[] =
    "<audio version='1'><group name='chop'><file>*.wav</file></group>"
    "<group name='blow'><file>0.wav</file><file when='civ=1'>1.wav</file><file when='civ=1'>2.wav</file></group>"
    "<animation name='chop' frames='15' facings='8'><mark frame='10' play='chop'/></animation>"
    "<animation name='fight' frames='15' facings='8'><mark frame='9' play='blow'/><mark frame='11' play='chop'/>"
    "</animation></audio>";

typedef struct army {
    tocsin_engine *engine;
    tocsin_strategy *strategy;
    tocsin_entity *units;
    size_t count, tick, started;
    uint64_t random, next_id;
} army;

/* Every unit is within earshot, and half of them are chopping or fighting. */
static army muster(size_t count) {
    tocsin_strategy_preset preset = tocsin_age_of_kings_preset();
    preset.engine.threads = false;
    army self = {.units = bench_allocate(count, sizeof *self.units), .count = count, .next_id = count};
    BENCH_OK(tocsin_create(&preset.engine, &self.engine));
    BENCH_OK(tocsin_load(self.engine, bench_folder()));
    bench_preload(self.engine);
    BENCH_OK(tocsin_strategy_create(self.engine, &preset.strategy, &self.strategy));
    tocsin_listener listener = tocsin_listener_defaults();
    listener.view.width = 1920;
    listener.view.height = 1080;
    BENCH_OK(tocsin_set_listener(self.engine, 0, &listener));
    static const char *const names[] = {"stand", "walk", "chop", "fight"};
    for (size_t i = 0; i < count; i++) {
        const char *name = names[(size_t)bench_random(&self.random, 0, 3.999F)];
        self.units[i] = (tocsin_entity){
            .id = i,
            .animation = tocsin_animator_find(tocsin_strategy_animator(self.strategy), name),
            .position = {bench_random(&self.random, -1300, 1300), bench_random(&self.random, -700, 700), 0},
            .facing = (uint32_t)i,
            .conditions = i % 3 ? "civ=1" : "civ=2"};
    }
    return self;
}

static double army_round(void *state) {
    army *self = state;
    static float samples[2 * TICK_FRAMES];
    double spent_ns = 0;
    for (int tick = 0; tick < TICKS_PER_ROUND; tick++, self->tick++) {
        for (int i = 0; i < CHANGED_PER_TICK; i++) /* some leave the view, and others enter it */
            self->units[(size_t)bench_random(&self->random, 0, (float)(self->count - 1))].id = self->next_id++;
        for (size_t i = 0; i < self->count; i++)
            self->units[i].frame =
                (uint32_t)((self->tick + (self->units[i].id * 2654435761U >> 8)) / TICKS_PER_FRAME % 15);
        const double start_ns = bench_now_ns();
        BENCH_OK(tocsin_strategy_update(self->strategy, self->units, self->count));
        tocsin_update(self->engine);
        spent_ns += bench_now_ns() - start_ns;
        size_t count = 0;
        const tocsin_event *events = tocsin_get_events(self->engine, &count);
        for (size_t i = 0; i < count; i++)
            self->started += events[i].kind == TOCSIN_EVENT_START;
        tocsin_render(self->engine, samples, TICK_FRAMES);
    }
    return spent_ns / TICKS_PER_ROUND / (double)self->count;
}

static void units(void) {
    static int16_t samples[8000];
    for (size_t i = 0; i < BENCH_COUNT(samples); i++)
        samples[i] = (int16_t)(3000 * sin(0.2 * (double)i));
    size_t bytes = 0;
    uint8_t *wav = bench_wav(22050, 1, samples, BENCH_COUNT(samples), &bytes);
    for (int i = 0; i < 3; i++)
        bench_write(bench_text("%d.wav", i), wav, bytes);
    free(wav);
    bench_write("audio.xml", definitions, strlen(definitions));
    army armies[] = {muster(10000), muster(100000)};
    bench_side sides[] = {{army_round, &armies[0], 0}, {army_round, &armies[1], 0}};
    bench_race(sides, BENCH_COUNT(sides));
    for (size_t i = 0; i < BENCH_COUNT(armies); i++) {
        BENCH_REQUIRE(armies[i].started >= 3, "the units made no sound");
        bench_at_most(bench_text("%zu animated units, each a frame", armies[i].count), "ns", sides[i].best_ns, 20);
        tocsin_strategy_destroy(armies[i].strategy);
        tocsin_destroy(armies[i].engine);
        free(armies[i].units);
    }
}

#ifdef TOCSIN_HAVE_ZLIB
#include "genie/writer.h"

#define ZLIB_CONST
#include <zlib.h>

enum {
    MOST_DAT_BYTES = 16 << 20
};

typedef struct dat_file {
    char path[1024];
    uint8_t *packed, *inflated;
    size_t bytes;
} dat_file;

/* From memory into memory that is already there: nothing but the inflate. */
static double inflate_round(void *state) {
    const dat_file *dat = state;
    const double start_ns = bench_now_ns();
    z_stream zlib = {
        .next_in = dat->packed, .avail_in = (uInt)dat->bytes, .next_out = dat->inflated, .avail_out = MOST_DAT_BYTES};
    BENCH_REQUIRE(inflateInit2(&zlib, -MAX_WBITS) == Z_OK && inflate(&zlib, Z_FINISH) == Z_STREAM_END, "no inflate");
    inflateEnd(&zlib);
    return bench_now_ns() - start_ns;
}

static double load_round(void *state) {
    const dat_file *dat = state;
    tocsin_bank *bank = NULL;
    const double start_ns = bench_now_ns();
    BENCH_OK(tocsin_bank_load(NULL, NULL, &(tocsin_source_desc){.path = dat->path}, &bank));
    const double spent_ns = bench_now_ns() - start_ns;
    tocsin_bank_release(bank);
    return spent_ns;
}

static void race_dat(const char *work, const char *path) {
    dat_file dat = {.packed = bench_allocate(MOST_DAT_BYTES, 1), .inflated = bench_allocate(MOST_DAT_BYTES, 1)};
    snprintf(dat.path, sizeof dat.path, "%s", path);
    FILE *file = fopen(path, "rb");
    BENCH_REQUIRE(file, "could not open %s", path);
    dat.bytes = fread(dat.packed, 1, MOST_DAT_BYTES, file);
    fclose(file);
    bench_side sides[] = {{load_round, &dat, 0}, {inflate_round, &dat, 0}};
    bench_race(sides, BENCH_COUNT(sides));
    bench_within(work, "ms", sides[0].best_ns / 1e6, "inflate", sides[1].best_ns / 1e6, 1.3);
    free(dat.packed);
    free(dat.inflated);
}

/* As many of each thing as The Conquerors has. */
static const char *generate_dat(void) {
    static dat_item items[1730];
    static dat_graphic graphics[7014];
    static dat_unit unit_types[680];
    for (int i = 0; i < (int)BENCH_COUNT(items); i++)
        items[i] = (dat_item){i * 506 / 1730, 5000 + i, 25, i % 2 ? 1 + i % 18 : 0, NULL};
    for (int i = 0; i < (int)BENCH_COUNT(graphics); i++) {
        graphics[i] = (dat_graphic){.id = i, .sound = i % 7 == 0 ? 1 + i % 500 : 0, .frames = 15, .angles = 8};
        graphics[i].cues[0][1] = i % 35 == 1 ? 1 + i % 500 : 0;
        for (int k = 0; k < (i % 28 == 2 ? 8 : 2); k++)
            graphics[i].deltas[k] = i % 28 == 2 ? 7 + k % 4 * 7 : 3;
    }
    graphics[3].deltas[0] = 0;
    for (int i = 0; i < (int)BENCH_COUNT(unit_types); i++) {
        const int sound = 1 + i % 500, type = i % 10 < 4 ? 70 : i % 10 < 7 ? 80 : 60;
        unit_types[i] = (dat_unit){i, type, .select = sound, .placed = sound};
        if (type == 70)
            unit_types[i].move = unit_types[i].attack = unit_types[i].trained = sound;
    }
    const dat_bytes dat = dat_write(&(dat_desc){41, 19, 1, items, BENCH_COUNT(items), graphics, BENCH_COUNT(graphics),
                                                unit_types, BENCH_COUNT(unit_types)});
    size_t bytes = 0;
    uint8_t *packed = dat_deflate(dat.data, dat.count, &bytes);
    const char *path = bench_write("generated.dat", packed, bytes);
    free(packed);
    free(dat.data);
    return path;
}

static void dat(void) {
    const char *corpus = getenv("TOCSIN_CORPUS");
    race_dat("load a generated dat", generate_dat());
    if (!corpus) {
        bench_skip("load the games' own dats", "TOCSIN_CORPUS is not set");
        return;
    }
    race_dat("load Age of Kings' dat", bench_text("%s/age-of-kings/aok-2.0a.dat", corpus));
    race_dat("load The Conquerors' dat", bench_text("%s/age-of-kings/tc-1.0c.dat", corpus));
}
#else
static void dat(void) {
    bench_skip("load a dat", "this build lacks zlib");
}
#endif

const bench_workload bench_strategy[] = {
    {"units", "animated units, with their plays and the update", units},
    {"dat", "loading a Genie dat, against its bare inflate", dat},
    {0},
};
