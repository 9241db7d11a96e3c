/* A mix-in: a sound that starts at a point of some music, and stays locked there. */
#ifndef TOCSIN_ENGINE_MUSIC_MIX_IN_H
#define TOCSIN_ENGINE_MUSIC_MIX_IN_H

#include "engine/music/music.h"

/* As tocsin_mix_in, for a play that has been checked. `cue`, unless it is NULL, picks
 * the files in place of the music's own. It waits for the header of the music's file, and for no other. */
tocsin_result tocsin_music_mix_in(tocsin_music *music, const tocsin_sound_request *request, tocsin_sound into,
                                  const tocsin_mix_in_desc *desc, const tocsin_cue *cue, tocsin_sound *handle,
                                  tocsin_place *place);

#endif
