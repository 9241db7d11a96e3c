#include "engine/sounds/repeats.h"

#include "engine/sounds/queries.h"
#include "engine/sounds/start.h"
#include "engine/sounds/timers.h"
#include "engine/voices/controls.h"
#include "engine/voices/position.h"

/* A layer with `first` keeps a rhythm, in which one late trigger is heard. So it is lined up further ahead, and further
 * still until the game has shown how often it updates. */
#define RHYTHM_LEAD_SECONDS 0.25
#define FIRST_RHYTHM_LEAD_SECONDS 0.5

enum {
    /* For one instance in one update. A mod could otherwise start thousands. */
    MOST_TRIGGERS = 64
};

static int64_t rhythm_lead_frames(const tocsin_time *time) {
    return tocsin_time_frames(time, time->cadence.interval_frames ? RHYTHM_LEAD_SECONDS : FIRST_RHYTHM_LEAD_SECONDS);
}

/* An interval reads its curve as its trigger is lined up, so one that has a curve goes no sooner than it must. */
static bool may_go_early(const tocsin_time *time, const tocsin_planned_layer *layer) {
    return !time->cadence.interval_frames || !tocsin_curves_of(layer->properties->curves, TOCSIN_KEY_EVERY);
}

/* One that is overdue, after a stall, sounds at once and its next interval counts from there. Layers that fall on one
 * frame are one start, with one `offset` and one direction; `start` holds the last. */
static void trigger(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance, uint32_t index,
                    tocsin_start *start) {
    tocsin_timer *timer = &instance->extra->timers[index];
    tocsin_planned_layer *layer = &instance->plan->layers[index];
    const int64_t frame = timer->due_frame > sounds->time->now ? timer->due_frame : TOCSIN_NOW;
    if (!start->play || start->timing.frame != frame)
        *start = tocsin_start_at(sounds, frame);
    start->timing.is_always_held = true;
    timer->due_frame = start->due_frame;
    tocsin_timer_advance(sounds, sound, layer, timer);
    if (tocsin_layer_holds(sounds, sound, layer->layer))
        tocsin_start_layer(sounds, sound, instance, layer, start);
}

/* The first file of the instance's start sound, or NULL. */
static const tocsin_pick *intro_of(const tocsin_sounds *sounds, const tocsin_sound_state *sound,
                                   const tocsin_instance *instance) {
    TOCSIN_EACH_INSTANCE (const tocsin_instance, intro, sound) {
        if (intro->parent != instance || intro->role != TOCSIN_ROLE_START)
            continue;
        TOCSIN_EACH_PICK (const tocsin_pick, pick, sound)
            if (tocsin_instance_is_within(pick->instance, intro) && tocsin_pick_is_active(sounds, pick))
                return pick;
    }
    return NULL;
}

/* A play for now begins with the update that sends it, and its layers at the end of any start sound. Makes `first`
 * count from there. False while the start sound's length is unknown. */
static bool find_origin(tocsin_sounds *sounds, const tocsin_sound_state *sound, tocsin_instance *instance) {
    tocsin_instance_extra *extra = instance->extra;
    const tocsin_pick *intro = intro_of(sounds, sound, instance);
    int64_t frames = sounds->time->now - extra->played_frame;
    if (intro && sounds->may_wait)
        tocsin_samples_wait(sounds->assets, intro->voice.source);
    if (intro && tocsin_pick_is_loading(intro))
        return false;
    double seconds = 0;
    if (intro && tocsin_samples_describe(intro->voice.source)) {
        const tocsin_voice_state *voice = &intro->voice;
        if (!tocsin_voices_own_seconds(sounds->voices, voice, &seconds))
            return false;
        seconds = tocsin_voice_exit_seconds(voice) - seconds;
        frames += tocsin_time_frames(sounds->time, TOCSIN_MAX(seconds, 0) /
                                                       tocsin_group_tempo(sounds->voices, voice->group, voice->bus));
    }
    for (uint32_t i = 0; i < extra->timer_count; i++)
        if (tocsin_layer_has_first(&instance->plan->layers[i]))
            extra->timers[i].due_frame = TOCSIN_MAX(extra->timers[i].due_frame + frames, 1);
    extra->awaits_origin = false;
    return true;
}

/* Whether it has played its last pass. */
static bool is_over(const tocsin_sound_state *sound, const tocsin_instance *instance) {
    if (tocsin_plan_is_endless(instance->plan))
        return false;
    TOCSIN_EACH_PICK (const tocsin_pick, pick, sound)
        if (pick->role == TOCSIN_ROLE_MAIN && tocsin_instance_is_within(pick->instance, instance))
            return false;
    return true;
}

/* The triggers that were lined up past its end go with it. */
static void finish(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance) {
    instance->goes_on = false;
    TOCSIN_EACH_PICK (tocsin_pick, pick, sound)
        if (pick->role == TOCSIN_ROLE_REPEAT && !pick->voice.has_begun && pick->voice.due_frame > sounds->time->now &&
            tocsin_instance_is_within(pick->instance, instance))
            tocsin_pick_stop(sounds, pick, sounds->time->now, 0, TOCSIN_REASON_NONE);
    tocsin_sound_unsettle(sounds, sound);
}

void tocsin_repeats_tend(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance) {
    if (is_over(sound, instance)) {
        finish(sounds, sound, instance);
        return;
    }
    const bool has_origin = !instance->extra->awaits_origin || find_origin(sounds, sound, instance);
    const int64_t now = sounds->time->now, point_frame = tocsin_stop_point_frame(sounds, sound);
    const int64_t stop_frame = TOCSIN_MIN(instance->stop_frame, point_frame);
    const int64_t last_frame = TOCSIN_MIN(now + tocsin_lead_frames(sounds->time), stop_frame - 1);
    const int64_t rhythm_frame = TOCSIN_CLAMP(now + rhythm_lead_frames(sounds->time), last_frame, stop_frame - 1);
    const bool is_paused = tocsin_group_is_paused(sounds->voices, &sound->group, instance->plan->bus);
    tocsin_start start;
    start.play = 0;
    /* The layers take turns, so that none is left out at the limit. */
    for (uint32_t count = 0, before = 1; count != before && count < MOST_TRIGGERS;) {
        before = count;
        for (uint32_t i = 0; i < instance->extra->timer_count && instance->goes_on; i++) {
            const int64_t frame = instance->extra->timers[i].due_frame;
            if (!frame || frame > rhythm_frame || (is_paused && frame <= now))
                continue;
            const tocsin_planned_layer *layer = &instance->plan->layers[i];
            const bool is_near = frame <= last_frame;
            if (tocsin_layer_has_first(layer) ? has_origin && (is_near || may_go_early(sounds->time, layer))
                                              : is_near) {
                trigger(sounds, sound, instance, i, &start);
                count++;
            }
        }
    }
}

/* A timer runs on, unless it is new or its layer's intervals have become too short for it. Its last trigger may have
 * been lined up ahead, and its sound may be scheduled for later. */
static tocsin_timer carry_over(tocsin_sounds *sounds, const tocsin_sound_state *sound, const tocsin_instance *instance,
                               const tocsin_planned_layer *layer, tocsin_timer timer) {
    const tocsin_properties *properties = layer->properties;
    const int64_t frame = TOCSIN_MAX(sounds->time->now, instance->frame);
    const double most_seconds = TOCSIN_MAX(properties->every_seconds.high, properties->first_seconds.high);
    const int64_t most_frames =
        tocsin_time_frames(sounds->time, most_seconds + FIRST_RHYTHM_LEAD_SECONDS) + tocsin_lead_frames(sounds->time);
    const bool follows_intro = tocsin_layer_has_first(layer) && intro_of(sounds, sound, instance);
    if (timer.due_frame && (timer.due_frame <= frame + most_frames || follows_intro))
        return timer;
    timer = tocsin_timer_begin(sounds, sound, layer, frame);
    timer.due_frame = TOCSIN_MAX(timer.due_frame, 1);
    return timer;
}

void tocsin_repeats_rebind(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance) {
    const tocsin_plan *plan = instance->plan;
    tocsin_timer *old_timers = instance->extra ? instance->extra->timers : NULL;
    const bool has_started = sound->phase > TOCSIN_SOUND_QUEUED && !tocsin_sound_is_deferred(sound);
    if (!old_timers && (!has_started || !plan->has_repeats || !tocsin_instance_loops(sound, instance)))
        return;
    const uint32_t old_count = old_timers ? instance->extra->timer_count : 0;
    const bool goes_on = plan->has_repeats && (old_timers ? instance->goes_on : instance->stop_frame == TOCSIN_NEVER);
    if (old_timers) {
        instance->extra->timers = NULL;
        instance->extra->timer_count = 0;
    }
    instance->goes_on = goes_on && tocsin_timers_make(sounds, sound, instance);
    for (uint32_t i = 0; instance->goes_on && i < plan->layer_count; i++) {
        if (!plan->layers[i].repeats)
            continue;
        instance->extra->timers[i] =
            carry_over(sounds, sound, instance, &plan->layers[i], i < old_count ? old_timers[i] : (tocsin_timer){0});
    }
    tocsin_free(sounds->context, old_timers);
    tocsin_sound_unsettle(sounds, sound);
}
