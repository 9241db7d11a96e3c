/* The one music track and the changes from it to the next; and stops that wait for a point of a sound.
 *
 * A change starts the new track first, and touches the old ones only once that has been admitted. So one that fails or
 * is refused changes nothing. One that needs a file's header which is still loading is put off until an update, so
 * that the game never waits. */
#ifndef TOCSIN_ENGINE_MUSIC_MUSIC_H
#define TOCSIN_ENGINE_MUSIC_MUSIC_H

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
} tocsin_track;

/* A change of music, or a stop at a point. It holds ids alone, so it can wait across a swap of the bank. */
typedef struct tocsin_music_request {
    tocsin_sound stopped;        /* the sound to stop; or 0 for a change of music... */
    tocsin_sound track, stinger; /* ...to these, which have been made and not started; each may be 0 */
    tocsin_when when;
    float fade_seconds, fade_in_seconds; /* of the old, and of the new */
    int64_t frame;                       /* if there is no point to wait for; or TOCSIN_NOW */
    double offset_seconds;
    float pickup_seconds; /* of what enters at the point */
    /* From a transition. */
    bool is_by_rule;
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

void tocsin_music_init(tocsin_music *music, tocsin_sounds *sounds);
void tocsin_music_free(tocsin_music *music);

/* As tocsin_play_music, for plays that have been checked. `track` and `stinger` may be NULL. */
tocsin_result tocsin_music_change(tocsin_music *music, const tocsin_sound_request *track,
                                  const tocsin_sound_request *stinger, const tocsin_music_desc *desc,
                                  tocsin_sound *handle);

/* The name of the stinger of such a change, which may be its transition's; or NULL. */
const char *tocsin_music_stinger(tocsin_music *music, const tocsin_sound_request *track, const tocsin_music_desc *desc);

/* As tocsin_get_beat, at a frame near the present. */
bool tocsin_music_get_beat(const tocsin_music *music, tocsin_sound sound, int64_t frame, tocsin_beat *beat);

/* As tocsin_stop_when, for numbers that have been checked. */
tocsin_result tocsin_music_stop_when(tocsin_music *music, tocsin_sound sound, tocsin_when when, float fade_seconds);

/* For a call that must know a sound's points now: starts whatever of it was put off, and waits for those headers. */
void tocsin_music_hurry(tocsin_music *music, tocsin_sound sound);

/* Adds a request to those that are put off, with a copy of `cue`. NULL if there is no memory. */
tocsin_music_request *tocsin_music_keep_request(tocsin_music *music, tocsin_music_request request, const char *cue);

/* Once an update, before the sounds': moves the tracks on, and does what was put off and now can be done. */
void tocsin_music_update(tocsin_music *music);

#endif
