#include "engine/api/clock.h"

#include "engine/sounds/reports.h"
#include "engine/sounds/targets.h"

/* How long renders must have been missing before the wall clock takes over, besides twice their own length. */
#define RENDER_PATIENCE_SECONDS 0.1
/* A longer gap between two updates means that the game was suspended, and a device would have rested meanwhile too. */
#define MOST_PASSING_SECONDS 3.0
/* After a longer stall the rest is skipped, so that mixing for a profiler never makes a slow game slower still. */
#define MOST_UNHEARD_SECONDS 0.1

enum {
    UNHEARD_BLOCK_SAMPLES = 2048
};

void tocsin_set_latency(tocsin_engine *engine, uint32_t latency_frames) {
    TOCSIN_STORE(&engine->latency_frames, latency_frames);
}

tocsin_clock tocsin_get_clock(const tocsin_engine *engine) {
    const int64_t rendered_frame = TOCSIN_LOAD(&engine->mixer->rendered_frame);
    const int64_t heard_frame = rendered_frame - TOCSIN_LOAD(&engine->latency_frames);
    return (tocsin_clock){.heard_frame = TOCSIN_MAX(heard_frame, 0),
                          .rendered_frame = rendered_frame,
                          .earliest_frame = TOCSIN_LOAD(&engine->mixer->mixed_frame),
                          .lookahead_frames = tocsin_limiter_lookahead_frames(engine->desc.rate_hz),
                          .wall_clock = TOCSIN_LOAD(&engine->wall_clock),
                          .suspended = tocsin_is_suspended(engine),
                          .faded_out = tocsin_gate_is_shut(&engine->gate, engine->mixer),
                          .suspensions = TOCSIN_LOAD(&engine->suspensions)};
}

void tocsin_advance_to(tocsin_engine *engine, int64_t frame) {
    engine->time.now = frame;
    engine->time.heard_frame = tocsin_get_clock(engine).heard_frame;
    tocsin_targets_catch_up(&engine->sounds);
    tocsin_sounds_take_reports(&engine->sounds);
}

/* Lets time pass, but mixes it, so that the buses have peaks for a profiler. */
static void render_unheard(tocsin_engine *engine, int64_t frames) {
    const int64_t mixed_frames = TOCSIN_MIN(frames, tocsin_time_frames(&engine->time, MOST_UNHEARD_SECONDS));
    tocsin_mixer_skip(engine->mixer, frames - mixed_frames);
    float samples[UNHEARD_BLOCK_SAMPLES];
    const uint32_t channels = TOCSIN_LOAD(&engine->channels);
    const int64_t block_frames = UNHEARD_BLOCK_SAMPLES / channels;
    for (int64_t left = mixed_frames; left > 0; left -= block_frames) {
        tocsin_mixer_render(engine->mixer, samples, (size_t)TOCSIN_MIN(left, block_frames), channels);
        /* Or the next update would take this render for a device's. */
        engine->render_count++;
    }
}

void tocsin_follow_wall_clock(tocsin_engine *engine) {
    const double seconds = tocsin_wall_seconds(), rate_hz = engine->desc.rate_hz;
    const uint32_t render_count = TOCSIN_LOAD(&engine->mixer->render_count);
    if (render_count != engine->render_count) {
        engine->render_count = render_count;
        engine->rendered_seconds = seconds;
        TOCSIN_STORE(&engine->wall_clock, false);
        return;
    }
    const double patience = RENDER_PATIENCE_SECONDS + 2.0 * TOCSIN_LOAD(&engine->mixer->render_frames) / rate_hz;
    if (!TOCSIN_LOAD(&engine->wall_clock) && seconds - engine->rendered_seconds < patience)
        return;
    TOCSIN_STORE(&engine->wall_clock, true);
    engine->rendered_seconds = TOCSIN_MAX(engine->rendered_seconds, seconds - MOST_PASSING_SECONDS);
    const int64_t frames = (int64_t)((seconds - engine->rendered_seconds) * rate_hz);
    engine->rendered_seconds += (double)frames / rate_hz;
    if (TOCSIN_LOAD(&engine->mixer->is_metered))
        render_unheard(engine, frames);
    else
        tocsin_mixer_skip(engine->mixer, frames);
}
