/* What the decoders share. */
#ifndef TOCSIN_CODEC_CODEC_H
#define TOCSIN_CODEC_CODEC_H

#include "base/memory.h"
#include "codec/decoder.h"
#include "codec/riff.h"

enum {
    TOCSIN_SCRATCH_SAMPLES = 4096
};

/* Decoded frames, where the library left them. One of the two pointers is set. */
typedef struct tocsin_block {
    size_t frames;
    const float *interleaved;
    float *const *planes;
} tocsin_block;

/* A codec whose library this build lacks has only the two names. */
typedef struct tocsin_codec {
    const char *formats, *library;
    /* Sets the rate, the channels and, unless an earlier open gave them, the frames. `close` is called even if it
     * fails. */
    tocsin_result (*open)(tocsin_decoder *decoder, tocsin_failure *failure);
    /* At most `frames`, which fit in the scratch; none at the end of what is good. */
    tocsin_block (*decode)(tocsin_decoder *decoder, size_t frames);
    /* Goes to `frame`, or to one before it from which to decode. Returns where, or -1. */
    int64_t (*seek)(tocsin_decoder *decoder, int64_t frame);
    void (*close)(tocsin_decoder *decoder);
    size_t state_bytes;
} tocsin_codec;

extern const tocsin_codec tocsin_chain_codec, tocsin_sndfile_codec, tocsin_vorbis_codec, tocsin_mp3_codec;

/* The bytes that a library is shown: `head`, then the reader's from `start` to `end`. */
typedef struct tocsin_view {
    tocsin_reader *reader;
    uint8_t head[TOCSIN_WAV_HEAD_BYTES];
    size_t head_bytes;
    uint64_t start, end;
    int64_t position;
} tocsin_view;

int64_t tocsin_view_bytes(const tocsin_view *view);
/* These two are as POSIX's read and lseek. */
int64_t tocsin_view_read(tocsin_view *view, void *data, size_t bytes);
int64_t tocsin_view_seek(tocsin_view *view, int64_t offset, int whence);

struct tocsin_decoder {
    const tocsin_codec *codec;
    void *state; /* the codec's own, zeroed */
    tocsin_arena arena;
    tocsin_view view;
    tocsin_audio_info info; /* the loop is as the file has it, until the codec is open */
    bool vorbis_order;      /* of the channels */
    /* A length that the container gives, which counts if it is less than `padding_frames` short of the codec's. */
    int64_t unpadded_frames, padding_frames;
    int64_t counted_samples; /* decoded only to learn a length */
    int64_t position;
    bool stopped; /* until the next seek */
    tocsin_failure damage;
    float scratch[TOCSIN_SCRATCH_SAMPLES];
};

/* Keeps the first damage found. */
#define TOCSIN_NOTE_DAMAGE(decoder, ...)                                                                               \
    ((void)((decoder)->damage.result || tocsin_failure_set(&(decoder)->damage, TOCSIN_ERROR_DATA, __VA_ARGS__)))

/* Makes the codec's state, and opens the view with it. */
tocsin_result tocsin_decoder_open_codec(tocsin_decoder *decoder, tocsin_failure *failure);

/* Reads a WAV file's cues and loop, picks its codec, and narrows the view to its format and samples. */
tocsin_result tocsin_wav_prepare(tocsin_decoder *decoder, tocsin_riff *riff, tocsin_failure *failure);

/* Reads the cues, with their labels and lengths, from a walk that has just begun. */
tocsin_result tocsin_wav_read_cues(tocsin_decoder *decoder, tocsin_riff riff, tocsin_failure *failure);

/* The codec for the Ogg stream whose first page is at `offset`. */
const tocsin_codec *tocsin_ogg_pick_codec(tocsin_reader *reader, uint64_t offset);

/* Applies one `KEY=value` comment, once the rate is known. `*length_frames` starts at 0 and carries LOOPLENGTH. */
void tocsin_ogg_read_comment(tocsin_decoder *decoder, const char *comment, size_t bytes, int64_t *length_frames);

/* Reads the loop and the order of the channels, and notes a gap after them: libsndfile gives none of these. */
void tocsin_opus_read_comments(tocsin_decoder *decoder);

#endif
