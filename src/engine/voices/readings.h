/* Reads back the game's gains, pitches and pauses. Nothing here changes them. */
#ifndef TOCSIN_ENGINE_VOICES_READINGS_H
#define TOCSIN_ENGINE_VOICES_READINGS_H

#include "engine/voices/changes.h"
#include "tocsin/query.h"

tocsin_target_status tocsin_voices_read_controls(const tocsin_voices *voices, const tocsin_subject *subject);

#endif
