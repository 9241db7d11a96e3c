/* Live reload. A thread of its own watches the sources and reads them again; the game's thread swaps the bank. */
#ifndef TOCSIN_ENGINE_RELOAD_H
#define TOCSIN_ENGINE_RELOAD_H

#include "tocsin/engine.h"

typedef struct tocsin_reloader tocsin_reloader;

/* Takes or refuses a source that has been read again. With no threads, it also does the watching. */
void tocsin_reloader_update(tocsin_engine *engine);

#endif
