/* Fits the filters that take each ambisonic channel to each ear. Any thread. */
#ifndef TOCSIN_DSP_EFFECTS_BINAURAL_DESIGN_H
#define TOCSIN_DSP_EFFECTS_BINAURAL_DESIGN_H

#include "codec/hrtf/hrtf.h"

/* Fills taps[channel][k][ear], the last tap first. False if the allocator refuses. */
bool tocsin_binaural_design(const tocsin_context *context, const tocsin_hrtf *hrtf, float *taps, size_t tap_count);

#endif
