#include "engine/journal.h"

#include "engine/play.h"

static void set_exact(tocsin_engine *engine, tocsin_exactness exactness) {
    engine->outbox.exactness = exactness;
    tocsin_assets_set_waiting(&engine->assets, exactness != TOCSIN_EXACT_NO);
}

void tocsin_set_journal(tocsin_engine *engine, const tocsin_journal *journal) {
    engine->journal = journal ? *journal : (tocsin_journal){0};
    set_exact(engine, journal ? TOCSIN_EXACT_RECORDING : TOCSIN_EXACT_NO);
}

struct tocsin_recorder *tocsin_get_recorder(const tocsin_engine *engine) {
    return engine->journal.recorder;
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

int64_t tocsin_seen_frame(const tocsin_engine *engine) {
    return engine->time.now;
}

bool tocsin_next_taken_frame(tocsin_engine *engine, int64_t *frame) {
    return tocsin_outbox_next_taken(&engine->outbox, frame);
}

bool tocsin_emitter_exists(const tocsin_engine *engine, tocsin_emitter emitter) {
    return tocsin_emitter_find(engine, emitter.id) != NULL;
}

bool tocsin_sound_exists(const tocsin_engine *engine, tocsin_sound sound) {
    return tocsin_sound_find(engine, sound.id) != NULL;
}

void tocsin_set_replaying(tocsin_engine *engine, bool is_replaying) {
    set_exact(engine, is_replaying ? TOCSIN_EXACT_REPLAYING : TOCSIN_EXACT_NO);
}

void tocsin_update_for(tocsin_engine *engine, int64_t frame) {
    engine->outbox.hold_frame = frame;
    tocsin_update(engine);
}

int64_t tocsin_idle(tocsin_engine *engine) {
    tocsin_assets_update(&engine->assets);
    return tocsin_outbox_let_go(&engine->outbox);
}

void tocsin_clear_events(tocsin_engine *engine) {
    tocsin_events_deliver(engine, -1);
}

tocsin_sound tocsin_play_by(tocsin_engine *engine, const char *name, const char *actor, const tocsin_play_desc *desc) {
    const tocsin_play_desc defaults = tocsin_play_defaults();
    const tocsin_actor *found = actor ? tocsin_bank_find_actor(tocsin_get_bank(engine), actor) : NULL;
    const tocsin_group *group = found && name ? tocsin_binding_find(engine, engine->binding, name) : NULL;
    return group ? tocsin_play_group(engine, group, found, desc ? desc : &defaults) : tocsin_play(engine, name, desc);
}
