#include "score.h"

#define LEVEL 0.125

static int64_t length_of(const piece *played) {
    return played->pickup_frames + played->body_frames + played->tail_frames;
}

static double sample_of(const piece *played, double frame) {
    return LEVEL * cos(2 * PI * frame / played->period_frames);
}

const char *score_time(int64_t frames) {
    return text_of("%.9f", (double)(frames * variant.pitch) / SECOND);
}

const char *score_file(const piece *written) {
    const double scale = (double)variant.pitch * variant.rate_hz / SECOND;
    const size_t frames = (size_t)llround((double)length_of(written) * scale);
    int16_t *samples = calloc(frames * variant.channels, sizeof *samples);
    assert_non_null(samples);
    for (size_t frame = 0; frame < frames; frame++)
        samples[frame * variant.channels] = (int16_t)lround(32768 * sample_of(written, (double)frame / scale));
    write_wav(rig_folder(), text_of("%s.wav", written->name), variant.rate_hz, variant.channels, samples, frames);
    free(samples);
    return text_of("<file entry='%s' exit='%s'>%s.wav</file>", score_time(written->pickup_frames),
                   score_time(written->pickup_frames + written->body_frames), written->name);
}

static bool is_near(int64_t frame, int64_t edge, int64_t before) {
    return frame > edge - before - RINGING_FRAMES && frame < edge + RINGING_FRAMES;
}

/* NAN where a resampler rings at an edge. */
static double part_at(const laid_piece *laid, int64_t frame) {
    const int64_t head = laid->entry_frame - laid->piece->pickup_frames, end = head + length_of(laid->piece);
    if (variant_resamples() &&
        (is_near(frame, head, 0) || is_near(frame, end, 0) || is_near(frame, laid->first_frame, SHORTEST_FADE_FRAMES) ||
         is_near(frame, laid->end_frame, SHORTEST_FADE_FRAMES)))
        return NAN;
    double gain = frame >= head && frame < end;
    if (laid->first_frame)
        gain *= fmin(fmax(1 + (double)(frame - laid->first_frame) / SHORTEST_FADE_FRAMES, 0), 1);
    if (laid->end_frame)
        gain *= fmin(fmax((double)(laid->end_frame - frame) / SHORTEST_FADE_FRAMES, 0), 1);
    return gain * sample_of(laid->piece, (double)(frame - head));
}

void score_check(int64_t first, int64_t end, const laid_piece *laid, const char *file, int line) {
    for (int64_t frame = first; frame < end; frame++) {
        double expected = 0;
        for (const laid_piece *each = laid; each->piece && !variant.is_virtual; each++)
            expected += part_at(each, frame);
        if (fabs(rig_left(frame) - expected) > (variant_resamples() ? 3e-4 : 1e-4))
            check_near(rig_left(frame), expected, 0, text_of("frame %lld", (long long)frame), file, line);
    }
}

tocsin_sound ask_for_state(const char *name) {
    tocsin_sound sound = {0};
    assert_ok(tocsin_play_music(rig.engine, name, NULL, &sound));
    return sound;
}

void score_check_events(tocsin_event_kind kind, int64_t first, int64_t step, int64_t end, const char *file, int line) {
    const size_t count = (size_t)((end - first + step - 1) / step);
    for (size_t i = 0; i < count && i < rig_events(kind); i++)
        check_near((double)rig_event(kind, i)->frame, (double)(first + (int64_t)i * step), 0, tocsin_event_name(kind),
                   file, line);
    check_near((double)rig_events(kind), (double)count, 0, "the number of events", file, line);
}
