/* The part of an audio file that a play wants. Any thread. */
#ifndef TOCSIN_BANK_CUT_H
#define TOCSIN_BANK_CUT_H

#include "bank/bank.h"
#include "mixer/beats.h"

/* Past either, a loop between an entry and an exit plays no pickup or tail at its seam. */
#define TOCSIN_MOST_OVERLAPPING_PASSES 8
#define TOCSIN_MOST_OVERLAP_SAMPLES (1 << 23)

typedef struct tocsin_cut {
    tocsin_file_time trim_start, trim_end, loop_start, loop_end;
    bool looping;
    tocsin_switch stream;
    const tocsin_written_cue *cues;
    uint32_t cue_count;
    uint32_t passes; /* with `looping`: two or more, or 0 for no end */
    tocsin_file_time entry, exit, first_beat;
    double tempo_bpm; /* 0 for none */
    const tocsin_tempo_change *tempo_changes;
    uint32_t tempo_change_count, beats_per_bar;
} tocsin_cut;

/* `passes` is as tocsin_passes_of gives it. */
static inline void tocsin_cut_set_passes(tocsin_cut *cut, uint32_t passes) {
    cut->looping = passes != 1;
    cut->passes = cut->looping ? passes : 0;
}

/* From the file's first frame. The ends are exclusive, and a loop lies within the rest. */
typedef struct tocsin_cut_frames {
    int64_t start, end, loop_start, loop_end;
    int64_t entry, exit;
    bool overlaps;     /* each later pass of its loop plays from `repeat` to `end`, over its neighbours */
    bool is_too_dense; /* or it would, but for the limits above */
    int64_t repeat;
} tocsin_cut_frames;

tocsin_cut tocsin_cut_of(const tocsin_properties *properties, const tocsin_choice *choice);

tocsin_cut_frames tocsin_cut_in_file(const tocsin_cut *cut, const tocsin_audio_info *info);

/* How many parts its beats may have; 0 if it has no tempo. */
static inline size_t tocsin_cut_most_tempos(const tocsin_cut *cut) {
    return cut->tempo_bpm > 0 || cut->tempo_change_count ? (size_t)cut->tempo_change_count + 1 : 0;
}

/* Sets all of a source but its samples and its cues. It then points to `tempos`, which has room for that many. */
void tocsin_cut_apply(const tocsin_cut *cut, const tocsin_audio_info *info, tocsin_tempo *tempos,
                      tocsin_sample_source *source);

/* How long the pickup of a file is, before its header is known: a time in frames is taken to be at `rate_hz`. */
double tocsin_pickup_seconds(const tocsin_properties *properties, uint32_t rate_hz);

/* Stands for all of a cut, to tell whether two differ. */
uint64_t tocsin_cut_hash(const tocsin_cut *cut);

/* `fallback` if the time is not set. */
int64_t tocsin_file_time_frames(tocsin_file_time time, uint32_t rate_hz, int64_t fallback);

#endif
