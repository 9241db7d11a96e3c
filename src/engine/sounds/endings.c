#include "engine/sounds/endings.h"

#include "engine/sounds/passes.h"
#include "engine/sounds/picks.h"
#include "engine/sounds/timers.h"
#include "engine/voices/controls.h"
#include "engine/voices/position.h"

/* Too long to be heard as a fade. */
#define ENDLESS_FADE_FRAMES ((int64_t)1 << 48)

/* The frame of the play or the trigger that the pick belongs to, which is before any delay of its own; or TOCSIN_NOW
 * for one that has come. False if it follows a file whose length is not yet known. */
static bool get_trigger_frame(const tocsin_sounds *sounds, const tocsin_voice_state *voice, int64_t *frame) {
    const tocsin_voice_timing *timing = &voice->extra->timing;
    const int64_t now = sounds->time->now, paused_frame = voice->extra->paused_frame;
    if (!timing->leader.serial) {
        *frame = timing->frame + (timing->frame > paused_frame ? now - paused_frame : 0);
        return true;
    }
    double seconds = 0;
    if (!tocsin_voices_own_seconds(sounds->voices, voice, &seconds))
        return false;
    seconds = -(seconds + timing->delay_seconds) / tocsin_group_tempo(sounds->voices, voice->group, voice->bus);
    *frame = seconds < 0 ? TOCSIN_NOW : now + tocsin_time_frames(sounds->time, seconds);
    return true;
}

/* A play that is all delay so far has not begun. */
static bool sounds_by(const tocsin_sound_state *sound, int64_t frame) {
    if (tocsin_sound_is_heard(sound))
        return true;
    TOCSIN_EACH_PICK (const tocsin_pick, pick, sound)
        if (pick->role != TOCSIN_ROLE_STOP && pick->voice.due_frame <= frame)
            return true;
    return false;
}

static bool begins_by(const tocsin_sounds *sounds, const tocsin_pick *pick, int64_t trigger_frame, int64_t frame) {
    const tocsin_sound_state *sound = tocsin_sound_of(pick->voice.group);
    /* The mixer has begun what is due at the present frame; and a stop on the frame of its play comes after that. */
    const bool comes_first =
        frame <= sounds->time->now || (!pick->voice.extra->timing.leader.serial && trigger_frame == sound->root.frame);
    return trigger_frame < frame + comes_first && (pick->role == TOCSIN_ROLE_REPEAT || sounds_by(sound, frame));
}

/* A mixer on a thread of its own may begin the voice before the stop reaches it. It ends one that has not begun at
 * once, whatever the fade, so with an endless fade it never chops one that has. */
static void call_off(tocsin_sounds *sounds, tocsin_pick *pick, int64_t frame) {
    pick->ending = TOCSIN_ENDING_NONE;
    tocsin_pick_stop(sounds, pick, frame, pick->passes == 1 ? ENDLESS_FADE_FRAMES : 0, TOCSIN_REASON_STOPPED);
}

static void end_pass(tocsin_sounds *sounds, tocsin_pick *pick, int64_t frame) {
    const int64_t passes = tocsin_pick_pass_at(sounds, pick, frame) + 1;
    if (!pick->passes || passes < pick->passes)
        tocsin_pick_renew(sounds, pick, (uint32_t)TOCSIN_MIN(passes, UINT32_MAX));
    /* Without the memory for that, it must still end. */
    if (!pick->passes && !pick->voice.is_replaced)
        tocsin_pick_stop(sounds, pick, frame, 0, TOCSIN_REASON_STOPPED);
}

void tocsin_ending_follow(tocsin_sounds *sounds, tocsin_pick *pick, int64_t frame) {
    const tocsin_voice_state *voice = &pick->voice;
    const tocsin_sound_state *sound = tocsin_sound_of(voice->group);
    const int64_t now = sounds->time->now;
    if (pick->ending == TOCSIN_ENDING_DUE && voice->stop_frame <= frame)
        pick->ending = TOCSIN_ENDING_NONE; /* another stop came first */
    if (!pick->ending || voice->phase == TOCSIN_VOICE_CANCELLED)
        return;
    /* No game resumes a sound that it has stopped. */
    if (frame <= now && sound->group.extra && sound->group.extra->controls.paused) {
        pick->ending = TOCSIN_ENDING_NONE;
        tocsin_pick_stop(sounds, pick, now, 0, TOCSIN_REASON_STOPPED);
    }
    if (pick->ending != TOCSIN_ENDING_DUE)
        return;
    int64_t trigger_frame = TOCSIN_NOW;
    if (!voice->has_begun) {
        const bool is_known = get_trigger_frame(sounds, voice, &trigger_frame);
        if (!is_known && frame > now)
            return;
        if (!is_known || !begins_by(sounds, pick, trigger_frame, frame)) {
            /* Only one that follows another may yet come sooner. */
            call_off(sounds, pick, voice->extra->timing.leader.serial ? TOCSIN_MAX(frame - 1, now) : now);
            return;
        }
    }
    if (frame <= now)
        pick->ending = TOCSIN_ENDING_PLAYS_OUT;
    if (pick->passes != 1 && frame <= now + tocsin_lead_frames(sounds->time) && tocsin_pick_is_active(sounds, pick))
        end_pass(sounds, pick, TOCSIN_MAX(frame, now));
}

void tocsin_endings_tend(tocsin_sounds *sounds, tocsin_sound_state *sound) {
    bool has_more = false;
    TOCSIN_EACH_PICK (tocsin_pick, pick, sound) {
        if (pick->ending == TOCSIN_ENDING_DUE)
            tocsin_ending_follow(sounds, pick, pick->instance->stop_frame);
        has_more |= pick->ending == TOCSIN_ENDING_DUE;
    }
    sound->extra->has_endings_due = has_more;
}
