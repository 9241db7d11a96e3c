/* The sounds that do not come straight from the game folder. */
#ifndef EXAMPLES_CRYPT_OWN_SOUNDS_H
#define EXAMPLES_CRYPT_OWN_SOUNDS_H

#include "tocsin/tocsin.h"

#define RICOCHET "sound/crypt/ricochet.wav"

/* What the end of a level has to undo. */
typedef struct own_level {
    bool has_added, is_held;
} own_level;

/* Has a folder's audio read as a port would read it: by name, through the game's own file system, on this thread alone.
 * `folder` must last. */
void own_sounds_open_files(tocsin_engine *engine, const char *folder);

/* Makes the ricochet unless a mod has one, and keeps the level's sounds in memory. */
own_level own_sounds_begin_level(tocsin_engine *engine);
void own_sounds_end_level(tocsin_engine *engine, own_level level);

/* Makes the player's ears ring for as long as their cry lasts. `*stream` is all zeroes at first. */
void own_sounds_ring_ears(tocsin_engine *engine, tocsin_sound *stream);

#endif
