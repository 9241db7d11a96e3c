#include "engine/sounds/limits.h"

#include "engine/sounds/counts.h"
#include "engine/sounds/present.h"
#include "engine/sounds/queries.h"
#include "engine/sounds/records.h"
#include "engine/sounds/scopes.h"
#include "engine/sounds/stop.h"
#include "engine/sounds/timers.h"
#include "engine/voices/controls.h"

#define BURST_SECONDS 0.02

enum {
    MOST_QUEUED = 1024
};

static int32_t priority_of(const tocsin_sounds *sounds, const tocsin_instance_extra *extra) {
    const tocsin_properties *properties = extra->instance->plan->properties;
    tocsin_own_properties room;
    return tocsin_curves_of(properties->curves, TOCSIN_KEY_PRIORITY)
               ? tocsin_properties_now(sounds, extra->sound, properties, &room)->priority
               : properties->priority;
}

/* Whether `own` is of the stop sound of `other`, which stops at a point of its music and so has no frame for that. */
static bool follows_stop_of(const tocsin_instance_extra *own, const tocsin_instance *other) {
    return own->instance->role == TOCSIN_ROLE_STOP && other->role != TOCSIN_ROLE_STOP && own->sound->extra &&
           own->sound->extra->stop_point.is_set && tocsin_instance_is_within(own->instance, other);
}

/* False if it is full and there is none to replace. */
static bool find_room(const tocsin_sounds *sounds, const tocsin_instance_extra *own, tocsin_limit_kind kind,
                      uint32_t limit, tocsin_limit_claim *claim) {
    const tocsin_when_full when_full = own->instance->plan->properties->when_full;
    tocsin_scope *scope = claim->scopes[kind];
    const bool queues = when_full == TOCSIN_FULL_QUEUE;
    const bool is_behind =
        queues && scope->queue_count && !(own->sound->extra && own->sound->extra->queued_at == scope);
    if (scope->slot_count < limit && !is_behind)
        return true;
    uint32_t count = 0;
    tocsin_instance_extra *least = NULL;
    int32_t least_priority = 0;
    TOCSIN_EACH (const tocsin_limit_slot, slot, link, &scope->slots) {
        tocsin_instance_extra *other = slot->owner;
        const bool has_stopped = other->instance->stop_frame <= own->instance->frame &&
                                 !tocsin_instance_plays_out(other->sound, other->instance, own->instance->frame);
        if (has_stopped || other->sound->is_yielding || follows_stop_of(own, other->instance) ||
            other == claim->victims[TOCSIN_LIMIT_GROUP] || other == claim->victims[TOCSIN_LIMIT_BURST])
            continue;
        count++;
        const int32_t priority = priority_of(sounds, other);
        if (!least || priority < least_priority) {
            least = other;
            least_priority = priority;
        }
    }
    if (count < limit && !is_behind)
        return true;
    claim->queue = queues ? scope : NULL;
    /* Kept loops ask again at each frame, so equals would replace one another for ever. */
    const bool is_kept = own->sound->extra && own->sound->extra->kept.key;
    if (!least || when_full != TOCSIN_FULL_REPLACE || least_priority + is_kept > priority_of(sounds, own))
        return false;
    claim->victims[kind] = least;
    return true;
}

/* Of the plays in a burst the loudest are kept, as far as the others have not yet been heard. */
static bool find_room_in_burst(const tocsin_sounds *sounds, tocsin_instance_extra *own,
                               const tocsin_properties *properties, tocsin_limit_claim *claim) {
    const tocsin_scope *scope = claim->scopes[TOCSIN_LIMIT_BURST];
    const int64_t frame = own->instance->frame, frames = tocsin_time_frames(sounds->time, BURST_SECONDS);
    tocsin_path path;
    tocsin_hear(sounds->space, properties, own->sound->group.emitter, &path);
    own->loudness = path.gain * own->gain * tocsin_group_gain(&own->sound->group);
    uint32_t count = 0;
    tocsin_instance_extra *quietest = NULL;
    for (tocsin_link *link = scope->slots.previous; link != &scope->slots; link = link->previous) {
        tocsin_instance_extra *other = ((tocsin_limit_slot *)((char *)link - offsetof(tocsin_limit_slot, link)))->owner;
        if (other->instance->frame <= frame - frames)
            break;
        if (other->instance->frame >= frame + frames || other->sound->is_yielding)
            continue;
        count++;
        if (!other->instance->is_heard && (!quietest || other->loudness < quietest->loudness))
            quietest = other;
    }
    if (count >= properties->burst && quietest && quietest->loudness < own->loudness)
        claim->victims[TOCSIN_LIMIT_BURST] = quietest;
    return count < properties->burst || claim->victims[TOCSIN_LIMIT_BURST];
}

static tocsin_scope *scope_of(tocsin_sounds *sounds, const tocsin_sound_state *sound, uint64_t key, bool per_emitter) {
    return tocsin_scope_get(sounds, key, per_emitter ? sound->group.emitter : NULL);
}

tocsin_reason tocsin_limits_ask(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                                tocsin_limit_claim *claim) {
    tocsin_own_properties room;
    const tocsin_properties *properties = tocsin_properties_now(sounds, sound, instance->plan->properties, &room);
    const tocsin_channel *channel = properties->channel;
    const uint64_t id = instance->plan->group->id;
    const bool per_emitter = properties->limit_per_emitter;
    tocsin_scope **scopes = claim->scopes;
    tocsin_clear(claim, sizeof *claim);
    tocsin_instance_extra *own = tocsin_instance_edit(sounds, sound, instance);
    if (!own)
        return TOCSIN_REASON_MEMORY;
    scopes[TOCSIN_LIMIT_COUNT] = tocsin_counts_scope(sounds, id);
    /* An earlier play's cooldown holds, even if a curve gives this one none. */
    if (instance->plan->properties->cooldown_seconds.high > 0) {
        if (!(claim->cooldown = scope_of(sounds, sound, id + TOCSIN_SCOPE_COOLDOWN, per_emitter)))
            return TOCSIN_REASON_MEMORY;
        if (instance->frame >= claim->cooldown->played_frame && instance->frame < claim->cooldown->due_frame)
            return TOCSIN_REASON_COOLDOWN;
    }
    if (properties->burst) {
        /* A loop that is dropped is never heard, so the torches of a level may all be lit at once. */
        if (!(scopes[TOCSIN_LIMIT_BURST] = scope_of(sounds, sound, id + TOCSIN_LIMIT_BURST, properties->looping)))
            return TOCSIN_REASON_MEMORY;
        if (!find_room_in_burst(sounds, own, properties, claim))
            return TOCSIN_REASON_BURST;
    }
    if (properties->limit) {
        if (!(scopes[TOCSIN_LIMIT_GROUP] = scope_of(sounds, sound, id + TOCSIN_LIMIT_GROUP, per_emitter)))
            return TOCSIN_REASON_MEMORY;
        if (!find_room(sounds, own, TOCSIN_LIMIT_GROUP, properties->limit, claim))
            return TOCSIN_REASON_LIMIT;
    }
    if (channel) {
        if (!(scopes[TOCSIN_LIMIT_CHANNEL] =
                  scope_of(sounds, sound, channel->id + TOCSIN_LIMIT_CHANNEL, channel->per_emitter)))
            return TOCSIN_REASON_MEMORY;
        if (!find_room(sounds, own, TOCSIN_LIMIT_CHANNEL, channel->limit, claim))
            return TOCSIN_REASON_CHANNEL;
    }
    return TOCSIN_REASON_NONE;
}

void tocsin_limits_take(tocsin_sounds *sounds, tocsin_instance *instance, const tocsin_limit_claim *claim) {
    static const tocsin_reason reasons[TOCSIN_LIMIT_KINDS] = {TOCSIN_REASON_LIMIT, TOCSIN_REASON_CHANNEL,
                                                              TOCSIN_REASON_BURST};
    const int64_t now = sounds->time->now;
    if (claim->cooldown) {
        tocsin_own_properties room;
        const tocsin_properties *properties =
            tocsin_properties_now(sounds, instance->extra->sound, instance->plan->properties, &room);
        const float seconds = tocsin_draw(sounds, properties->cooldown_seconds);
        claim->cooldown->played_frame = instance->frame;
        claim->cooldown->due_frame = instance->frame + tocsin_time_frames(sounds->time, seconds);
    }
    for (size_t kind = 0; kind < TOCSIN_LIMIT_KINDS; kind++)
        if (claim->scopes[kind])
            tocsin_scope_take_slot(claim->scopes[kind], instance->extra, (tocsin_limit_kind)kind);
    for (size_t kind = 0; kind < TOCSIN_LIMIT_KINDS; kind++) {
        tocsin_instance_extra *victim = claim->victims[kind];
        if (!victim)
            continue;
        const tocsin_stop_request request = {.frame =
                                                 kind == TOCSIN_LIMIT_BURST ? now : TOCSIN_MAX(instance->frame, now),
                                             .reason = reasons[kind],
                                             .instance = victim->instance};
        tocsin_sound_stop(sounds, victim->sound, &request);
        tocsin_scopes_leave_slots(victim);
    }
}

bool tocsin_limits_queue(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_scope *scope, double offset_seconds) {
    tocsin_sound_extra *extra = tocsin_sound_edit(sounds, sound);
    if (!extra || (extra->queued_at != scope && scope->queue_count >= MOST_QUEUED))
        return false;
    if (extra->queued_at != scope) {
        tocsin_scope_leave_queue(extra);
        tocsin_scope_join_queue(sounds, scope, extra);
    }
    if (sound->phase != TOCSIN_SOUND_QUEUED) {
        tocsin_sound_set_phase(sound, TOCSIN_SOUND_QUEUED);
        extra->queued_frame = TOCSIN_MAX(sound->root.frame, sounds->time->now);
        tocsin_own_properties room;
        extra->max_wait_seconds =
            tocsin_properties_now(sounds, sound, sound->root.plan->properties, &room)->max_wait_seconds;
    }
    extra->offset_seconds = offset_seconds;
    /* So that its wait is told of pauses. */
    if (sound->root.plan->properties->max_wait_seconds >= 0)
        tocsin_sound_tend(sounds, sound);
    return true;
}

void tocsin_limits_drop_overdue(tocsin_sounds *sounds, const tocsin_scope *scope) {
    const int64_t now = sounds->time->now;
    TOCSIN_EACH (const tocsin_sound_extra, extra, in_queue, &scope->queue) {
        tocsin_sound_state *sound = extra->sound;
        const tocsin_properties *properties = sound->root.plan->properties;
        const float seconds = tocsin_curves_of(properties->curves, TOCSIN_KEY_MAX_WAIT) ? extra->max_wait_seconds
                                                                                        : properties->max_wait_seconds;
        if (seconds < 0 || !tocsin_sound_tend(sounds, sound))
            continue;
        tocsin_timers_hold(sounds, sound, now);
        if (now - extra->queued_frame >= tocsin_time_frames(sounds->time, seconds))
            tocsin_sound_stop(
                sounds, sound,
                &(tocsin_stop_request){.frame = now, .reason = TOCSIN_REASON_EXPIRED, .skips_stop_sound = true});
    }
}
