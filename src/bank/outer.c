#include "bank/outer.h"

#include "bank/keys.h"

static uint64_t bit(tocsin_key key) {
    return (uint64_t)1 << key;
}

uint64_t tocsin_keys_of_time(void) {
    return bit(TOCSIN_KEY_FIRST_BEAT + 1) - bit(TOCSIN_KEY_DELAY);
}

uint64_t tocsin_keys_of_passes(void) {
    return bit(TOCSIN_KEY_LOOPING) | bit(TOCSIN_KEY_LOOPS);
}

/* A layer's gain, pitch and delay scale what it plays, and so are not handed on. */
uint64_t tocsin_keys_handed_on(bool by_layer) {
    _Static_assert(TOCSIN_KEY_ORDER < 64, "the properties of a file come first, in one word");
    const uint64_t of_files = bit(TOCSIN_KEY_ORDER) - 1;
    const uint64_t scaling = bit(TOCSIN_KEY_GAIN) | bit(TOCSIN_KEY_PITCH) | bit(TOCSIN_KEY_DELAY);
    return of_files & ~(by_layer ? scaling : tocsin_keys_of_time() | bit(TOCSIN_KEY_LOOPING));
}

static void fill_in(tocsin_properties *properties, uint64_t own_mask, const tocsin_style *outer) {
    tocsin_properties_overlay(properties, &outer->values, (const uint64_t[2]){outer->mask[0] & ~own_mask, 0});
}

const tocsin_style *tocsin_outer_style(const tocsin_group *parent, const tocsin_style *parent_outer,
                                       const tocsin_layer *layer, tocsin_style *room) {
    const tocsin_style *near = tocsin_style_of(layer ? layer->properties : parent->properties);
    const uint64_t kept = layer && parent->is_playlist ? tocsin_keys_of_passes() : 0;
    const uint64_t mask =
        (near->mask[0] | (parent_outer ? parent_outer->mask[0] & ~kept : 0)) & tocsin_keys_handed_on(layer != NULL);
    if (!mask)
        return NULL;
    *room = (tocsin_style){near->values, {mask, 0}};
    if (parent_outer)
        fill_in(&room->values, near->mask[0], parent_outer);
    return room;
}

tocsin_properties tocsin_outer_apply(const tocsin_properties *written, const tocsin_style *outer) {
    tocsin_properties properties = *written;
    if (outer)
        fill_in(&properties, tocsin_style_of(written)->mask[0], outer);
    return properties;
}
