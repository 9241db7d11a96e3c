#include "bank/link_files.h"

#include "bank/path_matches.h"
#include "bank/words.h"
#include "base/text.h"
#include "files/extensions.h"

#include <stdlib.h>
#include <string.h>

#define NUMBER_MARK "{n}"

typedef struct expansion {
    const tocsin_file *const *files;
    size_t count;
    uint32_t steps; /* that finding them took */
    tocsin_path_index *index;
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

const tocsin_file *tocsin_link_file(tocsin_linker *linker, const char *path, tocsin_location where) {
    const tocsin_file *rivals[2];
    const tocsin_file *file = resolve(linker, path, rivals);
    if (!file && (rivals[1] || !(file = tocsin_bank_presume(linker->bank, path))))
        report_missing(linker, path, rivals, where, false);
    return file;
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

/* A pattern that `is_widened` is there to be shared, so only the first to ask for it is charged. */
static expansion expand_wildcards(tocsin_linker *linker, const char *pattern, bool is_widened, tocsin_location where) {
    char prefix[TOCSIN_MAX_TEXT_BYTES];
    tocsin_span_copy((tocsin_span){pattern, strcspn(pattern, "*?")}, prefix, sizeof prefix);
    tocsin_link_note(linker, tocsin_fact_of_prefix(prefix));
    const expansion *known = tocsin_map_get(&linker->patterns, pattern);
    if (known) {
        tocsin_link_spare(linker, (tocsin_cost){.steps = is_widened ? 0 : known->steps});
        return *known;
    }
    const uint32_t steps_before = linker->spent.steps;
    list_matching(linker, pattern, prefix, where);
    const tocsin_file_list *listed = &linker->listed;
    const expansion made = {tocsin_arena_copy(&linker->scratch, listed->items, listed->count, sizeof *listed->items),
                            listed->count, linker->spent.steps - steps_before,
                            tocsin_arena_allocate(&linker->scratch, 1, sizeof *made.index)};
    pattern = is_widened ? tocsin_arena_copy(&linker->scratch, pattern, strlen(pattern) + 1, 1) : pattern;
    known = made.files && made.index && pattern ? tocsin_arena_copy(&linker->scratch, &made, 1, sizeof made) : NULL;
    return tocsin_link_granted(linker, known && tocsin_map_put(linker->context, &linker->patterns, pattern, known))
               ? made
               : (expansion){0};
}

/* The result lasts until the next call. */
static expansion expand(tocsin_linker *linker, const char *pattern, tocsin_location where) {
    if (linker->exhausted)
        return (expansion){0};
    if (!strstr(pattern, NUMBER_MARK))
        return expand_wildcards(linker, pattern, false, where);
    linker->listed.count = 0;
    list_numbered(linker, pattern, where);
    return (expansion){.files = linker->listed.items, .count = linker->listed.count};
}

static void add_choice(tocsin_linker *linker, tocsin_choice choice, const tocsin_file *file, tocsin_location where) {
    choice.file = file;
    choice.path = file ? file->path : choice.node->name;
    if (tocsin_link_spend(linker, (tocsin_cost){1, sizeof choice}, where))
        tocsin_link_granted(linker, TOCSIN_PUSH(linker->context, linker->choices, choice));
}

static void report_unmatched(tocsin_linker *linker, const char *path, tocsin_location where) {
    tocsin_link_error(linker, where, "no audio file matches \"%s\"%s", path,
                      !tocsin_bank_has_unlisted(linker->bank) ? ""
                      : tocsin_path_has_keys(path)
                          ? ": a {key} finds nothing in file callbacks that have no `list`"
                          : ": a wildcard finds nothing in file callbacks that have no `list`");
}

/* ---- Paths with keys ---- */

/* Adds what the path means once its keys have the values of the match. */
static void add_match(tocsin_linker *linker, const tocsin_path_form *form, const tocsin_path_match *match,
                      tocsin_choice choice, tocsin_location where) {
    if (form->has_wildcards && !match->number) {
        add_choice(linker, choice, match->file, where);
        return;
    }
    const char *own = match->file->path, *end = own + tocsin_audio_stem_length(own);
    const char *mark = match->number && match->number < end ? match->number : end, *rest = mark + (mark < end);
    char path[TOCSIN_MAX_TEXT_BYTES];
    snprintf(path, sizeof path, "%.*s%s%.*s%s", (int)(mark - own), own, mark < end ? NUMBER_MARK : "",
             (int)(end - rest), rest, form->extension);
    /* Of files that differ only in their extensions, it means one. */
    char first[TOCSIN_MAX_TEXT_BYTES];
    snprintf(first, sizeof first, "%.*s%s", (int)(end - own), own, form->extension);
    const tocsin_file *rivals[2];
    const tocsin_file *file = tocsin_bank_resolve(linker->bank, first, rivals);
    if (rivals[1] && tocsin_name_equals(rivals[0]->path, own))
        report_missing(linker, first, rivals, where, false);
    if (!file || !tocsin_name_equals(file->path, own))
        return;
    const expansion found = mark < end ? expand(linker, path, where) : (expansion){.files = &file, .count = 1};
    for (size_t i = 0; i < found.count && !linker->exhausted; i++)
        add_choice(linker, choice, found.files[i], where);
}

/* The matches that have the same values, and the run that is made of them. */
typedef struct match_run {
    const tocsin_path_match *first, *end;
    tocsin_path_run *run;
} match_run;

static int compare_places(const void *left, const void *right) {
    const tocsin_path_match *a = ((const match_run *)left)->first, *b = ((const match_run *)right)->first;
    return a->place != b->place ? (a->place < b->place ? -1 : 1) : (a > b) - (a < b);
}

static size_t find_runs(const tocsin_match_list *matches, match_run *runs) {
    size_t count = 0;
    for (const tocsin_path_match *match = matches->items; match < matches->items + matches->count; match++) {
        if (!count || match->values != match[-1].values || match->language != match[-1].language)
            runs[count++].first = match;
        runs[count - 1].end = match + 1;
    }
    return count;
}

/* The choices are in name order, as far as each run stays in one piece. */
static void add_runs(tocsin_linker *linker, const tocsin_path_form *form, const tocsin_match_list *matches,
                     tocsin_choice choice, tocsin_written_path *path) {
    match_run *found = tocsin_allocate(linker->context, matches->count, sizeof *found);
    const size_t count = tocsin_link_granted(linker, found != NULL) && found ? find_runs(matches, found) : 0;
    tocsin_path_run *runs = count ? tocsin_link_make(linker, count, sizeof *runs, path->where) : NULL;
    if (!runs) {
        tocsin_free(linker->context, found);
        return;
    }
    for (size_t i = 0; i < count; i++)
        found[i].run = &runs[i];
    qsort(found, count, sizeof *found, compare_places);
    for (const match_run *next = found; next < found + count; next++) {
        const uint32_t first = (uint32_t)linker->choices.count;
        for (const tocsin_path_match *match = next->first; match < next->end; match++)
            add_match(linker, form, match, choice, path->where);
        *next->run = (tocsin_path_run){next->first->values, next->first->language, first,
                                       (uint32_t)linker->choices.count - first, next->first->spelling};
    }
    tocsin_free(linker->context, found);
    path->count = (uint32_t)linker->choices.count - path->first;
    uint64_t *values = path->count ? tocsin_link_make(linker, path->count, sizeof *values, path->where) : NULL;
    for (size_t i = 0; values && i < count; i++) {
        for (uint32_t k = 0; k < runs[i].count; k++)
            values[runs[i].first - path->first + k] = runs[i].values;
        if (runs[i].count)
            runs[path->run_count++] = runs[i];
    }
    path->runs = runs;
    path->values = values;
    if (!values)
        linker->choices.count = path->first + (path->count = 0);
}

/* A file whose name really has braces is taken as it is. */
static bool is_keyed(tocsin_linker *linker, const char *text) {
    const tocsin_file *rivals[2];
    return tocsin_path_has_keys(text) && !resolve(linker, text, rivals);
}

static void link_keyed(tocsin_linker *linker, const char *text, tocsin_location where, bool is_optional,
                       tocsin_choice choice) {
    char room[TOCSIN_MAX_TEXT_BYTES], widened[TOCSIN_MAX_TEXT_BYTES];
    tocsin_path_form form;
    if (!tocsin_path_form_read(tocsin_path_plain(text, room), &form)) {
        tocsin_link_error(linker, where, "a path with a {key} may have at most %d keys and wildcards `*` in all",
                          TOCSIN_MAX_PATH_GAPS);
        return;
    }
    tocsin_written_path path = {.text = text,
                                .where = where,
                                .when = choice.when,
                                .first = (uint32_t)linker->choices.count,
                                .keys = tocsin_link_copy(linker, form.keys, form.key_count, sizeof *form.keys),
                                .has_language = form.has_language,
                                .is_optional = is_optional};
    path.key_count = path.keys ? form.key_count : 0;
    tocsin_path_form_widen(&form, widened);
    const expansion listed = linker->exhausted ? (expansion){0} : expand_wildcards(linker, widened, true, where);
    tocsin_match_list matches = {0};
    tocsin_path_form_match(linker, &form, listed.files, listed.count, listed.index, where, &matches);
    if (matches.count)
        add_runs(linker, &form, &matches, choice, &path);
    else if (!is_optional && !linker->exhausted && !strstr(text, NUMBER_MARK))
        report_unmatched(linker, text, where);
    TOCSIN_ARRAY_FREE(linker->context, matches);
    if (tocsin_link_spend(linker, (tocsin_cost){1, sizeof path}, where))
        tocsin_link_granted(linker, TOCSIN_PUSH(linker->context, linker->keyed_paths, path));
}

/* Fills in `paths`, unless that is NULL, and returns how many there are. */
static uint32_t list_paths(const tocsin_linker *linker, tocsin_written_path *paths) {
    const tocsin_choice *choices = linker->choices.items;
    uint32_t count = 0;
    for (size_t at = 0, keyed = 0; at < linker->choices.count || keyed < linker->keyed_paths.count; count++) {
        tocsin_written_path path;
        if (keyed < linker->keyed_paths.count && linker->keyed_paths.items[keyed].first <= at) {
            path = linker->keyed_paths.items[keyed++];
        } else {
            path = (tocsin_written_path){.when = tocsin_choice_terms(&choices[at]), .first = (uint32_t)at, .count = 1};
            while (at + path.count < linker->choices.count && choices[at + path.count].node == choices[at].node)
                path.count++;
        }
        at += path.count;
        if (paths)
            paths[count] = path;
    }
    return count;
}

void tocsin_link_take_choices(tocsin_linker *linker, tocsin_layer *layer) {
    layer->choices = tocsin_link_copy(linker, linker->choices.items, linker->choices.count, sizeof *layer->choices);
    layer->choice_count = layer->choices ? (uint32_t)linker->choices.count : 0;
    if (linker->keyed_paths.count) {
        tocsin_written_path *paths = tocsin_link_allocate(linker, list_paths(linker, NULL), sizeof *paths);
        layer->paths = paths;
        layer->path_count = paths && layer->choice_count ? list_paths(linker, paths) : 0;
    }
    linker->keyed_paths.count = 0;
}

/* ---- What definitions name ---- */

/* With no choices yet. */
static tocsin_file_group *make_file_group(tocsin_linker *linker, const char *path) {
    tocsin_file_group *made = tocsin_link_allocate(linker, 1, sizeof *made);
    if (!made)
        return NULL;
    const tocsin_properties *plain = &linker->bank->defaults->values;
    made->choice = (tocsin_choice){.path = path, .properties = plain, .weight = 1};
    made->layer = (tocsin_layer){.properties = plain, .choices = &made->choice};
    made->group = (tocsin_group){.name = path,
                                 .id = tocsin_name_hash(path, strlen(path)),
                                 .properties = plain,
                                 .layers = &made->layer,
                                 .layer_count = 1};
    return made;
}

static const tocsin_group *file_under_path(tocsin_linker *linker, tocsin_file_group *made) {
    tocsin_link_attach(linker, &made->fact,
                       tocsin_fact_key(TOCSIN_FACT_PLAYS_FILE, tocsin_hash_spelling(made->group.name)));
    return &made->group;
}

static const tocsin_group *group_of_file(tocsin_linker *linker, const tocsin_file *file) {
    tocsin_file_group *made = make_file_group(linker, file->path);
    if (!made)
        return NULL;
    made->choice.file = file;
    made->layer.choice_count = 1;
    return file_under_path(linker, made);
}

/* No layer's choices are being gathered meanwhile, since a file names no sound. */
static const tocsin_group *group_of_keyed(tocsin_linker *linker, const tocsin_setting *setting) {
    /* The text is copied, since an entry that inherits the group may outlive this one's source. */
    const char *text = tocsin_link_text(linker, setting->value.text, strlen(setting->value.text));
    tocsin_file_group *made = text ? make_file_group(linker, text) : NULL;
    if (!made)
        return NULL;
    linker->choices.count = 0;
    link_keyed(linker, text, setting->where, false, made->choice);
    tocsin_link_take_choices(linker, &made->layer);
    return made->layer.choice_count ? file_under_path(linker, made) : NULL;
}

const tocsin_group *tocsin_link_sound(tocsin_linker *linker, const tocsin_setting *setting) {
    if (!setting || !*setting->value.text)
        return NULL;
    const char *name = setting->value.text;
    const tocsin_entry *entry = tocsin_link_find(linker, TOCSIN_ELEMENT_GROUP, name);
    if (entry)
        return entry->linked;
    if (is_keyed(linker, name))
        return group_of_keyed(linker, setting);
    const tocsin_file *rivals[2];
    const tocsin_file *file = resolve(linker, name, rivals);
    if (file || (!rivals[1] && (file = tocsin_bank_presume(linker->bank, name))))
        return group_of_file(linker, file);
    report_missing(linker, name, rivals, setting->where, true);
    return NULL;
}

void tocsin_link_files(tocsin_linker *linker, const tocsin_node *node, tocsin_choice choice) {
    const char *path = tocsin_path_tidy(node->name);
    const bool is_optional = tocsin_node_number(node, TOCSIN_KEY_OPTIONAL, false) != 0;
    if (is_keyed(linker, path)) {
        link_keyed(linker, path, node->where, is_optional, choice);
        return;
    }
    const bool is_numbered = strstr(path, NUMBER_MARK) != NULL, is_pattern = is_numbered || tocsin_is_pattern(path);
    const tocsin_file *rivals[2] = {0};
    const tocsin_file *file = is_pattern ? NULL : resolve(linker, path, rivals);
    if (!file && !is_pattern && !is_optional && !rivals[1])
        file = tocsin_bank_presume(linker->bank, path);
    const expansion found =
        is_pattern ? expand(linker, path, node->where) : (expansion){.files = &file, .count = file != NULL};
    for (size_t i = 0; i < found.count && !linker->exhausted; i++)
        add_choice(linker, choice, found.files[i], node->where);
    if (found.count || is_numbered || linker->exhausted)
        return;
    choice.weight = (float)tocsin_node_number(node, TOCSIN_KEY_ABSENT_WEIGHT, choice.weight);
    if (!rivals[1] && is_optional)
        add_choice(linker, choice, NULL, node->where);
    else if (is_pattern)
        report_unmatched(linker, path, node->where);
    else if (!*path)
        tocsin_link_error(linker, node->where, "<file> needs a path between its tags");
    else
        report_missing(linker, path, rivals, node->where, false);
}
