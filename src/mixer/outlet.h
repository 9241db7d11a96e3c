/* The last stage of a bus that is a room's reverb: it narrows the bus to the doorway that it is heard through. For the
 * mixer. */
#ifndef TOCSIN_MIXER_OUTLET_H
#define TOCSIN_MIXER_OUTLET_H

#include "dsp/effects/voice_filter.h"
#include "mixer/pace.h"
#include "mixer/panner.h"
#include "mixer/ramp.h"

typedef struct tocsin_mixer_bus tocsin_mixer_bus;

/* All zeroes passes the bus as it is. */
typedef struct tocsin_outlet {
    bool is_used;
    tocsin_ramp kept; /* the gain of the bus's own channels */
    tocsin_pace pace;
    tocsin_panner panner;       /* of their sum... */
    tocsin_voice_filter filter; /* ...once it has been through this */
} tocsin_outlet;

typedef struct tocsin_outlet_aim {
    tocsin_mixer_bus *bus;
    bool jumps; /* nothing in the bus is heard yet */
    float kept_gain, low_pass_hz;
    float gains[TOCSIN_MAX_BUS_CHANNELS];
} tocsin_outlet_aim;

void tocsin_outlet_take_aim(const tocsin_mixer *mixer, const tocsin_outlet_aim *aim, const tocsin_timebase *timebase);

/* Whether it has anything to pan in this block. If so, the next call puts that in `sum`, from its bus's planes. */
bool tocsin_outlet_pans(const tocsin_mixer *mixer, const tocsin_outlet *outlet, bool is_sounding);
void tocsin_outlet_gather(const tocsin_mixer *mixer, tocsin_outlet *outlet, const float *samples, float *sum);
/* Turns the bus's own channels down to what it keeps of them. */
void tocsin_outlet_keep(const tocsin_mixer *mixer, const tocsin_outlet *outlet, float *const *planes);

#endif
