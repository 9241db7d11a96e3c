#include "engine/mix/room_reverb.h"

#include "bank/definitions.h"
#include "effects/settings.h"
#include "engine/mix/mix.h"

#include <string.h>

/* A room of a 2D game is taken to be 3 m high, and one with no box to have 3 m between reflections. Sound goes that far
 * in this time. */
#define USUAL_ROOM_SECONDS (3 / 343.3F)
/* No ordinary room rings for so long. */
#define SUSPECT_DECAY_SECONDS 10

typedef struct room_insert {
    tocsin_insert insert; /* first, so that the reverb's pointer leads back here */
    float mixers_settings[TOCSIN_REVERB_SETTINGS];
} room_insert;

/* The speed of sound says how large the game's units are. */
static void find_settings(const tocsin_space *space, uint32_t room, float settings[TOCSIN_REVERB_SETTINGS]) {
    const tocsin_room *written = &space->rooms.written->rooms[room];
    if (written->preset) {
        memcpy(settings, written->preset, TOCSIN_REVERB_SETTINGS * sizeof *settings);
        return;
    }
    const float speed = space->listeners.items[0].given.speed_of_sound;
    const float path = tocsin_level_mean_free_path(space->rooms.level, room, USUAL_ROOM_SECONDS * speed);
    tocsin_reverb_of_room(path > 0 ? path / speed : USUAL_ROOM_SECONDS, written->absorption, settings);
}

static void warn_of_units(tocsin_mix *mix, const tocsin_space *space, uint32_t room, float decay_seconds) {
    const tocsin_room *written = &space->rooms.written->rooms[room];
    if (written->preset || decay_seconds < SUSPECT_DECAY_SECONDS || mix->reverbs.has_warned_of_units ||
        space->listeners.items[0].given.speed_of_sound != tocsin_default_listener.speed_of_sound)
        return;
    mix->reverbs.has_warned_of_units = true;
    tocsin_report(mix->context, TOCSIN_SEVERITY_WARNING, written->node ? written->node->where : TOCSIN_NOWHERE,
                  "by its size in metres, the room \"%s\" rings for %.0f s: if the game's unit is another, set the "
                  "listener's `speed_of_sound`",
                  written->name, decay_seconds);
}

static void free_insert(const tocsin_context *context, void *memory) {
    room_insert *made = memory;
    if (made)
        tocsin_effect_destroy(context, made->insert.effect);
    tocsin_free(context, made);
}

static tocsin_insert *make_insert(const tocsin_mix *mix, const float *settings) {
    const tocsin_effect_desc desc = {
        sizeof desc, &tocsin_reverb, &mix->outbox->mixer->kernels, mix->time->rate_hz, mix->channels, settings, NULL};
    room_insert *made = tocsin_allocate(mix->context, 1, sizeof *made);
    tocsin_effect *effect = made ? tocsin_effect_create(mix->context, &desc) : NULL;
    if (!effect) {
        tocsin_free(mix->context, made);
        return NULL;
    }
    made->insert = (tocsin_insert){effect, made->mixers_settings, tocsin_ramp_steady(1), tocsin_ramp_steady(1)};
    return &made->insert;
}

static bool make_bus(tocsin_mix *mix, tocsin_room_reverb *reverb) {
    reverb->bus = tocsin_allocate(mix->context, 1, sizeof *reverb->bus);
    for (size_t slot = 0; reverb->bus && slot < TOCSIN_BUS_SENDS; slot++)
        reverb->bus->gains[slot] = tocsin_ramp_steady(1);
    mix->reverbs.own_count += reverb->bus != NULL;
    mix->graph_changed |= reverb->bus != NULL;
    return reverb->bus != NULL;
}

bool tocsin_room_reverb_start(tocsin_mix *mix, const tocsin_space *space, tocsin_room_reverb *reverb, uint32_t room) {
    float settings[TOCSIN_REVERB_SETTINGS];
    find_settings(space, room, settings);
    warn_of_units(mix, space, room, settings[TOCSIN_REVERB_DECAY]);
    tocsin_insert *old = reverb->insert,
                  *made = reverb->bus || make_bus(mix, reverb) ? make_insert(mix, settings) : NULL;
    if (!made)
        return false;
    reverb->insert = made;
    mix->graph_changed = true;
    tocsin_graph_update(mix);
    if (!tocsin_mix_is_sent(mix)) {
        free_insert(mix->context, made);
        reverb->insert = old;
        return false;
    }
    /* A graph leaves room for this. */
    tocsin_outbox_discard(mix->outbox, old, free_insert);
    memcpy(reverb->settings, settings, sizeof settings);
    return true;
}

void tocsin_room_reverb_tune(tocsin_mix *mix, const tocsin_space *space, tocsin_room_reverb *reverb, uint32_t room) {
    float settings[TOCSIN_REVERB_SETTINGS];
    find_settings(space, room, settings);
    if (tocsin_effect_settings_equal(&tocsin_reverb, settings, reverb->settings) ||
        !tocsin_outbox_reserve(mix->outbox, TOCSIN_REVERB_SETTINGS + 1, 0))
        return;
    tocsin_command command = {.kind = TOCSIN_COMMAND_SETTING, .on.insert = reverb->insert};
    for (command.slot = 0; command.slot < TOCSIN_REVERB_SETTINGS; command.slot++) {
        command.value = reverb->settings[command.slot] = settings[command.slot];
        tocsin_outbox_stage(mix->outbox, command, TOCSIN_NOW);
    }
    command.slot = TOCSIN_APPLY_SETTINGS;
    tocsin_outbox_stage(mix->outbox, command, TOCSIN_NOW);
}

void tocsin_room_reverb_free(const tocsin_context *context, tocsin_room_reverb *reverb) {
    free_insert(context, reverb->insert);
    tocsin_free(context, reverb->bus);
}
