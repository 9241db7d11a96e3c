/* What the game's gains, pitches and pauses come to for one voice. */
#ifndef TOCSIN_ENGINE_VOICES_CONTROLS_H
#define TOCSIN_ENGINE_VOICES_CONTROLS_H

#include "engine/voices/table.h"

/* `emitter` may be NULL. */
const tocsin_controls *tocsin_emitter_controls(const tocsin_voices *voices, const tocsin_emitter_state *emitter);

/* The gain and the pitch that the game has set on the sound itself, or is heading for. */
static inline float tocsin_group_gain(const tocsin_voice_group *group) {
    return group->extra ? group->extra->controls.gain.to : group->gain;
}

static inline float tocsin_group_pitch(const tocsin_voice_group *group) {
    return group->extra ? group->extra->controls.pitch.to : group->pitch;
}

/* Whether the sound, its emitter or that bus is paused. */
bool tocsin_group_is_paused(const tocsin_voices *voices, const tocsin_voice_group *group, const tocsin_bus_state *bus);
/* The product of the game's pitches, now, for a voice of the group on that bus. */
double tocsin_group_tempo(const tocsin_voices *voices, const tocsin_voice_group *group, const tocsin_bus_state *bus);

/* The product of the game's gains that the bounds apply to, at its greatest from now on. */
float tocsin_voices_fader(const tocsin_voices *voices, const tocsin_voice_state *voice);
/* Keeps that in the voice, and whether it will stay so. */
void tocsin_voices_note_fader(const tocsin_voices *voices, tocsin_voice_state *voice);

/* Why the voice should be silent, in the mixer's terms. */
uint32_t tocsin_voices_silence(const tocsin_voices *voices, const tocsin_voice_state *voice);
/* Tells the mixer of any change in that. False if there is no memory. */
bool tocsin_voices_sync_silence(tocsin_voices *voices, tocsin_voice_state *voice);
/* Tells it of the voice's pitches, after a change of whose pitch it follows. */
void tocsin_voices_sync_pitch(tocsin_voices *voices, const tocsin_voice_state *voice);

/* Fills in the ramps with which a voice starts. False if the group's own steady gain and pitch say as much. */
bool tocsin_voices_get_ramps(const tocsin_voices *voices, const tocsin_voice_state *voice,
                             tocsin_voice_details *details);

#endif
