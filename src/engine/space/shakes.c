#include "engine/space/shakes.h"

#include <float.h>
#include <math.h>

#define TWO_PI 6.283185307179586

static double share_left(const tocsin_shake_source *source, int64_t frame) {
    return 1 - (double)(frame - source->start_frame) / (double)source->frames;
}

bool tocsin_shakes_add(const tocsin_context *context, tocsin_shakes *shakes, tocsin_shake_source source,
                       int64_t heard_frame) {
    const tocsin_shake_source *sources = shakes->sources.items;
    const size_t count = shakes->sources.count;
    size_t weakest = 0;
    for (size_t i = 1; i < count; i++)
        if (sources[i].scale * share_left(&sources[i], heard_frame) <
            sources[weakest].scale * share_left(&sources[weakest], heard_frame))
            weakest = i;
    if (!count || (count < TOCSIN_MOST_SHAKES && share_left(&sources[weakest], heard_frame) > 0))
        return TOCSIN_PUSH(context, shakes->sources, source);
    shakes->sources.items[weakest] = source;
    return true;
}

void tocsin_shakes_set_scale(tocsin_shakes *shakes, float scale) {
    shakes->scale = scale;
}

static double strength_at(const tocsin_shake_source *source, const tocsin_listener *listener, int64_t frame) {
    const double left = share_left(source, frame);
    if (left <= 0 || left > 1)
        return 0;
    const tocsin_vec3 from = source->is_relative ? (tocsin_vec3){0} : listener->position;
    const double x = (double)source->position.x - from.x, y = (double)source->position.y - from.y;
    const double z = (double)source->position.z - from.z;
    const double distance = source->is_everywhere ? 0 : sqrt(x * x + y * y + z * z);
    if (distance > 0 && distance >= source->radius)
        return 0;
    return source->scale * left * (distance > 0 ? 1 - distance / source->radius : 1);
}

/* Two sines that never fall into step. Every shake shares them, so the view does not jump when another takes over. */
static float wobble(double seconds, double rate_hz, double phase) {
    return (float)(0.7 * sin(TWO_PI * rate_hz * seconds + phase) + 0.3 * sin(TWO_PI * rate_hz * 0.618034 * seconds));
}

tocsin_shake tocsin_shakes_at(const tocsin_shakes *shakes, const tocsin_listener *listener, int64_t frame,
                              uint32_t rate_hz) {
    double most = 0;
    for (size_t i = 0; listener && i < shakes->sources.count; i++)
        most = fmax(most, strength_at(&shakes->sources.items[i], listener, frame));
    const float strength = (float)fmin(most * shakes->scale, FLT_MAX);
    const double seconds = (double)frame / rate_hz;
    return (tocsin_shake){strength, strength * wobble(seconds, 6.7, 0), strength * wobble(seconds, 8.9, 2),
                          strength * wobble(seconds, 5.3, 4)};
}
