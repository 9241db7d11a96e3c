/* WAV files. libsndfile loses cues, labels and loops, so the chunks are read here and it is shown only the samples. */
#include "codec/codec.h"
#include "codec/wrapping.h"
#include "files/bytes.h"

#include <string.h>

enum {
    TAG_PCM = 1,
    TAG_MS_ADPCM = 2,
    TAG_FLOAT = 3,
    TAG_IMA_ADPCM = 0x11,
    TAG_GSM = 0x31,
    TAG_MP2 = 0x50,
    TAG_MP3 = 0x55,
    TAG_VORBIS_FIRST = 0x674F,
    TAG_VORBIS_LAST = 0x6771,
    TAG_EXTENSIBLE = 0xFFFE,
};

/* Where the fields of `fmt ` are. */
enum {
    AT_TAG = 0,
    AT_CHANNELS = 2,
    AT_BLOCK_BYTES = 12,
    AT_EXTENSION_BYTES = 16,
    AT_BLOCK_FRAMES = 18,
    AT_SPEAKER_MASK = 20,
    AT_INNER_TAG = 24,
    LEAST_FORMAT_BYTES = 16,
    LEAST_ADPCM_FORMAT_BYTES = 22,
    EXTENSIBLE_FORMAT_BYTES = 40,
};

static uint32_t get_field(const tocsin_wav_layout *layout, size_t at) {
    return (uint32_t)tocsin_get_integer(layout->format + at, 2, layout->big_endian);
}

static void set_field(tocsin_wav_layout *layout, size_t at, uint64_t value) {
    tocsin_put_integer(layout->format + at, value, 2, layout->big_endian);
}

/* FFmpeg makes any format extensible above 48 kHz, and libsndfile knows no compressed one in that form. The plain
 * form's own extension, if it is there at all, follows the extensible one. */
static void read_extensible(tocsin_decoder *decoder, tocsin_wav_layout *layout) {
    uint8_t *format = layout->format;
    decoder->speaker_mask = tocsin_get_u32(format + AT_SPEAKER_MASK, layout->big_endian);
    /* What follows the tag in the GUID of B-format, as in a file named .amb. */
    static const uint8_t b_format[] = {0x21, 0x07, 0xD3, 0x11, 0x86, 0x44, 0xC8, 0xC1, 0xCA, 0, 0, 0};
    if (memcmp(format + AT_INNER_TAG + 4, b_format, sizeof b_format) == 0)
        decoder->ambisonics = TOCSIN_AMBISONICS_FUMA;
    const uint32_t tag = tocsin_get_u32(format + AT_INNER_TAG, layout->big_endian);
    if (tag == TAG_PCM || tag == TAG_FLOAT || tag > UINT16_MAX)
        return;
    const size_t extension_bytes = layout->format_bytes - EXTENSIBLE_FORMAT_BYTES;
    set_field(layout, AT_TAG, tag);
    set_field(layout, AT_EXTENSION_BYTES, extension_bytes);
    memmove(format + AT_BLOCK_FRAMES, format + EXTENSIBLE_FORMAT_BYTES, extension_bytes);
    layout->format_bytes = AT_BLOCK_FRAMES + extension_bytes;
    memset(format + layout->format_bytes, 0, sizeof layout->format - layout->format_bytes);
}

/* How many frames the first `bytes` of a block hold. */
static uint64_t frames_in(const tocsin_wav_layout *layout, uint64_t bytes) {
    const uint64_t tag = get_field(layout, AT_TAG), channels = get_field(layout, AT_CHANNELS);
    if (tag == TAG_GSM)
        return bytes == get_field(layout, AT_BLOCK_BYTES) ? get_field(layout, AT_BLOCK_FRAMES) : 0;
    /* Each channel has a head of 7 bytes with two samples, and then the channels take turns by 4 bits. */
    if (tag == TAG_MS_ADPCM)
        return bytes < 7 * channels ? 0 : 2 + (bytes - 7 * channels) * 2 / channels;
    /* In IMA it has a head of 4 bytes with one, and they take turns by 4 bytes. */
    const uint64_t turn_bytes = 4 * channels, rest = bytes % turn_bytes;
    if (bytes < turn_bytes)
        return 0;
    return 1 + (bytes / turn_bytes - 1) * 8 + (rest + 4 > turn_bytes ? (rest + 4 - turn_bytes) * 2 : 0);
}

/* The last block may be short, or padded with sound that is not the source's. libsndfile drops a short one or makes up
 * its rest, so it is shown whole blocks, and the frames are counted here. */
static void measure_blocks(tocsin_decoder *decoder, tocsin_wav_layout *layout, uint64_t stated_frames) {
    const uint64_t block_bytes = get_field(layout, AT_BLOCK_BYTES);
    if (!block_bytes || !get_field(layout, AT_CHANNELS))
        return;
    if (!get_field(layout, AT_BLOCK_FRAMES)) {
        layout->format_bytes = TOCSIN_MAX(layout->format_bytes, LEAST_ADPCM_FORMAT_BYTES);
        set_field(layout, AT_EXTENSION_BYTES, layout->format_bytes - AT_BLOCK_FRAMES);
        set_field(layout, AT_BLOCK_FRAMES, frames_in(layout, block_bytes));
    }
    const uint64_t block_frames = get_field(layout, AT_BLOCK_FRAMES), rest_bytes = layout->data_bytes % block_bytes;
    const uint64_t rest_frames = TOCSIN_MIN(frames_in(layout, rest_bytes), block_frames);
    const uint64_t frames = layout->data_bytes / block_bytes * block_frames + rest_frames;
    const bool is_in_last_block =
        stated_frames < frames && stated_frames + (rest_frames ? rest_frames : block_frames) > frames;
    decoder->info.frames = (int64_t)(is_in_last_block ? stated_frames : frames);
    tocsin_view *view = &decoder->view;
    if (rest_frames)
        view->zero_bytes = (size_t)(block_bytes - rest_bytes);
    else
        view->end -= rest_bytes;
    layout->data_bytes = view->end - view->start + view->zero_bytes;
}

static void narrow_view(tocsin_decoder *decoder, const tocsin_riff *riff, const tocsin_chunk *format,
                        const tocsin_chunk *data, uint64_t stated_frames) {
    tocsin_view *view = &decoder->view;
    view->start = data->offset;
    view->end = data->offset + data->bytes;
    tocsin_wav_layout layout = {.big_endian = riff->big_endian, .data_bytes = data->bytes};
    const size_t format_bytes = (size_t)TOCSIN_MIN(format->bytes, sizeof layout.format);
    tocsin_reader_read(riff->reader, format->offset, layout.format, format_bytes);
    layout.format_bytes = format_bytes + format_bytes % 2;
    if (get_field(&layout, AT_TAG) == TAG_EXTENSIBLE && format_bytes >= EXTENSIBLE_FORMAT_BYTES)
        read_extensible(decoder, &layout);
    const uint32_t tag = get_field(&layout, AT_TAG);
    if (tag == TAG_MP2 || tag == TAG_MP3) {
        decoder->codec = &tocsin_mp3_codec;
        decoder->is_declared = true;
    } else if (tag >= TAG_VORBIS_FIRST && tag <= TAG_VORBIS_LAST) {
        decoder->codec = tocsin_ogg_pick_codec(riff->reader, view->start);
    } else {
        if (tag == TAG_MS_ADPCM || tag == TAG_IMA_ADPCM || tag == TAG_GSM)
            measure_blocks(decoder, &layout, stated_frames);
        decoder->codec = &tocsin_sndfile_codec;
        view->head_bytes = tocsin_wav_put_head(&layout, view->head);
    }
}

tocsin_result tocsin_wav_prepare(tocsin_decoder *decoder, tocsin_riff *riff, tocsin_failure *failure) {
    const tocsin_riff start = *riff;
    tocsin_chunk format = {0}, data = {0};
    uint64_t stated_frames = 0;
    for (tocsin_chunk chunk; tocsin_riff_next(riff, &chunk);) {
        if (tocsin_chunk_is(&chunk, "fmt ") && !format.offset)
            format = chunk;
        else if (chunk.holds_samples)
            data = chunk;
        else if (tocsin_chunk_is(&chunk, "fact"))
            stated_frames = tocsin_chunk_number(riff, &chunk, 0);
        tocsin_chunk_note_damage(&chunk, &decoder->damage);
    }
    if (format.bytes < LEAST_FORMAT_BYTES || !data.offset)
        return tocsin_failure_set(failure, TOCSIN_ERROR_DATA,
                                  "it is damaged or cut short: it has no whole \"%s\" chunk",
                                  format.bytes < LEAST_FORMAT_BYTES ? "fmt " : "data");
    narrow_view(decoder, riff, &format, &data, stated_frames);
    decoder->tags->ignores_chapters = true; /* a WAV's cues are those that can be edited */
    tocsin_wrapping_read_rest(riff->reader, riff->next, decoder->tags);
    return tocsin_wav_read_marks(decoder, start, failure);
}
