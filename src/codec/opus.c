/* What the headers of Ogg Opus say, and libsndfile does not pass on. */
#include "codec/codec.h"

#ifdef TOCSIN_HAVE_SNDFILE

#include "codec/pages.h"

#include <string.h>

enum {
    MOST_COMMENT_BYTES = 16 << 20,
    SIGNATURE_BYTES = 8,
};

static void read_mapping_family(tocsin_decoder *decoder, const ogg_packet *head) {
    const int family = head->bytes > 18 ? head->packet[18] : 0;
    decoder->vorbis_order = family == 1;
    decoder->ambisonics = family == 2 ? TOCSIN_AMBISONICS_AMBIX : TOCSIN_AMBISONICS_NONE;
}

void tocsin_opus_read_headers(tocsin_decoder *decoder) {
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
                read_mapping_family(decoder, &packet);
            else if (packets == 1 && decoder->tags && packet.bytes > SIGNATURE_BYTES &&
                     memcmp(packet.packet, "OpusTags", SIGNATURE_BYTES) == 0)
                tocsin_tags_read_comments(decoder->tags, packet.packet + SIGNATURE_BYTES,
                                          (size_t)packet.bytes - SIGNATURE_BYTES);
        }
    }
    tocsin_pages_end(&pages);
    ogg_stream_clear(&stream);
}

#endif
