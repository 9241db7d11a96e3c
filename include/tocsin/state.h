/* Quick-save: the engine's state as bytes, to go back to in this process or a later one. Any thread. */
#ifndef TOCSIN_STATE_H
#define TOCSIN_STATE_H

#include "tocsin/play.h"

TOCSIN_BEGIN_DECLS

/* Writes down what plays and where it is, what is to come, the emitters, listeners, conditions, parameters and
 * snapshots, and what the engine remembers and will draw. It changes nothing that is heard. If a render is under way,
 * it waits for the end of one block of that.
 *
 * The bytes are the engine's, and last until its next save: if another thread may make one, hold tocsin_lock_engine
 * until you have copied them. They are the same on every machine, and every later release restores them. */
TOCSIN_API tocsin_result tocsin_save_state(tocsin_engine *engine, const void **data, size_t *bytes);

/* Goes back to a saved state, whose time runs from this call. It is heard from the next tocsin_update. Load the sounds
 * first. What is playing fades out in a few milliseconds with no events, and what was saved fades in. The handles of
 * that time are valid again, and all others must be dropped. Pushed streams play on, and the player's settings stay:
 * the gains of buses, the output, night mode, the language and the scale of shakes.
 *
 * A sound whose group is gone is left out, with a warning. A state that is damaged is refused with TOCSIN_ERROR_DATA,
 * and one from a later release with TOCSIN_ERROR_UNSUPPORTED. `data` may be followed by other bytes, need not be
 * aligned, and is not read after the call. */
TOCSIN_API tocsin_result tocsin_restore_state(tocsin_engine *engine, const void *data, size_t bytes);

TOCSIN_END_DECLS

#endif
