/* One file as the mixer plays it.
 *
 * A voice changes only at its "ticks", whose frames follow from its commands and never from the blocks. From one tick
 * to the next its position and each of its gains are straight lines, so any part of that stretch can be rendered by
 * itself, and a voice that is silent costs nothing until its next tick. */
#ifndef TOCSIN_MIXER_VOICE_H
#define TOCSIN_MIXER_VOICE_H

#include "base/bits.h"
#include "dsp/effects/voice_filter.h"
#include "mixer/beats.h"
#include "mixer/layout.h"
#include "mixer/level_meter.h"
#include "mixer/pace.h"
#include "mixer/sample_source.h"
#include "mixer/voice_ears.h"
#include "mixer/voice_image.h"
#include "mixer/voice_indirect.h"

#include <math.h>

#define TOCSIN_QUARTER_TURN 1.57079633F

#define TOCSIN_LOWEST_PITCH (1.0F / 16)
#define TOCSIN_HIGHEST_PITCH 16.0F

/* When a clip's pitch calls for another resampler, the old one fades out over this long. */
#define TOCSIN_RESAMPLER_FADE_FRAMES 64

/* Its bus, and four sends. */
#define TOCSIN_MAX_ROUTES 5

/* The gain bounds apply to the product of the first three. */
typedef enum tocsin_gain_slot {
    TOCSIN_GAIN_LAYER,
    TOCSIN_GAIN_SOUND,
    TOCSIN_GAIN_EMITTER,
    TOCSIN_GAIN_FADE_IN,
    TOCSIN_GAIN_FADE_OUT,
    TOCSIN_GAIN_GATE,
    TOCSIN_GAIN_CROSSFADE, /* from the voice that it replaces, and then to the one that replaces it */
    TOCSIN_GAIN_SLOTS,
} tocsin_gain_slot;

typedef enum tocsin_pitch_slot {
    TOCSIN_PITCH_SOUND,
    TOCSIN_PITCH_EMITTER,
    TOCSIN_PITCH_BUS,
    TOCSIN_PITCH_PLACEMENT,
    TOCSIN_PITCH_SLOTS,
} tocsin_pitch_slot;

/* Why a voice is silent. While it is paused its time stands still; while it is muted its time goes on. */
enum {
    TOCSIN_PAUSED_BY_SOUND = 1 << 0,
    TOCSIN_PAUSED_BY_EMITTER = 1 << 1,
    TOCSIN_PAUSED_BY_BUS = 1 << 2,
    TOCSIN_PAUSED = 7,
    TOCSIN_MUTED_SHIFT = 3, /* the same three causes, on a voice whose time is another's */
    TOCSIN_MUTED_VIRTUAL = 1 << 6,
    TOCSIN_MUTED_STARVED = 1 << 7,
};

/* What the game works out afresh as things move. The voice glides to it. What every stereo voice needs is together. */
typedef struct tocsin_placement {
    float low_pass_hz, high_pass_hz;
    float sends[TOCSIN_MAX_ROUTES - 1];
    float centre_gain; /* of a centred send, in each channel that it goes to */
    uint32_t serial;
    tocsin_voice *voice;
    tocsin_voice_filter *filters; /* NULL until it needs them; then one for each signal, and the same until it ends */
    uint32_t indirect;            /* the place in the batch of its tocsin_indirect_aim, from 1; 0 for none */
    float gain, min_gain, max_gain;
    float pitch;
    uint32_t image_count;               /* 0 for a point */
    float balance;                      /* from -1 to 1; used unless the voice is panned */
    tocsin_shares shares;               /* likewise */
    float pan[TOCSIN_MAX_BUS_CHANNELS]; /* used if the voice is panned */
    float image[TOCSIN_IMAGE_GAINS];
} tocsin_placement;

/* What every voice needs to begin. Its own time, in seconds, is its position over the file's rate and `pitch`. */
typedef struct tocsin_voice_start {
    tocsin_voice *voice;
    const tocsin_sample_source *source;
    tocsin_mixer_bus *bus;
    int64_t frame; /* or TOCSIN_NOW */
    uint32_t serial;
    uint32_t play; /* neighbours that share it wait for one another's files */
    float pitch;
    float sound_gain, sound_pitch; /* the game's, unless it has details */
    uint32_t details;              /* their place in the batch, from 1; 0 for none */
    uint8_t silenced;
    bool panned;
    bool pans_only_mono; /* `panned` is cleared at the launch if the file turns out to have several channels */
    uint8_t bed_choice;  /* a tocsin_bed_choice; `panned` is cleared for a bed too */
} tocsin_voice_start;

/* How a voice comes in, unless it is from the head of its file with no fade. All zeroes is that. */
typedef struct tocsin_voice_entry {
    double seconds; /* its own time at the start's frame; or, with a leader, when the leader's is 0 */
    /* With a leader: it is silent until this own time, counted from its entry if it goes `by_entry`. */
    double begin_seconds;
    /* If the leader still plays when the file is ready, the voice takes its time, its pitch and its pause from it. */
    tocsin_voice *leader;
    tocsin_voice *replaced; /* fades out as this one fades in */
    uint32_t leader_serial, replaced_serial;
    float fade_in_seconds, end_fade_seconds;
    bool follows_end;                      /* it counts from the leader's exit instead */
    bool by_entry;                         /* `seconds` count from its file's entry, and not from the head */
    bool fades_in_by_power, ends_by_power; /* those two fades keep equal power, and are not linear */
    bool overlaps;       /* its fade at the end is a crossfade: what follows its end begins with that fade */
    bool is_replacement; /* it goes on from a voice that has begun */
    bool is_never_held;  /* a pause does not put its frame off */
} tocsin_voice_entry;

/* What few voices need to begin. */
typedef struct tocsin_voice_details {
    tocsin_voice_entry entry;
    tocsin_ramp gains[TOCSIN_GAIN_FADE_IN], pitches[TOCSIN_PITCH_PLACEMENT];
    int64_t made_frame; /* the clock by which those ramps were set */
    tocsin_mixer_bus *sends[TOCSIN_MAX_ROUTES - 1];
    uint8_t send_count, centred_routes;
    float meter_gain;
    tocsin_level_meter *meter; /* takes the level of its file, before its placement; or NULL */
} tocsin_voice_details;

/* That a voice began or ended. */
typedef struct tocsin_voice_report {
    int64_t frame;
    int64_t block_frame; /* where the block began in which it was reported */
} tocsin_voice_report;

/* From `frame` on, the position is `position` plus `step` a frame. */
typedef struct tocsin_motion {
    TOCSIN_ATOMIC(int64_t) frame;
    TOCSIN_ATOMIC(double) position;
    TOCSIN_ATOMIC(double) step;
} tocsin_motion;

/* One channel of the voice, to one channel of each bus. `gain` holds at the last tick and `target` at the next. */
typedef struct tocsin_lane {
    uint8_t from, to;
    float gain, target;
    float pan_from, pan_to;
} tocsin_lane;

typedef struct tocsin_route {
    tocsin_mixer_bus *bus;
    float gain, target;
    float level_from, level_to;
} tocsin_route;

/* How a voice is rendered. Each fast path gives what the pipeline gives, so a voice may change path at any tick. */
typedef enum tocsin_voice_path {
    TOCSIN_PATH_PIPELINE,
    TOCSIN_PATH_FOLD_FIRST,       /* the pipeline, with a stereo clip folded before it is resampled */
    TOCSIN_PATH_COPY,             /* an unfiltered clip at the engine's rate */
    TOCSIN_PATH_COPY_TO_PAIR,     /* the same, in mono, to two channels of one bus */
    TOCSIN_PATH_RESAMPLE_TO_PAIR, /* likewise at another rate: nearly every voice of a game */
} tocsin_voice_path;

/* What every block needs comes first, to touch few cache lines. */
struct tocsin_voice {
    _Alignas(TOCSIN_LINE_BYTES) int64_t frame; /* the last tick */
    int64_t tick_frame;                        /* the next */
    int64_t position;                          /* at `frame` */
    uint32_t fraction, fine_fraction;
    uint64_t step; /* with 32 bits of fraction; `fine_step` has 32 more, which keep hours of music on the clock */
    uint32_t fine_step;
    uint8_t lane_count, route_count, silenced;
    uint8_t centred_routes; /* a bit for each send that goes to the centre, wherever the voice is panned */
    bool audible;           /* until the next tick */
    bool heard;             /* some of it has been rendered, so it can no longer jump */
    bool launched;          /* its file is ready and its time is set */
    bool started;           /* it has passed its first frame */
    bool unsettled;         /* a command has come: the next tick must look at everything */
    bool remapped;          /* its lanes are new, and take their gains at once */
    uint8_t path;           /* a tocsin_voice_path, until the next tick */
    bool end_fading;        /* its fade at the end of the file has begun */
    int64_t settled_frame;  /* until then, a tick need only follow the placement */
    int64_t wrap_frames;    /* the loop's passes so far */
    const tocsin_sample_source *source;
    tocsin_voice_filter *filters;
    tocsin_indirect *indirect;     /* or NULL */
    tocsin_short_filter resampler; /* of a clip, for `step` */
    tocsin_ramp glide;             /* of the placement's gain; its frames also time the pan and the sends */
    tocsin_pace glide_pace;
    float min_gain, max_gain;
    float placement_pitch;
    float fader, envelope; /* the products of the gains within the bounds and outside them, while they are steady */
    float scale;
    struct tocsin_voice_page *page;
    uint32_t index;          /* in the page */
    bool bounds_glide;       /* they come from `old_min_gain` and `old_max_gain`, in the frames of `glide` */
    bool pause_holds_wait;   /* a pause at `wait_paused_frame` moves its first frame on; a seek's does not */
    bool stops_on_mark;      /* its fade-out ends at the place that `stop_seconds` gave */
    bool stops_by_power;     /* the fade of the last stop that it was told of keeps equal power */
    bool fades_out_by_power; /* and so does the fade-out that is under way */
    bool has_image;          /* `image` has been set */
    bool is_wide, is_bed;    /* see voice_image.h */
    tocsin_route routes[TOCSIN_MAX_ROUTES];
    tocsin_lane lanes[TOCSIN_MAX_BUS_CHANNELS];

    tocsin_voice_start start;
    tocsin_voice_entry entry;
    tocsin_ramp gains[TOCSIN_GAIN_SLOTS], pitches[TOCSIN_PITCH_SLOTS];
    int64_t first_frame;      /* its time stands still until then */
    int64_t retire_frame;     /* when its replacement takes over its events */
    int64_t enter_frame;      /* when its crossfade from the voice that it replaces may begin */
    int64_t leave_frame;      /* when its crossfade to its replacement begins */
    int64_t crossfade_frames; /* of the next of those two */
    int64_t stop_frame;       /* when its fade-out is over */
    int64_t freeze_frame;     /* when the fade of a pause is over, and it steps back to `paused_position` */
    int64_t paused_frame;     /* when its pause began, if it had been launched; otherwise 0 */
    double paused_position;
    int64_t wait_paused_frame; /* when a pause began that came before its first frame; otherwise TOCSIN_NEVER */
    int64_t late_frames;       /* by which it missed its first frame */
    /* In its own time, when a fade-out of `stop_fade_frames` begins; with none, when it is silent. */
    double stop_seconds;
    int64_t stop_fade_frames;
    int64_t pass;
    tocsin_cue_visit cue; /* the next */
    float centre_gain, balance;
    tocsin_shares shares;
    float old_min_gain, old_max_gain;
    float low_pass_hz, high_pass_hz;
    tocsin_pace pitch_pace, filter_pace;
    tocsin_short_filter old_resampler;
    int64_t old_resampler_end_frame;
    int64_t drain_position;    /* the end of a pushed queue that it is playing out; otherwise 0 */
    tocsin_level_meter *meter; /* or NULL */
    float meter_gain;
    tocsin_voice *next_waiting;
    const struct tocsin_resumption *resumption; /* what it goes on from, after a restore; or NULL */
    /* When it will have faded in from that. That fade is no gain of its own, so it adds no ticks. */
    int64_t return_frame;
    tocsin_voice_ears ears;

    /* For the game, and never cleared. */
    TOCSIN_ATOMIC(uint32_t) motion_version; /* odd while the rest is being written */
    TOCSIN_ATOMIC(uint32_t) motion_serial;  /* of the last start that was launched */
    tocsin_motion motions[2];               /* the latest, and the one before, which may still be what is heard */

    /* Of music. They are set at the launch of a voice that needs them, so that no other has to clear them. */
    tocsin_beat_visit beat;   /* the next */
    int64_t last_pass;        /* of a loop that overlaps, if it stops at an exit... */
    tocsin_ramp later_passes; /* ...and the gain of the passes after that, by its position */

    tocsin_image image; /* likewise set only when it is needed */
};

#define TOCSIN_PAGE_VOICES 64
#define TOCSIN_ROW_VOICES 8

#define TOCSIN_MOST_PAGES 4096

/* The game makes pages, and frees them after the mixer. Only the mixer writes to a voice. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): what the two threads write is kept on separate lines */
typedef struct tocsin_voice_page {
    TOCSIN_ATOMIC(struct tocsin_voice_page *) next;
    uint64_t live;
    uint64_t awake; /* the live voices that are audible, or that a command has reached */
    /* The next ticks of the other live voices; and frames no later than the least of each row, and of all. */
    int64_t wake_frame;
    _Alignas(TOCSIN_LINE_BYTES) int64_t row_wake_frames[TOCSIN_PAGE_VOICES / TOCSIN_ROW_VOICES];
    int64_t wake_frames[TOCSIN_PAGE_VOICES];

    /* A bit for each voice whose report the game has yet to take. It may start a voice again once it has its end. */
    _Alignas(TOCSIN_LINE_BYTES) TOCSIN_ATOMIC(uint64_t) started, ended;
    uint32_t number;  /* among the mixer's pages */
    float *ear_pasts; /* for each voice; the game sets it before the output is first headphones */
    struct {
        tocsin_voice_report report;
        int64_t late_frames;
    } starts[TOCSIN_PAGE_VOICES];
    tocsin_voice_report ends[TOCSIN_PAGE_VOICES];

    tocsin_voice voices[TOCSIN_PAGE_VOICES];
} tocsin_voice_page;

/* For the game's thread. */

/* Links a page that is all zeroes behind `last`, which is NULL for the first. */
void tocsin_voice_page_add(tocsin_mixer *mixer, tocsin_voice_page *last, tocsin_voice_page *page);

/* The unwrapped position at a frame near the present. False if the start of that serial is not yet launched. */
bool tocsin_voice_position_at(const tocsin_voice *voice, uint32_t serial, int64_t frame, double *position);

/* For the mixer. Each acts at the mixer's present frame. */

static inline bool tocsin_voice_is_live(const tocsin_voice *voice) {
    return voice->page->live >> voice->index & 1;
}

/* Has this block look at it. */
static inline void tocsin_voice_wake(const tocsin_voice *voice) {
    voice->page->awake |= 1ULL << voice->index;
}

static inline bool tocsin_voice_is(const tocsin_voice *voice, uint32_t serial) {
    return voice && tocsin_voice_is_live(voice) && voice->start.serial == serial;
}

/* `details` may be NULL. */
void tocsin_voice_admit(tocsin_mixer *mixer, const tocsin_voice_start *start, const tocsin_voice_details *details);
/* Admits a voice that goes on from a checkpoint, and launches it at once if its file is ready. */
void tocsin_voice_resume(tocsin_mixer *mixer, const struct tocsin_resumption *resumption);
/* Launches the admitted voices whose files are ready. */
void tocsin_voices_launch(tocsin_mixer *mixer);
/* Gives a voice whose file is ready the lanes of the present output. */
void tocsin_voice_map_lanes(const tocsin_mixer *mixer, tocsin_voice *voice);
/* Gives every voice the lanes of a new output. Those with a position are silent until they are placed again. */
void tocsin_voices_remap(tocsin_mixer *mixer);
/* For one that is launched and not panned: aims each lane at its share of the file's channel, under its `balance` and
 * `shares`. */
void tocsin_voice_aim_balance(const tocsin_mixer *mixer, tocsin_voice *voice);
/* With 0 frames its filters start afresh. */
void tocsin_voice_aim_filters(const tocsin_mixer *mixer, tocsin_voice *voice, int64_t glide_frames);

/* `aim` is the one that goes with the placement, or NULL. */
void tocsin_voice_place(const tocsin_mixer *mixer, const tocsin_placement *placement, const tocsin_indirect_aim *aim,
                        const tocsin_timebase *timebase);
void tocsin_voice_aim(const tocsin_mixer *mixer, tocsin_voice *voice, tocsin_ramp *ramp, float to, int64_t frames);
/* With `keeps_frame`, the end of a pause does not put off a voice that is waiting for its first frame. */
void tocsin_voice_silence(const tocsin_mixer *mixer, tocsin_voice *voice, uint32_t causes, bool silent,
                          bool keeps_frame);
void tocsin_voice_stop(const tocsin_mixer *mixer, tocsin_voice *voice, int64_t fade_frames);
void tocsin_voice_stop_at(const tocsin_mixer *mixer, tocsin_voice *voice, double seconds, int64_t fade_frames);

/* Brings the position and the gains to `frame`, which is no later than the next tick, and makes that the next tick. */
void tocsin_voice_advance(tocsin_voice *voice, int64_t frame);
/* The same, at the present frame, for a voice whose placement is about to change; and for any other change. */
void tocsin_voice_interrupt(const tocsin_mixer *mixer, tocsin_voice *voice);
void tocsin_voice_disturb(const tocsin_mixer *mixer, tocsin_voice *voice);
void tocsin_voice_move_to(tocsin_voice *voice, double position);
/* These two act at the voice's own last tick. */
void tocsin_voice_set_silenced(const tocsin_mixer *mixer, tocsin_voice *voice, uint32_t silenced);
void tocsin_voice_fade_out(const tocsin_mixer *mixer, tocsin_voice *voice, int64_t fade_frames);
/* Takes its fade-out to 0 from where it is. A fade that only stops a click is always linear. */
void tocsin_voice_aim_fade_out(const tocsin_mixer *mixer, tocsin_voice *voice, int64_t frames, bool by_power);
/* The unwrapped position at which it begins to sound. */
double tocsin_voice_begin_position(const tocsin_voice *voice);
/* Finds the first loop, cue and beat that it has yet to pass, which lie at or after that position. */
void tocsin_voice_find_marks(const tocsin_mixer *mixer, tocsin_voice *voice, double position);
/* Frames of its file for each second of its own time, and for each frame of output. `end_frame`, which may be
 * NULL, is told when the second next changes, or TOCSIN_NEVER. */
double tocsin_voice_rate_hz(const tocsin_voice *voice);
double tocsin_voice_speed(const tocsin_mixer *mixer, const tocsin_voice *voice, int64_t frame, int64_t *end_frame);
/* How long its fade at the end of the file lasts, in its own seconds. */
double tocsin_voice_end_fade_seconds(const tocsin_voice *voice);

/* Runs the tick that is due. False if the voice has ended, and is the game's again. */
bool tocsin_voice_tick(tocsin_mixer *mixer, tocsin_voice *voice);
void tocsin_voice_report_start(tocsin_mixer *mixer, const tocsin_voice *voice);
void tocsin_voice_end(tocsin_mixer *mixer, tocsin_voice *voice, int64_t frame);

tocsin_voice_path tocsin_voice_pick_path(const tocsin_mixer *mixer, const tocsin_voice *voice);
/* Adds frames that lie between two ticks to its buses. */
void tocsin_voice_render(tocsin_mixer *mixer, tocsin_voice *voice, int64_t first_frame, int64_t end_frame);
/* Adds what the last call of that has held back. The buses are not whole before. */
void tocsin_voice_render_held(tocsin_mixer *mixer);

/* What every block reads of it. */
static inline void tocsin_voice_prefetch(const tocsin_voice *voice) {
    tocsin_prefetch_all(voice, &voice->lanes[2]);
}

/* The gain at a point of a fade that keeps equal power. */
static inline float tocsin_power_fade(float part) {
    return part >= 1 ? 1 : sinf(part * TOCSIN_QUARTER_TURN);
}

static inline double tocsin_voice_position(const tocsin_voice *voice) {
    return (double)voice->position + voice->fraction * 0x1p-32;
}

/* A sound with a position is one point, so its channels become one signal; and a second while it is wide. */
static inline uint32_t tocsin_voice_signals(const tocsin_voice *voice) {
    return voice->start.panned ? 1U + voice->is_wide : voice->is_bed ? TOCSIN_BED_CHANNELS : voice->source->channels;
}

/* How many of them are its file's own channels; or 1 if the first stands for them all. */
static inline uint32_t tocsin_voice_own_signals(const tocsin_voice *voice) {
    return voice->start.panned || voice->is_bed ? 1 : voice->source->channels;
}

/* Such a route's gains include the voice's own, since it does not go through the lanes. */
static inline bool tocsin_route_is_centred(const tocsin_voice *voice, size_t route_index) {
    return voice->centred_routes >> route_index & 1;
}

/* A voice at the engine's own rate and on a whole frame is copied, not resampled. */
static inline bool tocsin_voice_is_copied(const tocsin_voice *voice) {
    return voice->step == 1ULL << 32 && !voice->fraction;
}

#endif
