/* What the mechanisms of music cost with 256 voices, each beside the same work without it. */
#include "bench.h"

#include "tocsin/tocsin.h"

enum {
    VOICES = 256,
    BLOCK_FRAMES = 512,
    BLOCKS = 188, /* two seconds */
    CHANGES = 256,
};

typedef struct game {
    tocsin_engine *engine;
    const char *name;
} game;

static void step(tocsin_engine *engine) {
    static float out[2 * BLOCK_FRAMES];
    tocsin_update(engine);
    tocsin_render(engine, out, BLOCK_FRAMES);
}

static void stop_all(tocsin_engine *engine) {
    BENCH_OK(tocsin_stop(engine, tocsin_on_bus("master"), 0, TOCSIN_NOW));
    for (int i = 0; i < 4; i++)
        step(engine);
    BENCH_REQUIRE(!tocsin_get_stats(engine).sounds, "the music has not ended");
}

static double round_of_voices(void *state) {
    const game *it = state;
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.gain = 0.002F;
    const double start_ns = bench_now_ns();
    for (int i = 0; i < VOICES; i++)
        BENCH_REQUIRE(tocsin_play(it->engine, it->name, &desc).id, "\"%s\" was refused", it->name);
    for (int i = 0; i < BLOCKS; i++)
        step(it->engine);
    const double ns = (bench_now_ns() - start_ns) / VOICES / BLOCKS / BLOCK_FRAMES;
    BENCH_REQUIRE(tocsin_get_stats(it->engine).sounds == VOICES, "\"%s\" has ended early", it->name);
    stop_all(it->engine);
    return ns;
}

static void compare(tocsin_engine *engine, const char *work, const char *name, const char *other_work,
                    const char *other_name) {
    game with = {engine, name}, without = {engine, other_name};
    bench_side sides[] = {{round_of_voices, &with, 0}, {round_of_voices, &without, 0}};
    bench_race(sides, BENCH_COUNT(sides));
    bench_within(work, "ns/voice-frame", sides[0].best_ns, other_work, sides[1].best_ns, 0);
}

/* With a NULL `name` the rules give the timing; and otherwise the calls do. */
static double round_of_changes(void *state) {
    const game *it = state;
    tocsin_music_desc desc = tocsin_music_defaults();
    desc.when.sync = it->name ? TOCSIN_SYNC_BAR : desc.when.sync;
    BENCH_OK(tocsin_play_music(it->engine, "timed", NULL, NULL));
    step(it->engine);
    const double start_ns = bench_now_ns();
    for (int i = 0; i < CHANGES; i++)
        BENCH_OK(tocsin_play_music(it->engine, i % 2 ? "overlap" : "tracks", &desc, NULL));
    const double ns = (bench_now_ns() - start_ns) / CHANGES;
    stop_all(it->engine);
    return ns;
}

static void music(void) {
    static int16_t samples[BENCH_RATE_HZ];
    uint64_t random = 1;
    for (size_t i = 0; i < BENCH_COUNT(samples); i++)
        samples[i] = (int16_t)bench_random(&random, -8000, 8000);
    tocsin_sound_desc clip = tocsin_sound_defaults();
    clip.data = samples;
    clip.bytes = sizeof samples;
    clip.format = TOCSIN_DATA_S16;
    clip.rate_hz = BENCH_RATE_HZ;
    clip.channels = 1;
    tocsin_engine *engine = bench_create_unthreaded();
    BENCH_OK(tocsin_add_sound(engine, "clip", &clip));
    BENCH_OK(tocsin_define(
        engine, "music",
        "<class name='loop' parent='music' looping='yes'/><group name='loop' class='loop'><file>clip</file></group>"
        "<group name='timed' class='loop' tempo='240'><file>clip <tempo at='0.5' bpm='480'/></file></group>"
        "<group name='overlap' class='loop' entry='0.1' exit='0.9'><file>clip</file></group>"
        "<group name='fast' class='loop' pitch='1.1'><file>clip</file></group>"
        "<group name='fast_overlap' class='loop' pitch='1.1' entry='0.1' exit='0.9'><file>clip</file></group>"
        "<group name='power' class='loop' fade_in='3' fade_shape='power'><file>clip</file></group>"
        "<group name='linear' class='loop' fade_in='3'><file>clip</file></group>"
        "<group name='part'><file>clip</file></group>"
        "<playlist name='files' looping='yes'><file>clip</file></playlist>"
        "<playlist name='tracks' looping='yes'><track play='part'/></playlist>"
        "<transition from='timed' sync='bar' via='part'/>"));
    compare(engine, "256 loops with beats and a change of tempo", "timed", "with none", "loop");
    compare(engine, "256 loops with a pickup and a tail", "overlap", "plain loops", "loop");
    compare(engine, "the same, pitched", "fast_overlap", "plain loops", "fast");
    compare(engine, "256 fades at equal power", "power", "linear ones", "linear");
    compare(engine, "256 playlists of groups", "tracks", "of files", "files");
    game by_rule = {engine, NULL}, by_call = {engine, ""};
    bench_side sides[] = {{round_of_changes, &by_rule, 0}, {round_of_changes, &by_call, 0}};
    bench_race(sides, BENCH_COUNT(sides));
    bench_within("a change of music through a segment", "ns", sides[0].best_ns, "timed by the call", sides[1].best_ns,
                 0);
    tocsin_destroy(engine);
}

const bench_workload bench_music[] = {
    {"music", "256 voices with beats, pickups and tails, power fades or tracks", music},
    {0},
};
