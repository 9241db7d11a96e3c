/* The intervals of layers with `every`. In a loop each instance has its own; a group that is triggered again and again
 * shares one for each emitter. */
#ifndef TOCSIN_ENGINE_SOUNDS_TIMERS_H
#define TOCSIN_ENGINE_SOUNDS_TIMERS_H

#include "engine/sounds/state.h"

#define TOCSIN_MOST_LEAD_SECONDS 1.5

/* How long before its time something must go to the mixer, to be there even if the next update is late. */
int64_t tocsin_lead_frames(const tocsin_time *time);

static inline bool tocsin_layer_has_first(const tocsin_planned_layer *layer) {
    return layer->repeats && layer->properties->first_seconds.high >= 0;
}

/* The timer of a layer whose group begins at `frame`. */
tocsin_timer tocsin_timer_begin(tocsin_sounds *sounds, const tocsin_sound_state *sound,
                                const tocsin_planned_layer *layer, int64_t frame);
/* Moves it on by one interval, of at least a millisecond. */
void tocsin_timer_advance(tocsin_sounds *sounds, const tocsin_sound_state *sound, const tocsin_planned_layer *layer,
                          tocsin_timer *timer);

/* For a group that does not loop: whether the layer joins this trigger. */
bool tocsin_timer_is_due(tocsin_sounds *sounds, const tocsin_sound_state *sound, const tocsin_instance *instance,
                         const tocsin_planned_layer *layer);
/* Notes that such a group went on until `frame`. */
void tocsin_timers_note_end(tocsin_sounds *sounds, const tocsin_sound_state *sound, const tocsin_instance *instance,
                            int64_t frame);

/* Puts the timers of a tended sound off by the time for which it has been paused, up to `frame`. */
void tocsin_timers_hold(const tocsin_sounds *sounds, tocsin_sound_state *sound, int64_t frame);

#endif
