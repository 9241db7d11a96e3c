/* The world as the engine knows it: emitters, listeners and shakes. It knows nothing of what plays. */
#ifndef TOCSIN_ENGINE_SPACE_SPACE_H
#define TOCSIN_ENGINE_SPACE_SPACE_H

#include "engine/space/paths.h"
#include "engine/space/shakes.h"

typedef struct tocsin_space {
    tocsin_emitters emitters;
    tocsin_listeners listeners;
    tocsin_shakes shakes;
    bool has_all_moved; /* since the last update: every path must be found again */
} tocsin_space;

/* It must be all zeroes. */
void tocsin_space_init(tocsin_space *space, const tocsin_context *context);
void tocsin_space_free(tocsin_space *space);

/* NULL removes a listener, or resets the first. */
void tocsin_space_set_listener(tocsin_space *space, uint32_t index, const tocsin_listener *listener);
void tocsin_space_move_all(tocsin_space *space);
/* After this, nothing has moved. */
void tocsin_space_end_update(tocsin_space *space);

/* Whether the path from an emitter, which may be NULL, may have changed since the last update. */
static inline bool tocsin_space_has_moved(const tocsin_space *space, const tocsin_emitter_state *emitter) {
    return space->has_all_moved || (emitter && emitter->moved == space->emitters.update_serial);
}

#endif
