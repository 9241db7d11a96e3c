#include "rooms/box.h"

/* Exact at every quarter turn. */
static double sine_of_degrees(double degrees) {
    degrees -= 360 * (double)(int64_t)(degrees / 360);
    if (degrees < 0)
        degrees += 360;
    const double sign = degrees > 180 ? -1 : 1;
    if (degrees > 180)
        degrees -= 180;
    if (degrees > 90)
        degrees = 180 - degrees;
    if (degrees == 90)
        return sign;
    const double radians = degrees * (3.14159265358979323846 / 180);
    double series = 1;
    for (int power = 15; power > 1; power -= 2)
        series = 1 - series * radians * radians / (power * (power - 1));
    return sign * radians * series;
}

static void turn(float *a, float *b, float degrees) {
    const double sine = sine_of_degrees(degrees), cosine = sine_of_degrees((double)degrees + 90);
    const double first = *a * cosine - *b * sine, second = *a * sine + *b * cosine;
    *a = (float)first;
    *b = (float)second;
}

tocsin_box tocsin_box_make(const tocsin_level_box *given) {
    const tocsin_vec3 a = tocsin_tame(given->corner), b = tocsin_tame(given->opposite);
    const tocsin_vec3 degrees = tocsin_tame(given->turn_degrees);
    tocsin_box box = {.own = {{TOCSIN_MIN(a.x, b.x), TOCSIN_MIN(a.y, b.y), TOCSIN_MIN(a.z, b.z)},
                              {TOCSIN_MAX(a.x, b.x), TOCSIN_MAX(a.y, b.y), TOCSIN_MAX(a.z, b.z)}},
                      .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    if (degrees.x == 0 && degrees.y == 0 && degrees.z == 0)
        return box;
    box.origin = tocsin_box_centre(&box);
    box.is_turned = true;
    for (int i = 0; i < 3; i++) {
        box.own.high[i] = tocsin_box_side(&box, i) / 2;
        box.own.low[i] = -box.own.high[i];
        turn(&box.axes[i].y, &box.axes[i].z, degrees.x);
        turn(&box.axes[i].z, &box.axes[i].x, degrees.y);
        turn(&box.axes[i].x, &box.axes[i].y, degrees.z);
    }
    return box;
}

static tocsin_vec3 in_world(const tocsin_box *box, const float local[3]) {
    tocsin_vec3 position = box->origin;
    for (int i = 0; i < 3; i++)
        position = tocsin_plus(position, tocsin_scaled(box->axes[i], local[i]));
    return position;
}

tocsin_vec3 tocsin_box_centre(const tocsin_box *box) {
    float middle[3];
    for (int i = 0; i < 3; i++)
        middle[i] = (box->own.low[i] + box->own.high[i]) / 2;
    return in_world(box, middle);
}

tocsin_vec3 tocsin_box_nearest(const tocsin_box *box, tocsin_vec3 position) {
    const tocsin_vec3 at = tocsin_box_local(box, position);
    if (tocsin_bounds_hold(&box->own, at))
        return position;
    float local[3] = {at.x, at.y, at.z};
    for (int i = 0; i < 3; i++)
        local[i] = TOCSIN_CLAMP(local[i], box->own.low[i], box->own.high[i]);
    return in_world(box, local);
}

/* The stretch of a line through the world's origin that the box lies over. */
static void shadow(const tocsin_box *box, tocsin_vec3 direction, float *low, float *high) {
    *low = *high = tocsin_dot(box->origin, direction);
    for (int i = 0; i < 3; i++) {
        const float along = tocsin_dot(box->axes[i], direction);
        const float a = along * box->own.low[i], b = along * box->own.high[i];
        *low += TOCSIN_MIN(a, b);
        *high += TOCSIN_MAX(a, b);
    }
}

tocsin_bounds tocsin_box_bounds(const tocsin_box *box) {
    static const tocsin_vec3 world[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    tocsin_bounds bounds = box->own;
    for (int i = 0; box->is_turned && i < 3; i++)
        shadow(box, world[i], &bounds.low[i], &bounds.high[i]);
    return bounds;
}

float tocsin_box_exit(const tocsin_box *box, tocsin_vec3 inside, tocsin_vec3 direction) {
    const tocsin_vec3 at = tocsin_box_local(box, inside);
    const float local[3] = {at.x, at.y, at.z};
    float least = TOCSIN_ENDLESS;
    for (int i = 0; i < 3; i++) {
        const float along = tocsin_dot(box->axes[i], direction);
        const float room = along > 0 ? box->own.high[i] - local[i] : local[i] - box->own.low[i];
        if (fabsf(along) > 1e-4F && room < least * fabsf(along))
            least = room / fabsf(along);
    }
    return least;
}

static bool is_beyond_a_face(const tocsin_box *box, const tocsin_box *other, float gap) {
    for (int i = 0; i < 3; i++) {
        float low = other->own.low[i], high = other->own.high[i];
        if (box->is_turned || other->is_turned)
            shadow(other, box->axes[i], &low, &high);
        const float start = tocsin_dot(box->origin, box->axes[i]);
        if (low - start > box->own.high[i] + gap || high - start < box->own.low[i] - gap)
            return true;
    }
    return false;
}

bool tocsin_boxes_are_near(const tocsin_box *a, const tocsin_box *b, float gap) {
    return !is_beyond_a_face(a, b, gap) && !((a->is_turned || b->is_turned) && is_beyond_a_face(b, a, gap));
}

tocsin_bounds tocsin_bounds_none(void) {
    return (tocsin_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

void tocsin_bounds_add(tocsin_bounds *bounds, const tocsin_bounds *other, float margin) {
    for (int i = 0; i < 3; i++) {
        bounds->low[i] = TOCSIN_MIN(bounds->low[i], other->low[i] - margin);
        bounds->high[i] = TOCSIN_MAX(bounds->high[i], other->high[i] + margin);
    }
}
