/* What the parts of the reader share while they define one game's sounds. */
#ifndef TOCSIN_FORMATS_GENIE_INSTALL_H
#define TOCSIN_FORMATS_GENIE_INSTALL_H

#include "bank/definitions.h"
#include "formats/genie/dat.h"

typedef struct tocsin_genie_install {
    tocsin_source *source;
    const char *root; /* "" or "GAME/" */
    tocsin_location where;
    bool conquerors;
} tocsin_genie_install;

/* Returned by value, so that one can be made within the call that takes its text. */
typedef struct tocsin_genie_name {
    char text[64];
} tocsin_genie_name;

/* As "%s%u%s" would, but faster: a load makes ten thousand of them. */
tocsin_genie_name tocsin_genie_numbered(const char *prefix, uint32_t number, const char *suffix);

/* The file `name` of a folder, whose path is empty or ends with a slash; or NULL. */
const tocsin_file *tocsin_genie_find_in(const tocsin_source *source, tocsin_reach reach, const char *folder,
                                        const char *name);

/* A file of the game's folder or of its CD, in this source or an earlier one; or NULL. */
const tocsin_file *tocsin_genie_find(const tocsin_genie_install *install, const char *path);

tocsin_node *tocsin_genie_define(const tocsin_genie_install *install, tocsin_element element, const char *name);
/* Does nothing for a NULL `text`. */
void tocsin_genie_set(const tocsin_genie_install *install, tocsin_node *node, tocsin_key key, const char *text);
/* A file that may be absent. `when` may be NULL. */
tocsin_node *tocsin_genie_add_file(const tocsin_genie_install *install, tocsin_node *group, const char *path,
                                   const char *when);
/* `when` may be NULL, and so may `group`, for silence. */
void tocsin_genie_add_action(const tocsin_genie_install *install, tocsin_node *actor, const char *action,
                             const char *when, const char *group);

/* The classes that all below use. */
void tocsin_genie_define_classes(const tocsin_genie_install *install);
/* sound/N, graphic/N, unit/N and terrain/N. It removes the deltas that are silent. */
void tocsin_genie_define_dat(const tocsin_genie_install *install, tocsin_genie_dat *dat);
/* The alarms and notices. */
void tocsin_genie_define_interface(const tocsin_genie_install *install);
/* Music, taunts and narration. */
void tocsin_genie_define_streams(const tocsin_genie_install *install);

#endif
