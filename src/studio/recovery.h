/* A copy of the unsaved edits, which outlasts the studio however that ends.
 *
 * Each studio that has edits keeps one file of them in the user's state folder, far from the sources and their version
 * control, and holds a lock beside it. A file whose lock is free was left behind, and the next studio on those sources
 * offers it back. The server's threads, under the editor's lock. */
#ifndef TOCSIN_STUDIO_RECOVERY_H
#define TOCSIN_STUDIO_RECOVERY_H

#include "files/lock.h"
#include "studio/editor.h"

typedef struct tocsin_recovery_file {
    char path[TOCSIN_PATH_BYTES];
    tocsin_file_lock lock;
} tocsin_recovery_file;

/* All zeroes is an empty one. */
typedef struct tocsin_recovery {
    tocsin_recovery_file own;
    char *written;          /* the text of `own`, or NULL */
    tocsin_failure failure; /* why the edits have no copy, if they have none */

    tocsin_recovery_file left;         /* by another studio, while it is on offer */
    TOCSIN_ARRAY(tocsin_edit) offered; /* from `left`, with their texts in the editor's arena */
    uint32_t sources_revision;         /* that an offer was last looked for */
} tocsin_recovery;

/* Brings the copy up to date, or removes it if there are no edits. */
void tocsin_recovery_write(tocsin_studio *studio);
/* Looks for edits to offer, if the sources are new to it. */
void tocsin_recovery_look(tocsin_studio *studio, const tocsin_bank *bank);
/* Lets go of the files, and leaves them for the next studio. Any one thread, once the server has stopped. */
void tocsin_recovery_close(tocsin_recovery *recovery);

#endif
