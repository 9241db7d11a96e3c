#include "engine/clip.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/random.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    PIECE_FRAMES = 4096
};

static int compare_cues(const void *first, const void *second) {
    const tocsin_cue *a = first, *b = second;
    return a->frame != b->frame ? (a->frame > b->frame) - (a->frame < b->frame) : (a->id > b->id) - (a->id < b->id);
}

bool tocsin_cues_merge(const tocsin_context *context, const tocsin_audio_info *info, const tocsin_written_cue *written,
                       size_t written_count, tocsin_cue **cues, size_t *count) {
    const size_t most = info->cue_count + written_count;
    *cues = NULL;
    *count = 0;
    if (!most)
        return true;
    size_t bytes = most * sizeof **cues;
    for (size_t i = 0; i < most; i++)
        bytes += strlen(i < written_count ? written[i].label : info->cues[i - written_count].label) + 1;
    tocsin_map written_ids = {0};
    tocsin_cue *merged =
        tocsin_map_reserve(context, &written_ids, written_count) ? tocsin_allocate(context, 1, bytes) : NULL;
    for (size_t i = 0; merged && i < written_count; i++) {
        tocsin_map_put_id(context, &written_ids, written[i].id, written);
        merged[(*count)++] =
            (tocsin_cue){written[i].id, tocsin_file_time_frames(written[i].at, info->rate_hz, 0),
                         tocsin_file_time_frames(written[i].length, info->rate_hz, 0), written[i].label};
    }
    for (size_t i = 0; merged && i < info->cue_count; i++)
        if (!tocsin_map_get_id(&written_ids, info->cues[i].id))
            merged[(*count)++] = info->cues[i];
    tocsin_map_free(context, &written_ids);
    if (!merged)
        return false;
    char *labels = (char *)(merged + most);
    for (size_t i = 0; i < *count; i++) {
        const size_t label_bytes = strlen(merged[i].label) + 1;
        merged[i].label = memcpy(labels, merged[i].label, label_bytes);
        labels += label_bytes;
    }
    qsort(merged, *count, sizeof *merged, compare_cues);
    *cues = merged;
    return true;
}

void tocsin_cut_apply(const tocsin_cut *cut, const tocsin_audio_info *info, tocsin_sample_source *source) {
    const tocsin_cut_frames frames = tocsin_cut_in_file(cut, info);
    source->rate_hz = info->rate_hz;
    source->channels = info->channels;
    source->trimmed_frames = frames.start;
    source->extent = (tocsin_extent){frames.end - frames.start, 0, 0};
    if (!cut->looping)
        return;
    source->extent.loop_start_frame = frames.loop_start - frames.start;
    source->extent.loop_end_frame = frames.loop_end - frames.start;
}

/* Makes room for samples past full scale, which lossy and float files have, by halving all that came before. */
static void fit_peak(tocsin_clip *clip, float *const *planes, size_t frames, size_t done_frames) {
    for (size_t channel = 0; channel < clip->info.channels; channel++) {
        for (;;) {
            const float most = clip->scale * 32768;
            int over = 0;
            for (size_t i = 0; i < frames; i++)
                over |= fabsf(planes[channel][i]) > most;
            if (!over)
                break;
            clip->scale *= 2;
            for (size_t plane = 0; plane < clip->info.channels; plane++) {
                int16_t *samples = clip->samples + plane * (size_t)clip->info.frames;
                for (size_t i = 0; i < done_frames; i++)
                    samples[i] = (int16_t)(samples[i] / 2 + samples[i] % 2);
            }
        }
    }
}

static void store(const float *in, float scale, int16_t *out, size_t frames) {
    const float factor = 1 / scale;
    for (size_t i = 0; i < frames; i++) {
        const float sample = in[i] * factor;
        const int32_t rounded = (int32_t)(sample + copysignf(0.5F, sample));
        out[i] = (int16_t)TOCSIN_MIN(rounded, INT16_MAX);
    }
}

/* A damaged file has run out early: its planes close up. */
static void shorten(const tocsin_context *context, tocsin_clip *clip, size_t frames) {
    for (size_t channel = 1; channel < clip->info.channels; channel++)
        memmove(clip->samples + channel * frames, clip->samples + channel * (size_t)clip->info.frames,
                frames * sizeof *clip->samples);
    int16_t *smaller = tocsin_reallocate(context, clip->samples, frames * clip->info.channels + 1, sizeof *smaller);
    clip->samples = smaller ? smaller : clip->samples;
    clip->info.frames = (int64_t)frames;
}

tocsin_result tocsin_clip_decode(const tocsin_context *context, tocsin_decoder *decoder, tocsin_clip *clip,
                                 bool (*carry_on)(void *user), void *user) {
    const tocsin_audio_info *info = tocsin_decoder_info(decoder);
    const size_t channels = tocsin_decoder_channels(decoder), frames = (size_t)info->frames;
    clip->info = *info;
    clip->info.channels = (uint32_t)channels;
    clip->scale = 1.0F / 32768;
    clip->samples = tocsin_reallocate(context, NULL, frames * channels + 1, sizeof *clip->samples);
    float *piece = tocsin_reallocate(context, NULL, PIECE_FRAMES * channels, sizeof *piece);
    tocsin_cue *cues = NULL;
    bool going = clip->samples && piece && tocsin_cues_merge(context, info, NULL, 0, &cues, &clip->info.cue_count);
    float *planes[TOCSIN_MAX_FILE_CHANNELS] = {NULL};
    for (size_t channel = 0; going && channel < channels; channel++)
        planes[channel] = piece + channel * PIECE_FRAMES;
    size_t done = 0;
    for (size_t count = 1; going && count && done < frames; done += count, going = carry_on(user)) {
        count = tocsin_decoder_read(decoder, planes, TOCSIN_MIN(frames - done, PIECE_FRAMES));
        fit_peak(clip, planes, count, done);
        for (size_t channel = 0; channel < channels; channel++)
            store(planes[channel], clip->scale, clip->samples + channel * frames + done, count);
    }
    tocsin_free(context, piece);
    /* What a failed read left of the file must not stay in the cache. */
    const tocsin_failure *damage = tocsin_decoder_damage(decoder);
    const bool is_unread = damage && (damage->result == TOCSIN_ERROR_IO || damage->result == TOCSIN_ERROR_MEMORY);
    if (!going || is_unread) {
        tocsin_free(context, cues);
        tocsin_free(context, clip->samples);
        clip->samples = NULL;
        clip->info.cues = NULL;
        return is_unread ? damage->result : TOCSIN_ERROR_MEMORY;
    }
    clip->info.cues = cues;
    if (done < frames)
        shorten(context, clip, done);
    return TOCSIN_OK;
}
