#include "engine/sounds/saved.h"

#include "engine/mix/saved.h"
#include "engine/names/saved.h"
#include "engine/sounds/ambience.h"
#include "engine/sounds/saved_instances.h"
#include "engine/sounds/saved_scopes.h"
#include "engine/sounds/scopes.h"
#include "engine/sounds/start.h"
#include "engine/sounds/stop.h"
#include "engine/space/saved.h"
#include "engine/voices/orphans.h"
#include "engine/voices/saved_controls.h"

#include <float.h>

/* ---- Making room ---- */

bool tocsin_sounds_prepare_restore(tocsin_sounds_pass *pass) {
    const tocsin_sounds *sounds = pass->sounds;
    const tocsin_voices *voices = sounds->voices;
    TOCSIN_EACH (tocsin_sound_state, sound, among_sounds, &sounds->live)
        if (sound->is_pushed && sound->group.emitter &&
            !TOCSIN_PUSH(sounds->context, pass->streams, (tocsin_stream_place){sound, sound->group.emitter->position}))
            return false;
    return tocsin_mix_prepare_restore(sounds->mix) &&
           tocsin_outbox_reserve(voices->outbox, voices->mixed.count + voices->virtuals.count, 0);
}

/* Lets go of each emitter whose handle the game holds; or else of each of the others. */
static void release_emitters(tocsin_sounds *sounds, bool those_held) {
    const tocsin_emitters *emitters = &sounds->space->emitters;
    for (size_t i = 0; i < tocsin_pool_size(&emitters->pool); i++) {
        tocsin_emitter_state *emitter = tocsin_emitter_at(emitters, i);
        if (emitter->phase == TOCSIN_EMITTER_FREE || (emitter->phase == TOCSIN_EMITTER_HELD) != those_held)
            continue;
        if (those_held)
            tocsin_emitter_revoke(emitter);
        tocsin_sounds_release_emitter(sounds, emitter);
    }
}

void tocsin_sounds_clear(tocsin_sounds_pass *pass) {
    tocsin_sounds *sounds = pass->sounds;
    /* All the stops are staged first, while there is room for them. */
    TOCSIN_EACH (tocsin_sound_state, sound, among_sounds, &sounds->live)
        if (!sound->is_pushed)
            tocsin_sound_drop_picks(sounds, sound, tocsin_orphans_add);
    tocsin_orphans_take_over_reports(sounds->voices);
    tocsin_link *const lists[] = {&sounds->live, &sounds->ended};
    for (size_t i = 0; i < TOCSIN_COUNT(lists); i++)
        TOCSIN_EACH (tocsin_sound_state, sound, among_sounds, lists[i])
            if (!sound->is_pushed)
                tocsin_sound_discard(sounds, sound);
    TOCSIN_EACH (tocsin_sound_state, stream, among_sounds, &sounds->live) {
        tocsin_emitter_state *emitter = stream->group.emitter;
        TOCSIN_EACH_INSTANCE (const tocsin_instance, instance, stream)
            tocsin_scopes_leave_slots(instance->extra);
        tocsin_group_set_emitter(sounds->voices, &stream->group, NULL);
        if (emitter)
            tocsin_sounds_release_emitter(sounds, emitter);
    }
    release_emitters(sounds, true);
    tocsin_scopes_free(sounds);
    sounds->wide_stops.count = 0;
}

/* A stream whose emitter is not in the state stays where that was. */
static void put_stream_back(tocsin_sounds_pass *pass, const tocsin_stream_place *place) {
    tocsin_sounds *sounds = pass->sounds;
    tocsin_sound_state *stream = place->sound;
    tocsin_emitter_state *emitter = tocsin_emitter_find(&sounds->space->emitters, stream->emitter_id);
    if (emitter && emitter->phase == TOCSIN_EMITTER_HELD) {
        tocsin_emitter_hold(emitter);
    } else {
        emitter = tocsin_emitter_make(&sounds->space->emitters, place->position, TOCSIN_EMITTER_POINT);
        stream->emitter_id = 0;
    }
    if (tocsin_archive_note_memory(pass->archive,
                                   emitter && tocsin_group_set_emitter(sounds->voices, &stream->group, emitter)))
        return;
    stream->emitter_id = 0;
    if (emitter)
        tocsin_sounds_release_emitter(sounds, emitter);
}

/* ---- One sound ---- */

/* In these, `sound` is NULL unless it is being written, or has been made. */

static void transfer_deferred(tocsin_sounds_pass *pass, tocsin_sound_state *sound) {
    tocsin_archive *archive = pass->archive;
    const bool applies = sound && tocsin_archive_applies(archive) && sound->phase > TOCSIN_SOUND_QUEUED;
    tocsin_deferred saved = sound && sound->extra->deferred ? *sound->extra->deferred : (tocsin_deferred){0};
    if ((saved.has_start = tocsin_archive_flag(archive, saved.has_start))) {
        tocsin_timing_transfer(archive, &saved.start.timing);
        tocsin_archive_moment(archive, &saved.start.due_frame);
        tocsin_archive_double(archive, &saved.start.offset_seconds, 0);
        tocsin_archive_float(archive, &saved.start.pitch, 0, TOCSIN_LEAST_PITCH, TOCSIN_MOST_PITCH);
        tocsin_archive_float(archive, &saved.start.fade_in_seconds, 0, 0, TOCSIN_MOST_SECONDS);
    }
    if ((saved.has_seek = tocsin_archive_flag(archive, saved.has_seek))) {
        tocsin_archive_double(archive, &saved.seek_seconds, 0);
        tocsin_archive_moment(archive, &saved.seek_frame);
        saved.seek_bus = tocsin_mix_transfer_bus(archive, pass->sounds->mix, saved.seek_bus);
    }
    if (!applies || (!saved.has_start && !saved.has_seek))
        return;
    tocsin_deferred *deferred = tocsin_sound_defer(pass->sounds, sound);
    if (tocsin_archive_note_memory(
            archive,
            deferred && (!saved.has_start || tocsin_group_set_held(pass->sounds->voices, &sound->group, true))))
        *deferred = saved;
}

static void transfer_kept(tocsin_sounds_pass *pass, tocsin_sound_state *sound) {
    tocsin_archive *archive = pass->archive;
    tocsin_kept_loop kept = sound ? sound->extra->kept : (tocsin_kept_loop){0};
    tocsin_archive_u64(archive, &kept.key);
    if (!kept.key)
        return;
    tocsin_archive_u64(archive, &kept.properties_hash);
    tocsin_archive_float(archive, &kept.gain, 1, 0, TOCSIN_MOST_GAIN);
    tocsin_archive_float(archive, &kept.pitch, 1, TOCSIN_LEAST_PITCH, TOCSIN_MOST_PITCH);
    tocsin_archive_moment(archive, &kept.until_frame);
    tocsin_archive_bool(archive, &kept.is_named);
    if (sound && tocsin_archive_applies(archive))
        tocsin_archive_note_memory(archive, tocsin_sound_keep(pass->sounds, sound, kept));
}

static void transfer_extra(tocsin_sounds_pass *pass, tocsin_sound_state *sound) {
    tocsin_archive *archive = pass->archive;
    if (sound && !tocsin_archive_note_memory(archive, tocsin_sound_edit(pass->sounds, sound) != NULL))
        sound = NULL;
    tocsin_sound_extra unused = {0}, *extra = sound ? sound->extra : &unused;
    tocsin_archive_u64(archive, &extra->user_value);
    extra->actor_id = tocsin_names_transfer_name(archive, pass->sounds->names, extra->actor_id);
    tocsin_archive_frames(archive, &extra->paused_frames);
    tocsin_archive_double(archive, &extra->offset_seconds, 0);
    tocsin_archive_double(archive, &extra->intro_seconds, 0);
    if (archive->version >= 2) {
        tocsin_archive_bool(archive, &extra->has_endings_due);
        if ((extra->has_offset_part = tocsin_archive_flag(archive, extra->has_offset_part)))
            tocsin_archive_float(archive, &extra->offset_part, 0, 0, 1);
        if (tocsin_archive_flag(archive, sound && sound->phase == TOCSIN_SOUND_QUEUED)) {
            tocsin_archive_moment(archive, &extra->queued_frame);
            tocsin_archive_float(archive, &extra->max_wait_seconds, -1, -1, TOCSIN_MOST_SECONDS);
        }
    }
    if (archive->version >= 2)
        tocsin_archive_bool(archive, &extra->is_stinger);
    tocsin_stop_point *point = &extra->stop_point;
    if ((point->is_set = tocsin_archive_flag(archive, point->is_set))) {
        tocsin_archive_serial(archive, &point->family);
        tocsin_archive_frame(archive, &point->frame, 0);
        tocsin_archive_frames(archive, &point->fade_frames);
    }
    transfer_kept(pass, sound);
    transfer_deferred(pass, sound);
}

/* What a sound is made from. */
typedef struct origin {
    uint64_t id;
    tocsin_sound_request request;
    uint32_t name_id;
    uint8_t phase;
    bool is_music, is_playlist, is_at_emitter;
} origin;

static void transfer_origin(tocsin_sounds_pass *pass, const tocsin_sound_state *sound, origin *saved) {
    tocsin_archive *archive = pass->archive;
    tocsin_names *names = pass->sounds->names;
    tocsin_sound_request *request = &saved->request;
    const bool is_live = sound && sound->phase != TOCSIN_SOUND_ENDED;
    *saved = sound ? (origin){.id = sound->id, .name_id = sound->root.name_id, .phase = sound->phase} : (origin){0};
    tocsin_archive_handle(archive, &saved->id);
    tocsin_archive_u8(archive, &saved->phase, TOCSIN_SOUND_ENDED);
    tocsin_archive_require(archive, tocsin_handle_is_of(saved->id, TOCSIN_POOL_SOUNDS) && saved->phase);
    saved->name_id = tocsin_names_transfer_name(archive, names, saved->name_id);
    saved->is_music = tocsin_archive_flag(archive, is_live && sound->is_music);
    saved->is_playlist = tocsin_archive_flag(archive, is_live && sound->root.plan->is_playlist);
    saved->is_at_emitter = tocsin_archive_flag(archive, is_live && sound->emitter_id);
    request->properties_id = tocsin_names_transfer_properties(archive, names, is_live ? sound->properties_id : 0);
    request->conditions_id = tocsin_names_transfer_conditions(archive, names, is_live ? sound->conditions_id : 0);
    request->emitter =
        tocsin_space_transfer_emitter(archive, pass->sounds->space, is_live ? sound->group.emitter : NULL);
    request->gain = is_live ? sound->group.gain : 1;
    request->pitch = is_live ? sound->group.pitch : 1;
    tocsin_archive_float(archive, &request->gain, 1, 0, TOCSIN_MOST_GAIN);
    tocsin_archive_float(archive, &request->pitch, 1, TOCSIN_LEAST_PITCH, TOCSIN_MOST_PITCH);
}

/* One that has ended, or whose group is gone, has a group of no layers. */
static tocsin_plan *find_plan(tocsin_sounds_pass *pass, const origin *saved) {
    tocsin_plans *plans = &pass->sounds->plans;
    if (saved->phase == TOCSIN_SOUND_ENDED || !saved->name_id)
        return &plans->gone_plan;
    tocsin_reason reason = TOCSIN_REASON_NONE;
    tocsin_plan *plan = tocsin_plans_get(
        plans, (tocsin_plan_key){saved->name_id, saved->request.properties_id, saved->is_music}, &reason);
    if (plan && plan->is_playlist == saved->is_playlist)
        return plan;
    if (tocsin_archive_note_memory(pass->archive, plan || reason != TOCSIN_REASON_MEMORY))
        tocsin_warn_of_gone(pass, saved->name_id, false);
    return &plans->gone_plan;
}

static bool is_spare(const void *sound) {
    return ((const tocsin_sound_state *)sound)->phase == TOCSIN_SOUND_FREE;
}

/* NULL if there is no memory, or if the state has used its place already. */
static tocsin_sound_state *make_again(tocsin_sounds_pass *pass, origin *saved) {
    tocsin_sounds *sounds = pass->sounds;
    const uint32_t index = (uint32_t)saved->id;
    if (index < tocsin_pool_size(&sounds->pool) &&
        !is_spare(tocsin_pool_at(&sounds->pool, index, sizeof(tocsin_sound_state))))
        return NULL;
    tocsin_plan *plan = saved->request.plan = find_plan(pass, saved);
    tocsin_sound_state *sound = tocsin_pool_offer(sounds->context, &sounds->pool, saved->id, sizeof *sound)
                                    ? tocsin_sounds_make(sounds, &saved->request)
                                    : NULL;
    if (!tocsin_archive_note_memory(pass->archive, sound != NULL) || !sound)
        return NULL;
    const tocsin_emitter_state *emitter = sound->group.emitter;
    sound->emitter_id = emitter && saved->is_at_emitter ? tocsin_handle_unrevoked(emitter->id) : 0;
    if (plan == &sounds->plans.gone_plan)
        sound->root.name_id = saved->name_id;
    if (saved->phase > TOCSIN_SOUND_QUEUED || plan == &sounds->plans.gone_plan)
        tocsin_sound_set_phase(sound, TOCSIN_SOUND_PENDING);
    if (saved->phase > TOCSIN_SOUND_PENDING)
        tocsin_sound_set_phase(sound, TOCSIN_SOUND_PLAYING);
    return sound;
}

static void transfer_sound(tocsin_sounds_pass *pass, tocsin_sound_state *sound) {
    tocsin_archive *archive = pass->archive;
    tocsin_sounds *sounds = pass->sounds;
    origin saved;
    transfer_origin(pass, sound, &saved);
    if (tocsin_archive_applies(archive))
        sound = make_again(pass, &saved);
    int64_t frames[] = {sound ? sound->end_frame : 0, sound ? sound->last_event_frame : 0};
    uint8_t reasons[] = {sound ? sound->reason : 0, sound ? sound->drop_reason : 0};
    for (size_t i = 0; i < 2; i++) {
        tocsin_archive_frame(archive, &frames[i], 0);
        tocsin_archive_u8(archive, &reasons[i], TOCSIN_REASON_INVALID);
    }
    const bool has_later_events = tocsin_archive_flag(archive, sound && sound->has_later_events);
    const bool applies = sound && tocsin_archive_applies(archive);
    if (applies) {
        const bool is_gone = sound->root.plan == &sounds->plans.gone_plan && saved.phase != TOCSIN_SOUND_ENDED;
        sound->end_frame = is_gone ? archive->now : TOCSIN_MAX(frames[0], 0);
        sound->last_event_frame = frames[1];
        sound->reason = is_gone ? TOCSIN_REASON_UNLOADED : reasons[0];
        sound->drop_reason = reasons[1];
        sound->has_later_events = has_later_events;
    }
    if (tocsin_archive_flag(archive, sound && sound->extra))
        transfer_extra(pass, sound);
    if (saved.phase == TOCSIN_SOUND_ENDED) {
        if (applies)
            tocsin_sound_end_quietly(sounds, sound);
        return;
    }
    tocsin_group_controls_transfer(archive, sounds->voices, sound ? &sound->group : NULL);
    tocsin_instances_transfer(pass, sound);
    if (applies)
        tocsin_sound_unsettle(sounds, sound);
}

/* ---- Between sounds ---- */

static void transfer_follower(tocsin_sounds_pass *pass, const tocsin_voice_group *written) {
    tocsin_sound_state *follower = tocsin_sounds_transfer_handle(pass, tocsin_sound_of(written));
    tocsin_sound_state *leader =
        tocsin_sounds_transfer_handle(pass, written ? tocsin_sound_of(written->extra->leader) : NULL);
    tocsin_bus_state *bus =
        tocsin_mix_transfer_bus(pass->archive, pass->sounds->mix, written ? written->extra->leader_bus : NULL);
    if (!follower || !leader || follower == leader || tocsin_group_leader(&follower->group) ||
        tocsin_group_leader(&leader->group) || tocsin_group_next_follower(&follower->group, NULL))
        return;
    tocsin_archive_note_memory(pass->archive, tocsin_group_follow(pass->sounds->voices, &follower->group,
                                                                  &leader->group, bus ? bus : leader->root.plan->bus,
                                                                  tocsin_group_is_locked(&follower->group)));
}

static void transfer_tended(tocsin_sounds_pass *pass, const tocsin_sound_extra *written) {
    tocsin_sound_state *sound = tocsin_sounds_transfer_handle(pass, written ? written->sound : NULL);
    int64_t frame = written ? written->tended_frame : 0;
    tocsin_archive_moment(pass->archive, &frame);
    if (!sound || !tocsin_archive_note_memory(pass->archive, tocsin_sound_tend(pass->sounds, sound)))
        return;
    /* Their order is that in which they draw from the generator. */
    tocsin_list_remove(&sound->extra->among_tended);
    tocsin_list_append(&pass->sounds->tended, &sound->extra->among_tended);
    sound->extra->tended_frame = frame;
}

static void transfer_wide_stop(tocsin_sounds_pass *pass, tocsin_wide_stop stop) {
    tocsin_archive *archive = pass->archive;
    tocsin_archive_moment(archive, &stop.request.frame);
    tocsin_archive_frames(archive, &stop.request.fade_frames);
    tocsin_archive_handle(archive, &stop.emitter_id);
    stop.request.bus = tocsin_mix_transfer_bus(archive, pass->sounds->mix, stop.request.bus);
    stop.request.reason = TOCSIN_REASON_STOPPED;
    if (tocsin_archive_applies(archive) && (stop.request.bus || stop.emitter_id) && stop.request.frame > archive->now)
        tocsin_archive_note_memory(archive, tocsin_wide_stops_add(pass->sounds, &stop.request, stop.emitter_id));
}

static void transfer_ties(tocsin_sounds_pass *pass) {
    tocsin_archive *archive = pass->archive;
    const tocsin_sounds *sounds = pass->sounds;
    const bool is_writing = tocsin_archive_is_writing(archive);
    if (is_writing)
        TOCSIN_EACH (const tocsin_sound_state, sound, among_sounds, &sounds->live)
            for (const tocsin_voice_group *group = NULL; (group = tocsin_group_next_follower(&sound->group, group));)
                if (tocsin_archive_flag(archive, true))
                    transfer_follower(pass, group);
    while (tocsin_archive_flag(archive, false))
        transfer_follower(pass, NULL);

    if (is_writing)
        TOCSIN_EACH (const tocsin_sound_extra, extra, among_tended, &sounds->tended)
            if (tocsin_archive_flag(archive, true))
                transfer_tended(pass, extra);
    while (tocsin_archive_flag(archive, false))
        transfer_tended(pass, NULL);

    for (size_t i = 0; is_writing && i < sounds->wide_stops.count && tocsin_archive_flag(archive, true); i++)
        transfer_wide_stop(pass, sounds->wide_stops.items[i]);
    while (tocsin_archive_flag(archive, false))
        transfer_wide_stop(pass, (tocsin_wide_stop){0});
}

/* After the sounds. One whose sound is not in the state starts another. */
static void transfer_ambiences(tocsin_sounds_pass *pass) {
    tocsin_archive *archive = pass->archive;
    tocsin_ambiences *ambiences = &pass->sounds->ambiences;
    const bool is_writing = tocsin_archive_is_writing(archive), applies = tocsin_archive_applies(archive);
    const bool is_off = archive->version >= 2 && tocsin_archive_flag(archive, ambiences->is_off);
    const uint32_t count =
        archive->version >= 2 ? (uint32_t)tocsin_archive_whole(archive, ambiences->count, TOCSIN_MOST_AMBIENCES) : 0;
    for (uint32_t i = 0; i < count; i++) {
        tocsin_ambience saved = is_writing ? ambiences->items[i] : (tocsin_ambience){0};
        tocsin_archive_u64(archive, &saved.room_id);
        tocsin_archive_u64(archive, &saved.group_id);
        tocsin_archive_handle(archive, &saved.sound_id);
        tocsin_archive_moment(archive, &saved.wanted_frame);
        tocsin_archive_moment(archive, &saved.retry_frame);
        tocsin_archive_bool(archive, &saved.is_leaving);
        for (uint32_t k = 0; applies && k < i; k++)
            saved.sound_id = saved.sound_id == ambiences->items[k].sound_id ? 0 : saved.sound_id;
        if (applies)
            ambiences->items[i] = saved;
    }
    if (applies) {
        ambiences->count = count;
        ambiences->busy_frame = archive->now;
        tocsin_ambiences_switch(pass->sounds, !is_off);
    }
}

/* ---- The whole ---- */

static void transfer_sounds(tocsin_sounds_pass *pass) {
    tocsin_archive *archive = pass->archive;
    tocsin_sounds *sounds = pass->sounds;
    uint64_t seed = sounds->seed, random_state = sounds->random.state;
    uint32_t generation = sounds->pool.generation;
    tocsin_archive_u64(archive, &seed);
    tocsin_archive_u64(archive, &random_state);
    tocsin_archive_u32(archive, &generation, UINT32_MAX);
    generation = tocsin_pool_later_generation(&sounds->pool, generation);
    if (tocsin_archive_applies(archive)) {
        sounds->seed = seed;
        sounds->random.state = random_state;
    }
    tocsin_link *const lists[] = {&sounds->live, &sounds->ended};
    for (size_t i = 0; i < TOCSIN_COUNT(lists) && tocsin_archive_is_writing(archive); i++)
        TOCSIN_EACH (tocsin_sound_state, sound, among_sounds, lists[i])
            if (!sound->is_pushed && tocsin_archive_flag(archive, true))
                transfer_sound(pass, sound);
    while (tocsin_archive_flag(archive, false))
        transfer_sound(pass, NULL);
    if (tocsin_archive_applies(archive))
        tocsin_pool_go_on(&sounds->pool, generation, sizeof(tocsin_sound_state), is_spare);
}

/* Before the voices' pass ends, since that takes away the way from a saved voice to its new slot. */
static void link_restored(tocsin_sounds_pass *pass) {
    tocsin_sounds *sounds = pass->sounds;
    release_emitters(sounds, false);
    for (size_t i = 0; i < pass->streams.count; i++)
        put_stream_back(pass, &pass->streams.items[i]);
    TOCSIN_EACH (const tocsin_sound_state, sound, among_sounds, &sounds->live) {
        tocsin_deferred *deferred = sound->extra ? sound->extra->deferred : NULL;
        if (sound->is_pushed)
            tocsin_group_follow_restored(sounds->voices, &sound->group);
        else if (deferred)
            deferred->start.timing.leader = tocsin_voices_restored_id(&pass->voices, deferred->start.timing.leader);
    }
}

void tocsin_sounds_transfer(tocsin_sounds_pass *pass) {
    tocsin_sounds *sounds = pass->sounds;
    const bool applies = tocsin_archive_applies(pass->archive);
    pass->instance_count = 0;
    tocsin_voices_begin_pass(&pass->voices);
    tocsin_wide_controls_transfer(pass->archive, sounds->voices);
    transfer_sounds(pass);
    transfer_ties(pass);
    transfer_ambiences(pass);
    tocsin_scopes_transfer(pass);
    if (applies)
        link_restored(pass);
    tocsin_voices_finish_pass(&pass->voices);
    if (pass->has_left_out)
        tocsin_instances_close_gaps(sounds);
    if (applies)
        tocsin_sounds_settle(sounds);
}

void tocsin_sounds_end_pass(tocsin_sounds_pass *pass) {
    const tocsin_context *context = pass->sounds->context;
    tocsin_map_free(context, &pass->instance_numbers);
    tocsin_map_free(context, &pass->warned);
    TOCSIN_ARRAY_FREE(context, pass->instances);
    TOCSIN_ARRAY_FREE(context, pass->streams);
}
