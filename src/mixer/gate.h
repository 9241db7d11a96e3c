/* Stands between a render and the mixer. While it is shut, renders give silence and the mixer is not run, so its clock
 * stands still and all that it holds stays as it is, down to the tails of effects. It shuts and opens with a fade. */
#ifndef TOCSIN_MIXER_GATE_H
#define TOCSIN_MIXER_GATE_H

#include "base/atomic.h"
#include "mixer/mixer.h"

/* All zeroes is an open one. */
typedef struct tocsin_gate {
    TOCSIN_ATOMIC(bool) is_shutting;    /* or has shut; the game's side writes it */
    TOCSIN_ATOMIC(int64_t) shut_frames; /* how far through its fade it is: from 0 to the mixer's `declick_frames` */
} tocsin_gate;

static inline bool tocsin_gate_is_open(const tocsin_gate *gate) {
    return !TOCSIN_LOAD(&gate->is_shutting) && !TOCSIN_LOAD(&gate->shut_frames);
}

static inline bool tocsin_gate_is_shut(const tocsin_gate *gate, const tocsin_mixer *mixer) {
    return TOCSIN_LOAD(&gate->is_shutting) && TOCSIN_LOAD(&gate->shut_frames) == mixer->declick_frames;
}

/* Any thread. With nothing to be heard there is no render to do the fade, so `at_once` leaves it out. */
void tocsin_gate_shut(tocsin_gate *gate, const tocsin_mixer *mixer, bool at_once);
void tocsin_gate_open(tocsin_gate *gate);

/* tocsin_mixer_render, through the gate. */
void tocsin_gate_render(tocsin_gate *gate, tocsin_mixer *mixer, float *out, size_t frames, uint32_t channels);

#endif
