/* The places in its file at which something happens to a voice: its start, its loops, cues and beats, and its end. */
#include "mixer/voice_tick.h"

#include <math.h>

enum {
    /* A loop that is a single wave would flood the game, so its events are at least this many frames apart. */
    LEAST_EVENT_GAP_FRAMES = 32,
    ALWAYS_REPORTED_LOOP_FRAMES = 256, /* in the file, at any pitch */
    SHORTEST_FADES_IN_DECLICK = 5,     /* a stop that comes just before its mark still fades for 1 ms */
    RINGING_CYCLES = 2,                /* of its cut-off, after which a filter has fallen by 75 dB */
};

/* Seconds and back again leave a whole frame a hair off. */
#define SAME_FRAME_TOLERANCE 1e-4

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
static void fade_to_end(tocsin_tick *now, double end, double frames, bool by_power) {
    tocsin_voice *voice = now->voice;
    if (voice->end_fading || !tocsin_tick_has_reached(now, end - frames))
        return;
    voice->end_fading = true;
    const int64_t left_frames = llround((end - now->position) / now->speed);
    if (left_frames > 0 && voice->frame + left_frames < voice->stop_frame)
        tocsin_voice_aim_fade_out(now->mixer, voice, left_frames, by_power);
}

/* True once the voice has fallen silent after `end`, where its samples run out. */
static bool has_rung_out(tocsin_tick *now, int64_t end) {
    const tocsin_voice *voice = now->voice;
    const tocsin_ring *ring = voice->source->ring;
    if (ring && ring->waits && !voice->step && voice->position >= end)
        return true; /* it ran dry, and is silent already */
    const double declick_frames = (double)now->mixer->declick_frames, filter_frames = filter_ringing_frames(now);
    /* To cut a filter off would add the very click that it takes away. It may ring for as long as a stop takes, and no
     * longer, since the sound holds its place in every limit meanwhile. */
    const uint32_t ear_frames =
        tocsin_voice_has_ears(now->mixer, voice) ? TOCSIN_EAR_PAST_FRAMES(now->mixer->rate_hz) : 0;
    const double silent_at =
        (double)(end + tocsin_tick_reach_frames(now)) + (fmin(filter_frames, declick_frames) + ear_frames) * now->speed;
    /* A stream that has met damage ends in mid-wave. */
    const bool is_cut_short = ring && !ring->waits && end == TOCSIN_LOAD(&ring->final_frame) &&
                              end < tocsin_extent_end(&voice->source->extent);
    const double fade_frames = tocsin_voice_end_fade_seconds(voice) * tocsin_voice_rate_hz(voice);
    /* A crossfade is over at the exit, so it takes the tail with it. */
    const int64_t faded_at = voice->entry.overlaps ? TOCSIN_MIN(end, tocsin_samples_exit(voice->source)) : end;
    if (fade_frames > 0 || is_cut_short)
        fade_to_end(now, (double)faded_at, is_cut_short ? fmax(fade_frames, declick_frames * now->speed) : fade_frames,
                    voice->entry.ends_by_power);
    else if (filter_frames > declick_frames)
        fade_to_end(now, silent_at, declick_frames / 2 * now->speed, false);
    return tocsin_tick_has_reached(now, silent_at);
}

/* Whether it is to give way at its very entry, in which case its pickup would lead to nothing. */
static bool is_passed_over(const tocsin_voice *voice) {
    const tocsin_sample_source *source = voice->source;
    return voice->stop_seconds < INFINITY && !voice->stop_fade_frames &&
           voice->stop_seconds * tocsin_voice_rate_hz(voice) <=
               fmax((double)source->entry_frame, tocsin_voice_begin_position(voice)) +
                   TOCSIN_SAME_PLACE_SECONDS * source->rate_hz;
}

/* The resampler rings before the first frame, which a gapless join needs. One that begins in mid-file fades in over the
 * time in which the music before it fades out, and so is at its full level on the beat. */
bool tocsin_tick_leads_in(tocsin_tick *now) {
    tocsin_voice *voice = now->voice;
    const double place = tocsin_voice_begin_position(voice);
    if (is_passed_over(voice))
        return false;
    if (place == 0)
        return tocsin_tick_has_reached(now, (double)-tocsin_tick_reach_frames(now));
    tocsin_ramp *fade = &voice->gains[TOCSIN_GAIN_FADE_IN];
    if (!tocsin_tick_has_reached(now, place - (double)now->mixer->declick_frames * now->speed))
        return false;
    const int64_t left_frames = llround((place - now->position) / now->speed);
    const int64_t least_frames = now->mixer->declick_frames / SHORTEST_FADES_IN_DECLICK;
    if (!fade->end_frame)
        *fade = (tocsin_ramp){0, 1, voice->frame, voice->frame + TOCSIN_MAX(left_frames, least_frames)};
    return true;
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
    tocsin_ramp *fade = &voice->gains[TOCSIN_GAIN_FADE_IN];
    if (entry->is_replacement) /* it has the fade of the one that it replaces */
        voice->gains[TOCSIN_GAIN_CROSSFADE] = (tocsin_ramp){0, 1, enter_frame, enter_frame + voice->crossfade_frames};
    else if (!fade->end_frame) /* or else it has led in */
        *fade = frames ? (tocsin_ramp){0, 1, voice->frame, voice->frame + frames} : tocsin_ramp_steady(1);
    voice->started = true;
    tocsin_voice_report_start(now->mixer, voice);
}

/* 1 if every pass of the loop is reported, 2 if every second one is, and so on. */
static int64_t reporting_passes(const tocsin_tick *now, int64_t loop_frames) {
    const int64_t gap_frames = (int64_t)fmin(LEAST_EVENT_GAP_FRAMES * now->speed, ALWAYS_REPORTED_LOOP_FRAMES);
    return loop_frames && loop_frames < gap_frames ? (gap_frames + loop_frames - 1) / loop_frames : 1;
}

static tocsin_beat_visit find_beat(const tocsin_mixer *mixer, const tocsin_voice *voice, double from) {
    return tocsin_beats_find(voice->source,
                             (tocsin_beat_search){.from = from, .is_whole = voice->source->rate_hz == mixer->rate_hz});
}

void tocsin_voice_find_marks(const tocsin_mixer *mixer, tocsin_voice *voice, double position) {
    const tocsin_sample_source *source = voice->source;
    if (!voice->started && voice->entry.begin_seconds > 0)
        position = fmax(position, tocsin_voice_begin_position(voice) - SAME_FRAME_TOLERANCE);
    const int64_t next = (int64_t)(voice->started ? ceil(position) : floor(position + 2 * SAME_FRAME_TOLERANCE));
    voice->pass = tocsin_extent_pass(&source->extent, next - voice->started);
    voice->cue = tocsin_samples_first_cue(source, next);
    if (source->has_beats)
        voice->beat = find_beat(mixer, voice, voice->started ? position : (double)next - 0.5);
    if (source->overlaps) {
        voice->last_pass = TOCSIN_NEVER;
        voice->later_passes = tocsin_ramp_steady(1);
    }
}

/* Music that is stopped or has given way has no more beats: they are its successor's. */
static void pass_beats(tocsin_tick *now, double end) {
    tocsin_voice *voice = now->voice;
    if (voice->stop_frame != TOCSIN_NEVER || (voice->end_fading && voice->entry.overlaps))
        return;
    while (voice->beat.frame < end && tocsin_tick_has_reached(now, voice->beat.frame)) {
        tocsin_tick_notice(now, TOCSIN_EVENT_BEAT, voice->beat.pass, voice->beat.beat, voice->beat.bar);
        voice->beat = find_beat(now->mixer, voice, voice->beat.frame + fmax(LEAST_EVENT_GAP_FRAMES * now->speed, 1));
    }
}

/* `last_pass` is TOCSIN_NEVER unless the loop is to end early. */
static void pass_loops_and_cues(tocsin_tick *now, int64_t last_pass) {
    tocsin_voice *voice = now->voice;
    const tocsin_extent *extent = &voice->source->extent;
    const int64_t loop_frames = tocsin_extent_loop_frames(extent), passes = reporting_passes(now, loop_frames);
    while (voice->pass < last_pass && tocsin_extent_turns(extent, voice->pass + passes - 1) &&
           tocsin_tick_has_reached(now, (double)(extent->loop_start_frame + (voice->pass + passes) * loop_frames)))
        tocsin_tick_notice(now, TOCSIN_EVENT_LOOP, voice->pass += passes, 0, 0);
    while (voice->cue.frame != TOCSIN_NEVER && voice->cue.pass <= last_pass &&
           tocsin_tick_has_reached(now, (double)voice->cue.frame)) {
        const int64_t pass = voice->cue.pass;
        tocsin_tick_notice(now, TOCSIN_EVENT_CUE, pass, voice->cue.index, 0);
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
    tocsin_voice_aim_fade_out(now->mixer, voice, frames, false);
}

/* A stop with no fade at an exit lets the tail ring. Returns the pass whose exit that is, or TOCSIN_NEVER. */
static int64_t find_last_pass(const tocsin_voice *voice) {
    const tocsin_sample_source *source = voice->source;
    if (voice->stop_seconds == INFINITY || voice->stop_fade_frames || (!source->tail_frames && !source->overlaps))
        return TOCSIN_NEVER;
    const double near_frames = TOCSIN_SAME_PLACE_SECONDS * source->rate_hz;
    const double mark = TOCSIN_CLAMP(voice->stop_seconds * tocsin_voice_rate_hz(voice), near_frames + 1, 0x1p52);
    const int64_t pass = tocsin_extent_pass(&source->extent, (int64_t)(mark - near_frames - 1));
    const int64_t exit_frame =
        tocsin_samples_exit_of_pass(source, pass) + pass * tocsin_extent_loop_frames(&source->extent);
    const bool may_end = source->overlaps || !tocsin_extent_turns(&source->extent, pass);
    return may_end && fabs(mark - (double)exit_frame) <= near_frames ? pass : TOCSIN_NEVER;
}

/* The pickup of the next pass may be sounding already, so it fades out, or in again if the stop is called off. */
static void set_last_pass(const tocsin_tick *now, int64_t pass) {
    tocsin_voice *voice = now->voice;
    const float gain = pass == TOCSIN_NEVER ? 1 : 0;
    const bool fades = voice->audible && voice->heard;
    if (gain != voice->later_passes.to)
        tocsin_ramp_aim(&voice->later_passes, gain, voice->position + tocsin_tick_reach_frames(now) + 1,
                        fades ? (int64_t)((double)now->mixer->declick_frames * now->speed) : 0);
    voice->last_pass = pass == TOCSIN_NEVER ? voice->last_pass : pass;
}

/* A game that stops music at a cue still hears of that cue. */
static void pass_last_cues(tocsin_tick *now) {
    tocsin_voice *voice = now->voice;
    while (voice->cue.frame != TOCSIN_NEVER && voice->cue.pass == voice->pass &&
           tocsin_tick_has_reached(now, (double)voice->cue.frame)) {
        tocsin_tick_notice(now, TOCSIN_EVENT_CUE, voice->pass, voice->cue.index, 0);
        voice->cue = tocsin_samples_next_cue(voice->source, voice->cue);
    }
}

bool tocsin_tick_pass_marks(tocsin_tick *now) {
    tocsin_voice *voice = now->voice;
    const tocsin_sample_source *source = voice->source;
    const int64_t last_pass = find_last_pass(voice);
    int64_t end = tocsin_samples_final_frame(source);
    if (source->overlaps)
        set_last_pass(now, last_pass);
    if (last_pass != TOCSIN_NEVER)
        end = TOCSIN_MIN(end, source->extent.frames + last_pass * tocsin_extent_loop_frames(&source->extent));
    else if (voice->stop_seconds < INFINITY)
        stop_at_mark(now, end);
    if (voice->stop_frame <= voice->frame) {
        if (voice->stops_on_mark)
            pass_last_cues(now);
        return true;
    }
    const bool is_past = end != TOCSIN_NEVER && has_rung_out(now, end);
    if (!voice->started && tocsin_tick_has_reached(now, tocsin_voice_begin_position(voice)) &&
        (!is_past || !voice->position) && !is_passed_over(voice))
        begin(now);
    pass_loops_and_cues(now, last_pass);
    if (source->has_beats)
        pass_beats(now,
                   voice->stop_seconds * tocsin_voice_rate_hz(voice) - TOCSIN_SAME_PLACE_SECONDS * source->rate_hz);
    if (is_past) {
        /* The event has the frame of the end, however long the voice has rung on past it. */
        const int64_t over_frames = voice->heard ? llround((now->position - (double)end) / now->speed) : 0;
        tocsin_voice_end(now->mixer, voice, voice->frame - TOCSIN_MAX(over_frames, 0));
        return false;
    }
    return true;
}
