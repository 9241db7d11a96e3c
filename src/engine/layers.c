/* Starts a group: its start sound, then each layer, as a file or as another group. */
#include "engine/control.h"
#include "engine/play.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

uint64_t tocsin_layer_key(const tocsin_part *part, const tocsin_layer *layer) {
    return tocsin_hash_pair(part->group->id, (uint64_t)(layer - part->group->layers));
}

static uint64_t layer_id_of(const tocsin_part *part, const tocsin_layer *layer) {
    return part->layer_id || !*layer->name ? part->layer_id : tocsin_name_hash(layer->name, strlen(layer->name));
}

static tocsin_draws draw(tocsin_engine *engine, const tocsin_sound_state *sound, const tocsin_properties *properties) {
    tocsin_random own = {0}, *random = &engine->random;
    if (properties->draw_per_emitter && sound->emitter_id) {
        own.state = tocsin_hash_pair(engine->desc.seed, sound->emitter_id);
        random = &own;
    }
    const uint64_t bits = tocsin_random_next(random);
    const uint32_t mask = (1U << 21) - 1;
    return (tocsin_draws){(float)(bits & mask) * 0x1p-21F, (float)(bits >> 21 & mask) * 0x1p-21F,
                          (float)(bits >> 42 & mask) * 0x1p-21F};
}

/* A delay is time before the file's start, so that it stops in a pause. Whole frames keep a file on the copy path. */
static void delay(tocsin_engine *engine, const tocsin_sound_state *sound, tocsin_range seconds, tocsin_timing *timing,
                  int64_t *due_frame) {
    if (seconds.high <= 0)
        return;
    const int64_t frames = tocsin_to_frames(engine, tocsin_draw(engine, seconds));
    const double own_seconds = (double)frames / engine->desc.rate_hz * (sound->host ? 1 : sound->controls.pitch.to);
    timing->seconds -= own_seconds;
    timing->delay_seconds += own_seconds;
    *due_frame += frames;
}

static bool is_audible_anywhere(tocsin_engine *engine, const tocsin_track *newcomer) {
    const bool is_paused = tocsin_sound_is_paused(newcomer->sound, newcomer->bus);
    const tocsin_cut cut = tocsin_cut_of(newcomer->properties, newcomer->choice);
    tocsin_asset *asset = tocsin_asset_find(&engine->assets, newcomer->choice->file, &cut);
    const tocsin_track_array *const lists[] = {&engine->tracks.mixed, &engine->tracks.virtuals};
    bool is_audible = false;
    for (size_t list = 0; asset && tocsin_asset_is_in_use(asset) && list < TOCSIN_COUNT(lists); list++) {
        for (size_t i = 0; i < lists[list]->count && !is_audible; i++) {
            const tocsin_track *track = lists[list]->items[i];
            is_audible = track->source && tocsin_samples_share_file(track->source, asset) &&
                         tocsin_track_is_audible(engine, track, is_paused);
        }
    }
    tocsin_asset_release(&engine->assets, asset);
    return is_audible;
}

static bool has_lead(const tocsin_sound_state *sound) {
    TOCSIN_EACH (const tocsin_track, track, of_sound, &sound->tracks)
        if (track->is_lead)
            return true;
    return false;
}

static void set_timing(tocsin_engine *engine, tocsin_track *track, const tocsin_opening *opening) {
    const tocsin_properties *properties = track->properties;
    track->pitch = opening->pitch != 0 ? opening->pitch : track->pitch;
    track->play = track->family = opening->play;
    track->timing = opening->timing;
    track->timing.seconds += opening->offset_seconds / track->pitch;
    track->due_frame = opening->due_frame;
    delay(engine, track->sound, properties->delay_seconds, &track->timing, &track->due_frame);
    /* As with a seek, the first layer begins at the offset, and the others keep their distance from it. */
    const tocsin_track *lead =
        opening->offset_seconds > 0 && !track->sound->is_heard ? tocsin_sound_lead(engine, track->sound) : NULL;
    if (lead) {
        track->timing.seconds += lead->timing.delay_seconds;
        track->due_frame -= tocsin_to_frames(engine, lead->timing.delay_seconds / track->sound->controls.pitch.to);
    }
    track->fade_in_seconds =
        opening->fade_in_seconds != 0 ? opening->fade_in_seconds : tocsin_draw(engine, properties->fade_in_seconds);
    track->end_fade_seconds = tocsin_range_at(properties->fade_out_seconds, track->draws.fade_out);
}

tocsin_track *tocsin_choice_start(tocsin_engine *engine, tocsin_part *part, const tocsin_layer *layer,
                                  const tocsin_choice *choice, tocsin_role role, const tocsin_opening *opening) {
    tocsin_sound_state *sound = part->sound;
    const bool is_lead = role == TOCSIN_ROLE_MAIN && (part->group->is_playlist || !has_lead(sound));
    tocsin_track *track = choice->file ? tocsin_track_make(engine, part) : NULL;
    tocsin_reason refusal = choice->file ? TOCSIN_REASON_MEMORY : TOCSIN_REASON_NO_FILE;
    if (track) {
        track->role = role;
        track->layer = layer;
        track->choice = choice;
        track->layer_id = layer_id_of(part, layer);
        track->draws = draw(engine, sound, choice->properties);
        if (tocsin_track_bind(engine, track, choice->properties))
            refusal = !track->properties->overlap && !part->group->is_playlist && is_audible_anywhere(engine, track)
                          ? TOCSIN_REASON_OVERLAP
                          : TOCSIN_REASON_NONE;
    }
    if (!track || refusal) {
        if (track) {
            tocsin_track_cancel(engine, track, refusal);
            tocsin_track_free(engine, track);
        }
        tocsin_part_drop(engine, part, choice->file, refusal);
        return NULL;
    }
    track->is_lead = is_lead;
    set_timing(engine, track, opening);
    const double late_seconds = (double)TOCSIN_MAX(engine->time.now - track->due_frame, 0) / engine->desc.rate_hz;
    tocsin_track_open(engine, track,
                      opening->offset_seconds +
                          (late_seconds > 0 ? late_seconds * track->pitch * tocsin_track_tempo(engine, track) : 0));
    return track;
}

tocsin_part *tocsin_part_start_under(tocsin_engine *engine, tocsin_part *parent, const tocsin_group *group,
                                     tocsin_role role, const tocsin_opening *opening) {
    tocsin_part *part = tocsin_part_make(engine, parent, NULL, (tocsin_draws){0}, group, role);
    if (part)
        tocsin_part_start(engine, part, opening);
    else
        tocsin_part_drop(engine, parent, NULL, TOCSIN_REASON_MEMORY);
    return part;
}

static void start_nested(tocsin_engine *engine, tocsin_part *parent, const tocsin_layer *layer, tocsin_role role,
                         tocsin_opening opening) {
    tocsin_part *part =
        tocsin_part_make(engine, parent, layer, draw(engine, parent->sound, layer->properties), layer->group, role);
    if (!part) {
        tocsin_part_drop(engine, parent, NULL, TOCSIN_REASON_MEMORY);
        return;
    }

    part->layer_id = layer_id_of(parent, layer);
    delay(engine, parent->sound, layer->properties->delay_seconds, &opening.timing, &opening.due_frame);
    tocsin_part_start(engine, part, &opening);
}

void tocsin_layer_start(tocsin_engine *engine, tocsin_part *part, const tocsin_layer *layer, tocsin_role role,
                        const tocsin_opening *opening) {
    if (layer->group) {
        start_nested(engine, part, layer, role, *opening);
        return;
    }
    tocsin_conditions spoken;
    const tocsin_candidates candidates = tocsin_candidates_of(
        layer, tocsin_layer_conditions(engine, layer, opening->conditions, &spoken), opening->entry);
    if (!candidates.count)
        return;
    tocsin_properties *own = NULL;
    const tocsin_properties *properties =
        candidates.count > 1 ? tocsin_part_override(engine, part, layer->properties, true, &own) : NULL;
    const tocsin_order order = properties ? properties->order : TOCSIN_ORDER_RANDOM;
    if (own)
        tocsin_free(engine->context, own);
    tocsin_scope *scope =
        order != TOCSIN_ORDER_RANDOM ? tocsin_scope_get(engine, tocsin_layer_key(part, layer), NULL) : NULL;
    tocsin_choice_start(engine, part, layer, tocsin_pick(engine, &candidates, order, scope ? &scope->picker : NULL),
                        role, opening);
}

/* The layers follow the end of the start sound's first file. */
static void start_intro(tocsin_engine *engine, tocsin_part *part, tocsin_opening *opening) {
    const tocsin_part *intro =
        tocsin_part_start_under(engine, part, part->properties->start_sound, TOCSIN_ROLE_INTRO, opening);
    TOCSIN_EACH (tocsin_track, track, of_sound, &part->sound->tracks) {
        if (intro && tocsin_part_is_within(track->part, intro)) {
            opening->timing = (tocsin_timing){TOCSIN_NOW, 0, track, track->serial, true, 0};
            opening->fade_in_seconds = 0;
            return;
        }
    }
}

static void start_layers(tocsin_engine *engine, tocsin_part *part, tocsin_opening opening) {
    const tocsin_group *group = part->group;
    if (part->properties->start_sound && part->role == TOCSIN_ROLE_MAIN && opening.offset_seconds == 0)
        start_intro(engine, part, &opening);
    if (group->is_playlist) {
        tocsin_playlist_start(engine, part, &opening);
        return;
    }
    const tocsin_layer *const end = group->layers + group->layer_count;
    bool has_intermittent = false;
    for (const tocsin_layer *layer = group->layers; layer < end; layer++) {
        has_intermittent |= tocsin_is_intermittent(layer);
        if (!tocsin_is_intermittent(layer) && tocsin_when_holds(layer->when, opening.conditions))
            tocsin_layer_start(engine, part, layer, part->role, &opening);
    }
    /* The steady layers went first, since they say whether the group loops. */
    const bool loops = has_intermittent && tocsin_part_loops(part);
    for (const tocsin_layer *layer = group->layers; has_intermittent && layer < end; layer++)
        if (tocsin_is_intermittent(layer) && tocsin_when_holds(layer->when, opening.conditions) &&
            tocsin_intermittent_is_due(engine, part, layer, loops))
            tocsin_layer_start(engine, part, layer, part->role == TOCSIN_ROLE_MAIN ? TOCSIN_ROLE_EXTRA : part->role,
                               &opening);
}

static bool has_layer_going(const tocsin_engine *engine, const tocsin_part *part, const tocsin_layer *layer) {
    TOCSIN_EACH (const tocsin_track, track, of_sound, &part->sound->tracks)
        if (track->part == part && track->layer == layer && tocsin_track_is_active(engine, track))
            return true;
    TOCSIN_EACH (const tocsin_part, other, of_sound, &part->sound->parts)
        if (other->parent == part && other->layer == layer && other->stop_frame > engine->time.now)
            return true;
    return false;
}

void tocsin_sound_fill_layers(tocsin_engine *engine, tocsin_sound_state *sound, tocsin_opening opening,
                              bool only_loops) {
    tocsin_conditions conditions;
    tocsin_sound_conditions(sound, &conditions);
    opening.conditions = &conditions;
    const tocsin_link *last = sound->parts.previous;
    TOCSIN_EACH (tocsin_part, part, of_sound, &sound->parts) {
        const tocsin_group *group = part->group;
        const bool goes_on = part->role == TOCSIN_ROLE_MAIN && part->stop_frame == TOCSIN_NEVER && !group->is_playlist;
        for (size_t i = 0; goes_on && i < group->layer_count; i++) {
            const tocsin_layer *layer = &group->layers[i];
            const bool loops = layer->properties->looping || (layer->group && layer->group->properties->looping);
            if ((loops || !only_loops) && !tocsin_is_intermittent(layer) &&
                tocsin_when_holds(layer->when, &conditions) && !has_layer_going(engine, part, layer))
                tocsin_layer_start(engine, part, layer, part->role, &opening);
        }
        if (&part->of_sound == last)
            break;
    }
}

void tocsin_part_start(tocsin_engine *engine, tocsin_part *part, const tocsin_opening *opening) {
    tocsin_sound_state *sound = part->sound;
    tocsin_ticket ticket = {0};
    part->frame = opening->due_frame;
    const tocsin_reason refusal =
        part->stop_frame <= part->frame ? TOCSIN_REASON_STOPPED : tocsin_limits_ask(engine, part, &ticket);
    if (refusal && ticket.queue && opening->may_queue && !part->parent &&
        tocsin_limits_queue(engine, sound, ticket.queue))
        return;
    if (!part->parent)
        tocsin_sound_unqueue(sound);
    if (refusal) {
        tocsin_part_drop(engine, part, NULL, refusal);
        return;
    }
    if (part->properties->shake_scale > 0)
        tocsin_shake_begin(engine, part, TOCSIN_MAX(part->frame, engine->time.now));
    start_layers(engine, part, *opening);
    /* A play that comes to nothing replaces nothing. */
    if (part->holds || part->goes_on)
        tocsin_limits_take(engine, part, &ticket);
}
