/* Each thing that a game does to a crowd, said to Tocsin and to OpenAL. */
#include "crowd.h"

#include "tocsin/space.h"

#include <math.h>

#define ROUND_FRAMES 8192

static void play_one(bench_player *player, uint32_t index) {
    const bench_crowd *crowd = player->crowd;
    const bench_member *member = &crowd->members[index];
    const uint32_t earlier_plays = player->plays[index]++;
    const uint32_t clip = (member->clip + earlier_plays) % crowd->desc.clips;
    /* The first plays begin all over their clips, or those of one clip would be in phase and share the cache. */
    const float offset_seconds = earlier_plays == 0 ? member->offset_seconds : 0;
    if (!crowd->desc.looping) {
        const double seconds = (double)crowd->clips[clip].frames / crowd->desc.clip_rate_hz - offset_seconds;
        player->end_frames[index] = player->frame + (int64_t)(seconds / member->pitch * BENCH_RATE_HZ) + 128;
    }

    const bench_openal *peer = player->peer;
    if (peer) {
        const ALuint source = player->sources[index];
        peer->set_integer(source, AL_BUFFER, (ALint)player->buffers[clip]);
        /* In whole frames: a fraction would keep OpenAL off its copy path. */
        if (offset_seconds > 0)
            peer->set_integer(source, AL_SAMPLE_OFFSET,
                              (ALint)lrintf(offset_seconds * (float)crowd->desc.clip_rate_hz));
        peer->play(source);
    } else {
        tocsin_play_desc desc = tocsin_play_defaults();
        desc.emitter = player->emitters[index];
        desc.pitch = member->pitch;
        desc.offset_seconds = offset_seconds;
        player->sounds[index] = tocsin_play(player->engine, crowd->clips[clip].group, &desc);
        BENCH_REQUIRE(player->sounds[index].id, "Tocsin refused a play");
    }
}

void bench_player_play(bench_player *player) {
    for (uint32_t i = 0; i < player->crowd->desc.emitters; i++)
        play_one(player, i);
}

void bench_player_stop(bench_player *player) {
    for (uint32_t i = 0; i < player->crowd->desc.emitters; i++) {
        if (player->peer)
            player->peer->stop(player->sources[i]);
        else
            tocsin_stop(player->engine, tocsin_on_sound(player->sounds[i]), 0, TOCSIN_NOW);
    }
}

/* The crowd circles a point beside the listener, so that every distance and bearing changes. */
void bench_player_move(bench_player *player) {
    const float angle = (float)(player->frame % 480000) * (float)(2 * BENCH_PI / 480000);
    const float x = cosf(angle), z = sinf(angle);
    const tocsin_vec3 *homes = player->crowd->homes;
    const uint32_t count = player->crowd->desc.emitters;
    if (player->peer) {
        for (uint32_t i = 0; i < count; i++)
            player->peer->set_vector(player->sources[i], AL_POSITION, homes[i].x + x, homes[i].y, homes[i].z + z);
    } else {
        tocsin_engine *engine = player->engine;
        const tocsin_emitter *emitters = player->emitters;
        for (uint32_t i = 0; i < count; i++)
            tocsin_emitter_move(engine, emitters[i], (tocsin_vec3){homes[i].x + x, homes[i].y, homes[i].z + z});
    }
}

void bench_player_begin(bench_player *player) {
    if (player->peer)
        player->peer->suspend(player->peer->context);
}

void bench_player_commit(bench_player *player) {
    if (player->peer)
        player->peer->process(player->peer->context);
    else
        tocsin_update(player->engine);
}

void bench_player_render(bench_player *player) {
    const uint32_t frames = player->crowd->desc.block_frames;
    if (player->peer)
        player->peer->render(player->peer->device, player->out, (ALCsizei)frames);
    else
        tocsin_render(player->engine, player->out, frames);
    player->frame += frames;
}

void bench_player_step(bench_player *player) {
    const bench_crowd_desc *desc = &player->crowd->desc;
    if (player->frame >= player->update_frame) {
        player->update_frame += desc->update_frames;
        bench_player_begin(player);
        if (desc->moving)
            bench_player_move(player);
        for (uint32_t i = 0; !desc->looping && i < desc->emitters; i++)
            if (player->frame >= player->end_frames[i])
                play_one(player, i);
        bench_player_commit(player);
    }
    bench_player_render(player);
}

double bench_player_round(void *state) {
    bench_player *player = state;
    const bench_crowd_desc *desc = &player->crowd->desc;
    /* A round holds a whole number of updates and of blocks, or the least time would be that of a lucky cut. */
    uint32_t frames = desc->block_frames;
    while (frames < ROUND_FRAMES || frames % desc->update_frames != 0)
        frames += desc->block_frames;

    bench_player_step(player); /* the other sides have had the caches */
    const double start_ns = bench_now_ns();
    for (uint32_t done = 0; done < frames; done += desc->block_frames)
        bench_player_step(player);
    return (bench_now_ns() - start_ns) / frames / desc->voices;
}
