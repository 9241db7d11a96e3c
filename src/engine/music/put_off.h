/* A request that needs a file's header which is still loading is put off until an update, so that the game never
 * waits. The game's side only. */
#ifndef TOCSIN_ENGINE_MUSIC_PUT_OFF_H
#define TOCSIN_ENGINE_MUSIC_PUT_OFF_H

#include "engine/music/tracks.h"

/* Adds a request to those that are put off, with a copy of `cue`. NULL if there is no memory. */
tocsin_music_request *tocsin_music_keep_request(tocsin_music *music, tocsin_music_request request, const char *cue);

/* A later change of music goes over those that were put off. */
void tocsin_put_off_call_off(tocsin_music *music);

tocsin_result tocsin_put_off(tocsin_music *music, tocsin_music_request request);

/* Runs the requests that were put off, in order, as far as they need not wait; or all of them, with `waits`. */
void tocsin_put_off_run(tocsin_music *music, bool waits);

#endif
