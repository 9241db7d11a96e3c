#include "codec/header.h"

#include "codec/decoder.h"

tocsin_result tocsin_header_read(const tocsin_context *context, const tocsin_file *file, tocsin_header *header,
                                 tocsin_failure *failure) {
    *header = (tocsin_header){0};
    tocsin_reader *reader = NULL;
    tocsin_decoder *decoder = NULL;
    tocsin_result result = tocsin_reader_open(file, &reader, failure);
    if (result != TOCSIN_OK || (result = tocsin_decoder_open(context, reader, &decoder, failure)) != TOCSIN_OK)
        return result;
    *header = tocsin_header_of(tocsin_decoder_info(decoder));
    header->channels = tocsin_decoder_channels(decoder);
    tocsin_decoder_close(decoder);
    return TOCSIN_OK;
}
