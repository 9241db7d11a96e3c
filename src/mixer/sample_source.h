/* Where a voice gets its samples: a resident clip, or a ring that another thread keeps filled.
 *
 * A voice's position is "unwrapped": it counts frames from the trimmed start and goes on rising through every pass of
 * the loop. Before 0 and past the end there is silence. */
#ifndef TOCSIN_MIXER_SAMPLE_SOURCE_H
#define TOCSIN_MIXER_SAMPLE_SOURCE_H

#include "base/atomic.h"
#include "codec/decoder.h"
#include "mixer/ramp.h"

/* Float samples by unwrapped frame, with one writer and the mixer as its reader. */
typedef struct tocsin_ring {
    float *samples; /* a plane of `capacity_frames` for each channel */
    int64_t capacity_frames;
    uint32_t channels;
    bool waits; /* when it runs dry its voice waits, rather than keeping time in silence */
    TOCSIN_ATOMIC(int64_t) begin_frame, end_frame; /* what has been written; the writer skips ahead by raising both */
    TOCSIN_ATOMIC(int64_t) final_frame;            /* where the sound turned out to end, or TOCSIN_NEVER */
    TOCSIN_ATOMIC(int64_t) needed_frame;           /* the mixer has done with all before it */
} tocsin_ring;

/* False if there is no memory. */
bool tocsin_ring_init(const tocsin_context *context, tocsin_ring *ring, uint32_t channels, int64_t capacity_frames,
                      int64_t begin_frame);

/* For the writer: how many frames there is room for. */
int64_t tocsin_ring_room(const tocsin_ring *ring);

/* For the writer: points `planes` at `end_frame`, and returns how many of `frames` fit there in one piece. */
int64_t tocsin_ring_claim(tocsin_ring *ring, int64_t frames, float **planes);

/* Copies one channel, with silence for what is not there. */
void tocsin_ring_read(const tocsin_ring *ring, uint32_t channel, int64_t first_frame, int64_t frames, float *out);

/* The part of a file that plays. */
typedef struct tocsin_extent {
    int64_t frames;
    int64_t loop_start_frame, loop_end_frame; /* both 0 when it does not loop */
} tocsin_extent;

/* For an unwrapped frame that is not negative: the pass of the loop that it is in, and the frame of the extent. */
static inline int64_t tocsin_extent_pass(const tocsin_extent *extent, int64_t frame) {
    if (!extent->loop_end_frame || frame < extent->loop_end_frame)
        return 0;
    return (frame - extent->loop_start_frame) / (extent->loop_end_frame - extent->loop_start_frame);
}

static inline int64_t tocsin_extent_loop_frames(const tocsin_extent *extent) {
    return extent->loop_end_frame - extent->loop_start_frame;
}

static inline int64_t tocsin_extent_wrap(const tocsin_extent *extent, int64_t frame) {
    return frame - tocsin_extent_pass(extent, frame) * tocsin_extent_loop_frames(extent);
}

/* Where the samples stop being consecutive: the end of the loop, or of the sound. */
static inline int64_t tocsin_extent_edge(const tocsin_extent *extent) {
    return extent->loop_end_frame ? extent->loop_end_frame : extent->frames;
}

typedef enum tocsin_samples_state {
    TOCSIN_SAMPLES_LOADING,
    TOCSIN_SAMPLES_READY,
    TOCSIN_SAMPLES_FAILED,
} tocsin_samples_state;

/* The rest may be read once `state` is TOCSIN_SAMPLES_READY, and does not change after that. */
typedef struct tocsin_sample_source {
    TOCSIN_ATOMIC(int) state;
    uint32_t rate_hz, channels;
    float scale; /* brings a clip's integers to full scale */
    tocsin_extent extent;
    const int16_t *samples; /* a clip's first plane, at the extent; or NULL */
    size_t plane_frames;
    tocsin_ring *ring;      /* or NULL */
    int64_t trimmed_frames; /* the frame of the file at which the extent begins */
    const tocsin_cue *cues; /* by frame, counted in the file */
    size_t cue_count;
} tocsin_sample_source;

/* Copies one channel of a clip, unwrapped. */
void tocsin_samples_read_clip(const tocsin_sample_source *source, uint32_t channel, int64_t first_frame, int64_t frames,
                              int16_t *out);

/* A cue as it comes round in some pass. */
typedef struct tocsin_cue_visit {
    int64_t frame; /* unwrapped; TOCSIN_NEVER when no cue is left */
    int64_t pass;
    size_t index;
} tocsin_cue_visit;

/* The first cue at or after an unwrapped frame, and the one after a given visit. */
tocsin_cue_visit tocsin_samples_first_cue(const tocsin_sample_source *source, int64_t frame);
tocsin_cue_visit tocsin_samples_next_cue(const tocsin_sample_source *source, tocsin_cue_visit visit);

#endif
