/* What it costs the game's thread to change every playing sound at every frame, with the update. */
#include "crowd.h"

#include "tocsin/tocsin.h"

#include <stdio.h>

enum {
    SOUNDS = 256,
    FRAMES = 8,
    TEXT_BYTES = 48
};

typedef struct changes {
    bench_player *player;
    void (*spell)(char *text, uint32_t member, uint32_t frame); /* NULL for no properties */
    bool keeps;
    uint32_t frame;
    char texts[SOUNDS][TEXT_BYTES];
} changes;

static void keep(const changes *made, uint32_t member) {
    bench_player *player = made->player;
    const bench_member *its = &player->crowd->members[member];
    tocsin_play_desc desc = tocsin_play_defaults();
    tocsin_vec3 position = player->crowd->homes[member];
    position.x += (float)(made->frame % 16) / 100;
    desc.position = &position;
    desc.pitch = its->pitch;
    desc.offset_seconds = its->offset_seconds;
    desc.user_value = member + 1;
    desc.properties = made->texts[member];
    player->sounds[member] = tocsin_keep_playing(player->engine, player->crowd->clips[its->clip].group, &desc, 0);
}

static double change_round(void *state) {
    changes *made = state;
    bench_player *player = made->player;
    double spent_ns = 0;
    for (int i = 0; i < FRAMES; i++, made->frame++) {
        for (uint32_t member = 0; made->spell && member < SOUNDS; member++)
            made->spell(made->texts[member], member, made->frame);
        const double start_ns = bench_now_ns();
        for (uint32_t member = 0; member < SOUNDS; member++) {
            if (made->keeps)
                keep(made, member);
            else
                BENCH_OK(tocsin_set_properties(player->engine, tocsin_on_sound(player->sounds[member]),
                                               made->texts[member]));
        }
        tocsin_update(player->engine);
        spent_ns += bench_now_ns() - start_ns;
        bench_player_render(player);
    }
    return spent_ns / FRAMES / SOUNDS;
}

static void measure(const char *work, void (*spell)(char *text, uint32_t member, uint32_t frame), bool keeps) {
    bench_crowd_desc desc = bench_battle();
    desc.xml = "<bus name='other'/>";
    bench_stage *stage = bench_stage_open(&desc, false);
    changes made = {.player = stage->players, .spell = spell, .keeps = keeps};
    if (keeps)
        bench_player_stop(made.player);
    bench_side side = {change_round, &made, 0};
    bench_race(&side, 1);
    const tocsin_stats stats = tocsin_get_stats(made.player->engine);
    BENCH_REQUIRE(stats.sounds == SOUNDS && stats.real_voices >= SOUNDS, "%u sounds have %u voices", stats.sounds,
                  stats.real_voices);
    BENCH_REQUIRE(bench_power(made.player->out, 2 * (size_t)desc.block_frames) > 0, "the sounds are silent");
    bench_at_most(work, "ns/sound", side.best_ns, 0);
    bench_stage_close(stage);
}

static void spell_same(char *text, uint32_t member, uint32_t frame) {
    (void)member;
    (void)frame;
    snprintf(text, TEXT_BYTES, "priority=70 spread=0.5");
}

static void spell_new(char *text, uint32_t member, uint32_t frame) {
    snprintf(text, TEXT_BYTES, "priority=70 spread=0.%07u", (frame * SOUNDS + member) % 10000000);
}

static void spell_bus(char *text, uint32_t member, uint32_t frame) {
    (void)member;
    snprintf(text, TEXT_BYTES, "bus=%s", frame % 2 ? "effects" : "other");
}

static void live_changes(void) {
    measure("set_properties, 256 a frame, unchanged", spell_same, false);
    measure("set_properties, 256 a frame, each a new value", spell_new, false);
    measure("set_properties, 256 a frame, to another bus", spell_bus, false);
    measure("keep_playing, 256 a frame, moving", NULL, true);
    measure("keep_playing, the same with properties", spell_same, true);
}

const bench_workload bench_live[] = {
    {"live", "changing the properties of 256 sounds, and naming 256 kept loops, at each frame", live_changes},
    {0},
};
