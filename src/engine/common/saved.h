/* This module's part of a saved state. Like those of the other modules, each function writes, checks or applies, as the
 * archive's mode says. */
#ifndef TOCSIN_ENGINE_COMMON_SAVED_H
#define TOCSIN_ENGINE_COMMON_SAVED_H

#include "engine/common/archive.h"
#include "engine/common/events.h"

/* The rhythm of the updates, on which the length of every glide depends. */
void tocsin_cadence_transfer(tocsin_archive *archive, tocsin_cadence *cadence);

/* The events that have yet to be heard. Those of pushed streams are neither saved nor replaced. */
void tocsin_events_transfer(tocsin_archive *archive, tocsin_events *events);

#endif
