/* The calls on the one music track, and stops that wait for a point of a sound. The game's side only. */
#ifndef TOCSIN_ENGINE_MUSIC_MUSIC_H
#define TOCSIN_ENGINE_MUSIC_MUSIC_H

#include "engine/music/states.h"

void tocsin_music_init(tocsin_music *music, tocsin_sounds *sounds);
void tocsin_music_free(tocsin_music *music);

/* What a change plays, checked. Each may be NULL, and there is an outro only with no track. */
typedef struct tocsin_music_plays {
    const tocsin_sound_request *track, *outro, *stinger;
} tocsin_music_plays;

/* As tocsin_play_music. */
tocsin_result tocsin_music_change(tocsin_music *music, tocsin_music_plays plays, const tocsin_music_desc *desc,
                                  tocsin_sound *handle);

/* As tocsin_get_beat, at a frame near the present. */
bool tocsin_music_get_beat(const tocsin_music *music, tocsin_sound sound, int64_t frame, tocsin_beat *beat);

/* As tocsin_stop_when, for numbers that have been checked. */
tocsin_result tocsin_music_stop_when(tocsin_music *music, tocsin_sound sound, tocsin_when when, float fade_seconds);

/* For a call that must know a sound's points now: starts whatever of it was put off, and waits for those headers. */
void tocsin_music_hurry(tocsin_music *music, tocsin_sound sound);

/* Once an update, before the sounds': moves the tracks on, and does what was put off and now can be done. */
void tocsin_music_update(tocsin_music *music);

#endif
