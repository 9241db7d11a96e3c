#include "mixer/beats.h"

#include "base/memory.h"

#include <math.h>

static uint32_t bars_of(double bars) {
    return (uint32_t)fmin(bars, INT32_MAX);
}

tocsin_tempo tocsin_tempo_after(const tocsin_tempo *before, double frame, double beat_frames, uint32_t beats_per_bar,
                                uint32_t rate_hz) {
    double beats = tocsin_tempo_beats_at(before, frame);
    if (fabs(beats - round(beats)) * before->beat_frames <= TOCSIN_SAME_PLACE_SECONDS * rate_hz)
        beats = round(beats);
    const bool keeps_bar = beats_per_bar == before->beats_per_bar;
    const double bars = keeps_bar ? floor(beats / beats_per_bar) : ceil(beats / before->beats_per_bar);
    return (tocsin_tempo){frame, beat_frames, keeps_bar ? beats - bars * beats_per_bar : 0, bars_of(before->bar + bars),
                          beats_per_bar};
}

const tocsin_tempo *tocsin_tempo_at(const tocsin_tempo *tempos, size_t count, double frame) {
    size_t low = 0, high = count;
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        if (tempos[middle].frame <= frame)
            low = middle;
        else
            high = middle;
    }
    return &tempos[low];
}

double tocsin_beats_count_to(double first, double step, double from, bool is_whole) {
    return fmax(ceil(((is_whole ? ceil(from) - 0.5 : from) - first) / step), 0);
}

/* Each beat is worked out from the start of its part, so none drifts. The search's `from` is a frame of the extent. */
static tocsin_beat_visit find_in_file(const tocsin_sample_source *source, tocsin_beat_search search) {
    const double near_frames = TOCSIN_SAME_PLACE_SECONDS * source->rate_hz;
    const tocsin_tempo *last = source->tempos + source->tempo_count - 1;
    for (const tocsin_tempo *tempo = tocsin_tempo_at(source->tempos, source->tempo_count, search.from);; tempo++) {
        const double stride = search.only_bars ? tempo->beats_per_bar : 1, step = stride * tempo->beat_frames;
        const double skipped = ceil(tempo->beats / stride) * stride;
        const double first = tempo->frame + (skipped - tempo->beats) * tempo->beat_frames;
        const double count = tocsin_beats_count_to(first, step, search.from, search.is_whole);
        const double frame = first + count * step, beats = skipped + count * stride;
        if (tempo == last || frame < tempo[1].frame - near_frames)
            return (tocsin_beat_visit){.frame = search.is_whole ? round(frame) : frame,
                                       .bar = bars_of(tempo->bar + floor(beats / tempo->beats_per_bar)),
                                       .beat = (uint32_t)fmod(beats, tempo->beats_per_bar)};
    }
}

/* From `first`, which is where the pass begins, or later. False if the pass has no such beat. */
static bool find_in_pass(const tocsin_sample_source *source, tocsin_beat_search search, int64_t pass,
                         tocsin_beat_visit *found) {
    const tocsin_extent *extent = &source->extent;
    const double near_frames = TOCSIN_SAME_PLACE_SECONDS * source->rate_hz;
    const double passed = (double)pass * (double)tocsin_extent_loop_frames(extent);
    const double first = (double)(pass ? extent->loop_start_frame : source->entry_frame);
    const double edge = (double)tocsin_samples_exit_of_pass(source, pass), from = search.from - passed;
    /* A beat that is just outside the pass is moved to its edge. */
    search.from = from <= first ? first - near_frames : fmin(from, edge - near_frames);
    *found = find_in_file(source, search);
    const bool is_on_edge = fabs(found->frame - edge) <= near_frames && found->frame > first;
    const double frame = is_on_edge ? edge : fmax(found->frame, first);
    found->frame = frame + passed;
    found->pass = pass;
    return from <= edge && frame <= edge && (!is_on_edge || search.takes_edge);
}

tocsin_beat_visit tocsin_beats_find(const tocsin_sample_source *source, tocsin_beat_search search) {
    const tocsin_extent *extent = &source->extent;
    const int64_t present = tocsin_extent_pass(extent, (int64_t)fmax(search.from, 0));
    /* If the next pass has none, then only the last can, in what follows the loop. */
    const int64_t tried[] = {present, present + 1, TOCSIN_MAX(extent->passes - 1, present + 1)};
    const size_t count = !source->tempo_count ? 0 : tocsin_extent_turns(extent, present) ? TOCSIN_COUNT(tried) : 1;
    tocsin_beat_visit found;
    for (size_t i = 0; i < count; i++)
        if (find_in_pass(source, search, tried[i], &found))
            return found;
    return (tocsin_beat_visit){.frame = INFINITY};
}
