/* Ogg Vorbis, through libvorbisfile, whose seeks are exact where libsndfile's are not.
 *
 * The library is shown one link of a chain at a time. Given more, it recurses once for each, and leaks those before
 * one that it cannot read. */
#include "codec/codec.h"

#ifdef TOCSIN_HAVE_VORBIS

#include "codec/codebooks.h"
#include "codec/pages.h"

#define OV_EXCLUDE_STATIC_CALLBACKS
#include <errno.h>
#include <string.h>
#include <vorbis/vorbisfile.h>

enum {
    TAIL_FRAMES = 2048,
    MOST_FRAMES_PER_BYTE = 4096, /* a packet takes a byte or more, and gives at most this */
};

typedef struct vorbis_state {
    OggVorbis_File file;
    tocsin_codebook_check *check; /* while `file` opens, which is when the library reads headers */
    tocsin_ogg_link *links;       /* `whole`, unless the file is a chain */
    tocsin_ogg_link whole;
    const tocsin_ogg_link *link; /* the one that `file` has open, or NULL */
} vorbis_state;

static size_t read_bytes(void *data, size_t size, size_t count, void *user) {
    tocsin_decoder *decoder = user;
    tocsin_codebook_check *check = ((vorbis_state *)decoder->state)->check;
    int64_t got = tocsin_view_read(&decoder->view, data, size * count);
    if (check && got > 0 && !tocsin_codebook_check_read(check, data, (size_t)got))
        got = -1;
    errno = got < 0 ? EIO : 0; /* how the library tells a failure from the end */
    return got < 0 ? 0 : (size_t)got / size;
}

static int seek_bytes(void *user, ogg_int64_t offset, int whence) {
    tocsin_decoder *decoder = user;
    tocsin_codebook_check *check = ((vorbis_state *)decoder->state)->check;
    const int64_t landed = tocsin_view_seek(&decoder->view, offset, whence);
    if (check && landed >= 0)
        tocsin_codebook_check_seek(check, landed);
    return landed < 0 ? -1 : 0;
}

static long tell_bytes(void *user) {
    return (long)((tocsin_decoder *)user)->view.position;
}

static tocsin_result open_link(tocsin_decoder *decoder, const tocsin_ogg_link *link, tocsin_failure *failure) {
    vorbis_state *state = decoder->state;
    ov_clear(&state->file);
    state->link = NULL;
    decoder->view = (tocsin_view){.reader = decoder->view.reader, .start = link->start, .end = link->end};
    tocsin_codebook_check check;
    tocsin_codebook_check_begin(&check);
    state->check = &check;
    const int error =
        ov_open_callbacks(decoder, &state->file, NULL, 0, (ov_callbacks){read_bytes, seek_bytes, NULL, tell_bytes});
    state->check = NULL;
    tocsin_codebook_check_end(&check);
    if (check.failure.result)
        return (*failure = check.failure).result;
    if (error || check.books_offset < 0 || ov_streams(&state->file) != 1)
        return tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "%s",
                                  error != OV_ENOTVORBIS ? "its Vorbis headers are damaged or cut short"
                                  : link == state->links ? "it is an Ogg file with no whole Vorbis or Opus header"
                                                         : "it is not Vorbis, or has lost its beginning");
    /* The library opens a multiplexed stream of one page at its end. */
    if (ov_pcm_tell(&state->file) != 0)
        ov_raw_seek(&state->file, 0);
    state->link = link;
    return TOCSIN_OK;
}

static bool has_same_format(tocsin_decoder *decoder) {
    const vorbis_info *format = ov_info(&((vorbis_state *)decoder->state)->file, 0);
    return format && format->rate == (long)decoder->info.rate_hz && format->channels == (int)decoder->info.channels;
}

/* Opens the link that has `frame`, which is in the file. */
static bool enter_link(tocsin_decoder *decoder, int64_t frame) {
    vorbis_state *state = decoder->state;
    if (state->link && frame >= state->link->first_frame && frame < state->link->end_frame)
        return true;
    const tocsin_ogg_link *link = state->links;
    while (frame >= link->end_frame)
        link++;
    /* The file may have been written over since it was measured. */
    if (open_link(decoder, link, &(tocsin_failure){0}) != TOCSIN_OK || !has_same_format(decoder))
        state->link = NULL;
    else
        vorbis_comment_clear(ov_comment(&state->file, 0));
    return state->link != NULL;
}

/* As ov_read_float. */
static long read_link(tocsin_decoder *decoder, float ***planes, int64_t frames, bool is_at_start) {
    OggVorbis_File *file = &((vorbis_state *)decoder->state)->file;
    const long got = ov_read_float(file, planes, (int)frames, NULL);
    if (got != OV_HOLE || !is_at_start)
        return got;
    /* A recording of a broadcast has a gap in its page numbers between the headers and the audio. */
    TOCSIN_NOTE_DAMAGE(decoder, "its first pages are missing or damaged");
    return ov_read_float(file, planes, (int)frames, NULL);
}

/* Past a page's end the library takes that page's timestamp for its place, which is wrong if the stream's clock starts
 * late or jumps. A seek to a page's start passes none, but leaves more to decode. */
static int64_t seek_in_link(OggVorbis_File *file, int64_t frame) {
    const bool starts_late = file->pcmlengths[0] != 0;
    int error = starts_late ? 0 : ov_pcm_seek(file, frame);
    if (starts_late || (!error && ov_pcm_tell(file) > frame))
        error = ov_pcm_seek_page(file, frame);
    if (error == OV_FALSE) /* it finds no frame in a multiplexed stream of one page */
        error = ov_raw_seek(file, 0);
    return error ? -1 : ov_pcm_tell(file);
}

static tocsin_block decode(tocsin_decoder *decoder, size_t frames) {
    if (!enter_link(decoder, decoder->position))
        return (tocsin_block){0};
    const tocsin_ogg_link *link = ((vorbis_state *)decoder->state)->link;
    const int64_t wanted = TOCSIN_MIN((int64_t)frames, link->end_frame - decoder->position);
    float **planes = NULL;
    const long got = read_link(decoder, &planes, wanted, decoder->position == link->first_frame);
    if (got != 0 || link->end_frame == decoder->info.frames || tocsin_reader_failure(decoder->view.reader))
        return (tocsin_block){.frames = got > 0 ? (size_t)got : 0, .planes = planes};
    TOCSIN_NOTE_DAMAGE(decoder, "a stream of its chain ends early, so frames %lld to %lld are silent",
                       (long long)decoder->position, (long long)link->end_frame);
    return (tocsin_block){.frames = (size_t)wanted,
                          .interleaved = memset(decoder->scratch, 0, sizeof decoder->scratch)};
}

static int64_t seek(tocsin_decoder *decoder, int64_t frame) {
    vorbis_state *state = decoder->state;
    if (!enter_link(decoder, frame))
        return -1;
    const int64_t first = state->link->first_frame, landed = seek_in_link(&state->file, frame - first);
    return landed < 0 || landed > frame - first ? -1 : first + landed;
}

/* An encoder that follows its input's timestamps can claim a few more frames on the last page than it wrote. */
static int64_t count_frames(tocsin_decoder *decoder) {
    OggVorbis_File *file = &((vorbis_state *)decoder->state)->file;
    const int64_t total = ov_pcm_total(file, 0);
    const int64_t claimed = TOCSIN_CLAMP(total, 0, tocsin_view_bytes(&decoder->view) * MOST_FRAMES_PER_BYTE);
    int64_t at = seek_in_link(file, TOCSIN_MAX(claimed - TAIL_FRAMES, 0));
    for (long got = 1; got > 0 && at >= 0 && at < claimed; at += TOCSIN_MAX(got, 0))
        got = read_link(decoder, &(float **){NULL}, TOCSIN_MIN(claimed - at, TAIL_FRAMES), at == 0);
    ov_raw_seek(file, 0);
    return at > 0 && at > claimed - TAIL_FRAMES ? TOCSIN_MIN(at, claimed) : claimed;
}

static void measure_link(tocsin_decoder *decoder, tocsin_ogg_link *link) {
    link->first_frame = decoder->info.frames;
    link->end_frame = decoder->info.frames += count_frames(decoder);
}

/* The first link is open, before and after. The chain ends at one that cannot be played. */
static tocsin_result measure(tocsin_decoder *decoder, size_t link_count, tocsin_failure *failure) {
    tocsin_ogg_link *links = ((vorbis_state *)decoder->state)->links;
    measure_link(decoder, links);
    for (size_t i = 1; i < link_count; i++) {
        const long long frame = decoder->info.frames;
        tocsin_failure cause = {0};
        if (open_link(decoder, &links[i], &cause) == TOCSIN_ERROR_MEMORY)
            return tocsin_failure_memory(failure);
        if (cause.result) {
            TOCSIN_NOTE_DAMAGE(decoder, "it ends at frame %lld, before stream %zu of its chain: %s", frame, i + 1,
                               cause.message);
            break;
        }
        if (!has_same_format(decoder)) {
            TOCSIN_NOTE_DAMAGE(decoder, "its rate or channels change at frame %lld, so it ends there", frame);
            break;
        }
        measure_link(decoder, &links[i]);
    }
    return link_count > 1 ? open_link(decoder, links, failure) : TOCSIN_OK;
}

/* Only a file that does not open as one link is read to its end, to find them. */
static tocsin_result open_first_link(tocsin_decoder *decoder, size_t *link_count, tocsin_failure *failure) {
    vorbis_state *state = decoder->state;
    state->whole = (tocsin_ogg_link){.start = decoder->view.start, .end = decoder->view.end};
    state->links = &state->whole;
    *link_count = 1;
    if (open_link(decoder, state->links, &(tocsin_failure){0}) == TOCSIN_OK)
        return TOCSIN_OK;
    state->links = tocsin_arena_allocate(&decoder->arena, TOCSIN_MOST_OGG_LINKS, sizeof *state->links);
    if (!state->links)
        return tocsin_failure_memory(failure);
    *link_count = tocsin_ogg_find_links(&decoder->view, state->links);
    if (*link_count > TOCSIN_MOST_OGG_LINKS)
        return tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT, "it is a chain of more than %d Vorbis streams",
                                  TOCSIN_MOST_OGG_LINKS);
    return open_link(decoder, state->links, failure);
}

static tocsin_result open_vorbis(tocsin_decoder *decoder, tocsin_failure *failure) {
    size_t link_count = 0;
    if (tocsin_ogg_trim(decoder, failure) != TOCSIN_OK || open_first_link(decoder, &link_count, failure) != TOCSIN_OK)
        return failure->result;
    OggVorbis_File *file = &((vorbis_state *)decoder->state)->file;
    decoder->info.rate_hz = (uint32_t)ov_info(file, 0)->rate;
    decoder->info.channels = (uint32_t)ov_info(file, 0)->channels;
    decoder->vorbis_order = true;
    if (measure(decoder, link_count, failure) != TOCSIN_OK)
        return failure->result;
    if (!has_same_format(decoder))
        return tocsin_failure_set(failure, TOCSIN_ERROR_IO, "it changed while it was read");
    vorbis_comment *comments = ov_comment(file, 0);
    int64_t length_frames = 0;
    for (int i = 0; i < comments->comments; i++)
        tocsin_ogg_read_comment(decoder, comments->user_comments[i], (size_t)comments->comment_lengths[i],
                                &length_frames);
    vorbis_comment_clear(comments); /* cover art can be larger than all else that a stream holds */
    return TOCSIN_OK;
}

static void close_vorbis(tocsin_decoder *decoder) {
    ov_clear(&((vorbis_state *)decoder->state)->file);
}

#endif

const tocsin_codec tocsin_vorbis_codec = {
    .formats = "Ogg Vorbis",
    .library = "libvorbisfile",
#ifdef TOCSIN_HAVE_VORBIS
    .open = open_vorbis,
    .decode = decode,
    .seek = seek,
    .close = close_vorbis,
    .state_bytes = sizeof(vorbis_state),
#endif
};
