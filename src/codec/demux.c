/* Takes one stream out of a link of an Ogg file. libsndfile knows only Opus that comes first, and FLAC only outside
 * Ogg, where it is just what its packets are when laid end to end. */
#include "codec/codec.h"

#if defined(TOCSIN_HAVE_SNDFILE) || defined(TOCSIN_HAVE_VORBIS)

#include "codec/pages.h"

enum {
    FLAC_MAPPING_BYTES = 9, /* in the first packet, before FLAC's own signature */
};

typedef TOCSIN_ARRAY(tocsin_view_piece) piece_list;

static bool add_piece(const tocsin_context *context, piece_list *pieces, uint64_t start, uint64_t end) {
    const uint64_t before = pieces->count ? pieces->items[pieces->count - 1].total_bytes : 0;
    return TOCSIN_PUSH(context, *pieces, (tocsin_view_piece){start, before + end - start});
}

/* False with no memory. */
static bool gather(tocsin_decoder *decoder, const tocsin_ogg_stream *stream, tocsin_pages *pages, piece_list *pieces) {
    int serial = 0;
    for (long next_page = 0; tocsin_pages_next(pages);) {
        const ogg_page *page = &pages->page;
        const bool is_first = pieces->count == 0;
        if (is_first && pages->start != stream->offset)
            break;
        if (is_first)
            serial = ogg_page_serialno(page);
        else if (ogg_page_serialno(page) != serial)
            continue;
        else if (ogg_page_pageno(page) != next_page)
            break;
        next_page = ogg_page_pageno(page) + 1;
        const uint64_t skipped = stream->is_flac ? (uint64_t)page->header_len + (is_first ? FLAC_MAPPING_BYTES : 0) : 0;
        if (!add_piece(&decoder->arena.context, pieces, TOCSIN_MIN(pages->start + skipped, pages->end), pages->end))
            return false;
        if (stream->is_flac && ogg_page_granulepos(page) > 0)
            decoder->likely_frames = ogg_page_granulepos(page);
        if (ogg_page_eos(page))
            return true;
    }
    TOCSIN_NOTE_DAMAGE(decoder, "it is damaged or cut short: a page is missing, and its sound ends there");
    return true;
}

tocsin_result tocsin_ogg_demux(tocsin_decoder *decoder, const tocsin_ogg_stream *stream, tocsin_failure *failure) {
    piece_list pieces = {0};
    tocsin_pages pages;
    tocsin_pages_begin(&pages, &decoder->view, stream->offset);
    const bool granted = gather(decoder, stream, &pages, &pieces);
    tocsin_pages_end(&pages);
    decoder->view.start = stream->offset;
    decoder->view.pieces = pieces.items;
    decoder->view.piece_count = pieces.count;
    if (!granted)
        return tocsin_failure_memory(failure);
    /* Otherwise the codec would be given some other stream. */
    return pieces.count ? TOCSIN_OK
                        : tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "the first page of its sound is damaged");
}

#endif
