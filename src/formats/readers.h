/* Readers fill a source through bank/definitions.h. Each has a subfolder NAME of its own, with a CMakeLists.txt that
 * calls `tocsin_add_folder(tocsin)`, and defines `const tocsin_format tocsin_NAME_format`; the build makes the table
 * from the names of the subfolders, so NAME must be fit for a C identifier.
 *
 * Every reader is offered every source, and tells from the files whether any of it is its own. So it must be quick and
 * silent when none is; and when some is, but this build lacks a library, it reports that. All `mount` steps run first,
 * then all `read` steps, our own XML's last.
 *
 *     const tocsin_location where = tocsin_source_locate(source, file);
 *     tocsin_node *group = tocsin_source_define(source, TOCSIN_ELEMENT_GROUP, "door", where);
 *     tocsin_node_set(source, group, TOCSIN_KEY_CLASS, "human", TOCSIN_NOWHERE);
 *     tocsin_node_set_range(source, group, TOCSIN_KEY_PITCH, 0.9F, 1.1F, TOCSIN_NOWHERE);
 *     tocsin_node *choice = tocsin_node_add(source, group, TOCSIN_ELEMENT_FILE, "doors/open.wav", TOCSIN_NOWHERE);
 *     tocsin_node_set_number(source, choice, TOCSIN_KEY_OPTIONAL, true, TOCSIN_NOWHERE);
 *
 * A game's defaults belong in a class that its reader defines, so that `explain` shows them and a mod can replace them.
 */
#ifndef TOCSIN_FORMATS_READERS_H
#define TOCSIN_FORMATS_READERS_H

#include "bank/definitions.h"

typedef struct tocsin_format {
    /* Adds the archives that the source holds, with tocsin_source_add_archive. May be NULL. */
    void (*mount)(tocsin_source *source);
    /* Adds the definitions. */
    void (*read)(tocsin_source *source);
} tocsin_format;

#endif
