/* How a room's reverb is heard: all round, or from its doorways. The game's thread. */
#ifndef TOCSIN_ENGINE_MIX_OUTLETS_H
#define TOCSIN_ENGINE_MIX_OUTLETS_H

#include "engine/mix/reverbs.h"

/* Works out its `gain` and its `aim`, from the rooms that ring in it. With none it keeps those that it has. */
void tocsin_outlet_update(const tocsin_mix *mix, const tocsin_space *space, tocsin_room_reverb *reverb);
/* Has a designer's bus pass as it would with no rooms. */
void tocsin_outlet_open(tocsin_room_reverb *reverb);

#endif
