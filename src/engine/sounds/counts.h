/* The parameters whose value is the number of some groups' plays. */
#ifndef TOCSIN_ENGINE_SOUNDS_COUNTS_H
#define TOCSIN_ENGINE_SOUNDS_COUNTS_H

#include "engine/sounds/state.h"

/* Where a group's instances are counted; NULL unless some parameter counts them. */
tocsin_scope *tocsin_counts_scope(tocsin_sounds *sounds, uint64_t group_id);
/* A play that a limit refused still counts, for as long as the group usually sounds. */
void tocsin_counts_note_refusal(tocsin_sounds *sounds, uint64_t group_id);
/* Sets those parameters. */
void tocsin_counts_update(tocsin_sounds *sounds);

#endif
