/* Emitters, listeners and shakes in a saved state. */
#ifndef TOCSIN_ENGINE_SPACE_SAVED_H
#define TOCSIN_ENGINE_SPACE_SAVED_H

#include "engine/common/archive.h"
#include "engine/space/space.h"

/* To apply, every emitter must have been freed. Each comes back with its handle and one user; from one that the game
 * does not hold, the caller takes that away once its sounds are back. */
void tocsin_space_transfer(tocsin_archive *archive, tocsin_space *space);

/* Takes an emitter to write, which may be NULL, and returns it; or, when applying, that emitter here, or NULL. */
tocsin_emitter_state *tocsin_space_transfer_emitter(tocsin_archive *archive, const tocsin_space *space,
                                                    const tocsin_emitter_state *emitter);

#endif
