/* The mixer's side of a voice in a saved state. */
#ifndef TOCSIN_ENGINE_VOICES_SAVED_CHECKPOINTS_H
#define TOCSIN_ENGINE_VOICES_SAVED_CHECKPOINTS_H

#include "engine/common/archive.h"
#include "mixer/checkpoint.h"

/* Far past any product of pitches that a game may set, and far from overflow. */
#define TOCSIN_LEAST_SAVED_PITCH 1e-9F
#define TOCSIN_MOST_SAVED_PITCH 1e9F

/* `point` is in seconds. To be read into, it must be all zeroes. */
void tocsin_checkpoint_transfer(tocsin_archive *archive, tocsin_checkpoint *point);

#endif
