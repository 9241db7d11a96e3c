#include "tocsin/play.h"
#include "player.h"
#include "tocsin/bank.h"
#include "tocsin/load.h"
#include "tocsin/rooms.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define SAMPLE_SECONDS 5
#define FADE_SECONDS 0.2F

static bool has_extension(const char *path, const char *extension) {
    const char *own = strrchr(path, '.');
    for (; own && *own && tolower((unsigned char)*own) == *extension; own++)
        extension++;
    return own && !*own && !*extension;
}

static bool is_sounding(const tocsin_engine *engine) {
    const tocsin_stats stats = tocsin_get_stats(engine);
    return stats.sounds || stats.has_tail;
}

/* Returns when it has been heard. With `most_seconds` of 0 it is never cut short. */
static void play_through(cli_player *player, const char *name, double most_seconds) {
    tocsin_engine *engine = player->engine;
    const double rate_hz = tocsin_get_desc(engine)->rate_hz;
    const int64_t first_frame = tocsin_get_clock(engine).heard_frame;
    const tocsin_sound sound = tocsin_play(engine, name, NULL);
    bool told = false;
    for (tocsin_update(engine); is_sounding(engine) && !cli_interrupted(); tocsin_update(engine)) {
        const double seconds = (double)(tocsin_get_clock(engine).heard_frame - first_frame) / rate_hz;
        if (most_seconds > 0 && seconds >= most_seconds) {
            tocsin_stop(engine, tocsin_on_sound(sound), FADE_SECONDS, TOCSIN_NOW);
        } else if (most_seconds == 0 && !told && tocsin_get_stats(engine).endless_sounds) {
            fprintf(stderr, "%s loops, and takes each change that you save. Ctrl-C stops it.\n", name);
            told = true;
        }
        cli_progress("seconds played", seconds, 0);
        cli_sleep(1.0 / 60);
    }
    cli_progress_clear();
}

static int play_source(cli_player *player, const char *path, const char *group) {
    tocsin_set_ambience(player->engine, false);
    const tocsin_result loaded = tocsin_load(player->engine, path);
    if (loaded != TOCSIN_OK && loaded != TOCSIN_ERROR_DATA)
        return CLI_BAD_DATA;
    /* A live reload may swap the engine's. */
    tocsin_bank *bank = tocsin_bank_retain(tocsin_get_bank(player->engine));
    size_t count = 0;
    for (const char *name = NULL;
         !group && !cli_interrupted() && (name = tocsin_bank_name(bank, TOCSIN_DEFINITION_GROUP, count)); count++) {
        puts(name);
        fflush(stdout);
        play_through(player, name, SAMPLE_SECONDS - FADE_SECONDS);
    }
    tocsin_bank_release(bank);
    const char *file = path + strlen(path);
    while (file > path && file[-1] != '/' && file[-1] != '\\')
        file--;
    if (!count && !cli_interrupted())
        play_through(player, group ? group : file, 0);
    return CLI_OK;
}

static int run(const cli_arguments *arguments) {
    tocsin_scene_desc desc = tocsin_scene_defaults();
    desc.path = arguments->words[0];
    const char *group = arguments->word_count > 1 ? arguments->words[1] : NULL;
    const bool is_scene = has_extension(desc.path, ".scene") || has_extension(desc.path, ".txt");
    if (is_scene && group)
        return cli_bad_usage(arguments, "a scene takes no group");
    cli_player player = {.scene_path = is_scene ? desc.path : NULL};
    const int status = cli_player_open(&player, arguments, true);
    if (status != CLI_OK)
        return status;
    tocsin_set_live_reload(player.engine, true);
    const char *why_not = cli_player_find_device(&player, cli_value(arguments, "--device"));
    if (why_not)
        fprintf(stderr, "tocsin: warning: there is no sound device, so nothing will be heard: %s\n", why_not);
    return cli_player_close(&player,
                            is_scene ? cli_player_play(&player, &desc) : play_source(&player, desc.path, group));
}

static const cli_option options[] = {
    {"--device", "NAME", "the output to play on; the system's default"},
    CLI_LINKS_OPTION,
    CLI_ENGINE_OPTIONS,
    {0},
};

const cli_command cli_play_command = {
    .name = "play",
    .usage = "SCENE [OPTION...]\nSOURCE [GROUP] [OPTION...]",
    .summary = "Plays a scene, a group or an audio file on the sound device.",
    .details =
        "A scene's name ends in .scene or .txt. A source is a folder, an archive, a definition file or an audio\n"
        "file. Without a group, each of its groups plays in turn, for five seconds at most.\n"
        "Save a definition or an audio file while it plays, and you hear the change.",
    .options = options,
    .least_words = 1,
    .most_words = 2,
    .run = run,
};
