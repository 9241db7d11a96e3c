/* The ways by which a box or a line is heard through a level. Its nearest part may be behind a wall while another is in
 * front of a door, so several parts are tried. */
#ifndef TOCSIN_ENGINE_SPACE_BODY_WAYS_H
#define TOCSIN_ENGINE_SPACE_BODY_WAYS_H

#include "engine/space/space.h"

/* As tocsin_search_hear, for a sound that has a body. */
void tocsin_hear_body(const tocsin_space *space, uint32_t listener, const tocsin_properties *properties,
                      const tocsin_emitter_state *emitter, tocsin_hearing *hearing);

#endif
