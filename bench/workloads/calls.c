/* What the commonest calls cost the game's thread, against the peers. Rendering is left out of the time. */
#include "crowd.h"

#include "tocsin/load.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PASSES = 4,
    MOVE_PASSES = 64,
    CLIPS = 64
};

static double time_batch(bench_player *player, void (*change)(bench_player *player)) {
    const double start_ns = bench_now_ns();
    bench_player_begin(player);
    change(player);
    bench_player_commit(player);
    const double spent_ns = bench_now_ns() - start_ns;
    bench_player_render(player);
    return spent_ns / player->crowd->desc.emitters;
}

/* Of eight blocks, after as many in which any fade or glide has ended. */
static double settled_power(bench_player *player) {
    double power = 0;
    for (int block = 0; block < 16; block++) {
        bench_player_commit(player);
        bench_player_render(player);
        power += block < 8 ? 0 : bench_power(player->out, (size_t)2 * player->crowd->desc.block_frames) / 8;
    }
    return power;
}

/* Plays */

/* The update after a stop's fade is what frees the sound, and here that is the play's. */
static double play_round(void *player) {
    double spent_ns = 0;
    for (int pass = 0; pass < PASSES; pass++) {
        spent_ns += time_batch(player, bench_player_stop);
        spent_ns += time_batch(player, bench_player_play);
    }
    return spent_ns / PASSES;
}

/* Members take these by turns, so that no two plays in a row have the same text. */
static const char *const conditions[] = {"civ=britons surface=grass", "civ=gauls surface=stone"};
static const char *const properties[] = {"gain=0.98 priority=50", "gain=1.02 priority=70"};
static const float property_gains[] = {0.98F, 1.02F};

/* What a game looks up once. A clip's `choice` is a group that plays it on grass, and the next clip on stone. */
typedef struct lookups {
    char choices[CLIPS][16];
    tocsin_name_id group_ids[CLIPS], choice_ids[CLIPS];
    tocsin_conditions_id conditions_ids[2];
    tocsin_properties_id properties_ids[2];
} lookups;

static void look_up(const bench_player *player, lookups *found) {
    static char xml[CLIPS * 512];
    const bench_clip *clips = player->crowd->clips;
    size_t length = 0;
    for (size_t i = 0; i < CLIPS; i++) {
        snprintf(found->choices[i], sizeof found->choices[i], "choice%zu", i);
        length +=
            (size_t)snprintf(xml + length, sizeof xml - length,
                             "<group name='%s' gain='%f' looping='yes'><file when='surface=wood'>%s.wav</file>"
                             "<file when='surface=grass'>%s.wav</file><file when='surface=stone'>%s.wav</file></group>",
                             found->choices[i], player->crowd->gain, clips[(i + 2) % CLIPS].group, clips[i].group,
                             clips[(i + 1) % CLIPS].group);
    }
    BENCH_OK(tocsin_define(player->engine, "choices", xml));
    bench_preload(player->engine);
    for (size_t i = 0; i < CLIPS; i++) {
        found->group_ids[i] = tocsin_find_name(player->engine, clips[i].group);
        found->choice_ids[i] = tocsin_find_name(player->engine, found->choices[i]);
    }
    for (size_t i = 0; i < 2; i++) {
        found->conditions_ids[i] = tocsin_find_conditions(player->engine, conditions[i]);
        found->properties_ids[i] = tocsin_find_properties(player->engine, properties[i]);
    }
}

static inline tocsin_play_desc desc_of(const bench_player *player, uint32_t member, float offset_seconds) {
    tocsin_play_desc desc = tocsin_play_defaults();
    desc.emitter = player->emitters[member];
    desc.pitch = player->crowd->members[member].pitch;
    desc.offset_seconds = offset_seconds;
    return desc;
}

static inline void keep(bench_player *player, uint32_t member, tocsin_sound sound) {
    BENCH_REQUIRE(sound.id, "Tocsin refused a play");
    player->sounds[member] = sound;
}

static void play_by_id(bench_player *player, uint32_t member, uint32_t clip, float offset_seconds) {
    const lookups *found = player->state;
    const tocsin_play_desc desc = desc_of(player, member, offset_seconds);
    keep(player, member, tocsin_play_id(player->engine, found->group_ids[clip], &desc));
}

static void play_by_name(bench_player *player, uint32_t member, uint32_t clip, float offset_seconds) {
    const tocsin_play_desc desc = desc_of(player, member, offset_seconds);
    keep(player, member, tocsin_play(player->engine, player->crowd->clips[clip].group, &desc));
}

static void play_at_position(bench_player *player, uint32_t member, uint32_t clip, float offset_seconds) {
    tocsin_play_desc desc = desc_of(player, member, offset_seconds);
    desc.emitter = (tocsin_emitter){0};
    desc.position = &player->crowd->homes[member];
    keep(player, member, tocsin_play(player->engine, player->crowd->clips[clip].group, &desc));
}

static void play_with_conditions(bench_player *player, uint32_t member, uint32_t clip, float offset_seconds) {
    const lookups *found = player->state;
    tocsin_play_desc desc = desc_of(player, member, offset_seconds);
    desc.conditions = conditions[member % 2];
    keep(player, member, tocsin_play(player->engine, found->choices[clip], &desc));
}

static void play_with_properties(bench_player *player, uint32_t member, uint32_t clip, float offset_seconds) {
    tocsin_play_desc desc = desc_of(player, member, offset_seconds);
    desc.properties = properties[member % 2];
    keep(player, member, tocsin_play(player->engine, player->crowd->clips[clip].group, &desc));
}

static void play_with_ids(bench_player *player, uint32_t member, uint32_t clip, float offset_seconds) {
    const lookups *found = player->state;
    tocsin_play_desc desc = desc_of(player, member, offset_seconds);
    desc.conditions_id = found->conditions_ids[member % 2];
    desc.properties_id = found->properties_ids[member % 2];
    keep(player, member, tocsin_play_id(player->engine, found->choice_ids[clip], &desc));
}

typedef struct way {
    const char *name;
    void (*play)(bench_player *player, uint32_t member, uint32_t clip, float offset_seconds);
    bool has_conditions, has_properties;
} way;

static const way ways[] = {
    {"by id", play_by_id, false, false},
    {"by name", play_by_name, false, false},
    {"by name, at a position", play_at_position, false, false},
    {"by name, with conditions", play_with_conditions, true, false},
    {"by name, with properties", play_with_properties, false, true},
    {"by id, with both as ids", play_with_ids, true, true},
};

/* All the ways take turns on one engine. */
typedef struct contender {
    bench_player *player;
    bench_driver driver;
} contender;

/* The first plays are not timed, so that every sound that is stopped was started in this way. */
static void take_turn(contender *next) {
    next->player->driver = &next->driver;
    time_batch(next->player, bench_player_stop);
    time_batch(next->player, bench_player_play);
}

static double contender_round(void *state) {
    contender *next = state;
    take_turn(next);
    return play_round(next->player);
}

/* Each play of the last batch must have started the file, and with the gain, that it asked for. */
static void check_starts(bench_player *player, const way *how) {
    const bench_crowd *crowd = player->crowd;
    uint32_t started = 0;
    bench_player_commit(player);
    size_t count = 0;
    const tocsin_event *events = tocsin_get_events(player->engine, &count);
    for (uint32_t member = 0; member < crowd->desc.emitters; member++) {
        const uint32_t clip = (player->next_clips[member] + CLIPS - 1 + (how->has_conditions ? member % 2 : 0)) % CLIPS;
        const char *file = bench_text("%s.wav", crowd->clips[clip].group);
        const float gain = crowd->gain * (how->has_properties ? property_gains[member % 2] : 1);
        for (size_t i = 0; i < count; i++)
            started += events[i].kind == TOCSIN_EVENT_START && events[i].sound.id == player->sounds[member].id &&
                       strcmp(events[i].file, file) == 0 && fabsf(events[i].gain - gain) < 1e-3F;
    }
    BENCH_REQUIRE(started == crowd->desc.emitters, "of the plays %s, %u started as they should", how->name, started);
}

static void *count_allocation(void *count, void *memory, size_t bytes) {
    if (bytes == 0) {
        free(memory);
        return NULL;
    }
    atomic_fetch_add((atomic_size_t *)count, 1);
    return realloc(memory, bytes);
}

static void play(void) {
    static atomic_size_t allocations;
    static lookups found;
    bench_crowd_desc desc = bench_battle();
    desc.clips = CLIPS;
    desc.engine.context = (tocsin_context){.reallocate = count_allocation, .user = &allocations};
    bench_stage *stage = bench_stage_open(&desc, true);
    bench_player *player = &stage->players[0];
    player->state = &found;
    look_up(player, &found);

    contender contenders[BENCH_COUNT(ways)];
    bench_side sides[BENCH_COUNT(ways)];
    for (size_t i = 0; i < BENCH_COUNT(ways); i++) {
        contenders[i] = (contender){player, bench_tocsin_driver};
        contenders[i].driver.play = ways[i].play;
        sides[i] = (bench_side){.round = contender_round, .state = &contenders[i]};
    }
    take_turn(&contenders[0]);
    bench_stage_race(stage, "play and stop by id, with their updates", "ns", play_round,
                     (bench_targets){.against_faudio = 2});
    bench_race(sides, BENCH_COUNT(sides));

    for (size_t i = 0; i < BENCH_COUNT(ways); i++) {
        take_turn(&contenders[i]);
        const size_t before = atomic_load(&allocations);
        play_round(player);
        const double each = (double)(atomic_load(&allocations) - before) / PASSES / desc.emitters;
        check_starts(player, &ways[i]);
        bench_stage_check(stage);
        const char *work = bench_text("play and stop %s", ways[i].name);
        if (i > 0)
            bench_within(work, "ns", sides[i].best_ns, ways[0].name, sides[0].best_ns, 1.3);
        bench_none(work, "allocations", each);
    }

    for (size_t side = 0; side < stage->player_count; side++) {
        player = &stage->players[side];
        time_batch(player, bench_player_stop);
        BENCH_REQUIRE(settled_power(player) < 1e-10 && player->driver->count_mixed(player) == 0,
                      "%s plays on after a stop", player->name);
    }
    bench_stage_close(stage);
}

/* Moves */

static double move_round(void *state) {
    bench_player *player = state;
    bench_player_begin(player);
    const double start_ns = bench_now_ns();
    for (int pass = 0; pass < MOVE_PASSES; pass++)
        bench_player_move(player);
    const double spent_ns = bench_now_ns() - start_ns;
    bench_player_commit(player);
    bench_player_render(player);
    return spent_ns / MOVE_PASSES / player->crowd->desc.emitters;
}

static double committed_move_round(void *player) {
    double spent_ns = 0;
    for (int pass = 0; pass < PASSES; pass++)
        spent_ns += time_batch(player, bench_player_move);
    return spent_ns / PASSES;
}

/* The crowd stands within 20 of the listener. From 1,000 away, one member left behind would be louder than the rest. */
static void check_moves(bench_stage *stage) {
    bench_stage_check(stage);
    for (size_t side = 0; side < stage->player_count; side++) {
        bench_player *player = &stage->players[side];
        const double near_power = settled_power(player);
        player->shift = (tocsin_vec3){1000, 0, 0};
        time_batch(player, player->driver->move);
        BENCH_REQUIRE(settled_power(player) < near_power / 2000, "%s did not move its crowd", player->name);
    }
}

static void move(void) {
    const bench_targets with_update = {.against_1_19 = 3};
    bench_crowd_desc desc = bench_battle();
    bench_stage *stage = bench_stage_open(&desc, true);
    bench_stage_race(stage, "move", "ns", move_round, (bench_targets){.against_1_25 = 8});
    bench_stage_race(stage, "move, with its update", "ns", committed_move_round, with_update);
    check_moves(stage);
    bench_stage_close(stage);

    desc.moves_as_array = true;
    stage = bench_stage_open(&desc, true);
    bench_stage_race(stage, "move in an array, with its update", "ns", committed_move_round, with_update);
    check_moves(stage);
    bench_stage_close(stage);
}

const bench_workload bench_calls[] = {
    {"play", "one play and one stop, in each way that a game can ask for it", play},
    {"move", "one change of position, singly and in an array", move},
    {0},
};
