/* What `render`, `play` and `demo` share: an engine made from the options, and a scene run to a file or a device. */
#ifndef TOCSIN_CLI_PLAYER_H
#define TOCSIN_CLI_PLAYER_H

#include "cli.h"
#include "tocsin/device.h"
#include "tocsin/scene.h"

#define CLI_ENGINE_OPTIONS                                                                                             \
    {"--rate", "HZ", "frames a second, 8000 to 192000; 48000"},                                                        \
        {"--output", "LAYOUT", "mono, stereo, 5.1, 7.1 or headphones; stereo"},                                        \
        {"--voices", "N", "how many sounds are mixed at once; 256"}, {                                                 \
        "--seed", "N", "of every random choice; 1"                                                                     \
    }

/* Starts as all zeroes but for its first member, and must not move while it has an engine. */
typedef struct cli_player {
    const char *scene_path; /* optional: if it is a recording, the engine is made as it says, under the options */
    tocsin_engine *engine;
    tocsin_scene *scene;
    tocsin_device *device;
    size_t errors; /* reported so far */
} cli_player;

/* Those that return int give an exit status, and have said why if it is not CLI_OK. */

int cli_player_open(cli_player *player, const cli_arguments *arguments, bool threads);

/* Returns `status`, made CLI_BAD_DATA if any error was reported. After Ctrl-C it ends the program by that signal. */
int cli_player_close(cli_player *player, int status);

/* Whether the user has asked, since the player was opened, for the program to stop. */
bool cli_interrupted(void);

/* Returns NULL if there is an output; otherwise why not, which lasts until the next call. */
const char *cli_player_find_device(cli_player *player, const char *name);

void cli_sleep(double seconds);

/* Plays in real time, on an engine with threads. */
int cli_player_play(cli_player *player, const tocsin_scene_desc *desc);

typedef struct cli_render_job {
    const char *wav_path;
    const char *log_path;  /* may be NULL */
    size_t block_frames;   /* 0 for as many as each step allows */
    const char *plot_path; /* may be NULL */
} cli_render_job;

/* Renders on an engine without threads. */
int cli_player_render(cli_player *player, tocsin_scene_desc desc, const cli_render_job *job);

#endif
