#include "codec/riff.h"

#include "base/memory.h"
#include "codec/wrapping.h"
#include "files/bytes.h"

#include <string.h>

enum {
    DS64_BYTES = 28,
    AIFF_SOUND_HEAD_BYTES = 8,
    FLAC_APPLICATION = 2,
    FLAC_BLOCK_HEAD_BYTES = 4,
};

static tocsin_riff begin(tocsin_reader *reader, uint64_t start, const uint8_t *head, bool big_endian) {
    /* The size in the head is so often wrong that the file's own is used. */
    return (tocsin_riff){.reader = reader,
                         .big_endian = big_endian,
                         .awaits_samples = true,
                         .start = start,
                         .stated_end = start + TOCSIN_CHUNK_HEAD_BYTES + tocsin_get_u32(head + 4, big_endian),
                         .next = start + TOCSIN_RIFF_HEAD_BYTES,
                         .end = tocsin_reader_bytes(reader)};
}

bool tocsin_riff_begin(tocsin_riff *riff, tocsin_reader *reader, uint64_t start) {
    uint8_t head[TOCSIN_RIFF_HEAD_BYTES + TOCSIN_CHUNK_HEAD_BYTES + DS64_BYTES] = {0};
    tocsin_reader_read(reader, start, head, sizeof head);
    *riff = begin(reader, start, head, memcmp(head, "RIFX", 4) == 0);
    riff->is_rf64 = (memcmp(head, "RF64", 4) == 0 || memcmp(head, "BW64", 4) == 0) && memcmp(head + 12, "ds64", 4) == 0;
    if (riff->is_rf64) {
        riff->stated_end = start + TOCSIN_CHUNK_HEAD_BYTES + tocsin_get_integer(head + 20, 8, false);
        riff->rf64_data_bytes = tocsin_get_integer(head + 28, 8, false);
    }
    return (riff->big_endian || riff->is_rf64 || memcmp(head, "RIFF", 4) == 0) && memcmp(head + 8, "WAVE", 4) == 0;
}

bool tocsin_riff_begin_aiff(tocsin_riff *riff, tocsin_reader *reader, uint64_t start) {
    uint8_t head[TOCSIN_RIFF_HEAD_BYTES] = {0};
    tocsin_reader_read(reader, start, head, sizeof head);
    *riff = begin(reader, start, head, true);
    riff->is_aiff = true;
    return memcmp(head, "FORM", 4) == 0 && (memcmp(head + 8, "AIFF", 4) == 0 || memcmp(head + 8, "AIFC", 4) == 0);
}

tocsin_riff tocsin_riff_in_flac(tocsin_reader *reader, tocsin_extent blocks, bool is_aiff) {
    return (tocsin_riff){.reader = reader,
                         .big_endian = is_aiff,
                         .is_aiff = is_aiff,
                         .is_in_flac = true,
                         .next = blocks.start,
                         .end = blocks.end};
}

bool tocsin_chunk_is(const tocsin_chunk *chunk, const char id[4]) {
    return memcmp(chunk->id, id, 4) == 0;
}

bool tocsin_chunk_is_id3(const tocsin_chunk *chunk) {
    return tocsin_chunk_is(chunk, "id3 ") || tocsin_chunk_is(chunk, "ID3 ");
}

void tocsin_chunk_note_damage(const tocsin_chunk *chunk, tocsin_failure *damage) {
    if (chunk->missing_bytes && !damage->result)
        tocsin_failure_set(damage, TOCSIN_ERROR_DATA, "it is cut short: its \"%.4s\" chunk lacks %llu bytes", chunk->id,
                           (unsigned long long)chunk->missing_bytes);
}

static bool holds_samples(const tocsin_riff *riff, const tocsin_chunk *chunk) {
    return riff->awaits_samples && tocsin_chunk_is(chunk, riff->is_aiff ? "SSND" : "data");
}

/* Reads a chunk's head as it stands. False if there is none there. */
static bool peek(const tocsin_riff *riff, uint64_t offset, tocsin_chunk *chunk) {
    uint8_t head[TOCSIN_CHUNK_HEAD_BYTES];
    if (offset + sizeof head > riff->end || tocsin_reader_read(riff->reader, offset, head, sizeof head) < 0)
        return false;
    for (size_t i = 0; i < 4; i++)
        if (head[i] < ' ' || head[i] > '~')
            return false;
    *chunk = (tocsin_chunk){.offset = offset + sizeof head, .bytes = tocsin_get_u32(head + 4, riff->big_endian)};
    memcpy(chunk->id, head, 4);
    return true;
}

/* How likely a chunk begins here: 0 if none fits, 1 if one does, and 2 if another or the end also follows it. */
static int evidence_of_chunk(const tocsin_riff *riff, uint64_t offset) {
    tocsin_chunk chunk, next;
    if (!peek(riff, offset, &chunk))
        return 0;
    const uint64_t end = chunk.offset + chunk.bytes;
    if (end > riff->end)
        return holds_samples(riff, &chunk) ? 2 : 0;
    return end + 1 >= riff->end || peek(riff, end, &next) || peek(riff, end + 1, &next) ? 2 : 1;
}

/* A writer that cannot go back, as on a pipe, claims about the most that it thinks a reader will take: near 4 GB
 * (FFmpeg), 2 GB (SoX, arecord, LAME, oggdec) or, for AIFF, 0x7F000000 (SoX), less what rounds it to whole blocks. */
static bool is_placeholder(uint64_t bytes) {
    static const uint64_t limits[] = {0x7F000008, 0x80000000, UINT32_MAX};
    const uint64_t leeway_bytes = 128 << 10;
    for (size_t i = 0; i < TOCSIN_COUNT(limits); i++)
        if (bytes <= limits[i] && bytes + leeway_bytes >= limits[i])
            return true;
    return false;
}

/* Other such writers, and a recorder that never finished, claim no samples at all. */
static void measure_samples(const tocsin_riff *riff, tocsin_chunk *chunk) {
    const bool sized_by_ds64 = chunk->bytes == UINT32_MAX && riff->rf64_data_bytes;
    const uint64_t claimed = sized_by_ds64 ? riff->rf64_data_bytes : chunk->bytes, room = riff->end - chunk->offset;
    const bool is_doubtful =
        claimed <= (riff->is_aiff ? AIFF_SOUND_HEAD_BYTES : 0U) || (!sized_by_ds64 && is_placeholder(claimed));
    chunk->was_unsized =
        is_doubtful &&
        (claimed > room || (claimed < room && !evidence_of_chunk(riff, chunk->offset + claimed + claimed % 2)));
    chunk->bytes = claimed;
    if (chunk->was_unsized || claimed > room)
        chunk->bytes = tocsin_wrapping_find_end(riff->reader, chunk->offset, NULL) - chunk->offset;
    chunk->missing_bytes = chunk->was_unsized ? 0 : claimed - chunk->bytes;
}

/* Text or a tag after the last chunk reads as one that runs past the end. One that was really cut short lies within
 * the size that the head gives, or at least begins there and has a size that no text spells. */
static bool is_appended(const tocsin_riff *riff, const tocsin_chunk *chunk) {
    const uint64_t end = chunk->offset + chunk->bytes;
    if (end <= riff->end)
        return false;
    if (memcmp(chunk->id, "TAG", 3) == 0 || tocsin_chunk_is(chunk, "APET"))
        return true;
    return end > riff->stated_end && (chunk->offset > riff->stated_end || chunk->bytes >= 1 << 24);
}

/* Each chunk is a block of its own, after the name of its format. Of the samples there is only the head. */
static bool next_in_flac(tocsin_riff *riff, tocsin_chunk *chunk) {
    uint8_t head[FLAC_BLOCK_HEAD_BYTES + 4];
    while (riff->next + sizeof head <= riff->end &&
           tocsin_reader_read(riff->reader, riff->next, head, sizeof head) >= 0) {
        const uint64_t offset = riff->next + sizeof head;
        riff->next = TOCSIN_MIN(riff->next + FLAC_BLOCK_HEAD_BYTES + tocsin_get_integer(head + 1, 3, true), riff->end);
        if ((head[0] & 0x7F) == FLAC_APPLICATION && memcmp(head + 4, riff->is_aiff ? "aiff" : "riff", 4) == 0 &&
            peek(riff, offset, chunk) && chunk->offset + chunk->bytes <= riff->next)
            return true;
    }
    return false;
}

bool tocsin_riff_next(tocsin_riff *riff, tocsin_chunk *chunk) {
    if (riff->is_in_flac)
        return next_in_flac(riff, chunk);
    if (!peek(riff, riff->next, chunk))
        return false;
    chunk->holds_samples = holds_samples(riff, chunk);
    if (chunk->holds_samples) {
        measure_samples(riff, chunk);
        riff->awaits_samples = false;
        if (chunk->was_unsized || chunk->missing_bytes) {
            /* Only tags are left, with no pad byte before them. */
            riff->next = riff->end = chunk->offset + chunk->bytes;
            return true;
        }
    } else if (is_appended(riff, chunk)) {
        return false;
    } else if (chunk->bytes > riff->end - chunk->offset) {
        chunk->missing_bytes = chunk->bytes - (riff->end - chunk->offset);
        chunk->bytes -= chunk->missing_bytes;
    }
    riff->next = chunk->offset + chunk->bytes;
    /* An odd body should be followed by a pad byte, but may not be. */
    if (chunk->bytes % 2 && riff->next < riff->end &&
        evidence_of_chunk(riff, riff->next + 1) >= evidence_of_chunk(riff, riff->next))
        riff->next++;
    return true;
}

uint32_t tocsin_chunk_number(const tocsin_riff *riff, const tocsin_chunk *chunk, uint64_t offset) {
    uint8_t number[4] = {0};
    if (offset + sizeof number <= chunk->bytes)
        tocsin_reader_read(riff->reader, chunk->offset + offset, number, sizeof number);
    return tocsin_get_u32(number, riff->big_endian);
}

uint32_t tocsin_chunk_cue_count(const tocsin_riff *riff, const tocsin_chunk *chunk) {
    const uint32_t claimed = tocsin_chunk_is(chunk, "cue ") ? tocsin_chunk_number(riff, chunk, 0) : 0;
    return claimed ? (uint32_t)TOCSIN_MIN(claimed, (chunk->bytes - 4) / TOCSIN_CUE_POINT_BYTES) : 0;
}

bool tocsin_riff_enter_labels(const tocsin_riff *riff, const tocsin_chunk *chunk, tocsin_riff *labels) {
    char type[4];
    if (!(tocsin_chunk_is(chunk, "LIST") || tocsin_chunk_is(chunk, "list")) || chunk->bytes < sizeof type ||
        tocsin_reader_read(riff->reader, chunk->offset, type, sizeof type) < 0)
        return false;
    *labels = *riff;
    labels->is_in_flac = labels->awaits_samples = false;
    labels->next = chunk->offset + sizeof type;
    labels->end = chunk->offset + chunk->bytes;
    return memcmp(type, "adtl", 4) == 0;
}

static uint8_t *put_chunk_head(uint8_t *at, const char id[4], uint64_t bytes, bool big_endian) {
    return tocsin_put_integer(tocsin_put_tag(at, id), TOCSIN_MIN(bytes, UINT32_MAX), 4, big_endian);
}

size_t tocsin_wav_put_head(const tocsin_wav_layout *layout, uint8_t head[TOCSIN_WAV_HEAD_BYTES]) {
    const bool big = layout->big_endian, known = layout->data_bytes != UINT64_MAX;
    const size_t head_bytes = TOCSIN_WAV_HEAD_BYTES - TOCSIN_WAV_FORMAT_BYTES + layout->format_bytes;
    const uint64_t riff_bytes = known ? head_bytes - TOCSIN_CHUNK_HEAD_BYTES + layout->data_bytes : UINT64_MAX;
    const bool rf64 = known && riff_bytes >= UINT32_MAX;
    memset(head, 0, head_bytes);
    uint8_t *at = tocsin_put_tag(put_chunk_head(head, rf64 ? "RF64" : big ? "RIFX" : "RIFF", riff_bytes, big), "WAVE");
    if (rf64) {
        at = tocsin_put_integer(put_chunk_head(at, "ds64", DS64_BYTES, big), riff_bytes, 8, big);
        at = tocsin_put_integer(tocsin_put_integer(at, layout->data_bytes, 8, big), layout->frames, 8, big) + 4;
    }
    at = put_chunk_head(at, "fmt ", layout->format_bytes, big);
    memcpy(at, layout->format, layout->format_bytes);
    at = put_chunk_head(at + layout->format_bytes, "fact", 4, big);
    at = tocsin_put_integer(at, TOCSIN_MIN(layout->frames, UINT32_MAX), 4, big);
    if (!rf64)
        at = put_chunk_head(at, "JUNK", DS64_BYTES, big) + DS64_BYTES;
    put_chunk_head(at, "data", rf64 ? UINT64_MAX : layout->data_bytes, big);
    return head_bytes;
}
