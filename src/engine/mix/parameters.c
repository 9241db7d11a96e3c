#include "engine/mix/parameters.h"

#include "base/assert.h"
#include "engine/mix/mix.h"

#include <string.h>

static const tocsin_parameter *bound_parameters(const tocsin_mix *mix, size_t *count) {
    *count = 0;
    return mix->bank ? tocsin_bank_parameters(mix->bank, count) : NULL;
}

static bool is_same(const tocsin_parameter *a, const tocsin_parameter *b) {
    return a->id == b->id && a->initial == b->initial && !a->level_of == !b->level_of &&
           a->group_count == b->group_count &&
           (!a->group_count || memcmp(a->group_ids, b->group_ids, a->group_count * sizeof *a->group_ids) == 0);
}

const tocsin_followed *tocsin_parameters_find_followed(const tocsin_parameters *parameters, uint64_t id) {
    for (size_t i = 0; i < parameters->followed.count; i++)
        if (parameters->followed.items[i].parameter->id == id)
            return &parameters->followed.items[i];
    return NULL;
}

static bool add_followed(const tocsin_mix *mix, const tocsin_parameter *parameter, tocsin_parameters *fresh) {
    const tocsin_followed *old = tocsin_parameters_find_followed(&mix->parameters, parameter->id);
    return TOCSIN_PUSH(mix->context, fresh->followed, (tocsin_followed){parameter, old ? old->heard_level : 0});
}

bool tocsin_parameters_prepare(const tocsin_mix *mix, const tocsin_bank *bank, tocsin_parameters *fresh) {
    size_t count = 0, old_count = 0, same_count = 0;
    const tocsin_parameter *written = tocsin_bank_parameters(bank, &count), *old = bound_parameters(mix, &old_count);
    while (count == old_count && same_count < count && is_same(&old[same_count], &written[same_count]))
        same_count++;
    if (same_count == count)
        return true;
    if (!TOCSIN_RESERVE(mix->context, fresh->values, count))
        return false;
    for (const tocsin_parameter *parameter = written; parameter < written + count; parameter++) {
        fresh->values.items[fresh->values.count++] =
            (tocsin_named_ramp){parameter->id, tocsin_ramp_steady(parameter->initial)};
        if (parameter->group_count && !TOCSIN_PUSH(mix->context, fresh->counted, parameter))
            return false;
        if (parameter->level_of && !add_followed(mix, parameter, fresh))
            return false;
        for (size_t i = 0; i < parameter->group_count; i++)
            if (!tocsin_map_put_id(mix->context, &fresh->counted_groups, parameter->group_ids[i], mix))
                return false;
    }
    /* A value that the game has not moved takes the new bank's initial one. */
    for (size_t i = 0; i < old_count; i++) {
        const tocsin_ramp *value = &mix->parameters.values.items[i].ramp;
        const bool is_moved = value->end_frame || value->to != old[i].initial;
        const tocsin_parameter *same = is_moved ? tocsin_bank_find_parameter(bank, old[i].name) : NULL;
        if (same && !same->level_of == !old[i].level_of)
            fresh->values.items[same->index].ramp = *value;
    }
    return true;
}

void tocsin_parameters_bind(tocsin_mix *mix, const tocsin_bank *bank, tocsin_parameters *fresh) {
    tocsin_parameters *parameters = &mix->parameters;
    if (fresh->values.count) {
        const tocsin_parameters old = *parameters;
        *parameters = *fresh;
        *fresh = old;
    }
    size_t count = 0;
    const tocsin_parameter *written = tocsin_bank_parameters(bank, &count);
    for (size_t i = 0; i < parameters->counted.count; i++)
        parameters->counted.items[i] = &written[parameters->counted.items[i]->index];
    for (size_t i = 0; i < parameters->followed.count; i++)
        parameters->followed.items[i].parameter = &written[parameters->followed.items[i].parameter->index];
}

void tocsin_parameters_free(const tocsin_context *context, tocsin_parameters *parameters) {
    TOCSIN_ARRAY_FREE(context, parameters->values);
    TOCSIN_ARRAY_FREE(context, parameters->counted);
    TOCSIN_ARRAY_FREE(context, parameters->followed);
    tocsin_map_free(context, &parameters->counted_groups);
}

static const tocsin_ramp *global_value(const tocsin_named_ramps *values, const tocsin_parameter *parameter) {
    return parameter->index < values->count && values->items[parameter->index].id == parameter->id
               ? &values->items[parameter->index].ramp
               : tocsin_named_ramp_find(values, parameter->id);
}

float tocsin_parameter_value(const tocsin_mix *mix, const tocsin_parameter *parameter, const tocsin_named_ramps *own) {
    const tocsin_ramp *ramp = own ? tocsin_named_ramp_find(own, parameter->id) : NULL;
    if (!ramp)
        ramp = global_value(&mix->parameters.values, parameter);
    return ramp ? tocsin_cadence_sample(&mix->time->cadence, ramp) : parameter->initial;
}

float tocsin_read_global_value(const void *mix, const tocsin_parameter *parameter) {
    return tocsin_parameter_value(mix, parameter, NULL);
}

bool tocsin_parameter_set(tocsin_mix *mix, const tocsin_parameter *parameter, tocsin_named_ramps *own, float value,
                          bool jumps) {
    tocsin_named_ramp *global = &mix->parameters.values.items[parameter->index];
    TOCSIN_ASSERT(global->id == parameter->id);
    tocsin_ramp *ramp = &global->ramp;
    if (own && !(ramp = tocsin_named_ramp_find(own, parameter->id))) {
        if (!TOCSIN_PUSH(mix->context, *own, *global))
            return false;
        ramp = &own->items[own->count - 1].ramp;
    }
    mix->parameters.has_jumped |= jumps && !own;
    if (value != ramp->to || jumps)
        tocsin_ramp_aim(ramp, value, tocsin_cadence_frame(&mix->time->cadence, mix->time->now),
                        jumps ? 0 : tocsin_time_frames(mix->time, parameter->smoothing_seconds));
    return true;
}

const tocsin_parameter *const *tocsin_mix_counted_parameters(const tocsin_mix *mix, size_t *count) {
    *count = mix->parameters.counted.count;
    return mix->parameters.counted.items;
}

bool tocsin_mix_counts_group(const tocsin_mix *mix, uint64_t group_id) {
    const tocsin_map *groups = &mix->parameters.counted_groups;
    return groups->count && tocsin_map_get_id(groups, group_id);
}
