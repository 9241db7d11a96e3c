/* Writing an engine's calls as a scene. */
#ifndef TOCSIN_SCENE_RECORD_H
#define TOCSIN_SCENE_RECORD_H

#include "base/array.h"
#include "files/host.h"
#include "tocsin/engine.h"

#include <stdarg.h>

/* Lines that are not yet in the file. */
typedef struct tocsin_script {
    const tocsin_engine *engine;
    TOCSIN_ARRAY(char) text;
    bool failed;                    /* the allocator refused */
    char folder[TOCSIN_PATH_BYTES]; /* of the scene, as a real path */
} tocsin_script;

void tocsin_script_print(tocsin_script *script, const char *format, ...) TOCSIN_PRINTF(2);

/* Adds a call as engine/journal.h describes it. False if a scene cannot say it, because it has a stale handle or a
 * value that the engine refuses too; what was added is then of use only as a comment. */
bool tocsin_script_spell(tocsin_script *script, const char *form, va_list values);

#endif
