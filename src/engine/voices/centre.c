#include "engine/voices/centre.h"

#include "engine/space/panning.h"

/* An ambisonic gain has a sign, so the two directions are added as they are, and brought back to their power. */
static void turn_field_ahead(float share, float *gains) {
    float ahead[TOCSIN_AMBISONIC_CHANNELS];
    tocsin_pan_ambisonic((tocsin_vec3){0, 0, -1}, 0, ahead);
    for (size_t i = 0; i < TOCSIN_AMBISONIC_CHANNELS; i++)
        gains[2 + i] = gains[2 + i] * sqrtf(1 - share) + ahead[i] * sqrtf(share);
    tocsin_share_with_ears(hypotf(gains[0], gains[1]) * (1 - share), gains);
}

void tocsin_place_centre_and_lfe(const tocsin_voice_state *voice, uint32_t channels, tocsin_placement *placement) {
    const float share = voice->properties->centre;
    /* Only the mixer may know yet whether the file keeps its own channels. */
    placement->shares = tocsin_voice_shares(voice, channels);
    if (!voice->is_panned)
        return;
    if (channels == TOCSIN_MAX_BUS_CHANNELS) {
        turn_field_ahead(share, placement->pan);
        return;
    }
    for (uint32_t i = 0; i < channels; i++) {
        const float ahead =
            channels <= 2 || i == TOCSIN_CENTRE_CHANNEL ? tocsin_centre_gain(channels, &voice->path) : 0;
        placement->pan[i] = sqrtf((1 - share) * placement->pan[i] * placement->pan[i] + share * ahead * ahead);
    }
    if (channels > 2)
        placement->pan[TOCSIN_LFE_CHANNEL] = voice->properties->lfe;
}
