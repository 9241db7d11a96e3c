/* The levels, filters and sends of the buses, under snapshots. */
#include "engine/control.h"

#include <math.h>
#include <string.h>

static const tocsin_snapshot *next_snapshot(const tocsin_engine *engine, const tocsin_snapshot *last,
                                            const tocsin_ramp **weight) {
    size_t count = 0;
    const tocsin_snapshot *all = tocsin_bank_snapshots(engine->binding->bank, &count), *next = NULL;
    for (const tocsin_snapshot *snapshot = all; snapshot < all + count; snapshot++) {
        const bool is_later =
            !last || snapshot->priority > last->priority || (snapshot->priority == last->priority && snapshot > last);
        const tocsin_ramp *ramp = is_later && (!next || snapshot->priority < next->priority)
                                      ? tocsin_named_ramp_find(&engine->buses.snapshots, snapshot->id)
                                      : NULL;
        if (ramp) {
            next = snapshot;
            *weight = ramp;
        }
    }
    return next;
}

static bool is_cutoff(size_t level) {
    return level == TOCSIN_LEVEL_LOW_PASS || level == TOCSIN_LEVEL_HIGH_PASS;
}

static bool tell_level(tocsin_engine *engine, tocsin_bus_state *bus, size_t level, int64_t frames) {
    tocsin_command command = {TOCSIN_COMMAND_BUS_GAIN, TOCSIN_BUS_LEVEL,   0,
                              {.bus = &bus->mixer},    bus->levels[level], frames};
    if (is_cutoff(level)) {
        command.kind = TOCSIN_COMMAND_BUS_CUTOFF;
        command.slot = level == TOCSIN_LEVEL_HIGH_PASS;
    } else if (level != TOCSIN_LEVEL_GAIN) {
        command.slot = (uint16_t)(TOCSIN_BUS_SENDS + level - TOCSIN_LEVEL_SENDS);
    }
    if (bus->levels[level] != bus->told_levels[level] && !tocsin_outbox_stage(&engine->outbox, command, TOCSIN_NOW))
        return false;
    bus->told_levels[level] = bus->levels[level];
    return true;
}

/* Each snapshot, from the lowest priority up, pulls what it sets toward its own values by its weight. */
void tocsin_levels_update(tocsin_engine *engine) {
    tocsin_buses *buses = &engine->buses;
    for (size_t i = 0; i < buses->all.count; i++)
        if (buses->all.items[i]->written)
            memcpy(buses->all.items[i]->levels, buses->all.items[i]->written->levels,
                   sizeof buses->all.items[i]->levels);
    int64_t frames = 0;
    for (size_t i = 0; i < buses->snapshots.count; i++)
        frames = buses->snapshots.items[i].ramp.end_frame > engine->time.now
                     ? engine->time.cadence.timebase.moving_frames
                     : frames;
    const tocsin_ramp *weight = NULL;
    for (const tocsin_snapshot *snapshot = NULL; (snapshot = next_snapshot(engine, snapshot, &weight));) {
        const float part = tocsin_ramp_at(weight, engine->time.now + frames);
        for (const tocsin_snapshot_level *set = snapshot->levels; set < snapshot->levels + snapshot->level_count;
             set++) {
            float *level = &engine->binding->buses[set->bus->index]->levels[set->level];
            *level = is_cutoff(set->level) && part < 1 ? *level * powf(set->value / *level, part)
                                                       : tocsin_blend(*level, set->value, part);
        }
    }
    buses->levels_changed = frames != 0;
    for (size_t i = 0; i < buses->all.count; i++)
        for (size_t level = 0; level < TOCSIN_LEVEL_COUNT; level++)
            buses->levels_changed |= !tell_level(engine, buses->all.items[i], level, frames);
    for (size_t i = buses->snapshots.count; i--;)
        if (tocsin_ramp_most(&buses->snapshots.items[i].ramp, engine->time.now) == 0)
            buses->snapshots.items[i] = buses->snapshots.items[--buses->snapshots.count];
}

tocsin_result tocsin_set_snapshot(tocsin_engine *engine, const char *name, float weight) {
    tocsin_buses *buses = &engine->buses;
    name = name ? name : "";
    const tocsin_snapshot *snapshot = tocsin_bank_find_snapshot(engine->binding->bank, name);
    if (!snapshot) {
        tocsin_binding_complain(engine, "snapshot", name, tocsin_bank_nearest_snapshot);
        return TOCSIN_ERROR_NOT_FOUND;
    }
    if (tocsin_check_number(engine, "a snapshot's weight", weight, 0, 1))
        return TOCSIN_ERROR_ARGUMENT;
    TOCSIN_NOTE(engine, "snapshot %t %n", name, weight);
    tocsin_observe(engine);
    tocsin_ramp *ramp = tocsin_named_ramp_find(&buses->snapshots, snapshot->id);
    if (!ramp) {
        if (!TOCSIN_PUSH(engine->context, buses->snapshots, (tocsin_named_ramp){snapshot->id, tocsin_ramp_steady(0)}))
            return tocsin_fail_memory(engine->context);
        ramp = &buses->snapshots.items[buses->snapshots.count - 1].ramp;
    }
    const float change = weight - tocsin_ramp_at(ramp, engine->time.now);
    if (weight != ramp->to)
        tocsin_ramp_aim(ramp, weight, engine->time.now,
                        tocsin_to_frames(engine, change > 0 ? change * snapshot->fade_in_seconds
                                                            : -change * snapshot->fade_out_seconds));
    buses->levels_changed = true;
    return TOCSIN_OK;
}
