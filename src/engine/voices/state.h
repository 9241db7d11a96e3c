/* The game's side of the mixer's voices. Only this folder writes these structs; the sounds hold them, and read them. */
#ifndef TOCSIN_ENGINE_VOICES_STATE_H
#define TOCSIN_ENGINE_VOICES_STATE_H

#include "assets/assets.h"
#include "base/list.h"
#include "engine/common/outbox.h"
#include "engine/common/slab.h"
#include "engine/common/time.h"
#include "engine/mix/mix.h"
#include "engine/space/heard.h"
#include "engine/voices/obstruction.h"
#include "mixer/checkpoint.h"

/* Virtual ones included. */
#define TOCSIN_MOST_VOICES ((size_t)TOCSIN_MOST_PAGES * TOCSIN_PAGE_VOICES)

/* -80 dB and -40 dB. */
#define TOCSIN_LEAST_ROOM_THRESHOLD 1e-4F
#define TOCSIN_MOST_ROOM_THRESHOLD 1e-2F

/* Names a voice for as long as it lives. All zeroes names none. */
typedef struct tocsin_voice_id {
    uint32_t slot, serial;
} tocsin_voice_id;

/* ---- Groups ---- */

typedef struct tocsin_voice_group tocsin_voice_group;

/* What a group has once the game has changed it, or has locked something to it. */
typedef struct tocsin_voice_group_extra {
    tocsin_voice_group *group;
    tocsin_controls controls;
    tocsin_named_ramps layer_gains;
    tocsin_link changes; /* those that are scheduled */
    /* The music whose pitch and pause it follows in place of its own, and that music's bus; or NULL. */
    tocsin_voice_group *leader;
    tocsin_bus_state *leader_bus;
    tocsin_link followers, among_followers;
    bool is_locked; /* it follows for good, as a mix-in does, and not just until it starts */
    bool is_held;   /* its new voices are kept from the mixer */
} tocsin_voice_group_extra;

/* The voices of one sound, and what the game has set on them all. */
struct tocsin_voice_group {
    tocsin_link voices;                  /* the oldest first */
    tocsin_voice_group *previous, *next; /* in a ring of its emitter's groups, if the game holds that emitter */
    tocsin_emitter_state *emitter;       /* or NULL */
    tocsin_voice_group_extra *extra;     /* or NULL */
    float gain, pitch;                   /* as the play gave them; the extra's controls replace these */
};

/* ---- Voices ---- */

/* The curves of the layers through which a group was reached, the innermost first. */
typedef struct tocsin_outer_curves {
    const tocsin_curves *gain, *pitch;
    const struct tocsin_outer_curves *next;
} tocsin_outer_curves;

/* What a voice takes from the bank. Every play of one file in one way shares it. */
typedef struct tocsin_voice_settings {
    const tocsin_properties *properties;
    tocsin_bus_state *bus;
    const tocsin_outer_curves *outer_curves; /* or NULL */
    uint64_t layer_id;                       /* the hash of the outermost layer's name, or 0 */
    bool is_shaped;                          /* it has filters, sends, or curves that are read as it plays */
    bool has_own;                            /* each voice has properties of its own: see own.h */
} tocsin_voice_settings;

typedef struct tocsin_own_properties {
    tocsin_properties properties; /* first, so that a voice's lead back here */
    tocsin_vec3 scatter;          /* what has been added to their `emitter_offset` */
    bool has_scatter, has_emitter;
} tocsin_own_properties;

/* When a voice starts, in the terms of tocsin_voice_entry. */
typedef struct tocsin_voice_timing {
    int64_t frame; /* or TOCSIN_NOW */
    double seconds;
    double delay_seconds; /* how much of `seconds` is its own and its layers' `delay` */
    double begin_seconds;
    tocsin_voice_id leader;
    bool follows_end, by_entry;
    bool is_always_held; /* a pause puts `frame` off even if its end was known beforehand */
    bool is_never_held;  /* or never does, as it does not put off the stop that this voice belongs to */
} tocsin_voice_timing;

/* What a fade is for, which with a file's `fade_shape` gives its shape. */
typedef enum tocsin_fade_use {
    TOCSIN_FADE_AS_WRITTEN,
    TOCSIN_FADE_CROSSING, /* another crosses it */
    TOCSIN_FADE_ALWAYS_LINEAR,
    TOCSIN_FADE_ALWAYS_POWER,
} tocsin_fade_use;

static inline bool tocsin_fade_is_by_power(const tocsin_properties *properties, tocsin_fade_use use) {
    if (use >= TOCSIN_FADE_ALWAYS_LINEAR)
        return use == TOCSIN_FADE_ALWAYS_POWER;
    return properties->fade_shape == TOCSIN_FADE_AUTO ? use == TOCSIN_FADE_CROSSING
                                                      : properties->fade_shape == TOCSIN_FADE_POWER;
}

/* What a plain one-shot leaves at its defaults, and so never touches. */
typedef struct tocsin_voice_extra {
    /* From its curves, as it was last located. */
    tocsin_voice_filter *filters;
    float low_pass_hz, high_pass_hz, send_gain; /* `low_pass_hz` is 0 until it has been shaped */
    tocsin_indirect *indirect;                  /* the mixer's; or NULL */
    float obstruction;                          /* from 0 to 1 */
    bool is_in_level;                           /* it has been located among rooms, which gave it the next */
    tocsin_room_effects rooms;
    tocsin_voice_rays rays;

    float fade_in_seconds, fade_out_seconds, end_fade_seconds;
    bool overlaps;                 /* its fade at the end is a crossfade with what follows it */
    uint8_t fade_in_use, stop_use; /* each a tocsin_fade_use */
    tocsin_voice_timing timing;
    double stop_seconds;  /* in its own time; INFINITY for none */
    int64_t paused_frame; /* when a pause began that holds its wait; otherwise TOCSIN_NEVER */

    tocsin_voice_id replaced; /* the voice that it takes over from */
    bool keeps_time;          /* it takes over at that one's position, not by its timing */
    bool shares_source;       /* with that one, or with its own replacement: the last to end closes it */
    int64_t seek_frame;       /* when it takes over, if a seek made it */

    tocsin_level_meter *meter;     /* its emitter's, once it has been sent; or NULL */
    tocsin_resumption *resumption; /* what it went on from, after a restore; or NULL */

    bool has_position; /* in an exact engine: it was launched by `now`, and this is where it was */
    double position;
} tocsin_voice_extra;

typedef enum tocsin_voice_phase {
    TOCSIN_VOICE_FREE,
    TOCSIN_VOICE_PENDING,   /* it goes to the mixer at the next update */
    TOCSIN_VOICE_CANCELLED, /* it was stopped before that, and waits to be freed */
    TOCSIN_VOICE_SENT,
    TOCSIN_VOICE_STARTED, /* the mixer has reported its start */
} tocsin_voice_phase;

typedef struct tocsin_voice_state {
    /* What each update reads fills the first two cache lines. */
    _Alignas(TOCSIN_LINE_BYTES) const tocsin_properties *properties;
    const tocsin_emitter_state *emitter; /* its group's */
    tocsin_bus_state *bus;
    uint32_t slot, serial;
    float gain;          /* as drawn */
    float pitch_scale;   /* how far the drawn pitch has changed with the bank */
    uint32_t list_index; /* among the mixed, or the virtual */
    /* Its place among a batch's placements, so that a newer one overwrites it while the mixer lags. */
    uint32_t placement_index, placement_batch;
    uint8_t phase;      /* a tocsin_voice_phase */
    uint8_t silenced;   /* why it is silent, as the mixer has been told */
    uint8_t reason;     /* a tocsin_reason: why it was stopped */
    uint8_t send_count; /* as it was started */
    bool is_virtual, is_panned;
    bool has_begun;        /* it has started, or goes on from one that had */
    bool is_replaced;      /* another takes over from it */
    bool needs_locating;   /* even if nothing moves */
    bool has_steady_fader; /* `fader` will hold until the game changes a gain */
    bool is_frozen : 1;    /* its file has left the bank, so it fades out where it is */
    bool pans_only_mono : 1;
    uint8_t bed_choice : 2; /* a tocsin_bed_choice */
    bool may_be_bed : 1;    /* as tocsin_voice_may_be_bed last said */
    bool owes_stop : 1;     /* there was no memory to tell the mixer */
    bool is_follower;       /* its group had a leader when it was made */
    tocsin_path path;
    float fader;        /* the product of the game's gains, at its greatest from now on */
    float placed_pitch; /* of its path, as the mixer has been told */
    int64_t stop_frame;
    int64_t due_frame; /* when it is expected to begin */
    const tocsin_voice_extra *extra;

    tocsin_voice_group *group;
    tocsin_link in_group;
    const tocsin_voice_settings *settings;
    tocsin_sample_source *source;
    int64_t started_frame; /* TOCSIN_NEVER until the mixer says */
    int64_t stop_fade_frames;
    uint32_t play; /* shared by those that wait for one another's files */
    float pitch;   /* its own, which never changes */
} tocsin_voice_state;

/* ---- The table ---- */

typedef struct tocsin_voice_slots {
    tocsin_voice_page mixer;
    tocsin_voice_extra extras[TOCSIN_PAGE_VOICES];
    tocsin_sample_source *orphaned_sources[TOCSIN_PAGE_VOICES];
    tocsin_own_properties *owns; /* one for each slot; NULL until a voice needs one */
} tocsin_voice_slots;

/* The start or the end of a voice. */
typedef struct tocsin_report_entry {
    tocsin_voice_state *voice;
    int64_t frame, block_frame;
    uint32_t serial, slot;
    bool is_end;
} tocsin_report_entry;

/* What the budget has done to a voice. */
typedef struct tocsin_verdict {
    tocsin_voice_state *voice;
    tocsin_event_kind kind; /* virtual or real; a drop if it was stopped before it began, and an end if after */
    tocsin_reason reason;
} tocsin_verdict;

typedef struct tocsin_rank {
    uint64_t key; /* priority, then loudness */
    tocsin_voice_state *voice;
} tocsin_rank;

typedef struct tocsin_emitter_groups {
    tocsin_voice_group *first;
    tocsin_controls *controls; /* NULL until the game sets one */
} tocsin_emitter_groups;

typedef TOCSIN_ARRAY(tocsin_voice_state *) tocsin_voice_array;

/* The modules under the voices. */
typedef struct tocsin_voices_desc {
    const tocsin_context *context;
    const tocsin_time *time;
    tocsin_outbox *outbox;
    tocsin_assets *assets;
    const tocsin_space *space;
    tocsin_mix *mix;
    uint32_t budget; /* how many are really mixed at once */
} tocsin_voices_desc;

/* Each array has room for every slot, so that no step of a voice's life can fail. */
typedef struct tocsin_voices {
    tocsin_voice_state orphan; /* stands in the slot of each voice that has lost its sound; see orphans.h */
    const tocsin_context *context;
    const tocsin_time *time;
    tocsin_outbox *outbox;
    tocsin_assets *assets;
    const tocsin_space *space;
    tocsin_mix *mix;
    uint32_t budget;
    uint32_t serial;
    float room_threshold;              /* the level under which a sound from another room is not heard */
    const tocsin_parameter *occlusion; /* of the present bank */

    TOCSIN_ARRAY(tocsin_voice_slots *) pages;
    tocsin_own_properties *spare_owns; /* a page of them, or NULL */
    tocsin_voice_array by_slot;        /* NULL in a spare one */
    TOCSIN_ARRAY(uint32_t) spare_slots;
    tocsin_voice_array mixed, virtuals;
    TOCSIN_ARRAY(tocsin_voice_id) pending; /* in the order made; it may name some that have gone */
    bool owes_stops;
    size_t orphan_count;
    int64_t grid_frame; /* as the mixer has been told */

    /* Of the update that is under way. */
    tocsin_voice_array moved;     /* to be placed, unless they are virtual by then */
    tocsin_voice_array repitched; /* virtual ones that must be told their pitch, to stay in step */
    TOCSIN_ARRAY(tocsin_rank) ranks;
    TOCSIN_ARRAY(tocsin_verdict) verdicts;
    size_t next_virtual; /* the next to be reconsidered */

    tocsin_rays rays;

    TOCSIN_ARRAY(tocsin_report_entry) reports; /* taken from the mixer, in order of frame */

    TOCSIN_ARRAY(tocsin_emitter_groups) emitters; /* by tocsin_emitter_index */
    tocsin_slab group_extras, emitter_controls, resumptions;
    bool has_wide_controls;   /* the game has changed an emitter, or a bus's pitch or pause */
    tocsin_heap changes;      /* all that are scheduled, by frame */
    tocsin_link wide_changes; /* those of them on emitters and buses */
    /* The bus of the last pitch or pause among those, and whether any other has one: only then do they interact. */
    const tocsin_bus_state *changing_bus;
    bool are_several_buses_changing;
} tocsin_voices;

#define TOCSIN_EACH_VOICE(type, voice, group) TOCSIN_EACH (type, voice, in_group, &(group)->voices)

static inline tocsin_voice_id tocsin_voice_id_of(const tocsin_voice_state *voice) {
    return (tocsin_voice_id){voice->slot, voice->serial};
}

/* NULL if it has gone, or was cancelled. */
static inline tocsin_voice_state *tocsin_voices_find(const tocsin_voices *voices, tocsin_voice_id id) {
    tocsin_voice_state *voice = id.serial ? voices->by_slot.items[id.slot] : NULL;
    return voice && voice->serial == id.serial && voice->phase != TOCSIN_VOICE_CANCELLED ? voice : NULL;
}

static inline bool tocsin_voice_is_sent(const tocsin_voice_state *voice) {
    return voice->phase >= TOCSIN_VOICE_SENT;
}

/* Whether it will go on: it is not cancelled, replaced, or stopped by now. */
static inline bool tocsin_voice_is_active(const tocsin_voices *voices, const tocsin_voice_state *voice) {
    return voice->phase != TOCSIN_VOICE_CANCELLED && !voice->is_replaced && voice->stop_frame > voices->time->now;
}

/* NULL if it follows none. */
static inline tocsin_voice_group *tocsin_group_leader(const tocsin_voice_group *group) {
    return group->extra ? group->extra->leader : NULL;
}

static inline bool tocsin_group_is_locked(const tocsin_voice_group *group) {
    return group->extra && group->extra->is_locked;
}

#endif
