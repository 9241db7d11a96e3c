/* Builds each update's batch: the voices that start, and where every changed one now is. */
#include "engine/control.h"

static tocsin_voice_start describe(const tocsin_engine *engine, const tocsin_track *track) {
    const tocsin_timing *timing = &track->timing;
    tocsin_voice_start start = {.source = track->source,
                                .serial = track->serial,
                                .play = track->play,
                                .frame = timing->frame,
                                .seconds = timing->seconds,
                                .overlaps = track->overlaps,
                                .is_replacement = track->is_started,
                                .panned = track->is_panned,
                                .pans_only_mono = track->pans_only_mono,
                                .pitch = track->pitch,
                                .fade_in_seconds = track->fade_in_seconds,
                                .end_fade_seconds = track->end_fade_seconds,
                                .made_frame = engine->time.now};
    if (track->replaced) {
        start.replaced = track->replaced->voice;
        start.replaced_serial = track->replaced_serial;
    }
    if (track->keeps_time) {
        start.leader = start.replaced;
        start.leader_serial = start.replaced_serial;
        start.seconds = 0;
    } else if (timing->leader) {
        start.leader = timing->leader->voice;
        start.leader_serial = timing->leader_serial;
        start.follows_end = timing->follows_end;
    }
    if (start.leader)
        start.frame = TOCSIN_NOW;
    return start;
}

static void start_voice(tocsin_engine *engine, tocsin_track *track) {
    tocsin_voice *voice = track->voice;
    const tocsin_voice_start start = describe(engine, track);
    tocsin_voice_prepare(voice, &start);
    tocsin_track_take_controls(engine, track);
    voice->routes[0].bus = &track->bus->mixer;
    const tocsin_sends *sends = track->properties->sends;
    track->send_count = sends ? sends->count : 0;
    for (size_t i = 0; i < track->send_count; i++) {
        tocsin_bus_state *bus = track->sound->binding->buses[sends->buses[i]->index];
        voice->routes[1 + i].bus = &bus->mixer;
        /* A reverb then answers alike, at every frequency, wherever the listener faces. */
        voice->centred_routes |= (uint8_t)(tocsin_bus_is_all_reverb(bus) << (1 + i));
    }
    voice->route_count = (uint8_t)(1 + track->send_count);
    voice->stop_seconds = track->stop_seconds;
    voice->stop_fade_frames = track->stop_fade_frames;
    track->is_fresh = false;
    track->needs_placing = true;
    tocsin_list_remove(&track->in_fresh);
    tocsin_track_command(engine, track, TOCSIN_COMMAND_START, 0, 0, 0, TOCSIN_NOW);
    tocsin_track_take_changes(engine, track);
    if (track->stop_frame != TOCSIN_NEVER)
        tocsin_track_send_stop(engine, track);
}

static void send_owed_stops(tocsin_engine *engine) {
    engine->tracks.owes_stops = false;
    TOCSIN_EACH (tocsin_sound_state, sound, of_engine, &engine->sounds)
        TOCSIN_EACH (tocsin_track, track, of_sound, &sound->tracks)
            if (track->owes_stop)
                tocsin_track_send_stop(engine, track);
}

static void place(tocsin_engine *engine, tocsin_batch *batch, tocsin_track *track) {
    if (track->placement_batch != batch->serial) {
        track->placement_batch = batch->serial;
        track->placement_index = (uint32_t)batch->placements.count++;
    }
    tocsin_placement *placement = &batch->placements.items[track->placement_index];
    placement->voice = track->voice;
    placement->serial = track->serial;
    placement->filters = NULL;
    placement->gain = track->gain * track->bearing.gain;
    placement->min_gain = track->properties->min_gain;
    placement->max_gain = track->properties->max_gain;
    placement->pitch = track->bearing.pitch;
    if (track->low_pass_hz != 0)
        tocsin_track_place_shape(engine, track, placement);
    if (track->is_panned)
        tocsin_pan(engine, track->properties, &track->bearing, placement->pan);
    if (track->send_count)
        placement->centre_gain = tocsin_centre_gain(engine, &track->bearing);
    track->placed_pitch = track->bearing.pitch;
    track->needs_placing = false;
}

void tocsin_dispatch(tocsin_engine *engine) {
    tocsin_tracks *tracks = &engine->tracks;
    if (tracks->owes_stops)
        send_owed_stops(engine);
    TOCSIN_EACH (tocsin_track, track, in_fresh, &tracks->fresh) {
        /* A voice may need a bus that the mixer does not have yet. */
        if (!tocsin_mix_is_sent(&engine->mix) || !tocsin_outbox_reserve(&engine->outbox, 1, 0))
            break;
        start_voice(engine, track);
    }
    tocsin_batch *batch = tocsin_outbox_open(&engine->outbox, tracks->mixed.count + tracks->repitched.count);
    if (!batch)
        return;
    batch->timebase = engine->time.cadence.timebase;
    for (size_t i = 0; i < tracks->mixed.count; i++) {
        tocsin_track *track = tracks->mixed.items[i];
        if (track->needs_placing && !track->is_fresh)
            place(engine, batch, track);
    }
    for (size_t i = 0; i < tracks->repitched.count; i++) {
        tocsin_track *track = tracks->repitched.items[i];
        if (track->serial && track->needs_placing && !track->is_fresh)
            place(engine, batch, track);
    }
    tocsin_outbox_send(&engine->outbox, batch);
}
