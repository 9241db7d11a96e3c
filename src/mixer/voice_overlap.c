/* A loop whose passes overlap: the pickup of the next and the tail of the last sound with the present one. */
#include "mixer/voice_stretch.h"

#include <string.h>

/* Frames of the file that one pass plays at `first_frame` and on, which is unwrapped. */
static void read_pass(const tocsin_sample_source *source, uint32_t channel, int64_t first_frame, int64_t at,
                      int64_t frames, float *out) {
    const tocsin_ring *ring = source->ring;
    if (!ring) {
        const int16_t *in = source->samples + (size_t)channel * source->plane_frames + at;
        for (int64_t i = 0; i < frames; i++)
            out[i] = (float)in[i] * TOCSIN_SHORT_SCALE;
        return;
    }
    const int64_t overhang_start = tocsin_samples_overhang_start(source);
    const int64_t streamed = TOCSIN_CLAMP(overhang_start - at, 0, frames);
    tocsin_ring_read(ring, channel, first_frame, streamed, out);
    const size_t rest_bytes = (size_t)(frames - streamed) * sizeof *out;
    if (rest_bytes && TOCSIN_LOAD(&ring->use) == TOCSIN_RING_HELD)
        memcpy(out + streamed, tocsin_ring_overhang(ring, channel) + (at + streamed - overhang_start), rest_bytes);
    else
        memset(out + streamed, 0, rest_bytes);
}

void tocsin_voice_read_overlapped(const tocsin_voice *voice, uint32_t channel, int64_t first_frame, int64_t frames,
                                  float *out) {
    enum {
        PIECE_FRAMES = 256
    };
    const tocsin_sample_source *source = voice->source;
    const tocsin_extent *extent = &source->extent;
    const int64_t loop_frames = tocsin_extent_loop_frames(extent), end_frame = first_frame + frames;
    memset(out, 0, (size_t)frames * sizeof *out);
    for (int64_t pass = first_frame < extent->frames ? 0 : (first_frame - extent->frames) / loop_frames + 1;
         !extent->passes || pass < extent->passes; pass++) {
        const int64_t passed = pass * loop_frames, end = TOCSIN_MIN(passed + extent->frames, end_frame);
        const int64_t head = pass ? passed + source->repeat_frame : 0;
        if (head >= end_frame)
            return;
        for (int64_t frame = TOCSIN_MAX(head, first_frame); frame < end; frame += PIECE_FRAMES) {
            float piece[PIECE_FRAMES], *sum = out + (frame - first_frame);
            const int64_t count = TOCSIN_MIN(end - frame, PIECE_FRAMES);
            read_pass(source, channel, frame, frame - passed, count, piece);
            for (int64_t i = 0; pass > voice->last_pass && i < count; i++)
                piece[i] *= tocsin_ramp_at(&voice->later_passes, frame + i);
            for (int64_t i = 0; i < count; i++)
                sum[i] += piece[i];
        }
    }
}
