/* The tree of buses. For the thread that links. */
#ifndef TOCSIN_BANK_LINK_BUSES_H
#define TOCSIN_BANK_LINK_BUSES_H

#include "bank/linker.h"

/* A bus's index depends on those before it, so a change to one makes all stale. Few of their handles then change. */
void tocsin_renew_buses(tocsin_linker *linker);
tocsin_link_step tocsin_link_bus;

/* Sets `buses_played_on` from the bank's facts, and returns whether that changed it. */
bool tocsin_find_buses_played_on(tocsin_bank *bank);

/* Returns `curves`, which may be NULL; or else NULL, having said why, if they follow what only a sound has. */
const tocsin_curves *tocsin_link_admit_curves(tocsin_linker *linker, const tocsin_curves *curves,
                                              tocsin_location where);
/* The same for the NAME_by of a key, in a bus or in one of its elements. */
const tocsin_curves *tocsin_link_bus_curves(tocsin_linker *linker, const tocsin_node *node, tocsin_key key);

#endif
