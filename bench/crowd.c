#include "crowd.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CLIP_LEVEL 0.2 /* root mean square */

bench_crowd_desc bench_battle(void) {
    bench_crowd_desc desc = {
        .emitters = 256,
        .voices = 256,
        .clips = 64,
        .clip_rate_hz = 44100,
        .clip_channels = 1,
        .clip_seconds = 1,
        .pitch_spread = 0.2F,
        .looping = true,
        .moving = true,
        .block_frames = 512,
        .update_frames = 512,
        .level_tolerance_db = 2,
        .engine = tocsin_engine_defaults(),
        .xml = "",
        .group_attributes = "",
    };
    desc.engine.kernels = getenv("TOCSIN_BENCH_KERNELS");
    return desc;
}

/* Noise, so that the voices' powers add; dull, so that every resampler passes the same share of it. */
static void make_clip(const bench_crowd_desc *desc, uint32_t index, uint64_t *random, bench_clip *clip) {
    const float pole = 0.9F, drive = (float)(32768 * CLIP_LEVEL) * sqrtf(3 * (1 - pole * pole));
    snprintf(clip->group, sizeof clip->group, "clip%u", index);
    clip->frames = (size_t)(bench_random(random, 1, 2) * desc->clip_seconds * (float)desc->clip_rate_hz);
    int16_t *samples = bench_allocate(clip->frames * desc->clip_channels, sizeof *samples);
    for (uint32_t channel = 0; channel < desc->clip_channels; channel++) {
        float value = 0;
        for (size_t i = 0; i < clip->frames; i++) {
            value = value * pole + bench_random(random, -drive, drive);
            samples[i * desc->clip_channels + channel] = (int16_t)fmaxf(-32767, fminf(value, 32767));
        }
    }
    clip->wav = bench_wav(desc->clip_rate_hz, desc->clip_channels, samples, clip->frames, &clip->wav_bytes);
    free(samples);
}

static void make_crowd(const bench_crowd_desc *desc, bench_crowd *crowd) {
    uint64_t random = 1;
    BENCH_REQUIRE(desc->clips > 0, "a crowd needs a clip");
    crowd->desc = *desc;
    crowd->gain = fminf(1, 8 / sqrtf((float)desc->voices));
    crowd->clips = bench_allocate(desc->clips, sizeof *crowd->clips);
    crowd->members = bench_allocate(desc->emitters, sizeof *crowd->members);
    crowd->homes = bench_allocate(desc->emitters, sizeof *crowd->homes);
    for (uint32_t i = 0; i < desc->clips; i++)
        make_clip(desc, i, &random, &crowd->clips[i]);
    /* A larger crowd covers more ground, so its nearest members stand as a small one's do. */
    const float spread = (float)desc->emitters / (float)desc->voices;
    for (uint32_t i = 0; i < desc->emitters; i++) {
        const float distance = sqrtf(bench_random(&random, 25, 25 + 375 * spread));
        const float bearing = bench_random(&random, 0, (float)(2 * BENCH_PI));
        crowd->homes[i] = (tocsin_vec3){distance * sinf(bearing), 0, distance * cosf(bearing)};
        crowd->members[i].clip = i % desc->clips;
        crowd->members[i].pitch = bench_random(&random, 1 - desc->pitch_spread, 1 + desc->pitch_spread);
        const float offset_frames = bench_random(&random, 0, desc->clip_seconds * (float)desc->clip_rate_hz);
        crowd->members[i].offset_seconds = floorf(offset_frames) / (float)desc->clip_rate_hz;
    }
}

bench_stage *bench_stage_open(const bench_crowd_desc *desc, bool with_peers) {
    static const bench_driver *const drivers[BENCH_MAX_PLAYERS] = {&bench_tocsin_driver, &bench_named_openal_driver,
                                                                   &bench_system_openal_driver, &bench_faudio_driver};
    bench_stage *stage = bench_allocate(1, sizeof *stage);
    make_crowd(desc, &stage->crowd);
    for (size_t i = 0; i < (with_peers ? BENCH_COUNT(drivers) : 1); i++)
        stage->player_count += bench_player_open(&stage->players[stage->player_count], drivers[i], &stage->crowd);
    return stage;
}

void bench_stage_close(bench_stage *stage) {
    bench_crowd *crowd = &stage->crowd;
    for (size_t side = 0; side < stage->player_count; side++)
        bench_player_close(&stage->players[side]);
    for (uint32_t i = 0; i < crowd->desc.clips; i++)
        free(crowd->clips[i].wav);
    free(crowd->clips);
    free(crowd->members);
    free(crowd->homes);
    free(stage);
}

static void report(const bench_stage *stage, const char *work, const char *unit, const bench_side *sides,
                   bench_targets targets) {
    struct {
        const char *peer;
        double times;
        bool raced;
    } goals[] = {
        {"OpenAL Soft 1.25", targets.against_1_25, false},
        {"OpenAL Soft 1.19", targets.against_1_19, false},
        {"FAudio", targets.against_faudio, false},
    };
    for (size_t side = 1; side < stage->player_count; side++) {
        const char *peer = stage->players[side].name;
        double times = 0;
        for (size_t i = 0; i < BENCH_COUNT(goals); i++) {
            if (strncmp(peer, goals[i].peer, strlen(goals[i].peer)) == 0) {
                times = goals[i].times;
                goals[i].raced = true;
            }
        }
        bench_faster(work, unit, sides[0].best_ns, peer, sides[side].best_ns, times);
    }
    if (stage->player_count == 1)
        bench_at_most(work, unit, sides[0].best_ns, 0);
    for (size_t i = 0; i < BENCH_COUNT(goals); i++)
        if (goals[i].times != 0 && !goals[i].raced)
            bench_skip(work, bench_text("against %s, which was not found", goals[i].peer));
}

void bench_stage_race(bench_stage *stage, const char *work, const char *unit, double (*round)(void *player),
                      bench_targets targets) {
    bench_side sides[BENCH_MAX_PLAYERS] = {{0}};
    for (size_t side = 0; side < stage->player_count; side++)
        sides[side] = (bench_side){.round = round, .state = &stage->players[side]};
    bench_race(sides, stage->player_count);
    report(stage, work, unit, sides, targets);
}

/* In each speaker, from the members within 20 of the listener: all of them, or of a larger crowd about `voices`. */
static double expected_power(const bench_crowd *crowd) {
    const double level = CLIP_LEVEL * crowd->gain;
    double power = 0;
    for (uint32_t i = 0; i < crowd->desc.emitters; i++) {
        const double squared = crowd->homes[i].x * crowd->homes[i].x + crowd->homes[i].z * crowd->homes[i].z;
        power += squared <= 400 ? level * level / squared / 2 : 0;
    }
    return power;
}

void bench_stage_check(bench_stage *stage) {
    const bench_crowd_desc *desc = &stage->crowd.desc;
    const uint32_t blocks = 16384 / desc->block_frames;
    for (size_t side = 0; side < stage->player_count; side++) {
        bench_player *player = &stage->players[side];
        const char *name = player->name;
        double power = 0, mixed = 0;
        for (uint32_t block = 0; block < blocks; block++) {
            bench_player_step(player);
            power += bench_power(player->out, (size_t)2 * desc->block_frames) / blocks;
            mixed += player->driver->count_mixed(player);
        }
        /* A one-shot's emitter is silent from its end to the next update. */
        mixed /= blocks;
        BENCH_REQUIRE(mixed >= desc->voices * (desc->looping ? 1 : 0.9), "%s mixed %.1f voices of %u", name, mixed,
                      desc->voices);
        const double error_db = 10 * log10(power / expected_power(&stage->crowd) / player->driver->panned_power);
        BENCH_REQUIRE(fabs(error_db) <= desc->level_tolerance_db, "%s is %+.1f dB from the level of %u voices", name,
                      error_db, desc->voices);
    }
}

void bench_crowd_compare(const char *work, const bench_crowd_desc *desc, bench_targets targets) {
    bench_stage *stage = bench_stage_open(desc, true);
    bench_stage_race(stage, work, "ns/voice/frame", bench_player_round, targets);
    bench_stage_check(stage);
    bench_stage_close(stage);
}
