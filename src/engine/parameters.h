/* The values of a bank's parameters: global, per emitter, and counted. */
#ifndef TOCSIN_ENGINE_PARAMETERS_H
#define TOCSIN_ENGINE_PARAMETERS_H

#include "engine/space.h"

/* Counts the instances. */
void tocsin_parameters_update(tocsin_engine *engine);

/* Not for the distance. `emitter` may be NULL. */
float tocsin_emitter_parameter(const tocsin_engine *engine, const tocsin_parameter *parameter,
                               const tocsin_emitter_state *emitter);

/* Where a group's instances are seated; NULL unless some parameter counts them. */
struct tocsin_scope *tocsin_count_scope(tocsin_engine *engine, uint64_t group_id);
/* A play that a limit refused still counts, for as long as the group usually sounds. */
void tocsin_count_refusal(tocsin_engine *engine, uint64_t group_id);

#endif
