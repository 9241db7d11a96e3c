#include "crowd.h"

#include "tocsin/load.h"
#include "tocsin/scene.h"
#include "tocsin/space.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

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

static void write_source(const bench_crowd *crowd) {
    FILE *xml = fopen(bench_text("%s/crowd.xml", bench_folder()), "w");
    BENCH_REQUIRE(xml, "cannot write to %s", bench_folder());
    fprintf(xml, "<audio version='1'>%s\n", crowd->desc.xml);
    for (uint32_t i = 0; i < crowd->desc.clips; i++) {
        const bench_clip *clip = &crowd->clips[i];
        bench_write(bench_text("%s.wav", clip->group), clip->wav, clip->wav_bytes);
        fprintf(xml, "<group name='%s' gain='%f' looping='%s' %s><file>%s.wav</file></group>\n", clip->group,
                crowd->gain, crowd->desc.looping ? "yes" : "no", crowd->desc.group_attributes, clip->group);
    }
    fputs("</audio>\n", xml);
    BENCH_REQUIRE(fclose(xml) == 0, "cannot write to %s", bench_folder());
}

static void prepare_tocsin(bench_player *player) {
    const bench_crowd *crowd = player->crowd;
    tocsin_engine_desc desc = crowd->desc.engine;
    desc.voices = crowd->desc.voices;
    write_source(crowd);
    BENCH_OK(crowd->desc.recording
                 ? tocsin_create_recording(&desc, bench_text("%s/%s", bench_folder(), crowd->desc.recording),
                                           &player->engine)
                 : tocsin_create(&desc, &player->engine));
    BENCH_OK(tocsin_load(player->engine, bench_folder()));
    bench_preload(player->engine);
    player->emitters = bench_allocate(crowd->desc.emitters, sizeof *player->emitters);
    player->sounds = bench_allocate(crowd->desc.emitters, sizeof *player->sounds);
    for (uint32_t i = 0; i < crowd->desc.emitters; i++)
        player->emitters[i] = tocsin_emitter_create(player->engine, crowd->homes[i]);
}

static void prepare_openal(bench_player *player) {
    const bench_crowd *crowd = player->crowd;
    const bench_crowd_desc *desc = &crowd->desc;
    const bench_openal *peer = player->peer;
    player->buffers = bench_allocate(desc->clips, sizeof *player->buffers);
    peer->create_buffers((ALsizei)desc->clips, player->buffers);
    for (uint32_t i = 0; i < desc->clips; i++)
        peer->fill_buffer(player->buffers[i], desc->clip_channels == 1 ? AL_FORMAT_MONO16 : AL_FORMAT_STEREO16,
                          crowd->clips[i].wav + BENCH_WAV_HEADER_BYTES,
                          (ALsizei)(crowd->clips[i].wav_bytes - BENCH_WAV_HEADER_BYTES), (ALsizei)desc->clip_rate_hz);
    player->sources = bench_allocate(desc->emitters, sizeof *player->sources);
    peer->create_sources((ALsizei)desc->emitters, player->sources);
    for (uint32_t i = 0; i < desc->emitters; i++) {
        const ALuint source = player->sources[i];
        peer->set_float(source, AL_GAIN, crowd->gain);
        peer->set_float(source, AL_PITCH, crowd->members[i].pitch);
        peer->set_integer(source, AL_LOOPING, desc->looping);
        peer->set_integer(source, AL_SOURCE_SPATIALIZE_SOFT, AL_TRUE);
        peer->set_vector(source, AL_POSITION, crowd->homes[i].x, crowd->homes[i].y, crowd->homes[i].z);
    }
    if (desc->prepare_openal)
        desc->prepare_openal(peer, player->sources, desc->emitters);
}

bench_stage *bench_stage_open(const bench_crowd_desc *desc, bool with_peers) {
    bench_stage *stage = bench_allocate(1, sizeof *stage);
    make_crowd(desc, &stage->crowd);
    bench_openal_desc openal = desc->openal;
    openal.sources = desc->emitters;
    stage->peer_count = with_peers ? bench_openal_open(&openal, stage->peers) : 0;
    for (size_t side = 0; side <= stage->peer_count; side++) {
        bench_player *player = &stage->players[side];
        player->crowd = &stage->crowd;
        player->peer = side == 0 ? NULL : &stage->peers[side - 1];
        player->plays = bench_allocate(desc->emitters, sizeof *player->plays);
        player->end_frames = bench_allocate(desc->emitters, sizeof *player->end_frames);
        player->out = bench_allocate(desc->block_frames, 2 * sizeof *player->out);
        (player->peer ? prepare_openal : prepare_tocsin)(player);
        bench_player_begin(player);
        bench_player_play(player);
        bench_player_commit(player);
        bench_player_step(player);
    }
    return stage;
}

void bench_stage_close(bench_stage *stage) {
    bench_crowd *crowd = &stage->crowd;
    for (size_t side = 0; side <= stage->peer_count; side++) {
        bench_player *player = &stage->players[side];
        if (player->peer) {
            player->peer->delete_sources((ALsizei)crowd->desc.emitters, player->sources);
            player->peer->delete_buffers((ALsizei)crowd->desc.clips, player->buffers);
            bench_openal_close(&stage->peers[side - 1]);
        } else {
            tocsin_destroy(player->engine);
        }
        void *const arrays[] = {player->emitters, player->sounds,     player->sources, player->buffers,
                                player->plays,    player->end_frames, player->out};
        for (size_t i = 0; i < BENCH_COUNT(arrays); i++)
            free(arrays[i]);
    }
    for (uint32_t i = 0; i < crowd->desc.clips; i++)
        free(crowd->clips[i].wav);
    free(crowd->clips);
    free(crowd->members);
    free(crowd->homes);
    free(stage);
}

void bench_stage_race(bench_stage *stage, const char *work, const char *unit, double (*round)(void *player),
                      bench_targets targets) {
    bench_side sides[1 + BENCH_MAX_PEERS] = {{0}};
    for (size_t side = 0; side <= stage->peer_count; side++)
        sides[side] = (bench_side){.round = round, .state = &stage->players[side]};
    bench_race(sides, 1 + stage->peer_count);
    bench_openal_report(work, unit, sides, stage->peers, stage->peer_count, targets);
}

static uint32_t count_mixed(const bench_player *player) {
    if (!player->peer)
        return tocsin_get_stats(player->engine).real_voices;
    uint32_t count = 0;
    for (uint32_t i = 0; i < player->crowd->desc.emitters; i++) {
        ALint state = 0;
        player->peer->get_integer(player->sources[i], AL_SOURCE_STATE, &state);
        count += state == AL_PLAYING;
    }
    return count;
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
    for (size_t side = 0; side <= stage->peer_count; side++) {
        bench_player *player = &stage->players[side];
        const char *name = player->peer ? player->peer->name : "Tocsin";
        double power = 0, mixed = 0;
        for (uint32_t block = 0; block < blocks; block++) {
            bench_player_step(player);
            power += bench_power(player->out, (size_t)2 * desc->block_frames) / blocks;
            mixed += count_mixed(player);
        }
        /* A one-shot's emitter is silent from its end to the next update. */
        mixed /= blocks;
        BENCH_REQUIRE(mixed >= desc->voices * (desc->looping ? 1 : 0.9), "%s mixed %.1f voices of %u", name, mixed,
                      desc->voices);
        const double error_db = 10 * log10(power / expected_power(&stage->crowd));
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
