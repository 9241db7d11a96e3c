/* MP3, through libmpg123. Its own scan says nothing of damage, and gives up the gapless start of a file that is cut
 * short, so the packets are counted, and the encoder's delay and padding cut, here. */
#include "codec/codec.h"

#ifdef TOCSIN_HAVE_MPG123

#include <mpg123.h>
#include <stdio.h>

enum {
    DECODER_DELAY_FRAMES = 529,
    PACKET_HEAD_BYTES = 4,
    PREROLL_PACKETS = 16, /* enough to refill the bit reservoir */
    /* The synthesis filter rounds as in a straight decode only if it starts on a multiple of this. */
    CYCLE_PACKETS = 8,
    LEAST_RUN_PACKETS = 3,
};

typedef struct mp3_state {
    mpg123_handle *handle;
    int64_t packet_frames, delay_frames;
} mp3_state;

typedef struct mp3_scan {
    int64_t packets, packet_bytes, first_byte, end_byte;
    int64_t gaps, first_gap_packet;
    bool changes_format;
    unsigned long first_head;
} mp3_scan;

static mpg123_ssize_t read_bytes(void *view, void *data, size_t bytes) {
    return (mpg123_ssize_t)tocsin_view_read(view, data, bytes);
}

static off_t seek_bytes(void *view, off_t offset, int whence) {
    return (off_t)tocsin_view_seek(view, offset, whence);
}

static bool begin(tocsin_decoder *decoder, mpg123_handle *handle) {
    mpg123_param(handle, MPG123_FLAGS, MPG123_QUIET | MPG123_FORCE_FLOAT | MPG123_SKIP_ID3V2, 0);
    mpg123_param(handle, MPG123_PREFRAMES, PREROLL_PACKETS, 0);
    mpg123_param(handle, MPG123_RESYNC_LIMIT, 1 << 16, 0);
    long rate_hz = 0;
    int channels = 0, encoding = 0;
    if (mpg123_replace_reader_handle(handle, read_bytes, seek_bytes, NULL) != MPG123_OK ||
        mpg123_open_handle(handle, &decoder->view) != MPG123_OK ||
        mpg123_getformat(handle, &rate_hz, &channels, &encoding) != MPG123_OK)
        return false;
    decoder->info.rate_hz = (uint32_t)rate_hz;
    decoder->info.channels = (uint32_t)channels;
    return encoding == MPG123_ENC_FLOAT_32;
}

/* Walks from the first packet, which is already read. That also builds the library's index for seeks. */
static mp3_scan scan_packets(mpg123_handle *handle) {
    mp3_scan scan = {.first_byte = mpg123_framepos(handle)};
    mpg123_framedata(handle, &scan.first_head, NULL, NULL);
    const int packet_frames = mpg123_spf(handle);
    for (int status = MPG123_OK; status == MPG123_OK || status == MPG123_NEW_FORMAT;
         status = mpg123_framebyframe_next(handle)) {
        if (scan.packets && mpg123_framepos(handle) != scan.end_byte && scan.gaps++ == 0)
            scan.first_gap_packet = scan.packets;
        size_t body_bytes = 0;
        scan.changes_format = status == MPG123_NEW_FORMAT || mpg123_spf(handle) != packet_frames;
        if (scan.changes_format || mpg123_framedata(handle, NULL, NULL, &body_bytes) != MPG123_OK)
            break;
        scan.end_byte = mpg123_framepos(handle) + PACKET_HEAD_BYTES + (int64_t)body_bytes;
        scan.packet_bytes += PACKET_HEAD_BYTES + (int64_t)body_bytes;
        scan.packets++;
    }
    return scan;
}

/* What follows the last packet should be nothing or a tag, and never the first byte of another. */
static bool ends_within_packet(const tocsin_view *view, int64_t end_byte) {
    uint8_t next = 0;
    return tocsin_view_read_at(view, (uint64_t)end_byte, &next, 1) == 1 && next == 0xFF;
}

/* Any bytes at all hold something like a packet here and there. Runs of 0xFF, as in quiet PCM, read as Layer I, and a
 * packet of the free format is as long as the way to the next such head, so those two are found in anything that
 * repeats. Real packets follow one another closely, and either begin the file or are most of it. */
static bool is_really_mp3(const mp3_scan *scan, int64_t file_bytes) {
    const bool is_layer_1 = (scan->first_head >> 17 & 3) == 3, is_free_format = (scan->first_head >> 12 & 15) == 0;
    if (is_layer_1)
        return false;
    if (scan->packet_bytes == file_bytes)
        return true;
    return !is_free_format && scan->packets >= LEAST_RUN_PACKETS * (scan->gaps + 1) &&
           (scan->first_byte == 0 || 2 * scan->packet_bytes >= file_bytes);
}

static int64_t seek(tocsin_decoder *decoder, int64_t frame) {
    const mp3_state *state = decoder->state;
    const int64_t wanted = frame + state->delay_frames;
    const int64_t target = TOCSIN_MAX(wanted - wanted % (CYCLE_PACKETS * state->packet_frames), state->delay_frames);
    const int64_t landed = mpg123_seek(state->handle, (off_t)target, SEEK_SET);
    return landed < 0 ? -1 : landed - state->delay_frames;
}

static tocsin_result refuse(tocsin_failure *failure) {
    return tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "it is not WAV, AIFF, FLAC, Ogg or MP3 audio");
}

static tocsin_result open_mp3(tocsin_decoder *decoder, tocsin_failure *failure) {
    mp3_state *state = decoder->state;
    state->handle = mpg123_new(NULL, NULL);
    if (!state->handle)
        return tocsin_failure_memory(failure);
    if (!begin(decoder, state->handle))
        return refuse(failure);
    long delay = -1, padding = -1;
    mpg123_getstate(state->handle, MPG123_ENC_DELAY, &delay, NULL);
    mpg123_getstate(state->handle, MPG123_ENC_PADDING, &padding, NULL);
    const bool tagged = delay >= 0 && padding >= 0;
    const int64_t packet_frames = mpg123_spf(state->handle);
    const int64_t tagged_packets = tagged ? mpg123_framelength(state->handle) : 0;
    const mp3_scan scan = scan_packets(state->handle);
    if (!tagged && !decoder->is_declared && !is_really_mp3(&scan, tocsin_view_bytes(&decoder->view)))
        return refuse(failure);
    state->packet_frames = packet_frames;
    state->delay_frames = tagged ? delay + DECODER_DELAY_FRAMES : 0;
    const int64_t end_frames = tagged && scan.packets >= tagged_packets ? padding - DECODER_DELAY_FRAMES : 0;
    const int64_t frames = scan.packets * packet_frames - state->delay_frames - TOCSIN_MAX(end_frames, 0);
    decoder->info.frames = TOCSIN_MAX(frames, 0);
    if (scan.gaps)
        TOCSIN_NOTE_DAMAGE(decoder, "it is damaged near frame %lld, and what cannot be read is left out",
                           (long long)(scan.first_gap_packet * packet_frames));
    else if (scan.changes_format)
        TOCSIN_NOTE_DAMAGE(decoder, "its rate or channels change at frame %lld, so it ends there", (long long)frames);
    else if (scan.packets < tagged_packets || ends_within_packet(&decoder->view, scan.end_byte))
        TOCSIN_NOTE_DAMAGE(decoder, "it is cut short after frame %lld", (long long)decoder->info.frames);
    if (scan.changes_format) {
        /* The library now reckons in the new format, so it starts afresh on what came before. */
        decoder->view.end = decoder->view.start + (uint64_t)scan.end_byte;
        decoder->view.position = 0;
        if (!begin(decoder, state->handle))
            return refuse(failure);
    }
    return seek(decoder, 0) == 0 ? TOCSIN_OK : refuse(failure);
}

static tocsin_block decode(tocsin_decoder *decoder, size_t frames) {
    mpg123_handle *handle = ((mp3_state *)decoder->state)->handle;
    const size_t frame_bytes = decoder->info.channels * sizeof(float);
    size_t bytes = 0;
    mpg123_read(handle, decoder->scratch, frames * frame_bytes, &bytes);
    return (tocsin_block){.frames = bytes / frame_bytes, .interleaved = decoder->scratch};
}

static void close_mp3(tocsin_decoder *decoder) {
    mpg123_delete(((mp3_state *)decoder->state)->handle);
}

#endif

const tocsin_codec tocsin_mp3_codec = {
    .formats = "it is not WAV, AIFF, FLAC or Ogg, and MP3",
    .library = "libmpg123",
#ifdef TOCSIN_HAVE_MPG123
    .open = open_mp3,
    .decode = decode,
    .seek = seek,
    .close = close_mp3,
    .state_bytes = sizeof(mp3_state),
#endif
};
