/* Groups, their layers, and their files' cues and captions. For the thread that links. */
#ifndef TOCSIN_BANK_LINK_GROUPS_H
#define TOCSIN_BANK_LINK_GROUPS_H

#include "bank/linker.h"

tocsin_link_step tocsin_link_group;

#endif
