#include "mixer/voice_indirect.h"

#include "mixer/voice_stretch.h"

#include <string.h>

static void aim_filters(const tocsin_mixer *mixer, const tocsin_voice *voice, int64_t frames) {
    tocsin_indirect *indirect = voice->indirect;
    for (size_t i = 0; i < tocsin_voice_signals(voice); i++)
        tocsin_filter_aim(mixer, &indirect->direct_filters[i], indirect->direct_low_pass_hz, TOCSIN_HIGH_PASS_OPEN_HZ,
                          frames);
}

void tocsin_voice_start_indirect(const tocsin_mixer *mixer, tocsin_voice *voice) {
    aim_filters(mixer, voice, 0);
}

static void aim_wall(const tocsin_mixer *mixer, tocsin_indirect *indirect, const tocsin_indirect_aim *aim,
                     int64_t frames) {
    const bool was_silent = tocsin_panner_is_silent(&indirect->wall, mixer->frame);
    tocsin_panner_aim(mixer, &indirect->wall, aim->wall_gains, frames);
    /* A wall that is fading out keeps its filter, and one that was silent has not been running it. */
    if (indirect->wall.sounds && (was_silent || indirect->wall_low_pass_hz != aim->wall_low_pass_hz))
        tocsin_filter_aim(mixer, &indirect->wall_filter, aim->wall_low_pass_hz, TOCSIN_HIGH_PASS_OPEN_HZ,
                          was_silent ? 0 : frames);
    indirect->wall_low_pass_hz = aim->wall_low_pass_hz;
}

static void aim_feeds(const tocsin_mixer *mixer, tocsin_feed feeds[2], const tocsin_indirect_aim *aim, int64_t frames) {
    if (aim->reverb && aim->reverb != feeds[0].bus) {
        const tocsin_feed left = feeds[0];
        feeds[0] = feeds[1].bus == aim->reverb ? feeds[1] : (tocsin_feed){.bus = aim->reverb};
        feeds[1] = left;
        tocsin_panner_aim(mixer, &feeds[1].panner, NULL, frames);
    }
    tocsin_panner_aim(mixer, &feeds[0].panner, aim->reverb ? aim->reverb_gains : NULL, frames);
}

static bool has_aim(const tocsin_mixer *mixer, const tocsin_indirect *indirect, const tocsin_indirect_aim *aim) {
    const tocsin_feed *feed = &indirect->feeds[0];
    return indirect->direct_low_pass_hz == aim->direct_low_pass_hz &&
           indirect->wall_low_pass_hz == aim->wall_low_pass_hz &&
           tocsin_panner_has(mixer, &indirect->wall, aim->wall_gains) &&
           (aim->reverb ? aim->reverb == feed->bus && tocsin_panner_has(mixer, &feed->panner, aim->reverb_gains)
                        : !feed->panner.sounds);
}

void tocsin_voice_aim_indirect(const tocsin_mixer *mixer, tocsin_voice *voice, const tocsin_indirect_aim *aim,
                               const tocsin_timebase *timebase, bool jumps) {
    tocsin_indirect *indirect = aim->indirect;
    if (voice->indirect && has_aim(mixer, indirect, aim))
        return;
    /* It may need another path, and a new one must learn the voice's level. */
    if (!voice->indirect || voice->path > TOCSIN_PATH_FOLD_FIRST)
        tocsin_voice_disturb(mixer, voice);
    voice->indirect = indirect;
    const int64_t frames = jumps ? 0 : tocsin_pace_glide(&indirect->pace, timebase, mixer->frame);
    aim_wall(mixer, indirect, aim, frames);
    aim_feeds(mixer, indirect->feeds, aim, frames);
    if (indirect->direct_low_pass_hz == aim->direct_low_pass_hz)
        return;
    indirect->direct_low_pass_hz = aim->direct_low_pass_hz;
    /* A silent voice's filters do not run, so they could not glide. */
    if (voice->launched)
        aim_filters(mixer, voice, voice->audible ? frames : 0);
}

static bool is_feeding(const tocsin_indirect *indirect, int64_t frame) {
    return !tocsin_panner_is_silent(&indirect->feeds[0].panner, frame) ||
           !tocsin_panner_is_silent(&indirect->feeds[1].panner, frame);
}

bool tocsin_indirect_is_idle(const tocsin_indirect *indirect, int64_t frame) {
    return tocsin_voice_filter_is_open(indirect->direct_filters) && !is_feeding(indirect, frame) &&
           tocsin_panner_is_silent(&indirect->wall, frame);
}

static const float *mean_signal(tocsin_mixer *mixer, const tocsin_voice *voice, int64_t frames) {
    const uint32_t count = tocsin_voice_own_signals(voice);
    if (count == 1)
        return mixer->signals[0];
    float *mean = mixer->indirect_signals[0];
    memset(mean, 0, (size_t)frames * sizeof *mean);
    for (uint32_t i = 0; i < count; i++)
        mixer->kernels.mix(mixer->signals[i], &(tocsin_tap){mean, 1 / (float)count, 0}, 1, 0, (size_t)frames);
    return mean;
}

/* A panner that falls silent part of the way must not keep its bus sounding for the rest. */
static void add_panned(tocsin_mixer *mixer, const tocsin_voice *voice, tocsin_panner *panner, tocsin_mixer_bus *bus,
                       const float *in, float scale, int64_t first_frame, int64_t frames) {
    if (tocsin_panner_is_silent(panner, first_frame))
        return;
    frames = tocsin_panner_frames(panner, first_frame, frames);
    const tocsin_indirect *indirect = voice->indirect;
    const tocsin_level_line level = {
        indirect->level, (indirect->level_target - indirect->level) / (float)(voice->tick_frame - voice->frame),
        (uint32_t)(first_frame - voice->frame)};
    tocsin_panner_add(mixer, panner, in, &level, scale, tocsin_stretch_open(mixer, bus, first_frame, frames),
                      first_frame, frames);
}

void tocsin_voice_add_indirect(tocsin_mixer *mixer, const tocsin_voice *voice, float scale, int64_t first_frame,
                               int64_t frames) {
    tocsin_indirect *indirect = voice->indirect;
    const bool feeds = is_feeding(indirect, first_frame);
    const bool has_wall = !tocsin_panner_is_silent(&indirect->wall, first_frame);
    if (!feeds && !has_wall)
        return;
    const float *mean = mean_signal(mixer, voice, frames);
    float *work = mixer->indirect_signals[1];
    for (tocsin_feed *feed = indirect->feeds; feed < indirect->feeds + 2; feed++)
        add_panned(mixer, voice, &feed->panner, feed->bus, mean, scale, first_frame, frames);
    if (has_wall) {
        memcpy(work, mean, (size_t)frames * sizeof *work);
        tocsin_voice_filter_process(&indirect->wall_filter, work, (size_t)frames);
        add_panned(mixer, voice, &indirect->wall, voice->routes[0].bus, work, scale, first_frame, frames);
    }
}

void tocsin_voice_filter_direct(tocsin_mixer *mixer, const tocsin_voice *voice, int64_t frames) {
    for (size_t i = 0; i < tocsin_voice_signals(voice); i++)
        tocsin_voice_filter_process(&voice->indirect->direct_filters[i], mixer->signals[i], (size_t)frames);
}
