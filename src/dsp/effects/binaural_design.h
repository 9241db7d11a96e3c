/* Fits a head to an HRTF, and the filters that take each ear's planes to that ear. Any thread. */
#ifndef TOCSIN_DSP_EFFECTS_BINAURAL_DESIGN_H
#define TOCSIN_DSP_EFFECTS_BINAURAL_DESIGN_H

#include "codec/hrtf/hrtf.h"
#include "dsp/effects/head.h"

/* Fills `head` and taps[ear][plane][k]. The right ear's first planes are its own first order, and not the difference.
 * `tap_count` is a multiple of 8. False if the allocator refuses. */
bool tocsin_binaural_design(const tocsin_context *context, const tocsin_hrtf *hrtf, tocsin_head *head, float *taps,
                            size_t tap_count);

#endif
