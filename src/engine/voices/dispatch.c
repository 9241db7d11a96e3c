#include "engine/voices/dispatch.h"

#include "base/bits.h"
#include "engine/space/panning.h"
#include "engine/voices/centre.h"
#include "engine/voices/changes.h"
#include "engine/voices/controls.h"
#include "engine/voices/indirect.h"
#include "engine/voices/life.h"
#include "engine/voices/shaping.h"

#include <math.h>

static TOCSIN_RARE void pan_blended(const tocsin_voices *voices, const tocsin_voice_state *voice,
                                    tocsin_placement *placement) {
    tocsin_shared_path paths[TOCSIN_MOST_HEARD_PATHS];
    const size_t count = tocsin_find_heard_paths(voices->space, voice->properties, voice->emitter, false, paths);
    tocsin_pan_blended(voices->mix->channels, voice->properties, paths, count, placement->pan);
}

static TOCSIN_ALWAYS_INLINE void place(const tocsin_voices *voices, tocsin_batch *batch, tocsin_voice_state *voice) {
    if (voice->placement_batch != (uint32_t)batch->serial) {
        voice->placement_batch = (uint32_t)batch->serial;
        voice->placement_index = (uint32_t)batch->placements.count++;
        batch->placements.items[voice->placement_index].indirect = 0;
    }
    tocsin_placement *placement = &batch->placements.items[voice->placement_index];
    placement->voice = tocsin_voices_mixer_voice(voices, voice->slot);
    placement->serial = voice->serial;
    placement->filters = NULL;
    placement->image_count = 0;
    if (voice->path.spread > 0 || voice->may_be_bed)
        tocsin_place_image(voices, voice, placement);
    placement->gain = voice->gain * voice->path.gain;
    placement->min_gain = voice->properties->min_gain;
    placement->max_gain = voice->properties->max_gain;
    placement->pitch = voice->placed_pitch = voice->path.pitch;
    placement->balance = 0;
    placement->shares = (tocsin_shares){0};
    if (!voice->is_panned)
        placement->balance = tocsin_is_located(voice->properties, voice->emitter) ? 0 : voice->properties->pan;
    else if (voice->path.is_blended)
        pan_blended(voices, voice, placement);
    else
        tocsin_pan(voices->mix->channels, voice->properties, &voice->path, placement->pan);
    if (voice->extra == &tocsin_plain_voice_extra || voice->extra->low_pass_hz == 0)
        return;
    tocsin_shape_placement(voices, voice, placement);
    if (tocsin_voice_is_indirect(voice))
        tocsin_indirect_place(voices, batch, voice, placement);
}

/* ---- Starts ---- */

static tocsin_voice *mixer_voice_of(const tocsin_voices *voices, tocsin_voice_id id) {
    return id.serial ? tocsin_voices_mixer_voice(voices, id.slot) : NULL;
}

static tocsin_voice_entry entry_of(const tocsin_voices *voices, const tocsin_voice_state *voice) {
    const tocsin_voice_extra *extra = voice->extra;
    const tocsin_voice_id leader = extra->keeps_time ? extra->replaced : extra->timing.leader;
    const tocsin_voice_timing *timing = &extra->timing;
    const tocsin_fade_use end_use = extra->overlaps ? TOCSIN_FADE_CROSSING : TOCSIN_FADE_AS_WRITTEN;
    return (tocsin_voice_entry){.seconds = extra->keeps_time ? 0 : timing->seconds,
                                .begin_seconds = voice->has_begun ? 0 : timing->begin_seconds,
                                .leader = mixer_voice_of(voices, leader),
                                .replaced = mixer_voice_of(voices, extra->replaced),
                                .leader_serial = leader.serial,
                                .replaced_serial = extra->replaced.serial,
                                .fade_in_seconds = extra->fade_in_seconds,
                                .end_fade_seconds = extra->end_fade_seconds,
                                .follows_end = !extra->keeps_time && extra->timing.follows_end,
                                .by_entry = timing->by_entry,
                                .fades_in_by_power =
                                    extra->fade_in_seconds > 0 &&
                                    tocsin_fade_is_by_power(voice->properties, (tocsin_fade_use)extra->fade_in_use),
                                .ends_by_power = tocsin_fade_is_by_power(voice->properties, end_use),
                                .overlaps = extra->overlaps,
                                .is_replacement = voice->has_begun,
                                .is_never_held = extra->timing.is_never_held};
}

static void add_sends(const tocsin_voices *voices, tocsin_voice_state *voice, tocsin_voice_details *details) {
    const tocsin_sends *sends = voice->properties->sends;
    voice->send_count = details->send_count = (uint8_t)(sends ? sends->count : 0);
    details->centred_routes = 0;
    for (size_t i = 0; i < voice->send_count; i++) {
        tocsin_bus_state *bus = tocsin_mix_bus(voices->mix, sends->buses[i]);
        details->sends[i] = &bus->mixer;
        /* A reverb then answers alike, at every frequency, wherever the listener faces. */
        details->centred_routes |= (uint8_t)(tocsin_bus_is_all_reverb(bus) << (1 + i));
    }
}

static void add_meter(const tocsin_voices *voices, tocsin_voice_state *voice, tocsin_voice_details *details) {
    const bool may_be_asked_for = voice->emitter && voice->emitter->phase == TOCSIN_EMITTER_HELD;
    details->meter = may_be_asked_for ? tocsin_mix_hold_meter(voices->mix, voice->emitter->id, voice->bus) : NULL;
    details->meter_gain = voice->gain;
    if (details->meter)
        tocsin_voices_edit(voices, voice)->meter = details->meter;
}

static inline void describe_start(const tocsin_voices *voices, const tocsin_voice_state *voice,
                                  tocsin_voice_start *start) {
    *start = (tocsin_voice_start){.voice = tocsin_voices_mixer_voice(voices, voice->slot),
                                  .source = voice->source,
                                  .bus = &voice->bus->mixer,
                                  .frame = TOCSIN_NOW,
                                  .serial = voice->serial,
                                  .play = voice->play,
                                  .pitch = voice->pitch,
                                  .sound_gain = voice->group->gain,
                                  .sound_pitch = voice->group->pitch,
                                  .silenced = voice->silenced,
                                  .panned = voice->is_panned,
                                  .pans_only_mono = voice->pans_only_mono,
                                  .bed_choice = voice->bed_choice};
}

void tocsin_dispatch_resumption(tocsin_voices *voices, tocsin_voice_state *voice) {
    tocsin_resumption *resumption = voice->extra->resumption;
    describe_start(voices, voice, &resumption->start);
    resumption->details.entry = entry_of(voices, voice);
    add_sends(voices, voice, &resumption->details);
    add_meter(voices, voice, &resumption->details);
    resumption->filters = voice->extra->filters;
    tocsin_outbox_stage(voices->outbox, (tocsin_command){.kind = TOCSIN_COMMAND_RESUME, .on.resumption = resumption},
                        TOCSIN_NOW);
    tocsin_voice_set_phase(voice, TOCSIN_VOICE_SENT);
}

/* Completes the start of a voice that is not plain. Room for its details has been reserved. */
static TOCSIN_RARE void add_details(tocsin_voices *voices, tocsin_batch *batch, tocsin_voice_state *voice,
                                    tocsin_voice_start *start) {
    tocsin_voice_details *details = &batch->details.items[batch->details.count];
    tocsin_voices_sync_silence(voices, voice);
    start->silenced = voice->silenced;
    add_meter(voices, voice, details);
    if (!tocsin_voices_get_ramps(voices, voice, details) && voice->extra == &tocsin_plain_voice_extra)
        return;
    start->details = (uint32_t)++batch->details.count;
    details->entry = entry_of(voices, voice);
    start->frame = details->entry.leader ? TOCSIN_NOW : voice->extra->timing.frame;
    add_sends(voices, voice, details);
}

/* False if it must wait for another update. */
static bool start_voice(tocsin_voices *voices, tocsin_batch *batch, tocsin_voice_state *voice) {
    const tocsin_voice_group *group = voice->group;
    const bool is_plain = voice->extra == &tocsin_plain_voice_extra && !group->extra && !voices->has_wide_controls &&
                          !voices->mix->followers.measures_emitters;
    if (!is_plain && ((group->extra && group->extra->is_held) ||
                      !TOCSIN_RESERVE(voices->context, batch->details, batch->details.count + 1)))
        return false;
    tocsin_voice_start *start = &batch->starts.items[batch->starts.count++];
    describe_start(voices, voice, start);
    if (!is_plain)
        add_details(voices, batch, voice, start);
    tocsin_voice_set_phase(voice, TOCSIN_VOICE_SENT);
    if (voices->changes.first)
        tocsin_changes_catch_up(voices, voice);
    if (!is_plain && voice->extra->stop_seconds < INFINITY)
        tocsin_voices_stop_at(voices, voice, voice->extra->stop_seconds, voice->stop_fade_frames);
    if (voice->stop_frame != TOCSIN_NEVER)
        tocsin_voices_send_stop(voices, voice);
    if (!voice->is_virtual && !voice->is_frozen)
        place(voices, batch, voice);
    return true;
}

/* `batch` is NULL if none may start now. */
static void start_pending(tocsin_voices *voices, tocsin_batch *batch) {
    size_t kept = 0;
    for (size_t i = 0; i < voices->pending.count; i++) {
        tocsin_voice_state *voice = tocsin_voices_find(voices, voices->pending.items[i]);
        if (!voice || (batch && start_voice(voices, batch, voice)))
            continue;
        /* A voice that waits for want of memory must not be overtaken by one that follows it. */
        batch = voice->group->extra && voice->group->extra->is_held ? batch : NULL;
        voices->pending.items[kept++] = voices->pending.items[i];
    }
    voices->pending.count = kept;
}

/* ---- The batch ---- */

static void send_owed_stops(tocsin_voices *voices) {
    voices->owes_stops = false;
    for (size_t slot = 0; slot < voices->by_slot.count; slot++)
        if (voices->by_slot.items[slot] && voices->by_slot.items[slot]->owes_stop)
            tocsin_voices_send_stop(voices, voices->by_slot.items[slot]);
}

void tocsin_dispatch(tocsin_voices *voices, bool holds_starts) {
    const tocsin_voice_array moved = voices->moved, repitched = voices->repitched;
    if (voices->owes_stops)
        send_owed_stops(voices);
    const size_t starts = voices->pending.count;
    tocsin_batch *batch = tocsin_outbox_open(voices->outbox, starts, starts + moved.count + repitched.count);
    /* A voice may need a bus that the mixer does not have yet. */
    start_pending(voices, !holds_starts && tocsin_mix_is_sent(voices->mix) ? batch : NULL);
    if (!batch) {
        for (size_t i = 0; i < moved.count; i++)
            moved.items[i]->needs_locating = true;
        return;
    }
    batch->timebase = voices->time->cadence.timebase;
    for (size_t i = 0; i < moved.count; i++)
        if (!moved.items[i]->is_virtual)
            place(voices, batch, moved.items[i]);
    for (size_t i = 0; i < repitched.count; i++)
        if (tocsin_voice_is_sent(repitched.items[i]) && !repitched.items[i]->is_frozen)
            place(voices, batch, repitched.items[i]);
    if (voices->mix->reverbs.is_used)
        tocsin_reverbs_place(voices->mix, batch);
    tocsin_outbox_send(voices->outbox, batch);
}
