/* The energy of a bus, or of some voices, in each 5 ms of the recent past. The mixer writes it, and the game reads the
 * hops that have ended. */
#ifndef TOCSIN_MIXER_LEVEL_METER_H
#define TOCSIN_MIXER_LEVEL_METER_H

#include "base/atomic.h"

#include <stddef.h>
#include <stdint.h>

#define TOCSIN_METER_HOPS_PER_SECOND 200
#define TOCSIN_METER_HOPS 512

/* All zeroes is silence. A hop's number is its first frame over its length. */
typedef struct tocsin_level_meter {
    struct {
        TOCSIN_ATOMIC(int64_t) number; /* a hop in which nothing sounded keeps an older one */
        /* An integer, so that the sum is the same in any order, however the blocks are cut. */
        TOCSIN_ATOMIC(uint64_t) energy;
    } hops[TOCSIN_METER_HOPS];
} tocsin_level_meter;

static inline int64_t tocsin_meter_hop_frames(uint32_t rate_hz) {
    return rate_hz / TOCSIN_METER_HOPS_PER_SECOND;
}

/* Adds the squares of `samples` times `gain`, from `first_frame` on. The mixer's thread. */
void tocsin_level_meter_add(tocsin_level_meter *meter, uint32_t rate_hz, const float *samples, float gain,
                            int64_t first_frame, int64_t frames);

/* The mean square in a hop that the mixer has passed; 0 if that is too long ago. Any thread. */
float tocsin_level_meter_power(const tocsin_level_meter *meter, uint32_t rate_hz, int64_t hop);

/* Copies the hops from `first_hop` to before `end_hop`. They are right if the mixer wrote nothing meanwhile. */
void tocsin_level_meter_copy(tocsin_level_meter *copy, const tocsin_level_meter *meter, int64_t first_hop,
                             int64_t end_hop);

#endif
