/* The engine's output in the form that a device takes. */
#ifndef TOCSIN_DEVICE_FEED_H
#define TOCSIN_DEVICE_FEED_H

#include "base/atomic.h"
#include "tocsin/device.h"

#define TOCSIN_FEED_SAMPLES 8192

/* Only SDL's audio thread touches one while an output is open, but for `renders`. */
typedef struct tocsin_feed {
    tocsin_engine *engine;
    uint32_t rate_hz, channels;
    tocsin_device_format format;
    TOCSIN_ATOMIC(uint32_t) renders; /* shows that the output still asks for sound */
    float mixed[TOCSIN_FEED_SAMPLES];
    int16_t rounded[TOCSIN_FEED_SAMPLES];
} tocsin_feed;

/* Renders `*bytes`, rounded up to whole frames, or as much as the feed holds; `*bytes` becomes what was rendered. */
const void *tocsin_feed_render(tocsin_feed *feed, size_t *bytes);

#endif
