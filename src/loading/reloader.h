/* Live reload. A thread of its own watches the sources and reads them again; the game's thread makes these calls. */
#ifndef TOCSIN_LOADING_RELOADER_H
#define TOCSIN_LOADING_RELOADER_H

#include "tocsin/source.h"

typedef struct tocsin_reloader tocsin_reloader;

tocsin_result tocsin_reloader_start(const tocsin_context *context, bool has_thread, tocsin_bank *current,
                                    tocsin_reloader **started);
void tocsin_reloader_stop(tocsin_reloader *reloader);

/* Takes or refuses a source that has been read again. With no thread, it also does the watching. */
tocsin_bank *tocsin_reloader_poll(tocsin_reloader *reloader, const tocsin_context *context, tocsin_bank *current);

#endif
