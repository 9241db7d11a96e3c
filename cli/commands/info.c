#include "cli.h"
#include "cues.h"

#include "tocsin/movie.h"

#include <math.h>
#include <stdio.h>

static int show(const cli_arguments *arguments, const tocsin_audio_info *info, const cli_fact *facts,
                size_t fact_count) {
    if (cli_value(arguments, "--json"))
        return cli_print_audio_json(info, facts, fact_count);
    if (info->rate_hz)
        printf("rate      %u Hz\nchannels  %u\nframes    %lld (%.3f s)\n", info->rate_hz, info->channels,
               (long long)info->frames, (double)info->frames / info->rate_hz);
    else
        printf("sound     none\n");
    for (size_t i = 0; i < fact_count; i++)
        printf("%-9s %lld\n", facts[i].name, (long long)facts[i].value);
    if (info->loop_end_frame)
        printf("loop      from frame %lld up to %lld\n", (long long)info->loop_start_frame,
               (long long)info->loop_end_frame);
    else
        printf("loop      none\n");
    printf("cues      %llu\n", (unsigned long long)info->cue_count);
    if (info->cue_count)
        cli_print_cues(info);
    return CLI_OK;
}

#ifdef TOCSIN_HAVE_MOVIE
static int show_movie(const cli_arguments *arguments) {
    tocsin_movie_info movie;
    tocsin_movie_silence_ffmpeg();
    if (tocsin_movie_describe(NULL, arguments->words[0], &movie) != TOCSIN_OK)
        return CLI_BAD_DATA;
    const tocsin_audio_info sound = {.rate_hz = movie.rate_hz, .channels = movie.channels, .frames = movie.frames};
    const cli_fact facts[] = {{"width", movie.width},
                              {"height", movie.height},
                              {"pictures", movie.pictures},
                              {"length_ms", llround(movie.seconds * 1000)}};
    return show(arguments, &sound, facts, sizeof facts / sizeof *facts);
}
#endif

static int run(const cli_arguments *arguments) {
#ifdef TOCSIN_HAVE_MOVIE
    if (tocsin_is_movie(NULL, arguments->words[0]))
        return show_movie(arguments);
#endif
    tocsin_audio_file *file = NULL;
    if (tocsin_audio_file_open(NULL, arguments->words[0], &file) != TOCSIN_OK)
        return CLI_BAD_DATA;
    const int status = show(arguments, tocsin_audio_file_info(file), NULL, 0);
    tocsin_audio_file_close(file);
    return status;
}

static const cli_option options[] = {{"--json", NULL, "print one JSON object"}, {0}};

const cli_command cli_info_command = {
    .name = "info",
    .usage = "FILE [--json]",
    .summary = "Show an audio file's rate, channels, length, loop and cues, or a movie's size too.",
    .details = "Places count the file's own frames from 0, and a loop's end is the first frame after it.\n"
               "A file that is cut short is shown as far as it is good, with a warning.",
    .options = options,
    .least_words = 1,
    .most_words = 1,
    .run = run,
};
