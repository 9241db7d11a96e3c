#include "assets/cut.h"

#include "assets/clip.h"
#include "base/map.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static int compare_cues(const void *first, const void *second) {
    const tocsin_cue *a = first, *b = second;
    return a->frame != b->frame ? (a->frame > b->frame) - (a->frame < b->frame) : (a->id > b->id) - (a->id < b->id);
}

bool tocsin_cues_merge(const tocsin_context *context, const tocsin_audio_info *info, const tocsin_written_cue *written,
                       size_t written_count, tocsin_cue **cues, size_t *count) {
    const size_t most = info->cue_count + written_count;
    *cues = NULL;
    *count = 0;
    if (!most)
        return true;
    size_t bytes = most * sizeof **cues;
    for (size_t i = 0; i < most; i++)
        bytes += strlen(i < written_count ? written[i].label : info->cues[i - written_count].label) + 1;
    tocsin_map written_ids = {0};
    tocsin_cue *merged =
        tocsin_map_reserve(context, &written_ids, written_count) ? tocsin_allocate(context, 1, bytes) : NULL;
    for (size_t i = 0; merged && i < written_count; i++) {
        tocsin_map_put_id(context, &written_ids, written[i].id, written);
        merged[(*count)++] =
            (tocsin_cue){written[i].id, tocsin_file_time_frames(written[i].at, info->rate_hz, 0),
                         tocsin_file_time_frames(written[i].length, info->rate_hz, 0), written[i].label};
    }
    for (size_t i = 0; merged && i < info->cue_count; i++)
        if (!tocsin_map_get_id(&written_ids, info->cues[i].id))
            merged[(*count)++] = info->cues[i];
    tocsin_map_free(context, &written_ids);
    if (!merged)
        return false;
    char *labels = (char *)(merged + most);
    for (size_t i = 0; i < *count; i++) {
        const size_t label_bytes = strlen(merged[i].label) + 1;
        merged[i].label = memcpy(labels, merged[i].label, label_bytes);
        labels += label_bytes;
    }
    qsort(merged, *count, sizeof *merged, compare_cues);
    *cues = merged;
    return true;
}

bool tocsin_cut_is_streamed(const tocsin_cut *cut, const tocsin_header *header) {
    enum {
        AUTO_STREAM_SECONDS = 10
    };
    if (header->channels && header->frames > TOCSIN_MOST_CLIP_BYTES / 2 / header->channels)
        return true;
    return cut->stream == TOCSIN_SWITCH_AUTO ? header->frames > (int64_t)header->rate_hz * AUTO_STREAM_SECONDS
                                             : cut->stream == TOCSIN_SWITCH_YES;
}
