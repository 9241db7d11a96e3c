/* What a play becomes. A sound is the handle; each group that sounds within it is an instance; each file that one of
 * those has picked is a pick, which holds a voice. Only this folder writes these structs.
 *
 * What lasts is held as ids. Each pointer into a plan is found again from those whenever the bank is swapped.
 *
 * Nothing here is freed in the middle of a call: it is marked, and tocsin_sounds_settle frees it at the end. */
#ifndef TOCSIN_ENGINE_SOUNDS_STATE_H
#define TOCSIN_ENGINE_SOUNDS_STATE_H

#include "bank/property_text.h"
#include "base/random.h"
#include "engine/common/events.h"
#include "engine/sounds/plans.h"

typedef struct tocsin_sound_state tocsin_sound_state;
typedef struct tocsin_instance tocsin_instance;

/* Where each draw fell in its range, from 0 to 1, so that it survives a change of the range. */
typedef struct tocsin_draws {
    float gain, pitch, fade_out;
} tocsin_draws;

/* What holds for all the voices that one call starts. */
typedef struct tocsin_start {
    tocsin_voice_timing timing;
    int64_t due_frame; /* when they are expected to begin */
    double offset_seconds;
    const tocsin_cue *cue; /* of a mix-in: the cue that picks its files */
    uint32_t play;
    uint32_t shared_play;  /* an earlier start that is to wait for these files too; or 0 */
    float pitch;           /* of a mix-in: its music's; otherwise 0 */
    float fade_in_seconds; /* over the files' own, unless 0 */
    uint8_t fade_in_use;   /* a tocsin_fade_use */
    bool may_queue;
    /* The rest is for music. */
    bool skips_intro;
    tocsin_plan *via;      /* a segment that plays first; or NULL */
    int64_t passes_before; /* of the tracks before it */
    uint32_t resumed_path_id,
        resumed_choice; /* the file that it is to go on with, or 0; and where a playlist had that */
} tocsin_start;

/* ---- What is remembered between plays ---- */

/* What is remembered of a group, a layer or a channel: everywhere, or at one emitter. */
typedef struct tocsin_scope {
    tocsin_index_node node;
    tocsin_link slots;
    uint32_t slot_count, queue_count;
    int64_t played_frame; /* a cooldown's last play; or when the group of a layer with `every` last went on */
    int64_t due_frame;    /* the end of the cooldown or of the interval; 0 before the first play */
    tocsin_picker picker;
    const tocsin_emitter_state *emitter; /* or NULL */
    struct tocsin_scope *next_of_emitter;
    tocsin_link queue, among_queues;
    /* For a count: when the plays began that limits refused, and how long one that sounded last took. */
    TOCSIN_ARRAY(int64_t) refused_frames;
    int64_t usual_frames;
} tocsin_scope;

typedef enum tocsin_limit_kind {
    TOCSIN_LIMIT_GROUP,
    TOCSIN_LIMIT_CHANNEL,
    TOCSIN_LIMIT_BURST,
    TOCSIN_LIMIT_COUNT, /* no limit: a parameter counts the instances */
    TOCSIN_LIMIT_KINDS,
} tocsin_limit_kind;

/* An instance's place in a limit. */
typedef struct tocsin_limit_slot {
    tocsin_scope *scope; /* NULL if it is not taken */
    tocsin_link link;
    struct tocsin_instance_extra *owner;
} tocsin_limit_slot;

/* ---- Instances ---- */

#define TOCSIN_NO_LAYER UINT32_MAX

/* Of a layer with `every`, in a loop. */
typedef struct tocsin_timer {
    int64_t due_frame; /* 0 for any other layer */
    float remainder;   /* the part of a frame by which it is really due later, or earlier */
} tocsin_timer;

/* What an instance needs if it is nested, has limits, or goes on to start more. */
typedef struct tocsin_instance_extra {
    tocsin_sound_state *sound;
    tocsin_instance *instance;
    float gain, pitch;    /* of the layers that led to it */
    tocsin_draws draws;   /* for the last of those */
    uint32_t layer_index; /* which that is in its parent's group; TOCSIN_NO_LAYER for a start or stop sound */
    float loudness;       /* at its start, for a burst */
    uint32_t timer_count;
    tocsin_timer *timers; /* in a loop, by layer */
    /* The timers of its layers with `first` count from `played_frame` until it is known when its layers begin. */
    bool awaits_origin;
    int64_t played_frame;
    tocsin_limit_slot slots[TOCSIN_LIMIT_KINDS];
    uint32_t track_number; /* of a <track>: how many its playlist had picked before it */
    /* Of a playlist. */
    tocsin_picker picker;
    uint32_t pick_count, failure_count;
    uint32_t committed_count; /* its `pick_count` when its number of passes last changed: that pass is finished */
    bool has_other_files, has_other_passes; /* than under its last plan */
    /* Of a playlist or a stop sound: what the conditions allowed at its last pick. */
    uint64_t choices_hash;
} tocsin_instance_extra;

struct tocsin_instance {
    tocsin_plan *plan;
    tocsin_instance *parent;
    tocsin_instance *next;        /* in its sound, where each comes after its parent */
    tocsin_instance_extra *extra; /* or NULL */
    int64_t frame, stop_frame;
    uint32_t name_id;
    uint32_t holds; /* its picks and instances */
    /* With `stop_frame`, for the voices that it starts before then. */
    uint32_t stop_fade_frames;
    uint8_t stop_reason;
    uint8_t role; /* a tocsin_role */
    bool goes_on; /* it will start more: a playlist, or a loop with `every` layers */
    bool is_heard;
};

/* ---- Picks ---- */

/* What a stop has made of a file with on_stop="finish". */
typedef enum tocsin_ending {
    TOCSIN_ENDING_NONE,
    TOCSIN_ENDING_DUE, /* it plays on, and is looked at until its instance's stop has come */
    TOCSIN_ENDING_PLAYS_OUT,
} tocsin_ending;

typedef struct tocsin_pick {
    tocsin_voice_state voice; /* first, so that a voice leads back to its pick */
    tocsin_instance *instance;
    struct tocsin_caption_cursor *captions; /* NULL unless some are to come */
    int64_t passes_before; /* of the loop, before a seek; in a playlist, those of the tracks before it too */
    tocsin_draws draws;
    uint32_t family; /* shared by those whose own times differ by their timings' seconds */
    uint32_t path_id, layer_index, choice_index;
    uint32_t next_caption;
    uint32_t track_number; /* of a playlist's own file: as for a <track> */
    uint32_t passes;       /* that its voice plays of the loop: 1 if it does not loop, and 0 for no end */
    uint8_t role;          /* a tocsin_role */
    uint8_t ending;        /* a tocsin_ending */
    bool is_lead;          /* it is the one whose position is the sound's */
    bool is_intro_lead;    /* the first file of the sound's start sound, at whose end the rest begin */
    bool is_head;          /* the first file of a track, of the sound's start sound, or of a transition's segment */
} tocsin_pick;

/* ---- Sounds ---- */

/* Where a lead is in its file, and how it moves. */
typedef struct tocsin_playhead {
    int64_t frame;
    double position, step;
    tocsin_extent extent;
    int64_t trimmed_frames, passes_before;
    double seconds_before; /* those of the start sound */
    uint32_t rate_hz, path_id;
    int64_t entry_frame, exit_frame; /* of that pass */
    tocsin_tempo tempo;              /* there; all 0 for none */
} tocsin_playhead;

/* A stop that waits for a point of the sound's own music. */
typedef struct tocsin_stop_point {
    bool is_set;
    uint32_t family; /* of the voices that were told it exactly; 0 if the sound had none */
    int64_t frame;   /* of the point, without such voices */
    int64_t fade_frames;
} tocsin_stop_point;

/* What must wait until the length of a sound's start sound is known. */
typedef struct tocsin_deferred {
    bool has_start, has_seek;
    tocsin_start start; /* of the layers */
    double seek_seconds;
    int64_t seek_frame;
    const tocsin_bus_state *seek_bus;
} tocsin_deferred;

/* Of a loop that lasts only while the game goes on naming it. */
typedef struct tocsin_kept_loop {
    uint64_t key;             /* stands for what the game names it by; 0 for any other sound */
    uint64_t properties_hash; /* this and the next two are as it was last named */
    float gain, pitch;
    int64_t until_frame; /* it needs no naming before then */
    bool is_named;       /* since the last update */
} tocsin_kept_loop;

/* What a plain one-shot does without. */
typedef struct tocsin_sound_extra {
    tocsin_index_node among_kept; /* first, so that it leads back here */
    tocsin_sound_state *sound;
    uint64_t user_value;
    uint32_t actor_id;
    tocsin_kept_loop kept;
    tocsin_link among_tended;
    int64_t tended_frame, paused_frames;
    tocsin_scope *queued_at;
    tocsin_link in_queue;
    double offset_seconds;  /* while it is queued */
    int64_t queued_frame;   /* from which its wait counts; a pause moves it on */
    float max_wait_seconds; /* as it was when it was queued, which holds if it has a curve */
    float offset_part;      /* where the `offset` of its own layers fell in its range, once drawn */
    bool has_offset_part;
    bool has_endings_due; /* some of its picks may be TOCSIN_ENDING_DUE */
    double intro_seconds; /* the length of its start sound's first file; negative until that is known */
    bool is_stinger;      /* so its beats are not the music's */
    tocsin_deferred *deferred;
    tocsin_stop_point stop_point;
    int64_t pushed_frames;
    tocsin_playhead last_playhead; /* of a lead that has ended in the mixer, for the time until that is heard */
} tocsin_sound_extra;

typedef enum tocsin_sound_phase {
    TOCSIN_SOUND_FREE,
    TOCSIN_SOUND_MADE,    /* it has a handle, and has yet to be started */
    TOCSIN_SOUND_QUEUED,  /* it waits for room in a limit */
    TOCSIN_SOUND_PENDING, /* nothing of it has been heard */
    TOCSIN_SOUND_PLAYING,
    TOCSIN_SOUND_ENDED, /* in the mixer; its handle lasts until that has been heard */
} tocsin_sound_phase;

/* A plain one-shot is this record and nothing else. */
struct tocsin_sound_state {
    _Alignas(TOCSIN_LINE_BYTES) uint64_t id;
    tocsin_voice_group group;

    tocsin_link among_sounds;
    int64_t end_frame;
    int64_t last_event_frame; /* of those that lay in the past when they were raised */
    uint64_t emitter_id;      /* as the game knows it */
    tocsin_sound_extra *extra;
    uint32_t properties_id, conditions_id;
    uint8_t phase;       /* a tocsin_sound_phase */
    uint8_t reason;      /* a tocsin_reason: why it ended, or never sounded */
    uint8_t drop_reason; /* of the first drop that it has raised */
    bool is_unsettled, is_pushed;
    bool is_music : 1;
    bool has_other_layers : 1; /* while the bank is being swapped */
    bool is_yielding;          /* it is about to be called off, so limits pass over it */
    bool has_later_events;     /* some were raised ahead of their frames */

    tocsin_instance root;
    tocsin_pick first_pick; /* any more come from a slab */
};

/* A stop. */
typedef struct tocsin_stop_request {
    int64_t frame;       /* no earlier than now */
    int64_t fade_frames; /* 0 for each voice's own */
    tocsin_reason reason;
    const tocsin_instance *instance; /* NULL for the whole sound */
    const tocsin_bus_state *bus;     /* NULL for any */
    bool only_loops;
    bool skips_stop_sound;
} tocsin_stop_request;

/* A stop that is scheduled for an emitter or a bus, and so for sounds that have yet to be played. */
typedef struct tocsin_wide_stop {
    tocsin_stop_request request;
    uint64_t emitter_id;
} tocsin_wide_stop;

/* A stop sound that a stop has called for. */
typedef struct tocsin_owed_stop_sound {
    tocsin_sound_state *sound;
    tocsin_instance *instance;
    tocsin_voice_timing timing;
    int64_t due_frame;
} tocsin_owed_stop_sound;

/* ---- The ambiences of rooms ---- */

/* With four listeners; with one, three fewer. */
#define TOCSIN_MOST_WANTED_ROOMS 7
#define TOCSIN_MOST_AMBIENCES 24

typedef struct tocsin_ambience {
    uint64_t room_id, group_id;
    uint64_t sound_id;    /* 0 while it has none */
    int64_t wanted_frame; /* when its room was last among the loudest */
    int64_t retry_frame;  /* with no sound, it starts none before this */
    bool is_leaving;
} tocsin_ambience;

typedef struct tocsin_ambiences {
    uint32_t count;
    bool is_off;
    uint32_t search_serial; /* that of the rooms when `wanted` was chosen */
    uint32_t wanted_count, wanted[TOCSIN_MOST_WANTED_ROOMS];
    int64_t busy_frame; /* when there was last a sound of the game's */
    tocsin_ambience items[TOCSIN_MOST_AMBIENCES];
} tocsin_ambiences;

typedef struct tocsin_sounds {
    const tocsin_context *context;
    const tocsin_time *time;
    tocsin_events *events;
    tocsin_assets *assets;
    tocsin_names *names;
    tocsin_space *space;
    tocsin_mix *mix;
    tocsin_voices *voices;
    uint64_t seed;
    bool may_wait;   /* for a file's header: there is no loader's thread, so nothing is gained by putting it off */
    bool is_metered; /* a profiler wants the properties of each event's call */

    tocsin_random random;
    uint64_t scatter_bits; /* drawn for the last start that was scattered */
    uint32_t scattered_play;
    uint32_t offset_play; /* the last start that drew an `offset`, and where that fell in its range */
    float offset_part;
    /* Pushed streams are kept apart, since they play on while a saved state takes its handles back. */
    tocsin_pool pool, stream_pool;
    size_t count;
    tocsin_link live, ended;
    TOCSIN_ARRAY(tocsin_sound_state *) unsettled; /* has room for every sound */
    tocsin_link tended;                           /* the extras of those that each update must look at */
    tocsin_link captioned;
    TOCSIN_ARRAY(tocsin_wide_stop) wide_stops;
    int64_t next_wide_stop_frame;
    TOCSIN_ARRAY(tocsin_owed_stop_sound) owed_stop_sounds;
    size_t next_owed;

    tocsin_index kept; /* the extras of kept loops, by key */
    tocsin_index scopes;
    TOCSIN_ARRAY(tocsin_scope *) emitter_scopes; /* the first of each emitter, by tocsin_emitter_index */
    tocsin_link queues;                          /* the scopes at which sounds wait */
    tocsin_slab scope_slab, pick_slab, instance_slab, instance_extra_slab, extra_slab, caption_slab;
    tocsin_plans plans;
    tocsin_map missing;          /* the files of paths with keys that have been reported */
    tocsin_property_text merged; /* room for a call's use */
    tocsin_ambiences ambiences;
} tocsin_sounds;

#define TOCSIN_EACH_PICK(type, pick, sound) TOCSIN_EACH (type, pick, voice.in_group, &(sound)->group.voices)
/* NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot be in parentheses */
#define TOCSIN_EACH_INSTANCE(type, instance, sound)                                                                    \
    for (type *instance = &(sound)->root; instance; instance = instance->next)
/* NOLINTEND(bugprone-macro-parentheses) */

/* NULL for a stale handle. */
static inline tocsin_sound_state *tocsin_sounds_find(const tocsin_sounds *sounds, uint64_t id) {
    tocsin_sound_state *sound = tocsin_pool_find(&sounds->pool, id, sizeof *sound);
    return sound ? sound : tocsin_pool_find(&sounds->stream_pool, id, sizeof *sound);
}

/* NULL also if it has ended, even though its end is still to be heard. */
static inline tocsin_sound_state *tocsin_sounds_find_live(const tocsin_sounds *sounds, uint64_t id) {
    tocsin_sound_state *sound = tocsin_sounds_find(sounds, id);
    return sound && sound->phase != TOCSIN_SOUND_ENDED ? sound : NULL;
}

/* NULL for NULL, in these two. */
static inline tocsin_sound_state *tocsin_sound_of(const tocsin_voice_group *group) {
    return group ? (tocsin_sound_state *)((char *)group - offsetof(tocsin_sound_state, group)) : NULL;
}

static inline tocsin_pick *tocsin_pick_of(const tocsin_voice_state *voice) {
    return (tocsin_pick *)voice;
}

static inline const tocsin_planned_file *tocsin_pick_file(const tocsin_pick *pick) {
    return (const tocsin_planned_file *)pick->voice.settings;
}

static inline bool tocsin_pick_is_active(const tocsin_sounds *sounds, const tocsin_pick *pick) {
    return tocsin_voice_is_active(sounds->voices, &pick->voice);
}

static inline bool tocsin_sound_is_heard(const tocsin_sound_state *sound) {
    return sound->phase >= TOCSIN_SOUND_PLAYING;
}

static inline uint64_t tocsin_sound_user_value(const tocsin_sound_state *sound) {
    return sound->extra ? sound->extra->user_value : 0;
}

static inline bool tocsin_instance_has_work(const tocsin_instance *instance) {
    return instance->holds || instance->goes_on;
}

/* Any instance is within NULL. */
static inline bool tocsin_instance_is_within(const tocsin_instance *instance, const tocsin_instance *top) {
    while (top && instance && instance != top)
        instance = instance->parent;
    return instance != NULL;
}

static inline float tocsin_range_at(tocsin_range range, float part) {
    return range.low + (range.high - range.low) * part;
}

/* A range that is one value takes nothing from the generator. */
static inline float tocsin_draw(tocsin_sounds *sounds, tocsin_range range) {
    return range.low == range.high ? range.low : tocsin_range_at(range, tocsin_random_unit(&sounds->random));
}

#endif
