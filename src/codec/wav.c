/* WAV files. libsndfile loses cues, labels and loops, so the chunks are read here and it is shown only the samples. */
#include "codec/codec.h"
#include "files/bytes.h"

enum {
    TAG_MS_ADPCM = 2,
    TAG_IMA_ADPCM = 0x11,
    TAG_GSM = 0x31,
    TAG_MP2 = 0x50,
    TAG_MP3 = 0x55,
    LEAST_FORMAT_BYTES = 16,
    SAMPLER_HEAD_BYTES = 36,
    SAMPLER_LOOP_BYTES = 24,
};

static void read_loop(tocsin_audio_info *info, const tocsin_riff *riff, const tocsin_chunk *chunk) {
    if (chunk->bytes < SAMPLER_HEAD_BYTES + SAMPLER_LOOP_BYTES || tocsin_chunk_number(riff, chunk, 28) == 0)
        return;
    info->loop_start_frame = tocsin_chunk_number(riff, chunk, SAMPLER_HEAD_BYTES + 8);
    info->loop_end_frame = (int64_t)tocsin_chunk_number(riff, chunk, SAMPLER_HEAD_BYTES + 12) + 1;
}

static void narrow_view(tocsin_decoder *decoder, const tocsin_riff *riff, const tocsin_chunk *format,
                        const tocsin_chunk *data) {
    tocsin_view *view = &decoder->view;
    view->start = data->offset;
    view->end = data->offset + data->bytes;
    tocsin_wav_layout layout = {.big_endian = riff->big_endian, .data_bytes = data->bytes};
    const size_t format_bytes = (size_t)TOCSIN_MIN(format->bytes, sizeof layout.format);
    tocsin_reader_read(riff->reader, format->offset, layout.format, format_bytes);
    layout.format_bytes = format_bytes + format_bytes % 2;
    const uint64_t tag = tocsin_get_integer(layout.format, 2, riff->big_endian);
    if (tag == TAG_MP2 || tag == TAG_MP3) {
        decoder->codec = &tocsin_mp3_codec;
        return;
    }
    if (tag == TAG_MS_ADPCM || tag == TAG_IMA_ADPCM || tag == TAG_GSM) {
        decoder->padding_frames = (int64_t)tocsin_get_integer(layout.format + 18, 2, riff->big_endian);
        /* libsndfile would make up the rest of a block that was cut. */
        const uint64_t block_bytes = tocsin_get_integer(layout.format + 12, 2, riff->big_endian);
        if (data->missing_bytes && block_bytes)
            layout.data_bytes -= data->bytes % block_bytes;
        view->end = data->offset + layout.data_bytes;
    }
    decoder->codec = &tocsin_sndfile_codec;
    view->head_bytes = tocsin_wav_put_head(&layout, view->head);
}

tocsin_result tocsin_wav_prepare(tocsin_decoder *decoder, tocsin_riff *riff, tocsin_failure *failure) {
    const tocsin_riff start = *riff;
    tocsin_chunk format = {0}, data = {0};
    for (tocsin_chunk chunk; tocsin_riff_next(riff, &chunk);) {
        if (tocsin_chunk_is(&chunk, "fmt ") && !format.offset)
            format = chunk;
        else if (tocsin_chunk_is(&chunk, "data") && !data.offset)
            data = chunk;
        else if (tocsin_chunk_is(&chunk, "fact"))
            decoder->unpadded_frames = tocsin_chunk_number(riff, &chunk, 0);
        else if (tocsin_chunk_is(&chunk, "smpl"))
            read_loop(&decoder->info, riff, &chunk);
        if (chunk.missing_bytes)
            TOCSIN_NOTE_DAMAGE(decoder, "it is cut short: its \"%.4s\" chunk lacks %llu bytes", chunk.id,
                               (unsigned long long)chunk.missing_bytes);
    }
    if (format.bytes < LEAST_FORMAT_BYTES || !data.offset)
        return tocsin_failure_set(failure, TOCSIN_ERROR_DATA,
                                  "it is damaged or cut short: it has no whole \"%s\" chunk",
                                  format.bytes < LEAST_FORMAT_BYTES ? "fmt " : "data");
    narrow_view(decoder, riff, &format, &data);
    return tocsin_wav_read_cues(decoder, start, failure);
}
