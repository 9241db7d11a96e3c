/* What curves, occlusion, filters and sends make of a voice. */
#ifndef TOCSIN_ENGINE_VOICES_SHAPING_H
#define TOCSIN_ENGINE_VOICES_SHAPING_H

#include "engine/voices/state.h"

/* For tocsin_voice_settings. */
bool tocsin_is_shaped(const tocsin_properties *properties, const tocsin_outer_curves *outer_curves);

/* What the curves of one sound read. */
typedef struct tocsin_curve_inputs {
    const tocsin_mix *mix;
    const tocsin_emitter_state *emitter; /* or NULL */
    float distance;
} tocsin_curve_inputs;
/* A tocsin_parameter_reader for those. */
float tocsin_curve_input(const void *inputs, const tocsin_parameter *parameter);

/* Takes what the shaping needs of a new bank. */
void tocsin_shaping_bind(tocsin_voices *voices, const tocsin_bank *bank);

/* Applies a located voice's curves and occlusion to its path, its cut-offs and its sends. */
void tocsin_shape_voice(const tocsin_voices *voices, tocsin_voice_state *voice);
/* The low-pass that is so much of the way from open to `shut_hz`. */
float tocsin_shut_low_pass(float shut_hz, float part);
/* A send goes round the voice's own buses, so it takes their gains by hand: muted music leaves no reverb behind. */
float tocsin_send_gain(const tocsin_bus_state *bus, const tocsin_bus_state *destination);
/* The most that the mixer may filter. */
size_t tocsin_shape_count_signals(const tocsin_voice_state *voice);
/* For a voice that has none. It still has none if there is no memory. */
void tocsin_shape_make_filters(const tocsin_voices *voices, tocsin_voice_state *voice);
/* Completes the placement of a voice that has been shaped. */
void tocsin_shape_placement(const tocsin_voices *voices, tocsin_voice_state *voice, tocsin_placement *placement);

#endif
