/* For the thread that links. */
#ifndef TOCSIN_BANK_LINK_TRANSITIONS_H
#define TOCSIN_BANK_LINK_TRANSITIONS_H

#include "bank/linker.h"

tocsin_link_step tocsin_link_transition;

#endif
