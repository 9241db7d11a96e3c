#include "bank/link_nesting.h"

static void measure(tocsin_linker *linker, tocsin_entry *entry, uint32_t depth);

/* `inner` is NULL for a layer of files. */
static tocsin_group_extent extent_of(tocsin_linker *linker, const tocsin_group *inner, uint32_t depth, bool *is_cycle) {
    tocsin_entry *entry = inner ? tocsin_bank_entry(linker->bank, TOCSIN_ELEMENT_GROUP, inner->name) : NULL;
    if (!entry || &entry->group != inner)
        return (tocsin_group_extent){.height = inner != NULL, .files = 1};
    if (depth <= TOCSIN_MAX_NESTING)
        measure(linker, entry, depth);
    *is_cycle = entry->is_being_measured;
    return entry->extent;
}

/* Counts what a group plays into its extent. False if it must not play that. */
static bool admit(tocsin_linker *linker, tocsin_entry *entry, uint32_t depth, const tocsin_group *inner,
                  const tocsin_setting *named) {
    bool is_cycle = false;
    const tocsin_group_extent added = extent_of(linker, inner, depth + 1, &is_cycle);
    tocsin_group_extent *own = &entry->extent;
    const char *name = entry->group.name;
    const tocsin_location whole = entry->node->where;
    linker->entry = entry;
    if (inner && is_cycle) {
        tocsin_link_note(linker, tocsin_fact_key(TOCSIN_FACT_CYCLE, 0));
        tocsin_link_error(linker, named ? named->where : whole,
                          "the group \"%s\" is in a cycle: it plays \"%s\", which leads back to it", name, inner->name);
        return false;
    }
    /* A link that began at the top of so long a chain would stop part of the way down. */
    linker->bank->is_at_limit |= !added.files || added.reach >= TOCSIN_MAX_NESTING;
    own->reach = (uint8_t)TOCSIN_CLAMP(added.reach + 1, own->reach, TOCSIN_MAX_NESTING);
    if (!added.files || added.height >= TOCSIN_MAX_NESTING) {
        tocsin_link_error(linker, named ? named->where : whole,
                          "the group \"%s\" is in a chain of groups more than %d deep", name, TOCSIN_MAX_NESTING);
    } else if (own->files + added.files > TOCSIN_MAX_FILES_PER_PLAY) {
        tocsin_link_error(linker, whole, "one play of \"%s\" would start more than %d files", name,
                          TOCSIN_MAX_FILES_PER_PLAY);
    } else {
        own->files = (uint16_t)(own->files + added.files);
        own->height = (uint8_t)TOCSIN_MAX(own->height, added.height + 1);
        return true;
    }
    return false;
}

static void admit_layers(tocsin_linker *linker, tocsin_entry *entry, uint32_t depth) {
    tocsin_group *group = &entry->group;
    tocsin_layer *layers = (tocsin_layer *)group->layers;
    /* One more than can play, so that the excess is reported. */
    const uint32_t count = TOCSIN_MIN(group->layer_count, TOCSIN_MAX_FILES_PER_PLAY + 1);
    group->layer_count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (admit(linker, entry, depth, layers[i].group, tocsin_node_get(layers[i].node, TOCSIN_KEY_PLAY)))
            layers[group->layer_count++] = layers[i];
}

/* They play one at a time, so the playlist counts as its widest. Its choices point to them, so they keep their places.
 */
static void admit_tracks(tocsin_linker *linker, tocsin_entry *entry, uint32_t depth) {
    tocsin_layer *layers = (tocsin_layer *)entry->group.layers;
    uint16_t most_files = 0;
    for (uint32_t i = 0; i < entry->group.layer_count; i++) {
        entry->extent.files = 0;
        if (!admit(linker, entry, depth, layers[i].group, tocsin_node_get(layers[i].node, TOCSIN_KEY_PLAY)))
            layers[i].group = NULL;
        most_files = TOCSIN_MAX(most_files, entry->extent.files);
    }
    entry->extent.files = most_files;
}

static void measure(tocsin_linker *linker, tocsin_entry *entry, uint32_t depth) {
    tocsin_group *group = &entry->group;
    tocsin_group_extent *own = &entry->extent;
    if (own->height)
        return;
    *own = (tocsin_group_extent){.height = 1, .reach = 1};
    entry->is_being_measured = true;

    if (group->is_playlist)
        admit_tracks(linker, entry, depth);
    else
        admit_layers(linker, entry, depth);

    const tocsin_node *node = entry->node;
    const tocsin_properties *shared = group->properties;
    const bool starts = !shared->start_sound ||
                        admit(linker, entry, depth, shared->start_sound, tocsin_node_get(node, TOCSIN_KEY_START_SOUND));
    const bool stops = !shared->stop_sound ||
                       admit(linker, entry, depth, shared->stop_sound, tocsin_node_get(node, TOCSIN_KEY_STOP_SOUND));
    tocsin_style *cut = starts && stops ? NULL : tocsin_link_copy(linker, tocsin_style_of(shared), 1, sizeof *cut);
    if (cut) {
        cut->values.start_sound = starts ? shared->start_sound : NULL;
        cut->values.stop_sound = stops ? shared->stop_sound : NULL;
        group->properties = &cut->values;
    }
    own->files = (uint16_t)TOCSIN_MAX(own->files, 1);
    entry->is_being_measured = false;
}

void tocsin_link_nesting(tocsin_linker *linker) {
    const tocsin_entry_list *stale = &linker->stale[TOCSIN_ELEMENT_GROUP];
    linker->phase++;
    for (size_t i = 0; i < stale->count && !tocsin_link_is_refused(linker); i++)
        measure(linker, stale->items[i], 1);
    linker->entry = NULL;
}
