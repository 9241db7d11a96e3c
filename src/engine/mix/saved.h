/* The mix in a saved state: parameters, snapshots, ducks, and the game's changes to effects. The game's gains on buses,
 * the output and night mode are the player's settings, and are left alone. */
#ifndef TOCSIN_ENGINE_MIX_SAVED_H
#define TOCSIN_ENGINE_MIX_SAVED_H

#include "engine/common/archive.h"
#include "engine/mix/mix.h"

/* Before a restore changes anything: makes sure that the mixer will have every bus. False if there is no memory. */
bool tocsin_mix_prepare_restore(tocsin_mix *mix);

void tocsin_mix_transfer(tocsin_archive *archive, tocsin_mix *mix);

/* Takes a bus to write, which may be NULL, and returns it; or, when applying, the bus of that name here, or NULL. */
tocsin_bus_state *tocsin_mix_transfer_bus(tocsin_archive *archive, const tocsin_mix *mix, const tocsin_bus_state *bus);

#endif
