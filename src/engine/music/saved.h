/* The music's tracks, and the changes that were put off, in a saved state. */
#ifndef TOCSIN_ENGINE_MUSIC_SAVED_H
#define TOCSIN_ENGINE_MUSIC_SAVED_H

#include "engine/common/archive.h"
#include "engine/music/music.h"

/* After the sounds. */
void tocsin_music_transfer(tocsin_archive *archive, tocsin_music *music);

#endif
