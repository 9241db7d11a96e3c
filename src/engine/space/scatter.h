/* Where a sound with `scatter` is put. */
#ifndef TOCSIN_ENGINE_SPACE_SCATTER_H
#define TOCSIN_ENGINE_SPACE_SCATTER_H

#include "engine/space/paths.h"

/* What is added to the sound's position: a step from its emitter, or with a NULL `emitter` from the origin to a place
 * about one of the listeners. The same random `bits` give the same direction, and the same part of the range. */
tocsin_vec3 tocsin_scatter(const tocsin_listeners *listeners, const tocsin_properties *properties,
                           const tocsin_emitter_state *emitter, uint64_t bits);

#endif
