#include "engine/mix/ducks.h"

#include "engine/mix/mix.h"

bool tocsin_ducks_begin(tocsin_mix *mix) {
    size_t count = 0;
    tocsin_bank_ducks(mix->bank, &count);
    if (!count && !mix->is_ducked)
        return false;
    for (size_t i = 0; i < mix->buses.all.count; i++)
        mix->buses.all.items[i]->is_sounding = false;
    return true;
}

void tocsin_ducks_note_sounding(tocsin_bus_state *bus) {
    for (; bus && !bus->is_sounding; bus = bus->parent)
        bus->is_sounding = true;
}

/* `duck` is the deepest that now holds the bus down, or NULL. */
static void aim(tocsin_mix *mix, tocsin_bus_state *bus, const tocsin_duck *duck) {
    tocsin_bus_duck *state = &bus->duck;
    const float gain = duck ? duck->gain : 1;
    if (gain != state->gain.to) {
        const int64_t frames = tocsin_time_frames(mix->time, duck && gain < state->gain.to ? duck->attack_seconds
                                                                                           : state->release_seconds);
        const tocsin_command command = {.kind = TOCSIN_COMMAND_BUS_GAIN,
                                        .slot = TOCSIN_BUS_DUCK,
                                        .on.bus = &bus->mixer,
                                        .value = gain,
                                        .frames = frames};
        if (tocsin_outbox_stage(mix->outbox, command, TOCSIN_NOW))
            tocsin_ramp_aim(&state->gain, gain, mix->time->now, frames);
    }
    if (duck)
        state->release_seconds = duck->release_seconds;
}

void tocsin_ducks_finish(tocsin_mix *mix) {
    size_t count = 0;
    const tocsin_duck *ducks = tocsin_bank_ducks(mix->bank, &count), *deepest[TOCSIN_MAX_BUSES];
    for (size_t i = 0; i < mix->buses.bound_count; i++)
        deepest[i] = NULL;
    for (size_t i = 0; i < count; i++) {
        const tocsin_duck **held = &deepest[ducks[i].bus->index];
        if (tocsin_mix_bus(mix, ducks[i].cause)->is_sounding && (!*held || ducks[i].gain < (*held)->gain))
            *held = &ducks[i];
    }
    mix->is_ducked = false;
    for (size_t i = 0; i < mix->buses.all.count; i++) {
        tocsin_bus_state *bus = mix->buses.all.items[i];
        aim(mix, bus, bus->written ? deepest[bus->written->index] : NULL);
        mix->is_ducked |= bus->duck.gain.to != 1;
    }
}

bool tocsin_ducks_jump(tocsin_mix *mix, tocsin_bus_state *bus, tocsin_bus_duck duck) {
    if (!tocsin_bus_jump_gain(mix, bus, TOCSIN_BUS_DUCK, &duck.gain))
        return false;
    bus->duck = duck;
    mix->is_ducked |= duck.gain.to != 1;
    return true;
}
