/* The places in its file at which something happens to a voice: its start, its loops and cues, and its end. */
#include "mixer/voice_tick.h"

#include <math.h>

enum {
    /* A loop that is a single wave would flood the game, so its events are at least this many frames apart. */
    LEAST_EVENT_GAP_FRAMES = 32,
    ALWAYS_REPORTED_LOOP_FRAMES = 256, /* in the file, at any pitch */
    SHORTEST_FADES_IN_DECLICK = 5,     /* a stop that comes just before its mark still fades for 1 ms */
    RINGING_CYCLES = 2,                /* of its cut-off, after which a filter has fallen by 75 dB */
};

static int64_t to_frames(const tocsin_mixer *mixer, double seconds) {
    return (int64_t)(seconds * mixer->rate_hz + 0.5);
}

/* For how many frames of output a filter rings once its input has ended. */
static double filter_ringing_frames(const tocsin_tick *now) {
    const tocsin_voice *voice = now->voice;
    if (!voice->filters || !voice->started || voice->entry.end_fade_seconds > 0 ||
        tocsin_voice_filter_is_open(voice->filters))
        return 0;
    const float high_pass_hz = voice->high_pass_hz > TOCSIN_HIGH_PASS_OPEN_HZ ? voice->high_pass_hz : INFINITY;
    return RINGING_CYCLES * (double)now->mixer->rate_hz / fminf(voice->low_pass_hz, high_pass_hz);
}

/* Fades out so as to be silent at `end`, once that is no more than `frames` of the file away. */
static void fade_to_end(tocsin_tick *now, double end, double frames) {
    tocsin_voice *voice = now->voice;
    if (voice->end_fading || !tocsin_tick_has_reached(now, end - frames))
        return;
    voice->end_fading = true;
    const int64_t left_frames = llround((end - now->position) / now->speed);
    if (left_frames > 0 && voice->frame + left_frames < voice->stop_frame)
        tocsin_ramp_aim(&voice->gains[TOCSIN_GAIN_FADE_OUT], 0, voice->frame, left_frames);
}

/* True once the voice has fallen silent after the end of its file. */
static bool has_rung_out(tocsin_tick *now, int64_t end) {
    const tocsin_voice *voice = now->voice;
    const tocsin_ring *ring = voice->source->ring;
    if (ring && ring->waits && !voice->step && voice->position >= end)
        return true; /* it ran dry, and is silent already */
    const double declick_frames = (double)now->mixer->declick_frames, filter_frames = filter_ringing_frames(now);
    /* To cut a filter off would add the very click that it takes away. It may ring for as long as a stop takes, and no
     * longer, since the sound holds its place in every limit meanwhile. */
    const double silent_at =
        (double)(end + tocsin_tick_reach_frames(now)) + fmin(filter_frames, declick_frames) * now->speed;
    /* A stream that has met damage ends in mid-wave. */
    const bool is_cut_short = ring && !ring->waits && end < tocsin_extent_end(&voice->source->extent);
    const double fade_frames = tocsin_voice_end_fade_seconds(voice) * tocsin_voice_rate_hz(voice);
    if (fade_frames > 0 || is_cut_short)
        fade_to_end(now, (double)end, is_cut_short ? fmax(fade_frames, declick_frames * now->speed) : fade_frames);
    else if (filter_frames > declick_frames)
        fade_to_end(now, silent_at, declick_frames / 2 * now->speed);
    return tocsin_tick_has_reached(now, silent_at);
}

static void begin(tocsin_tick *now) {
    tocsin_voice *voice = now->voice;
    const tocsin_voice_entry *entry = &voice->entry;
    /* One that follows another's end begins a part of a frame in, and must join it with no fade. */
    const bool is_mid_file = now->position >= now->speed || (!entry->leader && entry->seconds > 0 && now->position > 0);
    const int64_t declick_frames = now->mixer->declick_frames;
    /* A late voice is partway through its fade too. */
    const int64_t fade_frames = to_frames(now->mixer, entry->fade_in_seconds) - voice->late_frames;
    const int64_t frames = TOCSIN_MAX(fade_frames, is_mid_file ? declick_frames : 0);
    const int64_t enter_frame = TOCSIN_MAX(voice->enter_frame, voice->frame);
    if (!entry->is_replacement)
        voice->gains[TOCSIN_GAIN_FADE_IN] =
            frames ? (tocsin_ramp){0, 1, voice->frame, voice->frame + frames} : tocsin_ramp_steady(1);
    else /* it has the fade of the one that it replaces */
        voice->gains[TOCSIN_GAIN_CROSSFADE] = (tocsin_ramp){0, 1, enter_frame, enter_frame + voice->crossfade_frames};
    voice->started = true;
    tocsin_voice_report_start(now->mixer, voice);
}

/* 1 if every pass of the loop is reported, 2 if every second one is, and so on. */
static int64_t reporting_passes(const tocsin_tick *now, int64_t loop_frames) {
    const int64_t gap_frames = (int64_t)fmin(LEAST_EVENT_GAP_FRAMES * now->speed, ALWAYS_REPORTED_LOOP_FRAMES);
    return loop_frames && loop_frames < gap_frames ? (gap_frames + loop_frames - 1) / loop_frames : 1;
}

static void pass_loops_and_cues(tocsin_tick *now) {
    tocsin_voice *voice = now->voice;
    const tocsin_extent *extent = &voice->source->extent;
    const int64_t loop_frames = tocsin_extent_loop_frames(extent), passes = reporting_passes(now, loop_frames);
    while (tocsin_extent_turns(extent, voice->pass + passes - 1) &&
           tocsin_tick_has_reached(now, (double)(extent->loop_start_frame + (voice->pass + passes) * loop_frames)))
        tocsin_tick_notice(now, TOCSIN_EVENT_LOOP, voice->pass += passes, 0);
    while (voice->cue.frame != TOCSIN_NEVER && tocsin_tick_has_reached(now, (double)voice->cue.frame)) {
        const int64_t pass = voice->cue.pass;
        tocsin_tick_notice(now, TOCSIN_EVENT_CUE, pass, voice->cue.index);
        voice->cue = tocsin_samples_next_cue(voice->source, voice->cue);
        if (voice->cue.pass > pass && tocsin_extent_turns(extent, pass + passes - 1)) {
            voice->cue.pass += passes - 1;
            voice->cue.frame += (passes - 1) * loop_frames;
        }
    }
}

/* With no fade asked for, the voice is silent from the mark on, so that the next downbeat is not heard. At the end of
 * its file there is no such beat, and a fade would only dent a gapless join. */
static void stop_at_mark(tocsin_tick *now, int64_t end) {
    tocsin_voice *voice = now->voice;
    const int64_t declick_frames = now->mixer->declick_frames;
    const double mark = voice->stop_seconds * tocsin_voice_rate_hz(voice);
    const bool fades_before = !voice->stop_fade_frames && mark < (double)end - 0.5;
    if (!tocsin_tick_has_reached(now, fades_before ? mark - (double)declick_frames * now->speed : mark))
        return;
    voice->stop_seconds = INFINITY;
    const int64_t left_frames = fades_before && voice->heard ? llround((mark - now->position) / now->speed) : 0;
    if (left_frames <= 0) {
        tocsin_voice_fade_out(now->mixer, voice, voice->stop_fade_frames);
        return;
    }
    const int64_t frames = TOCSIN_MAX(left_frames, declick_frames / SHORTEST_FADES_IN_DECLICK);
    if (voice->frame + frames >= voice->stop_frame)
        return;
    voice->stop_frame = voice->frame + frames;
    voice->stops_on_mark = true;
    tocsin_ramp_aim(&voice->gains[TOCSIN_GAIN_FADE_OUT], 0, voice->frame, frames);
}

/* A game that stops music at a cue still hears of that cue. */
static void pass_last_cues(tocsin_tick *now) {
    tocsin_voice *voice = now->voice;
    while (voice->cue.frame != TOCSIN_NEVER && voice->cue.pass == voice->pass &&
           tocsin_tick_has_reached(now, (double)voice->cue.frame)) {
        tocsin_tick_notice(now, TOCSIN_EVENT_CUE, voice->pass, voice->cue.index);
        voice->cue = tocsin_samples_next_cue(voice->source, voice->cue);
    }
}

bool tocsin_tick_pass_marks(tocsin_tick *now) {
    tocsin_voice *voice = now->voice;
    const int64_t end = tocsin_samples_final_frame(voice->source);
    if (voice->stop_seconds < INFINITY)
        stop_at_mark(now, end);
    if (voice->stop_frame <= voice->frame) {
        if (voice->stops_on_mark)
            pass_last_cues(now);
        return true;
    }
    const bool is_past = end != TOCSIN_NEVER && has_rung_out(now, end);
    if (!voice->started && tocsin_tick_has_reached(now, 0) && (!is_past || !voice->position))
        begin(now);
    pass_loops_and_cues(now);
    if (is_past) {
        /* The event has the frame of the end, however long the voice has rung on past it. */
        const int64_t over_frames = voice->heard ? llround((now->position - (double)end) / now->speed) : 0;
        tocsin_voice_end(now->mixer, voice, voice->frame - TOCSIN_MAX(over_frames, 0));
        return false;
    }
    return true;
}
