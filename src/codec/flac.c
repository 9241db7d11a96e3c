/* The loop, the cues and the speakers of a FLAC file, from the blocks that come before its audio. */
#include "codec/codec.h"
#include "files/bytes.h"

enum {
    SIGNATURE_BYTES = 4,
    BLOCK_HEAD_BYTES = 4,
    BLOCK_IS_LAST = 0x80,
    BLOCK_APPLICATION = 2,
    BLOCK_COMMENTS = 4,
    BLOCK_CUE_SHEET = 5,
    SHEET_HEAD_BYTES = 396,
    TRACK_BYTES = 36,
    INDEX_BYTES = 12,
};

/* A track is its first frame, its number, and last a count of the indexes that follow it. It begins at index 1, since
 * index 0 is the pause before it. The last track only marks the end, and has none. */
static void read_cue_sheet(tocsin_tags *tags, const uint8_t *sheet, size_t bytes) {
    for (size_t at = SHEET_HEAD_BYTES; at + TRACK_BYTES <= bytes;) {
        const uint8_t *track = sheet + at, *index = track + TRACK_BYTES;
        const size_t indexes = track[TRACK_BYTES - 1];
        at += TRACK_BYTES + indexes * INDEX_BYTES;
        tocsin_chapter *chapter =
            indexes && at <= bytes ? tocsin_tags_chapter(tags, TOCSIN_CHAPTERS_OF_CUE_SHEET, track[8]) : NULL;
        if (!chapter)
            continue;
        if (indexes > 1 && index[8] == 0)
            index += INDEX_BYTES;
        const double frame = (double)tocsin_get_integer(track, 8, true) + (double)tocsin_get_integer(index, 8, true);
        chapter->start = (tocsin_tag_time){TOCSIN_TAG_FRAMES, frame};
    }
}

/* False with no memory. */
static bool read_block(tocsin_decoder *decoder, int type, uint64_t position, size_t bytes) {
    uint8_t *block = tocsin_allocate(&decoder->arena.context, bytes + 1, 1);
    if (block && tocsin_view_read_at(&decoder->view, position, block, bytes) >= 0)
        (type == BLOCK_COMMENTS ? tocsin_tags_read_comments : read_cue_sheet)(decoder->tags, block, bytes);
    const bool granted = block != NULL;
    tocsin_free(&decoder->arena.context, block);
    return granted;
}

/* `flac --keep-foreign-metadata` stores the chunks of the WAV or AIFF file that it was given. */
static tocsin_result read_kept_chunks(tocsin_decoder *decoder, uint64_t end_position, tocsin_failure *failure) {
    const tocsin_view *view = &decoder->view;
    const tocsin_extent blocks = {view->start + SIGNATURE_BYTES, view->start + end_position};
    const tocsin_result result =
        tocsin_wav_read_marks(decoder, tocsin_riff_in_flac(view->reader, blocks, false), failure);
    return result ? result : tocsin_aiff_read_marks(decoder, tocsin_riff_in_flac(view->reader, blocks, true), failure);
}

tocsin_result tocsin_flac_read_metadata(tocsin_decoder *decoder, tocsin_failure *failure) {
    const tocsin_view *view = &decoder->view;
    uint64_t position = SIGNATURE_BYTES;
    bool has_application = false;
    for (uint8_t head[BLOCK_HEAD_BYTES] = {0};
         !(head[0] & BLOCK_IS_LAST) && tocsin_view_read_at(view, position, head, sizeof head) == sizeof head;) {
        const int type = head[0] & ~BLOCK_IS_LAST;
        const size_t bytes = (size_t)tocsin_get_integer(head + 1, 3, true);
        if (position + sizeof head + bytes > (uint64_t)tocsin_view_bytes(view))
            break;
        if ((type == BLOCK_COMMENTS || type == BLOCK_CUE_SHEET) &&
            !read_block(decoder, type, position + sizeof head, bytes))
            return tocsin_failure_memory(failure);
        has_application |= type == BLOCK_APPLICATION;
        position += sizeof head + bytes;
    }
    decoder->speaker_mask = decoder->tags->speaker_mask;
    return has_application && !view->pieces ? read_kept_chunks(decoder, position, failure) : TOCSIN_OK;
}
