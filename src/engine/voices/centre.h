/* What `centre` and `lfe` make of a voice's placement. */
#ifndef TOCSIN_ENGINE_VOICES_CENTRE_H
#define TOCSIN_ENGINE_VOICES_CENTRE_H

#include "engine/voices/state.h"

/* For a placement that has been panned over so many channels of the buses. */
void tocsin_place_centre_and_lfe(const tocsin_voice_state *voice, uint32_t channels, tocsin_placement *placement);

#endif
