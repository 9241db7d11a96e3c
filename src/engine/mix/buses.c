#include "engine/mix/buses.h"

#include "effects/settings.h"
#include "engine/mix/mix.h"

#include <stdlib.h>
#include <string.h>

static tocsin_bus_state *make_bus(const tocsin_context *context, const char *name) {
    const size_t name_bytes = strlen(name) + 1;
    tocsin_bus_state *bus = tocsin_allocate(context, 1, sizeof *bus + name_bytes);
    if (!bus)
        return NULL;
    memcpy(bus->name, name, name_bytes);
    bus->controls = TOCSIN_CONTROLS_AT_REST;
    bus->duck.gain = tocsin_ramp_steady(1);
    bus->gain = bus->loudness = bus->levels.wanted[TOCSIN_LEVEL_GAIN] = 1;
    bus->mixer.cutoffs_hz[0] = bus->levels.wanted[TOCSIN_LEVEL_LOW_PASS] = TOCSIN_LOW_PASS_OPEN_HZ;
    bus->mixer.cutoffs_hz[1] = bus->levels.wanted[TOCSIN_LEVEL_HIGH_PASS] = TOCSIN_HIGH_PASS_OPEN_HZ;
    for (size_t level = 0; level < TOCSIN_LEVEL_COUNT; level++)
        bus->levels.sent[level] = tocsin_ramp_steady(bus->levels.wanted[level]);
    for (size_t slot = 0; slot < TOCSIN_BUS_SENDS; slot++)
        bus->mixer.gains[slot] = tocsin_ramp_steady(1);
    return bus;
}

/* Fills `states` with the bus of each name, and makes those that are new: all of them, or on failure none. */
static tocsin_result find_or_make(tocsin_mix *mix, const tocsin_bus *written, size_t count, tocsin_bus_state **states) {
    tocsin_buses *buses = &mix->buses;
    size_t total = buses->all.count;
    for (size_t i = 0; i < count; i++)
        total += !(states[i] = tocsin_map_get(&buses->by_name, written[i].name));
    if (total > TOCSIN_MOST_BUS_NAMES)
        return tocsin_fail(mix->context, TOCSIN_ERROR_LIMIT, TOCSIN_NOWHERE,
                           "an engine's banks may name at most %d buses in all", TOCSIN_MOST_BUS_NAMES);
    if (!TOCSIN_RESERVE(mix->context, buses->all, total) || !tocsin_map_reserve(mix->context, &buses->by_name, total))
        return tocsin_fail_memory(mix->context);
    for (size_t i = 0, end = buses->all.count; i < count; i++) {
        if (states[i])
            continue;
        if (!(states[i] = make_bus(mix->context, written[i].name))) {
            while (end > buses->all.count)
                tocsin_free(mix->context, buses->all.items[--end]);
            return tocsin_fail_memory(mix->context);
        }
        buses->all.items[end++] = states[i];
    }
    for (; buses->all.count < total; buses->all.count++) {
        const tocsin_bus_state *bus = buses->all.items[buses->all.count];
        tocsin_map_put(mix->context, &buses->by_name, bus->name, bus);
    }
    return TOCSIN_OK;
}

/* For buses of two banks that have the same names in the same order. Either may be NULL. */
static bool is_same_bus(const tocsin_bus *a, const tocsin_bus *b) {
    return a && b ? a->index == b->index : a == b;
}

static bool has_same_effect(const tocsin_bus_state *bus, const tocsin_bus *written, size_t place) {
    const tocsin_written_effect *old = &bus->written->effects[place], *effect = &written->effects[place];
    return old->type == effect->type && is_same_bus(old->side_chain, effect->side_chain) &&
           strcmp(old->name, effect->name) == 0 &&
           tocsin_effect_settings_equal(effect->type, tocsin_bus_effect_settings(bus, bus->written, place),
                                        tocsin_bus_effect_settings(bus, written, place));
}

static bool has_same_ceiling(const tocsin_mastering *a, const tocsin_mastering *b) {
    return !a || !b || (a->ceiling_db == b->ceiling_db && a->is_true_peak == b->is_true_peak);
}

/* Levels do not count, since they change by commands and need no new graph. */
static bool has_same_node(const tocsin_bus_state *bus, const tocsin_bus *written) {
    const tocsin_bus *old = bus->written;
    bool is_same = strcmp(old->name, written->name) == 0 && is_same_bus(old->parent, written->parent) &&
                   old->mix_order == written->mix_order && old->budgeted == written->budgeted &&
                   old->is_filtered == written->is_filtered && old->send_count == written->send_count &&
                   old->effect_count == written->effect_count && has_same_ceiling(old->mastering, written->mastering);
    for (size_t i = 0; is_same && i < old->send_count; i++)
        is_same = is_same_bus(old->sends[i], written->sends[i]);
    for (size_t i = 0; is_same && i < old->effect_count; i++)
        is_same = has_same_effect(bus, written, i);
    return is_same;
}

static bool has_same_graph(const tocsin_buses *buses, const tocsin_bus *written, size_t count) {
    bool is_same = count == buses->bound_count;
    for (size_t i = 0; is_same && i < count; i++)
        is_same = has_same_node(buses->by_index[i], &written[i]);
    return is_same;
}

/* The reverse of the order of mixing. One that the bank no longer has feeds only its parent, and nothing feeds it. */
static int compare_buses(const void *first, const void *second) {
    const tocsin_bus_state *a = *(tocsin_bus_state *const *)first, *b = *(tocsin_bus_state *const *)second;
    if (a->written && b->written)
        return (a->written->mix_order < b->written->mix_order) - (a->written->mix_order > b->written->mix_order);
    if (a->written || b->written)
        return a->written ? -1 : 1;
    return a->depth != b->depth ? (a->depth > b->depth) - (a->depth < b->depth) : strcmp(a->name, b->name);
}

/* A send that is cut or a bus that is moved has no ramp. */
static bool is_rerouted(const tocsin_bus *old, const tocsin_bus *written) {
    bool differs =
        written->send_count < old->send_count || (old->parent && strcmp(old->parent->name, written->parent->name) != 0);
    for (size_t i = 0; !differs && i < old->send_count; i++)
        differs = strcmp(old->sends[i]->name, written->sends[i]->name) != 0;
    return differs;
}

static void rewire(tocsin_mix *mix, const tocsin_bus *written, size_t count, tocsin_bus_state *const *states) {
    tocsin_buses *buses = &mix->buses;
    for (size_t i = 0; i < count; i++)
        mix->must_dip |= states[i]->written && is_rerouted(states[i]->written, &written[i]);
    for (size_t i = 0; i < buses->bound_count; i++)
        buses->by_index[i]->written = NULL;
    buses->bound_count = count;
    for (size_t i = 0; i < count; i++) {
        tocsin_bus_state *bus = buses->by_index[i] = states[i];
        bus->written = &written[i];
        bus->parent = bus->pause_parent = written[i].parent ? states[written[i].parent->index] : NULL;
        bus->budgeted = written[i].budgeted;
    }
    for (size_t i = 0; i < buses->all.count; i++) {
        tocsin_bus_state *bus = buses->all.items[i];
        bus->depth = 0;
        for (const tocsin_bus_state *above = bus->written ? NULL : bus->parent; above; above = above->parent)
            bus->depth++;
    }
    qsort(buses->all.items, buses->all.count, sizeof *buses->all.items, compare_buses);
    /* A pause menu must be heard while the game under it is paused. */
    tocsin_bus_state *menus = tocsin_mix_find_bus(mix, "interface");
    if (menus)
        menus->pause_parent = buses->by_index[0];
    mix->music = tocsin_mix_find_bus(mix, "music");
    mix->sound = tocsin_mix_find_bus(mix, "sound");
    mix->graph_changed = true;
}

tocsin_result tocsin_buses_bind(tocsin_mix *mix, const tocsin_bank *bank) {
    size_t count = 0;
    const tocsin_bus *written = tocsin_bank_buses(bank, &count);
    if (has_same_graph(&mix->buses, written, count)) {
        for (size_t i = 0; i < count; i++)
            mix->buses.by_index[i]->written = &written[i];
        return TOCSIN_OK;
    }
    tocsin_bus_state *states[TOCSIN_MAX_BUSES];
    const tocsin_result result = find_or_make(mix, written, count, states);
    if (result == TOCSIN_OK)
        rewire(mix, written, count, states);
    return result;
}

tocsin_bus_state *tocsin_mix_find_bus(const tocsin_mix *mix, const char *name) {
    tocsin_bus_state *bus = tocsin_map_get(&mix->buses.by_name, name);
    return bus && bus->written ? bus : NULL;
}

void tocsin_mix_play_on(tocsin_mix *mix, tocsin_bus_state *bus) {
    for (; bus && !bus->is_played_on; bus = bus->parent) {
        bus->is_played_on = true;
        mix->graph_changed |= bus->written && !bus->written->is_played_on;
    }
}

bool tocsin_mix_send_fader(tocsin_mix *mix, tocsin_bus_state *bus, double gain, int64_t frames, int64_t frame) {
    const tocsin_command command = {.kind = TOCSIN_COMMAND_BUS_GAIN,
                                    .slot = TOCSIN_BUS_FADER,
                                    .on.bus = &bus->mixer,
                                    .value = gain,
                                    .frames = frames};
    return tocsin_outbox_stage(mix->outbox, command, frame);
}

bool tocsin_bus_jump_gain(tocsin_mix *mix, tocsin_bus_state *bus, uint32_t slot, const tocsin_ramp *ramp) {
    const int64_t now = mix->time->now;
    tocsin_command command = {.kind = TOCSIN_COMMAND_BUS_JUMP,
                              .slot = (uint16_t)slot,
                              .on.bus = &bus->mixer,
                              .value = tocsin_ramp_at(ramp, now)};
    if (!tocsin_outbox_reserve(mix->outbox, 2, 0))
        return false;
    tocsin_outbox_stage(mix->outbox, command, TOCSIN_NOW);
    command.kind = TOCSIN_COMMAND_BUS_GAIN;
    command.value = ramp->to;
    command.frames = ramp->end_frame - now;
    return command.frames <= 0 || tocsin_outbox_stage(mix->outbox, command, TOCSIN_NOW);
}

float tocsin_mix_take_peak(tocsin_mix *mix, size_t bank_index) {
    return TOCSIN_EXCHANGE(&mix->buses.by_index[bank_index]->mixer.peak, 0.0F);
}

void tocsin_buses_update(tocsin_mix *mix) {
    const int64_t now = mix->time->now, frame = now + mix->time->cadence.timebase.moving_frames;
    for (size_t i = 0; i < mix->buses.all.count; i++) {
        tocsin_bus_state *bus = mix->buses.all.items[i];
        const float level = bus->levels.wanted[TOCSIN_LEVEL_GAIN];
        const float loudness =
            level * tocsin_ramp_most(&bus->controls.gain, now) * (bus->parent ? bus->parent->loudness : 1);
        bus->gain = level * tocsin_ramp_at(&bus->controls.gain, frame) * tocsin_ramp_at(&bus->duck.gain, frame);
        bus->loudness = TOCSIN_MAX(loudness, TOCSIN_LEAST_LOUDNESS);
    }
}

void tocsin_buses_free(tocsin_mix *mix) {
    for (size_t i = 0; i < mix->buses.all.count; i++)
        tocsin_free(mix->context, mix->buses.all.items[i]);
    TOCSIN_ARRAY_FREE(mix->context, mix->buses.all);
    tocsin_map_free(mix->context, &mix->buses.by_name);
}
