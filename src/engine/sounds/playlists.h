/* A playlist lines its tracks up in the mixer, each to follow the end of the one before. */
#ifndef TOCSIN_ENGINE_SOUNDS_PLAYLISTS_H
#define TOCSIN_ENGINE_SOUNDS_PLAYLISTS_H

#include "engine/sounds/state.h"

void tocsin_playlist_start(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                           const tocsin_start *start);
/* Lines up one more track, if too little is. What was lined up under other conditions is picked again. */
void tocsin_playlist_tend(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance);
/* Calls off the tracks that are lined up, and goes on from the one that is sounding. */
void tocsin_playlist_rewind(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                            tocsin_reason reason);

#endif
