#include "engine/mix/levels.h"

#include "engine/mix/mix.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The order in which they apply: by priority, then as written. Those that the bank lacks come last. */
static int compare_snapshots(const void *first, const void *second) {
    const tocsin_snapshot *a = ((const tocsin_active_snapshot *)first)->written;
    const tocsin_snapshot *b = ((const tocsin_active_snapshot *)second)->written;
    if (!a || !b)
        return !a - !b;
    return a->priority != b->priority ? (a->priority > b->priority) - (a->priority < b->priority) : (a > b) - (a < b);
}

static void sort_snapshots(tocsin_active_snapshots *snapshots) {
    if (snapshots->count > 1)
        qsort(snapshots->items, snapshots->count, sizeof *snapshots->items, compare_snapshots);
}

void tocsin_levels_bind(tocsin_mix *mix, const tocsin_bank *bank) {
    size_t count = 0;
    const tocsin_snapshot *written = tocsin_bank_snapshots(bank, &count);
    for (size_t i = 0; i < mix->snapshots.count; i++) {
        tocsin_active_snapshot *active = &mix->snapshots.items[i];
        size_t index = 0;
        while (index < count && written[index].id != active->id)
            index++;
        active->written = index < count ? &written[index] : NULL;
    }
    sort_snapshots(&mix->snapshots);
    mix->levels_changed = true;
}

static tocsin_ramp *find_weight(const tocsin_active_snapshots *snapshots, uint64_t id) {
    for (size_t i = 0; i < snapshots->count; i++)
        if (snapshots->items[i].id == id)
            return &snapshots->items[i].weight;
    return NULL;
}

tocsin_result tocsin_mix_set_snapshot(tocsin_mix *mix, const tocsin_snapshot *snapshot, float weight) {
    if (!find_weight(&mix->snapshots, snapshot->id)) {
        if (!TOCSIN_PUSH(mix->context, mix->snapshots,
                         (tocsin_active_snapshot){snapshot->id, tocsin_ramp_steady(0), snapshot}))
            return tocsin_fail_memory(mix->context);
        sort_snapshots(&mix->snapshots);
    }
    tocsin_ramp *ramp = find_weight(&mix->snapshots, snapshot->id);
    const float change = weight - tocsin_ramp_at(ramp, mix->time->now);
    const float seconds = change > 0 ? change * snapshot->fade_in_seconds : -change * snapshot->fade_out_seconds;
    if (weight != ramp->to)
        tocsin_ramp_aim(ramp, weight, mix->time->now, tocsin_time_frames(mix->time, seconds));
    mix->levels_changed = true;
    return TOCSIN_OK;
}

static bool is_cutoff(size_t level) {
    return level == TOCSIN_LEVEL_LOW_PASS || level == TOCSIN_LEVEL_HIGH_PASS;
}

/* Pulls what the snapshot sets toward its own values. */
static void apply(const tocsin_mix *mix, const tocsin_snapshot *snapshot, float weight) {
    for (size_t i = 0; i < snapshot->level_count; i++) {
        const tocsin_snapshot_level *set = &snapshot->levels[i];
        float *level = &tocsin_mix_bus(mix, set->bus)->levels.wanted[set->level];
        *level = is_cutoff(set->level) && weight < 1 ? *level * powf(set->value / *level, weight)
                                                     : tocsin_blend(*level, set->value, weight);
    }
}

static tocsin_command command_for(tocsin_bus_state *bus, size_t level, float value, int64_t frames) {
    tocsin_command command = {.kind = TOCSIN_COMMAND_BUS_GAIN,
                              .slot = TOCSIN_BUS_LEVEL,
                              .on.bus = &bus->mixer,
                              .value = value,
                              .frames = frames};
    if (is_cutoff(level)) {
        command.kind = TOCSIN_COMMAND_BUS_CUTOFF;
        command.slot = level == TOCSIN_LEVEL_HIGH_PASS;
    } else if (level != TOCSIN_LEVEL_GAIN) {
        command.slot = (uint16_t)(TOCSIN_BUS_SENDS + level - TOCSIN_LEVEL_SENDS);
    }
    return command;
}

/* False if there is no memory. */
static bool send_level(tocsin_mix *mix, tocsin_bus_state *bus, size_t level, int64_t frames) {
    const float value = bus->levels.wanted[level];
    if (value == bus->levels.sent[level].to)
        return true;
    if (!tocsin_outbox_stage(mix->outbox, command_for(bus, level, value, frames), TOCSIN_NOW))
        return false;
    tocsin_ramp_aim(&bus->levels.sent[level], value, mix->time->now, frames);
    return true;
}

/* It takes the end of the ramp, which is never more than one glide away. */
static bool jump_cutoff(tocsin_mix *mix, tocsin_bus_state *bus, size_t level, const tocsin_ramp *ramp) {
    return ramp->to == bus->levels.sent[level].to ||
           tocsin_outbox_stage(mix->outbox, command_for(bus, level, ramp->to, -1), TOCSIN_NOW);
}

bool tocsin_levels_jump(tocsin_mix *mix, tocsin_bus_state *bus, size_t level, tocsin_ramp ramp) {
    if (!(is_cutoff(level) ? jump_cutoff(mix, bus, level, &ramp)
                           : tocsin_bus_jump_gain(mix, bus, command_for(bus, level, 0, 0).slot, &ramp)))
        return false;
    bus->levels.sent[level] = ramp;
    bus->levels.has_followed = true;
    return true;
}

static void follow_curves(const tocsin_mix *mix, tocsin_bus_state *bus) {
    const tocsin_bus *written = bus->written;
    float *wanted = bus->levels.wanted;
    const float send_gain = tocsin_curves_apply(written->send_curves, 1, tocsin_read_global_value, mix);
    for (size_t level = 0; level < TOCSIN_LEVEL_SENDS + written->send_count; level++) {
        const float value = tocsin_curves_apply(written->curves[level], wanted[level], tocsin_read_global_value, mix);
        wanted[level] = level < TOCSIN_LEVEL_SENDS ? value : value * send_gain;
    }
}

/* A level on a curve is still gliding when its next value comes, so it has no steps. It jumps when its parameter does,
 * with nothing sounding. False if there is no memory. */
static bool send_levels(tocsin_mix *mix, tocsin_bus_state *bus, int64_t frames) {
    const bool has_curves = bus->written && bus->written->has_curves;
    if (has_curves) {
        follow_curves(mix, bus);
        if (bus->levels.has_followed && !mix->parameters.has_jumped)
            frames = mix->time->cadence.timebase.moving_frames;
    }
    bus->levels.has_followed = has_curves;
    bool is_sent = true;
    for (size_t level = 0; level < TOCSIN_LEVEL_COUNT; level++)
        is_sent &= send_level(mix, bus, level, frames);
    return is_sent;
}

void tocsin_levels_update(tocsin_mix *mix) {
    const tocsin_buses *buses = &mix->buses;
    tocsin_active_snapshots *snapshots = &mix->snapshots;
    const int64_t now = mix->time->now;
    for (size_t i = 0; i < buses->bound_count; i++) {
        tocsin_bus_state *bus = buses->by_index[i];
        memcpy(bus->levels.wanted, bus->written->levels, sizeof bus->levels.wanted);
    }
    int64_t frames = 0;
    for (size_t i = 0; i < snapshots->count; i++)
        if (snapshots->items[i].weight.end_frame > now)
            frames = mix->time->cadence.timebase.moving_frames;
    size_t kept = 0;
    for (size_t i = 0; i < snapshots->count; i++) {
        const tocsin_active_snapshot active = snapshots->items[i];
        if (active.written)
            apply(mix, active.written, tocsin_ramp_at(&active.weight, now + frames));
        if (tocsin_ramp_most(&active.weight, now) != 0)
            snapshots->items[kept++] = active;
    }
    snapshots->count = kept;
    mix->levels_changed = frames != 0;
    for (size_t i = 0; i < buses->all.count; i++) {
        tocsin_bus_state *bus = buses->all.items[i];
        mix->levels_changed |= !send_levels(mix, bus, frames) || bus->levels.has_followed;
    }
}

void tocsin_levels_free(tocsin_mix *mix) {
    TOCSIN_ARRAY_FREE(mix->context, mix->snapshots);
}
