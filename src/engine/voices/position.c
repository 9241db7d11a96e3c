#include "engine/voices/position.h"

#include "bank/cut.h"
#include "engine/voices/controls.h"

/* For a restored voice that the mixer has yet to launch: its own time, by its checkpoint. */
static double resumed_seconds(const tocsin_voice_state *voice, int64_t frame, uint32_t rate_hz) {
    const tocsin_checkpoint *point = &voice->extra->resumption->checkpoint;
    if (voice->silenced & TOCSIN_PAUSED)
        return (point->freeze_frame == TOCSIN_NEVER ? point->position : point->paused_position) / voice->pitch;
    double frames = (double)(TOCSIN_MAX(frame, point->first_frame) - TOCSIN_MAX(point->frame, point->first_frame));
    for (size_t slot = 0; slot < TOCSIN_PITCH_SLOTS; slot++)
        frames *= tocsin_ramp_at(&point->pitches[slot], point->frame);
    return point->position / voice->pitch + frames / rate_hz;
}

static bool get_resumed_position(const tocsin_voices *voices, const tocsin_voice_state *voice, int64_t frame,
                                 double *position) {
    if (!voice->extra->resumption || !tocsin_samples_describe(voice->source))
        return false;
    const double frames = resumed_seconds(voice, frame, voices->time->rate_hz) * tocsin_voice_own_hz(voice);
    *position = TOCSIN_CLAMP(frames, -0x1p52, 0x1p52);
    return true;
}

bool tocsin_voices_position_at(const tocsin_voices *voices, const tocsin_voice_state *voice, int64_t frame,
                               double *position) {
    return tocsin_voice_is_sent(voice) &&
           (tocsin_voice_position_at(tocsin_voices_mixer_voice(voices, voice->slot), voice->serial, frame, position) ||
            get_resumed_position(voices, voice, frame, position));
}

bool tocsin_voices_launched_position(const tocsin_voices *voices, const tocsin_voice_state *voice, double *position) {
    if (!voices->outbox->exactness)
        return tocsin_voices_position_at(voices, voice, voices->time->now, position);
    *position = voice->extra->position;
    return voice->extra->has_position || get_resumed_position(voices, voice, voices->time->now, position);
}

double tocsin_voice_entry_seconds(const tocsin_voice_state *voice) {
    enum {
        USUAL_RATE_HZ = 48000
    };
    return tocsin_samples_describe(voice->source)
               ? (double)voice->source->entry_frame / tocsin_voice_own_hz(voice)
               : tocsin_pickup_seconds(voice->properties, USUAL_RATE_HZ) / voice->pitch;
}

double tocsin_voice_timing_seconds(const tocsin_voice_state *voice) {
    const tocsin_voice_timing *timing = &voice->extra->timing;
    if (!timing->by_entry)
        return timing->seconds;
    const bool is_too_short =
        timing->begin_seconds > 0 && tocsin_samples_describe(voice->source) &&
        tocsin_samples_place_from_entry(voice->source, timing->begin_seconds * tocsin_voice_own_hz(voice)) == 0;
    return timing->seconds + tocsin_voice_entry_seconds(voice) - (is_too_short ? timing->begin_seconds : 0);
}

double tocsin_voice_exit_seconds(const tocsin_voice_state *voice) {
    const double seconds = (double)tocsin_samples_exit(voice->source) / tocsin_voice_own_hz(voice);
    const double longest_crossfade = (seconds - tocsin_voice_entry_seconds(voice)) / 2;
    return seconds - (voice->extra->overlaps ? TOCSIN_MIN(voice->extra->end_fade_seconds, longest_crossfade) : 0);
}

/* For one with no leader. */
static double seconds_by_timing(const tocsin_voices *voices, const tocsin_voice_state *voice) {
    const tocsin_voice_timing *timing = &voice->extra->timing;
    const int64_t frame = TOCSIN_MIN(voices->time->now, voice->extra->paused_frame);
    const int64_t gone_frames = timing->frame == TOCSIN_NOW ? 0 : frame - timing->frame;
    return tocsin_voice_timing_seconds(voice) +
           (double)gone_frames / voices->time->rate_hz * tocsin_group_tempo(voices, voice->group, voice->bus);
}

double tocsin_voices_position(const tocsin_voices *voices, const tocsin_voice_state *voice) {
    double position = 0;
    if (tocsin_voices_launched_position(voices, voice, &position))
        return position;
    const tocsin_voice_state *old = tocsin_voices_find(voices, voice->extra->replaced);
    if (voice->extra->keeps_time && old && tocsin_samples_describe(old->source))
        return tocsin_voices_position(voices, old) / old->source->rate_hz / old->pitch * tocsin_voice_own_hz(voice);
    return voice->extra->timing.leader.serial ? 0 : seconds_by_timing(voices, voice) * tocsin_voice_own_hz(voice);
}

bool tocsin_voices_own_seconds(const tocsin_voices *voices, const tocsin_voice_state *voice, double *seconds) {
    const tocsin_voice_extra *extra = voice->extra;
    const tocsin_voice_timing *timing = &extra->timing;
    const tocsin_voice_state *leader = tocsin_voices_find(voices, extra->keeps_time ? extra->replaced : timing->leader);
    double position = 0;
    /* Until its frame, a scheduled voice stands still at its first position. */
    const bool is_waiting = timing->frame > TOCSIN_MIN(voices->time->now, extra->paused_frame);
    if (!is_waiting && tocsin_voices_launched_position(voices, voice, &position)) {
        *seconds = position / tocsin_voice_own_hz(voice);
        return true;
    }
    if (!is_waiting && extra->resumption) {
        *seconds = resumed_seconds(voice, voices->time->now, voices->time->rate_hz);
        return true;
    }
    if (!leader) {
        *seconds = timing->leader.serial ? 0 : seconds_by_timing(voices, voice);
        return true;
    }
    if (!tocsin_voices_own_seconds(voices, leader, seconds))
        return false;
    if (extra->keeps_time)
        return true;
    if (timing->follows_end && !tocsin_samples_describe(leader->source))
        return false;
    *seconds += tocsin_voice_timing_seconds(voice);
    if (timing->follows_end)
        *seconds -= tocsin_voice_exit_seconds(leader);
    return true;
}

int64_t tocsin_voices_started_frame(const tocsin_voices *voices, const tocsin_voice_state *voice) {
    const tocsin_voice_page *page = &tocsin_voices_page(voices, voice->slot)->mixer;
    const uint32_t index = voice->slot % TOCSIN_PAGE_VOICES;
    return TOCSIN_LOAD(&page->started) >> index & 1 ? page->starts[index].report.frame : voice->started_frame;
}

static void note_positions(const tocsin_voices *voices, const tocsin_voice_array *list, int64_t frame) {
    for (size_t i = 0; i < list->count; i++) {
        tocsin_voice_extra *extra = tocsin_voices_edit(voices, list->items[i]);
        extra->has_position = tocsin_voices_position_at(voices, list->items[i], frame, &extra->position);
    }
}

void tocsin_voices_note_positions(const tocsin_voices *voices, int64_t frame) {
    note_positions(voices, &voices->mixed, frame);
    note_positions(voices, &voices->virtuals, frame);
}
