/* What the mix, music and recording add to battle. */
#include "crowd.h"

#include "tocsin/tocsin.h"

#include <stdlib.h>

/* Sets a parameter and a snapshot's weight before every round. */
static double steered_round(void *state) {
    bench_player *player = state;
    const float value = (float)(player->frame % 96000) / 96000;
    BENCH_OK(tocsin_set_parameter(player->engine, (tocsin_emitter){0}, "heat", value));
    BENCH_OK(tocsin_set_snapshot(player->engine, "dull", value));
    return bench_player_round(player);
}

static void against_battle(const char *work, const bench_crowd_desc *desc, double (*round)(void *player)) {
    const bench_crowd_desc battle = bench_battle();
    bench_stage *stages[] = {bench_stage_open(desc, false), bench_stage_open(&battle, false)};
    bench_side sides[] = {{round, stages[0]->players, 0}, {bench_player_round, stages[1]->players, 0}};
    bench_race(sides, BENCH_COUNT(sides));
    bench_within(work, "ns/voice/frame", sides[0].best_ns, "battle", sides[1].best_ns, 0);
    for (size_t i = 0; i < BENCH_COUNT(stages); i++) {
        bench_stage_check(stages[i]);
        bench_stage_close(stages[i]);
    }
}

static void steering(void) {
    bench_crowd_desc desc = bench_battle();
    desc.xml = "<parameter name='heat'/><bus name='narration'><duck bus='music'/></bus>"
               "<snapshot name='dull'><set bus='effects' low_pass='9000'/></snapshot>";
    desc.group_attributes = "gain_by='heat 0:0.95 1:1'";
    against_battle("battle with curves, a duck and a snapshot", &desc, steered_round);

    desc = bench_battle();
    desc.xml = "<bus name='room'><reverb/></bus>";
    desc.group_attributes = "send='room:0.2'";
    against_battle("battle, each voice sent to a reverb", &desc, bench_player_round);

    desc = bench_battle();
    desc.recording = "battle.scene";
    against_battle("battle, recorded", &desc, bench_player_round);
}

static double mix_in_round(void *engine) {
    static float out[2 * 512];
    tocsin_sound music;
    BENCH_OK(tocsin_play_music(engine, "theme", NULL, &music));
    tocsin_update(engine);
    tocsin_render(engine, out, 512);
    const double start_ns = bench_now_ns();
    for (int i = 0; i < 256; i++)
        BENCH_OK(tocsin_mix_in(engine, "band", music, NULL, NULL, NULL));
    tocsin_update(engine);
    return (bench_now_ns() - start_ns) / 256;
}

static void mix_ins(void) {
    bench_write_noise("noise.wav", 400000);
    tocsin_engine *engine = NULL;
    BENCH_OK(tocsin_create(NULL, &engine));
    BENCH_OK(tocsin_load(engine, bench_folder()));
    BENCH_OK(tocsin_define(
        engine, "music",
        "<group name='theme' looping='yes'><file>noise <cue at='0'/><cue at='3'/><cue at='6'/></file></group>"
        "<group name='band'><file cue='1 3'>noise</file><file cue='2'>noise</file></group>"));
    bench_side side = {mix_in_round, engine, 0};
    bench_race(&side, 1);
    bench_at_most("a mix-in, with its update", "ns", side.best_ns, 0);
    tocsin_destroy(engine);
}

const bench_workload bench_steering[] = {
    {"steering", "battle with parameters, with sends, and while it is recorded", steering},
    {"mix-ins", "one mix-in at a cue", mix_ins},
    {0},
};
