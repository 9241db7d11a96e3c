/* What is remembered between plays, in a saved state: shuffles, cooldowns, timers, and who is in each limit or waits
 * for it. */
#ifndef TOCSIN_ENGINE_SOUNDS_SAVED_SCOPES_H
#define TOCSIN_ENGINE_SOUNDS_SAVED_SCOPES_H

#include "engine/sounds/saved_pass.h"

/* After the sounds. */
void tocsin_scopes_transfer(tocsin_sounds_pass *pass);

/* `picker` is NULL to read past one. */
void tocsin_picker_transfer(tocsin_archive *archive, tocsin_picker *picker);

#endif
