/* One of the reverbs that the engine makes for rooms: its settings, and its effect. The game's thread. */
#ifndef TOCSIN_ENGINE_MIX_ROOM_REVERB_H
#define TOCSIN_ENGINE_MIX_ROOM_REVERB_H

#include "engine/mix/reverbs.h"

/* Gives it a new, silent effect for that room, and sends the graph. False if there is no memory; then it is as it was.
 */
bool tocsin_room_reverb_start(tocsin_mix *mix, const tocsin_space *space, tocsin_room_reverb *reverb, uint32_t room);
/* Has it glide to the room's settings, if a reload has changed them. */
void tocsin_room_reverb_tune(tocsin_mix *mix, const tocsin_space *space, tocsin_room_reverb *reverb, uint32_t room);
void tocsin_room_reverb_free(const tocsin_context *context, tocsin_room_reverb *reverb);

#endif
