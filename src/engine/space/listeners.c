#include "engine/space/listeners.h"

#include "engine/common/checks.h"

const tocsin_listener tocsin_default_listener = {.struct_bytes = sizeof(tocsin_listener),
                                                 .forward = {0, 0, -1},
                                                 .up = {0, 1, 0},
                                                 .speed_of_sound = 343.3F,
                                                 .doppler_factor = 1,
                                                 .view = {.edge_gain = 0.65F, .earshot = 1.4F, .pan_width = 0.75F}};

const char *tocsin_listener_find_fault(const tocsin_listener *listener) {
    const tocsin_view *view = &listener->view;
    if (!tocsin_vec3_is_finite(listener->position) || !tocsin_vec3_is_finite(listener->velocity) ||
        !tocsin_vec3_is_finite(listener->forward) || !tocsin_vec3_is_finite(listener->up) ||
        !isfinite(listener->speed_of_sound + listener->doppler_factor) ||
        !isfinite(view->width + view->height + view->edge_gain + view->earshot + view->pan_width))
        return "its numbers must be finite";
    const tocsin_vec3 right = tocsin_cross(tocsin_unit(listener->forward), tocsin_unit(listener->up));
    if (tocsin_dot(right, right) < 1e-12F)
        return "its `forward` and `up` must be two different directions";
    if (listener->speed_of_sound <= 0 || listener->doppler_factor < 0)
        return "its `speed_of_sound` must be above 0, and its `doppler_factor` not below";
    if (view->width != 0 && (view->width < 0 || view->height <= 0 || view->edge_gain < 0 || view->earshot < 1))
        return "its view needs a width and a height above 0, an `edge_gain` of 0 or more and an `earshot` of 1 or more";
    return NULL;
}

void tocsin_listeners_set(tocsin_listeners *listeners, uint32_t index, const tocsin_listener *listener) {
    tocsin_listener_state *state = &listeners->items[index];
    state->exists = listener || !index;
    state->given = listener ? *listener : tocsin_default_listener;
    state->back = tocsin_unit(tocsin_scaled(state->given.forward, -1));
    state->right = tocsin_unit(tocsin_cross(tocsin_unit(state->given.up), state->back));
    state->up = tocsin_cross(state->back, state->right);
    state->is_moving = tocsin_dot(state->given.velocity, state->given.velocity) != 0;
    for (uint32_t i = 0; i < TOCSIN_MAX_LISTENERS; i++)
        listeners->count = listeners->items[i].exists ? i + 1 : listeners->count;
}

bool tocsin_listeners_reach(const tocsin_listeners *listeners, tocsin_vec3 position) {
    for (size_t i = 0; i < listeners->count; i++) {
        const tocsin_listener *listener = &listeners->items[i].given;
        if (listeners->items[i].exists &&
            (listener->view.width == 0 ||
             tocsin_view_reach(&listener->view, tocsin_minus(position, listener->position)) < listener->view.earshot))
            return true;
    }
    return false;
}
