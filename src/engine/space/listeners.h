/* The listeners: where each is, and which way it faces. */
#ifndef TOCSIN_ENGINE_SPACE_LISTENERS_H
#define TOCSIN_ENGINE_SPACE_LISTENERS_H

#include "base/memory.h"
#include "base/vectors.h"
#include "tocsin/space.h"

typedef struct tocsin_listener_state {
    tocsin_listener given;
    tocsin_vec3 right, up, back; /* of length 1 */
    bool exists, is_moving;
} tocsin_listener_state;

typedef struct tocsin_listeners {
    tocsin_listener_state items[TOCSIN_MAX_LISTENERS];
    uint32_t count; /* past the last that exists */
} tocsin_listeners;

extern const tocsin_listener tocsin_default_listener;

/* What is wrong with a listener, or NULL. */
const char *tocsin_listener_find_fault(const tocsin_listener *listener);
/* NULL removes one, or resets the first. */
void tocsin_listeners_set(tocsin_listeners *listeners, uint32_t index, const tocsin_listener *listener);

/* 0 at the centre of a view, and 1 on its edge. */
static inline float tocsin_view_reach(const tocsin_view *view, tocsin_vec3 offset) {
    const float across = fabsf(offset.x) / view->width, down = fabsf(offset.y) / view->height;
    return 2 * TOCSIN_MAX(across, down);
}

/* As tocsin_in_earshot. */
bool tocsin_listeners_reach(const tocsin_listeners *listeners, tocsin_vec3 position);

#endif
