#include "engine/voices/saved.h"

#include "bank/keys.h"
#include "engine/mix/saved.h"
#include "engine/voices/controls.h"
#include "engine/voices/dispatch.h"
#include "engine/voices/own.h"
#include "engine/voices/saved_checkpoints.h"
#include "engine/voices/shaping.h"

#include <stdlib.h>

enum {
    MOST_CHAINED_LEADERS = 64 /* a playlist lines up the longest chain, of about ten */
};

/* ---- One voice ---- */

void tocsin_timing_transfer(tocsin_archive *archive, tocsin_voice_timing *timing) {
    tocsin_archive_frame(archive, &timing->frame, TOCSIN_NOW);
    tocsin_archive_double(archive, &timing->seconds, 0);
    tocsin_archive_double(archive, &timing->delay_seconds, 0);
    tocsin_archive_serial(archive, &timing->leader.serial);
    tocsin_archive_bool(archive, &timing->follows_end);
    tocsin_archive_bool(archive, &timing->is_always_held);
    tocsin_archive_bool(archive, &timing->is_never_held);
    if (archive->version >= 2) {
        tocsin_archive_bool(archive, &timing->by_entry);
        tocsin_archive_double(archive, &timing->begin_seconds, 0);
    }
}

static void transfer_extra(tocsin_archive *archive, tocsin_voice_extra *extra) {
    tocsin_archive_float(archive, &extra->fade_in_seconds, 0, 0, TOCSIN_MOST_SECONDS);
    tocsin_archive_float(archive, &extra->end_fade_seconds, 0, 0, TOCSIN_MOST_SECONDS);
    tocsin_archive_bool(archive, &extra->overlaps);
    tocsin_timing_transfer(archive, &extra->timing);
    tocsin_archive_double(archive, &extra->stop_seconds, INFINITY);
    tocsin_archive_frame(archive, &extra->paused_frame, TOCSIN_NEVER);
    tocsin_archive_serial(archive, &extra->replaced.serial);
    tocsin_archive_bool(archive, &extra->keeps_time);
    tocsin_archive_frame(archive, &extra->seek_frame, 0);
    if (archive->version >= 2) {
        tocsin_archive_u8(archive, &extra->fade_in_use, TOCSIN_FADE_ALWAYS_POWER);
        tocsin_archive_u8(archive, &extra->stop_use, TOCSIN_FADE_ALWAYS_POWER);
    }
}

static void transfer_state(tocsin_voices_pass *pass, tocsin_voice_state *state) {
    tocsin_archive *archive = pass->archive;
    tocsin_archive_serial(archive, &state->serial);
    tocsin_archive_require(archive, state->serial != 0);
    tocsin_archive_serial(archive, &state->play);
    state->bus = tocsin_mix_transfer_bus(archive, pass->voices->mix, state->bus);
    tocsin_archive_u32(archive, &state->list_index, TOCSIN_MOST_VOICES);
    tocsin_archive_float(archive, &state->pitch, 1, TOCSIN_LEAST_PITCH, TOCSIN_MOST_PITCH);
    tocsin_archive_float(archive, &state->placed_pitch, 1, 0, TOCSIN_MOST_SAVED_PITCH);
    tocsin_archive_u8(archive, &state->silenced, TOCSIN_MUTED_STARVED - 1);
    tocsin_archive_u8(archive, &state->reason, TOCSIN_REASON_INVALID);
    bool *const flags[] = {&state->is_virtual, &state->has_begun, &state->is_replaced, &state->is_follower,
                           &state->is_panned};
    for (size_t i = 0; i < TOCSIN_COUNT(flags); i++)
        tocsin_archive_bool(archive, flags[i]);
    tocsin_archive_moment(archive, &state->due_frame);
    tocsin_archive_frame(archive, &state->started_frame, TOCSIN_NEVER);
    tocsin_archive_frame(archive, &state->stop_frame, TOCSIN_NEVER);
    tocsin_archive_frames(archive, &state->stop_fade_frames);
}

/* By name, since the numbers of the keys change from release to release. `key` is for writing. */
static void transfer_read_value(tocsin_archive *archive, tocsin_key key, tocsin_saved_voice *saved) {
    tocsin_number number = tocsin_number_of(&saved->own.properties, key);
    const char *name = tocsin_archive_text(archive, tocsin_keys[key].name);
    tocsin_archive_float(archive, &number.range.high, 0, -1, TOCSIN_VAST_BOUND);
    tocsin_archive_bool(archive, &number.in_frames);
    if (!name || !tocsin_key_find(TOCSIN_ELEMENT_FILE, name, &key, NULL) || key >= TOCSIN_KEY_CLASS ||
        !tocsin_key_elements(TOCSIN_KEY_BY(key)) || tocsin_keys[key].kind == TOCSIN_VALUE_SENDS)
        return;
    /* A place in a file is -1 when it is not set. */
    const float least = tocsin_keys[key].kind == TOCSIN_VALUE_TIME ? -1 : 0;
    number.range.low = number.range.high = TOCSIN_CLAMP(number.range.high, least, (float)tocsin_keys[key].most);
    tocsin_number_store(number, key, &saved->own.properties);
    tocsin_mask_set(saved->read_mask, key);
}

static void transfer_own(tocsin_archive *archive, const tocsin_own_properties *own, tocsin_saved_voice *saved) {
    if (!tocsin_archive_flag(archive, own != NULL))
        return;
    if (own) {
        saved->own = *own;
        saved->read_mask[0] = saved->read_mask[1] = 0;
    }
    tocsin_archive_bool(archive, &saved->own.has_scatter);
    tocsin_archive_vector(archive, &saved->own.scatter);
    TOCSIN_EACH_CURVES (curves, own ? own->properties.curves : NULL)
        if (curves->count && curves->use == TOCSIN_CURVES_AT_START && tocsin_archive_flag(archive, true))
            transfer_read_value(archive, curves->drives, saved);
    while (tocsin_archive_flag(archive, false))
        transfer_read_value(archive, TOCSIN_KEY_GAIN, saved);
}

void tocsin_voice_transfer(tocsin_voices_pass *pass, const tocsin_voice_state *voice, tocsin_saved_voice *saved) {
    if (voice) {
        saved->state = *voice;
        saved->extra = *voice->extra;
        saved->has_checkpoint = tocsin_capture_get(pass->capture, voice, &saved->checkpoint);
    } else {
        tocsin_clear(saved, sizeof *saved);
    }
    transfer_state(pass, &saved->state);
    transfer_extra(pass->archive, &saved->extra);
    if (pass->archive->version >= 2)
        transfer_own(pass->archive, voice ? tocsin_voice_own(voice) : NULL, saved);
    if (pass->archive->version >= 2)
        tocsin_obstruction_transfer_voice(pass->archive, &pass->voices->rays, &saved->extra);
    tocsin_archive_bool(pass->archive, &saved->has_checkpoint);
    if (saved->has_checkpoint)
        tocsin_checkpoint_transfer(pass->archive, &saved->checkpoint);
}

const tocsin_properties *tocsin_saved_voice_settle(const tocsin_voices_pass *pass, tocsin_saved_voice *saved,
                                                   const tocsin_voice_settings *settings) {
    if (!settings->has_own)
        return settings->properties;
    const tocsin_properties read = saved->own.properties;
    saved->own.properties = *settings->properties;
    tocsin_own_keep(&saved->own.properties, &read, saved->read_mask);
    return tocsin_voices_reserve_own(pass->voices) ? &saved->own.properties : NULL;
}

double tocsin_saved_voice_seconds(const tocsin_saved_voice *saved) {
    const tocsin_checkpoint *point = &saved->checkpoint;
    /* With a leader, the mixer tells the stream where it is as soon as it is launched. */
    double seconds = saved->extra.timing.leader.serial ? 0 : saved->extra.timing.seconds * saved->state.pitch;
    if (saved->has_checkpoint)
        seconds = point->freeze_frame == TOCSIN_NEVER ? point->position : point->paused_position;
    return TOCSIN_CLAMP(seconds, 0, TOCSIN_MOST_SECONDS);
}

bool tocsin_voices_reserve_restored(tocsin_voices_pass *pass) {
    tocsin_voices *voices = pass->voices;
    void *resumption = voices->resumptions.spare
                           ? NULL
                           : tocsin_slab_take(voices->context, &voices->resumptions, sizeof(tocsin_resumption));
    if (resumption)
        tocsin_slab_give(&voices->resumptions, resumption);
    return voices->resumptions.spare && tocsin_outbox_reserve(voices->outbox, 1, 0) &&
           tocsin_map_reserve(voices->context, &pass->by_serial, pass->by_serial.count + 1) &&
           TOCSIN_RESERVE(voices->context, pass->rerouted, pass->rerouted.count + 1);
}

void tocsin_voices_add_restored(tocsin_voices_pass *pass, tocsin_voice_state *voice, tocsin_voice_group *group,
                                const tocsin_voice_settings *settings, tocsin_sample_source *source,
                                const tocsin_saved_voice *saved) {
    tocsin_voices *voices = pass->voices;
    const tocsin_voice_state *state = &saved->state;
    voices->serial = state->serial - 1;
    tocsin_voices_add(voices, voice, group,
                      &(tocsin_voice_desc){settings, source, 1, state->pitch, state->due_frame, state->play});
    if (settings->has_own)
        tocsin_voices_set_own(voices, voice, &saved->own);
    voices->serial = pass->archive->serial;
    tocsin_map_put_id(voices->context, &pass->by_serial, voice->serial, voice);
}

static void take_values(tocsin_voices *voices, tocsin_voice_state *voice, const tocsin_saved_voice *saved) {
    const tocsin_voice_state *state = &saved->state;
    const float fade_out_seconds = voice->extra->fade_out_seconds;
    tocsin_voice_extra *extra = tocsin_voices_edit(voices, voice);
    *extra = saved->extra;
    extra->fade_out_seconds = fade_out_seconds;
    if (state->is_virtual) {
        tocsin_voices_delist(voices, voice);
        voice->is_virtual = true;
        tocsin_voices_enlist(voices, voice);
        tocsin_samples_set_virtual(voices->assets, voice->source, true);
    }
    /* Until the pass is finished, this holds its place in the list that it was saved from. */
    voice->placement_index = state->list_index;
    voice->path = (tocsin_path){.pitch = 1};
    voice->silenced = state->silenced;
    voice->reason = state->reason;
    voice->has_begun = state->has_begun;
    voice->is_replaced = state->is_replaced;
    voice->is_follower = state->is_follower;
    voice->due_frame = state->due_frame;
    voice->stop_frame = state->stop_frame;
    voice->stop_fade_frames = state->stop_fade_frames;
}

void tocsin_voices_resume(tocsin_voices_pass *pass, tocsin_voice_state *voice, const tocsin_saved_voice *saved) {
    tocsin_voices *voices = pass->voices;
    const tocsin_checkpoint *point = &saved->checkpoint;
    take_values(voices, voice, saved);
    if (!saved->has_checkpoint)
        return;
    /* One that is being replaced may be on the way that its sound is leaving. */
    if (voice->is_replaced && saved->state.bus) {
        voice->bus = saved->state.bus;
        voice->is_panned = saved->state.is_panned;
    }
    if (voice->bus != saved->state.bus)
        pass->rerouted.items[pass->rerouted.count++] = voice;
    if (point->has_placement && point->placement.has_filters)
        tocsin_shape_make_filters(voices, voice);
    tocsin_resumption *resumption = tocsin_slab_take(voices->context, &voices->resumptions, sizeof *resumption);
    resumption->checkpoint = *point;
    tocsin_voices_edit(voices, voice)->resumption = resumption;
    voice->placed_pitch = saved->state.placed_pitch;
    voices->pending.count--;
    tocsin_dispatch_resumption(voices, voice);
    if (!point->started)
        return;
    tocsin_voice_set_phase(voice, TOCSIN_VOICE_STARTED);
    voice->has_begun = true;
    voice->started_frame = TOCSIN_MIN(saved->state.started_frame, voices->time->now);
}

/* ---- Commands ---- */

/* NULL unless the command is for a voice that will go on from a checkpoint. Any other is told afresh at its start. */
static const tocsin_voice_state *find_commanded(const tocsin_voices_pass *pass, const tocsin_command *command) {
    if (!tocsin_command_is_for_voice(command))
        return NULL;
    const tocsin_voice *mixed = command->on.voice;
    const tocsin_voice_id id = {mixed->page->number * TOCSIN_PAGE_VOICES + mixed->index, command->serial};
    const tocsin_voice_state *voice = tocsin_voices_find(pass->voices, id);
    return voice && tocsin_capture_has(pass->capture, voice) ? voice : NULL;
}

static void transfer_command(tocsin_voices_pass *pass, tocsin_command command, int64_t frame) {
    tocsin_archive *archive = pass->archive;
    tocsin_archive_serial(archive, &command.serial);
    tocsin_archive_frame(archive, &frame, TOCSIN_NOW);
    const tocsin_command_kind kind =
        (tocsin_command_kind)tocsin_archive_whole(archive, command.kind, TOCSIN_COMMAND_STOP_AT);
    const uint32_t slot = (uint32_t)tocsin_archive_whole(
        archive, command.slot, kind == TOCSIN_COMMAND_SILENCE ? TOCSIN_MUTED_STARVED - 1 : TOCSIN_GAIN_EMITTER);
    tocsin_archive_frames(archive, &command.frames);
    if (kind == TOCSIN_COMMAND_STOP_AT) {
        tocsin_archive_double(archive, &command.value, archive->version >= 2 ? INFINITY : 0);
    } else {
        const bool is_pitch = kind == TOCSIN_COMMAND_PITCH;
        float value = (float)command.value;
        tocsin_archive_float(archive, &value, 1, is_pitch ? TOCSIN_LEAST_SAVED_PITCH : 0,
                             is_pitch ? TOCSIN_MOST_SAVED_PITCH : TOCSIN_MOST_GAIN);
        command.value = value;
    }
    const tocsin_voice_state *voice = tocsin_map_get_id(&pass->by_serial, command.serial);
    if (voice)
        tocsin_archive_note_memory(
            archive, tocsin_voices_command(pass->voices, voice, kind, slot, command.value, command.frames, frame));
}

static void transfer_commands(tocsin_voices_pass *pass) {
    tocsin_archive *archive = pass->archive;
    tocsin_due_commands due = {0};
    if (tocsin_archive_is_writing(archive))
        tocsin_archive_note_memory(archive, tocsin_outbox_list_due(pass->voices->outbox, pass->capture->taken->frame,
                                                                   pass->capture->taken->batch_serial, &due));
    for (size_t i = 0;; i++) {
        while (i < due.count && !find_commanded(pass, due.items[i].command))
            i++;
        if (!tocsin_archive_flag(archive, i < due.count))
            break;
        transfer_command(pass, i < due.count ? *due.items[i].command : (tocsin_command){0},
                         i < due.count ? due.items[i].frame : 0);
    }
    tocsin_free(archive->context, due.items);
}

/* ---- The whole ---- */

void tocsin_voices_begin_pass(const tocsin_voices_pass *pass) {
    if (tocsin_archive_applies(pass->archive))
        pass->voices->serial = pass->archive->serial;
}

tocsin_voice_id tocsin_voices_restored_id(const tocsin_voices_pass *pass, tocsin_voice_id id) {
    const tocsin_voice_state *voice = tocsin_map_get_id(&pass->by_serial, id.serial);
    return (tocsin_voice_id){voice ? voice->slot : 0, id.serial};
}

/* Only a state that has been tampered with has voices that lead one another in a circle. */
static void cut_endless_chain(const tocsin_voices *voices, tocsin_voice_state *voice) {
    const tocsin_voice_state *leader = voice;
    for (size_t i = 0; leader && i < MOST_CHAINED_LEADERS; i++)
        leader = tocsin_voices_find(voices,
                                    leader->extra->keeps_time ? leader->extra->replaced : leader->extra->timing.leader);
    if (!leader)
        return;
    tocsin_voice_extra *extra = tocsin_voices_edit(voices, voice);
    extra->keeps_time = false;
    extra->timing.leader = (tocsin_voice_id){0};
}

static void link_restored(const tocsin_voices_pass *pass) {
    const tocsin_map *map = &pass->by_serial;
    for (size_t i = 0; i < map->capacity; i++) {
        tocsin_voice_state *voice = map->slots[i].value;
        if (!voice)
            continue;
        tocsin_voice_extra *extra = tocsin_voices_edit(pass->voices, voice);
        extra->timing.leader = tocsin_voices_restored_id(pass, extra->timing.leader);
        const bool is_older = (int32_t)(extra->replaced.serial - voice->serial) < 0;
        extra->replaced = is_older ? tocsin_voices_restored_id(pass, extra->replaced) : (tocsin_voice_id){0};
    }
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].value)
            cut_endless_chain(pass->voices, map->slots[i].value);
}

static int compare_places(const void *first, const void *second) {
    const tocsin_voice_state *a = *(tocsin_voice_state *const *)first, *b = *(tocsin_voice_state *const *)second;
    if (a->placement_index != b->placement_index)
        return a->placement_index < b->placement_index ? -1 : 1;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

/* The order decides which virtual voices an update looks at, and in which order their events come. */
static void settle_list(tocsin_voices_pass *pass, const tocsin_voice_array *list) {
    tocsin_voices *voices = pass->voices;
    if (list->count > 1)
        qsort((void *)list->items, list->count, sizeof(tocsin_voice_state *), compare_places);
    for (size_t i = 0; i < list->count; i++) {
        tocsin_voice_state *voice = list->items[i];
        voice->list_index = (uint32_t)i;
        if (tocsin_voice_is_sent(voice) && tocsin_voices_silence(voices, voice) != voice->silenced)
            tocsin_voices_sync_silence(voices, voice);
    }
}

static int compare_ages(const void *first, const void *second) {
    const int32_t later =
        (int32_t)(((const tocsin_voice_id *)first)->serial - ((const tocsin_voice_id *)second)->serial);
    return (later > 0) - (later < 0);
}

void tocsin_voices_finish_pass(tocsin_voices_pass *pass) {
    tocsin_archive *archive = pass->archive;
    tocsin_voices *voices = pass->voices;
    transfer_commands(pass);
    tocsin_obstruction_transfer(archive, &voices->rays);
    const size_t next_virtual = (size_t)tocsin_archive_whole(archive, voices->next_virtual, TOCSIN_MOST_VOICES);
    float room_threshold = archive->version >= 2 ? voices->room_threshold : TOCSIN_LEAST_ROOM_THRESHOLD;
    if (archive->version >= 2)
        tocsin_archive_float(archive, &room_threshold, TOCSIN_LEAST_ROOM_THRESHOLD, TOCSIN_LEAST_ROOM_THRESHOLD,
                             TOCSIN_MOST_ROOM_THRESHOLD);
    if (tocsin_archive_applies(archive)) {
        voices->room_threshold = room_threshold;
        voices->next_virtual = next_virtual;
        link_restored(pass);
        settle_list(pass, &voices->mixed);
        settle_list(pass, &voices->virtuals);
        for (size_t i = 0; i < pass->rerouted.count; i++)
            tocsin_voices_sync_pitch(voices, pass->rerouted.items[i]);
        if (voices->pending.count > 1)
            qsort(voices->pending.items, voices->pending.count, sizeof(tocsin_voice_id), compare_ages);
    }
    tocsin_map_free(voices->context, &pass->by_serial);
    TOCSIN_ARRAY_FREE(voices->context, pass->rerouted);
}
