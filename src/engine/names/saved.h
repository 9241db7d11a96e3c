/* Names, texts and conditions in a saved state. */
#ifndef TOCSIN_ENGINE_NAMES_SAVED_H
#define TOCSIN_ENGINE_NAMES_SAVED_H

#include "engine/common/archive.h"
#include "engine/names/names.h"

/* Each takes the id to write, which may be 0, and returns it; or, when applying, the id that the text has here. */
uint32_t tocsin_names_transfer_name(tocsin_archive *archive, tocsin_names *names, uint32_t id);
uint32_t tocsin_names_transfer_properties(tocsin_archive *archive, tocsin_names *names, uint32_t id);
uint32_t tocsin_names_transfer_conditions(tocsin_archive *archive, tocsin_names *names, uint32_t id);

/* Writes `terms`, or reads into `conditions`. */
void tocsin_terms_transfer(tocsin_archive *archive, tocsin_terms terms, tocsin_conditions *conditions);

/* The engine's conditions. The language stays as the player has set it. */
void tocsin_names_transfer(tocsin_archive *archive, tocsin_names *names);

#endif
