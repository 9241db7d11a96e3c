/* Reads files' headers for the calls that ask about sizes. Any thread; the caller need not hold the engine's lock. */
#ifndef TOCSIN_ENGINE_API_HEADERS_H
#define TOCSIN_ENGINE_API_HEADERS_H

#include "codec/header.h"
#include "tocsin/engine.h"

/* From the cache; or else from the file, without the lock, and then the cache has it. A file's fault is reported once.
 */
tocsin_result tocsin_find_header(const tocsin_engine *engine, const tocsin_file *file, tocsin_header *header);

#endif
