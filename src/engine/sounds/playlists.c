#include "engine/sounds/playlists.h"

#include "engine/sounds/choosing.h"
#include "engine/sounds/picks.h"
#include "engine/sounds/present.h"
#include "engine/sounds/queries.h"
#include "engine/sounds/raise.h"

/* It keeps the mixer this far ahead, so that it goes on while the game stalls. */
#define AHEAD_SECONDS 10

enum {
    MOST_TRACKS_AHEAD = 8
};

static tocsin_candidates candidates_of(const tocsin_instance *instance, const tocsin_condition_stack *conditions) {
    const tocsin_plan *plan = instance->plan;
    return plan->layer_count ? tocsin_candidates_of(plan->layers->layer, conditions, NULL) : (tocsin_candidates){0};
}

/* How many tracks it plays in all, if each pass of the list has so many. UINT64_MAX for no end. */
static uint64_t most_tracks(const tocsin_instance *instance, const tocsin_properties *properties, uint64_t count) {
    const uint64_t passes = instance->role == TOCSIN_ROLE_MAIN ? tocsin_passes_of(properties) : 1;
    /* A curve may change their number at any track. */
    const uint64_t begun = tocsin_curves_of(properties->curves, TOCSIN_KEY_LOOPS) ? instance->extra->pick_count
                                                                                  : instance->extra->committed_count;
    const uint64_t begun_passes = count ? (begun + count - 1) / count : 0;
    return passes ? TOCSIN_MAX(passes, begun_passes) * count : UINT64_MAX;
}

static void start_next(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                       const tocsin_start *start) {
    const tocsin_plan *plan = instance->plan;
    tocsin_instance_extra *extra = instance->extra;
    if (!extra)
        return;
    const tocsin_condition_stack conditions = tocsin_sound_conditions(sounds, sound);
    const tocsin_candidates candidates = candidates_of(instance, &conditions);
    tocsin_own_properties room;
    const tocsin_properties *properties = tocsin_properties_now(sounds, sound, plan->properties, &room);
    const uint64_t most = most_tracks(instance, properties, candidates.count);
    extra->choices_hash = tocsin_group_choices_hash(plan->group, &conditions);
    /* A list that goes round is silent while no track fits the conditions, and goes on when one does. */
    if (most == UINT64_MAX && !candidates.count && instance->is_heard && plan->layer_count &&
        plan->layers->has_conditions)
        return;
    tocsin_pick *pick = NULL;
    /* A whole round of files that fail would otherwise go round for ever. */
    while (!pick && extra->failure_count < 2 * candidates.count && extra->pick_count < most) {
        const uint32_t index =
            tocsin_choose(sounds->context, &sounds->random, &candidates, plan->properties->order, &extra->picker);
        if (candidates.layer->choices[index].file)
            pick = tocsin_pick_start(sounds, sound, instance, plan->layers, index, start);
        if (pick)
            pick->passes_before = extra->pick_count;
        extra->pick_count++;
        extra->failure_count += !pick;
    }
    if (!pick || extra->pick_count >= most) {
        instance->goes_on = false;
        tocsin_sound_unsettle(sounds, sound);
    } else if (properties->crossfade_seconds > 0) {
        tocsin_voices_set_crossfade(sounds->voices, &pick->voice, properties->crossfade_seconds);
    }
}

void tocsin_playlist_start(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                           const tocsin_start *start) {
    if (tocsin_instance_go_on(sounds, sound, instance))
        start_next(sounds, sound, instance, start);
    else
        tocsin_raise_drop(sounds, sound, instance, 0, TOCSIN_REASON_MEMORY);
}

void tocsin_playlist_rewind(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                            tocsin_reason reason) {
    tocsin_instance_extra *extra = instance->extra;
    if (!extra)
        return;
    TOCSIN_EACH_PICK (tocsin_pick, pick, sound) {
        if (pick->instance != instance || !tocsin_pick_is_active(sounds, pick))
            continue;
        if (!pick->voice.has_begun && pick->voice.extra->timing.follows_end && pick->passes_before) {
            tocsin_pick_stop(sounds, pick, sounds->time->now, 1, reason);
            if (pick->choice_index < extra->picker.choice_count)
                extra->picker.played[pick->choice_index] = false;
        } else {
            extra->pick_count = (uint32_t)pick->passes_before + 1;
            extra->picker.last = pick->choice_index + 1;
        }
    }
    const bool stops_at_point = sound->extra && sound->extra->stop_point.is_set && instance->role != TOCSIN_ROLE_STOP;
    if (instance->stop_frame > sounds->time->now && !stops_at_point)
        tocsin_instance_go_on(sounds, sound, instance);
}

static void follow_conditions(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance) {
    const tocsin_condition_stack conditions = tocsin_sound_conditions(sounds, sound);
    const uint64_t hash = tocsin_group_choices_hash(instance->plan->group, &conditions);
    if (hash != instance->extra->choices_hash)
        tocsin_playlist_rewind(sounds, sound, instance, TOCSIN_REASON_NONE);
    instance->extra->choices_hash = hash;
}

void tocsin_playlist_tend(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance) {
    if (instance->extra && instance->extra->pick_count && instance->plan->layer_count &&
        instance->plan->layers->has_conditions)
        follow_conditions(sounds, sound, instance);
    if (!instance->goes_on)
        return;
    const tocsin_voice_state *last = NULL;
    size_t ahead = 0;
    double ahead_seconds = 0;
    TOCSIN_EACH_PICK (const tocsin_pick, pick, sound) {
        const tocsin_sample_source *source = pick->voice.source;
        const int state = TOCSIN_LOAD(&source->state);
        if (pick->instance != instance || !tocsin_pick_is_active(sounds, pick) || state == TOCSIN_SAMPLES_FAILED)
            continue;
        if (last && !pick->voice.has_begun) {
            /* What followed a file that then failed would start at once, over the one that is playing. */
            if (sounds->may_wait ? !tocsin_samples_wait(sounds->assets, pick->voice.source)
                                 : state != TOCSIN_SAMPLES_READY)
                return;
            ahead++;
            ahead_seconds += (double)source->extent.frames / source->rate_hz;
        }
        last = &pick->voice;
    }
    if (ahead >= MOST_TRACKS_AHEAD || ahead_seconds >= AHEAD_SECONDS)
        return;
    tocsin_start start = tocsin_start_at(sounds, TOCSIN_NOW);
    if (last) {
        start.timing.leader = tocsin_voice_id_of(last);
        start.timing.follows_end = true;
        start.due_frame = TOCSIN_LAST_FRAME;
        start.fade_in_seconds = last->extra->overlaps ? last->extra->end_fade_seconds : 0;
    }
    start_next(sounds, sound, instance, &start);
}
