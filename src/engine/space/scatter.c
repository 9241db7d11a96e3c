#include "engine/space/scatter.h"

#define TURN_RADIANS 6.28318531F

/* From 0 up to 1, by the lowest 24 bits. */
static float unit_of(uint64_t bits) {
    return (float)(bits & 0xFFFFFF) * 0x1p-24F;
}

/* So that the players of a split screen have their shares. */
static const tocsin_listener_state *any_listener(const tocsin_listeners *listeners, uint32_t number) {
    const tocsin_listener_state *existing[TOCSIN_MAX_LISTENERS] = {listeners->items};
    uint32_t count = 1;
    for (uint32_t i = 1; i < listeners->count; i++)
        if (listeners->items[i].exists)
            existing[count++] = &listeners->items[i];
    return existing[number % count];
}

tocsin_vec3 tocsin_scatter(const tocsin_listeners *listeners, const tocsin_properties *properties,
                           const tocsin_emitter_state *emitter, uint64_t bits) {
    const tocsin_listener_state *listener = any_listener(listeners, (uint32_t)(bits >> 48));
    const bool is_relative = properties->source_relative == TOCSIN_SWITCH_YES;
    tocsin_vec3 across = {1, 0, 0}, along = {0, 0, 1};
    if (listener->given.view.width != 0) {
        along = (tocsin_vec3){0, 1, 0};
    } else if (!is_relative) {
        /* By the `up` that the game gave, which stays upright when the listener looks down. */
        across = listener->right;
        along = tocsin_cross(across, tocsin_unit(listener->given.up));
    }
    const tocsin_range range = properties->scatter_distance;
    const float distance = range.low + (range.high - range.low) * unit_of(bits >> 24);
    const float angle = TURN_RADIANS * unit_of(bits);
    const tocsin_vec3 step =
        tocsin_plus(tocsin_scaled(across, distance * cosf(angle)), tocsin_scaled(along, distance * sinf(angle)));
    return emitter || is_relative ? step : tocsin_plus(listener->given.position, step);
}
