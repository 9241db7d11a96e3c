/* One link of Ogg Vorbis, through libvorbisfile, whose seeks are exact where libsndfile's are not. */
#include "codec/codec.h"

#ifdef TOCSIN_HAVE_VORBIS

#include "codec/codebooks.h"

#define OV_EXCLUDE_STATIC_CALLBACKS
#include <errno.h>
#include <vorbis/vorbisfile.h>

enum {
    TAIL_FRAMES = 2048,
};

typedef struct vorbis_state {
    OggVorbis_File file;
    tocsin_codebook_check *check; /* while `file` opens, which is when the library reads headers */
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

static tocsin_result open_file(tocsin_decoder *decoder, tocsin_failure *failure) {
    vorbis_state *state = decoder->state;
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
        return tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "its Vorbis headers are damaged or cut short");
    return TOCSIN_OK;
}

/* As ov_read_float. */
static long read_floats(tocsin_decoder *decoder, float ***planes, int64_t frames, bool is_at_start) {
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
static int64_t seek(tocsin_decoder *decoder, int64_t frame) {
    OggVorbis_File *file = &((vorbis_state *)decoder->state)->file;
    const bool starts_late = file->pcmlengths[0] != 0;
    int error = starts_late ? 0 : ov_pcm_seek(file, frame);
    if (starts_late || (!error && ov_pcm_tell(file) > frame))
        error = ov_pcm_seek_page(file, frame);
    return error ? -1 : ov_pcm_tell(file);
}

static tocsin_block decode(tocsin_decoder *decoder, size_t frames) {
    float **planes = NULL;
    const long got = read_floats(decoder, &planes, (int64_t)frames, decoder->position == 0);
    return (tocsin_block){.frames = got > 0 ? (size_t)got : 0, .planes = planes};
}

/* An encoder that follows its input's timestamps can claim a few more frames on the last page than it wrote. */
static int64_t count_frames(tocsin_decoder *decoder) {
    OggVorbis_File *file = &((vorbis_state *)decoder->state)->file;
    const int64_t total = ov_pcm_total(file, 0);
    const int64_t claimed = TOCSIN_MAX(total, 0);
    int64_t at = seek(decoder, TOCSIN_MAX(claimed - TAIL_FRAMES, 0));
    for (long got = 1; got > 0 && at >= 0 && at < claimed; at += TOCSIN_MAX(got, 0))
        got = read_floats(decoder, &(float **){NULL}, TOCSIN_MIN(claimed - at, TAIL_FRAMES), at == 0);
    ov_raw_seek(file, 0);
    return at > 0 && at > claimed - TAIL_FRAMES ? TOCSIN_MIN(at, claimed) : claimed;
}

static tocsin_result open_vorbis(tocsin_decoder *decoder, tocsin_failure *failure) {
    if (open_file(decoder, failure) != TOCSIN_OK)
        return failure->result;
    OggVorbis_File *file = &((vorbis_state *)decoder->state)->file;
    decoder->info.rate_hz = (uint32_t)ov_info(file, 0)->rate;
    decoder->info.channels = (uint32_t)ov_info(file, 0)->channels;
    decoder->vorbis_order = true;
    if (!decoder->info.frames)
        decoder->info.frames = count_frames(decoder);
    vorbis_comment *comments = ov_comment(file, 0);
    for (int i = 0; decoder->tags && i < comments->comments; i++)
        tocsin_tags_read_comment(decoder->tags, comments->user_comments[i], (size_t)comments->comment_lengths[i]);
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
