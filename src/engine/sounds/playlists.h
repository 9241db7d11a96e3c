/* A playlist lines its tracks up in the mixer, each with its entry on the exit of the one before. A track is a file, or
 * a group whose first file, its head, stands for it. */
#ifndef TOCSIN_ENGINE_SOUNDS_PLAYLISTS_H
#define TOCSIN_ENGINE_SOUNDS_PLAYLISTS_H

#include "engine/sounds/state.h"

/* Starts the group that a layer plays, and returns its instance or NULL. A track may be a playlist in turn, so the code
 * that starts groups hands itself in. */
typedef tocsin_instance *tocsin_group_starter(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *parent,
                                              tocsin_planned_layer *layer, tocsin_start start);

void tocsin_playlist_start(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                           const tocsin_start *start, tocsin_group_starter *start_nested);
/* Lines up more tracks, if too little is. What was lined up under other conditions is picked again. */
void tocsin_playlist_tend(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                          tocsin_group_starter *start_nested);
/* Calls off the tracks that are lined up, and goes on from the one that is sounding. */
void tocsin_playlist_rewind(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                            tocsin_reason reason);

/* Where in the list a track lies, if the sound is a playlist; otherwise 0. */
uint32_t tocsin_playlist_choice(const tocsin_sound_state *sound, const tocsin_pick *head);

#endif
