/* Many voices at once, against the peers. */
#include "crowd.h"

static const bench_targets variant_targets = {.against_1_25 = 3.5};

static void battle(void) {
    const bench_crowd_desc desc = bench_battle();
    bench_crowd_compare("battle", &desc, (bench_targets){.against_1_25 = 3.5, .against_1_19 = 2.3});
}

static void unity(void) {
    bench_crowd_desc desc = bench_battle();
    desc.clip_rate_hz = BENCH_RATE_HZ;
    desc.pitch_spread = 0;
    desc.moving = false;
    bench_crowd_compare("unity", &desc, (bench_targets){.against_1_25 = 4.7, .against_1_19 = 5});
}

static void voices(void) {
    bench_crowd_desc desc = bench_battle();
    desc.emitters = desc.voices = 32;
    bench_crowd_compare("battle, 32 voices", &desc, variant_targets);
    desc.emitters = desc.voices = 1024;
    bench_crowd_compare("battle, 1,024 voices", &desc, variant_targets);
}

static void clips(void) {
    bench_crowd_desc desc = bench_battle();
    desc.clip_rate_hz = 22050;
    bench_crowd_compare("battle, 22,050 Hz clips", &desc, variant_targets);
    desc.clip_rate_hz = 96000;
    bench_crowd_compare("battle, 96 kHz clips", &desc, (bench_targets){0});
    desc = bench_battle();
    desc.clip_channels = 2;
    desc.level_tolerance_db = 5; /* engines differ on how a stereo clip folds to a point */
    bench_crowd_compare("battle, stereo clips", &desc, variant_targets);
    desc = bench_battle();
    desc.emitters = desc.voices = desc.clips = 1024;
    bench_crowd_compare("battle, 1,024 distinct clips", &desc, variant_targets);
}

static void one_shots(void) {
    bench_crowd_desc desc = bench_battle();
    desc.looping = false;
    desc.clip_seconds = 0.15F;
    bench_crowd_compare("battle, one-shots of 0.15 to 0.3 s", &desc, variant_targets);
}

static void small_blocks(void) {
    bench_crowd_desc desc = bench_battle();
    desc.block_frames = desc.update_frames = 128;
    desc.without_faudio = true; /* its blocks are 10 ms long */
    bench_crowd_compare("battle, 128-frame blocks", &desc, (bench_targets){.against_1_25 = 3});
}

static void older_cpus(void) {
    bench_crowd_desc desc = bench_battle();
    desc.engine.kernels = "sse2";
    tocsin_engine *engine = NULL;
    if (tocsin_create(&desc.engine, &engine) != TOCSIN_OK) {
        bench_skip("battle, SSE2 alone", "this CPU has no SSE2");
        return;
    }
    tocsin_destroy(engine);
    bench_crowd_compare("battle, SSE2 alone", &desc, (bench_targets){.against_1_25 = 1});
}

static void emitters(void) {
    const uint32_t counts[] = {256, 10000, 100000, 10000};
    bench_stage *stages[BENCH_COUNT(counts)];
    bench_side sides[BENCH_COUNT(counts)];
    for (size_t i = 0; i < BENCH_COUNT(counts); i++) {
        bench_crowd_desc desc = bench_battle();
        desc.emitters = counts[i];
        desc.moves_as_array = i == 3;
        if (desc.emitters > desc.voices)
            desc.update_frames = BENCH_RATE_HZ / 60;
        stages[i] = bench_stage_open(&desc, false);
        sides[i] = (bench_side){.round = bench_player_round, .state = &stages[i]->players[0]};
    }
    bench_race(sides, BENCH_COUNT(sides));
    bench_within("10,000 emitters, 256 mixed", "ns/voice/frame", sides[1].best_ns, "battle", sides[0].best_ns, 1.3);
    bench_within("the same, moved as an array", "ns/voice/frame", sides[3].best_ns, "battle", sides[0].best_ns, 1.3);
    bench_within("100,000 emitters, 256 mixed", "ns/voice/frame", sides[2].best_ns, "10,000 emitters", sides[1].best_ns,
                 10);
    for (size_t i = 0; i < BENCH_COUNT(counts); i++) {
        const uint32_t sounding = tocsin_get_stats(stages[i]->players[0].engine).sounds;
        BENCH_REQUIRE(sounding == counts[i], "%u of %u emitters are sounding", sounding, counts[i]);
        bench_stage_check(stages[i]);
        bench_stage_close(stages[i]);
    }
}

const bench_workload bench_mixing[] = {
    {"battle", "256 moving 3D voices, resampled", battle},
    {"unity", "256 panned voices at the output's rate", unity},
    {"voices", "battle with 32 and 1,024 voices", voices},
    {"clips", "battle with 22,050 Hz, 96 kHz, stereo and 1,024 distinct clips", clips},
    {"one-shots", "battle with short sounds that start and end all the time", one_shots},
    {"small-blocks", "battle in blocks of 128 frames", small_blocks},
    {"older-cpus", "battle with SSE2 alone", older_cpus},
    {"emitters", "10,000 and 100,000 moving emitters, 256 of them mixed", emitters},
    {0},
};
