/* Buses that turn others down while they sound. */
#include "engine/control.h"

/* A bus that the player has turned off makes no room for itself. */
static void find_sounding(tocsin_engine *engine) {
    for (size_t i = 0; i < engine->buses.all.count; i++)
        engine->buses.all.items[i]->is_sounding = false;
    for (size_t i = 0; i < engine->tracks.mixed.count; i++) {
        const tocsin_track *track = engine->tracks.mixed.items[i];
        const bool is_due =
            track->is_started || track->due_frame <= engine->time.now + engine->time.cadence.timebase.single_frames;
        if (track->bus->is_sounding || !is_due || track->silenced || !tocsin_track_is_active(engine, track) ||
            track->gain * track->bearing.gain * tocsin_track_fader(engine, track) * track->bus->loudness < 1e-6F)
            continue;
        for (tocsin_bus_state *bus = track->bus; bus; bus = bus->parent)
            bus->is_sounding = true;
    }
}

void tocsin_ducks_update(tocsin_engine *engine) {
    tocsin_buses *buses = &engine->buses;
    size_t count = 0;
    const tocsin_duck *ducks = tocsin_bank_ducks(engine->binding->bank, &count);
    if (!count && !buses->is_ducked)
        return;
    find_sounding(engine);
    buses->is_ducked = false;
    for (size_t i = 0; i < buses->all.count; i++) {
        tocsin_bus_state *bus = buses->all.items[i];
        const tocsin_duck *deepest = NULL;
        for (const tocsin_duck *duck = ducks; duck < ducks + count; duck++)
            if (duck->bus == bus->written && engine->binding->buses[duck->cause->index]->is_sounding &&
                (!deepest || duck->gain < deepest->gain))
                deepest = duck;
        const float gain = deepest ? deepest->gain : 1;
        const int64_t frames = tocsin_to_frames(engine, deepest && gain < bus->duck.to ? deepest->attack_seconds
                                                                                       : bus->duck_release_seconds);
        const tocsin_command command = {
            TOCSIN_COMMAND_BUS_GAIN, TOCSIN_BUS_DUCK, 0, {.bus = &bus->mixer}, gain, frames};
        if (gain != bus->duck.to && tocsin_outbox_stage(&engine->outbox, command, TOCSIN_NOW))
            tocsin_ramp_aim(&bus->duck, gain, engine->time.now, frames);
        bus->duck_release_seconds = deepest ? deepest->release_seconds : bus->duck_release_seconds;
        buses->is_ducked |= bus->duck.to != 1;
    }
}
