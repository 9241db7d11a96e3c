/* Checks the codebooks of a Vorbis stream, from the bytes that libvorbisfile is about to be given.
 *
 * libvorbis 1.3.7 trusts them too far. It builds them on the stack at any size, never returns from one of no
 * dimensions, and after refusing a bad tree goes on with empty books and divides by zero. A stream that begins
 * after the books is a failure too, so the library reads no headers but those checked. */
#ifndef TOCSIN_CODEC_CODEBOOKS_H
#define TOCSIN_CODEC_CODEBOOKS_H

#include "codec/decoder.h"

#include <ogg/ogg.h>

typedef struct tocsin_codebook_check {
    ogg_sync_state sync;
    ogg_stream_state stream;
    bool awaits_books;      /* `stream` has begun as Vorbis */
    int64_t offset;         /* of the next byte to come out of `sync` */
    int64_t books_offset;   /* of their last page; -1 until then */
    tocsin_failure failure; /* the first */
} tocsin_codebook_check;

void tocsin_codebook_check_begin(tocsin_codebook_check *check);
void tocsin_codebook_check_end(tocsin_codebook_check *check);

/* False once there is a failure: then the library must not see these bytes. */
bool tocsin_codebook_check_read(tocsin_codebook_check *check, const void *data, size_t bytes);
/* The next bytes come from `offset`. */
void tocsin_codebook_check_seek(tocsin_codebook_check *check, int64_t offset);

#endif
