/* Links the effects that are written in a <bus>. For the thread that links. */
#ifndef TOCSIN_BANK_LINK_EFFECTS_H
#define TOCSIN_BANK_LINK_EFFECTS_H

#include "bank/linker.h"

/* Sets the bus's `effects` and `effect_count`, and returns the first, whose side chains the caller has yet to check for
 * loops. `total` counts the effects of the whole bank. */
tocsin_written_effect *tocsin_link_effects(tocsin_linker *linker, const tocsin_node *node, tocsin_bus *bus,
                                           size_t *total);

#endif
