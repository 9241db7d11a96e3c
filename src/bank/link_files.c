#include "bank/link_files.h"

#include "bank/words.h"
#include "base/text.h"

#include <string.h>

#define NUMBER_MARK "{n}"

typedef struct expansion {
    const tocsin_file *const *files;
    size_t count;
    uint32_t steps; /* that finding them took */
} expansion;

/* The links beside a source that is a single file are not its own, so one is reported only when it is named. */
static bool is_refused_link(tocsin_stack stack, const char *path) {
    for (size_t i = 0; i < stack.count; i++)
        if (stack.sources[i]->only && tocsin_mount_refuses(stack.sources[i]->only->mount, path))
            return true;
    return false;
}

static void report_missing(tocsin_linker *linker, const char *path, const tocsin_file *const rivals[2],
                           tocsin_location where, bool may_be_group) {
    if (rivals[1]) {
        tocsin_link_error(linker, where, TOCSIN_AMBIGUITY, path, rivals[0]->path, rivals[1]->path);
        return;
    }
    if (is_refused_link(linker->bank->stack, path)) {
        tocsin_link_error(linker, where, "\"%s\" is left out: " TOCSIN_LINK_REFUSAL, path);
        return;
    }
    const bool leaves = tocsin_fold(path[0]) == '/' || path[1] == ':' || strstr(path, "../") || strstr(path, "..\\");
    const tocsin_wanted wanted = {path, may_be_group ? TOCSIN_ELEMENT_GROUP : TOCSIN_ELEMENT_FILE, true};
    tocsin_link_unknown(linker, where, wanted, "there is no %s \"%s\"%s", may_be_group ? "group or file" : "file", path,
                        leaves ? ": a path starts at the source's root, and never leaves it" : "");
}

static const tocsin_file *resolve(tocsin_linker *linker, const char *path, const tocsin_file *rivals[2]) {
    char room[TOCSIN_MAX_TEXT_BYTES];
    path = tocsin_path_plain(path, room);
    tocsin_link_note(linker, tocsin_fact_of_path(path, strlen(path)));
    const tocsin_file *file = tocsin_bank_resolve(linker->bank, path, rivals);
    /* Unless it was found as it is written, a file of any other extension bears on it. */
    const char *extension = !file || rivals[0] ? tocsin_path_audio_extension(path) : NULL;
    if (extension)
        tocsin_link_note(linker, tocsin_fact_of_path(path, (size_t)(extension - path)));
    return file;
}

static const tocsin_group *group_of_file(tocsin_linker *linker, const tocsin_file *file) {
    tocsin_file_group *made = tocsin_link_allocate(linker, 1, sizeof *made);
    if (!made)
        return NULL;
    const tocsin_properties *plain = &linker->bank->defaults->values;
    made->choice = (tocsin_choice){.file = file, .path = file->path, .properties = plain, .weight = 1};
    made->layer = (tocsin_layer){.name = "", .properties = plain, .choices = &made->choice, .choice_count = 1};
    made->group = (tocsin_group){.name = file->path,
                                 .id = tocsin_name_hash(file->path, strlen(file->path)),
                                 .properties = plain,
                                 .layers = &made->layer,
                                 .layer_count = 1};
    tocsin_link_attach(linker, &made->fact, tocsin_fact_key(TOCSIN_FACT_PLAYS_FILE, tocsin_hash_spelling(file->path)));
    return &made->group;
}

const tocsin_group *tocsin_link_sound(tocsin_linker *linker, const tocsin_setting *setting) {
    if (!setting || !*setting->value.text)
        return NULL;
    const char *name = setting->value.text;
    const tocsin_entry *entry = tocsin_link_find(linker, TOCSIN_ELEMENT_GROUP, name);
    if (entry)
        return entry->linked;
    const tocsin_file *rivals[2];
    const tocsin_file *file = resolve(linker, name, rivals);
    if (file || (!rivals[1] && (file = tocsin_bank_presume(linker->bank, name))))
        return group_of_file(linker, file);
    report_missing(linker, name, rivals, setting->where, true);
    return NULL;
}

/* This and list_matching fill `listed`. */
static void list_numbered(tocsin_linker *linker, const char *pattern, tocsin_location where) {
    const char *mark = strstr(pattern, NUMBER_MARK);
    for (size_t number = 1; tocsin_link_spend(linker, TOCSIN_ONE_STEP, where); number++) {
        char path[TOCSIN_MAX_TEXT_BYTES + 32];
        snprintf(path, sizeof path, "%.*s%zu%s", (int)(mark - pattern), pattern, number, mark + strlen(NUMBER_MARK));
        const tocsin_file *rivals[2];
        const tocsin_file *file = resolve(linker, path, rivals);
        if (rivals[1])
            report_missing(linker, path, rivals, where, false);
        if (!file || !tocsin_link_granted(linker, TOCSIN_PUSH(linker->context, linker->listed, file)))
            return;
    }
}

static void keep_matching(tocsin_linker *linker, bool is_listed, const char *pattern, tocsin_location where) {
    tocsin_file_list *listed = &linker->listed;
    size_t kept = 0;
    if (tocsin_link_granted(linker, is_listed) &&
        tocsin_link_spend(linker, tocsin_cost_of((uint64_t)listed->count * (1 + strlen(pattern) / 64), 0), where))
        for (size_t i = 0; i < listed->count; i++)
            if (tocsin_path_matches(pattern, listed->items[i]->path))
                listed->items[kept++] = listed->items[i];
    listed->count = kept;
}

static void list_matching(tocsin_linker *linker, const char *pattern, const char *prefix, tocsin_location where) {
    const tocsin_bank *bank = linker->bank;
    tocsin_stack_room room;
    const tocsin_stack stack = tocsin_sources_for_prefix(&bank->sources, bank->stack, prefix, &room);
    tocsin_file_list *listed = &linker->listed;
    keep_matching(linker, tocsin_stack_list(linker->context, stack, prefix, "", listed), pattern, where);
    tocsin_link_granted(linker, tocsin_added_list(linker->context, &bank->added, pattern, listed));
    if (!listed->count && !linker->exhausted)
        keep_matching(linker, tocsin_stack_list_fallbacks(linker->context, stack, prefix, listed), pattern, where);
}

static expansion expand_wildcards(tocsin_linker *linker, const char *pattern, tocsin_location where) {
    char prefix[TOCSIN_MAX_TEXT_BYTES];
    tocsin_span_copy((tocsin_span){pattern, strcspn(pattern, "*?")}, prefix, sizeof prefix);
    tocsin_link_note(linker, tocsin_fact_of_prefix(prefix));
    const expansion *known = tocsin_map_get(&linker->patterns, pattern);
    if (known) {
        tocsin_link_spare(linker, (tocsin_cost){.steps = known->steps});
        return *known;
    }
    const uint32_t steps_before = linker->spent.steps;
    list_matching(linker, pattern, prefix, where);
    const tocsin_file_list *listed = &linker->listed;
    const expansion made = {tocsin_arena_copy(&linker->scratch, listed->items, listed->count, sizeof *listed->items),
                            listed->count, linker->spent.steps - steps_before};
    known = made.files ? tocsin_arena_copy(&linker->scratch, &made, 1, sizeof made) : NULL;
    return tocsin_link_granted(linker, known && tocsin_map_put(linker->context, &linker->patterns, pattern, known))
               ? made
               : (expansion){0};
}

/* The result lasts until the next call. */
static expansion expand(tocsin_linker *linker, const char *pattern, tocsin_location where) {
    if (linker->exhausted)
        return (expansion){0};
    if (!strstr(pattern, NUMBER_MARK))
        return expand_wildcards(linker, pattern, where);
    linker->listed.count = 0;
    list_numbered(linker, pattern, where);
    return (expansion){.files = linker->listed.items, .count = linker->listed.count};
}

static void add_choice(tocsin_linker *linker, tocsin_choice choice, const tocsin_file *file, const tocsin_node *node) {
    choice.file = file;
    choice.path = file ? file->path : node->name;
    if (tocsin_link_spend(linker, (tocsin_cost){1, sizeof choice}, node->where))
        tocsin_link_granted(linker, TOCSIN_PUSH(linker->context, linker->choices, choice));
}

void tocsin_link_files(tocsin_linker *linker, const tocsin_node *node, tocsin_choice choice) {
    const char *path = tocsin_path_tidy(node->name);
    const bool is_numbered = strstr(path, NUMBER_MARK) != NULL, is_pattern = is_numbered || tocsin_is_pattern(path);
    const tocsin_file *rivals[2] = {0};
    const tocsin_file *file = is_pattern ? NULL : resolve(linker, path, rivals);
    const bool is_optional = tocsin_node_number(node, TOCSIN_KEY_OPTIONAL, false) != 0;
    if (!file && !is_pattern && !is_optional && !rivals[1])
        file = tocsin_bank_presume(linker->bank, path);
    const expansion found =
        is_pattern ? expand(linker, path, node->where) : (expansion){.files = &file, .count = file != NULL};
    for (size_t i = 0; i < found.count && !linker->exhausted; i++)
        add_choice(linker, choice, found.files[i], node);
    if (found.count || is_numbered || linker->exhausted)
        return;
    choice.weight = (float)tocsin_node_number(node, TOCSIN_KEY_ABSENT_WEIGHT, choice.weight);
    if (!rivals[1] && is_optional)
        add_choice(linker, choice, NULL, node);
    else if (is_pattern)
        tocsin_link_error(linker, node->where, "no audio file matches \"%s\"%s", path,
                          tocsin_bank_has_unlisted(linker->bank)
                              ? ": a wildcard finds nothing in file callbacks that have no `list`"
                              : "");
    else if (!*path)
        tocsin_link_error(linker, node->where, "<file> needs a path between its tags");
    else
        report_missing(linker, path, rivals, node->where, false);
}
