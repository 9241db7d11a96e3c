/* A restore takes the sounds away at once, since their handles may be needed. Their voices fade out by themselves, as
 * orphans: each keeps only its slot and what the mixer reads, and nothing that it reports is passed on. */
#ifndef TOCSIN_ENGINE_VOICES_ORPHANS_H
#define TOCSIN_ENGINE_VOICES_ORPHANS_H

#include "engine/voices/state.h"

/* As tocsin_voices_remove, for a voice in any phase. The outbox must have room for a command. */
void tocsin_orphans_add(tocsin_voices *voices, tocsin_voice_state *voice);
/* Once the last has been added, before any report is acted on. */
void tocsin_orphans_take_over_reports(tocsin_voices *voices);

/* For one whose end the mixer has reported. */
void tocsin_orphans_free(tocsin_voices *voices, uint32_t slot);
/* Frees them all, once the mixer has stopped for good. */
void tocsin_orphans_abandon(tocsin_voices *voices);

#endif
