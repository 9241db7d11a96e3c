/* The life of a voice: it is added, perhaps replaced or stopped, and freed once the mixer has reported its end. The
 * caller provides its memory, which must not move. */
#ifndef TOCSIN_ENGINE_VOICES_LIFE_H
#define TOCSIN_ENGINE_VOICES_LIFE_H

#include "engine/voices/image.h"
#include "engine/voices/table.h"

typedef struct tocsin_voice_desc {
    const tocsin_voice_settings *settings;
    tocsin_sample_source *source; /* which the voice closes */
    float gain, pitch;
    int64_t due_frame;
    uint32_t play;
} tocsin_voice_desc;

/* Makes sure that one more voice can be added. False if there is no memory, or at the limit. */
static inline bool tocsin_voices_reserve(tocsin_voices *voices) {
    return (voices->spare_slots.count || tocsin_voices_grow(voices)) &&
           TOCSIN_RESERVE(voices->context, voices->pending, voices->pending.count + 1);
}

/* A number that no other play or voice has, and that is later than all so far. */
static inline uint32_t tocsin_voices_next_serial(tocsin_voices *voices) {
    return ++voices->serial ? voices->serial : ++voices->serial;
}

/* Gives a voice that has been filled in a slot, and makes it pending. */
static inline void tocsin_voices_enter(tocsin_voices *voices, tocsin_voice_state *voice) {
    voice->slot = voices->spare_slots.items[--voices->spare_slots.count];
    voice->serial = tocsin_voices_next_serial(voices);
    voice->placement_batch = 0;
    voice->needs_locating = true;
    voice->placed_pitch = 1;
    voice->started_frame = TOCSIN_NEVER;
    tocsin_voice_set_phase(voice, TOCSIN_VOICE_PENDING);
    voices->by_slot.items[voice->slot] = voice;
    voices->pending.items[voices->pending.count++] = tocsin_voice_id_of(voice);
    tocsin_list_append(&voice->group->voices, &voice->in_group);
    tocsin_voices_enlist(voices, voice);
}

/* Takes what a voice cannot change once it has been sent. */
static inline void tocsin_voice_route(tocsin_voice_state *voice) {
    voice->bus = voice->settings->bus;
    voice->is_panned = tocsin_is_panned(voice->properties, voice->emitter);
    voice->pans_only_mono = !voice->properties->pan_stereo;
    voice->bed_choice = voice->properties->ambisonic & 3;
    voice->may_be_bed = tocsin_voice_may_be_bed(voice);
}

/* Adds a voice that starts from the head of its file as soon as it can. Room must have been reserved. */
static inline void tocsin_voices_add(tocsin_voices *voices, tocsin_voice_state *voice, tocsin_voice_group *group,
                                     const tocsin_voice_desc *desc) {
    TOCSIN_ASSERT(voice->phase == TOCSIN_VOICE_FREE);
    voice->properties = desc->settings->properties;
    voice->emitter = group->emitter;
    voice->gain = desc->gain;
    voice->pitch_scale = 1;
    voice->silenced = voice->reason = voice->send_count = 0;
    voice->is_virtual = voice->has_begun = voice->is_replaced = voice->has_steady_fader = false;
    voice->is_frozen = voice->owes_stop = false;
    voice->is_follower = tocsin_group_leader(group) != NULL;
    voice->path.gain = 0;
    voice->stop_frame = TOCSIN_NEVER;
    voice->due_frame = desc->due_frame;
    voice->pitch = desc->pitch;
    voice->extra = &tocsin_plain_voice_extra;
    voice->group = group;
    voice->settings = desc->settings;
    voice->source = desc->source;
    voice->stop_fade_frames = 0;
    voice->play = desc->play;
    tocsin_voice_route(voice);
    tocsin_voices_enter(voices, voice);
}

/* These two are for a pending voice. With a crossfade, what follows the voice's end begins so long before it. */
void tocsin_voices_set_entry(const tocsin_voices *voices, tocsin_voice_state *voice, const tocsin_voice_timing *timing,
                             float fade_in_seconds, float fade_out_seconds);
void tocsin_voices_set_crossfade(const tocsin_voices *voices, tocsin_voice_state *voice, float seconds);

/* For a pending voice's fade-in; and for the stops that any voice is given from now on. */
void tocsin_voices_set_fade_in_use(const tocsin_voices *voices, tocsin_voice_state *voice, tocsin_fade_use use);
void tocsin_voices_set_stop_use(const tocsin_voices *voices, tocsin_voice_state *voice, tocsin_fade_use use);

static inline bool tocsin_voice_stops_by_power(const tocsin_voice_state *voice, int64_t fade_frames) {
    return fade_frames && tocsin_fade_is_by_power(voice->properties, (tocsin_fade_use)voice->extra->stop_use);
}

/* Adds a voice that takes over from `voice` at a frame, with its settings as they now are, and the two cross-fade. With
 * a NULL `timing` it goes on from the same place. `source` may be the queue of pushed samples that `voice` has. Room
 * must have been reserved, also for any properties of its own. */
void tocsin_voices_replace(tocsin_voices *voices, tocsin_voice_state *voice, tocsin_voice_state *replacement,
                           tocsin_sample_source *source, uint32_t play, int64_t frame,
                           const tocsin_voice_timing *timing, double rewound_seconds);
/* Has a voice that the mixer has already put in step with its leader name the leader's replacement. */
void tocsin_voices_set_leader(const tocsin_voices *voices, tocsin_voice_state *voice, tocsin_voice_id leader);

/* Gives a voice the settings of a new bank, and the values that its draws come to there. True if it would take a
 * replacement to follow them, since it has another bus or is panned otherwise. */
bool tocsin_voices_rebind(tocsin_voices *voices, tocsin_voice_state *voice, const tocsin_voice_settings *settings,
                          float gain, float pitch, float fade_out_seconds);
/* For a voice whose file has left the bank: it keeps its place and its bus. `settings` stand in for its own. */
void tocsin_voice_freeze(tocsin_voice_state *voice, const tocsin_voice_settings *settings);

/* Stages the stop that a voice holds, or notes that it is owed. */
static inline void tocsin_voices_send_stop(tocsin_voices *voices, tocsin_voice_state *voice) {
    const bool is_sent = tocsin_voices_command(voices, voice, TOCSIN_COMMAND_STOP,
                                               tocsin_voice_stops_by_power(voice, voice->stop_fade_frames), 0,
                                               voice->stop_fade_frames, voice->stop_frame);
    voice->owes_stop = !is_sent;
    voices->owes_stops |= !is_sent;
}

/* tocsin_voices_stop, for any case. */
void tocsin_voices_stop_any(tocsin_voices *voices, tocsin_voice_state *voice, int64_t frame, int64_t fade_frames,
                            tocsin_reason reason);

/* Begins a fade-out at a frame that is no earlier than now; with 0 `fade_frames`, the voice's own. A pending voice that
 * is stopped now is cancelled, and its owner then frees it. */
static inline void tocsin_voices_stop(tocsin_voices *voices, tocsin_voice_state *voice, int64_t frame,
                                      int64_t fade_frames, tocsin_reason reason) {
    if (!tocsin_voice_is_sent(voice) || frame >= voice->stop_frame || voice->extra != &tocsin_plain_voice_extra) {
        tocsin_voices_stop_any(voices, voice, frame, fade_frames, reason);
        return;
    }
    voice->stop_frame = frame;
    voice->stop_fade_frames = fade_frames;
    voice->reason = (uint8_t)reason;
    tocsin_voices_send_stop(voices, voice);
}

/* The same when the voice's own time is `seconds`. With no fade at all it is silent from then on, unless
 * that is its exit, and then its tail rings. INFINITY calls such a stop off. */
void tocsin_voices_stop_at(tocsin_voices *voices, tocsin_voice_state *voice, double seconds, int64_t fade_frames);

bool tocsin_voice_has_source_alone(const tocsin_voice_state *voice);

/* The two halves of the next call: the caller has its memory back, and the slot is free with all that the mixer read.
 */
static inline void tocsin_voices_unlink(tocsin_voices *voices, tocsin_voice_state *voice) {
    tocsin_voice_set_phase(voice, TOCSIN_VOICE_FREE);
    tocsin_list_remove(&voice->in_group);
    tocsin_voices_delist(voices, voice);
}

static inline void tocsin_voices_free_slot(tocsin_voices *voices, uint32_t slot, tocsin_sample_source *source,
                                           const tocsin_voice_extra *extra) {
    if (source)
        tocsin_samples_close(voices->assets, source);
    if (extra->filters)
        tocsin_free(voices->context, extra->filters);
    if (extra->indirect)
        tocsin_free(voices->context, extra->indirect);
    if (extra->meter)
        tocsin_mix_release_meter(voices->mix, extra->meter);
    if (extra->resumption)
        tocsin_slab_give(&voices->resumptions, extra->resumption);
    voices->by_slot.items[slot] = NULL;
    voices->spare_slots.items[voices->spare_slots.count++] = slot;
}

/* For one that has ended or was cancelled. */
static inline void tocsin_voices_remove(tocsin_voices *voices, tocsin_voice_state *voice) {
    const bool closes = !voice->extra->shares_source || tocsin_voice_has_source_alone(voice);
    tocsin_voices_unlink(voices, voice);
    tocsin_voices_free_slot(voices, voice->slot, closes ? voice->source : NULL, voice->extra);
}

/* The same for any voice, once the mixer has stopped for good. */
void tocsin_voices_abandon(tocsin_voices *voices, tocsin_voice_state *voice);

#endif
