#include "engine/sound.h"

void tocsin_set_exact(tocsin_engine *engine, tocsin_exactness exactness) {
    engine->outbox.exactness = exactness;
    engine->loader.waits = exactness != TOCSIN_EXACT_NO;
}

static void note_positions(const tocsin_track_array *tracks, int64_t frame) {
    for (size_t i = 0; i < tracks->count; i++) {
        tocsin_track *track = tracks->items[i];
        track->has_position = !track->is_fresh && tocsin_voice_position_at(track->voice, frame, &track->position);
    }
}

/* A mixer that has gone on may have changed a voice's speed, so positions are read while it rests. */
void tocsin_catch_up(tocsin_engine *engine) {
    const tocsin_mixer *mixer = engine->mixer;
    while (TOCSIN_LOAD(&mixer->mixed_frame) != engine->time.now) {
        const int64_t frame = TOCSIN_LOAD(&mixer->mixed_frame);
        if (TOCSIN_LOAD(&mixer->busy)) {
            tocsin_sleep_ms(0);
            continue;
        }
        note_positions(&engine->tracks.mixed, frame);
        note_positions(&engine->tracks.virtuals, frame);
        if (!TOCSIN_LOAD(&mixer->busy) && TOCSIN_LOAD(&mixer->mixed_frame) == frame) {
            tocsin_take_news(engine, frame);
            return;
        }
    }
}

int64_t tocsin_idle(tocsin_engine *engine) {
    tocsin_loader_update(&engine->loader);
    return tocsin_outbox_let_go(&engine->outbox);
}
