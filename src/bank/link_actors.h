/* Actors, each with one table of all the actions that it has or inherits. For the thread that links. */
#ifndef TOCSIN_BANK_LINK_ACTORS_H
#define TOCSIN_BANK_LINK_ACTORS_H

#include "bank/linker.h"

tocsin_link_step tocsin_link_actor;

#endif
