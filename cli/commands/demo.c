#include "player.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef TOCSIN_HAVE_DEMO
#include "demo.h"

static int run(const cli_arguments *arguments) {
    const tocsin_source_desc source = tocsin_demo_source();
    tocsin_scene_desc desc = tocsin_scene_defaults();
    desc.path = "village.scene";
    desc.text = tocsin_demo_scene();
    desc.sources = &source;
    desc.source_count = 1;
    cli_render_job job = {.wav_path = cli_value(arguments, "-o")};
    cli_player player = {0};
    int status = cli_player_open(&player, arguments, !job.wav_path);
    if (status == CLI_OK && !job.wav_path) {
        const char *why_not = cli_player_find_device(&player, cli_value(arguments, "--device"));
        if (!why_not) {
            printf("Playing half a minute in a village. Ctrl-C stops it.\n");
            fflush(stdout);
            return cli_player_close(&player, cli_player_play(&player, &desc));
        }
        printf("There is no sound device: %s\n", why_not);
        cli_player_close(&player, CLI_OK);
        job.wav_path = "tocsin-demo.wav";
        status = cli_player_open(&player, arguments, false);
    }
    status = cli_player_close(&player, status == CLI_OK ? cli_player_render(&player, desc, &job) : status);
    if (status == CLI_OK) {
#ifdef _WIN32
        char *whole_path = _fullpath(NULL, job.wav_path, 0);
#else
        char *whole_path = realpath(job.wav_path, NULL);
#endif
        fprintf(cli_value(arguments, "-o") ? stderr : stdout, "Wrote the demo to %s\n",
                whole_path ? whole_path : job.wav_path);
        free(whole_path);
    }
    return status;
}
#else
static int run(const cli_arguments *arguments) {
    (void)arguments;
    return cli_bad_data("this build lacks the demo");
}
#endif

static const cli_option options[] = {
    {"-o", "OUT.wav", "writes it there, and does not play it"},
    {"--device", "NAME", "the output to play on; the system's default"},
    CLI_ENGINE_OPTIONS,
    {0},
};

const cli_command cli_demo_command = {
    .name = "demo",
    .usage = "[OPTION...]",
    .summary = "Plays the built-in scene: half a minute in a village.",
    .details = "With no sound device, it writes tocsin-demo.wav in the current folder.",
    .options = options,
    .run = run,
};
