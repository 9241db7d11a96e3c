/* A voice's position, and what commands do to it. */
#include "mixer/mixer.h"

#include <math.h>

/* A ramp of pitch is followed in steps. A step errs in phase by the ramp's slope times the square of its length, and
 * this bound on that product, in seconds, keeps the error 60 dB under a tone of 4 kHz. */
#define MOST_STEP_ERROR_SECONDS 1e-6F

enum {
    SHORTEST_PITCH_STEP_FRAMES = TOCSIN_RESAMPLER_FADE_FRAMES,
    LONGEST_PITCH_STEP_FRAMES = TOCSIN_COARSEST_GRID_FRAMES,
};

/* Seconds and back again leave a whole frame a hair off, which would take it off the copy path. */
#define WHOLE_FRAME_TOLERANCE 1e-4

double tocsin_voice_rate_hz(const tocsin_voice *voice) {
    return (double)voice->source->rate_hz * voice->start.pitch;
}

/* The step of its pitch that a frame lies in. It follows from the ramps alone, so that voices that are locked together
 * take the same steps. */
static void find_pitch_step(const tocsin_mixer *mixer, const tocsin_voice *voice, int64_t frame, int64_t *first_frame,
                            int64_t *end_frame) {
    float slope = 0;
    *first_frame = INT64_MIN;
    *end_frame = TOCSIN_NEVER;
    for (const tocsin_ramp *ramp = voice->pitches; ramp < voice->pitches + TOCSIN_PITCH_SLOTS; ramp++) {
        if (!ramp->end_frame)
            continue;
        const bool is_over = ramp->end_frame <= frame;
        *first_frame = TOCSIN_MAX(*first_frame, is_over ? ramp->end_frame : TOCSIN_MIN(ramp->start_frame, frame));
        if (is_over)
            continue;
        *end_frame = TOCSIN_MIN(*end_frame, ramp->end_frame);
        slope += fabsf(ramp->to - ramp->from) / (float)(ramp->end_frame - ramp->start_frame) /
                 TOCSIN_MIN(ramp->from, ramp->to);
    }
    if (*end_frame == TOCSIN_NEVER)
        return;
    int64_t frames = LONGEST_PITCH_STEP_FRAMES;
    while (frames > SHORTEST_PITCH_STEP_FRAMES &&
           slope * (float)(frames * frames) > MOST_STEP_ERROR_SECONDS * (float)mixer->rate_hz)
        frames /= 2;
    const int64_t grid_frame = tocsin_mixer_grid_frame(mixer, frame, frames);
    *first_frame = TOCSIN_MAX(*first_frame, grid_frame);
    *end_frame = TOCSIN_MIN(*end_frame, grid_frame + frames);
}

double tocsin_voice_speed(const tocsin_mixer *mixer, const tocsin_voice *voice, int64_t frame, int64_t *end_frame) {
    int64_t first_frame = 0, step_end_frame = 0;
    find_pitch_step(mixer, voice, frame, &first_frame, &step_end_frame);
    if (end_frame)
        *end_frame = step_end_frame;
    double pitch = voice->start.pitch;
    for (const tocsin_ramp *ramp = voice->pitches; ramp < voice->pitches + TOCSIN_PITCH_SLOTS; ramp++)
        pitch *= ramp->end_frame <= frame
                     ? ramp->to
                     : ((double)tocsin_ramp_at(ramp, first_frame) + tocsin_ramp_at(ramp, step_end_frame)) / 2;
    const double speed =
        TOCSIN_CLAMP(pitch, TOCSIN_LOWEST_PITCH, TOCSIN_HIGHEST_PITCH) * voice->source->rate_hz / mixer->rate_hz;
    return TOCSIN_MIN(speed, TOCSIN_MAX_STEP);
}

double tocsin_voice_end_fade_seconds(const tocsin_voice *voice) {
    const tocsin_sample_source *source = voice->source;
    const double frames = voice->entry.overlaps ? (double)(tocsin_samples_exit(source) - source->entry_frame) / 2
                                                : (double)tocsin_extent_end(&source->extent);
    return TOCSIN_MIN(voice->entry.end_fade_seconds, frames / tocsin_voice_rate_hz(voice));
}

double tocsin_voice_begin_position(const tocsin_voice *voice) {
    const tocsin_voice_entry *entry = &voice->entry;
    if (entry->begin_seconds <= 0)
        return 0;
    const double frames = fmin(entry->begin_seconds * tocsin_voice_rate_hz(voice), 0x1p52);
    return entry->by_entry ? tocsin_samples_place_from_entry(voice->source, frames) : frames;
}

void tocsin_voice_move_to(tocsin_voice *voice, double position) {
    position = TOCSIN_CLAMP(position, -0x1p52, 0x1p52);
    if (fabs(position - round(position)) < WHOLE_FRAME_TOLERANCE)
        position = round(position);
    voice->position = (int64_t)floor(position);
    voice->fraction = (uint32_t)((position - floor(position)) * 0x1p32);
    voice->fine_fraction = 0;
}

void tocsin_voice_advance(tocsin_voice *voice, int64_t frame) {
    const int64_t frames = frame - voice->frame;
    if (frames > 0 && voice->launched) {
        const uint64_t fine = voice->fine_fraction + (uint64_t)frames * voice->fine_step;
        const uint64_t moved = voice->fraction + (uint64_t)frames * voice->step + (fine >> 32);
        voice->fine_fraction = (uint32_t)fine;
        voice->fraction = (uint32_t)moved;
        voice->position += (int64_t)(moved >> 32);
        const float part = (float)frames / (float)(voice->tick_frame - voice->frame);
        for (size_t i = 0; i < voice->lane_count; i++)
            voice->lanes[i].gain = tocsin_blend(voice->lanes[i].gain, voice->lanes[i].target, part);
        for (size_t i = 0; i < voice->route_count; i++)
            voice->routes[i].gain = tocsin_blend(voice->routes[i].gain, voice->routes[i].target, part);
        if (voice->indirect)
            voice->indirect->level = tocsin_blend(voice->indirect->level, voice->indirect->level_target, part);
        /* One that begins in mid-file fades in just before it starts. */
        voice->heard |= voice->started || (voice->audible && voice->gains[TOCSIN_GAIN_FADE_IN].end_frame);
    }
    voice->frame = voice->tick_frame = frame;
}

/* A resumed voice that is still waiting for its file has its place in `entry.seconds`, and must not fall behind. */
static TOCSIN_RARE void keep_time_waiting(const tocsin_mixer *mixer, tocsin_voice *voice) {
    const int64_t first_frame = TOCSIN_MAX(voice->frame, voice->start.frame), frames = mixer->frame - first_frame;
    if (voice->freeze_frame <= mixer->frame) {
        voice->entry.seconds = voice->paused_position;
        voice->freeze_frame = TOCSIN_NEVER;
    }
    if (frames <= 0 || (voice->silenced & TOCSIN_PAUSED && voice->freeze_frame == TOCSIN_NEVER))
        return;
    double pitch = voice->start.pitch;
    for (size_t slot = 0; slot < TOCSIN_PITCH_SLOTS; slot++)
        pitch *= tocsin_ramp_at(&voice->pitches[slot], first_frame + frames / 2);
    voice->entry.seconds +=
        (double)frames / mixer->rate_hz * TOCSIN_CLAMP(pitch, TOCSIN_LOWEST_PITCH, TOCSIN_HIGHEST_PITCH);
}

void tocsin_voice_interrupt(const tocsin_mixer *mixer, tocsin_voice *voice) {
    if (!voice->launched && voice->resumption)
        keep_time_waiting(mixer, voice);
    tocsin_voice_advance(voice, mixer->frame);
    if (voice->launched)
        tocsin_voice_wake(voice);
}

void tocsin_voice_disturb(const tocsin_mixer *mixer, tocsin_voice *voice) {
    tocsin_voice_interrupt(mixer, voice);
    voice->unsettled = true;
}

void tocsin_voice_aim(const tocsin_mixer *mixer, tocsin_voice *voice, tocsin_ramp *ramp, float to, int64_t frames) {
    tocsin_voice_disturb(mixer, voice);
    tocsin_ramp_aim(ramp, to, mixer->frame, frames);
}

/* The fades at a file's two ends belong to its time. A stop's does not, so a stop is never held up. */
static void resume_fades(tocsin_voice *voice) {
    const size_t last = voice->stop_frame == TOCSIN_NEVER ? TOCSIN_GAIN_FADE_OUT : TOCSIN_GAIN_FADE_IN;
    for (size_t slot = TOCSIN_GAIN_FADE_IN; voice->paused_frame && slot <= last; slot++) {
        tocsin_ramp *fade = &voice->gains[slot];
        if (fade->end_frame > voice->paused_frame) {
            fade->start_frame += voice->frame - voice->paused_frame;
            fade->end_frame += voice->frame - voice->paused_frame;
        }
    }
    voice->paused_frame = 0;
}

/* Plays that were scheduled keep their spacing through a pause. */
static void resume_wait(tocsin_voice *voice) {
    if (voice->wait_paused_frame != TOCSIN_NEVER)
        *(voice->launched ? &voice->first_frame : &voice->start.frame) += voice->frame - voice->wait_paused_frame;
    voice->wait_paused_frame = TOCSIN_NEVER;
}

void tocsin_voice_set_silenced(const tocsin_mixer *mixer, tocsin_voice *voice, uint32_t silenced) {
    const bool was_paused = voice->silenced & TOCSIN_PAUSED, is_paused = silenced & TOCSIN_PAUSED;
    const int64_t first_frame = voice->launched ? voice->first_frame : voice->start.frame;
    if (is_paused && !was_paused && voice->pause_holds_wait && first_frame > voice->frame) {
        voice->wait_paused_frame = voice->frame;
    } else if (is_paused && !was_paused && voice->launched) {
        /* It plays on through its fade and then steps back, so that a pause loses nothing and lasts exactly as long as
         * it was asked to. */
        voice->freeze_frame = voice->frame + mixer->declick_frames;
        voice->paused_position = tocsin_voice_position(voice);
        voice->paused_frame = voice->frame;
    } else if (!is_paused) {
        if (voice->freeze_frame != TOCSIN_NEVER)
            voice->paused_frame = 0; /* it never stood still */
        resume_fades(voice);
        resume_wait(voice);
        voice->freeze_frame = TOCSIN_NEVER;
    }
    if (!silenced != !voice->silenced)
        tocsin_ramp_aim(&voice->gains[TOCSIN_GAIN_GATE], silenced ? 0 : 1, voice->frame,
                        voice->heard ? mixer->declick_frames : 0);
    voice->silenced = (uint8_t)silenced;
}

void tocsin_voice_silence(const tocsin_mixer *mixer, tocsin_voice *voice, uint32_t causes, bool silent,
                          bool keeps_frame) {
    tocsin_voice_disturb(mixer, voice);
    if (keeps_frame && !(voice->silenced & ~causes & TOCSIN_PAUSED))
        voice->wait_paused_frame = TOCSIN_NEVER;
    tocsin_voice_set_silenced(mixer, voice, silent ? voice->silenced | causes : voice->silenced & ~causes);
}

void tocsin_voice_aim_fade_out(const tocsin_mixer *mixer, tocsin_voice *voice, int64_t frames, bool by_power) {
    tocsin_ramp *fade = &voice->gains[TOCSIN_GAIN_FADE_OUT];
    by_power = by_power && frames > mixer->declick_frames;
    if (by_power != voice->fades_out_by_power) {
        const float part = tocsin_ramp_at(fade, voice->frame);
        *fade = tocsin_ramp_steady(by_power ? fminf(asinf(part) / TOCSIN_QUARTER_TURN, 1) : tocsin_power_fade(part));
        voice->fades_out_by_power = by_power;
    }
    tocsin_ramp_aim(fade, 0, voice->frame, frames);
}

void tocsin_voice_fade_out(const tocsin_mixer *mixer, tocsin_voice *voice, int64_t fade_frames) {
    /* What has not begun need not fade, unless it was asked to: the fade may be the only time that it has to sound. */
    const bool has_begun = voice->heard || (voice->started && fade_frames);
    const int64_t frames = has_begun ? TOCSIN_MAX(fade_frames, mixer->declick_frames) : 0;
    if (voice->frame + frames >= voice->stop_frame)
        return;
    voice->stop_frame = voice->frame + frames;
    tocsin_voice_aim_fade_out(mixer, voice, frames, voice->stops_by_power);
}

void tocsin_voice_stop(const tocsin_mixer *mixer, tocsin_voice *voice, int64_t fade_frames) {
    tocsin_voice_disturb(mixer, voice);
    tocsin_voice_fade_out(mixer, voice, voice->silenced & TOCSIN_PAUSED ? 0 : fade_frames);
}

void tocsin_voice_stop_at(const tocsin_mixer *mixer, tocsin_voice *voice, double seconds, int64_t fade_frames) {
    tocsin_voice_disturb(mixer, voice);
    voice->stop_seconds = seconds;
    voice->stop_fade_frames = fade_frames;
}

static void announce(tocsin_mixer *mixer, const tocsin_voice *voice, TOCSIN_ATOMIC(uint64_t) * reported) {
    /* With older reports still unread, the page is already marked. */
    if (!TOCSIN_SET_BITS(reported, 1ULL << voice->index))
        TOCSIN_SET_BITS(&mixer->reported_pages[voice->page->number / 64], 1ULL << voice->page->number % 64);
}

void tocsin_voice_report_start(tocsin_mixer *mixer, const tocsin_voice *voice) {
    voice->page->starts[voice->index].report = (tocsin_voice_report){voice->frame, mixer->frame};
    voice->page->starts[voice->index].late_frames = voice->late_frames;
    announce(mixer, voice, &voice->page->started);
}

void tocsin_voice_end(tocsin_mixer *mixer, tocsin_voice *voice, int64_t frame) {
    voice->page->live &= ~(1ULL << voice->index);
    voice->page->awake &= voice->page->live;
    voice->page->ends[voice->index] = (tocsin_voice_report){frame, mixer->frame};
    announce(mixer, voice, &voice->page->ended);
}

bool tocsin_voice_position_at(const tocsin_voice *voice, uint32_t serial, int64_t frame, double *position) {
    if (TOCSIN_LOAD(&voice->motion_serial) != serial)
        return false;
    for (;;) {
        const uint32_t version = TOCSIN_LOAD(&voice->motion_version);
        const tocsin_motion *motion = &voice->motions[frame < TOCSIN_LOAD(&voice->motions[0].frame)];
        const int64_t frames = frame - TOCSIN_LOAD(&motion->frame);
        *position = TOCSIN_LOAD(&motion->position) + (double)frames * TOCSIN_LOAD(&motion->step);
        if (version % 2 == 0 && version == TOCSIN_LOAD(&voice->motion_version))
            return true;
    }
}
