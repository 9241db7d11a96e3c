#include "engine/sounds/user_values.h"

#include "engine/sounds/records.h"

bool tocsin_user_values_set_sound(tocsin_sounds *sounds, tocsin_sound_state *sound, uint64_t value) {
    const uint64_t old = tocsin_sound_user_value(sound);
    if (value == old)
        return true;
    if (!tocsin_sound_edit(sounds, sound))
        return false;
    sound->extra->user_value = value;
    if (old)
        tocsin_events_set_user_value(sounds->events, (tocsin_sound){sound->id}, value);
    return true;
}

bool tocsin_user_values_set_emitter(tocsin_sounds *sounds, tocsin_emitter_state *emitter, uint64_t value) {
    tocsin_emitters *emitters = &sounds->space->emitters;
    const uint64_t old = tocsin_emitter_user_value(emitters, emitter);
    if (!tocsin_emitter_take_user_value(emitters, emitter, value))
        return false;
    if (old && old != value)
        tocsin_events_set_emitter_user_value(sounds->events, (tocsin_emitter){emitter->id}, value);
    return true;
}
