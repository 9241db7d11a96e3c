/* Turns the planes of a head's field into sound for headphones, 0.3 ms late whatever the HRTF.
 *
 * Create and destroy on the game's thread. The rest is for one thread at a time, and never allocates or locks. */
#ifndef TOCSIN_DSP_EFFECTS_BINAURAL_H
#define TOCSIN_DSP_EFFECTS_BINAURAL_H

#include "codec/hrtf/hrtf.h"
#include "dsp/effects/head.h"
#include "dsp/kernels.h"

typedef struct tocsin_binaural tocsin_binaural;

/* Designs a decoder at the HRTF's rate, and keeps nothing of `hrtf`. Averaged over directions, pink noise has the
 * power in both ears together that it had before panning, as in stereo. What all directions share of the HRTF's colour
 * is taken out, so the ears differ as the data do band by band. NULL if the allocator refuses. */
tocsin_binaural *tocsin_binaural_create(const tocsin_context *context, const tocsin_kernels *kernels,
                                        const tocsin_hrtf *hrtf);
void tocsin_binaural_destroy(const tocsin_context *context, tocsin_binaural *binaural);

/* What sounds must be mixed for. It never changes, and lasts as long as the decoder. */
const tocsin_head *tocsin_binaural_head(const tocsin_binaural *binaural);

/* Overwrites `left` and `right`, which may be two of the planes. The samples do not depend on how the frames are cut
 * into calls. Samples that are not finite count as 0. */
void tocsin_binaural_process(tocsin_binaural *binaural, const float *const planes[TOCSIN_FIELD_PLANES], float *left,
                             float *right, size_t frames);

/* True when the tail has ended. While that holds, planes of zeroes give zeroes, and the call can be left out. */
bool tocsin_binaural_is_silent(const tocsin_binaural *binaural);

#endif
