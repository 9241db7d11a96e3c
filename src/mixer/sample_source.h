/* Where a voice gets its samples: a clip, which may still be being decoded, or a ring that another thread keeps filled.
 *
 * A voice's position is "unwrapped": it counts frames from the trimmed start and goes on rising through every pass of
 * the loop. Before 0 and past the end there is silence. */
#ifndef TOCSIN_MIXER_SAMPLE_SOURCE_H
#define TOCSIN_MIXER_SAMPLE_SOURCE_H

#include "base/atomic.h"
#include "codec/decoder.h"
#include "mixer/ramp.h"

/* A virtual voice tells its ring where it is only this often, in frames of its file. */
#define TOCSIN_VIRTUAL_LAG_FRAMES 8192

/* Who may touch a ring's samples. The mixer moves it between the last two, and the writer between the first two. */
typedef enum tocsin_ring_use {
    TOCSIN_RING_EMPTY, /* it has none */
    TOCSIN_RING_OFFERED,
    TOCSIN_RING_HELD, /* by the mixer */
} tocsin_ring_use;

/* Float samples by unwrapped frame, with one writer and the mixer as its reader. */
typedef struct tocsin_ring {
    float *samples; /* a plane of `capacity_frames` for each channel */
    int64_t capacity_frames;
    int64_t overhang_frames; /* of each further plane behind those: see tocsin_samples_overhang_start */
    uint32_t channels;
    bool waits;       /* when it runs dry its voice waits, rather than keeping time in silence */
    bool was_virtual; /* the mixer's: the voice has yet to look for samples since it was virtual */
    TOCSIN_ATOMIC(int) use;
    TOCSIN_ATOMIC(int64_t) begin_frame, end_frame; /* what has been written; the writer skips ahead by raising both */
    TOCSIN_ATOMIC(int64_t) final_frame;            /* where the sound turned out to end, or TOCSIN_NEVER */
    TOCSIN_ATOMIC(int64_t) needed_frame;           /* the mixer has done with all before it */
} tocsin_ring;

/* For the writer. A ring is all zeroes before, and empty after. */
void tocsin_ring_init(tocsin_ring *ring, uint32_t channels, int64_t begin_frame);

/* For the writer: gives an empty ring room for samples from `needed_frame` on. False if there is no memory. */
bool tocsin_ring_allocate(const tocsin_context *context, tocsin_ring *ring, int64_t capacity_frames);

/* For the writer: a ring that has an overhang is the mixer's to read only after this call, once that is filled. */
void tocsin_ring_offer(tocsin_ring *ring);

/* For the writer: keeps the mixer from the samples, so that they can be freed. False while the mixer holds them. */
bool tocsin_ring_withdraw(tocsin_ring *ring);

/* For the writer, once it is withdrawn or its voice has ended. */
void tocsin_ring_free(const tocsin_context *context, tocsin_ring *ring);

/* For the mixer: takes hold of the samples, which is false if there are none; and lets go of them. */
bool tocsin_ring_hold(tocsin_ring *ring);
void tocsin_ring_let_go(tocsin_ring *ring);

/* For the writer: how many frames there is room for. */
int64_t tocsin_ring_room(const tocsin_ring *ring);

/* For the writer: points `planes` at `end_frame`, and returns how many of `frames` fit there in one piece. */
int64_t tocsin_ring_claim(tocsin_ring *ring, int64_t frames, float **planes);

static inline float *tocsin_ring_overhang(const tocsin_ring *ring, uint32_t channel) {
    return ring->samples + ring->channels * ring->capacity_frames + channel * ring->overhang_frames;
}

/* Copies one channel, with silence for what is not there. */
void tocsin_ring_read(const tocsin_ring *ring, uint32_t channel, int64_t first_frame, int64_t frames, float *out);

/* The part of a file that plays. */
typedef struct tocsin_extent {
    int64_t frames;
    int64_t loop_start_frame, loop_end_frame; /* both 0 when it does not loop */
    int64_t passes;                           /* of the loop, the last of which runs on to `frames`; 0 for no end */
} tocsin_extent;

/* Whether a pass is followed by another. */
static inline bool tocsin_extent_turns(const tocsin_extent *extent, int64_t pass) {
    return extent->loop_end_frame && (!extent->passes || pass + 1 < extent->passes);
}

/* For an unwrapped frame that is not negative: the pass of the loop that it is in, and the frame of the extent. */
static inline int64_t tocsin_extent_pass(const tocsin_extent *extent, int64_t frame) {
    const int64_t loop_frames = extent->loop_end_frame - extent->loop_start_frame;
    if (!loop_frames || frame < extent->loop_end_frame)
        return 0;
    const int64_t pass = (frame - extent->loop_start_frame) / loop_frames;
    return extent->passes && pass >= extent->passes ? extent->passes - 1 : pass;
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

/* The same within one pass. */
static inline int64_t tocsin_extent_edge_of_pass(const tocsin_extent *extent, int64_t pass) {
    return tocsin_extent_turns(extent, pass) ? extent->loop_end_frame : extent->frames;
}

/* How many of its frames are ever played. */
static inline int64_t tocsin_extent_used_frames(const tocsin_extent *extent) {
    return extent->passes ? extent->frames : tocsin_extent_edge(extent);
}

/* The unwrapped frames at which it leaves its loop, and at which it ends; or TOCSIN_NEVER. */
static inline int64_t tocsin_extent_loop_exit(const tocsin_extent *extent) {
    const int64_t loop_frames = tocsin_extent_loop_frames(extent);
    if (loop_frames && (!extent->passes || (double)extent->passes * (double)loop_frames > 0x1p60))
        return TOCSIN_NEVER;
    return extent->loop_start_frame + extent->passes * loop_frames;
}

static inline int64_t tocsin_extent_end(const tocsin_extent *extent) {
    const int64_t exit_frame = extent->loop_end_frame ? tocsin_extent_loop_exit(extent) : 0;
    return exit_frame == TOCSIN_NEVER ? TOCSIN_NEVER : exit_frame + extent->frames - extent->loop_end_frame;
}

typedef enum tocsin_samples_state {
    TOCSIN_SAMPLES_LOADING,
    TOCSIN_SAMPLES_READY,
    TOCSIN_SAMPLES_FAILED,
} tocsin_samples_state;

/* A clip's samples as its decoder gives them out. */
typedef struct tocsin_clip_samples {
    int16_t *planes;
    float scale;
    TOCSIN_ATOMIC(int64_t) decoded_frames; /* those before it never change */
    /* A peak did not fit, so decoding goes on in these instead, at a greater scale. */
    TOCSIN_ATOMIC(struct tocsin_clip_samples *) rescaled;
} tocsin_clip_samples;

/* How one voice follows the decoding of its clip. It is the mixer's once the source is ready. */
typedef struct tocsin_arrival {
    struct tocsin_sample_source *source; /* the voice's own, which the mixer moves on to rescaled samples */
    const tocsin_clip_samples *clip;
    TOCSIN_ATOMIC(int64_t) needed_frame; /* for the decoder: where the voice is */
} tocsin_arrival;

/* The rest may be read once `state` is TOCSIN_SAMPLES_READY. After that only the mixer changes it, and only `scale`,
 * `samples` and `is_arriving`, while that last one holds. */
typedef struct tocsin_sample_source {
    TOCSIN_ATOMIC(int) state;
    uint32_t rate_hz, channels;
    float scale; /* brings a clip's integers to full scale */
    tocsin_extent extent;
    const int16_t *samples; /* a clip's first plane, at the extent; or NULL */
    uint32_t plane_frames;
    bool is_arriving;       /* the clip's extent may not all be decoded yet */
    bool overlaps;          /* each pass of its loop plays from `repeat_frame` to the end, over its neighbours */
    bool has_beats;         /* it has `tempos` */
    tocsin_ring *ring;      /* or NULL */
    int64_t trimmed_frames; /* the frame of the file at which the extent begins */
    const tocsin_cue *cues; /* by frame, counted in the file */
    size_t cue_count;
    tocsin_arrival *arrival; /* while `is_arriving` */
    /* The frame of the extent that lines up with what comes before it; and how many of its last frames ring over what
     * comes after. */
    int64_t entry_frame, tail_frames;
    int64_t repeat_frame;
    const struct tocsin_tempo *tempos; /* in order */
    size_t tempo_count;
    uint8_t bed_planes; /* a bit for each plane that holds one of a file's four channels; 0 for any other file */
    bool is_ambisonic;  /* the file says so */
} tocsin_sample_source;

/* Whether a source is played as a bed of first-order ambisonics. */
typedef enum tocsin_bed_choice {
    TOCSIN_BED_NEVER,
    TOCSIN_BED_ALWAYS, /* if it has the channels */
    TOCSIN_BED_IF_DECLARED,
} tocsin_bed_choice;

static inline bool tocsin_samples_are_bed(const tocsin_sample_source *source, tocsin_bed_choice choice) {
    return source->channels > 2 && source->bed_planes &&
           (choice == TOCSIN_BED_IF_DECLARED ? source->is_ambisonic : choice == TOCSIN_BED_ALWAYS);
}

/* The frame of the extent at which the next pass, or the next piece, has its entry. */
static inline int64_t tocsin_samples_exit_of_pass(const tocsin_sample_source *source, int64_t pass) {
    const tocsin_extent *extent = &source->extent;
    return tocsin_extent_turns(extent, pass) ? extent->loop_end_frame : extent->frames - source->tail_frames;
}

/* The same for the last pass, unwrapped. A loop with no end gives that of its first. */
static inline int64_t tocsin_samples_exit(const tocsin_sample_source *source) {
    const int64_t end = tocsin_extent_end(&source->extent);
    return end == TOCSIN_NEVER ? source->extent.loop_end_frame : end - source->tail_frames;
}

/* The unwrapped frame that is so far past the entry. A piece that is too short for that gives 0, and plays whole. */
static inline double tocsin_samples_place_from_entry(const tocsin_sample_source *source, double frames) {
    const double frame = frames + (double)source->entry_frame;
    return tocsin_extent_end(&source->extent) == TOCSIN_NEVER || frame + 0.5 < (double)tocsin_samples_exit(source)
               ? frame
               : 0;
}

/* The ring of a loop that overlaps holds each pass until the next one's pickup begins, which is at this frame of the
 * extent. The rest of the file, the overhang, is decoded once and kept whole. */
static inline int64_t tocsin_samples_overhang_start(const tocsin_sample_source *source) {
    return source->repeat_frame + tocsin_extent_loop_frames(&source->extent);
}

/* Whether a voice reads it as floats, and so through the long resampler. */
static inline bool tocsin_samples_are_float(const tocsin_sample_source *source) {
    return source->ring || source->overlaps;
}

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
