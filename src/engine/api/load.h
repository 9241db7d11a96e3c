/* The engine's side of loading. The rest is in tocsin/load.h. */
#ifndef TOCSIN_ENGINE_API_LOAD_H
#define TOCSIN_ENGINE_API_LOAD_H

#include "tocsin/engine.h"

/* Swaps in a bank that has been made in the background. It comes before a recording notes the update. */
void tocsin_load_update(tocsin_engine *engine);

#endif
