#include "device/feed.h"

#include "base/memory.h"

#include <math.h>

const void *tocsin_feed_render(tocsin_feed *feed, size_t *bytes) {
    const bool floats = feed->format == TOCSIN_DEVICE_FLOAT;
    const size_t frame_bytes = feed->channels * (floats ? sizeof(float) : sizeof(int16_t));
    const size_t frames = TOCSIN_MIN((*bytes + frame_bytes - 1) / frame_bytes, TOCSIN_FEED_SAMPLES / feed->channels);
    tocsin_render(feed->engine, feed->mixed, frames);
    TOCSIN_ADD(&feed->renders, 1);
    *bytes = frames * frame_bytes;
    if (floats) {
        return feed->mixed;
    }
    /* SDL 2 would scale by 32767 and truncate, which changes a 16-bit sound. This undoes the decoders' scale. */
    for (size_t i = 0; i < frames * feed->channels; i++) {
        const long sample = lrintf(feed->mixed[i] * 32768.0F);
        feed->rounded[i] = (int16_t)TOCSIN_CLAMP(sample, INT16_MIN, INT16_MAX);
    }
    return feed->rounded;
}
