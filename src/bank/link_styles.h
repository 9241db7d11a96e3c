/* The cascade, and the channels that it names. For the thread that links. */
#ifndef TOCSIN_BANK_LINK_STYLES_H
#define TOCSIN_BANK_LINK_STYLES_H

#include "bank/linker.h"

tocsin_link_step tocsin_link_channel, tocsin_link_defaults, tocsin_link_class;

/* A copy of a style that lasts as long as the present entry. Never NULL. */
const tocsin_style *tocsin_link_share(tocsin_linker *linker, tocsin_style *style, tocsin_location where);
/* `under` with the node's own properties over it. Never NULL. */
const tocsin_style *tocsin_link_style(tocsin_linker *linker, const tocsin_style *under, const tocsin_node *node);
/* The style of a class or group, with all that it inherits. Never NULL. */
const tocsin_style *tocsin_link_cascade(tocsin_linker *linker, tocsin_entry *entry);

#endif
