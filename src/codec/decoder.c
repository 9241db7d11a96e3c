/* Does what is the same for every codec: bounds, speakers, clean samples and exact seeks. */
#include "codec/codec.h"

enum {
    MOST_RATE_HZ = 768000,
    MOST_CHANNELS = 255,
};

static tocsin_result settle_info(tocsin_decoder *decoder, tocsin_failure *failure) {
    tocsin_audio_info *info = &decoder->info;
    if (info->rate_hz < 1 || info->rate_hz > MOST_RATE_HZ)
        return tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT, "its rate is %u Hz, and the limits are 1 and %d",
                                  info->rate_hz, MOST_RATE_HZ);
    if (info->channels < 1 || info->channels > MOST_CHANNELS)
        return tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT, "it has %u channels, and the limits are 1 and %d",
                                  info->channels, MOST_CHANNELS);
    tocsin_tags_apply(decoder->tags, info);
    info->is_ambisonic = tocsin_speaker_map_make_ambix(&decoder->speakers, info->channels, decoder->ambisonics);
    if (!info->is_ambisonic)
        tocsin_speaker_map_make(&decoder->speakers, info->channels, decoder->speaker_mask);
    info->stored_mask = tocsin_speaker_map_stored_mask(&decoder->speakers);
    if (decoder->arena.failed)
        return tocsin_failure_memory(failure);
    info->loop_end_frame = TOCSIN_MIN(info->loop_end_frame, info->frames);
    if (info->loop_start_frame >= info->loop_end_frame)
        info->loop_start_frame = info->loop_end_frame = 0;
    return TOCSIN_OK;
}

tocsin_result tocsin_decoder_open(const tocsin_context *context, tocsin_reader *reader, tocsin_decoder **decoder,
                                  tocsin_failure *failure) {
    *decoder = NULL;
    tocsin_decoder *made = tocsin_allocate(context, 1, sizeof *made);
    if (!made) {
        tocsin_reader_close(reader);
        return tocsin_failure_memory(failure);
    }
    made->arena.context = tocsin_context_copy(context);
    made->view.reader = reader;
    tocsin_tags tags = {.arena = &made->arena, .damage = &made->damage};
    made->tags = &tags;
    tocsin_result result = tocsin_decoder_identify(made, failure);
    if (result == TOCSIN_OK)
        result = tocsin_decoder_open_codec(made, failure);
    if (result == TOCSIN_OK)
        result = settle_info(made, failure);
    made->tags = NULL;
    tocsin_tags_free(&tags);
    /* A library takes a failed read for the end or for damage, so what it made of the file cannot be trusted. */
    if (tocsin_reader_failure(reader)) {
        *failure = *tocsin_reader_failure(reader);
        result = failure->result;
    }
    if (result == TOCSIN_OK)
        *decoder = made;
    else
        tocsin_decoder_close(made);
    return result;
}

void tocsin_decoder_close(tocsin_decoder *decoder) {
    if (!decoder)
        return;
    const tocsin_context context = decoder->arena.context;
    tocsin_decoder_close_codec(decoder);
    tocsin_reader_close(decoder->view.reader);
    tocsin_free(&context, decoder);
}

const tocsin_audio_info *tocsin_decoder_info(const tocsin_decoder *decoder) {
    return &decoder->info;
}

uint32_t tocsin_decoder_channels(const tocsin_decoder *decoder) {
    return decoder->speakers.channels;
}

bool tocsin_decoder_seeks_exactly(const tocsin_decoder *decoder) {
    return !decoder->seeks_roughly && decoder->codec != &tocsin_mp3_codec;
}

const tocsin_failure *tocsin_decoder_damage(const tocsin_decoder *decoder) {
    const tocsin_failure *unread = tocsin_reader_failure(decoder->view.reader);
    return unread ? unread : decoder->damage.result == TOCSIN_OK ? NULL : &decoder->damage;
}

static tocsin_block next_block(tocsin_decoder *decoder, uint64_t frames) {
    frames = TOCSIN_MIN(frames, (uint64_t)(decoder->info.frames - decoder->position));
    if (frames == 0 || decoder->stopped)
        return (tocsin_block){0};
    const tocsin_block block =
        decoder->codec->decode(decoder, (size_t)TOCSIN_MIN(frames, TOCSIN_SCRATCH_SAMPLES / decoder->info.channels));
    decoder->position += (int64_t)block.frames;
    if (block.frames == 0) {
        decoder->stopped = true;
        TOCSIN_NOTE_DAMAGE(decoder, "it is damaged or cut short at frame %lld of %lld", (long long)decoder->position,
                           (long long)decoder->info.frames);
    }
    return block;
}

size_t tocsin_decoder_read(tocsin_decoder *decoder, float *const *planes, size_t frames) {
    for (size_t done = 0;;) {
        const tocsin_block block = next_block(decoder, frames - done);
        if (block.frames == 0)
            return done;
        if (!tocsin_speaker_map_apply(&decoder->speakers, &block, decoder->vorbis_order, planes, done))
            TOCSIN_NOTE_DAMAGE(decoder,
                               "it has samples that are not numbers or are far too loud, which play as silence");
        done += block.frames;
    }
}

bool tocsin_decoder_seek(tocsin_decoder *decoder, int64_t frame) {
    if (frame == decoder->position && !decoder->stopped)
        return true;
    decoder->stopped = true;
    if (frame < 0 || frame >= decoder->info.frames)
        return frame == decoder->info.frames;
    const int64_t landed = decoder->codec->seek(decoder, frame);
    if (landed < 0 || landed > frame) {
        TOCSIN_NOTE_DAMAGE(decoder, "it is damaged or cut short before frame %lld", (long long)frame);
        return false;
    }
    decoder->position = landed;
    decoder->stopped = false;
    while (next_block(decoder, (uint64_t)(frame - decoder->position)).frames) {
    }
    return !decoder->stopped;
}
