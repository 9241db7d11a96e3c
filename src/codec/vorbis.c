/* Ogg Vorbis, through libvorbisfile, whose seeks are exact where libsndfile's are not. */
#include "codec/codec.h"

#ifdef TOCSIN_HAVE_VORBIS

#define OV_EXCLUDE_STATIC_CALLBACKS
#include <errno.h>
#include <vorbis/vorbisfile.h>

enum {
    TAIL_FRAMES = 2048,
    MOST_FRAMES_PER_BYTE = 4096, /* a packet takes a byte or more, and gives at most this */
};

static size_t read_bytes(void *data, size_t size, size_t count, void *view) {
    const int64_t got = tocsin_view_read(view, data, size * count);
    errno = got < 0 ? EIO : 0; /* how the library tells a failure from the end */
    return got < 0 ? 0 : (size_t)got / size;
}

static int seek_bytes(void *view, ogg_int64_t offset, int whence) {
    return tocsin_view_seek(view, offset, whence) < 0 ? -1 : 0;
}

static long tell_bytes(void *view) {
    return (long)((tocsin_view *)view)->position;
}

static bool has_same_format(const tocsin_decoder *decoder, int link) {
    const vorbis_info *format = ov_info(decoder->state, link);
    return format && format->rate == (long)decoder->info.rate_hz && format->channels == (int)decoder->info.channels;
}

static tocsin_block decode(tocsin_decoder *decoder, size_t frames) {
    float **planes = NULL;
    int link = 0;
    long got = ov_read_float(decoder->state, &planes, (int)frames, &link);
    /* A recording of a broadcast has a gap in its page numbers between the headers and the audio. */
    if (got == OV_HOLE && decoder->position == 0) {
        TOCSIN_NOTE_DAMAGE(decoder, "its first pages are missing or damaged");
        got = ov_read_float(decoder->state, &planes, (int)frames, &link);
    }
    return (tocsin_block){.frames = got > 0 && has_same_format(decoder, link) ? (size_t)got : 0, .planes = planes};
}

static int64_t seek(tocsin_decoder *decoder, int64_t frame) {
    return ov_pcm_seek(decoder->state, frame) == 0 ? ov_pcm_tell(decoder->state) : -1;
}

/* An encoder that follows its input's timestamps can claim a few more frames on the last page than it wrote. */
static void check_tail(tocsin_decoder *decoder) {
    const int64_t claimed = decoder->info.frames;
    decoder->position = seek(decoder, TOCSIN_MAX(claimed - TAIL_FRAMES, 0));
    for (size_t got = 1; got && decoder->position >= 0 && decoder->position < claimed;) {
        got = decode(decoder, (size_t)(claimed - decoder->position)).frames;
        decoder->position += (int64_t)got;
    }
    if (decoder->position > 0 && decoder->position > claimed - TAIL_FRAMES)
        decoder->info.frames = TOCSIN_MIN(decoder->position, claimed);
    decoder->position = 0;
    ov_raw_seek(decoder->state, 0);
}

static void measure(tocsin_decoder *decoder) {
    OggVorbis_File *file = decoder->state;
    const int64_t most_frames = tocsin_view_bytes(&decoder->view) * MOST_FRAMES_PER_BYTE;
    for (int link = 0; link < ov_streams(file); link++) {
        if (!has_same_format(decoder, link)) {
            TOCSIN_NOTE_DAMAGE(decoder, "its rate or channels change at frame %lld, so it ends there",
                               (long long)decoder->info.frames);
            return;
        }
        const int64_t frames = ov_pcm_total(file, link);
        decoder->info.frames += TOCSIN_CLAMP(frames, 0, most_frames - decoder->info.frames);
    }
}

static tocsin_result open_vorbis(tocsin_decoder *decoder, tocsin_failure *failure) {
    if (tocsin_ogg_trim(decoder, failure) != TOCSIN_OK)
        return failure->result;
    OggVorbis_File *file = decoder->state;
    const int error =
        ov_open_callbacks(&decoder->view, file, NULL, 0, (ov_callbacks){read_bytes, seek_bytes, NULL, tell_bytes});
    if (error)
        return tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "%s",
                                  error == OV_ENOTVORBIS ? "it is an Ogg file with no whole Vorbis or Opus header"
                                                         : "its Vorbis headers are damaged or cut short");
    decoder->info.rate_hz = (uint32_t)ov_info(file, 0)->rate;
    decoder->info.channels = (uint32_t)ov_info(file, 0)->channels;
    decoder->vorbis_order = true;
    measure(decoder);
    check_tail(decoder);
    vorbis_comment *comments = ov_comment(file, 0);
    int64_t length_frames = 0;
    for (int i = 0; i < comments->comments; i++)
        tocsin_ogg_read_comment(decoder, comments->user_comments[i], (size_t)comments->comment_lengths[i],
                                &length_frames);
    vorbis_comment_clear(comments); /* cover art can be larger than all else that a stream holds */
    return TOCSIN_OK;
}

static void close_vorbis(tocsin_decoder *decoder) {
    ov_clear(decoder->state);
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
    .state_bytes = sizeof(OggVorbis_File),
#endif
};
