/* It works in doubles, in which no product of finite floats overflows. */
#include "engine/space/lines.h"

#include <math.h>
#include <string.h>

/* A stretch is passed over unless it might be this much nearer, so the centre of a circle need not try every piece. */
#define CLEARLY_NEARER 0.999
/* A stretch looks like its chord while it strays by this share of its distance, and not at all from twice as much. */
#define UNSEEN_STRAY (1.0 / 32)

typedef struct offset {
    double x, y, z;
} offset;

static offset offset_of(const tocsin_metric *metric, tocsin_vec3 from, tocsin_vec3 to) {
    return (offset){((double)to.x - from.x) * metric->x, ((double)to.y - from.y) * metric->y,
                    ((double)to.z - from.z) * metric->z};
}

static double dot(offset a, offset b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static double length_of(offset a) {
    return sqrt(dot(a, a));
}

static offset mixed(offset a, double a_part, offset b, double b_part) {
    return (offset){a.x * a_part + b.x * b_part, a.y * a_part + b.y * b_part, a.z * a_part + b.z * b_part};
}

/* ---- Segments ---- */

/* A place on a segment: how far it is from the origin, and how far along, from 0 to 1. */
typedef struct approach {
    double distance, part;
} approach;

static double part_of(double along, double whole) {
    return whole != 0 ? TOCSIN_CLAMP(along / whole, 0.0, 1.0) : 0;
}

static approach approach_by_length(offset first, offset last) {
    const offset step = mixed(last, 1, first, -1);
    const double part = part_of(-dot(first, step), dot(step, step));
    return (approach){length_of(mixed(first, 1 - part, last, part)), part};
}

/* The greater of x and y is least at an end, or where the segment crosses a diagonal. */
static approach approach_by_greatest(offset first, offset last) {
    const offset step = mixed(last, 1, first, -1);
    const double parts[] = {0, 1, part_of(first.y - first.x, step.x - step.y),
                            part_of(-first.y - first.x, step.x + step.y)};
    approach best = {INFINITY, 0};
    for (size_t i = 0; i < TOCSIN_COUNT(parts); i++) {
        const offset at = mixed(first, 1 - parts[i], last, parts[i]);
        const double distance = fmax(fabs(at.x), fabs(at.y));
        best = distance < best.distance ? (approach){distance, parts[i]} : best;
    }
    return best;
}

/* The two integrals along a segment, in closed form. They need only the directions and the distances of its ends. */
static void add_segment(tocsin_direction_sum *sum, offset first, offset last, double share) {
    const double first_distance = length_of(first), last_distance = length_of(last);
    if (first_distance == 0 || last_distance == 0)
        return;
    const offset between = mixed(first, 1 / first_distance, last, 1 / last_distance);
    /* Twice the cosine and twice the sine of half the angle that it fills. */
    const double cosine = fmax(length_of(between), 1e-9);
    const double sine = length_of(mixed(first, 1 / first_distance, last, -1 / last_distance));
    const double scale =
        2 * share * length_of(mixed(last, 1, first, -1)) / (first_distance * last_distance * cosine * cosine);
    sum->x += scale * between.x;
    sum->y += scale * between.y;
    sum->z += scale * between.z;
    sum->weight += 2 * scale * (sine > 0 ? cosine * atan2(sine, cosine) / sine : 1);
}

void tocsin_sum_segment(tocsin_direction_sum *sum, const tocsin_metric *metric, tocsin_vec3 from, tocsin_vec3 first,
                        tocsin_vec3 last) {
    add_segment(sum, offset_of(metric, from, first), offset_of(metric, from, last), 1);
}

/* ---- Making a line ---- */

static const tocsin_metric plain_metric = {1, 1, 1, false};

static void measure_strays(tocsin_polyline *line, uint32_t first, uint32_t last) {
    if (last - first < 2)
        return;
    const uint32_t middle = (first + last) / 2;
    const tocsin_vec3 *points = line->points;
    for (uint32_t i = first + 1; i < last; i++) {
        const approach chord = approach_by_length(offset_of(&plain_metric, points[i], points[first]),
                                                  offset_of(&plain_metric, points[i], points[last]));
        line->strays[middle] = fmax(line->strays[middle], chord.distance);
    }
    measure_strays(line, first, middle);
    measure_strays(line, middle, last);
}

tocsin_polyline *tocsin_polyline_create(const tocsin_context *context, const tocsin_vec3 *points, uint32_t count) {
    tocsin_polyline *line = tocsin_allocate(context, 1, sizeof *line + count * (sizeof *line->strays + sizeof *points));
    if (!line)
        return NULL;
    line->count = count;
    line->points = memcpy(line->strays + count, points, count * sizeof *points);
    for (uint32_t i = 1; i < count; i++)
        line->length += length_of(offset_of(&plain_metric, points[i - 1], points[i]));
    measure_strays(line, 0, count - 1);
    return line;
}

/* ---- Searching ---- */

typedef struct search {
    const tocsin_polyline *line;
    const tocsin_metric *metric;
    tocsin_vec3 from;
    double stray_scale;
} search;

typedef struct stretch {
    uint32_t first, last;
    approach chord;
    double stray;
} stretch;

static search search_from(const tocsin_polyline *line, const tocsin_metric *metric, tocsin_vec3 from) {
    return (search){line, metric, from, fmax(metric->x, fmax(metric->y, metric->z))};
}

static offset offset_at(const search *job, uint32_t index) {
    return offset_of(job->metric, job->from, job->line->points[index]);
}

static stretch stretch_of(const search *job, uint32_t first, uint32_t last) {
    const offset a = offset_at(job, first), b = offset_at(job, last);
    return (stretch){first, last, job->metric->is_greatest ? approach_by_greatest(a, b) : approach_by_length(a, b),
                     last - first < 2 ? 0 : job->line->strays[(first + last) / 2] * job->stray_scale};
}

static double least_distance(const stretch *part) {
    return TOCSIN_MAX(part->chord.distance - part->stray, 0);
}

static void find_nearest(const search *job, const stretch *part, stretch *best) {
    if (least_distance(part) >= best->chord.distance * CLEARLY_NEARER)
        return;
    if (part->stray == 0) {
        *best = *part;
        return;
    }
    const uint32_t middle = (part->first + part->last) / 2;
    const stretch halves[2] = {stretch_of(job, part->first, middle), stretch_of(job, middle, part->last)};
    const bool nearer = least_distance(&halves[1]) < least_distance(&halves[0]);
    find_nearest(job, &halves[nearer], best);
    find_nearest(job, &halves[!nearer], best);
}

tocsin_vec3 tocsin_polyline_nearest(const tocsin_polyline *line, const tocsin_metric *metric, tocsin_vec3 from) {
    const search job = search_from(line, metric, from);
    const stretch whole = stretch_of(&job, 0, line->count - 1);
    stretch best = {.chord.distance = INFINITY};
    find_nearest(&job, &whole, &best);
    const tocsin_vec3 a = line->points[best.first], b = line->points[best.last];
    const offset at = mixed((offset){a.x, a.y, a.z}, 1 - best.chord.part, (offset){b.x, b.y, b.z}, best.chord.part);
    return (tocsin_vec3){(float)at.x, (float)at.y, (float)at.z};
}

/* A stretch gives way to its halves by degrees, so the sum does not jump as the listener comes nearer. */
static void add_stretch(tocsin_direction_sum *sum, const search *job, uint32_t first, uint32_t last, double share) {
    const stretch part = stretch_of(job, first, last);
    const double unseen = UNSEEN_STRAY * part.chord.distance;
    const double halved = part.stray <= unseen ? 0 : part.stray >= 2 * unseen ? 1 : part.stray / unseen - 1;
    if (halved < 1)
        add_segment(sum, offset_at(job, first), offset_at(job, last), share * (1 - halved));
    if (halved > 0) {
        add_stretch(sum, job, first, (first + last) / 2, share * halved);
        add_stretch(sum, job, (first + last) / 2, last, share * halved);
    }
}

void tocsin_sum_polyline(tocsin_direction_sum *sum, const tocsin_metric *metric, tocsin_vec3 from,
                         const tocsin_polyline *line) {
    const search job = search_from(line, metric, from);
    add_stretch(sum, &job, 0, line->count - 1, 1);
}
