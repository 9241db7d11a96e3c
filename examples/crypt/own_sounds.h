/* The sounds that do not come straight from the game folder. */
#ifndef EXAMPLES_CRYPT_OWN_SOUNDS_H
#define EXAMPLES_CRYPT_OWN_SOUNDS_H

#include "tocsin/tocsin.h"

#define RICOCHET "sound/crypt/ricochet.wav"

/* Has a folder's audio read as a port would read it: by name, through the game's own file system, on this thread alone.
 * `folder` must last. */
void own_sounds_open_files(tocsin_engine *engine, const char *folder);

/* Makes the ricochet unless a mod has one, and keeps the level's sounds in memory. */
void own_sounds_begin_level(tocsin_engine *engine);

/* Makes the player's ears ring for as long as their cry lasts. `*stream` is all zeroes at first. */
void own_sounds_ring_ears(tocsin_engine *engine, tocsin_sound *stream);

#endif
