/* The ambiences of rooms: loops that the engine itself plays, for the few rooms that are heard best. */
#ifndef TOCSIN_ENGINE_SOUNDS_AMBIENCE_H
#define TOCSIN_ENGINE_SOUNDS_AMBIENCE_H

#include "engine/sounds/state.h"

static inline bool tocsin_ambiences_have_work(const tocsin_sounds *sounds) {
    const tocsin_written_level *level = sounds->space->rooms.written;
    return sounds->ambiences.count || (level && level->has_ambience && !sounds->ambiences.is_off);
}

/* Once an update, if they have work: starts and stops them, and settles. */
void tocsin_ambiences_update(tocsin_sounds *sounds);

/* It takes effect at the next update. */
void tocsin_ambiences_switch(tocsin_sounds *sounds, bool on);

/* Takes them out of the counts, so that whoever waits for the game's sounds to end does not wait for ever. */
void tocsin_ambiences_discount(const tocsin_sounds *sounds, tocsin_stats *stats);

#endif
