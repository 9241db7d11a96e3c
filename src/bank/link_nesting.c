/* Groups that play groups, by a layer or as a start or stop sound. */
#include "bank/linker.h"

typedef struct extent {
    uint32_t height, files; /* each at least 1 once measured */
    bool open;
} extent;

typedef struct nesting {
    tocsin_linker *linker;
    extent *extents; /* one for each group of the bank */
} nesting;

static void measure(const nesting *job, size_t index, uint32_t depth);

/* Counts what a group plays into its extent. False if it must not play that. `inner` is NULL for a layer of files. */
static bool admit(const nesting *job, size_t index, uint32_t depth, const tocsin_group *inner,
                  const tocsin_setting *named) {
    const tocsin_bank *bank = job->linker->bank;
    extent *own = &job->extents[index], added = {.height = inner != NULL, .files = 1};
    if (inner && tocsin_bank_find_group(bank, inner->name) == inner) {
        const size_t inner_index = (size_t)(inner - bank->groups);
        if (depth < TOCSIN_MAX_NESTING)
            measure(job, inner_index, depth + 1);
        added = job->extents[inner_index];
    }
    const char *name = bank->groups[index].name;
    const tocsin_location whole = bank->tables[TOCSIN_ELEMENT_GROUP].entries[index].node->where;
    if (inner && added.open) {
        tocsin_link_error(job->linker, named ? named->where : whole,
                          "the group \"%s\" is in a cycle: it plays \"%s\", which leads back to it", name, inner->name);
    } else if (!added.files || added.height >= TOCSIN_MAX_NESTING) {
        tocsin_link_error(job->linker, named ? named->where : whole,
                          "the group \"%s\" is in a chain of groups more than %d deep", name, TOCSIN_MAX_NESTING);
    } else if (own->files + added.files > TOCSIN_MAX_FILES_PER_PLAY) {
        tocsin_link_error(job->linker, whole, "one play of \"%s\" would start more than %d files", name,
                          TOCSIN_MAX_FILES_PER_PLAY);
    } else {
        own->files += added.files;
        own->height = TOCSIN_MAX(own->height, added.height + 1);
        return true;
    }
    return false;
}

static void measure(const nesting *job, size_t index, uint32_t depth) {
    tocsin_bank *bank = job->linker->bank;
    tocsin_group *group = &bank->groups[index];
    extent *own = &job->extents[index];
    if (own->height)
        return;
    *own = (extent){.height = 1, .open = true};

    /* One more than can play, so that the excess is reported. */
    tocsin_layer *layers = (tocsin_layer *)group->layers;
    const uint32_t count = TOCSIN_MIN(group->layer_count, TOCSIN_MAX_FILES_PER_PLAY + 1);
    group->layer_count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (admit(job, index, depth, layers[i].group, tocsin_node_get(layers[i].node, TOCSIN_KEY_PLAY)))
            layers[group->layer_count++] = layers[i];

    const tocsin_node *node = bank->tables[TOCSIN_ELEMENT_GROUP].entries[index].node;
    const tocsin_properties *shared = group->properties;
    const bool starts = !shared->start_sound ||
                        admit(job, index, depth, shared->start_sound, tocsin_node_get(node, TOCSIN_KEY_START_SOUND));
    const bool stops = !shared->stop_sound ||
                       admit(job, index, depth, shared->stop_sound, tocsin_node_get(node, TOCSIN_KEY_STOP_SOUND));
    tocsin_style *cut =
        starts && stops ? NULL : tocsin_arena_copy(&bank->arena, tocsin_style_of(shared), 1, sizeof *cut);
    if (cut) {
        cut->values.start_sound = starts ? shared->start_sound : NULL;
        cut->values.stop_sound = stops ? shared->stop_sound : NULL;
        group->properties = &cut->values;
    }
    own->files = TOCSIN_MAX(own->files, 1);
    own->open = false;
}

void tocsin_link_nesting(tocsin_linker *linker) {
    const size_t count = linker->bank->tables[TOCSIN_ELEMENT_GROUP].count;
    const nesting job = {linker, tocsin_arena_allocate(&linker->scratch, count, sizeof(extent))};
    for (size_t i = 0; job.extents && i < count; i++)
        measure(&job, i, 1);
}
