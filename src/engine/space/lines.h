/* A line of points, such as a river: which part of it is nearest to a place, and how it looks from there. */
#ifndef TOCSIN_ENGINE_SPACE_LINES_H
#define TOCSIN_ENGINE_SPACE_LINES_H

#include "base/memory.h"
#include "tocsin/space.h"

/* One allocation, for tocsin_free. It never changes. */
typedef struct tocsin_polyline {
    uint32_t count;
    double length;
    const tocsin_vec3 *points;
    /* The line is halved again and again. For the stretch that is halved at each point: how far it strays from its
     * chord. A search then takes a stretch that is far, or straight, as one piece. */
    double strays[];
} tocsin_polyline;

/* From 1 to TOCSIN_MAX_LINE_POINTS finite points. NULL if there is no memory. */
tocsin_polyline *tocsin_polyline_create(const tocsin_context *context, const tocsin_vec3 *points, uint32_t count);

/* How nearness is measured. */
typedef struct tocsin_metric {
    double x, y, z;   /* what a unit along each axis counts for */
    bool is_greatest; /* the greater of x and y counts, as in a view, and not the length */
} tocsin_metric;

/* No other point of the line is nearer by more than a thousandth. */
tocsin_vec3 tocsin_polyline_nearest(const tocsin_polyline *line, const tocsin_metric *metric, tocsin_vec3 from);

/* The sum of the directions in which the parts of a sound lie. Each counts by its length over the square of its
 * distance, as the power that it sends does. */
typedef struct tocsin_direction_sum {
    double x, y, z, weight;
} tocsin_direction_sum;

/* In both, `from` must not lie on what is added. */
void tocsin_sum_segment(tocsin_direction_sum *sum, const tocsin_metric *metric, tocsin_vec3 from, tocsin_vec3 first,
                        tocsin_vec3 last);
void tocsin_sum_polyline(tocsin_direction_sum *sum, const tocsin_metric *metric, tocsin_vec3 from,
                         const tocsin_polyline *line);

#endif
