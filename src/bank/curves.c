#include "bank/curves.h"

#include "bank/keys.h"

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
    const float low = curve->inputs[above - 1], high = curve->inputs[above];
    const float part = curve->has_inputs_in_db ? (float)(log((double)input / low) / log((double)high / low))
                                               : (input - low) / (high - low);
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

static float within_range(const tocsin_curves *curves, float value) {
    value = TOCSIN_CLAMP(value, curves->least, curves->most);
    return curves->is_whole ? roundf(value) : value;
}

float tocsin_curves_value(const tocsin_curves *curves, tocsin_parameter_reader *read, const void *user) {
    float value = follow(curves->items, read(user, curves->items->parameter));
    for (const tocsin_curve *curve = curves->items + 1; curve < curves->items + curves->count; curve++)
        value = combine(curves->combining, value, follow(curve, read(user, curve->parameter)));
    return within_range(curves, value);
}

float tocsin_curves_apply(const tocsin_curves *curves, float plain, tocsin_parameter_reader *read, const void *user) {
    if (!curves || !curves->count)
        return plain;
    const float value = tocsin_curves_value(curves, read, user);
    return curves->stacks ? combine(curves->combining, plain, value) : value;
}

tocsin_range tocsin_curves_span(const tocsin_curves *curves) {
    tocsin_range span = {0};
    for (uint32_t i = 0; i < curves->count; i++) {
        const tocsin_curve *curve = &curves->items[i];
        tocsin_range own = {curve->outputs[0], curve->outputs[0]};
        for (uint32_t point = 1; point < curve->count; point++)
            own = (tocsin_range){fminf(own.low, curve->outputs[point]), fmaxf(own.high, curve->outputs[point])};
        span.low = i ? combine(curves->combining, span.low, own.low) : own.low;
        span.high = i ? combine(curves->combining, span.high, own.high) : own.high;
    }
    return (tocsin_range){within_range(curves, span.low), within_range(curves, span.high)};
}

/* ---- Properties ---- */

bool tocsin_curves_drive(tocsin_properties *properties, tocsin_curves_use use, tocsin_parameter_reader *read,
                         const void *user) {
    bool has_changed = false;
    TOCSIN_EACH_CURVES (curves, properties->curves) {
        if (curves->use != use || !curves->count)
            continue;
        const tocsin_number old = tocsin_number_of(properties, curves->drives);
        const float value = tocsin_curves_value(curves, read, user);
        tocsin_number number = {{value, value}, curves->in_frames};
        if (curves->stacks)
            number.range = (tocsin_range){combine(curves->combining, old.range.low, value),
                                          combine(curves->combining, old.range.high, value)};
        has_changed |= number.range.low != old.range.low;
        tocsin_number_store(number, curves->drives, properties);
    }
    return has_changed;
}

void tocsin_curves_stand_in(tocsin_properties *properties) {
    TOCSIN_EACH_CURVES (curves, properties->curves)
        if (curves->count && !curves->stacks && tocsin_keys[curves->drives].kind != TOCSIN_VALUE_TIME)
            tocsin_number_store((tocsin_number){tocsin_curves_span(curves), false}, curves->drives, properties);
}

/* ---- Lists ---- */

bool tocsin_curve_list_has(tocsin_curve_list list, tocsin_curves_use use) {
    TOCSIN_EACH_CURVES (curves, list)
        if (curves->count && curves->use == use)
            return true;
    return false;
}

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
