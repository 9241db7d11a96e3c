/* The game's gains, pitches and pauses in a saved state, and its scheduled changes to them. */
#ifndef TOCSIN_ENGINE_VOICES_SAVED_CONTROLS_H
#define TOCSIN_ENGINE_VOICES_SAVED_CONTROLS_H

#include "engine/common/archive.h"
#include "engine/voices/state.h"

/* Those of emitters and buses, but for the buses' gains, which are the player's; and the mixer's grid. It comes after
 * the emitters, and before the voices. */
void tocsin_wide_controls_transfer(tocsin_archive *archive, tocsin_voices *voices);

/* Those of one sound, but not whom it follows. `group` is NULL unless it is being written, or has been made. */
void tocsin_group_controls_transfer(tocsin_archive *archive, tocsin_voices *voices, tocsin_voice_group *group);

/* Tells the voices of a group that has played on through a restore what now holds for them. */
void tocsin_group_follow_restored(tocsin_voices *voices, const tocsin_voice_group *group);

#endif
