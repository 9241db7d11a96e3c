#include "assets/clip.h"

#include "assets/cut.h"
#include "base/assert.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

enum {
    PIECE_FRAMES = 4096
};

static int16_t *allocate_planes(const tocsin_context *context, const tocsin_clip *clip, int16_t *planes) {
    return tocsin_reallocate(context, planes, (size_t)clip->plane_frames * clip->info.channels + 1, sizeof *planes);
}

static int16_t *plane_of(const tocsin_clip *clip, size_t channel) {
    return clip->samples.planes + channel * clip->plane_frames;
}

static tocsin_clip *rescaled_of(tocsin_clip *clip) {
    return (tocsin_clip *)TOCSIN_LOAD(&clip->samples.rescaled);
}

static void destroy(const tocsin_context *context, tocsin_clip *clip) {
    while (clip) {
        tocsin_clip *next = rescaled_of(clip);
        tocsin_free(context, clip->samples.planes);
        tocsin_free(context, clip->info.cues);
        tocsin_free(context, clip->piece);
        tocsin_free(context, clip);
        clip = next && TOCSIN_ADD(&next->references, (size_t)-1) == 1 ? next : NULL;
    }
}

/* Without its cues and its piece. */
static tocsin_clip *create(const tocsin_context *context, const tocsin_audio_info *info, uint32_t channels) {
    tocsin_clip *clip = tocsin_allocate(context, 1, sizeof *clip);
    if (!clip)
        return NULL;
    TOCSIN_STORE(&clip->references, 1);
    clip->info = *info;
    clip->info.channels = channels;
    clip->info.cues = NULL;
    clip->plane_frames = (uint32_t)info->frames;
    clip->samples.scale = 1.0F / 32768;
    clip->samples.planes = allocate_planes(context, clip, NULL);
    if (clip->samples.planes)
        return clip;
    destroy(context, clip);
    return NULL;
}

tocsin_clip *tocsin_clip_create(const tocsin_context *context, const tocsin_decoder *decoder) {
    const tocsin_audio_info *info = tocsin_decoder_info(decoder);
    tocsin_clip *clip = create(context, info, tocsin_decoder_channels(decoder));
    if (!clip)
        return NULL;
    tocsin_cue *cues = NULL;
    clip->piece = tocsin_reallocate(context, NULL, (size_t)PIECE_FRAMES * clip->info.channels, sizeof *clip->piece);
    if (!clip->piece || !tocsin_cues_merge(context, info, NULL, 0, &cues, &clip->info.cue_count)) {
        destroy(context, clip);
        return NULL;
    }
    clip->info.cues = cues;
    return clip;
}

/* Lossy and float files have samples past full scale. This is how often the clip must be halved to hold a piece. */
static int halvings_for(const tocsin_clip *clip, float *const *planes, size_t frames) {
    int halvings = 0;
    float most = clip->samples.scale * 32768;
    for (size_t channel = 0; channel < clip->info.channels;) {
        int over = 0;
        for (size_t i = 0; i < frames; i++)
            over |= fabsf(planes[channel][i]) > most;
        halvings += over;
        most *= over ? 2 : 1;
        channel += !over;
    }
    return halvings;
}

/* `to` may be `from`. */
static void halve(const tocsin_clip *from, tocsin_clip *to, size_t frames) {
    to->samples.scale = from->samples.scale * 2;
    for (size_t channel = 0; channel < from->info.channels; channel++) {
        const int16_t *in = plane_of(from, channel);
        int16_t *out = plane_of(to, channel);
        for (size_t i = 0; i < frames; i++)
            out[i] = (int16_t)(in[i] / 2 + in[i] % 2);
    }
}

/* The mixer may be reading a published clip, so that is rescaled into a new one. False if there is no memory. */
static bool rescale(const tocsin_context *context, tocsin_clip **clip, int halvings, size_t frames) {
    tocsin_clip *old = *clip, *fresh = old->is_published ? create(context, &old->info, old->info.channels) : old;
    if (!fresh)
        return false;
    for (int i = 0; i < halvings; i++)
        halve(i ? fresh : old, fresh, frames);
    if (fresh == old)
        return true;
    fresh->is_published = true;
    fresh->info.cues = old->info.cues;
    fresh->piece = old->piece;
    old->info.cues = NULL;
    old->piece = NULL;
    TOCSIN_STORE(&fresh->samples.decoded_frames, (int64_t)frames);
    TOCSIN_STORE(&old->samples.rescaled, &tocsin_clip_retain(fresh)->samples);
    tocsin_clip_release(context, old, NULL);
    *clip = fresh;
    return true;
}

static void store(const float *in, float scale, int16_t *out, size_t frames) {
    const float factor = 1 / scale;
    for (size_t i = 0; i < frames; i++) {
        const float sample = in[i] * factor;
        const int32_t rounded = (int32_t)(sample + copysignf(0.5F, sample));
        out[i] = (int16_t)TOCSIN_MIN(rounded, INT16_MAX);
    }
}

/* The file has run out early. Voices that were promised more get silence; if there are none, the planes close up. */
static void shorten(const tocsin_context *context, tocsin_clip *clip, size_t frames) {
    clip->info.frames = (int64_t)frames;
    if (clip->is_published) {
        for (size_t channel = 0; channel < clip->info.channels; channel++)
            memset(plane_of(clip, channel) + frames, 0, (clip->plane_frames - frames) * sizeof(int16_t));
        return;
    }
    for (size_t channel = 1; channel < clip->info.channels; channel++)
        memmove(clip->samples.planes + channel * frames, plane_of(clip, channel), frames * sizeof(int16_t));
    clip->plane_frames = (uint32_t)frames;
    int16_t *smaller = allocate_planes(context, clip, clip->samples.planes);
    clip->samples.planes = smaller ? smaller : clip->samples.planes;
}

static void finish(const tocsin_context *context, tocsin_clip *clip, size_t frames, tocsin_clip_state state) {
    if (frames < clip->plane_frames)
        shorten(context, clip, frames);
    tocsin_free(context, clip->piece);
    clip->piece = NULL;
    clip->state = state;
    TOCSIN_STORE(&clip->samples.decoded_frames, clip->plane_frames);
}

void tocsin_clip_decode_piece(const tocsin_context *context, tocsin_clip **decoding, tocsin_decoder *decoder) {
    tocsin_clip *clip = *decoding;
    TOCSIN_ASSERT(clip->state == TOCSIN_CLIP_DECODING);
    float *planes[TOCSIN_MAX_FILE_CHANNELS] = {NULL};
    for (size_t channel = 0; channel < clip->info.channels; channel++)
        planes[channel] = clip->piece + channel * PIECE_FRAMES;
    const size_t done = (size_t)TOCSIN_LOAD(&clip->samples.decoded_frames);
    const size_t count = tocsin_decoder_read(decoder, planes, TOCSIN_MIN(clip->plane_frames - done, PIECE_FRAMES));
    /* A decoder may make up samples for a read that failed, so none of that piece is kept. */
    const tocsin_failure *damage = tocsin_decoder_damage(decoder);
    const bool is_unread = damage && (damage->result == TOCSIN_ERROR_IO || damage->result == TOCSIN_ERROR_MEMORY);
    const int halvings = halvings_for(clip, planes, count);
    if (is_unread || (halvings && !rescale(context, decoding, halvings, done))) {
        finish(context, clip, done, TOCSIN_CLIP_ABANDONED);
        return;
    }
    clip = *decoding;
    for (size_t channel = 0; channel < clip->info.channels; channel++)
        store(planes[channel], clip->samples.scale, plane_of(clip, channel) + done, count);
    if (count && done + count < clip->plane_frames)
        TOCSIN_STORE(&clip->samples.decoded_frames, (int64_t)(done + count));
    else
        finish(context, clip, done + count, damage ? TOCSIN_CLIP_DAMAGED : TOCSIN_CLIP_WHOLE);
}

tocsin_clip *tocsin_clip_latest(tocsin_clip *clip) {
    while (rescaled_of(clip))
        clip = rescaled_of(clip);
    return clip;
}

size_t tocsin_clip_bytes_for(int64_t frames, uint32_t channels) {
    return sizeof(tocsin_clip) + (size_t)frames * channels * sizeof(int16_t);
}

size_t tocsin_clip_bytes(const tocsin_clip *clip) {
    return tocsin_clip_bytes_for(clip->plane_frames, clip->info.channels);
}

void tocsin_clip_attach(const tocsin_clip *clip, tocsin_sample_source *source) {
    source->scale = clip->samples.scale;
    source->samples = clip->samples.planes + source->trimmed_frames;
    source->plane_frames = clip->plane_frames;
}

tocsin_clip *tocsin_clip_retain(tocsin_clip *clip) {
    TOCSIN_ADD(&clip->references, 1);
    return clip;
}

void tocsin_clip_release(const tocsin_context *context, tocsin_clip *clip, tocsin_link *dead) {
    if (!clip || TOCSIN_ADD(&clip->references, (size_t)-1) != 1)
        return;
    if (dead)
        tocsin_list_append(dead, &clip->dead);
    else
        destroy(context, clip);
}

void tocsin_clips_free(const tocsin_context *context, tocsin_link *clips) {
    TOCSIN_EACH (tocsin_clip, clip, dead, clips)
        destroy(context, clip);
    tocsin_list_init(clips);
}
