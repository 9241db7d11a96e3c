#include "engine/common/saved.h"

#include "engine/common/checks.h"
#include "engine/common/pool.h"

#include <float.h>

static int64_t transfer_glide(tocsin_archive *archive, const tocsin_cadence *cadence, int64_t frames) {
    tocsin_archive_frames(archive, &frames);
    return TOCSIN_CLAMP(frames, 1, 2 * cadence->timebase.longest_frames);
}

void tocsin_cadence_transfer(tocsin_archive *archive, tocsin_cadence *cadence) {
    tocsin_cadence saved = *cadence;
    tocsin_archive_moment(archive, &saved.timebase.frame);
    saved.timebase.frame = TOCSIN_MIN(saved.timebase.frame, archive->now + saved.timebase.longest_frames);
    saved.timebase.single_frames = transfer_glide(archive, cadence, saved.timebase.single_frames);
    saved.timebase.moving_frames = transfer_glide(archive, cadence, saved.timebase.moving_frames);
    tocsin_archive_pace(archive, &saved.pace);
    tocsin_archive_moment(archive, &saved.mixed_frame);
    tocsin_archive_frames(archive, &saved.interval_frames);
    if (tocsin_archive_applies(archive))
        *cadence = saved;
}

static bool is_of_stream(const tocsin_event *event) {
    return tocsin_handle_kind(event->sound.id) == TOCSIN_POOL_STREAMS;
}

static void transfer_event(tocsin_archive *archive, tocsin_event *event) {
    event->kind = (tocsin_event_kind)tocsin_archive_whole(archive, event->kind, TOCSIN_EVENT_BAR);
    event->reason = (tocsin_reason)tocsin_archive_whole(archive, event->reason, TOCSIN_REASON_INVALID);
    tocsin_archive_moment(archive, &event->frame);
    tocsin_archive_handle(archive, &event->sound.id);
    tocsin_archive_handle(archive, &event->emitter.id);
    const char **const texts[] = {&event->group, &event->file, &event->text, &event->speaker};
    for (size_t i = 0; i < TOCSIN_COUNT(texts); i++) {
        const char *text = tocsin_archive_text(archive, *texts[i] && **texts[i] ? *texts[i] : NULL);
        *texts[i] = text ? text : "";
    }
    tocsin_archive_vector(archive, &event->direction);
    tocsin_archive_float(archive, &event->gain, 0, 0, FLT_MAX);
    tocsin_archive_float(archive, &event->pitch, 0, 0, FLT_MAX);
    tocsin_archive_u32(archive, &event->cue_id, UINT32_MAX);
    tocsin_archive_count(archive, &event->pass);
    tocsin_archive_frames(archive, &event->frames);
    tocsin_archive_u64(archive, &event->user_value);
    tocsin_archive_u64(archive, &event->emitter_user_value);
    if (event->kind >= TOCSIN_EVENT_BEAT) {
        tocsin_archive_u32(archive, &event->bar, UINT32_MAX);
        tocsin_archive_u32(archive, &event->beat, UINT32_MAX);
    }
}

static void raise_again(tocsin_archive *archive, tocsin_events *events, tocsin_event saved) {
    /* In an engine that has only just been made, the recent past lies before frame 0. */
    saved.frame = TOCSIN_MAX(saved.frame, 0);
    tocsin_event *event = tocsin_events_raise(events, saved.kind, saved.frame);
    if (!event)
        return;
    *event = saved;
    const char **const texts[] = {&event->group, &event->file, &event->text, &event->speaker};
    for (size_t i = 0; i < TOCSIN_COUNT(texts); i++) {
        const char *kept = tocsin_events_keep_text(events, event, *texts[i], NULL, NULL);
        *texts[i] = tocsin_archive_note_memory(archive, kept != NULL) ? kept : "";
    }
}

static void keep_only_streams(tocsin_events *events) {
    size_t kept = 0;
    for (size_t i = 0; i < events->waiting.count; i++)
        if (is_of_stream(&events->waiting.items[i]))
            events->waiting.items[kept++] = events->waiting.items[i];
    events->waiting.count = kept;
}

void tocsin_events_transfer(tocsin_archive *archive, tocsin_events *events) {
    int64_t delivered_frame = events->delivered_frame;
    tocsin_archive_moment(archive, &delivered_frame);
    if (tocsin_archive_applies(archive)) {
        keep_only_streams(events);
        events->delivered_frame = TOCSIN_CLAMP(delivered_frame, 0, archive->now);
    }
    const size_t count = tocsin_archive_is_writing(archive) ? events->waiting.count : 0;
    for (size_t i = 0;; i++) {
        while (i < count && is_of_stream(&events->waiting.items[i]))
            i++;
        if (!tocsin_archive_flag(archive, i < count))
            return;
        tocsin_event event = i < count ? events->waiting.items[i] : (tocsin_event){0};
        transfer_event(archive, &event);
        if (tocsin_archive_applies(archive))
            raise_again(archive, events, event);
    }
}
