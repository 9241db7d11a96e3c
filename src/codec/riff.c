#include "codec/riff.h"

#include "base/memory.h"
#include "files/bytes.h"

#include <string.h>

enum {
    DS64_BYTES = 28
};

bool tocsin_riff_begin(tocsin_riff *riff, tocsin_reader *reader) {
    uint8_t head[TOCSIN_RIFF_HEAD_BYTES + TOCSIN_CHUNK_HEAD_BYTES + DS64_BYTES] = {0};
    tocsin_reader_read(reader, 0, head, sizeof head);
    /* The size in the head is so often wrong that the file's own is used. */
    *riff = (tocsin_riff){.reader = reader, .next = TOCSIN_RIFF_HEAD_BYTES, .end = tocsin_reader_bytes(reader)};
    riff->big_endian = memcmp(head, "RIFX", 4) == 0;
    riff->is_rf64 = (memcmp(head, "RF64", 4) == 0 || memcmp(head, "BW64", 4) == 0) && memcmp(head + 12, "ds64", 4) == 0;
    riff->rf64_data_bytes = riff->is_rf64 ? tocsin_get_integer(head + 28, 8, false) : 0;
    return (riff->big_endian || riff->is_rf64 || memcmp(head, "RIFF", 4) == 0) && memcmp(head + 8, "WAVE", 4) == 0;
}

bool tocsin_chunk_is(const tocsin_chunk *chunk, const char id[4]) {
    return memcmp(chunk->id, id, 4) == 0;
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
        return tocsin_chunk_is(&chunk, "data") ? 2 : 0;
    return end + 1 >= riff->end || peek(riff, end, &next) || peek(riff, end + 1, &next) ? 2 : 1;
}

/* A writer that could not go back, or never finished, leaves all ones or zero for the size of the samples. */
static uint64_t data_bytes(const tocsin_riff *riff, const tocsin_chunk *chunk) {
    const bool unknown = chunk->bytes == UINT32_MAX;
    const uint64_t bytes = unknown ? riff->rf64_data_bytes : chunk->bytes;
    return bytes == 0 && !evidence_of_chunk(riff, chunk->offset) ? riff->end - chunk->offset : bytes;
}

bool tocsin_riff_next(tocsin_riff *riff, tocsin_chunk *chunk) {
    if (!peek(riff, riff->next, chunk))
        return false;
    /* A tag that was appended to the file looks like a huge chunk. */
    const uint64_t room = riff->end - chunk->offset;
    if (chunk->bytes > room && (memcmp(chunk->id, "TAG", 3) == 0 || memcmp(chunk->id, "APET", 4) == 0))
        return false;
    const uint64_t claimed = tocsin_chunk_is(chunk, "data") ? data_bytes(riff, chunk) : chunk->bytes;
    chunk->bytes = TOCSIN_MIN(claimed, room);
    chunk->missing_bytes = claimed - chunk->bytes;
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
