/* Opens and closes a codec, for a whole file or for one link of a chain. */
#include "codec/codec.h"

tocsin_result tocsin_decoder_open_codec(tocsin_decoder *decoder, tocsin_failure *failure) {
    const tocsin_codec *codec = decoder->codec;
    if (!codec->open)
        return tocsin_failure_set(failure, TOCSIN_ERROR_UNSUPPORTED, "%s needs %s, which this build lacks",
                                  codec->formats, codec->library);
    decoder->state = tocsin_allocate(&decoder->arena.context, 1, codec->state_bytes);
    return decoder->state ? codec->open(decoder, failure) : tocsin_failure_memory(failure);
}

void tocsin_decoder_close_codec(tocsin_decoder *decoder) {
    if (decoder->state)
        decoder->codec->close(decoder);
    tocsin_free(&decoder->arena.context, decoder->state);
    tocsin_free(&decoder->arena.context, decoder->view.pieces);
    tocsin_arena_free(&decoder->arena);
    decoder->state = NULL;
    decoder->view.pieces = NULL;
}
