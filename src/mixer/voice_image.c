#include "mixer/voice_image.h"

#include "mixer/mixer.h"

#include <string.h>

/* ---- Aiming ---- */

/* The difference has had no filter running, so it takes the mean's, with nothing in its past. */
static void add_filter(tocsin_voice_filter *filters) {
    filters[1] = filters[0];
    tocsin_voice_filter_scale(&filters[1], 0);
}

static void widen(tocsin_voice *voice) {
    voice->is_wide = true;
    if (voice->filters)
        add_filter(voice->filters);
    if (voice->indirect)
        add_filter(voice->indirect->direct_filters);
}

static bool has_gains(const tocsin_image *image, const float *gains, size_t count) {
    bool is_same = true;
    for (size_t i = 0; i < count; i++)
        is_same &= image->to[i] == gains[i];
    return is_same;
}

void tocsin_voice_aim_image(const tocsin_mixer *mixer, tocsin_voice *voice, const float *gains, uint32_t count,
                            const tocsin_timebase *timebase, bool jumps) {
    static const float point = 0;
    if (voice->launched && !voice->is_bed) {
        if (!voice->start.panned || voice->source->channels == 1)
            return;
        count = TOCSIN_MIN(count, TOCSIN_IMAGE_TURN);
    }
    gains = count ? gains : &point;
    count = TOCSIN_MAX(count, TOCSIN_IMAGE_TURN);
    tocsin_image *image = &voice->image;
    if (!voice->has_image)
        *image = (tocsin_image){0};
    /* A checkpoint keeps no image of a voice that is silent, so what came before must not count. */
    if (jumps)
        image->pace = (tocsin_pace){0};
    if (has_gains(image, gains, count))
        return;
    voice->has_image = true;
    const int64_t frames = jumps ? 0 : tocsin_pace_glide(&image->pace, timebase, mixer->frame);
    const float part = tocsin_ramp_at(&(tocsin_ramp){0, 1, image->start_frame, image->end_frame}, mixer->frame);
    for (size_t i = 0; i < count; i++) {
        image->from[i] = tocsin_blend(image->from[i], image->to[i], part);
        image->to[i] = gains[i];
    }
    image->start_frame = mixer->frame;
    image->end_frame = mixer->frame + frames;
    if (!voice->launched || voice->is_bed || (voice->is_wide && gains[TOCSIN_IMAGE_WIDTH] != 0))
        return;
    /* It needs another path, now or when it has narrowed. */
    tocsin_voice_disturb(mixer, voice);
    if (!voice->is_wide)
        widen(voice);
}

void tocsin_voice_start_image(tocsin_voice *voice) {
    voice->is_bed = tocsin_samples_are_bed(voice->source, (tocsin_bed_choice)voice->start.bed_choice);
    voice->start.panned &= !voice->is_bed && !voice->start.pans_only_mono;
    voice->is_wide = voice->has_image && voice->start.panned;
    if (voice->is_bed && !voice->has_image)
        voice->image = (tocsin_image){0};
    voice->has_image = voice->is_bed || voice->is_wide;
}

int64_t tocsin_voice_mind_width(tocsin_voice *voice) {
    if (voice->image.to[TOCSIN_IMAGE_WIDTH] != 0)
        return TOCSIN_NEVER;
    voice->is_wide = voice->has_image = voice->image.end_frame > voice->frame;
    return voice->image.end_frame;
}

/* ---- Rendering ---- */

void tocsin_split_signals(tocsin_mixer *mixer, uint32_t channels, int64_t frames) {
    float *restrict mean = mixer->signals[0], *restrict difference = mixer->signals[1];
    const float share = 1 / (float)channels;
    for (int64_t i = 0; i < frames; i++) {
        const float left = mean[i] * share, right = difference[i] * share;
        mean[i] = left + right;
        difference[i] = left - right;
    }
    for (uint32_t channel = 2; channel < channels; channel++) {
        const tocsin_tap taps[2] = {{mean, share, 0}, {difference, share * tocsin_file_side(channels, channel), 0}};
        mixer->kernels.mix(mixer->signals[channel], taps, 2, 0, (size_t)frames);
    }
}

void tocsin_gather_bed(tocsin_mixer *mixer, uint32_t planes, int64_t frames) {
    for (size_t i = 0; planes; planes &= planes - 1, i++)
        memmove(mixer->signals[i], mixer->signals[tocsin_lowest_bit(planes)], (size_t)frames * sizeof(float));
}

/* Adds frames that lie all within the image's glide, or all after it. */
static void add_under_gain(const tocsin_mixer *mixer, const tocsin_image *image, size_t gain, const float *in,
                           float *out, int64_t first_frame, int64_t frames) {
    const bool glides = first_frame < image->end_frame;
    const float from = glides ? image->from[gain] : image->to[gain];
    const float slope = glides ? (image->to[gain] - from) / (float)(image->end_frame - image->start_frame) : 0;
    if (from != 0 || slope != 0)
        mixer->kernels.mix(in, &(tocsin_tap){out, from, slope}, 1,
                           glides ? (uint32_t)(first_frame - image->start_frame) : 0, (size_t)frames);
}

/* Replaces the signals after the first. The spare ones, past a bed's, hold what they were meanwhile. */
static void apply_gains(tocsin_mixer *mixer, const tocsin_voice *voice, int64_t at, int64_t first_frame,
                        int64_t frames) {
    _Static_assert(TOCSIN_MAX_FILE_CHANNELS >= 2 * TOCSIN_BED_CHANNELS, "there are spare signals");
    const float *in[TOCSIN_BED_CHANNELS] = {mixer->signals[0] + at};
    for (size_t i = 1; i < tocsin_voice_signals(voice); i++) {
        in[i] = memcpy(mixer->signals[TOCSIN_BED_CHANNELS + i], mixer->signals[i] + at, (size_t)frames * sizeof(float));
        memset(mixer->signals[i] + at, 0, (size_t)frames * sizeof(float));
    }
    if (voice->is_wide)
        add_under_gain(mixer, &voice->image, TOCSIN_IMAGE_WIDTH, in[1], mixer->signals[1] + at, first_frame, frames);
    for (size_t i = 0; voice->is_bed && i < TOCSIN_IMAGE_GAINS - TOCSIN_IMAGE_TURN; i++)
        add_under_gain(mixer, &voice->image, TOCSIN_IMAGE_TURN + i, in[i % TOCSIN_BED_CHANNELS],
                       mixer->signals[1 + i / TOCSIN_BED_CHANNELS] + at, first_frame, frames);
}

void tocsin_voice_apply_image(tocsin_mixer *mixer, const tocsin_voice *voice, int64_t first_frame, int64_t frames) {
    const int64_t gliding_frames = TOCSIN_CLAMP(voice->image.end_frame - first_frame, 0, frames);
    if (gliding_frames)
        apply_gains(mixer, voice, 0, first_frame, gliding_frames);
    if (gliding_frames < frames && (voice->is_bed || voice->image.to[TOCSIN_IMAGE_WIDTH] != 1))
        apply_gains(mixer, voice, gliding_frames, first_frame + gliding_frames, frames - gliding_frames);
}
