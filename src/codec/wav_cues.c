/* Reads a WAV file's loop and cues. Points, labels and lengths come in any order, and are joined by id. */
#include "base/map.h"
#include "codec/codec.h"
#include "codec/id3.h"
#include "codec/label.h"

#include <string.h>

enum {
    SAMPLER_HEAD_BYTES = 36,
    SAMPLER_LOOP_BYTES = 24,
};

static void read_loop(tocsin_audio_info *info, const tocsin_riff *riff, const tocsin_chunk *chunk) {
    if (chunk->bytes < SAMPLER_HEAD_BYTES + SAMPLER_LOOP_BYTES || tocsin_chunk_number(riff, chunk, 28) == 0)
        return;
    info->loop_start_frame = tocsin_chunk_number(riff, chunk, SAMPLER_HEAD_BYTES + 8);
    info->loop_end_frame = (int64_t)tocsin_chunk_number(riff, chunk, SAMPLER_HEAD_BYTES + 12) + 1;
}

static uint64_t count_points(tocsin_riff riff) {
    uint64_t count = 0;
    for (tocsin_chunk chunk; tocsin_riff_next(&riff, &chunk);)
        count += tocsin_chunk_cue_count(&riff, &chunk);
    return count;
}

static size_t read_points(tocsin_riff riff, tocsin_cue *cues, size_t most) {
    size_t count = 0;
    for (tocsin_chunk chunk; tocsin_riff_next(&riff, &chunk);) {
        const uint32_t points = tocsin_chunk_cue_count(&riff, &chunk);
        for (uint64_t i = 0; i < points && count < most; i++) {
            /* The last field is the frame. The second, the "position", is often 0. */
            const uint64_t at = 4 + i * TOCSIN_CUE_POINT_BYTES;
            cues[count].id = tocsin_chunk_number(&riff, &chunk, at);
            cues[count].frame = tocsin_chunk_number(&riff, &chunk, at + 20);
            cues[count++].label = "";
        }
    }
    return count;
}

static void read_labels(tocsin_arena *arena, tocsin_riff labels, const tocsin_map *by_id) {
    for (tocsin_chunk entry; tocsin_riff_next(&labels, &entry);) {
        tocsin_cue *cue = entry.bytes > 4 ? tocsin_map_get_id(by_id, tocsin_chunk_number(&labels, &entry, 0)) : NULL;
        if (cue && tocsin_chunk_is(&entry, "ltxt")) {
            cue->length_frames = tocsin_chunk_number(&labels, &entry, 4);
        } else if (cue && tocsin_chunk_is(&entry, "labl") && !cue->label[0]) {
            char text[TOCSIN_MOST_LABEL_BYTES + 1];
            const size_t bytes = (size_t)TOCSIN_MIN(entry.bytes - 4, TOCSIN_MOST_LABEL_BYTES);
            text[tocsin_reader_read(labels.reader, entry.offset + 4, text, bytes) < 0 ? 0 : bytes] = '\0';
            const char *label = text[0] ? tocsin_label_copy(arena, text) : NULL;
            cue->label = label ? label : "";
        }
    }
}

static tocsin_result read_cues(tocsin_decoder *decoder, tocsin_riff riff, tocsin_failure *failure) {
    const uint64_t points = count_points(riff);
    if (points == 0)
        return TOCSIN_OK;
    if (points > TOCSIN_MOST_CUES)
        TOCSIN_NOTE_DAMAGE(decoder, "it has %llu cues, and only the first %d are read", (unsigned long long)points,
                           TOCSIN_MOST_CUES);
    tocsin_arena *arena = &decoder->arena;
    size_t count = (size_t)TOCSIN_MIN(points, TOCSIN_MOST_CUES);
    tocsin_cue *cues = tocsin_arena_allocate(arena, count, sizeof *cues);
    tocsin_map by_id = {0};
    if (!cues || !tocsin_map_reserve(&arena->context, &by_id, count))
        return tocsin_failure_memory(failure);
    count = read_points(riff, cues, count);
    /* Backwards, so that the first cue of an id gets its label. The room is reserved. */
    for (size_t i = count; i-- > 0;)
        tocsin_map_put_id(&arena->context, &by_id, cues[i].id, &cues[i]);
    tocsin_riff labels;
    for (tocsin_chunk chunk; tocsin_riff_next(&riff, &chunk);)
        if (tocsin_riff_enter_labels(&riff, &chunk, &labels))
            read_labels(arena, labels, &by_id);
    tocsin_map_free(&arena->context, &by_id);
    decoder->info.cues = cues;
    decoder->info.cue_count = count;
    return arena->failed ? tocsin_failure_memory(failure) : TOCSIN_OK;
}

tocsin_result tocsin_wav_read_marks(tocsin_decoder *decoder, tocsin_riff riff, tocsin_failure *failure) {
    tocsin_riff walk = riff;
    for (tocsin_chunk chunk; tocsin_riff_next(&walk, &chunk);) {
        if (tocsin_chunk_is(&chunk, "smpl"))
            read_loop(&decoder->info, &walk, &chunk);
        else if (tocsin_chunk_is_id3(&chunk))
            tocsin_id3_read(decoder->tags, walk.reader, chunk.offset, chunk.offset + chunk.bytes);
    }
    return read_cues(decoder, riff, failure);
}
