/* The tree of buses. For the thread that links. */
#ifndef TOCSIN_BANK_LINK_BUSES_H
#define TOCSIN_BANK_LINK_BUSES_H

#include "bank/linker.h"

/* A bus's index depends on those before it, so a change to one makes all stale. Few of their handles then change. */
void tocsin_renew_buses(tocsin_linker *linker);
tocsin_link_step tocsin_link_bus;

/* Sets `buses_played_on` from the bank's facts, and returns whether that changed it. */
bool tocsin_find_buses_played_on(tocsin_bank *bank);

#endif
