/* A panned voice on headphones, whose lanes reach the buses through mixer/ears.h; and a bed there. For the mixer. */
#ifndef TOCSIN_MIXER_VOICE_EARS_H
#define TOCSIN_MIXER_VOICE_EARS_H

#include "mixer/ears.h"

typedef struct tocsin_voice tocsin_voice;

/* A voice's direct sound may be filtered apart from its sends, so its signals have a past for each. */
#define TOCSIN_VOICE_PASTS (2 * TOCSIN_BED_CHANNELS)

/* All zeroes is a voice that has not been heard. The pasts themselves are with its page. */
typedef struct tocsin_voice_ears {
    int64_t end_frames[TOCSIN_VOICE_PASTS];
    float from_delay_frames; /* at the start of the voice's glide; where it goes follows from the lanes */
} tocsin_voice_ears;

/* How many floats a voice's pasts take. */
static inline size_t tocsin_voice_past_floats(uint32_t rate_hz) {
    return (size_t)TOCSIN_VOICE_PASTS * TOCSIN_EAR_PAST_FRAMES(rate_hz);
}

/* Before its lanes are given a new pan. `part` is how far the last glide has come. */
void tocsin_voice_aim_ears(const tocsin_mixer *mixer, tocsin_voice *voice, float part);

/* For samples that have come to be `factor` times as large. */
void tocsin_voice_scale_ears(const tocsin_mixer *mixer, const tocsin_voice *voice, float factor);

/* What its direct sound reads in every block, beyond tocsin_voice_prefetch. */
void tocsin_voice_prefetch_ears(const tocsin_mixer *mixer, const tocsin_voice *voice);

/* Adds the mixer's signals to those of these routes that are not centred. */
void tocsin_voice_add_to_ears(tocsin_mixer *mixer, tocsin_voice *voice, size_t first_route, size_t end_route,
                              float scale, int64_t first_frame, int64_t frames);

#endif
