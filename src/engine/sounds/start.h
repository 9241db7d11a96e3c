/* Starts a group: its limits, its start sound, and then each layer, as a file or as another group. */
#ifndef TOCSIN_ENGINE_SOUNDS_START_H
#define TOCSIN_ENGINE_SOUNDS_START_H

#include "engine/sounds/picks.h"

/* Starts a sound that has been made, or queues it, and settles. Returns why nothing of it will sound, and then it has
 * been freed; otherwise TOCSIN_REASON_NONE. */
tocsin_reason tocsin_sounds_start(tocsin_sounds *sounds, tocsin_sound_state *sound, const tocsin_start *start);

/* The same for a sound whose handle the game has yet to get. Returns that, or 0. */
tocsin_sound tocsin_sounds_begin(tocsin_sounds *sounds, tocsin_sound_state *sound, const tocsin_start *start);

/* The same for an ordinary play, at a frame or TOCSIN_NOW, which may be queued. */
tocsin_sound tocsin_sounds_play(tocsin_sounds *sounds, tocsin_sound_state *sound, int64_t frame, double offset_seconds);

/* Drops a sound that has been made, in place of starting it, and settles. Returns `reason`. */
tocsin_reason tocsin_sounds_refuse(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_reason reason);
/* The same with no event, for one whose handle the game never had. */
void tocsin_sounds_withdraw(tocsin_sounds *sounds, tocsin_sound_state *sound);

/* The rest leave the settling to the caller. */

/* Starts the group that a layer plays. Returns its instance, or NULL. */
tocsin_instance *tocsin_start_nested(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *parent,
                                     tocsin_planned_layer *layer, tocsin_start start);
void tocsin_start_layer(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                        tocsin_planned_layer *layer, const tocsin_start *start);
/* Starts the sound's start sound, and returns its first pick; or NULL. */
tocsin_pick *tocsin_start_intro(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                                const tocsin_start *start);
/* Starts the layers that waited to learn how long the start sound is. It waits for that if it must. */
void tocsin_start_deferred(tocsin_sounds *sounds, tocsin_sound_state *sound);
/* Starts the steady layers that a playing sound lacks. */
void tocsin_start_missing_layers(tocsin_sounds *sounds, tocsin_sound_state *sound, const tocsin_start *start,
                                 bool only_loops);
/* Starts the stop sounds that stops have called for. */
void tocsin_start_owed(tocsin_sounds *sounds);
/* Picks a stop sound that is still to come again, if the conditions now allow other files. */
void tocsin_start_again(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance);
/* Starts the queued sounds for which there is room. */
void tocsin_start_queued(tocsin_sounds *sounds);

/* What waits for the sound's start sound, made if need be. NULL if there is no memory. */
tocsin_deferred *tocsin_sound_defer(tocsin_sounds *sounds, tocsin_sound_state *sound);

#endif
