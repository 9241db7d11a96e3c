/* From a path as it is written to the files that it stands for. */
#include "bank/linker.h"
#include "bank/words.h"
#include "base/text.h"

#include <string.h>

#define NUMBER_MARK "{n}"

typedef struct expansion {
    const tocsin_file *const *files;
    size_t count;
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
        tocsin_link_error(linker, where, "\"%s\" is ambiguous: it may be \"%s\" or \"%s\"", path, rivals[0]->path,
                          rivals[1]->path);
        return;
    }
    if (is_refused_link(linker->bank->stack, path)) {
        tocsin_link_error(linker, where, "\"%s\" is left out: " TOCSIN_LINK_REFUSAL, path);
        return;
    }
    const bool leaves = tocsin_fold(path[0]) == '/' || path[1] == ':' || strstr(path, "../") || strstr(path, "..\\");
    const char *nearest = may_be_group ? tocsin_link_nearest(linker, TOCSIN_ELEMENT_GROUP, path) : NULL;
    if (!nearest)
        nearest = tocsin_stack_nearest(linker->bank->stack, path, &linker->hint_budget);
    tocsin_link_error(linker, where, "there is no %s \"%s\"%s" TOCSIN_HINT, may_be_group ? "group or file" : "file",
                      path, leaves ? ": a path starts at the source's root, and never leaves it" : "",
                      TOCSIN_HINT_OF(nearest));
}

static const tocsin_group *group_of_file(tocsin_linker *linker, const tocsin_file *file) {
    tocsin_bank *bank = linker->bank;
    struct {
        tocsin_group group;
        tocsin_layer layer;
        tocsin_choice choice;
    } *made = tocsin_map_get(&bank->file_groups, file->path);
    if (made)
        return &made->group;
    made = tocsin_arena_allocate(&bank->arena, 1, sizeof *made);
    if (!made || !tocsin_link_granted(linker, tocsin_map_put(linker->context, &bank->file_groups, file->path, made)))
        return NULL;
    const tocsin_properties *plain = &bank->defaults.values;
    made->choice = (tocsin_choice){.file = file, .path = file->path, .properties = plain, .weight = 1};
    made->layer = (tocsin_layer){.name = "", .properties = plain, .choices = &made->choice, .choice_count = 1};
    made->group =
        (tocsin_group){file->path, tocsin_name_hash(file->path, strlen(file->path)), plain, &made->layer, 1, false};
    return &made->group;
}

const tocsin_group *tocsin_link_sound(tocsin_linker *linker, const tocsin_setting *setting) {
    if (!setting || !*setting->value.text)
        return NULL;
    const char *name = setting->value.text;
    const tocsin_group *group = tocsin_bank_find_group(linker->bank, name);
    if (group)
        return group;
    const tocsin_file *rivals[2];
    const tocsin_file *file = tocsin_stack_resolve(linker->bank->stack, name, rivals);
    if (file)
        return group_of_file(linker, file);
    report_missing(linker, name, rivals, setting->where, true);
    return NULL;
}

/* This and list_matching fill `listed`. */
static void list_numbered(tocsin_linker *linker, const char *pattern, tocsin_location where) {
    const char *mark = strstr(pattern, NUMBER_MARK);
    for (size_t number = 1; tocsin_link_spend(linker, 1, where); number++) {
        char path[TOCSIN_MAX_TEXT_BYTES + 32];
        snprintf(path, sizeof path, "%.*s%zu%s", (int)(mark - pattern), pattern, number, mark + strlen(NUMBER_MARK));
        const tocsin_file *rivals[2];
        const tocsin_file *file = tocsin_stack_resolve(linker->bank->stack, path, rivals);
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
        tocsin_link_spend(linker, listed->count * (1 + strlen(pattern) / 64), where))
        for (size_t i = 0; i < listed->count; i++)
            if (tocsin_path_matches(pattern, listed->items[i]->path))
                listed->items[kept++] = listed->items[i];
    listed->count = kept;
}

static void list_matching(tocsin_linker *linker, const char *pattern, tocsin_location where) {
    char prefix[TOCSIN_MAX_TEXT_BYTES];
    tocsin_span_copy((tocsin_span){pattern, strcspn(pattern, "*?")}, prefix, sizeof prefix);
    const tocsin_stack stack = linker->bank->stack;
    tocsin_file_list *listed = &linker->listed;
    keep_matching(linker, tocsin_stack_list(linker->context, stack, prefix, "", listed), pattern, where);
    if (!listed->count && !linker->exhausted)
        keep_matching(linker, tocsin_stack_list_fallbacks(linker->context, stack, prefix, listed), pattern, where);
}

static expansion expand(tocsin_linker *linker, const char *pattern, tocsin_location where) {
    const expansion *known = tocsin_map_get(&linker->patterns, pattern);
    if (known || linker->exhausted)
        return known ? *known : (expansion){0};
    tocsin_file_list *listed = &linker->listed;
    listed->count = 0;
    (strstr(pattern, NUMBER_MARK) ? list_numbered : list_matching)(linker, pattern, where);
    const expansion made = {tocsin_arena_copy(&linker->scratch, listed->items, listed->count, sizeof *listed->items),
                            listed->count};
    known = made.files ? tocsin_arena_copy(&linker->scratch, &made, 1, sizeof made) : NULL;
    return tocsin_link_granted(linker, known && tocsin_map_put(linker->context, &linker->patterns, pattern, known))
               ? made
               : (expansion){0};
}

static void add_choice(tocsin_linker *linker, tocsin_choice choice, const tocsin_file *file, const tocsin_node *node) {
    choice.file = file;
    choice.path = file ? file->path : node->name;
    linker->made_bytes += sizeof choice;
    if (tocsin_link_spend(linker, 1, node->where))
        tocsin_link_granted(linker, TOCSIN_PUSH(linker->context, linker->choices, choice));
}

void tocsin_link_files(tocsin_linker *linker, const tocsin_node *node, tocsin_choice choice) {
    const char *path = tocsin_path_tidy(node->name);
    const bool is_numbered = strstr(path, NUMBER_MARK) != NULL, is_pattern = is_numbered || strpbrk(path, "*?");
    const tocsin_file *rivals[2] = {0};
    const tocsin_file *file = is_pattern ? NULL : tocsin_stack_resolve(linker->bank->stack, path, rivals);
    const expansion found = is_pattern ? expand(linker, path, node->where) : (expansion){&file, file != NULL};
    for (size_t i = 0; i < found.count && !linker->exhausted; i++)
        add_choice(linker, choice, found.files[i], node);
    if (found.count || is_numbered || linker->exhausted)
        return;
    choice.weight = (float)tocsin_node_number(node, TOCSIN_KEY_ABSENT_WEIGHT, choice.weight);
    if (!rivals[1] && tocsin_node_number(node, TOCSIN_KEY_OPTIONAL, false) != 0)
        add_choice(linker, choice, NULL, node);
    else if (is_pattern)
        tocsin_link_error(linker, node->where, "no audio file matches \"%s\"", path);
    else if (!*path)
        tocsin_link_error(linker, node->where, "<file> needs a path between its tags");
    else
        report_missing(linker, path, rivals, node->where, false);
}
