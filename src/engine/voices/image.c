#include "engine/voices/image.h"

#include "engine/space/beds.h"

/* The gain of the difference between a file's sides. Unrelated channels correlate by (1 - g²) / (1 + g²), which is
 * under 0.3 from a spread of a quarter, and 0 from a half. */
static float width_of(float spread) {
    const float part = TOCSIN_MIN(2 * spread, 1);
    return part * (2 - part);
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
    placement->image[TOCSIN_IMAGE_WIDTH] = width_of(voice->path.spread);
    if (voice->may_be_bed)
        tocsin_turn_bed(&voices->space->listeners.items[0], voice->properties, voice->emitter, &voice->path,
                        placement->image + TOCSIN_IMAGE_TURN);
}
