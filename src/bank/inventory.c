#include "bank/inventory.h"

#include "bank/hints.h"
#include "base/text.h"
#include "codec/decoder.h"
#include "tocsin/bank.h"

#include <stdlib.h>

static bool visit_group(const tocsin_group *group, const tocsin_entry *entry,
                        bool (*visit)(void *user, const tocsin_use *use), void *user) {
    for (const tocsin_layer *layer = group->layers; layer < group->layers + group->layer_count; layer++)
        for (uint32_t i = 0; i < layer->choice_count; i++)
            if (layer->choices[i].file && !visit(user, &(tocsin_use){&layer->choices[i], layer, entry}))
                return false;
    return true;
}

bool tocsin_bank_visit_uses(const tocsin_bank *bank, bool (*visit)(void *user, const tocsin_use *use), void *user) {
    TOCSIN_EACH_ENTRY (entry, &bank->tables[TOCSIN_ELEMENT_GROUP])
        if (!visit_group(&entry->group, entry, visit, user))
            return false;
    const tocsin_group *group = NULL;
    for (uint64_t cursor = 0; (group = tocsin_bank_next_file_group(bank, &cursor));)
        if (!visit_group(group, NULL, visit, user))
            return false;
    return true;
}

bool tocsin_bank_visit_effect_files(const tocsin_bank *bank, bool (*visit)(void *user, const tocsin_effect_file *file),
                                    void *user) {
    for (const tocsin_bus *bus = bank->buses; bus < bank->buses + bank->bus_count; bus++)
        for (uint32_t i = 0; i < bus->effect_count; i++)
            for (size_t k = 0; k < TOCSIN_EFFECT_MAX_FILES; k++)
                if (bus->effects[i].files[k].file && !visit(user, &bus->effects[i].files[k]))
                    return false;
    return true;
}

typedef struct gathering {
    const tocsin_context *context;
    tocsin_file_list *files;
    tocsin_map seen;
} gathering;

static bool add_file(gathering *job, const tocsin_file *file) {
    return !file || tocsin_map_get(&job->seen, file->path) ||
           (tocsin_map_put(job->context, &job->seen, file->path, file) && TOCSIN_PUSH(job->context, *job->files, file));
}

static bool add_used(void *user, const tocsin_use *use) {
    return add_file(user, use->choice->file);
}

static bool add_effect_file(void *user, const tocsin_effect_file *file) {
    return add_file(user, file->file);
}

static int compare_paths(const void *left, const void *right) {
    return tocsin_name_compare((*(const tocsin_file *const *)left)->path, (*(const tocsin_file *const *)right)->path);
}

static bool add_audio(gathering *job, const tocsin_bank *bank, const tocsin_source *source) {
    if (source->only && tocsin_is_audio_path(source->only->path) &&
        !add_file(job, tocsin_stack_find(bank->stack, source->only->path)))
        return false;
    /* The first mount of a plain file is the folder that happens to hold it. */
    for (size_t m = source->only != NULL; m < source->mounts.count; m++) {
        size_t count = 0;
        const tocsin_file *files = tocsin_mount_list(source->mounts.items[m], "", &count);
        for (size_t i = 0; i < count; i++)
            if (tocsin_is_audio_path(files[i].path) &&
                (m || !source->moved_root || !tocsin_name_starts(files[i].path, source->moved_root)) &&
                !add_file(job, tocsin_stack_find(bank->stack, files[i].path)))
                return false;
    }
    return true;
}

bool tocsin_bank_inventory(const tocsin_context *context, const tocsin_bank *bank, tocsin_file_list *files) {
    gathering job = {.context = context, .files = files};
    bool granted =
        tocsin_bank_visit_uses(bank, add_used, &job) && tocsin_bank_visit_effect_files(bank, add_effect_file, &job);
    for (size_t i = 0; granted && i < tocsin_added_count(&bank->added); i++)
        granted = add_file(&job, tocsin_added_at(&bank->added, i));
    for (size_t i = 0; granted && i < bank->stack.count; i++)
        granted = add_audio(&job, bank, bank->stack.sources[i]);
    tocsin_map_free(context, &job.seen);
    if (files->count)
        qsort(files->items, files->count, sizeof *files->items, compare_paths);
    return granted;
}

const char *tocsin_bank_name(const tocsin_bank *bank, tocsin_definition_kind kind, size_t index) {
    static const tocsin_element elements[] = {TOCSIN_ELEMENT_GROUP,     TOCSIN_ELEMENT_CLASS, TOCSIN_ELEMENT_ACTOR,
                                              TOCSIN_ELEMENT_ANIMATION, TOCSIN_ELEMENT_BUS,   TOCSIN_ELEMENT_CHANNEL,
                                              TOCSIN_ELEMENT_ROOM,      TOCSIN_ELEMENT_PORTAL};
    const tocsin_table *table = bank && (size_t)kind < TOCSIN_COUNT(elements) ? &bank->tables[elements[kind]] : NULL;
    const tocsin_entry *entry = table ? tocsin_table_at(table, index) : NULL;
    return entry ? entry->node->name : NULL;
}

static void list_group(const tocsin_group *group, tocsin_file_visitor *visit, void *user) {
    for (const tocsin_layer *layer = group->layers; layer < group->layers + group->layer_count; layer++) {
        if (layer->group)
            list_group(layer->group, visit, user);
        for (uint32_t i = 0; i < layer->choice_count; i++)
            if (!layer->choices[i].is_track)
                visit(user, layer->choices[i].path, layer->choices[i].file != NULL);
    }
}

tocsin_result tocsin_bank_list_files(const tocsin_context *context, const tocsin_bank *bank, const char *group,
                                     tocsin_file_visitor *visit, void *user) {
    if (!bank || !visit)
        return tocsin_fail(context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "tocsin_bank_list_files was given NULL");
    if (group) {
        const tocsin_group *found = tocsin_bank_find_group(bank, group);
        if (!found) {
            const char *nearest = tocsin_bank_nearest(bank, TOCSIN_ELEMENT_GROUP, group);
            return tocsin_fail(context, TOCSIN_ERROR_NOT_FOUND, TOCSIN_NOWHERE, "there is no group \"%s\"" TOCSIN_HINT,
                               group, TOCSIN_HINT_OF(nearest));
        }
        list_group(found, visit, user);
        return TOCSIN_OK;
    }
    tocsin_file_list files = {0};
    const bool granted = tocsin_bank_inventory(context, bank, &files);
    for (size_t i = 0; granted && i < files.count; i++)
        visit(user, files.items[i]->path, true);
    TOCSIN_ARRAY_FREE(context, files);
    return granted ? TOCSIN_OK : tocsin_fail_memory(context);
}
