#include "player.h"

#include "crowd.h"

#include <math.h>
#include <stdlib.h>

#define ROUND_FRAMES 8192

static inline void play_next(bench_player *player, uint32_t member, float offset_seconds) {
    const bench_crowd *crowd = player->crowd;
    const uint32_t clip = player->next_clips[member];
    player->next_clips[member] = clip + 1 == crowd->desc.clips ? 0 : clip + 1;
    if (!crowd->desc.looping) {
        const double seconds = (double)crowd->clips[clip].frames / crowd->desc.clip_rate_hz - offset_seconds;
        player->end_frames[member] =
            player->frame + (int64_t)(seconds / crowd->members[member].pitch * BENCH_RATE_HZ) + 128;
    }
    player->driver->play(player, member, clip, offset_seconds);
}

bool bench_player_open(bench_player *player, const bench_driver *driver, const bench_crowd *crowd) {
    *player = (bench_player){.driver = driver, .crowd = crowd};
    if (!driver->open(player))
        return false;
    player->next_clips = bench_allocate(crowd->desc.emitters, sizeof *player->next_clips);
    player->end_frames = bench_allocate(crowd->desc.emitters, sizeof *player->end_frames);
    player->out = bench_allocate(crowd->desc.block_frames, 2 * sizeof *player->out);
    bench_player_begin(player);
    /* The first plays begin all over their clips, or those of one clip would be in phase and share the cache. */
    for (uint32_t i = 0; i < crowd->desc.emitters; i++) {
        player->next_clips[i] = crowd->members[i].clip;
        play_next(player, i, crowd->members[i].offset_seconds);
    }
    bench_player_commit(player);
    bench_player_step(player);
    return true;
}

void bench_player_close(bench_player *player) {
    player->driver->close(player);
    free(player->next_clips);
    free(player->end_frames);
    free(player->out);
}

void bench_player_begin(bench_player *player) {
    if (player->driver->begin)
        player->driver->begin(player);
}

void bench_player_play(bench_player *player) {
    for (uint32_t i = 0; i < player->crowd->desc.emitters; i++)
        play_next(player, i, 0);
}

void bench_player_stop(bench_player *player) {
    player->driver->stop(player);
}

/* The crowd circles a point beside the listener, so that every distance and bearing changes. */
void bench_player_move(bench_player *player) {
    const float angle = (float)(player->frame % 480000) * (float)(2 * BENCH_PI / 480000);
    player->shift = (tocsin_vec3){cosf(angle), 0, sinf(angle)};
    player->driver->move(player);
}

void bench_player_commit(bench_player *player) {
    if (player->driver->commit)
        player->driver->commit(player);
}

void bench_player_render(bench_player *player) {
    player->driver->render(player);
    player->frame += player->crowd->desc.block_frames;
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
                play_next(player, i, 0);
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
