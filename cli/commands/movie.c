#include "player.h"

#ifdef EXAMPLE_HAVE_CINEMA

#include "cinema.h"
#include "tocsin/load.h"

#include <stdio.h>
#include <string.h>

enum {
    WINDOW_WIDTH = 800,
    WINDOW_HEIGHT = 600,
};

static bool load_sources(tocsin_engine *engine, const cli_arguments *arguments) {
    for (const cli_given *option = arguments->options; option < arguments->options + arguments->option_count;
         option++) {
        const tocsin_result result =
            strcmp(option->name, "--source") == 0 ? tocsin_load(engine, option->value) : TOCSIN_OK;
        if (result != TOCSIN_OK && result != TOCSIN_ERROR_DATA)
            return false;
    }
    return true;
}

static void watch(cinema *show, const char *const *paths) {
    size_t named = SIZE_MAX;
    while (!cli_interrupted() && cinema_step(show)) {
        const size_t index = tocsin_movie_sequence_index(show->movies);
        if (index != named) {
            window_set_title(show->screen, paths[index]);
            printf("%s\n", paths[index]);
            fflush(stdout);
        }
        named = index;
        window_show(show->screen);
    }
    if (named == SIZE_MAX)
        printf("no movie was played\n");
}

static int run(const cli_arguments *arguments) {
    if (cli_value(arguments, "--no-movies"))
        return CLI_OK;
    cli_player player = {0};
    const int status = cli_player_open(&player, arguments, true);
    if (status != CLI_OK)
        return status;
    tocsin_movie_silence_ffmpeg();
    cinema show = {.engine = player.engine, .full_screen = cli_value(arguments, "--full-screen") != NULL};
    if (load_sources(player.engine, arguments) &&
        tocsin_movie_sequence_open(player.engine, arguments->words, (size_t)arguments->word_count, NULL,
                                   &show.movies) == TOCSIN_OK)
        show.screen =
            show.full_screen ? window_open("Tocsin", 0, 0) : window_open("Tocsin", WINDOW_WIDTH, WINDOW_HEIGHT);
    if (show.screen) {
        const char *why_not = cli_player_find_device(&player, cli_value(arguments, "--device"));
        if (why_not)
            fprintf(stderr, "tocsin: warning: there is no sound device, so the movies are silent: %s\n", why_not);
        watch(&show, arguments->words);
    }
    tocsin_movie_sequence_close(show.movies);
    /* The window goes last, since it takes SDL with it. */
    const int ending = cli_player_close(&player, show.screen ? CLI_OK : CLI_BAD_DATA);
    window_close(show.screen);
    return ending;
}

#else

static int run(const cli_arguments *arguments) {
    (void)arguments;
    return cli_bad_data("movies need FFmpeg and SDL, and this build does not have both");
}

#endif

static const cli_option options[] = {
    {"--full-screen", NULL, "as large as fits, instead of twice their size in a window"},
    {"--source", "PATH", "a folder or an archive in which to look for the files first; may be repeated"},
    CLI_LINKS_OPTION,
    {"--device", "NAME", "the output to play on; the system's default"},
    {"--no-movies", NULL, "play none, as a game's start-up would"},
    {0},
};

const cli_command cli_movie_command = {
    .name = "movie",
    .usage = "FILE... [OPTION...]",
    .summary = "Plays movies in a window, as a game's start-up sequence.",
    .details = "A click, Enter or Space goes on to the next, and Escape ends them all. They pause while the window\n"
               "lacks the focus. Each file's name is printed as it begins, and a missing one is passed over.\n"
               "The formats are AVI with Indeo 5 or Cinepak, RoQ, Bink 1, Smacker and Ogg Theora.",
    .options = options,
    .least_words = 1,
    .most_words = CLI_ANY_NUMBER,
    .run = run,
};
