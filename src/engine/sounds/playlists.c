#include "engine/sounds/playlists.h"

#include "engine/sounds/choosing.h"
#include "engine/sounds/joins.h"
#include "engine/sounds/picks.h"
#include "engine/sounds/present.h"
#include "engine/sounds/queries.h"
#include "engine/sounds/raise.h"
#include "engine/voices/controls.h"
#include "engine/voices/position.h"

/* It keeps the mixer this far ahead, so that it goes on while the game stalls. */
#define AHEAD_SECONDS 10

enum {
    MOST_TRACKS_AHEAD = 8
};

/* ---- Tracks ---- */

/* The instance of the <track> that `inner` is or lies in; or NULL. */
static tocsin_instance *track_around(const tocsin_instance *list, tocsin_instance *inner) {
    while (inner && inner->parent != list)
        inner = inner->parent;
    return inner && inner->extra->layer_index != TOCSIN_NO_LAYER ? inner : NULL;
}

/* Whether it is the first file of one of the list's tracks, or of a track of a playlist within it. */
static bool is_head_in(const tocsin_sounds *sounds, const tocsin_instance *list, const tocsin_pick *pick) {
    return pick->is_head && pick->role == list->role && tocsin_pick_is_active(sounds, pick) &&
           (pick->instance == list || track_around(list, pick->instance));
}

static uint32_t number_of(const tocsin_instance *list, const tocsin_pick *head) {
    const tocsin_instance *track = track_around(list, head->instance);
    return track ? track->extra->track_number : head->track_number;
}

static uint32_t choice_of(const tocsin_instance *list, const tocsin_pick *head) {
    const tocsin_instance *track = track_around(list, head->instance);
    if (!track || !list->plan->layer_count)
        return head->choice_index;
    const tocsin_layer *tracks = list->plan->layers->layer;
    uint32_t index = 0;
    while (index + 1 < tracks->choice_count && tracks->choices[index].track != tracks + track->extra->layer_index)
        index++;
    return index;
}

uint32_t tocsin_playlist_choice(const tocsin_sound_state *sound, const tocsin_pick *head) {
    return sound->root.plan->is_playlist ? choice_of(&sound->root, head) : 0;
}

/* A stop would take the music's mix-ins with it. */
static void call_off_group(tocsin_sounds *sounds, tocsin_sound_state *sound, const tocsin_instance *track,
                           tocsin_reason reason) {
    TOCSIN_EACH_PICK (tocsin_pick, pick, sound)
        if (tocsin_instance_is_within(pick->instance, track))
            tocsin_pick_stop(sounds, pick, sounds->time->now, 1, reason);
    TOCSIN_EACH_INSTANCE (tocsin_instance, instance, sound) {
        if (tocsin_instance_is_within(instance, track)) {
            instance->stop_frame = TOCSIN_MIN(instance->stop_frame, sounds->time->now);
            instance->goes_on = false;
        }
    }
    tocsin_sound_unsettle(sounds, sound);
}

/* Returns its first file, or NULL if it has none for now. */
static tocsin_pick *start_group(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *list,
                                const tocsin_layer *layer, const tocsin_start *start,
                                tocsin_group_starter *start_nested) {
    const tocsin_plan *plan = list->plan;
    tocsin_instance *track =
        layer->group ? start_nested(sounds, sound, list, &plan->layers[layer - plan->group->layers], *start) : NULL;
    if (!track)
        return NULL;
    track->extra->track_number = list->extra->pick_count;
    TOCSIN_EACH_PICK (tocsin_pick, pick, sound)
        if (pick->role == list->role && tocsin_instance_is_within(pick->instance, track) &&
            tocsin_pick_is_active(sounds, pick))
            return pick;
    call_off_group(sounds, sound, track, TOCSIN_REASON_NONE);
    return NULL;
}

/* NULL if nothing of it will sound. */
static tocsin_pick *start_track(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *list, uint32_t index,
                                tocsin_start start, tocsin_group_starter *start_nested) {
    const tocsin_choice *choice = &list->plan->layers->layer->choices[index];
    start.passes_before = TOCSIN_MAX(start.passes_before, list->extra->pick_count);
    tocsin_pick *head = choice->is_track ? start_group(sounds, sound, list, choice->track, &start, start_nested)
                        : choice->file   ? tocsin_pick_start(sounds, sound, list, list->plan->layers, index, &start)
                                         : NULL;
    if (!head)
        return NULL;
    head->is_head = true;
    head->is_lead = head->role == TOCSIN_ROLE_MAIN;
    head->track_number = choice->is_track ? head->track_number : list->extra->pick_count;
    return head;
}

/* Has every stem of a track that is yet to be sent fade into what follows it. */
static void set_crossfade(const tocsin_sounds *sounds, const tocsin_sound_state *sound, const tocsin_instance *list,
                          const tocsin_pick *head, float seconds) {
    const tocsin_instance *track = track_around(list, head->instance);
    TOCSIN_EACH_PICK (tocsin_pick, pick, sound)
        if ((pick == head || (track && tocsin_instance_is_within(pick->instance, track))) && pick->role == list->role &&
            pick->voice.phase == TOCSIN_VOICE_PENDING && pick->passes)
            tocsin_voices_set_crossfade(sounds->voices, &pick->voice, seconds);
}

/* ---- The list ---- */

static tocsin_candidates candidates_of(const tocsin_instance *instance, const tocsin_condition_stack *conditions) {
    const tocsin_plan *plan = instance->plan;
    return plan->layer_count ? tocsin_candidates_of(plan->layers->layer, conditions, NULL) : (tocsin_candidates){0};
}

/* How many tracks it plays in all, if the candidates stay as they are. UINT64_MAX for no end. */
static uint64_t most_tracks(const tocsin_instance *instance, const tocsin_properties *properties,
                            const tocsin_candidates *candidates) {
    const uint64_t passes = instance->role == TOCSIN_ROLE_MAIN ? tocsin_passes_of(properties) : 1;
    const uint64_t count = candidates->count;
    /* Where conditions add and drop single parts, a count of them would not say where the list ends. */
    if (passes == 1 && count && properties->order == TOCSIN_ORDER_SEQUENCE && instance->plan->layers->has_conditions &&
        (candidates->layer->is_sentence || instance->plan->layer_count > 1) &&
        !tocsin_curves_of(properties->curves, TOCSIN_KEY_LOOPS))
        return (uint64_t)instance->extra->pick_count + tocsin_candidates_left(candidates, &instance->extra->picker);
    /* A curve may change their number at any track. */
    const uint64_t begun = tocsin_curves_of(properties->curves, TOCSIN_KEY_LOOPS) ? instance->extra->pick_count
                                                                                  : instance->extra->committed_count;
    const uint64_t begun_passes = count ? (begun + count - 1) / count : 0;
    return passes ? TOCSIN_MAX(passes, begun_passes) * count : UINT64_MAX;
}

/* Music that goes on where it left off begins with the track that it was in. False if that is not in the list. */
static bool resume(const tocsin_sounds *sounds, const tocsin_instance *instance, const tocsin_start *start,
                   const tocsin_candidates *candidates, uint32_t *index) {
    *index = instance->parent ? 0 : start->resumed_choice;
    if (!start->resumed_path_id ||
        !tocsin_layer_find_path(candidates->layer, tocsin_names_text(sounds->names, start->resumed_path_id),
                                candidates->conditions, index))
        return false;
    instance->extra->picker.last = *index; /* it has yet to play */
    if (instance->plan->properties->order == TOCSIN_ORDER_SEQUENCE)
        instance->extra->pick_count = TOCSIN_MIN(*index, candidates->count - 1);
    return true;
}

static void start_next(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                       const tocsin_start *start, tocsin_group_starter *start_nested) {
    const tocsin_plan *plan = instance->plan;
    tocsin_instance_extra *extra = instance->extra;
    if (!extra)
        return;
    const tocsin_condition_stack conditions = tocsin_sound_conditions(sounds, sound);
    const tocsin_candidates candidates = candidates_of(instance, &conditions);
    tocsin_own_properties room;
    const tocsin_properties *properties = tocsin_properties_now(sounds, sound, plan->properties, &room);
    const bool has_conditions = plan->layer_count && plan->layers->has_conditions;
    extra->choices_hash = tocsin_group_choices_hash(plan->group, &conditions);
    const tocsin_pick *head = NULL;
    uint32_t index = 0;
    bool is_resumed = candidates.count && resume(sounds, instance, start, &candidates, &index);
    const uint64_t most = most_tracks(instance, properties, &candidates);
    /* A whole round of files that fail would otherwise go round for ever. */
    while (!head && extra->failure_count < 2 * candidates.count && extra->pick_count < most) {
        if (!is_resumed)
            index =
                tocsin_choose(sounds->context, &sounds->random, &candidates, plan->properties->order, &extra->picker);
        extra->picker.last = index + 1;
        head = start_track(sounds, sound, instance, index, *start, start_nested);
        is_resumed = false;
        extra->pick_count++;
        extra->failure_count += !head;
    }
    /* A list that goes round is silent while no track fits the conditions, and goes on when one does. */
    const bool may_fit_later = has_conditions && (!candidates.count || plan->layer_count > 1);
    if (!head && most == UINT64_MAX && instance->is_heard && may_fit_later)
        return;
    if (!head || extra->pick_count >= most) {
        instance->goes_on = false;
        tocsin_sound_unsettle(sounds, sound);
    } else if (properties->crossfade_seconds > 0) {
        set_crossfade(sounds, sound, instance, head, properties->crossfade_seconds);
    }
}

static bool stops_at_point(const tocsin_sound_state *sound, const tocsin_instance *instance) {
    return sound->extra && sound->extra->stop_point.is_set && instance->role != TOCSIN_ROLE_STOP;
}

void tocsin_playlist_rewind(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                            tocsin_reason reason) {
    tocsin_instance_extra *extra = instance->extra;
    if (!extra)
        return;
    uint32_t first = UINT32_MAX, kept_count = 0;
    TOCSIN_EACH_PICK (const tocsin_pick, pick, sound)
        first = is_head_in(sounds, instance, pick) ? TOCSIN_MIN(first, number_of(instance, pick)) : first;
    TOCSIN_EACH_PICK (tocsin_pick, pick, sound) {
        if (!is_head_in(sounds, instance, pick))
            continue;
        const tocsin_instance *track = track_around(instance, pick->instance);
        const uint32_t number = number_of(instance, pick), index = choice_of(instance, pick);
        const bool has_begun = track ? track->is_heard : pick->voice.has_begun;
        /* The first may be waiting too, as for a start sound; but not for a track that is gone. */
        const tocsin_voice_state *leader = tocsin_voices_find(sounds->voices, pick->voice.extra->timing.leader);
        const bool stays =
            number == first && (!instance->is_heard || (leader && tocsin_voice_is_active(sounds->voices, leader)));
        if (!has_begun && pick->voice.extra->timing.follows_end && !stays) {
            if (track)
                call_off_group(sounds, sound, track, reason);
            else
                tocsin_pick_stop(sounds, pick, sounds->time->now, 1, reason);
            if (index < extra->picker.choice_count)
                extra->picker.played[index] = false;
        } else if (number >= kept_count) {
            extra->pick_count = kept_count = number + 1;
            extra->picker.last = index + 1;
        }
    }
    if (instance->stop_frame > sounds->time->now && !stops_at_point(sound, instance))
        tocsin_instance_go_on(sounds, sound, instance);
    /* What a list round this one has lined up was to follow those tracks. */
    tocsin_instance *outer = instance->plan->is_in_track ? instance->parent : NULL;
    while (outer && !outer->plan->is_playlist)
        outer = outer->parent;
    if (outer)
        tocsin_playlist_rewind(sounds, sound, outer, reason);
}

static void follow_conditions(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance) {
    const tocsin_condition_stack conditions = tocsin_sound_conditions(sounds, sound);
    const uint64_t hash = tocsin_group_choices_hash(instance->plan->group, &conditions);
    if (hash != instance->extra->choices_hash) {
        tocsin_playlist_rewind(sounds, sound, instance, TOCSIN_REASON_NONE);
        instance->extra->failure_count = 0;
    }
    instance->extra->choices_hash = hash;
}

/* Finds the track that the next must follow, which may be none. False if enough is lined up, or must load first. */
static bool find_last(const tocsin_sounds *sounds, const tocsin_sound_state *sound, const tocsin_instance *instance,
                      bool is_eager, const tocsin_pick **last) {
    size_t ahead = 0;
    double ahead_seconds = 0;
    *last = NULL;
    TOCSIN_EACH_INSTANCE (tocsin_instance, inner, (tocsin_sound_state *)sound)
        if (inner->plan->is_playlist && inner->goes_on && track_around(instance, inner))
            return false;
    TOCSIN_EACH_PICK (const tocsin_pick, pick, sound) {
        const tocsin_sample_source *source = pick->voice.source;
        const int state = TOCSIN_LOAD(&source->state);
        if (!is_head_in(sounds, instance, pick) || state == TOCSIN_SAMPLES_FAILED)
            continue;
        if (*last && !pick->voice.has_begun) {
            /* What followed a file that then failed would start at once, over the one that is playing. */
            const bool is_ready = sounds->may_wait ? tocsin_samples_wait(sounds->assets, pick->voice.source)
                                                   : state == TOCSIN_SAMPLES_READY;
            if (!is_ready && (!is_eager || sounds->may_wait))
                return false;
            ahead++;
            if (is_ready)
                ahead_seconds += (double)(tocsin_samples_exit(source) - source->entry_frame) / source->rate_hz;
        }
        *last = !*last || pick->passes_before >= (*last)->passes_before ? pick : *last;
    }
    /* A track that loops for ever is the last. */
    return ahead < MOST_TRACKS_AHEAD && ahead_seconds < AHEAD_SECONDS && (!*last || (*last)->passes);
}

/* A group needs this for its `every` layers. False while that file's length is unknown. */
static bool get_exit_frame(const tocsin_sounds *sounds, const tocsin_voice_state *voice, int64_t *frame) {
    double seconds = 0;
    if (sounds->may_wait)
        tocsin_samples_wait(sounds->assets, voice->source);
    if (!tocsin_samples_describe(voice->source) || !tocsin_voices_own_seconds(sounds->voices, voice, &seconds))
        return false;
    seconds =
        (tocsin_voice_exit_seconds(voice) - seconds) / tocsin_group_tempo(sounds->voices, voice->group, voice->bus);
    *frame = sounds->time->now + tocsin_time_frames(sounds->time, TOCSIN_MAX(seconds, 0));
    return true;
}

/* False if it has lined up nothing. With a `shared_play` it does not wait for files: the mixer does, for all at once.
 */
static bool line_up(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance, uint32_t shared_play,
                    tocsin_group_starter *start_nested) {
    const tocsin_pick *last = NULL;
    int64_t due_frame = TOCSIN_LAST_FRAME;
    if (!instance->goes_on || !instance->extra || !find_last(sounds, sound, instance, shared_play != 0, &last))
        return false;
    if (last && instance->plan->layer_count > 1) {
        due_frame = last->voice.due_frame;
        if ((!get_exit_frame(sounds, &last->voice, &due_frame) && !shared_play) || due_frame >= instance->stop_frame)
            return false;
    }
    tocsin_start start = tocsin_start_at(sounds, TOCSIN_NOW);
    start.shared_play = shared_play;
    if (last) {
        start.timing.leader = tocsin_voice_id_of(&last->voice);
        start.timing.follows_end = start.timing.by_entry = true;
        start.due_frame = due_frame;
        start.passes_before = last->passes_before + last->passes;
        start.fade_in_seconds = last->voice.extra->overlaps ? last->voice.extra->end_fade_seconds : 0;
        start.fade_in_use = last->voice.extra->overlaps ? TOCSIN_FADE_CROSSING : TOCSIN_FADE_AS_WRITTEN;
    }
    const uint32_t pick_count = instance->extra->pick_count;
    start_next(sounds, sound, instance, &start, start_nested);
    return instance->extra->pick_count != pick_count;
}

/* Speech has parts so short that one could end before the next has loaded. Music would only be kept waiting. */
static bool starts_whole(const tocsin_sounds *sounds, const tocsin_plan *plan) {
    return plan->layer_count && !tocsin_bus_is_under(plan->bus, sounds->mix->music) &&
           (plan->layers->layer->is_sentence || tocsin_passes_of(plan->properties) == 1);
}

void tocsin_playlist_start(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                           const tocsin_start *start, tocsin_group_starter *start_nested) {
    if (!tocsin_instance_go_on(sounds, sound, instance)) {
        tocsin_raise_drop(sounds, sound, instance, 0, TOCSIN_REASON_MEMORY);
        return;
    }
    start_next(sounds, sound, instance, start, start_nested);
    const uint32_t play = start->shared_play ? start->shared_play : start->play;
    const size_t most = starts_whole(sounds, instance->plan) ? MOST_TRACKS_AHEAD : 0;
    for (size_t count = 0; count < most && line_up(sounds, sound, instance, play, start_nested); count++)
        continue;
}

void tocsin_playlist_tend(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                          tocsin_group_starter *start_nested) {
    /* A stop's point may be in a track that is lined up, which must then stay. */
    if (instance->extra && instance->extra->pick_count && instance->plan->layer_count &&
        instance->plan->layers->has_conditions && !stops_at_point(sound, instance))
        follow_conditions(sounds, sound, instance);
    for (size_t count = 0; count < MOST_TRACKS_AHEAD && line_up(sounds, sound, instance, 0, start_nested); count++)
        continue;
}
