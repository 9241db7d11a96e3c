#include "codec/id3.h"

#include "codec/label.h"
#include "codec/riff.h"
#include "files/bytes.h"

#include <string.h>

enum {
    TAG_IS_UNSYNCHRONISED = 0x80,
    TAG_HAS_EXTENSION = 0x40,
    TAG_HAS_FOOTER = 0x10,
    ENCODING_LATIN_1 = 0,
    ENCODING_UTF_16 = 1,
    ENCODING_UTF_16_BIG = 2,
    MOST_KEY_BYTES = 64,
    MOST_BODY_BYTES = 2 * TOCSIN_MOST_LABEL_BYTES + 256, /* that is read of one frame */
};

/* An "unsynchronised" run has a zero put in after bytes of 0xFF, so that nothing in it looks like MP3. */
typedef struct id3_cursor {
    tocsin_reader *reader;
    uint64_t at, end;
    bool is_unsynchronised;
} id3_cursor;

typedef struct id3_frame {
    char id[5];
    uint32_t bytes;
    uint32_t prefix_bytes; /* that flags put before the content */
    bool is_unsynchronised, is_unreadable;
} id3_frame;

static uint32_t get_syncsafe(const uint8_t *data) {
    uint32_t value = 0;
    for (size_t i = 0; i < 4; i++)
        value = value << 7 | (data[i] & 0x7F);
    return value;
}

uint64_t tocsin_id3_bytes(const uint8_t head[TOCSIN_ID3_HEAD_BYTES]) {
    const bool has_footer = head[3] >= 4 && head[5] & TAG_HAS_FOOTER;
    return get_syncsafe(head + 6) + (has_footer ? 2U : 1U) * TOCSIN_ID3_HEAD_BYTES;
}

/* Returns how many bytes there were. With no `data` it passes over them. */
static size_t take(id3_cursor *cursor, uint8_t *data, size_t bytes) {
    if (!cursor->is_unsynchronised) {
        bytes = (size_t)TOCSIN_MIN(bytes, cursor->end - cursor->at);
        if (data && tocsin_reader_read(cursor->reader, cursor->at, data, bytes) < 0)
            return 0;
        cursor->at += bytes;
        return bytes;
    }
    size_t done = 0;
    for (; done < bytes && cursor->at < cursor->end; done++) {
        uint8_t pair[2] = {0};
        if (tocsin_reader_read(cursor->reader, cursor->at++, pair, 1) < 0)
            break;
        if (pair[0] == 0xFF && cursor->at < cursor->end &&
            tocsin_reader_read(cursor->reader, cursor->at, pair + 1, 1) == 1 && pair[1] == 0)
            cursor->at++;
        if (data)
            data[done] = pair[0];
    }
    return done;
}

static size_t frame_head_bytes(int version) {
    return version == 2 ? 6 : 10;
}

static id3_frame read_frame_head(const uint8_t *head, int version) {
    id3_frame frame = {0};
    memcpy(frame.id, head, version == 2 ? 3 : 4);
    frame.bytes = version == 2 ? (uint32_t)tocsin_get_integer(head + 3, 3, true) : tocsin_get_u32(head + 4, true);
    if (version == 3) {
        frame.is_unreadable = head[9] & 0xC0; /* compressed or encrypted */
        frame.prefix_bytes = head[9] & 0x20 ? 1 : 0;
    } else if (version == 4) {
        if (!(frame.bytes & 0x80808080U)) /* some writers keep the plain size of version 3 */
            frame.bytes = get_syncsafe(head + 4);
        frame.is_unreadable = head[9] & 0x0C;
        frame.is_unsynchronised = head[9] & 0x02;
        frame.prefix_bytes = (head[9] & 0x40 ? 1 : 0) + (head[9] & 0x01 ? 4 : 0);
    }
    return frame;
}

static size_t put_utf8(uint8_t *to, uint32_t code) {
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    const size_t more = (size_t)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    to[0] = (uint8_t)(leads[more] | code >> 6 * more);
    for (size_t i = 1; i <= more; i++)
        to[i] = (uint8_t)(0x80 | (code >> 6 * (more - i) & 0x3F));
    return more + 1;
}

static const uint8_t *read_utf16(const uint8_t *at, const uint8_t *end, bool big_endian, char *text, size_t room) {
    size_t length = 0;
    while (end - at >= 2) {
        uint32_t code = (uint32_t)tocsin_get_integer(at, 2, big_endian);
        at += 2;
        if (code == 0)
            break;
        big_endian ^= code == 0xFFFE;
        if (code == 0xFFFE || code == 0xFEFF) /* the mark of the byte order */
            continue;
        const uint32_t next = end - at >= 2 ? (uint32_t)tocsin_get_integer(at, 2, big_endian) : 0;
        if ((code & 0xFC00) == 0xD800 && (next & 0xFC00) == 0xDC00) {
            code = 0x10000 + ((code & 0x3FF) << 10 | (next & 0x3FF));
            at += 2;
        }
        if (length + 4 < room)
            length += put_utf8((uint8_t *)text + length, code >= 0xD800 && code <= 0xDFFF ? 0xFFFD : code);
    }
    text[length] = '\0';
    return at;
}

/* Copies out one text, and returns what follows it. Latin-1 stays as it is: a label's copy converts that. */
static const uint8_t *read_text(const uint8_t *at, const uint8_t *end, uint8_t encoding, char *text, size_t room) {
    if (encoding == ENCODING_UTF_16 || encoding == ENCODING_UTF_16_BIG)
        return read_utf16(at, end, encoding == ENCODING_UTF_16_BIG, text, room);
    size_t length = 0;
    for (; at < end && *at; at++)
        if (length + 1 < room)
            text[length++] = (char)*at;
    text[length] = '\0';
    return at + (at < end);
}

/* An encoding, a language if it is a comment, a key and a value. */
static void read_named_text(tocsin_tags *tags, const uint8_t *body, size_t bytes, bool is_comment) {
    const size_t key_offset = is_comment ? 4 : 1;
    if (bytes <= key_offset)
        return;
    char key[MOST_KEY_BYTES], value[TOCSIN_MOST_LABEL_BYTES + 1];
    const uint8_t *after_key = read_text(body + key_offset, body + bytes, body[0], key, sizeof key);
    read_text(after_key, body + bytes, body[0], value, sizeof value);
    tocsin_tags_read(tags, key, value);
}

/* A name for the table of contents, a start and an end in milliseconds, the same in bytes, and frames of its own. */
static void read_chapter(tocsin_tags *tags, const uint8_t *body, size_t bytes, int version) {
    char text[TOCSIN_MOST_LABEL_BYTES + 1];
    const uint8_t *end = body + bytes, *at = read_text(body, end, ENCODING_LATIN_1, text, sizeof text);
    tocsin_chapter *chapter =
        end - at >= 16 ? tocsin_tags_chapter(tags, TOCSIN_CHAPTERS_OF_ID3, (uint32_t)tags->chapters.count + 1) : NULL;
    if (!chapter)
        return;
    chapter->start = (tocsin_tag_time){TOCSIN_TAG_SECONDS, tocsin_get_u32(at, true) / 1000.0};
    if (tocsin_get_u32(at + 4, true) != UINT32_MAX)
        chapter->end = (tocsin_tag_time){TOCSIN_TAG_SECONDS, tocsin_get_u32(at + 4, true) / 1000.0};
    for (at += 16; (size_t)(end - at) > frame_head_bytes(version) && !chapter->label;) {
        const id3_frame frame = read_frame_head(at, version);
        const uint8_t *content = at + frame_head_bytes(version);
        at = content + TOCSIN_MIN(frame.bytes, (size_t)(end - content));
        if (strcmp(frame.id, "TIT2") == 0 && !frame.is_unreadable && (size_t)(at - content) > frame.prefix_bytes) {
            content += frame.prefix_bytes;
            read_text(content + 1, at, content[0], text, sizeof text);
            chapter->label = tocsin_label_copy(tags->arena, text);
        }
    }
}

/* Leaves the cursor after the frame. */
static void read_frame(tocsin_tags *tags, id3_cursor *cursor, const id3_frame *frame, int version) {
    id3_cursor content = *cursor;
    take(cursor, NULL, frame->bytes);
    content.end = cursor->at;
    content.is_unsynchronised |= frame->is_unsynchronised;
    const bool is_comment = strcmp(frame->id, version == 2 ? "COM" : "COMM") == 0;
    const bool is_text = is_comment || strcmp(frame->id, version == 2 ? "TXX" : "TXXX") == 0;
    if (frame->is_unreadable || (!is_text && strcmp(frame->id, "CHAP") != 0))
        return;
    uint8_t body[MOST_BODY_BYTES];
    take(&content, NULL, frame->prefix_bytes);
    const size_t bytes = take(&content, body, sizeof body);
    if (is_text)
        read_named_text(tags, body, bytes, is_comment);
    else
        read_chapter(tags, body, bytes, version);
}

void tocsin_id3_read(tocsin_tags *tags, tocsin_reader *reader, uint64_t offset, uint64_t end) {
    uint8_t head[TOCSIN_ID3_HEAD_BYTES] = {0};
    id3_cursor cursor = {.reader = reader, .at = offset, .end = end};
    if (take(&cursor, head, sizeof head) < sizeof head || memcmp(head, "ID3", 3) != 0 || head[3] < 2 || head[3] > 4)
        return;
    const int version = head[3];
    const bool is_unsynchronised = head[5] & TAG_IS_UNSYNCHRONISED;
    cursor.end = TOCSIN_MIN(end, cursor.at + get_syncsafe(head + 6));
    /* Version 4 does it to each frame's body alone, and its sizes count the zeros. */
    cursor.is_unsynchronised = is_unsynchronised && version < 4;
    if (head[5] & TAG_HAS_EXTENSION && take(&cursor, head, 4) == 4)
        take(&cursor, NULL, version == 4 ? TOCSIN_MAX(get_syncsafe(head), 4) - 4 : tocsin_get_u32(head, true));
    while (take(&cursor, head, frame_head_bytes(version)) == frame_head_bytes(version) && head[0]) {
        id3_frame frame = read_frame_head(head, version);
        frame.is_unsynchronised |= is_unsynchronised;
        read_frame(tags, &cursor, &frame, version);
    }
}
