/* The sounds in a saved state. Pushed streams are not part of it: they play on through a restore. */
#ifndef TOCSIN_ENGINE_SOUNDS_SAVED_H
#define TOCSIN_ENGINE_SOUNDS_SAVED_H

#include "engine/sounds/saved_pass.h"

/* The two calls that come before a state is applied. The first changes nothing, and is false if there is no memory. The
 * second takes away every sound and emitter, with no events, and all that is remembered of them. */
bool tocsin_sounds_prepare_restore(tocsin_sounds_pass *pass);
void tocsin_sounds_clear(tocsin_sounds_pass *pass);

/* After the space, the mix and the events. A sound that has been made and not started is left for the music. */
void tocsin_sounds_transfer(tocsin_sounds_pass *pass);

/* Frees what the pass holds. */
void tocsin_sounds_end_pass(tocsin_sounds_pass *pass);

#endif
