#include "assets/stream.h"

#include "base/memory.h"
#include "dsp/kernels.h"

#include <string.h>

/* A voice that waits for a place fades in over the 5 ms before it, which at a high pitch is more of its file. */
#define LEAD_IN_SECONDS 0.04

enum {
    MOST_RING_FRAMES = 72000, /* keeps a stereo stream under a megabyte at any rate */
    PIECE_FRAMES = 8192,
};

void tocsin_streams_init(tocsin_streams *streams, const tocsin_context *context, uint32_t most_open) {
    streams->context = context;
    streams->most_open = most_open;
    tocsin_list_init(&streams->fed);
}

/* MP3 and Opus give slightly other samples after a seek, so an exact engine never makes them seek of its own accord. */
static bool must_run_on(const tocsin_streams *streams, const tocsin_job *job) {
    return job->stream.seeks_roughly && TOCSIN_LOAD(&streams->is_exact);
}

static bool is_wanted(const tocsin_streams *streams, const tocsin_job *job) {
    return TOCSIN_LOAD(&job->ticket.is_wanted) || must_run_on(streams, job);
}

static int64_t first_frame(const tocsin_job *job) {
    const double lead_in_frames = job->start.is_awaited ? LEAD_IN_SECONDS * job->head.source.rate_hz : 0;
    const double frame = tocsin_job_start_frame(job) - lead_in_frames - TOCSIN_LONG_MAX_REACH;
    return (int64_t)TOCSIN_CLAMP(frame, 0, 0x1p52);
}

/* What goes through the ring. */
static tocsin_extent streamed_extent(const tocsin_sample_source *source) {
    const int64_t end = tocsin_samples_overhang_start(source);
    return source->overlaps ? (tocsin_extent){end, source->repeat_frame, end, 0} : source->extent;
}

static int64_t usual_capacity(const tocsin_job *job) {
    return TOCSIN_CLAMP((int64_t)job->head.source.rate_hz * 9 / 8, 4 * (int64_t)PIECE_FRAMES, MOST_RING_FRAMES);
}

static bool has_ended(const tocsin_job *job) {
    const tocsin_extent *extent = &job->head.source.extent;
    return TOCSIN_LOAD(&job->ring.final_frame) != TOCSIN_NEVER ||
           TOCSIN_LOAD(&job->ring.end_frame) >= tocsin_extent_end(extent);
}

static bool is_awaiting_reload(const tocsin_streams *streams, const tocsin_job *job) {
    return job->stream.is_overwritten && TOCSIN_LOAD(&streams->awaits_reload);
}

/* Copies a piece from the pass before, which spares a short loop a seek for each pass. */
static bool repeat_piece(tocsin_ring *ring, int64_t end, int64_t loop_frames, int64_t left_frames) {
    float *planes[TOCSIN_MAX_FILE_CHANNELS];
    const int64_t count = tocsin_ring_claim(ring, TOCSIN_MIN(left_frames, PIECE_FRAMES), planes);
    for (uint32_t channel = 0; channel < ring->channels; channel++) {
        const float *samples = ring->samples + channel * ring->capacity_frames;
        for (int64_t i = 0, from = (end - loop_frames) % ring->capacity_frames; i < count; i++) {
            planes[channel][i] = samples[from];
            from = from + 1 < ring->capacity_frames ? from + 1 : 0;
        }
    }
    TOCSIN_STORE(&ring->end_frame, end + count);
    return count > 0;
}

/* Opens the file again. If it is gone or is another, the stream ends as it would had a read failed. */
static bool reopen(tocsin_streams *streams, tocsin_job *job) {
    tocsin_failure failure = {0};
    if (tocsin_job_open_file(streams->context, job, &failure) == TOCSIN_OK) {
        const tocsin_audio_info info = tocsin_job_file_info(job);
        job->stream.decoder_frame = 0;
        if (tocsin_job_fits(job, &info))
            return true;
        tocsin_job_close_file(job);
        tocsin_failure_set(&failure, TOCSIN_ERROR_IO, "it was written over while it was being read");
    }
    if (failure.result == TOCSIN_ERROR_MEMORY)
        return false;
    job->stream.is_overwritten = tocsin_file_is_stale(job->file) || failure.result == TOCSIN_ERROR_NOT_FOUND;
    if (!is_awaiting_reload(streams, job)) {
        tocsin_job_warn(job, &failure);
        TOCSIN_STORE(&job->ring.final_frame, TOCSIN_LOAD(&job->ring.end_frame));
    }
    return false;
}

/* Decodes one piece into the ring. False if there is no room or nothing left. */
static bool fill_piece(tocsin_streams *streams, tocsin_job *job) {
    tocsin_ring *ring = &job->ring;
    const tocsin_extent streamed = streamed_extent(&job->head.source), *extent = &streamed;
    int64_t end = TOCSIN_LOAD(&ring->end_frame);
    const int64_t needed = TOCSIN_LOAD(&ring->needed_frame);
    if (needed > end) {
        /* It starved, and its voice has gone on in time. */
        TOCSIN_STORE(&ring->begin_frame, needed);
        TOCSIN_STORE(&ring->end_frame, end = needed);
    }
    if (has_ended(job))
        return false;
    const int64_t loop_frames = tocsin_extent_loop_frames(extent);
    const int64_t pass = tocsin_extent_pass(extent, end), looped_frames = tocsin_extent_loop_exit(extent) - end;
    if (loop_frames <= PIECE_FRAMES && pass && looped_frames > 0 &&
        end - loop_frames >= TOCSIN_LOAD(&ring->begin_frame))
        return repeat_piece(ring, end, loop_frames, looped_frames);
    const int64_t at = tocsin_extent_wrap(extent, end);
    float *planes[TOCSIN_MAX_FILE_CHANNELS];
    const int64_t left = tocsin_extent_edge_of_pass(extent, pass) - at;
    const int64_t wanted = tocsin_ring_claim(ring, TOCSIN_MIN(left, PIECE_FRAMES), planes);
    if (wanted <= 0 || is_awaiting_reload(streams, job) || (!job->decoder && !reopen(streams, job)))
        return false;
    const int64_t frame = job->head.source.trimmed_frames + at;
    const bool is_there = frame == job->stream.decoder_frame || tocsin_decoder_seek(job->decoder, frame);
    int64_t count = is_there ? (int64_t)tocsin_decoder_read(job->decoder, planes, (size_t)wanted) : 0;
    job->stream.decoder_frame = frame + count;
    /* A decoder may make up samples for a read that failed, so none of that piece is played. */
    const tocsin_failure *damage = tocsin_decoder_damage(job->decoder);
    const bool is_unread = count < wanted || (damage && damage->result == TOCSIN_ERROR_IO);
    job->stream.is_overwritten = is_unread && tocsin_file_is_stale(job->file);
    if (is_awaiting_reload(streams, job))
        return false;
    count = job->stream.is_overwritten ? 0 : count;
    TOCSIN_STORE(&ring->end_frame, end + count);
    if (count < wanted)
        TOCSIN_STORE(&ring->final_frame, end + count);
    tocsin_job_warn(job, damage);
    return count == wanted;
}

/* What cannot be read of it is silence. The pieces that follow report the cause. */
static void fill_overhang(tocsin_streams *streams, tocsin_job *job) {
    tocsin_ring *ring = &job->ring;
    const tocsin_sample_source *source = &job->head.source;
    float *planes[TOCSIN_MAX_FILE_CHANNELS];
    for (uint32_t channel = 0; channel < ring->channels; channel++)
        planes[channel] = tocsin_ring_overhang(ring, channel);
    memset(tocsin_ring_overhang(ring, 0), 0, (size_t)ring->overhang_frames * ring->channels * sizeof **planes);
    if ((job->decoder || reopen(streams, job)) &&
        tocsin_decoder_seek(job->decoder, source->trimmed_frames + tocsin_samples_overhang_start(source)))
        tocsin_decoder_read(job->decoder, planes, (size_t)ring->overhang_frames);
    job->stream.decoder_frame = -1;
    tocsin_ring_offer(ring);
}

/* Whether its file may stay open between refills. */
static bool keeps_file_open(tocsin_streams *streams, tocsin_job *job) {
    if (!job->stream.keeps_file_open && (streams->open_count < streams->most_open || must_run_on(streams, job))) {
        job->stream.keeps_file_open = true;
        streams->open_count++;
    }
    return job->stream.keeps_file_open;
}

/* For a stream that has to open its file each time, and so takes all that it can. */
static void fill_and_close(tocsin_streams *streams, tocsin_job *job) {
    while (tocsin_ring_room(&job->ring) >= job->ring.capacity_frames / 8 && fill_piece(streams, job))
        continue;
    tocsin_job_close_file(job);
}

/* Makes the ring, and decodes enough to start on. False if there is no memory. */
static bool prime(tocsin_streams *streams, tocsin_job *job) {
    tocsin_ring *ring = &job->ring;
    const int64_t capacity = usual_capacity(job);
    /* A virtual voice may be some way past the last place that it told of. */
    const int64_t lag = tocsin_job_is_pending(job) ? 0 : TOCSIN_VIRTUAL_LAG_FRAMES;
    if (!tocsin_ring_allocate(streams->context, ring, capacity + lag))
        return false;
    if (!TOCSIN_EXCHANGE(&job->stream.is_counted, true))
        TOCSIN_ADD(&streams->ring_count, 1);
    job->stream.is_overwritten = false;
    if (ring->overhang_frames)
        fill_overhang(streams, job);
    if (!keeps_file_open(streams, job))
        fill_and_close(streams, job);
    while (job->stream.keeps_file_open && tocsin_ring_room(ring) > capacity * 3 / 4 && fill_piece(streams, job))
        continue;
    return true;
}

bool tocsin_stream_begin(tocsin_streams *streams, tocsin_job *job) {
    tocsin_sample_source *source = &job->head.source;
    job->stream.seeks_roughly = !tocsin_decoder_seeks_exactly(job->decoder);
    tocsin_job_warn(job, tocsin_decoder_damage(job->decoder));
    tocsin_ring_init(&job->ring, source->channels, first_frame(job));
    job->ring.overhang_frames = source->overlaps ? source->extent.frames - tocsin_samples_overhang_start(source) : 0;
    if (!is_wanted(streams, job)) {
        tocsin_job_close_file(job);
    } else if (prime(streams, job)) {
        tocsin_list_append(&streams->fed, &job->working);
    } else {
        tocsin_job_fail_memory(job);
        return false;
    }
    source->scale = 1;
    source->ring = &job->ring;
    TOCSIN_STORE(&source->state, TOCSIN_SAMPLES_READY);
    return true;
}

void tocsin_stream_resume(tocsin_streams *streams, tocsin_job *job) {
    if (!is_wanted(streams, job) || !tocsin_list_is_empty(&job->working))
        return;
    tocsin_list_append(&streams->fed, &job->working);
    prime(streams, job); /* with no memory, tocsin_stream_feed tries again */
}

void tocsin_stream_uncount(tocsin_streams *streams, tocsin_job *job) {
    if (TOCSIN_EXCHANGE(&job->stream.is_counted, false))
        TOCSIN_ADD(&streams->ring_count, (uint32_t)-1);
}

void tocsin_stream_end(tocsin_streams *streams, tocsin_job *job) {
    tocsin_list_remove(&job->working);
    tocsin_stream_uncount(streams, job);
    tocsin_ring_free(streams->context, &job->ring);
    tocsin_job_close_file(job);
    streams->open_count -= job->stream.keeps_file_open;
    job->stream.keeps_file_open = false;
}

bool tocsin_stream_feed(tocsin_streams *streams, tocsin_job *job, bool only_if_low) {
    tocsin_ring *ring = &job->ring;
    if (TOCSIN_LOAD(&job->ticket.is_closed))
        return false;
    if (!is_wanted(streams, job) && tocsin_ring_withdraw(ring)) {
        tocsin_stream_end(streams, job);
        return false;
    }
    if (!ring->samples)
        return !only_if_low && prime(streams, job);
    /* Opening a file again is costly, so that is put off, unless the next chance may be half a second away. */
    const bool keeps_open = keeps_file_open(streams, job);
    const bool waits = only_if_low || (!keeps_open && !TOCSIN_LOAD(&streams->is_exact));
    if (tocsin_ring_room(ring) < ring->capacity_frames / (waits ? 2 : 8))
        return false;
    if (keeps_open)
        return fill_piece(streams, job);
    fill_and_close(streams, job);
    return false;
}
