/* Convolves one or two signals with a long response. It adds no latency, its samples do not depend on how the frames
 * are cut into calls, and every step costs about the same. One thread at a time; nothing allocates or locks. */
#ifndef TOCSIN_DSP_EFFECTS_CONVOLVER_H
#define TOCSIN_DSP_EFFECTS_CONVOLVER_H

#include "dsp/effects/loops.h"

#define TOCSIN_CONVOLVER_SIDES 2

typedef struct tocsin_convolver tocsin_convolver;

typedef struct tocsin_convolver_desc {
    uint32_t sides; /* of the input and of the output */
    bool crosses;   /* each input reaches every output, and not only its own */
    size_t frames;  /* of the response */
    /* One sample of the response from an input to an output. */
    float (*response)(const void *user, uint32_t in, uint32_t out, size_t frame);
    const void *user;
} tocsin_convolver_desc;

/* False if this build has no FFT. The calls below must then not be made. */
bool tocsin_convolver_is_supported(void);

size_t tocsin_convolver_bytes(const tocsin_convolver_desc *desc);
/* Transforms the response, which takes some milliseconds for each second of it. `memory` is on a cache line, need not
 * be cleared, and must not move. */
tocsin_convolver *tocsin_convolver_init(void *memory, const tocsin_convolver_desc *desc,
                                        const tocsin_effect_loops *loops);

/* After this many frames of silence it holds nothing but zeroes. */
size_t tocsin_convolver_memory_frames(const tocsin_convolver *convolver);

/* In place. The frames must be finite, and lie within one step, counted from the first frame that it was given. */
void tocsin_convolver_run(tocsin_convolver *convolver, float samples[][TOCSIN_STEP], uint32_t frames);

#endif
