/* The markers and the loop of an AIFF file, which a FLAC file that was made from one may keep too. */
#include "codec/codec.h"
#include "codec/id3.h"
#include "codec/label.h"
#include "files/bytes.h"

enum {
    MARKER_HEAD_BYTES = 7,
    INSTRUMENT_BYTES = 20,
    LOOP_BYTES = 6,
};

static uint32_t get_u16(const uint8_t *data) {
    return (uint32_t)tocsin_get_integer(data, 2, true);
}

/* After a count, each is an id, a frame, and a name that follows its length, padded to an even size. */
static void read_markers(tocsin_decoder *decoder, const tocsin_riff *riff, const tocsin_chunk *chunk) {
    const size_t most = (size_t)TOCSIN_MIN(tocsin_chunk_number(riff, chunk, 0) >> 16, chunk->bytes / MARKER_HEAD_BYTES);
    tocsin_cue *cues = most ? tocsin_arena_allocate(&decoder->arena, most, sizeof *cues) : NULL;
    size_t count = 0;
    for (uint64_t at = 2; cues && count < most && at + MARKER_HEAD_BYTES <= chunk->bytes;) {
        uint8_t marker[MARKER_HEAD_BYTES + UINT8_MAX + 1] = {0};
        tocsin_reader_read(riff->reader, chunk->offset + at, marker,
                           (size_t)TOCSIN_MIN(sizeof marker, chunk->bytes - at));
        const size_t bytes = MARKER_HEAD_BYTES + (size_t)marker[MARKER_HEAD_BYTES - 1];
        marker[bytes] = '\0';
        const char *label = tocsin_label_copy(&decoder->arena, (const char *)marker + MARKER_HEAD_BYTES);
        cues[count++] = (tocsin_cue){get_u16(marker), tocsin_get_u32(marker + 2, true), 0, label ? label : ""};
        at += bytes + bytes % 2;
    }
    decoder->info.cues = cues;
    decoder->info.cue_count = count;
}

static const tocsin_cue *find_marker(const tocsin_audio_info *info, uint32_t id) {
    for (size_t i = 0; i < info->cue_count; i++)
        if (info->cues[i].id == id)
            return &info->cues[i];
    return NULL;
}

/* The chunk ends with the sustain loop and the release loop: each a mode, 0 for off, and the ids of two markers. */
static void read_loop(tocsin_audio_info *info, const tocsin_riff *riff, const tocsin_chunk *chunk) {
    uint8_t loops[2][LOOP_BYTES] = {{0}};
    tocsin_reader_read(riff->reader, chunk->offset + INSTRUMENT_BYTES - sizeof loops, loops, sizeof loops);
    const uint8_t *loop = loops[get_u16(loops[0]) == 0];
    const tocsin_cue *start = find_marker(info, get_u16(loop + 2)), *end = find_marker(info, get_u16(loop + 4));
    if (get_u16(loop) && start && end) {
        info->loop_start_frame = start->frame;
        info->loop_end_frame = end->frame;
    }
}

tocsin_result tocsin_aiff_read_marks(tocsin_decoder *decoder, tocsin_riff riff, tocsin_failure *failure) {
    tocsin_chunk instrument = {0};
    for (tocsin_chunk chunk; tocsin_riff_next(&riff, &chunk);) {
        if (tocsin_chunk_is(&chunk, "MARK") && !decoder->info.cue_count)
            read_markers(decoder, &riff, &chunk);
        else if (tocsin_chunk_is(&chunk, "INST"))
            instrument = chunk;
        else if (tocsin_chunk_is_id3(&chunk))
            tocsin_id3_read(decoder->tags, riff.reader, chunk.offset, chunk.offset + chunk.bytes);
    }
    if (instrument.bytes >= INSTRUMENT_BYTES)
        read_loop(&decoder->info, &riff, &instrument);
    return decoder->arena.failed ? tocsin_failure_memory(failure) : TOCSIN_OK;
}
