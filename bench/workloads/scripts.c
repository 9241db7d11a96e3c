/* Loading a Quake game folder, from the first look at the disk to the linked bank. */
#include "bench.h"
#include "tocsin/bank.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    SCRIPT_FILES = 128,
    AUDIO_FILES = 256,
    SCRIPT_BYTES = 256
};

static void make_folders(const char *game) {
    static const char *const folders[] = {"", "/sound", "/sound/scripts", "/sound/world"};
    for (size_t i = 0; i < BENCH_COUNT(folders); i++)
        BENCH_REQUIRE(mkdir(bench_text("%s/%s%s", bench_folder(), game, folders[i]), 0700) == 0, "mkdir failed");
}

/* Each script has a channel and a sound; every fourth has three sounds, and every sixteenth is a global shake. */
static char *write_game(const char *game, int scripts) {
    static const char *const channels[] = {"voice", "body", "weapon", "auto"};
    make_folders(game);
    size_t bytes = 0;
    uint8_t *wav = bench_wav(22050, 1, (const int16_t[4]){0}, 4, &bytes);
    for (int i = 0; i < AUDIO_FILES; i++)
        bench_write(bench_text("%s/sound/world/sample_%d.wav", game, i), wav, bytes);
    free(wav);

    char list[SCRIPT_FILES * 32], *list_end = list, *text = bench_allocate((size_t)scripts, SCRIPT_BYTES);
    for (int file = 0, script = 0; file < SCRIPT_FILES; file++) {
        char *end = text;
        for (; script < (file + 1) * (scripts / SCRIPT_FILES); script++) {
            end += sprintf(end, "level%d_event_%d\n{\n\tchannel %s\n%s", file, script, channels[script % 4],
                           script % 16 ? "" : "\tglobal\n\tshake 3 800 1000\n");
            for (int sound = script % 4 ? 1 : 3; sound; sound--)
                end += sprintf(end, "\tsound sound/world/sample_%d.wav\n", (script * 7 + sound) % AUDIO_FILES);
            end += sprintf(end, "}\n\n");
        }
        bench_write(bench_text("%s/sound/scripts/level%d.sound", game, file), text, (size_t)(end - text));
        list_end += sprintf(list_end, "level%d.sound\n", file);
    }
    free(text);
    bench_write(bench_text("%s/sound/scripts/filelist.txt", game), list, (size_t)(list_end - list));
    return strdup(bench_text("%s/%s", bench_folder(), game));
}

typedef struct game_folder {
    char *path;
    size_t scripts;
} game_folder;

static double load_round(void *state) {
    const game_folder *game = state;
    tocsin_bank *bank = NULL;
    const double start_ns = bench_now_ns();
    BENCH_OK(tocsin_bank_load(NULL, NULL, &(tocsin_source_desc){.path = game->path}, &bank));
    const double spent_ns = bench_now_ns() - start_ns;
    BENCH_REQUIRE(tocsin_bank_name(bank, TOCSIN_DEFINITION_GROUP, game->scripts - 1), "some scripts did not load");
    tocsin_bank_release(bank);
    return spent_ns;
}

static void load_scripts(void) {
    game_folder few = {write_game("few", 4096), 4096}, many = {write_game("many", 40960), 40960};
    bench_side sides[] = {{.round = load_round, .state = &few}, {.round = load_round, .state = &many}};
    bench_race(sides, BENCH_COUNT(sides));
    bench_at_most("load 4,096 scripts", "ms", sides[0].best_ns / 1e6, 5);
    bench_within("load 40,960 scripts", "ms", sides[1].best_ns / 1e6, "4,096", sides[0].best_ns / 1e6, 12);
    free(few.path);
    free(many.path);
}

const bench_workload bench_scripts[] = {
    {"scripts", "loading id Tech sound scripts", load_scripts},
    {0},
};
