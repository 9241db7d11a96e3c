#include "engine/sounds/raise.h"

#include "engine/sounds/counts.h"

void tocsin_raise_note_properties(tocsin_sounds *sounds, const tocsin_sound_state *sound, tocsin_event *event) {
    const char *properties = tocsin_texts_at(&sounds->names->property_sets, sound->properties_id)->text;
    event->group = tocsin_events_keep_text(sounds->events, event, event->group, properties, event->group);
}

void tocsin_raise_drop(tocsin_sounds *sounds, tocsin_sound_state *sound, const tocsin_instance *instance,
                       uint32_t path_id, tocsin_reason reason) {
    tocsin_event *event = tocsin_raise(sounds, sound, instance, TOCSIN_EVENT_DROP, sounds->time->now);
    if (!sound->drop_reason) {
        sound->drop_reason = (uint8_t)reason;
        if (reason >= TOCSIN_REASON_COOLDOWN && reason <= TOCSIN_REASON_BUDGET)
            tocsin_counts_note_refusal(sounds, instance->plan->group->id);
    }
    if (event) {
        event->reason = reason;
        event->file = tocsin_names_text(sounds->names, path_id);
    }
}

tocsin_event *tocsin_raise_refusal(tocsin_sounds *sounds, const char *name, tocsin_emitter emitter,
                                   tocsin_reason reason, int64_t frame) {
    tocsin_event *event = tocsin_events_raise(sounds->events, TOCSIN_EVENT_DROP, frame);
    if (!event)
        return NULL;
    const tocsin_emitters *emitters = &sounds->space->emitters;
    event->emitter_user_value = tocsin_emitter_user_value(emitters, tocsin_emitter_find(emitters, emitter.id));
    event->reason = reason;
    event->emitter = emitter;
    event->group = tocsin_events_keep_text(sounds->events, event, name, NULL, "");
    return event;
}
