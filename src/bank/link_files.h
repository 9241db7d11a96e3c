/* From a path as it is written to the files that it stands for. For the thread that links. */
#ifndef TOCSIN_BANK_LINK_FILES_H
#define TOCSIN_BANK_LINK_FILES_H

#include "bank/linker.h"

/* The group or file that a setting names, which may not be filled in yet. NULL for none. */
const tocsin_group *tocsin_link_sound(tocsin_linker *linker, const tocsin_setting *setting);

/* The one file that a path means. NULL, having said why, if there is none. */
const tocsin_file *tocsin_link_file(tocsin_linker *linker, const char *path, tocsin_location where);

/* Adds to `choices` one copy of `choice` for each file that the node's path stands for. */
void tocsin_link_files(tocsin_linker *linker, const tocsin_node *node, tocsin_choice choice);
/* Gives a layer all of `choices`, with the paths that they came from if one of those has a `{key}`. */
void tocsin_link_take_choices(tocsin_linker *linker, tocsin_layer *layer);

#endif
