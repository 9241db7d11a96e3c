#include "sources.h"

#include <stdio.h>

static int run(const cli_arguments *arguments) {
    const char *folder = cli_value(arguments, "-o");
    if (!folder || !*folder)
        return cli_bad_usage(arguments, "say where to write it, with -o DIR");
    cli_source source;
    if (!cli_source_open(arguments, &source))
        return CLI_BAD_DATA;
    const tocsin_result result =
        tocsin_bank_convert(&source.context, source.bank, folder, cli_source_progress, "converting");
    const int status = cli_source_close(&source);
    if (result == TOCSIN_OK || result == TOCSIN_ERROR_DATA)
        printf("wrote %s%s\n", folder, status == CLI_OK ? "" : ", but for what is reported above");
    return result == TOCSIN_ERROR_ARGUMENT ? CLI_BAD_USAGE : status;
}

static const cli_option options[] = {
    {"-o", "DIR", "the folder to write: new or empty, and outside the source"}, CLI_BASE_OPTION, CLI_LINKS_OPTION, {0}};

const cli_command cli_convert_command = {
    .name = "convert",
    .usage = "SOURCE -o DIR",
    .summary = "Write any source as Tocsin's XML, with its audio.",
    .details = "DIR gets audio_class.xml, audio_group.xml and a copy of each audio file under its own path.\n"
               "It plays as the source does. With --base it gets the base too, and stands alone.",
    .options = options,
    .least_words = 1,
    .most_words = 1,
    .run = run,
};
