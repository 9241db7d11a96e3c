/* The events of a sound. Each call returns the event for the caller to complete, or NULL if it cannot be kept. */
#ifndef TOCSIN_ENGINE_SOUNDS_RAISE_H
#define TOCSIN_ENGINE_SOUNDS_RAISE_H

#include "engine/sounds/state.h"

/* Keeps the properties of the sound's call with an event, for a profiler. */
void tocsin_raise_note_properties(tocsin_sounds *sounds, const tocsin_sound_state *sound, tocsin_event *event);

static inline tocsin_event *tocsin_raise(tocsin_sounds *sounds, tocsin_sound_state *sound,
                                         const tocsin_instance *instance, tocsin_event_kind kind, int64_t frame) {
    tocsin_event *event = tocsin_events_raise(sounds->events, kind, frame);
    if (!event)
        return NULL;
    event->sound.id = sound->id;
    event->emitter.id = sound->emitter_id;
    event->user_value = tocsin_sound_user_value(sound);
    event->emitter_user_value = tocsin_emitter_user_value(&sounds->space->emitters, sound->group.emitter);
    event->group = tocsin_names_text(sounds->names, instance->name_id);
    if (frame > sounds->time->now)
        sound->has_later_events = true;
    else
        sound->last_event_frame = TOCSIN_MAX(sound->last_event_frame, frame);
    if (sounds->is_metered && sound->properties_id && !instance->parent)
        tocsin_raise_note_properties(sounds, sound, event);
    return event;
}

static inline tocsin_event *tocsin_raise_for_pick(tocsin_sounds *sounds, const tocsin_pick *pick,
                                                  tocsin_event_kind kind, int64_t frame) {
    tocsin_event *event = tocsin_raise(sounds, tocsin_sound_of(pick->voice.group), pick->instance, kind, frame);
    if (event)
        event->file = tocsin_names_text(sounds->names, pick->path_id);
    return event;
}

/* Says that an instance, or one file of it, never sounded. `path_id` may be 0. */
void tocsin_raise_drop(tocsin_sounds *sounds, tocsin_sound_state *sound, const tocsin_instance *instance,
                       uint32_t path_id, tocsin_reason reason);

/* The same for a play that never became a sound. The caller gives the event its `user_value`. */
tocsin_event *tocsin_raise_refusal(tocsin_sounds *sounds, const char *name, tocsin_emitter emitter,
                                   tocsin_reason reason, int64_t frame);

#endif
