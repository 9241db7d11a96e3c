/* The properties that a voice has for itself: it is scattered, or has curves on more than its level, pitch, filters and
 * sends. Its `properties` then point at a copy, so that nothing which reads them needs to know. */
#ifndef TOCSIN_ENGINE_VOICES_OWN_H
#define TOCSIN_ENGINE_VOICES_OWN_H

#include "engine/voices/state.h"

/* For tocsin_voice_settings. */
bool tocsin_needs_own_properties(const tocsin_properties *properties);

/* NULL if it shares those of its settings. */
static inline const tocsin_own_properties *tocsin_voice_own(const tocsin_voice_state *voice) {
    return voice->properties == voice->settings->properties ? NULL : (const tocsin_own_properties *)voice->properties;
}

/* Moves properties that have just been copied to where `scatter` says. */
void tocsin_own_place(tocsin_own_properties *own);

/* Takes from `before` those in the mask that have curves now. The place of a scattered voice is kept apart. */
void tocsin_own_keep(tocsin_properties *properties, const tocsin_properties *before, const uint64_t mask[2]);

/* Makes sure that one more voice can be given its own. False if there is no memory. */
bool tocsin_voices_reserve_own(tocsin_voices *voices);
/* Gives a voice a copy. Room must have been reserved. */
void tocsin_voices_set_own(tocsin_voices *voices, tocsin_voice_state *voice, const tocsin_own_properties *own);

/* Gives a voice other settings. It keeps its scattered place, and what its curves have given. */
void tocsin_voices_take_settings(tocsin_voices *voices, tocsin_voice_state *voice,
                                 const tocsin_voice_settings *settings);

/* Moves the numbers that follow parameters. False if none has changed. */
bool tocsin_voices_follow_curves(const tocsin_voices *voices, tocsin_voice_state *voice);

#endif
