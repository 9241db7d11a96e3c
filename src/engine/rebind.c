#include "engine/rebind.h"

#include "base/text.h"
#include "engine/control.h"
#include "engine/play.h"

#include <string.h>

/* The same group in the engine's bank, or NULL. */
static const tocsin_group *find_group(tocsin_engine *engine, const tocsin_part *part) {
    const tocsin_group *group = part->sound->pushed ? &engine->binding->pushed_group
                                                    : tocsin_binding_find(engine, engine->binding, part->group->name);
    return group && group->is_playlist == part->group->is_playlist ? group : NULL;
}

/* The layer of `group` that plays what the part's own did, or NULL. */
static const tocsin_layer *find_layer(const tocsin_part *part, size_t index, const tocsin_group *group) {
    for (size_t i = 0; i < group->layer_count; i++) {
        const tocsin_layer *layer = &group->layers[(index + i) % group->layer_count];
        if (layer->group && tocsin_name_equals(layer->group->name, part->group->name))
            return layer;
    }
    return NULL;
}

static const tocsin_choice *find_choice(const tocsin_layer *layer, const tocsin_track *track) {
    const size_t index = (size_t)(track->choice - track->layer->choices);
    /* From its old place on, in case the layer has the file twice. */
    for (size_t i = 0; i < layer->choice_count; i++) {
        const tocsin_choice *choice = &layer->choices[(index + i) % layer->choice_count];
        if (choice->file && tocsin_name_equals(choice->file->path, track->choice->file->path))
            return choice;
    }
    return NULL;
}

typedef struct match {
    const tocsin_layer *layer;
    const tocsin_choice *choice;
} match;

/* The track's file in its part's new group; or, for a loop whose layer has other files now, one of those. */
static match find_match(tocsin_engine *engine, const tocsin_track *track) {
    const tocsin_group *group = track->part->group, *old = track->part->old_group;
    const size_t index = (size_t)(track->layer - old->layers);
    for (size_t i = 0; i < group->layer_count; i++) {
        const tocsin_layer *layer = &group->layers[(index + i) % group->layer_count];
        const tocsin_choice *choice = find_choice(layer, track);
        if (choice)
            return (match){layer, choice};
    }
    if (!track->properties->looping || group->layer_count != old->layer_count)
        return (match){0};
    tocsin_conditions conditions;
    tocsin_sound_conditions(track->sound, &conditions);
    const tocsin_candidates candidates = tocsin_candidates_of(&group->layers[index], &conditions, NULL);
    const tocsin_choice *choice = candidates.count ? tocsin_pick(engine, &candidates, TOCSIN_ORDER_RANDOM, NULL) : NULL;
    return choice && choice->file ? (match){candidates.layer, choice} : (match){0};
}

static uint64_t shape_of(const tocsin_track *track) {
    const tocsin_cut cut = tocsin_cut_of(track->properties, track->choice);
    uint64_t hash = tocsin_hash_pair(tocsin_cut_hash(&cut), track->choice->file->identity);
    const tocsin_sends *sends = track->properties->sends;
    for (size_t i = 0; sends && i < sends->count; i++)
        hash = tocsin_hash_pair(hash, tocsin_name_hash(sends->buses[i]->name, strlen(sends->buses[i]->name)));
    return hash;
}

/* What a voice cannot change as it plays takes an heir, which goes on from the same time. */
static void replace(tocsin_engine *engine, tocsin_track *track, uint32_t play, double seconds) {
    tocsin_track *heir = tocsin_track_make_heir(engine, track, play, TOCSIN_NOW);
    if (!heir) {
        return;
    }
    heir->keeps_time |= !track->is_fresh;
    heir->bus = tocsin_sound_bus(engine, heir->sound, heir->properties);
    heir->is_panned = tocsin_is_panned(heir->properties, heir->emitter);
    heir->pans_only_mono = !heir->properties->pan_stereo;
    tocsin_track_open(engine, heir, seconds);
    tocsin_track_pass_followers(track, heir);
}

static void unload(tocsin_engine *engine, tocsin_track *track) {
    tocsin_track_stop(engine, track,
                      &(tocsin_halt){.frame = engine->time.now, .fade_frames = 1, .reason = TOCSIN_REASON_UNLOADED});
}

static void rebind_track(tocsin_engine *engine, tocsin_track *track) {
    const tocsin_sample_source *source = track->source;
    const match found = track->choice ? find_match(engine, track) : (match){0};
    if (!found.choice) {
        const bool is_gone = track->choice != NULL;
        track->layer = NULL;
        track->choice = NULL;
        tocsin_list_remove(&track->in_captioned);
        if (!tocsin_track_bind(engine, track, track->part->group->properties))
            track->properties = track->part->group->properties;
        /* It fades as it was. */
        if (is_gone)
            unload(engine, track);
        track->needs_locating &= !is_gone;
        return;
    }
    const uint64_t old_shape = shape_of(track);
    const tocsin_bus_state *old_bus = track->bus;
    const bool was_panned = track->is_panned;
    track->layer = found.layer;
    track->choice = found.choice;
    if (!tocsin_track_bind(engine, track, found.choice->properties))
        track->properties = found.choice->properties;
    if (tocsin_track_is_active(engine, track) &&
        (shape_of(track) != old_shape || tocsin_sound_bus(engine, track->sound, track->properties) != old_bus ||
         tocsin_is_panned(track->properties, track->emitter) != was_panned ||
         (was_panned && track->pans_only_mono == track->properties->pan_stereo)))
        replace(engine, track, ++engine->tracks.serial,
                TOCSIN_LOAD(&source->state) == TOCSIN_SAMPLES_READY
                    ? tocsin_track_position(engine, track) / source->rate_hz
                    : 0);
    tocsin_track_sync_silence(engine, track);
}

/* A part whose group or layer is gone stops, and meanwhile has a group of no layers. */
static void rebind_group(tocsin_engine *engine, tocsin_part *part) {
    const tocsin_part *parent = part->parent;
    const tocsin_group *group = find_group(engine, part);
    if (parent && part->layer) {
        part->layer = find_layer(part, (size_t)(part->layer - parent->old_group->layers), parent->group);
        group = part->layer && group ? part->layer->group : NULL;
    }
    part->old_group = part->group;
    if (!group) {
        part->stop_frame = TOCSIN_MIN(part->stop_frame, engine->time.now);
        part->goes_on = false;
        tocsin_sound_unsettle(engine, part->sound);
    }
    if (!tocsin_part_bind(engine, part, group ? group : &engine->binding->pushed_group) && part->outer)
        part->outer->mask[0] = 0;
}

/* A playlist lines its next tracks up afresh, from the one that is sounding. */
static void rebind_playlist(tocsin_engine *engine, tocsin_part *part) {
    TOCSIN_EACH (tocsin_track, track, of_sound, &part->sound->tracks) {
        if (track->part != part || !tocsin_track_is_active(engine, track))
            continue;
        if (!track->is_started && track->timing.follows_end && track->passes_before) {
            unload(engine, track);
        } else if (track->choice) {
            part->picks = (uint32_t)track->passes_before + 1;
            part->picker.last = (uint32_t)(track->choice - track->layer->choices) + 1;
        }
    }
    if (part->stop_frame == TOCSIN_NEVER && part->role == TOCSIN_ROLE_MAIN)
        tocsin_part_go_on(engine, part);
}

static bool has_same_files(const tocsin_group *a, const tocsin_group *b) {
    const uint32_t count = a->layer_count ? a->layers->choice_count : 0;
    bool is_same = count == (b->layer_count ? b->layers->choice_count : 0);
    for (uint32_t i = 0; is_same && i < count; i++) {
        const tocsin_file *one = a->layers->choices[i].file, *other = b->layers->choices[i].file;
        is_same = one && other ? tocsin_name_equals(one->path, other->path) : one == other;
    }
    return is_same;
}

/* Keeps the timers of a loop's intermittent layers, as far as the layers are still there. */
static void rebind_timers(tocsin_engine *engine, tocsin_part *part) {
    const tocsin_group *group = part->group;
    int64_t *old_frames = part->due_frames;
    const size_t old_count = old_frames ? part->old_group->layer_count : 0;
    if (!old_frames && (group->is_playlist || !tocsin_part_loops(part)))
        return;
    const bool went_on = old_frames ? part->goes_on : part->stop_frame == TOCSIN_NEVER;
    const int64_t start_frame = part->frame;
    part->due_frames = NULL;
    part->goes_on = false;
    part->frame = engine->time.now;
    for (size_t i = 0; went_on && i < group->layer_count; i++) {
        if (!tocsin_is_intermittent(&group->layers[i]) || (i < old_count && !old_frames[i]))
            continue;
        tocsin_intermittent_is_due(engine, part, &group->layers[i], true);
        if (part->due_frames && i < old_count)
            part->due_frames[i] = TOCSIN_MIN(part->due_frames[i], old_frames[i]);
    }
    part->frame = start_frame;
    tocsin_free(engine->context, old_frames);
    tocsin_sound_unsettle(engine, part->sound);
}

/* A layer that has been added to a loop joins it in phase. */
static void add_layers(tocsin_engine *engine, tocsin_sound_state *sound) {
    tocsin_track *lead = NULL;
    TOCSIN_EACH (tocsin_track, track, of_sound, &sound->tracks)
        if (track->role == TOCSIN_ROLE_MAIN && tocsin_track_is_active(engine, track) && (!lead || track->is_lead))
            lead = track;
    if (!lead || sound->host || sound->pushed || TOCSIN_LOAD(&lead->source->state) != TOCSIN_SAMPLES_READY)
        return;
    lead->is_lead = true;
    tocsin_opening opening = tocsin_opening_at(engine, NULL, TOCSIN_NOW);
    opening.timing = (tocsin_timing){TOCSIN_NOW, lead->timing.delay_seconds, lead, lead->serial, false, 0};
    const double gone_seconds = tocsin_track_position(engine, lead) / lead->source->rate_hz / lead->pitch;
    opening.due_frame -= tocsin_to_frames(engine, TOCSIN_MAX(gone_seconds, 0) / tocsin_track_tempo(engine, lead));
    tocsin_sound_fill_layers(engine, sound, opening, true);
}

void tocsin_sound_rebind(tocsin_engine *engine, tocsin_sound_state *sound, const char *properties) {
    tocsin_call_properties *call = NULL, *old_call = sound->call;
    if (!find_group(engine, &sound->root) ||
        (properties && !(call = tocsin_call_properties_get(engine, engine->binding, properties)))) {
        tocsin_sound_stop(
            engine, sound,
            &(tocsin_halt){.frame = engine->time.now, .fade_frames = 1, .reason = TOCSIN_REASON_UNLOADED});
        return;
    }
    tocsin_binding *old = sound->binding;
    sound->binding = engine->binding;
    sound->binding->users++;
    sound->call = call;
    sound->echo.end_frame = 0;
    TOCSIN_EACH (tocsin_part, part, of_sound, &sound->parts)
        rebind_group(engine, part);
    const tocsin_link *last = sound->tracks.previous;
    TOCSIN_EACH (tocsin_track, track, of_sound, &sound->tracks) {
        rebind_track(engine, track);
        if (&track->of_sound == last)
            break;
    }
    bool has_other_layers = false;
    TOCSIN_EACH (tocsin_part, part, of_sound, &sound->parts) {
        rebind_timers(engine, part);
        if (part->group->is_playlist && !has_same_files(part->group, part->old_group))
            rebind_playlist(engine, part);
        has_other_layers |= part->group->layer_count != part->old_group->layer_count;
    }
    if (has_other_layers)
        add_layers(engine, sound);
    tocsin_call_properties_release(engine, old_call);
    tocsin_binding_release(engine, old);
}

void tocsin_sounds_rebind(tocsin_engine *engine) {
    TOCSIN_EACH (tocsin_sound_state, sound, of_engine, &engine->sounds)
        tocsin_sound_rebind(engine, sound, sound->call ? sound->call->text : NULL);
    tocsin_sounds_settle(engine);
}
