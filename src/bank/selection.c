#include "bank/selection.h"

#include "bank/linked.h"
#include "bank/outer.h"
#include "bank/words.h"
#include "bank/written_paths.h"
#include "base/random.h"
#include "files/extensions.h"

#include <string.h>

static tocsin_selected select_choice(const tocsin_choice *choice) {
    return (tocsin_selected){choice->file, tocsin_cut_of(choice->properties, choice)};
}

tocsin_selected tocsin_select_plain(const tocsin_bank *bank, const tocsin_file *file) {
    return select_choice(&(tocsin_choice){.file = file, .properties = tocsin_bank_default_properties(bank)});
}

/* ---- By name ---- */

static bool is_new(tocsin_selection *selection, uint64_t id) {
    if (tocsin_map_get_id(&selection->seen, id))
        return false;
    selection->failed |= !tocsin_map_put_id(selection->context, &selection->seen, id, selection);
    return !selection->failed;
}

static void add_file(tocsin_selection *selection, tocsin_selected one) {
    if (one.file && is_new(selection, tocsin_hash_pair(one.file->identity, (uint64_t)one.cut.stream)))
        selection->failed |= !TOCSIN_PUSH(selection->context, selection->files, one);
}

/* Of what a group takes from those that play it, only `stream` bears on memory. */
static void add_under(tocsin_selection *selection, const tocsin_group *group, const tocsin_style *outer) {
    const tocsin_switch stream = outer ? outer->values.stream : TOCSIN_SWITCH_AUTO;
    if (!group || !is_new(selection, (uintptr_t)group + (uint64_t)stream))
        return;
    tocsin_style room;
    for (const tocsin_layer *layer = group->layers; layer < group->layers + group->layer_count; layer++) {
        if (layer->group)
            add_under(selection, layer->group, tocsin_outer_style(group, outer, layer, &room));
        for (const tocsin_choice *choice = layer->choices; choice < layer->choices + layer->choice_count; choice++) {
            if (!tocsin_choice_is_spoken(layer, (uint32_t)(choice - layer->choices), &selection->languages))
                continue;
            const tocsin_properties properties = tocsin_outer_apply(choice->properties, outer);
            add_file(selection, (tocsin_selected){choice->file, tocsin_cut_of(&properties, choice)});
        }
    }
    const tocsin_style *attached = tocsin_outer_style(group, outer, NULL, &room);
    add_under(selection, group->properties->start_sound, attached);
    add_under(selection, group->properties->stop_sound, attached);
}

static void add_group(tocsin_selection *selection, const tocsin_group *group) {
    add_under(selection, group, NULL);
}

static bool add_matching(tocsin_selection *selection, const char *pattern) {
    const tocsin_bank *bank = selection->bank;
    bool is_found = false;
    TOCSIN_EACH_ENTRY (entry, &bank->tables[TOCSIN_ELEMENT_GROUP]) {
        if (tocsin_name_matches(pattern, entry->group.name)) {
            add_group(selection, &entry->group);
            is_found = true;
        }
    }
    char prefix[TOCSIN_MAX_TEXT_BYTES];
    tocsin_file_list files = {0}, added = {0};
    if (tocsin_span_copy((tocsin_span){pattern, strcspn(pattern, "*?")}, prefix, sizeof prefix))
        selection->failed |= !tocsin_stack_list(selection->context, bank->stack, prefix, "", &files) ||
                             !tocsin_added_list(selection->context, &bank->added, pattern, &added);
    for (size_t i = 0; i < files.count; i++) {
        const char *path = files.items[i]->path;
        if (tocsin_path_matches(pattern, path) && !tocsin_added_find(&bank->added, path)) {
            add_file(selection, tocsin_select_plain(bank, files.items[i]));
            is_found = true;
        }
    }
    for (size_t i = 0; i < added.count; i++)
        add_file(selection, tocsin_select_plain(bank, added.items[i]));
    is_found |= added.count || selection->failed;
    TOCSIN_ARRAY_FREE(selection->context, files);
    TOCSIN_ARRAY_FREE(selection->context, added);
    return is_found;
}

bool tocsin_selection_add(tocsin_selection *selection, const char *name) {
    const tocsin_group *group = tocsin_bank_find_group(selection->bank, name);
    const bool is_pattern = tocsin_is_pattern(name);
    const tocsin_file *file = group        ? NULL
                              : is_pattern ? tocsin_added_find(&selection->bank->added, name)
                                           : tocsin_bank_find_file(selection->bank, name);
    add_group(selection, group);
    add_file(selection, tocsin_select_plain(selection->bank, file));
    return group || file || (is_pattern && add_matching(selection, tocsin_path_tidy(name)));
}

void tocsin_selection_free(tocsin_selection *selection) {
    TOCSIN_ARRAY_FREE(selection->context, selection->files);
    tocsin_map_free(selection->context, &selection->seen);
}

/* ---- All of a bank ---- */

bool tocsin_bank_walk_is_done(const tocsin_bank_walk *walk, const tocsin_bank *bank) {
    return walk->source == bank->stack.count;
}

bool tocsin_bank_walk_is_plain(const tocsin_bank_walk *walk, const tocsin_bank *bank) {
    return walk->group == tocsin_bank_group_count(bank);
}

static tocsin_selected step_in_group(tocsin_bank_walk *walk, const tocsin_group *group,
                                     const tocsin_languages *languages) {
    if (walk->layer == group->layer_count) {
        walk->group++;
        walk->layer = 0;
    } else if (walk->choice < group->layers[walk->layer].choice_count) {
        walk->is_unspoken = !tocsin_choice_is_spoken(&group->layers[walk->layer], (uint32_t)walk->choice, languages);
        return select_choice(&group->layers[walk->layer].choices[walk->choice++]);
    } else {
        walk->layer++;
        walk->choice = 0;
    }
    return (tocsin_selected){0};
}

static const tocsin_file *step_in_source(tocsin_bank_walk *walk, const tocsin_source *source) {
    if (walk->mount == source->mounts.count) {
        walk->source++;
        walk->mount = 0;
        return NULL;
    }
    /* The first mount of a plain file is the folder that happens to hold it. */
    size_t count = 1;
    const tocsin_file *files =
        source->only && !walk->mount ? source->only : tocsin_mount_list(source->mounts.items[walk->mount], "", &count);
    if (walk->file < count)
        return &files[walk->file++];
    walk->mount++;
    walk->file = 0;
    return NULL;
}

tocsin_selected tocsin_bank_walk_step(tocsin_bank_walk *walk, const tocsin_bank *bank,
                                      const tocsin_languages *languages) {
    walk->is_unspoken = false;
    if (!tocsin_bank_walk_is_plain(walk, bank))
        return step_in_group(walk, tocsin_bank_group_at(bank, walk->group), languages);
    if (walk->added < tocsin_added_count(&bank->added))
        return tocsin_select_plain(bank, tocsin_added_at(&bank->added, walk->added++));
    const tocsin_file *file = step_in_source(walk, bank->stack.sources[walk->source]);
    /* A later source may hide it. */
    return tocsin_select_plain(bank, file && tocsin_is_audio_path(file->path) ? tocsin_bank_find_file(bank, file->path)
                                                                              : NULL);
}
