/* What the steps of linking share. As in definitions.h, a mistake is reported and left out, and a refused allocation
 * fails the whole job at its end. */
#ifndef TOCSIN_BANK_LINKER_H
#define TOCSIN_BANK_LINKER_H

#include "bank/linked.h"
#include "bank/paths.h"

/* How long a chain of parents or includes may be. */
#define TOCSIN_MAX_INHERITANCE 64

typedef struct tocsin_linker {
    const tocsin_context *context;
    tocsin_bank *bank;
    const tocsin_bank *base;
    tocsin_tally tally;
    tocsin_arena scratch;
    tocsin_entry *chain[TOCSIN_MAX_INHERITANCE]; /* those being linked, each needing the next */
    uint32_t depth, deepest_needed;
    size_t made_bytes, steps, hint_budget;
    bool exhausted; /* past a limit on the whole bank */
    tocsin_map styles, patterns, plain_channels, shapes;
    tocsin_file_list listed;
    TOCSIN_ARRAY(tocsin_choice) choices;
    TOCSIN_ARRAY(tocsin_mark) marks;
} tocsin_linker;

void tocsin_link_error(tocsin_linker *linker, tocsin_location where, const char *format, ...) TOCSIN_PRINTF(3);

/* Notes whether an allocation outside the arenas was granted, and returns that. */
bool tocsin_link_granted(tocsin_linker *linker, bool granted);

/* A few lines can ask for a great deal, through wildcards, parents and includes. So work and memory are counted, and
 * past the limit these give false and NULL. */
bool tocsin_link_spend(tocsin_linker *linker, size_t steps, tocsin_location where);
void *tocsin_link_make(tocsin_linker *linker, size_t count, size_t item_bytes, tocsin_location where);

/* The definition of that name, linked. NULL if there is none, or if it needs the one that is asking. */
const tocsin_entry *tocsin_link_need(tocsin_linker *linker, tocsin_element element, const char *name,
                                     tocsin_location where);
/* For "did you mean", as long as hints have not cost too much. */
const char *tocsin_link_nearest(tocsin_linker *linker, tocsin_element element, const char *name);

/* The terms of the node's `when` or `conditions`. */
tocsin_terms tocsin_link_terms(tocsin_linker *linker, const tocsin_node *node, tocsin_key key);

/* `under` with the node's own properties over it. Never NULL. */
const tocsin_style *tocsin_link_style(tocsin_linker *linker, const tocsin_style *under, const tocsin_node *node);
/* The style of a class or group, with all that it inherits. Never NULL. */
const tocsin_style *tocsin_link_cascade(tocsin_linker *linker, tocsin_entry *entry);
void tocsin_link_defaults(tocsin_linker *linker);

/* The group or file that a setting names, which may not be filled in yet. NULL for none. */
const tocsin_group *tocsin_link_sound(tocsin_linker *linker, const tocsin_setting *setting);

/* Adds to `choices` one copy of `choice` for each file that the node's path stands for. */
void tocsin_link_files(tocsin_linker *linker, const tocsin_node *node, tocsin_choice choice);

/* Each makes `entry->linked`. */
void tocsin_link_group(tocsin_linker *linker, tocsin_entry *entry);
void tocsin_link_parameter(tocsin_linker *linker, tocsin_entry *entry);
void tocsin_link_actor(tocsin_linker *linker, tocsin_entry *entry);
void tocsin_link_animation(tocsin_linker *linker, tocsin_entry *entry);

/* The curves or the sends of a setting. NULL for none, or after a mistake. */
const void *tocsin_link_shape(tocsin_linker *linker, const tocsin_setting *setting);
/* The node's own captions, if it has any, go over those that `choice` has. */
void tocsin_link_captions(tocsin_linker *linker, const tocsin_node *parent, tocsin_choice *choice);
/* Once all groups are linked: the buses' sends, effects and ducks, and the snapshots. */
void tocsin_link_mix(tocsin_linker *linker);

/* Once all groups are linked, cuts the cycles among them and whatever one play could not start. */
void tocsin_link_nesting(tocsin_linker *linker);

#endif
