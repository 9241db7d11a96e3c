#include "engine/mix/saved.h"

#include "effects/settings.h"
#include "engine/common/checks.h"

#include <float.h>
#include <string.h>

bool tocsin_mix_prepare_restore(tocsin_mix *mix) {
    tocsin_graph_update(mix);
    return tocsin_mix_is_sent(mix);
}

tocsin_bus_state *tocsin_mix_transfer_bus(tocsin_archive *archive, const tocsin_mix *mix, const tocsin_bus_state *bus) {
    const char *name = tocsin_archive_text(archive, bus ? bus->name : NULL);
    if (!tocsin_archive_applies(archive))
        return (tocsin_bus_state *)bus;
    return name ? tocsin_map_get(&mix->buses.by_name, name) : NULL;
}

/* ---- Parameters and snapshots ---- */

/* Only those that have been moved are saved, so that the others take a patch's initial values. */
static void transfer_parameters(tocsin_archive *archive, tocsin_mix *mix) {
    size_t count = 0;
    const tocsin_parameter *written = tocsin_bank_parameters(mix->bank, &count);
    tocsin_named_ramp *values = mix->parameters.values.items;
    tocsin_named_ramps moved = {0};
    for (size_t i = 0; i < count && tocsin_archive_is_writing(archive); i++)
        if (values[i].ramp.end_frame || values[i].ramp.to != written[i].initial)
            tocsin_archive_note_memory(archive, TOCSIN_PUSH(mix->context, moved, values[i]));
    tocsin_archive_named_ramps(archive, &moved, -FLT_MAX, FLT_MAX);
    for (size_t i = 0; i < count && tocsin_archive_applies(archive); i++) {
        const tocsin_ramp *saved = tocsin_named_ramp_find(&moved, values[i].id);
        values[i].ramp = saved ? *saved : tocsin_ramp_steady(written[i].initial);
    }
    if (tocsin_archive_applies(archive))
        tocsin_followers_restart(mix);
    const bool has_jumped = archive->version >= 2 && tocsin_archive_flag(archive, mix->parameters.has_jumped);
    if (tocsin_archive_applies(archive))
        mix->parameters.has_jumped = has_jumped;
    tocsin_free(mix->context, moved.items);
}

static void transfer_snapshots(tocsin_archive *archive, tocsin_mix *mix) {
    tocsin_active_snapshots *snapshots = &mix->snapshots;
    tocsin_named_ramps weights = {0};
    for (size_t i = 0; i < snapshots->count && tocsin_archive_is_writing(archive); i++)
        tocsin_archive_note_memory(
            archive, TOCSIN_PUSH(mix->context, weights,
                                 (tocsin_named_ramp){snapshots->items[i].id, snapshots->items[i].weight}));
    tocsin_archive_named_ramps(archive, &weights, 0, 1);
    if (tocsin_archive_applies(archive)) {
        snapshots->count = 0;
        for (const tocsin_named_ramp *weight = weights.items; weight && weight < weights.items + weights.count;
             weight++)
            tocsin_archive_note_memory(archive, TOCSIN_PUSH(mix->context, *snapshots,
                                                            (tocsin_active_snapshot){weight->id, weight->ramp, NULL}));
        tocsin_levels_bind(mix, mix->bank);
    }
    tocsin_free(mix->context, weights.items);
}

/* ---- Buses ---- */

/* In these, `bus` is NULL unless it is being written, or is there to apply them to. */

static void transfer_levels(tocsin_archive *archive, tocsin_mix *mix, tocsin_bus_state *bus) {
    const bool applies = bus && tocsin_archive_applies(archive);
    for (size_t level = 0; level < TOCSIN_LEVEL_COUNT; level++) {
        tocsin_ramp ramp = bus ? bus->levels.sent[level] : tocsin_ramp_steady(0);
        tocsin_archive_ramp(archive, &ramp, 0, TOCSIN_MOST_GAIN);
        if (applies)
            tocsin_archive_note_memory(archive, tocsin_levels_jump(mix, bus, level, ramp));
    }
    tocsin_bus_duck duck = bus ? bus->duck : (tocsin_bus_duck){0};
    tocsin_archive_ramp(archive, &duck.gain, 0, TOCSIN_MOST_GAIN);
    tocsin_archive_float(archive, &duck.release_seconds, 0, 0, TOCSIN_MOST_SECONDS);
    if (applies)
        tocsin_archive_note_memory(archive, tocsin_ducks_jump(mix, bus, duck));
}

static tocsin_insert_settings effect_at(const tocsin_bus_state *bus, uint32_t place) {
    return bus ? tocsin_inserts_get_settings(bus, place) : (tocsin_insert_settings){0};
}

/* As at a reload, a saved effect is the next of its type from `*place` on, since a patch may add or remove others.
 * Moves `*place` past it. */
static tocsin_insert_settings next_of_type(const tocsin_bus_state *bus, const char *type, uint32_t *place) {
    for (uint32_t at = *place; bus && type && at < TOCSIN_MAX_EFFECTS; at++) {
        const tocsin_insert_settings own = effect_at(bus, at);
        if (own.type && strcmp(own.type->name, type) == 0) {
            *place = at + 1;
            return own;
        }
    }
    return (tocsin_insert_settings){0};
}

/* The settings that differ from the bank's, by name, since a later release may have more. A reader puts them in the
 * effect's scratch. */
static void transfer_effect(tocsin_archive *archive, const tocsin_bus_state *bus, uint32_t *place) {
    const bool is_writing = tocsin_archive_is_writing(archive);
    const tocsin_insert_settings own = effect_at(is_writing ? bus : NULL, is_writing ? (*place)++ : 0);
    const char *type = tocsin_archive_text(archive, own.type ? own.type->name : NULL);
    const tocsin_insert_settings taker = next_of_type(tocsin_archive_applies(archive) ? bus : NULL, type, place);
    const uint32_t count = own.type ? own.type->setting_count : 0;
    for (uint32_t i = 0; type; i++) {
        while (i < count && own.wanted[i] == own.written[i])
            i++;
        const char *name = tocsin_archive_text(archive, i < count ? own.type->settings[i].name : NULL);
        if (!name)
            break;
        float value = i < count ? own.wanted[i] : 0;
        tocsin_archive_float(archive, &value, 0, -FLT_MAX, FLT_MAX);
        float *setting = taker.type ? tocsin_effect_setting_named(taker.type, taker.scratch, name) : NULL;
        if (setting)
            *setting = value;
    }
}

static void transfer_effects(tocsin_archive *archive, tocsin_mix *mix, const tocsin_bus_state *bus) {
    const uint32_t own_count = bus && bus->written ? bus->written->effect_count : 0;
    const uint32_t applied_count = tocsin_archive_applies(archive) ? own_count : 0;
    for (uint32_t place = 0; place < applied_count; place++) {
        const tocsin_insert_settings own = effect_at(bus, place);
        if (own.type)
            tocsin_effect_settings_copy(own.type, own.written, own.scratch);
    }
    const uint32_t count = (uint32_t)tocsin_archive_whole(archive, own_count, TOCSIN_MAX_EFFECTS);
    for (uint32_t i = 0, place = 0; i < count; i++)
        transfer_effect(archive, bus, &place);
    for (uint32_t place = 0; place < applied_count; place++)
        if (effect_at(bus, place).type)
            tocsin_archive_note_memory(archive, tocsin_inserts_take_scratch(mix, bus, place));
}

static void transfer_bus(tocsin_archive *archive, tocsin_mix *mix, tocsin_bus_state *bus) {
    /* That decides which settings its effects begin from. */
    if (tocsin_archive_flag(archive, bus && bus->is_played_on) && bus && tocsin_archive_applies(archive)) {
        tocsin_mix_play_on(mix, bus);
        tocsin_graph_update(mix);
    }
    transfer_levels(archive, mix, bus);
    transfer_effects(archive, mix, bus);
}

void tocsin_mix_transfer(tocsin_archive *archive, tocsin_mix *mix) {
    transfer_parameters(archive, mix);
    transfer_snapshots(archive, mix);
    const size_t count = (size_t)tocsin_archive_whole(archive, mix->buses.all.count, TOCSIN_MOST_BUS_NAMES);
    for (size_t i = 0; i < count; i++) {
        const tocsin_bus_state *written = tocsin_archive_is_writing(archive) ? mix->buses.all.items[i] : NULL;
        transfer_bus(archive, mix, tocsin_mix_transfer_bus(archive, mix, written));
    }
}
