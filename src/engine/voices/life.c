#include "engine/voices/life.h"

#include "engine/voices/controls.h"
#include "engine/voices/own.h"

void tocsin_voices_set_entry(const tocsin_voices *voices, tocsin_voice_state *voice, const tocsin_voice_timing *timing,
                             float fade_in_seconds, float fade_out_seconds) {
    TOCSIN_ASSERT(voice->phase == TOCSIN_VOICE_PENDING);
    tocsin_voice_extra *extra = tocsin_voices_edit(voices, voice);
    extra->timing = *timing;
    extra->fade_in_seconds = fade_in_seconds;
    extra->fade_out_seconds = extra->end_fade_seconds = fade_out_seconds;
}

void tocsin_voices_set_crossfade(const tocsin_voices *voices, tocsin_voice_state *voice, float seconds) {
    TOCSIN_ASSERT(voice->phase == TOCSIN_VOICE_PENDING);
    tocsin_voice_extra *extra = tocsin_voices_edit(voices, voice);
    extra->overlaps = true;
    extra->end_fade_seconds = seconds;
}

void tocsin_voices_set_fade_in_use(const tocsin_voices *voices, tocsin_voice_state *voice, tocsin_fade_use use) {
    tocsin_voices_edit(voices, voice)->fade_in_use = (uint8_t)use;
}

void tocsin_voices_set_stop_use(const tocsin_voices *voices, tocsin_voice_state *voice, tocsin_fade_use use) {
    if (voice->extra->stop_use != use)
        tocsin_voices_edit(voices, voice)->stop_use = (uint8_t)use;
}

/* ---- Stopping ---- */

static int64_t fade_of(const tocsin_voices *voices, const tocsin_voice_state *voice, int64_t fade_frames) {
    const float own_seconds = voice->extra->fade_out_seconds;
    return fade_frames || own_seconds == 0 ? fade_frames : tocsin_time_frames(voices->time, own_seconds);
}

void tocsin_voices_stop_any(tocsin_voices *voices, tocsin_voice_state *voice, int64_t frame, int64_t fade_frames,
                            tocsin_reason reason) {
    if (voice->phase == TOCSIN_VOICE_CANCELLED)
        return;
    /* A replacement must still reach the mixer, which then fades out the one that it replaces. */
    if (voice->phase == TOCSIN_VOICE_PENDING && frame <= voices->time->now && !voice->extra->replaced.serial) {
        tocsin_voice_set_phase(voice, TOCSIN_VOICE_CANCELLED);
        voice->reason = (uint8_t)reason;
        return;
    }
    fade_frames = fade_of(voices, voice, fade_frames);
    if (frame >= voice->stop_frame) {
        /* A second stop can only cut the first one's fade short. */
        if (frame + fade_frames >= voice->stop_frame + voice->stop_fade_frames)
            return;
        if (tocsin_voice_is_sent(voice) && !voice->owes_stop &&
            tocsin_voices_command(voices, voice, TOCSIN_COMMAND_STOP, tocsin_voice_stops_by_power(voice, fade_frames),
                                  0, fade_frames, frame))
            return;
    }
    voice->stop_frame = TOCSIN_MIN(voice->stop_frame, frame);
    voice->stop_fade_frames = fade_frames;
    voice->reason = (uint8_t)reason;
    tocsin_voices_send_stop(voices, voice);
}

void tocsin_voices_stop_at(tocsin_voices *voices, tocsin_voice_state *voice, double seconds, int64_t fade_frames) {
    tocsin_voices_edit(voices, voice)->stop_seconds = seconds;
    voice->stop_fade_frames = fade_of(voices, voice, fade_frames);
    voice->reason = TOCSIN_REASON_STOPPED;
    if (!tocsin_voices_command(voices, voice, TOCSIN_COMMAND_STOP_AT,
                               tocsin_voice_stops_by_power(voice, voice->stop_fade_frames), seconds,
                               voice->stop_fade_frames, TOCSIN_NOW))
        tocsin_voices_stop(voices, voice, voices->time->now, fade_frames, TOCSIN_REASON_STOPPED);
}

void tocsin_voices_abandon(tocsin_voices *voices, tocsin_voice_state *voice) {
    if (voice->phase == TOCSIN_VOICE_PENDING)
        tocsin_voice_set_phase(voice, TOCSIN_VOICE_CANCELLED);
    tocsin_voices_remove(voices, voice);
}

/* ---- Replacing ---- */

/* The replacement then takes over from the voice that sounds at `frame`. */
static void call_off_later_seeks(tocsin_voices *voices, tocsin_voice_extra *extra, int64_t frame) {
    for (tocsin_voice_state *later = NULL;
         (later = tocsin_voices_find(voices, extra->replaced)) && later->extra->seek_frame > frame;) {
        extra->replaced = later->extra->replaced;
        tocsin_voices_edit(voices, later)->replaced = (tocsin_voice_id){0};
        tocsin_voices_stop(voices, later, voices->time->now, 1, TOCSIN_REASON_NONE);
    }
}

static void move(tocsin_voices *voices, tocsin_voice_state *voice, int64_t frame, const tocsin_voice_timing *timing,
                 double rewound_seconds) {
    const int64_t now = voices->time->now;
    tocsin_voice_extra *extra = tocsin_voices_edit(voices, voice);
    call_off_later_seeks(voices, extra, frame);
    extra->seek_frame = frame;
    extra->timing = *timing;
    extra->keeps_time = false;
    extra->stop_seconds -= rewound_seconds;
    if (timing->leader.serial)
        return;
    /* The voice that it replaces will have reported the start by then. */
    voice->has_begun |= timing->frame > TOCSIN_MAX(voice->due_frame, now);
    voice->due_frame = timing->frame == TOCSIN_NOW ? now : timing->frame;
}

static void lead_from_bus(const tocsin_voice_group *group, const tocsin_bus_state *old, tocsin_bus_state *bus) {
    if (group->extra)
        TOCSIN_EACH (tocsin_voice_group_extra, follower, among_followers, &group->extra->followers)
            follower->leader_bus = follower->leader_bus == old ? bus : follower->leader_bus;
}

void tocsin_voices_replace(tocsin_voices *voices, tocsin_voice_state *voice, tocsin_voice_state *replacement,
                           tocsin_sample_source *source, uint32_t play, int64_t frame,
                           const tocsin_voice_timing *timing, double rewound_seconds) {
    TOCSIN_ASSERT(tocsin_voice_is_active(voices, voice));
    if (source == voice->source && source->ring)
        tocsin_voices_edit(voices, voice)->shares_source = true;
    *replacement = *voice;
    replacement->phase = TOCSIN_VOICE_FREE;
    replacement->source = source;
    replacement->play = play;
    tocsin_voices_enter(voices, replacement);
    if (tocsin_voice_own(voice))
        tocsin_voices_set_own(voices, replacement, tocsin_voice_own(voice));
    tocsin_voice_extra *extra = tocsin_voices_edit(voices, replacement);
    extra->filters = NULL;
    extra->indirect = NULL;
    extra->meter = NULL;
    extra->resumption = NULL;
    extra->has_position = false;
    if (replacement->is_virtual)
        tocsin_samples_set_virtual(voices->assets, source, true);
    voice->is_replaced = true;
    /* One that would never have been heard need not go to the mixer at all. */
    if (voice->phase == TOCSIN_VOICE_PENDING && frame <= TOCSIN_MAX(voice->due_frame, voices->time->now))
        tocsin_voice_set_phase(voice, TOCSIN_VOICE_CANCELLED);
    else
        extra->replaced = tocsin_voice_id_of(voice);
    if (timing) {
        move(voices, replacement, frame, timing, rewound_seconds);
    } else {
        extra->keeps_time |= tocsin_voice_is_sent(voice);
        tocsin_voice_route(replacement);
        lead_from_bus(voice->group, voice->bus, replacement->bus);
    }
}

bool tocsin_voice_has_source_alone(const tocsin_voice_state *voice) {
    TOCSIN_EACH_VOICE (const tocsin_voice_state, other, voice->group)
        if (other != voice && other->source == voice->source)
            return false;
    return true;
}

void tocsin_voices_set_leader(const tocsin_voices *voices, tocsin_voice_state *voice, tocsin_voice_id leader) {
    tocsin_voices_edit(voices, voice)->timing.leader = leader;
}

/* ---- A new bank ---- */

bool tocsin_voices_rebind(tocsin_voices *voices, tocsin_voice_state *voice, const tocsin_voice_settings *settings,
                          float gain, float pitch, float fade_out_seconds) {
    const tocsin_properties *properties = settings->properties;
    tocsin_voices_take_settings(voices, voice, settings);
    voice->gain = gain;
    voice->needs_locating = true;
    voice->has_steady_fader = false;
    if (!tocsin_group_is_locked(voice->group))
        voice->pitch_scale = pitch / voice->pitch;
    const bool has_other_fade = fade_out_seconds != voice->extra->fade_out_seconds;
    if (has_other_fade) {
        tocsin_voice_extra *extra = tocsin_voices_edit(voices, voice);
        extra->fade_out_seconds = fade_out_seconds;
        extra->end_fade_seconds = extra->overlaps ? extra->end_fade_seconds : fade_out_seconds;
    }
    if (!tocsin_voice_is_sent(voice))
        tocsin_voice_route(voice);
    tocsin_voices_sync_silence(voices, voice);
    return settings->bus != voice->bus || tocsin_is_panned(properties, voice->emitter) != voice->is_panned ||
           (voice->is_panned && voice->pans_only_mono == properties->pan_stereo) ||
           voice->bed_choice != properties->ambisonic ||
           (has_other_fade && !voice->extra->overlaps && tocsin_passes_of(properties));
}

void tocsin_voice_freeze(tocsin_voice_state *voice, const tocsin_voice_settings *settings) {
    voice->settings = settings;
    voice->properties = settings->properties;
    voice->is_frozen = true;
}
