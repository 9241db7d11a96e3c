/* What the commands share. Each file in commands/ defines one, as `const cli_command cli_NAME_command`. */
#ifndef TOCSIN_CLI_H
#define TOCSIN_CLI_H

#include "tocsin/base.h"

#include <stdio.h>

enum {
    CLI_OK = 0,
    CLI_BAD_DATA = 1,
    CLI_BAD_USAGE = 2,
};

typedef struct cli_option {
    const char *name;  /* "--rate" or "-o" */
    const char *value; /* what the help calls its value, such as "HZ"; NULL if it takes none */
    const char *help;
} cli_option;

typedef struct cli_given {
    const char *name, *value;
} cli_given;

typedef struct cli_arguments {
    const struct cli_command *command;
    const char **words; /* those that are not options */
    int word_count;
    cli_given *options; /* in order, repeats included */
    int option_count;
} cli_arguments;

typedef struct cli_command {
    const char *name;
    const char *usage; /* after the name; one form a line */
    const char *summary;
    const char *details;       /* for --help; may be NULL */
    const cli_option *options; /* ends with a NULL name; may be NULL */
    int least_words, most_words;
    int (*run)(const cli_arguments *arguments);
} cli_command;

#define CLI_LINKS_OPTION                                                                                               \
    { "--follow-links", NULL, "follow links that lead out of a source; only for one that you trust" }

#define CLI_ANY_NUMBER 0x7FFFFFFF

/* The last value given for an option, "" for one that takes none, or NULL if it is absent. */
const char *cli_value(const cli_arguments *arguments, const char *name);

/* Leaves `*value` alone if the option is absent. False, having said why, if it is not a whole number in the range. */
bool cli_number(const cli_arguments *arguments, const char *name, uint64_t least, uint64_t most, uint64_t *value);

/* Each prints a message on standard error, and returns its exit status. */
int cli_bad_usage(const cli_arguments *arguments, const char *format, ...);
int cli_bad_data(const char *format, ...);

/* As fopen with "wb", for a path of any length on Windows too. */
FILE *cli_create_file(const char *path);

/* Shows how far a job has got, if standard error is a terminal and the job has proved long. `total` is 0 if unknown. */
void cli_progress(const char *job, double done, double total);
/* Clears that line: call it before printing anything else. */
void cli_progress_clear(void);

#endif
