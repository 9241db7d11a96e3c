/* What the mixer says has happened: starts, cues, loops and ends. */
#include "engine/control.h"

#include <stdlib.h>

static void collect(tocsin_engine *engine) {
    tocsin_tracks *tracks = &engine->tracks;
    for (tocsin_voice *voice = TOCSIN_EXCHANGE(&engine->mixer->news, NULL); voice;) {
        /* Once its news is cleared, the mixer may link the voice anew. */
        tocsin_voice *next = voice->next_news;
        tocsin_track *track = voice->owner;
        const uint32_t news = TOCSIN_EXCHANGE(&voice->news, 0);
        if (news & TOCSIN_NEWS_STARTED) {
            track->started_frame = voice->started_frame;
            tracks->news.items[tracks->news.count++] = (tocsin_news){
                track, voice->started_frame, voice->started_block_frame, track->serial, TOCSIN_NEWS_STARTED};
        }
        if (news & TOCSIN_NEWS_ENDED) {
            tracks->news.items[tracks->news.count++] =
                (tocsin_news){track, voice->ended_frame, voice->ended_block_frame, track->serial, TOCSIN_NEWS_ENDED};
            /* Freeing them reads what has not been touched since the play. */
            tocsin_prefetch_all(track, track + 1);
            tocsin_prefetch_all(track->sound, track->sound + 1);
        }
        voice = next;
    }
}

/* The order in which the mixer linked them depends on its blocks, and this one does not. */
static int compare_news(const void *first, const void *second) {
    const tocsin_news *a = first, *b = second;
    if (a->frame != b->frame)
        return a->frame < b->frame ? -1 : 1;
    if (a->serial != b->serial)
        return (int32_t)(a->serial - b->serial) < 0 ? -1 : 1;
    return (a->kind > b->kind) - (a->kind < b->kind);
}

/* The news of one burst of plays comes in order or, as the list was linked, reversed. */
static void sort_news(tocsin_news *news, size_t count) {
    size_t descents = 0;
    for (size_t i = 1; i < count; i++)
        descents += compare_news(&news[i - 1], &news[i]) > 0;
    if (descents && descents + 1 < count)
        qsort(news, count, sizeof *news, compare_news);
    for (size_t i = 0; descents + 1 == count && i < count / 2; i++) {
        const tocsin_news swapped = news[i];
        news[i] = news[count - 1 - i];
        news[count - 1 - i] = swapped;
    }
}

static void take_start(tocsin_engine *engine, tocsin_track *track, int64_t frame) {
    tocsin_sound_state *sound = track->sound;
    tocsin_captions_begin(engine, track);
    if (track->is_started)
        return;
    track->is_started = sound->is_heard = true;
    track->part->failures = 0;
    for (tocsin_part *part = track->part; part; part = part->parent)
        part->heard = true;
    const tocsin_sample_source *source = track->source;
    if (track->part->seats[TOCSIN_SEAT_COUNT].scope)
        track->part->seats[TOCSIN_SEAT_COUNT].scope->usual_frames =
            tocsin_to_frames(engine, (double)source->extent.frames / source->rate_hz / track->pitch);
    if (sound->host && !sound->is_bound)
        tocsin_sound_unlock(engine, sound);
    tocsin_event *event = tocsin_track_raise(engine, track, TOCSIN_EVENT_START, frame);
    if (event) {
        event->gain = track->gain;
        event->pitch = track->pitch;
    }
    const int64_t late_frames = track->voice->late_frames;
    if (late_frames > 0 && (event = tocsin_track_raise(engine, track, TOCSIN_EVENT_LATE, frame)))
        event->frames = late_frames;
}

/* Thousands of virtual loops each come round about once a second, by when nothing of theirs is in the cache. */
static void fetch_noticed(const tocsin_mixer *mixer, uint32_t read, uint32_t written) {
    for (uint32_t i = read; i != written; i++) {
        const tocsin_track *track = mixer->notices[i % TOCSIN_NOTICE_SLOTS].voice->owner;
        tocsin_prefetch(&track->part);
        tocsin_prefetch(&track->passes_before);
    }
    for (uint32_t i = read; i != written; i++) {
        const tocsin_track *track = mixer->notices[i % TOCSIN_NOTICE_SLOTS].voice->owner;
        tocsin_prefetch(track->part);
        tocsin_prefetch(track->sound);
        tocsin_prefetch(&track->sound->binding);
    }
}

static void take_notices(tocsin_engine *engine) {
    tocsin_mixer *mixer = engine->mixer;
    const uint32_t written = TOCSIN_LOAD(&mixer->notices_written);
    uint32_t read = TOCSIN_LOAD(&mixer->notices_read);
    fetch_noticed(mixer, read, written);
    for (; read != written && mixer->notices[read % TOCSIN_NOTICE_SLOTS].block_frame < engine->time.now; read++) {
        const tocsin_notice *notice = &mixer->notices[read % TOCSIN_NOTICE_SLOTS];
        const tocsin_track *track = notice->voice->owner;
        tocsin_event *event = tocsin_track_raise(engine, track, (tocsin_event_kind)notice->kind, notice->frame);
        if (!event)
            continue;
        event->pass = notice->pass + track->passes_before;
        if (notice->kind == TOCSIN_EVENT_CUE) {
            const tocsin_cue *cue = &track->source->cues[notice->cue_index];
            event->cue_id = cue->id;
            event->text = tocsin_event_keep_text(engine, cue->label);
        }
    }
    TOCSIN_STORE(&mixer->notices_read, read);
    if (TOCSIN_LOAD(&mixer->notices_lost))
        tocsin_report(engine->context, TOCSIN_SEVERITY_WARNING, TOCSIN_NOWHERE,
                      "%u cue and loop events were lost: more than %d came between two updates",
                      TOCSIN_EXCHANGE(&mixer->notices_lost, 0), TOCSIN_NOTICE_SLOTS);
}

static void take_end(tocsin_engine *engine, tocsin_track *track, int64_t frame) {
    tocsin_sound_state *sound = track->sound;
    const bool has_failed = TOCSIN_LOAD(&track->source->state) == TOCSIN_SAMPLES_FAILED;
    const bool was_stopped = track->stop_frame <= frame || track->stop_seconds < (double)TOCSIN_LAST_FRAME;
    tocsin_captions_raise(engine, track, frame);
    if (has_failed)
        tocsin_part_drop(engine, track->part, track->choice ? track->choice->file : NULL, TOCSIN_REASON_LOAD);
    track->part->failures += !was_stopped && (!track->is_started || frame == track->started_frame);
    if (!track->is_retired && frame >= sound->end_frame && (track->is_started || !sound->is_heard))
        sound->reason = was_stopped ? track->reason : track->is_started ? TOCSIN_REASON_NONE : TOCSIN_REASON_EXPIRED;
    if (track->is_started)
        sound->end_frame = TOCSIN_MAX(sound->end_frame, frame);
    if (track->is_lead && track->started_frame != TOCSIN_NEVER)
        tocsin_track_leave_echo(track, frame);
    tocsin_track_free(engine, track);
    tocsin_sound_unsettle(engine, sound);
}

void tocsin_take_news(tocsin_engine *engine, int64_t frame) {
    tocsin_tracks *tracks = &engine->tracks;
    engine->time.now = frame;
    tocsin_changes_settle(engine);
    if (TOCSIN_LOAD(&engine->mixer->news))
        collect(engine);
    const size_t count = tracks->news.count;
    sort_news(tracks->news.items, count);
    for (size_t i = 0; i < count; i++) {
        const tocsin_news *news = &tracks->news.items[i];
        if (news->block_frame < frame && news->kind == TOCSIN_NEWS_STARTED)
            take_start(engine, news->track, news->frame);
    }
    take_notices(engine);
    tracks->news.count = 0;
    for (size_t i = 0; i < count; i++) {
        const tocsin_news news = tracks->news.items[i];
        if (news.block_frame >= frame)
            tracks->news.items[tracks->news.count++] = news;
        else if (news.kind == TOCSIN_NEWS_ENDED)
            take_end(engine, news.track, news.frame);
    }
    tocsin_sounds_settle(engine);
}
