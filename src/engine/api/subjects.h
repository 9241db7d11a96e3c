/* What a game's target stands for. */
#ifndef TOCSIN_ENGINE_API_SUBJECTS_H
#define TOCSIN_ENGINE_API_SUBJECTS_H

#include "engine/api/engine.h"

/* For a subject that is a sound: narrows it to a layer. False if the sound has none of that name. */
bool tocsin_look_up_layer(tocsin_subject *subject, const char *name);

/* False, with no report, if it stands for nothing. If only its layer is unknown, the subject is left as the sound. */
static inline bool tocsin_look_up_subject(const tocsin_engine *engine, tocsin_target target, tocsin_subject *subject) {
    const char *name = target.name ? target.name : "";
    *subject = (tocsin_subject){0};
    if (target.kind == TOCSIN_TARGET_BUS)
        return (subject->bus = tocsin_mix_find_bus(&engine->mix, name)) != NULL;
    if (target.kind == TOCSIN_TARGET_EMITTER)
        return (subject->emitter = tocsin_emitter_find(&engine->space.emitters, target.id)) != NULL;
    tocsin_sound_state *sound = tocsin_sounds_find_live(&engine->sounds, target.id);
    if (!sound)
        return false;
    subject->group = &sound->group;
    return target.kind != TOCSIN_TARGET_LAYER || tocsin_look_up_layer(subject, name);
}

#endif
