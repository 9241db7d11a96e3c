/* Music, exact to the sample. Any thread.
 *
 * These calls need the cues, the length and the loop of the music that they refer to, whose file may still be loading.
 * tocsin_mix_in then waits for that music's header, but never behind other files. The other two never wait for the
 * loader: they succeed, and a later tocsin_update carries them out, or reports a mistake in their `when` and drops the
 * new track. With `threads` off, each call reads the header itself. */
#ifndef TOCSIN_MUSIC_H
#define TOCSIN_MUSIC_H

#include "tocsin/play.h"

TOCSIN_BEGIN_DECLS

/* The points of a piece of music at which something may happen. Beats and bars need its `tempo`. */
typedef enum tocsin_sync {
    TOCSIN_SYNC_NOW,
    TOCSIN_SYNC_BEAT,
    TOCSIN_SYNC_BAR,
    TOCSIN_SYNC_CUE,
    TOCSIN_SYNC_END,  /* the exit of the file, or of this pass of the loop */
    TOCSIN_SYNC_AUTO, /* for a change of music, as its <transition> says; and otherwise now */
} tocsin_sync;

/* A place in a piece of music. It means the same on every machine that plays the same file. */
typedef struct tocsin_place {
    double frame;    /* in the music's file */
    int64_t pass;    /* of its loop, from 0; in a playlist, counted on through its tracks */
    uint32_t cue_id; /* when the place is a cue */
} tocsin_place;

/* Which point to wait for: the first of its kind at or after now plus the lead time, wrapping through the loop. */
typedef struct tocsin_when {
    tocsin_sync sync;
    const char *cue;    /* with TOCSIN_SYNC_CUE: only the cue of this id or label */
    float lead_seconds; /* leaves time to load, and to tell remote players */
} tocsin_when;

typedef struct tocsin_mix_in_desc {
    size_t struct_bytes;
    tocsin_play_desc play; /* its pitch, frame and offset are not used: the music decides them */
    tocsin_when when;      /* the next cue, with a lead of 1 s */
    /* Instead of `when`: the place that another player's call returned. If it has passed, the sound joins in phase. */
    const tocsin_place *place;
    uint64_t reserved[4];
} tocsin_mix_in_desc;

TOCSIN_API tocsin_mix_in_desc tocsin_mix_in_defaults(void);

/* Starts a group or file at a point of `music`, and keeps it locked there through loops, pauses, seeks and changes of
 * pitch. If the group's files name cues, only those cues count, and the cue picks the file. Stopping `*sound` before it
 * begins cancels it; stopping the music stops it too. `desc`, `sound` and `place` may be NULL. A cue that the music
 * lacks gives TOCSIN_ERROR_NOT_FOUND, and a diagnostic that lists those it has; so does music with no such point left,
 * and a `place` at a cue that none of those files names. If a limit refuses the play, or the music is over, the result
 * is TOCSIN_OK and `*sound` is 0. */
TOCSIN_API tocsin_result tocsin_mix_in(tocsin_engine *engine, const char *name, tocsin_sound music,
                                       const tocsin_mix_in_desc *desc, tocsin_sound *sound, tocsin_place *place);

/* Begins to fade a sound out at a point of its own, its `every` layers too. With a fade of 0 and no `fade_out`, it
 * fades over the 5 ms before the point, and is silent from there on. */
TOCSIN_API tocsin_result tocsin_stop_when(tocsin_engine *engine, tocsin_sound sound, tocsin_when when,
                                          float fade_seconds);

typedef struct tocsin_music_desc {
    size_t struct_bytes;
    tocsin_play_desc play;
    tocsin_when when;        /* the point of the old track at which to change; TOCSIN_SYNC_AUTO */
    float crossfade_seconds; /* from that point; 0, which ends the old track as tocsin_stop_when does */
    const char *stinger;     /* a group or file that sounds at that point */
    uint64_t reserved[4];
} tocsin_music_desc;

TOCSIN_API tocsin_music_desc tocsin_music_defaults(void);

/* Changes the one music track to a group, playlist or file, which plays on the `music` bus unless its own bus is under
 * that. A NULL `name` changes to silence. It replaces a change that is still waiting; but if the call fails, or a limit
 * refuses the play, nothing changes. `desc` and `sound` may be NULL.
 *
 * The change follows the most specific <transition>, unless `desc` gives a `sync`, a crossfade or a later frame. Where
 * transitions lead to or from the music, to ask again for what is already playing or coming only gives its handle;
 * and in a bank with transitions, to ask again for silence changes nothing. */
TOCSIN_API tocsin_result tocsin_play_music(tocsin_engine *engine, const char *name, const tocsin_music_desc *desc,
                                           tocsin_sound *sound);

/* Where music is in its bars. */
typedef struct tocsin_beat {
    uint32_t bar, beat; /* each from 1: of the file, and of that bar */
    uint32_t beats_per_bar;
    float fraction;  /* of the way to the next beat: from 0, and under 1 */
    float tempo_bpm; /* as written, before any pitch */
    int64_t pass;    /* as in a place */
    tocsin_sound sound;
    uint64_t reserved[4];
} tocsin_beat;

/* The bar and beat that are being heard, of a sound; or with a handle of 0, of the music track, through its changes.
 * False if it has no tempo, or is before its entry or past its exit. It never waits. */
TOCSIN_API bool tocsin_get_beat(const tocsin_engine *engine, tocsin_sound sound, tocsin_beat *beat);

TOCSIN_END_DECLS

#endif
