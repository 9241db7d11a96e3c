/* Builds each update's batch: the voices that start, and where every changed one now is. */
#ifndef TOCSIN_ENGINE_VOICES_DISPATCH_H
#define TOCSIN_ENGINE_VOICES_DISPATCH_H

#include "engine/voices/state.h"

/* Sends the mixer all that has been asked for. With `holds_starts`, new voices stay pending. */
void tocsin_dispatch(tocsin_voices *voices, bool holds_starts);

/* Stages the command that has a pending voice go on from its extra's resumption, which has its checkpoint. The outbox
 * must have room, and the voice must not be among the pending. */
void tocsin_dispatch_resumption(tocsin_voices *voices, tocsin_voice_state *voice);

#endif
