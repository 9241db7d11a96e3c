/* The life of a track, from its slot to its release. */
#include "engine/control.h"

#include <math.h>
#include <string.h>

static bool grow(tocsin_engine *engine) {
    tocsin_tracks *tracks = &engine->tracks;
    const tocsin_context *context = engine->context;
    const size_t first = tracks->pages.count * TOCSIN_PAGE_VOICES, count = first + TOCSIN_PAGE_VOICES;
    if (count > TOCSIN_MOST_TRACKS || !TOCSIN_RESERVE(context, tracks->pages, tracks->pages.count + 1) ||
        !TOCSIN_RESERVE(context, tracks->spares, count) || !TOCSIN_RESERVE(context, tracks->mixed, count) ||
        !TOCSIN_RESERVE(context, tracks->virtuals, count) || !TOCSIN_RESERVE(context, tracks->ranks, count) ||
        !TOCSIN_RESERVE(context, tracks->repitched, count) || !TOCSIN_RESERVE(context, tracks->news, 2 * count))
        return false;
    tocsin_track_page *page = tocsin_allocate_aligned(context, 1, sizeof *page);
    if (!page)
        return false;
    for (uint32_t i = TOCSIN_PAGE_VOICES; i--;) {
        tocsin_voice *voice = &page->voices.voices[i];
        voice->page = &page->voices;
        voice->index = i;
        voice->owner = &page->tracks[i];
        page->tracks[i].voice = voice;
        tracks->spares.items[tracks->spares.count++] = &page->tracks[i];
    }
    TOCSIN_STORE(first ? &tracks->pages.items[tracks->pages.count - 1]->voices.next : &engine->mixer->pages,
                 &page->voices);
    tracks->pages.items[tracks->pages.count++] = page;
    return true;
}

static tocsin_track_array *list_of(tocsin_engine *engine, const tocsin_track *track) {
    return track->is_virtual ? &engine->tracks.virtuals : &engine->tracks.mixed;
}

static void enlist(tocsin_engine *engine, tocsin_track *track) {
    tocsin_track_array *list = list_of(engine, track);
    track->list_index = (uint32_t)list->count;
    list->items[list->count++] = track;
}

static void delist(tocsin_engine *engine, const tocsin_track *track) {
    tocsin_track_array *list = list_of(engine, track);
    tocsin_track *last = list->items[--list->count];
    list->items[last->list_index = track->list_index] = last;
}

/* Makes a spare track that has been filled in live. */
static void enter(tocsin_engine *engine, tocsin_track *track) {
    tocsin_tracks *tracks = &engine->tracks;
    track->serial = ++tracks->serial ? tracks->serial : ++tracks->serial;
    track->is_fresh = track->needs_locating = true;
    track->started_frame = TOCSIN_NEVER;
    track->has_position = false;
    track->part->holds++;
    tocsin_list_append(&track->sound->tracks, &track->of_sound);
    tocsin_list_append(&tracks->fresh, &track->in_fresh);
    tocsin_list_init(&track->in_captioned);
    enlist(engine, track);
}

static tocsin_track *take_spare(tocsin_engine *engine) {
    return engine->tracks.spares.count || grow(engine) ? engine->tracks.spares.items[--engine->tracks.spares.count]
                                                       : NULL;
}

tocsin_track *tocsin_track_make(tocsin_engine *engine, tocsin_part *part) {
    tocsin_track *track = take_spare(engine);
    if (!track)
        return NULL;
    tocsin_voice *voice = track->voice;
    tocsin_clear(track, offsetof(tocsin_track, of_sound));
    track->voice = voice;
    track->part = part;
    track->sound = part->sound;
    track->emitter = part->sound->emitter;
    track->properties = part->properties;
    track->bus = engine->mix.music;
    track->pitch_scale = track->placed_pitch = 1;
    track->is_guest = part->sound->host != NULL;
    track->stop_frame = part->stop_frame;
    track->stop_seconds = INFINITY;
    enter(engine, track);
    return track;
}

bool tocsin_track_bind(tocsin_engine *engine, tocsin_track *track, const tocsin_properties *properties) {
    const bool may_loop = track->role == TOCSIN_ROLE_MAIN && !track->part->group->is_playlist;
    properties = tocsin_part_override(engine, track->part, properties, may_loop, &track->own_properties);
    if (!properties)
        return false;
    track->properties = properties;
    track->gain = tocsin_range_at(properties->gain, track->draws.gain) * track->part->gain;
    const float pitch = tocsin_range_at(properties->pitch, track->draws.pitch) * track->part->pitch;
    if (track->pitch == 0)
        track->pitch = TOCSIN_CLAMP(pitch, TOCSIN_LEAST_PITCH, TOCSIN_MOST_PITCH);
    else if (!track->sound->is_bound)
        track->pitch_scale = pitch / track->pitch;
    track->is_shaped = tocsin_is_shaped(track) || track->filters;
    if (track->is_fresh) {
        track->bus = tocsin_sound_bus(engine, track->sound, properties);
        if (track->sound->call)
            tocsin_mix_play_on(&engine->mix, track->bus);
        track->is_panned = tocsin_is_panned(properties, track->emitter);
        track->pans_only_mono = !properties->pan_stereo;
    }
    track->needs_locating = true;
    return true;
}

static tocsin_source_head no_source = {.source.state = TOCSIN_SAMPLES_FAILED, .is_shared = true};

void tocsin_track_open(tocsin_engine *engine, tocsin_track *track, double start_seconds) {
    const tocsin_cut cut = tocsin_cut_of(track->properties, track->choice);
    const tocsin_file *file = track->choice->file;
    tocsin_asset *asset = tocsin_asset_find(&engine->assets, file, &cut);
    track->source = asset ? tocsin_samples_open(&engine->assets, asset, file, start_seconds, TOCSIN_LOAD_SOUND) : NULL;
    tocsin_asset_release(&engine->assets, asset);
    if (!track->source) {
        track->source = &no_source.source;
        tocsin_fail_memory(engine->context);
    }
    tocsin_samples_set_virtual(&engine->assets, track->source, track->is_virtual);
}

tocsin_track *tocsin_track_make_heir(tocsin_engine *engine, tocsin_track *track, uint32_t play, int64_t frame) {
    tocsin_properties *own = NULL;
    if (track->own_properties && !(own = tocsin_reallocate(engine->context, NULL, 1, sizeof *own)))
        return NULL;
    tocsin_track *heir = take_spare(engine);
    if (!heir) {
        tocsin_free(engine->context, own);
        return NULL;
    }
    tocsin_voice *voice = heir->voice;
    memcpy(heir, track, offsetof(tocsin_track, source));
    heir->source = NULL;
    heir->voice = voice;
    heir->own_properties = own;
    if (own) {
        *own = *track->own_properties;
        heir->properties = track->properties == track->own_properties ? own : track->properties;
    }
    heir->play = play;
    heir->filters = NULL;
    heir->placement_batch = 0;
    heir->placed_pitch = 1;
    enter(engine, heir);
    track->is_retired = true;
    if (track->is_fresh && frame <= TOCSIN_MAX(track->due_frame, engine->time.now)) {
        tocsin_track_cancel(engine, track, TOCSIN_REASON_NONE);
    } else {
        heir->replaced = track;
        heir->replaced_serial = track->serial;
    }
    return heir;
}

void tocsin_track_cancel(tocsin_engine *engine, tocsin_track *track, tocsin_reason reason) {
    if (track->is_cancelled)
        return;
    track->is_cancelled = true;
    tocsin_list_remove(&track->in_fresh);
    tocsin_sound_state *sound = track->sound;
    if (!track->is_retired) {
        sound->reason = reason;
        /* The one that it was to replace would otherwise play on. */
        const tocsin_halt halt = {.frame = engine->time.now, .reason = reason};
        if (tocsin_track_is(track->replaced, track->replaced_serial))
            tocsin_track_stop(engine, track->replaced, &halt);
    }
    tocsin_sound_unsettle(engine, sound);
}

void tocsin_track_set_virtual(tocsin_engine *engine, tocsin_track *track, bool is_virtual, tocsin_reason reason) {
    delist(engine, track);
    track->is_virtual = is_virtual;
    tocsin_samples_set_virtual(&engine->assets, track->source, is_virtual);
    track->needs_placing = true;
    enlist(engine, track);
    tocsin_track_sync_silence(engine, track);
    tocsin_event *event =
        tocsin_track_raise(engine, track, is_virtual ? TOCSIN_EVENT_VIRTUAL : TOCSIN_EVENT_REAL, engine->time.now);
    if (event)
        event->reason = reason;
}

bool tocsin_track_command(tocsin_engine *engine, const tocsin_track *track, tocsin_command_kind kind, uint32_t slot,
                          double value, int64_t frames, int64_t frame) {
    const tocsin_command command = {(uint16_t)kind,          (uint16_t)slot, track->serial,
                                    {.voice = track->voice}, value,          frames};
    return track->is_fresh ||
           tocsin_outbox_stage(&engine->outbox, command, frame > engine->time.now ? frame : TOCSIN_NOW);
}

tocsin_event *tocsin_track_raise(tocsin_engine *engine, const tocsin_track *track, tocsin_event_kind kind,
                                 int64_t frame) {
    tocsin_event *event = tocsin_part_raise(engine, track->part, kind, frame);
    if (event && track->choice)
        event->file = track->choice->file->path;
    return event;
}

void tocsin_track_free(tocsin_engine *engine, tocsin_track *track) {
    if (track->source && track->source != &no_source.source && track->source != track->sound->pushed)
        tocsin_samples_close(&engine->assets, track->source);
    if (track->own_properties || track->filters) {
        tocsin_free(engine->context, track->own_properties);
        tocsin_free(engine->context, track->filters);
    }
    tocsin_list_remove(&track->in_captioned);
    tocsin_list_remove(&track->of_sound);
    tocsin_list_remove(&track->in_fresh);
    delist(engine, track);
    track->part->holds--;
    track->serial = 0;
    engine->tracks.spares.items[engine->tracks.spares.count++] = track;
}

void tocsin_tracks_free(tocsin_engine *engine) {
    tocsin_tracks *tracks = &engine->tracks;
    for (size_t i = 0; i < tracks->pages.count; i++)
        tocsin_free_aligned(engine->context, tracks->pages.items[i]);
    TOCSIN_ARRAY_FREE(engine->context, tracks->pages);
    TOCSIN_ARRAY_FREE(engine->context, tracks->spares);
    TOCSIN_ARRAY_FREE(engine->context, tracks->mixed);
    TOCSIN_ARRAY_FREE(engine->context, tracks->virtuals);
    TOCSIN_ARRAY_FREE(engine->context, tracks->repitched);
    TOCSIN_ARRAY_FREE(engine->context, tracks->ranks);
    TOCSIN_ARRAY_FREE(engine->context, tracks->news);
}
