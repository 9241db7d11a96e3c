/* Reads back what the game has set in the mix. Nothing here changes it. */
#ifndef TOCSIN_ENGINE_MIX_READINGS_H
#define TOCSIN_ENGINE_MIX_READINGS_H

#include "engine/mix/mix.h"
#include "tocsin/query.h"

static inline tocsin_reading tocsin_ramp_reading(const tocsin_ramp *ramp, const tocsin_time *time) {
    return (tocsin_reading){tocsin_ramp_at(ramp, time->now), ramp->to};
}

/* Each is for one of the bound bank. `own` is an emitter's values, or NULL. */
tocsin_reading tocsin_mix_read_parameter(const tocsin_mix *mix, const tocsin_parameter *parameter,
                                         const tocsin_named_ramps *own);
tocsin_reading tocsin_mix_read_snapshot(const tocsin_mix *mix, const tocsin_snapshot *snapshot);

#endif
