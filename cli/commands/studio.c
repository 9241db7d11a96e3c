#include "player.h"
#include "sources.h"

#ifdef TOCSIN_HAVE_STUDIO

#include "browser.h"
#include "tocsin/load.h"
#include "tocsin/rooms.h"
#include "tocsin/studio.h"

#include <stdio.h>
#include <string.h>

/* "mods/public.zip" becomes "public-tocsin", in the current folder. */
static const char *name_conversion(const char *source, char *text, size_t text_bytes) {
    size_t start = strlen(source);
    while (start && strchr("/\\", source[start - 1]))
        start--;
    while (start && !strchr("/\\:", source[start - 1]))
        start--;
    const size_t length = strcspn(source + start, "./\\");
    snprintf(text, text_bytes, "%.*s%s-tocsin", (int)length, source + start, length ? "" : "sounds");
    return text;
}

static int serve(cli_player *player, const cli_arguments *arguments, uint16_t port) {
    char folder[512], notice[512];
    tocsin_studio_desc desc = tocsin_studio_defaults();
    desc.port = port;
    desc.editable_path = arguments->words[0];
    desc.convert_path = cli_value(arguments, "--convert-to");
    if (!desc.convert_path)
        desc.convert_path = name_conversion(arguments->words[0], folder, sizeof folder);
    const char *why_not = cli_player_find_device(player, cli_value(arguments, "--device"));
    if (why_not) {
        snprintf(notice, sizeof notice, "there is no sound device, so nothing will be heard: %s", why_not);
        fprintf(stderr, "tocsin: warning: %s\n", notice);
        desc.notice = notice;
    }
    tocsin_studio *studio = NULL;
    if (tocsin_studio_open(player->engine, &desc, &studio) != TOCSIN_OK)
        return CLI_BAD_DATA;
    printf("%s\n", tocsin_studio_address(studio));
    fflush(stdout);
    if (!cli_value(arguments, "--no-open") && !cli_open_browser(tocsin_studio_address(studio)))
        fputs("tocsin: no browser could be started: open that address in one.\n", stderr);
    fputs("The studio runs until Ctrl-C.\n", stderr);
    while (!cli_interrupted()) {
        tocsin_update(player->engine);
        cli_sleep(1.0 / 120);
    }
    tocsin_studio_close(studio);
    return CLI_OK;
}

static int run(const cli_arguments *arguments) {
    uint64_t port = 0;
    if (!cli_number(arguments, "--port", 1, UINT16_MAX, &port))
        return CLI_BAD_USAGE;
    cli_player player = {0};
    int status = cli_player_open(&player, arguments, true);
    if (status != CLI_OK)
        return status;
    /* Only what the designer plays should sound. */
    tocsin_set_ambience(player.engine, false);
    /* A source with mistakes is served all the same: mending them is what the page is for. */
    cli_source source;
    const bool is_loaded =
        cli_source_open(arguments, &source) && tocsin_set_bank(player.engine, source.bank) == TOCSIN_OK;
    cli_source_close(&source);
    tocsin_set_live_reload(player.engine, true);
    status = is_loaded ? serve(&player, arguments, (uint16_t)port) : CLI_BAD_DATA;
    return cli_player_close(&player, status);
}

#else

static int run(const cli_arguments *arguments) {
    (void)arguments;
    return cli_bad_data("the studio needs libmicrohttpd, cJSON and expat, and this build lacks one of them");
}

#endif

static const cli_option options[] = {
    {"--no-open", NULL, "prints the address, but starts no browser"},
    {"--port", "N", "the port of 127.0.0.1 to listen on; any that is free"},
    CLI_BASE_OPTION,
    CLI_LINKS_OPTION,
    {"--convert-to", "DIR", "where the page may convert a read-only source; NAME-tocsin"},
    {"--device", "NAME", "the output to play on; the system's default"},
    CLI_ENGINE_OPTIONS,
    {0},
};

const cli_command cli_studio_command = {
    .name = "studio",
    .usage = "SOURCE [OPTION...]",
    .summary = "Serves a page on which to hear, edit and profile a source's sounds.",
    .details = "It prints the page's address, opens it in the browser, and runs until Ctrl-C. Only this machine can\n"
               "reach the page, and only by that address. No file changes until you save.",
    .options = options,
    .least_words = 1,
    .most_words = 1,
    .run = run,
};
