/* Picks a codec, and does what is the same for all: bounds, channel order, clean samples and exact seeks. */
#include "base/text.h"
#include "codec/codec.h"
#include "files/bytes.h"

#include <string.h>

enum {
    MOST_RATE_HZ = 768000,
    MOST_CHANNELS = 255,
    ID3_HEAD_BYTES = 10,
    OGG_HEAD_BYTES = 27, /* the last counts the sizes, a byte each, that come before the first packet */
};

bool tocsin_is_audio_path(const char *path) {
    static const char *const extensions[] = {".wav",  ".ogg",  ".mp3",  ".flac", ".opus", ".aif", ".aiff",
                                             ".aifc", ".wave", ".rf64", ".bwf",  ".oga",  ".mp2"};
    for (size_t i = 0; i < TOCSIN_COUNT(extensions); i++)
        if (tocsin_name_ends(path, extensions[i]))
            return true;
    return false;
}

const tocsin_codec *tocsin_ogg_pick_codec(tocsin_reader *reader, uint64_t offset) {
    uint8_t head[OGG_HEAD_BYTES + UINT8_MAX + 8] = {0};
    tocsin_reader_read(reader, offset, head, sizeof head);
    const bool is_opus = memcmp(head + OGG_HEAD_BYTES + head[OGG_HEAD_BYTES - 1], "OpusHead", 8) == 0;
    return is_opus ? &tocsin_sndfile_codec : &tocsin_vorbis_codec;
}

static tocsin_result pick_codec(tocsin_decoder *decoder, tocsin_failure *failure) {
    tocsin_view *view = &decoder->view;
    if (view->end == 0)
        return tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "it is empty");
    tocsin_riff riff;
    if (tocsin_riff_begin(&riff, view->reader))
        return tocsin_wav_prepare(decoder, &riff, failure);
    uint8_t head[ID3_HEAD_BYTES] = {0};
    tocsin_reader_read(view->reader, 0, head, sizeof head);
    if (memcmp(head, "ID3", 3) == 0) {
        uint64_t tag_bytes = 0;
        for (size_t i = 6; i < ID3_HEAD_BYTES; i++)
            tag_bytes = tag_bytes << 7 | (head[i] & 0x7F);
        view->start = TOCSIN_MIN(ID3_HEAD_BYTES + tag_bytes, view->end);
        tocsin_reader_read(view->reader, view->start, head, sizeof head);
    }
    decoder->codec = &tocsin_sndfile_codec;
    if (memcmp(head, "OggS", 4) == 0) {
        const tocsin_codec *first = tocsin_ogg_pick_codec(view->reader, view->start);
        decoder->codec = first->open ? &tocsin_chain_codec : first;
    } else if (memcmp(head, "FORM", 4) == 0) {
        /* Its size counts from byte 8, and a last pad byte is often missing. */
        if (view->start + 8 + tocsin_get_u32(head + 4, true) > view->end + 1)
            TOCSIN_NOTE_DAMAGE(decoder, "it is cut short");
    } else if (memcmp(head, "fLaC", 4) != 0) {
        /* MP3 has no signature, and may follow junk. */
        decoder->codec = &tocsin_mp3_codec;
    }
    return TOCSIN_OK;
}

tocsin_result tocsin_decoder_open_codec(tocsin_decoder *decoder, tocsin_failure *failure) {
    const tocsin_codec *codec = decoder->codec;
    if (!codec->open)
        return tocsin_failure_set(failure, TOCSIN_ERROR_UNSUPPORTED, "%s needs %s, which this build lacks",
                                  codec->formats, codec->library);
    decoder->state = tocsin_arena_allocate(&decoder->arena, 1, codec->state_bytes);
    return decoder->state ? codec->open(decoder, failure) : tocsin_failure_memory(failure);
}

static tocsin_result settle_info(tocsin_decoder *decoder, tocsin_failure *failure) {
    tocsin_audio_info *info = &decoder->info;
    if (info->rate_hz < 1 || info->rate_hz > MOST_RATE_HZ)
        return tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT, "its rate is %u Hz, and the limits are 1 and %d",
                                  info->rate_hz, MOST_RATE_HZ);
    if (info->channels < 1 || info->channels > MOST_CHANNELS)
        return tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT, "it has %u channels, and the limits are 1 and %d",
                                  info->channels, MOST_CHANNELS);
    if (decoder->unpadded_frames < info->frames && decoder->unpadded_frames + decoder->padding_frames > info->frames)
        info->frames = decoder->unpadded_frames;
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
    made->view.end = tocsin_reader_bytes(reader);
    tocsin_result result = pick_codec(made, failure);
    if (result == TOCSIN_OK)
        result = tocsin_decoder_open_codec(made, failure);
    if (result == TOCSIN_OK)
        result = settle_info(made, failure);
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
    if (decoder->state)
        decoder->codec->close(decoder);
    tocsin_reader_close(decoder->view.reader);
    tocsin_arena_free(&decoder->arena);
    tocsin_free(&context, decoder);
}

const tocsin_audio_info *tocsin_decoder_info(const tocsin_decoder *decoder) {
    return &decoder->info;
}

uint32_t tocsin_decoder_channels(const tocsin_decoder *decoder) {
    return decoder->info.channels > TOCSIN_MAX_FILE_CHANNELS ? 2 : decoder->info.channels;
}

const tocsin_failure *tocsin_decoder_damage(const tocsin_decoder *decoder) {
    const tocsin_failure *unread = tocsin_reader_failure(decoder->view.reader);
    return unread ? unread : decoder->damage.result == TOCSIN_OK ? NULL : &decoder->damage;
}

/* Copies every `stride`th sample, with silence for one that is past 1024 or not a number, and says whether any was.
 * It tests the bits because compilers vectorise that, but not a comparison of floats that may trap. */
static inline bool copy_strided(float *restrict to, const float *restrict from, size_t stride, size_t frames) {
    const int32_t bits_of_1024 = 0x44800000;
    int32_t any_bad = 0;
    for (size_t i = 0; i < frames; i++) {
        int32_t bits = 0;
        memcpy(&bits, &from[i * stride], sizeof bits);
        const int32_t bad = -((bits & INT32_MAX) > bits_of_1024);
        any_bad |= bad;
        bits &= ~bad;
        memcpy(&to[i], &bits, sizeof bits);
    }
    return any_bad;
}

static void copy_channel(tocsin_decoder *decoder, const tocsin_block *block, size_t channel, float *to) {
    const size_t stride = block->planes ? 1 : decoder->info.channels;
    const float *from = block->planes ? block->planes[channel] : block->interleaved + channel;
    /* The usual strides are constants, so that each gets a loop of its own. */
    const bool bad = stride == 1   ? copy_strided(to, from, 1, block->frames)
                     : stride == 2 ? copy_strided(to, from, 2, block->frames)
                                   : copy_strided(to, from, stride, block->frames);
    if (bad)
        TOCSIN_NOTE_DAMAGE(decoder, "it has samples that are not numbers or are far too loud, which play as silence");
}

/* The mean of the odd-numbered channels goes left, and that of the others right. */
static void fold_down(tocsin_decoder *decoder, const tocsin_block *block, float *const *planes, size_t at) {
    const uint32_t channels = decoder->info.channels;
    float samples[TOCSIN_SCRATCH_SAMPLES / TOCSIN_MAX_FILE_CHANNELS];
    for (uint32_t side = 0; side < 2; side++) {
        float *sum = memset(planes[side] + at, 0, block->frames * sizeof *sum);
        const uint32_t count = (channels + 1 - side) / 2;
        for (uint32_t channel = side; channel < channels; channel += 2) {
            copy_channel(decoder, block, channel, samples);
            for (size_t i = 0; i < block->frames; i++)
                sum[i] += samples[i];
        }
        for (size_t i = 0; i < block->frames; i++)
            sum[i] /= (float)count;
    }
}

static void lay_out(tocsin_decoder *decoder, const tocsin_block *block, float *const *planes, size_t at) {
    static const uint8_t from_vorbis[TOCSIN_MAX_FILE_CHANNELS][TOCSIN_MAX_FILE_CHANNELS] = {{0},
                                                                                            {0, 1},
                                                                                            {0, 2, 1},
                                                                                            {0, 1, 2, 3},
                                                                                            {0, 2, 1, 3, 4},
                                                                                            {0, 2, 1, 5, 3, 4},
                                                                                            {0, 2, 1, 6, 5, 3, 4},
                                                                                            {0, 2, 1, 7, 5, 6, 3, 4}};
    const uint32_t channels = decoder->info.channels;
    if (channels > TOCSIN_MAX_FILE_CHANNELS) {
        fold_down(decoder, block, planes, at);
        return;
    }
    for (uint32_t i = 0; i < channels; i++)
        copy_channel(decoder, block, decoder->vorbis_order ? from_vorbis[channels - 1][i] : i, planes[i] + at);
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
        lay_out(decoder, &block, planes, done);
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
