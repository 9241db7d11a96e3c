/* From the text of a room or a portal to its boxes. For the thread that links. */
#ifndef TOCSIN_BANK_LINK_BOXES_H
#define TOCSIN_BANK_LINK_BOXES_H

#include "bank/linker.h"
#include "bank/rooms.h"

/* Each is a tocsin_link_step that looks nothing up. The first makes a tocsin_room_shape. The second makes a
 * tocsin_level_box, or nothing for a portal that has none. */
void tocsin_link_room(tocsin_linker *linker, tocsin_entry *entry);
void tocsin_link_portal(tocsin_linker *linker, tocsin_entry *entry);

/* The shape of a room that has no box. `node` is NULL for an `outside` that is not written. */
tocsin_room_shape tocsin_room_walls(const tocsin_node *node);

#endif
