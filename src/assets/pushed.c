#include "assets/pushed.h"

#include "base/assert.h"
#include "base/memory.h"
#include "codec/pcm.h"

enum {
    /* The mixer gives back room a stretch at a time, and keeps what its resampler still reads. */
    SLACK_FRAMES = 8192,
    LEAST_QUEUE_FRAMES = 1024,
};

#define ENDLESS_FRAMES ((int64_t)1 << 52)

tocsin_job *tocsin_pushed_create(const tocsin_context *context, uint32_t rate_hz, uint32_t channels,
                                 int64_t queue_frames) {
    tocsin_job *job = tocsin_job_create(context, NULL, NULL);
    if (!job)
        return NULL;
    job->queue_frames = TOCSIN_MAX(queue_frames, LEAST_QUEUE_FRAMES);
    tocsin_ring_init(&job->ring, channels, 0);
    job->ring.waits = true;
    if (!tocsin_ring_allocate(context, &job->ring, job->queue_frames + SLACK_FRAMES)) {
        tocsin_job_destroy(context, job, NULL);
        return NULL;
    }
    tocsin_sample_source *source = &job->head.source;
    source->rate_hz = rate_hz;
    source->channels = channels;
    source->bed_planes = channels == 4 ? 0xF : 0;
    source->scale = 1;
    source->extent.frames = ENDLESS_FRAMES;
    source->ring = &job->ring;
    TOCSIN_STORE(&job->head.is_described, true);
    TOCSIN_STORE(&source->state, TOCSIN_SAMPLES_READY);
    return job;
}

int64_t tocsin_pushed_room(const tocsin_sample_source *source, int64_t mixed_position) {
    const tocsin_ring *ring = source->ring;
    if (TOCSIN_LOAD(&ring->final_frame) != TOCSIN_NEVER)
        return 0;
    const int64_t queued = TOCSIN_LOAD(&ring->end_frame) - TOCSIN_MAX(mixed_position, 0);
    const int64_t wanted = ((const tocsin_job *)source)->queue_frames - queued, room = tocsin_ring_room(ring);
    return TOCSIN_CLAMP(wanted, 0, room);
}

void tocsin_pushed_write(tocsin_sample_source *source, tocsin_data_format format, const void *interleaved,
                         size_t frames) {
    tocsin_ring *ring = source->ring;
    TOCSIN_ASSERT((int64_t)frames <= tocsin_ring_room(ring));
    const size_t sample_bytes = tocsin_pcm_sample_bytes(format);
    const uint8_t *at = interleaved;
    for (size_t count = 0; frames; frames -= count, at += count * ring->channels * sample_bytes) {
        float *planes[TOCSIN_MAX_FILE_CHANNELS];
        count = (size_t)tocsin_ring_claim(ring, (int64_t)frames, planes);
        for (size_t channel = 0; channel < ring->channels; channel++)
            tocsin_pcm_to_float(format, at + channel * sample_bytes, ring->channels, planes[channel], count);
        TOCSIN_ADD(&ring->end_frame, (int64_t)count);
    }
}

void tocsin_pushed_finish(tocsin_sample_source *source) {
    TOCSIN_STORE(&source->ring->final_frame, TOCSIN_LOAD(&source->ring->end_frame));
}
