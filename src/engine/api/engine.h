/* An engine is its modules. Only this folder sees this struct: each module is handed those under it, and no more.
 * Everything here is for whoever holds the lock of lock.h, but for the atomic fields and those that are fixed at
 * creation. */
#ifndef TOCSIN_ENGINE_API_ENGINE_H
#define TOCSIN_ENGINE_API_ENGINE_H

#include "assets/holds.h"
#include "base/biased_lock.h"
#include "engine/api/journal.h"
#include "engine/api/rays.h"
#include "engine/api/spellings.h"
#include "engine/api/suspension.h"
#include "engine/api/watch.h"
#include "engine/music/music.h"
#include "loading/additions.h"
#include "loading/loading.h"
#include "mixer/gate.h"

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): a game has one, and its modules stand in their order */
struct tocsin_engine {
    const tocsin_context *context;
    tocsin_mixer *mixer;
    tocsin_time time;
    tocsin_journal journal;
    tocsin_outbox outbox;
    tocsin_events events;
    tocsin_bank *bank;   /* lacks the latest added sounds until tocsin_take_added */
    uint64_t swap_count; /* what was found in `bank` is valid for as long as this stays the same */
    tocsin_additions additions;

    /* The lowest first. */
    tocsin_loading loading;
    tocsin_assets assets;
    tocsin_holds holds;
    tocsin_names names;
    tocsin_space space;
    tocsin_mix mix;
    tocsin_voices voices;
    tocsin_sounds sounds;
    tocsin_music music;

    tocsin_biased_lock lock;
    tocsin_engine_desc desc;
    tocsin_watched_context watched;
    tocsin_watch watch;
    tocsin_spellings spellings;
    tocsin_ray_source ray_source;
    tocsin_bytes saved_state; /* the last that was saved */
    bool has_reported_vector; /* one that is not finite, since the last update */
    tocsin_gate gate;
    tocsin_suspension_hook suspension_hook;
    TOCSIN_ATOMIC(uint32_t) suspensions;
    TOCSIN_ATOMIC(uint32_t) latency_frames, speakers, channels;
    TOCSIN_ATOMIC(bool) wall_clock;
    TOCSIN_ATOMIC(size_t) added_count; /* of the sounds ever added, which gives each its identity */
    uint32_t render_count;
    double rendered_seconds; /* by the wall clock: when a render was last seen, or time last passed */
};

static inline bool tocsin_is_suspended(const tocsin_engine *engine) {
    return TOCSIN_LOAD(&engine->gate.is_shutting);
}

#endif
