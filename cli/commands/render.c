#include "player.h"

#include <string.h>

static int run(const cli_arguments *arguments) {
    uint64_t block_frames = 0;
    if (!cli_number(arguments, "--block", 1, 1U << 24, &block_frames))
        return CLI_BAD_USAGE;
    const cli_render_job job = {cli_value(arguments, "-o"), cli_value(arguments, "--log"), (size_t)block_frames,
                                cli_value(arguments, "--plot")};
    if (!job.wav_path || !*job.wav_path)
        return cli_bad_usage(arguments, "-o must name the WAV file to write");
    if (job.log_path && (!*job.log_path || strcmp(job.log_path, job.wav_path) == 0))
        return cli_bad_usage(arguments, "--log must name a file of its own");
    if (job.plot_path && (!*job.plot_path || strcmp(job.plot_path, job.wav_path) == 0 ||
                          (job.log_path && strcmp(job.plot_path, job.log_path) == 0)))
        return cli_bad_usage(arguments, "--plot must name a file of its own");
#ifndef TOCSIN_HAVE_CJSON
    if (job.log_path)
        return cli_bad_usage(arguments, "this build lacks cJSON, which --log needs");
#endif
    tocsin_scene_desc desc = tocsin_scene_defaults();
    desc.path = arguments->words[0];
    cli_player player = {.scene_path = desc.path};
    const int status = cli_player_open(&player, arguments, false);
    return cli_player_close(&player, status == CLI_OK ? cli_player_render(&player, desc, &job) : status);
}

static const cli_option options[] = {
    {"-o", "OUT.wav", "the file to write, as 32-bit floats"},
    CLI_LINKS_OPTION,
    CLI_ENGINE_OPTIONS,
    {"--block", "FRAMES", "the most to mix in one call, which never changes the result"},
    {"--log", "OUT.jsonl", "writes each event as a line of JSON"},
    {"--plot", "OUT.png", "draws the waveform, the spectrogram and the events; prints peak and loudness"},
    {0},
};

const cli_command cli_render_command = {
    .name = "render",
    .usage = "SCENE -o OUT.wav [OPTION...]",
    .summary = "Renders a scene to a WAV file.",
    .details = "A scene is a text file of timed lines, and lasts until `end` or until all is silent:\n\n"
               "  load sounds\n"
               "  emitter cow 3 0 -4\n"
               "  0    play theme as bg\n"
               "  1.5  play moo on cow\n"
               "  4    stop bg over 2\n\n"
               "One that names something missing is still rendered, and exits 1. The same seed gives the same bytes.",
    .options = options,
    .least_words = 1,
    .most_words = 1,
    .run = run,
};
