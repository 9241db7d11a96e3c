/* What a play becomes. A sound is the handle; each group that sounds within it is a part; each file is a track, which
 * is the game's side of one voice.
 *
 * Nothing here is freed in the middle of a call: it is marked, and tocsin_sounds_settle frees it at the end. */
#ifndef TOCSIN_ENGINE_SOUND_H
#define TOCSIN_ENGINE_SOUND_H

#include "engine/engine.h"

/* Over all sounds, virtual ones included. */
#define TOCSIN_MOST_TRACKS (1U << 18)

typedef struct tocsin_sound_state tocsin_sound_state;
typedef struct tocsin_scope tocsin_scope;

/* What the picks from one layer remember. */
typedef struct tocsin_picker {
    uint32_t last; /* the index of the last pick, plus 1 */
    uint32_t choice_count;
    bool *played; /* in this round of a shuffle */
} tocsin_picker;

typedef enum tocsin_seat_kind {
    TOCSIN_SEAT_LIMIT,
    TOCSIN_SEAT_CHANNEL,
    TOCSIN_SEAT_BURST,
    TOCSIN_SEAT_COUNT, /* for a parameter that counts instances */
    TOCSIN_SEAT_KINDS,
} tocsin_seat_kind;

typedef struct tocsin_seat {
    tocsin_scope *scope; /* NULL if it is not taken */
    tocsin_link link;
    struct tocsin_part *part;
} tocsin_seat;

/* What is remembered of a group, a layer or a channel between plays: everywhere, or at one emitter. */
struct tocsin_scope {
    uint64_t key;
    tocsin_scope *next_of_emitter;
    tocsin_link seats, queue, in_queues;
    uint32_t seat_count, queue_count;
    int64_t played_frame; /* a cooldown's last play; or when an intermittent layer's group last went on */
    int64_t due_frame;    /* the end of the cooldown or of the interval; 0 before the first play */
    tocsin_picker picker;
    /* For a count: when the plays began that limits refused, and how long one that sounded last took. */
    TOCSIN_ARRAY(int64_t) refused_frames;
    int64_t usual_frames;
};

typedef enum tocsin_role {
    TOCSIN_ROLE_MAIN,
    TOCSIN_ROLE_INTRO, /* a start sound */
    TOCSIN_ROLE_TAIL,  /* a stop sound */
    TOCSIN_ROLE_EXTRA, /* an intermittent layer */
} tocsin_role;

/* Where a draw fell in its range, from 0 to 1, so that it survives a change of the range. */
typedef struct tocsin_draws {
    float gain, pitch, fade_out;
} tocsin_draws;

typedef struct tocsin_part {
    tocsin_sound_state *sound;
    struct tocsin_part *parent;
    const tocsin_group *group;
    const tocsin_group *old_group;       /* while the bank is being swapped */
    const tocsin_properties *properties; /* the group's, under the call's */
    tocsin_properties *own_properties;
    const tocsin_layer *layer; /* of its parent's group, that plays it; NULL for a root, a start or a stop sound */
    tocsin_draws draws;        /* for that layer */
    tocsin_style *outer;       /* what it takes from the groups round it where it sets nothing itself; or NULL */
    float gain, pitch;         /* of the layers that led to it */
    uint64_t layer_id;         /* the hash of the outermost of those that has a name, or 0 */
    tocsin_role role;
    uint32_t holds; /* its tracks and parts */
    bool goes_on;   /* it will start more: a playlist, or a loop with intermittent layers */
    bool heard;
    int64_t frame, stop_frame;
    float loudness; /* at its start, for a burst */
    tocsin_link of_sound;
    tocsin_seat seats[TOCSIN_SEAT_KINDS];
    int64_t *due_frames;  /* by layer, for a loop's intermittent ones */
    tocsin_picker picker; /* the rest is for a playlist */
    uint32_t picks, failures;
} tocsin_part;

/* When a track starts, in the terms of tocsin_voice_start. */
typedef struct tocsin_timing {
    int64_t frame;
    double seconds;
    tocsin_track *leader;
    uint32_t leader_serial;
    bool follows_end;
    double delay_seconds; /* how much of `seconds` is its own and its layers' `delay` */
} tocsin_timing;

struct tocsin_track {
    /* What each update reads fills the first two cache lines. */
    _Alignas(TOCSIN_LINE_BYTES) const tocsin_properties *properties;
    tocsin_emitter_state *emitter;
    tocsin_voice *voice;
    tocsin_sound_state *sound;
    tocsin_bus_state *bus;
    tocsin_bearing bearing;
    float gain;      /* as drawn */
    float fader;     /* tocsin_track_fader, while `has_steady_fader` */
    uint32_t serial; /* 0 while it is spare */
    int64_t stop_frame;
    float low_pass_hz;
    float pitch_scale; /* how far the drawn pitch has changed with the bank */
    uint32_t list_index;
    uint32_t placement_index;
    uint64_t placement_batch;
    bool is_fresh, is_virtual, is_panned, has_steady_fader;
    bool is_guest;  /* its sound had a host when it was made */
    bool is_shaped; /* it has curves, filters or sends */
    bool needs_locating, needs_placing;
    bool is_cancelled, is_retired; /* it will never be sent; an heir takes over from it */
    bool is_started;               /* the game knows that it, or one that it took over from, has begun */
    uint8_t silenced;              /* as the mixer has been told */
    float placed_pitch;            /* as the mixer has been told */

    bool pans_only_mono; /* its voice is not panned after all if the file has several channels */
    bool is_lead;        /* it is the one whose position is the sound's */
    bool overlaps, owes_stop;
    tocsin_role role;
    tocsin_reason reason; /* why it was stopped */
    tocsin_voice_filter *filters;
    float high_pass_hz, send_gain;
    uint32_t send_count; /* of its voice */
    size_t next_caption;
    uint64_t caption_language;
    uint32_t play;   /* shared by those that wait for one another's files */
    uint32_t family; /* shared by those whose own times differ by their timings' seconds */
    tocsin_part *part;
    const tocsin_layer *layer;
    const tocsin_choice *choice;
    tocsin_properties *own_properties;
    uint64_t layer_id;
    tocsin_draws draws;
    float pitch; /* the voice's own */
    float fade_in_seconds, end_fade_seconds;
    tocsin_timing timing;
    tocsin_track *replaced;
    uint32_t replaced_serial;
    bool keeps_time; /* it takes over at the replaced one's position, not by its timing */

    int64_t seek_frame;    /* when it takes over, if a seek made it */
    int64_t due_frame;     /* when it is expected to begin */
    int64_t started_frame; /* TOCSIN_NEVER until the mixer says */
    int64_t passes_before; /* of the loop, before a seek */
    bool has_position;     /* in an exact engine: it was launched by `now`, and this is where it was */
    double position;
    int64_t stop_fade_frames;
    double stop_seconds;
    tocsin_sample_source *source;

    /* These are not cleared for a new use. */
    tocsin_link of_sound, in_fresh, in_captioned;
};

typedef struct tocsin_track_page {
    tocsin_voice_page voices;
    tocsin_track tracks[TOCSIN_PAGE_VOICES];
} tocsin_track_page;

/* How a lead track was moving when it ended in the mixer, for the time until that is heard. */
typedef struct tocsin_echo {
    int64_t end_frame;
    double position, step;
    tocsin_extent extent;
    int64_t trimmed_frames, passes_before;
    uint32_t rate_hz;
    const char *file;
} tocsin_echo;

struct tocsin_sound_state {
    _Alignas(TOCSIN_LINE_BYTES) uint64_t id;
    tocsin_controls controls;
    tocsin_emitter_state *emitter;
    uint64_t emitter_id; /* as the game knows it */
    tocsin_binding *binding;
    tocsin_call_properties *call;
    tocsin_term *terms;
    uint32_t term_count;
    bool is_music, is_heard, is_ended, has_dropped;
    bool is_bound; /* to its host for good, as a mix-in is, and not just until it starts */
    tocsin_reason reason;
    int64_t end_frame, tended_frame;
    double offset_seconds;
    tocsin_named_ramps layer_gains;
    tocsin_sample_source *pushed;
    tocsin_scope *queued_at;
    /* The music whose pitch and pause it follows in place of its own, and that music's bus. */
    tocsin_sound_state *host;
    tocsin_bus_state *host_bus;
    tocsin_link tracks, parts, guests, changes;
    tocsin_link of_engine, of_emitter, of_host, in_queue, in_tended, in_unsettled;
    tocsin_part root;
    tocsin_echo echo;
};

static inline tocsin_sound_state *tocsin_sound_find(const tocsin_engine *engine, uint64_t id) {
    return tocsin_pool_find(&engine->sound_pool, id, sizeof(tocsin_sound_state));
}

static inline bool tocsin_track_is(const tocsin_track *track, uint32_t serial) {
    return track && track->serial == serial && !track->is_cancelled;
}

/* Whether it will go on: it is not cancelled, replaced, or stopped by now. */
static inline bool tocsin_track_is_active(const tocsin_engine *engine, const tocsin_track *track) {
    return !track->is_cancelled && !track->is_retired && track->stop_frame > engine->time.now;
}

/* Any part is within NULL. */
static inline bool tocsin_part_is_within(const tocsin_part *part, const tocsin_part *top) {
    while (top && part && part != top)
        part = part->parent;
    return part != NULL;
}

static inline float tocsin_range_at(tocsin_range range, float part) {
    return range.low + (range.high - range.low) * part;
}

/* A range that is one value takes nothing from the generator. */
static inline float tocsin_draw(tocsin_engine *engine, tocsin_range range) {
    return range.low == range.high ? range.low : tocsin_range_at(range, tocsin_random_unit(&engine->random));
}

/* ---- sound.c ---- */

/* A sound with a root part and no tracks yet; NULL, having reported why, if the description is wrong. */
tocsin_sound_state *tocsin_sound_make(tocsin_engine *engine, const tocsin_group *group, const tocsin_play_desc *desc,
                                      const tocsin_conditions *conditions);
/* NULL if there is no memory. */
tocsin_part *tocsin_part_make(tocsin_engine *engine, tocsin_part *parent, const tocsin_layer *layer, tocsin_draws draws,
                              const tocsin_group *group, tocsin_role role);
bool tocsin_part_loops(const tocsin_part *part);
tocsin_bus_state *tocsin_sound_bus(const tocsin_engine *engine, const tocsin_sound_state *sound,
                                   const tocsin_properties *properties);
void tocsin_sound_conditions(const tocsin_sound_state *sound, tocsin_conditions *conditions);
tocsin_event *tocsin_part_raise(tocsin_engine *engine, const tocsin_part *part, tocsin_event_kind kind, int64_t frame);
/* `file` may be NULL. */
void tocsin_part_drop(tocsin_engine *engine, const tocsin_part *part, const tocsin_file *file, tocsin_reason reason);
/* Frees a sound from its host, to go by its own pitch and pause. */
void tocsin_sound_unlock(tocsin_engine *engine, tocsin_sound_state *sound);
/* Has the next settling look at it. */
void tocsin_sound_unsettle(tocsin_engine *engine, tocsin_sound_state *sound);
/* Frees cancelled tracks and finished parts, and ends the sounds that have nothing left. */
void tocsin_sounds_settle(tocsin_engine *engine);
/* Frees those whose ends have been heard. */
void tocsin_sounds_expire(tocsin_engine *engine, int64_t heard_frame);
void tocsin_sounds_free(tocsin_engine *engine);

/* ---- inherit.c ---- */

/* Takes a group, and all that follows from it, from the part's layer and from its parent. False if there is no memory.
 */
bool tocsin_part_bind(tocsin_engine *engine, tocsin_part *part, const tocsin_group *group);
/* Properties of the part's group as they hold in this play, in `*own` if they differ, which it may allocate. NULL if
 * there is no memory. */
const tocsin_properties *tocsin_part_override(tocsin_engine *engine, const tocsin_part *part,
                                              const tocsin_properties *properties, bool may_loop,
                                              tocsin_properties **own);

/* ---- track.c ---- */

/* A fresh track with no file yet; NULL if there is no memory, or at the limit. */
tocsin_track *tocsin_track_make(tocsin_engine *engine, tocsin_part *part);
/* Takes the properties of a choice, by the track's draws. False if there is no memory. */
bool tocsin_track_bind(tocsin_engine *engine, tocsin_track *track, const tocsin_properties *properties);
/* Asks for the samples of its choice. */
void tocsin_track_open(tocsin_engine *engine, tocsin_track *track, double start_seconds);
/* A fresh copy, not yet opened, that takes over from it at a frame, or TOCSIN_NOW; NULL if there is no memory. */
tocsin_track *tocsin_track_make_heir(tocsin_engine *engine, tocsin_track *track, uint32_t play, int64_t frame);
/* For a fresh one. */
void tocsin_track_cancel(tocsin_engine *engine, tocsin_track *track, tocsin_reason reason);
void tocsin_track_set_virtual(tocsin_engine *engine, tocsin_track *track, bool is_virtual, tocsin_reason reason);
bool tocsin_track_command(tocsin_engine *engine, const tocsin_track *track, tocsin_command_kind kind, uint32_t slot,
                          double value, int64_t frames, int64_t frame);
tocsin_event *tocsin_track_raise(tocsin_engine *engine, const tocsin_track *track, tocsin_event_kind kind,
                                 int64_t frame);
void tocsin_track_free(tocsin_engine *engine, tocsin_track *track);
void tocsin_tracks_free(tocsin_engine *engine);

/* ---- budget.c ---- */

/* Locates what has moved, and decides which tracks are mixed. */
void tocsin_tracks_rank(tocsin_engine *engine);
/* Whether a track takes one of the budget's voices while it is not virtual. */
bool tocsin_track_is_counted(const tocsin_engine *engine, const tocsin_track *track);
/* To a sound that `is_paused`, those that are paused count too: they may resume together. */
bool tocsin_track_is_audible(const tocsin_engine *engine, const tocsin_track *track, bool is_paused);

/* ---- shaping.c ---- */

bool tocsin_is_shaped(const tocsin_track *track);
/* Applies a located track's curves and occlusion to its bearing, its cut-offs and its sends. */
void tocsin_track_shape(const tocsin_engine *engine, tocsin_track *track);
/* Completes the placement of a track that has been shaped. */
void tocsin_track_place_shape(tocsin_engine *engine, tocsin_track *track, tocsin_placement *placement);

/* ---- captions.c ---- */

/* For a track that the mixer has begun. */
void tocsin_captions_begin(tocsin_engine *engine, tocsin_track *track);
/* Raises those that a track has reached by a frame. */
void tocsin_captions_raise(tocsin_engine *engine, tocsin_track *track, int64_t frame);
void tocsin_captions_update(tocsin_engine *engine);

/* ---- dispatch.c ---- */

/* Sends the mixer all that has been asked for. */
void tocsin_dispatch(tocsin_engine *engine);

/* ---- position.c ---- */

/* The lead track that calls about music refer to, or NULL. */
tocsin_track *tocsin_sound_lead(const tocsin_engine *engine, const tocsin_sound_state *sound);
/* Its unwrapped position now, or where it is expected to be if it has not been launched. Its source must be ready. */
double tocsin_track_position(const tocsin_engine *engine, const tocsin_track *track);
void tocsin_track_leave_echo(const tocsin_track *track, int64_t end_frame);
/* The sound's lead as it is heard, with the position brought to the present. False if none is. */
bool tocsin_sound_listen(const tocsin_engine *engine, const tocsin_sound_state *sound, tocsin_echo *echo);

/* ---- scopes.c ---- */

/* NULL if there is no memory. */
tocsin_scope *tocsin_scope_get(tocsin_engine *engine, uint64_t key, tocsin_emitter_state *emitter);
void tocsin_scopes_forget(tocsin_engine *engine, tocsin_scope *first_of_emitter);
void tocsin_scopes_free(tocsin_engine *engine);
void tocsin_part_unseat(tocsin_part *part);
void tocsin_sound_unqueue(tocsin_sound_state *sound);

/* ---- shake.c ---- */

void tocsin_shake_begin(tocsin_engine *engine, const tocsin_part *part, int64_t frame);

#endif
