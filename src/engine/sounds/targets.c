#include "engine/sounds/targets.h"

#include "engine/sounds/seek.h"
#include "engine/sounds/start.h"
#include "engine/sounds/stop.h"
#include "engine/sounds/timers.h"

tocsin_sound_state *tocsin_targets_next(const tocsin_sounds *sounds, const tocsin_subject *subject,
                                        const tocsin_sound_state *sound) {
    if (subject->bus)
        return TOCSIN_ITEM(tocsin_sound_state, among_sounds, &sounds->live,
                           sound ? sound->among_sounds.next : sounds->live.next);
    if (subject->emitter)
        return tocsin_sound_of(sound ? tocsin_emitter_next_group(sounds->voices, &sound->group)
                                     : tocsin_emitter_first_group(sounds->voices, subject->emitter));
    return sound ? NULL : tocsin_sound_of(subject->group);
}

static inline void finish(tocsin_sounds *sounds) {
    if (sounds->owed_stop_sounds.count)
        tocsin_start_owed(sounds);
    if (sounds->unsettled.count)
        tocsin_sounds_settle(sounds);
}

static void stop_all(tocsin_sounds *sounds, const tocsin_subject *subject, const tocsin_stop_request *request) {
    for (tocsin_sound_state *sound = NULL; (sound = tocsin_targets_next(sounds, subject, sound));) {
        tocsin_sound_stop(sounds, sound, request);
        tocsin_start_owed(sounds);
    }
}

void tocsin_targets_stop_sound(tocsin_sounds *sounds, tocsin_sound_state *sound, int64_t frame, int64_t fade_frames) {
    tocsin_sound_stop_whole(sounds, sound, frame, fade_frames);
    finish(sounds);
}

bool tocsin_targets_stop(tocsin_sounds *sounds, const tocsin_subject *subject, int64_t frame, int64_t fade_frames) {
    const tocsin_stop_request request = {
        .frame = frame, .fade_frames = fade_frames, .reason = TOCSIN_REASON_STOPPED, .bus = subject->bus};
    const bool is_kept = subject->group || frame <= sounds->time->now ||
                         tocsin_wide_stops_add(sounds, &request, subject->emitter ? subject->emitter->id : 0);
    stop_all(sounds, subject, &request);
    finish(sounds);
    return is_kept;
}

bool tocsin_targets_seek(tocsin_sounds *sounds, const tocsin_subject *subject, double seconds, int64_t frame) {
    bool is_moved = true;
    for (tocsin_sound_state *sound = NULL; (sound = tocsin_targets_next(sounds, subject, sound));)
        is_moved &= tocsin_sound_seek(sounds, sound, subject->bus, seconds, frame);
    finish(sounds);
    return is_moved;
}

/* Comes just before a pause begins or ends, so that timers are put off by its exact length. */
static void hold_timers(const tocsin_sounds *sounds, const tocsin_subject *subject, int64_t frame) {
    if (subject->bus) {
        TOCSIN_EACH (const tocsin_sound_extra, extra, among_tended, &sounds->tended)
            tocsin_timers_hold(sounds, extra->sound, frame);
        return;
    }
    for (tocsin_sound_state *sound = NULL; (sound = tocsin_targets_next(sounds, subject, sound));)
        if (sound->extra && !tocsin_list_is_empty(&sound->extra->among_tended))
            tocsin_timers_hold(sounds, sound, frame);
}

bool tocsin_targets_change(tocsin_sounds *sounds, const tocsin_change *change) {
    if (change->kind == TOCSIN_CHANGE_PAUSE)
        hold_timers(sounds, &change->subject, sounds->time->now);
    return tocsin_changes_apply(sounds->voices, *change);
}

void tocsin_targets_catch_up(tocsin_sounds *sounds) {
    for (const tocsin_change *change = NULL; (change = tocsin_changes_next_due(sounds->voices));) {
        if (change->kind == TOCSIN_CHANGE_PAUSE)
            hold_timers(sounds, &change->subject, change->frame);
        tocsin_changes_take_next(sounds->voices);
    }
    tocsin_wide_stops_prune(sounds);
}

void tocsin_targets_destroy_emitter(tocsin_sounds *sounds, tocsin_emitter_state *emitter) {
    const tocsin_subject subject = {.emitter = emitter};
    const int64_t now = sounds->time->now, pause_frame = tocsin_changes_emitter_pause_frame(sounds->voices, emitter);
    if (pause_frame > now)
        stop_all(sounds, &subject,
                 &(tocsin_stop_request){.frame = now, .reason = TOCSIN_REASON_STOPPED, .only_loops = true});
    /* Nothing could ever resume what it pauses. */
    if (pause_frame != TOCSIN_NEVER)
        stop_all(
            sounds, &subject,
            &(tocsin_stop_request){
                .frame = pause_frame, .fade_frames = 1, .reason = TOCSIN_REASON_STOPPED, .skips_stop_sound = true});
    finish(sounds);
    tocsin_emitter_revoke(emitter);
    tocsin_sounds_release_emitter(sounds, emitter);
}
