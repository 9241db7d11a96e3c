/* Carries playing sounds over to a new bank. */
#ifndef TOCSIN_ENGINE_REBIND_H
#define TOCSIN_ENGINE_REBIND_H

#include "engine/sound.h"

/* Each takes the engine's binding. One that cannot keeps its old one, and fades out. */
void tocsin_sounds_rebind(tocsin_engine *engine);

/* Moves one sound, with these as its call's properties, or none for NULL. The caller then settles. */
void tocsin_sound_rebind(tocsin_engine *engine, tocsin_sound_state *sound, const char *properties);

#endif
