/* An Ogg file: a chain of links that play in turn, and nearly always just one.
 *
 * A codec is shown one link at a time. Given more, libsndfile plays only the first, and libvorbisfile recurses once for
 * each and leaks those before one that it cannot read. */
#include "codec/codec.h"

#if defined(TOCSIN_HAVE_SNDFILE) || defined(TOCSIN_HAVE_VORBIS)

#include "codec/pages.h"

#include <string.h>

enum {
    MOST_FRAMES_PER_BYTE = 4096 /* that Vorbis, Opus or ordinary FLAC can give; a length is only a claim */
};

typedef struct chain_state {
    tocsin_ogg_link *links;
    size_t link_count;
    bool may_hide_links;         /* only the ends of the file have been looked at */
    const tocsin_ogg_link *link; /* the one that `inner` has open, or NULL */
    tocsin_decoder inner;
} chain_state;

static void close_link(tocsin_decoder *decoder) {
    chain_state *chain = decoder->state;
    tocsin_decoder_close_codec(&chain->inner);
    chain->link = NULL;
}

static bool needs_demuxing(const tocsin_ogg_stream *stream) {
    return stream->is_flac || stream->has_company;
}

static tocsin_result open_link(tocsin_decoder *decoder, const tocsin_ogg_link *link, tocsin_failure *failure) {
    chain_state *chain = decoder->state;
    tocsin_decoder *inner = &chain->inner;
    close_link(decoder);
    const tocsin_ogg_stream stream = tocsin_ogg_pick_stream(decoder->view.reader, link->start);
    if (!stream.codec)
        return tocsin_failure_set(failure, TOCSIN_ERROR_DATA,
                                  "its pages begin with no whole Vorbis, Opus or FLAC header");
    *inner = (tocsin_decoder){.codec = stream.codec,
                              .tags = link == chain->links ? decoder->tags : NULL,
                              .arena.context = decoder->arena.context,
                              .view = {.reader = decoder->view.reader, .start = link->start, .end = link->end},
                              .info.frames = link->end_frame - link->first_frame,
                              .counted_samples = decoder->counted_samples};
    if ((needs_demuxing(&stream) && tocsin_ogg_demux(inner, &stream, failure) != TOCSIN_OK) ||
        tocsin_decoder_open_codec(inner, failure) != TOCSIN_OK)
        return failure->result;
    inner->info.frames = TOCSIN_MIN(inner->info.frames, tocsin_view_bytes(&inner->view) * MOST_FRAMES_PER_BYTE);
    decoder->counted_samples = inner->counted_samples;
    decoder->seeks_roughly |= inner->seeks_roughly;
    if (!decoder->info.channels) {
        decoder->info.rate_hz = inner->info.rate_hz;
        decoder->info.channels = inner->info.channels;
        decoder->speaker_mask = inner->speaker_mask;
        decoder->ambisonics = inner->ambisonics;
    }
    if (inner->info.rate_hz != decoder->info.rate_hz || inner->info.channels != decoder->info.channels)
        return tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "its rate or channels differ from the first stream's");
    decoder->vorbis_order = inner->vorbis_order;
    chain->link = link;
    return TOCSIN_OK;
}

/* Opens the link that has `frame`, which is in the file. */
static bool enter_link(tocsin_decoder *decoder, int64_t frame) {
    const chain_state *chain = decoder->state;
    if (chain->link && frame >= chain->link->first_frame && frame < chain->link->end_frame)
        return true;
    const tocsin_ogg_link *link = chain->links;
    while (frame >= link->end_frame)
        link++;
    /* The file may have been written over since it was measured. */
    tocsin_failure cause = {0};
    if (open_link(decoder, link, &cause) == TOCSIN_ERROR_MEMORY)
        decoder->damage = cause; /* over any other, so that what was read is not kept for the whole */
    return chain->link != NULL;
}

static void take_damage(tocsin_decoder *decoder) {
    const chain_state *chain = decoder->state;
    const tocsin_failure *damage = &chain->inner.damage;
    if (damage->result && chain->link_count > 1)
        TOCSIN_NOTE_DAMAGE(decoder, "in stream %zu of its chain, %s", (size_t)(chain->link - chain->links) + 1,
                           damage->message);
    else if (damage->result)
        TOCSIN_NOTE_DAMAGE(decoder, "%s", damage->message);
}

/* A long chain whose ends share a serial number passes for one link, until its audio ends far from the file's end. */
static void check_rest(tocsin_decoder *decoder) {
    chain_state *chain = decoder->state;
    const tocsin_view *view = &chain->inner.view;
    if (!chain->may_hide_links || tocsin_view_bytes(view) - view->position < TOCSIN_OGG_TAIL_BYTES / 2)
        return;
    chain->may_hide_links = false;
    if (tocsin_ogg_scan(&decoder->view, decoder->view.start).begins_link)
        TOCSIN_NOTE_DAMAGE(decoder, "it joins streams that share a serial number, so only a part plays: "
                                    "join them before encoding");
}

static tocsin_block decode(tocsin_decoder *decoder, size_t frames) {
    if (!enter_link(decoder, decoder->position))
        return (tocsin_block){0};
    chain_state *chain = decoder->state;
    tocsin_decoder *inner = &chain->inner;
    const int64_t end_frame = chain->link->end_frame;
    frames = (size_t)TOCSIN_MIN((int64_t)frames, end_frame - decoder->position);
    const tocsin_block block = inner->stopped ? (tocsin_block){0} : inner->codec->decode(inner, frames);
    inner->position += (int64_t)block.frames;
    inner->stopped = !block.frames;
    if (inner->stopped || inner->position == inner->info.frames)
        check_rest(decoder);
    take_damage(decoder);
    if (block.frames || end_frame == decoder->info.frames || tocsin_reader_failure(decoder->view.reader))
        return block;
    TOCSIN_NOTE_DAMAGE(decoder, "a stream of its chain ends early, so frames %lld to %lld are silent",
                       (long long)decoder->position, (long long)end_frame);
    return (tocsin_block){.frames = frames, .interleaved = memset(decoder->scratch, 0, sizeof decoder->scratch)};
}

static int64_t seek(tocsin_decoder *decoder, int64_t frame) {
    if (!enter_link(decoder, frame))
        return -1;
    chain_state *chain = decoder->state;
    tocsin_decoder *inner = &chain->inner;
    const int64_t first = chain->link->first_frame;
    inner->position = inner->codec->seek(inner, frame - first);
    inner->stopped = inner->position < 0 || inner->position > frame - first;
    return inner->stopped ? -1 : first + inner->position;
}

static tocsin_result find_links(tocsin_decoder *decoder, tocsin_failure *failure) {
    chain_state *chain = decoder->state;
    const tocsin_context *context = &decoder->arena.context;
    tocsin_free(context, chain->links);
    chain->links = tocsin_allocate(context, chain->may_hide_links ? 1 : TOCSIN_MOST_OGG_LINKS, sizeof *chain->links);
    if (!chain->links)
        return tocsin_failure_memory(failure);
    chain->links[0] = (tocsin_ogg_link){.start = decoder->view.start, .end = decoder->view.end};
    const size_t count = chain->may_hide_links ? 1 : tocsin_ogg_find_links(&decoder->view, chain->links);
    if (count > TOCSIN_MOST_OGG_LINKS)
        return tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT, "it is a chain of more than %d streams",
                                  TOCSIN_MOST_OGG_LINKS);
    chain->link_count = TOCSIN_MAX(count, 1);
    tocsin_ogg_link *fitted = tocsin_reallocate(context, chain->links, chain->link_count, sizeof *fitted);
    if (!fitted)
        return tocsin_failure_memory(failure);
    chain->links = fitted;
    return TOCSIN_OK;
}

/* The first link gives the format and the loop. The chain ends before one that cannot be played. */
static tocsin_result measure(tocsin_decoder *decoder, tocsin_failure *failure) {
    const chain_state *chain = decoder->state;
    if (find_links(decoder, failure) != TOCSIN_OK)
        return failure->result;
    int64_t frames = 0;
    for (size_t i = 0; i < chain->link_count; i++) {
        tocsin_ogg_link *link = &chain->links[i];
        tocsin_failure cause = {0};
        if (open_link(decoder, link, &cause) != TOCSIN_OK) {
            if (i == 0 || cause.result == TOCSIN_ERROR_MEMORY)
                return (*failure = cause).result;
            TOCSIN_NOTE_DAMAGE(decoder, "it ends at frame %lld, before stream %zu of its chain: %s", (long long)frames,
                               i + 1, cause.message);
            break;
        }
        if (link->lacks_pages)
            TOCSIN_NOTE_DAMAGE(decoder, "its stream %zu is damaged or cut short, and only a part of that plays", i + 1);
        take_damage(decoder);
        link->first_frame = frames;
        link->end_frame = frames += chain->inner.info.frames;
    }
    decoder->info.frames = frames;
    return TOCSIN_OK;
}

/* A file is read through, to find its links, only if it has more than one stream at either end, is FLAC, or fails to
 * open as one link. */
static tocsin_result open_chain(tocsin_decoder *decoder, tocsin_failure *failure) {
    chain_state *chain = decoder->state;
    const tocsin_ogg_stretch tail = tocsin_ogg_scan_tail(&decoder->view);
    if (!tail.end)
        return tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "it is damaged or cut short: it has no whole page");
    if (!tail.ends_stream)
        TOCSIN_NOTE_DAMAGE(decoder, "it is cut short: its last page is missing");
    decoder->view.end = tail.end;
    const tocsin_ogg_stream first = tocsin_ogg_pick_stream(decoder->view.reader, decoder->view.start);
    if (!needs_demuxing(&first) && !tail.begins_link && tocsin_ogg_begins_with(&decoder->view, tail.serial)) {
        tocsin_failure cause = {0};
        chain->may_hide_links = true;
        if (measure(decoder, &cause) != TOCSIN_ERROR_DATA)
            return cause.result ? (*failure = cause).result : TOCSIN_OK;
        chain->may_hide_links = false;
    }
    return measure(decoder, failure);
}

static void close_chain(tocsin_decoder *decoder) {
    close_link(decoder);
    tocsin_free(&decoder->arena.context, ((chain_state *)decoder->state)->links);
}

#endif

const tocsin_codec tocsin_chain_codec = {
    .formats = "Ogg",
    .library = "libogg",
#if defined(TOCSIN_HAVE_SNDFILE) || defined(TOCSIN_HAVE_VORBIS)
    .open = open_chain,
    .decode = decode,
    .seek = seek,
    .close = close_chain,
    .state_bytes = sizeof(chain_state),
#endif
};

const tocsin_codec *tocsin_ogg_pick_codec(tocsin_reader *reader, uint64_t offset) {
    const tocsin_codec *first = tocsin_ogg_pick_stream(reader, offset).codec;
    return first && !first->open ? first : &tocsin_chain_codec;
}
