#include "bank/cut.h"

#include "base/memory.h"
#include "base/random.h"
#include "base/text.h"

#include "codec/speakers.h"

#include <math.h>
#include <string.h>

tocsin_cut tocsin_cut_of(const tocsin_properties *properties, const tocsin_choice *choice) {
    tocsin_cut cut = {.trim_start = properties->trim_start,
                      .trim_end = properties->trim_end,
                      .loop_start = properties->loop_start,
                      .loop_end = properties->loop_end,
                      .stream = properties->stream,
                      .cues = choice->cues,
                      .cue_count = choice->cue_count,
                      .entry = properties->entry,
                      .exit = properties->exit,
                      .first_beat = properties->first_beat,
                      .tempo_bpm = properties->tempo_bpm,
                      .tempo_changes = properties->tempo_changes,
                      .tempo_change_count = properties->tempo_change_count,
                      .beats_per_bar = properties->beats_per_bar};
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

static tocsin_file_time either(tocsin_file_time time, tocsin_file_time other) {
    return time.value < 0 ? other : time;
}

double tocsin_pickup_seconds(const tocsin_properties *properties, uint32_t rate_hz) {
    const int64_t frames = tocsin_file_time_frames(either(properties->entry, properties->first_beat), rate_hz, 0) -
                           tocsin_file_time_frames(properties->trim_start, rate_hz, 0);
    return (double)TOCSIN_MAX(frames, 0) / rate_hz;
}

/* ---- Loops ---- */

static bool is_whole_bars(const tocsin_cut *cut, uint32_t rate_hz, int64_t frames) {
    const double bar_frames = 60.0 * rate_hz * cut->beats_per_bar / cut->tempo_bpm;
    return fabs(remainder((double)frames, bar_frames)) <= TOCSIN_SAME_PLACE_SECONDS * rate_hz;
}

/* Loop points in the XML go over an entry and an exit, and an exit goes over the file's own loop. With a `first_beat`
 * alone the file may be a seamless loop that has its pickup built in, and its length then tells which it is. */
static bool turns_at_exit(const tocsin_cut *cut, const tocsin_audio_info *info, const tocsin_cut_frames *frames) {
    if (cut->loop_end.value >= 0 || cut->exit.value >= 0)
        return cut->loop_end.value < 0;
    if (cut->loop_start.value >= 0 || info->loop_end_frame || frames->entry == frames->start)
        return false;
    return cut->entry.value >= 0 ||
           (cut->tempo_bpm > 0 && is_whole_bars(cut, info->rate_hz, frames->end - frames->entry) &&
            !is_whole_bars(cut, info->rate_hz, frames->end - frames->start));
}

static void loop_to_exit(const tocsin_cut *cut, const tocsin_audio_info *info, tocsin_cut_frames *frames) {
    const bool has_intro = cut->loop_start.value >= 0 && frames->loop_start < frames->exit;
    frames->loop_start = has_intro ? frames->loop_start : frames->entry;
    frames->loop_end = frames->exit;
    frames->repeat = has_intro ? frames->loop_start : frames->start;
    const int64_t loop_frames = frames->loop_end - frames->loop_start;
    const int64_t overlap_frames = frames->end - frames->repeat - loop_frames;
    frames->is_too_dense = overlap_frames / (TOCSIN_MOST_OVERLAPPING_PASSES - 1) > loop_frames ||
                           overlap_frames > TOCSIN_MOST_OVERLAP_SAMPLES / TOCSIN_MAX(info->channels, 1);
    frames->overlaps = overlap_frames > 0 && !frames->is_too_dense;
}

tocsin_cut_frames tocsin_cut_in_file(const tocsin_cut *cut, const tocsin_audio_info *info) {
    const int64_t start = frame_within(cut->trim_start, info->rate_hz, 0, 0, info->frames);
    const int64_t end = frame_within(cut->trim_end, info->rate_hz, info->frames, start, info->frames);
    const int64_t loop_start = frame_within(cut->loop_start, info->rate_hz, info->loop_start_frame, start, end);
    const int64_t own_end = info->loop_end_frame > loop_start ? info->loop_end_frame : end;
    const int64_t loop_end = frame_within(cut->loop_end, info->rate_hz, own_end, start, end);
    const int64_t entry = frame_within(either(cut->entry, cut->first_beat), info->rate_hz, start, start, end);
    const int64_t exit_frame = frame_within(cut->exit, info->rate_hz, end, start, end);
    tocsin_cut_frames frames = {.start = start,
                                .end = end,
                                .loop_start = loop_end > loop_start ? loop_start : start,
                                .loop_end = loop_end > loop_start ? loop_end : end,
                                .entry = entry < end ? entry : start};
    frames.exit = exit_frame > frames.entry ? exit_frame : end;
    if (end > start && turns_at_exit(cut, info, &frames))
        loop_to_exit(cut, info, &frames);
    return frames;
}

/* ---- Beats ---- */

/* Returns how many it has filled. */
static size_t lay_tempos(const tocsin_cut *cut, uint32_t rate_hz, int64_t trimmed_frames, tocsin_tempo *tempos) {
    const int64_t first_frame = tocsin_file_time_frames(either(cut->first_beat, cut->entry), rate_hz, 0);
    tocsin_tempo tempo = {.frame = (double)(first_frame - trimmed_frames),
                          .beat_frames = cut->tempo_bpm > 0 ? 60.0 * rate_hz / cut->tempo_bpm : 0,
                          .beats_per_bar = cut->beats_per_bar};
    size_t count = 0;
    for (uint32_t i = 0; i < cut->tempo_change_count; i++) {
        const tocsin_tempo_change *change = &cut->tempo_changes[i];
        const double frame =
            fmax((double)(tocsin_file_time_frames(change->at, rate_hz, 0) - trimmed_frames), tempo.frame);
        const double beat_frames = change->bpm > 0 ? 60.0 * rate_hz / change->bpm : tempo.beat_frames;
        const uint32_t beats_per_bar = change->beats_per_bar ? change->beats_per_bar : tempo.beats_per_bar;
        if (tempo.beat_frames > 0 && (frame > tempo.frame || count)) {
            tempos[count] = tempo;
            tempo = tocsin_tempo_after(&tempos[count++], frame, beat_frames, beats_per_bar, rate_hz);
        } else { /* no bar has begun yet */
            tempo = (tocsin_tempo){frame, beat_frames, 0, 0, beats_per_bar};
        }
    }
    if (tempo.beat_frames > 0)
        tempos[count++] = tempo;
    return count;
}

void tocsin_cut_apply(const tocsin_cut *cut, const tocsin_audio_info *info, tocsin_tempo *tempos,
                      tocsin_sample_source *source) {
    const tocsin_cut_frames frames = tocsin_cut_in_file(cut, info);
    source->rate_hz = info->rate_hz;
    source->channels = info->channels;
    source->bed_planes = (uint8_t)tocsin_bed_planes(info);
    source->is_ambisonic = info->is_ambisonic;
    source->trimmed_frames = frames.start;
    source->extent = (tocsin_extent){.frames = frames.end - frames.start};
    source->entry_frame = frames.entry - frames.start;
    source->tail_frames = frames.end - (cut->looping ? TOCSIN_MAX(frames.exit, frames.loop_end) : frames.exit);
    source->overlaps = cut->looping && frames.overlaps;
    source->tempos = tempos;
    source->tempo_count = tocsin_cut_most_tempos(cut) ? lay_tempos(cut, info->rate_hz, frames.start, tempos) : 0;
    source->has_beats = source->tempo_count > 0;
    if (!cut->looping)
        return;
    source->repeat_frame = frames.repeat - frames.start;
    source->extent.loop_start_frame = frames.loop_start - frames.start;
    source->extent.loop_end_frame = frames.loop_end - frames.start;
    source->extent.passes = cut->passes;
}

/* ---- Telling cuts apart ---- */

static uint64_t hash_tempo(uint64_t hash, double bpm, uint32_t beats_per_bar) {
    uint64_t bits = 0;
    memcpy(&bits, &bpm, sizeof bits);
    return tocsin_hash_pair(hash + beats_per_bar, bits);
}

static uint64_t hash_time(uint64_t hash, tocsin_file_time time) {
    uint64_t bits = 0;
    memcpy(&bits, &time.value, sizeof bits);
    return tocsin_hash_pair(hash + time.in_frames, bits);
}

uint64_t tocsin_cut_hash(const tocsin_cut *cut) {
    uint64_t hash = hash_time(hash_time((uint64_t)cut->passes << 2 | cut->looping, cut->trim_start), cut->trim_end);
    hash = hash_time(hash_time(hash, cut->loop_start), cut->loop_end);
    hash = hash_time(hash_time(hash_time(hash, cut->entry), cut->exit), cut->first_beat);
    hash = hash_tempo(hash, cut->tempo_bpm, cut->beats_per_bar);
    for (const tocsin_tempo_change *change = cut->tempo_changes;
         change && change < cut->tempo_changes + cut->tempo_change_count; change++)
        hash = hash_tempo(hash_time(hash, change->at), change->bpm, change->beats_per_bar);
    for (size_t i = 0; i < cut->cue_count; i++) {
        const tocsin_written_cue *cue = &cut->cues[i];
        hash = tocsin_hash_pair(hash_time(hash + cue->id, cue->at), tocsin_name_hash(cue->label, strlen(cue->label)));
    }
    return hash;
}
