#include "dsp/effects/two_pole.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

float tocsin_two_pole_slope(float frequency_hz, float rate_hz) {
    return tanf(3.14159265F * TOCSIN_MIN(frequency_hz / rate_hz, 0.49F));
}

void tocsin_two_pole_design(tocsin_group_filter *filter, const tocsin_two_pole_shape *shape) {
    const double g = shape->slope, a1 = 1 / (1 + g * (g + shape->damping)), a2 = g * a1, a3 = g * a2;

    /* One frame takes the state s and the input x to the state A s + B x and the output C s + D x. */
    const double a[2][2] = {{2 * a1 - 1, -2 * a2}, {2 * a2, 1 - 2 * a3}};
    const double b[2] = {2 * a2, 2 * a3};
    const double c[2] = {shape->band * a1 + shape->low * a2, shape->low * (1 - a3) - shape->band * a2};
    double response = shape->input + shape->band * a2 + shape->low * a3;

    double power[2][2] = {{1, 0}, {0, 1}};
    for (int i = 0; i < TOCSIN_GROUP; i++) {
        const double p[2][2] = {{power[0][0], power[0][1]}, {power[1][0], power[1][1]}};
        filter->response[i] = 0;
        filter->response[TOCSIN_GROUP + i] = (float)response;
        response = 0;
        for (int s = 0; s < 2; s++) {
            const double stored = p[s][0] * b[0] + p[s][1] * b[1];
            filter->to_state[s][TOCSIN_GROUP - 1 - i] = (float)stored;
            filter->from_state[s][i] = (float)(c[0] * p[0][s] + c[1] * p[1][s]);
            response += c[s] * stored;
            power[s][0] = a[s][0] * p[0][0] + a[s][1] * p[1][0];
            power[s][1] = a[s][0] * p[0][1] + a[s][1] * p[1][1];
        }
    }
    for (int s = 0; s < 2; s++) {
        filter->carry[s][0] = (float)power[s][0];
        filter->carry[s][1] = (float)power[s][1];
    }
}

void tocsin_two_pole_run(const tocsin_effect_loops *loops, const tocsin_group_filter *filter,
                         tocsin_two_pole_memory *memory, float *samples, size_t frames) {
    while (frames) {
        const size_t first = memory->held_count;
        size_t count = frames - frames % TOCSIN_GROUP;
        if (!first && count) {
            loops->filter_groups(filter, memory->state, samples, count / TOCSIN_GROUP);
        } else {
            /* Part of a group is filtered as a whole one, so it rounds alike. The state moves once it is complete. */
            count = TOCSIN_MIN(frames, TOCSIN_GROUP - first);
            memcpy(memory->held + first, samples, count * sizeof *samples);
            memory->held_count = (uint32_t)((first + count) % TOCSIN_GROUP);
            tocsin_two_pole_memory trial = *memory;
            loops->filter_groups(filter, memory->held_count ? trial.state : memory->state, trial.held, 1);
            memcpy(samples, trial.held + first, count * sizeof *samples);
        }
        samples += count;
        frames -= count;
    }
}
