/* Gives a file that has been chosen its draws, its timing and its voice. */
#ifndef TOCSIN_ENGINE_SOUNDS_PICKS_H
#define TOCSIN_ENGINE_SOUNDS_PICKS_H

#include "engine/sounds/records.h"

/* For voices that start at a frame, or TOCSIN_NOW. */
static inline tocsin_start tocsin_start_at(tocsin_sounds *sounds, int64_t frame) {
    return (tocsin_start){.timing.frame = frame,
                          .due_frame = frame == TOCSIN_NOW ? sounds->time->now : frame,
                          .play = tocsin_voices_next_serial(sounds->voices)};
}

tocsin_draws tocsin_draws_make(tocsin_sounds *sounds, const tocsin_sound_state *sound, bool per_emitter);

/* Puts a start off by a `delay`. */
void tocsin_start_delay(tocsin_sounds *sounds, const tocsin_sound_state *sound, tocsin_range seconds,
                        tocsin_voice_timing *timing, int64_t *due_frame);

/* NULL, having raised a drop, if it is refused. */
tocsin_pick *tocsin_pick_start(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                               tocsin_planned_layer *layer, uint32_t choice_index, const tocsin_start *start);

/* The same, only faster, for a sound that has just been made from a plain plan, and starts now. */
tocsin_pick *tocsin_pick_start_sole(tocsin_sounds *sounds, tocsin_sound_state *sound, uint32_t choice_index);

/* Makes the one pick of a sound whose samples the game pushes, and takes over `source`. False if there is no memory. */
bool tocsin_pick_start_pushed(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_sample_source *source,
                              const tocsin_start *start);

/* Gives a pick a file of a new bank, by its old draws. True if its voice would take a replacement to follow. */
bool tocsin_pick_rebind(tocsin_sounds *sounds, tocsin_pick *pick, const tocsin_planned_file *file);

/* The samples of a file, for a voice that has those properties and plays so many passes of it. A stream is decoded from
 * `start`. NULL if there is no memory. */
tocsin_sample_source *tocsin_pick_open_samples(tocsin_sounds *sounds, const tocsin_planned_file *file,
                                               const tocsin_properties *properties, uint32_t passes,
                                               tocsin_start_place start);

/* The values of tocsin_voices_replace, and of the call above. */
typedef struct tocsin_replacement {
    uint32_t play, passes;
    int64_t frame;
    const tocsin_voice_timing *timing;
    double rewound_seconds, start_seconds;
} tocsin_replacement;

/* A pick that takes over from `pick`. NULL if there is no memory. */
tocsin_pick *tocsin_pick_replace(tocsin_sounds *sounds, tocsin_pick *pick, const tocsin_replacement *how);

/* For a stop that lets files finish: true if this one is such a file, and is left to tocsin_endings_tend. */
bool tocsin_pick_spare(tocsin_sounds *sounds, tocsin_pick *pick);

/* Stops its voice, as tocsin_voices_stop does. */
static inline void tocsin_pick_stop(tocsin_sounds *sounds, tocsin_pick *pick, int64_t frame, int64_t fade_frames,
                                    tocsin_reason reason) {
    tocsin_voices_stop(sounds->voices, &pick->voice, frame, fade_frames, reason);
    if (pick->voice.phase == TOCSIN_VOICE_CANCELLED)
        tocsin_sound_unsettle(sounds, tocsin_sound_of(pick->voice.group));
}

#endif
