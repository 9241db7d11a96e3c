/* Animations, with the marks of those that they include folded in. For the thread that links. */
#ifndef TOCSIN_BANK_LINK_ANIMATIONS_H
#define TOCSIN_BANK_LINK_ANIMATIONS_H

#include "bank/linker.h"

tocsin_link_step tocsin_link_animation;

#endif
