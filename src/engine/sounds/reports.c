#include "engine/sounds/reports.h"

#include "base/bits.h"
#include "engine/sounds/captions.h"
#include "engine/sounds/playhead.h"
#include "engine/sounds/queries.h"
#include "engine/sounds/raise.h"
#include "engine/sounds/records.h"
#include "engine/voices/reports.h"

#include <math.h>

enum {
    NOTICES_AT_ONCE = 32
};

/* For an instance that has an extra. */
static void note_heard(const tocsin_sounds *sounds, const tocsin_pick *pick) {
    tocsin_instance_extra *extra = pick->instance->extra;
    const tocsin_sample_source *source = pick->voice.source;
    tocsin_scope *counted = extra->slots[TOCSIN_LIMIT_COUNT].scope;
    extra->failure_count = 0;
    if (counted)
        counted->usual_frames =
            tocsin_time_frames(sounds->time, (double)source->extent.frames / source->rate_hz / pick->voice.pitch);
    for (tocsin_instance *outer = pick->instance->parent; outer; outer = outer->parent)
        outer->is_heard = true;
    for (const tocsin_instance *inner = pick->instance; inner->parent && inner->plan->is_in_track;
         inner = inner->parent)
        if (inner->parent->extra)
            inner->parent->extra->failure_count = 0;
}

static inline void take_start(tocsin_sounds *sounds, tocsin_pick *pick, int64_t frame) {
    tocsin_voice_state *voice = &pick->voice;
    tocsin_sound_state *sound = tocsin_sound_of(voice->group);
    const bool had_begun = voice->has_begun;
    const int64_t late_frames = tocsin_reports_take_start(sounds->voices, voice);
    if (tocsin_pick_file(pick)->has_captions)
        tocsin_captions_begin(sounds, pick);
    if (had_begun && tocsin_sound_is_heard(sound))
        return;
    if (sound->phase == TOCSIN_SOUND_PENDING)
        tocsin_sound_set_phase(sound, TOCSIN_SOUND_PLAYING);
    pick->instance->is_heard = true;
    if (pick->instance->extra)
        note_heard(sounds, pick);
    if (tocsin_group_leader(&sound->group) && !tocsin_group_is_locked(&sound->group))
        tocsin_group_unfollow(sounds->voices, &sound->group);
    tocsin_event *event = tocsin_raise_for_pick(sounds, pick, TOCSIN_EVENT_START, frame);
    if (event) {
        event->gain = voice->gain;
        event->pitch = voice->pitch;
    }
    if (late_frames > 0 && (event = tocsin_raise_for_pick(sounds, pick, TOCSIN_EVENT_LATE, frame)))
        event->frames = late_frames;
}

static void raise_beat(tocsin_sounds *sounds, const tocsin_pick *pick, const tocsin_notice *notice,
                       tocsin_event_kind kind) {
    tocsin_event *event = tocsin_raise_for_pick(sounds, pick, kind, notice->frame);
    if (event) {
        event->pass = notice->pass + pick->passes_before;
        event->bar = notice->bar + 1;
        event->beat = notice->index + 1;
    }
}

/* Every stem has the beats, and a mix-in or a stinger only repeats those of its music. */
static void take_beat(tocsin_sounds *sounds, const tocsin_pick *pick, const tocsin_notice *notice) {
    const tocsin_sound_state *sound = tocsin_sound_of(pick->voice.group);
    if (!tocsin_pick_keeps_time(pick) || tocsin_group_is_locked(&sound->group) ||
        (sound->extra && sound->extra->is_stinger))
        return;
    if (!notice->index)
        raise_beat(sounds, pick, notice, TOCSIN_EVENT_BAR);
    raise_beat(sounds, pick, notice, TOCSIN_EVENT_BEAT);
}

static void take_notice(tocsin_sounds *sounds, const tocsin_pick *pick, const tocsin_notice *notice) {
    if (notice->kind == TOCSIN_EVENT_BEAT) {
        take_beat(sounds, pick, notice);
        return;
    }
    tocsin_event *event = tocsin_raise_for_pick(sounds, pick, (tocsin_event_kind)notice->kind, notice->frame);
    if (!event)
        return;
    event->pass = notice->pass + pick->passes_before;
    if (notice->kind == TOCSIN_EVENT_CUE) {
        const tocsin_cue *cue = &pick->voice.source->cues[notice->index];
        event->cue_id = cue->id;
        event->text = tocsin_events_keep_text(sounds->events, event, cue->label, NULL, "");
    }
}

static void take_notices(tocsin_sounds *sounds) {
    tocsin_voice_state *const *by_slot = sounds->voices->by_slot.items;
    tocsin_notice notices[NOTICES_AT_ONCE];
    for (size_t count = NOTICES_AT_ONCE; count == NOTICES_AT_ONCE;) {
        count = tocsin_reports_take_notices(sounds->voices, notices, NOTICES_AT_ONCE);
        /* Thousands of virtual loops each come round about once a second, by when nothing of theirs is in the cache. */
        for (size_t i = 0; i < count; i++) {
            const tocsin_pick *pick = tocsin_pick_of(by_slot[notices[i].slot]);
            tocsin_prefetch(&pick->voice.group);
            tocsin_prefetch(&pick->instance);
        }
        for (size_t i = 0; i < count; i++) {
            const tocsin_sound_state *sound = tocsin_sound_of(by_slot[notices[i].slot]->group);
            tocsin_prefetch_all(sound, &sound->first_pick);
        }
        for (size_t i = 0; i < count; i++)
            take_notice(sounds, tocsin_pick_of(by_slot[notices[i].slot]), &notices[i]);
    }
}

/* The playlist that it is a track of counts these, so that one of files that all fail comes to an end. */
static void note_failure(const tocsin_pick *pick) {
    for (const tocsin_instance *instance = pick->instance; instance && instance->extra;
         instance = instance->plan->is_in_track && pick->is_head ? instance->parent : NULL)
        instance->extra->failure_count++;
}

static inline void take_end(tocsin_sounds *sounds, tocsin_pick *pick, int64_t frame) {
    const tocsin_voice_state *voice = &pick->voice;
    tocsin_sound_state *sound = tocsin_sound_of(voice->group);
    const bool was_stopped = voice->stop_frame <= frame || voice->extra->stop_seconds < INFINITY;
    if (pick->captions)
        tocsin_captions_raise(sounds, pick, frame);
    if (voice->phase != TOCSIN_VOICE_STARTED && TOCSIN_LOAD(&voice->source->state) == TOCSIN_SAMPLES_FAILED)
        tocsin_raise_drop(sounds, sound, pick->instance, pick->path_id, TOCSIN_REASON_LOAD);
    if (pick->instance->extra && !was_stopped && (!voice->has_begun || frame == voice->started_frame))
        note_failure(pick);
    if (!voice->is_replaced && frame >= sound->end_frame && (voice->has_begun || !tocsin_sound_is_heard(sound)))
        sound->reason = was_stopped ? voice->reason : voice->has_begun ? TOCSIN_REASON_NONE : TOCSIN_REASON_EXPIRED;
    if (voice->has_begun)
        sound->end_frame = TOCSIN_MAX(sound->end_frame, frame);
    if (pick->is_intro_lead)
        tocsin_sound_intro_seconds(sound, &sound->extra->intro_seconds);
    if (frame > sounds->time->heard_frame && tocsin_pick_keeps_time(pick) && voice->phase == TOCSIN_VOICE_STARTED)
        tocsin_playhead_keep(sounds, sound, pick, frame);
    tocsin_pick_free(sounds, sound, pick);
    tocsin_sound_unsettle(sounds, sound);
}

void tocsin_sounds_take_reports(tocsin_sounds *sounds) {
    tocsin_voices *voices = sounds->voices;
    tocsin_reports_collect(voices);
    const tocsin_report_entry *const first = voices->reports.items;
    const size_t count = voices->reports.count;
    for (size_t i = 0; i < count; i++)
        if (!first[i].is_end && tocsin_report_is_due(voices, &first[i]))
            take_start(sounds, tocsin_pick_of(first[i].voice), first[i].frame);
    take_notices(sounds);
    for (size_t i = 0; i < count; i++)
        if (first[i].is_end && tocsin_report_is_due(voices, &first[i]))
            take_end(sounds, tocsin_pick_of(first[i].voice), first[i].frame);
    tocsin_reports_finish(voices);
    tocsin_sounds_settle(sounds);
}

void tocsin_sounds_take_verdicts(tocsin_sounds *sounds) {
    for (size_t i = 0; i < sounds->voices->verdicts.count; i++) {
        const tocsin_verdict *verdict = &sounds->voices->verdicts.items[i];
        const tocsin_pick *pick = tocsin_pick_of(verdict->voice);
        tocsin_sound_state *sound = tocsin_sound_of(pick->voice.group);
        if (verdict->kind == TOCSIN_EVENT_DROP)
            tocsin_raise_drop(sounds, sound, pick->instance, pick->path_id, verdict->reason);
        if (verdict->kind == TOCSIN_EVENT_DROP || verdict->kind == TOCSIN_EVENT_END) {
            tocsin_sound_unsettle(sounds, sound);
            continue;
        }
        tocsin_event *event = tocsin_raise_for_pick(sounds, pick, verdict->kind, sounds->time->now);
        if (event)
            event->reason = verdict->reason;
    }
    tocsin_sounds_settle(sounds);
}
