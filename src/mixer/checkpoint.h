/* All that changes in a voice as it plays, so that another voice can go on from the very same sample, perhaps in
 * another engine; and how the game's thread gets that from a mixer that never waits for it. */
#ifndef TOCSIN_MIXER_CHECKPOINT_H
#define TOCSIN_MIXER_CHECKPOINT_H

#include "mixer/voice.h"

/* Of a voice's signals, so many keep the past of their filters. Those of a wider file start afresh. */
#define TOCSIN_CHECKPOINT_SIGNALS 2

/* Where a voice's glide comes from and goes to. */
typedef struct tocsin_checkpoint_placement {
    tocsin_ramp glide;
    uint8_t lane_count, route_count;
    bool is_panned, has_filters, bounds_glide;
    float min_gain, max_gain, old_min_gain, old_max_gain;
    float pans[TOCSIN_MAX_BUS_CHANNELS][2], sends[TOCSIN_MAX_ROUTES][2];
    float from_delay_frames; /* between the ears */
    tocsin_shares shares;
    float centre_gain, balance, low_pass_hz, high_pass_hz;
    /* Between two ticks a lane's gain is a line, which strays from the product of a gain and a pan that both glide far.
     * Only then are the gains kept, as they would be for samples at full scale. */
    bool has_lane_gains;
    float lane_gains[TOCSIN_MAX_BUS_CHANNELS];
    uint8_t image_count; /* of its gains; 0 for a voice that has none */
    tocsin_image image;
    uint8_t filter_count;
    tocsin_filter_checkpoint filters[TOCSIN_CHECKPOINT_SIGNALS];
} tocsin_checkpoint_placement;

/* The members mean what those of tocsin_voice do, unless they say otherwise. */
typedef struct tocsin_checkpoint {
    uint32_t serial; /* of the voice's start; 0 if it has not been launched, and then nothing else is set */
    int64_t frame;
    /* In seconds of its file, which may have another rate by the time it goes on; or else in frames of it. */
    double position, paused_position;
    bool is_in_seconds;
    double entry_seconds; /* of a voice that has yet to start, and has no leader; otherwise 0 */
    bool heard, started, end_fading, pause_holds_wait, stops_on_mark, is_replacement;
    bool stops_by_power, fades_out_by_power;
    bool has_placement; /* without one, it jumps to the next that it is given */
    uint8_t silenced;
    tocsin_ramp gains[TOCSIN_GAIN_SLOTS], pitches[TOCSIN_PITCH_SLOTS];
    tocsin_pace glide_pace, pitch_pace, filter_pace;
    int64_t first_frame, retire_frame, enter_frame, leave_frame, stop_frame;
    int64_t freeze_frame, paused_frame, wait_paused_frame;
    int64_t crossfade_frames, late_frames, stop_fade_frames;
    double stop_seconds;
    float end_fade_seconds;
    tocsin_checkpoint_placement placement;
} tocsin_checkpoint;

/* What starts a voice from a checkpoint. The game keeps it unchanged until that voice has ended. */
typedef struct tocsin_resumption {
    tocsin_voice_start start;
    tocsin_voice_details details;
    tocsin_voice_filter *filters; /* as in a placement */
    tocsin_checkpoint checkpoint; /* in seconds */
} tocsin_resumption;

/* A voice to be captured, as the game knows it. */
typedef struct tocsin_captured_voice {
    const tocsin_voice *voice; /* or NULL, and then it has no checkpoint */
    const tocsin_voice_filter *filters;
    uint32_t filter_count; /* up to TOCSIN_CHECKPOINT_SIGNALS */
    bool is_streamed;
} tocsin_captured_voice;

/* Some voices as they all were at one frame. */
typedef struct tocsin_capture {
    const tocsin_captured_voice *voices;
    size_t count;
    tocsin_checkpoint *checkpoints; /* one for each */
    int64_t frame;
    uint64_t batch_serial; /* of the last that the mixer had taken */
    TOCSIN_ATOMIC(bool) is_done;
} tocsin_capture;

/* For the game's thread. Fills one of two captures of the same voices, and returns that one. Between two renders it
 * reads the voices itself; during one, the mixer does so before its next block, so it waits for a block at most. */
const tocsin_capture *tocsin_mixer_capture(tocsin_mixer *mixer, tocsin_capture *own, tocsin_capture *mixers);

/* For the mixer. */

/* What brings a voice's signals to full scale. */
static inline float tocsin_signal_scale(const tocsin_voice *voice, bool is_streamed) {
    return is_streamed ? voice->scale : voice->scale / TOCSIN_SHORT_SCALE;
}

/* Before a block: fills the capture that the game has asked for, if it still wants it. */
void tocsin_capture_serve(tocsin_mixer *mixer);

/* For a voice that has just been reset. */
void tocsin_checkpoint_apply(const tocsin_mixer *mixer, tocsin_voice *voice, const tocsin_resumption *resumption);
/* Once its file is ready: puts it in its place there. */
void tocsin_checkpoint_set_time(tocsin_mixer *mixer, tocsin_voice *voice);
/* Each gives it a part of the checkpoint, if that fits: its pans; its filters, once it is launched; and its lanes'
 * gains, once it has had its first tick. */
void tocsin_checkpoint_pan(const tocsin_mixer *mixer, tocsin_voice *voice);
void tocsin_checkpoint_filter(tocsin_voice *voice);
void tocsin_checkpoint_level(const tocsin_mixer *mixer, tocsin_voice *voice);

#endif
