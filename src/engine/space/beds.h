/* How a bed of first-order ambisonics is turned, so that it stays put as a listener turns. */
#ifndef TOCSIN_ENGINE_SPACE_BEDS_H
#define TOCSIN_ENGINE_SPACE_BEDS_H

#include "engine/space/paths.h"

/* Gives three rows of four gains: the left, up and ahead that the listener hears, each from the file's W, Y, Z and X.
 * A bed that has a size narrows to its path's direction as the spread falls. `emitter` may be NULL. */
void tocsin_turn_bed(const tocsin_listener_state *listener, const tocsin_properties *properties,
                     const tocsin_emitter_state *emitter, const tocsin_path *path, float gains[12]);

#endif
