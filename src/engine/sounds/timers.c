#include "engine/sounds/timers.h"

#include "engine/sounds/scopes.h"
#include "engine/voices/controls.h"

#define SHORTEST_INTERVAL_SECONDS 0.001

int64_t tocsin_timer_draw_frames(tocsin_sounds *sounds, const tocsin_planned_layer *layer) {
    const double seconds = tocsin_draw(sounds, layer->layer->properties->every_seconds);
    return tocsin_time_frames(sounds->time, TOCSIN_MAX(seconds, SHORTEST_INTERVAL_SECONDS));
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
    const int64_t longest_frames = tocsin_time_frames(sounds->time, layer->layer->properties->every_seconds.high);
    const bool is_afresh = !timer->due_frame || frame - timer->played_frame > longest_frames;
    const bool is_due = !is_afresh && frame >= timer->due_frame;
    if (is_afresh || is_due)
        timer->due_frame = frame + tocsin_timer_draw_frames(sounds, layer);
    timer->played_frame = TOCSIN_MAX(timer->played_frame, frame);
    return is_due;
}

void tocsin_timers_note_end(tocsin_sounds *sounds, const tocsin_sound_state *sound, const tocsin_instance *instance,
                            int64_t frame) {
    const tocsin_plan *plan = instance->plan;
    if (instance->extra && instance->extra->due_frames)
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
        for (uint32_t i = 0; instance->extra && i < instance->extra->timer_count; i++)
            instance->extra->due_frames[i] += instance->extra->due_frames[i] ? frames : 0;
        if (instance->parent)
            continue;
        extra->paused_frames += frames;
        extra->stop_point.frame += extra->stop_point.frame > frame - frames ? frames : 0;
    }
}
