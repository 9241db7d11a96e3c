/* What a group takes from those that play it, where it sets nothing itself: its "outer" style. NULL is one that sets
 * nothing. Any thread. */
#ifndef TOCSIN_BANK_OUTER_H
#define TOCSIN_BANK_OUTER_H

#include "bank/bank.h"

/* A mask of properties. A start or stop sound is another file than its group's, at another time, and so does not take
 * these from it. */
uint64_t tocsin_keys_of_time(void);
/* Those that a playlist keeps from its tracks, since they repeat the list. */
uint64_t tocsin_keys_of_passes(void);

/* The mask of those that a group takes from the layer that plays it; or else, as a start or stop sound. */
uint64_t tocsin_keys_handed_on(bool by_layer);

/* The outer style of the group that `layer` of `parent` plays; or, with a NULL `layer`, of its start or stop sound.
 * Returns `room`, or NULL. */
const tocsin_style *tocsin_outer_style(const tocsin_group *parent, const tocsin_style *parent_outer,
                                       const tocsin_layer *layer, tocsin_style *room);

/* The properties of a bank's group, layer or file, as they hold under an outer style. Its curves stay its own. */
tocsin_properties tocsin_outer_apply(const tocsin_properties *written, const tocsin_style *outer);

#endif
