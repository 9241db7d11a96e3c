/* Conditions are held as hashes. This keeps the text of each key and value that the game has set on the engine or on an
 * emitter, so that they can be read back. For whoever holds the engine's lock. */
#ifndef TOCSIN_ENGINE_API_SPELLINGS_H
#define TOCSIN_ENGINE_API_SPELLINGS_H

#include "engine/common/archive.h"
#include "tocsin/engine.h"

/* All zeroes is an empty one. */
typedef struct tocsin_spellings {
    size_t sweep_count; /* when there are this many more than a few, those that are no longer set are freed */
} tocsin_spellings;

/* False if there is no memory. Of two spellings of one name, the first is kept. */
bool tocsin_spellings_add(tocsin_engine *engine, const char *text, size_t length);

/* Each adds what a call is about to set. They leave a mistake in the text for that call to report, and themselves
 * report only a lack of memory. */
tocsin_result tocsin_spellings_add_conditions(tocsin_engine *engine, const char *conditions);
tocsin_result tocsin_spellings_add_language(tocsin_engine *engine, const char *languages);

/* In a saved state. Those that are read are added. */
void tocsin_spellings_transfer(tocsin_archive *archive, tocsin_engine *engine);

void tocsin_spellings_free(tocsin_engine *engine);

#endif
