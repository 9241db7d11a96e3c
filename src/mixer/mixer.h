/* The real-time side. Nothing in this folder locks, allocates, frees, logs or reads a file while it renders. */
#ifndef TOCSIN_MIXER_MIXER_H
#define TOCSIN_MIXER_MIXER_H

#include "dsp/kernels.h"
#include "mixer/command.h"
#include "mixer/limiter.h"

/* What a voice passed: TOCSIN_EVENT_CUE, TOCSIN_EVENT_LOOP, TOCSIN_EVENT_BEAT or TOCSIN_EVENT_STARVED. */
typedef struct tocsin_notice {
    int64_t frame;
    int64_t block_frame; /* where the block began in which it was noticed */
    int64_t pass;
    uint32_t slot; /* of the voice, counted through the pages */
    uint32_t kind;
    uint32_t index; /* of a cue; or of a beat in its bar, from 0 */
    uint32_t bar;
} tocsin_notice;

#define TOCSIN_NOTICE_SLOTS 8192

/* Source frames that are gathered in one piece, across a seam or out of a ring. */
#define TOCSIN_GATHER_FRAMES 2048

/* Curves of gain and pitch are followed in pieces, on grids whose steps divide this. */
#define TOCSIN_COARSEST_GRID_FRAMES 1024

struct tocsin_mixer {
    /* First, for their alignment. */
    float signals[TOCSIN_MAX_FILE_CHANNELS][TOCSIN_PLANE_FRAMES];
    float indirect_signals[2][TOCSIN_PLANE_FRAMES];
    float levelled_signal[TOCSIN_PLANE_FRAMES];
    float ear_signals[2][TOCSIN_PLANE_FRAMES];                         /* the left ear's and the right's */
    float ear_line[TOCSIN_EAR_LINE_HEAD_FRAMES + TOCSIN_PLANE_FRAMES]; /* a signal, after its past */
    union {
        float floats[2][TOCSIN_GATHER_FRAMES];
        int16_t integers[2][TOCSIN_GATHER_FRAMES];
    } gathered;

    /* Fixed at creation. */
    tocsin_kernels kernels;
    tocsin_filters *filters;
    const tocsin_effect_loops *loops;
    uint32_t rate_hz;
    int64_t declick_frames; /* the shortest ramp */

    /* For whoever holds `busy`. */
    int64_t frame; /* the first of the block being mixed */
    size_t block_frames;
    bool skipping;                      /* time passes, but nothing is mixed */
    bool primed;                        /* the limiter's look-ahead has been mixed */
    const tocsin_voice *upcoming_voice; /* one that will soon be rendered, or NULL */
    /* A voice's mix that waits for the next, in case one pass can do both. With no frames there is none. */
    tocsin_steady_mix held;
    int64_t held_frames;
    const tocsin_graph *graph;
    tocsin_batch *batch; /* the last one taken */
    tocsin_heap scheduled;
    tocsin_voice *first_waiting, *last_waiting;
    tocsin_ramp return_ramp; /* of the whole mix, after a dip */
    int64_t return_frame;    /* the latest of any voice */
    int64_t grid_frame;      /* a frame on which every grid lies; it is under TOCSIN_COARSEST_GRID_FRAMES */
    tocsin_limiter limiter;

    /* Shared with the game. */
    TOCSIN_ATOMIC(bool) busy;
    TOCSIN_ATOMIC(bool) is_metered;
    TOCSIN_ATOMIC(bool) has_tail; /* some effect had one after the last block */
    TOCSIN_ATOMIC(tocsin_voice_page *) pages;
    TOCSIN_ATOMIC(uint64_t) batch_serial;  /* it has done with all before this one, and applied this one */
    TOCSIN_ATOMIC(int64_t) mixed_frame;    /* the end of the last block */
    TOCSIN_ATOMIC(int64_t) rendered_frame; /* the same, after the limiter */
    TOCSIN_ATOMIC(uint32_t) render_count, render_frames;
    TOCSIN_ATOMIC(uint64_t) reported_pages[TOCSIN_MOST_PAGES / 64]; /* a bit for each that has reports */
    TOCSIN_ATOMIC(tocsin_scheduled *) spent;
    TOCSIN_ATOMIC(struct tocsin_capture *) capture; /* one that the game is waiting for, or NULL */
    TOCSIN_ATOMIC(uint32_t) notices_written, notices_read, notices_lost;
    tocsin_notice notices[TOCSIN_NOTICE_SLOTS];
};

/* `batch` counts as taken: the game links the next one to it. NULL if there is no memory. */
tocsin_mixer *tocsin_mixer_create(const tocsin_context *context, uint32_t rate_hz, const tocsin_kernels *kernels,
                                  tocsin_batch *batch);
void tocsin_mixer_destroy(const tocsin_context *context, tocsin_mixer *mixer);

/* If two threads come at once, the second renders silence or skips nothing. */
void tocsin_mixer_render(tocsin_mixer *mixer, float *out, size_t frames, uint32_t channels);
void tocsin_mixer_skip(tocsin_mixer *mixer, int64_t frames);

/* For the mixer's own files. */

/* No render ends within the first look-ahead, so the game neither sees nor acts at those frames: a replay could not. */
static inline bool tocsin_mixer_is_priming(const tocsin_mixer *mixer) {
    return mixer->frame > 0 && mixer->frame <= mixer->limiter.lookahead_frames;
}

/* The last frame of a grid that is no later than `frame`. Its step is a power of two. */
static inline int64_t tocsin_mixer_grid_frame(const tocsin_mixer *mixer, int64_t frame, int64_t step_frames) {
    return ((frame - mixer->grid_frame) & -step_frames) + mixer->grid_frame;
}

static inline bool tocsin_voice_has_ears(const tocsin_mixer *mixer, const tocsin_voice *voice) {
    return mixer->graph->binaural && (voice->start.panned || voice->is_bed);
}

void tocsin_mixer_take_commands(tocsin_mixer *mixer);
/* Glides a filter, which may be all zeroes, to these cut-offs; or, with 0 frames, starts it afresh with them. */
void tocsin_filter_aim(const tocsin_mixer *mixer, tocsin_voice_filter *filter, float low_pass_hz, float high_pass_hz,
                       int64_t glide_frames);
void tocsin_mixer_notice(tocsin_mixer *mixer, tocsin_notice notice);

#endif
