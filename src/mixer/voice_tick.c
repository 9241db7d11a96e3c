/* A voice's tick: what has come due, how it moves and sounds from here, and when it must be looked at again. */
#include "mixer/mixer.h"

#include <math.h>

enum {
    /* Between ticks the step's finest bits are left out, and frames times step must fit in 64 bits. */
    LONGEST_STRETCH_FRAMES = 65536,
    GAIN_STRETCH_FRAMES = 128, /* a product of ramps is a curve, which is followed in pieces this long */
    RING_STRETCH_FRAMES = 1024,
    DRY_STRETCH_FRAMES = 64,
    /* A loop that is a single wave would flood the game, so its events are at least this many frames apart. */
    LEAST_EVENT_GAP_FRAMES = 32,
    ALWAYS_REPORTED_LOOP_FRAMES = 256, /* in the file, at any pitch */
};

/* A filter has fallen by 75 dB after this many cycles of its cut-off. */
#define RINGING_CYCLES 2
#define LOWEST_RINGING_HZ 20.0F

typedef struct tick {
    tocsin_mixer *mixer;
    tocsin_voice *voice;
    double position, speed;
    int64_t next_frame;
} tick;

static void tick_by(tick *now, int64_t frame) {
    if (frame > now->voice->frame)
        now->next_frame = TOCSIN_MIN(now->next_frame, frame);
}

/* On a grid, so that a stream's ticks cut a curve of gain where a clip's do. */
static void tick_on_grid(tick *now, int64_t grid_frames) {
    tick_by(now, now->voice->frame - now->voice->frame % grid_frames + grid_frames);
}

/* True if the voice is at the output frame nearest to `mark`, or past it. If not, there will be a tick there. */
static bool has_reached(tick *now, double mark) {
    const double frames = (mark - now->position) / now->speed + 0.5;
    if (frames >= 1 && frames < LONGEST_STRETCH_FRAMES + 1)
        tick_by(now, now->voice->frame + (int64_t)frames);
    return frames < 1;
}

static int64_t to_frames(const tocsin_mixer *mixer, double seconds) {
    return (int64_t)(seconds * mixer->rate_hz + 0.5);
}

/* How far to either side of its position the voice reads. */
static int64_t reach_frames(const tick *now) {
    if (now->speed == 1 && !now->voice->fraction)
        return 0;
    const uint64_t step = (uint64_t)(now->speed * 0x1p32);
    return now->voice->feed->ring ? tocsin_long_reach(step) : tocsin_short_reach(step);
}

/* How far past the end of its file the voice still sounds. To cut a filter off sooner would add the very click that
 * the filter takes away. */
static double ringing_frames(const tick *now, int64_t end) {
    const tocsin_voice *voice = now->voice;
    if (voice->feed->ring && voice->feed->ring->waits && !voice->step && voice->position >= end)
        return 0; /* it ran dry, and is silent already */
    double frames = (double)reach_frames(now);
    if (voice->filters && voice->started && !voice->end_fading && !tocsin_voice_filter_is_open(voice->filters)) {
        const float high_pass_hz = voice->high_pass_hz > TOCSIN_HIGH_PASS_OPEN_HZ ? voice->high_pass_hz : INFINITY;
        const float cutoff_hz = fmaxf(fminf(voice->low_pass_hz, high_pass_hz), LOWEST_RINGING_HZ);
        frames += RINGING_CYCLES * now->speed * now->mixer->rate_hz / cutoff_hz;
    }
    return frames;
}

static int64_t final_frame(const tocsin_feed *feed) {
    const int64_t frames = feed->extent.loop_end_frame ? TOCSIN_NEVER : feed->extent.frames;
    const int64_t found_frames = feed->ring ? TOCSIN_LOAD(&feed->ring->final_frame) : TOCSIN_NEVER;
    return TOCSIN_MIN(frames, found_frames);
}

static void begin(tick *now) {
    tocsin_voice *voice = now->voice;
    const tocsin_voice_start *start = &voice->start;
    const double gone_frames = now->position / now->speed;
    const int64_t declick_frames = now->mixer->declick_frames;
    /* A late voice is partway through its fade too. */
    const int64_t fade_frames = to_frames(now->mixer, start->fade_in_seconds) - voice->late_frames;
    const int64_t frames = TOCSIN_MAX(fade_frames, gone_frames >= 1 ? declick_frames : 0);
    const int64_t enter_frame = TOCSIN_MAX(voice->enter_frame, voice->frame);
    if (!start->is_heir)
        voice->gains[TOCSIN_GAIN_FADE_IN] =
            frames ? (tocsin_ramp){0, 1, voice->frame, voice->frame + frames} : tocsin_ramp_steady(1);
    else /* it has the fade of the one that it replaces */
        voice->gains[TOCSIN_GAIN_CROSSFADE] = (tocsin_ramp){0, 1, enter_frame, enter_frame + declick_frames};
    voice->started = true;
    voice->started_frame = voice->frame;
    tocsin_mixer_announce(now->mixer, voice, TOCSIN_NEWS_STARTED);
}

static void notice(const tick *now, tocsin_event_kind kind, int64_t pass, size_t cue_index) {
    tocsin_mixer_notice(
        now->mixer, (tocsin_notice){now->voice->frame, now->mixer->frame, now->voice, pass, kind, (uint32_t)cue_index});
}

/* 1 if every pass of the loop is reported, 2 if every second one is, and so on. */
static int64_t reporting_passes(const tick *now, int64_t loop_frames) {
    const int64_t gap_frames = (int64_t)fmin(LEAST_EVENT_GAP_FRAMES * now->speed, ALWAYS_REPORTED_LOOP_FRAMES);
    return loop_frames && loop_frames < gap_frames ? (gap_frames + loop_frames - 1) / loop_frames : 1;
}

static void pass_loops_and_cues(tick *now) {
    tocsin_voice *voice = now->voice;
    const tocsin_extent *extent = &voice->feed->extent;
    const int64_t loop_frames = tocsin_extent_loop_frames(extent), passes = reporting_passes(now, loop_frames);
    while (loop_frames && has_reached(now, (double)(extent->loop_start_frame + (voice->pass + passes) * loop_frames)))
        notice(now, TOCSIN_EVENT_LOOP, voice->pass += passes, 0);
    while (voice->cue.frame != TOCSIN_NEVER && has_reached(now, (double)voice->cue.frame)) {
        const int64_t pass = voice->cue.pass;
        notice(now, TOCSIN_EVENT_CUE, pass, voice->cue.index);
        voice->cue = tocsin_feed_next_cue(voice->feed, voice->cue);
        if (voice->cue.pass > pass) {
            voice->cue.pass += passes - 1;
            voice->cue.frame += (passes - 1) * loop_frames;
        }
    }
}

/* Deals with every place in the file that the voice has come to. False if it has ended. */
static bool pass_marks(tick *now) {
    tocsin_voice *voice = now->voice;
    const double rate_hz = tocsin_voice_rate_hz(voice);
    const int64_t end = final_frame(voice->feed);
    if (voice->stop_seconds < INFINITY && has_reached(now, voice->stop_seconds * rate_hz)) {
        tocsin_voice_fade_out(now->mixer, voice, voice->stop_fade_frames);
        voice->stop_seconds = INFINITY;
    }
    if (voice->stop_frame <= voice->frame)
        return true;
    const bool is_past = end != TOCSIN_NEVER && has_reached(now, (double)end + ringing_frames(now, end));
    if (!voice->started && has_reached(now, 0) && (!is_past || !voice->position))
        begin(now);
    pass_loops_and_cues(now);
    if (is_past) {
        /* The event has the frame of the end, however long the voice has rung on past it. */
        const int64_t over_frames = voice->heard ? llround((now->position - (double)end) / now->speed) : 0;
        tocsin_voice_end(now->mixer, voice, voice->frame - TOCSIN_MAX(over_frames, 0));
        return false;
    }
    if (end != TOCSIN_NEVER && voice->start.end_fade_seconds > 0 && !voice->end_fading &&
        has_reached(now, (double)end - tocsin_voice_end_fade_seconds(voice) * rate_hz)) {
        voice->end_fading = true;
        const int64_t frames = llround(((double)end - now->position) / now->speed);
        if (frames > 0 && voice->frame + frames < voice->stop_frame)
            tocsin_ramp_aim(&voice->gains[TOCSIN_GAIN_FADE_OUT], 0, voice->frame, frames);
    }
    return true;
}

/* The resampler reads ahead, so the last frames that were pushed can only be played with silence after them. Having
 * done that the voice rests for a moment, even if more has come: a game that pushes just in time is then far enough
 * ahead for good. */
static bool mind_queue(tick *now, int64_t end, int64_t left_frames) {
    tocsin_voice *voice = now->voice;
    if (left_frames <= 0 && !voice->drain_position && voice->position < end)
        voice->drain_position = end;
    if (voice->drain_position && end < final_frame(voice->feed))
        left_frames = (int64_t)ceil(((double)voice->drain_position - now->position) / now->speed);
    if (left_frames <= 0)
        voice->drain_position = 0;
    tick_by(now, voice->frame + (left_frames > 0 ? TOCSIN_MIN(left_frames, RING_STRETCH_FRAMES) : DRY_STRETCH_FRAMES));
    return left_frames > 0;
}

/* Keeps the voice within what its ring holds. False if it must wait for more. */
static bool mind_ring(tick *now) {
    tocsin_voice *voice = now->voice;
    tocsin_ring *ring = voice->feed->ring;
    const double kept = voice->freeze_frame == TOCSIN_NEVER ? now->position : voice->paused_position;
    const int64_t needed = (int64_t)kept - TOCSIN_LONG_MAX_REACH;
    if (needed > TOCSIN_LOAD(&ring->needed_frame))
        TOCSIN_STORE(&ring->needed_frame, needed);
    const int64_t last = final_frame(voice->feed), end = TOCSIN_LOAD(&ring->end_frame);
    const double left = ((double)(end - reach_frames(now)) - now->position) / now->speed;
    const int64_t left_frames = end >= last || left > LONGEST_STRETCH_FRAMES ? LONGEST_STRETCH_FRAMES : (int64_t)left;
    if (ring->waits)
        return mind_queue(now, end, left_frames);
    /* It fades while it still has the samples to fade with, and comes back once it has some in hand. */
    const int64_t fade_frames = now->mixer->declick_frames;
    const bool was_starved = voice->silenced & TOCSIN_MUTED_STARVED;
    const int64_t begin_frame = TOCSIN_LOAD(&ring->begin_frame);
    const bool is_starved =
        left_frames <= (was_starved ? 3 * fade_frames : fade_frames) || (begin_frame && voice->position < begin_frame);
    if (is_starved && !voice->silenced && !now->mixer->skipping)
        notice(now, TOCSIN_EVENT_STARVED, 0, 0);
    if (is_starved != was_starved)
        tocsin_voice_set_silenced(now->mixer, voice, voice->silenced ^ TOCSIN_MUTED_STARVED);
    tick_on_grid(now, is_starved ? DRY_STRETCH_FRAMES : RING_STRETCH_FRAMES);
    if (!is_starved)
        tick_by(now, voice->frame + left_frames - fade_frames);
    return true;
}

static void publish_motion(tocsin_voice *voice, int64_t frame, double position, double step) {
    const uint32_t version = TOCSIN_LOAD(&voice->motion_version);
    tocsin_motion *latest = &voice->motions[0], *before = &voice->motions[1];
    if (version && TOCSIN_LOAD(&latest->step) == step)
        return;
    TOCSIN_STORE(&voice->motion_version, version + 1);
    if (!version || TOCSIN_LOAD(&latest->frame) < frame) {
        TOCSIN_STORE(&before->frame, version ? TOCSIN_LOAD(&latest->frame) : frame);
        TOCSIN_STORE(&before->position, version ? TOCSIN_LOAD(&latest->position) : position);
        TOCSIN_STORE(&before->step, TOCSIN_LOAD(&latest->step));
    }
    TOCSIN_STORE(&latest->frame, frame);
    TOCSIN_STORE(&latest->position, position);
    TOCSIN_STORE(&latest->step, step);
    TOCSIN_STORE(&voice->motion_version, version + 2 ? version + 2 : 2);
}

/* Two resamplers pass a tone at different levels, so a bare switch would click. */
static void change_resampler(const tick *now, uint64_t step) {
    tocsin_voice *voice = now->voice;
    const tocsin_short_filter old = voice->resampler;
    voice->resampler = tocsin_short_filter_for(now->mixer->filters, step);
    if (voice->audible && old.rows != voice->resampler.rows) {
        voice->old_resampler = old;
        voice->old_resampler_end_frame = voice->frame + TOCSIN_RESAMPLER_FADE_FRAMES;
    }
}

static void set_step(tick *now, bool moves) {
    tocsin_voice *voice = now->voice;
    const double step = moves ? now->speed * 0x1p32 : 0;
    if (moves && !voice->feed->ring && voice->step != (uint64_t)step)
        change_resampler(now, (uint64_t)step);
    tick_by(now, voice->old_resampler_end_frame);
    voice->step = (uint64_t)step;
    voice->fine_step = (uint32_t)((step - (double)voice->step) * 0x1p32);
    if (voice->freeze_frame == TOCSIN_NEVER)
        publish_motion(voice, voice->frame, now->position, moves ? now->speed : 0);
    else
        publish_motion(voice, voice->frame, voice->paused_position, 0);
}

static void multiply_gains(tocsin_voice *voice, int64_t frame) {
    voice->fader = voice->envelope = 1;
    for (size_t slot = 0; slot < TOCSIN_GAIN_SLOTS; slot++)
        *(slot < TOCSIN_GAIN_FADE_IN ? &voice->fader : &voice->envelope) *= tocsin_ramp_at(&voice->gains[slot], frame);
}

/* Sets every target to what it is at `frame`, for which `fader` and `envelope` must hold. */
static inline void aim_lanes(tocsin_voice *voice, int64_t frame) {
    const tocsin_ramp *glide = &voice->glide;
    const float part = frame >= glide->end_frame
                           ? 1
                           : (float)(frame - glide->start_frame) / (float)(glide->end_frame - glide->start_frame);
    const float gain = tocsin_blend(glide->from, glide->to, part) * voice->fader;
    const float level = TOCSIN_CLAMP(gain, voice->min_gain, voice->max_gain) * voice->envelope * voice->scale;
    bool audible = false;
    for (size_t i = 0; i < voice->lane_count; i++) {
        tocsin_lane *lane = &voice->lanes[i];
        lane->target = level * tocsin_blend(lane->pan_from, lane->pan_to, part);
        audible |= lane->gain != 0 || lane->target != 0;
    }
    for (size_t i = 0; i < voice->route_count; i++)
        voice->routes[i].target = tocsin_blend(voice->routes[i].level_from, voice->routes[i].level_to, part);
    voice->audible = audible && voice->step;
}

static void jump_to_targets(tocsin_voice *voice) {
    for (size_t i = 0; i < voice->lane_count; i++)
        voice->lanes[i].gain = voice->lanes[i].target;
    for (size_t i = 0; i < voice->route_count; i++)
        voice->routes[i].gain = voice->routes[i].target;
}

static void set_gains(tick *now, bool may_sound) {
    tocsin_voice *voice = now->voice;
    bool is_ramping = false;
    for (size_t slot = 0; slot < TOCSIN_GAIN_SLOTS; slot++) {
        is_ramping |= voice->gains[slot].end_frame > voice->frame;
        tick_by(now, voice->gains[slot].end_frame);
    }
    tick_by(now, voice->gains[TOCSIN_GAIN_CROSSFADE].start_frame);
    const bool is_shut = voice->silenced && voice->gains[TOCSIN_GAIN_GATE].end_frame <= voice->frame;
    is_ramping &= may_sound && !is_shut;
    if (is_ramping)
        tick_on_grid(now, GAIN_STRETCH_FRAMES);
    voice->settled_frame = is_ramping || !may_sound || !voice->heard ? 0 : now->next_frame;
    tick_by(now, voice->glide.end_frame);
    if (!voice->heard || voice->remapped) {
        voice->remapped = false;
        multiply_gains(voice, voice->frame);
        aim_lanes(voice, voice->frame);
        jump_to_targets(voice);
    }
    multiply_gains(voice, now->next_frame);
    aim_lanes(voice, now->next_frame);
    voice->audible &= may_sound;
}

/* Fades out as its heir fades in. */
static void leave(const tocsin_mixer *mixer, tocsin_voice *voice) {
    tocsin_ramp *crossfade = &voice->gains[TOCSIN_GAIN_CROSSFADE];
    const int64_t frames = voice->heard && tocsin_ramp_at(crossfade, voice->frame) > 0 ? mixer->declick_frames : 0;
    tocsin_ramp_aim(crossfade, 0, voice->frame, frames);
    voice->stop_frame = TOCSIN_MIN(voice->stop_frame, voice->frame + frames);
    voice->leave_frame = TOCSIN_NEVER;
}

static bool tick_fully(tocsin_mixer *mixer, tocsin_voice *voice) {
    if (voice->freeze_frame <= voice->frame) {
        tocsin_voice_move_to(voice, voice->paused_position);
        voice->freeze_frame = TOCSIN_NEVER;
    }
    if (voice->leave_frame <= voice->frame)
        leave(mixer, voice);
    int64_t speed_end_frame = 0;
    tick now = {mixer, voice, tocsin_voice_position(voice),
                tocsin_voice_speed(mixer, voice, voice->frame, &speed_end_frame),
                voice->frame + LONGEST_STRETCH_FRAMES};
    const bool is_paused = voice->silenced & TOCSIN_PAUSED;
    bool moves = voice->frame >= voice->first_frame && (!is_paused || voice->freeze_frame != TOCSIN_NEVER);
    if (moves && voice->feed->ring)
        moves = mind_ring(&now);
    if (moves && !is_paused && voice->retire_frame > voice->frame && !pass_marks(&now))
        return false;
    if (voice->stop_frame <= voice->frame) {
        tocsin_voice_end(mixer, voice, voice->frame);
        return false;
    }
    tick_by(&now, voice->first_frame);
    tick_by(&now, voice->retire_frame);
    tick_by(&now, voice->leave_frame);
    tick_by(&now, voice->stop_frame);
    tick_by(&now, moves ? speed_end_frame : TOCSIN_NEVER);
    tick_by(&now, voice->freeze_frame);
    set_step(&now, moves);
    /* The resampler rings before the first frame, which a gapless join needs; a fade-in begins from nothing. */
    const bool rings_in = moves && !voice->started && !is_paused && voice->start.fade_in_seconds == 0 &&
                          !voice->start.is_heir && has_reached(&now, (double)-reach_frames(&now));
    set_gains(&now, voice->started || rings_in);
    voice->tick_frame = now.next_frame;
    voice->unsettled = false;
    voice->path = (uint8_t)tocsin_voice_pick_path(mixer, voice);
    return true;
}

bool tocsin_voice_tick(tocsin_mixer *mixer, tocsin_voice *voice) {
    tocsin_voice_advance(voice, voice->tick_frame);
    if (voice->unsettled || voice->frame >= voice->settled_frame)
        return tick_fully(mixer, voice);
    /* Most ticks are only for a new placement. */
    const int64_t glide_end = voice->glide.end_frame;
    voice->tick_frame = glide_end > voice->frame ? TOCSIN_MIN(glide_end, voice->settled_frame) : voice->settled_frame;
    aim_lanes(voice, voice->tick_frame);
    return true;
}
