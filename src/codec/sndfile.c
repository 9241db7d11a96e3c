/* WAV, AIFF, FLAC and Opus, through libsndfile. */
#include "base/thread.h"
#include "codec/codec.h"

#ifdef TOCSIN_HAVE_SNDFILE

#include <sndfile.h>
#include <string.h>

enum {
    OPUS_RATE_HZ = 48000,
    /* Opus only converges on what a straight decode gives, and libsndfile allows it too little for that. */
    OPUS_PREROLL_FRAMES = 24000,
    /* Counting holds up the loader, and a few bytes of FLAC can stand for minutes of silence. */
    MOST_COUNTED_SAMPLES = 1 << 29,
    LEAST_TEXT_BYTES = 8,
};

typedef struct sndfile_state {
    SNDFILE *file;
    SF_INFO format;
    bool holds_open_lock;
} sndfile_state;

/* libsndfile keeps the cause of a failed open in a global. */
static tocsin_mutex open_lock = TOCSIN_MUTEX_INITIALIZER;

static tocsin_view *view_of(void *decoder) {
    return &((tocsin_decoder *)decoder)->view;
}

static sf_count_t count_bytes(void *decoder) {
    return tocsin_view_bytes(view_of(decoder));
}

static sf_count_t seek_bytes(sf_count_t offset, int whence, void *decoder) {
    return tocsin_view_seek(view_of(decoder), offset, whence);
}

/* The lock is let go for a read, so that one slow file keeps no other from opening. */
static sf_count_t read_bytes(void *data, sf_count_t bytes, void *decoder) {
    const sndfile_state *state = ((tocsin_decoder *)decoder)->state;
    if (state->holds_open_lock)
        tocsin_mutex_unlock(&open_lock);
    const int64_t got = bytes > 0 ? tocsin_view_read(view_of(decoder), data, (size_t)bytes) : 0;
    if (state->holds_open_lock)
        tocsin_mutex_lock(&open_lock);
    return TOCSIN_MAX(got, 0);
}

static sf_count_t tell_bytes(void *decoder) {
    return view_of(decoder)->position;
}

static bool is_opus(const sndfile_state *state) {
    return (state->format.format & SF_FORMAT_SUBMASK) == SF_FORMAT_OPUS;
}

static void close_file(tocsin_decoder *decoder) {
    sndfile_state *state = decoder->state;
    if (state->file)
        sf_close(state->file);
    *state = (sndfile_state){0};
}

/* The one way back to the start that works after an error, and in an encoding that cannot seek. */
static tocsin_result reopen(tocsin_decoder *decoder, tocsin_failure *failure) {
    sndfile_state *state = decoder->state;
    close_file(decoder);
    decoder->view.position = 0;
    SF_VIRTUAL_IO io = {count_bytes, seek_bytes, read_bytes, NULL, tell_bytes};
    tocsin_mutex_lock(&open_lock);
    state->holds_open_lock = true;
    state->file = sf_open_virtual(&io, SFM_READ, &state->format, decoder);
    state->holds_open_lock = false;
    if (!state->file) {
        const char *cause = sf_strerror(NULL);
        const size_t length = strlen(cause);
        tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "it is damaged, or in an unknown encoding (%.*s)",
                           (int)(length - (length && cause[length - 1] == '.')), cause);
    }
    tocsin_mutex_unlock(&open_lock);
    if (!state->file)
        return TOCSIN_ERROR_DATA;
    if (is_opus(state) && state->format.samplerate != OPUS_RATE_HZ) {
        /* It would decode at the rate of the encoder's input, but loops count at Opus's own. */
        int rate_hz = OPUS_RATE_HZ;
        sf_command(state->file, SFC_SET_ORIGINAL_SAMPLERATE, &rate_hz, sizeof rate_hz);
        sf_command(state->file, SFC_GET_CURRENT_SF_INFO, &state->format, sizeof state->format);
    }
    /* If the stream's clock starts late, only a seek passes over the encoder's delay. */
    if (is_opus(state) && state->format.frames > 0)
        sf_seek(state->file, 0, SEEK_SET);
    return TOCSIN_OK;
}

static tocsin_block decode(tocsin_decoder *decoder, size_t frames) {
    SNDFILE *file = ((sndfile_state *)decoder->state)->file;
    /* FLAC reports damage and carries on, out of step. */
    const sf_count_t got = file && !sf_error(file) ? sf_readf_float(file, decoder->scratch, (sf_count_t)frames) : 0;
    return (tocsin_block){.frames = got > 0 ? (size_t)got : 0, .interleaved = decoder->scratch};
}

static int64_t seek(tocsin_decoder *decoder, int64_t frame) {
    const sndfile_state *state = decoder->state;
    if (is_opus(state))
        frame -= OPUS_PREROLL_FRAMES;
    if (state->file && frame >= is_opus(state) && !sf_error(state->file) &&
        sf_seek(state->file, frame, SEEK_SET) == frame)
        return frame;
    tocsin_failure failure;
    return reopen(decoder, &failure) == TOCSIN_OK ? 0 : -1;
}

/* Whether the last frame is the one before `frame`. A stream that states its length is read no further than that. */
static bool ends_at(tocsin_decoder *decoder, int64_t frame) {
    SNDFILE *file = ((sndfile_state *)decoder->state)->file;
    return frame > 0 && sf_seek(file, frame - 1, SEEK_SET) == frame - 1 && decode(decoder, 2).frames == 1;
}

/* libFLAC calls text or padding after the last frame a loss of sync. */
static bool stopped_at_text(const tocsin_view *view) {
    uint8_t text[LEAST_TEXT_BYTES] = {0};
    if (view->position < LEAST_TEXT_BYTES ||
        tocsin_view_read_at(view, (uint64_t)view->position - sizeof text, text, sizeof text) < 0)
        return false;
    for (size_t i = 0; i < sizeof text; i++)
        if (text[i] > '~' || (text[i] && text[i] < '\t'))
            return false;
    return true;
}

/* The length of FLAC or Opus is only a claim, and may be absent. Unless its last frame is there, count them. */
static tocsin_result measure(tocsin_decoder *decoder, tocsin_failure *failure) {
    const sndfile_state *state = decoder->state;
    const int64_t claimed = decoder->info.frames;
    const bool claims = claimed > 0 && claimed < SF_COUNT_MAX / OPUS_RATE_HZ;
    decoder->info.frames = claims ? claimed : decoder->likely_frames;
    if (!ends_at(decoder, decoder->info.frames)) {
        if (reopen(decoder, failure) != TOCSIN_OK)
            return TOCSIN_ERROR_DATA;
        decoder->info.frames = 0;
        for (size_t got; (got = decode(decoder, TOCSIN_SCRATCH_SAMPLES / decoder->info.channels).frames) > 0;) {
            decoder->info.frames += (int64_t)got;
            decoder->counted_samples += (int64_t)(got * decoder->info.channels);
            if (decoder->counted_samples > MOST_COUNTED_SAMPLES)
                return tocsin_failure_set(failure, TOCSIN_ERROR_LIMIT,
                                          "it does not state its true length, and has more than %d samples to count: "
                                          "encode it again, to a file",
                                          MOST_COUNTED_SAMPLES);
        }
        if (claims ? decoder->info.frames < claimed : sf_error(state->file) && !stopped_at_text(&decoder->view))
            TOCSIN_NOTE_DAMAGE(decoder, "it is damaged or cut short at frame %lld", (long long)decoder->info.frames);
    }
    return reopen(decoder, failure);
}

static tocsin_result open_file(tocsin_decoder *decoder, tocsin_failure *failure) {
    const sndfile_state *state = decoder->state;
    if (reopen(decoder, failure) != TOCSIN_OK)
        return failure->result;
    decoder->info.rate_hz = (uint32_t)state->format.samplerate;
    decoder->info.channels = (uint32_t)state->format.channels;
    decoder->seeks_roughly = is_opus(state);
    if (is_opus(state))
        tocsin_opus_read_headers(decoder);
    const int container = state->format.format & SF_FORMAT_TYPEMASK;
    if (container == SF_FORMAT_FLAC && decoder->tags && tocsin_flac_read_metadata(decoder, failure) != TOCSIN_OK)
        return failure->result;
    if (decoder->info.frames)
        return TOCSIN_OK;
    decoder->info.frames = TOCSIN_MAX(state->format.frames, 0);
    return container == SF_FORMAT_OGG || container == SF_FORMAT_FLAC ? measure(decoder, failure) : TOCSIN_OK;
}

#endif

const tocsin_codec tocsin_sndfile_codec = {
    .formats = "WAV, AIFF, FLAC or Opus",
    .library = "libsndfile",
#ifdef TOCSIN_HAVE_SNDFILE
    .open = open_file,
    .decode = decode,
    .seek = seek,
    .close = close_file,
    .state_bytes = sizeof(sndfile_state),
#endif
};
