/* Carries out one request: finds where the old music gives way, and starts the new there. The game's side only.
 *
 * A change starts the new track first, and touches the old ones only once that has been admitted. So one that fails or
 * is refused changes nothing. */
#ifndef TOCSIN_ENGINE_MUSIC_CHANGE_H
#define TOCSIN_ENGINE_MUSIC_CHANGE_H

#include "engine/music/points.h"
#include "engine/music/tracks.h"

/* Where one sound gives way: at a point of its file, or else at a frame. */
typedef struct tocsin_parting {
    tocsin_point point; /* its `lead` is NULL for none */
    int64_t frame;      /* or TOCSIN_NOW */
    bool is_on_grid;    /* that frame is a point of a sound that has only layers with `every` */
} tocsin_parting;

/* Sets the request's pickups. `track` and `stinger` may be NULL. */
void tocsin_change_find_pickups(const tocsin_music *music, tocsin_music_request *request,
                                const tocsin_sound_request *track, const tocsin_sound_request *stinger);

/* `sound` may be NULL. */
tocsin_result tocsin_change_find_parting(const tocsin_sounds *sounds, const tocsin_sound_state *sound,
                                         const tocsin_music_request *request, tocsin_parting *at);

/* Drops what a request has made and not started. A track's drop stands for its stinger's too. */
void tocsin_change_abandon(const tocsin_music *music, const tocsin_music_request *request, tocsin_reason reason);

/* The sound that is to give way, or NULL. */
tocsin_sound_state *tocsin_change_subject(const tocsin_music *music, const tocsin_music_request *request);

/* Whether its point lies in a file whose header is still loading. */
bool tocsin_change_must_wait(const tocsin_music *music, const tocsin_music_request *request);

void tocsin_change_run(tocsin_music *music, const tocsin_music_request *request, const tocsin_parting *at);

/* Starts a sound, which may be NULL, whose start was waiting for a header. */
void tocsin_change_hurry_start(tocsin_sounds *sounds, tocsin_sound_state *sound);

#endif
