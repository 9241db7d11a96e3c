#include "engine/sounds/start.h"

#include "base/bits.h"
#include "engine/sounds/choosing.h"
#include "engine/sounds/joins.h"
#include "engine/sounds/limits.h"
#include "engine/sounds/missing.h"
#include "engine/sounds/playlists.h"
#include "engine/sounds/present.h"
#include "engine/sounds/queries.h"
#include "engine/sounds/raise.h"
#include "engine/sounds/scopes.h"
#include "engine/sounds/stop.h"
#include "engine/sounds/timers.h"

static void start_instance(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                           const tocsin_start *start);

/* ---- Layers ---- */

tocsin_instance *tocsin_start_nested(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *parent,
                                     tocsin_planned_layer *layer, tocsin_start start) {
    const tocsin_properties *properties = layer->layer->properties;
    tocsin_plan *plan = tocsin_plan_nested(&sounds->plans, parent->plan, layer);
    tocsin_instance *instance =
        tocsin_instance_make(sounds, sound, parent, plan, (uint32_t)(layer - parent->plan->layers),
                             tocsin_draws_make(sounds, sound, properties->draw_per_emitter));
    if (!instance) {
        tocsin_raise_drop(sounds, sound, parent, 0, TOCSIN_REASON_MEMORY);
        return NULL;
    }
    tocsin_own_properties driven;
    if (tocsin_curves_of(properties->curves, TOCSIN_KEY_DELAY)) {
        tocsin_properties_at_start(sounds, sound, layer->properties, (tocsin_role)layer->role, &start, &driven);
        properties = &driven.properties;
    }
    tocsin_start_delay(sounds, sound, properties->delay_seconds, &start.timing, &start.due_frame);
    start_instance(sounds, sound, instance, &start);
    return instance;
}

static TOCSIN_RARE tocsin_candidates find_candidates(const tocsin_sounds *sounds, const tocsin_sound_state *sound,
                                                     const tocsin_planned_layer *layer, const tocsin_cue *cue,
                                                     tocsin_condition_stack *conditions) {
    *conditions = tocsin_sound_conditions(sounds, sound);
    if (layer->has_languages && !layer->layer->path_count)
        tocsin_language_fall_back(&sounds->names->file_languages, layer->layer, conditions);
    return tocsin_candidates_of(layer->layer, conditions, cue);
}

/* NULL if the sound has conditions besides its call's and the engine's. */
static inline const tocsin_candidates *known_candidates(const tocsin_sounds *sounds, const tocsin_sound_state *sound,
                                                        const tocsin_planned_layer *layer) {
    if (!layer->known || (sound->extra && sound->extra->actor_id) || tocsin_emitter_terms(sound->group.emitter).count)
        return NULL;
    const uint64_t key = tocsin_names_conditions_key(sounds->names, sound->conditions_id);
    tocsin_known_candidates *known = &layer->known[sound->conditions_id % TOCSIN_KNOWN_CANDIDATES];
    if (known->key != key) {
        tocsin_condition_stack conditions;
        *known = (tocsin_known_candidates){key, find_candidates(sounds, sound, layer, NULL, &conditions)};
        known->candidates.conditions = NULL;
    }
    return &known->candidates;
}

static TOCSIN_RARE uint32_t choose_among(tocsin_sounds *sounds, const tocsin_plan *plan,
                                         const tocsin_planned_layer *layer, const tocsin_candidates *candidates) {
    const tocsin_order order = (tocsin_order)layer->order;
    tocsin_scope *scope =
        order != TOCSIN_ORDER_RANDOM ? tocsin_scope_get(sounds, tocsin_layer_key(plan, layer), NULL) : NULL;
    return tocsin_choose(sounds->context, &sounds->random, candidates, order, scope ? &scope->picker : NULL);
}

/* False if no file fits. */
static TOCSIN_ALWAYS_INLINE bool choose(tocsin_sounds *sounds, const tocsin_sound_state *sound, const tocsin_plan *plan,
                                        const tocsin_planned_layer *layer, const tocsin_cue *cue, uint32_t *index) {
    tocsin_condition_stack conditions;
    tocsin_candidates found;
    const tocsin_candidates *candidates = cue                     ? NULL
                                          : layer->has_conditions ? known_candidates(sounds, sound, layer)
                                                                  : &layer->candidates;
    if (!candidates) {
        found = find_candidates(sounds, sound, layer, cue, &conditions);
        candidates = &found;
    }
    if (!candidates->count && layer->layer->path_count)
        tocsin_missing_report(sounds, sound, layer->layer);
    *index = candidates->count > 1 ? choose_among(sounds, plan, layer, candidates) : candidates->first;
    return candidates->count;
}

/* Music that goes on where it left off does so in the file that it was in, unless conditions pick its file. */
static TOCSIN_RARE bool resume(const tocsin_sounds *sounds, const tocsin_planned_layer *layer,
                               const tocsin_start *start, uint32_t *index) {
    return !layer->has_conditions &&
           tocsin_layer_find_path(layer->layer, tocsin_names_text(sounds->names, start->resumed_path_id), NULL, index);
}

static inline void start_layer(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                               tocsin_planned_layer *layer, const tocsin_start *start) {
    uint32_t index = 0;
    if (layer->layer->group)
        tocsin_start_nested(sounds, sound, instance, layer, *start);
    else if ((start->resumed_path_id && resume(sounds, layer, start, &index)) ||
             choose(sounds, sound, instance->plan, layer, start->cue, &index))
        tocsin_pick_start(sounds, sound, instance, layer, index, start);
}

void tocsin_start_layer(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                        tocsin_planned_layer *layer, const tocsin_start *start) {
    start_layer(sounds, sound, instance, layer, start);
}

/* A trigger that is due at once is part of the play, so a stop before the next update cannot come before it. */
static void start_timer(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance, uint32_t index,
                        const tocsin_start *start) {
    tocsin_planned_layer *layer = &instance->plan->layers[index];
    tocsin_instance_extra *extra = instance->extra;
    tocsin_timer *timer = &extra->timers[index];
    *timer = tocsin_timer_begin(sounds, sound, layer, instance->frame);
    if (!tocsin_layer_has_first(layer))
        return;
    const bool follows_intro = (instance->plan->has_start_sound || start->via) && start->timing.follows_end;
    extra->awaits_origin = follows_intro || (start->timing.frame == TOCSIN_NOW && !start->timing.leader.serial);
    extra->played_frame = follows_intro ? instance->frame : sounds->time->now;
    if (timer->due_frame > instance->frame)
        return;
    if (!follows_intro) {
        tocsin_timer_advance(sounds, sound, layer, timer);
        tocsin_start first = *start;
        first.offset_seconds = 0;
        if (tocsin_layer_holds(sounds, sound, layer->layer))
            start_layer(sounds, sound, instance, layer, &first);
    } else if (!timer->due_frame) {
        /* A frame of 0 would say that there is no timer. */
        timer->due_frame = extra->played_frame = 1;
    }
}

/* In a loop, each layer with `every` begins its first interval. Otherwise it joins this trigger if its time has come.
 */
static void start_repeats(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                          const tocsin_start *start) {
    const tocsin_plan *plan = instance->plan;
    const bool loops = tocsin_instance_loops(sound, instance);
    if (loops && !tocsin_timers_make(sounds, sound, instance))
        return;
    for (uint32_t i = 0; i < plan->layer_count; i++) {
        tocsin_planned_layer *layer = &plan->layers[i];
        if (!layer->repeats || (!loops && !tocsin_layer_holds(sounds, sound, layer->layer)))
            continue;
        if (loops)
            start_timer(sounds, sound, instance, i, start);
        else if (tocsin_timer_is_due(sounds, sound, instance, layer))
            tocsin_start_layer(sounds, sound, instance, layer, start);
        else
            sound->reason = TOCSIN_REASON_COOLDOWN; /* if nothing else sounds */
    }
}

/* The stem with the longest pickup begins at the start, and the others so that all their entries meet. */
static TOCSIN_RARE tocsin_start stagger(const tocsin_sounds *sounds, const tocsin_sound_state *sound,
                                        const tocsin_plan *plan, tocsin_start start) {
    const tocsin_condition_stack conditions = tocsin_sound_conditions(sounds, sound);
    start.timing.by_entry = true;
    start.timing.seconds -= tocsin_group_pickup_seconds(plan->group, &conditions, sounds->time->rate_hz);
    return start;
}

static inline void start_layers(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                                const tocsin_start *start) {
    const tocsin_plan *plan = instance->plan;
    if (plan->is_playlist) {
        if (plan->layer_count && plan->layers->layer->is_sentence)
            tocsin_missing_report(sounds, sound, plan->layers->layer);
        tocsin_playlist_start(sounds, sound, instance, start, tocsin_start_nested);
        return;
    }
    tocsin_start staggered;
    if (plan->is_staggered && !start->timing.by_entry) {
        staggered = stagger(sounds, sound, plan, *start);
        start = &staggered;
    }
    for (tocsin_planned_layer *layer = plan->layers; layer < plan->layers + plan->layer_count; layer++)
        if (!layer->repeats && (!layer->has_when || tocsin_layer_holds(sounds, sound, layer->layer)))
            start_layer(sounds, sound, instance, layer, start);
    /* The steady layers went first, since they say whether the group loops. */
    if (plan->has_repeats)
        start_repeats(sounds, sound, instance, start);
}

static bool has_layer_going(const tocsin_sounds *sounds, const tocsin_sound_state *sound,
                            const tocsin_instance *instance, uint32_t layer_index) {
    TOCSIN_EACH_PICK (const tocsin_pick, pick, sound)
        if (pick->instance == instance && pick->layer_index == layer_index && tocsin_pick_is_active(sounds, pick))
            return true;
    TOCSIN_EACH_INSTANCE (const tocsin_instance, other, sound)
        if (other->parent == instance && other->extra->layer_index == layer_index &&
            other->stop_frame > sounds->time->now)
            return true;
    return false;
}

void tocsin_start_missing_layers(tocsin_sounds *sounds, tocsin_sound_state *sound, const tocsin_start *start,
                                 bool only_loops) {
    const tocsin_pick *lead = tocsin_sound_lead(sounds, sound);
    /* Those that this adds come behind the last, and are whole. */
    const tocsin_instance *last = &sound->root;
    while (last->next)
        last = last->next;
    TOCSIN_EACH_INSTANCE (tocsin_instance, instance, sound) {
        const tocsin_plan *plan = instance->plan;
        const bool goes_on = instance->role == TOCSIN_ROLE_MAIN && instance->stop_frame == TOCSIN_NEVER &&
                             !plan->is_playlist &&
                             (!plan->is_in_track || (lead && tocsin_instance_is_within(lead->instance, instance)));
        for (uint32_t i = 0; goes_on && i < plan->layer_count; i++) {
            const tocsin_layer *layer = plan->layers[i].layer;
            const bool loops = layer->properties->looping || (layer->group && layer->group->properties->looping);
            if ((loops || !only_loops) && !plan->layers[i].repeats && tocsin_layer_holds(sounds, sound, layer) &&
                !has_layer_going(sounds, sound, instance, i))
                tocsin_start_layer(sounds, sound, instance, &plan->layers[i], start);
        }
        if (instance == last)
            break;
    }
}

/* ---- Start and stop sounds ---- */

static tocsin_instance *start_attached(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *parent,
                                       tocsin_plan *plan, const tocsin_start *start) {
    tocsin_instance *instance = tocsin_instance_make(sounds, sound, parent, plan, TOCSIN_NO_LAYER, (tocsin_draws){0});
    if (instance)
        start_instance(sounds, sound, instance, start);
    else
        tocsin_raise_drop(sounds, sound, parent, 0, TOCSIN_REASON_MEMORY);
    return instance;
}

/* Starts what comes before a group's layers. Returns its first pick, or NULL. */
static tocsin_pick *start_before(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                                 tocsin_plan *plan, const tocsin_start *start) {
    const tocsin_instance *before = start_attached(sounds, sound, instance, plan, start);
    TOCSIN_EACH_PICK (tocsin_pick, pick, sound) {
        if (before && tocsin_instance_is_within(pick->instance, before)) {
            pick->is_head |= !instance->parent || instance->plan->is_in_track;
            return pick;
        }
    }
    return NULL;
}

tocsin_pick *tocsin_start_intro(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                                const tocsin_start *start) {
    tocsin_plan *plan = tocsin_plan_attached(&sounds->plans, instance->plan, TOCSIN_ROLE_START, NULL);
    tocsin_pick *pick = start_before(sounds, sound, instance, plan, start);
    if (pick && !instance->parent && tocsin_sound_edit(sounds, sound)) {
        pick->is_intro_lead = true;
        sound->extra->intro_seconds = -1;
    }
    return pick;
}

/* Starts a transition's segment, and returns the start of what follows it. */
static TOCSIN_RARE tocsin_start start_via(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_start start) {
    const tocsin_start of_via = {.timing = start.timing, .due_frame = start.due_frame, .play = start.play};
    const tocsin_pick *head = start_before(sounds, sound, &sound->root, start.via, &of_via);
    if (head) {
        start.timing = (tocsin_voice_timing){
            .frame = TOCSIN_NOW, .leader = tocsin_voice_id_of(&head->voice), .follows_end = true, .by_entry = true};
        /* The segment need not wait for the files that follow it. */
        start.play = tocsin_voices_next_serial(sounds->voices);
    }
    return start;
}

tocsin_deferred *tocsin_sound_defer(tocsin_sounds *sounds, tocsin_sound_state *sound) {
    if (!tocsin_sound_tend(sounds, sound))
        return NULL;
    if (!sound->extra->deferred)
        sound->extra->deferred = tocsin_allocate(sounds->context, 1, sizeof(tocsin_deferred));
    return sound->extra->deferred;
}

/* The layers follow the end of the start sound's first file, unless the offset lies beyond it. */
static void start_after_intro(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                              const tocsin_pick *intro, double intro_seconds, tocsin_start start) {
    if (intro && (start.offset_seconds == 0 || start.offset_seconds < intro_seconds)) {
        start.timing = (tocsin_voice_timing){.frame = TOCSIN_NOW,
                                             .leader = tocsin_voice_id_of(&intro->voice),
                                             .follows_end = true,
                                             .by_entry = tocsin_group_has_entry(instance->plan->group)};
        start.fade_in_seconds = 0;
        start.offset_seconds = 0;
    } else if (intro) {
        const tocsin_instance *whole = intro->instance;
        while (whole->parent != instance)
            whole = whole->parent;
        tocsin_sound_stop(sounds, sound, &(tocsin_stop_request){.frame = sounds->time->now, .instance = whole});
        start.offset_seconds -= intro_seconds;
    }
    start_layers(sounds, sound, instance, &start);
}

static void start_with_intro(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                             const tocsin_start *start) {
    /* Only the start sound of the group that a call names is part of the sound's time. */
    const bool is_skipped = instance->parent && start->offset_seconds > 0;
    const tocsin_pick *intro = is_skipped ? NULL : tocsin_start_intro(sounds, sound, instance, start);
    double seconds = 0;
    if (intro && start->offset_seconds > 0) {
        if (sounds->may_wait)
            tocsin_samples_wait(sounds->assets, intro->voice.source);
        tocsin_deferred *deferred =
            tocsin_sound_intro_seconds(sound, &seconds) ? NULL : tocsin_sound_defer(sounds, sound);
        if (deferred && tocsin_group_set_held(sounds->voices, &sound->group, true)) {
            deferred->has_start = true;
            deferred->start = *start;
            return;
        }
        if (intro->is_intro_lead)
            sound->extra->intro_seconds = seconds;
    }
    start_after_intro(sounds, sound, instance, intro, seconds, *start);
}

void tocsin_start_deferred(tocsin_sounds *sounds, tocsin_sound_state *sound) {
    tocsin_deferred *deferred = sound->extra->deferred;
    const tocsin_pick *intro = NULL;
    TOCSIN_EACH_PICK (const tocsin_pick, pick, sound)
        intro = pick->is_intro_lead && tocsin_pick_is_active(sounds, pick) ? pick : intro;
    tocsin_sound_wait_for_intro(sounds, sound);
    tocsin_sound_intro_seconds(sound, &sound->extra->intro_seconds);
    tocsin_sound_unsettle(sounds, sound);
    deferred->has_start = false;
    /* Other voices may have come between the start sound's and these. */
    deferred->start.play = tocsin_voices_next_serial(sounds->voices);
    if (sound->root.stop_frame > sounds->time->now)
        start_after_intro(sounds, sound, &sound->root, intro, sound->extra->intro_seconds, deferred->start);
    tocsin_group_set_held(sounds->voices, &sound->group, false);
}

void tocsin_start_owed(tocsin_sounds *sounds) {
    /* Starting one may call for more, and come here again. */
    while (sounds->next_owed < sounds->owed_stop_sounds.count) {
        const tocsin_owed_stop_sound owed = sounds->owed_stop_sounds.items[sounds->next_owed++];
        tocsin_start start = tocsin_start_at(sounds, TOCSIN_NOW);
        start.timing = owed.timing;
        start.due_frame = owed.due_frame;
        tocsin_plan *plan = tocsin_plan_attached(&sounds->plans, owed.instance->plan, TOCSIN_ROLE_STOP, NULL);
        const tocsin_instance *started = start_attached(sounds, owed.sound, owed.instance, plan, &start);
        if (started && owed.due_frame > sounds->time->now && tocsin_sound_tend(sounds, owed.sound)) {
            const tocsin_condition_stack conditions = tocsin_sound_conditions(sounds, owed.sound);
            started->extra->choices_hash = tocsin_group_choices_hash(started->plan->group, &conditions);
        }
    }
    sounds->next_owed = sounds->owed_stop_sounds.count = 0;
}

void tocsin_start_again(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance) {
    const tocsin_plan *plan = instance->plan;
    /* Its own cooldown would refuse the second. */
    if (!instance->extra->choices_hash || !instance->parent->plan->has_stop_sound ||
        plan->properties->cooldown_seconds.high > 0)
        return;
    const tocsin_condition_stack conditions = tocsin_sound_conditions(sounds, sound);
    if (tocsin_group_choices_hash(plan->group, &conditions) == instance->extra->choices_hash)
        return;
    TOCSIN_EACH_PICK (const tocsin_pick, pick, sound) {
        if (!tocsin_instance_is_within(pick->instance, instance) || !tocsin_pick_is_active(sounds, pick))
            continue;
        tocsin_voice_timing timing = pick->voice.extra->timing;
        timing.seconds += timing.delay_seconds;
        timing.delay_seconds = 0;
        tocsin_sound_owe_stop_sound(sounds, sound, instance->parent, timing,
                                    TOCSIN_MAX(instance->frame, sounds->time->now));
        tocsin_sound_stop(sounds, sound,
                          &(tocsin_stop_request){.frame = sounds->time->now, .fade_frames = 1, .instance = instance});
        tocsin_start_owed(sounds);
        return;
    }
}

/* ---- Instances ---- */

static void shake(tocsin_sounds *sounds, tocsin_sound_state *sound, const tocsin_instance *instance) {
    const tocsin_properties *properties = instance->plan->properties;
    const tocsin_emitter_state *emitter = sound->group.emitter;
    const tocsin_shake_source source = {.start_frame = TOCSIN_MAX(instance->frame, sounds->time->now),
                                        .frames = tocsin_time_frames(sounds->time, properties->shake_seconds),
                                        .position = tocsin_sound_position(properties, emitter),
                                        .is_everywhere = !emitter,
                                        .is_relative = properties->source_relative == TOCSIN_SWITCH_YES,
                                        .scale = properties->shake_scale,
                                        .radius = properties->shake_radius};
    if (source.frames <= 0 ||
        !tocsin_shakes_add(sounds->context, &sounds->space->shakes, source, sounds->time->heard_frame))
        return;
    tocsin_event *event = tocsin_raise(sounds, sound, instance, TOCSIN_EVENT_SHAKE, source.start_frame);
    if (event) {
        event->gain = source.scale;
        event->frames = source.frames;
    }
}

static inline void start_admitted(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                                  const tocsin_start *start) {
    if (instance->plan->has_shake)
        shake(sounds, sound, instance);
    tocsin_start after_via;
    if (start->via && !instance->parent) {
        after_via = start_via(sounds, sound, *start);
        start = &after_via;
    }
    if (instance->plan->has_start_sound && !start->skips_intro)
        start_with_intro(sounds, sound, instance, start);
    else
        start_layers(sounds, sound, instance, start);
}

/* A group that a layer plays after a delay is part of what began before it, and so may outlast a stop. */
static bool is_stopped(const tocsin_instance *instance, const tocsin_start *start) {
    const tocsin_plan *plan = instance->plan;
    const bool finishes = plan->properties->finishes || (plan->outer && plan->outer->values.finishes) ||
                          (plan->overrides && plan->overrides->values.finishes);
    return instance->stop_frame <= instance->frame &&
           !(instance->parent && finishes && start->timing.frame < instance->stop_frame &&
             tocsin_instance_may_finish(instance));
}

static void start_limited(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                          const tocsin_start *start) {
    tocsin_limit_claim claim;
    claim.queue = NULL;
    const tocsin_reason refusal =
        is_stopped(instance, start) ? TOCSIN_REASON_STOPPED : tocsin_limits_ask(sounds, sound, instance, &claim);
    if (refusal && claim.queue && start->may_queue && !instance->parent &&
        tocsin_limits_queue(sounds, sound, claim.queue, start->offset_seconds))
        return;
    if (!instance->parent)
        tocsin_sound_release(sound);
    if (refusal) {
        tocsin_raise_drop(sounds, sound, instance, 0, refusal);
        return;
    }
    start_admitted(sounds, sound, instance, start);
    /* A play that comes to nothing replaces nothing. */
    if (tocsin_instance_has_work(instance)) {
        tocsin_limits_take(sounds, instance, &claim);
        tocsin_start_owed(sounds);
    }
}

static inline void start_instance(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                                  const tocsin_start *start) {
    instance->frame = start->due_frame;
    if (instance->plan->has_limits || instance->stop_frame <= instance->frame || sound->phase == TOCSIN_SOUND_QUEUED) {
        start_limited(sounds, sound, instance, start);
        return;
    }
    if (!instance->parent)
        tocsin_sound_set_phase(sound, TOCSIN_SOUND_PENDING);
    start_admitted(sounds, sound, instance, start);
}

void tocsin_start_queued(tocsin_sounds *sounds) {
    TOCSIN_EACH (tocsin_scope, scope, among_queues, &sounds->queues) {
        tocsin_limits_drop_overdue(sounds, scope);
        for (tocsin_sound_extra *first = NULL; (first = TOCSIN_FIRST(tocsin_sound_extra, in_queue, &scope->queue));) {
            tocsin_sound_state *sound = first->sound;
            tocsin_start start =
                tocsin_start_at(sounds, sound->root.frame > sounds->time->now ? sound->root.frame : TOCSIN_NOW);
            start.offset_seconds = first->offset_seconds;
            start.may_queue = true;
            start_instance(sounds, sound, &sound->root, &start);
            if (first->queued_at == scope)
                break;
            tocsin_sound_unsettle(sounds, sound);
        }
        if (!scope->queue_count)
            tocsin_list_remove(&scope->among_queues);
    }
}

/* ---- Sounds ---- */

static tocsin_reason finish_start(tocsin_sounds *sounds, tocsin_sound_state *sound) {
    if (!sound->root.holds)
        tocsin_sound_unsettle(sounds, sound);
    if (sounds->unsettled.count)
        tocsin_sounds_settle(sounds);
    /* A freed record keeps its bytes until the next play. */
    return sound->phase == TOCSIN_SOUND_FREE ? (tocsin_reason)sound->drop_reason : TOCSIN_REASON_NONE;
}

tocsin_reason tocsin_sounds_start(tocsin_sounds *sounds, tocsin_sound_state *sound, const tocsin_start *start) {
    start_instance(sounds, sound, &sound->root, start);
    if (sounds->wide_stops.count) {
        tocsin_wide_stops_apply(sounds, sound);
        tocsin_start_owed(sounds);
    }
    return finish_start(sounds, sound);
}

tocsin_reason tocsin_sounds_refuse(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_reason reason) {
    sound->reason = (uint8_t)reason;
    tocsin_sound_release(sound);
    tocsin_sound_unsettle(sounds, sound);
    tocsin_sounds_settle(sounds);
    return reason;
}

void tocsin_sounds_withdraw(tocsin_sounds *sounds, tocsin_sound_state *sound) {
    sound->drop_reason = TOCSIN_REASON_STOPPED;
    tocsin_sounds_refuse(sounds, sound, TOCSIN_REASON_STOPPED);
}

static tocsin_sound hand_over(tocsin_sounds *sounds, tocsin_sound handle, size_t first_event, tocsin_reason refusal) {
    if (!refusal)
        return handle;
    tocsin_events_disown(sounds->events, first_event, handle);
    return (tocsin_sound){0};
}

tocsin_sound tocsin_sounds_begin(tocsin_sounds *sounds, tocsin_sound_state *sound, const tocsin_start *start) {
    const tocsin_sound handle = {sound->id};
    const size_t first_event = sounds->events->waiting.count;
    return hand_over(sounds, handle, first_event, tocsin_sounds_start(sounds, sound, start));
}

tocsin_sound tocsin_sounds_play(tocsin_sounds *sounds, tocsin_sound_state *sound, int64_t frame,
                                double offset_seconds) {
    const tocsin_plan *plan = sound->root.plan;
    if (!plan->is_plain || frame != TOCSIN_NOW || offset_seconds != 0 || sounds->wide_stops.count) {
        tocsin_start start = tocsin_start_at(sounds, frame);
        start.offset_seconds = offset_seconds;
        start.may_queue = true;
        return tocsin_sounds_begin(sounds, sound, &start);
    }
    const tocsin_sound handle = {sound->id};
    const size_t first_event = sounds->events->waiting.count;
    uint32_t index = 0;
    sound->root.frame = sounds->time->now;
    tocsin_sound_set_phase(sound, TOCSIN_SOUND_PENDING);
    if (choose(sounds, sound, plan, plan->layers, NULL, &index) && tocsin_pick_start_sole(sounds, sound, index))
        return handle;
    return hand_over(sounds, handle, first_event, finish_start(sounds, sound));
}
