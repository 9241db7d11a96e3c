/* Picks the stream to play in an Ogg file. It does without libogg, so that a build with no Ogg codec can say which
 * library is wanted. */
#include "codec/codec.h"

#include <string.h>

enum {
    OGG_HEAD_BYTES = 27, /* the last counts the sizes, a byte each, that come before the first packet */
    OGG_BEGINS_STREAM = 2,
    MOST_OGG_STREAMS = 256,
    SIGNATURE_BYTES = 13,
};

static tocsin_ogg_stream identify_packet(const uint8_t *packet) {
    if (memcmp(packet, "\x01vorbis", 7) == 0)
        return (tocsin_ogg_stream){.codec = &tocsin_vorbis_codec};
    if (memcmp(packet, "OpusHead", 8) == 0)
        return (tocsin_ogg_stream){.codec = &tocsin_sndfile_codec};
    if (packet[0] == 0x7F && memcmp(packet + 1, "FLAC", 4) == 0 && memcmp(packet + 9, "fLaC", 4) == 0)
        return (tocsin_ogg_stream){.codec = &tocsin_sndfile_codec, .is_flac = true};
    return (tocsin_ogg_stream){0};
}

tocsin_ogg_stream tocsin_ogg_pick_stream(tocsin_reader *reader, uint64_t offset) {
    tocsin_ogg_stream picked = {0};
    size_t streams = 0;
    /* Every stream's first page comes before any other page. */
    for (; streams < MOST_OGG_STREAMS; streams++) {
        uint8_t page[OGG_HEAD_BYTES + UINT8_MAX + SIGNATURE_BYTES] = {0};
        tocsin_reader_read(reader, offset, page, sizeof page);
        if (memcmp(page, "OggS", 4) != 0 || !(page[5] & OGG_BEGINS_STREAM))
            break;
        const uint8_t *sizes = page + OGG_HEAD_BYTES, *packet = sizes + sizes[-1];
        const tocsin_ogg_stream stream = identify_packet(packet);
        if (stream.codec && !(picked.codec && picked.codec->open)) {
            picked = stream;
            picked.offset = offset;
        }
        offset += (uint64_t)(packet - page);
        while (sizes < packet)
            offset += *sizes++;
    }
    picked.has_company = streams > 1;
    return picked;
}
