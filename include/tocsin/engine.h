/* The engine: its life, its clock, and what it tells the game.
 *
 * Any thread may make any call that takes an engine, unless a function says otherwise. Calls take turns, and those of
 * one thread keep their order. docs/threads.md has the details.
 * Time is a count of frames at the engine's rate. Handles that are stale, all zeroes or of another kind are harmless.
 */
#ifndef TOCSIN_ENGINE_H
#define TOCSIN_ENGINE_H

#include "tocsin/base.h"

TOCSIN_BEGIN_DECLS

typedef struct tocsin_engine tocsin_engine;

/* One play of a group, with all its layers. */
typedef struct tocsin_sound {
    uint64_t id;
} tocsin_sound;

/* A thing in the world that sounds come from. */
typedef struct tocsin_emitter {
    uint64_t id;
} tocsin_emitter;

/* In place of a frame: as soon as possible. */
#define TOCSIN_NOW (-1)

typedef enum tocsin_output {
    TOCSIN_OUTPUT_STEREO,
    TOCSIN_OUTPUT_MONO,
    TOCSIN_OUTPUT_5_1,        /* front left, front right, centre, LFE, surround left, surround right */
    TOCSIN_OUTPUT_7_1,        /* front left, front right, centre, LFE, back left, back right, side left, side right */
    TOCSIN_OUTPUT_HEADPHONES, /* left and right, through an HRTF */
} tocsin_output;

typedef struct tocsin_engine_desc {
    size_t struct_bytes;
    tocsin_context context;
    uint32_t rate_hz;     /* 8,000 to 192,000; 48,000 */
    tocsin_output output; /* stereo */
    uint32_t voices;      /* how many are really mixed at once; 256 */
    uint32_t streams;     /* how many streams keep their file open; further ones open it for each refill; 64 */
    size_t cache_bytes;   /* decoded clips that nothing plays are dropped past this; 256 MB */
    uint64_t seed;        /* of every random choice; 1 */
    /* True by default: a loader thread reads files, and while nothing renders, time passes by the wall clock, though by
     * at most 3 s in one update.
     * False: no thread starts, tocsin_update reads the files, and only tocsin_render moves time. That is how to render
     * offline: update at least twice for each second rendered, since streams are decoded a second ahead. */
    bool threads;
    /* Masks off CPU features, to try a slower path: "plain", "sse2", "avx2" or "neon". NULL picks the best. */
    const char *kernels;
    bool follow_links; /* for every tocsin_load, as in tocsin_source_desc; false */
    /* The game's plug-ins, as tocsin/effect.h describes them; none. The list is read only by tocsin_create. */
    const struct tocsin_effect_type *const *effect_types;
    uint64_t effect_type_count;
    uint64_t reserved[6];
} tocsin_engine_desc;

TOCSIN_API tocsin_engine_desc tocsin_engine_defaults(void);

/* A NULL `desc` means the defaults. Any thread. */
TOCSIN_API tocsin_result tocsin_create(const tocsin_engine_desc *desc, tocsin_engine **engine);

/* No other thread may be calling the engine, and that includes tocsin_render: close the device first. Takes NULL. */
TOCSIN_API void tocsin_destroy(tocsin_engine *engine);

/* What the engine was made with. Any thread. */
TOCSIN_API const tocsin_engine_desc *tocsin_get_desc(const tocsin_engine *engine);

/* Samples in each frame that tocsin_render writes. Any thread. */
TOCSIN_API uint32_t tocsin_get_channels(const tocsin_engine *engine);

/* Keeps other threads' calls out until the matching unlock, so that several calls reach the mixer in one batch, or so
 * that what a call points to can be read. No call needs it. It nests, and does not hold up tocsin_render. An unlock by
 * a thread that has not locked is refused. */
TOCSIN_API void tocsin_lock_engine(const tocsin_engine *engine);
TOCSIN_API tocsin_result tocsin_unlock_engine(const tocsin_engine *engine);

/* Hands all that was asked since the last update to the mixer, as one batch, and collects events. Once a frame, on any
 * thread. */
TOCSIN_API void tocsin_update(tocsin_engine *engine);

/* Mixes the next `frames` frames into `out`, interleaved and within -1 to 1. It never locks, allocates or reads a
 * file, and the samples do not depend on how the frames are cut into calls. Any one thread at a time. */
TOCSIN_API void tocsin_render(tocsin_engine *engine, float *out, size_t frames);

/* Says how many rendered frames wait in the device before they are heard, so that events and positions allow for
 * them. It also says that renders keep real time, so that glides can go by the wall clock. The device library calls it.
 * Any thread. */
TOCSIN_API void tocsin_set_latency(tocsin_engine *engine, uint32_t latency_frames);

/* For a game that goes to the background. Everything fades out in 5 ms, the bus `interface` too, and then the engine's
 * clock stands still: sounds, fades, echoes, cooldowns and all that is scheduled hold their places. Renders give
 * silence, and a tocsin_device lets its output go. No pause of the game's own is touched. Other calls may still be
 * made, and are heard after the resume; but a play of a one-shot is dropped as TOCSIN_REASON_EXPIRED, unless it is
 * music or narration. Neither call waits or needs an update, and they do not nest. A recording leaves the suspension
 * out. */
TOCSIN_API void tocsin_suspend(tocsin_engine *engine);
/* Fades in again, over 5 ms. */
TOCSIN_API void tocsin_resume(tocsin_engine *engine);

typedef struct tocsin_clock {
    int64_t heard_frame;    /* is leaving the speakers */
    int64_t rendered_frame; /* is the next that tocsin_render writes */
    /* The first frame that a call can still affect: 0 until the first render, then `lookahead_frames` past
     * `rendered_frame`. While a device renders it moves on, so schedule a few buffers beyond it. */
    int64_t earliest_frame;
    uint32_t lookahead_frames; /* the limiter's; fixed */
    bool wall_clock;           /* nothing is rendering, so time passes by the wall clock */
    bool suspended;            /* between tocsin_suspend and tocsin_resume */
    bool faded_out;            /* and its fade has been rendered, so a game may stop its own audio callback */
    uint32_t suspensions;      /* how many there have been */
    uint64_t reserved[2];
} tocsin_clock;

/* Any thread. */
TOCSIN_API tocsin_clock tocsin_get_clock(const tocsin_engine *engine);

typedef enum tocsin_event_kind {
    TOCSIN_EVENT_START,   /* a file began: `file`, and the drawn `gain` and `pitch` */
    TOCSIN_EVENT_END,     /* the sound's last frame has been heard and its handle is stale; `reason` if cut short */
    TOCSIN_EVENT_DROP,    /* a play, or one layer of it, never sounded: `reason` */
    TOCSIN_EVENT_LATE,    /* a scheduled file joined in phase, `frames` after its time */
    TOCSIN_EVENT_CUE,     /* `cue_id`, its label in `text`, and `pass` */
    TOCSIN_EVENT_LOOP,    /* pass number `pass` of the loop began; the first is 0 and raises none */
    TOCSIN_EVENT_STARVED, /* a stream ran dry, and is silent until it catches up */
    TOCSIN_EVENT_VIRTUAL, /* a file keeps its place in time but is no longer mixed: `reason` */
    TOCSIN_EVENT_REAL,    /* and is mixed again */
    TOCSIN_EVENT_SHAKE,   /* a sound began to shake the view: its scale in `gain`, for `frames` */
    TOCSIN_EVENT_CAPTION, /* `text` by `speaker`, to show for `frames`; from `direction` */
    TOCSIN_EVENT_BEAT,    /* of music that has a tempo: `bar`, `beat` and `pass` */
    TOCSIN_EVENT_BAR,     /* the same, just before the event of a bar's first beat */
} tocsin_event_kind;

typedef enum tocsin_reason {
    TOCSIN_REASON_NONE,
    TOCSIN_REASON_UNKNOWN,   /* no group, file, actor or action has that name */
    TOCSIN_REASON_NO_FILE,   /* no file is there for these conditions */
    TOCSIN_REASON_LOAD,      /* the file could not be read */
    TOCSIN_REASON_COOLDOWN,  /* the group played too recently */
    TOCSIN_REASON_LIMIT,     /* the group has all the instances that it may */
    TOCSIN_REASON_BURST,     /* the group has just started as often as it may, and louder */
    TOCSIN_REASON_CHANNEL,   /* the channel is full */
    TOCSIN_REASON_OVERLAP,   /* the file is already audible */
    TOCSIN_REASON_BUDGET,    /* every voice is taken by a greater sound */
    TOCSIN_REASON_INAUDIBLE, /* it is out of earshot */
    TOCSIN_REASON_EXPIRED,   /* it was over where it was to join, passed `max_wait`, or played in a suspension */
    TOCSIN_REASON_STOPPED,   /* the game stopped it */
    TOCSIN_REASON_UNLOADED,  /* its source was unloaded */
    TOCSIN_REASON_MEMORY,    /* the allocator refused, or the engine is at its limit of sounds */
    TOCSIN_REASON_EMITTER,   /* its emitter has been destroyed */
    TOCSIN_REASON_INVALID,   /* the call has a mistake in its properties, its conditions or a number */
} tocsin_reason;

typedef struct tocsin_event {
    tocsin_event_kind kind;
    tocsin_reason reason;
    int64_t frame;
    tocsin_sound sound;
    tocsin_emitter emitter;
    const char *group; /* never NULL */
    const char *file;  /* these three are "" where they do not apply */
    const char *text, *speaker;
    tocsin_vec3 direction; /* from the listener, in its space and of length 1; all 0 for a sound with no position */
    float gain, pitch;
    uint32_t cue_id;
    int64_t pass;
    int64_t frames;
    uint64_t user_value, emitter_user_value; /* what the game attached to the sound and to its emitter; 0 for none */
    uint32_t bar, beat;                      /* each from 1: of the file, and of that bar */
    uint64_t reserved[1];
} tocsin_event;

/* What the last tocsin_update collected, in order of frame. An event waits until its frame has been heard, and none
 * of a sound follows its end. The array and its strings last until the next update, whatever other threads call
 * meanwhile. So read them on the thread that updates, or under tocsin_lock_engine. */
TOCSIN_API const tocsin_event *tocsin_get_events(const tocsin_engine *engine, size_t *count);

/* One lower-case word each, such as "start" and "cooldown". Any thread. */
TOCSIN_API const char *tocsin_event_name(tocsin_event_kind kind);
TOCSIN_API const char *tocsin_reason_name(tocsin_reason reason);

typedef struct tocsin_stats {
    uint32_t sounds;         /* live handles: playing, paused, scheduled or queued; not a room's ambience */
    uint32_t endless_sounds; /* those that will not end unless the game acts: loops, paused sounds, pushed streams */
    uint32_t real_voices;    /* mixed, and counted in the budget */
    uint32_t virtual_voices;
    uint32_t streams; /* files that are being decoded as they play, which those of virtual voices are not */
    uint32_t clips;   /* decoded files in the cache */
    uint32_t loading; /* files that are waiting for the loader */
    size_t clip_bytes;
    bool has_tail;       /* a reverb or a delay is still sounding */
    const char *kernels; /* as in the description */
    uint64_t reserved[8];
} tocsin_stats;

/* As of the last update. It walks the live sounds. */
TOCSIN_API tocsin_stats tocsin_get_stats(const tocsin_engine *engine);

TOCSIN_END_DECLS

#endif
