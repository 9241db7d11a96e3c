#include "sources.h"

#include <stdio.h>

static void print_count(const char *before, size_t count, const char *what) {
    printf("%s%llu %s%s", before, (unsigned long long)count, what, count == 1 ? "" : "s");
}

static int run(const cli_arguments *arguments) {
    cli_source source;
    if (!cli_source_open(arguments, &source))
        return CLI_BAD_DATA;
    tocsin_bank_check(&source.context, source.bank, cli_source_progress, "checking");
    if (!cli_value(arguments, "--quick"))
        tocsin_bank_check_audio(&source.context, source.bank, NULL, cli_source_progress, "listening");
    size_t groups = 0;
    while (tocsin_bank_name(source.bank, TOCSIN_DEFINITION_GROUP, groups))
        groups++;
    const int status = cli_source_close(&source);
    print_count("", groups, "group");
    if (source.errors)
        print_count(", ", source.errors, "error");
    if (source.warnings)
        print_count(", ", source.warnings, "warning");
    puts(source.errors || source.warnings ? "" : ", no problems");
    return status;
}

static const cli_option options[] = {
    CLI_BASE_OPTION,
    CLI_LINKS_OPTION,
    {"--quick", NULL, "opens the audio files, but does not decode them"},
    {0},
};

const cli_command cli_check_command = {
    .name = "check",
    .usage = "SOURCE",
    .summary = "Report every problem in a source at once.",
    .details = "Besides what a load reports, it warns of values that defeat one another, such as a gain that max_gain\n"
               "always caps, and of audio that is unused, is damaged, is clipped, clicks at its loop's seam or is far\n"
               "louder than the rest of its group. Warnings alone leave the exit status at 0.",
    .options = options,
    .least_words = 1,
    .most_words = 1,
    .run = run,
};
