#include "engine/mix/followers.h"

#include "engine/mix/mix.h"

#include <math.h>

/* A level that falls under -100 dB is 0. */
#define LEAST_LEVEL 1e-5F

enum {
    /* After a longer stall the rest is left out, since the mixer may be writing over it. */
    MOST_HOPS = 2 * TOCSIN_METER_HOPS_PER_SECOND,
    /* An emitter's level is worked out afresh from so many of its release times, which is 100 dB. */
    REMEMBERED_RELEASES = 5,
};

/* The first hop that has not ended by `frame`. */
static int64_t hop_at(const tocsin_mix *mix, int64_t frame) {
    return frame / tocsin_meter_hop_frames(mix->time->rate_hz);
}

/* The share of a change that is still to come after a hop, if a tenth is after `seconds`. */
static float left_after_hop(float seconds) {
    return seconds > 0 ? powf(0.1F, 1 / (seconds * TOCSIN_METER_HOPS_PER_SECOND)) : 0;
}

static void add_powers(const tocsin_mix *mix, const tocsin_level_meter *meter, int64_t end_hop, int64_t count,
                       float *powers) {
    for (int64_t i = 0; meter && i < count; i++)
        powers[i] += tocsin_level_meter_power(meter, mix->time->rate_hz, end_hop - count + i);
}

static float follow(const tocsin_parameter *parameter, float level, const float *powers, int64_t count) {
    const float attack_left = left_after_hop(parameter->attack_seconds);
    const float release_left = left_after_hop(parameter->release_seconds);
    for (int64_t i = 0; i < count; i++) {
        const float wanted = sqrtf(powers[i]);
        level = wanted + (level - wanted) * (wanted > level ? attack_left : release_left);
        level = level < LEAST_LEVEL && wanted < LEAST_LEVEL ? 0 : level;
    }
    return level;
}

/* What the game asks about may be later than any frame that an exact engine has seen, and so than its copy. */
static const tocsin_level_meter *bus_meter(const tocsin_mix *mix, const tocsin_parameter *parameter, int64_t end_hop) {
    const tocsin_bus_meters *meters = tocsin_mix_bus(mix, parameter->level_of)->buffers.meters;
    if (!meters)
        return NULL;
    return mix->outbox->exactness && end_hop <= hop_at(mix, mix->time->now) ? &meters->noted : &meters->live;
}

void tocsin_followers_note_levels(const tocsin_mix *mix, int64_t frame) {
    const int64_t end_hop = hop_at(mix, frame);
    const int64_t first_hop = TOCSIN_MAX(hop_at(mix, mix->time->now), end_hop - MOST_HOPS);
    for (size_t i = 0; i < mix->buses.all.count; i++) {
        tocsin_bus_meters *meters = mix->buses.all.items[i]->buffers.meters;
        if (meters)
            tocsin_level_meter_copy(&meters->noted, &meters->live, first_hop, end_hop);
    }
}

static float follow_bus(const tocsin_mix *mix, const tocsin_parameter *parameter, float level, int64_t first_hop,
                        int64_t end_hop) {
    float powers[MOST_HOPS] = {0};
    const int64_t count = TOCSIN_CLAMP(end_hop - first_hop, 0, MOST_HOPS);
    add_powers(mix, bus_meter(mix, parameter, end_hop), end_hop, count, powers);
    return follow(parameter, level, powers, count);
}

/* It keeps no state, so an emitter that nobody asks about costs the game's thread nothing. */
static float follow_emitter(const tocsin_mix *mix, const tocsin_parameter *parameter, uint64_t emitter_id,
                            int64_t end_hop) {
    float powers[MOST_HOPS] = {0};
    const float seconds = REMEMBERED_RELEASES * fmaxf(parameter->attack_seconds, parameter->release_seconds);
    const int64_t count = TOCSIN_MIN((int64_t)fminf(seconds * TOCSIN_METER_HOPS_PER_SECOND + 1, MOST_HOPS), end_hop);
    const tocsin_bus_state *top = tocsin_mix_bus(mix, parameter->level_of);
    for (size_t i = 0; i < mix->followers.emitter_meters.count; i++) {
        const tocsin_emitter_meter *own = &mix->followers.emitter_meters.items[i];
        if (own->emitter_id == emitter_id && tocsin_bus_is_under(own->bus, top))
            add_powers(mix, own->meter, end_hop, count, powers);
    }
    return follow(parameter, 0, powers, count);
}

float tocsin_mix_level_at(const tocsin_mix *mix, const tocsin_parameter *parameter, uint64_t emitter_id,
                          int64_t frame) {
    if (emitter_id && parameter->per_emitter)
        return follow_emitter(mix, parameter, emitter_id, hop_at(mix, frame));
    const tocsin_followed *followed = tocsin_parameters_find_followed(&mix->parameters, parameter->id);
    return follow_bus(mix, parameter, followed->heard_level, mix->followers.heard_hop, hop_at(mix, frame));
}

void tocsin_followers_update(tocsin_mix *mix) {
    tocsin_followers *followers = &mix->followers;
    const int64_t mixed_hop = hop_at(mix, mix->time->now);
    /* The device's latency may grow, but what has been heard stays so. */
    const int64_t heard_hop = TOCSIN_MAX(hop_at(mix, mix->time->heard_frame), followers->heard_hop);
    for (size_t i = 0; i < mix->parameters.followed.count; i++) {
        tocsin_followed *followed = &mix->parameters.followed.items[i];
        const tocsin_parameter *parameter = followed->parameter;
        tocsin_ramp *value = &mix->parameters.values.items[parameter->index].ramp;
        *value = tocsin_ramp_steady(follow_bus(mix, parameter, value->to, followers->mixed_hop, mixed_hop));
        followed->heard_level = follow_bus(mix, parameter, followed->heard_level, followers->heard_hop, heard_hop);
    }
    followers->mixed_hop = mixed_hop;
    followers->heard_hop = heard_hop;
}

void tocsin_followers_restart(tocsin_mix *mix) {
    mix->followers.mixed_hop = mix->followers.heard_hop = hop_at(mix, mix->time->now);
    for (size_t i = 0; i < mix->parameters.followed.count; i++) {
        tocsin_followed *followed = &mix->parameters.followed.items[i];
        followed->heard_level = mix->parameters.values.items[followed->parameter->index].ramp.to;
    }
}

void tocsin_followers_bind(tocsin_mix *mix) {
    bool is_followed[TOCSIN_MAX_BUSES] = {false};
    mix->followers.measures_emitters = false;
    for (size_t i = 0; i < mix->parameters.followed.count; i++) {
        const tocsin_parameter *parameter = mix->parameters.followed.items[i].parameter;
        is_followed[parameter->level_of->index] = true;
        mix->followers.measures_emitters |= parameter->per_emitter;
    }
    for (size_t i = 0; i < mix->buses.bound_count; i++) {
        tocsin_bus_state *bus = mix->buses.by_index[i];
        mix->graph_changed |= bus->is_followed != is_followed[i];
        bus->is_followed = is_followed[i];
    }
}

/* ---- The meters of emitters ---- */

static bool is_measured(const tocsin_mix *mix, const tocsin_bus_state *bus) {
    for (size_t i = 0; i < mix->parameters.followed.count; i++) {
        const tocsin_parameter *parameter = mix->parameters.followed.items[i].parameter;
        if (parameter->per_emitter && tocsin_bus_is_under(bus, tocsin_mix_bus(mix, parameter->level_of)))
            return true;
    }
    return false;
}

/* Nothing that it holds can still be asked for. */
static bool is_spare(const tocsin_mix *mix, const tocsin_emitter_meter *own) {
    return !own->users && hop_at(mix, mix->time->heard_frame - own->used_frame) > MOST_HOPS;
}

static tocsin_emitter_meter *add_meter(tocsin_mix *mix) {
    tocsin_followers *followers = &mix->followers;
    tocsin_level_meter *meter = followers->emitter_meters.count < TOCSIN_MOST_EMITTER_METERS
                                    ? tocsin_allocate(mix->context, 1, sizeof *meter)
                                    : NULL;
    if (meter && TOCSIN_PUSH(mix->context, followers->emitter_meters, (tocsin_emitter_meter){.meter = meter}))
        return &followers->emitter_meters.items[followers->emitter_meters.count - 1];
    tocsin_free(mix->context, meter);
    return NULL;
}

tocsin_level_meter *tocsin_mix_hold_meter(tocsin_mix *mix, uint64_t emitter_id, const tocsin_bus_state *bus) {
    if (!is_measured(mix, bus))
        return NULL;
    tocsin_emitter_meter *found = NULL;
    for (size_t i = 0; i < mix->followers.emitter_meters.count; i++) {
        tocsin_emitter_meter *own = &mix->followers.emitter_meters.items[i];
        if ((own->emitter_id == emitter_id && own->bus == bus) || (!found && is_spare(mix, own)))
            found = own;
    }
    if (!found && !(found = add_meter(mix)))
        return NULL;
    found->emitter_id = emitter_id;
    found->bus = bus;
    found->users++;
    return found->meter;
}

void tocsin_mix_release_meter(tocsin_mix *mix, const tocsin_level_meter *meter) {
    tocsin_emitter_meter *own = mix->followers.emitter_meters.items;
    while (own->meter != meter)
        own++;
    own->users--;
    own->used_frame = mix->time->now;
}

void tocsin_followers_free(tocsin_mix *mix) {
    for (size_t i = 0; i < mix->followers.emitter_meters.count; i++)
        tocsin_free(mix->context, mix->followers.emitter_meters.items[i].meter);
    TOCSIN_ARRAY_FREE(mix->context, mix->followers.emitter_meters);
}
