/* The pages of an Ogg file, and the links of a chain that they make. */
#ifndef TOCSIN_CODEC_PAGES_H
#define TOCSIN_CODEC_PAGES_H

#include "codec/codec.h"

#include <ogg/ogg.h>

enum {
    TOCSIN_MOST_OGG_LINKS = 1000,
    TOCSIN_OGG_TAIL_BYTES = 128 << 10, /* as far back from the end as libvorbisfile may look */
};

/* A walk over the whole pages of a view. Offsets are the reader's. */
typedef struct tocsin_pages {
    const tocsin_view *view;
    ogg_sync_state sync;
    uint64_t unread;     /* the next byte to give libogg */
    uint64_t start, end; /* of `page` */
    ogg_page page;
} tocsin_pages;

void tocsin_pages_begin(tocsin_pages *pages, const tocsin_view *view, uint64_t offset);
/* False at the end of the view, after a failed read, or when there is no memory. */
bool tocsin_pages_next(tocsin_pages *pages);
void tocsin_pages_end(tocsin_pages *pages);

/* What the pages from some offset to the end of a view show. */
typedef struct tocsin_ogg_stretch {
    uint64_t end;     /* of the last; 0 if there is none */
    int serial;       /* of the last */
    bool ends_stream; /* the last does */
    bool begins_link; /* one of them begins a link that is not the view's first */
} tocsin_ogg_stretch;

tocsin_ogg_stretch tocsin_ogg_scan(const tocsin_view *view, uint64_t offset);
/* Scans at least TOCSIN_OGG_TAIL_BYTES before the last page's end, or the whole of a shorter view. */
tocsin_ogg_stretch tocsin_ogg_scan_tail(const tocsin_view *view);
/* Whether a whole page of that stream is the very first thing in the view. */
bool tocsin_ogg_begins_with(const tocsin_view *view, int serial);

/* Streams that begin together. The frames are the caller's to fill in. */
typedef struct tocsin_ogg_link {
    uint64_t start, end;
    int64_t first_frame, end_frame;
    bool lacks_pages;
} tocsin_ogg_link;

/* Reads the whole view, to fill `links`, which has room for TOCSIN_MOST_OGG_LINKS. A link of one stream ends where a
 * page of its audio is missing, and one that has lost its first page is the last. Returns how many there are, or one
 * more than the limit. */
size_t tocsin_ogg_find_links(const tocsin_view *view, tocsin_ogg_link *links);

#endif
