#include "engine/sounds/timers.h"

#include "engine/sounds/present.h"
#include "engine/sounds/scopes.h"
#include "engine/voices/controls.h"

#include <float.h>
#include <math.h>

#define SHORTEST_INTERVAL_SECONDS 0.001

/* So that a game may hitch for a tenth of a second. */
#define LEAST_LEAD_SECONDS 0.125

int64_t tocsin_lead_frames(const tocsin_time *time) {
    const int64_t frames = time->cadence.interval_frames * 3 / 2;
    const int64_t least_frames = tocsin_time_frames(time, LEAST_LEAD_SECONDS);
    const int64_t most_frames = tocsin_time_frames(time, TOCSIN_MOST_LEAD_SECONDS);
    return TOCSIN_CLAMP(frames, least_frames, most_frames);
}

void tocsin_timer_advance(tocsin_sounds *sounds, const tocsin_sound_state *sound, const tocsin_planned_layer *layer,
                          tocsin_timer *timer) {
    tocsin_own_properties room;
    const tocsin_range range = tocsin_properties_now(sounds, sound, layer->properties, &room)->every_seconds;
    const double seconds = tocsin_draw(sounds, range);
    const double frames = TOCSIN_MAX(seconds, SHORTEST_INTERVAL_SECONDS) * sounds->time->rate_hz;
    /* A float cannot hold 0.08, so what misses a whole frame by no more than that error is one. */
    const bool is_whole = range.low < range.high || fabs(frames - round(frames)) <= frames * FLT_EPSILON / 2;
    const double exact = timer->remainder + (is_whole ? round(frames) : frames), whole = floor(exact + 0.5);
    timer->due_frame += (int64_t)whole;
    timer->remainder = (float)(exact - whole);
}

tocsin_timer tocsin_timer_begin(tocsin_sounds *sounds, const tocsin_sound_state *sound,
                                const tocsin_planned_layer *layer, int64_t frame) {
    tocsin_timer timer = {frame, 0};
    tocsin_own_properties room;
    if (tocsin_layer_has_first(layer))
        timer.due_frame += tocsin_time_frames(
            sounds->time,
            tocsin_draw(sounds, tocsin_properties_now(sounds, sound, layer->properties, &room)->first_seconds));
    else
        tocsin_timer_advance(sounds, sound, layer, &timer);
    return timer;
}

/* Plays at mere positions have no emitter to tell them apart, and share one timer. */
static tocsin_scope *timer_of(tocsin_sounds *sounds, const tocsin_sound_state *sound, const tocsin_instance *instance,
                              const tocsin_planned_layer *layer) {
    return tocsin_scope_get(sounds, tocsin_layer_key(instance->plan, layer) + TOCSIN_SCOPE_TIMER,
                            sound->emitter_id ? sound->group.emitter : NULL);
}

bool tocsin_timer_is_due(tocsin_sounds *sounds, const tocsin_sound_state *sound, const tocsin_instance *instance,
                         const tocsin_planned_layer *layer) {
    tocsin_scope *timer = timer_of(sounds, sound, instance, layer);
    if (!timer)
        return false;
    const int64_t frame = instance->frame;
    const int64_t longest_frames = tocsin_time_frames(sounds->time, layer->properties->every_seconds.high);
    const bool is_afresh = !timer->due_frame || frame - timer->played_frame > longest_frames;
    if (is_afresh)
        timer->due_frame = tocsin_timer_begin(sounds, sound, layer, frame).due_frame;
    const bool is_due = frame >= timer->due_frame;
    if (is_due) {
        tocsin_timer next = {frame, 0};
        tocsin_timer_advance(sounds, sound, layer, &next);
        timer->due_frame = next.due_frame;
    }
    timer->played_frame = TOCSIN_MAX(timer->played_frame, frame);
    return is_due;
}

void tocsin_timers_note_end(tocsin_sounds *sounds, const tocsin_sound_state *sound, const tocsin_instance *instance,
                            int64_t frame) {
    const tocsin_plan *plan = instance->plan;
    if (instance->extra && instance->extra->timers)
        return;
    for (const tocsin_planned_layer *layer = plan->layers; layer < plan->layers + plan->layer_count; layer++) {
        tocsin_scope *timer = layer->repeats ? timer_of(sounds, sound, instance, layer) : NULL;
        if (timer)
            timer->played_frame = TOCSIN_MAX(timer->played_frame, frame);
    }
}

void tocsin_timers_hold(const tocsin_sounds *sounds, tocsin_sound_state *sound, int64_t frame) {
    tocsin_sound_extra *extra = sound->extra;
    const int64_t frames = frame - extra->tended_frame;
    if (frames <= 0)
        return;
    extra->tended_frame = frame;
    TOCSIN_EACH_INSTANCE (const tocsin_instance, instance, sound) {
        if (!tocsin_group_is_paused(sounds->voices, &sound->group, instance->plan->bus))
            continue;
        tocsin_instance_extra *own = instance->extra;
        for (uint32_t i = 0; own && i < own->timer_count; i++)
            own->timers[i].due_frame += own->timers[i].due_frame ? frames : 0;
        if (own && own->awaits_origin)
            own->played_frame += frames;
        if (instance->parent)
            continue;
        if (sound->phase == TOCSIN_SOUND_QUEUED)
            extra->queued_frame += frames;
        else
            extra->paused_frames += frames;
        extra->stop_point.frame += extra->stop_point.frame > frame - frames ? frames : 0;
    }
}
