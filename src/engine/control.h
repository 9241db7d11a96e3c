/* What the game does to sounds once they play. */
#ifndef TOCSIN_ENGINE_CONTROL_H
#define TOCSIN_ENGINE_CONTROL_H

#include "engine/sound.h"

/* A target, found. One of the first three is set. */
typedef struct tocsin_subject {
    tocsin_sound_state *sound;
    tocsin_emitter_state *emitter;
    tocsin_bus_state *bus;
    uint64_t layer_id; /* with a sound */
} tocsin_subject;

typedef enum tocsin_change_kind {
    TOCSIN_CHANGE_GAIN,
    TOCSIN_CHANGE_PITCH,
    TOCSIN_CHANGE_PAUSE,
    TOCSIN_CHANGE_STOP,
    TOCSIN_CHANGE_SEEK,
} tocsin_change_kind;

/* One that is scheduled goes to the mixer at once, and is kept until its frame for the tracks that come meanwhile. */
typedef struct tocsin_change {
    tocsin_change_kind kind;
    tocsin_subject subject;
    double value;
    int64_t frames, frame;
    tocsin_heap_node by_frame;
    tocsin_link of_subject;
} tocsin_change;

/* A stop. */
typedef struct tocsin_halt {
    int64_t frame;       /* no earlier than now */
    int64_t fade_frames; /* 0 for each track's own */
    tocsin_reason reason;
    const tocsin_part *part;     /* NULL for the whole sound */
    const tocsin_bus_state *bus; /* NULL for any */
    bool only_loops;
} tocsin_halt;

/* ---- targets.c ---- */

/* Reports a value that is outside its range, and returns TOCSIN_ERROR_ARGUMENT. */
tocsin_result tocsin_fail_number(tocsin_engine *engine, const char *what, double value, double least, double most);

static inline tocsin_result tocsin_check_number(tocsin_engine *engine, const char *what, double value, double least,
                                                double most) {
    return value >= least && value <= most ? TOCSIN_OK : tocsin_fail_number(engine, what, value, least, most);
}

/* As the calls of tocsin/play.h, for the engine's own use. */
tocsin_result tocsin_change_make(tocsin_engine *engine, tocsin_target target, tocsin_change_kind kind, double value,
                                 float ramp_seconds, int64_t frame);

/* ---- control.c ---- */

/* For a change that was given no ramp and no frame: the one that it needs, if the game is moving that gain or pitch a
 * little at each frame; otherwise 0. Ask once for each change. */
int64_t tocsin_change_glide_frames(tocsin_engine *engine, const tocsin_change *change);
/* False if there was no memory for some of it. */
bool tocsin_change_apply(tocsin_engine *engine, const tocsin_change *change);
/* Gives a voice that is about to start the controls that hold for it. */
void tocsin_track_take_controls(const tocsin_engine *engine, tocsin_track *track);
/* Stages the scheduled changes that concern a track that has just been sent. */
void tocsin_track_take_changes(tocsin_engine *engine, tocsin_track *track);
/* Tells the mixer of any change in why a track is silent. */
void tocsin_track_sync_silence(tocsin_engine *engine, tocsin_track *track);
/* The same for its pitch, after a change of whose pitch it follows. */
void tocsin_track_sync_pitch(tocsin_engine *engine, tocsin_track *track);
/* The product of the game's gains that the bounds apply to, at its greatest from now on. */
float tocsin_track_fader(const tocsin_engine *engine, const tocsin_track *track);
/* Keeps that in the track, and whether it will stay so. */
void tocsin_track_note_fader(const tocsin_engine *engine, tocsin_track *track);
/* The product of the game's pitches, now. */
double tocsin_track_tempo(const tocsin_engine *engine, const tocsin_track *track);
bool tocsin_sound_is_paused(const tocsin_sound_state *sound, const tocsin_bus_state *bus);

/* Takes the changes whose frames have come into the game's own state. */
void tocsin_changes_settle(tocsin_engine *engine);
/* Applies the stops that are scheduled for a new sound's emitter or buses. */
void tocsin_changes_meet(tocsin_engine *engine, tocsin_sound_state *sound);
void tocsin_change_free(tocsin_engine *engine, tocsin_change *change);
void tocsin_changes_forget_emitter(tocsin_engine *engine, const tocsin_emitter_state *emitter);

/* ---- stop.c ---- */

void tocsin_sound_stop(tocsin_engine *engine, tocsin_sound_state *sound, const tocsin_halt *halt);
void tocsin_track_stop(tocsin_engine *engine, tocsin_track *track, const tocsin_halt *halt);
/* Stages the stop that a track holds, or notes that it is owed. */
void tocsin_track_send_stop(tocsin_engine *engine, tocsin_track *track);
/* Begins the fade when `lead`'s own time is `seconds`. */
void tocsin_sound_stop_at(tocsin_engine *engine, tocsin_track *lead, double seconds, int64_t fade_frames);

/* ---- seek.c ---- */

/* `bus` may be NULL for any. False if there was no memory for some track. */
bool tocsin_sound_seek(tocsin_engine *engine, tocsin_sound_state *sound, const tocsin_bus_state *bus, double seconds,
                       int64_t frame);
/* Points what followed `track` at its heir. */
void tocsin_track_pass_followers(const tocsin_track *track, tocsin_track *heir);

#endif
