#include "engine/sounds/stop.h"

#include "base/bits.h"
#include "engine/sounds/endings.h"
#include "engine/sounds/picks.h"
#include "engine/sounds/queries.h"
#include "engine/sounds/scopes.h"

static bool is_in_looping_list(const tocsin_instance *instance) {
    const tocsin_plan *plan = instance->plan;
    return (plan->is_playlist && plan->properties->looping) ||
           (plan->is_in_track && is_in_looping_list(instance->parent));
}

static TOCSIN_ALWAYS_INLINE bool covers_pick(const tocsin_stop_request *request, const tocsin_sound_state *sound,
                                             const tocsin_pick *pick) {
    if (request->only_loops) {
        const bool is_trigger = pick->role == TOCSIN_ROLE_REPEAT && pick->voice.properties->finishes;
        if (!pick->voice.properties->looping && !is_in_looping_list(pick->instance) && !sound->is_pushed && !is_trigger)
            return false;
    }
    return (!request->instance || tocsin_instance_is_within(pick->instance, request->instance)) &&
           (!request->bus || tocsin_bus_is_under(pick->voice.bus, request->bus));
}

static TOCSIN_ALWAYS_INLINE bool covers_instance(const tocsin_stop_request *request, const tocsin_sound_state *sound,
                                                 const tocsin_instance *instance) {
    if (!tocsin_instance_is_within(instance, request->instance))
        return false;
    if ((!request->bus || tocsin_bus_is_under(instance->plan->bus, request->bus)) &&
        (!request->only_loops || instance->goes_on || instance->plan->properties->looping))
        return true;
    TOCSIN_EACH_PICK (const tocsin_pick, pick, sound)
        if (pick->instance == instance && covers_pick(request, sound, pick))
            return true;
    return false;
}

void tocsin_sound_owe_stop_sound(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                                 tocsin_voice_timing timing, int64_t due_frame) {
    (void)TOCSIN_PUSH(sounds->context, sounds->owed_stop_sounds,
                      (tocsin_owed_stop_sound){sound, instance, timing, due_frame});
}

/* A limit needs its room, and a fade time says how soon the game wants silence. */
static inline bool lets_finish(const tocsin_stop_request *request) {
    return request->reason == TOCSIN_REASON_STOPPED && !request->fade_frames && !request->instance;
}

/* For a sound that was stopped before any of it could be heard. */
static bool will_be_heard(const tocsin_sounds *sounds, const tocsin_sound_state *sound,
                          const tocsin_instance *instance) {
    TOCSIN_EACH_PICK (const tocsin_pick, pick, sound)
        if (pick->ending && tocsin_pick_is_active(sounds, pick) && tocsin_instance_is_within(pick->instance, instance))
            return true;
    return false;
}

static TOCSIN_ALWAYS_INLINE bool calls_for_stop_sound(const tocsin_sounds *sounds, const tocsin_sound_state *sound,
                                                      const tocsin_instance *instance,
                                                      const tocsin_stop_request *request) {
    if (request->skips_stop_sound)
        return false;
    /* A stop that is to come can count only on a loop to be sounding still. */
    if (request->frame > sounds->time->now)
        return tocsin_instance_is_endless(sound, instance) && instance->frame < request->frame;
    /* No game resumes a sound that it has stopped, so its stop sound would wait for ever. */
    return (instance->is_heard || will_be_heard(sounds, sound, instance)) &&
           !(sound->group.extra && sound->group.extra->controls.paused);
}

static TOCSIN_ALWAYS_INLINE void stop_instance(tocsin_sounds *sounds, tocsin_sound_state *sound,
                                               tocsin_instance *instance, const tocsin_stop_request *request,
                                               bool is_past_point) {
    const bool is_now = request->frame <= sounds->time->now;
    if (instance->plan->has_stop_sound && !is_past_point && calls_for_stop_sound(sounds, sound, instance, request))
        tocsin_sound_owe_stop_sound(
            sounds, sound, instance,
            (tocsin_voice_timing){.frame = is_now ? TOCSIN_NOW : request->frame, .is_never_held = true},
            request->frame);
    instance->stop_frame = request->frame;
    instance->stop_fade_frames = (uint32_t)TOCSIN_MIN(request->fade_frames, UINT32_MAX);
    instance->stop_reason = (uint8_t)request->reason;
    if (!instance->parent && !tocsin_sound_is_heard(sound)) {
        sound->reason = (uint8_t)request->reason;
        if (is_now)
            tocsin_sound_release(sound);
    }
    if (!is_now)
        return;
    if (instance->extra && !tocsin_instance_plays_out(sound, instance, request->frame))
        tocsin_scopes_leave_slots(instance->extra);
    instance->goes_on = false;
    if (!instance->holds)
        tocsin_sound_unsettle(sounds, sound);
}

/* What is locked to music stops with it. */
static void stop_mix_ins(tocsin_sounds *sounds, const tocsin_sound_state *sound, tocsin_stop_request whole) {
    for (tocsin_voice_group *follower = NULL; (follower = tocsin_group_next_follower(&sound->group, follower));)
        if (tocsin_group_is_locked(follower))
            tocsin_sound_stop(sounds, tocsin_sound_of(follower), &whole);
}

static TOCSIN_ALWAYS_INLINE void stop(tocsin_sounds *sounds, tocsin_sound_state *sound,
                                      const tocsin_stop_request *request) {
    /* A stop at an earlier point has called for the stop sounds already. The voices say where that is, until they stop.
     */
    const bool is_past_point = sound->extra && tocsin_stop_point_frame(sounds, sound) <= request->frame;
    bool stops_lead = false;
    TOCSIN_EACH_PICK (tocsin_pick, pick, sound) {
        if (!covers_pick(request, sound, pick))
            continue;
        if (pick->voice.properties->finishes && lets_finish(request) && tocsin_pick_spare(sounds, pick)) {
            tocsin_ending_follow(sounds, pick, TOCSIN_MIN(request->frame, pick->instance->stop_frame));
            continue;
        }
        stops_lead |= sound->group.extra && pick->is_lead;
        tocsin_pick_stop(sounds, pick, request->frame, request->fade_frames, request->reason);
    }
    TOCSIN_EACH_INSTANCE (tocsin_instance, instance, sound)
        if (request->frame < instance->stop_frame && covers_instance(request, sound, instance))
            stop_instance(sounds, sound, instance, request, is_past_point);
    if (stops_lead)
        stop_mix_ins(sounds, sound,
                     (tocsin_stop_request){.frame = request->frame,
                                           .fade_frames = request->fade_frames,
                                           .reason = request->reason,
                                           .skips_stop_sound = request->skips_stop_sound});
}

void tocsin_sound_stop(tocsin_sounds *sounds, tocsin_sound_state *sound, const tocsin_stop_request *request) {
    stop(sounds, sound, request);
}

void tocsin_sound_stop_whole(tocsin_sounds *sounds, tocsin_sound_state *sound, int64_t frame, int64_t fade_frames) {
    stop(sounds, sound,
         &(tocsin_stop_request){.frame = frame, .fade_frames = fade_frames, .reason = TOCSIN_REASON_STOPPED});
}

/* ---- Stops that wait for sounds to come ---- */

bool tocsin_wide_stops_add(tocsin_sounds *sounds, const tocsin_stop_request *request, uint64_t emitter_id) {
    if (!sounds->wide_stops.count || request->frame < sounds->next_wide_stop_frame)
        sounds->next_wide_stop_frame = request->frame;
    return TOCSIN_PUSH(sounds->context, sounds->wide_stops, (tocsin_wide_stop){*request, emitter_id});
}

void tocsin_wide_stops_apply(tocsin_sounds *sounds, tocsin_sound_state *sound) {
    for (size_t i = 0; i < sounds->wide_stops.count; i++) {
        const tocsin_wide_stop *stop = &sounds->wide_stops.items[i];
        if (sound->root.frame < stop->request.frame && (stop->request.bus || stop->emitter_id == sound->emitter_id))
            tocsin_sound_stop(sounds, sound, &stop->request);
    }
}

void tocsin_wide_stops_prune(tocsin_sounds *sounds) {
    if (!sounds->wide_stops.count || sounds->next_wide_stop_frame > sounds->time->now)
        return;
    size_t kept = 0;
    sounds->next_wide_stop_frame = TOCSIN_NEVER;
    for (size_t i = 0; i < sounds->wide_stops.count; i++) {
        const tocsin_wide_stop stop = sounds->wide_stops.items[i];
        if (stop.request.frame <= sounds->time->now)
            continue;
        sounds->wide_stops.items[kept++] = stop;
        sounds->next_wide_stop_frame = TOCSIN_MIN(sounds->next_wide_stop_frame, stop.request.frame);
    }
    sounds->wide_stops.count = kept;
}
