/* What a voice's placement says of its file's own picture of space: how wide it is, or how a bed is turned. */
#ifndef TOCSIN_ENGINE_VOICES_IMAGE_H
#define TOCSIN_ENGINE_VOICES_IMAGE_H

#include "engine/voices/state.h"

_Static_assert((int)TOCSIN_BED_ALWAYS == TOCSIN_SWITCH_YES && (int)TOCSIN_BED_IF_DECLARED == TOCSIN_SWITCH_AUTO,
               "`ambisonic` is a tocsin_bed_choice");

/* Whether it is asked to be a bed, or its file says that it is one, or has yet to say. */
static inline bool tocsin_voice_may_be_bed(const tocsin_voice_state *voice) {
    if (voice->bed_choice != TOCSIN_BED_IF_DECLARED)
        return voice->bed_choice == TOCSIN_BED_ALWAYS;
    return !tocsin_samples_describe(voice->source) || tocsin_samples_are_bed(voice->source, TOCSIN_BED_IF_DECLARED);
}

/* For a voice that has a spread, or `may_be_bed`. */
void tocsin_place_image(const tocsin_voices *voices, tocsin_voice_state *voice, tocsin_placement *placement);

#endif
