/* Which <transition> a call follows, and what it means to name a state again. The game's side only. */
#ifndef TOCSIN_ENGINE_MUSIC_STATES_H
#define TOCSIN_ENGINE_MUSIC_STATES_H

#include "engine/music/tracks.h"

/* The name of the stinger of such a change, which may be its transition's; or NULL. */
const char *tocsin_music_stinger(tocsin_music *music, const tocsin_sound_request *track, const tocsin_music_desc *desc);

void tocsin_states_catch_up(tocsin_music *music, const tocsin_music_desc *desc);

const tocsin_transition *tocsin_states_find_rule(const tocsin_music *music, const tocsin_sound_request *track,
                                                 const tocsin_music_desc *desc);

/* False if there is no memory. */
bool tocsin_states_take_rule(const tocsin_music *music, const tocsin_transition *rule, bool has_track,
                             tocsin_music_request *request);

/* A game may name its state at every frame. Gives the handle if the music is in that state or on its way there, or can
 * stay there; and otherwise 0. */
tocsin_sound tocsin_states_keep(tocsin_music *music, const tocsin_sound_request *track, const tocsin_music_desc *desc);

#endif
