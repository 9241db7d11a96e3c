/* Tells a file's format from its content. */
#include "codec/codec.h"
#include "codec/wrapping.h"

#include <string.h>

enum {
    SIGNATURE_BYTES = 1088, /* in which all are found */
};

/* Some of these hold bytes like MP3's, or real MP3 among other things. */
static const struct {
    size_t offset;
    const char *signature, *name;
} foreign_formats[] = {
    {0, "IMPM", "a tracker module"},
    {0, "Extended Module:", "a tracker module"},
    {0, "MO3", "a tracker module"},
    {0, "MThd", "MIDI"},
    {8, "RMID", "MIDI"},
    {8, "AVI ", "an AVI movie"},
    {0, "\x1A\x45\xDF\xA3", "Matroska or WebM"},
    {0, "\x30\x26\xB2\x75", "Windows Media"},
    {0, "FLV\x01", "a Flash movie"},
    {0, "FSB", "an FMOD bank"},
    {0, "caff", "Core Audio Format"},
    {0, "PK\x03\x04", "a zip archive"},
    {4, "ftyp", "MP4"},
    {44, "SCRM", "a tracker module"},
    {1080, "M.K.", "a tracker module"},
};

/* Their offsets count from the file's first byte, which in a module may look like padding. */
static const char *name_foreign_format(tocsin_reader *reader) {
    char head[SIGNATURE_BYTES] = "";
    tocsin_reader_read(reader, 0, head, sizeof head);
    for (size_t i = 0; i < TOCSIN_COUNT(foreign_formats); i++) {
        const char *signature = foreign_formats[i].signature;
        if (memcmp(head + foreign_formats[i].offset, signature, strlen(signature)) == 0)
            return foreign_formats[i].name;
    }
    return NULL;
}

tocsin_result tocsin_decoder_identify(tocsin_decoder *decoder, tocsin_failure *failure) {
    tocsin_view *view = &decoder->view;
    if (tocsin_reader_bytes(view->reader) == 0)
        return tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "it is empty");
    view->start = tocsin_wrapping_find_start(view->reader, decoder->tags);
    tocsin_riff riff;
    if (tocsin_riff_begin(&riff, view->reader, view->start))
        return tocsin_wav_prepare(decoder, &riff, failure);
    if (tocsin_riff_begin_aiff(&riff, view->reader, view->start))
        return tocsin_aiff_prepare(decoder, &riff, failure);
    view->end = tocsin_wrapping_find_end(view->reader, view->start, decoder->tags);
    char head[4] = "";
    tocsin_view_read_at(view, 0, head, sizeof head);
    if (memcmp(head, "OggS", 4) == 0) {
        decoder->codec = tocsin_ogg_pick_codec(view->reader, view->start);
    } else if (memcmp(head, "fLaC", 4) == 0 || memcmp(head, "FORM", 4) == 0) {
        decoder->codec = &tocsin_sndfile_codec;
    } else {
        const char *foreign = name_foreign_format(view->reader);
        if (foreign)
            return tocsin_failure_set(failure, TOCSIN_ERROR_DATA, "it is not WAV, AIFF, FLAC, Ogg or MP3 audio, but %s",
                                      foreign);
        decoder->codec = &tocsin_mp3_codec; /* which has no signature, and so judges for itself */
    }
    return TOCSIN_OK;
}
