/* Questions about a sound that change nothing. */
#ifndef TOCSIN_ENGINE_SOUNDS_QUERIES_H
#define TOCSIN_ENGINE_SOUNDS_QUERIES_H

#include "engine/sounds/state.h"

/* The terms of an actor of the present bank; none for the id 0, or an actor that the bank lacks. */
tocsin_terms tocsin_actor_terms(const tocsin_sounds *sounds, uint32_t actor_id);

/* The conditions that hold now for a call at an emitter, which may be NULL. */
static inline tocsin_condition_stack tocsin_call_conditions(const tocsin_sounds *sounds, uint32_t conditions_id,
                                                            const tocsin_emitter_state *emitter, tocsin_terms actor) {
    const tocsin_names *names = sounds->names;
    return (tocsin_condition_stack){.levels = {tocsin_names_terms(names, conditions_id),
                                               tocsin_emitter_terms(emitter),
                                               {names->conditions.items, names->conditions.count},
                                               actor},
                                    .languages = &names->file_languages};
}

static inline tocsin_condition_stack tocsin_sound_conditions(const tocsin_sounds *sounds,
                                                             const tocsin_sound_state *sound) {
    return tocsin_call_conditions(sounds, sound->conditions_id, sound->group.emitter,
                                  sound->extra ? tocsin_actor_terms(sounds, sound->extra->actor_id)
                                               : (tocsin_terms){0});
}

/* Whether a layer's own `when` holds. */
static inline bool tocsin_layer_holds(const tocsin_sounds *sounds, const tocsin_sound_state *sound,
                                      const tocsin_layer *layer) {
    if (!layer->when.count)
        return true;
    const tocsin_condition_stack conditions = tocsin_sound_conditions(sounds, sound);
    return tocsin_when_holds(layer->when, &conditions);
}

/* The pick that calls about music refer to, or NULL. */
tocsin_pick *tocsin_sound_lead(const tocsin_sounds *sounds, const tocsin_sound_state *sound);
/* The lead of the track that a playlist has lined up after that one, or NULL. */
tocsin_pick *tocsin_pick_next_track(const tocsin_sounds *sounds, const tocsin_pick *lead);

/* Whether it is a playlist's file, or a file of a <track>. */
static inline bool tocsin_pick_is_track(const tocsin_pick *pick) {
    return pick->instance->plan->is_playlist || pick->instance->plan->is_in_track;
}

/* Whether the sound's position and beats are this file's while it plays: a lead, or what comes before one. */
static inline bool tocsin_pick_keeps_time(const tocsin_pick *pick) {
    return pick->is_lead || pick->is_intro_lead || (pick->is_head && pick->role == TOCSIN_ROLE_START);
}

/* The first file of its start sound, unless that is over or has been stopped; or NULL. */
tocsin_pick *tocsin_sound_intro_lead(const tocsin_sounds *sounds, const tocsin_sound_state *sound);
/* How much of the sound's time its start sound takes, which is 0 with none. False while that file is loading. */
bool tocsin_sound_intro_seconds(const tocsin_sound_state *sound, double *seconds);
/* Waits for the header that gives that length. */
void tocsin_sound_wait_for_intro(const tocsin_sounds *sounds, const tocsin_sound_state *sound);
/* Whether its time counts that: it does not once a playlist has gone on to its second track. */
bool tocsin_pick_follows_intro(const tocsin_pick *pick);

bool tocsin_instance_loops(const tocsin_sound_state *sound, const tocsin_instance *instance);
/* The same, with no end to its passes. */
bool tocsin_instance_is_endless(const tocsin_sound_state *sound, const tocsin_instance *instance);

/* Whether a stop has spared some file of it, which will still be going at `frame`. What its layers with `every` have
 * triggered does not count. */
bool tocsin_instance_plays_out(const tocsin_sound_state *sound, const tocsin_instance *instance, int64_t frame);
/* Whether its stop, which it must have, leaves files with on_stop="finish" to do that. */
static inline bool tocsin_instance_may_finish(const tocsin_instance *instance) {
    return instance->stop_reason == TOCSIN_REASON_STOPPED && !instance->stop_fade_frames;
}

/* Whether it is a loop that has only layers with `every`, and so no file to take its time from. */
bool tocsin_sound_only_repeats(const tocsin_sounds *sounds, const tocsin_sound_state *sound);
/* For how long such a sound has been paused so far. */
int64_t tocsin_sound_paused_frames(const tocsin_sounds *sounds, const tocsin_sound_state *sound);

/* Whether some file of it is playing or will, and has not been stopped. */
bool tocsin_sound_is_going(const tocsin_sounds *sounds, const tocsin_sound_state *sound);
/* Whether it will not end unless the game acts. */
bool tocsin_sound_is_endless(const tocsin_sounds *sounds, const tocsin_sound_state *sound);

/* Whether its group or any of its files is on or under a bus. One that it is just leaving does not count. */
bool tocsin_sound_is_under(const tocsin_sound_state *sound, const tocsin_bus_state *bus);
/* Whether the mixer has been sent its oldest voice. `sound` may be NULL. */
bool tocsin_sound_is_sent(const tocsin_sound_state *sound);

/* Whether its layers wait to learn how long its start sound is. */
static inline bool tocsin_sound_is_deferred(const tocsin_sound_state *sound) {
    return sound->extra && sound->extra->deferred && sound->extra->deferred->has_start;
}

/* Whether the loader has yet to say how long the pick's file is, or that it cannot be read. */
static inline bool tocsin_pick_is_loading(const tocsin_pick *pick) {
    const tocsin_sample_source *source = pick->voice.source;
    return TOCSIN_LOAD(&source->state) != TOCSIN_SAMPLES_FAILED && !tocsin_samples_describe(source);
}

/* Until the stop point that it has, in its voices' own time. Not above 0 once that has passed. */
double tocsin_stop_point_seconds(const tocsin_sounds *sounds, const tocsin_sound_state *sound);
/* The frame at which the sound's stop point is now expected; TOCSIN_NEVER if it has none. */
int64_t tocsin_stop_point_frame(const tocsin_sounds *sounds, const tocsin_sound_state *sound);

#endif
