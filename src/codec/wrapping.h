/* What taggers and packers put before and after an audio file of any format. `tags` takes in what the tags say, and
 * may be NULL where only a place is wanted. */
#ifndef TOCSIN_CODEC_WRAPPING_H
#define TOCSIN_CODEC_WRAPPING_H

#include "codec/tags.h"

/* Where the file itself begins, after ID3v2 tags and padding. */
uint64_t tocsin_wrapping_find_start(tocsin_reader *reader, tocsin_tags *tags);

/* Where it ends, before ID3, APE and Lyrics3 tags; at least `start`. */
uint64_t tocsin_wrapping_find_end(tocsin_reader *reader, uint64_t start, tocsin_tags *tags);

/* Reads the tags that follow a file whose own end is known to be `offset`. */
void tocsin_wrapping_read_rest(tocsin_reader *reader, uint64_t offset, tocsin_tags *tags);

#endif
