/* Carries playing sounds over to a new bank. */
#ifndef TOCSIN_ENGINE_REBIND_H
#define TOCSIN_ENGINE_REBIND_H

#include "engine/engine.h"

/* Each takes the engine's binding. One that cannot keeps its old one, and fades out. */
void tocsin_sounds_rebind(tocsin_engine *engine);

#endif
