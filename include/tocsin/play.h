/* Playing sounds and controlling them. Any thread; everything takes effect at the next tocsin_update.
 *
 * `frame` is the exact frame at which a change begins, or TOCSIN_NOW. A ramp is linear. One of gain is never
 * shorter than 5 ms, except that a sound not yet heard takes a change with a ramp of 0 from its first sample. */
#ifndef TOCSIN_PLAY_H
#define TOCSIN_PLAY_H

#include "tocsin/engine.h"

TOCSIN_BEGIN_DECLS

/* Ids, so that a text is looked up once and not at each play. All zeroes is none. */
typedef struct tocsin_name_id {
    uint32_t id;
} tocsin_name_id;

typedef struct tocsin_conditions_id {
    uint32_t id;
} tocsin_conditions_id;

typedef struct tocsin_properties_id {
    uint32_t id;
} tocsin_properties_id;

/* An id stands for its text as long as the engine lives, through every load and reload, so it may be asked for before
 * the sounds are loaded. A mistake in the text is reported when it is played. An empty text gives all zeroes, and so
 * does a lack of memory. */
TOCSIN_API tocsin_name_id tocsin_find_name(tocsin_engine *engine, const char *name);
TOCSIN_API tocsin_conditions_id tocsin_find_conditions(tocsin_engine *engine, const char *conditions);
TOCSIN_API tocsin_properties_id tocsin_find_properties(tocsin_engine *engine, const char *properties);

typedef struct tocsin_play_desc {
    size_t struct_bytes;
    tocsin_emitter emitter;      /* the sound follows it */
    const tocsin_vec3 *position; /* without an emitter: a point in the world, where the sound stays */
    float gain, pitch;           /* multiply the group's; 1 */
    /* The frame of the first sample. If that has passed by the time the file is ready, the sound joins in phase.
     * With TOCSIN_NOW, the default, it starts from its head as soon as all its layers are ready. */
    int64_t frame;
    double offset_seconds;  /* where to begin, counted as tocsin_seek does: with no `delay`, and a fade of 5 ms */
    const char *conditions; /* for `when`, such as "civ=britons surface=grass"; over the emitter's and the engine's */
    const char *properties; /* override the group's, spelt as in the XML: "looping=yes bus=music", "class=narration" */
    /* Each stands in for the text above, where that is NULL. */
    tocsin_conditions_id conditions_id;
    tocsin_properties_id properties_id;
    uint64_t user_value; /* the game's own, which comes back in the sound's events; 0 */
    uint64_t reserved[6];
} tocsin_play_desc;

TOCSIN_API tocsin_play_desc tocsin_play_defaults(void);

/* Plays a group or a playlist, or an audio file of a source. `desc` may be NULL. A play that is refused returns a
 * handle of 0 and raises TOCSIN_EVENT_DROP; an unknown name is also reported, once. */
TOCSIN_API tocsin_sound tocsin_play(tocsin_engine *engine, const char *name, const tocsin_play_desc *desc);
/* The same, by an id from tocsin_find_name. */
TOCSIN_API tocsin_sound tocsin_play_id(tocsin_engine *engine, tocsin_name_id name, const tocsin_play_desc *desc);

/* Plays the group that an actor has for an action under the conditions. An action that it lacks is silent. */
TOCSIN_API tocsin_sound tocsin_play_action(tocsin_engine *engine, const char *actor, const char *action,
                                           const tocsin_play_desc *desc);

/* Sets conditions for every later play, and for the later picks of what is playing: `every` layers, a playlist's next
 * file and a `stop_sound`. Other conditions stay. An empty value, as in "season=", clears one. */
TOCSIN_API tocsin_result tocsin_set_conditions(tocsin_engine *engine, const char *conditions);

typedef enum tocsin_target_kind {
    TOCSIN_TARGET_SOUND,
    TOCSIN_TARGET_LAYER,
    TOCSIN_TARGET_EMITTER,
    TOCSIN_TARGET_BUS,
} tocsin_target_kind;

/* What a control acts on. An emitter or a bus keeps its gain, pitch and pause for the sounds that start later; a bus
 * includes those under it. Make one with the four functions below. */
typedef struct tocsin_target {
    tocsin_target_kind kind;
    uint64_t id;
    const char *name;
} tocsin_target;

TOCSIN_API tocsin_target tocsin_on_sound(tocsin_sound sound);

/* One named layer of a sound, such as a stem. Only its gain can be set, since it stays locked to the others. */
TOCSIN_API tocsin_target tocsin_on_layer(tocsin_sound sound, const char *layer);

TOCSIN_API tocsin_target tocsin_on_emitter(tocsin_emitter emitter);

TOCSIN_API tocsin_target tocsin_on_bus(const char *bus);

/* Each refuses an unknown bus or layer, and a value that is not finite or is out of range. */

/* With a fade of 0, each sound fades for its own `fade_out`. One that is paused by its handle has no `stop_sound`. */
TOCSIN_API tocsin_result tocsin_stop(tocsin_engine *engine, tocsin_target target, float fade_seconds, int64_t frame);
/* A pause also holds the wait of a play that is scheduled. One of the bus `sound` does not hold `interface`. */
TOCSIN_API tocsin_result tocsin_set_paused(tocsin_engine *engine, tocsin_target target, bool paused, int64_t frame);
/* A gain or a pitch that is moved a little at each frame, with no ramp, glides smoothly from one value to the next. On
 * a bus, a gain multiplies the level that the XML gives it. */
TOCSIN_API tocsin_result tocsin_set_gain(tocsin_engine *engine, tocsin_target target, float gain, float ramp_seconds,
                                         int64_t frame);
TOCSIN_API tocsin_result tocsin_set_pitch(tocsin_engine *engine, tocsin_target target, float pitch, float ramp_seconds,
                                          int64_t frame);
/* Moves to a time, counted through the group's `start_sound` and then from its file's trimmed start. Past the end a
 * loop wraps and any other sound ends. It calls off any seek that is scheduled for later. */
TOCSIN_API tocsin_result tocsin_seek(tocsin_engine *engine, tocsin_target target, double seconds, int64_t frame);

/* The gain for step 0 (silent) to 10 (full) of an options screen: 4 dB a step. Any thread. */
TOCSIN_API float tocsin_volume_step_gain(int step);

/* True from the play until its TOCSIN_EVENT_END, or until the last of its layers is dropped. */
TOCSIN_API bool tocsin_is_playing(const tocsin_engine *engine, tocsin_sound sound);

typedef struct tocsin_position {
    double frame;     /* in `file`, at its own rate */
    double seconds;   /* what tocsin_seek takes, so it counts the `start_sound` */
    int64_t pass;     /* of the loop, from 0 */
    const char *file; /* lasts as long as the engine */
} tocsin_position;

/* Where the sound's `start_sound`, and then its first layer, is now, as heard. False before it begins or once ended. */
TOCSIN_API bool tocsin_get_position(const tocsin_engine *engine, tocsin_sound sound, tocsin_position *position);

TOCSIN_END_DECLS

#endif
