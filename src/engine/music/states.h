/* Which <transition> a call follows, and what it means to name a state again. The game's side only.
 * `track` is NULL where the call asks for silence. */
#ifndef TOCSIN_ENGINE_MUSIC_STATES_H
#define TOCSIN_ENGINE_MUSIC_STATES_H

#include "engine/music/tracks.h"

/* The names of what a change plays besides its track. Each may be NULL. */
typedef struct tocsin_music_extras {
    const char *outro; /* the segment on the way to silence, which has no track to be a part of */
    const char *stinger;
} tocsin_music_extras;

tocsin_music_extras tocsin_states_extras(tocsin_music *music, const tocsin_sound_request *track,
                                         const tocsin_music_desc *desc);

/* Brings the tracks up to date, which the calls below need. */
void tocsin_states_catch_up(tocsin_music *music, const tocsin_music_desc *desc);

/* NULL if there is none, or if the call gives its own timing. */
const tocsin_transition *tocsin_states_find_rule(const tocsin_music *music, const tocsin_sound_request *track,
                                                 const tocsin_music_desc *desc);

/* False if there is no memory. */
bool tocsin_states_take_rule(const tocsin_music *music, const tocsin_transition *rule, bool has_track,
                             tocsin_music_request *request);

/* A game may name its state at every frame. True if the music is in that state or on its way there, or has been made to
 * stay there; `handle`, which must be 0, is then set unless the state is silence. */
bool tocsin_states_keep(tocsin_music *music, const tocsin_sound_request *track, const tocsin_music_desc *desc,
                        tocsin_sound *handle);

#endif
