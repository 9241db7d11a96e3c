/* The curves and the sends of sounds and buses. For the thread that links. */
#ifndef TOCSIN_BANK_LINK_SHAPES_H
#define TOCSIN_BANK_LINK_SHAPES_H

#include "bank/linker.h"

/* The curves or the sends of a setting, which point to handles. NULL for none, or after a mistake. */
const void *tocsin_link_shape(tocsin_linker *linker, const tocsin_setting *setting);

#endif
