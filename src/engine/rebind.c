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

/* The track's file in the group; or, for a loop whose layer has other files now, one of those. */
static match find_match(tocsin_engine *engine, const tocsin_track *track, const tocsin_group *group, bool picks) {
    const size_t index = (size_t)(track->layer - track->part->group->layers);
    for (size_t i = 0; i < group->layer_count; i++) {
        const tocsin_layer *layer = &group->layers[(index + i) % group->layer_count];
        const tocsin_choice *choice = find_choice(layer, track);
        if (choice)
            return (match){layer, choice};
    }
    if (!track->properties->looping || group->layer_count != track->part->group->layer_count)
        return (match){0};
    tocsin_conditions conditions;
    tocsin_sound_conditions(track->sound, &conditions);
    const tocsin_candidates candidates = tocsin_candidates_of(&group->layers[index], &conditions, NULL);
    for (size_t i = 0; !picks && i < candidates.layer->choice_count; i++)
        if (!candidates.layer->choices[i].file)
            return (match){0};
    return candidates.count
               ? (match){candidates.layer, picks ? tocsin_pick(engine, &candidates, TOCSIN_ORDER_RANDOM, NULL)
                                                 : candidates.layer->choices}
               : (match){0};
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
    tocsin_clip *clip = tocsin_loader_hold(&engine->loader, track->choice->file);
    tocsin_track *heir = clip ? tocsin_track_make_heir(engine, track, play, TOCSIN_NOW) : NULL;
    if (!heir) {
        if (clip)
            tocsin_loader_let_go(&engine->loader, clip);
        return;
    }
    heir->keeps_time |= !track->is_fresh;
    heir->bus = tocsin_sound_bus(engine, heir->sound, heir->properties);
    heir->is_panned = tocsin_is_panned(heir->properties, heir->emitter);
    tocsin_track_open(engine, heir, clip, seconds);
    tocsin_track_pass_followers(track, heir);
}

static void rebind_track(tocsin_engine *engine, tocsin_track *track, const tocsin_group *group) {
    const tocsin_feed *feed = &track->request.feed;
    if (!track->choice) {
        tocsin_track_bind(engine, track, group->properties);
        return;
    }
    const match found = find_match(engine, track, group, true);
    const uint64_t old_shape = shape_of(track);
    const tocsin_bus_state *old_bus = track->bus;
    const bool was_panned = track->is_panned;
    track->layer = found.layer;
    track->choice = found.choice;
    if (!tocsin_track_bind(engine, track, found.choice->properties))
        track->properties = found.choice->properties;
    if (tocsin_track_is_active(engine, track) &&
        (shape_of(track) != old_shape || tocsin_sound_bus(engine, track->sound, track->properties) != old_bus ||
         tocsin_is_panned(track->properties, track->emitter) != was_panned))
        replace(engine, track, ++engine->tracks.serial,
                TOCSIN_LOAD(&feed->state) == TOCSIN_FEED_READY ? tocsin_track_position(engine, track) / feed->rate_hz
                                                               : 0);
    tocsin_track_sync_silence(engine, track);
}

static bool can_rebind(tocsin_engine *engine, const tocsin_sound_state *sound) {
    TOCSIN_EACH (const tocsin_part, part, of_sound, &sound->parts)
        if (!find_group(engine, part))
            return false;
    TOCSIN_EACH (const tocsin_track, track, of_sound, &sound->tracks)
        if (track->choice && !find_match(engine, track, find_group(engine, track->part), false).choice)
            return false;
    return true;
}

/* Keeps the timers of a loop's intermittent layers, as far as the layers are still there. */
static void rebind_part(tocsin_engine *engine, tocsin_part *part) {
    const tocsin_group *group = find_group(engine, part);
    int64_t *old_frames = part->due_frames;
    const size_t old_count = part->group->layer_count;
    tocsin_part_bind(engine, part, group);
    if (!old_frames)
        return;
    const bool went_on = part->goes_on;
    const int64_t start_frame = part->frame;
    part->due_frames = NULL;
    part->goes_on = false;
    part->frame = engine->now;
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

static void rebind(tocsin_engine *engine, tocsin_sound_state *sound) {
    tocsin_call_properties *call = NULL, *old_call = sound->call;
    if (!can_rebind(engine, sound) ||
        (old_call && !(call = tocsin_call_properties_get(engine, engine->binding, old_call->text)))) {
        tocsin_sound_stop(engine, sound,
                          &(tocsin_halt){.frame = engine->now, .fade_frames = 1, .reason = TOCSIN_REASON_UNLOADED});
        return;
    }
    tocsin_binding *old = sound->binding;
    sound->binding = engine->binding;
    sound->binding->users++;
    sound->call = call;
    sound->echo.end_frame = 0;
    const tocsin_link *last = sound->tracks.previous;
    TOCSIN_EACH (tocsin_track, track, of_sound, &sound->tracks) {
        rebind_track(engine, track, find_group(engine, track->part));
        if (&track->of_sound == last)
            break;
    }
    TOCSIN_EACH (tocsin_part, part, of_sound, &sound->parts)
        rebind_part(engine, part);
    tocsin_call_properties_release(engine, old_call);
    tocsin_binding_release(engine, old);
}

void tocsin_sounds_rebind(tocsin_engine *engine) {
    TOCSIN_EACH (tocsin_sound_state, sound, of_engine, &engine->sounds)
        rebind(engine, sound);
    tocsin_sounds_settle(engine);
}
