/* What the commands that look into a source share. */
#ifndef TOCSIN_CLI_SOURCES_H
#define TOCSIN_CLI_SOURCES_H

#include "cli.h"
#include "tocsin/bank.h"

#define CLI_BASE_OPTION                                                                                                \
    { "--base", "SOURCE", "load this first, as a game under its mod; may be repeated" }

/* The context points into the struct, which must stay put. */
typedef struct cli_source {
    tocsin_context context; /* prints and counts each problem */
    tocsin_bank *bank;
    size_t errors, warnings;
} cli_source;

/* Loads each --base, then the first word. False if there is no bank; there may be one despite errors. */
bool cli_source_open(const cli_arguments *arguments, cli_source *source);
/* Returns the exit status. */
int cli_source_close(cli_source *source);

/* A tocsin_progress_visitor, whose `user` is the name of the job. */
void cli_source_progress(void *user, size_t done, size_t total);

/* Prints a name from a source, with no character that could forge a row or drive the terminal. */
void cli_print_name(const char *name);

#endif
