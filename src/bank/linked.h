/* The inside of a bank: its sources, and beside each definition what was made of it. */
#ifndef TOCSIN_BANK_LINKED_H
#define TOCSIN_BANK_LINKED_H

#include "bank/bank.h"
#include "bank/source.h"

/* The definition that holds for a name. */
typedef struct tocsin_entry {
    const tocsin_node *node;
    void *linked;                      /* a bus, channel, style, group, actor or animation; NULL if it failed */
    const struct tocsin_entry *parent; /* the class of a group, or the parent of a class */
    uint32_t depth;                    /* of the longest chain that it needs, itself included; 0 until linked */
    bool linking, built_in;
} tocsin_entry;

typedef struct tocsin_table {
    tocsin_entry *entries; /* in the order in which their names were first defined */
    size_t count;
    tocsin_map by_name;
} tocsin_table;

typedef struct tocsin_action_set {
    uint64_t id;
    const tocsin_action *items;
    uint32_t count;
} tocsin_action_set;

struct tocsin_actor_actions {
    size_t count;
    tocsin_action_set sets[]; /* in order of id */
};

struct tocsin_bank {
    TOCSIN_ATOMIC(size_t) references;
    tocsin_arena arena;
    tocsin_stack stack; /* the built-in source is first */
    tocsin_table tables[TOCSIN_ELEMENT_COUNT];
    tocsin_style defaults;
    tocsin_bus *buses;
    size_t bus_count;
    tocsin_group *groups;         /* one for each entry of its table */
    tocsin_animation *animations; /* likewise */
    tocsin_parameter *parameters; /* likewise */
    tocsin_snapshot *snapshots;   /* likewise */
    const tocsin_duck *ducks;
    size_t duck_count;
    tocsin_map file_groups; /* by path, the groups made for files that are played directly */
    tocsin_map problems;    /* the hashes of those that linking found */
    tocsin_problems reported;
};

/* Makes a bank of the sources, and takes a reference to each. A problem that `base` had too is not reported again.
 * `*bank` is NULL on TOCSIN_ERROR_MEMORY, which is not yet reported. */
tocsin_result tocsin_bank_link(const tocsin_context *context, tocsin_stack stack, const tocsin_bank *base,
                               tocsin_bank **bank);

/* False, having done nothing, if the release would free the bank. */
bool tocsin_bank_release_unless_last(tocsin_bank *bank);

/* Each returns NULL if there is none. */
tocsin_entry *tocsin_bank_entry(const tocsin_bank *bank, tocsin_element element, const char *name);
void *tocsin_bank_linked(const tocsin_bank *bank, tocsin_element element, const char *name);
const char *tocsin_bank_nearest(const tocsin_bank *bank, tocsin_element element, const char *name);

/* The setting that a property comes from, or NULL for the default, and the node that holds it. `entry` is a group or a
 * class; it, `layer`, `file` and `holder` may each be NULL. */
const tocsin_setting *tocsin_bank_origin(const tocsin_bank *bank, const tocsin_entry *entry, const tocsin_node *layer,
                                         const tocsin_node *file, tocsin_key key, const tocsin_node **holder);

/* A channel that no definition describes. */
tocsin_channel tocsin_plain_channel(const char *name);

/* Reads the curves or the sends that the key takes into `room`. */
bool tocsin_shape_read(const tocsin_bank *bank, tocsin_key key, const char *text, void *room, tocsin_failure *failure);

/* What an effect has before anything is set. */
void tocsin_effect_set_initial(const tocsin_effect_type *type, bool is_played_on, float *settings);
/* Puts one setting, or a preset, over an effect's settings. False for a preset that it lacks. */
bool tocsin_effect_take(const tocsin_effect_type *type, tocsin_key key, const tocsin_value *value, float *settings,
                        tocsin_failure *failure);

/* Sets the field of a property that points to something. */
void tocsin_name_store(tocsin_key key, const void *named, tocsin_properties *properties);

#endif
