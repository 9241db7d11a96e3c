#include "codec/codec.h"

#if defined(TOCSIN_HAVE_SNDFILE) || defined(TOCSIN_HAVE_VORBIS)

#include "codec/pages.h"

enum {
    STEP_BYTES = 8192
};

void tocsin_pages_begin(tocsin_pages *pages, const tocsin_view *view, uint64_t offset) {
    *pages = (tocsin_pages){.view = view, .unread = offset, .end = offset};
    ogg_sync_init(&pages->sync);
}

void tocsin_pages_end(tocsin_pages *pages) {
    ogg_sync_clear(&pages->sync);
}

static bool feed(tocsin_pages *pages) {
    const size_t bytes = (size_t)TOCSIN_MIN(pages->view->end - pages->unread, STEP_BYTES);
    char *buffer = bytes ? ogg_sync_buffer(&pages->sync, (long)bytes) : NULL;
    if (!buffer || tocsin_reader_read(pages->view->reader, pages->unread, buffer, bytes) < 0)
        return false;
    pages->unread += bytes;
    return ogg_sync_wrote(&pages->sync, (long)bytes) == 0;
}

bool tocsin_pages_next(tocsin_pages *pages) {
    long bytes = 0;
    while (bytes <= 0) {
        bytes = ogg_sync_pageseek(&pages->sync, &pages->page); /* less than 0 for bytes passed over */
        if (bytes == 0 && !feed(pages))
            return false;
        pages->start = pages->end;
        pages->end += (uint64_t)(bytes < 0 ? -bytes : bytes);
    }
    return true;
}

tocsin_ogg_stretch tocsin_ogg_scan(const tocsin_view *view, uint64_t offset) {
    tocsin_ogg_stretch stretch = {0};
    bool last_was_first = offset == view->start;
    tocsin_pages pages;
    for (tocsin_pages_begin(&pages, view, offset); tocsin_pages_next(&pages);) {
        stretch.end = pages.end;
        stretch.serial = ogg_page_serialno(&pages.page);
        stretch.ends_stream = ogg_page_eos(&pages.page);
        stretch.begins_link |= ogg_page_bos(&pages.page) && !last_was_first;
        last_was_first = ogg_page_bos(&pages.page);
    }
    tocsin_pages_end(&pages);
    return stretch;
}

tocsin_ogg_stretch tocsin_ogg_scan_tail(const tocsin_view *view) {
    for (uint64_t bytes = TOCSIN_OGG_TAIL_BYTES;; bytes *= 4) {
        const uint64_t offset = view->end - TOCSIN_MIN(bytes, view->end - view->start);
        const tocsin_ogg_stretch tail = tocsin_ogg_scan(view, offset);
        if (offset == view->start || tail.end >= offset + TOCSIN_OGG_TAIL_BYTES)
            return tail;
    }
}

bool tocsin_ogg_begins_with(const tocsin_view *view, int serial) {
    tocsin_pages pages;
    tocsin_pages_begin(&pages, view, view->start);
    const bool does =
        tocsin_pages_next(&pages) && pages.start == view->start && ogg_page_serialno(&pages.page) == serial;
    tocsin_pages_end(&pages);
    return does;
}

/* What has been seen of the latest link. */
typedef struct link_walk {
    size_t streams, ended;
    int serial; /* of the stream that began last */
    long next_page;
    bool has_audio, is_cut;
} link_walk;

static void add_page(tocsin_ogg_link *link, link_walk *walk, const tocsin_pages *pages) {
    const ogg_page *page = &pages->page;
    if (ogg_page_bos(page)) {
        walk->streams++;
        walk->serial = ogg_page_serialno(page);
    } else if (walk->streams == 1) {
        if (ogg_page_serialno(page) != walk->serial)
            return;
        const bool follows_gap = ogg_page_pageno(page) != walk->next_page;
        link->lacks_pages |= follows_gap;
        walk->is_cut |= follows_gap && walk->has_audio;
        walk->has_audio |= ogg_page_granulepos(page) > 0;
    }
    walk->next_page = ogg_page_pageno(page) + 1;
    walk->ended += ogg_page_eos(page) != 0;
    if (!walk->is_cut)
        link->end = pages->end;
}

size_t tocsin_ogg_find_links(const tocsin_view *view, tocsin_ogg_link *links) {
    size_t count = 0;
    link_walk walk = {0};
    bool last_was_first = false;
    tocsin_pages pages;
    for (tocsin_pages_begin(&pages, view, view->start); tocsin_pages_next(&pages);) {
        const bool is_first = ogg_page_bos(&pages.page), is_stray = !is_first && walk.ended >= walk.streams;
        if (is_stray || (is_first && !last_was_first)) {
            if (count && walk.ended < walk.streams)
                links[count - 1].lacks_pages = true;
            if (count++ == TOCSIN_MOST_OGG_LINKS)
                break;
            links[count - 1] = (tocsin_ogg_link){.start = pages.start};
            walk = (link_walk){0};
        }
        add_page(&links[count - 1], &walk, &pages);
        if (is_stray)
            break;
        last_was_first = is_first;
    }
    tocsin_pages_end(&pages);
    return count;
}

#endif
