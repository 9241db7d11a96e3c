/* Cooldowns, bursts, limits and channels. */
#ifndef TOCSIN_ENGINE_SOUNDS_LIMITS_H
#define TOCSIN_ENGINE_SOUNDS_LIMITS_H

#include "engine/sounds/state.h"

/* What an instance needs of the limits. */
typedef struct tocsin_limit_claim {
    tocsin_scope *scopes[TOCSIN_LIMIT_KINDS], *cooldown;
    tocsin_instance_extra *victims[TOCSIN_LIMIT_KINDS];
    tocsin_scope *queue; /* where it may wait, if it was refused */
} tocsin_limit_claim;

/* Says why an instance may not start, or TOCSIN_REASON_NONE. It changes nothing that a game could notice. */
tocsin_reason tocsin_limits_ask(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_instance *instance,
                                tocsin_limit_claim *claim);
/* Gives an instance that has started its slots, and stops those that it replaces. */
void tocsin_limits_take(tocsin_sounds *sounds, tocsin_instance *instance, const tocsin_limit_claim *claim);
/* Has a sound wait at a scope. False if that queue is full, or there is no memory. */
bool tocsin_limits_queue(tocsin_sounds *sounds, tocsin_sound_state *sound, tocsin_scope *scope, double offset_seconds);
/* Drops the sounds that have waited there for their `max_wait`. */
void tocsin_limits_drop_overdue(tocsin_sounds *sounds, const tocsin_scope *scope);

#endif
