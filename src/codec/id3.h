/* ID3v2 tags, of versions 2.2 to 2.4. libmpg123 reads them only before MP3, and leaves out their chapters. */
#ifndef TOCSIN_CODEC_ID3_H
#define TOCSIN_CODEC_ID3_H

#include "codec/tags.h"

enum {
    TOCSIN_ID3_HEAD_BYTES = 10
};

/* The size of the whole tag that has this head, or this footer. */
uint64_t tocsin_id3_bytes(const uint8_t head[TOCSIN_ID3_HEAD_BYTES]);

/* Reads the named texts, comments and chapters of the tag at `offset`, if there is one, no further than `end`. */
void tocsin_id3_read(tocsin_tags *tags, tocsin_reader *reader, uint64_t offset, uint64_t end);

#endif
