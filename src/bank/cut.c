#include "bank/cut.h"

#include "base/memory.h"
#include "base/random.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

tocsin_cut tocsin_cut_of(const tocsin_properties *properties, const tocsin_choice *choice) {
    tocsin_cut cut = {.trim_start = properties->trim_start,
                      .trim_end = properties->trim_end,
                      .loop_start = properties->loop_start,
                      .loop_end = properties->loop_end,
                      .stream = properties->stream,
                      .cues = choice->cues,
                      .cue_count = choice->cue_count};
    tocsin_cut_set_passes(&cut, tocsin_passes_of(properties));
    return cut;
}

int64_t tocsin_file_time_frames(tocsin_file_time time, uint32_t rate_hz, int64_t fallback) {
    if (time.value < 0)
        return fallback;
    const double frames = time.in_frames ? time.value : time.value * rate_hz;
    return llround(TOCSIN_MIN(frames, 0x1p52));
}

static int64_t frame_within(tocsin_file_time time, uint32_t rate_hz, int64_t fallback, int64_t first, int64_t last) {
    const int64_t frame = tocsin_file_time_frames(time, rate_hz, fallback);
    return TOCSIN_CLAMP(frame, first, last);
}

tocsin_cut_frames tocsin_cut_in_file(const tocsin_cut *cut, const tocsin_audio_info *info) {
    const int64_t start = frame_within(cut->trim_start, info->rate_hz, 0, 0, info->frames);
    const int64_t end = frame_within(cut->trim_end, info->rate_hz, info->frames, start, info->frames);
    const int64_t loop_start = frame_within(cut->loop_start, info->rate_hz, info->loop_start_frame, start, end);
    const int64_t own_end = info->loop_end_frame > loop_start ? info->loop_end_frame : end;
    const int64_t loop_end = frame_within(cut->loop_end, info->rate_hz, own_end, start, end);
    return loop_end > loop_start ? (tocsin_cut_frames){start, end, loop_start, loop_end}
                                 : (tocsin_cut_frames){start, end, start, end};
}

static uint64_t hash_time(uint64_t hash, tocsin_file_time time) {
    uint64_t bits = 0;
    memcpy(&bits, &time.value, sizeof bits);
    return tocsin_hash_pair(hash + time.in_frames, bits);
}

uint64_t tocsin_cut_hash(const tocsin_cut *cut) {
    uint64_t hash = hash_time(hash_time((uint64_t)cut->passes << 2 | cut->looping, cut->trim_start), cut->trim_end);
    hash = hash_time(hash_time(hash, cut->loop_start), cut->loop_end);
    for (size_t i = 0; i < cut->cue_count; i++) {
        const tocsin_written_cue *cue = &cut->cues[i];
        hash = tocsin_hash_pair(hash_time(hash + cue->id, cue->at), tocsin_name_hash(cue->label, strlen(cue->label)));
    }
    return hash;
}
