#include "engine/mix/readings.h"

tocsin_reading tocsin_mix_read_parameter(const tocsin_mix *mix, const tocsin_parameter *parameter,
                                         const tocsin_named_ramps *own) {
    const tocsin_ramp *ramp = own ? tocsin_named_ramp_find(own, parameter->id) : NULL;
    return tocsin_ramp_reading(ramp ? ramp : &mix->parameters.values.items[parameter->index].ramp, mix->time);
}

tocsin_reading tocsin_mix_read_snapshot(const tocsin_mix *mix, const tocsin_snapshot *snapshot) {
    for (size_t i = 0; i < mix->snapshots.count; i++)
        if (mix->snapshots.items[i].id == snapshot->id)
            return tocsin_ramp_reading(&mix->snapshots.items[i].weight, mix->time);
    return (tocsin_reading){0};
}
