/* Loops written in the comments of Vorbis and Opus. */
#include "base/text.h"
#include "codec/codec.h"
#include "files/bytes.h"

#if defined(TOCSIN_HAVE_SNDFILE) || defined(TOCSIN_HAVE_VORBIS)

#include "codec/pages.h"

#include <string.h>

enum {
    MOST_COMMENT_BYTES = 16 << 20,
};

/* Frames, or a time as [hh:]mm:ss[.fff]. Less than 0 if it is neither. */
static int64_t read_place(const char *text, uint32_t rate_hz) {
    const double unit = strchr(text, ':') ? rate_hz : 1;
    double total = 0;
    do {
        double part = 0;
        text += strspn(text, " \t");
        text = tocsin_read_number(text, &part);
        if (!text || part < 0)
            return -1;
        total = total * 60 + part;
    } while (*text == ':' && *++text);
    return text[strspn(text, " \t\r\n")] || total * unit > 1e15 ? -1 : (int64_t)(total * unit + 0.5);
}

void tocsin_ogg_read_comment(tocsin_decoder *decoder, const char *comment, size_t bytes, int64_t *length_frames) {
    char text[64] = "";
    if (bytes >= sizeof text)
        return;
    memcpy(text, comment, bytes);
    const char *value = strchr(text, '=');
    if (!value || !tocsin_name_starts(text, "LOOP"))
        return;
    const char *key = text + (text[4] == '_' || text[4] == '-' ? 5 : 4);
    const bool start = tocsin_name_starts(key, "START="), end = tocsin_name_starts(key, "END=");
    if (!start && !end && !tocsin_name_starts(key, "LENGTH="))
        return;
    tocsin_audio_info *info = &decoder->info;
    const int64_t frames = read_place(value + 1, info->rate_hz);
    if (frames < 0) {
        TOCSIN_NOTE_DAMAGE(decoder, "its comment %.*s is neither frames nor a time such as 1:02.5, and is ignored",
                           (int)(value - text), text);
        return;
    }
    if (start) {
        info->loop_start_frame = frames;
    } else {
        *length_frames = end ? 0 : frames;
        info->loop_end_frame = frames;
    }
    if (*length_frames)
        info->loop_end_frame = info->loop_start_frame + *length_frames;
    else if (info->loop_end_frame == 0)
        info->loop_end_frame = INT64_MAX;
}

/* After the signature come a vendor's name, a count and the comments. Each text follows its length. */
static void read_opus_tags(tocsin_decoder *decoder, const uint8_t *packet, uint64_t bytes) {
    if (bytes < 16 || memcmp(packet, "OpusTags", 8) != 0)
        return;
    uint64_t at = 16 + (uint64_t)tocsin_get_u32(packet + 8, false);
    int64_t length_frames = 0;
    for (uint32_t left = at <= bytes ? tocsin_get_u32(packet + at - 4, false) : 0; left && at + 4 <= bytes; left--) {
        const uint32_t length = tocsin_get_u32(packet + at, false);
        at += 4 + (uint64_t)length;
        if (at <= bytes)
            tocsin_ogg_read_comment(decoder, (const char *)packet + at - length, length, &length_frames);
    }
}

void tocsin_opus_read_comments(tocsin_decoder *decoder) {
    tocsin_view head = decoder->view;
    head.end = TOCSIN_MIN(head.end, head.start + MOST_COMMENT_BYTES);
    ogg_stream_state stream;
    ogg_stream_init(&stream, 0);
    ogg_packet packet;
    int packets = 0;
    tocsin_pages pages;
    for (tocsin_pages_begin(&pages, &head, head.start); packets < 3 && tocsin_pages_next(&pages);) {
        if (packets == 0)
            ogg_stream_reset_serialno(&stream, ogg_page_serialno(&pages.page));
        ogg_stream_pagein(&stream, &pages.page);
        for (int got; packets < 3 && (got = ogg_stream_packetout(&stream, &packet)) != 0; packets++) {
            if (got < 0) /* libsndfile takes a gap before the audio for a clock that starts late */
                TOCSIN_NOTE_DAMAGE(decoder, "its first pages are missing or damaged");
            else if (packets == 0)
                decoder->vorbis_order = packet.bytes > 18 && packet.packet[18] == 1; /* the mapping family */
            else if (packets == 1)
                read_opus_tags(decoder, packet.packet, (uint64_t)packet.bytes);
        }
    }
    tocsin_pages_end(&pages);
    ogg_stream_clear(&stream);
}

#endif
