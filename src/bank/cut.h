/* The part of an audio file that a play wants. Any thread. */
#ifndef TOCSIN_BANK_CUT_H
#define TOCSIN_BANK_CUT_H

#include "bank/bank.h"

typedef struct tocsin_cut {
    tocsin_file_time trim_start, trim_end, loop_start, loop_end;
    bool looping;
    tocsin_switch stream;
    const tocsin_written_cue *cues;
    uint32_t cue_count;
    uint32_t passes; /* with `looping`: two or more, or 0 for no end */
} tocsin_cut;

/* `passes` is as tocsin_passes_of gives it. */
static inline void tocsin_cut_set_passes(tocsin_cut *cut, uint32_t passes) {
    cut->looping = passes != 1;
    cut->passes = cut->looping ? passes : 0;
}

/* From the file's first frame. The ends are exclusive, and a loop lies within the rest. */
typedef struct tocsin_cut_frames {
    int64_t start, end, loop_start, loop_end;
} tocsin_cut_frames;

tocsin_cut tocsin_cut_of(const tocsin_properties *properties, const tocsin_choice *choice);

tocsin_cut_frames tocsin_cut_in_file(const tocsin_cut *cut, const tocsin_audio_info *info);

/* Stands for all of a cut, to tell whether two differ. */
uint64_t tocsin_cut_hash(const tocsin_cut *cut);

/* `fallback` if the time is not set. */
int64_t tocsin_file_time_frames(tocsin_file_time time, uint32_t rate_hz, int64_t fallback);

#endif
