#include "mixer/sample_source.h"

#include "base/assert.h"
#include "base/memory.h"

#include <string.h>

void tocsin_ring_init(tocsin_ring *ring, uint32_t channels, int64_t begin_frame) {
    ring->channels = channels;
    TOCSIN_STORE(&ring->needed_frame, begin_frame);
    TOCSIN_STORE(&ring->final_frame, TOCSIN_NEVER);
}

bool tocsin_ring_allocate(const tocsin_context *context, tocsin_ring *ring, int64_t capacity_frames) {
    TOCSIN_ASSERT(TOCSIN_LOAD(&ring->use) == TOCSIN_RING_EMPTY);
    const size_t count = (size_t)(capacity_frames + ring->overhang_frames) * ring->channels;
    ring->samples = tocsin_reallocate(context, NULL, count, sizeof *ring->samples);
    if (!ring->samples)
        return false;
    ring->capacity_frames = capacity_frames;
    const int64_t begin_frame = TOCSIN_LOAD(&ring->needed_frame);
    TOCSIN_STORE(&ring->begin_frame, begin_frame);
    TOCSIN_STORE(&ring->end_frame, begin_frame);
    if (!ring->overhang_frames)
        tocsin_ring_offer(ring);
    return true;
}

void tocsin_ring_offer(tocsin_ring *ring) {
    TOCSIN_STORE(&ring->use, TOCSIN_RING_OFFERED);
}

/* True if it is then `to`. */
static bool change_use(tocsin_ring *ring, tocsin_ring_use from, tocsin_ring_use to) {
    int use = TOCSIN_LOAD(&ring->use);
    return use == (int)to || (use == (int)from && TOCSIN_REPLACE(&ring->use, &use, (int)to));
}

bool tocsin_ring_withdraw(tocsin_ring *ring) {
    return change_use(ring, TOCSIN_RING_OFFERED, TOCSIN_RING_EMPTY);
}

void tocsin_ring_free(const tocsin_context *context, tocsin_ring *ring) {
    TOCSIN_STORE(&ring->use, TOCSIN_RING_EMPTY);
    tocsin_free(context, ring->samples);
    ring->samples = NULL;
}

bool tocsin_ring_hold(tocsin_ring *ring) {
    return change_use(ring, TOCSIN_RING_OFFERED, TOCSIN_RING_HELD);
}

void tocsin_ring_let_go(tocsin_ring *ring) {
    change_use(ring, TOCSIN_RING_HELD, TOCSIN_RING_OFFERED);
}

int64_t tocsin_ring_room(const tocsin_ring *ring) {
    const int64_t held_frames = TOCSIN_LOAD(&ring->end_frame) - TOCSIN_LOAD(&ring->needed_frame);
    return ring->capacity_frames - TOCSIN_MAX(held_frames, 0);
}

int64_t tocsin_ring_claim(tocsin_ring *ring, int64_t frames, float **planes) {
    const int64_t at = TOCSIN_LOAD(&ring->end_frame) % ring->capacity_frames;
    const int64_t room = tocsin_ring_room(ring);
    for (uint32_t channel = 0; channel < ring->channels; channel++)
        planes[channel] = ring->samples + channel * ring->capacity_frames + at;
    return TOCSIN_MIN(TOCSIN_MIN(frames, room), ring->capacity_frames - at);
}

void tocsin_ring_read(const tocsin_ring *ring, uint32_t channel, int64_t first_frame, int64_t frames, float *out) {
    if (TOCSIN_LOAD(&ring->use) != TOCSIN_RING_HELD) {
        memset(out, 0, (size_t)frames * sizeof *out);
        return;
    }
    /* The end is read first: a writer that skips raises the beginning first, so stale samples are never in range. */
    const int64_t written_end = TOCSIN_LOAD(&ring->end_frame);
    const int64_t written_begin = TOCSIN_LOAD(&ring->begin_frame);
    const int64_t needed = TOCSIN_LOAD(&ring->needed_frame);
    const int64_t end = TOCSIN_MIN(written_end, first_frame + frames);
    int64_t frame = TOCSIN_MAX(TOCSIN_MAX(written_begin, needed), first_frame);
    if (end - frame < frames)
        memset(out, 0, (size_t)frames * sizeof *out);
    while (frame < end) {
        const int64_t at = frame % ring->capacity_frames;
        const int64_t count = TOCSIN_MIN(end - frame, ring->capacity_frames - at);
        memcpy(out + (frame - first_frame), ring->samples + channel * ring->capacity_frames + at,
               (size_t)count * sizeof *out);
        frame += count;
    }
}

void tocsin_samples_read_clip(const tocsin_sample_source *source, uint32_t channel, int64_t first_frame, int64_t frames,
                              int16_t *out) {
    const int16_t *plane = source->samples + (size_t)channel * source->plane_frames;
    const tocsin_extent *extent = &source->extent;
    int64_t done = TOCSIN_CLAMP(-first_frame, 0, frames);
    memset(out, 0, (size_t)done * sizeof *out);
    const int64_t at = tocsin_extent_wrap(extent, first_frame + done);
    const int64_t to_edge = TOCSIN_CLAMP(extent->loop_end_frame - at, 0, frames - done);
    if (to_edge)
        memcpy(out + done, plane + at, (size_t)to_edge * sizeof *out);
    done += to_edge;
    /* Each copy of a loop takes all the passes so far, so that one of a few frames costs no more than a long one. */
    const int16_t *passes = plane + extent->loop_start_frame;
    const int64_t looped =
        to_edge ? TOCSIN_MIN(tocsin_extent_loop_exit(extent), first_frame + frames) - first_frame : 0;
    for (const int64_t first = done; done < looped; passes = out + first) {
        const int64_t count =
            TOCSIN_MIN(looped - done, done > first ? done - first : tocsin_extent_loop_frames(extent));
        memcpy(out + done, passes, (size_t)count * sizeof *out);
        done += count;
    }
    /* What follows the loop, which is all of a file that has none. */
    const int64_t rest_at = TOCSIN_MAX(at, extent->loop_end_frame);
    const int64_t rest = TOCSIN_CLAMP(extent->frames - rest_at, 0, frames - done);
    if (rest)
        memcpy(out + done, plane + rest_at, (size_t)rest * sizeof *out);
    done += rest;
    memset(out + done, 0, (size_t)(frames - done) * sizeof *out);
}

/* The first cue at or after a frame of the extent. */
static size_t cue_index(const tocsin_sample_source *source, int64_t frame) {
    size_t low = 0, high = source->cue_count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (source->cues[middle].frame - source->trimmed_frames < frame)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A cue on the very end counts. In a loop it is the same moment as the start of the next pass. */
static bool is_reached(const tocsin_sample_source *source, size_t index, int64_t pass) {
    return index < source->cue_count &&
           source->cues[index].frame - source->trimmed_frames <= tocsin_extent_edge_of_pass(&source->extent, pass);
}

static tocsin_cue_visit visit_from(const tocsin_sample_source *source, size_t index, int64_t pass) {
    if (!is_reached(source, index, pass) && tocsin_extent_turns(&source->extent, pass)) {
        index = cue_index(source, source->extent.loop_start_frame);
        pass++;
    }
    /* With no cue in the loop, the next may lie past it. */
    if (!is_reached(source, index, pass) && source->extent.passes)
        pass = source->extent.passes - 1;
    if (!is_reached(source, index, pass))
        return (tocsin_cue_visit){.frame = TOCSIN_NEVER};
    const int64_t frame = source->cues[index].frame - source->trimmed_frames;
    return (tocsin_cue_visit){frame + pass * tocsin_extent_loop_frames(&source->extent), pass, index};
}

tocsin_cue_visit tocsin_samples_first_cue(const tocsin_sample_source *source, int64_t frame) {
    frame = TOCSIN_MAX(frame, 0);
    const int64_t pass = tocsin_extent_pass(&source->extent, frame - 1);
    return visit_from(source, cue_index(source, frame - pass * tocsin_extent_loop_frames(&source->extent)), pass);
}

tocsin_cue_visit tocsin_samples_next_cue(const tocsin_sample_source *source, tocsin_cue_visit visit) {
    return visit_from(source, visit.index + 1, visit.pass);
}
