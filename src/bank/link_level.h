/* Gathers a bank's rooms and portals into its level. For the thread that links. */
#ifndef TOCSIN_BANK_LINK_LEVEL_H
#define TOCSIN_BANK_LINK_LEVEL_H

#include "bank/linker.h"

/* A tocsin_link_step, after those of link_boxes.h. */
void tocsin_link_level(tocsin_linker *linker, tocsin_entry *entry);

#endif
