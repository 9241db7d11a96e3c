/* What a voice keeps of its file's own picture of space. For the mixer.
 *
 * A panned voice that is wide has two signals: the mean of its channels, and the difference between their two sides.
 * The difference goes through the same lanes as the mean, with the sign of each lane's side.
 *
 * A bed has the four signals of first-order ambisonics. They are turned, and then decoded by lanes that stay put. */
#ifndef TOCSIN_MIXER_VOICE_IMAGE_H
#define TOCSIN_MIXER_VOICE_IMAGE_H

#include "mixer/layout.h"
#include "mixer/pace.h"

/* An image is a list of gains. The first is that of the difference. The rest are for a bed: what each of its channels
 * after the first is made of, from all four. */
enum {
    TOCSIN_IMAGE_WIDTH,
    TOCSIN_IMAGE_TURN,
    TOCSIN_IMAGE_GAINS = TOCSIN_IMAGE_TURN + (TOCSIN_BED_CHANNELS - 1) * TOCSIN_BED_CHANNELS,
};

/* Its gains are a function of the absolute frame, so no block size can change them. */
typedef struct tocsin_image {
    int64_t start_frame, end_frame;
    tocsin_pace pace;
    float from[TOCSIN_IMAGE_GAINS], to[TOCSIN_IMAGE_GAINS];
} tocsin_image;

typedef struct tocsin_mixer tocsin_mixer;
typedef struct tocsin_voice tocsin_voice;

/* Heads for the first `count` gains. With none, the voice narrows to a point. */
void tocsin_voice_aim_image(const tocsin_mixer *mixer, tocsin_voice *voice, const float *gains, uint32_t count,
                            const tocsin_timebase *timebase, bool jumps);
/* For a voice whose file is ready and has several channels, before it is given its lanes: decides whether it is a bed,
 * and whether it is wide.
 */
void tocsin_voice_start_image(tocsin_voice *voice);
/* At a full tick of a wide voice. Returns the frame at which it will have narrowed to a point, or TOCSIN_NEVER. */
int64_t tocsin_voice_mind_width(tocsin_voice *voice);

/* Makes the mixer's first two signals the mean and the difference of so many channels. */
void tocsin_split_signals(tocsin_mixer *mixer, uint32_t channels, int64_t frames);
/* Makes its first four those of a bed whose file has been read with silent channels among them. */
void tocsin_gather_bed(tocsin_mixer *mixer, uint32_t planes, int64_t frames);
/* Applies the image's gains to the signals of a voice that is wide, or a bed. */
void tocsin_voice_apply_image(tocsin_mixer *mixer, const tocsin_voice *voice, int64_t first_frame, int64_t frames);

#endif
