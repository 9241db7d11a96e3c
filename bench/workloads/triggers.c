/* What `first`, `on_stop`, `offset`, `max_wait` and paths with keys cost, each beside the same work without it. */
#include "bench.h"

#include "tocsin/tocsin.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    VOICES = 256,
    BLOCK_FRAMES = 512,
    LINES = 5000,
    LANGUAGES = 10,
};

typedef struct game {
    tocsin_engine *engine;
    const char *name;
    bool has_lines; /* each play names one in its conditions */
    int blocks;     /* between the plays and the stops */
    tocsin_conditions_id lines[VOICES];
} game;

static void step(tocsin_engine *engine) {
    static float out[2 * BLOCK_FRAMES];
    tocsin_update(engine);
    tocsin_render(engine, out, BLOCK_FRAMES);
}

/* From 256 plays until all have ended. */
static double round_of_plays(void *state) {
    const game *it = state;
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.gain = 0.01F;
    const double start_ns = bench_now_ns();
    for (int i = 0; i < VOICES; i++) {
        desc.conditions_id = it->lines[i];
        BENCH_REQUIRE(tocsin_play(it->engine, it->name, &desc).id, "\"%s\" was refused", it->name);
    }
    for (int i = 0; i < it->blocks; i++)
        step(it->engine);
    BENCH_OK(tocsin_stop(it->engine, tocsin_on_bus("master"), 0, TOCSIN_NOW));
    for (int i = 0; i < 4; i++)
        step(it->engine);
    const double ns = (bench_now_ns() - start_ns) / VOICES;
    BENCH_REQUIRE(!tocsin_get_stats(it->engine).sounds, "\"%s\" has not ended", it->name);
    return ns;
}

static void add_sound(tocsin_engine *engine, const char *name, size_t frames) {
    static int16_t samples[BENCH_RATE_HZ];
    uint64_t random = 1;
    for (size_t i = 0; i < frames; i++)
        samples[i] = (int16_t)bench_random(&random, -8000, 8000);
    tocsin_sound_desc desc = tocsin_sound_defaults();
    desc.data = samples;
    desc.bytes = frames * sizeof *samples;
    desc.format = TOCSIN_DATA_S16;
    desc.rate_hz = BENCH_RATE_HZ;
    desc.channels = 1;
    BENCH_OK(tocsin_add_sound(engine, name, &desc));
}

static void compare(const char *work, game with, const char *other_work, const char *other_name) {
    for (int i = 0; with.has_lines && i < VOICES; i++)
        with.lines[i] = tocsin_find_conditions(with.engine, bench_text("line=line%d", i * (LINES / VOICES)));
    game without = with;
    without.name = other_name;
    bench_side sides[] = {{round_of_plays, &with, 0}, {round_of_plays, &without, 0}};
    bench_race(sides, BENCH_COUNT(sides));
    bench_within(work, "ns/sound", sides[0].best_ns, other_work, sides[1].best_ns, 0);
}

static void triggers(void) {
    tocsin_engine *engine = bench_create_unthreaded();
    add_sound(engine, "short", 1024);
    add_sound(engine, "long", BENCH_RATE_HZ);
    BENCH_OK(tocsin_define(
        engine, "triggers",
        "<audio><group name='every' looping='yes' every='0.02'><file>short</file></group>"
        "<group name='gun' looping='yes' every='0.02' first='0' on_stop='finish'><file>short</file></group>"
        "<group name='loop' looping='yes'><file>short</file></group>"
        "<group name='finishing' looping='yes' on_stop='finish'><file>short</file></group>"
        "<group name='river' looping='yes' offset='0..1'><file>long</file></group>"
        "<group name='brook' looping='yes'><file>long</file></group>"
        "<group name='patient' limit='1' when_full='queue'><file>long</file></group>"
        "<group name='bark' limit='1' when_full='queue' max_wait='10'><file>long</file></group></audio>"));
    compare("256 guns with first and on_stop, for 1 s", (game){engine, "gun", .blocks = 94}, "plain every", "every");
    compare("256 loops that finish their pass", (game){engine, "finishing", .blocks = 8}, "that fade", "loop");
    compare("256 loops with an offset", (game){engine, "river", .blocks = 8}, "with none", "brook");
    compare("256 queued plays with max_wait, 64 updates", (game){engine, "bark", .blocks = 64}, "with none", "patient");
    tocsin_destroy(engine);
}

typedef struct script {
    tocsin_engine *engine;
    char *xml;
} script;

static double round_of_links(void *state) {
    const script *it = state;
    const double start_ns = bench_now_ns();
    BENCH_OK(tocsin_define(it->engine, "script", it->xml));
    const double ns = bench_now_ns() - start_ns;
    BENCH_OK(tocsin_unload(it->engine, "script"));
    return ns;
}

/* A group for each line: with one path, or with a file for each language. */
static char *write_script(bool has_keys) {
    char *xml = bench_allocate(LINES, 64 * (size_t)(LANGUAGES + 1)), *end = xml;
    end += sprintf(end, "<audio>");
    for (int line = 0; line < LINES; line++) {
        end += sprintf(end, "<group name='g%d'>", line);
        for (int i = 0; i < (has_keys ? 1 : LANGUAGES); i++)
            end += has_keys ? sprintf(end, "<file>vo/{language}/line%d</file>", line)
                            : sprintf(end, "<file when='language=l%d'>vo/l%d/line%d</file>", i, i, line);
        end += sprintf(end, "</group>");
    }
    sprintf(end, "</audio>");
    return xml;
}

static void lines(void) {
    tocsin_engine *engine = bench_create_unthreaded();
    for (int i = 0; i < LINES * LANGUAGES; i++)
        add_sound(engine, bench_text("vo/l%d/line%d", i % LANGUAGES, i / LANGUAGES), 256);
    BENCH_OK(tocsin_set_language(engine, "xx-YY l7", NULL));
    script scripts[] = {{engine, write_script(true)}, {engine, write_script(false)}};
    bench_side sides[] = {{round_of_links, &scripts[0], 0}, {round_of_links, &scripts[1], 0}};
    bench_race(sides, BENCH_COUNT(sides));
    bench_within("defining 5,000 lines in 10 languages by {language}", "ms", sides[0].best_ns / 1e6, "by when",
                 sides[1].best_ns / 1e6, 0);
    free(scripts[0].xml);
    free(scripts[1].xml);

    BENCH_OK(tocsin_define(engine, "lines",
                           "<audio><group name='any'><file>vo/{language}/{line}</file></group>"
                           "<group name='one'><file>vo/l7/line0</file></group>"
                           "<playlist name='sentence' bus='effects'><file>vo/{language}/line1</file>"
                           "<file>vo/{language}/{line}</file><file>vo/{language}/line2</file></playlist>"
                           "<playlist name='list' bus='effects'><file>vo/l7/line1</file>"
                           "<file>vo/l7/line0</file><file>vo/l7/line2</file></playlist></audio>"));
    compare("256 lines out of 50,000 files, by {key}", (game){engine, "any", true, .blocks = 1}, "a plain path", "one");
    compare("256 sentences of three parts", (game){engine, "sentence", true, .blocks = 2}, "plain playlists", "list");
    tocsin_destroy(engine);
}

const bench_workload bench_triggers[] = {
    {"triggers", "256 sounds with first, on_stop, offset or max_wait", triggers},
    {"lines", "paths with keys, among 50,000 files", lines},
    {0},
};
