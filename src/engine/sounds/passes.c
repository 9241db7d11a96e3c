#include "engine/sounds/passes.h"

#include "engine/sounds/picks.h"
#include "engine/voices/controls.h"
#include "engine/voices/position.h"

#include <math.h>

/* One that has not been sent can still launch by the old voice, unless that will never be sent either. */
static void repoint(const tocsin_sounds *sounds, const tocsin_voice_group *group, const tocsin_voice_state *old,
                    const tocsin_voice_state *replacement) {
    TOCSIN_EACH_VOICE (tocsin_voice_state, follower, group)
        if (follower->extra->timing.leader.serial == old->serial &&
            (tocsin_voice_is_sent(follower) || old->phase == TOCSIN_VOICE_CANCELLED))
            tocsin_voices_set_leader(sounds->voices, follower, tocsin_voice_id_of(replacement));
}

/* How far into its file it is, unwrapped. */
static double file_seconds(const tocsin_sounds *sounds, const tocsin_voice_state *voice) {
    double seconds = 0;
    if (tocsin_samples_describe(voice->source))
        return tocsin_voices_position(sounds->voices, voice) / voice->source->rate_hz;
    return tocsin_voices_own_seconds(sounds->voices, voice, &seconds) ? seconds * voice->pitch : 0;
}

int64_t tocsin_pick_pass_at(const tocsin_sounds *sounds, const tocsin_pick *pick, int64_t frame) {
    const tocsin_voice_state *voice = &pick->voice;
    if (sounds->may_wait)
        tocsin_samples_wait(sounds->assets, voice->source);
    double seconds = file_seconds(sounds, voice);
    const double seconds_in_frame = (double)voice->pitch / sounds->time->rate_hz;
    /* A pass that would begin on that very frame has not begun by then. */
    if (frame > sounds->time->now)
        seconds += (double)(frame - sounds->time->now - 1) * seconds_in_frame * voice->placed_pitch *
                   tocsin_group_tempo(sounds->voices, voice->group, voice->bus);
    /* A mixer on a thread of its own goes on until the next update. */
    else if (!sounds->may_wait && !sounds->voices->outbox->exactness && voice->has_begun &&
             !(voice->silenced & TOCSIN_PAUSED))
        seconds += (double)sounds->time->cadence.interval_frames * seconds_in_frame;
    /* Until a replacement's file is open, the voice before it knows where the loop is. */
    while (voice && !tocsin_samples_describe(voice->source))
        voice = tocsin_voices_find(sounds->voices, voice->extra->replaced);
    if (!voice)
        return 0;
    return tocsin_extent_pass(&voice->source->extent, llround(fmax(seconds, 0) * voice->source->rate_hz));
}

void tocsin_pick_renew(tocsin_sounds *sounds, tocsin_pick *pick, uint32_t passes) {
    const tocsin_sound_state *sound = tocsin_sound_of(pick->voice.group);
    const tocsin_voice_state *voice = &pick->voice;
    const tocsin_replacement how = {.play = tocsin_voices_next_serial(sounds->voices),
                                    .passes = passes,
                                    .frame = TOCSIN_NOW,
                                    .start_seconds = file_seconds(sounds, voice)};
    const tocsin_pick *replacement = tocsin_pick_replace(sounds, pick, &how);
    if (!replacement)
        return;
    repoint(sounds, &sound->group, voice, &replacement->voice);
    for (tocsin_voice_group *follower = NULL; (follower = tocsin_group_next_follower(&sound->group, follower));)
        repoint(sounds, follower, voice, &replacement->voice);
}
