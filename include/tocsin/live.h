/* Changing what is playing: its properties, loops that the game names at each frame, and the game's own values. Any
 * thread; everything takes effect at the next tocsin_update. */
#ifndef TOCSIN_LIVE_H
#define TOCSIN_LIVE_H

#include "tocsin/play.h"

TOCSIN_BEGIN_DECLS

/* Changes properties, spelt as in a play: "looping=no", "pan=-0.5 low_pass=800", "bus=music". They go over those that
 * the play and earlier changes gave, and the sound goes on from where it is, with no click. It may be called at each
 * frame, and then the values glide.
 *
 * An emitter or a bus stands for the sounds that it has now, and keeps nothing for later ones. A layer is refused, and
 * so is a text with a mistake: both give TOCSIN_ERROR_ARGUMENT. */
TOCSIN_API tocsin_result tocsin_set_properties(tocsin_engine *engine, tocsin_target target, const char *properties);

/* Plays `name` as a loop for as long as the game goes on making this call. It stops, as by tocsin_stop, at the first
 * tocsin_update that has had no such call since the one before, and is `grace_seconds` or more after the last.
 *
 * A call with the same name, `emitter` and `user_value` continues the same sound and returns the same handle. The sound
 * follows any change in the description's `position`, `gain`, `pitch`, conditions and properties; `frame` and
 * `offset_seconds` count only at its start. At a limit it replaces only a sound of lower priority. `desc` may be NULL.
 * A refusal is as for tocsin_play. */
TOCSIN_API tocsin_sound tocsin_keep_playing(tocsin_engine *engine, const char *name, const tocsin_play_desc *desc,
                                            float grace_seconds);

/* Attaches a value of the game's own, such as an entity's number or address, to a sound or an emitter. Events carry it,
 * and none that is delivered later carries a value that it has replaced. A layer or a bus is refused with
 * TOCSIN_ERROR_ARGUMENT. */
TOCSIN_API tocsin_result tocsin_set_user_value(tocsin_engine *engine, tocsin_target target, uint64_t value);
/* 0 if it has none, for a stale handle, and for a layer or a bus. */
TOCSIN_API uint64_t tocsin_get_user_value(const tocsin_engine *engine, tocsin_target target);

TOCSIN_END_DECLS

#endif
