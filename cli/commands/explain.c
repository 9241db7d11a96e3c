#include "sources.h"

#include <stdio.h>
#include <string.h>

enum {
    VALUE_COLUMN = 22,
    ORIGIN_COLUMN = 40
};

static void print_padded(const char *text, int width) {
    cli_print_name(text);
    const int padding = width - (int)strlen(text);
    printf("%*s", padding > 2 ? padding : 2, "");
}

static void print_place(const tocsin_explanation *row) {
    cli_print_name(row->file ? row->file : "default");
    if (row->line)
        printf(":%u", row->line);
}

static void print_row(void *user, const tocsin_explanation *row) {
    (void)user;
    const int depth = (int)row->depth, indent = 2 * (depth - !row->name);
    if (row->name) {
        printf("%*s", indent, "");
        print_padded(row->name, VALUE_COLUMN - indent);
        print_padded(row->value, ORIGIN_COLUMN - VALUE_COLUMN);
    } else {
        const int used =
            depth == 1 && row->layer ? printf("layer %u ", row->layer) : printf("%*s%s ", indent, "", row->origin_kind);
        print_padded(row->origin_name, ORIGIN_COLUMN - used);
    }
    print_place(row);
    if (row->file && depth == 0) {
        printf(" (%s ", row->origin_kind);
        cli_print_name(row->origin_name);
        putchar(')');
    }
    putchar('\n');
}

static int run(const cli_arguments *arguments) {
    cli_source source;
    if (cli_source_open(arguments, &source))
        tocsin_bank_explain(&source.context, source.bank, arguments->words[1], print_row, NULL);
    return cli_source_close(&source);
}

static const cli_option options[] = {CLI_BASE_OPTION, CLI_LINKS_OPTION, {0}};

const cli_command cli_explain_command = {
    .name = "explain",
    .usage = "SOURCE GROUP",
    .summary = "Show each property of a group, and the file and line that it comes from.",
    .details = "After the group's properties come its files and layers, with what each sets for itself, and then the\n"
               "buses on its way, with their effects and the ducks and snapshots that change them.\n"
               "GROUP may also be an audio file, or any other definition, such as a class, a bus or an actor.",
    .options = options,
    .least_words = 2,
    .most_words = 2,
    .run = run,
};
