/* The public calls that steer the mix. */
#include "engine/control.h"

tocsin_bus_state *tocsin_bus_find(tocsin_engine *engine, const char *name) {
    name = name ? name : "";
    tocsin_bus_state *bus = tocsin_mix_find_bus(&engine->mix, name);
    if (!bus)
        tocsin_binding_complain(engine, "bus", name, tocsin_bank_nearest_bus);
    return bus;
}

/* A bus that the player has turned off makes no room for itself. */
void tocsin_ducks_update(tocsin_engine *engine) {
    if (!tocsin_ducks_begin(&engine->mix))
        return;
    for (size_t i = 0; i < engine->tracks.mixed.count; i++) {
        const tocsin_track *track = engine->tracks.mixed.items[i];
        const bool is_due =
            track->is_started || track->due_frame <= engine->time.now + engine->time.cadence.timebase.single_frames;
        if (track->bus->is_sounding || !is_due || track->silenced || !tocsin_track_is_active(engine, track) ||
            track->gain * track->bearing.gain * tocsin_track_fader(engine, track) * track->bus->loudness < 1e-6F)
            continue;
        tocsin_ducks_note_sounding(track->bus);
    }
    tocsin_ducks_finish(&engine->mix);
}

tocsin_result tocsin_set_snapshot(tocsin_engine *engine, const char *name, float weight) {
    name = name ? name : "";
    const tocsin_snapshot *snapshot = tocsin_bank_find_snapshot(engine->binding->bank, name);
    if (!snapshot) {
        tocsin_binding_complain(engine, "snapshot", name, tocsin_bank_nearest_snapshot);
        return TOCSIN_ERROR_NOT_FOUND;
    }
    if (tocsin_check_number(engine, "a snapshot's weight", weight, 0, 1))
        return TOCSIN_ERROR_ARGUMENT;
    TOCSIN_NOTE(engine, set_snapshot, name, weight);
    tocsin_observe(engine);
    return tocsin_mix_set_snapshot(&engine->mix, snapshot, weight);
}

tocsin_result tocsin_set_effect(tocsin_engine *engine, const char *bus, const char *effect, const char *settings) {
    tocsin_bus_state *state = tocsin_bus_find(engine, bus);
    if (!state)
        return TOCSIN_ERROR_NOT_FOUND;
    effect = effect ? effect : "";
    settings = settings ? settings : "";
    TOCSIN_NOTE(engine, set_effect, bus, effect, settings);
    return tocsin_mix_set_effect(&engine->mix, state, effect, settings);
}

tocsin_result tocsin_set_own_effect(tocsin_engine *engine, const char *bus, const char *name,
                                    const tocsin_effect_callbacks *callbacks) {
    tocsin_bus_state *state = tocsin_bus_find(engine, bus);
    if (!state)
        return TOCSIN_ERROR_NOT_FOUND;
    tocsin_observe(engine);
    return tocsin_mix_set_own_effect(&engine->mix, state, name ? name : "", callbacks);
}

tocsin_result tocsin_set_night_mode(tocsin_engine *engine, bool on) {
    TOCSIN_NOTE(engine, set_night_mode, on);
    tocsin_observe(engine);
    return tocsin_mix_set_night_mode(&engine->mix, on);
}

tocsin_result tocsin_set_output(tocsin_engine *engine, tocsin_output output, const char *sofa_path) {
    if ((unsigned)output > TOCSIN_OUTPUT_HEADPHONES)
        return tocsin_fail(engine->context, TOCSIN_ERROR_ARGUMENT, TOCSIN_NOWHERE, "there is no such output");
    TOCSIN_NOTE(engine, set_output, output, sofa_path);
    tocsin_observe(engine);
    bool changed = false;
    const tocsin_result result = tocsin_mix_set_output(&engine->mix, output, sofa_path, &changed);
    if (!changed)
        return result;
    /* Placements that are already in a batch have the old output's channels. */
    engine->outbox.keeps_apart = engine->everything_moved = true;
    TOCSIN_STORE(&engine->speakers, tocsin_output_speakers(output));
    return TOCSIN_OK;
}

uint32_t tocsin_get_speakers(const tocsin_engine *engine) {
    return TOCSIN_LOAD(&engine->speakers);
}

bool tocsin_set_channels(tocsin_engine *engine, uint32_t channels) {
    const bool is_layout = channels == 1 || channels == 2 || channels == 6 || channels == 8;
    if (is_layout)
        TOCSIN_STORE(&engine->channels, channels);
    return is_layout;
}
