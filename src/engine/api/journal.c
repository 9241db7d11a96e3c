#include "engine/api/journal.h"

#include "engine/api/clock.h"
#include "engine/api/lock.h"
#include "engine/voices/position.h"

static void set_exact(tocsin_engine *engine, tocsin_exactness exactness) {
    tocsin_outbox_set_exactness(&engine->outbox, exactness);
    tocsin_assets_set_waiting(&engine->assets, exactness != TOCSIN_EXACT_NO);
}

void tocsin_set_journal(tocsin_engine *engine, const tocsin_journal *journal) {
    tocsin_lock(engine);
    engine->journal = journal ? *journal : (tocsin_journal){0};
    set_exact(engine, journal ? TOCSIN_EXACT_RECORDING : TOCSIN_EXACT_NO);
    tocsin_unlock(engine);
}

struct tocsin_recorder *tocsin_get_recorder(const tocsin_engine *engine) {
    tocsin_lock(engine);
    struct tocsin_recorder *given = engine->journal.recorder;
    tocsin_unlock(engine);
    return given;
}

/* Whatever the mixer goes on to change, and has a say in the samples, must be read here while it rests. */
static void catch_up(tocsin_engine *engine) {
    const tocsin_mixer *mixer = engine->mixer;
    while (TOCSIN_LOAD(&mixer->mixed_frame) != engine->time.now) {
        const int64_t frame = TOCSIN_LOAD(&mixer->mixed_frame);
        if (TOCSIN_LOAD(&mixer->busy)) {
            tocsin_sleep_ms(0);
            continue;
        }
        tocsin_voices_note_positions(&engine->voices, frame);
        tocsin_followers_note_levels(&engine->mix, frame);
        if (!TOCSIN_LOAD(&mixer->busy) && TOCSIN_LOAD(&mixer->mixed_frame) == frame) {
            tocsin_advance_to(engine, frame);
            return;
        }
    }
}

void tocsin_catch_up(tocsin_engine *engine) {
    tocsin_lock(engine);
    catch_up(engine);
    tocsin_unlock(engine);
}

int64_t tocsin_seen_frame(const tocsin_engine *engine) {
    tocsin_lock(engine);
    const int64_t given = engine->time.now;
    tocsin_unlock(engine);
    return given;
}

bool tocsin_next_taken_frame(tocsin_engine *engine, int64_t *frame) {
    tocsin_lock(engine);
    return tocsin_unlock_with_answer(engine, tocsin_outbox_next_taken(&engine->outbox, frame));
}

bool tocsin_emitter_exists(const tocsin_engine *engine, tocsin_emitter emitter) {
    tocsin_lock(engine);
    return tocsin_unlock_with_answer(engine, tocsin_emitter_find(&engine->space.emitters, emitter.id) != NULL);
}

bool tocsin_sound_exists(const tocsin_engine *engine, tocsin_sound sound) {
    tocsin_lock(engine);
    return tocsin_unlock_with_answer(engine, tocsin_sounds_find(&engine->sounds, sound.id) != NULL);
}

bool tocsin_is_stream_handle(tocsin_sound sound) {
    return tocsin_handle_kind(sound.id) == TOCSIN_POOL_STREAMS;
}

void tocsin_set_replaying(tocsin_engine *engine, bool is_replaying) {
    tocsin_lock(engine);
    set_exact(engine, is_replaying ? TOCSIN_EXACT_REPLAYING : TOCSIN_EXACT_NO);
    tocsin_unlock(engine);
}

void tocsin_update_for(tocsin_engine *engine, int64_t frame) {
    tocsin_lock(engine);
    tocsin_outbox_hold_until(&engine->outbox, frame);
    tocsin_update(engine);
    tocsin_unlock(engine);
}

int64_t tocsin_idle(tocsin_engine *engine) {
    tocsin_lock(engine);
    tocsin_assets_update(&engine->assets);
    const int64_t given = tocsin_outbox_let_go(&engine->outbox);
    tocsin_unlock(engine);
    return given;
}

static uint64_t handle_in_slot(const tocsin_engine *engine, const tocsin_pool *pool, uint32_t slot, size_t item_bytes) {
    tocsin_lock(engine);
    const uint64_t id = slot < tocsin_pool_size(pool) ? *(const uint64_t *)tocsin_pool_at(pool, slot, item_bytes) : 0;
    tocsin_unlock(engine);
    return tocsin_handle_is_revoked(id) ? 0 : id;
}

tocsin_sound tocsin_sound_in_slot(const tocsin_engine *engine, uint32_t slot) {
    return (tocsin_sound){handle_in_slot(engine, &engine->sounds.pool, slot, sizeof(tocsin_sound_state))};
}

tocsin_emitter tocsin_emitter_in_slot(const tocsin_engine *engine, uint32_t slot) {
    const tocsin_emitter emitter = {
        handle_in_slot(engine, &engine->space.emitters.pool, slot, sizeof(tocsin_emitter_state))};
    tocsin_lock(engine);
    const tocsin_emitter_state *state = tocsin_emitter_find(&engine->space.emitters, emitter.id);
    const bool is_held = tocsin_unlock_with_answer(engine, state && state->phase == TOCSIN_EMITTER_HELD);
    return is_held ? emitter : (tocsin_emitter){0};
}

void tocsin_clear_events(tocsin_engine *engine) {
    tocsin_lock(engine);
    tocsin_events_deliver(&engine->events, -1);
    tocsin_unlock(engine);
}
