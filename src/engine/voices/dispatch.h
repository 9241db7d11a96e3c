/* Builds each update's batch: the voices that start, and where every changed one now is. */
#ifndef TOCSIN_ENGINE_VOICES_DISPATCH_H
#define TOCSIN_ENGINE_VOICES_DISPATCH_H

#include "engine/voices/state.h"

/* Sends the mixer all that has been asked for. */
void tocsin_dispatch(tocsin_voices *voices);

#endif
