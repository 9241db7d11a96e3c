/* Makes a type of effect, with no settings, from the callbacks of tocsin_set_own_effect. The game's thread. */
#ifndef TOCSIN_EFFECTS_CALLBACKS_H
#define TOCSIN_EFFECTS_CALLBACKS_H

#include "effects/type.h"
#include "tocsin/mix.h"

/* Copies the callbacks. NULL if there is no memory. */
tocsin_effect_type *tocsin_callback_type_create(const tocsin_context *context,
                                                const tocsin_effect_callbacks *callbacks);

/* Calls the game's `release`, if `releases`. No effect of the type may run again. `type` may be NULL. */
void tocsin_callback_type_destroy(const tocsin_context *context, tocsin_effect_type *type, bool releases);

#endif
