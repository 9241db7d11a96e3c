/* Groups that play groups, by a layer or as a start or stop sound. For the thread that links. */
#ifndef TOCSIN_BANK_LINK_NESTING_H
#define TOCSIN_BANK_LINK_NESTING_H

#include "bank/linker.h"

/* Once all groups are linked, cuts the cycles among the new ones and whatever one play could not start. */
void tocsin_link_nesting(tocsin_linker *linker);

#endif
