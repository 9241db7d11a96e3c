#include "codec/wrapping.h"

#include "codec/id3.h"
#include "files/bytes.h"

#include <stdlib.h>
#include <string.h>

enum {
    ID3V1_BYTES = 128,
    ID3V1_EXTENSION_BYTES = 227,
    APE_FOOTER_BYTES = 32,
    LYRICS_FOOTER_BYTES = 15,
    MOST_TRAILING_TAGS = 8,
};

static bool is_at(tocsin_reader *reader, uint64_t offset, const char *signature) {
    char found[16] = "";
    tocsin_reader_read(reader, offset, found, strlen(signature));
    return strcmp(found, signature) == 0;
}

static uint64_t skip_padding(tocsin_reader *reader, uint64_t offset) {
    uint8_t block[256], last = 0;
    for (int64_t got; (got = tocsin_reader_read(reader, offset, block, sizeof block)) > 0;) {
        for (int64_t i = 0; i < got; last = block[i++], offset++)
            if (block[i] != 0 && block[i] != 0xFF && block[i] != ' ' && block[i] != '\r' && block[i] != '\n')
                return offset - (last == 0xFF && block[i] >= 0xE0); /* that 0xFF begins a packet of MP3 */
    }
    return offset;
}

uint64_t tocsin_wrapping_find_start(tocsin_reader *reader, tocsin_tags *tags) {
    const uint64_t end = tocsin_reader_bytes(reader);
    for (uint64_t start = 0;;) {
        start = skip_padding(reader, start);
        uint8_t head[TOCSIN_ID3_HEAD_BYTES] = {0};
        if (tocsin_reader_read(reader, start, head, sizeof head) < 0 || memcmp(head, "ID3", 3) != 0)
            return start;
        if (tags)
            tocsin_id3_read(tags, reader, start, end);
        start = TOCSIN_MIN(start + tocsin_id3_bytes(head), end);
    }
}

/* Each item is its value's size, flags, a key that ends with a NUL, and the value. */
static void read_ape_items(tocsin_tags *tags, tocsin_reader *reader, uint64_t at, uint64_t end) {
    while (at + 8 < end) {
        char item[512] = "";
        if (tocsin_reader_read(reader, at, item, (size_t)TOCSIN_MIN(sizeof item - 1, end - at)) < 0)
            return;
        const size_t value_offset = 8 + strlen(item + 8) + 1;
        const uint64_t bytes = value_offset + (uint64_t)tocsin_get_u32((const uint8_t *)item, false);
        if (bytes < sizeof item) {
            item[bytes] = '\0';
            tocsin_tags_read(tags, item + 8, item + value_offset);
        }
        at += bytes;
    }
}

/* The size of the tag that ends at `end`, or 0 if there is none within `room` bytes. */
static uint64_t read_last_tag(tocsin_reader *reader, uint64_t end, uint64_t room, tocsin_tags *tags) {
    uint8_t tail[APE_FOOTER_BYTES + 1] = {0};
    if (room < APE_FOOTER_BYTES || tocsin_reader_read(reader, end - APE_FOOTER_BYTES, tail, APE_FOOTER_BYTES) < 0)
        return 0;
    const uint8_t *id3 = tail + APE_FOOTER_BYTES - TOCSIN_ID3_HEAD_BYTES;
    const char *lyrics = (const char *)tail + APE_FOOTER_BYTES - LYRICS_FOOTER_BYTES;
    if (memcmp(tail, "APETAGEX", 8) == 0) {
        /* The size counts the items and the footer, and the last flag tells of a head before them. */
        const uint64_t bytes = tocsin_get_u32(tail + 12, false),
                       whole = bytes + (tail[23] & 0x80 ? APE_FOOTER_BYTES : 0);
        if (tags && whole <= room)
            read_ape_items(tags, reader, end - bytes, end - APE_FOOTER_BYTES);
        return whole <= room ? whole : 0;
    }
    if (memcmp(id3, "3DI", 3) == 0 && tocsin_id3_bytes(id3) <= room &&
        is_at(reader, end - tocsin_id3_bytes(id3), "ID3")) {
        if (tags)
            tocsin_id3_read(tags, reader, end - tocsin_id3_bytes(id3), end);
        return tocsin_id3_bytes(id3);
    }
    if (strcmp(lyrics + 6, "LYRICS200") == 0) {
        const uint64_t bytes = (uint64_t)strtoul(lyrics, NULL, 10) + LYRICS_FOOTER_BYTES;
        return bytes <= room && is_at(reader, end - bytes, "LYRICSBEGIN") ? bytes : 0;
    }
    if (room < ID3V1_BYTES || !is_at(reader, end - ID3V1_BYTES, "TAG"))
        return 0;
    const uint64_t extended = ID3V1_BYTES + ID3V1_EXTENSION_BYTES;
    return room >= extended && is_at(reader, end - extended, "TAG+") ? extended : ID3V1_BYTES;
}

uint64_t tocsin_wrapping_find_end(tocsin_reader *reader, uint64_t start, tocsin_tags *tags) {
    uint64_t end = tocsin_reader_bytes(reader), bytes = 1;
    for (int i = 0; i < MOST_TRAILING_TAGS && bytes; i++) {
        bytes = read_last_tag(reader, end, end - start, tags);
        end -= bytes;
    }
    return end;
}

void tocsin_wrapping_read_rest(tocsin_reader *reader, uint64_t offset, tocsin_tags *tags) {
    /* An ID3v2 tag seldom has the footer by which it could be found from the end. */
    tocsin_id3_read(tags, reader, offset, tocsin_wrapping_find_end(reader, offset, tags));
}
