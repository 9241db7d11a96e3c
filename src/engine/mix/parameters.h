/* The global values of a bank's parameters, and an emitter's own values over them. The game's thread. */
#ifndef TOCSIN_ENGINE_MIX_PARAMETERS_H
#define TOCSIN_ENGINE_MIX_PARAMETERS_H

#include "bank/bank.h"
#include "base/map.h"
#include "engine/common/controls.h"
#include "engine/mix/types.h"

/* A parameter that follows a bus's level. Its value is that of what has been mixed. */
typedef struct tocsin_followed {
    const tocsin_parameter *parameter;
    float heard_level; /* written by followers.c */
} tocsin_followed;

typedef struct tocsin_parameters {
    tocsin_named_ramps values;                      /* by the bank's index */
    TOCSIN_ARRAY(const tocsin_parameter *) counted; /* those whose value is a count of instances */
    tocsin_map counted_groups;                      /* the ids of the groups that they count */
    TOCSIN_ARRAY(tocsin_followed) followed;
    bool has_jumped; /* a global value has, since the last update */
} tocsin_parameters;

/* The value that a voice should glide to from this update; not for the distance. `own` is an emitter's values, or NULL.
 * A parameter of an earlier bank has the value of its name in the bound one, or else its initial value. */
float tocsin_parameter_value(const tocsin_mix *mix, const tocsin_parameter *parameter, const tocsin_named_ramps *own);
/* The same with no emitter, as a tocsin_parameter_reader for the curves of buses. */
float tocsin_read_global_value(const void *mix, const tocsin_parameter *parameter);

/* Moves a parameter of the bound bank over its smoothing time, or at once if `jumps`. `own` is an emitter's values,
 * which grow through the mix's context and which the caller frees, or NULL for the global value. False if there is no
 * memory, and then nothing has changed. */
bool tocsin_parameter_set(tocsin_mix *mix, const tocsin_parameter *parameter, tocsin_named_ramps *own, float value,
                          bool jumps);

/* The parameters that count the instances of groups. The caller counts, and sets them. Valid until the next bind. */
const tocsin_parameter *const *tocsin_mix_counted_parameters(const tocsin_mix *mix, size_t *count);
/* Whether some parameter counts the group's instances. */
bool tocsin_mix_counts_group(const tocsin_mix *mix, uint64_t group_id);

/* ---- For the module's own files ---- */

/* NULL if that parameter follows no level. */
const tocsin_followed *tocsin_parameters_find_followed(const tocsin_parameters *parameters, uint64_t id);

/* Binding has two steps, so that the one that can fail changes nothing. The first fills `fresh`, which is all zeroes,
 * unless the present tables will serve the bank; it is false if there is no memory. The caller frees `fresh` in any
 * case. */
bool tocsin_parameters_prepare(const tocsin_mix *mix, const tocsin_bank *bank, tocsin_parameters *fresh);
void tocsin_parameters_bind(tocsin_mix *mix, const tocsin_bank *bank, tocsin_parameters *fresh);
void tocsin_parameters_free(const tocsin_context *context, tocsin_parameters *parameters);

#endif
