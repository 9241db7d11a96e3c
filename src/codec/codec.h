/* What the decoders share. */
#ifndef TOCSIN_CODEC_CODEC_H
#define TOCSIN_CODEC_CODEC_H

#include "base/memory.h"
#include "codec/decoder.h"
#include "codec/speakers.h"
#include "codec/tags.h"
#include "codec/view.h"

enum {
    TOCSIN_SCRATCH_SAMPLES = 4096
};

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

struct tocsin_decoder {
    const tocsin_codec *codec;
    void *state; /* the codec's own, zeroed */
    tocsin_arena arena;
    tocsin_view view;
    tocsin_audio_info info;       /* the loop is as the file has it, until the codec is open */
    tocsin_tags *tags;            /* while the file opens; NULL for a link of a chain whose tags do not count */
    bool is_declared;             /* a container named the codec, which so need not doubt it */
    bool seeks_roughly;           /* a seek leaves the samples after it slightly off */
    bool vorbis_order;            /* of the channels */
    uint32_t speaker_mask;        /* as WAV's; 0 for none */
    tocsin_ambisonics ambisonics; /* which goes over the mask */
    tocsin_speaker_map speakers;
    int64_t likely_frames;   /* by the container, for a stream that does not state its own length */
    int64_t counted_samples; /* decoded only to learn a length */
    int64_t position;
    bool stopped; /* until the next seek */
    tocsin_failure damage;
    float scratch[TOCSIN_SCRATCH_SAMPLES];
};

/* Keeps the first damage found. */
#define TOCSIN_NOTE_DAMAGE(decoder, ...)                                                                               \
    ((void)((decoder)->damage.result || tocsin_failure_set(&(decoder)->damage, TOCSIN_ERROR_DATA, __VA_ARGS__)))

/* Picks the codec, narrows the view to what that should see, and reads what the container says of loops and cues. */
tocsin_result tocsin_decoder_identify(tocsin_decoder *decoder, tocsin_failure *failure);
/* The same, from a walk that has just begun. */
tocsin_result tocsin_wav_prepare(tocsin_decoder *decoder, tocsin_riff *riff, tocsin_failure *failure);
tocsin_result tocsin_aiff_prepare(tocsin_decoder *decoder, tocsin_riff *riff, tocsin_failure *failure);

/* Makes the codec's state, and opens the view with it. */
tocsin_result tocsin_decoder_open_codec(tocsin_decoder *decoder, tocsin_failure *failure);
/* Frees all that the decoder holds but its reader, however far it had opened. */
void tocsin_decoder_close_codec(tocsin_decoder *decoder);

/* Each reads the cues, the loop and any ID3 chunk, from a walk that has just begun. */
tocsin_result tocsin_wav_read_marks(tocsin_decoder *decoder, tocsin_riff riff, tocsin_failure *failure);
tocsin_result tocsin_aiff_read_marks(tocsin_decoder *decoder, tocsin_riff riff, tocsin_failure *failure);

/* Reads the comments, the cue sheet, the speaker mask, and the cues and loop of any chunks that were kept. */
tocsin_result tocsin_flac_read_metadata(tocsin_decoder *decoder, tocsin_failure *failure);

/* Reads the comments and the order of the channels, and notes a gap after them: libsndfile gives none of these. */
void tocsin_opus_read_headers(tocsin_decoder *decoder);

/* The stream to play, of those that begin together in an Ogg file. */
typedef struct tocsin_ogg_stream {
    const tocsin_codec *codec; /* NULL if none of them is Vorbis, Opus or FLAC */
    uint64_t offset;           /* of its first page */
    bool is_flac;
    bool has_company; /* such as a picture, an index or other sound */
} tocsin_ogg_stream;

/* Of the streams whose first pages begin at `offset`, the first that this build can play. */
tocsin_ogg_stream tocsin_ogg_pick_stream(tocsin_reader *reader, uint64_t offset);
/* The chain's codec; or, if the build lacks the first stream's, that one, so that the error names it. */
const tocsin_codec *tocsin_ogg_pick_codec(tocsin_reader *reader, uint64_t offset);

/* Narrows the view of a link to one stream. */
tocsin_result tocsin_ogg_demux(tocsin_decoder *decoder, const tocsin_ogg_stream *stream, tocsin_failure *failure);

#endif
