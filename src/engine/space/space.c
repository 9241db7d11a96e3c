#include "engine/space/space.h"

void tocsin_space_init(tocsin_space *space, const tocsin_context *context) {
    tocsin_emitters_init(&space->emitters, context);
    tocsin_listeners_set(&space->listeners, 0, NULL);
    tocsin_shakes_set_scale(&space->shakes, 1);
}

void tocsin_space_free(tocsin_space *space) {
    TOCSIN_ARRAY_FREE(space->emitters.context, space->shakes.sources);
    tocsin_emitters_free(&space->emitters);
}

void tocsin_space_set_listener(tocsin_space *space, uint32_t index, const tocsin_listener *listener) {
    tocsin_listeners_set(&space->listeners, index, listener);
    tocsin_space_move_all(space);
}

void tocsin_space_move_all(tocsin_space *space) {
    space->has_all_moved = true;
}

void tocsin_space_end_update(tocsin_space *space) {
    space->has_all_moved = false;
    space->emitters.update_serial++;
}
