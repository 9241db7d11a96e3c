/* Curves, and `scatter`, that other properties defeat. */
#include "bank/checking.h"

#define WARN(job, setting, ...) tocsin_checking_say(job, TOCSIN_SEVERITY_WARNING, (setting)->where, __VA_ARGS__)

/* What a timer makes of any shorter interval. */
#define SHORTEST_INTERVAL_SECONDS 0.001F

static const tocsin_setting *origin(const tocsin_checking *job, const tocsin_use *use, tocsin_key key,
                                    const tocsin_node **holder) {
    return tocsin_bank_origin(job->bank, use->group, use->layer->node, use->choice->node, key, holder);
}

/* How many steps up the cascade a node is from the file. */
static size_t height_of(const tocsin_use *use, const tocsin_node *node) {
    if (node == use->choice->node || node == use->layer->node)
        return node != use->choice->node;
    size_t height = 2;
    for (const tocsin_entry *entry = use->group; entry && entry->node != node; entry = entry->parent)
        height++;
    return height;
}

/* A curve that goes over a value which it inherits is meant to. */
static void check_replaced(tocsin_checking *job, const tocsin_use *use, tocsin_key key) {
    const tocsin_node *holder = NULL, *curves_holder = NULL;
    const tocsin_setting *plain = origin(job, use, key, &holder);
    const tocsin_setting *curves = origin(job, use, TOCSIN_KEY_BY(key), &curves_holder);
    const char *name = tocsin_keys[key].name;
    if (plain && curves && holder == curves_holder)
        WARN(job, plain, "%s has no effect, since %s_by gives its value", name, name);
    else if (plain && curves && height_of(use, holder) < height_of(use, curves_holder))
        WARN(job, plain, "%s has no effect, since it inherits %s_by: write %s_by=\"none\" beside it", name, name, name);
}

static void check_one(tocsin_checking *job, const tocsin_use *use, const tocsin_curves *curves) {
    const tocsin_setting *setting = origin(job, use, TOCSIN_KEY_BY(curves->drives), NULL);
    if (!setting || !curves->count)
        return;
    if (!curves->stacks)
        check_replaced(job, use, curves->drives);
    if (curves->drives == TOCSIN_KEY_EVERY && tocsin_curves_span(curves).low < SHORTEST_INTERVAL_SECONDS)
        WARN(job, setting, "every_by falls to no interval, which gives a thousand triggers a second, and not none");
    for (uint32_t i = 0; i < curves->count; i++)
        if (curves->items[i].parameter->index == TOCSIN_PARAMETER_DISTANCE && !use->choice->properties->positioned)
            WARN(job, setting, "%s follows distance, which is always 0 with positioned=\"no\"",
                 tocsin_keys[setting->key].name);
}

static void check_scatter(tocsin_checking *job, const tocsin_use *use) {
    tocsin_properties set = *use->choice->properties;
    tocsin_curves_stand_in(&set);
    const bool is_curved = tocsin_curves_of(set.curves, TOCSIN_KEY_SCATTER) != NULL;
    const tocsin_key key = is_curved ? TOCSIN_KEY_BY(TOCSIN_KEY_SCATTER) : TOCSIN_KEY_SCATTER;
    const tocsin_setting *setting = set.scatter_distance.high > 0 ? origin(job, use, key, NULL) : NULL;
    const bool fades_to_nothing =
        (set.distance_model == TOCSIN_DISTANCE_LINEAR || set.distance_model == TOCSIN_DISTANCE_SQUARED) &&
        set.rolloff >= 1 && set.min_gain == 0 && set.far_distance > set.near_distance;
    if (setting && !set.positioned)
        WARN(job, setting, "%s has no effect with positioned=\"no\"", tocsin_keys[key].name);
    else if (setting && fades_to_nothing && set.scatter_distance.low >= set.far_distance)
        WARN(job, setting, "%s is never within far, so a play with no emitter is not heard", tocsin_keys[key].name);
}

void tocsin_check_curves(tocsin_checking *job, const tocsin_use *use) {
    TOCSIN_EACH_CURVES (curves, use->choice->properties->curves)
        check_one(job, use, curves);
    check_scatter(job, use);
}
