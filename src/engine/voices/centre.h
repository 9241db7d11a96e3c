/* What `centre` and `lfe` make of a voice's placement. */
#ifndef TOCSIN_ENGINE_VOICES_CENTRE_H
#define TOCSIN_ENGINE_VOICES_CENTRE_H

#include "engine/voices/state.h"

/* For buses of so many channels. With no LFE channel, a change of `lfe` must not disturb the voice. */
static inline tocsin_shares tocsin_voice_shares(const tocsin_voice_state *voice, uint32_t channels) {
    const bool has_lfe = channels > TOCSIN_LFE_CHANNEL && channels <= TOCSIN_MAX_SPEAKERS;
    return (tocsin_shares){voice->properties->centre, has_lfe ? voice->properties->lfe : 0};
}

/* For a placement that has been panned over so many channels of the buses. */
void tocsin_place_centre_and_lfe(const tocsin_voice_state *voice, uint32_t channels, tocsin_placement *placement);

#endif
