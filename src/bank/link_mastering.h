/* The <limiter> and the <night_mode> of the bus `master`. For the thread that links. */
#ifndef TOCSIN_BANK_LINK_MASTERING_H
#define TOCSIN_BANK_LINK_MASTERING_H

#include "bank/linker.h"

/* NULL for any other bus, in which those elements are mistakes. */
const tocsin_mastering *tocsin_link_mastering(tocsin_linker *linker, const tocsin_node *node, const tocsin_bus *bus);

#endif
