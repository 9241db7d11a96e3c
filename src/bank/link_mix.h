/* What joins the buses beyond their tree: sends, side chains, ducks and snapshots; and their effects. For the thread
 * that links. */
#ifndef TOCSIN_BANK_LINK_MIX_H
#define TOCSIN_BANK_LINK_MIX_H

#include "bank/linker.h"

/* Makes the bank's lists of buses, ducks and snapshots. */
tocsin_link_step tocsin_link_mix;

#endif
