/* What the music holds: its tracks, each of which waits, plays, leaves and is gone. The game's side only. */
#ifndef TOCSIN_ENGINE_MUSIC_TRACKS_H
#define TOCSIN_ENGINE_MUSIC_TRACKS_H

#include "bank/transitions.h"
#include "engine/music/bookmarks.h"
#include "engine/sounds/records.h"
#include "tocsin/music.h"

#define TOCSIN_LONGEST_LEAD_SECONDS 1e6F

typedef enum tocsin_track_phase {
    TOCSIN_TRACK_WAITING, /* for a point of the track before it; a later change calls it off */
    TOCSIN_TRACK_CURRENT, /* it plays, or will from a frame */
    TOCSIN_TRACK_LEAVING, /* it plays until a point or a frame, which a later change may bring forward */
    TOCSIN_TRACK_GONE,    /* it has ended or given way, and is no longer the music's concern */
} tocsin_track_phase;

typedef struct tocsin_track {
    tocsin_sound sound;
    tocsin_track_phase phase;
    bool is_stinger;
    bool is_outro; /* the segment that leads to silence, which is already the state */
} tocsin_track;

/* A change of music, or a stop at a point. It holds ids alone, so it can wait across a swap of the bank. */
typedef struct tocsin_music_request {
    tocsin_sound stopped;        /* the sound to stop; or 0 for a change of music... */
    tocsin_sound track, stinger; /* ...to these, which have been made and not started; each may be 0 */
    tocsin_when when;
    float fade_seconds, fade_in_seconds; /* of the old, and of the new */
    int64_t frame;                       /* if there is no point to wait for; or TOCSIN_NOW */
    double offset_seconds;
    float track_pickup_seconds, stinger_pickup_seconds;
    /* From a transition. */
    bool is_by_rule, is_outro;
    tocsin_fade_shape fade_shape;
    tocsin_music_start start;
    uint32_t via_id; /* the name of its segment, or 0 */
} tocsin_music_request;

typedef struct tocsin_music {
    tocsin_sounds *sounds;
    TOCSIN_ARRAY(tocsin_track) tracks;          /* the oldest first */
    TOCSIN_ARRAY(tocsin_music_request) put_off; /* in the order asked, each with its own copy of the cue's name */
    tocsin_bookmarks bookmarks;
    tocsin_sound previous; /* the last track to have gone, which may be heard for a moment more */
} tocsin_music;

static inline tocsin_sound_state *tocsin_music_find(const tocsin_music *music, tocsin_sound sound) {
    return tocsin_sounds_find_live(music->sounds, sound.id);
}

void tocsin_track_set_phase(tocsin_track *track, tocsin_track_phase phase);

/* Whether it has a point to stop at, which is more than so far off. */
bool tocsin_tracks_is_before_point(const tocsin_music *music, const tocsin_sound_state *sound, int64_t frames);

/* Brings the phases up to what the mixer has done, the newest track first. */
void tocsin_tracks_advance(tocsin_music *music);

/* The sound whose points a change goes by, or 0. */
tocsin_sound tocsin_tracks_present(const tocsin_music *music);

/* `kind` gives only what it is. Room has been reserved. */
void tocsin_tracks_add(tocsin_music *music, tocsin_sound_state *sound, tocsin_track kind);

/* The tracks that wait are about to be called off, so they take no room in the new one's limits. */
void tocsin_tracks_set_waiting_yielding(const tocsin_music *music, bool is_yielding);

void tocsin_tracks_call_off_waiting(tocsin_music *music);

/* Makes room for the tracks of one more request. False if there is no memory. */
bool tocsin_tracks_reserve(tocsin_music *music);

#endif
