/* The inside of a bank: its sources, and beside each definition what was made of it. Any thread. */
#ifndef TOCSIN_BANK_LINKED_H
#define TOCSIN_BANK_LINKED_H

#include "bank/added.h"
#include "bank/facts.h"
#include "bank/source_index.h"
#include "bank/table.h"

typedef struct tocsin_action_set {
    uint64_t id;
    const tocsin_action *items;
    uint32_t count;
} tocsin_action_set;

struct tocsin_actor_actions {
    size_t count;
    tocsin_action_set sets[]; /* in order of id */
};

/* A definition's order is the rank of its source, and under that this many bits for its place in the source. */
#define TOCSIN_PLACE_BITS (64 - TOCSIN_RANK_BITS)

/* Only the linker writes one. All that it points to is shared with other banks, but for the stack and its ranks. */
struct tocsin_bank {
    TOCSIN_ATOMIC(size_t) references;
    tocsin_context context;
    tocsin_stack stack;    /* the built-in source is first */
    const uint64_t *ranks; /* of each source: see source_index.h */
    tocsin_source_index sources;
    tocsin_added added;
    size_t item_count; /* of all its sources */
    tocsin_table tables[TOCSIN_ELEMENT_COUNT];
    tocsin_entry *nameless[TOCSIN_KIND_COUNT - TOCSIN_ELEMENT_COUNT];
    tocsin_tree facts; /* of all entries, as tocsin_fact_filed says */
    tocsin_cost cost;  /* of all entries */
    /* It met a limit of depth or size. What such a limit cuts off depends on the order of the whole link. */
    bool is_at_limit;

    /* These lie in the nameless entries. */
    const tocsin_style *defaults;
    tocsin_parameter *parameters;
    tocsin_bus *buses;
    tocsin_snapshot *snapshots;
    const tocsin_duck *ducks;
    size_t bus_count, snapshot_count, duck_count;
    uint64_t buses_played_on[TOCSIN_MAX_BUSES / 64]; /* a bit for each that a sound names */
};

/* False, having done nothing, if the release would free the bank. */
bool tocsin_bank_release_unless_last(tocsin_bank *bank);

/* For the linker: a bank with these sources in its stack, and otherwise a copy of `base`, or empty if that is NULL. It
 * must fill `*ranks`. NULL with no memory. */
tocsin_bank *tocsin_bank_begin(const tocsin_context *context, tocsin_stack stack, const tocsin_bank *base,
                               uint64_t **ranks);

/* Each returns NULL if there is none. */
tocsin_entry *tocsin_bank_entry(const tocsin_bank *bank, tocsin_element element, const char *name);
void *tocsin_bank_linked(const tocsin_bank *bank, tocsin_element element, const char *name);

/* The entry's definition in the built-in source, whether or not that holds; or NULL. */
static inline const tocsin_node *tocsin_entry_built_in(const tocsin_entry *entry) {
    return tocsin_entry_order(entry) >> TOCSIN_PLACE_BITS ? NULL : tocsin_entry_definition(entry, 0).node;
}

static inline bool tocsin_entry_is_built_in(const tocsin_entry *entry) {
    return tocsin_entry_built_in(entry) == entry->node;
}

/* The place in the stack of the source of that path; or else the end. */
size_t tocsin_bank_source_place(const tocsin_bank *bank, const char *path);

/* The file of that path; or else the audio file that adds an extension to it; or else the one that has another audio
 * extension. If that is ambiguous it is NULL, and `rivals` gets two files that it might mean. */
const tocsin_file *tocsin_bank_resolve(const tocsin_bank *bank, const char *path, const tocsin_file *rivals[2]);

/* Takes the path, and those of its two rivals. */
#define TOCSIN_AMBIGUITY "\"%s\" is ambiguous: it may be \"%s\" or \"%s\""

/* Whether one of its sources has files that it does not list. */
bool tocsin_bank_has_unlisted(const tocsin_bank *bank);

/* For a path that means no file, where this thread may not ask the game for it: see tocsin_mount_presume. */
const tocsin_file *tocsin_bank_presume(const tocsin_bank *bank, const char *path);

/* Whether the caller's reference is the only one. Its holder may then add a sound that bears on nothing, in place,
 * since nobody could tell that from a new bank. */
bool tocsin_bank_is_unshared(const tocsin_bank *bank);

/* Walks the keys of a type of fact, and gives one thing that is filed under each. Begin with `*cursor` at 0; it is left
 * just past the key. NULL past the last. */
const void *tocsin_bank_next_fact(const tocsin_bank *bank, tocsin_fact_type type, uint64_t *cursor);
/* The same for the groups of the files that definitions play directly. */
const tocsin_group *tocsin_bank_next_file_group(const tocsin_bank *bank, uint64_t *cursor);

/* The setting that a property comes from, or NULL for the default, and the node that holds it. `entry` is a group or a
 * class; it, `layer`, `file` and `holder` may each be NULL. */
const tocsin_setting *tocsin_bank_origin(const tocsin_bank *bank, const tocsin_entry *entry, const tocsin_node *layer,
                                         const tocsin_node *file, tocsin_key key, const tocsin_node **holder);

/* A channel that no definition describes. */
tocsin_channel tocsin_plain_channel(const char *name);

/* Sets the field of a property that points to something. */
void tocsin_name_store(tocsin_key key, const void *named, tocsin_properties *properties);

#endif
