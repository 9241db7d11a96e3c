#include "engine/sounds/present.h"

#include "engine/space/scatter.h"
#include "engine/voices/own.h"
#include "engine/voices/shaping.h"

static bool reads_distance(tocsin_curve_list list) {
    TOCSIN_EACH_CURVES (curves, list)
        for (uint32_t i = 0; curves->use != TOCSIN_CURVES_SHAPE && i < curves->count; i++)
            if (curves->items[i].parameter->index == TOCSIN_PARAMETER_DISTANCE)
                return true;
    return false;
}

static float distance_of(const tocsin_sounds *sounds, const tocsin_sound_state *sound, tocsin_own_properties own) {
    /* A layer's properties are the bank's, but the call may have moved what it plays. */
    if (sound->root.plan->overrides)
        tocsin_overrides_apply(sound->root.plan->overrides, &own.properties);
    tocsin_own_place(&own);
    tocsin_path path;
    tocsin_hear(sounds->space, &own.properties, sound->group.emitter, &path);
    return path.distance;
}

static void drive(const tocsin_sounds *sounds, const tocsin_sound_state *sound, tocsin_own_properties *own) {
    const tocsin_curve_inputs inputs = {sounds->mix, sound->group.emitter,
                                        reads_distance(own->properties.curves) ? distance_of(sounds, sound, *own) : 0};
    tocsin_curves_drive(&own->properties, TOCSIN_CURVES_AT_START, tocsin_curve_input, &inputs);
    tocsin_curves_drive(&own->properties, TOCSIN_CURVES_FOLLOW, tocsin_curve_input, &inputs);
}

const tocsin_properties *tocsin_properties_read_curves(const tocsin_sounds *sounds, const tocsin_sound_state *sound,
                                                       const tocsin_properties *written, tocsin_own_properties *room) {
    if (!tocsin_needs_own_properties(written))
        return written;
    *room = (tocsin_own_properties){.properties = *written, .has_emitter = sound->group.emitter != NULL};
    drive(sounds, sound, room);
    return &room->properties;
}

/* What a scattered loop ends with comes from where the loop is. False if there is no such loop. */
static bool scatter_as_stopped(const tocsin_sound_state *sound, tocsin_own_properties *own) {
    TOCSIN_EACH_PICK (const tocsin_pick, pick, sound) {
        const tocsin_own_properties *other = tocsin_voice_own(&pick->voice);
        if (pick->role == TOCSIN_ROLE_MAIN && other && other->has_scatter) {
            own->scatter = other->scatter;
            return true;
        }
    }
    return false;
}

static tocsin_vec3 scatter(tocsin_sounds *sounds, const tocsin_sound_state *sound, const tocsin_start *start,
                           const tocsin_own_properties *own) {
    if (sounds->scattered_play != start->play) {
        sounds->scattered_play = start->play;
        sounds->scatter_bits = tocsin_random_next(&sounds->random);
    }
    tocsin_own_properties driven;
    const tocsin_properties *properties = tocsin_curves_of(own->properties.curves, TOCSIN_KEY_SCATTER)
                                              ? tocsin_properties_read_curves(sounds, sound, &own->properties, &driven)
                                              : &own->properties;
    return tocsin_scatter(&sounds->space->listeners, properties, sound->group.emitter, sounds->scatter_bits);
}

void tocsin_properties_at_start(tocsin_sounds *sounds, const tocsin_sound_state *sound,
                                const tocsin_properties *written, tocsin_role role, const tocsin_start *start,
                                tocsin_own_properties *own) {
    *own = (tocsin_own_properties){.properties = *written, .has_emitter = sound->group.emitter != NULL};
    if (tocsin_is_scattered(written)) {
        if (role != TOCSIN_ROLE_STOP || !scatter_as_stopped(sound, own))
            own->scatter = scatter(sounds, sound, start, own);
        own->has_scatter = true;
    }
    if (written->curves)
        drive(sounds, sound, own);
    /* It has a place even if its curve has just given no distance. */
    own->properties.scatter_distance = written->scatter_distance;
    tocsin_own_place(own);
}
