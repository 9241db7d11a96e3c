#include "movie/container.h"

#include "base/memory.h"

#include <libavutil/intreadwrite.h>

#include <string.h>

static bool read_all(tocsin_reader *reader, uint64_t offset, void *data, size_t bytes) {
    return tocsin_reader_read(reader, offset, data, bytes) == (int64_t)bytes;
}

/* Only the lists of packets count: an AVI that has lost its index is whole. */
static bool is_avi_cut(tocsin_reader *reader, const tocsin_progress *progress) {
    uint8_t head[12];
    for (uint64_t offset = 0; read_all(reader, offset, head, sizeof head);) {
        const uint64_t bytes = AV_RL32(head + 4);
        if (bytes == UINT32_MAX || bytes == 0)
            break; /* written to a pipe, so the sizes were never filled in */
        if (memcmp(head + 8, "movi", 4) == 0 && offset + 8 + bytes > tocsin_reader_bytes(reader))
            return true;
        offset += memcmp(head, "RIFF", 4) == 0 ? sizeof head : 8 + bytes + bytes % 2;
    }
    return progress->packets == 0;
}

static bool is_roq_cut(tocsin_reader *reader, const tocsin_progress *progress) {
    uint8_t head[8];
    uint64_t offset = progress->last_offset;
    /* Every chunk's type is 0x10nn, so anything else is padding after the last. */
    for (; read_all(reader, offset, head, sizeof head); offset += sizeof head + AV_RL32(head + 2))
        if (head[1] != 0x10)
            return false;
    return offset != tocsin_reader_bytes(reader);
}

static bool is_ogg_cut(tocsin_reader *reader, const tocsin_progress *progress) {
    uint8_t head[27], lacing[255];
    uint64_t offset = progress->last_offset;
    bool ends_stream = false;
    while (read_all(reader, offset, head, sizeof head) && memcmp(head, "OggS", 4) == 0 &&
           read_all(reader, offset + sizeof head, lacing, head[26])) {
        ends_stream = head[5] & 4;
        offset += sizeof head + head[26];
        for (size_t i = 0; i < head[26]; i++)
            offset += lacing[i];
    }
    return !ends_stream || offset > tocsin_reader_bytes(reader);
}

static bool lacks_packets(tocsin_reader *reader, const tocsin_progress *progress) {
    (void)reader;
    return progress->packets < progress->promised_packets;
}

/* The first pages of an Ogg file name its streams, and most such files hold only sound. */
static bool names_theora(const uint8_t *head, size_t bytes) {
    for (size_t i = 0; i + 7 <= bytes; i++)
        if (memcmp(head + i, "\x80theora", 7) == 0)
            return true;
    return false;
}

const tocsin_container *tocsin_container_recognise(tocsin_reader *reader) {
    static const tocsin_container avi = {"avi", is_avi_cut, .times_sound = true};
    static const tocsin_container roq = {"roq", is_roq_cut, .clips_packets = true};
    static const tocsin_container ogg = {"ogg", is_ogg_cut, .starts_anywhere = true, .times_sound = true};
    static const tocsin_container bink = {"bink", .is_cut = lacks_packets}, smacker = {"smk", .is_cut = lacks_packets};
    uint8_t head[1024] = {0};
    if (tocsin_reader_read(reader, 0, head, sizeof head) < 0)
        return NULL;
    if (memcmp(head, "RIFF", 4) == 0 && memcmp(head + 8, "AVI ", 4) == 0)
        return &avi;
    if (memcmp(head, "\x84\x10\xFF\xFF\xFF\xFF", 6) == 0)
        return &roq;
    if (memcmp(head, "OggS", 4) == 0 && names_theora(head, sizeof head))
        return &ogg;
    if (memcmp(head, "BIK", 3) == 0)
        return &bink;
    if (memcmp(head, "SMK2", 4) == 0 || memcmp(head, "SMK4", 4) == 0)
        return &smacker;
    return NULL;
}
