/* AIFF and AIFF-C files. As for WAV, the chunks are read here and libsndfile is shown only the samples. */
#include "codec/codec.h"
#include "codec/wrapping.h"
#include "files/bytes.h"

#include <string.h>

enum {
    COMMON_BYTES = 18,
    COMPRESSION_BYTES = 4, /* which AIFF-C adds to those, and then a name for it */
    SOUND_HEAD_BYTES = 8,
};

static uint8_t *put_chunk_head(uint8_t *at, const char id[4], uint64_t bytes) {
    return tocsin_put_integer(tocsin_put_tag(at, id), TOCSIN_MIN(bytes, UINT32_MAX), 4, true);
}

static void narrow_view(tocsin_view *view, const tocsin_riff *riff, const tocsin_chunk *common,
                        const tocsin_chunk *sound) {
    char form[4] = "";
    tocsin_reader_read(riff->reader, riff->start + TOCSIN_CHUNK_HEAD_BYTES, form, sizeof form);
    const bool names_encoding = memcmp(form, "AIFC", 4) == 0 && common->bytes >= COMMON_BYTES + COMPRESSION_BYTES;
    const size_t copied_bytes = COMMON_BYTES + (names_encoding ? COMPRESSION_BYTES : 0);
    const size_t common_bytes = copied_bytes + (names_encoding ? 2 : 0); /* an empty name */
    /* The sound begins with the count of bytes to pass over. */
    view->end = sound->offset + sound->bytes;
    view->start = TOCSIN_MIN(sound->offset + SOUND_HEAD_BYTES + tocsin_chunk_number(riff, sound, 0), view->end);
    view->head_bytes = TOCSIN_RIFF_HEAD_BYTES + 2 * TOCSIN_CHUNK_HEAD_BYTES + common_bytes + SOUND_HEAD_BYTES;
    uint8_t *at = put_chunk_head(view->head, "FORM", (uint64_t)tocsin_view_bytes(view) - TOCSIN_CHUNK_HEAD_BYTES);
    at = put_chunk_head(tocsin_put_tag(at, names_encoding ? "AIFC" : "AIFF"), "COMM", common_bytes);
    tocsin_reader_read(riff->reader, common->offset, at, copied_bytes);
    put_chunk_head(at + common_bytes, "SSND", SOUND_HEAD_BYTES + view->end - view->start);
}

tocsin_result tocsin_aiff_prepare(tocsin_decoder *decoder, tocsin_riff *riff, tocsin_failure *failure) {
    const tocsin_riff start = *riff;
    tocsin_chunk common = {0}, sound = {0};
    for (tocsin_chunk chunk; tocsin_riff_next(riff, &chunk);) {
        if (tocsin_chunk_is(&chunk, "COMM") && !common.offset)
            common = chunk;
        else if (chunk.holds_samples)
            sound = chunk;
        tocsin_chunk_note_damage(&chunk, &decoder->damage);
    }
    if (common.bytes < COMMON_BYTES || !sound.offset)
        return tocsin_failure_set(failure, TOCSIN_ERROR_DATA,
                                  "it is damaged or cut short: it has no whole \"%s\" chunk",
                                  common.bytes < COMMON_BYTES ? "COMM" : "SSND");
    decoder->codec = &tocsin_sndfile_codec;
    narrow_view(&decoder->view, riff, &common, &sound);
    tocsin_wrapping_read_rest(riff->reader, riff->next, decoder->tags);
    return tocsin_aiff_read_marks(decoder, start, failure);
}
