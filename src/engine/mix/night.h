/* What the bank and the parameters make of night mode. The game's thread. */
#ifndef TOCSIN_ENGINE_MIX_NIGHT_H
#define TOCSIN_ENGINE_MIX_NIGHT_H

#include "effects/compressor.h"
#include "engine/mix/types.h"

/* The settings that its compressor should have now. */
void tocsin_night_settings(const tocsin_mix *mix, float settings[TOCSIN_COMPRESSOR_SETTINGS]);

#endif
