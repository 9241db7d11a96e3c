/* Finds the command, sorts its arguments, and prints help. */
#include "cli.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CLI_COMMAND(name) extern const cli_command cli_##name##_command;
#include "commands.inc"
#undef CLI_COMMAND

static const cli_command *const commands[] = {
#define CLI_COMMAND(name) &cli_##name##_command,
#include "commands.inc"
    NULL,
};

static void print_usage(FILE *to, const cli_command *command) {
    const char *lead = "usage:";
    for (const char *form = command->usage; form; lead = "      ") {
        const int length = (int)strcspn(form, "\n");
        fprintf(to, "%s tocsin %s %.*s\n", lead, command->name, length, form);
        form = form[length] ? form + length + 1 : NULL;
    }
}

static void print_help(const cli_command *command) {
    print_usage(stdout, command);
    printf("\n%s\n", command->summary);
    if (command->details)
        printf("\n%s\n", command->details);
    if (command->options)
        printf("\noptions:\n");
    for (const cli_option *option = command->options; option && option->name; option++)
        printf("  %s %-*s %s\n", option->name, 20 - (int)strlen(option->name), option->value ? option->value : "",
               option->help);
}

static void print_commands(FILE *to) {
    fprintf(to, "usage: tocsin COMMAND [ARGUMENT...]\n\nTocsin is a game audio engine.\n\ncommands:\n");
    for (const cli_command *const *command = commands; *command; command++)
        fprintf(to, "  %-8s %s\n", (*command)->name, (*command)->summary);
    fprintf(to, "\n`tocsin COMMAND --help` says more. Exit status: 0 for success, 1 for bad data, 2 for bad usage.\n");
}

static void complain(const char *format, va_list values) {
    cli_progress_clear();
    fprintf(stderr, "tocsin: error: ");
    vfprintf(stderr, format, values);
    fprintf(stderr, "\n");
}

int cli_bad_usage(const cli_arguments *arguments, const char *format, ...) {
    va_list values;
    va_start(values, format);
    complain(format, values);
    va_end(values);
    print_usage(stderr, arguments->command);
    return CLI_BAD_USAGE;
}

int cli_bad_data(const char *format, ...) {
    va_list values;
    va_start(values, format);
    complain(format, values);
    va_end(values);
    return CLI_BAD_DATA;
}

const char *cli_value(const cli_arguments *arguments, const char *name) {
    for (int i = arguments->option_count - 1; i >= 0; i--)
        if (strcmp(arguments->options[i].name, name) == 0)
            return arguments->options[i].value;
    return NULL;
}

bool cli_number(const cli_arguments *arguments, const char *name, uint64_t least, uint64_t most, uint64_t *value) {
    const char *text = cli_value(arguments, name);
    if (!text)
        return true;
    char *end = NULL;
    errno = 0;
    const unsigned long long number = strtoull(text, &end, 10);
    if (*text < '0' || *text > '9' || *end || errno || number < least || number > most) {
        cli_bad_usage(arguments, "%s takes a whole number from %llu to %llu, not \"%s\"", name,
                      (unsigned long long)least, (unsigned long long)most, text);
        return false;
    }
    *value = number;
    return true;
}

static const cli_option *find_option(const cli_command *command, const char *name, size_t length) {
    for (const cli_option *option = command->options; option && option->name; option++)
        if (strlen(option->name) == length && strncmp(option->name, name, length) == 0)
            return option;
    return NULL;
}

static bool asks_for_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static int run(cli_arguments *arguments, char **words) {
    const cli_command *command = arguments->command;
    for (bool options_ended = false; *words; words++) {
        const char *word = *words;
        if (options_ended || word[0] != '-' || !word[1]) {
            arguments->words[arguments->word_count++] = word;
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (asks_for_help(word)) {
            print_help(command);
            return CLI_OK;
        } else {
            const size_t length = strcspn(word, "=");
            const cli_option *option = find_option(command, word, length);
            if (!option)
                return cli_bad_usage(arguments, "unknown option %.*s", (int)length, word);
            if (!option->value && word[length])
                return cli_bad_usage(arguments, "%s takes no value", option->name);
            const char *value = !option->value ? "" : word[length] ? word + length + 1 : *++words;
            if (!value)
                return cli_bad_usage(arguments, "%s needs its %s", option->name, option->value);
            arguments->options[arguments->option_count++] = (cli_given){option->name, value};
        }
    }
    if (arguments->word_count < command->least_words)
        return cli_bad_usage(arguments, "too few arguments");
    if (arguments->word_count > command->most_words)
        return cli_bad_usage(arguments, "unexpected argument \"%s\"", arguments->words[command->most_words]);
    return command->run(arguments);
}

static int dispatch(int argc, char **argv) {
    if (argc < 2) {
        print_commands(stderr);
        return CLI_BAD_USAGE;
    }
    if (asks_for_help(argv[1]) || strcmp(argv[1], "help") == 0) {
        print_commands(stdout);
        return CLI_OK;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("tocsin %s\n", TOCSIN_VERSION);
        return CLI_OK;
    }
    const cli_command *const *command = commands;
    while (*command && strcmp((*command)->name, argv[1]) != 0)
        command++;
    if (!*command) {
        fprintf(stderr, "tocsin: error: unknown command \"%s\"\n", argv[1]);
        print_commands(stderr);
        return CLI_BAD_USAGE;
    }
    cli_arguments arguments = {.command = *command,
                               .words = calloc((size_t)argc, sizeof *arguments.words),
                               .options = calloc((size_t)argc, sizeof *arguments.options)};
    const int status = arguments.words && arguments.options ? run(&arguments, argv + 2) : cli_bad_data("out of memory");
    free(arguments.words);
    free(arguments.options);
    return status;
}

int main(int argc, char **argv) {
    const int status = dispatch(argc, argv);
    cli_progress_clear();
    if (fflush(stdout) != 0 || ferror(stdout))
        return cli_bad_data("could not write to standard output");
    return status;
}
