#include "engine/sounds/sources.h"

#include "engine/sounds/limits.h"
#include "engine/sounds/queries.h"
#include "engine/sounds/start.h"
#include "engine/sounds/stop.h"
#include "engine/voices/position.h"

/* Returns the handle, or 0 if the sound has come to nothing. */
static tocsin_sound settle(tocsin_sounds *sounds, tocsin_sound_state *sound, size_t first_event) {
    const tocsin_sound handle = {sound->id};
    tocsin_wide_stops_apply(sounds, sound);
    tocsin_start_owed(sounds);
    tocsin_sound_unsettle(sounds, sound);
    tocsin_sounds_settle(sounds);
    if (sound->id == handle.id)
        return handle;
    tocsin_events_disown(sounds->events, first_event, handle);
    return (tocsin_sound){0};
}

tocsin_result tocsin_sources_start_pushed(tocsin_sounds *sounds, tocsin_sound_state *sound,
                                          const tocsin_stream_desc *desc, tocsin_sound *handle) {
    const size_t first_event = sounds->events->waiting.count;
    const tocsin_start start = tocsin_start_at(sounds, desc->play.frame);
    tocsin_limit_claim claim;
    sound->is_pushed = true;
    sound->root.frame = TOCSIN_MAX(desc->play.frame, sounds->time->now);
    tocsin_sound_release(sound);
    tocsin_reason refusal = tocsin_sound_edit(sounds, sound) ? tocsin_limits_ask(sounds, sound, &sound->root, &claim)
                                                             : TOCSIN_REASON_MEMORY;
    if (!refusal) {
        tocsin_sample_source *source =
            tocsin_pushed_open(sounds->assets, desc->rate_hz, desc->channels, desc->queue_seconds);
        if (source && tocsin_pick_start_pushed(sounds, sound, source, &start))
            tocsin_limits_take(sounds, &sound->root, &claim);
        else
            refusal = TOCSIN_REASON_MEMORY;
    }
    sound->reason = (uint8_t)refusal;
    *handle = settle(sounds, sound, first_event);
    return refusal == TOCSIN_REASON_MEMORY ? tocsin_fail_memory(sounds->context) : TOCSIN_OK;
}

tocsin_sound tocsin_sources_start_choice(tocsin_sounds *sounds, tocsin_sound_state *sound, uint32_t layer_index,
                                         uint32_t choice_index, const tocsin_start *start) {
    const size_t first_event = sounds->events->waiting.count;
    sound->root.frame = start->due_frame;
    tocsin_sound_release(sound);
    tocsin_pick *pick =
        tocsin_pick_start(sounds, sound, &sound->root, &sound->root.plan->layers[layer_index], choice_index, start);
    if (pick) {
        pick->role = TOCSIN_ROLE_MAIN;
        pick->is_lead = true;
    }
    return settle(sounds, sound, first_event);
}

/* The voice of the queue that is pushed to, or NULL once that has ended. Its stop sound may play on. Of a voice and its
 * replacement that share the queue, it is the older. */
static const tocsin_voice_state *pushed_voice(const tocsin_sound_state *sound) {
    const tocsin_voice_state *found = NULL;
    TOCSIN_EACH_PICK (const tocsin_pick, pick, sound)
        if (pick->instance == &sound->root && (!found || found->source != pick->voice.source))
            found = &pick->voice;
    return found;
}

int64_t tocsin_sources_room(const tocsin_sounds *sounds, const tocsin_sound_state *sound, int64_t mixed_frame) {
    const tocsin_voice_state *voice = pushed_voice(sound);
    double position = 0;
    if (!voice)
        return 0;
    tocsin_voices_position_at(sounds->voices, voice, mixed_frame, &position);
    return tocsin_pushed_room(voice->source, (int64_t)position);
}

void tocsin_sources_push(tocsin_sound_state *sound, tocsin_data_format format, const void *interleaved, size_t frames) {
    if (frames)
        tocsin_pushed_write(pushed_voice(sound)->source, format, interleaved, frames);
    sound->extra->pushed_frames += (int64_t)frames;
}

void tocsin_sources_finish(const tocsin_sound_state *sound) {
    if (pushed_voice(sound))
        tocsin_pushed_finish(pushed_voice(sound)->source);
}

/* The mixer may be reading the queue, so a voice with an empty one takes over. */
static bool flush_pick(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_pick *pick) {
    const tocsin_voice_state *voice = &pick->voice;
    const bool is_finished = TOCSIN_LOAD(&voice->source->ring->final_frame) != TOCSIN_NEVER;
    const tocsin_voice_timing timing = {.frame = voice->due_frame > sounds->time->now ? voice->due_frame : TOCSIN_NOW};
    const tocsin_replacement how = {.play = tocsin_voices_next_serial(sounds->voices),
                                    .passes = pick->passes,
                                    .frame = timing.frame,
                                    .timing = &timing};
    if (!tocsin_pick_replace(sounds, pick, &how))
        return false;
    sound->extra->pushed_frames = 0;
    if (is_finished)
        tocsin_sources_finish(sound);
    return true;
}

bool tocsin_sources_flush(tocsin_sounds *sounds, tocsin_sound_state *sound) {
    tocsin_pick *newest = NULL;
    TOCSIN_EACH_PICK (tocsin_pick, pick, sound)
        newest = pick->instance == &sound->root ? pick : newest;
    bool is_done = true;
    if (newest && tocsin_pick_is_active(sounds, newest))
        is_done = flush_pick(sounds, sound, newest);
    else if (newest) /* it is fading out */
        tocsin_pick_stop(sounds, newest, sounds->time->now, 1, (tocsin_reason)newest->voice.reason);
    tocsin_sounds_settle(sounds);
    return is_done;
}

bool tocsin_sources_is_flushing(const tocsin_sounds *sounds, const tocsin_sound_state *sound, int64_t frame) {
    const tocsin_voice_state *voice = pushed_voice(sound);
    return voice && !voice->extra->keeps_time &&
           (!tocsin_voice_is_sent(voice) || tocsin_voices_started_frame(sounds->voices, voice) > frame);
}
