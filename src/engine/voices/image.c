#include "engine/voices/image.h"

#include "engine/space/beds.h"
#include "engine/space/panning.h"

static float difference_gain(const tocsin_voice_state *voice, uint32_t channels) {
    const float width = tocsin_width_at(voice->path.spread);
    /* On headphones the difference goes only to the lanes that lead straight to the ears, which have the width. */
    if (channels == TOCSIN_MAX_BUS_CHANNELS)
        return ceilf(width);
    /* With no centre speaker, what `centre` moves stays in the same two lanes, and must lose its difference. */
    return channels == 1 ? 0 : channels == 2 ? width * (1 - voice->properties->centre) : width;
}

static void learn_of_file(const tocsin_voices *voices, tocsin_voice_state *voice) {
    if (!tocsin_samples_describe(voice->source)) {
        /* It must look again, in case there is a warning to give. */
        voice->needs_locating |= voice->bed_choice == TOCSIN_BED_ALWAYS;
        return;
    }
    voice->may_be_bed = tocsin_samples_are_bed(voice->source, (tocsin_bed_choice)voice->bed_choice);
    if (!voice->may_be_bed && voice->bed_choice == TOCSIN_BED_ALWAYS)
        tocsin_samples_warn_not_bed(voices->assets, voice->source);
}

void tocsin_place_image(const tocsin_voices *voices, tocsin_voice_state *voice, tocsin_placement *placement) {
    if (voice->may_be_bed)
        learn_of_file(voices, voice);
    placement->image_count = voice->may_be_bed ? TOCSIN_IMAGE_GAINS : TOCSIN_IMAGE_TURN;
    placement->image[TOCSIN_IMAGE_WIDTH] = difference_gain(voice, voices->mix->channels);
    if (voice->may_be_bed)
        tocsin_turn_bed(&voices->space->listeners.items[0], voice->properties, voice->emitter, &voice->path,
                        placement->image + TOCSIN_IMAGE_TURN);
}
