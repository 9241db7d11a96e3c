#include "json.h"
#include "sources.h"

#include <stdio.h>
#include <stdlib.h>

/* Besides the groups, each of these can be asked for by its option, and is in the JSON by the same name. */
static const struct {
    const char *option;
    tocsin_definition_kind kind;
} kinds[] = {{"--classes", TOCSIN_DEFINITION_CLASS},
             {"--actors", TOCSIN_DEFINITION_ACTOR},
             {"--animations", TOCSIN_DEFINITION_ANIMATION},
             {"--rooms", TOCSIN_DEFINITION_ROOM},
             {"--portals", TOCSIN_DEFINITION_PORTAL}};

enum {
    KIND_COUNT = sizeof kinds / sizeof kinds[0]
};

static void print_file(void *indent, const char *path, bool present) {
    fputs(indent, stdout);
    cli_print_name(path);
    puts(present ? "" : "  (absent)");
}

static void print_names(const cli_source *source, tocsin_definition_kind kind) {
    const char *name = NULL;
    for (size_t i = 0; (name = tocsin_bank_name(source->bank, kind, i)) != NULL; i++) {
        print_file("", name, true);
        if (kind == TOCSIN_DEFINITION_GROUP)
            tocsin_bank_list_files(&source->context, source->bank, name, print_file, "  ");
    }
}

static int print_text(const cli_arguments *arguments, const cli_source *source) {
    bool asked = cli_value(arguments, "--files") != NULL;
    for (size_t k = 0; k < KIND_COUNT; k++) {
        if (cli_value(arguments, kinds[k].option)) {
            print_names(source, kinds[k].kind);
            asked = true;
        }
    }
    if (cli_value(arguments, "--files"))
        tocsin_bank_list_files(&source->context, source->bank, NULL, print_file, "");
    if (!asked && !tocsin_bank_name(source->bank, TOCSIN_DEFINITION_GROUP, 0))
        fputs("the source defines no groups; --files lists its audio files, which play by name\n", stderr);
    if (!asked)
        print_names(source, TOCSIN_DEFINITION_GROUP);
    return CLI_OK;
}

#ifdef TOCSIN_HAVE_CJSON

#include <cJSON.h>

typedef struct json_list {
    cJSON *array;
    bool whole;
} json_list;

static void add_text(void *user, const char *text, bool present) {
    (void)present;
    json_list *list = user;
    list->whole = list->whole && cJSON_AddItemToArray(list->array, cJSON_CreateStringReference(text));
}

static bool add_files(cJSON *object, const cli_source *source, const char *group) {
    json_list list = {cJSON_AddArrayToObject(object, "files"), true};
    return list.array && tocsin_bank_list_files(&source->context, source->bank, group, add_text, &list) == TOCSIN_OK &&
           list.whole;
}

static bool add_names(cJSON *root, const char *key, const cli_source *source, tocsin_definition_kind kind) {
    json_list list = {cJSON_AddArrayToObject(root, key), true};
    const char *name = NULL;
    for (size_t i = 0; list.array && list.whole && (name = tocsin_bank_name(source->bank, kind, i)) != NULL; i++) {
        if (kind == TOCSIN_DEFINITION_GROUP) {
            cJSON *group = cJSON_CreateObject();
            list.whole = cJSON_AddItemToArray(list.array, group) && cJSON_AddStringToObject(group, "name", name) &&
                         add_files(group, source, name);
        } else {
            add_text(&list, name, true);
        }
    }
    return list.array && list.whole;
}

static int print_json(const cli_arguments *arguments, const cli_source *source) {
    cJSON *root = cJSON_CreateObject();
    bool whole = add_names(root, "groups", source, TOCSIN_DEFINITION_GROUP);
    for (size_t k = 0; k < KIND_COUNT; k++)
        if (cli_value(arguments, kinds[k].option))
            whole = whole && add_names(root, kinds[k].option + 2, source, kinds[k].kind);
    if (cli_value(arguments, "--files"))
        whole = whole && add_files(root, source, NULL);
    char *text = whole ? cli_json_text(root) : NULL;
    cJSON_Delete(root);
    if (!text)
        return cli_bad_data("out of memory");
    puts(text);
    free(text);
    return CLI_OK;
}

#else

static int print_json(const cli_arguments *arguments, const cli_source *source) {
    (void)arguments, (void)source;
    return cli_bad_data("--json needs cJSON, which this build lacks");
}

#endif

static int run(const cli_arguments *arguments) {
    cli_source source;
    if (!cli_source_open(arguments, &source))
        return CLI_BAD_DATA;
    const int printed = (cli_value(arguments, "--json") ? print_json : print_text)(arguments, &source);
    const int loaded = cli_source_close(&source);
    return printed == CLI_OK ? loaded : printed;
}

static const cli_option options[] = {{"--json", NULL, "print one JSON object, which always has the groups"},
                                     {"--classes", NULL, "list the classes"},
                                     {"--actors", NULL, "list the actors"},
                                     {"--animations", NULL, "list the animations"},
                                     {"--rooms", NULL, "list the rooms"},
                                     {"--portals", NULL, "list the portals"},
                                     {"--files", NULL, "list every audio file"},
                                     CLI_BASE_OPTION,
                                     CLI_LINKS_OPTION,
                                     {0}};

const cli_command cli_list_command = {
    .name = "list",
    .usage = "SOURCE [--json]",
    .summary = "List a source's groups and their files.",
    .details = "A source is a folder, an archive, a game's install folder, a definition file or an audio file.\n"
               "If it has mistakes, the rest is listed and the exit status is 1.",
    .options = options,
    .least_words = 1,
    .most_words = 1,
    .run = run,
};
