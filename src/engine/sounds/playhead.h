/* Where a sound is in its file, as heard. */
#ifndef TOCSIN_ENGINE_SOUNDS_PLAYHEAD_H
#define TOCSIN_ENGINE_SOUNDS_PLAYHEAD_H

#include "engine/sounds/state.h"
#include "tocsin/music.h"

/* For a lead that has ended in the mixer at a frame that is yet to be heard: keeps how it was moving. */
void tocsin_playhead_keep(tocsin_sounds *sounds, tocsin_sound_state *sound, const tocsin_pick *lead, int64_t end_frame);

/* The lead that is heard at a frame near the present. False if none is. */
bool tocsin_playhead_get(const tocsin_sounds *sounds, const tocsin_sound_state *sound, int64_t frame,
                         tocsin_playhead *playhead);

tocsin_position tocsin_playhead_position(const tocsin_sounds *sounds, const tocsin_playhead *playhead);

/* False if its file has no tempo, or it is in a pickup or a tail. */
bool tocsin_playhead_beat(const tocsin_playhead *playhead, tocsin_beat *beat);

#endif
