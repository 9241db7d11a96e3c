#include "engine/sounds/records.h"

#include "engine/sounds/raise.h"
#include "engine/sounds/scopes.h"
#include "engine/sounds/timers.h"

/* ---- Making ---- */

void tocsin_sounds_release_emitter(tocsin_sounds *sounds, tocsin_emitter_state *emitter) {
    if (!tocsin_emitter_release(emitter))
        return;
    if (emitter->phase != TOCSIN_EMITTER_POINT)
        tocsin_changes_forget_emitter(sounds->voices, emitter);
    if (tocsin_emitter_index(emitter) < sounds->emitter_scopes.count)
        tocsin_scopes_forget_emitter(sounds, emitter);
    tocsin_emitter_free(&sounds->space->emitters, emitter);
}

tocsin_sound_extra *tocsin_sound_edit(tocsin_sounds *sounds, tocsin_sound_state *sound) {
    if (sound->extra)
        return sound->extra;
    tocsin_sound_extra *extra = tocsin_slab_take(sounds->context, &sounds->extra_slab, sizeof *extra);
    if (!extra)
        return NULL;
    extra->sound = sound;
    tocsin_list_init(&extra->among_tended);
    tocsin_list_init(&extra->in_queue);
    sound->extra = extra;
    return extra;
}

static bool take_extras(tocsin_sounds *sounds, tocsin_sound_state *sound, const tocsin_sound_request *request) {
    tocsin_sound_extra *extra = tocsin_sound_edit(sounds, sound);
    if (!extra)
        return false;
    extra->actor_id = request->actor_id;
    extra->user_value = request->user_value;
    return true;
}

tocsin_sound_state *tocsin_sounds_make(tocsin_sounds *sounds, const tocsin_sound_request *request) {
    tocsin_plan *plan = request->plan;
    tocsin_pool *pool = plan->group == &sounds->plans.empty_group && plan != &sounds->plans.gone_plan
                            ? &sounds->stream_pool
                            : &sounds->pool;
    tocsin_emitter_state *emitter = request->emitter;
    if (emitter)
        tocsin_emitter_hold(emitter);
    else if (request->position)
        emitter = tocsin_emitter_make(&sounds->space->emitters, *request->position, TOCSIN_EMITTER_POINT);
    tocsin_sound_state *sound =
        (emitter || !request->position) && TOCSIN_RESERVE(sounds->context, sounds->unsettled, sounds->count + 1)
            ? tocsin_pool_take(sounds->context, pool, sizeof *sound)
            : NULL;
    const bool is_open =
        sound && tocsin_group_open(sounds->voices, &sound->group, emitter, request->gain, request->pitch);
    if (!is_open || ((request->actor_id || request->user_value) && !take_extras(sounds, sound, request))) {
        if (is_open)
            tocsin_group_close(sounds->voices, &sound->group);
        if (sound)
            tocsin_pool_give(pool, sound);
        if (emitter)
            tocsin_sounds_release_emitter(sounds, emitter);
        tocsin_fail_memory(sounds->context);
        return NULL;
    }
    tocsin_sound_set_phase(sound, TOCSIN_SOUND_MADE);
    tocsin_list_append(&sounds->live, &sound->among_sounds);
    sounds->count++;
    sound->end_frame = sound->last_event_frame = 0;
    sound->emitter_id = request->emitter ? emitter->id : 0;
    sound->properties_id = request->properties_id;
    sound->conditions_id = request->conditions_id;
    sound->reason = sound->drop_reason = TOCSIN_REASON_NONE;
    sound->is_music = plan->is_music;
    sound->is_pushed = sound->is_yielding = sound->has_later_events = false;
    sound->root = (tocsin_instance){.plan = plan, .stop_frame = TOCSIN_NEVER, .name_id = plan->name_id};
    return sound;
}

void tocsin_sound_release(tocsin_sound_state *sound) {
    if (sound->phase == TOCSIN_SOUND_QUEUED)
        tocsin_scope_leave_queue(sound->extra);
    if (sound->phase <= TOCSIN_SOUND_QUEUED)
        tocsin_sound_set_phase(sound, TOCSIN_SOUND_PENDING);
}

tocsin_instance_extra *tocsin_instance_edit(tocsin_sounds *sounds, tocsin_sound_state *sound,
                                            tocsin_instance *instance) {
    if (instance->extra)
        return instance->extra;
    tocsin_instance_extra *extra = tocsin_slab_take(sounds->context, &sounds->instance_extra_slab, sizeof *extra);
    if (!extra)
        return NULL;
    extra->sound = sound;
    extra->instance = instance;
    extra->gain = extra->pitch = 1;
    instance->extra = extra;
    return extra;
}

bool tocsin_sound_tend(tocsin_sounds *sounds, tocsin_sound_state *sound) {
    tocsin_sound_extra *extra = tocsin_sound_edit(sounds, sound);
    if (extra && tocsin_list_is_empty(&extra->among_tended)) {
        extra->tended_frame = sounds->time->now;
        tocsin_list_append(&sounds->tended, &extra->among_tended);
    }
    return extra != NULL;
}

bool tocsin_sound_keep(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_kept_loop kept) {
    if (!tocsin_sound_tend(sounds, sound) ||
        !tocsin_index_add(sounds->context, &sounds->kept, &sound->extra->among_kept, kept.key))
        return false;
    sound->extra->kept = kept;
    return true;
}

void tocsin_sound_unkeep(tocsin_sounds *sounds, tocsin_sound_state *sound) {
    if (sound->extra->kept.key)
        tocsin_index_remove(&sounds->kept, &sound->extra->among_kept);
    sound->extra->kept.key = 0;
}

bool tocsin_instance_go_on(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance) {
    instance->goes_on = tocsin_instance_edit(sounds, sound, instance) && tocsin_sound_tend(sounds, sound);
    return instance->goes_on;
}

bool tocsin_timers_make(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance) {
    const uint32_t count = instance->plan->layer_count;
    if (!tocsin_instance_go_on(sounds, sound, instance))
        return false;
    TOCSIN_ASSERT(!instance->extra->timers);
    instance->extra->timers = tocsin_allocate(sounds->context, count, sizeof(tocsin_timer));
    instance->goes_on = instance->extra->timers != NULL;
    instance->extra->timer_count = instance->goes_on ? count : 0;
    return instance->goes_on;
}

void tocsin_instance_scale(tocsin_instance *instance) {
    const tocsin_instance *parent = instance->parent;
    tocsin_instance_extra *extra = instance->extra;
    extra->gain = parent->extra ? parent->extra->gain : 1;
    extra->pitch = parent->extra ? parent->extra->pitch : 1;
    if (extra->layer_index == TOCSIN_NO_LAYER)
        return;
    const tocsin_properties *properties = parent->plan->layers[extra->layer_index].layer->properties;
    extra->gain *= tocsin_range_at(properties->gain, extra->draws.gain);
    extra->pitch *= tocsin_range_at(properties->pitch, extra->draws.pitch);
}

tocsin_instance *tocsin_instance_make(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *parent,
                                      tocsin_plan *plan, uint32_t layer_index, tocsin_draws draws) {
    tocsin_instance *instance =
        plan ? tocsin_slab_take(sounds->context, &sounds->instance_slab, sizeof *instance) : NULL;
    if (!instance)
        return NULL;
    if (!tocsin_instance_edit(sounds, sound, instance)) {
        tocsin_slab_give(&sounds->instance_slab, instance);
        return NULL;
    }
    instance->plan = plan;
    instance->parent = parent;
    instance->name_id = plan->name_id;
    instance->role = plan->role;
    /* A stop sound begins where its group stops. */
    const bool outlasts = plan->role == TOCSIN_ROLE_STOP && parent->role != TOCSIN_ROLE_STOP;
    instance->stop_frame = outlasts ? TOCSIN_NEVER : parent->stop_frame;
    instance->stop_fade_frames = parent->stop_fade_frames;
    instance->stop_reason = parent->stop_reason;
    instance->extra->layer_index = layer_index;
    instance->extra->draws = draws;
    tocsin_instance_scale(instance);
    parent->holds++;
    tocsin_instance *last = parent;
    while (last->next)
        last = last->next;
    last->next = instance;
    tocsin_sound_unsettle(sounds, sound);
    return instance;
}

/* ---- Freeing ---- */

static void free_instance_extra(tocsin_sounds *sounds, tocsin_instance *instance) {
    tocsin_instance_extra *extra = instance->extra;
    tocsin_scopes_leave_slots(extra);
    if (extra->timers || extra->picker.played) {
        tocsin_free(sounds->context, extra->timers);
        tocsin_free(sounds->context, extra->picker.played);
    }
    tocsin_slab_give(&sounds->instance_extra_slab, extra);
    instance->extra = NULL;
}

static inline void finish_instance(tocsin_sounds *sounds, const tocsin_sound_state *sound, tocsin_instance *instance) {
    if (instance->plan->has_repeats && instance->is_heard)
        tocsin_timers_note_end(sounds, sound, instance, sound->end_frame);
    if (instance->extra)
        free_instance_extra(sounds, instance);
}

static void free_idle_nested(tocsin_sounds *sounds, tocsin_sound_state *sound) {
    for (tocsin_instance **link = &sound->root.next; *link;) {
        tocsin_instance *instance = *link, *parent = instance->parent;
        if (tocsin_instance_has_work(instance)) {
            link = &instance->next;
            continue;
        }
        *link = instance->next;
        finish_instance(sounds, sound, instance);
        tocsin_slab_give(&sounds->instance_slab, instance);
        parent->holds--;
        /* Its parent came before it, and may now be idle too. */
        link = tocsin_instance_has_work(parent) ? link : &sound->root.next;
    }
}

/* All but its handle, and where it last was. */
static inline void empty_sound(tocsin_sounds *sounds, tocsin_sound_state *sound) {
    tocsin_emitter_state *emitter = sound->group.emitter;
    tocsin_group_close(sounds->voices, &sound->group);
    if (emitter)
        tocsin_sounds_release_emitter(sounds, emitter);
    if (sound->extra) {
        tocsin_list_remove(&sound->extra->among_tended);
        tocsin_sound_unkeep(sounds, sound);
    }
    tocsin_list_remove(&sound->among_sounds);
}

static inline void free_sound(tocsin_sounds *sounds, tocsin_sound_state *sound) {
    if (sound->extra) {
        tocsin_free(sounds->context, sound->extra->deferred);
        tocsin_slab_give(&sounds->extra_slab, sound->extra);
        sound->extra = NULL;
    }
    tocsin_sound_set_phase(sound, TOCSIN_SOUND_FREE);
    sounds->count--;
    tocsin_pool_give(tocsin_handle_kind(sound->id) == TOCSIN_POOL_SOUNDS ? &sounds->pool : &sounds->stream_pool, sound);
}

/* Keeps its handle until its end has been heard. */
static inline void retire_sound(tocsin_sounds *sounds, tocsin_sound_state *sound) {
    empty_sound(sounds, sound);
    tocsin_sound_set_phase(sound, TOCSIN_SOUND_ENDED);
    tocsin_list_append(&sounds->ended, &sound->among_sounds);
}

static inline void end_sound(tocsin_sounds *sounds, tocsin_sound_state *sound) {
    const bool is_heard = tocsin_sound_is_heard(sound);
    /* Its end is its last event, both in time and in the order raised. */
    if (sound->has_later_events) {
        const int64_t last_frame =
            tocsin_events_cancel_after(sounds->events, (tocsin_sound){sound->id}, sounds->time->now);
        sound->last_event_frame = TOCSIN_MAX(sound->last_event_frame, last_frame);
    }
    sound->end_frame = TOCSIN_MAX(sound->end_frame, sound->last_event_frame);
    tocsin_event *event =
        is_heard ? tocsin_raise(sounds, sound, &sound->root, TOCSIN_EVENT_END, sound->end_frame) : NULL;
    if (event)
        event->reason = (tocsin_reason)sound->reason;
    if (!is_heard && !sound->drop_reason)
        tocsin_raise_drop(sounds, sound, &sound->root, 0, sound->reason ? sound->reason : TOCSIN_REASON_NO_FILE);
    if (is_heard) {
        retire_sound(sounds, sound);
        return;
    }
    empty_sound(sounds, sound);
    free_sound(sounds, sound);
}

static inline void settle(tocsin_sounds *sounds, tocsin_sound_state *sound) {
    sound->is_unsettled = false;
    TOCSIN_EACH_PICK (tocsin_pick, pick, sound) {
        if (pick->voice.phase != TOCSIN_VOICE_CANCELLED)
            continue;
        if (!pick->voice.is_replaced && !tocsin_sound_is_heard(sound))
            sound->reason = pick->voice.reason;
        tocsin_pick_free(sounds, sound, pick);
    }
    if (sound->root.next)
        free_idle_nested(sounds, sound);
    if (tocsin_instance_has_work(&sound->root) || sound->phase <= TOCSIN_SOUND_QUEUED)
        return;
    finish_instance(sounds, sound, &sound->root);
    end_sound(sounds, sound);
}

void tocsin_sounds_settle(tocsin_sounds *sounds) {
    for (size_t i = 0; i < sounds->unsettled.count; i++)
        settle(sounds, sounds->unsettled.items[i]);
    sounds->unsettled.count = 0;
}

void tocsin_sounds_expire(tocsin_sounds *sounds, int64_t heard_frame) {
    TOCSIN_EACH (tocsin_sound_state, sound, among_sounds, &sounds->ended) {
        if (sound->end_frame > heard_frame)
            continue;
        tocsin_list_remove(&sound->among_sounds);
        free_sound(sounds, sound);
    }
}

void tocsin_sound_end_quietly(tocsin_sounds *sounds, tocsin_sound_state *sound) {
    retire_sound(sounds, sound);
}

void tocsin_sound_drop_picks(tocsin_sounds *sounds, tocsin_sound_state *sound,
                             void (*remove_voice)(tocsin_voices *voices, tocsin_voice_state *voice)) {
    TOCSIN_EACH_PICK (tocsin_pick, pick, sound) {
        remove_voice(sounds->voices, &pick->voice);
        tocsin_pick_forget(sounds, sound, pick);
    }
}

void tocsin_sound_discard(tocsin_sounds *sounds, tocsin_sound_state *sound) {
    if (sound->phase == TOCSIN_SOUND_ENDED) {
        tocsin_list_remove(&sound->among_sounds);
        free_sound(sounds, sound);
        return;
    }
    for (tocsin_instance *instance = &sound->root, *next = NULL; instance; instance = next) {
        next = instance->next;
        if (instance->extra)
            free_instance_extra(sounds, instance);
        if (instance->parent)
            tocsin_slab_give(&sounds->instance_slab, instance);
    }
    tocsin_sound_release(sound);
    if (tocsin_sound_is_heard(sound))
        tocsin_sound_set_phase(sound, TOCSIN_SOUND_ENDED);
    empty_sound(sounds, sound);
    free_sound(sounds, sound);
}

void tocsin_sounds_abandon(tocsin_sounds *sounds) {
    TOCSIN_EACH (tocsin_sound_state, sound, among_sounds, &sounds->live) {
        tocsin_sound_drop_picks(sounds, sound, tocsin_voices_abandon);
        tocsin_sound_discard(sounds, sound);
    }
    tocsin_sounds_expire(sounds, TOCSIN_NEVER);
}
