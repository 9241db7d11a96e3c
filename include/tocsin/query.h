/* Asking what plays, and reading back what the game has set. Any thread.
 *
 * A question changes nothing and reports nothing: about a stale handle or an unknown name it answers false or 0. It
 * sees every call so far, with no need of an update. Ramps and scheduled changes are as far on as at the last update,
 * or at any later play or control. */
#ifndef TOCSIN_QUERY_H
#define TOCSIN_QUERY_H

#include "tocsin/play.h"

TOCSIN_BEGIN_DECLS

typedef struct tocsin_reading {
    float value;  /* where its ramp has got to */
    float target; /* what was last set */
} tocsin_reading;

/* What the game has set on the target itself, and not the product with its emitter's and its buses'. */
typedef struct tocsin_target_status {
    tocsin_reading gain, pitch; /* a sound's begin as those of its play */
    bool paused;
    uint64_t reserved[4];
} tocsin_target_status;

/* A layer has its own gain, and its sound's pitch and pause. */
TOCSIN_API bool tocsin_get_target_status(const tocsin_engine *engine, tocsin_target target,
                                         tocsin_target_status *status);

/* The emitter's own value if it has one, and otherwise the global one, which a handle of 0 asks for. False for
 * `distance`, of which each sound has its own. A parameter with `level_of` gives, in both members, the level of what
 * is now leaving the speakers: that of the bus, or with per="emitter" that of the emitter's own sounds on it. */
TOCSIN_API bool tocsin_get_parameter(const tocsin_engine *engine, tocsin_emitter emitter, const char *name,
                                     tocsin_reading *value);

/* The weight of a snapshot that is off is 0. */
TOCSIN_API bool tocsin_get_snapshot(const tocsin_engine *engine, const char *name, tocsin_reading *weight);

/* These two write a text as snprintf would, and return its whole length. A key or a value that the game has written in
 * two ways, such as "Grass" and "grass", may come back in either. */

/* The value that a key has for the emitter's sounds: its own, or else the engine's, which a handle of 0 asks for. */
TOCSIN_API size_t tocsin_get_condition(const tocsin_engine *engine, tocsin_emitter emitter, const char *key,
                                       char *value, size_t value_bytes);

/* All that are set on the emitter itself, or with a handle of 0 on the engine, as tocsin_set_conditions takes them. The
 * engine's include the `language` that tocsin_set_language put first. */
TOCSIN_API size_t tocsin_get_conditions(const tocsin_engine *engine, tocsin_emitter emitter, char *text,
                                        size_t text_bytes);

typedef enum tocsin_play_state {
    TOCSIN_PLAY_QUEUED,   /* it waits for room in a limit or a channel */
    TOCSIN_PLAY_PENDING,  /* it waits for an update, its frame or its file */
    TOCSIN_PLAY_PLAYING,  /* it has begun */
    TOCSIN_PLAY_STOPPING, /* its stop has begun: it fades out, or plays its `stop_sound` */
} tocsin_play_state;

/* Its texts are never NULL, and last as long as the engine. */
typedef struct tocsin_sound_info {
    tocsin_sound sound;
    tocsin_emitter emitter; /* 0 for none; stale once that has been destroyed */
    const char *group;      /* as in its events */
    const char *bus;        /* the group's; a layer may play on another */
    uint64_t user_value;
    tocsin_play_state state;
    bool paused;              /* by its handle, its emitter or its bus */
    bool is_virtual;          /* it has files, and none of them is being mixed */
    bool is_endless;          /* as tocsin_stats counts them: it will not end unless the game acts */
    float gain, pitch;        /* the `target` of each in its tocsin_target_status */
    tocsin_position position; /* as tocsin_get_position gives it; otherwise 0, with a `file` of "" */
    uint64_t reserved[4];
} tocsin_sound_info;

/* Describes up to `capacity` sounds, the oldest first, and returns how many there are: those of an emitter, those with
 * something on or under a bus, or the one of a handle. tocsin_on_bus("master") gives them all. A sound leaves the list
 * when the mixer has done with it, which is up to the device's latency before its TOCSIN_EVENT_END. */
TOCSIN_API size_t tocsin_list_sounds(const tocsin_engine *engine, tocsin_target target, tocsin_sound_info *infos,
                                     size_t capacity);

TOCSIN_END_DECLS

#endif
