/* A crowd, as Tocsin plays it. */
#include "crowd.h"

#include "tocsin/load.h"
#include "tocsin/scene.h"
#include "tocsin/space.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

static bool open_player(bench_player *player) {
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
    player->positions = bench_allocate(crowd->desc.emitters, sizeof *player->positions);
    for (uint32_t i = 0; i < crowd->desc.emitters; i++)
        player->emitters[i] = tocsin_emitter_create(player->engine, crowd->homes[i]);
    strcpy(player->name, "Tocsin");
    return true;
}

static void close_player(bench_player *player) {
    tocsin_destroy(player->engine);
    free(player->emitters);
    free(player->sounds);
    free(player->positions);
}

static void commit(bench_player *player) {
    tocsin_update(player->engine);
}

static void play(bench_player *player, uint32_t member, uint32_t clip, float offset_seconds) {
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.emitter = player->emitters[member];
    desc.pitch = player->crowd->members[member].pitch;
    desc.offset_seconds = offset_seconds;
    player->sounds[member] = tocsin_play(player->engine, player->crowd->clips[clip].group, &desc);
    BENCH_REQUIRE(player->sounds[member].id, "Tocsin refused a play");
}

static void stop(bench_player *player) {
    for (uint32_t i = 0; i < player->crowd->desc.emitters; i++)
        tocsin_stop(player->engine, tocsin_on_sound(player->sounds[i]), 0, TOCSIN_NOW);
}

static void move(bench_player *player) {
    tocsin_engine *engine = player->engine;
    const tocsin_emitter *emitters = player->emitters;
    const tocsin_vec3 *homes = player->crowd->homes, shift = player->shift;
    const uint32_t count = player->crowd->desc.emitters;
    if (player->crowd->desc.moves_as_array) {
        tocsin_vec3 *positions = player->positions;
        for (uint32_t i = 0; i < count; i++)
            positions[i] = bench_shifted(homes[i], shift);
        tocsin_emitters_move(engine, emitters, positions, count);
    } else {
        for (uint32_t i = 0; i < count; i++)
            tocsin_emitter_move(engine, emitters[i], bench_shifted(homes[i], shift));
    }
}

static void render(bench_player *player) {
    tocsin_render(player->engine, player->out, player->crowd->desc.block_frames);
}

static uint32_t count_mixed(const bench_player *player) {
    return tocsin_get_stats(player->engine).real_voices;
}

const bench_driver bench_tocsin_driver = {
    .open = open_player,
    .close = close_player,
    .commit = commit,
    .play = play,
    .stop = stop,
    .move = move,
    .render = render,
    .count_mixed = count_mixed,
    .panned_power = 1,
};
