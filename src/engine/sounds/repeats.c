#include "engine/sounds/repeats.h"

#include "engine/sounds/queries.h"
#include "engine/sounds/start.h"
#include "engine/sounds/timers.h"
#include "engine/voices/controls.h"

/* A trigger goes to the mixer at least this long before its time, so that a game may hitch for a tenth of a second; and
 * longer if the game updates more slowly than that. */
#define LEAST_LEAD_SECONDS 0.125
#define MOST_LEAD_SECONDS 0.25

enum {
    /* For one instance in one update. A mod could otherwise start thousands. */
    MOST_TRIGGERS = 64
};

static int64_t lead_frames(const tocsin_time *time) {
    const int64_t frames = time->cadence.interval_frames * 3 / 2;
    const int64_t least_frames = tocsin_time_frames(time, LEAST_LEAD_SECONDS);
    const int64_t most_frames = tocsin_time_frames(time, MOST_LEAD_SECONDS);
    return TOCSIN_CLAMP(frames, least_frames, most_frames);
}

/* One that is overdue, after a stall, sounds at once and its next interval counts from there. */
static void trigger(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance, uint32_t index) {
    int64_t *due_frame = &instance->extra->due_frames[index];
    tocsin_planned_layer *layer = &instance->plan->layers[index];
    tocsin_start start = tocsin_start_at(sounds, *due_frame > sounds->time->now ? *due_frame : TOCSIN_NOW);
    start.timing.is_always_held = true;
    *due_frame = start.due_frame + tocsin_timer_draw_frames(sounds, layer);
    if (tocsin_layer_holds(sounds, sound, layer->layer))
        tocsin_start_layer(sounds, sound, instance, layer, &start);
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
    const int64_t now = sounds->time->now, point_frame = tocsin_stop_point_frame(sounds, sound);
    const int64_t stop_frame = TOCSIN_MIN(instance->stop_frame, point_frame);
    const int64_t last_frame = TOCSIN_MIN(now + lead_frames(sounds->time), stop_frame - 1);
    const bool is_paused = tocsin_group_is_paused(sounds->voices, &sound->group, instance->plan->bus);
    int64_t *due_frames = instance->extra->due_frames;
    /* The layers take turns, so that none is left out at the limit. */
    for (uint32_t count = 0, before = 1; count != before && count < MOST_TRIGGERS;) {
        before = count;
        for (uint32_t i = 0; i < instance->extra->timer_count && instance->goes_on; i++) {
            if (due_frames[i] && due_frames[i] <= last_frame && (!is_paused || due_frames[i] > now)) {
                trigger(sounds, sound, instance, i);
                count++;
            }
        }
    }
}

/* A timer runs on, unless it is new or its layer's intervals have become too short for it. Its last trigger may have
 * been lined up ahead, and its sound may be scheduled for later. */
static int64_t carry_over(tocsin_sounds *sounds, const tocsin_instance *instance, const tocsin_planned_layer *layer,
                          int64_t due_frame) {
    const int64_t frame = TOCSIN_MAX(sounds->time->now, instance->frame);
    const double most_seconds = MOST_LEAD_SECONDS + layer->layer->properties->every_seconds.high;
    return due_frame && due_frame <= frame + tocsin_time_frames(sounds->time, most_seconds)
               ? due_frame
               : frame + tocsin_timer_draw_frames(sounds, layer);
}

void tocsin_repeats_rebind(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance) {
    const tocsin_plan *plan = instance->plan;
    int64_t *old_frames = instance->extra ? instance->extra->due_frames : NULL;
    const bool has_started = sound->phase > TOCSIN_SOUND_QUEUED && !tocsin_sound_is_deferred(sound);
    if (!old_frames && (!has_started || !plan->has_repeats || !tocsin_instance_loops(sound, instance)))
        return;
    const uint32_t old_count = old_frames ? instance->extra->timer_count : 0;
    const bool goes_on = plan->has_repeats && (old_frames ? instance->goes_on : instance->stop_frame == TOCSIN_NEVER);
    if (old_frames) {
        instance->extra->due_frames = NULL;
        instance->extra->timer_count = 0;
    }
    instance->goes_on = goes_on && tocsin_timers_make(sounds, sound, instance);
    for (uint32_t i = 0; instance->goes_on && i < plan->layer_count; i++) {
        if (!plan->layers[i].repeats)
            continue;
        instance->extra->due_frames[i] =
            carry_over(sounds, instance, &plan->layers[i], i < old_count ? old_frames[i] : 0);
    }
    tocsin_free(sounds->context, old_frames);
    tocsin_sound_unsettle(sounds, sound);
}
