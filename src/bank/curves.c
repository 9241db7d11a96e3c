#include "bank/curves.h"

#include <math.h>

#define QUARTER_TURN 1.57079632679F

static float join(tocsin_join how, float from, float to, float part) {
    switch (how) {
    case TOCSIN_JOIN_RATIO:
        return from * powf(to / from, part);
    case TOCSIN_JOIN_POWER: {
        /* The two powers are blended, so a fade and its mirror sum to a constant one. From 0 to 1 this is a sine. */
        const float sine = sinf(part * QUARTER_TURN), share = sine * sine;
        return sqrtf(from * from * (1 - share) + to * to * share);
    }
    default:
        return from + (to - from) * part;
    }
}

static float follow(const tocsin_curve *curve, float input) {
    size_t above = 0;
    while (above < curve->count && curve->inputs[above] <= input)
        above++;
    if (!above || above == curve->count)
        return curve->outputs[above ? above - 1 : 0];
    const float part = (input - curve->inputs[above - 1]) / (curve->inputs[above] - curve->inputs[above - 1]);
    return part >= 1 ? curve->outputs[above]
                     : join(curve->join, curve->outputs[above - 1], curve->outputs[above], part);
}

static float combine(tocsin_combining how, float a, float b) {
    switch (how) {
    case TOCSIN_COMBINE_PRODUCT:
        return a * b;
    case TOCSIN_COMBINE_LOWEST:
        return a == 0 || b < a ? b : a;
    case TOCSIN_COMBINE_HIGHEST:
        return b > a ? b : a;
    default:
        return a + b;
    }
}

float tocsin_curves_value(const tocsin_curves *curves, tocsin_parameter_reader *read, const void *user) {
    float value = follow(curves->items, read(user, curves->items->parameter));
    for (const tocsin_curve *curve = curves->items + 1; curve < curves->items + curves->count; curve++)
        value = combine(curves->combining, value, follow(curve, read(user, curve->parameter)));
    value = value < curves->least ? curves->least : value > curves->most ? curves->most : value;
    return curves->is_whole ? roundf(value) : value;
}

float tocsin_curves_apply(const tocsin_curves *curves, float plain, tocsin_parameter_reader *read, const void *user) {
    if (!curves || !curves->count)
        return plain;
    const float value = tocsin_curves_value(curves, read, user);
    return curves->stacks ? combine(curves->combining, plain, value) : value;
}

/* ---- Lists ---- */

static bool has(tocsin_curve_list list, tocsin_key key) {
    TOCSIN_EACH_CURVES (curves, list)
        if (curves->drives == key)
            return true;
    return false;
}

size_t tocsin_curve_list_merge(tocsin_curve_list under, tocsin_curve_list over, tocsin_curve_list_room room) {
    size_t count = 0;
    TOCSIN_EACH_CURVES (curves, under)
        if (!has(over, curves->drives))
            room[count++] = curves;
    TOCSIN_EACH_CURVES (curves, over)
        room[count++] = curves;
    room[count] = NULL;
    return count + 1;
}

bool tocsin_curve_list_overlay(tocsin_arena *arena, tocsin_curve_list under, tocsin_curve_list over,
                               tocsin_curve_list *merged) {
    *merged = under ? under : over;
    if (!under || !over)
        return true;
    tocsin_curve_list_room room;
    const size_t count = tocsin_curve_list_merge(under, over, room);
    *merged = (tocsin_curve_list)tocsin_arena_copy(arena, (const void *)room, count, sizeof(tocsin_curves *));
    return *merged != NULL;
}

bool tocsin_curve_list_keep(tocsin_arena *arena, tocsin_curve_list *list, uint64_t mask) {
    tocsin_curve_list_room room;
    size_t count = 0;
    TOCSIN_EACH_CURVES (curves, *list)
        if (curves->drives < 64 && mask >> curves->drives & 1)
            room[count++] = curves;
    room[count] = NULL;
    *list = count ? (tocsin_curve_list)tocsin_arena_copy(arena, (const void *)room, count + 1, sizeof(tocsin_curves *))
                  : NULL;
    return !count || *list;
}
