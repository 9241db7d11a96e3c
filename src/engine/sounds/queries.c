#include "engine/sounds/queries.h"

#include "engine/voices/controls.h"
#include "engine/voices/position.h"

#include <math.h>

tocsin_terms tocsin_actor_terms(const tocsin_sounds *sounds, uint32_t actor_id) {
    const tocsin_actor *actor =
        actor_id ? tocsin_bank_find_actor(sounds->plans.bank, tocsin_names_text(sounds->names, actor_id)) : NULL;
    return actor ? actor->conditions : (tocsin_terms){0};
}

/* While a track's pickup sounds, the one before is still the music. */
static bool has_entered(const tocsin_sounds *sounds, const tocsin_voice_state *voice) {
    if (!voice->has_begun || !tocsin_samples_describe(voice->source))
        return voice->has_begun && (voice->extra->keeps_time || !voice->extra->timing.follows_end);
    return !voice->source->entry_frame ||
           tocsin_voices_position(sounds->voices, voice) >= (double)voice->source->entry_frame;
}

tocsin_pick *tocsin_sound_lead(const tocsin_sounds *sounds, const tocsin_sound_state *sound) {
    tocsin_pick *lead = NULL;
    TOCSIN_EACH_PICK (tocsin_pick, pick, sound)
        if (pick->is_lead && tocsin_pick_is_active(sounds, pick) &&
            (!lead || (pick->passes_before >= lead->passes_before && has_entered(sounds, &pick->voice)) ||
             (pick->passes_before < lead->passes_before && !has_entered(sounds, &lead->voice))))
            lead = pick;
    return lead;
}

tocsin_pick *tocsin_pick_next_track(const tocsin_sounds *sounds, const tocsin_pick *lead) {
    tocsin_pick *next = NULL;
    TOCSIN_EACH_PICK (tocsin_pick, pick, tocsin_sound_of(lead->voice.group))
        if (pick->is_lead && tocsin_pick_is_track(pick) && tocsin_pick_is_active(sounds, pick) &&
            pick->passes_before > lead->passes_before && (!next || pick->passes_before < next->passes_before))
            next = pick;
    return tocsin_pick_is_track(lead) ? next : NULL;
}

tocsin_pick *tocsin_sound_intro_lead(const tocsin_sounds *sounds, const tocsin_sound_state *sound) {
    TOCSIN_EACH_PICK (tocsin_pick, pick, sound)
        if (pick->is_intro_lead && tocsin_pick_is_active(sounds, pick) && pick->voice.stop_frame == TOCSIN_NEVER)
            return pick;
    return NULL;
}

bool tocsin_sound_intro_seconds(const tocsin_sound_state *sound, double *seconds) {
    const tocsin_pick *intro = NULL;
    TOCSIN_EACH_PICK (const tocsin_pick, pick, sound)
        intro = pick->is_intro_lead ? pick : intro;
    *seconds = sound->extra ? fmax(sound->extra->intro_seconds, 0) : 0;
    if (!intro)
        return true;
    const tocsin_sample_source *source = intro->voice.source;
    if (tocsin_pick_is_loading(intro))
        return sound->extra && sound->extra->intro_seconds >= 0;
    *seconds = tocsin_samples_describe(source) ? (double)tocsin_samples_exit(source) / source->rate_hz : 0;
    return true;
}

void tocsin_sound_wait_for_intro(const tocsin_sounds *sounds, const tocsin_sound_state *sound) {
    TOCSIN_EACH_PICK (const tocsin_pick, pick, sound)
        if (pick->is_intro_lead && tocsin_pick_is_active(sounds, pick))
            tocsin_samples_wait(sounds->assets, pick->voice.source);
}

bool tocsin_pick_follows_intro(const tocsin_pick *pick) {
    return pick->role == TOCSIN_ROLE_MAIN && !(tocsin_pick_is_track(pick) && pick->passes_before);
}

bool tocsin_instance_loops(const tocsin_sound_state *sound, const tocsin_instance *instance) {
    TOCSIN_EACH_PICK (const tocsin_pick, pick, sound)
        if (pick->voice.properties->looping && tocsin_instance_is_within(pick->instance, instance))
            return true;
    return instance->role == TOCSIN_ROLE_MAIN && instance->plan->properties->looping;
}

bool tocsin_instance_is_endless(const tocsin_sound_state *sound, const tocsin_instance *instance) {
    TOCSIN_EACH_PICK (const tocsin_pick, pick, sound)
        if (!tocsin_passes_of(pick->voice.properties) && tocsin_instance_is_within(pick->instance, instance))
            return true;
    return instance->role == TOCSIN_ROLE_MAIN && tocsin_plan_is_endless(instance->plan);
}

bool tocsin_instance_plays_out(const tocsin_sound_state *sound, const tocsin_instance *instance, int64_t frame) {
    TOCSIN_EACH_PICK (const tocsin_pick, pick, sound)
        if (pick->ending && (pick->role == instance->role || pick->role == TOCSIN_ROLE_START) &&
            pick->voice.stop_frame > frame && tocsin_instance_is_within(pick->instance, instance))
            return true;
    return false;
}

bool tocsin_sound_only_repeats(const tocsin_sounds *sounds, const tocsin_sound_state *sound) {
    TOCSIN_EACH_INSTANCE (const tocsin_instance, instance, sound)
        if (instance->goes_on && instance->extra->timer_count)
            return !tocsin_sound_lead(sounds, sound);
    return false;
}

int64_t tocsin_sound_paused_frames(const tocsin_sounds *sounds, const tocsin_sound_state *sound) {
    const bool is_paused = tocsin_group_is_paused(sounds->voices, &sound->group, sound->root.plan->bus);
    return sound->extra->paused_frames + (is_paused ? sounds->time->now - sound->extra->tended_frame : 0);
}

double tocsin_stop_point_seconds(const tocsin_sounds *sounds, const tocsin_sound_state *sound) {
    const tocsin_stop_point *point = &sound->extra->stop_point;
    if (!point->family)
        return (double)(point->frame - sounds->time->now) / sounds->time->rate_hz *
               tocsin_group_tempo(sounds->voices, &sound->group, sound->root.plan->bus);
    TOCSIN_EACH_PICK (const tocsin_pick, pick, sound) {
        const tocsin_voice_state *voice = &pick->voice;
        double seconds = 0;
        if (pick->family == point->family && pick->role == TOCSIN_ROLE_MAIN && tocsin_pick_is_active(sounds, pick) &&
            voice->extra->stop_seconds < INFINITY && tocsin_voices_own_seconds(sounds->voices, voice, &seconds))
            return voice->extra->stop_seconds - seconds;
    }
    return 0;
}

int64_t tocsin_stop_point_frame(const tocsin_sounds *sounds, const tocsin_sound_state *sound) {
    if (!sound->extra || !sound->extra->stop_point.is_set)
        return TOCSIN_NEVER;
    if (!sound->extra->stop_point.family)
        return sound->extra->stop_point.frame;
    const double tempo = tocsin_group_tempo(sounds->voices, &sound->group, sound->root.plan->bus);
    return sounds->time->now +
           tocsin_time_frames(sounds->time, fmax(tocsin_stop_point_seconds(sounds, sound), 0) / tempo);
}

bool tocsin_sound_is_going(const tocsin_sounds *sounds, const tocsin_sound_state *sound) {
    TOCSIN_EACH_PICK (const tocsin_pick, pick, sound)
        if (tocsin_pick_is_active(sounds, pick))
            return true;
    return sound->phase <= TOCSIN_SOUND_QUEUED || (sound->root.goes_on && sound->root.stop_frame > sounds->time->now);
}

bool tocsin_sound_is_endless(const tocsin_sounds *sounds, const tocsin_sound_state *sound) {
    if (sound->extra && sound->extra->kept.key)
        return false;
    const bool stops_at_point = sound->extra && sound->extra->stop_point.is_set;
    TOCSIN_EACH_INSTANCE (const tocsin_instance, instance, sound)
        if (instance->goes_on && tocsin_plan_is_endless(instance->plan) && instance->stop_frame == TOCSIN_NEVER &&
            !stops_at_point)
            return true;
    TOCSIN_EACH_PICK (const tocsin_pick, pick, sound) {
        const tocsin_voice_state *voice = &pick->voice;
        if (!tocsin_pick_is_active(sounds, pick) || voice->stop_frame != TOCSIN_NEVER)
            continue;
        const bool runs_on = sound->is_pushed ? TOCSIN_LOAD(&voice->source->ring->final_frame) == TOCSIN_NEVER
                                              : !pick->passes && !pick->ending;
        const bool is_held = (voice->silenced & TOCSIN_PAUSED) && !sounds->voices->changes.first;
        if (is_held || (runs_on && voice->extra->stop_seconds == INFINITY))
            return true;
    }
    return false;
}

bool tocsin_sound_is_under(const tocsin_sound_state *sound, const tocsin_bus_state *bus) {
    if (tocsin_bus_is_under(sound->root.plan->bus, bus))
        return true;
    TOCSIN_EACH_PICK (const tocsin_pick, pick, sound)
        if (!pick->voice.is_replaced && tocsin_bus_is_under(pick->voice.bus, bus))
            return true;
    return false;
}

bool tocsin_sound_is_sent(const tocsin_sound_state *sound) {
    const tocsin_voice_state *first = sound ? TOCSIN_FIRST(tocsin_voice_state, in_group, &sound->group.voices) : NULL;
    return first && tocsin_voice_is_sent(first);
}
