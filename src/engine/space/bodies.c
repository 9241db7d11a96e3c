#include "engine/space/bodies.h"

#include <float.h>
#include <math.h>

#define QUARTER_TURN 1.5707963267948966
/* What looks narrower is a point, and takes a point's fast path. It is about 3 degrees. */
#define LEAST_SPREAD 0.01

static const tocsin_polyline *line_of(const tocsin_emitter_state *emitter) {
    return emitter && emitter->has_line ? emitter->extra->line : NULL;
}

static float within(float value, float size) {
    return TOCSIN_CLAMP(value, -size / 2, size / 2);
}

tocsin_vec3 tocsin_body_nearest(const tocsin_properties *properties, const tocsin_emitter_state *emitter,
                                const tocsin_metric *metric, tocsin_vec3 from) {
    const tocsin_vec3 size = properties->extent;
    return line_of(emitter) ? tocsin_polyline_nearest(line_of(emitter), metric, from)
                            : (tocsin_vec3){within(from.x, size.x), within(from.y, size.y), within(from.z, size.z)};
}

/* A box looks much as three lines do that cross at its nearest point, and they serve for a flat or a thin one too. */
static void sum_box(tocsin_direction_sum *sum, const tocsin_metric *metric, tocsin_vec3 from, tocsin_vec3 size,
                    tocsin_vec3 at) {
    if (size.x > 0)
        tocsin_sum_segment(sum, metric, from, (tocsin_vec3){-size.x / 2, at.y, at.z},
                           (tocsin_vec3){size.x / 2, at.y, at.z});
    if (size.y > 0)
        tocsin_sum_segment(sum, metric, from, (tocsin_vec3){at.x, -size.y / 2, at.z},
                           (tocsin_vec3){at.x, size.y / 2, at.z});
    if (size.z > 0)
        tocsin_sum_segment(sum, metric, from, (tocsin_vec3){at.x, at.y, -size.z / 2},
                           (tocsin_vec3){at.x, at.y, size.z / 2});
}

static double length_of(double x, double y, double z) {
    return sqrt(x * x + y * y + z * z);
}

/* Even at its very edge a body fills only half of what is round the listener. Within this distance it takes the rest,
 * so that stepping into it, or over it, is smooth. */
static double closing_distance(const tocsin_properties *properties, const tocsin_polyline *line) {
    const tocsin_vec3 size = properties->extent;
    const double length = line ? line->length : length_of(size.x, size.y, size.z);
    return fmin(properties->near_distance > 0 ? properties->near_distance : 1, length / 4);
}

tocsin_look tocsin_body_look(const tocsin_properties *properties, const tocsin_emitter_state *emitter, bool is_flat,
                             tocsin_vec3 from) {
    const tocsin_metric metric = {1, 1, !is_flat, false};
    const tocsin_polyline *line = line_of(emitter);
    const tocsin_vec3 nearest = tocsin_body_nearest(properties, emitter, &metric, from);
    const double x = (double)nearest.x - from.x, y = (double)nearest.y - from.y;
    const double z = ((double)nearest.z - from.z) * metric.z, distance = length_of(x, y, z);
    if (distance <= FLT_EPSILON)
        return (tocsin_look){.spread = 1};
    tocsin_direction_sum sum = {0};
    if (line)
        tocsin_sum_polyline(&sum, &metric, from, line);
    else
        sum_box(&sum, &metric, from, properties->extent, nearest);
    if (!(sum.weight > 0)) /* it has no length that can be seen */
        sum = (tocsin_direction_sum){x, y, z, distance};
    /* The mean direction is the shorter the wider the parts lie. Its arc cosine is near the share of a circle that
     * they fill. */
    const double length = length_of(sum.x, sum.y, sum.z), scale = length > 0 ? 1 / length : 0;
    const double closing = closing_distance(properties, line);
    const double focus = 1 - acos(fmin(length / sum.weight, 1)) / QUARTER_TURN;
    const double spread = 1 - focus * (distance < closing ? distance / closing : 1);
    return (tocsin_look){(float)fmin(distance, FLT_MAX),
                         {(float)(sum.x * scale), (float)(sum.y * scale), (float)(sum.z * scale)},
                         spread < LEAST_SPREAD ? 0 : (float)spread};
}
