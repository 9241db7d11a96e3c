/* A voice whose samples another thread supplies: a stream or a clip that is being decoded keeps time when they run
 * out, and a pushed queue waits. */
#include "mixer/voice_tick.h"

#include <math.h>

enum {
    RING_STRETCH_FRAMES = 1024,
    DRY_STRETCH_FRAMES = 64,
};

/* Has the voice look for samples again at `frame`. While time is skipped nothing is heard before the block's end. */
static void look_again_by(tocsin_tick *now, int64_t frame) {
    const tocsin_mixer *mixer = now->mixer;
    const int64_t block_end = mixer->frame + (int64_t)mixer->block_frames;
    tocsin_tick_by(now, mixer->skipping ? TOCSIN_MAX(frame, block_end) : frame);
}

/* On a grid, so that a stream's ticks cut a curve of gain where a clip's do. */
static void look_again_on_grid(tocsin_tick *now, int64_t grid_frames) {
    look_again_by(now, tocsin_mixer_grid_frame(now->mixer, now->voice->frame, grid_frames) + grid_frames);
}

/* How many frames of output can be made of samples that reach to `end`. */
static int64_t frames_left(const tocsin_tick *now, int64_t end) {
    const double left = ((double)end - now->position) / now->speed;
    return (int64_t)TOCSIN_CLAMP(left, 0, TOCSIN_LONGEST_STRETCH_FRAMES);
}

/* The resampler reads ahead, so the last frames that were pushed can only be played with silence after them. Having
 * done that the voice rests for a moment, even if more has come: a game that pushes just in time is then far enough
 * ahead for good. */
static bool mind_queue(tocsin_tick *now, int64_t end, int64_t left_frames) {
    tocsin_voice *voice = now->voice;
    if (left_frames <= 0 && !voice->drain_position && voice->position < end)
        voice->drain_position = end;
    if (voice->drain_position && end < tocsin_samples_final_frame(voice->source))
        left_frames = (int64_t)ceil(((double)voice->drain_position - now->position) / now->speed);
    if (left_frames <= 0)
        voice->drain_position = 0;
    if (left_frames > 0)
        tocsin_tick_by(now, voice->frame + left_frames);
    look_again_by(now, voice->frame + (left_frames > 0 ? RING_STRETCH_FRAMES : DRY_STRETCH_FRAMES));
    return left_frames > 0;
}

static void set_starved(tocsin_tick *now, bool is_starved) {
    tocsin_voice *voice = now->voice;
    if (is_starved != ((voice->silenced & TOCSIN_MUTED_STARVED) != 0))
        tocsin_voice_set_silenced(now->mixer, voice, voice->silenced ^ TOCSIN_MUTED_STARVED);
}

/* It fades while it still has the samples to fade with, and comes back once it has some in hand. */
static void keep_time(tocsin_tick *now, int64_t left_frames, bool reports) {
    tocsin_voice *voice = now->voice;
    const int64_t fade_frames = now->mixer->declick_frames;
    const bool is_starved = left_frames <= (voice->silenced & TOCSIN_MUTED_STARVED ? 3 * fade_frames : fade_frames);
    if (is_starved && reports && !voice->silenced && !now->mixer->skipping)
        tocsin_tick_notice(now, TOCSIN_EVENT_STARVED, 0, 0, 0);
    set_starved(now, is_starved);
    look_again_on_grid(now, is_starved ? DRY_STRETCH_FRAMES : RING_STRETCH_FRAMES);
    if (!is_starved)
        look_again_by(now, voice->frame + left_frames - fade_frames);
}

/* Whether it is virtual and has faded out, and so reads no samples. */
static bool is_dormant(const tocsin_voice *voice) {
    return voice->silenced & TOCSIN_MUTED_VIRTUAL && voice->gains[TOCSIN_GAIN_GATE].end_frame <= voice->frame;
}

/* One that is to begin in mid-file keeps time until then. Returns the first frame that it will read, or else 0. */
static int64_t awaited_frame(tocsin_tick *now) {
    const double place = now->voice->started ? 0 : tocsin_voice_begin_position(now->voice);
    const double first = place - (double)now->mixer->declick_frames * now->speed;
    return place > 0 && !tocsin_tick_has_reached(now, first) ? (int64_t)fmax(first - now->speed, 1) : 0;
}

bool tocsin_tick_mind_ring(tocsin_tick *now, bool moves) {
    tocsin_voice *voice = now->voice;
    tocsin_ring *ring = voice->source->ring;
    const int64_t awaited = moves ? awaited_frame(now) : 0;
    if (awaited - TOCSIN_LONG_MAX_REACH > TOCSIN_LOAD(&ring->needed_frame))
        TOCSIN_STORE(&ring->needed_frame, awaited - TOCSIN_LONG_MAX_REACH);
    if (!moves || awaited) {
        tocsin_ring_let_go(ring);
        return moves;
    }
    const double kept = voice->freeze_frame == TOCSIN_NEVER ? now->position : voice->paused_position;
    const int64_t needed = (int64_t)kept - TOCSIN_LONG_MAX_REACH;
    if (needed > TOCSIN_LOAD(&ring->needed_frame))
        TOCSIN_STORE(&ring->needed_frame, needed);
    if (!ring->waits && is_dormant(voice)) {
        tocsin_ring_let_go(ring);
        ring->was_virtual = true;
        look_again_by(now, voice->frame + (int64_t)(TOCSIN_VIRTUAL_LAG_FRAMES / now->speed));
        return true;
    }
    const bool is_held = tocsin_ring_hold(ring);
    const int64_t last = tocsin_samples_final_frame(voice->source), end = TOCSIN_LOAD(&ring->end_frame);
    const int64_t left_frames =
        end >= last ? TOCSIN_LONGEST_STRETCH_FRAMES : frames_left(now, end - tocsin_tick_reach_frames(now));
    if (ring->waits)
        return mind_queue(now, end, left_frames);
    const int64_t begin_frame = TOCSIN_LOAD(&ring->begin_frame);
    const bool is_there = is_held && (!begin_frame || voice->position >= begin_frame);
    /* One that has only just become real is not starved, but has yet to be fed. */
    keep_time(now, is_there ? left_frames : 0, is_held && !ring->was_virtual);
    ring->was_virtual = false;
    return true;
}

/* Moves on to samples that are smaller by some factor, and makes up for it so that nothing is heard. */
static void follow_rescaling(const tocsin_mixer *mixer, tocsin_voice *voice, tocsin_arrival *arrival,
                             const tocsin_clip_samples *clip) {
    const float factor = clip->scale / voice->scale;
    arrival->clip = clip;
    arrival->source->samples = clip->planes + voice->source->trimmed_frames;
    arrival->source->scale = voice->scale = clip->scale;
    for (size_t i = 0; i < voice->lane_count; i++)
        voice->lanes[i].gain *= factor;
    if (tocsin_voice_has_ears(mixer, voice))
        tocsin_voice_scale_ears(mixer, voice, 1 / factor);
    for (size_t i = 1; i < voice->route_count; i++)
        voice->routes[i].gain *= tocsin_route_is_centred(voice, i) ? factor : 1;
    for (size_t i = 0; voice->filters && i < tocsin_voice_signals(voice); i++)
        tocsin_voice_filter_scale(&voice->filters[i], 1 / factor);
}

/* There are too few samples left to fade with, and those after them must not be read. */
static void cut_off(tocsin_voice *voice) {
    voice->gains[TOCSIN_GAIN_GATE] = tocsin_ramp_steady(0);
    for (size_t i = 0; i < voice->lane_count; i++)
        voice->lanes[i].gain = 0;
}

void tocsin_tick_mind_arrival(tocsin_tick *now) {
    tocsin_voice *voice = now->voice;
    const tocsin_sample_source *source = voice->source;
    tocsin_arrival *arrival = source->arrival;
    for (const tocsin_clip_samples *clip; (clip = TOCSIN_LOAD(&arrival->clip->rescaled));)
        follow_rescaling(now->mixer, voice, arrival, clip);
    const int64_t end = TOCSIN_LOAD(&arrival->clip->decoded_frames) - source->trimmed_frames;
    if (end >= (source->overlaps ? source->extent.frames : tocsin_extent_used_frames(&source->extent))) {
        arrival->source->is_arriving = false;
        set_starved(now, false);
        return;
    }
    TOCSIN_STORE(&arrival->needed_frame, voice->position);
    if (is_dormant(voice) || awaited_frame(now))
        return;
    const int64_t left_frames = frames_left(now, end - 2 * (int64_t)TOCSIN_LONG_MAX_REACH);
    keep_time(now, left_frames, voice->audible);
    const int64_t fade_frames = voice->gains[TOCSIN_GAIN_GATE].end_frame - voice->frame;
    if (voice->silenced && frames_left(now, end - TOCSIN_LONG_MAX_REACH) < fade_frames)
        cut_off(voice);
}
