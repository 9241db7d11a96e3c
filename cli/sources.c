#include "sources.h"

#include <stdio.h>
#include <string.h>

static void report(void *user, const tocsin_diagnostic *diagnostic) {
    cli_source *source = user;
    ++*(diagnostic->severity == TOCSIN_SEVERITY_ERROR ? &source->errors : &source->warnings);
    char line[8192];
    tocsin_diagnostic_format(diagnostic, line, sizeof line);
    for (char *c = line; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = '?';
    cli_progress_clear();
    fprintf(stderr, "%s\n", line);
}

static bool load(const cli_arguments *arguments, cli_source *source, const char *path) {
    const tocsin_source_desc desc = {.path = path, .follow_links = cli_value(arguments, "--follow-links") != NULL};
    tocsin_bank *base = source->bank;
    tocsin_bank_load(&source->context, base, &desc, &source->bank);
    tocsin_bank_release(base);
    return source->bank != NULL;
}

bool cli_source_open(const cli_arguments *arguments, cli_source *source) {
    *source = (cli_source){.context = {.report = report, .user = source}};
    for (int i = 0; i < arguments->option_count; i++)
        if (strcmp(arguments->options[i].name, "--base") == 0 && !load(arguments, source, arguments->options[i].value))
            return false;
    return load(arguments, source, arguments->words[0]);
}

int cli_source_close(cli_source *source) {
    cli_progress_clear();
    tocsin_bank_release(source->bank);
    source->bank = NULL;
    return source->errors ? CLI_BAD_DATA : CLI_OK;
}

void cli_source_progress(void *user, size_t done, size_t total) {
    cli_progress(user, (double)done, (double)total);
}

void cli_print_name(const char *name) {
    for (; *name; name++)
        putchar((unsigned char)*name < ' ' ? '?' : *name);
}
