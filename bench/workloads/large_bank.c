/* What stalls a game that has a great deal loaded: 20,000 groups of 50,000 files, and 0 A.D. if TOCSIN_0AD names it. */
#include "game.h"

#include "tocsin/bank.h"
#include "tocsin/stream.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    GROUPS = 20000,
    GROUPS_IN_FOLDER = 100,
    LOOP_EVERY = 10, /* each tenth group loops */
    CLIP_HZ = 8000,  /* so that a quarter of a second fits one block of the disk */
    EMITTERS = 500,
    LOOPS = 100,
    GAME_FRAMES = 75,
    PLAYS_IN_FRAME = 4,
    UNKNOWN_NAMES = 15,
    NAME_BYTES = 64,
};

static const char mix_xml[] =
    "<audio version='1'>"
    "<parameter name='heat'/>"
    "<bus name='hall'><reverb preset='hall'/></bus>"
    "<bus name='narration'><duck bus='music'/></bus>"
    "<snapshot name='dull'><set bus='effects' low_pass='2000'/></snapshot>"
    "<class name='world' gain='0.2' near='10' pitch='0.9..1.1' send='hall:0.2' gain_by='heat 0:0.8 1:1'/>"
    "<group name='calm' class='music' gain='0.2' looping='yes' tempo='240'><file>calm.wav</file></group>"
    "<group name='fight' class='music' gain='0.2' looping='yes' tempo='240'><file>fight.wav</file></group>"
    "<group name='horn' class='music' gain='0.2'><file>clip.wav</file></group>"
    "<group name='line' class='narration'><file>clip.wav<caption>Halt!</caption></file></group>"
    "</audio>";

static const char *group_name(size_t group) {
    static const char *const kinds[] = {"footstep", "sword_hit", "arrow_impact", "voice_order", "door_creak"};
    return bench_text("region%03zu/%s_%05zu", group / GROUPS_IN_FOLDER, kinds[group / 2 % BENCH_COUNT(kinds)], group);
}

/* Groups have two files and three by turns, and the third is for a condition. */
static void write_region(size_t region, const uint8_t *wav, size_t wav_bytes) {
    FILE *xml = fopen(bench_text("%s/audio.xml", bench_make_folder(bench_text("game/region%03zu", region))), "w");
    BENCH_REQUIRE(xml, "cannot write to %s", bench_folder());
    fputs("<audio version='1'>\n", xml);
    for (size_t group = region * GROUPS_IN_FOLDER; group < (region + 1) * GROUPS_IN_FOLDER; group++) {
        fprintf(xml, "<group name='%s' class='world' looping='%s'>", group_name(group),
                group % LOOP_EVERY ? "no" : "yes");
        for (size_t file = 0; file < 2 + group % 2; file++) {
            const char *path = bench_text("%s_%zu.wav", group_name(group), file);
            bench_write(bench_text("game/%s", path), wav, wav_bytes);
            fprintf(xml, "<file%s>%s</file>", file == 2 ? " when='surface=stone'" : "", path);
        }
        fputs("</group>\n", xml);
    }
    fputs("</audio>\n", xml);
    BENCH_REQUIRE(fclose(xml) == 0, "cannot write to %s", bench_folder());
}

static void write_bank(void) {
    bench_make_folder("game");
    bench_write_noise("game/clip.wav", 20000);
    bench_write_noise("game/calm.wav", 900000);
    bench_copy("game/calm.wav", "game/fight.wav");
    bench_write_text("game/audio.xml", mix_xml);

    int16_t samples[CLIP_HZ / 4];
    uint64_t random = 1;
    for (size_t i = 0; i < BENCH_COUNT(samples); i++)
        samples[i] = (int16_t)bench_random(&random, -16000, 16000);
    size_t wav_bytes = 0;
    uint8_t *wav = bench_wav(CLIP_HZ, 1, samples, BENCH_COUNT(samples), &wav_bytes);
    for (size_t region = 0; region < GROUPS / GROUPS_IN_FOLDER; region++)
        write_region(region, wav, wav_bytes);
    free(wav);
}

/* A game under way. */
typedef struct world {
    bench_game *game;
    tocsin_engine *engine;
    uint64_t random;
    tocsin_emitter emitters[EMITTERS];
    tocsin_sound loops[LOOPS], music, chat;
    size_t foreign_groups, actors; /* 0 A.D.'s, which come first in the bank */
} world;

static size_t pick(world *in, size_t count) {
    return (size_t)bench_random(&in->random, 0, (float)count) % count;
}

static tocsin_vec3 place_of(size_t emitter, int frame) {
    const float distance = 2 + (float)emitter / 10, bearing = (float)emitter + (float)frame / 100;
    return (tocsin_vec3){distance * sinf(bearing), 0, distance * cosf(bearing)};
}

static size_t count_names(const tocsin_engine *engine, tocsin_definition_kind kind) {
    size_t count = 0;
    while (tocsin_bank_name(tocsin_get_bank(engine), kind, count))
        count++;
    return count;
}

static tocsin_sound play(world *in, const char *name, const tocsin_play_desc *desc) {
    tocsin_sound sound;
    BENCH_TIMED(in->game, sound = tocsin_play(in->engine, name, desc));
    return sound;
}

/* Opens the sources, which is not timed. Then starts the music and the loops, which is. */
static void open_world(world *in) {
    bench_game *game = bench_game_open(512);
    *in = (world){.game = game, .engine = game->engine, .random = 1};
    if (getenv("TOCSIN_0AD")) {
        BENCH_OK(tocsin_load(in->engine, getenv("TOCSIN_0AD")));
        in->foreign_groups = count_names(in->engine, TOCSIN_DEFINITION_GROUP);
        in->actors = count_names(in->engine, TOCSIN_DEFINITION_ACTOR);
    }
    BENCH_OK(tocsin_load(in->engine, bench_text("%s/game", bench_folder())));
    BENCH_REQUIRE(count_names(in->engine, TOCSIN_DEFINITION_GROUP) >= in->foreign_groups + GROUPS,
                  "groups are missing");

    bench_game_update(game, 0);
    for (size_t i = 0; i < EMITTERS; i++)
        BENCH_TIMED(game, in->emitters[i] = tocsin_emitter_create(in->engine, place_of(i, 0)));
    BENCH_TIMED_OK(game, tocsin_play_music(in->engine, "calm", NULL, &in->music));
    for (size_t i = 0; i < LOOPS; i++) {
        tocsin_play_desc desc = tocsin_play_defaults();
        desc.emitter = in->emitters[i];
        in->loops[i] = play(in, group_name(pick(in, GROUPS / LOOP_EVERY) * LOOP_EVERY), &desc);
    }
    for (int waits = 0; game->starts <= LOOPS; waits++) {
        BENCH_REQUIRE(waits < 600, "only %zu sounds started", game->starts);
        bench_game_update(game, BENCH_FRAME_SECONDS);
    }
}

static void close_world(world *in) {
    for (size_t i = 0; i < LOOPS; i++)
        BENCH_REQUIRE(tocsin_is_playing(in->engine, in->loops[i]), "a loop has ended");
    bench_game_await_output(in->game);
    bench_game_close(in->game);
}

static const char *on_bank(const char *work) {
    return bench_text("%s, 20,000 groups%s", work, getenv("TOCSIN_0AD") ? " + 0 A.D." : "");
}

/* The slowest call */

/* Nearly every play is the first of its group, and its file is not yet decoded. */
static void play_one_shots(world *in, int frame) {
    for (int way = 0; way < PLAYS_IN_FRAME; way++) {
        const size_t group = pick(in, GROUPS) | 1;
        const tocsin_vec3 position = place_of(pick(in, EMITTERS), frame);
        tocsin_play_desc desc = tocsin_play_defaults();
        if (way == 0)
            desc.position = &position;
        else
            desc.emitter = in->emitters[pick(in, EMITTERS)];
        desc.conditions = way == 1 ? "surface=stone" : NULL;
        desc.properties = way == 2 ? bench_text("low_pass=%d", 1000 + 100 * frame) : NULL;
        play(in, way == 3 ? bench_text("%s_0.wav", group_name(group)) : group_name(group), &desc);
    }
    if (in->foreign_groups) {
        const tocsin_bank *bank = tocsin_get_bank(in->engine);
        const char *actor = tocsin_bank_name(bank, TOCSIN_DEFINITION_ACTOR, pick(in, in->actors));
        play(in, tocsin_bank_name(bank, TOCSIN_DEFINITION_GROUP, pick(in, in->foreign_groups)), NULL);
        BENCH_TIMED(in->game, tocsin_play_action(in->engine, actor, "select", NULL));
    }
}

static void steer(world *in, int frame) {
    static const float packet[BENCH_RATE_HZ / 60];
    bench_game *game = in->game;
    tocsin_engine *engine = in->engine;
    const float share = (float)frame / GAME_FRAMES;
    const tocsin_sound loop = in->loops[pick(in, LOOPS)];
    const size_t mortal = LOOPS + pick(in, EMITTERS - LOOPS);
    const char *preloaded = group_name(pick(in, GROUPS));
    BENCH_TIMED_OK(game, tocsin_preload(engine, preloaded));
    tocsin_listener listener = tocsin_listener_defaults();
    listener.position.x = share;
    BENCH_TIMED_OK(game, tocsin_set_listener(engine, 0, &listener));
    for (size_t i = 0; i < EMITTERS; i++)
        BENCH_TIMED(game, tocsin_emitter_move(engine, in->emitters[i], place_of(i, frame)));
    BENCH_TIMED(game, tocsin_emitter_destroy(engine, in->emitters[mortal]));
    BENCH_TIMED(game, in->emitters[mortal] = tocsin_emitter_create(engine, place_of(mortal, frame)));
    BENCH_TIMED_OK(game, tocsin_emitter_set_conditions(engine, in->emitters[mortal], "surface=stone"));
    BENCH_TIMED_OK(game, tocsin_set_parameter(engine, (tocsin_emitter){0}, "heat", share));
    BENCH_TIMED_OK(game, tocsin_set_parameter(engine, in->emitters[pick(in, LOOPS)], "occlusion", share));
    BENCH_TIMED_OK(game, tocsin_set_gain(engine, tocsin_on_bus("effects"), 1 - share / 2, 0, TOCSIN_NOW));
    BENCH_TIMED_OK(game, tocsin_set_pitch(engine, tocsin_on_sound(loop), 1 + share, 0.1F, TOCSIN_NOW));
    BENCH_TIMED_OK(game, tocsin_seek(engine, tocsin_on_sound(loop), 0.1, TOCSIN_NOW));
    BENCH_TIMED(game, tocsin_stream_push(engine, in->chat, packet, BENCH_COUNT(packet)));
    BENCH_TIMED(game, tocsin_get_position(engine, loop, &(tocsin_position){0}));
    BENCH_TIMED(game, tocsin_get_stats(engine));
}

/* What a game does now and then. */
static void direct(world *in, int frame) {
    bench_game *game = in->game;
    tocsin_engine *engine = in->engine;
    tocsin_mix_in_desc mix_in = tocsin_mix_in_defaults();
    tocsin_music_desc change = tocsin_music_defaults();
    mix_in.when = change.when = (tocsin_when){.sync = TOCSIN_SYNC_BEAT};
    change.crossfade_seconds = 0.2F;
    switch (frame) {
    case 5:
        BENCH_TIMED_OK(game, tocsin_mix_in(engine, "horn", in->music, &mix_in, NULL, NULL));
        break;
    case 10:
        BENCH_TIMED_OK(game, tocsin_set_conditions(engine, "season=winter civ=brit"));
        BENCH_TIMED_OK(game, tocsin_set_language(engine, "pt-BR en", NULL));
        play(in, "line", NULL);
        break;
    case 15:
        play(in, "region007/footstpe_00700", NULL);
        break;
    case 20:
        BENCH_TIMED_OK(game, tocsin_play_music(engine, "fight", &change, &in->music));
        break;
    case 25:
        BENCH_TIMED_OK(game, tocsin_set_snapshot(engine, "dull", 1));
        BENCH_TIMED_OK(game, tocsin_set_effect(engine, "hall", "reverb", "preset=cave"));
        BENCH_TIMED_OK(game, tocsin_set_night_mode(engine, true));
        break;
    case 30:
    case 35:
        BENCH_TIMED_OK(game, tocsin_set_paused(engine, tocsin_on_bus("effects"), frame == 30, TOCSIN_NOW));
        break;
    case 45:
        BENCH_TIMED_OK(game, tocsin_seek(engine, tocsin_on_sound(in->music), 10, TOCSIN_NOW));
        break;
    case 55:
        BENCH_TIMED_OK(game, tocsin_set_output(engine, TOCSIN_OUTPUT_5_1, NULL));
        break;
    case 65:
        BENCH_TIMED_OK(game, tocsin_stop_when(engine, in->music, change.when, 0.1F));
        BENCH_TIMED_OK(game, tocsin_stop(engine, tocsin_on_bus("narration"), 0, TOCSIN_NOW));
        break;
    default:
        break;
    }
}

static void run_game(bench_timing *slowest) {
    world in;
    open_world(&in);
    bench_game *game = in.game;
    game->expects_diagnostics = true; /* the misspelt name, and 0 A.D.'s groups that lack a condition */
    tocsin_stream_desc chat = tocsin_stream_defaults();
    chat.channels = 1;
    BENCH_TIMED_OK(game, tocsin_stream_open(in.engine, &chat, &in.chat));
    for (int frame = 0; frame < GAME_FRAMES; frame++) {
        play_one_shots(&in, frame);
        steer(&in, frame);
        direct(&in, frame);
        bench_game_update(game, BENCH_FRAME_SECONDS);
    }
    const size_t plays = LOOPS + GAME_FRAMES * PLAYS_IN_FRAME;
    for (int waits = 0; game->starts < plays; waits++) {
        BENCH_REQUIRE(waits < 300, "only %zu of %zu plays started", game->starts, plays);
        bench_game_update(game, BENCH_FRAME_SECONDS);
    }
    *slowest = bench_game_take_slowest(game);
    close_world(&in);
}

static void slowest_call(void) {
    bench_timing slowest;
    bench_least_of_runs(run_game, &slowest, 1, 4.5);
    bench_report_timing(on_bank("slowest call"), slowest, BENCH_STALL_MS);
}

/* Small changes */

enum {
    DEFINE,
    LOAD,
    RELOAD,
    LIVE_RELOAD,
    UNLOAD,
    CHANGES
};

/* The mod adds a group of that name, and replaces one of the game's. */
static void save_mod(const char *group) {
    bench_write_text(
        "mod/audio.xml",
        bench_text("<audio version='1'><group name='%s' class='world' looping='yes'><file>mod.wav</file></group>"
                   "<group name='%s' class='world'><file>mod.wav</file></group></audio>",
                   group, group_name(1)));
}

static bool has_added_group(const world *in, const char *name) {
    const tocsin_bank *bank = tocsin_get_bank(in->engine);
    for (size_t i = in->foreign_groups + GROUPS; tocsin_bank_name(bank, TOCSIN_DEFINITION_GROUP, i); i++)
        if (strcmp(tocsin_bank_name(bank, TOCSIN_DEFINITION_GROUP, i), name) == 0)
            return true;
    return false;
}

/* The time of a change is the slowest of its call and of all that follows until its new group is heard. */
static tocsin_sound hear_change(world *in, const char *group, bench_timing *slowest) {
    const tocsin_sound sound = play(in, group, NULL);
    bench_game_await_start(in->game, sound);
    *slowest = bench_game_take_slowest(in->game);
    return sound;
}

static void run_changes(bench_timing *timings) {
    char mod[4096];
    snprintf(mod, sizeof mod, "%s/mod", bench_folder());
    save_mod("loaded");
    world in;
    open_world(&in);
    bench_game *game = in.game;
    bench_game_take_slowest(game);

    BENCH_TIMED_OK(
        game, tocsin_define(in.engine, "script", "<group name='defined' class='world'><file>clip.wav</file></group>"));
    hear_change(&in, "defined", &timings[DEFINE]);

    BENCH_TIMED_OK(game, tocsin_load(in.engine, mod));
    hear_change(&in, "loaded", &timings[LOAD]);

    save_mod("reloaded");
    BENCH_TIMED_OK(game, tocsin_load(in.engine, mod));
    hear_change(&in, "reloaded", &timings[RELOAD]);

    BENCH_TIMED_OK(game, tocsin_set_live_reload(in.engine, true));
    bench_game_run(game, 0.02);
    save_mod("saved");
    for (int waits = 0; !has_added_group(&in, "saved"); waits++) {
        BENCH_REQUIRE(waits < 600, "the save was never taken");
        bench_game_update(game, BENCH_FRAME_SECONDS);
    }
    const tocsin_sound sound = hear_change(&in, "saved", &timings[LIVE_RELOAD]);

    BENCH_TIMED_OK(game, tocsin_unload(in.engine, mod));
    for (int waits = 0; tocsin_is_playing(in.engine, sound); waits++) {
        BENCH_REQUIRE(waits < 600, "the mod's sound outlived it");
        bench_game_update(game, BENCH_FRAME_SECONDS);
    }
    timings[UNLOAD] = bench_game_take_slowest(game);
    close_world(&in);
}

static void small_changes(void) {
    static const char *const names[CHANGES] = {"small define", "small load", "small reload", "live reload",
                                               "small unload"};
    bench_make_folder("mod");
    bench_write_noise("mod/mod.wav", 10000);
    bench_timing timings[CHANGES];
    bench_least_of_runs(run_changes, timings, CHANGES, 2.5);
    for (size_t i = 0; i < CHANGES; i++)
        bench_report_timing(on_bank(names[i]), timings[i], BENCH_STALL_MS);
}

/* Unknown names */

static int compare_timings(const void *a, const void *b) {
    const double first = ((const bench_timing *)a)->ms, second = ((const bench_timing *)b)->ms;
    return (first > second) - (first < second);
}

/* Gives the median play, and the slowest call or update. Each name is new, and waits for its hint. */
static void run_unknown_names(bench_timing *timings) {
    world in;
    open_world(&in);
    bench_game *game = in.game;
    game->expects_diagnostics = true;
    bench_game_take_slowest(game);
    bench_timing plays[UNKNOWN_NAMES];
    char meant[NAME_BYTES];
    for (size_t i = 0; i < UNKNOWN_NAMES; i++) {
        snprintf(meant, sizeof meant, "%s", group_name(i * GROUPS / UNKNOWN_NAMES));
        game->awaited_hint = meant;
        const int folder_bytes = (int)strcspn(meant, "/");
        const tocsin_sound sound =
            play(&in, bench_text("%.*s/x%s", folder_bytes, meant, meant + folder_bytes + 1), NULL);
        plays[i] = game->latest;
        BENCH_REQUIRE(!sound.id, "an unknown name played");
        for (int waits = 0; game->awaited_hint || game->drops <= i; waits++) {
            BENCH_REQUIRE(waits < 20000, "a misspelling of %s had no hint, or no drop", meant);
            bench_game_update(game, 1e-4);
        }
    }
    qsort(plays, UNKNOWN_NAMES, sizeof plays[0], compare_timings);
    timings[0] = plays[UNKNOWN_NAMES / 2];
    timings[1] = bench_game_take_slowest(game);
    close_world(&in);
}

static void unknown_names(void) {
    bench_timing timings[2];
    bench_least_of_runs(run_unknown_names, timings, BENCH_COUNT(timings), 1.5);
    bench_at_most(on_bank("unknown name"), "us", timings[0].ms * 1e3, 10);
    bench_report_timing("the same: slowest call until its hint", timings[1], BENCH_STALL_MS);
}

static void large_bank(void) {
    write_bank();
    slowest_call();
    small_changes();
    unknown_names();
}

const bench_workload bench_large_bank[] = {
    {"large-bank", "the slowest call, small changes and unknown names, with 20,000 groups", large_bank},
    {0},
};
