/* What must be known of a piece of music before it is started, so that it joins on to another. */
#ifndef TOCSIN_ENGINE_SOUNDS_JOINS_H
#define TOCSIN_ENGINE_SOUNDS_JOINS_H

#include "bank/bank.h"
#include "engine/names/conditions.h"

/* How long before its entry a play of the group may begin to sound. A time in frames is taken to be at `rate_hz`. With
 * NULL `conditions`, every layer and file counts. */
double tocsin_group_pickup_seconds(const tocsin_group *group, const tocsin_condition_stack *conditions,
                                   uint32_t rate_hz);

/* Whether its stems have pickups of different lengths, and so do not all begin together. */
bool tocsin_group_is_staggered(const tocsin_group *group);

/* Whether some file of it has an `entry`, and not just a `first_beat`. */
bool tocsin_group_has_entry(const tocsin_group *group);

/* Finds the choice that is the file of that path, or the track that holds it, from `*index` on. */
bool tocsin_layer_find_path(const tocsin_layer *layer, const char *path, const tocsin_condition_stack *conditions,
                            uint32_t *index);

#endif
