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

static int show_audio(const cli_arguments *arguments) {
    tocsin_audio_file *file = NULL;
    if (tocsin_audio_file_open(NULL, arguments->words[0], &file) != TOCSIN_OK)
        return CLI_BAD_DATA;
    tocsin_audio_info info = *tocsin_audio_file_info(file);
    info.channels = info.stored_channels;
    const int status = show(arguments, &info, NULL, 0);
    tocsin_audio_file_close(file);
    return status;
}

#ifdef TOCSIN_HAVE_MOVIE
static void count_problem(void *count, const tocsin_diagnostic *diagnostic) {
    (void)diagnostic;
    ++*(size_t *)count;
}

/* An Ogg file with cover art looks like a movie of one picture. */
static bool is_audio_with_a_cover(const char *path, const tocsin_movie_info *movie) {
    size_t problems = 0;
    const tocsin_context quiet = {.report = count_problem, .user = &problems};
    tocsin_audio_file *file = NULL;
    const bool is_audio = movie->pictures <= 1 && tocsin_audio_file_open(&quiet, path, &file) == TOCSIN_OK;
    tocsin_audio_file_close(file);
    return is_audio;
}

static int show_movie(const cli_arguments *arguments) {
    const char *path = arguments->words[0];
    size_t problems = 0;
    const tocsin_context quiet = {.report = count_problem, .user = &problems};
    tocsin_movie_info movie;
    tocsin_movie_silence_ffmpeg();
    tocsin_movie_describe(&quiet, path, &movie);
    if (is_audio_with_a_cover(path, &movie))
        return show_audio(arguments);
    if (problems && tocsin_movie_describe(NULL, path, &movie) != TOCSIN_OK)
        return CLI_BAD_DATA;
    const tocsin_audio_info sound = {.rate_hz = movie.rate_hz,
                                     .channels = movie.channels,
                                     .stored_channels = movie.channels,
                                     .frames = movie.frames};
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
    return show_audio(arguments);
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
