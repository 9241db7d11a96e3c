#include "bank/cut.h"

#include "base/memory.h"

#include <math.h>

tocsin_cut tocsin_cut_of(const tocsin_properties *properties, const tocsin_choice *choice) {
    return (tocsin_cut){properties->trim_start, properties->trim_end, properties->loop_start, properties->loop_end,
                        properties->looping,    properties->stream,   choice->cues,           choice->cue_count};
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
