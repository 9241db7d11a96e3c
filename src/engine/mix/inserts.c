#include "engine/mix/inserts.h"

#include "base/text.h"
#include "effects/callbacks.h"
#include "effects/compressor.h"
#include "effects/settings.h"
#include "engine/mix/insert_state.h"
#include "engine/mix/night.h"

#include <string.h>

static uint64_t id_of(const char *name) {
    return tocsin_name_hash(name, strlen(name));
}

/* ---- The bank's effects ---- */

/* An effect is kept, with its tail, for the next of its type in the bank. Puts those in `kept`, by their new places,
 * and returns the most commands that binding can need. */
static size_t match(const tocsin_bus_state *bus, uint32_t count, tocsin_insert_state **kept) {
    size_t commands = 0;
    uint32_t first_free = 0;
    for (tocsin_insert_state *state = bus->inserts; (state = tocsin_insert_next_wanted(state, TOCSIN_INSERT_FROM_BANK));
         state = state->next) {
        uint32_t place = first_free;
        while (place < count && bus->written->effects[place].type != state->type)
            place++;
        if (place < count) {
            kept[place] = state;
            first_free = place + 1;
        }
        commands += tocsin_insert_tuning_commands(state);
    }
    return commands;
}

/* One that is dismissed fades out where it was: straight after the last one before it that is kept. */
static void dismiss_unmatched(tocsin_mix *mix, const tocsin_bus_state *bus, uint32_t count,
                              tocsin_insert_state *const *kept) {
    uint32_t first_free = 0;
    for (tocsin_insert_state *state = bus->inserts; (state = tocsin_insert_next_wanted(state, TOCSIN_INSERT_FROM_BANK));
         state = state->next) {
        uint32_t place = first_free;
        while (place < count && kept[place] != state)
            place++;
        state->place = place < count ? place : first_free;
        if (place < count)
            first_free = place + 1;
        else
            tocsin_insert_dismiss(mix, state);
    }
}

/* The game's changes to the settings hold until the bank's own differ. */
static void follow_written(tocsin_mix *mix, const tocsin_bus_state *bus, uint32_t place, tocsin_insert_state *state) {
    const tocsin_written_effect *written = &bus->written->effects[place];
    const float *settings = tocsin_bus_effect_settings(bus, bus->written, place);
    mix->inserts_need_update |= written->curves || written->files_id != state->files_id;
    state->place = place;
    state->name_id = id_of(written->name);
    state->side_chain = written->side_chain ? tocsin_mix_bus(mix, written->side_chain) : NULL;
    if (!tocsin_effect_settings_equal(state->type, tocsin_insert_settings_of(state, TOCSIN_INSERT_WRITTEN), settings)) {
        tocsin_effect_settings_copy(state->type, settings, tocsin_insert_settings_of(state, TOCSIN_INSERT_WRITTEN));
        tocsin_insert_tune(mix, state, settings);
    }
}

bool tocsin_inserts_bind(tocsin_mix *mix, tocsin_bus_state *bus, uint32_t channels) {
    const uint32_t count = bus->written ? bus->written->effect_count : 0;
    tocsin_insert_state *kept[TOCSIN_MAX_EFFECTS] = {NULL}, *made[TOCSIN_MAX_EFFECTS] = {NULL};
    if (!tocsin_outbox_reserve(mix->outbox, match(bus, count, kept), 0))
        return false;
    for (uint32_t place = 0; place < count; place++) {
        if (kept[place])
            continue;
        made[place] = tocsin_insert_make(mix, TOCSIN_INSERT_FROM_BANK, bus->written->effects[place].type,
                                         tocsin_bus_effect_settings(bus, bus->written, place), channels);
        if (!made[place]) {
            while (place--)
                tocsin_insert_destroy(mix->context, made[place]);
            return false;
        }
    }
    dismiss_unmatched(mix, bus, count, kept);
    for (uint32_t place = 0; place < count; place++) {
        if (kept[place])
            follow_written(mix, bus, place, kept[place]);
        if (made[place]) {
            follow_written(mix, bus, place, made[place]);
            tocsin_insert_add(mix, bus, made[place]);
        }
    }
    return true;
}

bool tocsin_bus_is_all_reverb(const tocsin_bus_state *bus) {
    for (tocsin_insert_state *state = bus->inserts; state; state = state->next)
        if (tocsin_insert_is_wanted(state) && state->type->is_diffuse && !state->is_curved &&
            state->type->is_diffuse(tocsin_insert_settings_of(state, TOCSIN_INSERT_WANTED)))
            return true;
    return false;
}

tocsin_insert_settings tocsin_inserts_get_settings(const tocsin_bus_state *bus, uint32_t place) {
    tocsin_insert_state *state = tocsin_insert_find_at(bus, place);
    if (!state)
        return (tocsin_insert_settings){0};
    return (tocsin_insert_settings){state->type, tocsin_insert_settings_of(state, TOCSIN_INSERT_WRITTEN),
                                    tocsin_insert_settings_of(state, TOCSIN_INSERT_WANTED),
                                    tocsin_insert_settings_of(state, TOCSIN_INSERT_SCRATCH)};
}

static bool take_scratch(tocsin_mix *mix, tocsin_insert_state *state) {
    if (!tocsin_outbox_reserve(mix->outbox, tocsin_insert_tuning_commands(state), 0))
        return false;
    tocsin_insert_tune(mix, state, tocsin_insert_settings_of(state, TOCSIN_INSERT_SCRATCH));
    return true;
}

bool tocsin_inserts_take_scratch(tocsin_mix *mix, const tocsin_bus_state *bus, uint32_t place) {
    return take_scratch(mix, tocsin_insert_find_at(bus, place));
}

/* ---- The game's calls ---- */

tocsin_result tocsin_mix_set_effect(tocsin_mix *mix, tocsin_bus_state *bus, const char *effect, const char *settings) {
    /* The bank may have changed since the last update. */
    if (!tocsin_inserts_bind(mix, bus, mix->channels))
        return tocsin_fail_memory(mix->context);
    const uint64_t name_id = id_of(effect);
    tocsin_insert_state *state = bus->inserts;
    while ((state = tocsin_insert_next_wanted(state, TOCSIN_INSERT_FROM_BANK)) && state->name_id != name_id &&
           !tocsin_name_equals(state->type->name, effect))
        state = state->next;
    if (!state)
        return tocsin_fail(mix->context, TOCSIN_ERROR_NOT_FOUND, TOCSIN_NOWHERE, "the bus \"%s\" has no effect \"%s\"",
                           bus->name, effect);
    float *changed = tocsin_insert_settings_of(state, TOCSIN_INSERT_SCRATCH);
    tocsin_effect_settings_copy(state->type, tocsin_insert_settings_of(state, TOCSIN_INSERT_WANTED), changed);
    tocsin_failure failure;
    if (tocsin_effect_settings_read(state->type, settings, changed, &failure) != TOCSIN_OK)
        return tocsin_fail(mix->context, failure.result, TOCSIN_NOWHERE, "%s", failure.message);
    return take_scratch(mix, state) ? TOCSIN_OK : tocsin_fail_memory(mix->context);
}

/* If this fails the game keeps its `user`, and so `release` is not called. */
static tocsin_insert_state *make_own(const tocsin_mix *mix, const tocsin_effect_callbacks *callbacks,
                                     uint64_t name_id) {
    tocsin_effect_type *type = tocsin_callback_type_create(mix->context, callbacks);
    tocsin_insert_state *state =
        type ? tocsin_insert_make(mix, TOCSIN_INSERT_FROM_GAME, type, NULL, mix->channels) : NULL;
    if (!state) {
        tocsin_callback_type_destroy(mix->context, type, false);
        return NULL;
    }
    state->owned_type = type;
    state->name_id = name_id;
    return state;
}

tocsin_result tocsin_mix_set_own_effect(tocsin_mix *mix, tocsin_bus_state *bus, const char *name,
                                        const tocsin_effect_callbacks *callbacks) {
    if (callbacks && (callbacks->struct_bytes < sizeof *callbacks || !callbacks->process))
        return tocsin_fail(mix->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE,
                           "an effect needs its `struct_bytes` and its `process`");
    const uint64_t name_id = id_of(name);
    tocsin_insert_state *old = bus->inserts, *made = NULL;
    while ((old = tocsin_insert_next_wanted(old, TOCSIN_INSERT_FROM_GAME)) && old->name_id != name_id)
        old = old->next;
    if (!tocsin_outbox_reserve(mix->outbox, 1, 0) || (callbacks && !(made = make_own(mix, callbacks, name_id))))
        return tocsin_fail_memory(mix->context);
    if (made)
        tocsin_insert_add(mix, bus, made);
    if (old)
        tocsin_insert_dismiss(mix, old);
    return TOCSIN_OK;
}

tocsin_result tocsin_mix_set_night_mode(tocsin_mix *mix, bool on) {
    tocsin_bus_state *master = mix->buses.by_index[0];
    tocsin_insert_state *old = tocsin_insert_next_wanted(master->inserts, TOCSIN_INSERT_FROM_NIGHT_MODE);
    if (on && !old) {
        float night_settings[TOCSIN_COMPRESSOR_SETTINGS];
        tocsin_night_settings(mix, night_settings);
        tocsin_insert_state *made =
            tocsin_insert_make(mix, TOCSIN_INSERT_FROM_NIGHT_MODE, &tocsin_compressor, night_settings, mix->channels);
        if (!made)
            return tocsin_fail_memory(mix->context);
        tocsin_insert_add(mix, master, made);
    } else if (old && !on) {
        if (!tocsin_outbox_reserve(mix->outbox, 1, 0))
            return tocsin_fail_memory(mix->context);
        tocsin_insert_dismiss(mix, old);
    }
    return TOCSIN_OK;
}

void tocsin_inserts_tune_night_mode(tocsin_mix *mix) {
    tocsin_insert_state *state =
        tocsin_insert_next_wanted(mix->buses.by_index[0]->inserts, TOCSIN_INSERT_FROM_NIGHT_MODE);
    if (!state)
        return;
    tocsin_night_settings(mix, tocsin_insert_settings_of(state, TOCSIN_INSERT_SCRATCH));
    if (!tocsin_effect_settings_equal(state->type, tocsin_insert_settings_of(state, TOCSIN_INSERT_SCRATCH),
                                      tocsin_insert_settings_of(state, TOCSIN_INSERT_WANTED)))
        take_scratch(mix, state);
}
