/* The game's side of an engine. Everything in this folder runs on the game's thread. */
#ifndef TOCSIN_ENGINE_ENGINE_H
#define TOCSIN_ENGINE_ENGINE_H

#include "assets/assets.h"
#include "base/random.h"
#include "engine/common/outbox.h"
#include "engine/common/pool.h"
#include "engine/common/time.h"
#include "engine/events.h"
#include "engine/journal.h"
#include "engine/languages.h"
#include "engine/parameters.h"
#include "engine/space.h"
#include "engine/watch.h"
#include "loading/loading.h"
#include "tocsin/play.h"

typedef struct tocsin_track tocsin_track;

typedef struct tocsin_news {
    tocsin_track *track;
    int64_t frame, block_frame;
    uint32_t serial; /* of the track */
    uint32_t kind;   /* TOCSIN_NEWS_STARTED or TOCSIN_NEWS_ENDED */
} tocsin_news;

typedef struct tocsin_rank {
    uint64_t key; /* priority, then loudness */
    tocsin_track *track;
} tocsin_rank;

typedef TOCSIN_ARRAY(tocsin_track *) tocsin_track_array;

/* Each array has room for every track that there is, so that no step of a track's life can fail. */
typedef struct tocsin_tracks {
    TOCSIN_ARRAY(struct tocsin_track_page *) pages;
    tocsin_track_array spares;
    tocsin_track_array mixed, virtuals;
    tocsin_track_array repitched; /* virtual ones that must be told their pitch in this update, to stay in step */
    TOCSIN_ARRAY(tocsin_rank) ranks;
    TOCSIN_ARRAY(tocsin_news) news; /* taken from the mixer, but from after `now` */
    tocsin_link fresh;              /* those that the mixer has not yet been sent */
    tocsin_link captioned;          /* those with captions to come */
    size_t next_virtual;            /* the next to be reconsidered */
    uint32_t serial;
    bool owes_stops; /* some could not be staged */
} tocsin_tracks;

struct tocsin_engine {
    tocsin_engine_desc desc;
    const tocsin_context *context;
    tocsin_watched_context watched;
    tocsin_mixer *mixer;
    tocsin_outbox outbox;
    tocsin_assets assets;
    tocsin_binding *binding;
    tocsin_mix mix;
    tocsin_events events;
    tocsin_random random;
    tocsin_conditions conditions;
    tocsin_languages file_languages, caption_languages;

    tocsin_time time;
    uint32_t update_serial;

    tocsin_pool emitters;
    tocsin_ear ears[TOCSIN_MAX_LISTENERS];
    uint32_t ear_count; /* past the last that exists */
    bool everything_moved;
    TOCSIN_ARRAY(tocsin_tremor) tremors;
    float shake_scale;

    tocsin_pool sound_pool;
    tocsin_link sounds, ended_sounds;
    tocsin_link tended_sounds; /* those that start more files as they go on */
    tocsin_link unsettled_sounds;
    tocsin_sound music;
    tocsin_tracks tracks;
    tocsin_map scopes;
    tocsin_link queues;       /* the scopes at which sounds wait */
    tocsin_heap changes;      /* all that are scheduled, by frame */
    tocsin_link wide_changes; /* those of them on emitters and buses */

    TOCSIN_ATOMIC(uint32_t) latency_frames, speakers, channels;
    TOCSIN_ATOMIC(bool) wall_clock;
    tocsin_watch watch;
    tocsin_loading loading;
    tocsin_journal journal;
    uint32_t render_count;
    double rendered_seconds; /* by the wall clock: when a render was last seen, or time last passed */
};

static inline tocsin_emitter_state *tocsin_emitter_find(const tocsin_engine *engine, uint64_t id) {
    return tocsin_pool_find(&engine->emitters, id, sizeof(tocsin_emitter_state));
}

void tocsin_take_news(tocsin_engine *engine, int64_t frame);

/* Catches up with the mixer. Each call that depends on time begins with this. */
static inline void tocsin_observe(tocsin_engine *engine) {
    const int64_t frame = TOCSIN_LOAD(&engine->mixer->mixed_frame);
    if (frame != engine->time.now && !engine->outbox.exactness)
        tocsin_take_news(engine, frame);
}

/* NULL, having reported it, if the bank has no such bus. */
tocsin_bus_state *tocsin_bus_find(tocsin_engine *engine, const char *name);
void tocsin_ducks_update(tocsin_engine *engine);

/* What a call may ask for. The product of all pitches is still kept from 1/16 to 16. */
#define TOCSIN_MOST_GAIN 1e6F
#define TOCSIN_LEAST_PITCH (1.0F / 1024)
#define TOCSIN_MOST_PITCH 1024.0F

static inline int64_t tocsin_to_frames(const tocsin_engine *engine, double seconds) {
    return tocsin_time_frames(&engine->time, seconds);
}

/* Sets `key=value` pairs over `conditions`, and reports a mistake. `text` may be NULL. */
tocsin_result tocsin_read_conditions(tocsin_engine *engine, tocsin_conditions *conditions, const char *text);
/* Replaces `*terms` by a copy of the conditions. False if there is no memory. */
bool tocsin_keep_conditions(tocsin_engine *engine, const tocsin_conditions *conditions, tocsin_term **terms,
                            uint32_t *count);

#endif
