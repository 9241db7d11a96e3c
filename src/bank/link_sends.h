/* The <send> elements of a sound or a bus. For the thread that links. */
#ifndef TOCSIN_BANK_LINK_SENDS_H
#define TOCSIN_BANK_LINK_SENDS_H

#include "bank/linker.h"

/* `under`, which may be NULL, with the node's <send> elements over it. Each changes what it says of the send to its
 * bus, or adds one. */
const tocsin_sends *tocsin_link_sends(tocsin_linker *linker, const tocsin_sends *under, const tocsin_node *node);

#endif
