#include "engine/voices/saved_controls.h"

#include "engine/mix/saved.h"
#include "engine/space/saved.h"
#include "engine/voices/changes.h"
#include "engine/voices/controls.h"

/* ---- Scheduled changes ---- */

/* `group` is the subject of them all; or NULL for those on emitters and buses, or for those that are only read past. */
static void transfer_change(tocsin_archive *archive, tocsin_voices *voices, tocsin_voice_group *group,
                            tocsin_scheduled_change saved) {
    tocsin_change *change = &saved.change;
    tocsin_subject *subject = &change->subject;
    change->kind = (tocsin_change_kind)tocsin_archive_whole(archive, change->kind, TOCSIN_CHANGE_PAUSE);
    subject->bus = tocsin_mix_transfer_bus(archive, voices->mix, subject->bus);
    subject->emitter = tocsin_space_transfer_emitter(archive, voices->space, subject->emitter);
    tocsin_archive_u64(archive, &subject->layer_id);
    const bool is_pitch = change->kind == TOCSIN_CHANGE_PITCH;
    float value = (float)change->value;
    tocsin_archive_float(archive, &value, 1, is_pitch ? TOCSIN_LEAST_PITCH : 0,
                         is_pitch ? TOCSIN_MOST_PITCH : TOCSIN_MOST_GAIN);
    change->value = value;
    tocsin_archive_frames(archive, &change->frames);
    tocsin_archive_moment(archive, &change->frame);
    tocsin_archive_serial(archive, &saved.serial);
    subject->group = group;
    const bool has_one_subject = !!group + !!subject->bus + !!subject->emitter == 1;
    if (!tocsin_archive_applies(archive) || !has_one_subject || tocsin_change_is_fader(change) ||
        (subject->emitter && subject->emitter->phase == TOCSIN_EMITTER_POINT) ||
        (subject->layer_id && (!group || change->kind != TOCSIN_CHANGE_GAIN)))
        return;
    tocsin_archive_note_memory(archive, tocsin_changes_controls_of(voices, subject) &&
                                            tocsin_changes_keep(voices, change, saved.serial));
}

/* `list` is NULL unless it is being written. */
static void transfer_changes(tocsin_archive *archive, tocsin_voices *voices, tocsin_voice_group *group,
                             const tocsin_link *list) {
    if (list)
        TOCSIN_EACH (const tocsin_scheduled_change, kept, of_subject, list)
            if (!tocsin_change_is_fader(&kept->change) && tocsin_archive_flag(archive, true))
                transfer_change(archive, voices, group, *kept);
    while (tocsin_archive_flag(archive, false))
        transfer_change(archive, voices, group, (tocsin_scheduled_change){0});
}

/* ---- Sounds ---- */

void tocsin_group_controls_transfer(tocsin_archive *archive, tocsin_voices *voices, tocsin_voice_group *group) {
    if (!tocsin_archive_flag(archive, group && group->extra))
        return;
    tocsin_voice_group_extra unused = {0}, *extra = group ? tocsin_group_edit(voices, group) : NULL;
    tocsin_archive_note_memory(archive, extra || !group);
    tocsin_archive_controls(archive, extra ? &extra->controls : &unused.controls);
    tocsin_archive_named_ramps(archive, extra ? &extra->layer_gains : NULL, 0, TOCSIN_MOST_GAIN);
    tocsin_archive_bool(archive, extra ? &extra->is_locked : &unused.is_locked);
    transfer_changes(archive, voices, extra ? group : NULL,
                     extra && tocsin_archive_is_writing(archive) ? &extra->changes : NULL);
}

void tocsin_group_follow_restored(tocsin_voices *voices, const tocsin_voice_group *group) {
    TOCSIN_EACH_VOICE (tocsin_voice_state, voice, group) {
        tocsin_voices_sync_pitch(voices, voice);
        const tocsin_ramp *gain = &tocsin_emitter_controls(voices, group->emitter)->gain;
        tocsin_voices_command(voices, voice, TOCSIN_COMMAND_GAIN, TOCSIN_GAIN_EMITTER, gain->to,
                              TOCSIN_MAX(gain->end_frame - voices->time->now, 0), TOCSIN_NOW);
        voice->has_steady_fader = false;
    }
}

/* ---- Emitters and buses ---- */

static void transfer_emitter(tocsin_archive *archive, tocsin_voices *voices, const tocsin_emitter_state *emitter) {
    tocsin_controls saved = *tocsin_emitter_controls(voices, emitter);
    emitter = tocsin_space_transfer_emitter(archive, voices->space, emitter);
    tocsin_archive_controls(archive, &saved);
    if (!tocsin_archive_applies(archive) || !emitter || emitter->phase == TOCSIN_EMITTER_POINT)
        return;
    tocsin_controls *controls = tocsin_changes_controls_of(voices, &(tocsin_subject){.emitter = emitter});
    if (tocsin_archive_note_memory(archive, controls != NULL))
        *controls = saved;
}

static void take_bus_controls(tocsin_bus_state *bus, tocsin_controls controls) {
    controls.gain = bus->controls.gain;
    controls.gain_pace = bus->controls.gain_pace;
    bus->controls = controls;
}

static void transfer_bus(tocsin_archive *archive, const tocsin_voices *voices, const tocsin_bus_state *written) {
    tocsin_controls saved = written ? written->controls : TOCSIN_CONTROLS_AT_REST;
    tocsin_bus_state *bus = tocsin_mix_transfer_bus(archive, voices->mix, written);
    tocsin_archive_ramp(archive, &saved.pitch, TOCSIN_LEAST_PITCH, TOCSIN_MOST_PITCH);
    tocsin_archive_pace(archive, &saved.pitch_pace);
    tocsin_archive_bool(archive, &saved.paused);
    if (bus && tocsin_archive_applies(archive))
        take_bus_controls(bus, saved);
}

static void transfer_grid(tocsin_archive *archive, tocsin_voices *voices) {
    const uint64_t mask = TOCSIN_COARSEST_GRID_FRAMES - 1;
    const uint64_t frames = tocsin_archive_whole(archive, (uint64_t)(archive->now - voices->grid_frame) & mask, mask);
    const tocsin_command command = {.kind = TOCSIN_COMMAND_GRID,
                                    .frames = (int64_t)(((uint64_t)archive->now - frames) & mask)};
    if (tocsin_archive_applies(archive) && tocsin_outbox_stage(voices->outbox, command, TOCSIN_NOW))
        voices->grid_frame = command.frames;
}

void tocsin_wide_controls_transfer(tocsin_archive *archive, tocsin_voices *voices) {
    const bool is_writing = tocsin_archive_is_writing(archive);
    const tocsin_buses *buses = &voices->mix->buses;
    transfer_grid(archive, voices);
    if (tocsin_archive_applies(archive)) {
        tocsin_changes_forget_wide(voices, true);
        for (size_t i = 0; i < buses->all.count; i++)
            take_bus_controls(buses->all.items[i], TOCSIN_CONTROLS_AT_REST);
    }
    if (!tocsin_archive_flag(archive, voices->has_wide_controls))
        return;
    voices->has_wide_controls |= tocsin_archive_applies(archive);
    for (size_t i = 0; is_writing && i < voices->emitters.count; i++)
        if (voices->emitters.items[i].controls && tocsin_archive_flag(archive, true))
            transfer_emitter(archive, voices, tocsin_emitter_at(&voices->space->emitters, i));
    while (tocsin_archive_flag(archive, false))
        transfer_emitter(archive, voices, NULL);
    const size_t count = (size_t)tocsin_archive_whole(archive, buses->all.count, TOCSIN_MOST_BUS_NAMES);
    for (size_t i = 0; i < count; i++)
        transfer_bus(archive, voices, is_writing ? buses->all.items[i] : NULL);
    transfer_changes(archive, voices, NULL, is_writing ? &voices->wide_changes : NULL);
}
