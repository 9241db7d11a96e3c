/* The end of the cascade, which depends on the play: a group that another plays takes from that one what it does not
 * set itself, and a call's properties go over both. */
#include "engine/sound.h"

#include "bank/keys.h"

static uint64_t bit(tocsin_key key) {
    return (uint64_t)1 << key;
}

/* A layer's gain, pitch and delay scale what it plays, and so are not handed on. A start or stop sound is another file
 * than its group's, at another time. */
static uint64_t handed_on(const tocsin_part *part) {
    _Static_assert(TOCSIN_KEY_ORDER < 64, "the properties of a file come first, in one word");
    const uint64_t of_files = bit(TOCSIN_KEY_ORDER) - 1;
    const uint64_t of_time = bit(TOCSIN_KEY_FIRST_BEAT + 1) - bit(TOCSIN_KEY_DELAY);
    const uint64_t scaling = bit(TOCSIN_KEY_GAIN) | bit(TOCSIN_KEY_PITCH) | bit(TOCSIN_KEY_DELAY) |
                             bit(TOCSIN_KEY_GAIN_BY) | bit(TOCSIN_KEY_PITCH_BY);
    return of_files & ~(part->layer ? scaling : of_time | bit(TOCSIN_KEY_LOOPING));
}

static void fill_in(tocsin_properties *properties, uint64_t own_mask, const tocsin_style *outer) {
    tocsin_properties_overlay(properties, &outer->values, (const uint64_t[2]){outer->mask[0] & ~own_mask, 0});
}

static bool inherit(tocsin_engine *engine, tocsin_part *part) {
    const tocsin_part *parent = part->parent;
    const tocsin_style *near = tocsin_style_of(part->layer ? part->layer->properties : parent->group->properties);
    const uint64_t mask = (near->mask[0] | (parent->outer ? parent->outer->mask[0] : 0)) & handed_on(part);
    if (!mask && !part->outer)
        return true;
    if (!part->outer && !(part->outer = tocsin_reallocate(engine->context, NULL, 1, sizeof *part->outer)))
        return false;
    *part->outer = (tocsin_style){near->values, {mask, 0}};
    if (parent->outer)
        fill_in(&part->outer->values, near->mask[0], parent->outer);
    return true;
}

const tocsin_properties *tocsin_part_override(tocsin_engine *engine, const tocsin_part *part,
                                              const tocsin_properties *properties, bool may_loop,
                                              tocsin_properties **own) {
    const tocsin_call_properties *call = part->sound->call;
    if (!call && !part->outer && (may_loop || !properties->looping))
        return properties;
    if (!*own && !(*own = tocsin_reallocate(engine->context, NULL, 1, sizeof **own)))
        return NULL;
    **own = *properties;
    if (part->outer)
        fill_in(*own, tocsin_style_of(properties)->mask[0], part->outer);
    if (call)
        tocsin_overrides_apply(&call->overrides, *own);
    (*own)->looping &= may_loop;
    return *own;
}

bool tocsin_part_bind(tocsin_engine *engine, tocsin_part *part, const tocsin_group *group) {
    const tocsin_part *parent = part->parent;
    part->group = group;
    part->properties = group->properties;
    /* A call's limits are for the group that it names. */
    if (!parent) {
        const tocsin_properties *own =
            tocsin_part_override(engine, part, group->properties, true, &part->own_properties);
        part->properties = own ? own : group->properties;
        return own != NULL;
    }
    const tocsin_properties *scale = part->layer ? part->layer->properties : NULL;
    part->gain = parent->gain * (scale ? tocsin_range_at(scale->gain, part->draws.gain) : 1);
    part->pitch = parent->pitch * (scale ? tocsin_range_at(scale->pitch, part->draws.pitch) : 1);
    return inherit(engine, part);
}
